//! The editor's menu item that applies the recommended project settings.

use godot::classes::{
    CheckBox, ConfirmationDialog, EditorInterface, EditorPlugin, IEditorPlugin, Label, ProjectSettings, VBoxContainer,
};
use godot::global::Error;
use godot::prelude::*;

use crate::devices::action_map;

const MENU_ITEM: &str = "Freerun: Apply Recommended Project Settings...";
const BARE_HAND_SOURCE: &str = "xr/openxr/extensions/hand_tracking_unobstructed_data_source";
const CONTROLLER_SOURCE: &str = "xr/openxr/extensions/hand_tracking_controller_data_source";

struct Advice {
    setting: &'static str,
    value: Variant,
    text: &'static str,
}

/// The recommendations that the project does not follow yet.
fn advice() -> Vec<Advice> {
    let all = [
        ("xr/openxr/enabled", true.to_variant(), "Start OpenXR"),
        ("xr/shaders/enabled", true.to_variant(), "Compile shaders for two eyes"),
        ("xr/openxr/startup_alert", false.to_variant(), "With no headset, start without an alert"),
        (action_map::SETTING, action_map::SHIPPED.to_variant(), "Use an action map with every common controller"),
        ("xr/openxr/extensions/hand_tracking", true.to_variant(), "Track bare hands"),
        (BARE_HAND_SOURCE, true.to_variant(), "Ask for the joints of bare hands"),
        // Without it, a runtime that has only controllers logs a failure in every frame.
        (CONTROLLER_SOURCE, true.to_variant(), "And for those of hands on controllers, to tell the two apart"),
        ("physics/3d/physics_engine", "Jolt Physics".to_variant(), "Use Jolt Physics"),
        ("physics/common/physics_ticks_per_second", 90.to_variant(), "Run physics at 90 ticks a second"),
        ("rendering/renderer/rendering_method", "mobile".to_variant(), "Use the Mobile renderer"),
        ("rendering/anti_aliasing/quality/msaa_3d", 2.to_variant(), "Smooth edges with 4× MSAA"),
        ("rendering/textures/vram_compression/import_etc2_astc", true.to_variant(), "Import textures for Quest too"),
        ("xr/openxr/foveation_level", 3.to_variant(), "Draw the edges of the view more coarsely (foveation)"),
        ("xr/openxr/foveation_dynamic", true.to_variant(), "But only as much as the frame rate needs"),
        ("rendering/vrs/mode", 2.to_variant(), "Let the Mobile renderer foveate, by variable rate shading"),
    ];
    let all = all.into_iter().map(|(setting, value, text)| Advice { setting, value, text });
    all.filter(|advice| ProjectSettings::singleton().get_setting(advice.setting) != advice.value).collect()
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunSetupPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunSetupPlugin {
    fn enter_tree(&mut self) {
        let offer = self.base().callable("_offer");
        self.base_mut().add_tool_menu_item(MENU_ITEM, &offer);
    }

    fn exit_tree(&mut self) {
        self.base_mut().remove_tool_menu_item(MENU_ITEM);
    }
}

#[godot_api]
impl FreerunSetupPlugin {
    /// Lists the changes, so that none is a surprise and any can be left out.
    #[func]
    fn _offer(&mut self) {
        let mut list = VBoxContainer::new_alloc();
        for Advice { setting, text, .. } in advice() {
            let mut choice = CheckBox::new_alloc();
            let lost = if setting == action_map::SETTING { action_map::own_inputs() } else { Vec::new() };
            let caution = if lost.is_empty() { String::new() } else { format!(" (it lacks your {})", lost.join(", ")) };
            choice.set_text(&format!("{text}{caution}"));
            choice.set_tooltip_text(setting);
            choice.set_pressed(lost.is_empty());
            list.add_child(&choice);
        }
        let mut dialog = ConfirmationDialog::new_alloc();
        let mut note = Label::new_alloc();
        if list.get_child_count() == 0 {
            note.set_text("The project already has every recommended setting.");
        } else {
            note.set_text("They take effect when the editor is restarted.");
            dialog.set_ok_button_text("Apply");
            dialog.connect("confirmed", &self.base().callable("_apply").bind(vslice![list]));
        }
        list.add_child(&note);
        dialog.add_child(&list);
        dialog.set_title("Freerun's Recommended Project Settings");
        let discard = dialog.callable("queue_free");
        dialog.connect("confirmed", &discard);
        dialog.connect("canceled", &discard);
        self.base_mut().add_child(&dialog);
        dialog.popup_centered();
    }

    #[func]
    fn _apply(&self, list: Gd<Node>) {
        let choices = list.get_children();
        let choices = choices.iter_shared().filter_map(|child| child.try_cast::<CheckBox>().ok());
        let chosen: Vec<_> = choices.filter(|choice| choice.is_pressed()).map(|it| it.get_tooltip_text()).collect();
        let mut project = ProjectSettings::singleton();
        for advice in advice().iter().filter(|advice| chosen.contains(&advice.setting.into())) {
            project.set_setting(advice.setting, &advice.value);
        }
        let saved = project.save();
        if saved != Error::OK {
            let why = godot::global::error_string(saved.ord().into());
            return godot_error!("Can't save the recommended settings to project.godot: {why}.");
        }
        if let Some(mut scene) = EditorInterface::singleton().get_edited_scene_root() {
            scene.propagate_call("update_configuration_warnings");
        }
        if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
            toaster.push_toast("The settings are saved. Choose Project > Reload Current Project to use them.");
        }
    }
}
