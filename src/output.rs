//! Files that appear whole or not at all, and never in place of a database.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary files of outputs that are not yet finished.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files of unfinished outputs, for a process that is about to end. No more
/// are made while the result is held.
pub fn abandon() -> impl Sized {
    let held = unfinished();
    held.iter().for_each(|path| _ = fs::remove_file(path));
    held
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

    /// Writes files whose names the user did not choose, each with its text and a mark. A file that is
    /// already there must have that mark, which shows that we wrote it. All are replaced, or none.
    pub fn save_all<'a>(files: impl IntoIterator<Item = (PathBuf, &'a str, &'a str)>) -> io::Result<()> {
        let written = |(path, text, mark): (PathBuf, &str, &str)| {
            Self::require_ours(&path, |file| {
                Ok(io::read_to_string(file).is_ok_and(|old| old.contains(mark)))
            })?;
            path.parent().map_or(Ok(()), Self::folder)?;
            let mut output = Self::create(&path)?;
            output.write_all(text.as_bytes()).and_then(|()| output.sync()).map(|()| output)
        };
        let outputs: Vec<Self> = files.into_iter().map(written).collect::<Result<_, _>>()?;
        outputs.into_iter().try_for_each(Self::finish)
    }

    /// Fails if there is a file at `path`, unless `is_ours` finds that tourcat wrote it.
    pub fn require_ours(path: &Path, is_ours: impl FnOnce(File) -> io::Result<bool>) -> io::Result<()> {
        let cause = match path.is_file().then(|| File::open(path).and_then(is_ours)) {
            None | Some(Ok(true)) => return Ok(()),
            Some(Ok(false)) => io::Error::other(
                "the file there is not one that tourcat wrote, so move it away or choose another folder",
            ),
            Some(Err(error)) => error,
        };
        Err(failure(&path.display().to_string(), &cause))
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
    if is_database(path) {
        return Err(io::Error::other("it is a catalogue or another SQLite database, so choose another name"));
    }
    let companions =
        ["-journal", "-wal", "-shm"].into_iter().filter_map(|suffix| path.to_str()?.strip_suffix(suffix));
    if companions.map(Path::new).any(is_database) {
        return Err(io::Error::other("SQLite uses that name beside a database, so choose another"));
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
            // Opening it shows that it may be replaced.
            existing.as_ref().map(|_| OpenOptions::new().append(true).open(&path)).transpose()?;
            let mut held = unfinished();
            let temporary = tempfile::Builder::new()
                .prefix(".tourcat-")
                .permissions(Permissions::from_mode(if existing.is_some() { 0o600 } else { 0o666 }))
                .tempfile_in(folder)?;
            existing.map_or(Ok(()), |earlier| inherit(temporary.as_file(), &earlier))?;
            let (file, temporary) = temporary.keep()?;
            held.push(temporary.clone());
            return Ok((file, Some([temporary, path])));
        };
        path = folder.join(target);
    }
}

/// Gives a file the group and mode of the one that it will replace, and its owner if that is allowed.
fn inherit(file: &File, earlier: &Metadata) -> io::Result<()> {
    if file.metadata()?.gid() != earlier.gid() {
        fchown(file, None, Some(earlier.gid())).map_err(|_| {
            io::Error::other("you are not in its group, which it would lose, so choose another name")
        })?;
    }
    let _ = fchown(file, Some(earlier.uid()), None);
    file.set_permissions(earlier.permissions())
}

fn is_database(path: &Path) -> bool {
    let mut header = [0; 16];
    // Opening a pipe would wait for a writer.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header == *b"SQLite format 3\0"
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
