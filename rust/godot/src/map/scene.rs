//! A level's entities as a tree of nodes.

use std::collections::HashMap;
use std::rc::Rc;

use freerun_map::classes::Kind;
use freerun_map::platform::Trip;
use freerun_map::{Entity, Level, Problem};
use glam::DVec3;
use godot::classes::{Area3D, CollisionObject3D, Marker3D, Os, StaticBody3D};
use godot::prelude::*;

use super::geometry::{Shapes, add_meshes, vector};
use super::materials::Materials;
use super::platform::FreerunPlatform;
use super::properties::{self, Property};
use super::settings::{Collision, FreerunMapSettings};
use super::texture_folders::TextureFolders;
use super::trigger::{Effect, FreerunTrigger};
use super::{flow, lights, lines, mechanisms};
use crate::convert::ToEngine;
use crate::groups;
use crate::volumes::FreerunPad;

/// Entities of one name that a trigger reaches. It bounds the links that a hostile map can ask for.
const MAX_TARGETS: usize = 256;

struct UserScene {
    scene: Gd<PackedScene>,
    properties: Option<Rc<[Property]>>,
}

/// An entity's node, with the properties of the user's scene if it is one.
type Built = (Gd<Node3D>, Option<Rc<[Property]>>);

pub struct SceneBuilder<'a> {
    level: &'a Level,
    root: Gd<Node3D>,
    problems: Vec<Problem>,
    materials: Materials,
    shapes: Shapes,
    /// By class name in lower case.
    scenes: HashMap<String, UserScene>,
    name_counts: HashMap<String, u32>,
    cell_size: f64,
    collision: Collision,
    lightmap_texel: Option<f32>,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(level: &'a Level, path: &GString, settings: &FreerunMapSettings) -> Self {
        let mut problems = level.problems.clone();
        let folders = TextureFolders::new(settings.texture_folders.as_slice(), path);
        let materials = Materials::find(level, folders, settings.base_material.as_ref(), &mut problems);
        let mut lightmap_texel = settings.lightmap_texel();
        if !Os::singleton().has_feature("editor") && lightmap_texel.take().is_some() {
            problems.push(Problem::warning(1, "made no lightmap UVs: an exported game can't unwrap meshes"));
        }
        let mut root = Node3D::new_alloc();
        root.set_name(&node_name(&path.get_file().get_basename().to_string()));
        let user_scene = |(class, scene): (String, _)| (class.to_lowercase(), UserScene { scene, properties: None });
        Self {
            level,
            root,
            problems,
            materials,
            shapes: Shapes::default(),
            scenes: settings.scenes().into_iter().map(user_scene).collect(),
            name_counts: HashMap::new(),
            cell_size: settings.usable_cell_size(),
            collision: Collision::from_godot(settings.collision),
            lightmap_texel,
        }
    }

    pub fn build(mut self) -> (Gd<Node3D>, Vec<Problem>) {
        let nodes: Vec<_> = self.level.entities.iter().map(|entity| self.add_entity(entity)).collect();
        for (entity, built) in self.level.entities.iter().zip(&nodes) {
            if let Some(built) = built {
                self.link(entity, built, &nodes);
            }
        }
        self.add_routes();
        adopt_descendants(&self.root.clone().upcast(), &self.root);
        self.problems.sort_by_key(|problem| problem.line);
        (self.root, self.problems)
    }

    /// Turns the level's `route_node` entities, which get no nodes of their own, into one graph.
    fn add_routes(&mut self) {
        if let Some(graph) = crate::routes::from_map::route_graph(self.level, &mut self.problems) {
            self.root.add_child(&graph);
        }
    }

    fn add_entity(&mut self, entity: &Entity) -> Option<Built> {
        let (mut node, properties) = match self.user_node(entity) {
            Some(built) => built,
            None => (self.built_in_node(entity)?, None),
        };
        node.set_name(&self.unique_name(entity));
        node.set_position(vector(entity.position));
        if entity.bounds().is_some() {
            let moving_part = properties.is_none().then(|| mechanisms::moving_part(entity, &node)).flatten();
            self.add_geometry(entity, &mut moving_part.unwrap_or_else(|| node.clone()));
        } else if entity.kind != Kind::World {
            node.set_quaternion(entity.rotation.as_quat().normalize().engine());
        }
        if entity.kind == Kind::PlayerStart {
            join(&mut node, groups::PLAYER_STARTS);
        }
        properties::keep_as_metadata(entity, &mut node);
        self.root.add_child(&node);
        Some((node, properties))
    }

    fn user_node(&mut self, entity: &Entity) -> Option<Built> {
        let class = entity.class().to_lowercase();
        let user = self.scenes.get_mut(&class)?;
        let Some(mut node) = properties::instantiate(&user.scene) else {
            let message = format!("the scene for {} was not used: its root must be a Node3D", Problem::quote(&class));
            self.problems.push(Problem::warning(entity.line, message));
            self.scenes.remove(&class);
            return None;
        };
        let settable = user.properties.get_or_insert_with(|| properties::settable(&node).into()).clone();
        properties::apply(entity, &settable, &mut node, &mut self.problems);
        Some((node, Some(settable)))
    }

    fn built_in_node(&self, entity: &Entity) -> Option<Gd<Node3D>> {
        let trigger =
            |effect| watching(FreerunTrigger::create(effect, entity.flag("once").unwrap_or_default()).upcast());
        Some(match entity.kind {
            Kind::RouteNode => return None,
            Kind::World | Kind::Illusion => Node3D::new_alloc(),
            Kind::OmniLight | Kind::SpotLight | Kind::Sun => lights::light(entity, self.level.space),
            Kind::Socket => mechanisms::socket(entity, self.level.space),
            Kind::Zipline | Kind::Bar => lines::build(entity, self.level),
            Kind::PlayerStart | Kind::Marker => Marker3D::new_alloc().upcast(),
            _ if entity.bounds().is_none() => Marker3D::new_alloc().upcast(),
            Kind::Solid | Kind::Unknown => StaticBody3D::new_alloc().upcast(),
            Kind::UnknownTrigger => watching(Area3D::new_alloc()),
            Kind::Trigger => trigger(Effect::Nothing),
            Kind::Checkpoint => trigger(Effect::Checkpoint),
            Kind::KillVolume => trigger(Effect::Respawn),
            Kind::Water | Kind::Wind | Kind::Pad => watching(flow::build(entity, self.level)),
            Kind::Button | Kind::Hinge | Kind::Slider | Kind::Prop => mechanisms::build(entity, self.level.space),
            Kind::Platform => {
                let autostart = entity.flag("autostart").unwrap_or_default();
                FreerunPlatform::create(&Trip::of(entity, self.level), autostart).upcast()
            }
        })
    }

    fn add_geometry(&mut self, entity: &Entity, node: &mut Gd<Node3D>) {
        let chunks = self.level.chunks(entity, &self.materials.looks, self.cell_size);
        add_meshes(node, &chunks, &self.materials, self.lightmap_texel);
        if entity.kind == Kind::Illusion {
            return;
        } else if entity.kind == Kind::Water {
            flow::let_light_through(node);
        }
        // A mesh has no inside for an area to find bodies in, and moving ones collide badly.
        let is_body = node.clone().try_cast::<CollisionObject3D>().is_ok();
        let stands_still = if is_body { node.get_class() == "StaticBody3D" } else { entity.kind.is_solid() };
        let triangle_mesh = self.collision == Collision::TriangleMesh && stands_still;
        let cells = self.level.collision(entity, triangle_mesh, self.cell_size);
        if is_body {
            mark_surface(entity, node);
            self.shapes.add(node, &cells, entity.position, DVec3::ZERO);
        } else if !entity.kind.is_solid() {
            let mut area = watching(Area3D::new_alloc());
            area.set_name("Area");
            self.shapes.add(&mut area, &cells, entity.position, DVec3::ZERO);
            node.add_child(&area);
        } else {
            // One body for each cell: Godot's cost for a shape grows with the number in its body.
            for (number, cell) in (1..).zip(cells.chunks(1)) {
                let mut body = StaticBody3D::new_alloc().upcast::<Node3D>();
                body.set_name(&format!("Body{number}"));
                body.set_position(vector(cell[0].offset));
                mark_surface(entity, &mut body);
                self.shapes.add(&mut body, cell, entity.position, cell[0].offset);
                node.add_child(&body);
            }
        }
    }

    fn link(&mut self, entity: &Entity, (node, properties): &Built, nodes: &[Option<Built>]) {
        let level = self.level;
        let named = |name: &str| level.indices_named(name).iter().filter_map(|&index| Some(&nodes[index].as_ref()?.0));
        let paths = |name: &str| named(name).map(|target| node.get_path_to(target));
        if let Some(properties) = properties {
            for property in properties.iter().filter(|property| property.is_link()) {
                let key = property.name.as_str();
                let Some(name) = entity.keys.get(key).filter(|name| !name.is_empty()) else { continue };
                let is_reported = named(name).next().is_none() && entity.targets().contains(&(key, name));
                if let Some(value) = named(name).take(MAX_TARGETS).find_map(|target| property.link(node, target)) {
                    node.clone().set(key, &value);
                } else if !is_reported {
                    let (class, name) = (Problem::quote(entity.class()), Problem::quote(name));
                    let message = format!("ignored `{key}` of {class}: no entity of the right type is named {name}");
                    self.problems.push(Problem::warning(entity.keys.line(key).unwrap_or(entity.line), message));
                }
            }
        } else if let Ok(mut pad) = node.clone().try_cast::<FreerunPad>() {
            pad.bind_mut().target =
                entity.targets().iter().find_map(|(_, name)| paths(name).next()).unwrap_or_default();
        } else if let Ok(mut trigger) = node.clone().try_cast::<FreerunTrigger>() {
            let targets = entity.targets();
            let mut targets = targets.iter().flat_map(|(_, name)| paths(name)).take(MAX_TARGETS);
            if entity.kind == Kind::Checkpoint {
                let point = targets.next().unwrap_or_else(|| add_respawn_point(entity, node.clone()));
                trigger.bind_mut().respawn_point = point;
            }
            trigger.bind_mut().targets = targets.collect();
        } else {
            let targets = entity.targets();
            mechanisms::link(node, targets.iter().flat_map(|(_, name)| paths(name)).take(MAX_TARGETS));
        }
    }

    fn unique_name(&mut self, entity: &Entity) -> String {
        let base =
            node_name(if entity.kind == Kind::World { "worldspawn" } else { entity.name().unwrap_or(entity.class()) });
        let mut name = base.clone();
        while self.name_counts.contains_key(&name) {
            let count = self.name_counts.entry(base.clone()).or_default();
            *count += 1;
            name = format!("{base}_{count}");
        }
        self.name_counts.insert(name.clone(), 1);
        name
    }
}

fn node_name(text: &str) -> String {
    let name = text.replace(|letter: char| letter.is_control() || ".:@/\"%".contains(letter), "_");
    if name.is_empty() { "unnamed".into() } else { name }
}

/// An area that notices bodies on any layer, and that rays and hooks pass through.
fn watching(mut area: Gd<Area3D>) -> Gd<Node3D> {
    area.set_collision_layer(0);
    area.set_collision_mask(u32::MAX);
    area.upcast()
}

fn join(node: &mut Gd<Node3D>, group: &str) {
    node.add_to_group_ex(group).persistent(true).done();
}

fn mark_surface(entity: &Entity, body: &mut Gd<Node3D>) {
    let marks = [
        ("climbable", true, groups::CLIMBABLE),
        ("hookable", false, groups::NO_HOOK),
        ("runnable", false, groups::NO_WALL_RUN),
    ];
    for (key, marked_when, group) in marks {
        if entity.flag(key) == Some(marked_when) {
            join(body, group);
        }
    }
}

/// A marker in the middle of the volume's floor, facing as the entity does.
fn add_respawn_point(entity: &Entity, mut checkpoint: Gd<Node3D>) -> NodePath {
    let floor = entity.bounds().map_or(entity.position, |bounds| bounds.centre().with_y(bounds.min.y));
    let mut marker = Marker3D::new_alloc();
    marker.set_name("RespawnPoint");
    marker.set_position(vector(floor - entity.position));
    marker.set_quaternion(entity.rotation.as_quat().normalize().engine());
    checkpoint.add_child(&marker);
    checkpoint.get_path_to(&marker)
}

/// Only nodes that the root owns are saved with it. Those inside a user's scene have their owner.
fn adopt_descendants(node: &Gd<Node>, root: &Gd<Node3D>) {
    for mut child in node.get_children().iter_shared() {
        if child.get_owner().is_none() {
            child.set_owner(root);
            adopt_descendants(&child, root);
        }
    }
}
