//! Where each enemy of a crowd is, as a cubic in time.
//!
//! A calm enemy between two knots needs no work at all in a tick: it coasts, and is placed when it is drawn or asked for.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The coefficients, lowest power first, of the feet and, as W, the walk cycle.
    curve: [Vec4; 4],
    /// The last three numbers of `INSTANCE_CUSTOM`, as Y, Z and W.
    pub custom: Vec4,
    /// It faces this way plus `follows` times its velocity, so that drawing needs no branch.
    facing: Vec2,
    follows: f32,
}

impl Motion {
    /// In a straight line, for one tick. `cycle` is how far through its walk cycle it is, and how fast that turns.
    pub fn straight(feet: Vec3, velocity: Vec3, facing: Vec3, cycle: [f32; 2], custom: Vec4) -> Self {
        let curve = [feet.extend(cycle[0]), velocity.extend(cycle[1]), Vec4::ZERO, Vec4::ZERO];
        Self { curve, custom, facing: facing.xz(), follows: 0.0 }
    }

    /// Adds the terms of the second and third powers, and faces along the curve.
    pub fn bend(&mut self, terms: [Vec3; 2]) {
        [self.curve[2], self.curve[3]] = terms.map(|term| term.extend(0.0));
        (self.facing, self.follows) = (Vec2::ZERO, 1.0);
    }

    pub fn is_coasting(&self) -> bool {
        self.follows != 0.0
    }

    /// The feet and, as W, the walk cycles gone by.
    #[inline(always)]
    pub fn at(&self, seconds: f32) -> Vec4 {
        let [place, velocity, square, cubic] = self.curve;
        place + (velocity + (square + cubic * seconds) * seconds) * seconds
    }

    #[inline(always)]
    pub fn feet(&self, seconds: f32) -> Vec3 {
        self.at(seconds).xyz()
    }

    #[inline(always)]
    pub fn velocity(&self, seconds: f32) -> Vec3 {
        let [_, velocity, square, cubic] = self.curve;
        (velocity + (square + square + cubic * (3.0 * seconds)) * seconds).xyz()
    }

    /// A unit vector, as X and Z.
    #[inline(always)]
    pub fn facing(&self, seconds: f32) -> Vec2 {
        (self.facing + self.velocity(seconds).xz() * self.follows).normalize()
    }
}

/// The part after the point of a number that is above -1. `fract` is a library call on plain x86-64.
#[inline(always)]
pub fn wrap(cycles: f32) -> f32 {
    let cycles = cycles + 1.0;
    cycles - cycles as i32 as f32
}
