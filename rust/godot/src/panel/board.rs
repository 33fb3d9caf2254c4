//! A panel's body in the world: the quad that shows the controls, the hands' pointers, and the sound.

use std::f32::consts::TAU;
use std::sync::atomic::{AtomicI64, Ordering};

use freerun_core::comfort::pointers::Hand;
use freerun_core::comfort::touch::is_on;
use freerun_core::input::Side;
use freerun_core::math::Pose;
use glam::{Quat, Vec2, Vec3, vec2};
use godot::classes::audio_stream_wav::Format;
use godot::classes::base_material_3d::Flags;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    AudioStream, AudioStreamPlayer3D, AudioStreamWav, BoxMesh, Control, MeshInstance3D, QuadMesh, Shader,
    ShaderMaterial, SphereMesh, StandardMaterial3D, SubViewport,
};
use godot::prelude::*;

use crate::comfort::{add_drawing, glow};
use crate::convert::{ToEngine, ToGlam};

/// Above the vignette.
const PRIORITY: i32 = 110;
/// Whatever is in front of an overlay shows faintly through it, so a hand is seen and a wall hides nothing.
const THROUGH_WALLS: f32 = 0.8;

/// How a board is drawn among other things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layering {
    /// Like any mesh.
    InWorld,
    /// Over the level and the vignette. Its owner puts it in place in each frame.
    Overlay,
}

/// Where a board is seen in the world. It faces along its +Z.
#[derive(Clone, Copy)]
pub struct Face {
    pub pose: Pose,
    pub size: Vec2,
}

/// A script can free any of its nodes. Use and clone it only while it [`is_whole`](Self::is_whole).
#[derive(Clone)]
pub struct Board {
    pub viewport: Gd<SubViewport>,
    pub root: Gd<Node3D>,
    quad: Gd<MeshInstance3D>,
    mesh: Gd<QuadMesh>,
    first_pass: Gd<ShaderMaterial>,
    /// Each hand's fingertip, ray, and the dot where that lands.
    pointers: [[Gd<MeshInstance3D>; 3]; 2],
    speaker: Gd<AudioStreamPlayer3D>,
    click: Gd<AudioStream>,
}

impl Board {
    pub fn under(parent: &mut Node, layering: Layering) -> Self {
        let mut viewport = SubViewport::new_alloc();
        viewport.set_transparent_background(true);
        viewport.set_disable_3d(true);
        viewport.set_embedding_subwindows(true);
        viewport.set_update_mode(UpdateMode::DISABLED);
        // A button may change the scene. Godot would then pass its click on outside the tree, and log an error.
        let end_event = viewport.callable("set_input_as_handled");
        viewport.connect("tree_exiting", &end_event);

        let pass = |through_walls: bool, priority: i32| {
            let mut material = ShaderMaterial::new_gd();
            material.set_shader(&shader(through_walls));
            material.set_render_priority(priority);
            material.set_shader_parameter("page", &viewport.get_texture().to_variant());
            material
        };
        let mut root = Node3D::new_alloc();
        let first_pass = if layering == Layering::Overlay {
            root.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            root.set_as_top_level(true);
            let mut first_pass = pass(true, PRIORITY);
            first_pass.set_next_pass(&pass(false, PRIORITY + 1));
            first_pass
        } else {
            pass(false, 0)
        };
        let mesh = QuadMesh::new_gd();
        let mut quad = add_drawing(&mut root, mesh.clone(), first_pass.clone());
        quad.set_physics_interpolation_mode(PhysicsInterpolationMode::INHERIT);
        quad.set_ignore_occlusion_culling(layering == Layering::Overlay);
        let mut speaker = AudioStreamPlayer3D::new_alloc();
        speaker.set_max_db(0.0);
        quad.add_child(&speaker);

        let mut ball = SphereMesh::new_gd();
        ball.set_radial_segments(12);
        ball.set_rings(6);
        let (rod, [tip, ray, dot]) = (BoxMesh::new_gd(), [0.95, 0.35, 0.8].map(pointer_glow));
        let pointers = Side::BOTH.map(|_| {
            let parts = [
                add_drawing(&mut root, ball.clone(), tip.clone()),
                add_drawing(&mut root, rod.clone(), ray.clone()),
                add_drawing(&mut root, ball.clone(), dot.clone()),
            ];
            // They keep their shape on a panel that is stretched.
            parts.clone().iter_mut().for_each(|part| part.set_as_top_level(true));
            parts
        });
        root.add_child(&viewport);
        parent.add_child_ex(&root).internal(InternalMode::BACK).done();
        Self { viewport, root, quad, mesh, first_pass, pointers, speaker, click: click().upcast() }
    }

    pub fn resize(&mut self, metres: Vec2, pixels: Vec2) {
        self.mesh.set_size(metres.engine());
        self.viewport.set_size(pixels.round().engine().to_vector2i());
    }

    /// The root and the quad are above these, so they are there too.
    pub fn is_whole(&self) -> bool {
        self.viewport.is_instance_valid()
            && self.speaker.is_instance_valid()
            && self.pointers.iter().flatten().all(Gd::is_instance_valid)
    }

    /// A game's handler may have freed it, or changed the scene.
    pub fn is_alive(&self) -> bool {
        self.is_whole() && self.viewport.is_inside_tree()
    }

    /// Every node of the board, and of what it shows now.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        let below = self.root.find_children_ex("*").owned(false).done();
        below.iter_shared().chain([self.root.clone().upcast()]).collect()
    }

    pub fn free(&self) {
        if self.root.is_instance_valid() {
            self.root.clone().queue_free();
        }
    }

    pub fn show(&mut self, shown: bool) {
        self.quad.set_visible(shown);
        self.viewport.set_update_mode(if shown { UpdateMode::ALWAYS } else { UpdateMode::DISABLED });
        if !shown {
            self.pointers.iter_mut().flatten().for_each(|part| part.hide());
        }
    }

    /// Shows an overlay at `pose` in `space`. On a flat screen nothing is in front of it, and it is `opaque`.
    pub fn put(&mut self, space: Transform3D, pose: Pose, scale: f32, opaque: bool) {
        self.root.set_transform(space);
        self.quad.set_transform(pose.engine().scaled_local(Vector3::splat(scale)));
        self.first_pass.set_shader_parameter("opacity", &if opaque { 1.0 } else { THROUGH_WALLS }.to_variant());
        self.show(true);
    }

    /// `None` if it has been scaled to nothing.
    pub fn face(&self) -> Option<Face> {
        let drawn = drawn_transform(&self.quad);
        let scale = vec2(drawn.basis.col_a().length(), drawn.basis.col_b().length());
        Some(Face { pose: drawn.glam(), size: self.mesh.get_size().glam() * scale })
            .filter(|face| face.pose.is_finite() && face.size.is_finite())
    }

    /// Where the board is in a physics tick.
    pub fn pose(&self) -> Pose {
        self.quad.get_global_transform().glam()
    }

    /// The pixel at a point of this board, which has `size`.
    pub fn pixel(&self, point: Vec2, size: Vec2) -> Vector2 {
        ((point / size * vec2(1.0, -1.0) + 0.5) * self.pixels()).engine()
    }

    /// Where a point of `control` is in the world, if it is on this board and inside the scene tree.
    pub fn point_on(&self, control: &Gd<Control>, point: Vector2) -> Option<Vector3> {
        if !(self.is_alive() && self.viewport.is_ancestor_of(control)) {
            return None;
        }
        let mut pixel = control.get_global_transform_with_canvas() * (control.get_size() * point);
        if let Some(popup) = control.get_window().filter(|window| self.viewport.is_ancestor_of(window)) {
            pixel += popup.get_position().to_vector2();
        }
        let share = pixel.glam() / self.pixels() - 0.5;
        Some(
            self.quad.get_global_transform()
                * (share * vec2(1.0, -1.0) * self.mesh.get_size().glam()).extend(0.0).engine(),
        )
    }

    /// Draws a hand that is given in the space of `face`, in real metres. A crosshair has `only_a_dot`.
    pub fn draw_pointer(&mut self, side: Side, hand: Option<Hand>, only_a_dot: bool, face: Face, world_scale: f32) {
        let size = face.size / world_scale;
        let spot = hand.and_then(|hand| hand.spot(hand.is_near(size))).filter(|&spot| is_on(spot, size));
        let ball = |at: Vec3, width: f32| (Pose::at(at), Vec3::splat(width));
        let along =
            hand.zip(spot).filter(|(hand, _)| !hand.is_near(size)).map(|(hand, spot)| spot.extend(0.0) - hand.tip);
        let hand = hand.filter(|_| !only_a_dot);
        let ray = hand.zip(along).map(|(hand, along)| {
            let pose = Pose::new(hand.tip + along / 2.0, Quat::from_rotation_arc(Vec3::Z, along.normalize_or(Vec3::Z)));
            (pose, Vec3::new(0.002, 0.002, along.length()))
        });
        // From afar the dot grows, so that it looks no smaller.
        let dot = along.map_or(0.0, |along| 0.01 * along.length()).max(0.007);
        let shapes = [hand.map(|hand| ball(hand.tip, 0.012)), ray, spot.map(|spot| ball(spot.extend(0.0), dot))];
        for (part, shape) in self.pointers[side.index()].iter_mut().zip(shapes) {
            part.set_visible(shape.is_some());
            if let Some((pose, scale)) = shape {
                let pose = face.pose * Pose::new(pose.position * world_scale, pose.rotation);
                part.set_transform(pose.engine().scaled_local((scale * world_scale).engine()));
            }
        }
    }

    pub fn hide_pointers(&mut self) {
        self.pointers.iter_mut().flatten().for_each(|part| part.hide());
    }

    pub fn play(&mut self, sound: Option<&Gd<AudioStream>>, pitch: f32) {
        self.speaker.set_stream(sound.unwrap_or(&self.click));
        self.speaker.set_pitch_scale(pitch);
        self.speaker.play();
    }

    fn pixels(&self) -> Vec2 {
        self.viewport.get_size().to_vector2().glam()
    }
}

/// Where a node is seen in this frame, with physics interpolation or without.
pub fn drawn_transform(node: &Gd<impl Inherits<Node3D>>) -> Transform3D {
    let mut node = node.clone().upcast::<Node3D>();
    if node.is_physics_interpolated_and_enabled() {
        node.get_global_transform_interpolated()
    } else {
        node.get_global_transform()
    }
}

/// Boards share a shader for as long as any has it, so that a level of them compiles one.
fn shader(through_walls: bool) -> Gd<Shader> {
    static MADE: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
    let made = &MADE[usize::from(through_walls)];
    let id = InstanceId::try_from_i64(made.load(Ordering::Relaxed));
    id.and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| {
        let mut shader = Shader::new_gd();
        let define = if through_walls { "#define THROUGH_WALLS\n" } else { "" };
        shader.set_code(&format!("{define}{}", include_str!("board.gdshader")));
        made.store(shader.instance_id().to_i64(), Ordering::Relaxed);
        shader
    })
}

fn pointer_glow(opacity: f32) -> Gd<StandardMaterial3D> {
    let mut material = glow(Color::from_rgba(1.0, 1.0, 1.0, opacity));
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    material.set_render_priority(PRIORITY + 2);
    material
}

/// A short tone that dies away at once.
fn click() -> Gd<AudioStreamWav> {
    const RATE: u16 = 22050;
    let sample = |index: u16| {
        let time = f32::from(index) / f32::from(RATE);
        ((TAU * 900.0 * time).sin() * (-time / 0.008).exp() * 9000.0) as i16
    };
    let mut sound = AudioStreamWav::new_gd();
    sound.set_format(Format::FORMAT_16_BITS);
    sound.set_mix_rate(RATE.into());
    sound.set_data(&(0..RATE / 16).flat_map(|index| sample(index).to_le_bytes()).collect::<PackedByteArray>());
    sound
}
