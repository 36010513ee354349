//! Whether a catalogue will fit the machine.

use std::path::Path;

use super::Error;
use super::recorder::Recorder;
use crate::family::Family;
use crate::machine;

/// How many tours the machine has room for, in memory and in the file at `path`.
pub(super) struct Capacity {
    family: String,
    /// For each resource, the bytes that a tour takes and the bytes that are free.
    limits: Vec<(&'static str, usize, u64)>,
}

impl Capacity {
    pub fn new(family: &Family, path: Option<&Path>) -> Self {
        let mut limits = Vec::new();
        if let Some(path) = path {
            let folder = std::path::absolute(path).ok().and_then(|path| machine::free_disk(path.parent()?));
            let reused = path.metadata().map_or(0, |file| file.len());
            let row = family.board().cells().map(|cell| cell.to_string().len() + 1).sum::<usize>() + 130;
            limits.extend(folder.map(|free| ("disk", row, free + reused)));
        }
        limits.push(("memory", Recorder::new(family).width, machine::spare_memory()));
        Self { family: family.to_string(), limits }
    }

    /// Refuses a number of tours that is too many even if it is `doubt` times the truth.
    pub fn check(&self, tours: f64, doubt: f64) -> Result<(), Error> {
        match self.limits.iter().find(|&&(_, each, free)| tours / doubt * each as f64 > free as f64) {
            Some(&(resource, each, free)) => Err(Error::TooBig {
                family: self.family.clone(),
                tours,
                resource,
                needed: tours * each as f64,
                free,
            }),
            None => Ok(()),
        }
    }
}
