//! What a zipline and a bar share: telling the players of themselves, and being drawn.

use std::sync::Arc;

use freerun_core::lines::{Line, Path, Style};
use glam::{Mat3, Vec3};
use godot::classes::Material;
use godot::classes::node::ProcessMode;
use godot::classes::notify::Node3DNotification;
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;

use super::look::{Look, Pattern};
use super::registry;
use crate::convert::ToGlam;
use crate::deferred::defer;
use crate::space::bodies;
use crate::support::{in_editor, refuse};

/// A node's properties, as they are now.
pub struct Description {
    /// In the node's own space.
    pub points: Vec<Vec3>,
    pub style: Style,
    pub enabled: bool,
    /// `None` if the game draws it.
    pub pattern: Option<Pattern>,
    pub material: Option<Gd<Material>>,
}

impl Description {
    /// Why it can't be gripped.
    pub fn fault(&self) -> Option<&'static str> {
        let Style { friction, motor_speed, max_speed, swing_length, .. } = self.style;
        if Path::new(self.points.iter().copied()).is_none() {
            Some("its length must be from 1 mm to 10 km")
        } else if ![friction, max_speed, swing_length, motor_speed.abs()].iter().all(|it| (0.0..=1e6).contains(it)) {
            Some("its friction, speeds and swing must be numbers up to a million, and only the motor's may be negative")
        } else {
            None
        }
    }
}

#[derive(Default)]
pub struct Cable {
    look: Look,
    /// The scale and skew that the published points include.
    stretch: Mat3,
    is_in_tree: bool,
    is_stale: bool,
    /// The last fault that was logged.
    fault: Option<&'static str>,
}

/// A node that has a [`Cable`].
pub trait LineNode: WithBaseField + Inherits<Node3D> + Bounds<Declarer = DeclUser> {
    fn cable(&mut self) -> &mut Cable;

    fn describe(&self) -> Description;

    fn follow(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.cable().is_in_tree = true;
                self.to_gd().upcast::<Node3D>().set_notify_transform(true);
                self.publish();
                // Children can't be added while a scene is entering the tree.
                self.changed();
            }
            Node3DNotification::EXIT_TREE => {
                self.cable().is_in_tree = false;
                registry::publish(bodies::id_of_node(&self.to_gd().upcast()), None);
            }
            Node3DNotification::TRANSFORM_CHANGED if self.is_stretched_anew() => self.publish(),
            // A script may have freed the mesh, which is then made anew.
            Node3DNotification::CHILD_ORDER_CHANGED => self.changed(),
            Node3DNotification::DISABLED | Node3DNotification::ENABLED => self.changed(),
            _ => {}
        }
    }

    /// Moving and turning need no publishing, since the players read the node's pose themselves.
    fn is_stretched_anew(&mut self) -> bool {
        self.cable().is_in_tree && !stretch_of(&self.to_gd().upcast()).abs_diff_eq(self.cable().stretch, 1e-4)
    }

    /// Takes up the node's properties at the end of the frame, however many are set before then.
    fn changed(&mut self) {
        if self.cable().is_in_tree && !std::mem::replace(&mut self.cable().is_stale, true) {
            defer(&self.to_gd(), refresh);
        }
    }

    fn publish(&mut self) {
        let node = self.to_gd().upcast::<Node3D>();
        let (description, stretch) = (self.describe(), stretch_of(&node));
        self.cable().stretch = stretch;
        if in_editor() {
            return;
        }
        let fault = description.fault();
        if std::mem::replace(&mut self.cable().fault, fault) != fault {
            fault.into_iter().for_each(|fault| refuse(&node.clone().upcast(), "be gripped", fault));
        }
        let (body, style) = (bodies::id_of_node(&node), description.style);
        let is_on = description.enabled && fault.is_none() && !is_disabled(&node);
        let path = Path::new(description.points.iter().map(|&point| stretch * point)).filter(|_| is_on);
        let line = path.map(|path| Line { body, path: Arc::new(path), style });
        registry::publish(body, node.get_world_3d().map(|world| world.instance_id()).zip(line));
    }
}

fn refresh<T: LineNode>(mut this: Gd<T>) {
    let mut node = this.clone().upcast::<Node3D>();
    let (description, mut look) = {
        let mut line = this.bind_mut();
        line.cable().is_stale = false;
        if !line.cable().is_in_tree {
            return;
        }
        line.publish();
        (line.describe(), std::mem::take(&mut line.cable().look))
    };
    look.show(&mut node, description);
    if !this.is_instance_valid() {
        return;
    }
    this.bind_mut().cable().look = look;
    if in_editor() {
        node.update_gizmos();
        node.update_configuration_warnings();
    }
}

/// What is left of a node's basis once its rotation, which is all that the core knows of, is taken off.
fn stretch_of(node: &Gd<Node3D>) -> Mat3 {
    let transform = node.get_global_transform();
    Mat3::from_quat(transform.glam().rotation.inverse()) * transform.basis.glam()
}

/// By its process mode. Unlike `can_process`, this is not so in a pause, through which a rider keeps hold.
fn is_disabled(node: &Gd<Node3D>) -> bool {
    let upwards = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    upwards.map(|node| node.get_process_mode()).find(|&mode| mode != ProcessMode::INHERIT)
        == Some(ProcessMode::DISABLED)
}
