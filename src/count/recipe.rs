//! A family's totals, or its census, as a sum of sweeps and searches.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::burnside::{self, Formula};
use super::census::Scale;
use super::question::Question;
use super::strategy::{Means, Purpose, Way};
use super::{Count, CountError, Counter, Estimate, Method};
use crate::enumerate::{Collector, Search};
use crate::family::Family;
use crate::graph::Weight;
use crate::progress::Progress;
use crate::sweep::{Census, Cost, Sequel, Sweeper};

/// With no way, there is no tour. With no formula, there is one way.
#[derive(Default)]
pub struct Recipe {
    /// One for each term of the formula.
    pub ways: Vec<Way>,
    formula: Option<Formula>,
}

impl Recipe {
    /// As for [`Way::costs`].
    pub fn costs(&self) -> [Cost; 2] {
        [0, 1].map(|which| self.ways.iter().map(|way| way.costs[which]).fold(Cost::default(), Cost::then))
    }

    pub fn estimate(&self) -> Estimate {
        let longest = self.ways.iter().max_by(|a, b| a.cost().seconds.total_cmp(&b.cost().seconds));
        let ([shared, rest], refusal) = (self.costs(), self.ways.iter().find_map(|way| way.refusal.clone()));
        Estimate::new(longest.map_or(Method::Sweep, Way::method), shared.then(rest), refusal)
    }
}

/// What the ways of one or more recipes are run with.
pub struct Runner<'a> {
    counter: &'a Counter<'a>,
    sweeper: Sweeper<'a>,
    /// Whether one bar is running for them all.
    has_one_bar: bool,
}

impl Counter<'_> {
    pub(super) fn recipe(
        &self,
        family: &Family,
        scale: Option<&Scale>,
        purpose: Purpose,
    ) -> Result<Recipe, CountError> {
        if family.obstruction().is_some() {
            return Ok(Recipe::default());
        }
        self.admit(family)?;
        let is_plain = family.symmetric().is_none() && family.pattern().is_none();
        let can_sweep = if scale.is_some() { is_plain } else { burnside::has_formula(family) };
        let all = match self.only_search(family, can_sweep, purpose)? {
            None if is_plain => Some(self.decide(Question::All(family, scale), purpose)?),
            search => search,
        };
        // A search tells the distinct tours too.
        if all.as_ref().is_some_and(|way| way.method() == Method::Search || !self.distinct || scale.is_some())
        {
            return Ok(Recipe { ways: Vec::from_iter(all), formula: None });
        }
        let (formula, mut ways) = (Formula::new(family, self.distinct), Vec::from_iter(all));
        let blame = |error: CountError| if is_plain { CountError::Distinct(error.into()) } else { error };
        for term in &formula.terms[ways.len()..] {
            let way = self.decide(Question::Fixed(family, &term.members), purpose).map_err(blame)?;
            ways.push(Way { refusal: way.refusal.map(blame), ..way });
        }
        Ok(Recipe { ways, formula: Some(formula) })
    }

    pub(super) fn sweeper(&self, sequel: Sequel) -> Sweeper<'_> {
        Sweeper::new(self.shares(), &self.scratch_folder(), sequel, self.progress)
    }

    /// Begins a bar for sweeps that will take so long.
    pub(super) fn begin(&self, seconds: f64) {
        self.progress.begin("counting", (1e6 * seconds * self.shares().threads as f64) as u64);
    }
}

impl<'a> Runner<'a> {
    /// If the `seconds` of all that is to be run are given, it has one bar.
    pub fn new(counter: &'a Counter<'a>, seconds: Option<f64>, sequel: Sequel) -> Self {
        seconds.inspect(|&seconds| counter.begin(seconds));
        Self { counter, sweeper: counter.sweeper(sequel), has_one_bar: seconds.is_some() }
    }

    /// The census of a sweep, or else what `search` makes.
    pub fn run<S>(
        &mut self,
        way: &Way<S>,
        search: impl FnOnce(&S, &dyn Progress) -> Census,
    ) -> Result<Census, CountError> {
        way.refusal.clone().map_or(Ok(()), Err)?;
        match &way.means {
            Means::Search(prepared) => {
                Ok(search(prepared, if self.has_one_bar { &() } else { self.counter.progress }))
            }
            Means::Sweep(sweep) => {
                if !self.has_one_bar {
                    self.counter.begin(way.cost().seconds);
                }
                sweep.run(&mut self.sweeper).map_err(|overrun| {
                    CountError::from_overrun(overrun, way.job.clone(), self.counter.memory)
                })
            }
        }
    }

    pub fn totals(&mut self, family: &Family, recipe: &Recipe) -> Result<Count, CountError> {
        recipe.estimate().refusal.map_or(Ok(()), Err)?;
        let (mut counts, mut distinct) = (Vec::<BigUint>::new(), 0);
        // The sweep of the whole family is first, and can go on from the trunk of the symmetric ones.
        for way in recipe.ways.iter().rev() {
            let census = self.run(way, |search, progress| {
                let tally = search.count(progress);
                distinct = tally.distinct;
                [(0, tally.diagrams.into())].into()
            })?;
            counts.push(census.into_values().sum());
        }
        let [diagrams, distinct] = match &recipe.formula {
            Some(formula) => formula.evaluate(counts.into_iter().rev()),
            None => [counts.into_iter().sum(), distinct.into()],
        };
        Ok(Count::of(family, diagrams, self.counter.distinct.then_some(distinct)))
    }

    pub fn census(&mut self, recipe: &Recipe, scale: &Scale) -> Result<Census, CountError> {
        recipe
            .ways
            .first()
            .map_or(Ok(Census::new()), |way| self.run(way, |search, progress| weigh(search, scale, progress)))
    }
}

/// The census of a search, by weighing every tour.
fn weigh(search: &Search, scale: &Scale, progress: &dyn Progress) -> Census {
    let collector = || -> Collector<(Weight, u64)> {
        Box::new(|tour, diagrams, weighed| {
            weighed.push((tour.moves().map(|cells| scale.weight(cells)).sum(), diagrams))
        })
    };
    let mut census = BTreeMap::<Weight, u64>::new();
    let _ = search.run(&collector, progress, &mut |batch| {
        batch.items.iter().for_each(|&(weight, diagrams)| *census.entry(weight).or_default() += diagrams);
        ControlFlow::Continue(())
    });
    census.into_iter().map(|(weight, count)| (weight, count.into())).collect()
}
