//! Jelliss's central-angle method for the closed knight's tours of the 6x6 board.
//!
//! A *case* is a way for a tour to pass through the centre cells c4 and d3, up to the four
//! symmetries that keep that pair. Most cases are eliminated beforehand, and the rest are searched.

use std::collections::BTreeMap;
use std::fmt;

use super::Search;
use crate::board::{Cell, Symmetry, Transform};
use crate::classify::{Angle, centre_cells};
use crate::family::Family;
use crate::graph::sorted;
use crate::tour::Tour;

/// The two neighbours that c4 moves to, then those of d3, each pair in cell order.
type Arms = [[Cell; 2]; 2];

/// Why no tour shows a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Elimination {
    /// The two angles meet at both arms.
    FourMoveCircuit,
    /// Nothing breaks the strands of the border braid through these corners.
    BorderCircuit(Vec<Cell>),
}

impl fmt::Display for Elimination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FourMoveCircuit => f.write_str("the angles close a four-move circuit"),
            Self::BorderCircuit(corners) => {
                write!(
                    f,
                    "forces an eight-move border circuit through {}",
                    crate::words::join(corners, " and ")
                )
            }
        }
    }
}

/// One geometrically distinct pair of angles on c4 and d3.
#[derive(Clone, Debug)]
pub struct Case {
    /// The two letters, in alphabetical order.
    pub pair: [Angle; 2],
    /// One way to place them: arm, centre and arm at c4 and at d3.
    pub paths: [[Cell; 3]; 2],
    /// Why the case need not be searched.
    pub elimination: Option<Elimination>,
}

/// All the cases, in alphabetical order.
#[derive(Clone, Debug)]
pub struct Cases {
    family: Family,
    centres: [Cell; 2],
    strands: Vec<Strand>,
    cases: Vec<Case>,
    /// The case of every placing.
    placings: BTreeMap<Arms, usize>,
}

impl Cases {
    /// Derives the cases from the geometry of the board.
    pub fn derive() -> Self {
        let family = Family::jelliss();
        let [(c4, _), (d3, turn), ..] = centre_cells(family.board().size());
        let centres = [c4, d3];
        let group = family.symmetries().subgroup(|g| centres.contains(&g.apply(c4)));
        let strands = border_strands(&family, centres);

        let at_c4 = usable_angles(&family, c4);
        let half_turn = Symmetry::centred(turn, family.board().size());
        let mut classes: BTreeMap<([Angle; 2], Arms), Vec<Arms>> = BTreeMap::new();
        for (first, second) in at_c4.iter().flat_map(|first| at_c4.iter().map(move |second| (first, second)))
        {
            let arms = [first.1, sorted(second.1.map(|arm| half_turn.apply(arm)))];
            let least = group.iter().map(|&g| image(g, centres, arms)).min().unwrap_or(arms);
            classes.entry((sorted([first.0, second.0]), least)).or_default().push(arms);
        }

        let (mut cases, mut placings) = (Vec::new(), BTreeMap::new());
        for ((pair, arms), members) in classes {
            placings.extend(members.into_iter().map(|arms| (arms, cases.len())));
            let paths = [0, 1].map(|at| [arms[at][0], centres[at], arms[at][1]]);
            cases.push(Case { pair, paths, elimination: eliminate(arms, &strands) });
        }
        Self { family, centres, strands, cases, placings }
    }

    /// The cases in order.
    pub fn all(&self) -> &[Case] {
        &self.cases
    }

    /// The strands of the border that c4 and d3 must break.
    pub fn strands(&self) -> &[Strand] {
        &self.strands
    }

    /// The indices of the cases that a closed 6x6 tour shows: on c4 and d3, then on d4 and c3.
    pub fn shown_by(&self, tour: &Tour) -> [usize; 2] {
        [Transform::Identity, Transform::FlipFiles].map(|transform| {
            let g = Symmetry::centred(transform, tour.size());
            let arms = |centre| {
                tour.neighbours(g.apply(centre)).map(|arm| g.apply(arm.expect("the tour is closed")))
            };
            self.placings[&self.centres.map(|centre| sorted(arms(centre)))]
        })
    }

    /// The search of the cases that survive. The moves at the four centre cells are compared
    /// first, so one placing of each case is searched, and each tour is kept under one of its two.
    pub fn search(&self) -> Search {
        let surviving = self.placings.iter().filter(|&(_, &case)| self.cases[case].elimination.is_none());
        let moves =
            |arms: &Arms| [0, 1].iter().flat_map(|&at| arms[at].map(|arm| [self.centres[at], arm])).collect();
        let openings: Vec<Vec<[Cell; 2]>> = surviving.map(|(arms, _)| moves(arms)).collect();
        let anchors = centre_cells(self.family.board().size()).map(|(cell, _)| cell);
        Search::with_openings(&self.family, &anchors, &openings)
    }
}

/// The angles at c4 with their arms, less any that closes a circuit with a corner's two moves.
fn usable_angles(family: &Family, c4: Cell) -> Vec<(Angle, [Cell; 2])> {
    let (board, knight) = (family.board(), family.piece());
    let corners: Vec<Vec<Cell>> =
        board.cells().map(|cell| board.neighbours(knight, cell)).filter(|to| to.len() == 2).collect();
    let arms = board.neighbours(knight, c4);
    let pairs = arms.iter().flat_map(|&a| arms.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    let usable = pairs.filter(|pair| !corners.iter().any(|corner| corner == pair));
    usable.map(|pair| (Angle::between(pair.map(|arm| arm - c4)), pair)).collect()
}

/// A strand of the border braid: a corner, and the other cells of the strand that have just two
/// moves unless c4 or d3 gives them a third. If none gets one, their moves make a short circuit.
#[derive(Clone, Debug)]
pub struct Strand {
    /// The corner.
    pub corner: Cell,
    /// The other cells, in order.
    pub breakable_at: Vec<Cell>,
}

fn border_strands(family: &Family, centres: [Cell; 2]) -> Vec<Strand> {
    let (board, knight) = (family.board(), family.piece());
    let in_border =
        |cell| -> Vec<Cell> { board.targets(knight, cell).filter(|to| !centres.contains(to)).collect() };
    let strand = |corner: Cell| {
        let mut tight = vec![corner];
        let extends = |tight: &[Cell], cell: &Cell| !tight.contains(cell) && in_border(*cell).len() == 2;
        while let Some(next) = tight
            .iter()
            .flat_map(|&cell| in_border(cell))
            .flat_map(in_border)
            .find(|cell| extends(&tight, cell))
        {
            tight.push(next);
        }
        tight[1..].sort_unstable();
        Strand { corner, breakable_at: tight.split_off(1) }
    };
    let is_corner = |&cell: &Cell| board.targets(knight, cell).count() == 2;
    board.cells().filter(is_corner).map(strand).filter(|strand| !strand.breakable_at.is_empty()).collect()
}

fn eliminate(arms: Arms, strands: &[Strand]) -> Option<Elimination> {
    let unbroken =
        |strand: &&Strand| !arms.as_flattened().iter().any(|arm| strand.breakable_at.contains(arm));
    let corners: Vec<Cell> = strands.iter().filter(unbroken).map(|strand| strand.corner).collect();
    if arms[0] == arms[1] {
        Some(Elimination::FourMoveCircuit)
    } else {
        (!corners.is_empty()).then_some(Elimination::BorderCircuit(corners))
    }
}

fn image(g: Symmetry, centres: [Cell; 2], arms: Arms) -> Arms {
    let [a, b] = arms.map(|pair| sorted(pair.map(|arm| g.apply(arm))));
    if g.apply(centres[0]) == centres[0] { [a, b] } else { [b, a] }
}
