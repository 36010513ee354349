//! A long count that is recorded part by part, so that it can be resumed, shared out and checked.
//! `docs/ledgers.md` defines the parts and the files.

mod folder;
mod row;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use folder::{Fields, Folder};
use row::Row;
pub use row::Subtotal;

use super::census::Scale;
use super::{By, CountError, Counter, Estimate, Method, question, sweeping};
use crate::family::Family;
use crate::graph::{Graph, Vertex};
use crate::random::Random;
use crate::search::Shard;
use crate::sweep::{Census, Cost, Errand, Overrun, Part, Plan, Sequel, Trunk, Weights};
use crate::words::join;

const FORMAT: &str = "1";

/// The parts must not depend on the memory, and every shard has to make the trunks again.
const TRUNK: Trunk = Trunk::Short;

/// Why a ledger cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum LedgerError {
    #[error(transparent)]
    Count(#[from] CountError),
    #[error("a ledger records a single sweep, so it cannot take {0}")]
    NotOneSweep(&'static str),
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error("{} is the ledger of another question: its {field} is {theirs}, and this count's is {ours}", folder.display())]
    OtherQuestion { folder: PathBuf, field: String, theirs: String, ours: String },
    #[error("{} is not of this count, and has no question.csv beside it to say whose it is", .0.display())]
    NoQuestion(PathBuf),
    #[error("{0} has been altered, or is no row of this ledger")]
    Altered(String),
    #[error("{0} conflicts with other rows for the same parts")]
    Conflict(String),
    #[error("{} has no rows to recheck", .0.display())]
    Empty(PathBuf),
    #[error("{row} differs: it has {recorded} diagrams, and the recheck finds {found}{}", if recorded == found { " in other classes" } else { "" })]
    Differs { row: String, recorded: String, found: String },
}

/// How far a count has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Every part is recorded, and this is their sum.
    Whole(Subtotal),
    /// So many of the parts are not.
    #[allow(missing_docs)]
    Unfinished { left: usize, of: usize },
}

/// A count with its ledger.
///
/// ```
/// use tourcat::count::{Counter, Ledger, Standing};
/// let folder = tempfile::tempdir()?;
/// let ledger = Ledger::open(folder.path(), &tourcat::Family::jelliss(), None, Counter::default())?;
/// ledger.work(Some("0/2".parse()?))?;
/// assert!(matches!(ledger.standing()?, Standing::Unfinished { .. }));
/// ledger.work(None)?;
/// assert!(matches!(ledger.standing()?, Standing::Whole(total) if total.diagrams == 9862u32.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ledger<'a> {
    counter: Counter<'a>,
    path: PathBuf,
    folder: Folder,
    fields: Fields,
    plan: Plan,
    census: Option<(Family, Scale)>,
    job: String,
}

/// What a ledger is about, apart from its plan.
struct Subject<'a> {
    fields: Vec<(&'static str, Option<String>)>,
    /// The name of each vertex but a hub.
    name: &'a dyn Fn(Vertex) -> Option<String>,
    census: Option<(Family, Scale)>,
    job: String,
}

impl<'a> Ledger<'a> {
    /// The ledger at `path` for a family's total, or for its census. Nothing is written until there is [`work`](Self::work).
    pub fn open(
        path: &Path,
        family: &Family,
        by: Option<By>,
        mut counter: Counter<'a>,
    ) -> Result<Self, LedgerError> {
        let several = [
            (counter.distinct, "a count of distinct tours"),
            (family.symmetric().is_some() || family.pattern().is_some(), "a required symmetry or pattern"),
            (by == Some(By::Start), "a census by start"),
            (counter.method == Some(Method::Search), "a search"),
            (family.board().cell_count() == 1, "a board of one cell"),
        ];
        several
            .into_iter()
            .find(|&(is_asked, _)| is_asked)
            .map_or(Ok(()), |(_, what)| Err(LedgerError::NotOneSweep(what)))?;
        let recorded = folder::question(path)?.into_iter().flatten().find(|(name, _)| name == "sweep");
        counter.direction = counter.direction.or(recorded.and_then(|(_, direction)| direction.parse().ok()));
        counter.admit(family)?;
        let scale = by.map(|by| Scale::new(family, by).ok_or(CountError::NoNets(by))).transpose()?;
        let (direction, job) =
            (counter.direction_on(family), question::Question::All(family, scale.as_ref()).job());
        let compiled = family.compile_along(direction);
        let plan = question::plan(family, &compiled, scale.as_ref(), TRUNK);
        let more = [("by", by.map(|by| by.to_string())), ("sweep", Some(direction.to_string()))];
        let name =
            |vertex| compiled.graph.vertices().contains(&vertex).then(|| compiled.cell(vertex).to_string());
        let (fields, census) =
            (family.fields().into_iter().chain(more).collect(), scale.map(|scale| (family.clone(), scale)));
        Self::new(path, plan, Subject { fields, name: &name, census, job }, counter)
    }

    /// The same for a graph, with the `fields` that say what is sought in it, and the `names` of its vertices.
    pub(crate) fn of_graph(
        path: &Path,
        (graph, names): (&Graph, &[&str]),
        mut fields: Vec<(&'static str, Option<String>)>,
        job: String,
        counter: Counter<'a>,
    ) -> Result<Self, LedgerError> {
        if counter.method == Some(Method::Search) || graph.len() == 1 {
            return Err(LedgerError::NotOneSweep("a search"));
        }
        fields.push(("order", Some(join(names, " "))));
        let name = |vertex: Vertex| names.get(vertex as usize).map(|&name| name.to_owned());
        Self::new(
            path,
            sweeping::plan(graph, &[], Weights::Unused, TRUNK),
            Subject { fields, name: &name, census: None, job },
            counter,
        )
    }

    fn new(
        path: &Path,
        plan: Result<Plan, Overrun>,
        subject: Subject,
        counter: Counter<'a>,
    ) -> Result<Self, LedgerError> {
        let Subject { fields, name, census, job } = subject;
        let mut plan =
            plan.map_err(|overrun| CountError::from_overrun(overrun, job.clone(), counter.memory))?;
        let (parts, name) = (&plan.schedule.parts, |&vertex: &Vertex| name(vertex).unwrap_or("end".into()));
        let cut = [
            ("cut", Some(join(parts.cut.iter().map(name), " "))),
            (
                "near_moves",
                Some(join(parts.near_edges.iter().map(|edge| join(edge.iter().map(name), "-")), " ")),
            ),
            ("parts", Some(parts.whole().parts().len().to_string())),
        ];
        let fields = [("format", Some(FORMAT.into()))].into_iter().chain(fields).chain(cut);
        let fields: Fields = fields.filter_map(|(name, value)| Some((name.into(), value?))).collect();
        let folder = Folder::open(path, &fields, census.as_ref().map(|(_, scale)| scale.by()))?;
        plan.foresee();
        Ok(Self { counter, path: path.into(), folder, fields, plan, census, job })
    }

    fn rows(&self) -> Result<Vec<Row>, LedgerError> {
        let (rows, parts) = (self.folder.rows()?, self.plan.schedule.parts.whole().parts());
        match (rows.iter().find(|row| row.parts.end > parts.end), row::conflict(&rows)) {
            (Some(row), _) => Err(LedgerError::Altered(row.to_string())),
            (_, Some(row)) => Err(LedgerError::Conflict(row.to_string())),
            _ => Ok(rows),
        }
    }

    /// Whether each part is in one of some rows.
    fn covered(&self, rows: &[&Row]) -> Vec<bool> {
        let mut is_covered = vec![false; self.plan.schedule.parts.whole().parts().len()];
        rows.iter().flat_map(|row| row.parts.clone()).for_each(|part| is_covered[part as usize] = true);
        is_covered
    }

    /// What is recorded now, by this process or any other.
    pub fn standing(&self) -> Result<Standing, LedgerError> {
        let rows = self.rows()?;
        let (rows, mut total) = (row::disjoint(&rows), Subtotal::default());
        rows.iter().for_each(|row| total.add(&row.subtotal));
        let covered = self.covered(&rows);
        Ok(match covered.iter().filter(|&&is_covered| !is_covered).count() {
            0 => Standing::Whole(total),
            left => Standing::Unfinished { left, of: covered.len() },
        })
    }

    /// The parts that are left, of a shard or of all.
    fn errand(&self, shard: Option<Shard>) -> Result<Errand, LedgerError> {
        let (shard, recorded) = (shard.unwrap_or(Shard::WHOLE), self.covered(&row::disjoint(&self.rows()?)));
        let shards = self.plan.schedule.parts.deal(shard.parts());
        let is_wanted =
            shards.into_iter().zip(recorded).map(|(to, is_recorded)| to == shard.index() && !is_recorded);
        Ok(Errand { is_wanted: is_wanted.collect(), uses_symmetry: true })
    }

    fn estimate_of(&self, errand: &Errand) -> Estimate {
        let ([trunks, parts], share) = (self.plan.costs(self.counter.shares()), errand.share(&self.plan));
        let cost = if share > 0.0 {
            trunks.then(Cost { seconds: share * parts.seconds, ..parts })
        } else {
            Cost::default()
        };
        Estimate::new(Method::Sweep, cost, self.counter.refusal(cost, &self.job))
    }

    /// What [`work`](Self::work) would take.
    pub fn estimate(&self, shard: Option<Shard>) -> Result<Estimate, LedgerError> {
        Ok(self.estimate_of(&self.errand(shard)?))
    }

    /// Counts and records the parts that are left, of a shard or of all.
    pub fn work(&self, shard: Option<Shard>) -> Result<(), LedgerError> {
        let errand = self.errand(shard)?;
        self.estimate_of(&errand).refusal.map_or(Ok(()), Err)?;
        self.folder.begin(&self.fields)?;
        self.run(&errand, |known| {
            let mut rows: Vec<Row> = Vec::new();
            for (part, subtotal) in known {
                let row = match rows.last_mut() {
                    Some(row) if row.parts.end == part => row,
                    _ => rows.push_mut(Row {
                        parts: part..part,
                        subtotal: Subtotal::default(),
                        place: String::new(),
                    }),
                };
                row.parts.end += 1;
                row.subtotal.add(&subtotal);
            }
            self.folder.append(shard, &rows)
        })
    }

    /// Counts some rows again, chosen at random and with no use of symmetry. It gives how many it
    /// could choose, and fails if one differs.
    pub fn recheck(&self, most_rows: usize) -> Result<usize, LedgerError> {
        let mut rows = self.rows()?;
        let chosen = most_rows.min(rows.len());
        Random::new(RandomState::new().hash_one(0)).draw(&mut rows, chosen);
        let mut found = Vec::from_iter(rows[..chosen].iter().map(|row| (row, Subtotal::default())));
        if found.is_empty() {
            return Err(LedgerError::Empty(self.path.clone()));
        }
        let errand =
            Errand { is_wanted: self.covered(&Vec::from_iter(&rows[..chosen])), uses_symmetry: false };
        self.run(&errand, |known| {
            for (part, subtotal) in known {
                found
                    .iter_mut()
                    .filter(|(row, _)| row.parts.contains(&part))
                    .for_each(|(_, sum)| sum.add(&subtotal));
            }
            Ok(())
        })?;
        found.into_iter().find(|(row, sum)| row.subtotal != *sum).map_or(Ok(chosen), |(row, sum)| {
            let [recorded, found] = [&row.subtotal, &sum].map(|subtotal| subtotal.diagrams.to_string());
            Err(LedgerError::Differs { row: row.to_string(), recorded, found })
        })
    }

    /// Gives `record` the subtotals of the parts that each slice makes known, in order.
    fn run(
        &self,
        errand: &Errand,
        mut record: impl FnMut(&mut dyn Iterator<Item = (Part, Subtotal)>) -> Result<(), LedgerError>,
    ) -> Result<(), LedgerError> {
        let Estimate { seconds, refusal, .. } = self.estimate_of(errand);
        if !errand.is_wanted.contains(&true) {
            return Ok(());
        }
        refusal.map_or(Ok(()), Err)?;
        self.counter.begin(seconds);
        let subtotal = |census: &Census| Subtotal {
            diagrams: census.values().sum(),
            census: self.census.iter().flat_map(|(family, scale)| scale.classes(family, census)).collect(),
        };
        let recorded = self.counter.sweeper(Sequel::None).count_parts(&self.plan, errand, |known| {
            record(&mut known.into_iter().map(|(part, census)| (part, subtotal(census))))
        });
        recorded
            .map_err(|overrun| CountError::from_overrun(overrun, self.job.clone(), self.counter.memory))?
    }
}
