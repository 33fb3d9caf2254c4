//! What is written over the viewport: names, problems, help, and what a click would act on.

use freerun_routes::Network;
use glam::Vec3;
use godot::classes::{Control, EditorInterface, Font};
use godot::prelude::*;

use super::colors::{FAULT, node_color};
use super::view::{Pick, View};

/// How many problems are listed. The scene tree's warnings have them all.
const LISTED: usize = 5;

pub struct Overlay {
    canvas: Gd<Control>,
    font: Gd<Font>,
    font_size: i32,
    scale: f32,
    pub view: View,
}

impl Overlay {
    pub fn new(canvas: Gd<Control>) -> Option<Self> {
        let frame = canvas.get_parent()?;
        Some(Self {
            view: View::all().find(|view| frame.is_ancestor_of(&view.0))?,
            font: canvas.get_theme_default_font()?,
            font_size: canvas.get_theme_default_font_size(),
            scale: EditorInterface::singleton().get_editor_scale(),
            canvas,
        })
    }

    pub fn names(&mut self, network: &Network) {
        for (index, node) in network.graph().nodes.iter().enumerate() {
            if let Some(pixel) = self.view.pixel(node.position) {
                self.write(pixel + Vector2::new(12.0, -10.0) * self.scale, &node.name, node_color(network, index));
            }
        }
    }

    /// At the bottom left: the help, with the problems above it.
    pub fn footer(&mut self, network: &Network, help: &str) {
        let problems = network.problems();
        let listed = problems.iter().take(LISTED).map(|problem| format!("{}: {}", problem.severity(), problem.message));
        let more = (problems.len() > LISTED).then(|| format!("and {} more", problems.len() - LISTED));
        let red = listed.chain(more).map(|line| (line, FAULT.lightened(0.35)));
        // Above the line where the editor reports a drag.
        let mut at = Vector2::new(10.0 * self.scale, self.canvas.get_size().y - 36.0 * self.scale);
        for (line, color) in red.chain([(help.into(), Color::WHITE)]).collect::<Vec<_>>().into_iter().rev() {
            self.write(at, &line, color);
            at.y -= 1.4 * self.font_size as f32;
        }
    }

    pub fn ring(&mut self, network: &Network, pick: Pick) {
        let (point, radius) = match pick {
            Pick::Node(index) => (network.graph().nodes[index].position, 14.0),
            Pick::Edge(_, point) => (point, 7.0),
        };
        if let Some(pixel) = self.view.pixel(point) {
            let ring = self.canvas.draw_circle_ex(pixel, radius * self.scale, Color::WHITE);
            ring.filled(false).width(2.0 * self.scale).antialiased(true).done();
        }
    }

    /// The link that is about to be made.
    pub fn thread(&mut self, from: Vec3, pointer: Vector2) {
        if let Some(from) = self.view.pixel(from) {
            let line = self.canvas.draw_dashed_line_ex(from, pointer, Color::WHITE);
            line.width(2.0 * self.scale).dash(6.0 * self.scale).done();
        }
    }

    fn write(&mut self, at: Vector2, text: &str, color: Color) {
        let outline = self.canvas.draw_string_outline_ex(&self.font, at, text).font_size(self.font_size);
        outline.size((5.0 * self.scale) as i32).modulate(Color::BLACK).done();
        self.canvas.draw_string_ex(&self.font, at, text).font_size(self.font_size).modulate(color).done();
    }
}
