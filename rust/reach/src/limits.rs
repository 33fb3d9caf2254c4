//! What a map holds that the search does not play as a game would.

use std::collections::BTreeMap;

use freerun_map::classes::Kind;
use freerun_map::{Entity, Level};

/// Of the classes with one caveat, this many are named.
const NAMED: usize = 6;

fn caveat(entity: &Entity, level: &Level) -> Option<&'static str> {
    let is_fired_by = |kinds: [Kind; 2]| {
        let mut sources = level.entities.iter().filter(|source| kinds.contains(&source.kind));
        sources.any(|source| source.targets().iter().any(|&(_, name)| Some(name) == entity.name()))
    };
    entity.bounds()?;
    match entity.kind {
        kind if kind.is_movable() => Some("fixed where they are drawn, and never pushed, opened or carried"),
        // The map reader gathers sky brushes into this class, and they are fixed in a game too.
        Kind::Unknown if entity.class() == "func_sky" => None,
        Kind::Unknown => Some("solid and fixed, whatever a script or a scene of yours does with them"),
        Kind::UnknownTrigger => Some("without any effect"),
        Kind::Platform if entity.flag("autostart") != Some(true) && !is_fired_by([Kind::Trigger, Kind::Checkpoint]) => {
            Some("standing still, since no trigger volume starts them")
        }
        _ => None,
    }
}

pub fn not_modelled(level: &Level) -> Vec<String> {
    let mut found = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for entity in &level.entities {
        if let Some(caveat) = caveat(entity, level) {
            *found.entry(caveat).or_default().entry(entity.class()).or_default() += 1;
        }
    }
    let describe = |(caveat, classes): (&str, BTreeMap<&str, usize>)| {
        let named: Vec<_> = classes.iter().take(NAMED).map(|(class, count)| format!("{count} {class}")).collect();
        format!("{}{}: {caveat}", named.join(", "), if classes.len() > NAMED { " and others" } else { "" })
    };
    let mut notes: Vec<_> = found.into_iter().map(describe).collect();
    if let (Some(first), others @ 1..) = (level.player_starts().next(), level.player_starts().skip(1).count()) {
        notes.push(format!("{others} more info_player_start: only the first, on line {}, is used", first.line));
    }
    notes
}
