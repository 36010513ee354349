//! Chooses between a sweep and a search for each thing that is to be counted, and refuses what is beyond both.

use std::path::PathBuf;

use super::question::{self, Question};
use super::sweeping::Sweep;
use super::{CountError, Counter, Method};
use crate::board::Direction;
use crate::enumerate::{self, Search};
use crate::family::Family;
use crate::machine;
use crate::sweep::{Cost, Overrun, Sequel, Shares, Trunk};

/// A search examines about this many of its estimated nodes in a second.
const NODES_A_SECOND: f64 = 5e7;
const HOUR: f64 = 3600.0;
/// What looks longer than this is not begun unless its method is asked for by name.
const LONGEST_SEARCH_SECONDS: f64 = 24.0 * HOUR;
const LONGEST_SWEEP_SECONDS: f64 = 72.0 * HOUR;
/// Nor a search that is longer than this for want of memory, with which a sweep might take seconds.
const LONGEST_STAND_IN_SECONDS: f64 = HOUR;
/// It would take longer to size up a search than to make a sweep that is quicker than this.
const QUICK_SECONDS: f64 = 0.02;
/// A better order of the cells takes about a second to find, so it is sought only for what is slower than this.
const SLOW_SECONDS: f64 = 5.0;

/// What a way is chosen for.
#[derive(Clone, Copy, Debug)]
pub struct Purpose {
    /// If so, even a way that needs no comparing is sized up.
    pub is_estimate: bool,
    pub sequel: Sequel,
}

impl Purpose {
    pub const COUNT: Self = Self { is_estimate: false, sequel: Sequel::None };
    pub const ESTIMATE: Self = Self { is_estimate: true, sequel: Sequel::None };
}

pub enum Means<S> {
    Sweep(Sweep),
    Search(S),
}

/// How a question is best answered, where a search for it is an `S`.
pub struct Way<S = Box<Search>> {
    pub means: Means<S>,
    pub job: String,
    /// Of what a longer board can share, and of the rest.
    pub costs: [Cost; 2],
    /// Why even this is not to be begun.
    pub refusal: Option<CountError>,
}

impl<S> Way<S> {
    pub fn cost(&self) -> Cost {
        self.costs[0].then(self.costs[1])
    }

    /// Unless it is refused.
    fn seconds(&self) -> Option<f64> {
        self.refusal.is_none().then(|| self.cost().seconds)
    }

    pub fn method(&self) -> Method {
        if matches!(self.means, Means::Sweep(_)) { Method::Sweep } else { Method::Search }
    }
}

impl Counter<'_> {
    pub(super) fn shares(&self) -> Shares {
        Shares::new(self.memory)
    }

    pub(super) fn scratch_folder(&self) -> PathBuf {
        self.scratch.map_or_else(machine::scratch_folder, Into::into)
    }

    pub(super) fn direction_on(&self, family: &Family) -> Direction {
        self.direction.unwrap_or_else(|| family.board().direction())
    }

    /// Refuses a board that is plainly beyond every method, before any memory is spent on it.
    pub(super) fn admit(&self, family: &Family) -> Result<(), CountError> {
        /// About what the graph and the schedule of a sweep take for each cell, and for each of its moves.
        const BYTES: [usize; 2] = [200, 32];
        let needed =
            (family.board().cell_count() * (BYTES[0] + BYTES[1] * family.piece().steps().len())) as f64;
        let job = || Question::All(family, None).job();
        match Search::fits(family.board()) {
            Err(_) if !question::may_be_narrow(family, self.direction_on(family)) => {
                Err(CountError::TooWide(job()))
            }
            Err(_) if needed > self.memory as f64 => {
                Err(CountError::Memory { job: job(), needed: Some(needed), allowed: self.memory })
            }
            _ => Ok(()),
        }
    }

    /// The way for a family that no sweep is to count, if none is.
    pub(super) fn only_search(
        &self,
        family: &Family,
        can_sweep: bool,
        purpose: Purpose,
    ) -> Result<Option<Way>, CountError> {
        match self.method {
            Some(Method::Sweep) if !can_sweep => Err(CountError::SweepCannotRequire),
            Some(Method::Sweep) => Ok(None),
            None if can_sweep => Ok(None),
            _ => Ok(Some(self.by_search(
                Box::new(Search::new(family)?),
                |search| search.estimate(),
                Question::All(family, None).job(),
                purpose,
            ))),
        }
    }

    pub(super) fn decide(&self, question: Question, purpose: Purpose) -> Result<Way, CountError> {
        let search = || {
            Ok(self.by_search(
                Box::new(question.search()?),
                |search| search.estimate(),
                question.job(),
                purpose,
            ))
        };
        let sweep = |trunk| question.sweep(self.direction_on(question.family()), trunk);
        let way = if question.can_be_swept() {
            self.race(sweep, question.job(), search, purpose)
        } else {
            search()
        };
        // A long leaper has few moves, and far apart, so a ragged frontier may be much narrower than whole lines.
        let seconds = way.as_ref().ok().and_then(Way::seconds).unwrap_or(f64::MAX);
        if let Question::All(family, scale) = question
            && family.piece().reach() > 2
            && self.direction.is_none()
            && seconds > SLOW_SECONDS
            && Search::fits(family.board()).is_ok()
        {
            let compiled = family.compile_freely();
            let sweep = |trunk| question::plan(family, &compiled, scale, trunk).map(Sweep::from);
            let free = self.by_sweep(sweep, question.job(), purpose);
            if free.as_ref().ok().and_then(Way::seconds).is_some_and(|less| less < seconds) {
                return free;
            }
        }
        way
    }

    fn by_sweep<S>(
        &self,
        sweep: impl Fn(Trunk) -> Result<Sweep, Overrun>,
        job: String,
        purpose: Purpose,
    ) -> Result<Way<S>, CountError> {
        let sweep = self
            .size_up(sweep, purpose)
            .map_err(|overrun| CountError::from_overrun(overrun, job.clone(), self.memory))?;
        let costs = sweep.costs(self.shares());
        Ok(Way {
            refusal: self.refusal(costs[0].then(costs[1]), &job),
            means: Means::Sweep(sweep),
            job,
            costs,
        })
    }

    /// The sweep with long trunks, unless those overflow the memory, and short ones look quicker or the
    /// disk might not hold the rest.
    fn size_up(
        &self,
        sweep: impl Fn(Trunk) -> Result<Sweep, Overrun>,
        purpose: Purpose,
    ) -> Result<Sweep, Overrun> {
        let foreseen = |mut sweep: Sweep| {
            if !sweep.is_narrow() || purpose.is_estimate {
                sweep.foresee();
            }
            let [trunks, parts] = sweep.costs(self.shares());
            (sweep, trunks.then(parts))
        };
        let (long, Cost { seconds, disk_bytes, .. }) = foreseen(sweep(Trunk::Long)?);
        if disk_bytes == 0.0 {
            return Ok(long);
        }
        let has_room =
            machine::free_disk(&self.scratch_folder()).is_some_and(|free| 1.5 * disk_bytes < free as f64);
        // A longer board needs the long trunk anyway.
        let is_better = |cost: &Cost| !has_room || (purpose.sequel == Sequel::None && cost.seconds < seconds);
        Ok(sweep(Trunk::Short)
            .map(foreseen)
            .ok()
            .filter(|(_, cost)| is_better(cost))
            .map_or(long, |(short, _)| short))
    }

    /// The quicker of a sweep and a search, of those that are within reach.
    pub(super) fn race<S>(
        &self,
        sweep: impl Fn(Trunk) -> Result<Sweep, Overrun>,
        job: String,
        search: impl FnOnce() -> Result<Way<S>, CountError>,
        purpose: Purpose,
    ) -> Result<Way<S>, CountError> {
        let sweep = self.by_sweep(sweep, job, purpose);
        let is_narrow = matches!(&sweep, Ok(Way { means: Means::Sweep(sweep), .. }) if sweep.is_narrow());
        let seconds = sweep.as_ref().ok().and_then(Way::seconds);
        if self.method == Some(Method::Sweep)
            || seconds.is_some_and(|seconds| is_narrow || seconds < QUICK_SECONDS)
        {
            return sweep;
        }
        match (sweep, search()) {
            (Err(_), Ok(search)) if search.refusal.is_none() => Ok(search),
            (Ok(mut sweep), Ok(search))
                if search.refusal.is_none() && search.cost().seconds < seconds.unwrap_or(f64::MAX) =>
            {
                let lacks_room =
                    matches!(sweep.refusal, Some(CountError::Memory { .. } | CountError::Disk { .. }));
                if lacks_room && search.cost().seconds > LONGEST_STAND_IN_SECONDS.max(sweep.cost().seconds) {
                    sweep.refusal = sweep.refusal.map(|refusal| CountError::SlowSearch(refusal.into()));
                    return Ok(sweep);
                }
                Ok(search)
            }
            (sweep, _) => sweep,
        }
    }

    pub(super) fn by_search<S>(
        &self,
        search: S,
        estimate: fn(&S) -> enumerate::Estimate,
        job: String,
        purpose: Purpose,
    ) -> Way<S> {
        let is_named = self.method == Some(Method::Search);
        let nodes = if is_named && !purpose.is_estimate { 0.0 } else { estimate(&search).nodes };
        let cost =
            Cost { seconds: nodes / NODES_A_SECOND, memory_bytes: Shares::OVERHEAD as f64, disk_bytes: 0.0 };
        let is_refused = !is_named && cost.seconds > LONGEST_SEARCH_SECONDS;
        let refusal = is_refused.then(|| CountError::TooLong { job: job.clone(), nodes });
        Way { means: Means::Search(search), job, costs: [Cost::default(), cost], refusal }
    }

    /// Why a sweep with this cost is not to be begun.
    pub(super) fn refusal(
        &self,
        Cost { seconds, memory_bytes, disk_bytes }: Cost,
        job: &str,
    ) -> Option<CountError> {
        let (job, memory) = (|| job.to_owned(), self.memory);
        let free = (disk_bytes > 0.0).then(|| machine::free_disk(&self.scratch_folder())).flatten();
        let needed = memory_bytes.max(Shares::LEAST as f64);
        if let Some(free) = free.filter(|&free| disk_bytes > free as f64) {
            let (memory, folder) = (memory.max(needed as u64), self.scratch_folder());
            Some(CountError::Disk { job: job(), seconds, needed: disk_bytes, memory, folder, free })
        } else if needed > memory as f64 {
            Some(CountError::Memory { job: job(), needed: Some(needed), allowed: memory })
        } else {
            (self.method.is_none() && seconds > LONGEST_SWEEP_SECONDS)
                .then(|| CountError::SlowSweep { job: job(), seconds })
        }
    }
}
