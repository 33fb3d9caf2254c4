//! An SVG picture of a level from above, turned as in TrenchBroom's top view.

use std::path::Path;

use anyhow::ensure;
use freerun_map::{Bounds, Level};
use glam::{DVec3, Vec2, Vec3};

/// Pixels.
pub const WIDTH: f32 = 1200.0;
pub const MARGIN: f32 = 60.0;
pub const LINE: f32 = 22.0;

const STYLE: &str = "text{font:14px sans-serif;fill:#1c2230;stroke:#fff;stroke-width:3;paint-order:stroke}\
.solid{stroke:#39425633;stroke-linejoin:round}\
.start{fill:#8a4fd8;stroke:#fff}\
.mark{fill:#d92020}.number{fill:#fff;stroke:none;font-size:11px;text-anchor:middle}";

pub struct Picture {
    pub text: String,
    /// Pixels per metre.
    pub scale: f32,
    /// Of the level and its margins, in pixels.
    pub height: f32,
    corner: Vec2,
}

/// Refuses a `file` for `--svg` that is a map.
pub fn check_path(file: &Path, level: &Path) -> anyhow::Result<()> {
    let is_map = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
    let is_level = file.canonicalize().is_ok_and(|file| level.canonicalize().is_ok_and(|level| level == file));
    ensure!(!is_map && !is_level, "--svg would write a picture over the map {}", file.display());
    Ok(())
}

pub fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.z, -point.x)
}

fn escape(text: &str) -> String {
    let allowed = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(allowed).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Picture {
    /// An empty one, which fits `bounds`.
    pub fn of(bounds: Bounds) -> Self {
        let (a, b) = (plan(bounds.min.as_vec3()), plan(bounds.max.as_vec3()));
        let size = (a - b).abs().max(Vec2::ONE);
        let scale = (WIDTH - 2.0 * MARGIN) / size.max_element();
        Self { text: String::new(), corner: a.min(b), scale, height: size.y * scale + 2.0 * MARGIN }
    }

    /// The whole file, with more CSS rules.
    pub fn finish(self, style: &str, height: f32) -> String {
        let height = height.ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n\
             <style>{STYLE}{style}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            self.text
        )
    }

    pub fn at(&self, point: Vec3) -> Vec2 {
        (plan(point) - self.corner) * self.scale + MARGIN
    }

    /// `opening` is the tag's name and other attributes.
    pub fn shape(&mut self, opening: &str, points: &[Vec2]) {
        let points: Vec<String> = points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
        self.text += &format!("<{opening} points=\"{}\"/>\n", points.join(" "));
    }

    pub fn circle(&mut self, class: &str, at: Vec2, radius: f32) {
        self.text += &format!("<circle class=\"{class}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius}\"/>\n", at.x, at.y);
    }

    pub fn label(&mut self, class: &str, at: Vec2, text: &str) {
        self.text += &format!("<text class=\"{class}\" x=\"{:.1}\" y=\"{:.1}\">{}</text>\n", at.x, at.y, escape(text));
    }

    pub fn dot(&mut self, class: &str, at: Vec2, name: &str) {
        self.circle(class, at, 6.0);
        self.label("name", at + Vec2::new(11.0, 5.0), name);
    }

    /// The faces that look up, lowest first and the higher the darker.
    pub fn solids(&mut self, level: &Level, ceiling: f64) {
        let mut faces: Vec<Vec<DVec3>> = Vec::new();
        for solid in level.solids() {
            for brush in solid.brushes.iter().filter(|brush| brush.bounds.min.y < ceiling) {
                let upward = brush.faces.iter().filter(|face| face.normal.y > 0.01);
                faces.extend(upward.map(|face| brush.points(face).collect()));
            }
            for patch in solid.patches.iter().filter(|patch| patch.bounds.min.y < ceiling) {
                let corners = |triangle: &[usize; 3]| triangle.map(|corner| patch.vertices[corner].position).to_vec();
                faces.extend(patch.triangles.iter().map(corners));
            }
        }
        let height = |face: &Vec<DVec3>| face.iter().map(|point| point.y).sum::<f64>() / face.len() as f64;
        faces.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let [lowest, highest] = [faces.first(), faces.last()].map(|face| face.map_or(0.0, height));
        for face in &faces {
            let share = ((height(face) - lowest) / (highest - lowest).max(1.0)).sqrt();
            let grey = (236.0 - 110.0 * share) as u8;
            let points: Vec<Vec2> = face.iter().map(|point| self.at(point.as_vec3())).collect();
            self.shape(&format!("polygon class=\"solid\" fill=\"rgb({grey},{},{})\"", grey + 2, grey + 8), &points);
        }
    }

    /// A number in a disc.
    pub fn number(&mut self, class: &str, at: Vec2, number: usize) {
        self.circle(class, at, 9.0);
        self.label("number", at + Vec2::Y * 4.0, &number.to_string());
    }

    pub fn scale_bar(&mut self, left: Vec2) {
        let metres = 10_f32.powf((250.0 / self.scale).log10().floor());
        let right = left + Vec2::X * metres * self.scale;
        self.shape("polyline stroke=\"#1c2230\" stroke-width=\"3\"", &[left, right]);
        self.label("name", right + Vec2::new(8.0, 5.0), &format!("{metres} m"));
    }
}
