//! The sweep on patterns alone, before anything is counted.
//!
//! A *stage* is the state after some steps. Halves that begin with the same steps share their
//! stages, so the stages form a tree: that is how a board shares work with its own mirror image,
//! and with the longer boards of a sequence. A forward pass finds the patterns that can occur. A
//! backward pass then keeps only those that lead to a meeting with the other half.

use rayon::prelude::*;

use super::meeting::Meeting;
use super::pairings::{self, Operation};
use super::pattern::{Choice, Pattern};
use super::schedule::{Schedule, Step};
use super::{Budget, Circuits, Overrun};
use crate::count::graph::Weight;

/// What one pattern of the stage before contributes to one of this stage.
#[derive(Clone, Copy, Debug)]
pub struct Inflow {
    pub source: u32,
    pub choice: u16,
    /// Worked out in the backward pass.
    pub operation: Operation,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub parent: usize,
    step: Step,
    children: Vec<usize>,
    /// Whether no cell has retired, so that the empty pattern means no moves rather than a circuit.
    pub fresh: bool,
    /// In order.
    pub patterns: Vec<Pattern>,
    /// Pattern `i` has `inflows[first_inflow[i]..first_inflow[i + 1]]`.
    first_inflow: Vec<u32>,
    inflows: Vec<Inflow>,
    /// The weight of each choice.
    pub weights: Vec<Weight>,
}

impl Stage {
    pub fn inflows(&self, pattern: usize) -> &[Inflow] {
        &self.inflows[self.first_inflow[pattern] as usize..self.first_inflow[pattern + 1] as usize]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.patterns[..]) + size_of_val(&self.first_inflow[..]) + size_of_val(&self.inflows[..])
    }
}

/// The stages, each after its parent, and one meeting for each schedule.
#[derive(Debug)]
pub struct Plan {
    pub circuits: Circuits,
    pub stages: Vec<Stage>,
    pub meetings: Vec<Meeting>,
    bytes: usize,
    /// A guess at the sweep's running time.
    seconds: f64,
}

impl Plan {
    pub fn new(circuits: Circuits) -> Self {
        let start = Stage {
            fresh: true,
            patterns: vec![Pattern::default()],
            first_inflow: vec![0, 0],
            ..Stage::default()
        };
        Self { circuits, stages: vec![start], meetings: Vec::new(), bytes: 0, seconds: 0.0 }
    }

    /// The memory that the plan holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Drops a stage that has been counted, but for any patterns that a meeting will read.
    pub fn discard(&mut self, stage: usize) {
        let meets = self.meetings.iter().any(|meeting| meeting.stages[0] == stage);
        let stage = &mut self.stages[stage];
        self.bytes -= stage.bytes();
        (stage.first_inflow, stage.inflows) = Default::default();
        if !meets {
            stage.patterns = Vec::new();
        }
        self.bytes += stage.bytes();
    }

    /// The number of counts in a stage, for each weight.
    pub fn entries(&self, stage: &Stage) -> f64 {
        stage.patterns.iter().map(|&pattern| pairings::count(self.circuits.pairs(pattern)) as f64).sum()
    }

    /// Adds the forward pass of one more schedule.
    pub fn add(&mut self, schedule: &Schedule, budget: Budget) -> Result<(), Overrun> {
        let [near, far] = &schedule.halves;
        // An idle step copies out just what the meeting needs, so the far half's stage can go early.
        let far = far
            .iter()
            .chain([&const { Step { slot: 0, arms: Vec::new(), retires: false } }])
            .try_fold(0, |stage, step| self.follow(stage, step, budget))?;
        let near = near.iter().try_fold(0, |stage, step| self.follow(stage, step, budget))?;
        let meeting = Meeting::new(schedule, [near, far], &self.stages, self.circuits);
        self.bytes += size_of_val(&meeting.matches[..]);
        self.meetings.push(meeting);
        Ok(())
    }

    fn follow(&mut self, parent: usize, step: &Step, budget: Budget) -> Result<usize, Overrun> {
        if let Some(&known) =
            self.stages[parent].children.iter().find(|&&child| self.stages[child].step == *step)
        {
            return Ok(known);
        }
        let (before, choices) = (&self.stages[parent], Choice::all(step));
        // A pattern with no ends, once any move is made, is the finished circuit.
        let finished = |pattern: Pattern| {
            self.circuits == Circuits::One
                && pattern.pairs() == 0
                && !(before.fresh && pattern == Pattern::default())
        };
        let sources = |choice: Choice| {
            let allowed = (0u32..).zip(&before.patterns).filter(move |&(_, &pattern)| choice.allows(pattern));
            allowed.filter(move |&(_, &pattern)| !(choice.moves() && finished(pattern)))
        };
        let most: usize = choices
            .iter()
            .map(|choice| before.patterns.iter().filter(|&&pattern| choice.allows(pattern)).count())
            .sum();
        budget.check_memory(if most > u32::MAX as usize {
            f64::INFINITY
        } else {
            (self.bytes + 48 * most) as f64
        })?;

        // Each choice gives a sorted run, and a stable sort merges runs.
        let mut flows: Vec<(Pattern, u32, u16)> = Vec::with_capacity(most);
        for (number, &choice) in (0..).zip(&choices) {
            flows.extend(sources(choice).map(|(source, &pattern)| (choice.after(pattern), source, number)));
        }
        if flows.len() > 1 << 16 {
            flows.par_sort_by_key(|flow| flow.0)
        } else {
            flows.sort_by_key(|flow| flow.0)
        }

        let mut stage = Stage {
            parent,
            step: step.clone(),
            fresh: before.fresh && !step.retires,
            first_inflow: vec![0],
            inflows: flows
                .iter()
                .map(|&(_, source, choice)| Inflow { source, choice, operation: Operation::Copy })
                .collect(),
            weights: choices.iter().map(|choice| choice.weight).collect(),
            ..Stage::default()
        };
        let mut end = 0;
        for group in flows.chunk_by(|a, b| a.0 == b.0) {
            end += group.len() as u32;
            stage.patterns.push(group[0].0);
            stage.first_inflow.push(end);
        }
        let entries = self.entries(&stage);
        self.bytes += stage.bytes();
        self.seconds += 4e-8 * flows.len() as f64 + 1e-9 * entries;
        // The backward pass seldom discards as many as three in four, and two stages are held at once.
        budget.check_memory(self.bytes as f64 + entries * size_of::<u32>() as f64 * 2.0 / 4.0)?;
        budget.check_time(self.seconds)?;
        let index = self.stages.len();
        self.stages[parent].children.push(index);
        self.stages.push(stage);
        Ok(index)
    }

    /// The backward pass. No schedule may be added after it.
    pub fn prune(&mut self) {
        let mut needed: Vec<Vec<bool>> =
            self.stages.iter().map(|stage| vec![false; stage.patterns.len()]).collect();
        needed[0][0] = true;
        for meeting in &self.meetings {
            for (half, &stage) in meeting.stages.iter().enumerate() {
                meeting.matches.iter().for_each(|pair| needed[stage][pair.patterns[half] as usize] = true);
            }
        }
        for (index, stage) in self.stages.iter().enumerate().skip(1).rev() {
            let (earlier, this) = needed.split_at_mut(index);
            for pattern in (0..stage.patterns.len()).filter(|&pattern| this[0][pattern]) {
                stage
                    .inflows(pattern)
                    .iter()
                    .for_each(|inflow| earlier[stage.parent][inflow.source as usize] = true);
            }
        }

        let renumber = |needed: &Vec<bool>| -> Vec<u32> {
            needed
                .iter()
                .scan(0, |next, &needed| Some(std::mem::replace(next, *next + u32::from(needed))))
                .collect()
        };
        let numbers: Vec<Vec<u32>> = needed.iter().map(renumber).collect();
        for meeting in &mut self.meetings {
            for (half, &stage) in meeting.stages.iter().enumerate() {
                meeting
                    .matches
                    .iter_mut()
                    .for_each(|pair| pair.patterns[half] = numbers[stage][pair.patterns[half] as usize]);
            }
        }
        let pruned =
            |(stage, needed): (&Stage, &Vec<bool>)| self.pruned(stage, needed, &numbers[stage.parent]);
        self.stages = self
            .stages
            .par_iter()
            .zip(&needed)
            .with_min_len(if self.bytes > 1 << 20 { 1 } else { usize::MAX })
            .map(pruned)
            .collect();
        self.bytes = self.stages.iter().map(Stage::bytes).sum();
    }

    fn pruned(&self, stage: &Stage, needed: &[bool], source_numbers: &[u32]) -> Stage {
        let (sources, choices) = (&self.stages[stage.parent].patterns, Choice::all(&stage.step));
        let mut kept = Stage {
            parent: stage.parent,
            first_inflow: vec![0],
            weights: stage.weights.clone(),
            ..Stage::default()
        };
        for pattern in (0..stage.patterns.len()).filter(|&pattern| needed[pattern]) {
            kept.inflows.extend(stage.inflows(pattern).iter().map(|&Inflow { source, choice, .. }| {
                let operation = match self.circuits {
                    Circuits::One => choices[usize::from(choice)].operation(sources[source as usize]),
                    Circuits::Any => Operation::Copy,
                };
                Inflow { source: source_numbers[source as usize], choice, operation }
            }));
            kept.patterns.push(stage.patterns[pattern]);
            kept.first_inflow.push(kept.inflows.len() as u32);
        }
        kept.inflows.shrink_to_fit();
        kept
    }
}
