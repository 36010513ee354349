//! A step of the sweep, and what each way of taking it does to a state.

use std::hint::select_unpredictable as select;

use super::pairings::Operation;
use super::profile::{Bounds, Profile, Slot, Slots};
use super::rules::Circuits;
use crate::graph::Weight;

/// A vertex of the frontier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    pub slot: Slot,
    /// The vertices that come before it when the loose ends are numbered.
    pub earlier: Slots,
}

/// An edge from a step's vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub to: Port,
    pub weight: Weight,
    pub is_required: bool,
    /// A slot that the edge fills with degree 2, so that a tour has only one edge with this token.
    pub token: Option<Slot>,
}

/// The decision of which of some edges at one vertex to take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub vertex: Port,
    pub arms: Vec<Arm>,
    /// Whether these are the vertex's last edges, so that it must end with two and leave the frontier.
    pub retires: bool,
    /// Whether no vertex has retired before, so that the empty profile means no edges rather than a circuit.
    pub is_fresh: bool,
    /// The degrees from which the vertices can still come to have two edges, after the step.
    pub bounds: Bounds,
    /// The slots in use after the step.
    pub frontier: Slots,
}

impl Step {
    /// The slots whose degrees it reads or changes.
    pub fn touched(&self) -> Slots {
        let arms = self.arms.iter().flat_map(|arm| [Some(arm.to.slot), arm.token]).flatten();
        arms.chain([self.vertex.slot]).collect()
    }

    /// How many of its edges are at this slot.
    pub fn edges_at(&self, slot: Slot) -> usize {
        self.arms.iter().filter(|arm| [arm.to.slot, self.vertex.slot].contains(&slot)).count()
    }
}

/// One way to take a step: the vertex's degree before it, and the edges that it adds.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// A profile allows the choice if it has `expected` under `mask`.
    mask: u64,
    expected: u64,
    change: u64,
    /// The ends of the path of one or two edges that it adds, the earlier first.
    path: Option<[Port; 2]>,
    pub weight: Weight,
}

impl Choice {
    fn new(step: &Step, taken: &[&Arm]) -> Option<Self> {
        let at = |slot: Slot, bits: u8| Profile::with(slot, bits).0;
        let path = match *taken {
            [a] => Some([step.vertex, a.to]),
            [a, b] if a.to == b.to || (a.token.is_some() && a.token == b.token) => return None,
            [a, b] => Some([a.to, b.to]),
            _ => None,
        };
        // A vertex has room for an edge if its high bit is clear, and for two if both are.
        let (own, added) = (step.vertex.slot, taken.len() as u8);
        let (mut mask, expected, mut change) = match step.retires {
            true => (at(own, 3), at(own, 2 - added), at(own, 2 - added).wrapping_neg()),
            false => (at(own, [0, 2, 3][taken.len()]), 0, at(own, added)),
        };
        for arm in taken {
            let token = arm.token.map_or(0, |token| at(token, 2));
            mask |= at(arm.to.slot, 2) | token;
            change = change.wrapping_add(at(arm.to.slot, 1) | token);
        }
        let path = path.map(|[a, b]| if a.earlier.contains(b.slot) { [b, a] } else { [a, b] });
        Some(Self { mask, expected, change, path, weight: taken.iter().map(|arm| arm.weight).sum() })
    }

    #[inline]
    pub fn after(&self, before: Profile) -> Profile {
        Profile(before.0.wrapping_add(self.change))
    }
}

/// A step that is ready to be taken.
#[derive(Clone, Debug)]
pub struct Transition {
    pub choices: Vec<Choice>,
    pub bounds: Bounds,
    pub touched: Slots,
    pub frontier: Slots,
    pub retires: bool,
    /// Its share of the progress bar.
    pub work: f64,
    circuits: Circuits,
    is_fresh: bool,
}

impl Transition {
    pub fn new(step: &Step, circuits: Circuits, work: f64) -> Self {
        let (arms, mut choices) = (&step.arms, Vec::new());
        let required = arms.iter().filter(|arm| arm.is_required).count();
        let mut offer = |taken: &[&Arm]| {
            if taken.iter().filter(|arm| arm.is_required).count() == required {
                choices.extend(Choice::new(step, taken));
            }
        };
        offer(&[]);
        for (place, arm) in arms.iter().enumerate() {
            offer(&[arm]);
            arms[..place].iter().for_each(|other| offer(&[other, arm]));
        }
        let &Step { bounds, frontier, retires, is_fresh, .. } = step;
        Self { choices, bounds, touched: step.touched(), frontier, retires, work, circuits, is_fresh }
    }

    /// A profile with no ends, once any edge is made, is the finished circuit, and takes no more.
    #[inline]
    pub fn allows(&self, choice: &Choice, source: Profile) -> bool {
        let is_finished = !source.has_ends() & (!self.is_fresh | (source != Profile::default()));
        (source.0 & choice.mask == choice.expected)
            & self.bounds.allow(choice.after(source))
            & !(is_finished & choice.path.is_some() & (self.circuits == Circuits::One))
    }

    /// What `choice` does to the pairings of a profile that allows it.
    #[inline]
    pub fn operation(&self, choice: &Choice, source: Profile) -> Operation {
        let (Some(path), Circuits::One) = (choice.path, self.circuits) else { return Operation::COPY };
        // Every outcome is made and one selected, since a branch on the degrees is often mispredicted.
        let [i, j] = path.map(|port| source.within(port.earlier).ends());
        let [first_is_end, second_is_end] = path.map(|port| source.degree(port.slot) == 1);
        // The last two ends close the one circuit.
        let join = select(choice.after(source).has_ends(), Operation::Join(i, j), Operation::COPY);
        select(
            first_is_end,
            select(second_is_end, join, Operation::Renumber { from: i, to: j.wrapping_sub(1) }),
            select(second_is_end, Operation::Renumber { from: j, to: i }, Operation::Insert(i, j + 1)),
        )
    }
}

/// The slots that none of some transitions touches.
pub fn spectators(transitions: &[Transition]) -> Slots {
    transitions.iter().fold(!Slots::default(), |left, transition| left & !transition.touched)
}
