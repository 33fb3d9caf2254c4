//! Scenarios on Rapier, in this process.

use freerun_core::body::Exception;
use freerun_core::hands::{GrabPoint, GrabTarget};
use freerun_core::input::{InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::moves::SeatPlace;
use freerun_core::output::Event;
use freerun_core::tuning::Tuning;
use freerun_core::world::{Anchor, BodyId, Capsule, Filter, Material, World};
use freerun_sim::scene::{Scene, Surfaces, id_of};
use freerun_sim::{SWORD, Simulation};
use glam::Vec3;
use rapier3d::prelude::{
    ColliderBuilder, GenericJoint, PrismaticJointBuilder, RevoluteJointBuilder, RigidBodyBuilder, RigidBodyHandle,
    SphericalJointBuilder,
};

use super::engine::{Answer, Arm, Command, Engine, Heard, Moving, Query, Sample};
use super::shapes::{Kind, Solid};
use super::volumes::Drifting;

pub struct Rapier {
    sim: Simulation,
    bodies: Vec<RigidBodyHandle>,
    volumes: Drifting,
}

impl Default for Rapier {
    fn default() -> Self {
        Self::at(90)
    }
}

impl Rapier {
    fn at(rate: u32) -> Self {
        Self {
            sim: Simulation::new(Scene::default(), Vec3::ZERO, 0.0, rate),
            bodies: Vec::new(),
            volumes: Drifting::default(),
        }
    }

    fn add(&mut self, solid: Solid) {
        let body = match solid.kind {
            Kind::Floating => RigidBodyBuilder::dynamic().gravity_scale(0.0),
            Kind::Prop => RigidBodyBuilder::dynamic(),
            _ => RigidBodyBuilder::kinematic_velocity_based(),
        };
        let colliders = solid.pieces.iter().map(|piece| {
            let (points, triangles) = (piece.points.clone(), piece.triangles.clone());
            let collider = if solid.mesh {
                ColliderBuilder::trimesh(points, triangles).ok()
            } else {
                ColliderBuilder::convex_mesh(points, &triangles)
            };
            collider.unwrap().mass(solid.mass / solid.pieces.len() as f32).friction(1.0)
        });
        let is_in = |group| solid.groups.contains(&group);
        let surfaces = Surfaces {
            wall_run: !is_in("freerun_no_wall_run"),
            hook: !is_in("freerun_no_hook"),
            climb: is_in("freerun_climbable"),
            material: Material { friction: solid.friction, bounce: solid.bounce },
            is_character: solid.kind == Kind::Character,
            grab: !is_in("freerun_no_grab"),
        };
        self.bodies.push(self.sim.scene.add(
            body.pose(rapier3d::math::Pose::from_parts(solid.position, solid.rotation)),
            colliders,
            surfaces,
        ));
    }

    fn number(&self, id: BodyId) -> Option<usize> {
        self.bodies.iter().position(|&body| id_of(body) == id).filter(|_| self.sim.scene.body(id).is_some())
    }

    /// The signals that Godot would emit.
    fn hear(&self, event: Event) -> Vec<Heard> {
        let named = |name: &str| Heard { name: name.into(), ..Heard::default() };
        let from = |name, side: Side| Heard { side: side.index(), ..named(name) };
        let number = |id| self.number(id);
        let heard = match event {
            Event::StateChanged { .. } => named("state_changed"),
            Event::Jumped { off_wall } => Heard { flag: off_wall, ..named("jumped") },
            Event::Landed { speed, stomped } => Heard { amount: speed, flag: stomped, ..named("landed") },
            Event::Collided { body, point, normal, speed } => {
                Heard { point, normal, amount: speed, body: number(body), ..named("collided") }
            }
            Event::Crushed { body } => Heard { body: number(body), ..named("crushed") },
            Event::ClaimedButton { side, pressed, .. } => {
                from(if pressed { "button_pressed" } else { "button_released" }, side)
            }
            Event::Noise { position, radius } => Heard { point: position, amount: radius, ..named("noise_made") },
            Event::HookFired { side } => from("fired", side),
            Event::HookAttached { side, point, body } => Heard { point, body: number(body), ..from("attached", side) },
            Event::HookMissed { side } => from("missed", side),
            Event::RopeReleased { side } => from("released", side),
            Event::Gripped { side, point, body } => Heard { point, body: number(body), ..from("gripped", side) },
            Event::LetGo { side } => from("let_go", side),
            Event::Grabbed { side, body } => Heard { body: number(body), ..from("grabbed", side) },
            Event::Dropped { side, body, .. } => Heard { body: number(body), ..from("dropped", side) },
            Event::Used { side, value, pressed, .. } => {
                let used = Heard { amount: value, ..from("used", side) };
                return [used].into_iter().chain(pressed.then(|| from("use_pressed", side))).collect();
            }
            Event::GrabPoint { .. } | Event::Unholstered { .. } | Event::Line { .. } => return Vec::new(),
            Event::Hit { side, body, point, normal, speed, mass } => {
                let hit = Heard { point, normal, amount: speed, body: number(body), ..from("hit", side) };
                return vec![hit.clone(), Heard { name: "struck".into(), mass, ..hit }];
            }
            Event::Haptic { side, strength, .. } => Heard { amount: strength, ..from("vibrated", side) },
            Event::Submerged => named("submerged"),
            Event::Surfaced => named("surfaced"),
            Event::Launched { .. } => named("launched"),
            Event::Teleported => named("teleported"),
            Event::Warning(warning) => Heard { text: warning.to_string(), ..named("warning") },
        };
        vec![heard]
    }

    fn sample(&mut self) -> Sample {
        let events: Vec<_> = std::iter::from_fn(|| self.sim.player.next_event()).collect();
        let (player, motion, hands) = (&self.sim.player, self.sim.motion(), self.sim.hand_bodies());
        let arm = |side: Side| {
            let grapple = player.grapple(side);
            Arm {
                pose: hands[side.index()].pose,
                gripping: player.is_gripping(side),
                grabbed: player.carrying.carried(side).and_then(|id| self.number(id)),
                grab_target: player
                    .carrying
                    .target(side)
                    .and_then(|(GrabTarget::Loose(id) | GrabTarget::Stored(id))| self.number(id)),
                rope_length: grapple.rope().map_or(0.0, |rope| rope.length),
                path: grapple.rope().map_or(grapple.hook().into_iter().collect(), |rope| {
                    let hook = rope.anchor().locate(&self.sim.scene).map_or(rope.anchor_point(), |(point, _)| point);
                    [hook].into_iter().chain(rope.points().skip(1)).collect()
                }),
                target: grapple.target().map(|target| target.point),
            }
        };
        let moving = |&body| {
            self.sim.scene.body(id_of(body)).map(|body| Moving {
                pose: body.pose,
                velocity: body.velocity,
                spin: body.angular_velocity,
            })
        };
        Sample {
            position: motion.position,
            velocity: motion.velocity,
            state: player.state(),
            head: player.head(motion.position),
            fade: player.fade(),
            height: player.physique().height,
            torso: player.origin(motion.position) * player.torso(player.controls().head),
            wall_normal: player.wall_normal().unwrap_or_default(),
            hands: Side::BOTH.map(arm),
            bodies: self.bodies.iter().map(|body| moving(body).unwrap_or_default()).collect(),
            events: events.into_iter().flat_map(|event| self.hear(event)).collect(),
            time: 0.0,
            tracked: Default::default(),
        }
    }
}

impl Engine for Rapier {
    fn is_quick(&self) -> bool {
        true
    }

    fn send(&mut self, command: Command) {
        let sim = &mut self.sim;
        match command {
            Command::Begin { rate, tilt } => {
                *self = Self::at(rate);
                tilt.into_iter().for_each(|tilt| self.sim.tilt(tilt));
            }
            Command::Gravity { strength, down } => (sim.gravity, sim.down) = (strength, down),
            Command::Add { solid } => self.add(solid),
            Command::Move { body, velocity, spin } => {
                let body = &mut sim.scene.physics.bodies[self.bodies[body]];
                body.set_linvel(velocity, true);
                body.set_angvel(spin, true);
            }
            Command::Free { body } => _ = sim.scene.physics.remove_body(self.bodies[body]),
            Command::Put { position } => sim.body_mut().set_translation(position, true),
            Command::Teleport { to } => sim.teleport(to),
            Command::Launch { velocity } => sim.launch(velocity),
            Command::Impulse { impulse } => sim.body_mut().apply_impulse(impulse, true),
            Command::External { external } => sim.player.set_external(external),
            Command::Switch { name, on } => match name {
                "force_crouch" => sim.player.crouching = on,
                "hurtboxes" => {}
                "can_grip" => Side::BOTH.into_iter().for_each(|side| sim.player.arbiter_mut(side).grip_enabled = on),
                _ => *sim.player.abilities.switch(name).unwrap() = on,
            },
            Command::Except { body, on } => {
                sim.scene.set_exception(Exception { body: id_of(self.bodies[body]), hands: false, hooks: false }, on);
            }
            Command::Damp { damping } => sim.damping = damping,
            Command::Fill { volume } => self.volumes.add(sim, volume),
            Command::Turn { angle } => sim.player.turn(angle),
            Command::Sit { body, tilts } => sim.player.set_seat(body.map(|body| {
                let seat = id_of(self.bodies[body]);
                SeatPlace { seat, vehicle: Some(seat), eye_height: 1.2, tilts }
            })),
            Command::Pin { upper, lower, point } => {
                let [upper, lower] = [upper, lower].map(|body| self.bodies[body]);
                let physics = &mut sim.scene.physics;
                let [a, b] = [upper, lower].map(|body| physics.bodies[body].position().inverse_transform_point(point));
                let joint = SphericalJointBuilder::new().local_anchor1(a).local_anchor2(b).contacts_enabled(false);
                physics.impulse_joints.insert(upper, lower, joint, true);
            }
            Command::Line { line } => line.add_to(&mut sim.scene, &self.bodies),
            Command::Mount { frame, body, point, slides } => {
                let [frame, body] = [frame, body].map(|body| self.bodies[body]);
                let physics = &mut sim.scene.physics;
                let [a, b] = [frame, body].map(|body| physics.bodies[body].position().inverse_transform_point(point));
                let mut joint: GenericJoint = if slides {
                    PrismaticJointBuilder::new(Vec3::Z).limits([0.0, 0.4]).into()
                } else {
                    RevoluteJointBuilder::new(Vec3::Y).into()
                };
                joint.set_local_anchor1(a).set_local_anchor2(b).set_contacts_enabled(false);
                physics.impulse_joints.insert(frame, body, joint, true);
            }
            Command::GrabPoint { body, pose, side, follows_aim } => {
                let (id, side) = (sim.scene.grab_points.len() as u64, side.map(|side| Side::BOTH[side]));
                sim.scene.grab_points.push((id_of(self.bodies[body]), GrabPoint { id, pose, side, follows_aim }));
            }
            Command::Edge { body, length } => {
                sim.scene.blades.push((id_of(self.bodies[body]), Capsule { b: Vec3::NEG_Z * length, ..SWORD }));
            }
            Command::Grab { side, body: Some(body) } => {
                sim.player.carrying.grab(Side::BOTH[side], id_of(self.bodies[body]), None);
            }
            Command::Grab { side, body: None } => sim.player.carrying.drop(Side::BOTH[side]),
            Command::TimeScale { scale } => sim.time_scale = scale,
            Command::Tune { name, value } => {
                (Tuning::FIELDS.iter().find(|field| field.name == name).unwrap().set)(&mut sim.tuning, value);
            }
            Command::Choose { name, value } => {
                let mut settings = serde_json::to_value(sim.settings).unwrap();
                *settings.get_mut(name).unwrap() = value;
                sim.settings = serde_json::from_value(settings).unwrap();
            }
            Command::Blades { length } => {
                sim.blade = (length > 0.0).then_some(Capsule { b: Vec3::NEG_Z * length, ..SWORD })
            }
            Command::Attach { side, point, body } => {
                let anchor = Anchor::on(&sim.scene, body.map_or(BodyId::FIXED, |body| id_of(self.bodies[body])), point);
                sim.player.attach(Side::BOTH[side], sim.motion().position, anchor.unwrap(), point);
            }
            Command::Release { side } => sim.player.release(Side::BOTH[side]),
            Command::RopeLength { side, length } => {
                sim.player.grapple_mut(Side::BOTH[side]).rope_mut().unwrap().length = length
            }
        }
    }

    fn run(&mut self, inputs: &[InputFrame]) -> Vec<Sample> {
        let mut tick = |mut input: InputFrame| {
            let hands = input.hands.iter_mut().flat_map(|hand| [&mut hand.grip_pose, &mut hand.aim_pose]);
            hands.chain([&mut input.head]).flatten().for_each(|pose: &mut Pose| pose.position *= input.world_scale);
            self.volumes.advance(&mut self.sim);
            self.sim.tick(&input);
            self.sample()
        };
        inputs.iter().map(|input| tick(*input)).collect()
    }

    fn ask(&mut self, Query { a, b, radius, motion }: Query) -> Option<Answer> {
        let (scene, shape) = (&self.sim.scene, Capsule { a, b, radius });
        let hit = match (radius == 0.0, motion == Vec3::ZERO) {
            (true, _) => scene.ray(a, b, Filter::Solid),
            (_, true) => scene.overlap(shape, Filter::Solid),
            _ => scene.sweep(shape, motion, Filter::Solid),
        }?;
        let body = scene.body(hit.body)?;
        Some(Answer {
            point: hit.point,
            normal: hit.normal,
            distance: hit.distance,
            body: hit.body.object.to_string(),
            velocity: body.velocity_at(hit.point, 1e-3),
            inverse_mass: body.inverse_mass,
        })
    }
}
