//! Node groups through which Freerun's parts find each other. Users' scenes hold these names.

/// Every `FreerunPlayer`.
pub const PLAYERS: &str = "freerun_players";
/// Markers where a player may start.
pub const PLAYER_STARTS: &str = "freerun_player_starts";
/// Nodes whose `hear_noise(position, radius)` is called for each noise that a player makes.
pub const LISTENERS: &str = "freerun_listeners";
/// Bodies that a hand can grip anywhere.
pub const CLIMBABLE: &str = "freerun_climbable";
/// Bodies that a hook bounces off.
pub const NO_HOOK: &str = "freerun_no_hook";
/// Bodies that a hand never picks up.
pub const NO_GRAB: &str = "freerun_no_grab";
/// Bodies whose walls can't be run.
pub const NO_WALL_RUN: &str = "freerun_no_wall_run";
/// Areas that the player swims in.
pub const WATER: &str = "freerun_water";
/// Every `FreerunMenu`.
pub const MENUS: &str = "freerun_menus";
/// Nodes whose `menu_added(menu)` is called when a menu is ready, so that they can add their tabs.
pub const MENU_EXTENSIONS: &str = "freerun_menu_extensions";
