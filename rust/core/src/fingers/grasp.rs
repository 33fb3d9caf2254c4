//! Closes a hand round something. Each joint in turn, from the knuckle outwards, bends until the digit touches.

use glam::{Quat, Vec3};

use super::joints::{INDEX, MIDDLE, THUMB};
use super::model::HandModel;
use super::pose::{Digit, HandPose};
use crate::math::Pose;

/// The signed distance from a point of the grip's space to what is held.
pub type Distance<'a> = &'a dyn Fn(Vec3) -> f32;

/// A joint's travel is tried in this many steps, each too short to pass through anything, and then bisected.
const STEPS: usize = 12;
const BISECTIONS: usize = 5;
/// Flesh gives by this many metres.
const GIVE: f32 = 0.004;
/// Half the palm's thickness, as a multiple of a finger's radius.
const PALM_THICKNESS: f32 = 1.6;
/// How far the hand may be drawn from its grip to lie on a thing: without turning, and at all.
const LONGEST_SLIDE: f32 = 0.04;
const LONGEST_MOVE: f32 = 0.2;

/// A fist round a bar of `radius` along the grip's Z axis, or round nothing.
pub fn round_bar(model: &HandModel, radius: Option<f32>) -> HandPose {
    let distance = |point: Vec3| radius.map_or(f32::MAX, |radius| point.truncate().length() - radius);
    let mut hand = Grasp { model, palm: model.palm, distance: &distance };
    // A bar that is too thick for this hand pushes the palm back.
    hand.palm.position += hand.back() * (-hand.palm_clearance() - GIVE).clamp(0.0, LONGEST_SLIDE);
    hand.close()
}

/// A hand on the thing that `distance` describes. `None` if the thing leaves it no room.
pub fn round(model: &HandModel, distance: Distance) -> Option<HandPose> {
    let at_grip = Grasp { model, palm: model.palm, distance };
    let mut slid = [at_grip.rested(LONGEST_SLIDE), Some(at_grip)].into_iter().flatten();
    let placed = slid.find(|hand| hand.has_room() && hand.faces_it());
    let placed = placed.or_else(|| at_grip.turned_to_surface()?.rested(LONGEST_MOVE).filter(Grasp::has_room));
    let placed = placed.filter(|hand| hand.palm.position.distance(model.palm.position) < LONGEST_MOVE);
    placed.map(|hand| hand.close())
}

#[derive(Clone, Copy)]
struct Grasp<'a> {
    model: &'a HandModel,
    palm: Pose,
    distance: Distance<'a>,
}

impl Grasp<'_> {
    /// Out of the back of the hand.
    fn back(&self) -> Vec3 {
        self.palm.rotation * Vec3::X
    }

    /// The place on the palm's skin where a handle lies, in the palm's space.
    fn hollow(&self) -> Vec3 {
        self.model.joints.grip_in_palm().position.with_x(-self.model.finger_radius() * PALM_THICKNESS)
    }

    fn distance_at(&self, in_palm: Vec3) -> f32 {
        (self.distance)(self.palm.to_world(in_palm))
    }

    /// The surface's outward normal near a point of the grip's space.
    fn normal_at(&self, point: Vec3) -> Option<Vec3> {
        let slope = |axis: Vec3| (self.distance)(point + axis * 0.005) - (self.distance)(point - axis * 0.005);
        Vec3::from(Vec3::AXES.map(slope)).try_normalize()
    }

    fn palm_clearance(&self) -> f32 {
        let joints = &self.model.joints;
        let along = |knuckle: Vec3| [0.0, 0.15, 0.3, 0.5, 0.7].map(|share| knuckle.lerp(joints.wrist, share));
        let points = joints.digits[INDEX..].iter().flat_map(|digit| along(digit[0]));
        let nearest = points.map(|point| self.distance_at(point)).fold(f32::MAX, f32::min);
        nearest - self.model.finger_radius() * PALM_THICKNESS
    }

    /// The most open pose in which a finger is clear of the thing. A gun's barrel may be in the way of a straight one.
    fn opening(&self, digit: usize) -> Option<Digit> {
        let poses = [0.0, 0.15, 0.3, 0.45, 0.6].map(|share| Digit::flat(digit).lerp(Digit::closed(digit), share));
        poses.into_iter().find(|&pose| self.clearance(digit, pose, 0, &[]) > -GIVE)
    }

    fn has_room(&self) -> bool {
        self.palm_clearance() > -GIVE
            && (INDEX..5).all(|digit| self.opening(digit).is_some())
            && Digit::open_thumbs().into_iter().any(|thumb| self.clearance(THUMB, thumb, 1, &[]) > -GIVE)
    }

    /// Whether the thing is in front of the palm, where the fingers will find it.
    fn faces_it(&self) -> bool {
        self.distance_at(self.hollow()) < 2.0 * self.model.finger_radius()
    }

    /// Slid along the palm's normal, by at most `limit`, until the palm lies on the thing.
    fn rested(mut self, limit: f32) -> Option<Self> {
        let (start, back) = (self.palm.position, self.back());
        // Coming in from behind, so that it can't end up inside or beyond the thing.
        let mut offset = limit;
        while offset >= -limit {
            self.palm.position = start + back * offset;
            let clearance = self.palm_clearance();
            if clearance < 1e-3 {
                return Some(self);
            }
            offset -= clearance;
        }
        None
    }

    /// With the hollow of the palm on the nearest part of the surface, and facing it.
    fn turned_to_surface(mut self) -> Option<Self> {
        // The very middle of a thing has no nearest surface.
        let places = [Vec3::ZERO, self.palm.to_world(self.hollow())];
        let (mut point, mut normal) = places.into_iter().find_map(|from| Some((from, self.normal_at(from)?)))?;
        // Deep inside, the normal is only roughly right.
        for _ in 0..3 {
            point -= normal * (self.distance)(point);
            normal = self.normal_at(point)?;
        }
        let rotation = Quat::from_rotation_arc(self.back(), normal) * self.palm.rotation;
        self.palm = Pose::new(point - rotation * self.hollow(), rotation);
        Some(self)
    }

    fn close(&self) -> HandPose {
        let mut digits: [Digit; 5] = std::array::from_fn(Digit::flat);
        for (digit, pose) in digits.iter_mut().enumerate().skip(INDEX) {
            *pose = self.close_digit(digit, self.opening(digit).unwrap_or(*pose), &[]);
        }
        // The thumb comes last, and lies on the fingers. It goes round the far side if it can.
        let fingers = [INDEX, MIDDLE].map(|digit| self.model.points(digit, digits[digit]));
        let overlap = |thumb: &Digit| (-self.clearance(THUMB, *thumb, 1, &fingers)).max(0.0);
        let start = Digit::open_thumbs().into_iter().min_by(|a, b| overlap(a).total_cmp(&overlap(b)));
        digits[THUMB] = self.close_digit(THUMB, start.unwrap_or(digits[THUMB]), &fingers);
        HandPose { palm: self.palm, digits }
    }

    fn close_digit(&self, digit: usize, mut pose: Digit, fingers: &[[Vec3; 4]]) -> Digit {
        let closed = Digit::closed(digit);
        for joint in 0..3 {
            // The thumb's first bone is part of the palm, and may press on the thing.
            let first_bone = if digit == THUMB { joint.max(1) } else { joint };
            let bent = |share: f32| {
                let mut bent = pose;
                // A thumb curls as it comes, or it would stop on the fingers while still straight.
                for moving in joint..if digit == THUMB { 3 } else { joint + 1 } {
                    bent.0[moving] = pose.0[moving].slerp(closed.0[moving], share);
                }
                bent
            };
            let clearance = |share| self.clearance(digit, bent(share), first_bone, fingers);
            // What already touches may slide, as long as it goes no deeper.
            let least = clearance(0.0).min(0.0) - 2e-4;
            let step = 1.0 / STEPS as f32;
            let mut share =
                (1..=STEPS).take_while(|&steps| clearance(steps as f32 * step) >= least).count() as f32 * step;
            for halvings in 1..=BISECTIONS {
                let further = (share + step / (1 << halvings) as f32).min(1.0);
                share = if clearance(further) >= least { further } else { share };
            }
            pose = bent(share);
        }
        pose
    }

    /// The least gap between a digit's skin, from `first_bone` on, and the thing or the other `fingers`.
    fn clearance(&self, digit: usize, pose: Digit, first_bone: usize, fingers: &[[Vec3; 4]]) -> f32 {
        let (points, radius) = (self.model.points(digit, pose), self.model.finger_radius());
        let gap = |point: Vec3| {
            let bones = fingers.iter().flat_map(|finger| finger.windows(2));
            bones.map(|bone| distance_to_bone(point, bone) - radius).fold(self.distance_at(point), f32::min)
        };
        let samples = |bone: &[Vec3]| [0.25, 0.5, 0.75, 1.0].map(|share| bone[0].lerp(bone[1], share));
        let thumb_knuckle = (digit == THUMB).then_some(points[1]);
        let samples = points[first_bone..].windows(2).flat_map(samples).chain(thumb_knuckle);
        samples.map(gap).fold(f32::MAX, f32::min) - radius
    }
}

fn distance_to_bone(point: Vec3, ends: &[Vec3]) -> f32 {
    let (offset, bone) = (point - ends[0], ends[1] - ends[0]);
    offset.distance(bone * (offset.dot(bone) / bone.length_squared()).clamp(0.0, 1.0))
}
