//! A level's entities as a tree of nodes. The same code runs at once, or pauses between frames.

use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use freerun_map::classes::Kind;
use freerun_map::collision::{Body, Piece};
use freerun_map::naming::valid_node_name;
use freerun_map::{Entity, Level, Problem};
use freerun_routes::Pacer;
use glam::DVec3;
use godot::classes::{CollisionObject3D, ProjectSettings};
use godot::prelude::*;

use super::geometry::{Geometry, Mesh, Site, join, vector};
use super::hooks::{self, Hook};
use super::materials::Materials;
use super::own_entities::{OwnClass, OwnClasses};
use super::plan::{self, Collision, Outline};
use super::recipe::{Cutting, Progress, Recipe};
use super::{built_in, links, mechanisms, properties};
use crate::groups;
use crate::support::{Loose, physics_engine};

/// An entity's node, before it has its geometry and its parent.
struct Made {
    node: Loose<Node>,
    class: Option<Rc<OwnClass>>,
    hook: Option<Hook>,
}

struct SceneBuilder<'a> {
    pacer: &'a Pacer,
    progress: &'a Progress,
    outline: Outline,
    classes: OwnClasses,
    cutting: Cutting,
    geometry: Geometry<'a>,
    root: Gd<Node3D>,
    /// Whether the root is in the game while it is filled.
    is_live: bool,
    /// By entity.
    made: Vec<Option<Made>>,
    hooked: Vec<Gd<Node>>,
    hook_entries: Array<VarDictionary>,
}

pub async fn build(recipe: Recipe, pacer: &Pacer) -> Result<(Loose<Node3D>, Vec<Problem>), Problem> {
    let Recipe { path, options, naming, classes, materials, cutting, lightmap_texel, parent, progress } = recipe;
    let (file, is_live) = (path.clone(), parent.is_some());
    progress.begin(0.1, 1);
    let mut outline = pacer.offload(true, move || Outline::read(&file, &options, &naming, is_live)).await?;

    progress.begin(0.15, 1);
    let materials = Materials::find(&mut outline, materials, pacer).await;
    let (level, sharers, looks) = (outline.level.clone(), outline.sharers.clone(), materials.looks.clone());
    let (triangles, is_spread) = (classes.wanting_triangles(), pacer.is_spreading());
    let world_inputs = (level.clone(), looks.clone());
    let planning = pacer.start(move || {
        let is_early = |entity: &Entity| is_spread || entity.kind != Kind::World;
        let of = |entity| if is_early(entity) { plan::meshes(&level, entity, &looks, cutting) } else { Vec::new() };
        let meshes: Vec<_> = level.entities.iter().map(of).collect();
        let collision = Collision::of(&level, &sharers, cutting, &triangles);
        let surfaces: usize = meshes.iter().flatten().map(|mesh| mesh.surfaces.len()).sum();
        (surfaces + collision.shape_count(), meshes, collision)
    });

    let root = Loose::new(Node3D::new_alloc());
    root.node().set_name(&valid_node_name(&GString::from(&path).get_file().get_basename().to_string()));
    let mut builder = SceneBuilder {
        pacer,
        progress: &progress,
        made: Vec::with_capacity(outline.names.len()),
        outline,
        classes,
        cutting,
        geometry: Geometry::new(pacer, &progress, materials, lightmap_texel),
        root: root.node(),
        is_live,
        hooked: Vec::new(),
        hook_entries: Array::new(),
    };
    builder.make_nodes().await;
    builder.link_nodes().await;
    let (pieces, meshes, collision) = pacer.join(planning).await;
    progress.begin(1.0, builder.made.len() + pieces + 1);
    if let Some(mut parent) = parent {
        if !parent.is_instance_valid() {
            return Err(freed());
        }
        parent.add_child_ex(&builder.root).force_readable_name(true).done();
    }
    // Most faces are the world's. A blocking build has a thread work on them while it makes all the rest.
    let world = builder.made[0].as_ref().filter(|_| !is_spread).map(|made| (made.node.node(), made.class.clone()));
    let (level, looks) = world_inputs;
    let late =
        world.map(|world| (world, pacer.start(move || plan::meshes(&level, &level.entities[0], &looks, cutting))));
    builder.assemble(meshes, collision).await?;
    if let Some(((node, class), meshes)) = late {
        builder.add_world_meshes(node, class, pacer.join(meshes).await).await;
    }
    let problems = builder.finish().await;
    if root.is_valid() { Ok((root, problems)) } else { Err(freed()) }
}

fn freed() -> Problem {
    Problem::error(1, "the build was stopped: the level or its parent was freed")
}

impl SceneBuilder<'_> {
    async fn make_nodes(&mut self) {
        let level = self.outline.level.clone();
        self.progress.begin(0.3, level.entities.len());
        for index in 0..level.entities.len() {
            self.pacer.pause().await;
            let made = self.make_node(&level, index);
            self.made.push(made);
            self.progress.step();
        }
    }

    fn make_node(&mut self, level: &Level, index: usize) -> Option<Made> {
        let (entity, problems) = (&level.entities[index], &mut self.outline.problems);
        let mut node = if self.outline.sharers[index] {
            let mut node = Node3D::new_alloc();
            node.set_position(vector(entity.position));
            node.upcast()
        } else {
            self.classes.instantiate(entity, problems).or_else(|| Some(built_in::node(entity, level)?.upcast()))?
        };
        let (loose, class) = (Loose::new(node.clone()), self.classes.of(entity));
        node.set_name(&self.outline.names[index].text);
        if entity.kind == Kind::PlayerStart {
            join(&mut node, groups::PLAYER_STARTS);
        }
        properties::keep_as_metadata(entity, &mut node);
        let hook = class.as_ref().and_then(|class| class.set_up(entity, &mut node, problems));
        Some(Made { node: loose, class, hook })
    }

    async fn link_nodes(&mut self) {
        let Outline { level, problems, .. } = &mut self.outline;
        let nodes = |index: usize| Some(self.made[index].as_ref()?.node.node());
        for (entity, made) in level.entities.iter().zip(&self.made) {
            self.pacer.pause().await;
            match made {
                Some(Made { node, class: Some(class), .. }) => {
                    links::link_own(entity, (&node.node(), class), level, &nodes, problems);
                }
                Some(made) if !entity.is_fixed() => links::link_built_in(entity, &made.node.node(), level, &nodes),
                _ => {}
            }
        }
    }

    async fn assemble(&mut self, mut meshes: Vec<Vec<Mesh>>, mut collision: Collision) -> Result<(), Problem> {
        let [scenery, rest] = take(&mut self.outline.order);
        for index in scenery {
            self.add_entity(index, take(&mut meshes[index]), collision.own[index].take()).await?;
        }
        self.add_shared_bodies(take(&mut collision.shared)).await?;
        let Outline { level, problems, .. } = &mut self.outline;
        if let Some(graph) = crate::routes::from_map::route_graph(level, self.pacer, problems).await {
            self.note_descendants(&graph.node().upcast());
            self.add_to_root(Loose::new(graph.keep().upcast()))?;
        }
        for index in rest {
            self.add_entity(index, take(&mut meshes[index]), collision.own[index].take()).await?;
        }
        if !self.hook_entries.is_empty() {
            match hooks::caller(&self.hook_entries) {
                Ok(caller) => self.add_to_root(Loose::new(caller))?,
                Err(cause) => self.outline.problems.push(Problem::warning(1, cause)),
            }
        }
        self.geometry.give_owner(&self.root).await;
        for node in take(&mut self.hooked) {
            self.pacer.pause().await;
            hooks::complete(node);
        }
        Ok(())
    }

    async fn add_entity(&mut self, index: usize, meshes: Vec<Mesh>, bodies: Option<Vec<Body>>) -> Result<(), Problem> {
        self.pacer.pause().await;
        self.progress.step();
        let Some(Made { node: loose, class, hook }) = self.made[index].take() else { return Ok(()) };
        let (level, mut node) = (self.outline.level.clone(), loose.node());
        let (entity, name) = (&level.entities[index], &self.outline.names[index]);
        match hook {
            Some(hook) if self.is_live => {
                hook.apply_on_entering(&mut node);
                self.hooked.push(node.clone());
            }
            Some(hook) => self.hook_entries.push(&hook.entry(&name.text)),
            None => {}
        }
        node.set_unique_name_in_owner(name.is_scene_unique);
        if class.is_none() {
            self.note_descendants(&node);
        }
        // A bare node can enter first, and its meshes and bodies one by one. Any other must be whole when it enters.
        let is_bare = node.get_class() == "Node3D" && node.get_script().is_none() && node.get_child_count() == 0;
        let mut waiting = Some(loose);
        if let Some(loose) = waiting.take_if(|_| is_bare) {
            self.add_to_root(loose)?;
        }
        if entity.bounds().is_some() {
            let moving_part = class.is_none().then(|| mechanisms::moving_part(entity, &node)).flatten();
            let shift = if node.is_class("Node3D") { DVec3::ZERO } else { entity.position };
            let definition = class.as_ref().and_then(|class| class.definition());
            let site = Site { entity, definition, node: moving_part.unwrap_or(node), shift };
            self.add_geometry(&site, index, meshes, bodies).await;
        }
        if let Some(loose) = waiting {
            self.pacer.pause().await;
            self.add_to_root(loose)?;
        }
        self.geometry.give_owner(&self.root).await;
        Ok(())
    }

    async fn add_geometry(&mut self, site: &Site<'_>, index: usize, meshes: Vec<Mesh>, bodies: Option<Vec<Body>>) {
        let (entity, is_body) = (site.entity, site.node.clone().try_cast::<CollisionObject3D>().is_ok());
        let stands_still = if is_body { site.node.get_class() == "StaticBody3D" } else { entity.kind.is_solid() };
        self.geometry.add_meshes(site, meshes).await;
        if entity.kind == Kind::Illusion || site.definition.is_some_and(|definition| !definition.collides()) {
            return;
        }
        let wants_triangles = site.definition.map_or(self.cutting.triangle_mesh, |own| own.wants_triangles());
        // A mesh has no inside for an area to find bodies in, and moving ones collide badly.
        let triangle_mesh = wants_triangles && stands_still;
        let piece = if is_body || !stands_still { Piece::WHOLE } else { self.cutting.piece };
        let (level, cutting) = (self.outline.level.clone(), Cutting { triangle_mesh, piece, ..self.cutting });
        let is_long = entity.brushes.len() > 32 || !entity.patches.is_empty();
        let bodies = match bodies {
            Some(bodies) => bodies,
            None => self.pacer.offload(is_long, move || plan::bodies(&level, &level.entities[index], cutting)).await,
        };
        if is_body {
            self.geometry.add_shapes(site, bodies).await;
        } else if entity.kind.is_solid() {
            self.geometry.add_bodies(site, bodies, 1).await;
        } else {
            self.geometry.add_area(site, bodies).await;
        }
    }

    async fn add_world_meshes(&mut self, mut node: Gd<Node>, class: Option<Rc<OwnClass>>, meshes: Vec<Mesh>) {
        let children = node.get_children();
        let is_ours = |child: Gd<Node>| child.get_owner() == Some(self.root.clone().upcast());
        let (count, first) = (children.len(), children.iter_shared().position(is_ours).unwrap_or(children.len()));
        let (entity, definition) =
            (&self.outline.level.entities[0], class.as_ref().and_then(|class| class.definition()));
        self.geometry.add_meshes(&Site { entity, definition, node: node.clone(), shift: DVec3::ZERO }, meshes).await;
        self.geometry.give_owner(&self.root).await;
        // Meshes come before bodies and shapes, as in every other entity.
        for (index, mesh) in (first..).zip(node.get_children().iter_shared().skip(count)) {
            node.move_child(&mesh, index as i32);
        }
    }

    async fn add_shared_bodies(&mut self, shared: Vec<(usize, Vec<Body>)>) -> Result<(), Problem> {
        if shared.is_empty() {
            return Ok(());
        }
        let mut holder = Node3D::new_alloc().upcast::<Node>();
        holder.set_name("SharedBodies");
        self.add_to_root(Loose::new(holder.clone()))?;
        let (level, mut first) = (self.outline.level.clone(), 1);
        for (index, bodies) in shared {
            if !holder.is_instance_valid() {
                return Err(freed());
            }
            let (entity, count) = (&level.entities[index], bodies.len());
            let class = self.classes.of(entity);
            let definition = class.as_ref().and_then(|class| class.definition());
            let site = Site { entity, definition, node: holder.clone(), shift: DVec3::ZERO };
            self.geometry.add_bodies(&site, bodies, first).await;
            first += count;
        }
        Ok(())
    }

    fn add_to_root(&mut self, node: Loose<Node>) -> Result<(), Problem> {
        if !self.root.is_instance_valid() {
            return Err(freed());
        }
        let mut node = node.keep();
        self.root.add_child(&node);
        // Its script has just run, and may have moved it.
        if node.is_instance_valid() && self.root.is_instance_valid() && self.root.is_ancestor_of(&node) {
            node.set_owner(&self.root);
        }
        Ok(())
    }

    /// For the nodes that a built-in entity comes with. Those inside a user's scene have their owner.
    fn note_descendants(&mut self, node: &Gd<Node>) {
        for index in 0..node.get_child_count() {
            if let Some(child) = node.get_child(index) {
                self.note_descendants(&child);
                self.geometry.unowned.push(child);
            }
        }
    }

    async fn finish(self) -> Vec<Problem> {
        let Self { pacer, mut outline, geometry, .. } = self;
        outline.problems.extend(check_body_count(geometry.body_count));
        geometry.finish().await;
        let mut problems = take(&mut outline.problems);
        // Freeing a large level's data takes milliseconds.
        pacer.start(move || drop::<(Arc<Level>, _)>((outline.level, outline.names)));
        let is_long = problems.len() > 1000;
        let sort = move || {
            problems.sort_by_key(|problem| problem.line);
            problems
        };
        pacer.offload(is_long, sort).await
    }
}

/// Triggers, props and users' own classes can't share bodies. Past its limit, Jolt leaves out even the player.
fn check_body_count(count: usize) -> Option<Problem> {
    const SETTING: &str = "physics/jolt_physics_3d/limits/max_bodies";
    let project = ProjectSettings::singleton();
    let is_jolt = physics_engine() == "Jolt Physics";
    let limit = project.get_setting(SETTING).try_to::<i64>().ok().filter(|&limit| is_jolt && count as i64 >= limit)?;
    Some(Problem::warning(
        1,
        format!("the level has {count} bodies and areas, but Jolt holds {limit}: raise `{SETTING}`"),
    ))
}
