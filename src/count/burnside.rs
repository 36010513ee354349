//! Counts of symmetric and of distinct tours, as sums over the diagrams that subgroups fix.
//!
//! A required symmetry may have several positions, which inclusion and exclusion deals with. The
//! distinct tours are then the mean number of those diagrams that a symmetry fixes.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};

use crate::board::{Group, Symmetry};
use crate::family::{Family, Kind};
use crate::graph::Colours;

/// Inclusion and exclusion takes a term for each set of positions. A flat board has at most seven.
const MOST_POSITIONS: usize = 7;

/// Whether the family's required symmetry, if it has one, can be put as a [`Formula`].
pub fn has_formula(family: &Family) -> bool {
    let positions = family.subgroups();
    family.pattern().is_none()
        && positions.len() <= MOST_POSITIONS
        && positions.iter().flatten().all(|&g| family.is_kept_by(g))
}

/// The diagrams that one subgroup fixes, whatever other symmetry they have, and what they count for.
#[derive(Debug)]
pub struct Term {
    pub members: Group,
    /// The coefficients in the diagrams, and in the distinct tours times the order of the group.
    coefficients: [i64; 2],
}

/// A family's totals as sums of terms. Subgroups that can fix no tour are left out.
#[derive(Debug)]
pub struct Formula {
    pub terms: Vec<Term>,
    order: usize,
}

impl Formula {
    /// The formula for the diagrams of a family that [`has_formula`], and perhaps its `distinct` tours.
    pub fn new(family: &Family, distinct: bool) -> Self {
        let (group, positions) = (family.symmetries(), family.subgroups());
        let colours = Colours::new(family);
        let is_possible = |&g: &Symmetry| g.is_identity() || family.may_be_fixed_by(g, &colours);
        let mut classes = if distinct { classes(&group) } else { vec![(group[0], 1)] };
        classes.retain(|(g, _)| is_possible(g));

        let mut sums: BTreeMap<Group, [i64; 2]> = BTreeMap::new();
        for chosen in 1..1u32 << positions.len() {
            let sign = if chosen.count_ones() % 2 == 1 { 1 } else { -1 };
            let together = || (0..).zip(&positions).filter(|(place, _)| chosen >> place & 1 == 1);
            for &(g, size) in &classes {
                let generators = together().flat_map(|(_, generators)| generators).chain([&g]);
                let sum = sums.entry(group.generated_by(&Vec::from_iter(generators.copied()))).or_default();
                *sum = [sum[0] + sign * i64::from(g.is_identity()), sum[1] + sign * size];
            }
        }
        // A path has no symmetry but reversal.
        let may_fix = |members: &[Symmetry]| {
            (family.kind() != Kind::Open || members.len() <= 2) && members.iter().all(is_possible)
        };
        sums.retain(|members, coefficients| *coefficients != [0; 2] && may_fix(members));
        let terms = sums.into_iter().map(|(members, coefficients)| Term { members, coefficients }).collect();
        Self { terms, order: group.len() }
    }

    /// The diagrams and, if they were asked for, the distinct tours, given each term's count in order.
    pub fn evaluate(&self, counts: impl Iterator<Item = BigUint>) -> [BigUint; 2] {
        let mut sums = [BigInt::ZERO, BigInt::ZERO];
        for (term, count) in self.terms.iter().zip(counts.map(BigInt::from)) {
            sums.iter_mut()
                .zip(term.coefficients)
                .for_each(|(sum, coefficient)| *sum += &count * coefficient);
        }
        let [diagrams, fixed] = sums.map(|sum| BigUint::try_from(sum).expect("a count is not negative"));
        [diagrams, fixed / self.order]
    }
}

/// One member of each conjugacy class, with the size of the class.
fn classes(group: &Group) -> Vec<(Symmetry, i64)> {
    let mut seen = BTreeSet::new();
    let class = |&g: &Symmetry| {
        let before = seen.len();
        if !seen.contains(&g) {
            seen.extend(group.iter().map(|&by| group.conjugate(g, by)));
        }
        (seen.len() > before).then_some((g, (seen.len() - before) as i64))
    };
    group.iter().filter_map(class).collect()
}
