//! How long work reports on itself without knowing of terminals.

/// A watcher of long work. `()` watches nothing.
pub trait Progress: Sync {
    /// A new stage begins, of about `total` steps.
    fn begin(&self, _stage: &'static str, _total: u64) {}

    /// So many more steps of the current stage are done.
    fn advance(&self, _steps: u64) {}

    /// Work begins that must be undone rather than cut short. Until the guard is dropped, the work
    /// asks whether it is [`interrupted`](Self::interrupted).
    fn undoable(&self) -> Box<dyn std::any::Any> {
        Box::new(())
    }

    /// Whether the user has asked for the work to be undone.
    fn interrupted(&self) -> bool {
        false
    }
}

impl Progress for () {}
