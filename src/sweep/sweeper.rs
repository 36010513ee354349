//! Runs a plan: the trunks once, and then the parts, a slice at a time.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use super::engine::{Engine, Shares};
use super::layer::Layer;
use super::meeting::{Account, Meeting, complement};
use super::parts::{Part, Slice};
use super::plan::{Plan, Run};
use super::profile::Profile;
use super::rules::{Census, Overrun, add_census};
use super::trunks::Trunks;
use crate::progress::Progress;

/// Some parts whose subtotals are wanted as soon as they are known.
pub struct Errand {
    /// For each part.
    pub is_wanted: Vec<bool>,
    /// Whether one part may stand for its images.
    pub uses_symmetry: bool,
}

impl Errand {
    /// The wanted parts that one stands for, in order.
    fn images(&self, plan: &Plan, part: Part) -> impl Iterator<Item = Part> {
        let orbit = if self.uses_symmetry { plan.schedule.parts.orbit(part) } else { vec![part] };
        orbit.into_iter().filter(|&image| self.is_wanted[image as usize])
    }

    /// Each part that is to be counted is an account by itself.
    fn accounts(&self, plan: &Plan) -> Vec<Option<Account>> {
        plan.schedule
            .parts
            .whole()
            .parts()
            .map(|part| self.images(plan, part).next().filter(|&least| least == part))
            .collect()
    }

    /// Its work on parts, over that of a plain count.
    pub fn share(&self, plan: &Plan) -> f64 {
        let parts = &plan.schedule.parts;
        parts.share_of(self.accounts(plan).into_iter().flatten()) * parts.symmetries() as f64
    }
}

type Sums = BTreeMap<Account, Census>;

/// Makes sweeps, one after another. Each goes on from the trunks of those before, as far as it can.
pub struct Sweeper<'a> {
    engine: Engine<'a>,
    trunks: Trunks,
    sequel: Sequel,
}

/// Whether a longer board may follow. If none does, a large trunk is freed as it is read for the last time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    None,
    Possible,
}

/// For each part that is to be counted, the account that it goes into.
type Accounts<'a> = &'a [Option<Account>];

impl<'a> Sweeper<'a> {
    /// `progress` advances by one thread's foreseen microseconds.
    pub fn new(shares: Shares, scratch: &Path, sequel: Sequel, progress: &'a dyn Progress) -> Self {
        Self { engine: Engine::new(shares, scratch, progress), trunks: Trunks::default(), sequel }
    }

    pub fn count(&mut self, plan: &Plan) -> Result<Census, Overrun> {
        // A part stands for its orbit, so parts go into one account if their orbits are of one size.
        let parts = &plan.schedule.parts;
        let account = |part| {
            Some(parts.orbit(part)).filter(|orbit| orbit[0] == part).map(|orbit| orbit.len() as Account)
        };
        let mut total = Census::new();
        for counted in self.slices(plan, &Vec::from_iter(parts.whole().parts().map(account)), 1.0)? {
            for (images, census) in counted?.1 {
                add_census(&mut total, census.into_iter().map(|(weight, count)| (weight, count * images)));
            }
        }
        Ok(total)
    }

    /// After each slice, gives `record` the parts that have become known, with their subtotals. It stops
    /// at the first failure of that.
    pub fn count_parts<E>(
        &mut self,
        plan: &Plan,
        errand: &Errand,
        mut record: impl FnMut(BTreeMap<Part, &Census>) -> Result<(), E>,
    ) -> Result<Result<(), E>, Overrun> {
        /// A slice is all that is lost in a crash, so it is at most this share, and these seconds.
        const LONGEST: (f64, f64) = (0.25, 400.0);
        let accounts = errand.accounts(plan);
        let most = (LONGEST.1 * self.engine.shares.threads as f64 / plan.parts_seconds()).min(LONGEST.0);
        for counted in self.slices(plan, &accounts, most)? {
            let (slice, sums) = counted?;
            let (counted, nothing) =
                (slice.parts().filter_map(|part| accounts[part as usize]), &Census::new());
            let known =
                |part| errand.images(plan, part).zip(std::iter::repeat(sums.get(&part).unwrap_or(nothing)));
            if let failure @ Err(_) = record(counted.flat_map(known).collect()) {
                return Ok(failure);
            }
        }
        Ok(Ok(()))
    }

    /// Makes the trunks, and then counts a slice whenever the next is asked for. None is more than the
    /// share `most` of the whole.
    fn slices<'s>(
        &'s mut self,
        plan: &'s Plan,
        accounts: Accounts<'s>,
        most: f64,
    ) -> Result<impl Iterator<Item = Result<(Slice, Sums), Overrun>> + 's, Overrun> {
        // Within the pool, the many short passes need not each wake a thread and wait for it.
        let (engine, kept) = (&self.engine, &mut self.trunks);
        let mut trunks = rayon::scope(|_| {
            plan.runs.iter().map(|run| kept.layers(engine, plan, run)).collect::<Result<Vec<_>, _>>()
        })?;
        if self.sequel == Sequel::None {
            kept.keep_only_small(engine);
        }
        // The forecast is put right by the size that the trunks turn out to have.
        let ([foreseen, approaches], held) = (plan.bytes(), &trunks[trunks.len() - 1]);
        let trunk_bytes = Layer::distinct_bytes(held) as f64;
        let approaches = approaches * (trunk_bytes / foreseen.max(1.0)).clamp(0.3, 3.0);
        let order = plan.schedule.parts.symmetries() as f64;
        let most = plan.largest_slice(trunk_bytes, approaches, engine.shares).min(most);
        let parts = &plan.schedule.parts;
        let counted = move |slice: Slice| {
            parts.share_of(slice.parts().filter(|&part| accounts[part as usize].is_some()))
        };
        // A slice with few parts to count would be approached mostly in vain.
        let mut slices = parts.slices(|slice| {
            counted(slice) > 0.0 && parts.share(slice) > most.min(4.0 * order * counted(slice))
        });
        slices.retain(|&slice| counted(slice) > 0.0);
        Ok((1..=slices.len()).rev().zip(slices).map(move |(left, slice)| {
            let trunks = if left == 1 { std::mem::take(&mut trunks) } else { trunks.clone() };
            let share = counted(slice);
            let expected_bytes = (share * approaches / 2.0).max(trunk_bytes.min(1e7) * 3.0) as usize;
            let task = Task { engine, plan, slice, accounts, share, expected_bytes };
            let mut sums =
                plan.runs.iter().zip(trunks).map(|(run, trunks)| rayon::scope(|_| task.run(run, trunks)));
            let mut sum = sums.next().transpose()?.unwrap_or_default();
            for (account, less) in sums.next().transpose()?.unwrap_or_default() {
                let census = sum.entry(account).or_default();
                less.into_iter().for_each(|(weight, count)| *census.entry(weight).or_default() -= count);
            }
            Ok((slice, sum))
        }))
    }
}

/// The count of one slice.
struct Task<'a> {
    engine: &'a Engine<'a>,
    plan: &'a Plan,
    slice: Slice,
    accounts: Accounts<'a>,
    /// Of the work on all the parts.
    share: f64,
    /// Of each half's layer after the approach.
    expected_bytes: usize,
}

impl Task<'_> {
    fn run(&self, run: &Run, [near, far]: [Layer; 2]) -> Result<Sums, Overrun> {
        let (plan, schedule) = (self.plan, &self.plan.schedule);
        let numberings = [0, 1].map(|half| schedule.parts.numbering(half));
        let account = |half: usize, profile| {
            let part = numberings[half].of(profile) as Part;
            self.accounts[part as usize].filter(|_| self.slice.parts().contains(&part))
        };
        let meeting = Meeting {
            engine: self.engine,
            rules: run.rules,
            seam: &schedule.seam,
            hub: schedule.hub.map(|[near, _]| near),
            complement: &complement(&schedule.seam),
            is_fresh: schedule.halves.each_ref().map(|half| half.is_fresh),
            account: &|profile| account(0, profile).expect("the approach keeps no other"),
        };
        let finish = |half: usize| schedule.halves[half].approach.end..schedule.halves[half].steps.len();
        let finishes = [0, 1].map(|half| plan.transitions(run, half, finish(half), 0.0));
        let remaining = finishes.each_ref().map(Vec::as_slice);
        let approach = |half: usize, trunk: Layer, filter: &(dyn Fn(Profile) -> bool + Sync)| {
            let steps = schedule.halves[half].approach.clone();
            let mut transitions = plan.transitions(run, half, steps.clone(), self.share);
            schedule.parts.confine(self.slice, half, &schedule.halves[half].steps[steps], &mut transitions);
            self.engine.advance(trunk, &transitions, run.rules, |_| {
                meeting.sink(half, remaining, self.expected_bytes).filtered(filter)
            })
        };
        let [in_near, in_far] = [0, 1].map(|half| move |profile| account(half, profile).is_some());
        let sums = Mutex::default();
        let layers = if plan.has_one_approach() && self.slice == schedule.parts.whole() {
            drop(far);
            // The far half's parts stay in the near layer too, where they meet nothing.
            let both = approach(0, near, &|profile| in_near(profile) | in_far(profile))?;
            let far = meeting.sink(1, remaining, self.expected_bytes).filtered(&in_far);
            self.engine.copy(both.clone(), &far)?;
            [both, far.finish()]
        } else {
            [approach(0, near, &in_near)?, approach(1, far, &in_far)?]
        };
        meeting.finish(layers, remaining, 1e6 * self.share * plan.finish_seconds(run), &sums)?;
        Ok(sums.into_inner().expect("a panic ends the sweep"))
    }
}
