/// Which collision layers mean what.
#[derive(Clone, Copy, Default)]
pub struct Masks {
    pub solid: u32,
    pub hook: u32,
    pub wall_run: u32,
    pub climb: u32,
    pub grab: u32,
}
