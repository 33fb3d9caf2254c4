//! The button, and what it starts and shows.

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::editor_toaster::Severity;
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{Button, EditorInterface, EditorPlugin, HBoxContainer, IEditorPlugin, Label};
use godot::prelude::*;

use super::drawing::Report;
use super::job::Job;
use super::{arguments, settings};
use crate::support::Weak;

const TOOLTIP: &str = "Play this scene's map to find what the player can reach, and draw the paths.";
/// In pixels, before the editor's scale.
const STATUS_WIDTH: f32 = 190.0;

struct Toolbar {
    row: Gd<HBoxContainer>,
    button: Gd<Button>,
    status: Gd<Label>,
    clear: Gd<Button>,
}

/// Godot starts an extension's editor plugins itself, so there is nothing to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
pub struct FreerunReachPlugin {
    toolbar: Option<Toolbar>,
    job: Option<Job>,
    /// What is being searched, or has been.
    level: Weak<Node3D>,
    /// It is the plugin's own child, so it can never be saved with a scene.
    drawing: Weak<Node3D>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunReachPlugin {
    fn enter_tree(&mut self) {
        settings::declare();
        let (mut row, mut status) = (HBoxContainer::new_alloc(), Label::new_alloc());
        let [mut button, mut clear] = ["_press", "_clear"].map(|method| {
            let mut button = Button::new_alloc();
            button.set_theme_type_variation("FlatButton");
            button.connect("pressed", &self.base().callable(method));
            button
        });
        row.set_name("FreerunReach");
        button.set_tooltip_text(TOOLTIP);
        clear.set_text("Clear");
        status.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        status.set_mouse_filter(godot::classes::control::MouseFilter::PASS);
        status.set_custom_minimum_size(Vector2::RIGHT * STATUS_WIDTH * EditorInterface::singleton().get_editor_scale());
        row.add_child(&button);
        row.add_child(&status);
        row.add_child(&clear);
        self.base_mut().add_control_to_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &row);
        self.toolbar = Some(Toolbar { row, button, status, clear });
        self.show("");
    }

    fn exit_tree(&mut self) {
        self._clear();
        if let Some(Toolbar { row, .. }) = self.toolbar.take() {
            self.base_mut().remove_control_from_container(CustomControlContainer::SPATIAL_EDITOR_MENU, &row);
            row.free();
        }
    }

    fn process(&mut self, _delta: f64) {
        if let Some(mut job) = self.job.take() {
            match job.poll() {
                Some(output) => self.finish(&output, &job.remarks()),
                None => {
                    let progress = self.job.insert(job).progress();
                    self.show(&progress);
                }
            }
        }
        let Some(mut drawing) = self.drawing.get() else { return };
        // The editor frees a level when its map is imported again, and takes it out of the tree with its tab.
        let Some(level) = self.level.get() else { return self._clear() };
        let place =
            level.is_inside_tree().then(|| level.get_global_transform()).filter(|it| it.basis.determinant() > 0.0);
        drawing.set_visible(place.is_some());
        if let Some(place) = place.map(|it| it.orthonormalized()).filter(|&it| it != drawing.get_transform()) {
            drawing.set_transform(place);
        }
    }
}

#[godot_api]
impl FreerunReachPlugin {
    /// Starts a search, or cancels the one that is under way.
    #[func]
    fn _press(&mut self) {
        let was_running = self.job.is_some();
        self._clear();
        if !was_running && let Err(cause) = self.start() {
            fail(&cause);
        }
    }

    #[func]
    fn _clear(&mut self) {
        self.job = None;
        std::mem::take(&mut self.drawing).get().iter_mut().for_each(|drawing| drawing.queue_free());
        self.show("");
    }
}

impl FreerunReachPlugin {
    fn start(&mut self) -> Result<(), String> {
        let root = EditorInterface::singleton().get_edited_scene_root().ok_or("no scene is open")?;
        let level = arguments::find_level(&root)?;
        self.job = Some(Job::start(settings::command().as_deref(), &arguments::for_scene(&root, &level)?)?);
        self.level = Weak::to(Some(&level));
        self.show("");
        Ok(())
    }

    fn finish(&mut self, output: &[u8], remarks: &[String]) {
        match Report::parse(output) {
            Ok(report) => {
                remarks.iter().for_each(|remark| godot_warn!("Reach: {remark}"));
                godot_print!("{}", report.text);
                let drawing = report.draw();
                self.base_mut().add_child(&drawing);
                self.drawing = Weak::to(Some(&drawing));
                self.show(&report.summary);
            }
            Err(cause) => {
                self.show("");
                fail(&if remarks.is_empty() { cause } else { remarks.join(" ") });
            }
        }
    }

    fn show(&mut self, text: &str) {
        let Some(Toolbar { button, status, clear, .. }) = &mut self.toolbar else { return };
        button.set_text(if self.job.is_some() { "Cancel Reach" } else { "Reach" });
        status.set_text(text);
        status.set_tooltip_text(text);
        status.set_visible(!text.is_empty());
        clear.set_visible(self.drawing.as_ref().is_some());
    }
}

fn fail(cause: &str) {
    let message = format!("Reach can't run: {}.", cause.trim_end_matches('.'));
    godot_error!("{message}");
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster.push_toast_ex(&message).severity(Severity::ERROR).done();
    }
}
