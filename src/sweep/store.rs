//! Where the bytes of layers are kept: in memory while there is room, and then on disk.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::rules::Overrun;

#[derive(Debug)]
pub struct Store {
    /// The most bytes to hold in memory.
    pub room: usize,
    held: Arc<AtomicUsize>,
    folder: PathBuf,
}

/// A file with no name, so that the system takes it back however the program ends.
#[derive(Debug)]
pub struct Scratch {
    file: File,
    len: AtomicU64,
}

/// A scratch file that is made when it is first needed.
pub type LazyScratch = Mutex<Option<Arc<Scratch>>>;

/// Some stored bytes.
#[derive(Debug)]
pub enum Chunk {
    InMemory { bytes: Box<[u8]>, held: Arc<AtomicUsize> },
    OnDisk { scratch: Arc<Scratch>, start: u64, len: usize },
}

impl Store {
    pub fn new(room: usize, folder: &Path) -> Self {
        Self { room, held: Arc::default(), folder: folder.into() }
    }

    pub fn keep(&self, bytes: &[u8], scratch: &LazyScratch) -> Result<Chunk, Overrun> {
        let fits = |held: usize| Some(held + bytes.len()).filter(|&held| held <= self.room);
        match self.held.try_update(Relaxed, Relaxed, fits) {
            Ok(_) => Ok(Chunk::InMemory { bytes: bytes.into(), held: self.held.clone() }),
            Err(_) => self.write(bytes, scratch).map_err(|error| self.failure(error)),
        }
    }

    fn write(&self, bytes: &[u8], scratch: &LazyScratch) -> io::Result<Chunk> {
        let scratch = match &mut *scratch.lock().expect("a panic ends the sweep") {
            Some(scratch) => scratch.clone(),
            none => none
                .insert(Scratch { file: tempfile::tempfile_in(&self.folder)?, len: 0.into() }.into())
                .clone(),
        };
        let start = scratch.len.fetch_add(bytes.len() as u64, Relaxed);
        scratch.file.write_all_at(bytes, start)?;
        Ok(Chunk::OnDisk { scratch, start, len: bytes.len() })
    }

    pub fn read<'a>(&self, chunk: &'a Chunk) -> Result<Cow<'a, [u8]>, Overrun> {
        match chunk {
            Chunk::InMemory { bytes, .. } => Ok(Cow::Borrowed(bytes)),
            Chunk::OnDisk { scratch, start, len } => {
                let mut bytes = vec![0; *len];
                scratch.file.read_exact_at(&mut bytes, *start).map_err(|error| self.failure(error))?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    fn failure(&self, error: io::Error) -> Overrun {
        Overrun::Scratch(format!("{}: {error}", self.folder.display()))
    }
}

impl Chunk {
    pub fn len(&self) -> usize {
        match self {
            Self::InMemory { bytes, .. } => bytes.len(),
            Self::OnDisk { len, .. } => *len,
        }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Self::InMemory { bytes, held } = self {
            held.fetch_sub(bytes.len(), Relaxed);
        }
    }
}
