//! One figure as bytes: 54 with no ropes. Little-endian.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 4 | `FRA`, and the version |
//! | 4, 1, 1 | the owner's time in tenths of a millisecond; a count of teleports; the state |
//! | 12, 4 | the head's position and rotation |
//! | 6 | the feet, from the head |
//! | 11, twice | a hand: position from the head; rotation; two flags and number of rope points |
//! | 1 + 6 a point | after a hand that has a rope: its slack and its points |
//! | 4 | only if up is not +Y: a rotation that turns +Y to it |

use std::f32::consts::FRAC_1_SQRT_2;

use freerun_core::math::Pose;
use freerun_core::moves::State;
use glam::{Quat, Vec3};

use super::{Figure, Hand};

const MAGIC: &[u8] = b"FRA";
const VERSION: u8 = 1;
const TIME_STEP: f64 = 1e-4;
/// No level is this many metres across, and sums of such numbers stay finite.
const FURTHEST: f32 = 1e7;
/// In 16 bits these reach 32 m, and 512 m.
const LIMB_STEP: f32 = 0.001;
const ROPE_STEP: f32 = 1.0 / 64.0;
/// Slack goes by its square root, as the sag that it causes does.
const SLACK_ROOT_STEP: f32 = 1.0 / 32.0;
const HIDDEN: u8 = 0x80;
const GRIPPING: u8 = 0x40;
/// The middle of a 10-bit part of a rotation.
const MIDDLE: f32 = 511.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Snapshot {
    pub seconds: f64,
    /// Nothing is blended between snapshots in which this differs.
    pub teleports: u8,
    pub figure: Figure,
}

impl Snapshot {
    /// `None` if any number is unusable.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let Figure { head, feet, up, state, hands } = &self.figure;
        let mut bytes = [MAGIC, &[VERSION]].concat();
        bytes.extend(((self.seconds / TIME_STEP).round() as u64 as u32).to_le_bytes());
        bytes.extend([self.teleports, state.id()]);
        bytes.extend(usable(head.position)?.to_array().map(f32::to_le_bytes).as_flattened());
        bytes.extend(pack_rotation(head.rotation)?);
        bytes.extend(pack_offset(*feet - head.position, LIMB_STEP)?);
        for Hand { pose, hidden, gripping, rope } in hands {
            bytes.extend(pack_offset(pose.position - head.position, LIMB_STEP)?);
            bytes.extend(pack_rotation(pose.rotation)?);
            bytes.push(rope.points.len() as u8 | (HIDDEN * u8::from(*hidden)) | (GRIPPING * u8::from(*gripping)));
            if !rope.points.is_empty() {
                bytes.push((rope.slack.sqrt() / SLACK_ROOT_STEP).round() as u8);
            }
            for point in &rope.points {
                bytes.extend(pack_offset(*point - rope_origin(head), ROPE_STEP)?);
            }
        }
        if !up.abs_diff_eq(Vec3::Y, 1e-4) {
            bytes.extend(pack_rotation(Quat::from_rotation_arc(Vec3::Y, up.try_normalize()?))?);
        }
        Some(bytes)
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC)?.strip_prefix(&[VERSION])?);
        let seconds = f64::from(u32::from_le_bytes(reader.take()?)) * TIME_STEP;
        let [teleports, state] = reader.take()?;
        let state = State::from_id(state)?;
        let position = Vec3::from([reader.take()?, reader.take()?, reader.take()?].map(f32::from_le_bytes));
        let head = Pose::new(usable(position)?, reader.rotation()?);
        let feet = head.position + reader.offset(LIMB_STEP)?;
        let hands = [reader.hand(&head)?, reader.hand(&head)?];
        let up = if reader.0.is_empty() { Vec3::Y } else { reader.rotation()? * Vec3::Y };
        reader.0.is_empty().then_some(Self { seconds, teleports, figure: Figure { head, feet, up, state, hands } })
    }
}

fn usable(position: Vec3) -> Option<Vec3> {
    (position.length() < FURTHEST).then_some(position)
}

/// On whole metres, so that a fixed hook is rounded the same way wherever the head is, and doesn't tremble.
fn rope_origin(head: &Pose) -> Vec3 {
    head.position.round()
}

fn pack_offset(offset: Vec3, step: f32) -> Option<impl Iterator<Item = u8>> {
    let steps = (usable(offset)? / step).round().to_array();
    Some(steps.into_iter().flat_map(|steps| (steps as i16).to_le_bytes()))
}

/// The index of the largest part, and ten bits for each of the others, from which it follows.
fn pack_rotation(rotation: Quat) -> Option<[u8; 4]> {
    let parts = glam::Vec4::from(rotation).try_normalize()?;
    let largest = parts.abs().max_position();
    let others = (0..4).filter(|index| *index != largest).map(|index| parts[index] * parts[largest].signum());
    let packed =
        others.fold(largest as u32, |bits, part| bits << 10 | (MIDDLE * (1.0 + part / FRAC_1_SQRT_2)).round() as u32);
    Some(packed.to_le_bytes())
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        let (taken, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*taken)
    }

    fn offset(&mut self, step: f32) -> Option<Vec3> {
        let steps = [self.take()?, self.take()?, self.take()?].map(i16::from_le_bytes);
        Some(Vec3::from(steps.map(f32::from)) * step)
    }

    fn rotation(&mut self) -> Option<Quat> {
        let bits = u32::from_le_bytes(self.take()?);
        let others =
            Vec3::from([20, 10, 0].map(|shift| ((bits >> shift & 1023) as f32 / MIDDLE - 1.0) * FRAC_1_SQRT_2));
        let mut parts = others.extend((1.0 - others.length_squared()).sqrt()).to_array();
        parts[(bits >> 30) as usize..].rotate_right(1);
        Some(Quat::from_array(parts)).filter(|rotation| rotation.is_finite())
    }

    fn hand(&mut self, head: &Pose) -> Option<Hand> {
        let pose = Pose::new(head.position + self.offset(LIMB_STEP)?, self.rotation()?);
        let [flags] = self.take()?;
        let mut hand = Hand { pose, hidden: flags & HIDDEN != 0, gripping: flags & GRIPPING != 0, ..Hand::default() };
        let points = flags & !(HIDDEN | GRIPPING);
        if points > 0 {
            hand.rope.slack = (f32::from(self.take::<1>()?[0]) * SLACK_ROOT_STEP).powi(2);
        }
        for _ in 0..points {
            hand.rope.points.try_push(rope_origin(head) + self.offset(ROPE_STEP)?).ok()?;
        }
        Some(hand)
    }
}
