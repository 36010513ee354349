//! Foretells the size of each layer and the time of each step. No count depends on it.
//!
//! For each number of pairs, two things are easy to know. The *places*, which are the profiles times
//! their pairings, follow from the degrees that each slot can have. The partial tours are estimated
//! by taking a weighted sample of them through the steps. They fall very unevenly on the places, so
//! the share of places in use grows only like a root of their ratio, until it nears 1. The constants
//! were fitted to sweeps of boards from 6 to 9 wide.

use std::collections::BTreeSet;

use super::packing::index_width;
use super::pairings::{self, Operation};
use super::profile::{MAX_SLOTS, Profile, Slot, Slots};
use super::rules::Rules;
use super::schedule::Schedule;
use super::transition::Transition;
use crate::graph::Weight;
use crate::random::Random;

/// The layer after one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub bytes: f64,
    /// Of its largest profile, while that is worked on.
    pub heaviest: f64,
    /// One thread's, for the step.
    pub seconds: f64,
    /// One thread's, for a join if the step is the last.
    pub joining: f64,
}

/// A partial tour that stands for `many`.
#[derive(Clone, Copy, Debug)]
struct Specimen {
    profile: Profile,
    weight: Weight,
    many: f64,
}

/// The specimens with each number of pairs of ends.
type Strata = [Vec<Specimen>; MAX_SLOTS / 2 + 1];

/// A sample of the partial tours.
struct Sample {
    /// For each degree of any hub, since a path's end multiplies the partial tours far more than the places.
    strata: [Strata; 3],
    /// The logarithm to base 2 of a factor that has been taken out of them all.
    scale: f64,
    random: Random,
}

/// The load of each step of one half, from a sample that has `size` in each stratum.
pub fn loads(schedule: &Schedule, half: usize, rules: Rules, size: usize) -> Vec<Load> {
    let mut sample = Sample { strata: Default::default(), scale: 0.0, random: Random::new(0) };
    sample.strata[0][0].push(Specimen { profile: Profile::default(), weight: 0, many: 1.0 });
    let load = |step| {
        let (transition, mut load) = (Transition::new(step, rules.circuits, 0.0), Load::default());
        sample.take(&transition, rules, schedule.hub.map(|slots| slots[half]));
        for strata in &sample.strata {
            let possible = profiles(strata, transition.frontier, schedule.has_colours);
            let weights = BTreeSet::from_iter(strata.iter().flatten().map(|specimen| specimen.weight)).len();
            for (stratum, &possible) in
                strata.iter().zip(possible.iter().step_by(2)).filter(|(stratum, _)| !stratum.is_empty())
            {
                let bits = sample.scale + stratum.iter().map(|specimen| specimen.many).sum::<f64>().log2();
                load.add(rules.pairs(stratum[0].profile), possible, weights, bits);
            }
        }
        sample.thin(size);
        load
    };
    schedule.halves[half].steps.iter().map(load).collect()
}

impl Sample {
    fn take(&mut self, transition: &Transition, rules: Rules, hub: Option<Slot>) {
        let before = std::mem::take(&mut self.strata);
        let specimens = || before.iter().flatten().flatten();
        let total: f64 = specimens().map(|specimen| specimen.many).sum();
        self.scale += total.max(f64::MIN_POSITIVE).log2();
        for &Specimen { profile, weight, many } in specimens() {
            for choice in transition.choices.iter().filter(|choice| transition.allows(choice, profile)) {
                let survives = match transition.operation(choice, profile) {
                    Operation::Join(..) => 1.0 - 1.0 / f64::from(profile.ends() - 1),
                    _ => 1.0,
                };
                let (profile, weight) = (choice.after(profile), rules.weights.add(weight, choice.weight));
                let strata = &mut self.strata[hub.map_or(0, |hub| profile.degree(hub).into())];
                strata[usize::from(profile.ends() / 2)].push(Specimen {
                    profile,
                    weight,
                    many: many * survives / total,
                });
            }
        }
    }

    /// Systematic resampling, which keeps each stratum's total.
    fn thin(&mut self, size: usize) {
        for stratum in self.strata.iter_mut().flatten().filter(|stratum| stratum.len() > size) {
            let each = stratum.iter().map(|specimen| specimen.many).sum::<f64>() / size as f64;
            let mut due = (self.random.below(1000) as f64 + 0.5) / 1000.0;
            stratum.retain_mut(|specimen| {
                due += specimen.many / each;
                (specimen.many, due) = (due.floor() * each, due.fract());
                specimen.many > 0.0
            });
        }
    }
}

/// How many profiles there might be with each number of ends, if each slot can have the degrees that it has in `strata`.
fn profiles(strata: &Strata, frontier: Slots, has_colours: bool) -> [f64; MAX_SLOTS + 1] {
    let mut seen = [0; 2];
    for &Specimen { profile: Profile(degrees), .. } in strata.iter().flatten() {
        seen = [seen[0] | degrees, seen[1] | !(degrees | degrees >> 1)];
    }
    let (mut by_ends, mut undecided) = ([0.0; MAX_SLOTS + 1], 0.0);
    by_ends[0] = 1.0;
    for slot in frontier.iter() {
        let [some, none] = seen.map(|bits| Profile(bits).degree(slot));
        let (even, odd) = (f64::from((some >> 1) + (none & 1)), f64::from(some & 1));
        // A slot that is never a loose end is mostly told by the others, as a token is.
        let even = if odd == 0.0 { even.sqrt() } else { even };
        (1..by_ends.len())
            .rev()
            .for_each(|ends| by_ends[ends] = even * by_ends[ends] + odd * by_ends[ends - 1]);
        by_ends[0] *= even;
        undecided += f64::from(even > 1.0) * odd;
    }
    // With colours, the degrees of the two must balance.
    let chance = |ends: usize| (1.0 + 1.5 * (undecided - 0.8 * ends as f64).max(0.0)).sqrt().recip();
    std::array::from_fn(|ends| by_ends[ends] * if has_colours { chance(ends) } else { 1.0 })
}

impl Load {
    /// Adds that of 2^`bits` partial tours, which have so many `weights`, on so many `possible` profiles.
    fn add(&mut self, pairs: u8, possible: f64, weights: usize, bits: f64) {
        let in_use =
            |places: f64| (places / (1.0 + (50.0 * places / bits.exp2()).powf(0.55))).min(bits.exp2());
        let (len, spread) = (pairings::count(pairs) as f64, (weights as f64).powf(0.55));
        let [profiles, vectors, states] = [1.0, spread, spread * len].map(|each| in_use(possible * each));
        let count_bytes = ((bits - states.log2() + 3.0) / 8.0).max(1.0) + 0.2;
        let planes = (count_bytes / 3.0).ceil();
        let counts = (vectors * len * count_bytes).min(states * (count_bytes + index_width(pairs) as f64));
        self.bytes += 9.0 * profiles + 3.0 * vectors + counts;

        let unpacked = 4.0 * planes * (vectors * len).min(4.0 * states) / profiles.max(1.0);
        self.heaviest = self.heaviest.max(unpacked);

        let nanoseconds =
            60.0 * profiles + 40.0 * vectors + planes * (3.0 * vectors * len).min(16.0 * states);
        let by_closings = 0.4 * vectors * len * f64::from(pairs).powi(2) + 2.0 * states * planes * spread;
        let by_lists = 2.0 * planes * states * states / profiles;
        self.seconds += 1e-9 * nanoseconds;
        self.joining += 1e-9 * (50.0 * vectors + planes * by_closings.min(by_lists));
    }
}
