//! Seats, which carry the player with a vehicle.

use freerun_core::moves::SeatPlace;
use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use crate::player::node::FreerunPlayer;
use crate::space::bodies;
use crate::support::{Weak, ancestor, refuse};

#[godot_api(secondary)]
impl FreerunPlayer {
    /// Puts the feet at `seat`, facing along its -Z, with the eyes `eye_height` metres above it, and carries the
    /// player with that node in the `seated` state. The view turns with it, and with `tilt` it pitches and rolls too.
    /// The player passes through the physics body that the seat is, or is below.
    #[func]
    fn sit(
        &mut self,
        seat: Option<Gd<Node3D>>,
        #[opt(default = 1.2)] eye_height: f32,
        #[opt(default = false)] tilt: bool,
    ) {
        let this = self.base().clone().upcast::<Node>();
        let seat = match seat {
            Some(seat) if !seat.is_inside_tree() => Err("the seat is not in the scene tree".into()),
            Some(seat) if this == seat.clone().upcast() || this.is_ancestor_of(&seat) => {
                Err("the seat is part of the player".into())
            }
            Some(_) if !(0.0..=100.0).contains(&eye_height) => {
                Err(format!("{eye_height} is not an eye height from 0 to 100 m"))
            }
            seat => seat.ok_or(String::from("the seat is null")),
        };
        match seat {
            Ok(seat) => {
                let vehicle =
                    seat.clone().try_cast::<PhysicsBody3D>().ok().or_else(|| ancestor(&seat.clone().upcast()));
                let vehicle = vehicle.map(|vehicle| bodies::id_of(&vehicle.upcast()));
                self.core.set_seat(Some(SeatPlace {
                    seat: bodies::id_of_node(&seat),
                    vehicle,
                    eye_height,
                    tilts: tilt,
                }));
                self.seat = Weak::to(Some(&seat));
                self.announce_events();
            }
            Err(why) => refuse(&this, "sit", why),
        }
    }

    /// Leaves the seat, with its velocity. A teleport, a launch, [method take_control] and freeing the seat do too.
    #[func]
    fn stand_up(&mut self) {
        self.core.set_seat(None);
    }

    /// The node that the player sits on, or null.
    #[func]
    pub(crate) fn get_seat(&self) -> Option<Gd<Node3D>> {
        self.core.seat().and_then(|_| self.seat.get())
    }
}
