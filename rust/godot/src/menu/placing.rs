//! Where the menu's board goes: within reach in a headset, and over the whole of a flat screen.

use freerun_core::comfort::panel::{Placement, SIZE};
use freerun_core::math::Pose;
use glam::{Vec2, Vec3, vec2};
use godot::classes::{Camera3D, XrOrigin3D, XrServer};
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::panel::{Board, Layering, is_clear};
use crate::support::ancestor;

/// About one for each pixel of today's headsets.
const PIXELS: Vec2 = vec2(1120.0, 800.0);

pub fn new_board(menu: &mut Node) -> Board {
    let mut board = Board::under(menu, Layering::Overlay);
    board.resize(SIZE, PIXELS);
    board
}

/// A place in tracking space that the eyes at `head` can see all of.
pub fn find_room(board: &Board, head: Pose, collision_mask: u32) -> Placement {
    let tracking = tracking_space(board);
    let physics = board.root.get_world_3d().and_then(|world| world.get_direct_space_state());
    let is_in_sight = |point: Vec3| {
        let (from, to) = (tracking * head.position.engine(), tracking * point.engine());
        // The player's own hands, and props, will soon be elsewhere.
        let is_rigid = |body: &Gd<Object>| body.is_class("RigidBody3D");
        physics.clone().is_none_or(|mut physics| is_clear(&mut physics, from, to, collision_mask, is_rigid))
    };
    let world_scale = XrServer::singleton().get_world_scale() as f32;
    Placement::find(head, world_scale, |place| place.outline().into_iter().all(is_in_sight))
}

pub fn place(board: &mut Board, placement: Placement) {
    board.put(tracking_space(board), placement.pose, placement.scale, false);
}

pub fn fill_screen(board: &mut Board) {
    let Some(camera) = camera(board) else { return board.show(false) };
    let projection = camera.get_camera_projection();
    let view = 2.0 / vec2(projection.cols[0].x, projection.cols[1].y).abs();
    let placement = Placement::on_screen(Pose::IDENTITY, view, camera.get_near());
    board.put(camera.get_camera_transform(), placement.pose, placement.scale, true);
}

pub fn camera(board: &Board) -> Option<Gd<Camera3D>> {
    board.root.get_viewport()?.get_camera_3d()
}

pub fn tracking_space(board: &Board) -> Transform3D {
    let origin = ancestor::<XrOrigin3D>(&board.root.clone().upcast());
    origin.map_or_else(|| XrServer::singleton().get_world_origin(), |origin| origin.get_global_transform())
}
