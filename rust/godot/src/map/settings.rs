use freerun_map::classes::Class;
use freerun_map::collision::Piece;
use freerun_map::naming::Naming;
use freerun_map::{Options, OwnClass, Space, Tool};
use godot::classes::{BaseMaterial3D, ProjectSettings, ShaderMaterial};
use godot::prelude::*;

use super::definition::FreerunMapEntity;
use super::materials::MaterialSettings;
use super::own_entities::{OwnClasses, Source};
use super::properties;
use super::recipe::{Cutting, Recipe};
use super::texture_folders::TextureFolders;
use crate::support::choice;

/// The project setting that names the resource to use where none is given.
pub const DEFAULT_SETTINGS: &str = "freerun/map/default_settings";

#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[godot(via = i64)]
pub enum Collision {
    #[default]
    ConvexHulls,
    TriangleMesh,
}

/// How `.map` files become scenes.
///
/// Name one in the project setting `freerun/map/default_settings`, in a map's import options, or
/// in [member FreerunMapBuilder.settings].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FreerunMapSettings {
    /// Map units in a metre.
    #[export(range = (1.0, 256.0, 0.01, or_greater, or_less))]
    #[init(val = Space::default().units_per_metre)]
    units_per_metre: f64,
    /// Your own scene for a class name. Its exported properties are set from the entity's keys.
    #[export]
    entity_scenes: Dictionary<GString, Option<Gd<PackedScene>>>,
    /// A full definition for a class name, in the manner of func_godot. It comes before [member entity_scenes].
    #[export]
    entity_definitions: Dictionary<GString, Option<Gd<FreerunMapEntity>>>,
    /// The key that names an entity's node.
    #[export]
    #[init(val = "targetname".into())]
    name_key: GString,
    /// Names nodes as func_godot does: `entity_door`, or `entity_7_func_door` for one with no name.
    #[export]
    func_godot_names: bool,
    /// One convex hull for each brush, or triangles. Triggers and platforms always get hulls.
    #[export(enum = (ConvexHulls = 0, TriangleMesh = 1))]
    #[var(set)]
    collision: i64,
    /// The side of the cells that meshes are split into. Smaller cells cull better and cost more
    /// draw calls.
    #[export(range = (4.0, 256.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 32.0)]
    cell_size: f64,

    /// Where materials and images are looked for, in order. A relative folder starts at the map's.
    #[export_group(name = "Textures")]
    #[export]
    #[init(val = PackedStringArray::from(["textures".into(), "res://textures".into()]))]
    pub(super) texture_folders: PackedStringArray,
    /// Copied for each texture that has an image but no material of its own.
    #[export]
    base_material: Option<Gd<BaseMaterial3D>>,
    /// Copied in place of [member base_material]. [member texture_maps] gives it its images.
    #[export]
    base_shader_material: Option<Gd<ShaderMaterial>>,
    /// More images for that copy: for each property, a name in which `%s` is the texture's. For example,
    /// `normal_texture` takes `%s_normal`, and `shader_parameter/albedo` takes `%s`.
    #[export]
    texture_maps: Dictionary<GString, GString>,
    /// Faces with this texture collide and are not drawn. A name with no folder fits in any folder.
    #[export]
    #[init(val = "clip".into())]
    clip_texture: GString,
    /// Faces with this texture are not drawn, and are left out of triangle-mesh collision.
    #[export]
    #[init(val = "skip".into())]
    skip_texture: GString,
    /// A brush wholly of this texture sets its entity's pivot.
    #[export]
    #[init(val = "origin".into())]
    origin_texture: GString,
    /// What other names mean: `clip`, `skip`, `origin`, `hint`, `trigger`, `sky`, `liquid` or `drawn`. A last `*` in a
    /// name fits any ending. These come before all the usual names.
    #[export]
    tool_textures: Dictionary<GString, GString>,

    /// Unwraps a second set of UVs for a [LightmapGI]. It is slow, and only the editor can do it.
    #[export_group(name = "Lightmaps", prefix = "lightmap_")]
    #[export]
    lightmap_uvs: bool,
    /// The side of one lightmap pixel.
    #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.2)]
    lightmap_texel_size: f32,
}

#[godot_api]
impl FreerunMapSettings {
    #[func]
    fn set_collision(&mut self, collision: i64) {
        if choice::<Collision>(collision, "FreerunMapSettings.collision").is_some() {
            self.collision = collision;
        }
    }
}

impl FreerunMapSettings {
    /// The resource that the project names, or else a new one.
    pub(super) fn project_default() -> Result<Gd<Self>, String> {
        let path: GString = ProjectSettings::singleton().get_setting(DEFAULT_SETTINGS).try_to().unwrap_or_default();
        if path.is_empty() {
            return Ok(Self::new_gd());
        }
        try_load(&path).map_err(|_| format!("{path} is not a FreerunMapSettings resource"))
    }

    pub(super) fn options(&self) -> Result<Options, String> {
        let scenes = self.scenes().into_iter().map(|(class, _)| (class, OwnClass::default()));
        let definitions = self.definitions().into_iter().map(|(class, definition)| (class, definition.own_class()));
        let own_classes = scenes.chain(definitions).map(|(class, own)| (class.to_lowercase(), own)).collect();
        Ok(Options { space: Space::new(self.units_per_metre)?, tools: self.tools()?, own_classes, uses_thread: true })
    }

    /// For a blocking build of the map at `path`.
    pub(super) fn recipe(&self, path: &GString) -> Result<Recipe, String> {
        let definitions = self.definitions();
        let name_key = |(class, own): &(String, FreerunMapEntity)| (class.to_lowercase(), own.name_key.to_string());
        let class_keys = definitions.iter().map(name_key).filter(|(_, key)| !key.is_empty()).collect();
        let counts_groups = definitions.iter().any(|(_, own)| own.written_for_qodot);
        let scenes = self.scenes().into_iter().map(|(class, scene)| (class, Source::Scene(scene)));
        let definitions = definitions.into_iter().map(|(class, own)| (class, Source::Definition(Box::new(own))));
        let shader = self.base_shader_material.clone().map(Gd::upcast);
        Ok(Recipe {
            path: path.to_string(),
            options: self.options()?,
            naming: Naming {
                like_func_godot: self.func_godot_names,
                counts_groups,
                key: self.name_key.to_string(),
                class_keys,
            },
            classes: OwnClasses::new(scenes.chain(definitions)),
            materials: MaterialSettings {
                folders: TextureFolders::new(self.texture_folders.as_slice(), path),
                base: shader.or_else(|| self.base_material.clone().map(Gd::upcast)),
                maps: self.texture_maps.iter_shared().map(|(to, name)| (to.to_string(), name.to_string())).collect(),
            },
            cutting: Cutting {
                cell_size: if self.cell_size.is_nan() { 32.0 } else { self.cell_size.clamp(1.0, 1e9) },
                triangle_mesh: Collision::from_godot(self.collision) == Collision::TriangleMesh,
                piece: Piece::WHOLE,
                surface_vertices: usize::MAX,
            },
            lightmap_texel: self.lightmap_uvs.then_some(self.lightmap_texel_size.max(0.01)),
            parent: None,
            progress: Default::default(),
        })
    }

    /// The user's classes, for the FGD. Their scenes run code, so `this` is not borrowed meanwhile.
    pub(super) fn describe_classes(this: &Gd<Self>) -> Vec<Class> {
        let (mut scenes, definitions) = (this.bind().scenes(), this.bind().definitions());
        scenes.retain(|(name, _)| definitions.iter().all(|(defined, _)| !defined.eq_ignore_ascii_case(name)));
        let scenes = scenes.iter().filter_map(|(name, scene)| properties::describe(name, scene));
        scenes.chain(definitions.iter().map(|(name, definition)| definition.describe(name))).collect()
    }

    fn tools(&self) -> Result<Vec<(String, Option<Tool>)>, String> {
        let tool = |(name, meaning): (GString, GString)| match Tool::ALL.iter().find(|(known, _)| meaning == *known) {
            Some(&(_, tool)) => Ok((name.to_string(), Some(tool))),
            None if meaning == "drawn" => Ok((name.to_string(), None)),
            None => {
                let known = Tool::ALL.map(|(known, _)| known).join(", ");
                Err(format!("`tool_textures` gives `{name}` the meaning `{meaning}`, which is not drawn, {known}"))
            }
        };
        let named =
            [(&self.clip_texture, Tool::Clip), (&self.skip_texture, Tool::Skip), (&self.origin_texture, Tool::Origin)];
        let named = named.into_iter().filter(|(name, _)| !name.is_empty());
        self.tool_textures
            .iter_shared()
            .map(tool)
            .chain(named.map(|(name, tool)| Ok((name.to_string(), Some(tool)))))
            .collect()
    }

    fn scenes(&self) -> Vec<(String, Gd<PackedScene>)> {
        self.entity_scenes.iter_shared().filter_map(|(class, scene)| Some((class.to_string(), scene?))).collect()
    }

    fn definitions(&self) -> Vec<(String, FreerunMapEntity)> {
        let copy =
            |(class, own): (GString, Option<Gd<FreerunMapEntity>>)| Some((class.to_string(), own?.bind().clone()));
        self.entity_definitions.iter_shared().filter_map(copy).collect()
    }
}
