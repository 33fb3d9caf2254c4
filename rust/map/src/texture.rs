//! The texture names that a map uses, and what some of them mean.

/// An index into [`Level::textures`](crate::Level::textures).
pub type TextureId = usize;

/// A texture that marks a face or a brush, rather than only colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Clip,
    /// Also absent from triangle-mesh collision.
    Skip,
    /// A brush wholly of this is its entity's pivot, and nothing else.
    Origin,
    /// A note to a map compiler. Its brush is dropped.
    Hint,
    /// Its brush is a region, not a wall.
    Trigger,
    /// Its brush is solid, but takes no hook and no wall run.
    Sky,
    /// Its brush is water.
    Liquid,
}

impl Tool {
    /// Each with its name in the settings.
    pub const ALL: [(&str, Self); 7] = [
        ("clip", Self::Clip),
        ("skip", Self::Skip),
        ("origin", Self::Origin),
        ("hint", Self::Hint),
        ("trigger", Self::Trigger),
        ("sky", Self::Sky),
        ("liquid", Self::Liquid),
    ];

    /// The names that Quake, Quake 3 and Half-Life use, besides those that the settings hold.
    pub const USUAL_NAMES: [(&str, Self); 17] = [
        ("caulk", Self::Clip),
        ("nodraw", Self::Clip),
        ("playerclip", Self::Clip),
        ("weapclip", Self::Clip),
        ("hint", Self::Hint),
        ("hintskip", Self::Hint),
        ("areaportal", Self::Hint),
        ("clusterportal", Self::Hint),
        ("donotenter", Self::Hint),
        ("botclip", Self::Hint),
        ("monsterclip", Self::Hint),
        ("nodrawnonsolid", Self::Hint),
        ("trigger", Self::Trigger),
        ("aaatrigger", Self::Trigger),
        ("sky", Self::Sky),
        ("sky_*", Self::Sky),
        ("skybox*", Self::Sky),
    ];

    /// What a texture's name means. The first of `own` that matches wins, and `None` there means a plain texture.
    pub(crate) fn of(name: &str, own: &[(String, Option<Self>)]) -> Option<Self> {
        let name = normalised(name);
        if let Some(&(_, tool)) = own.iter().find(|(pattern, _)| matches(&normalised(pattern), &name)) {
            return tool;
        }
        let (folders, file) = name.rsplit_once('/').unwrap_or(("", &name));
        let is_in = |folder| folders.split('/').any(|part| part == folder);
        // Quake takes any name that starts with `sky`, but a skylight and a skyscraper should be seen.
        let is_numbered_sky = file.strip_prefix("sky").is_some_and(|rest| rest.starts_with(char::is_numeric));
        match Self::USUAL_NAMES.iter().find(|(pattern, _)| matches(pattern, &name)) {
            Some(&(_, tool)) => Some(tool),
            None if file.starts_with(['*', '!']) || is_in("liquids") => Some(Self::Liquid),
            None => (is_numbered_sky || is_in("skies")).then_some(Self::Sky),
        }
    }
}

fn normalised(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}

/// As in TrenchBroom's tags, a pattern with no folder fits in any folder. A last `*` fits any ending.
fn matches(pattern: &str, name: &str) -> bool {
    let name = if pattern.contains('/') { name } else { file_name(name) };
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// One name, whatever its letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    /// As first written.
    pub name: String,
    /// Where it is first used.
    pub line: u32,
    pub tool: Option<Tool>,
}

impl Texture {
    /// The image files that a name can mean, in order of preference.
    pub const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "webp", "bmp"];

    /// Whether this is TrenchBroom's name for a face with no texture.
    pub fn is_none(&self) -> bool {
        self.name.is_empty() || self.name.eq_ignore_ascii_case("__TB_empty")
    }

    /// Whether its faces are drawn, whatever the engine finds for it.
    pub fn is_drawn(&self) -> bool {
        match self.tool {
            // Quake's compilers hide `*waterskip` and its kin.
            Some(Tool::Liquid) => {
                !self.name.as_bytes().last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b"skip"))
            }
            tool => tool.is_none(),
        }
    }

    /// Whether the name marks a fence or a liquid, by Quake's and Half-Life's conventions.
    pub fn is_see_through(&self) -> bool {
        self.tool == Some(Tool::Liquid) || file_name(&self.name).starts_with(['{', '*', '!'])
    }
}
