//! Reads users' files.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, ensure};

use tourcat::machine;
use tourcat::table::printable;
use tourcat::words::bytes;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// The device and inode of each regular file that has been read.
static READ: Mutex<Vec<[u64; 2]>> = Mutex::new(Vec::new());

fn identity(file: &Metadata) -> Option<[u64; 2]> {
    file.is_file().then(|| [file.dev(), file.ino()])
}

/// Whether the file at `path` has been read, under any name.
pub fn was_read(path: &Path) -> bool {
    let file = path.metadata().ok().as_ref().and_then(identity);
    file.is_some_and(|file| READ.lock().is_ok_and(|read| read.contains(&file)))
}

/// The text of a file of at most `limit` bytes: UTF-8, or UTF-16 after a byte order mark.
pub fn read_text(path: &Path, limit: u64) -> anyhow::Result<String> {
    let read = || -> anyhow::Result<String> {
        let too_long = || format!("it is longer than the limit of {}", bytes(limit as f64));
        let file = if path == Path::new(STDIN) {
            io::stdin().as_fd().try_clone_to_owned()?.into()
        } else {
            File::open(path)?
        };
        let metadata = file.metadata()?;
        READ.lock().iter_mut().for_each(|read| read.extend(identity(&metadata)));
        ensure!(metadata.len() <= limit, too_long());
        let mut content = Vec::new();
        ensure!(file.take(limit + 1).read_to_end(&mut content)? as u64 <= limit, too_long());
        machine::require_memory(content.len())?;
        Ok(encoding_rs::UTF_8.decode(&content).0.into_owned())
    };
    read().with_context(|| format!("cannot read {}", name(path)))
}

/// The text of a file of tours. The limit is some five million tours of the chessboard.
pub fn read_tours(path: &Path) -> anyhow::Result<String> {
    read_lines(path, 1_000_000_000)
}

/// The text of a file whose lines may end as on old Macs.
pub fn read_lines(path: &Path, limit: u64) -> anyhow::Result<String> {
    let text = read_text(path, limit)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if path == Path::new(STDIN) { "standard input".into() } else { printable(&path.to_string_lossy()).into() }
}
