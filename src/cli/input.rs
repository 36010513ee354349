//! Reads users' files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::words::bytes;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// The text of a file of at most `limit` bytes: UTF-8, or UTF-16 after a byte order mark.
pub fn read_text(path: &Path, limit: u64) -> anyhow::Result<String> {
    let read = || -> anyhow::Result<String> {
        let too_long = || format!("it is longer than the limit of {}", bytes(limit as f64));
        let source: Box<dyn Read> = if path == Path::new(STDIN) {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            ensure!(file.metadata()?.len() <= limit, too_long());
            Box::new(file)
        };
        let mut content = Vec::new();
        ensure!(source.take(limit + 1).read_to_end(&mut content)? as u64 <= limit, too_long());
        Ok(encoding_rs::UTF_8.decode(&content).0.into_owned())
    };
    read().with_context(|| format!("cannot read {}", name(path)))
}

/// The text of a file of tours. The limit is some five million tours of the chessboard.
pub fn read_tours(path: &Path) -> anyhow::Result<String> {
    let text = read_text(path, 1_000_000_000)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if path == Path::new(STDIN) { "standard input".into() } else { path.display().to_string() }
}
