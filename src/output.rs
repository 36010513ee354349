//! Files that appear whole or not at all, and never in place of a catalogue.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::catalogue;

/// The temporary files of outputs that are not yet finished.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of unfinished outputs, and then ends the process with `code`.
pub fn abandon_and_exit(code: i32) -> ! {
    let held = unfinished();
    held.iter().for_each(|path| _ = fs::remove_file(path));
    std::process::exit(code)
}

/// A destination for results. A regular file is replaced only by [`finish`](Self::finish); a pipe
/// or a device is written to directly. Errors name the destination.
#[derive(Debug)]
pub struct Output {
    name: String,
    file: BufWriter<File>,
    /// The temporary file, and the path that it will take.
    pending: Option<[PathBuf; 2]>,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> io::Result<Self> {
        Ok(Self::new("standard output".into(), io::stdout().as_fd().try_clone_to_owned()?.into(), None))
    }

    /// The file at `path`, or the one that it is a link to.
    pub fn create(path: &Path) -> io::Result<Self> {
        let name = path.display().to_string();
        let (file, pending) = open(path).map_err(|error| failure(&name, &error))?;
        Ok(Self::new(name, file, pending))
    }

    /// Writes a whole file.
    pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut output = Self::create(path)?;
        output.write_all(bytes)?;
        output.finish()
    }

    /// Makes a folder for outputs, and any above it.
    pub fn folder(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path).map_err(|error| failure(&format!("the folder {}", path.display()), &error))
    }

    fn new(name: String, file: File, pending: Option<[PathBuf; 2]>) -> Self {
        Self { name, file: BufWriter::with_capacity(1 << 16, file), pending }
    }

    /// Whether this is a regular file, rather than a stream.
    pub fn is_file(&self) -> bool {
        self.pending.is_some()
    }

    /// Puts everything on the disk, but not yet under its name.
    pub fn sync(&mut self) -> io::Result<()> {
        self.flush()?;
        self.pending
            .as_ref()
            .map_or(Ok(()), |_| self.file.get_ref().sync_all())
            .map_err(|error| failure(&self.name, &error))
    }

    /// Completes the output. One that is dropped instead leaves any earlier file as it was.
    pub fn finish(mut self) -> io::Result<()> {
        self.sync()?;
        self.pending
            .as_ref()
            .map_or(Ok(()), |[temporary, path]| fs::rename(temporary, path))
            .map_err(|error| failure(&self.name, &error))
    }
}

fn open(path: &Path) -> io::Result<(File, Option<[PathBuf; 2]>)> {
    if catalogue::is_catalogue(path) {
        return Err(io::Error::other("it is a catalogue, so choose another name"));
    }
    let companions =
        ["-journal", "-wal", "-shm"].into_iter().filter_map(|suffix| path.to_str()?.strip_suffix(suffix));
    if companions.map(Path::new).any(catalogue::is_catalogue) {
        return Err(io::Error::other("SQLite uses that name beside a catalogue, so choose another"));
    }
    let mut path = std::path::absolute(path)?;
    let existing = match fs::metadata(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    loop {
        // /dev/stdout and its like stand for an open file, even when that is a regular one.
        let folder = path.parent().unwrap_or(&path).to_owned();
        if existing.as_ref().is_some_and(|file| !file.is_file())
            || folder == Path::new("/dev/fd")
            || folder.starts_with("/proc")
        {
            return Ok((OpenOptions::new().append(true).open(&path)?, None));
        }
        let Ok(target) = fs::read_link(&path) else {
            let permissions = match existing {
                // Opening it shows that it may be replaced.
                Some(file) => OpenOptions::new().append(true).open(&path).map(|_| file.permissions())?,
                None => Permissions::from_mode(0o666),
            };
            let mut held = unfinished();
            let (file, temporary) = tempfile::Builder::new()
                .prefix(".tourcat-")
                .permissions(permissions)
                .tempfile_in(folder)?
                .keep()?;
            held.push(temporary.clone());
            return Ok((file, Some([temporary, path])));
        };
        path = folder.join(target);
    }
}

fn failure(name: &str, error: &io::Error) -> io::Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "writing there is not permitted".to_owned()
        }
        io::ErrorKind::AlreadyExists => "a file has that name".to_owned(),
        _ => error.to_string(),
    };
    io::Error::new(error.kind(), format!("cannot write {name}: {cause}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| failure(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| failure(&self.name, &error))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some([temporary, _]) = &self.pending {
            let _ = fs::remove_file(temporary);
            unfinished().retain(|path| path != temporary);
        }
    }
}
