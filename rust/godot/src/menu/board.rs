//! The menu's body in the world: the quad that shows the controls, the hands' pointers, and the sound.

use std::f32::consts::TAU;

use freerun_core::comfort::panel::{Placement, SIZE};
use freerun_core::comfort::pointers::Hand;
use freerun_core::comfort::touch::{crossing, is_on};
use freerun_core::input::Side;
use freerun_core::math::Pose;
use glam::{Quat, Vec2, Vec3, vec2};
use godot::classes::audio_stream_wav::Format;
use godot::classes::base_material_3d::Flags;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    AudioStream, AudioStreamPlayer3D, AudioStreamWav, BoxMesh, Camera3D, MeshInstance3D, PhysicsRayQueryParameters3D,
    QuadMesh, RigidBody3D, ShaderMaterial, SphereMesh, StandardMaterial3D, SubViewport, XrOrigin3D, XrServer,
};
use godot::prelude::*;

use crate::comfort::{add_drawing, glow, material};
use crate::convert::{ToEngine, ToGlam};
use crate::support::ancestor;

/// About one for each pixel of today's headsets.
pub const PIXELS: Vec2 = vec2(1120.0, 800.0);
/// Above the vignette.
const PRIORITY: i32 = 110;
/// Whatever is in front of the board shows faintly through it, so a hand is seen and a wall hides nothing.
const THROUGH_WALLS: f32 = 0.8;

#[derive(Clone)]
pub struct Board {
    pub viewport: Gd<SubViewport>,
    /// Lies on tracking space.
    space: Gd<Node3D>,
    quad: Gd<MeshInstance3D>,
    first_pass: Gd<ShaderMaterial>,
    /// Each hand's fingertip, ray, and the dot where that lands.
    pointers: [[Gd<MeshInstance3D>; 3]; 2],
    speaker: Gd<AudioStreamPlayer3D>,
    click: Gd<AudioStream>,
}

impl Board {
    pub fn under(menu: &mut Node) -> Self {
        let mut viewport = SubViewport::new_alloc();
        viewport.set_size(PIXELS.engine().to_vector2i());
        viewport.set_transparent_background(true);
        viewport.set_disable_3d(true);
        viewport.set_embedding_subwindows(true);
        viewport.set_update_mode(UpdateMode::DISABLED);

        let shader = include_str!("board.gdshader");
        let mut passes =
            [material(&format!("#define THROUGH_WALLS\n{shader}"), PRIORITY), material(shader, PRIORITY + 1)];
        passes.iter_mut().for_each(|pass| pass.set_shader_parameter("page", &viewport.get_texture().to_variant()));
        let [mut first_pass, second_pass] = passes;
        first_pass.set_next_pass(&second_pass);

        let mut space = Node3D::new_alloc();
        space.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut mesh = QuadMesh::new_gd();
        mesh.set_size(SIZE.engine());
        let mut quad = add_drawing(&mut space, mesh, first_pass.clone());
        let mut speaker = AudioStreamPlayer3D::new_alloc();
        speaker.set_max_db(0.0);
        quad.add_child(&speaker);

        let mut ball = SphereMesh::new_gd();
        ball.set_radial_segments(12);
        ball.set_rings(6);
        let pointers = Side::BOTH.map(|_| {
            let tip = add_drawing(&mut space, ball.clone(), pointer_glow(0.95));
            [
                tip,
                add_drawing(&mut space, BoxMesh::new_gd(), pointer_glow(0.35)),
                add_drawing(&mut space, ball.clone(), pointer_glow(0.8)),
            ]
        });
        space.add_child(&viewport);
        menu.add_child_ex(&space).internal(InternalMode::BACK).done();
        Self { viewport, space, quad, first_pass, pointers, speaker, click: click().upcast() }
    }

    /// Every node of the board, and of what it shows now.
    pub fn nodes(&self) -> Vec<Gd<Node>> {
        let below = self.space.find_children_ex("*").owned(false).done();
        below.iter_shared().chain([self.space.clone().upcast()]).collect()
    }

    pub fn show(&mut self, shown: bool) {
        self.quad.set_visible(shown);
        self.viewport.set_update_mode(if shown { UpdateMode::ALWAYS } else { UpdateMode::DISABLED });
        if !shown {
            self.pointers.iter_mut().flatten().for_each(|part| part.hide());
        }
    }

    /// A place in tracking space that the eyes at `head` can see all of.
    pub fn find_room(&mut self, head: Pose, collision_mask: u32) -> Placement {
        let tracking = self.follow_tracking_space();
        let physics = self.space.get_world_3d().and_then(|world| world.get_direct_space_state());
        let is_in_sight = |point: Vec3| {
            let mut query = PhysicsRayQueryParameters3D::new_gd();
            query.set_from(tracking * head.position.engine());
            query.set_to(tracking * point.engine());
            query.set_collision_mask(collision_mask);
            // The player's own hands, and props, will soon be elsewhere.
            let mut passed = Array::new();
            while let Some(hit) =
                physics.clone().map(|mut physics| physics.intersect_ray(&query)).filter(|hit| !hit.is_empty())
            {
                let is_rigid = hit.get_or_nil("collider").try_to::<Gd<RigidBody3D>>().is_ok();
                // The hit's own, since the player's feet are a second body of the same node.
                let Some(rid) = hit.get_or_nil("rid").try_to::<Rid>().ok().filter(|_| is_rigid) else { return false };
                passed.push(rid);
                query.set_exclude(&passed);
            }
            true
        };
        let world_scale = XrServer::singleton().get_world_scale() as f32;
        Placement::find(head, world_scale, |place| place.outline().into_iter().all(is_in_sight))
    }

    pub fn place(&mut self, placement: Placement) {
        self.follow_tracking_space();
        self.put(placement, THROUGH_WALLS);
    }

    pub fn fill_screen(&mut self) {
        let Some(camera) = self.camera() else { return self.show(false) };
        self.space.set_global_transform(camera.get_camera_transform());
        let projection = camera.get_camera_projection();
        let view = 2.0 / vec2(projection.cols[0].x, projection.cols[1].y).abs();
        self.put(Placement::on_screen(Pose::IDENTITY, view, camera.get_near()), 1.0);
    }

    /// Where a pixel is in the world.
    pub fn point_at(&self, pixel: Vector2) -> Vector3 {
        let share = pixel.glam() / PIXELS - 0.5;
        self.quad.get_global_transform() * (share * vec2(1.0, -1.0) * SIZE).extend(0.0).engine()
    }

    /// The pixel that is seen at a point of the screen.
    pub fn pixel_under(&self, mouse: Vector2) -> Option<Vector2> {
        let (camera, to_local) = (self.camera()?, self.quad.get_global_transform().affine_inverse());
        let (from, along) =
            (to_local * camera.project_ray_origin(mouse), to_local.basis * camera.project_ray_normal(mouse));
        crossing(from.glam(), along.glam()).map(|point| pixel(point, SIZE))
    }

    /// Draws a hand that is given in the board's space, in real metres.
    pub fn draw_pointer(&mut self, side: Side, hand: Option<Hand>, placement: Placement, world_scale: f32) {
        let size = SIZE * placement.scale / world_scale;
        let spot = hand.and_then(|hand| hand.spot(hand.is_near(size))).filter(|&spot| is_on(spot, size));
        let ball = |at: Vec3, width: f32| (Pose::at(at), Vec3::splat(width));
        let ray = hand.zip(spot).filter(|(hand, _)| !hand.is_near(size)).map(|(hand, spot)| {
            let along = spot.extend(0.0) - hand.tip;
            let pose = Pose::new(hand.tip + along / 2.0, Quat::from_rotation_arc(Vec3::Z, along.normalize_or(Vec3::Z)));
            (pose, Vec3::new(0.002, 0.002, along.length()))
        });
        let shapes = [hand.map(|hand| ball(hand.tip, 0.012)), ray, spot.map(|spot| ball(spot.extend(0.0), 0.007))];
        for (part, shape) in self.pointers[side.index()].iter_mut().zip(shapes) {
            part.set_visible(shape.is_some());
            if let Some((pose, scale)) = shape {
                let pose = placement.pose * Pose::new(pose.position * world_scale, pose.rotation);
                part.set_transform(pose.engine().scaled_local((scale * world_scale).engine()));
            }
        }
    }

    pub fn play(&mut self, sound: Option<&Gd<AudioStream>>, pitch: f32) {
        self.speaker.set_stream(sound.unwrap_or(&self.click));
        self.speaker.set_pitch_scale(pitch);
        self.speaker.play();
    }

    fn put(&mut self, placement: Placement, through_walls: f32) {
        self.quad.set_transform(placement.pose.engine().scaled_local(Vector3::splat(placement.scale)));
        self.first_pass.set_shader_parameter("opacity", &through_walls.to_variant());
        self.show(true);
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.space.get_viewport()?.get_camera_3d()
    }

    fn follow_tracking_space(&mut self) -> Transform3D {
        let origin = ancestor::<XrOrigin3D>(&self.space.clone().upcast());
        let tracking =
            origin.map_or_else(|| XrServer::singleton().get_world_origin(), |origin| origin.get_global_transform());
        self.space.set_global_transform(tracking);
        tracking
    }
}

/// The pixel at a point of a board of `size`.
pub fn pixel(point: Vec2, size: Vec2) -> Vector2 {
    ((point / size * vec2(1.0, -1.0) + 0.5) * PIXELS).engine()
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
