//! Where along their edges a taut rope pulls its bends: to wherever its path is shortest.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::bend::Bend;

/// This many bends nearest the hand slide. The friction of their turns holds any beyond them.
pub const MAX_SLIDING: usize = 12;
const ITERATIONS: usize = 3;

/// How far each of `bends` should move along its edge, on a rope that runs from `from` to `to`.
///
/// It is Weiszfeld's iteration: each stretch is a spring whose stiffness is one over its length. Bends that are
/// close together must move as one, so each round solves for all of them at once, by the Thomas algorithm.
pub fn shortest(from: Vec3, bends: &[Bend], to: Vec3) -> ArrayVec<f32, MAX_SLIDING> {
    let mut slides: ArrayVec<f32, MAX_SLIDING> = bends.iter().map(|_| 0.0).collect();
    for _ in 0..ITERATIONS {
        let place = |index: usize| bends[index].point + bends[index].edge * slides[index];
        // Forward elimination. Each row gives a bend's move as an offset plus a coupling to the next bend's move.
        let mut rows = ArrayVec::<(f32, f32), MAX_SLIDING>::new();
        for (index, bend) in bends.iter().enumerate() {
            let before = index.checked_sub(1).map_or(from, place) - place(index);
            let after = if index + 1 < bends.len() { place(index + 1) } else { to } - place(index);
            let [back, ahead] = [before, after].map(|stretch| stretch.length().max(1e-3).recip());
            let lower = index.checked_sub(1).map_or(0.0, |other| back * bend.edge.dot(bends[other].edge));
            let upper = bends.get(index + 1).map_or(0.0, |other| ahead * bend.edge.dot(other.edge));
            let (coupling, offset) = rows.last().copied().unwrap_or_default();
            let pivot = (back + ahead - lower * coupling).max(1e-6);
            rows.push((upper / pivot, (bend.edge.dot(before * back + after * ahead) + lower * offset) / pivot));
        }
        // Back substitution.
        let mut next = 0.0;
        for (slide, (coupling, offset)) in slides.iter_mut().zip(rows).rev() {
            next = offset + coupling * next;
            *slide += next;
        }
    }
    slides
}
