//! The printed squares of the torus, and the step-sidestep method.

use std::collections::{BTreeMap, BTreeSet};

use super::{Results, family};
use crate::board::{Piece, Size, Step, Symmetry, Transform, Wrap};
use crate::classify::{Magic, Sums};
use crate::construct::magic::{Square, Torus};
use crate::family::Kind;
use crate::notation::{Expectation, Misreading, Notation, Reader, Reading};
use crate::published;
use crate::tour::Tour;
use crate::words::join;

/// A square or oblong as the article prints it.
struct Printed {
    size: Size,
    piece: Piece,
    numbers: String,
}

impl Printed {
    fn on(board: &str) -> Vec<Self> {
        let rows = published::rows(include_str!("../../../data/printed-squares.csv"))
            .filter(|row| row["board"] == board);
        let printed = |row: published::Row| {
            Some(Self {
                size: board.parse().ok()?,
                piece: row["piece"].parse().ok()?,
                numbers: row["numbers"].clone(),
            })
        };
        rows.map(|row| printed(row).expect("a printed square has a board and a piece")).collect()
    }

    fn read(&self) -> Result<Reading, Misreading> {
        let (size, piece) = (Some(self.size), self.piece.clone());
        Reader::new(Expectation {
            size,
            piece,
            wrap: Wrap::Torus,
            notation: Some(Notation::Grid),
            ..Expectation::default()
        })
        .read(&self.numbers)
    }
}

pub fn compute(results: &mut Results) {
    let quasi: Vec<Tour> =
        Printed::on("4x4").iter().flat_map(Printed::read).map(|reading| reading.tour).collect();
    let of_kind = |kind: Kind| format!("{} {kind}", quasi.iter().filter(|tour| tour.kind() == kind).count());
    results.list("quasi_magic_tours", [Kind::Open, Kind::Closed].map(of_kind));
    results.set("quasi_magic_files", quasi.iter().flat_map(|tour| Sums::of(tour).files));
    results.set("quasi_magic_ranks", quasi.iter().flat_map(|tour| Sums::of(tour).ranks));
    let pearson: Vec<Sums> =
        Printed::on("4x8").iter().flat_map(Printed::read).map(|reading| Sums::of(&reading.tour)).collect();
    results.yes("pearson_tour", pearson.len() == 1);
    results.list(
        "pearson_sums",
        pearson.into_iter().flat_map(|sums| [sums.ranks, sums.files]).flat_map(BTreeSet::from_iter),
    );
    step_sidestep(results);
}

fn torus(side: u8) -> Torus {
    Torus::new(Size::square(side)).expect("the side is odd")
}

fn step_sidestep(results: &mut Results) {
    let squares: BTreeMap<u8, Vec<Square>> = [3, 5, 7, 9, 11]
        .map(|side| (side, torus(side).magic_squares(None).expect("the side is small").collect()))
        .into();
    let by_knight = |side: u8| squares[&side].iter().filter(|square| square.family.piece().is_knight());
    results.always(
        "centred_is_diagonal",
        squares.values().flatten().map(|square| square.sums.magic() >= Magic::Diagonal),
    );
    results.list(
        "sums",
        [5, 7].map(|side| {
            join(squares[&side].iter().map(|square| square.sums.ranks[0]).collect::<BTreeSet<_>>(), " or ")
        }),
    );

    let same = |steps: &[(i32, i32)]| {
        steps.iter().map(|&(x, y)| torus(3).shortest(Step::new(x, y))).collect::<BTreeSet<_>>().len() == 1
    };
    results.yes("same_moves", same(&[(0, 1), (0, -2)]) && same(&[(1, 1), (-2, -2), (1, -2), (-2, 1)]));
    let leaper = |step: Step| Piece::new([step]).map(|piece| piece.to_string()).unwrap_or_default();
    results.list(
        "lo_shu_steps",
        squares[&3].iter().flat_map(|square| [square.step, square.sidestep]).map(leaper),
    );
    // Its eight orientations are four for each way of joining the edges.
    let cylinder = |piece: &str| family(3, 3, Wrap::Cylinder, piece, Kind::Open);
    let orientations = |piece: &str| -> Vec<_> {
        let turned = |(square, &transform): (&Square, &Transform)| {
            let g = Symmetry::centred(transform, square.tour.size());
            Tour::new(&cylinder(piece), [square.tour.cells().iter().map(|&cell| g.apply(cell))])
        };
        squares[&3]
            .iter()
            .flat_map(|square| Transform::ALL.iter().map(move |transform| (square, transform)))
            .map(turned)
            .collect()
    };
    let [by_knight_alone, with_wazir] = ["knight", "wazir+knight"].map(orientations);
    let tours = |orientations: &[Result<Tour, _>]| orientations.iter().flatten().count();
    let fault = join(by_knight_alone.iter().find_map(|tour| tour.as_ref().err()), "");
    let evidence = format!(
        "As it stands, {fault}. If the wazir's move is allowed too, {} orientations are tours.",
        tours(&with_wazir)
    );
    results.evidence("lo_shu", tours(&by_knight_alone), evidence);

    let knight = Piece::knight();
    results.value("count_5", squares[&5].len());
    let without_knight = squares[&5]
        .iter()
        .filter(|square| !knight.has_step(square.step) && !knight.has_step(square.sidestep));
    results.list("knights_5", [without_knight.count(), by_knight(5).count()]);
    let magic = |side: u8, step: Step, sidestep: Step| {
        torus(side).square(step, sidestep).map_or(Magic::None, |square| square.sums.magic())
    };
    results.list(
        "sidesteps_5",
        knight.steps().iter().filter(|&&sidestep| magic(5, Step::new(1, 2), sidestep) >= Magic::Magic),
    );

    let mut one_type: BTreeMap<String, usize> = BTreeMap::new();
    squares[&7]
        .iter()
        .filter(|square| leaper(square.step) == leaper(square.sidestep))
        .for_each(|square| *one_type.entry(leaper(square.step)).or_default() += 1);
    results.list("one_type_7", one_type.iter().map(|(piece, count)| format!("{piece} {count}")));
    let sidesteps = |(a, b): (i32, i32)| {
        let with = move |(x, y): (i32, i32)| magic(7, Step::new(a, b), Step::new(x, y));
        [(b, a), (-b, a), (b, -a), (-b, -a)]
            .map(|sidestep| with(sidestep) >= Magic::Magic)
            .into_iter()
            .chain([(a, -b), (-a, b)].map(|sidestep| with(sidestep) == Magic::Semi))
    };
    results.always("sidesteps_7", [(1, 2), (1, 3), (2, 3)].into_iter().flat_map(sidesteps));
    let magic_directions = |square: &Square| {
        [&square.sums.falling, &square.sums.rising]
            .iter()
            .filter(|sums| sums.iter().all(|&sum| sum == square.sums.ranks[0]))
            .count()
    };
    results.list(
        "pandiagonal_7",
        [2, 1].map(|directions| by_knight(7).filter(|square| magic_directions(square) == directions).count()),
    );
    let line = |(x, y): (i32, i32)| {
        (0..7).map(|times| torus(7).shortest(Step::new(times * x, times * y))).collect::<BTreeSet<_>>()
    };
    results.yes("three_lines", line((2, 1)) == line((-1, 3)) && line((2, 1)) == line((3, -2)));
    results.list("knights_9_11", [9, 11].map(|side| by_knight(side).count()));

    for (key, side) in [("printed_5", 5), ("printed_7", 7), ("printed_11", 11)] {
        let (matched, misprints) = compare(&Printed::on(&Size::square(side).to_string()), &squares[&side]);
        results.evidence(key, matched, misprints);
    }
}

/// How many different squares of ours are printed exactly, and how each other printed one departs from the nearest.
fn compare(printed: &[Printed], ours: &[Square]) -> (usize, String) {
    let (mut matched, mut misprints, mut of_piece) = (BTreeSet::new(), Vec::new(), BTreeMap::new());
    for square in printed {
        let ordinal = of_piece.entry(square.piece.to_string()).and_modify(|count| *count += 1).or_insert(1);
        let differences = |ours: &Square| -> Vec<String> {
            let entries = square.size.reading_order().zip(square.numbers.split(' ').zip(ours.numbers()));
            entries
                .filter(|(_, (theirs, ours))| *theirs != ours.to_string())
                .map(|(cell, (theirs, ours))| format!("{theirs} at {cell}, which should be {ours}"))
                .collect()
        };
        let candidates = ours.iter().enumerate().filter(|(_, ours)| *ours.family.piece() == square.piece);
        match candidates
            .map(|(index, ours)| (index, differences(ours)))
            .min_by_key(|(_, differences)| differences.len())
        {
            Some((index, differences)) if differences.is_empty() => _ = matched.insert(index),
            nearest => misprints.push(format!(
                "The {}'s square {ordinal} has {}.",
                square.piece,
                join(nearest.unwrap_or_default().1, ", and ")
            )),
        }
    }
    (matched.len(), join(misprints, " "))
}
