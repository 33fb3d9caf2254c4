//! The order in which entities can enter a running game one at a time.

use crate::Level;
use crate::classes::Kind;

impl Level {
    /// First the scenery, which does nothing by itself. Then the rest, each after its targets, unless they form a loop.
    pub fn entering_order(&self) -> [Vec<usize>; 2] {
        let is_scenery = |&index: &usize| {
            let entity = &self.entities[index];
            let is_still = matches!(entity.kind, Kind::Illusion | Kind::Marker | Kind::PlayerStart | Kind::Water)
                || matches!(entity.kind, Kind::OmniLight | Kind::SpotLight | Kind::Sun);
            index == 0 || entity.is_fixed() || (is_still && !entity.is_replaced)
        };
        let mut is_placed: Vec<_> = (0..self.entities.len()).map(|index| is_scenery(&index)).collect();
        let mut rest = Vec::new();
        for first in 0..self.entities.len() {
            // A depth-first search. An entity is pushed again, as expanded, below its targets.
            let mut stack = vec![(first, false)];
            while let Some((index, is_expanded)) = stack.pop() {
                if is_expanded {
                    rest.push(index);
                } else if !std::mem::replace(&mut is_placed[index], true) {
                    stack.push((index, true));
                    stack.extend(self.targets_of(&self.entities[index]).map(|target| (target, false)));
                }
            }
        }
        [(0..self.entities.len()).filter(is_scenery).collect(), rest]
    }
}
