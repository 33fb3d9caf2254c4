//! A whole map, built.

use std::collections::HashMap;

use crate::brush::BrushBuilder;
use crate::classes::Kind;
use crate::read::{self, SourceEntity};
use crate::{Bounds, Brush, Entity, Keys, Patch, Problem, Space, Texture, Tool, checks, layers, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub space: Space,
    /// Each tool's texture name, matched whole and in any letter case.
    pub tools: Vec<(String, Tool)>,
}

impl Default for Options {
    fn default() -> Self {
        let tools = [("clip", Tool::Clip), ("skip", Tool::Skip), ("origin", Tool::Origin)];
        Self { space: Space::default(), tools: tools.map(|(name, tool)| (name.into(), tool)).to_vec() }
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
    /// The world comes first, and holds the brushes of every layer and group.
    pub entities: Vec<Entity>,
    pub textures: Vec<Texture>,
    /// Warnings, in line order.
    pub problems: Vec<Problem>,
    pub stats: Stats,
    pub space: Space,
    by_name: HashMap<String, Vec<usize>>,
}

impl Level {
    /// Fails only for a file that is cut short, foreign or past a limit. Lesser faults are in `problems`.
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Problem> {
        limits::check_file_size(bytes.len() as u64)?;
        let mut document = read::parse(&read::decode(bytes))?;
        let omitted = layers::omitted(&document.entities)?;
        for texture in &mut document.textures {
            let tool = options.tools.iter().find(|(name, _)| name.eq_ignore_ascii_case(&texture.name));
            texture.tool = tool.map(|&(_, tool)| tool);
        }
        let mut world = Entity::new(1, Keys::default(), options.space);
        world.kind = Kind::World;
        let mut level = Self {
            entities: vec![world],
            textures: document.textures,
            problems: document.warnings,
            stats: Stats::default(),
            space: options.space,
            by_name: HashMap::new(),
        };
        let mut builder = BrushBuilder::default();
        for (source, omitted) in document.entities.into_iter().zip(omitted) {
            level.add(source, omitted, &mut builder);
        }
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

    /// Each one's `position` is at the feet.
    pub fn player_starts(&self) -> impl Iterator<Item = &Entity> {
        self.of_kind(Kind::PlayerStart)
    }

    /// The entities whose brushes and patches block the player.
    pub fn solids(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.kind.is_solid() && entity.bounds().is_some())
    }

    fn add(&mut self, source: SourceEntity, omitted: bool, builder: &mut BrushBuilder) {
        self.stats.entities += 1;
        self.stats.brushes += source.brushes.len();
        self.stats.patches += source.patches.len();
        let mut entity = Entity::new(source.line, source.keys, self.space);
        let earlier_problems = self.problems.len();
        let mut pivot = None;
        for brush in source.brushes {
            match builder.build(&brush, self.space, &mut self.stats, &mut self.problems) {
                Some(brush) if self.is_origin(&brush) => pivot = pivot.or(Some(brush.bounds)),
                brush => entity.brushes.extend(brush),
            }
        }
        for patch in &source.patches {
            match Patch::build(patch, self.space) {
                Ok(patch) => entity.patches.push(patch),
                Err(problem) => self.problems.push(problem),
            }
        }
        if omitted {
            self.problems.truncate(earlier_problems);
            entity.brushes.clear();
            entity.patches.clear();
        }

        let world = &mut self.entities[0];
        if entity.kind == Kind::World || entity.class().eq_ignore_ascii_case("func_group") {
            world.brushes.append(&mut entity.brushes);
            world.patches.append(&mut entity.patches);
            if entity.kind == Kind::World && world.class().is_empty() {
                (world.line, world.keys) = (entity.line, entity.keys);
            }
        } else if !omitted {
            entity.position = pivot.or(entity.bounds()).map_or(entity.position, Bounds::centre);
            if let Some(name) = entity.name() {
                self.by_name.entry(name.into()).or_default().push(self.entities.len());
            }
            self.entities.push(entity);
        }
    }

    fn is_origin(&self, brush: &Brush) -> bool {
        brush.faces.iter().all(|face| self.textures[face.texture].tool == Some(Tool::Origin))
    }
}
