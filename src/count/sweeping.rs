//! Puts questions to the sweep, which counts only Hamiltonian cycles and 2-factors.

use crate::graph::{Graph, Kind, Permutation, Weight};
use crate::progress::Progress;
use crate::sweep::{self, Budget, Census, Circuits, Overrun, Schedule, Weights};

/// One graph to sweep, and how its cycles go into the answer to a question.
pub struct Part {
    pub graph: Graph,
    /// As for [`Schedule::new`].
    pub symmetries: Vec<Permutation>,
    /// Only the cycles of this weight count, and they count as of weight 0.
    pub only: Option<Weight>,
}

impl Part {
    /// All the tours of a graph.
    pub fn whole(graph: Graph, symmetries: Vec<Permutation>) -> Self {
        Self {
            graph: if graph.kind == Kind::Open { graph.with_hub() } else { graph },
            symmetries,
            only: None,
        }
    }

    pub fn schedule(&self) -> Result<Schedule, Overrun> {
        Schedule::new(&self.graph, &self.symmetries)
    }
}

/// Some tours that a sweep can count.
pub trait Sweepable: Sync {
    fn kind(&self) -> Kind;

    /// The graphs whose cycles are those tours.
    fn parts(&self) -> Vec<Part>;

    fn weights(&self) -> Weights {
        Weights::Unused
    }

    /// Whether its sweep is so narrow that it is never slow.
    fn is_narrow(&self) -> bool {
        const NARROW: usize = 12;
        self.parts().iter().all(|part| part.schedule().is_ok_and(|schedule| schedule.width <= NARROW))
    }
}

impl Sweepable for Graph {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn parts(&self) -> Vec<Part> {
        vec![Part::whole(self.clone(), Vec::new())]
    }
}

/// The census for each of some questions, whose weights must combine alike, from one plan.
pub fn sweep(
    questions: &[&dyn Sweepable],
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<Census>, Overrun> {
    let mut answers = sweep_for(questions, Circuits::One, budget, progress)?;
    // Pseudotours are the 2-factors less the Hamiltonian cycles.
    let factors = sweep_for(questions, Circuits::Any, budget, progress)?;
    for (cycles, mut factors) in answers.iter_mut().zip(factors).filter(|(_, factors)| !factors.is_empty()) {
        cycles.iter().for_each(|(&weight, count)| *factors.entry(weight).or_default() -= count);
        *cycles = factors;
    }
    Ok(answers)
}

/// The Hamiltonian cycles for every question, or the 2-factors for those about pseudotours.
fn sweep_for(
    questions: &[&dyn Sweepable],
    circuits: Circuits,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<Census>, Overrun> {
    let (mut answers, mut uses) = (vec![Census::new(); questions.len()], Vec::new());
    let asked = questions
        .iter()
        .enumerate()
        .filter(|(_, question)| circuits == Circuits::One || question.kind() == Kind::Pseudo);
    // The graphs of a long sequence are too large to hold together.
    let parts =
        asked.flat_map(|(place, question)| question.parts().into_iter().map(move |part| (place, part)));
    let schedules = parts.map(|(place, part)| {
        uses.push((place, part.only));
        part.schedule()
    });
    // Within the pool, the many short stages need not each wake a thread and wait for it.
    let censuses =
        rayon::scope(|_| sweep::count(schedules, circuits, questions[0].weights(), budget, progress))?;
    for ((place, only), mut census) in uses.into_iter().zip(censuses) {
        match only {
            None => answers[place] = census,
            Some(weight) => {
                *answers[place].entry(0).or_default() += census.remove(&weight).unwrap_or_default()
            }
        }
    }
    Ok(answers)
}
