use freerun_core::grapple::curve::{Shape, strain, trace};
use glam::{Affine3A, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CylinderMesh, GeometryInstance3D, IGeometryInstance3D, Material, MultiMesh};
use godot::prelude::*;

use crate::convert::{ToEngine, ToGlam};
use crate::support::{in_editor, refuse, warnings};

const MATERIAL: &str = "res://addons/freerun/shaders/rope.tres";
/// A transform, a colour, and the piece's place in the pattern.
const FLOATS_PER_PIECE: usize = 20;
/// The pattern of strands and marks repeats after this many radii. The shader has the same number.
const PATTERN_RADII: f32 = 96.0;
/// Sets the roll of the last piece. It is askew, since ropes often run along an axis.
const ACROSS: Vec3 = Vec3::new(0.6, -0.7, 0.4);
const POINTS: std::ops::RangeInclusive<i32> = 2..=256;

/// Draws a twisted rope in one draw call: straight when taut, sagging when slack, and redder as it nears its length.
///
/// Below a [FreerunGrapple] it shows that grapple's rope. Alone, it hangs between [member from] and [member to],
/// or along the points given to [method set_path].
#[derive(GodotClass)]
#[class(tool, init, base = GeometryInstance3D)]
pub struct FreerunRope {
    /// One end. If empty, this node.
    #[export]
    from: NodePath,
    /// The other end.
    #[export]
    #[var(set)]
    to: NodePath,
    /// How long the rope is. Ends that are further apart than this pull it straight.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    length: f32,
    /// How many points the curve has.
    #[export(range = (2.0, 256.0))]
    #[init(val = 32)]
    point_count: i32,
    /// Half the rope's thickness. From afar it is drawn thicker, so that it does not shimmer.
    #[export(range = (0.001, 0.2, 0.001, suffix = "m"))]
    #[init(val = 0.006)]
    radius: f32,
    /// The colour while the rope is far from its length.
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    slack_color: Color,
    /// The colour at its full length.
    #[export(color_no_alpha)]
    #[init(val = Color::RED)]
    taut_color: Color,

    pieces: Option<Gd<MultiMesh>>,
    buffer: PackedFloat32Array,
    /// In the world; empty while nothing is drawn.
    points: Vec<Vec3>,
    strain: f32,
    base: Base<GeometryInstance3D>,
}

#[godot_api]
impl IGeometryInstance3D for FreerunRope {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let follows_nodes = !self.to.is_empty();
                self.base_mut().set_process_internal(follows_nodes);
                self.base_mut().set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                // So that its shader is compiled with the scene. In the middle of play that is a hitch, and with
                // few cores it can deadlock Godot's worker threads.
                if self.pieces.is_none() {
                    self.make_pieces(self.points_wanted() - 1);
                    self.hang(&[]);
                }
            }
            Node3DNotification::INTERNAL_PROCESS => self.follow_nodes(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_missing = |path: &NodePath| !path.is_empty() && self.base().try_get_node_as::<Node3D>(path).is_none();
        let has_grapple = self.base().get_parent().is_some_and(|parent| parent.is_class("FreerunGrapple"));
        warnings([
            (is_missing(&self.from) || is_missing(&self.to), "Each end must be a Node3D."),
            (has_grapple && !self.to.is_empty(), "The grapple places this rope, so leave its ends empty."),
        ])
    }
}

#[godot_api]
impl FreerunRope {
    /// Draws the rope through `points` of the world. It may sag between the first two, and is straight from
    /// there on. With fewer than two, nothing is drawn.
    #[func]
    pub fn set_path(&mut self, points: PackedVector3Array) {
        let path: Vec<_> = points.as_slice().iter().map(|point| point.glam()).collect();
        if path.iter().all(|point| point.is_finite()) {
            self.hang(&path);
        } else {
            refuse(&self.base().clone().upcast(), "be drawn", "a point is not finite");
        }
    }

    /// The points of the curve as it is drawn, in the world.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.points.iter().map(|point| point.engine()).collect()
    }

    /// The colour that it is drawn in.
    #[func]
    fn get_color(&self) -> Color {
        self.slack_color.lerp(self.taut_color, self.strain.into())
    }

    #[func]
    fn set_to(&mut self, to: NodePath) {
        self.base_mut().set_process_internal(!to.is_empty());
        self.to = to;
        self.hang(&[]);
    }
}

impl FreerunRope {
    fn follow_nodes(&mut self) {
        let base = self.base().clone();
        let end = |path: &NodePath| {
            let node = if path.is_empty() { Some(base.clone().upcast()) } else { base.try_get_node_as::<Node3D>(path) };
            Some(node?.get_global_transform_interpolated().origin.glam())
        };
        match end(&self.from).zip(end(&self.to)) {
            Some((from, to)) => self.hang(&[from, to]),
            None => self.hang(&[]),
        }
    }

    fn hang(&mut self, path: &[Vec3]) {
        let span: f32 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let length = if self.length.is_finite() { self.length } else { 0.0 };
        self.draw_with(
            self.points_wanted(),
            path,
            Shape { slack: length - span, ..Shape::default() },
            strain(span, length),
        );
    }

    fn points_wanted(&self) -> usize {
        self.point_count.clamp(*POINTS.start(), *POINTS.end()) as usize
    }

    /// Draws a grapple's rope. `path` is in the world, and `strain` runs from 0 to 1.
    pub(crate) fn draw(&mut self, path: &[Vec3], shape: Shape, strain: f32) {
        // Every bend needs a point, or the rope would cut through what it is wound round.
        let count = path.len().next_multiple_of(self.points_wanted());
        self.draw_with(count, path, shape, strain);
    }

    fn draw_with(&mut self, count: usize, path: &[Vec3], shape: Shape, strain: f32) {
        let own = self.base().is_inside_tree().then(|| self.base().get_global_transform());
        let to_local = own.map(|own| Affine3A::from_mat3_translation(own.basis.glam(), own.origin.glam()).inverse());
        let Some(to_local) = to_local.filter(|to_local| to_local.is_finite() && path.len() >= 2) else {
            self.points.clear();
            // Each notification takes a lock, and an idle grapple's rope would get one in every frame.
            self.base_mut().set_notify_transform(in_editor());
            return self.pieces.iter_mut().for_each(|pieces| pieces.set_visible_instance_count(0));
        };
        let was_hidden = self.points.is_empty();
        if was_hidden {
            let mut node = self.base_mut();
            node.set_notify_transform(true);
            node.notify(Node3DNotification::TRANSFORM_CHANGED);
        }
        self.strain = strain;
        self.points.resize(count, Vec3::ZERO);
        trace(&mut self.points, path, shape);

        self.make_pieces(count - 1);
        let (color, radius) =
            (self.get_color().srgb_to_linear(), if self.radius > 0.0 { self.radius.min(1.0) } else { 0.001 });
        // From the far end, so that the pattern stays on the rope as it is reeled in.
        let buffer = self.buffer.as_mut_slice().chunks_exact_mut(FLOATS_PER_PIECE);
        let (mut phase, mut across) = (0.0_f32, to_local.transform_vector3(ACROSS));
        for (ends, floats) in self.points.windows(2).zip(buffer).rev() {
            let [from, to] = [ends[0], ends[1]].map(|point| to_local.transform_point3(point));
            let (y, at) = (to - from, from.midpoint(to));
            // Parallel transport: each piece takes the roll of the last, so that their strands meet.
            let along = y.normalize_or(Vec3::Y);
            across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
            let (x, z) = (across * radius, across.cross(along) * radius);
            let repeats = y.length() / (radius * PATTERN_RADII);
            let middle = (phase - repeats / 2.0).rem_euclid(1.0);
            phase = (phase - repeats).rem_euclid(1.0);
            floats.copy_from_slice(&[
                x.x, y.x, z.x, at.x, x.y, y.y, z.y, at.y, x.z, y.z, z.z, at.z, color.r, color.g, color.b, 1.0, middle,
                0.0, 0.0, 0.0,
            ]);
        }
        let Some(pieces) = &mut self.pieces else { return };
        pieces.set_buffer(&self.buffer);
        if was_hidden {
            pieces.set_visible_instance_count(-1);
        }
    }

    /// One short tube between each two points.
    fn make_pieces(&mut self, count: usize) {
        if self.pieces.is_some() && self.buffer.len() == count * FLOATS_PER_PIECE {
            return;
        }
        let mut tube = CylinderMesh::new_gd();
        tube.set_top_radius(1.0);
        tube.set_bottom_radius(1.0);
        // A little long, so that no gap opens at a bend.
        tube.set_height(1.02);
        tube.set_radial_segments(10);
        tube.set_rings(0);
        tube.set_material(try_load::<Material>(MATERIAL).ok().as_ref());
        let mut pieces = MultiMesh::new_gd();
        pieces.set_transform_format(TransformFormat::TRANSFORM_3D);
        pieces.set_use_colors(true);
        pieces.set_use_custom_data(true);
        pieces.set_mesh(&tube);
        pieces.set_instance_count(count as i32);
        self.buffer.resize(count * FLOATS_PER_PIECE);
        self.base_mut().set_base(pieces.get_rid());
        self.pieces = Some(pieces);
    }
}
