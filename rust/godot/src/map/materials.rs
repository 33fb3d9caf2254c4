//! A texture name finds a material, else an image, else a picture in a WAD, else a placeholder.

use std::sync::atomic::{AtomicBool, Ordering};

use freerun_map::mesh::Look;
use freerun_map::wad::Picture;
use freerun_map::{Level, Problem, Texture, TextureId, Tool};
use freerun_routes::Pacer;
use glam::DVec2;
use godot::classes::base_material_3d::{BlendMode, TextureFilter, TextureParam, Transparency};
use godot::classes::file_access::ModeFlags;
use godot::classes::image::{AlphaMode, Format};
use godot::classes::{
    BaseMaterial3D, ClassDb, FileAccess, Image, ImageTexture, Material, RenderingServer, ResourceLoader,
    StandardMaterial3D, Texture2D,
};
use godot::prelude::*;

use super::plan::Outline;
use super::texture_folders::{TextureFolders, is_in_project};
use super::wads::Wads;
use crate::background;

const MATERIAL_EXTENSIONS: [&str; 3] = ["tres", "material", "res"];
const PLACEHOLDER: usize = 0;
const UNTEXTURED: usize = 1;

pub struct MaterialSettings {
    pub folders: TextureFolders,
    /// Copied for each image.
    pub base: Option<Gd<Material>>,
    /// Each of that copy's properties that takes an image, with the pattern of the image's name.
    pub maps: Vec<(String, String)>,
}

pub struct Materials {
    /// By texture.
    pub looks: Vec<Look>,
    /// By `Look::material`.
    pub materials: Vec<NamedMaterial>,
}

pub struct NamedMaterial {
    /// For its surfaces.
    pub name: String,
    pub material: Gd<Material>,
    pub is_opaque: bool,
}

impl Materials {
    pub async fn find(outline: &mut Outline, settings: MaterialSettings, pacer: &Pacer) -> Self {
        let (level, textures) = (outline.level.clone(), std::mem::take(&mut outline.textures));
        let MaterialSettings { folders, base, maps } = settings;
        let find = async move |base: Variant, is_cancelled: &AtomicBool, pacer: &Pacer| {
            let base = base.try_to().ok();
            let mut finder = Finder { level: &level, folders, base, maps, wads: None, problems: Vec::new() };
            let (looks, materials) = finder.find_all(textures, is_cancelled, pacer).await;
            let objects: VarArray = materials.iter().map(|named| named.material.to_variant()).collect();
            let labels: Vec<_> = materials.into_iter().map(|named| (named.name, named.is_opaque)).collect();
            ((looks, labels, finder.problems), objects)
        };
        let ((looks, labels, found), objects) = background::with_resources(pacer, base.to_variant(), find).await;
        outline.problems.extend(found);
        let named =
            |((name, is_opaque), material): (_, Variant)| NamedMaterial { name, material: material.to(), is_opaque };
        Self { looks, materials: labels.into_iter().zip(objects.iter_shared()).map(named).collect() }
    }
}

struct Finder<'a> {
    level: &'a Level,
    folders: TextureFolders,
    base: Option<Gd<Material>>,
    maps: Vec<(String, String)>,
    wads: Option<Wads>,
    problems: Vec<Problem>,
}

/// An image, and whether it has transparent pixels, if that is known.
type Found = (Gd<Texture2D>, Option<bool>);

impl Finder<'_> {
    async fn find_all(
        &mut self,
        textures: Vec<TextureId>,
        is_cancelled: &AtomicBool,
        pacer: &Pacer,
    ) -> (Vec<Look>, Vec<NamedMaterial>) {
        let named = |name: &str, material: Gd<Material>, is_opaque| {
            // This makes its shader now, on this thread.
            material.get_rid();
            NamedMaterial { name: name.into(), material, is_opaque }
        };
        let level = self.level;
        let mut looks = vec![Look { material: PLACEHOLDER, ..Look::default() }; level.textures.len()];
        let mut materials = vec![named("missing", placeholder(), true), named("untextured", self.untextured(), true)];
        let mut missing = Vec::new();
        for id in textures.into_iter().take_while(|_| !is_cancelled.load(Ordering::Relaxed)) {
            pacer.pause().await;
            let texture = &level.textures[id];
            if texture.is_none() {
                looks[id].material = UNTEXTURED;
                continue;
            }
            let own = self.folders.find(&texture.name, &MATERIAL_EXTENSIONS).and_then(|path| load_material(&path));
            if own.is_none() && texture.tool == Some(Tool::Sky) {
                continue;
            }
            let (is_custom, reported) = (own.is_some(), self.problems.len());
            // TrenchBroom aligns a face by the image, whatever the material shows.
            let image =
                self.image_file(&texture.name).or_else(|| albedo(own.as_ref()?)).or_else(|| self.wad_image(texture));
            let Some(material) = own.or_else(|| self.material_for(&texture.name, image.as_ref())) else {
                missing.extend((self.problems.len() == reported).then_some(texture));
                continue;
            };
            let image = image.or_else(|| albedo(&material));
            let size = image.map(|(image, _)| DVec2::new(image.get_width().into(), image.get_height().into()));
            let opaque = material.clone().try_cast::<BaseMaterial3D>().is_ok_and(|standard| {
                standard.get_transparency() == Transparency::DISABLED && standard.get_blend_mode() == BlendMode::MIX
            });
            let size = size.filter(|size| size.min_element() > 0.0).unwrap_or(Look::default().size);
            looks[id] = Look { material: materials.len(), size, opaque, is_custom };
            materials.push(named(&texture.name, material, opaque && !texture.is_see_through()));
        }
        self.report(&missing);
        (looks, materials)
    }

    fn report(&mut self, missing: &[&Texture]) {
        let (wads, folders) = (self.wads.as_ref(), &self.folders);
        self.problems.extend(wads.and_then(|wads| wads.palette_problem(folders)));
        if let Some(problem) = wads.and_then(|wads| wads.explain(missing, folders)) {
            return self.problems.push(problem);
        }
        self.problems.extend(missing.iter().map(|texture| {
            let (name, folders) = (Problem::quote(&texture.name), folders.searched());
            Problem::warning(texture.line, format!("missing texture: no material or image for {name} in {folders}"))
        }));
    }

    fn image_file(&mut self, name: &str) -> Option<Found> {
        load_image(&self.folders.find(name, &Texture::IMAGE_EXTENSIONS)?)
    }

    fn wad_image(&mut self, texture: &Texture) -> Option<Found> {
        let wads = self.wads.get_or_insert_with(|| Wads::open(self.level, &mut self.folders));
        let picture = wads.picture(texture)?.map_err(|problem| self.problems.push(problem)).ok()?;
        let Picture { width, height, rgba, has_holes } = picture;
        let mut image = Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, &rgba.into())?;
        if has_holes {
            image.fix_alpha_edges();
        }
        Some((upload(image)?, Some(has_holes)))
    }

    /// `None` if there is no image for it at all.
    fn material_for(&mut self, name: &str, image: Option<&Found>) -> Option<Gd<Material>> {
        let mut maps = Vec::new();
        for (property, pattern) in self.maps.clone() {
            // func_godot also looks in a folder of the texture's name.
            let in_folder = format!("{name}/{}", name.rsplit('/').next().unwrap_or(name));
            let find = |name| self.image_file(&pattern.replace("%s", name));
            let found = if pattern == "%s" { image.cloned() } else { [name, &in_folder].into_iter().find_map(find) };
            maps.extend(found.map(|(map, _)| (property, map)));
        }
        let mut material = (image.is_some() || !maps.is_empty()).then(|| self.plain())?;
        if let (Some((image, has_holes)), Ok(mut standard)) = (image, material.clone().try_cast::<BaseMaterial3D>()) {
            standard.set_texture(TextureParam::ALBEDO, image);
            if standard.get_transparency() == Transparency::DISABLED && has_holes.unwrap_or_else(|| has_alpha(image)) {
                standard.set_transparency(Transparency::ALPHA_SCISSOR);
            }
        }
        for (property, map) in maps {
            material.set(&property, &map.to_variant());
            // Such as `normal_enabled` for `normal_texture`. Where there is no such switch, this does nothing.
            if let Some(feature) = property.strip_suffix("_texture").filter(|feature| !feature.contains('/')) {
                material.set(&format!("{feature}_enabled"), &true.to_variant());
            }
        }
        Some(material)
    }

    fn plain(&self) -> Gd<Material> {
        self.base.as_ref().map(Gd::duplicate_resource).unwrap_or_else(|| {
            let mut material = StandardMaterial3D::new_gd();
            // In a headset, floors are mostly seen at a glancing angle.
            material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
            material.upcast()
        })
    }

    /// Grey, since a sunlit white hides every edge of a blocked-out level.
    fn untextured(&self) -> Gd<Material> {
        let material = self.plain();
        if let Ok(mut standard) = material.clone().try_cast::<BaseMaterial3D>() {
            let tint = standard.get_albedo();
            standard.set_albedo(tint.darkened(0.45));
        }
        material
    }
}

/// Reading pixels back from the GPU stalls the main thread, so the texture's format is asked first.
fn has_alpha(image: &Gd<Texture2D>) -> bool {
    const OPAQUE: [Format; 7] =
        [Format::L8, Format::R8, Format::RG8, Format::RGB8, Format::DXT1, Format::ETC, Format::ETC2_RGB8];
    let format = RenderingServer::singleton().texture_get_format(image.get_rid());
    !OPAQUE.contains(&format) && image.get_image().is_some_and(|pixels| pixels.detect_alpha() != AlphaMode::NONE)
}

fn albedo(material: &Gd<Material>) -> Option<Found> {
    Some((material.clone().try_cast::<BaseMaterial3D>().ok()?.get_texture(TextureParam::ALBEDO)?, None))
}

/// A resource can hold a script, so only the project's own materials are loaded.
fn load_material(path: &str) -> Option<Gd<Material>> {
    let is_material = declared_class(path).is_none_or(|class| ClassDb::singleton().is_parent_class(&class, "Material"));
    (is_in_project(path) && is_material).then(|| try_load(path).ok())?
}

/// The class in a text resource's header, read without loading it.
fn declared_class(path: &str) -> Option<String> {
    let header = FileAccess::open(path, ModeFlags::READ)?.get_buffer(256);
    let header = String::from_utf8_lossy(header.as_slice());
    Some(header.strip_prefix("[gd_resource")?.split_once(" type=\"")?.1.split_once('"')?.0.to_owned())
}

fn load_image(path: &str) -> Option<Found> {
    if is_in_project(path) && ResourceLoader::singleton().exists(path) {
        return Some((try_load(path).ok()?, None));
    }
    let image = Image::load_from_file(path)?;
    let has_holes = image.detect_alpha() != AlphaMode::NONE;
    Some((upload(image)?, Some(has_holes)))
}

fn upload(mut image: Gd<Image>) -> Option<Gd<Texture2D>> {
    image.generate_mipmaps();
    Some(ImageTexture::create_from_image(&image)?.upcast())
}

/// A magenta chequer.
fn placeholder() -> Gd<Material> {
    let [light, dark] = [[224, 64, 200], [96, 32, 96]];
    let pixels = PackedByteArray::from([light, dark, dark, light].concat());
    let image = Image::create_from_data(2, 2, false, Format::RGB8, &pixels);
    let mut material = StandardMaterial3D::new_gd();
    material
        .set_texture(TextureParam::ALBEDO, image.and_then(|image| ImageTexture::create_from_image(&image)).as_ref());
    material.set_texture_filter(TextureFilter::NEAREST);
    material.upcast()
}
