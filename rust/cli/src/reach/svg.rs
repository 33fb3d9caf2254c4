//! A search's report, drawn from above.

use freerun_map::{Bounds, Level};
use freerun_reach::report::{Patch, Report, Run};
use glam::{DVec3, Vec2, Vec3};

use super::text::{self, LISTED};
use crate::picture::{LINE, MARGIN, Picture, WIDTH};

/// In metres: the room round what was found, and above the highest place that was stood on.
const SURROUND: f64 = 6.0;
const HEADROOM: f32 = 0.5;
/// Characters in a row of the list.
const LONGEST_ROW: usize = 150;

const STYLE: &str = ".visited{fill:#2fb463}.trap{fill:#f08a00}.escape{fill:#c2189c}.skip{fill:#5b6478}\
.reached{fill:#188a47}.zone{fill-opacity:.3;stroke:#1c2230}\
.path{fill:none;stroke-width:2.5;stroke-linejoin:round;stroke-linecap:round}\
.cut{fill:none;stroke:#5b6478;stroke-width:1.5;stroke-dasharray:5 3}\
.short{fill:none;stroke:#d92020;stroke-width:1.5;stroke-dasharray:2 3}";

/// Each kind of move, its colour, and the moves of that kind. Any other is of the first.
const KINDS: [(&str, &str, &[&str]); 6] = [
    ("on foot", "#1d6fd6", &[]),
    ("jump", "#00a9c4", &["jump", "stomp", "pad"]),
    ("wall", "#d9a400", &["wall_run", "wall_jump", "wall_slide"]),
    ("rope or line", "#8a4fd8", &["swing", "zipline", "bar"]),
    ("climb", "#8a5a2b", &["climb", "mantle"]),
    ("air or water", "#e85d8a", &["glide", "wind", "swim"]),
];

pub fn draw(level: &Level, report: &Report) -> String {
    let mut picture = Picture::of(extent(report));
    let bottom = picture.height - MARGIN / 2.0;
    // A nested picture cuts off what lies outside it.
    picture.text += &format!("<svg width=\"{WIDTH}\" height=\"{bottom:.0}\">\n");
    let highest = report.places.iter().map(|patch| patch.middle.y).fold(report.start.y, f32::max);
    picture.solids(level, f64::from(highest + HEADROOM));
    picture.patches("visited", 0.22, report.places.iter());
    picture.patches("trap", 0.7, report.traps.iter().flat_map(|trap| &trap.patches));
    picture.ways(report);
    picture.text += "</svg>\n";
    picture.dot("start", picture.at(report.start), "start");
    picture.key(bottom + LINE);
    let end = picture.findings(level, report, bottom + 3.5 * LINE);
    picture.finish(STYLE, end)
}

/// Round all that was found. Far scenery would shrink that to nothing.
fn extent(report: &Report) -> Bounds {
    let runs = report.goals.iter().flat_map(|goal| &goal.run).chain(report.skips.iter().map(|skip| &skip.run));
    let points = (runs.flat_map(points_of).chain([report.start]))
        .chain(report.goals.iter().flat_map(|goal| goal.bounds))
        .chain(report.escapes.iter().flat_map(|escape| escape.points.iter().copied()))
        .chain(report.places.iter().map(|patch| patch.middle));
    let bounds = Bounds::around(points.map(|point| point.as_dvec3()));
    let Bounds { min, max } = bounds.unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ZERO });
    Bounds { min: min - SURROUND, max: max + SURROUND }
}

fn points_of(run: &Run) -> impl Iterator<Item = Vec3> {
    run.path.iter().flat_map(|stretch| stretch.points.iter().copied())
}

impl Picture {
    fn line(&mut self, attributes: &str, points: impl Iterator<Item = Vec3>) {
        let points: Vec<_> = points.map(|point| self.at(point)).collect();
        self.shape(&format!("polyline {attributes}"), &points);
    }

    fn rectangle(&mut self, opening: &str, [min, max]: [Vec3; 2]) {
        self.shape(opening, &[min, min.with_x(max.x), max, max.with_x(min.x)].map(|corner| self.at(corner)));
    }

    /// As one group, so that floors above each other are no darker than one.
    fn patches<'a>(&mut self, class: &str, opacity: f32, patches: impl Iterator<Item = &'a Patch>) {
        self.text += &format!("<g class=\"{class}\" opacity=\"{opacity}\" shape-rendering=\"crispEdges\">\n");
        patches.for_each(|it| self.rectangle("polygon", [it.middle - it.width / 2.0, it.middle + it.width / 2.0]));
        self.text += "</g>\n";
    }

    fn ways(&mut self, report: &Report) {
        for point in report.escapes.iter().flat_map(|escape| &escape.points) {
            self.circle("escape", self.at(*point), 2.5);
        }
        report.skips.iter().for_each(|skip| self.line("class=\"cut\"", points_of(&skip.run)));
        for goal in &report.goals {
            let class = if goal.reached { "reached" } else { "mark" };
            self.rectangle(&format!("polygon class=\"zone {class}\""), goal.bounds);
            if let Some(closest) = &goal.closest {
                let nearest = closest.position.clamp(goal.bounds[0], goal.bounds[1]);
                self.line("class=\"short\"", [closest.position, nearest].into_iter());
                self.circle("mark", self.at(closest.position), 3.5);
            }
        }
        for stretch in report.goals.iter().flat_map(|goal| &goal.run).flat_map(|run| &run.path) {
            let (_, colour, _) = KINDS.iter().find(|kind| kind.2.contains(&stretch.name)).unwrap_or(&KINDS[0]);
            self.line(&format!("class=\"path\" stroke=\"{colour}\""), stretch.points.iter().copied());
        }
    }

    fn key(&mut self, y: f32) {
        let column = |index: usize| MARGIN + 150.0 * index as f32;
        let kinds = KINDS.map(|(name, colour, _)| (name, format!("class=\"path\" stroke=\"{colour}\"")));
        for (index, (name, style)) in kinds.into_iter().chain([("skip", "class=\"cut\"".into())]).enumerate() {
            let left = Vec2::new(column(index) - 8.0, y);
            self.shape(&format!("polyline {style}"), &[left, left + Vec2::X * 20.0]);
            self.label("name", left + Vec2::new(27.0, 5.0), name);
        }
        let dots =
            [("visited", "stood on"), ("escape", "out of the level"), ("trap", "no way back"), ("mark", "not reached")];
        for (index, (class, name)) in dots.into_iter().enumerate() {
            self.dot(class, Vec2::new(column(index), y + LINE), name);
        }
        self.scale_bar(Vec2::new(column(dots.len()), y + LINE));
    }

    /// Each gets a number, both where it is and in a list that starts at `top`. Returns where the list ends.
    fn findings(&mut self, level: &Level, report: &Report, top: f32) -> f32 {
        let (space, middle) = (level.space, |[min, max]: [Vec3; 2]| min.midpoint(max));
        let goals = report
            .goals
            .iter()
            .map(|it| (if it.reached { "reached" } else { "mark" }, Some(middle(it.bounds)), text::goal(it, space)));
        let skips = report.skips.iter().map(|it| {
            let skipped = report.goals.iter().find(|goal| goal.line == it.line);
            ("skip", skipped.map(|goal| middle(goal.bounds)), text::skip(it))
        });
        let escapes =
            report.escapes.iter().take(LISTED).map(|it| ("escape", Some(it.position), text::escape(it, space)));
        let traps = report.traps.iter().take(LISTED).map(|it| ("trap", Some(it.position), text::trap(it, space)));

        let (mut row, mut taken) = (Vec2::new(MARGIN, top), Vec::<Vec2>::new());
        for (number, (class, point, words)) in (1..).zip(goals.chain(skips).chain(escapes).chain(traps)) {
            if let Some(mut at) = point.map(|point| self.at(point) - Vec2::Y * 18.0) {
                while taken.iter().any(|other| other.distance(at) < 18.0) {
                    at.y -= 19.0;
                }
                taken.push(at);
                self.number(class, at, number);
            }
            self.number(class, row, number);
            let cut = if words.chars().count() > LONGEST_ROW { "…" } else { "" };
            let words: String = words.chars().take(LONGEST_ROW).collect();
            self.label("finding", row + Vec2::new(16.0, 5.0), &(words + cut));
            row.y += LINE;
        }
        self.label("summary", row + Vec2::new(-9.0, 10.0), &text::summary(report));
        row.y + 1.5 * LINE
    }
}
