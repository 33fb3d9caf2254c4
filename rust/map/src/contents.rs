//! What a brush is made of, as its textures say: rock, water, sky or nothing.

use std::collections::BTreeMap;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::classes::Kind;
use crate::hidden::envelope;
use crate::{Brush, Entity, Keys, Space, Texture, TextureId, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Solid,
    Origin,
    Hint,
    Trigger,
    Sky,
    Liquid(TextureId),
}

impl Contents {
    /// One ordinary face makes a brush solid, so a wall with a waterfall painted on it stays a wall.
    pub fn of(brush: &Brush, textures: &[Texture]) -> Self {
        let tools = || brush.faces.iter().map(|face| textures[face.texture].tool);
        let has = |tool| tools().any(|used| used == Some(tool));
        let is_only = |tool| has(tool) && tools().all(|used| used == Some(tool) || used == Some(Tool::Skip));
        let liquids = brush.faces.iter().filter(|face| textures[face.texture].tool == Some(Tool::Liquid));
        if tools().any(|tool| tool.is_none()) {
            Self::Solid
        } else if let Some(face) = liquids.max_by_key(|face| textures[face.texture].is_drawn()) {
            Self::Liquid(face.texture)
        } else if tools().all(|tool| tool == Some(Tool::Origin)) {
            Self::Origin
        } else if has(Tool::Sky) {
            Self::Sky
        } else if is_only(Tool::Hint) {
            Self::Hint
        } else if is_only(Tool::Trigger) {
            Self::Trigger
        } else {
            Self::Solid
        }
    }
}

/// Takes water and sky out of fixed geometry, to make entities of them.
#[derive(Default)]
pub(crate) struct Sorter {
    liquids: BTreeMap<TextureId, Vec<Brush>>,
    sky: Vec<Brush>,
}

impl Sorter {
    /// An entity that is all water, or all trigger, becomes that. Users' own classes, and all that move, are left whole.
    pub fn sort(&mut self, entity: &mut Entity, textures: &[Texture]) {
        let contents: Vec<_> = entity.brushes.iter().map(|brush| Contents::of(brush, textures)).collect();
        let is_all = |test: fn(&Contents) -> bool| {
            entity.kind != Kind::World && !contents.is_empty() && entity.patches.is_empty() && contents.iter().all(test)
        };
        if entity.kind != Kind::World && !entity.is_fixed() {
            return;
        } else if is_all(|contents| matches!(contents, Contents::Liquid(_))) {
            return entity.treat_as("freerun_water");
        }
        let is_climbable = entity.flag("climbable") == Some(true);
        if !is_climbable && is_all(|contents| *contents == Contents::Trigger) {
            return entity.treat_as("trigger");
        }
        // Left with no brushes, an entity would lose its body.
        let keeps_sky = entity.kind != Kind::World && !contents.contains(&Contents::Solid);
        for (brush, contents) in std::mem::take(&mut entity.brushes).into_iter().zip(contents) {
            match contents {
                Contents::Liquid(texture) => self.liquids.entry(texture).or_default().push(brush),
                Contents::Sky if !keeps_sky => self.sky.push(brush),
                Contents::Trigger if !is_climbable => {}
                _ => entity.brushes.push(brush),
            }
        }
    }

    /// One entity for each pool, and one for all the sky.
    pub fn into_entities(self, textures: &[Texture], space: Space) -> Vec<Entity> {
        let entity = |keys: &[(&str, &str)], brushes: Vec<Brush>| {
            let line = brushes.first()?.line;
            let mut entity = Entity::new(line, Keys::from_pairs(keys, line), space, None);
            entity.brushes = brushes;
            entity.position = entity.bounds()?.centre();
            Some(entity)
        };
        let mut entities = Vec::new();
        for (texture, brushes) in self.liquids {
            let keys = [("classname", "freerun_water"), ("texture", &textures[texture].name)];
            entities.extend(touching_groups(brushes).into_iter().filter_map(|pool| entity(&keys, pool)));
        }
        entities.extend(entity(&[("classname", "func_sky"), ("hookable", "0"), ("runnable", "0")], self.sky));
        entities
    }
}

/// A flood fill over the brushes' boxes.
fn touching_groups(brushes: Vec<Brush>) -> Vec<Vec<Brush>> {
    let entry =
        |(index, brush): (usize, &Brush)| GeomWithData::new(Rectangle::from_aabb(envelope(brush.bounds)), index);
    let mut unvisited = RTree::bulk_load(brushes.iter().enumerate().map(entry).collect());
    let mut brushes: Vec<_> = brushes.into_iter().map(Some).collect();
    let mut groups = Vec::new();
    for seed in 0..brushes.len() {
        let (mut group, mut open) = (Vec::new(), vec![seed]);
        while let Some(index) = open.pop() {
            let Some(brush) = brushes[index].take() else { continue };
            open.extend(unvisited.drain_in_envelope_intersecting(envelope(brush.bounds)).map(|entry| entry.data));
            group.push(brush);
        }
        group.sort_by_key(|brush| brush.line);
        groups.push(group);
    }
    groups
}
