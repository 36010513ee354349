//! Warnsdorff's rule, and squares and diamonds.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::{Results, cell, family, one_tour};
use crate::board::{Cell, Wrap};
use crate::catalogue::Error;
use crate::check::chessboard_census;
use crate::classify::{Net, Nets};
use crate::construct::Classic;
use crate::construct::squares_and_diamonds::{self, Case, Leaving, Solution};
use crate::construct::warnsdorff::{self, TieBreak};
use crate::family::{Ends, Family, Kind};
use crate::graph::Colours;
use crate::published::{self, Quantity};
use crate::tour::Tour;
use crate::words::join;

pub fn compute(results: &mut Results) -> Result<(), Error> {
    let open = family(8, 8, Wrap::Flat, "knight", Kind::Open);
    let (board, knight, closed) = (open.board(), open.piece(), open.whole(Kind::Closed));
    let diagrams: BigUint = chessboard_census().values().sum();
    results.value("closed_8x8", &diagrams);
    let directed_open = join(
        published::figures_for(&open)
            .filter(|figure| figure.quantity == Quantity::Directed)
            .map(|figure| figure.value),
        "",
    );
    let trillions =
        |count: &BigUint| format!("{:.1}", count.to_string().parse::<f64>().unwrap_or(0.0) / 1e12);
    results.evidence(
        "trillions",
        format!("{} closed diagrams, or {} with a direction", trillions(&diagrams), trillions(&(&diagrams * 2u8))),
        format!("By the stored census there are {} directed closed tours. The directed open tours number {directed_open}, a published figure (OEIS A165134).", &diagrams * 2u8),
    );
    let circuit = one_tour(&closed);
    let from = |start: usize| {
        circuit.as_ref().is_some_and(|tour| {
            Tour::new(&open, [tour.cells().iter().cycle().skip(start).take(64).copied()]).is_ok()
        })
    };
    results.always("closed_from_any_cell", (0..board.cell_count()).map(from));

    let rule = |start: Cell, ties: TieBreak| warnsdorff::follow(&open, start, ties, |_| true);
    results
        .always("rule_with_tie_break", board.cells().map(|start| rule(start, TieBreak::Outermost).is_ok()));
    let runs: Vec<_> = (0..10)
        .flat_map(|seed| board.cells().map(move |start| (start, seed, rule(start, TieBreak::Random(seed)))))
        .collect();
    let failures: Vec<_> =
        runs.iter().filter_map(|(start, seed, run)| Some((start, seed, run.as_ref().err()?))).collect();
    match failures.first() {
        None => results.value("rule_with_any_ties", "always"),
        Some((start, seed, failure)) => results.evidence(
            "rule_with_any_ties",
            format!("{} of {} runs with random ties fail", failures.len(), runs.len()),
            format!("From {start} with --seed {seed}, {failure}."),
        ),
    }

    for (key, name) in [("from_a1", "a1"), ("from_e4", "e4")] {
        results.set(key, board.targets(knight, cell(name)).map(|cell| cell.to_string()));
    }
    let colours = Colours::new(&open);
    let class = |sign: i64| {
        board.cells().filter(|&cell| colours.sign(open.board().size().index(cell)) == sign).count()
    };
    results.list("colour_classes", [1, -1].map(class).into_iter().filter(|_| colours.excess().is_some()));
    systems(&open, &colours, results);
    Ok(())
}

fn systems(open: &Family, colours: &Colours, results: &mut Results) {
    let (board, nets) = (open.board(), Nets::of(open).expect("8x8 has nets"));
    let (_, shapes) = Classic::SquaresAndDiamonds.pseudotour();
    let is_square = |shape: &[Cell]| (shape[1] - shape[0]).dot(shape[2] - shape[1]) == 0;
    let in_quadrant = |corner: &str| {
        let within = |shape: &&[Cell]| {
            shape.iter().all(|&cell_of_shape| {
                (cell_of_shape - cell(corner)).files.abs().max((cell_of_shape - cell(corner)).ranks.abs()) < 4
            })
        };
        let with = |square: bool| {
            shapes.circuits().filter(within).filter(|shape| is_square(shape) == square).count()
        };
        format!("{} diamonds, {} squares", with(false), with(true))
    };
    results.set("quadrant_shapes", ["a1", "h1", "a8", "h8"].map(in_quadrant));
    results.yes(
        "example_shape",
        ["g1", "h3", "f4", "e2", "g1"].map(cell).array_windows().all(|&cells| shapes.has_move(cells)),
    );
    let squares: BTreeSet<Net> =
        shapes.circuits().filter(|shape| is_square(shape)).map(|shape| nets.net(shape[0])).collect();
    let changes =
        board.moves(open.piece()).map(|cells| cells.map(|cell| nets.net(cell))).filter(|[a, b]| a != b);
    results.always("shapes_alternate", changes.map(|[a, b]| squares.contains(&a) != squares.contains(&b)));

    let between = |from: Cell, to: Option<Cell>| {
        open.clone().with_ends(Ends { from: Some(from), to }).expect("the ends differ")
    };
    let whole = |solution: Solution| {
        solution
            .stages()
            .all(|(_, quadrants)| quadrants.len() == 4 && quadrants.iter().all(|cells| cells.len() == 4))
    };
    results.always(
        "whole_from_any_cell",
        board.cells().map(|start| {
            squares_and_diamonds::solve(&between(start, None), Leaving::Tidily, 0).is_some_and(whole)
        }),
    );
    let pairs =
        board.cells().flat_map(|from| board.cells().filter(move |&to| to != from).map(move |to| (from, to)));
    let (alike, opposite): (Vec<_>, Vec<_>) = pairs.partition(|&(from, to)| {
        colours.sign(open.board().size().index(from)) == colours.sign(open.board().size().index(to))
    });
    results.always(
        "same_colour_fails",
        alike.into_iter().map(|(from, to)| between(from, Some(to)).obstruction().is_some()),
    );
    let solutions: Vec<_> = opposite
        .into_iter()
        .map(|(from, to)| squares_and_diamonds::solve(&between(from, Some(to)), Leaving::Tidily, 0))
        .collect();
    results.always("every_pair", solutions.iter().map(Option::is_some));
    let (simple, split): (Vec<&Solution>, Vec<_>) =
        solutions.iter().flatten().partition(|solution| solution.case == Case::OppositeShapes);
    for (key, solutions) in [("slants_opposite", &simple), ("slants_same", &split)] {
        results.set(key, solutions.iter().map(|solution| nets.slants(&solution.tour).total()));
    }
    let at_once = |solution: &&Solution| {
        let [from, to] = solution.tour.ends();
        squares_and_diamonds::solve(&between(from, Some(to)), Leaving::AtOnce, 0).is_some()
    };
    results.always("leaves_early", split.iter().map(at_once));
}
