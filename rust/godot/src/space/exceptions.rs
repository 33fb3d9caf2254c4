//! The collision exceptions that a game has made between the player and other bodies. Queries know nothing of them.

use godot::classes::{PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

use crate::support::Weak;

/// A body's own exceptions are read again after this many ticks.
const REREAD_TICKS: u32 = 8;

/// What is known of one body that the player has met.
struct Met {
    rid: Rid,
    node: Weak<PhysicsBody3D>,
    excepts_player: bool,
    /// Its list names a freed body, for which Godot logs an error at each reading. So it is read only once.
    is_stale: bool,
}

pub struct GameExceptions {
    player: Gd<PhysicsBody3D>,
    /// Made on the player.
    own: Vec<(Rid, Weak<Node>)>,
    /// Those in the player's list that the core asked for, and the game did not.
    borrowed: Vec<(Rid, Weak<Node>)>,
    met: Vec<Met>,
    ticks: u32,
}

impl GameExceptions {
    pub fn of(player: Gd<PhysicsBody3D>) -> Self {
        Self { player, own: Vec::new(), borrowed: Vec::new(), met: Vec::new(), ticks: 0 }
    }

    pub fn rids(&self) -> impl Iterator<Item = Rid> {
        let theirs = self.met.iter().filter(|met| met.excepts_player).map(|met| met.rid);
        self.own.iter().map(|(rid, _)| *rid).chain(theirs)
    }

    /// To be called once a tick.
    pub fn refresh(&mut self) {
        // Godot keeps the exception for a freed body, and logs an error each time that it lists it.
        for (rid, _) in self.own.iter().chain(&self.borrowed).filter(|(_, node)| node.as_ref().is_none()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(self.player.get_rid(), *rid);
        }
        self.own.clear();
        let bodies = listed(&mut self.player).flatten().map(|body| (body.get_rid(), Weak::to(Some(&body.upcast()))));
        self.own.extend(bodies.filter(|(rid, _)| !self.borrowed.iter().any(|(borrowed, _)| borrowed == rid)));

        self.ticks = (self.ticks + 1) % REREAD_TICKS;
        let (player, forgets) = (&self.player, self.ticks == 0);
        self.met.retain_mut(|met| {
            if met.excepts_player && !met.is_stale {
                met.read(player);
            }
            if met.excepts_player || met.is_stale { met.node.as_ref().is_some() } else { !forgets }
        });
    }

    /// Adds or removes an exception of the core's, leaving any that the game has made for the same body.
    pub fn borrow_for_core(&mut self, rid: Rid, passes: bool) {
        let (mut server, player) = (PhysicsServer3D::singleton(), self.player.get_rid());
        let known = self.borrowed.iter().position(|(borrowed, _)| *borrowed == rid);
        if let Some(index) = known.filter(|_| !passes) {
            self.borrowed.swap_remove(index);
            server.body_remove_collision_exception(player, rid);
        } else if passes && known.is_none() && !self.own.iter().any(|(own, _)| *own == rid) {
            // A body that a script has freed in this tick has no state.
            let Some(node) = server.body_get_direct_state(rid).and_then(|_| owner_of(rid)) else { return };
            self.borrowed.push((rid, Weak::to(Some(&node))));
            server.body_add_collision_exception(player, rid);
        }
    }

    /// Returns whether this body has just turned out to have an exception for the player.
    pub fn meet(&mut self, rid: Rid) -> bool {
        if self.met.iter().any(|met| met.rid == rid) {
            return false;
        }
        let node = owner_of(rid).and_then(|node| node.try_cast().ok());
        let mut met = Met { rid, node: Weak::to(node.as_ref()), excepts_player: false, is_stale: false };
        met.read(&self.player);
        let excepts_player = met.excepts_player;
        self.met.push(met);
        excepts_player
    }
}

impl Drop for GameExceptions {
    fn drop(&mut self) {
        if self.player.is_instance_valid() {
            for (rid, _) in &self.borrowed {
                PhysicsServer3D::singleton().body_remove_collision_exception(self.player.get_rid(), *rid);
            }
        }
    }
}

fn owner_of(rid: Rid) -> Option<Gd<Node>> {
    let id = PhysicsServer3D::singleton().body_get_object_instance_id(rid);
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}

impl Met {
    fn read(&mut self, player: &Gd<PhysicsBody3D>) {
        self.excepts_player = false;
        for body in self.node.as_mut().into_iter().flat_map(listed) {
            self.is_stale |= body.is_none();
            self.excepts_player |= body.as_ref() == Some(player);
        }
    }
}

/// `None` stands for a body that has no node.
fn listed(body: &mut Gd<PhysicsBody3D>) -> impl Iterator<Item = Option<Gd<PhysicsBody3D>>> + use<> {
    // Untyped, since gdext's typed array panics at a null.
    let list = body.get_collision_exceptions().upcast_any_array();
    (0..list.len()).map(move |index| list.at(index).try_to().ok())
}
