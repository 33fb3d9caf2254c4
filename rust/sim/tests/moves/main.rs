//! Slides, glides and the arm jump on Rapier alone: wide sweeps of bodies and speeds, which the scenarios have no
//! time for. All motion here is synthetic.

mod arm_jump;
mod flight;
mod person;
mod sliding;
mod wings;
