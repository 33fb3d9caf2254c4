//! Plays a scenario in a world that is turned over, gravity and all. The scenario is shown it upright.

use freerun_core::input::InputFrame;
use freerun_core::math::Pose;
use freerun_sim::Down;
use glam::{Quat, Vec3};

use super::engine::{Answer, Command, Engine, Query, Sample};
use super::volumes::Filling::*;

pub struct Tilted<'a> {
    engine: &'a mut dyn Engine,
    turn: Quat,
}

impl<'a> Tilted<'a> {
    /// Up is 127° from +Y, and near no axis.
    pub fn new(engine: &'a mut dyn Engine) -> Self {
        Self { engine, turn: Quat::from_rotation_y(0.6) * Quat::from_rotation_z(2.22) * Quat::from_rotation_y(1.9) }
    }
}

fn turn_all<'a>(turn: Quat, vectors: impl IntoIterator<Item = &'a mut Vec3>) {
    vectors.into_iter().for_each(|vector| *vector = turn * *vector);
}

fn turn_pose(turn: Quat, pose: &mut Pose) {
    *pose = Pose::new(Vec3::ZERO, turn) * *pose;
    // Of the two quaternions for a rotation, this one has a heading from -π to π.
    pose.rotation *= pose.rotation.w.signum();
}

impl Engine for Tilted<'_> {
    fn send(&mut self, mut command: Command) {
        use Command::*;
        let turn = self.turn;
        match &mut command {
            Begin { tilt, .. } => *tilt = Some(turn),
            Add { solid } => (solid.position, solid.rotation) = (turn * solid.position, turn * solid.rotation),
            Teleport { to } => turn_pose(turn, to),
            Move { velocity, spin, .. } => turn_all(turn, [velocity, spin]),
            Line { line } if line.body.is_none() => turn_all(turn, &mut line.points),
            Fill { volume } => {
                let (Water { current: vector }
                | Wind { velocity: vector }
                | Pad { velocity: vector }
                | AimedPad { target: vector, .. }) = &mut volume.filling;
                let points = volume.pieces.iter_mut().flat_map(|piece| &mut piece.points);
                turn_all(turn, points.chain([vector, &mut volume.velocity]));
            }
            Gravity { down: Down::Outward { point, axis }, .. } => turn_all(turn, [point, axis]),
            Gravity { down: Down::Along(vector) | Down::Towards(vector), .. }
            | Put { position: vector }
            | Launch { velocity: vector }
            | Impulse { impulse: vector }
            | Pin { point: vector, .. }
            | Mount { point: vector, .. }
            | Attach { point: vector, .. } => turn_all(turn, [vector]),
            // These hold nothing that is in the world's axes.
            Free { .. } | External { .. } | Switch { .. } | Except { .. } | Damp { .. } | Turn { .. } | Sit { .. } => {}
            GrabPoint { .. } | Edge { .. } | Grab { .. } | TimeScale { .. } | Tune { .. } | Choose { .. } => {}
            Blades { .. } | Line { .. } | Release { .. } | RopeLength { .. } => {}
        }
        self.engine.send(command);
    }

    fn run(&mut self, inputs: &[InputFrame]) -> Vec<Sample> {
        let (mut samples, back) = (self.engine.run(inputs), self.turn.inverse());
        for sample in &mut samples {
            turn_all(back, [&mut sample.position, &mut sample.velocity, &mut sample.wall_normal]);
            [&mut sample.head, &mut sample.torso].into_iter().for_each(|pose| turn_pose(back, pose));
            for hand in &mut sample.hands {
                turn_pose(back, &mut hand.pose);
                turn_all(back, hand.path.iter_mut().chain(&mut hand.target));
            }
            for body in &mut sample.bodies {
                turn_pose(back, &mut body.pose);
                turn_all(back, [&mut body.velocity, &mut body.spin]);
            }
            sample.events.iter_mut().for_each(|event| turn_all(back, [&mut event.point, &mut event.normal]));
        }
        samples
    }

    fn ask(&mut self, mut query: Query) -> Option<Answer> {
        turn_all(self.turn, [&mut query.a, &mut query.b, &mut query.motion]);
        let mut answer = self.engine.ask(query)?;
        turn_all(self.turn.inverse(), [&mut answer.point, &mut answer.normal, &mut answer.velocity]);
        Some(answer)
    }
}
