//! The command's report, as meshes and labels.

use std::collections::HashSet;

use glam::Vec3;
use godot::classes::base_material_3d::BillboardMode;
use godot::classes::label_3d::DrawFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{EditorInterface, Label3D};
use godot::prelude::*;
use serde::Deserialize;

use crate::convert::ToEngine;
use crate::routes::sketch::{Inks, Sketch};

/// Of the report.
const VERSION: u32 = 1;
const ON_FOOT: Color = Color::from_rgb(0.25, 0.6, 1.0);
const OFF_THE_GROUND: Color = Color::from_rgb(0.2, 0.95, 0.95);
const REACHED: Color = Color::from_rgb(0.3, 0.95, 0.45);
const MISSED: Color = Color::from_rgb(1.0, 0.3, 0.3);
const SKIP: Color = Color::from_rgb(1.0, 0.9, 0.25);
const ESCAPE: Color = Color::from_rgb(1.0, 0.35, 0.85);
const TRAP: Color = Color::from_rgb(1.0, 0.6, 0.1);
/// In metres: half of a path's width, and how far above the feet things are drawn.
const THICKNESS: f32 = 0.06;
const LIFT: f32 = 0.12;
/// Metres between two moves' labels.
const LABEL_ROOM: f32 = 3.0;
/// Only this many escapes, and as many traps, get a label.
const LABELLED: usize = 10;

#[derive(Deserialize)]
pub struct Report {
    pub text: String,
    pub summary: String,
    goals: Vec<Goal>,
    skips: Vec<Skip>,
    escapes: Vec<Escape>,
    traps: Vec<Trap>,
}

#[derive(Deserialize)]
struct Goal {
    name: String,
    line: u32,
    bounds: [Vec3; 2],
    seconds: Option<f32>,
    #[serde(default)]
    path: Vec<Stretch>,
    closest: Option<Closest>,
}

#[derive(Deserialize)]
struct Closest {
    distance: f32,
    position: Vec3,
}

#[derive(Deserialize)]
struct Stretch {
    #[serde(rename = "move")]
    name: String,
    points: Vec<Vec3>,
}

#[derive(Deserialize)]
struct Skip {
    line: u32,
    path: Vec<Stretch>,
}

#[derive(Deserialize)]
struct Escape {
    position: Vec3,
    points: Vec<Vec3>,
}

#[derive(Deserialize)]
struct Trap {
    position: Vec3,
    patches: Vec<Patch>,
}

#[derive(Deserialize)]
struct Patch {
    middle: Vec3,
    width: f32,
}

impl Report {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let unreadable = |error| format!("the command's report can't be read: {error}");
        match serde_json::from_slice::<Versioned>(json).map_err(unreadable)?.version {
            VERSION => serde_json::from_slice(json).map_err(unreadable),
            other => Err(format!("the command's report is version {other}, and this addon reads version {VERSION}")),
        }
    }

    /// In the level's own space, unscaled.
    pub fn draw(&self) -> Gd<Node3D> {
        let mut drawing =
            Drawing { node: Node3D::new_alloc(), sketch: Sketch::default(), drawn: HashSet::new(), named: Vec::new() };
        for goal in &self.goals {
            drawing.goal(goal, self.skips.iter().any(|skip| skip.line == goal.line));
        }
        for stretch in self.skips.iter().flat_map(|skip| &skip.path) {
            drawing.stretch(stretch, SKIP);
        }
        for point in self.escapes.iter().flat_map(|escape| &escape.points) {
            drawing.sketch.gem(*point + Vec3::Y * LIFT, 0.2, ESCAPE);
        }
        for Patch { middle, width } in self.traps.iter().flat_map(|trap| &trap.patches) {
            let side = |x| [-0.5, 0.5].map(|z| *middle + Vec3::new(x, 0.0, z) * *width + Vec3::Y * LIFT);
            drawing.sketch.band(&side(-0.5), &side(0.5), Color { a: 0.5, ..TRAP });
        }
        self.escapes
            .iter()
            .take(LABELLED)
            .for_each(|it| drawing.label(it.position + Vec3::Y, "out of the level", ESCAPE));
        self.traps.iter().take(LABELLED).for_each(|it| drawing.label(it.position + Vec3::Y, "no way back", TRAP));
        drawing.sketch.add_to(&mut drawing.node, &Inks::new());
        drawing.node
    }
}

struct Drawing {
    node: Gd<Node3D>,
    sketch: Sketch,
    /// The segments so far. Routes share their beginnings.
    drawn: HashSet<[[u32; 3]; 2]>,
    /// Where a move has been named.
    named: Vec<Vec3>,
}

impl Drawing {
    fn goal(&mut self, goal: &Goal, can_be_skipped: bool) {
        let ([min, max], name) = (goal.bounds, &goal.name);
        let color = if goal.seconds.is_some() { REACHED } else { MISSED };
        let floor = [min, min.with_x(max.x), max.with_y(min.y), min.with_z(max.z), min];
        self.sketch.line(&floor, color);
        self.sketch.line(&floor.map(|corner| corner.with_y(max.y)), color);
        floor.iter().for_each(|&corner| self.sketch.line(&[corner, corner.with_y(max.y)], color));

        let verdict = goal.seconds.map_or("not reached".into(), |seconds| format!("{seconds:.1} s"));
        let skipped = if can_be_skipped { ", can be skipped" } else { "" };
        self.label(min.midpoint(max).with_y(max.y + 0.5), &format!("{name}: {verdict}{skipped}"), color);
        if let Some(Closest { distance, position }) = goal.closest {
            self.sketch.gem(position + Vec3::Y * LIFT, 0.3, MISSED);
            self.sketch.line(&[position, position.clamp(min, max.max(min))], MISSED);
            self.label(position + Vec3::Y, &format!("{distance:.2} m short"), MISSED);
        }
        for stretch in &goal.path {
            let is_on_foot = matches!(&*stretch.name, "run" | "sprint");
            self.stretch(stretch, if is_on_foot { ON_FOOT } else { OFF_THE_GROUND });
            // A label for each tick of a scramble, or for each route over one gap, would be unreadable.
            let middle =
                stretch.points.get(stretch.points.len() / 2).filter(|_| !is_on_foot && stretch.points.len() > 4);
            if let Some(&at) = middle.filter(|at| self.named.iter().all(|other| other.distance(**at) > LABEL_ROOM)) {
                self.named.push(at);
                self.label(at + Vec3::Y * 0.6, &stretch.name, OFF_THE_GROUND);
            }
        }
    }

    /// As two crossed ribbons, since a line is one pixel wide.
    fn stretch(&mut self, stretch: &Stretch, color: Color) {
        for ends in stretch.points.windows(2) {
            let ends = [ends[0], ends[1]].map(|end| end + Vec3::Y * LIFT);
            if self.drawn.insert(ends.map(|end| end.to_array().map(f32::to_bits))) {
                let (a, b) = (ends[1] - ends[0]).normalize_or(Vec3::X).any_orthonormal_pair();
                for side in [a * THICKNESS, b * THICKNESS] {
                    self.sketch.band(&ends.map(|end| end - side), &ends.map(|end| end + side), color);
                }
            }
        }
    }

    fn label(&mut self, at: Vec3, text: &str, color: Color) {
        let mut label = Label3D::new_alloc();
        label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        label.set_text(text);
        label.set_modulate(color);
        label.set_position(at.engine());
        label.set_billboard_mode(BillboardMode::ENABLED);
        label.set_pixel_size(0.001 * EditorInterface::singleton().get_editor_scale().sqrt());
        for flag in [DrawFlags::FIXED_SIZE, DrawFlags::DISABLE_DEPTH_TEST] {
            label.set_draw_flag(flag, true);
        }
        self.node.add_child(&label);
    }
}
