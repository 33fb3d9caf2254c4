//! Water, wind and jump pads. Each node posts its volume on a board, from which players and props read it.

mod board;
mod gizmo;
mod host;
mod nearby;
mod overrides;
mod pad;
mod props;
mod reader;
mod water;
mod wind;

pub use self::nearby::NearbyVolumes;
pub use self::pad::FreerunPad;
pub use self::props::tell_of_launch;
pub use self::water::FreerunWater;
pub use self::wind::FreerunWind;
