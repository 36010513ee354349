//! Where the bytes of layers are kept: in memory while there is room, and then on disk.
//!
//! They are kept in pages of one size, so that what one layer frees always fits the next. Pieces of
//! every size would leave the heap half holes.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::rules::Overrun;

const PAGE: usize = 1 << 15;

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

#[derive(Debug)]
enum Place {
    InMemory(Vec<u8>),
    OnDisk { scratch: Arc<Scratch>, start: u64 },
}

#[derive(Debug)]
struct Page {
    place: Place,
    /// What it adds to the store's `held` bytes.
    charge: usize,
    held: Arc<AtomicUsize>,
}

/// Some stored bytes, which begin at `start` in the first of their pages.
#[derive(Debug)]
pub struct Chunk {
    pages: Box<[Arc<Page>]>,
    start: usize,
    pub len: usize,
}

impl Store {
    pub fn new(room: usize, folder: &Path) -> Self {
        Self { room, held: Arc::default(), folder: folder.into() }
    }

    /// A chunk for each of some pieces. Neighbours share pages and `files`, so those are freed as the
    /// chunks are dropped in order.
    pub fn keep(&self, pieces: &[Vec<u8>], files: &[LazyScratch]) -> Result<Vec<Chunk>, Overrun> {
        let (mut left, mut pages) = (pieces.iter().map(Vec::len).sum::<usize>(), Vec::new());
        // The chunks themselves stay in memory, wherever their pages are.
        let overhead = 2 * size_of::<Chunk>() * (1 + pieces.len() / left.div_ceil(PAGE).max(1));
        let mut page = Vec::with_capacity(left.min(PAGE));
        for (number, mut piece) in pieces.iter().map(Vec::as_slice).enumerate() {
            while let Some(bytes @ [_, ..]) = piece.split_off(..piece.len().min(PAGE - page.len())) {
                page.extend_from_slice(bytes);
                left -= bytes.len();
                if page.len() == PAGE || left == 0 {
                    let full = std::mem::replace(&mut page, Vec::with_capacity(left.min(PAGE)));
                    pages
                        .push(self.page(full, overhead, &files[number * files.len() / pieces.len()])?.into());
                }
            }
        }
        let chunk = |end: &mut usize, len| {
            let start = std::mem::replace(end, *end + len);
            Some(Chunk { pages: pages[start / PAGE..end.div_ceil(PAGE)].into(), start: start % PAGE, len })
        };
        Ok(pieces.iter().map(Vec::len).scan(0, chunk).collect())
    }

    fn page(&self, bytes: Vec<u8>, overhead: usize, scratch: &LazyScratch) -> Result<Page, Overrun> {
        let fits = |held: usize| Some(held + bytes.len()).filter(|&held| held <= self.room);
        let (charge, place) = match self.held.try_update(Relaxed, Relaxed, fits) {
            Ok(_) => (overhead + bytes.len(), Place::InMemory(bytes)),
            Err(_) => {
                (overhead, Self::write(&bytes, scratch, &self.folder).map_err(|error| self.failure(error))?)
            }
        };
        self.held.fetch_add(overhead, Relaxed);
        Ok(Page { place, charge, held: self.held.clone() })
    }

    fn write(bytes: &[u8], scratch: &LazyScratch, folder: &Path) -> io::Result<Place> {
        let scratch = match &mut *scratch.lock().expect("a panic ends the sweep") {
            Some(scratch) => scratch.clone(),
            none => {
                none.insert(Scratch { file: tempfile::tempfile_in(folder)?, len: 0.into() }.into()).clone()
            }
        };
        let start = scratch.len.fetch_add(bytes.len() as u64, Relaxed);
        scratch.file.write_all_at(bytes, start)?;
        Ok(Place::OnDisk { scratch, start })
    }

    pub fn read<'a>(&self, chunk: &'a Chunk) -> Result<Cow<'a, [u8]>, Overrun> {
        if let [page] = &*chunk.pages
            && let Place::InMemory(bytes) = &page.place
        {
            return Ok(Cow::Borrowed(&bytes[chunk.start..][..chunk.len]));
        }
        let mut whole = vec![0; chunk.len];
        let (first, rest) = whole.split_at_mut(chunk.len.min(PAGE - chunk.start));
        let portions =
            [(chunk.start, first)].into_iter().chain(rest.chunks_mut(PAGE).map(|portion| (0, portion)));
        for (page, (skip, portion)) in chunk.pages.iter().zip(portions) {
            match &page.place {
                Place::InMemory(bytes) => portion.copy_from_slice(&bytes[skip..][..portion.len()]),
                Place::OnDisk { scratch, start } => scratch
                    .file
                    .read_exact_at(portion, start + skip as u64)
                    .map_err(|error| self.failure(error))?,
            }
        }
        Ok(Cow::Owned(whole))
    }

    fn failure(&self, error: io::Error) -> Overrun {
        Overrun::Scratch(format!("{}: {error}", self.folder.display()))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.held.fetch_sub(self.charge, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_read_back_across_pages_in_memory_and_on_disk() {
        let (folder, files) = (tempfile::tempdir().unwrap(), <[LazyScratch; 2]>::default());
        let piece = |len: usize| Vec::from_iter((len..2 * len).map(|number| (number % 251) as u8));
        let pieces = [0, 5, PAGE - 5, 0, 1, 3 * PAGE, PAGE, 7, 0].map(piece);
        let store = Store::new(5 * PAGE / 2, folder.path());
        let chunks = store.keep(&pieces, &files).unwrap();
        assert!(chunks.iter().map(|chunk| store.read(chunk).unwrap()).eq(pieces));
        assert!(store.held.load(Relaxed) > 2 * PAGE && files[1].lock().unwrap().is_some());
        drop(chunks);
        assert_eq!(store.held.load(Relaxed), 0);
    }
}
