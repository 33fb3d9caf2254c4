/// Something that runs with one configuration, and is started afresh when that changes.
pub struct Service<Config, Running> {
    /// Kept after a failure too, so that it is reported once.
    pub config: Option<Config>,
    pub running: Option<Running>,
}

impl<Config, Running> Default for Service<Config, Running> {
    fn default() -> Self {
        Self { config: None, running: None }
    }
}

impl<Config: PartialEq, Running> Service<Config, Running> {
    /// Stops whatever runs unless it is what is `wanted`. Returns whether there was any change.
    pub fn stop_unless(&mut self, wanted: Option<Config>) -> bool {
        let has_changed = self.config != wanted;
        if has_changed {
            *self = Self { config: wanted, running: None };
        }
        has_changed
    }
}
