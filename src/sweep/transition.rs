//! What one step does to a sorted set of profiles.
//!
//! A choice adds a constant to the profiles that allow it, and so keeps them in order. Going either
//! way across a step is therefore a merge, and cheap enough that no links between stages are stored.
//!
//! Whether a profile allows a choice is close to random. So the loops here write every candidate and
//! step past only the good ones, which takes no branch.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Circuits;
use super::degrees::{Choice, Degrees};
use super::pairings::Operation;
use super::schedule::VertexStep;

/// A thread takes on this many profiles at a time. A byte tells them apart.
pub const BLOCK: usize = 256;

/// A choice's way from one profile to another, each given by its place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub source: usize,
    pub target: u8,
}

#[derive(Debug)]
pub struct Transition {
    choices: Vec<Choice>,
    circuits: Circuits,
    /// Whether no vertex has retired, so that the empty profile means no edges rather than a circuit.
    fresh: bool,
}

impl Transition {
    pub fn new(step: &VertexStep, circuits: Circuits, fresh: bool) -> Self {
        Self { choices: Choice::all(step), circuits, fresh }
    }

    /// A profile with no ends, once any edge is made, is the finished circuit, and takes no more.
    #[inline]
    fn allows(&self, choice: &Choice, source: Degrees) -> bool {
        let begun = !self.fresh || source != Degrees::default();
        let finished = !source.has_ends() && begun;
        choice.allows(source) & !(finished && choice.moves() && self.circuits == Circuits::One)
    }

    /// What `choice` does to the pairings of `source`.
    #[inline]
    pub fn operation(&self, choice: &Choice, source: Degrees) -> Operation {
        if self.circuits == Circuits::One { choice.operation(source) } else { Operation::Copy }
    }

    /// Every profile that `sources` lead to, in order.
    pub fn targets(&self, sources: &[Degrees]) -> Vec<Degrees> {
        // The targets of a sample cut the rest into spans of about equal size, each merged in the cache.
        let [first, last] = [Degrees::default(), Degrees::LIMIT];
        let sample: Vec<Degrees> = sources.iter().copied().step_by(32).collect();
        let cuts = self.merged(&self.choices, &sample, &(first..last)).into_iter().step_by(64).skip(1);
        let cuts: Vec<Degrees> = [first].into_iter().chain(cuts).chain([last]).collect();
        let spans = cuts.par_windows(2).map(|cuts| self.merged(&self.choices, sources, &(cuts[0]..cuts[1])));
        spans.collect::<Vec<_>>().concat()
    }

    /// The targets of `choices` within `span`.
    fn merged(&self, choices: &[Choice], sources: &[Degrees], span: &Range<Degrees>) -> Vec<Degrees> {
        match choices {
            [] => Vec::new(),
            [choice] => {
                let place = |cut| sources.partition_point(|&source| choice.is_short_of(source, cut));
                let sources = &sources[place(span.start)..place(span.end)];
                let (mut targets, mut length) = (vec![Degrees::default(); sources.len()], 0);
                for &source in sources {
                    targets[length] = choice.after(source);
                    length += usize::from(self.allows(choice, source));
                }
                targets.truncate(length);
                targets
            }
            _ => {
                let (first, second) = choices.split_at(choices.len() / 2);
                union(&self.merged(first, sources, span), &self.merged(second, sources, span))
            }
        }
    }

    /// Those of `sources` that lead to any of `targets`.
    pub fn sources_of(&self, targets: &[Degrees], sources: &[Degrees]) -> Vec<Degrees> {
        let leads: Vec<AtomicBool> = sources.iter().map(|_| false.into()).collect();
        targets.par_chunks(BLOCK).for_each(|targets| {
            self.visit_links(targets, sources, |_, link| leads[link.source].store(true, Relaxed));
        });
        sources
            .iter()
            .zip(leads)
            .filter_map(|(&source, leads)| leads.into_inner().then_some(source))
            .collect()
    }

    /// Visits every link to one of `targets`, which are a [`BLOCK`] at most.
    #[inline]
    pub fn visit_links(
        &self,
        targets: &[Degrees],
        sources: &[Degrees],
        mut visit: impl FnMut(&Choice, Link),
    ) {
        let mut links = [Link::default(); BLOCK];
        for choice in &self.choices {
            self.links(choice, targets, sources, &mut links).iter().for_each(|&link| visit(choice, link));
        }
    }

    /// The links that one choice makes.
    #[inline(never)]
    fn links<'a>(
        &self,
        choice: &Choice,
        targets: &[Degrees],
        sources: &[Degrees],
        links: &'a mut [Link; BLOCK],
    ) -> &'a [Link] {
        // No index reaches `BLOCK`: the remainders only spare the bounds checks.
        let (mut places, mut possible) = ([0; BLOCK], 0);
        for (place, &target) in targets.iter().enumerate() {
            places[possible % BLOCK] = place as u8;
            possible += usize::from(choice.allows(choice.before(target)));
        }
        let (mut cursor, mut found) = (0, 0);
        for &target in &places[..possible] {
            let source = choice.before(targets[usize::from(target)]);
            cursor += count_below(&sources[cursor..], source);
            links[found % BLOCK] = Link { source: cursor, target };
            found += usize::from((sources.get(cursor) == Some(&source)) & self.allows(choice, source));
        }
        &links[..found]
    }
}

/// How many of some sorted profiles are below `bound`. It is quickest when they are few.
#[inline]
fn count_below(profiles: &[Degrees], bound: Degrees) -> usize {
    const NEAR: usize = 8;
    if let Some(near) = profiles.first_chunk::<NEAR>().filter(|near| near[NEAR - 1] >= bound) {
        return near.iter().filter(|&&profile| profile < bound).count();
    }
    let mut reach = 4 * NEAR;
    while profiles.get(reach).is_some_and(|&profile| profile < bound) {
        reach *= 4;
    }
    profiles[..reach.min(profiles.len())].partition_point(|&profile| profile < bound)
}

/// The union of two sorted sets.
pub fn union(first: &[Degrees], second: &[Degrees]) -> Vec<Degrees> {
    let (mut both, mut i, mut j) = (Vec::with_capacity(first.len() + second.len()), 0, 0);
    while let (Some(&a), Some(&b)) = (first.get(i), second.get(j)) {
        both.push(a.min(b));
        (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
    }
    both.extend(first[i..].iter().chain(&second[j..]));
    both
}
