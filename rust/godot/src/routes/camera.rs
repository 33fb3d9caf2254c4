//! What the camera that draws a crowd can see.

use arrayvec::ArrayVec;
use freerun_routes::View;
use glam::Mat4;
use godot::classes::XrServer;
use godot::prelude::*;

use crate::convert::ToGlam;

/// A headset's pose is read again just before it is drawn, and its lenses may be turned outwards.
const HEADSET_SLACK: f32 = 15_f32.to_radians();

/// For `node`'s own viewport. With no camera, everything is in view and near.
pub fn view_of(node: &Gd<Node3D>, culls: bool, far_distance: f32) -> View {
    let viewport = (culls || far_distance > 0.0).then(|| node.get_viewport()).flatten();
    let Some((camera, viewport)) = viewport.and_then(|viewport| Some((viewport.get_camera_3d()?, viewport))) else {
        return View::all_round(glam::Vec3::ZERO);
    };
    let pose = camera.get_camera_transform().glam();
    let transform = Mat4::from_rotation_translation(pose.rotation, pose.position);
    let mut view = match XrServer::singleton().get_primary_interface().filter(|_| viewport.is_using_xr()) {
        _ if !culls => View::all_round(pose.position),
        Some(headset) => {
            let (near, far) = (camera.get_near().into(), camera.get_far().into());
            let aspect = headset.get_render_target_size().aspect().into();
            let eyes = (0..headset.get_view_count())
                .map(|eye| matrix(headset.get_projection_for_view(eye, aspect, near, far)));
            View::frustum(transform, &eyes.take(4).collect::<ArrayVec<_, 4>>(), HEADSET_SLACK)
        }
        None => View::frustum(transform, &[matrix(camera.get_camera_projection())], 0.0),
    };
    view.far_distance = if far_distance > 0.0 { far_distance } else { f32::INFINITY };
    view
}

fn matrix(projection: Projection) -> Mat4 {
    Mat4::from_cols_array_2d(&projection.cols.map(|column| [column.x, column.y, column.z, column.w]))
}
