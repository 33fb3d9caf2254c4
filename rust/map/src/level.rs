//! A whole map, built.

use std::collections::HashMap;

use crate::brush::{self, Built};
use crate::classes::{self, Kind};
use crate::contents::{Contents, Sorter};
use crate::read::{self, SourceEntity};
use crate::{
    Bounds, Entity, Keys, OwnClass, Patch, Pivot, Problem, Space, Texture, Tool, checks, layers, limits, patch,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub space: Space,
    /// Texture names that come before the usual ones, in any letter case. A name with no folder fits in any folder, and
    /// a last `*` fits any ending. `None` is an ordinary texture.
    pub tools: Vec<(String, Option<Tool>)>,
    /// By name in lower case.
    pub own_classes: HashMap<String, OwnClass>,
    /// Brushes are built on a second thread while the text is read.
    pub uses_thread: bool,
}

impl Default for Options {
    fn default() -> Self {
        let tools = [("clip", Tool::Clip), ("skip", Tool::Skip), ("origin", Tool::Origin)];
        let tools = tools.map(|(name, tool)| (name.into(), Some(tool))).to_vec();
        Self { space: Space::default(), tools, own_classes: HashMap::new(), uses_thread: false }
    }
}

/// The file as written, in map units and axes: groups, omitted layers and tool brushes all count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub entities: usize,
    pub brushes: usize,
    pub patches: usize,
    /// Of the brushes.
    pub bounds: Option<Bounds>,
    /// Of the brushes. Overlaps count twice.
    pub volume: f64,
}

/// What a map holds, in Godot's axes and in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The world comes first, and holds the brushes of every layer and group. Its water and its sky come last.
    pub entities: Vec<Entity>,
    pub textures: Vec<Texture>,
    /// Warnings, in line order.
    pub problems: Vec<Problem>,
    pub stats: Stats,
    pub space: Space,
    by_name: HashMap<String, Vec<usize>>,
}

/// What is carried from one entity to the next.
struct Reading<'a> {
    options: &'a Options,
    /// To each curve of a patch.
    segments: usize,
    /// The brushes of the entities that are still to come.
    brushes: std::vec::IntoIter<Built>,
    sorter: Sorter,
}

impl Level {
    /// Fails only for a file that is cut short, foreign or past a limit. Lesser faults are in `problems`.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Problem> {
        limits::check_file_size(bytes.len() as u64)?;
        let text = read::decode(bytes);
        let (document, brushes) =
            brush::build_while(options.space, options.uses_thread, |take| read::parse(&text, take));
        let (mut document, brushes) = (document?, brushes.into_iter());
        drop(text);
        let omitted = layers::omitted(&document.entities)?;
        for texture in &mut document.textures {
            texture.tool = Tool::of(&texture.name, &options.tools);
        }
        let mut world = Entity::new(1, Keys::default(), options.space, None);
        world.kind = Kind::World;
        let mut level = Self {
            entities: vec![world],
            textures: document.textures,
            problems: document.warnings,
            stats: Stats::default(),
            space: options.space,
            by_name: HashMap::new(),
        };
        let segments = level.patch_segments(&document.entities, &omitted);
        let mut reading = Reading { options, segments, brushes, sorter: Sorter::default() };
        for (source, omitted) in document.entities.into_iter().zip(omitted) {
            level.add(source, omitted, &mut reading);
        }
        reading.sorter.sort(&mut level.entities[0], &level.textures);
        level.entities.extend(reading.sorter.into_entities(&level.textures, level.space));
        limits::check_links(&level)?;
        level.problems.extend(checks::check_entities(&level));
        level.problems.extend(crate::line::check(&level));
        level.problems.sort_by_key(|problem| problem.line);
        Ok(level)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(move |entity| entity.kind == kind)
    }

    /// The indices in `entities` of those with this `targetname`.
    pub fn indices_named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Entity> {
        self.indices_named(name).iter().map(|&index| &self.entities[index])
    }

    /// The indices of the entities that `target`, `target2` and so on name, up to the limit.
    pub fn targets_of(&self, entity: &Entity) -> impl Iterator<Item = usize> {
        let named = entity.targets().into_iter().flat_map(|(_, name)| self.indices_named(name));
        named.copied().take(limits::TARGETS)
    }

    /// The file names of the WADs that the world names.
    pub fn wads(&self) -> Vec<&str> {
        let keys = &self.entities[0].keys;
        crate::wad::named_in(keys.get("wad").or(keys.get("_wad")).unwrap_or_default())
    }

    /// Each one's `position` is at the feet.
    pub fn player_starts(&self) -> impl Iterator<Item = &Entity> {
        self.of_kind(Kind::PlayerStart)
    }

    /// The entities whose brushes and patches block the player.
    pub fn solids(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.kind.is_solid() && entity.bounds().is_some())
    }

    fn patch_segments(&mut self, sources: &[SourceEntity], omitted: &[bool]) -> usize {
        let built = sources.iter().zip(omitted).filter(|&(_, &omitted)| !omitted);
        let patches: Vec<_> = built.flat_map(|(source, _)| &source.patches).collect();
        let segments = Patch::affordable_segments(&patches);
        if segments < patch::SEGMENTS {
            let (usual, limit) = (patch::SEGMENTS, limits::PATCH_TRIANGLES);
            let message =
                format!("curves have {segments} segments, not {usual}, to keep patches within {limit} triangles");
            self.problems.push(Problem::warning(patches[0].line, message));
        }
        segments
    }

    fn add(&mut self, source: SourceEntity, omitted: bool, reading: &mut Reading) {
        self.stats.entities += 1;
        self.stats.brushes += source.brushes;
        self.stats.patches += source.patches.len();
        let own = reading.options.own_classes.get(&source.keys.class().to_lowercase());
        let mut entity = Entity::new(source.line, source.keys, self.space, own);
        entity.ordinal = self.stats.entities - 1;
        let is_lamp_by_name = entity.definition().is_some() && classes::find(entity.class()).is_none();
        if is_lamp_by_name && !(source.brushes == 0 && source.patches.is_empty()) {
            // Such as a `light_switch`.
            entity.treat_as("");
        }
        let earlier_problems = self.problems.len();
        let mut origin_brush = None;
        for Built { brush, volume, bounds, problems } in reading.brushes.by_ref().take(source.brushes) {
            self.stats.volume += volume;
            self.stats.bounds = self.stats.bounds.into_iter().chain(bounds).reduce(Bounds::union);
            self.problems.extend(problems);
            let Some(brush) = brush else { continue };
            match Contents::of(&brush, &self.textures) {
                Contents::Origin => origin_brush = origin_brush.or(Some(brush.bounds)),
                Contents::Hint => entity.has_hints = true,
                _ => entity.brushes.push(brush),
            }
        }
        for patch in source.patches.iter().filter(|_| !omitted) {
            match Patch::build(patch, reading.segments, self.space) {
                Ok(patch) => entity.patches.push(patch),
                Err(problem) => self.problems.push(problem),
            }
        }
        if omitted {
            self.problems.truncate(earlier_problems);
            entity.brushes.clear();
        }

        let pivot = own.map(|own| own.pivot).unwrap_or_default();
        let world = &mut self.entities[0];
        let is_group = entity.class().eq_ignore_ascii_case("func_group") || pivot == Pivot::MergeIntoWorld;
        if entity.kind == Kind::World || is_group {
            world.brushes.append(&mut entity.brushes);
            world.patches.append(&mut entity.patches);
            if entity.kind == Kind::World && world.class().is_empty() {
                (world.line, world.keys, world.is_replaced) = (entity.line, entity.keys, entity.is_replaced);
                world.is_unseen = entity.is_unseen;
            }
        } else if !omitted {
            entity.position = pivot.place(&entity, origin_brush);
            reading.sorter.sort(&mut entity, &self.textures);
            if let Some(name) = entity.name() {
                self.by_name.entry(name.into()).or_default().push(self.entities.len());
            }
            self.entities.push(entity);
        }
    }
}
