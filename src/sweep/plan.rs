//! The sweep on profiles alone, before anything is counted.
//!
//! A *stage* is the state after some steps. Halves that begin with the same steps share their
//! stages, so the stages form a tree: that is how a board shares work with its own mirror image,
//! and with the longer boards of a sequence. A forward pass finds the profiles that can occur. A
//! backward pass then drops those that lead to no meeting with the other half, where that pays.
//!
//! Along a long board the same steps meet the same sets of profiles again and again. Each set is
//! held once, and each step is taken from it once, so such a plan stops growing with the length.

use std::collections::HashMap;
use std::sync::Arc;

use super::degrees::{DegreeSet, Degrees};
use super::layer::Stage;
use super::meeting::Meeting;
use super::pairings;
use super::schedule::{Schedule, VertexStep};
use super::transition::{Transition, union};
use super::{Budget, Circuits, Overrun};

/// The stages, each after its parent, and one meeting for each schedule.
#[derive(Debug)]
pub struct Plan {
    pub stages: Vec<Stage>,
    pub meetings: Vec<Meeting>,
    /// The memory that it holds, with what the allocator may have kept from the forward pass.
    pub bytes: usize,
}

/// Freed sets stay with the process, unless they are so large that each has its own mapping.
const MOST_KEPT_BY_ALLOCATOR: usize = 500_000_000;

/// What the backward pass spends on a profile. Far from a meeting, it would drop too few to repay that.
const SECONDS_TO_PRUNE: f64 = 3e-8;

/// A set's place in [`Sets`].
type SetId = usize;

/// Distinct sets of profiles, each with its number of counts.
#[derive(Default)]
struct Sets {
    all: Vec<(DegreeSet, f64)>,
    by_length: HashMap<usize, Vec<SetId>>,
    bytes: usize,
}

impl Sets {
    fn intern(&mut self, mut profiles: Vec<Degrees>, circuits: Circuits) -> SetId {
        let peers = self.by_length.entry(profiles.len()).or_default();
        peers.iter().copied().find(|&id| *self.all[id].0 == profiles).unwrap_or_else(|| {
            let entries: u128 =
                profiles.iter().map(|&profile| pairings::count(circuits.pairs(profile)) as u128).sum();
            profiles.shrink_to_fit();
            self.bytes += size_of_val(&profiles[..]);
            peers.push(self.all.len());
            self.all.push((profiles.into(), entries as f64));
            self.all.len() - 1
        })
    }

    fn profiles(&self, id: SetId) -> &[Degrees] {
        &self.all[id].0
    }

    fn entries(&self, id: SetId) -> f64 {
        self.all[id].1
    }

    /// A guess at the time that a stage with this set takes.
    fn seconds(&self, id: SetId) -> f64 {
        1.5e-7 * self.profiles(id).len() as f64 + 1e-9 * self.entries(id)
    }
}

/// A step from one set of profiles, and the set that it leads to.
struct Leg {
    step: VertexStep,
    transition: Arc<Transition>,
    /// Whether no vertex has retired by its end.
    fresh: bool,
    to: SetId,
}

/// A stage of the forward pass.
struct Node {
    parent: usize,
    leg: usize,
    children: Vec<usize>,
}

/// The forward pass.
pub struct Planner {
    circuits: Circuits,
    budget: Budget,
    sets: Sets,
    legs: Vec<Leg>,
    /// The legs that have been taken from each set, while fresh or not.
    legs_from: HashMap<(SetId, bool), Vec<usize>>,
    nodes: Vec<Node>,
    meetings: Vec<Meeting>,
    /// A guess at the sweep's running time.
    seconds: f64,
}

impl Planner {
    pub fn new(circuits: Circuits, budget: Budget) -> Self {
        let mut sets = Sets::default();
        let start = Leg {
            step: VertexStep::IDLE,
            transition: Transition::new(&VertexStep::IDLE, circuits, true).into(),
            fresh: true,
            to: sets.intern(vec![Degrees::default()], circuits),
        };
        Self {
            circuits,
            budget,
            sets,
            legs: vec![start],
            legs_from: HashMap::new(),
            nodes: vec![Node { parent: 0, leg: 0, children: Vec::new() }],
            meetings: Vec::new(),
            seconds: 0.0,
        }
    }

    /// Adds the stages of one more schedule.
    pub fn add(&mut self, schedule: &Schedule) -> Result<(), Overrun> {
        let [near, far] = &schedule.halves;
        // An idle step copies out just what the meeting needs, so the far half's stage can go early.
        let far =
            far.iter().chain([&VertexStep::IDLE]).try_fold(0, |stage, step| self.follow(stage, step))?;
        let near = near.iter().try_fold(0, |stage, step| self.follow(stage, step))?;
        let fresh = [near, far].map(|stage| self.leg(stage).fresh);
        self.meetings.push(Meeting::new(schedule, [near, far], fresh, self.circuits));
        Ok(())
    }

    fn leg(&self, stage: usize) -> &Leg {
        &self.legs[self.nodes[stage].leg]
    }

    fn follow(&mut self, parent: usize, step: &VertexStep) -> Result<usize, Overrun> {
        if let Some(&known) = self.nodes[parent].children.iter().find(|&&child| self.leg(child).step == *step)
        {
            return Ok(known);
        }
        let (leg, stage) = (self.take(parent, step)?, self.nodes.len());
        self.nodes[parent].children.push(stage);
        self.nodes.push(Node { parent, leg, children: Vec::new() });

        let set = self.legs[leg].to;
        self.seconds += self.sets.seconds(set);
        self.budget.check_time(self.seconds)?;
        // Two stages are held at once. The backward pass will discard some counts, mostly near the
        // meeting, where the rest take more than their least room of one byte.
        self.budget.check_memory(self.sets.bytes as f64 + 2.0 * self.sets.entries(set))?;
        Ok(stage)
    }

    /// The leg that takes `step` from a stage.
    fn take(&mut self, stage: usize, step: &VertexStep) -> Result<usize, Overrun> {
        /// The targets may be twice as many as the sources, and are held in spans and then whole.
        const COPIES: usize = 4;
        let &Leg { to: from, fresh, .. } = self.leg(stage);
        let taken = self.legs_from.entry((from, fresh)).or_default();
        if let Some(&known) = taken.iter().find(|&&leg| self.legs[leg].step == *step) {
            return Ok(known);
        }
        let (sources, transition) = (self.sets.profiles(from), Transition::new(step, self.circuits, fresh));
        self.budget.check_memory((self.sets.bytes + COPIES * size_of_val(sources)) as f64)?;
        let to = self.sets.intern(transition.targets(sources), self.circuits);
        taken.push(self.legs.len());
        self.legs.push(Leg {
            step: step.clone(),
            transition: transition.into(),
            fresh: fresh && !step.retires,
            to,
        });
        Ok(self.legs.len() - 1)
    }

    /// The backward pass.
    pub fn prune(self) -> Result<Plan, Overrun> {
        let (circuits, mut kept) = (self.circuits, Sets::default());
        let possible = |stage: usize| self.sets.profiles(self.leg(stage).to);
        let nothing = kept.intern(Vec::new(), circuits);
        let mut needed = vec![nothing; self.nodes.len()];
        let mut unions = HashMap::new();
        let mut require = |kept: &mut Sets, needed: &mut SetId, more: SetId| {
            let both = || kept.intern(union(kept.profiles(*needed), kept.profiles(more)), circuits);
            *needed =
                if *needed == nothing { more } else { *unions.entry([*needed, more]).or_insert_with(both) };
            self.budget.check_memory((self.sets.bytes + kept.bytes) as f64)
        };
        for meeting in &self.meetings {
            for (stage, profiles) in
                meeting.stages.into_iter().zip(meeting.needs(meeting.stages.map(possible)))
            {
                let more = kept.intern(profiles, circuits);
                require(&mut kept, &mut needed[stage], more)?;
            }
        }
        let mut sources = HashMap::new();
        for (stage, &Node { parent, leg, .. }) in self.nodes.iter().enumerate().skip(1).rev() {
            let more = *sources.entry((leg, needed[stage])).or_insert_with(|| {
                let saved = self.sets.seconds(self.legs[leg].to) - kept.seconds(needed[stage]);
                let found = if saved < SECONDS_TO_PRUNE * possible(stage).len() as f64 {
                    possible(parent).to_vec()
                } else {
                    self.legs[leg].transition.sources_of(kept.profiles(needed[stage]), possible(parent))
                };
                kept.intern(found, circuits)
            });
            require(&mut kept, &mut needed[parent], more)?;
        }
        let stage = |(node, set): (&Node, SetId)| Stage {
            parent: node.parent,
            transition: self.legs[node.leg].transition.clone(),
            profiles: kept.all[set].0.clone(),
            entries: kept.entries(set),
        };
        Ok(Plan {
            stages: self.nodes.iter().zip(needed).map(stage).collect(),
            meetings: self.meetings,
            bytes: kept.bytes + self.sets.bytes.min(MOST_KEPT_BY_ALLOCATOR),
        })
    }
}
