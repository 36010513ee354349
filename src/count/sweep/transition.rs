//! What one step does to a sorted set of patterns.
//!
//! A choice adds a constant to the patterns that allow it, and so keeps them in order. Going either
//! way across a step is therefore a merge, and cheap enough that no links between stages are stored.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Circuits;
use super::pairings::Operation;
use super::pattern::{Choice, Pattern};
use super::schedule::Step;

/// A thread takes on this many patterns at a time.
const CHUNK: usize = 1 << 11;

#[derive(Debug)]
pub struct Transition {
    choices: Vec<Choice>,
    circuits: Circuits,
    /// Whether no cell has retired, so that the empty pattern means no moves rather than a circuit.
    fresh: bool,
}

impl Transition {
    pub fn new(step: &Step, circuits: Circuits, fresh: bool) -> Self {
        Self { choices: Choice::all(step), circuits, fresh }
    }

    /// A pattern with no ends, once any move is made, is the finished circuit, and takes no more.
    #[inline]
    fn allows(&self, choice: &Choice, source: Pattern) -> bool {
        let finished = !source.has_ends() & !(self.fresh & (source == Pattern::default()));
        choice.allows(source) & !(finished & choice.moves() & (self.circuits == Circuits::One))
    }

    /// What `choice` does to the pairings of `source`.
    #[inline]
    pub fn operation(&self, choice: &Choice, source: Pattern) -> Operation {
        if self.circuits == Circuits::One { choice.operation(source) } else { Operation::Copy }
    }

    /// Every pattern that `sources` lead to, in order.
    pub fn targets(&self, sources: &[Pattern]) -> Vec<Pattern> {
        self.merged(&self.choices, sources)
    }

    fn merged(&self, choices: &[Choice], sources: &[Pattern]) -> Vec<Pattern> {
        match choices {
            [] => Vec::new(),
            [choice] => {
                let (mut targets, mut length) = (vec![Pattern::default(); sources.len()], 0);
                for &source in sources {
                    targets[length] = choice.after(source);
                    length += usize::from(self.allows(choice, source));
                }
                targets.truncate(length);
                targets
            }
            _ => {
                let (first, second) = choices.split_at(choices.len() / 2);
                let (first, second) = (|| self.merged(first, sources), || self.merged(second, sources));
                let (first, second) =
                    if sources.len() > CHUNK { rayon::join(first, second) } else { (first(), second()) };
                union(&first, &second)
            }
        }
    }

    /// Those of `sources` that lead to any of `targets`.
    pub fn sources_of(&self, targets: &[Pattern], sources: &[Pattern]) -> Vec<Pattern> {
        let leads: Vec<AtomicBool> = sources.iter().map(|_| false.into()).collect();
        targets.par_chunks(CHUNK).for_each(|targets| {
            let mut inflows = self.inflows(sources);
            for &target in targets {
                inflows.visit(target, |source, _| leads[source].store(true, Relaxed));
            }
        });
        sources
            .iter()
            .zip(leads)
            .filter_map(|(&source, leads)| leads.into_inner().then_some(source))
            .collect()
    }

    pub fn inflows<'a>(&'a self, sources: &'a [Pattern]) -> Inflows<'a> {
        let zeros = vec![0; self.choices.len()];
        Inflows { transition: self, sources, cursors: zeros.clone(), possible: zeros }
    }
}

/// Finds where patterns come from, if they are asked about in order.
pub struct Inflows<'a> {
    transition: &'a Transition,
    sources: &'a [Pattern],
    /// For each choice, how far through the sources it has come.
    cursors: Vec<usize>,
    possible: Vec<usize>,
}

impl Inflows<'_> {
    /// Visits each source of `target`, by its index, with the choice that leads from it.
    #[inline]
    pub fn visit(&mut self, target: Pattern, mut visit: impl FnMut(usize, &Choice)) {
        let (choices, mut count) = (&self.transition.choices, 0);
        // Which choices are possible is too erratic to branch on.
        for (number, choice) in choices.iter().enumerate() {
            self.possible[count] = number;
            count += usize::from(choice.allows(choice.before(target)));
        }
        for &number in &self.possible[..count] {
            let (choice, cursor) = (&choices[number], &mut self.cursors[number]);
            let source = choice.before(target);
            *cursor += count_below(&self.sources[*cursor..], source);
            if self.sources.get(*cursor) == Some(&source) && self.transition.allows(choice, source) {
                visit(*cursor, choice);
            }
        }
    }
}

/// How many of some sorted patterns are below `bound`. It is quickest when they are few.
#[inline]
fn count_below(patterns: &[Pattern], bound: Pattern) -> usize {
    const NEAR: usize = 8;
    if let Some(near) = patterns.first_chunk::<NEAR>().filter(|near| near[NEAR - 1] >= bound) {
        return near.iter().filter(|&&pattern| pattern < bound).count();
    }
    let mut reach = 4 * NEAR;
    while patterns.get(reach).is_some_and(|&pattern| pattern < bound) {
        reach *= 4;
    }
    patterns[..reach.min(patterns.len())].partition_point(|&pattern| pattern < bound)
}

/// The union of two sorted sets.
pub fn union(first: &[Pattern], second: &[Pattern]) -> Vec<Pattern> {
    let (mut both, mut i, mut j) = (Vec::with_capacity(first.len() + second.len()), 0, 0);
    while let (Some(&a), Some(&b)) = (first.get(i), second.get(j)) {
        both.push(a.min(b));
        (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
    }
    both.extend(first[i..].iter().chain(&second[j..]));
    both
}
