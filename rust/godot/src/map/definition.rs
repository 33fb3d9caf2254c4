//! `FreerunMapEntity`.

use freerun_map::classes::{Class, Kind, Shape};
use freerun_map::{OwnClass, Pivot};
use godot::classes::Script;
use godot::prelude::*;

use super::typed_keys;

/// Defines a class of a map's entities: its node, and its keys' types and defaults.
///
/// Put it in [member FreerunMapSettings.entity_definitions]. It holds what a func_godot or Qodot definition does, and
/// [b]Project > Tools > Freerun: Move In from func_godot[/b] makes one from each of those.
#[derive(GodotClass, Clone)]
#[class(tool, init, base = Resource)]
pub struct FreerunMapEntity {
    /// Shown in TrenchBroom.
    #[export(multiline)]
    description: GString,
    /// TrenchBroom makes it from brushes, rather than placing it as a point.
    #[export]
    has_brushes: bool,

    /// What to instantiate. Its root may be any node.
    #[export_group(name = "Node")]
    #[export]
    pub(super) scene: Option<Gd<PackedScene>>,
    /// The engine class to make if there is no [member scene]. If empty, it is the script's, or else [Node3D].
    #[export]
    pub(super) node_class: GString,
    /// Attached to the node.
    #[export]
    pub(super) node_script: Option<Gd<Script>>,
    /// The node joins these groups.
    #[export]
    pub(super) groups: PackedStringArray,
    /// A key that names the node, before [member FreerunMapSettings.name_key].
    #[export]
    pub(super) name_key: GString,
    /// The keys go to [code]properties[/code], and the signal [code]trigger[/code] calls [code]use()[/code] on each target.
    #[export]
    pub(super) written_for_qodot: bool,

    /// Each key's default. A map's text is converted to the default's type, for [code]func_godot_properties[/code].
    #[export_group(name = "Keys")]
    #[export]
    pub(super) keys: VarDictionary,
    /// Each key's description in TrenchBroom.
    #[export]
    pub(super) key_help: VarDictionary,
    /// For each key that TrenchBroom shows as a list, a dictionary of labels and values.
    #[export]
    pub(super) key_choices: VarDictionary,
    /// For each key that TrenchBroom shows as check boxes, a dictionary of labels and bits.
    #[export]
    pub(super) key_flags: VarDictionary,
    /// Each key also sets the node's property of the same name.
    #[export]
    pub(super) set_properties: bool,

    /// The keys [code]angles[/code], [code]mangle[/code] or [code]angle[/code] turn the node.
    #[export_group(name = "Points")]
    #[export]
    #[init(val = true)]
    pub(super) apply_rotation: bool,
    /// The key [code]scale[/code] scales the node.
    #[export]
    #[init(val = true)]
    pub(super) apply_scale: bool,
    /// Of its box in TrenchBroom.
    #[export]
    #[init(val = Color::from_rgb(0.8, 0.8, 0.8))]
    box_color: Color,
    /// Its box in TrenchBroom, in map units and axes. It is centred in plan, or TrenchBroom could not turn it.
    #[export]
    #[init(val = Aabb::new(Vector3::splat(-8.0), Vector3::splat(16.0)))]
    box_bounds: Aabb,

    /// Where the node stands. With no origin brush or key, it is the centre of the brushes' bounds.
    #[export_group(name = "Brushes")]
    #[export(enum = (
        OriginBrush = 0, Centre = 1, Min = 2, Max = 3, Average = 4, OriginKey = 5, OriginKeyOffset = 6, LevelOrigin = 7,
        MergeIntoWorld = 8
    ))]
    pivot: i64,
    /// The brushes get meshes.
    #[export]
    #[init(val = true)]
    drawn: bool,
    /// The meshes' [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[init(val = 1)]
    pub(super) render_layers: u32,
    /// The meshes' [member GeometryInstance3D.cast_shadow].
    #[export(enum = (Off = 0, On = 1, DoubleSided = 2, ShadowsOnly = 3))]
    #[init(val = 1)]
    pub(super) cast_shadow: i32,
    /// The meshes' [member GeometryInstance3D.gi_mode].
    #[export(enum = (Disabled = 0, Static = 1, Dynamic = 2))]
    #[init(val = 1)]
    pub(super) gi_mode: i32,
    /// The opaque faces also become an [OccluderInstance3D].
    #[export]
    pub(super) occludes: bool,
    /// Areas and bodies that move get hulls in place of triangles.
    #[export(enum = (None = 0, ConvexHulls = 1, TriangleMesh = 2))]
    #[init(val = 1)]
    collision: i64,
    /// For a body or an area, unless it comes from [member scene].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    pub(super) collision_layer: u32,
    /// For a body or an area, unless it comes from [member scene].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    pub(super) collision_mask: u32,
}

impl FreerunMapEntity {
    pub(super) fn collides(&self) -> bool {
        self.collision != 0
    }

    pub(super) fn wants_triangles(&self) -> bool {
        self.collision == 2
    }

    /// Whether its node is a static body and no more.
    pub(super) fn is_fixed(&self) -> bool {
        let is_bare = self.scene.is_none() && self.node_script.is_none() && !self.set_properties;
        is_bare && self.node_class == "StaticBody3D" && self.collides()
    }

    pub(super) fn own_class(&self) -> OwnClass {
        /// The keys that the build itself reads.
        const READ: [&str; 9] =
            ["angle", "angles", "mangle", "scale", "_phong", "_phong_angle", "climbable", "hookable", "runnable"];
        let default = |key: &str| Some((key.to_owned(), typed_keys::text(&self.keys.get(key)?)));
        let pivot = usize::try_from(self.pivot).ok().and_then(|at| Pivot::ALL.get(at).copied()).unwrap_or_default();
        OwnClass {
            is_defined: true,
            is_fixed: self.is_fixed(),
            pivot: if pivot == Pivot::Average && self.written_for_qodot { Pivot::BrushAverage } else { pivot },
            is_unseen: !self.drawn,
            defaults: READ.into_iter().filter_map(default).filter(|(_, text)| !text.is_empty()).collect(),
        }
    }

    /// As a class for the FGD.
    pub(super) fn describe(&self, name: &str) -> Class {
        let (low, high, color) = (self.box_bounds.abs().position, self.box_bounds.abs().end(), self.box_color);
        let half_width = [low.x, low.y, high.x, high.y].into_iter().fold(1.0_f32, |most, side| most.max(side.abs()));
        let point = Shape::Point {
            half_width: half_width as i32,
            bottom: low.z as i32,
            top: high.z as i32,
            color: [color.r8(), color.g8(), color.b8()],
        };
        let shape = if self.has_brushes { Shape::Brushes } else { point };
        Class::new(name, Kind::Unknown, shape, &self.description.to_string(), typed_keys::describe(self))
    }
}
