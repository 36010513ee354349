//! A ledger's files: `question.csv`, and the rows in each `parts*.csv` beside it.
//!
//! Each shard appends to a file of its own, since appending to one file is not atomic on every shared
//! disk. A crash can then tear only the last line of a file.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::LedgerError;
use super::row::{COLUMNS, Row};
use crate::count::By;
use crate::search::Shard;

const QUESTION: &str = "question.csv";
const OF_THE_PLAN: [&str; 4] = ["order", "cut", "near_moves", "parts"];

/// Named values, in order.
pub type Fields = Vec<(String, String)>;

pub struct Folder {
    path: PathBuf,
    /// The text that every row's check begins with.
    question: String,
    by: Option<By>,
}

fn at(path: &Path) -> impl Fn(io::Error) -> LedgerError {
    |cause| LedgerError::File(path.into(), cause)
}

fn to_csv<Record: IntoIterator<Item: AsRef<[u8]>>>(records: impl IntoIterator<Item = Record>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.into_iter().for_each(|record| writer.write_record(record).expect("memory takes any write"));
    writer.into_inner().expect("memory takes any write")
}

/// The question in a folder, if it has one yet.
pub fn question(folder: &Path) -> Result<Option<Fields>, LedgerError> {
    let path = folder.join(QUESTION);
    match fs::File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => {
            let fields = csv::Reader::from_reader(file.map_err(at(&path))?)
                .into_deserialize()
                .collect::<Result<_, _>>();
            fields.map(Some).map_err(|error| at(&path)(error.into()))
        }
    }
}

impl Folder {
    /// Fails if the folder has a ledger with other `fields`.
    pub fn open(path: &Path, fields: &Fields, by: Option<By>) -> Result<Self, LedgerError> {
        let value = |fields: &Fields, name: &str| {
            fields.iter().find(|field| field.0 == name).map_or("none".into(), |field| field.1.clone())
        };
        let recorded = question(path)?;
        // The family's own fields are blamed first, since those of the plan follow from them.
        let mut names = Vec::from_iter(recorded.iter().flat_map(|recorded| fields.iter().chain(recorded)));
        names.sort_by_key(|(name, _)| OF_THE_PLAN.contains(&name.as_str()));
        for (name, _) in names {
            let [theirs, ours] =
                [recorded.as_ref().unwrap_or(fields), fields].map(|fields| value(fields, name));
            if theirs != ours {
                return Err(LedgerError::OtherQuestion {
                    folder: path.into(),
                    field: name.clone(),
                    theirs,
                    ours,
                });
            }
        }
        let question = fields.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        Ok(Self { path: path.into(), question, by })
    }

    /// Writes the question, unless it is there. Of processes that race to, one wins, and the others must agree with it.
    pub fn begin(&self, fields: &Fields) -> Result<(), LedgerError> {
        let write = || {
            fs::create_dir_all(&self.path)?;
            let mut file = tempfile::Builder::new()
                .permissions(fs::Permissions::from_mode(0o666))
                .tempfile_in(&self.path)?;
            let records = fields.iter().map(|(name, value)| [name.as_str(), value]);
            file.write_all(&to_csv([["field", "value"]].into_iter().chain(records)))?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(self.path.join(QUESTION)) {
                Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
                _ => Ok(()),
            }
        };
        if question(&self.path)?.is_none() {
            write().map_err(at(&self.path))?;
        }
        Self::open(&self.path, fields, self.by).map(drop)
    }

    pub fn rows(&self) -> Result<Vec<Row>, LedgerError> {
        let mut paths: Vec<PathBuf> = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .map_err(at(&self.path))?,
        };
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.starts_with("parts") && name.ends_with(".csv")
        });
        paths.sort();
        let mut rows = Vec::new();
        for path in paths {
            let bytes = fs::read(&path).map_err(at(&path))?;
            match self.parse(&bytes, &path) {
                Ok((more, len)) if len == bytes.len() => rows.extend(more),
                // With no question to show that the file is this ledger's, it is not to be mended.
                _ if question(&self.path)?.is_none() => return Err(LedgerError::NoQuestion(path)),
                torn => rows.extend(torn?.0),
            }
        }
        Ok(rows)
    }

    /// The rows of a file, and its length less any torn last line.
    fn parse(&self, bytes: &[u8], path: &Path) -> Result<(Vec<Row>, usize), LedgerError> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
        let (mut rows, mut fields) = (Vec::new(), csv::ByteRecord::new());
        while reader.read_byte_record(&mut fields).map_err(|error| at(path)(error.into()))? {
            let line =
                bytes[..reader.position().byte() as usize].trim_ascii_end().split(|&byte| byte == b'\n');
            let place = format!("{}, line {}", path.display(), line.count());
            let text = csv::StringRecord::from_byte_record_lossy(fields.clone());
            match Row::read(&text, place.clone(), &self.question, self.by) {
                Some(row) => rows.push(row),
                None if text.iter().eq(COLUMNS) || text.as_slice().is_empty() => {}
                None if reader.position().byte() as usize == bytes.len() && !bytes.ends_with(b"\n") => {
                    return Ok((
                        rows,
                        bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1),
                    ));
                }
                None => return Err(LedgerError::Altered(place)),
            }
        }
        Ok((rows, bytes.len()))
    }

    /// Puts some rows on the disk.
    pub fn append(&self, shard: Option<Shard>, rows: &[Row]) -> Result<(), LedgerError> {
        let name = shard
            .map_or("parts.csv".into(), |shard| format!("parts-{}-of-{}.csv", shard.index(), shard.parts()));
        let (path, mut bytes) = (self.path.join(name), Vec::new());
        let mut file =
            OpenOptions::new().read(true).append(true).create(true).open(&path).map_err(at(&path))?;
        // The lock only guards against the same shard being run twice at once, and some shared disks have none.
        let _ = file.lock();
        file.read_to_end(&mut bytes).map_err(at(&path))?;
        let whole = &bytes[..self.parse(&bytes, &path)?.1];
        let mut text = match whole.last() {
            None => to_csv([COLUMNS]),
            Some(b'\n') => Vec::new(),
            Some(_) => b"\n".into(),
        };
        text.extend(to_csv(rows.iter().map(|row| row.fields(&self.question))));
        file.set_len(whole.len() as u64)
            .and_then(|()| file.write_all(&text))
            .and_then(|()| file.sync_all())
            .map_err(at(&path))
    }
}
