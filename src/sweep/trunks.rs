//! Keeps the layers at the ends of trunks, so that a longer board goes on from a shorter one's.

use std::sync::Arc;

use super::engine::{Engine, next_pass};
use super::layer::Layer;
use super::plan::{Plan, Run};
use super::rules::{Overrun, Rules};
use super::transition::{Step, spectators};

/// The symmetric tours of a range of boards take several chains of trunks, in turn.
const MOST_KEPT: usize = 24;

/// The layer after the first `len` of some steps.
struct Kept {
    rules: Rules,
    steps: Arc<[Step]>,
    len: usize,
    layer: Layer,
}

/// The latest to be used is last.
#[derive(Default)]
pub struct Trunks(Vec<Kept>);

impl Trunks {
    /// The layer at the end of each trunk, ready for its approach.
    pub fn layers(&mut self, engine: &Engine, plan: &Plan, run: &Run) -> Result<[Layer; 2], Overrun> {
        let halves = &plan.schedule.halves;
        let ends = [(1, plan.shared), (1, halves[1].approach.start), (0, halves[0].approach.start)];
        // Large layers are let go, so that only those in hand hold them, and can free them as they are read.
        let mut starts = ends.map(|(half, len)| self.longest(run.rules, &halves[half].steps[..len]));
        self.keep_only_small(engine);

        let mut layers = Vec::with_capacity(ends.len());
        for (place, (half, len)) in ends.into_iter().enumerate() {
            let (from, layer) = match (starts[place].take(), layers.first()) {
                (Some(start @ (from, _)), _) if place == 0 || from > plan.shared => start,
                (_, Some(shared)) => (plan.shared, Layer::clone(shared)),
                _ => (0, engine.start()?),
            };
            // A start that is no later than the shared layer is not needed.
            starts.iter_mut().for_each(|start| drop(start.take_if(|(from, _)| *from <= plan.shared)));
            let ahead = plan.transitions(run, half, len..halves[half].approach.end, 0.0);
            let slots = spectators(next_pass(&ahead));
            let layer = match from < len {
                true => engine.advance(
                    layer,
                    &plan.transitions(run, half, from..len, 1.0),
                    run.rules,
                    |bytes| engine.sink(slots, bytes),
                )?,
                false => layer,
            };
            if place == 0 || len > plan.shared {
                self.0.push(Kept {
                    rules: run.rules,
                    steps: halves[half].steps.clone(),
                    len,
                    layer: layer.clone(),
                });
            }
            layers.push(if place == 0 || ahead.is_empty() { layer } else { engine.regroup(layer, slots)? });
        }
        Ok([2, 1].map(|place| layers.swap_remove(place)))
    }

    pub fn keep_only_small(&mut self, engine: &Engine) {
        let mut room = (engine.store.room / 16).min(20_000_000);
        let fits = |kept: &&Kept| room.checked_sub(kept.layer.bytes()).map(|left| room = left).is_some();
        let small = self.0.iter().rev().take(MOST_KEPT).take_while(fits).count();
        self.0.drain(..self.0.len() - small);
    }

    /// The latest layer on the way along `steps`, with its number of steps.
    fn longest(&self, rules: Rules, steps: &[Step]) -> Option<(usize, Layer)> {
        let mut candidates = Vec::from_iter(
            self.0.iter().filter(|kept| kept.rules.agree_with(rules) && kept.len <= steps.len()),
        );
        candidates.sort_by_key(|kept| kept.len);
        let kept = candidates.into_iter().rfind(|kept| kept.steps[..kept.len] == steps[..kept.len])?;
        Some((kept.len, kept.layer.clone()))
    }
}
