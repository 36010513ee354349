//! Random families that the plain search can list in a moment, most of them with tours.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;
use tourcat::board::{Board, Cell, Size, Wrap};
use tourcat::family::{Ends, Restrictions, Symmetric};
use tourcat::{Family, Kind};

use crate::reference::{Circuits, Reference, moves};
use crate::support::draws;

/// A family, with its diagrams by the plain search.
#[derive(Clone)]
pub struct Case {
    pub family: Family,
    pub diagrams: BTreeSet<Circuits>,
}

/// Families that require no symmetry.
pub static PLAIN: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let pieces = [
        "knight",
        "knight",
        "wazir",
        "king",
        "camel",
        "zebra",
        "wazir+knight",
        "fers+knight",
        "wazir+dabbaba",
        "wazir+alfil",
    ];
    let sizes = (1usize..=6, 1usize..=7);
    let any =
        families(sizes, select(pieces.to_vec()), select(vec![Wrap::Flat, Wrap::Cylinder, Wrap::Torus]), 3e3);
    let sizes = vec![
        (3, 4),
        (3, 7),
        (8, 3),
        (3, 9),
        (3, 10),
        (11, 3),
        (4, 5),
        (6, 4),
        (4, 7),
        (5, 5),
        (5, 5),
        (5, 6),
        (6, 5),
    ];
    let knights = families(select(sizes), Just("knight"), Just(Wrap::Flat), 1e7);
    let drawn = [draws(any, 2200), draws(knights, 500)].concat();
    mostly_with_tours(
        drawn
            .into_par_iter()
            .map(|family| Case { diagrams: Reference::new(&family).diagrams(), family })
            .collect(),
    )
});

/// The same with each symmetry required.
pub static SYMMETRIC: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let narrowed = |case: &Case| {
        let reference = Reference::new(&case.family);
        let with = |&symmetric: &Symmetric| Case {
            family: case.family.clone().with_symmetry(Some(symmetric)),
            diagrams: reference.with_symmetry(&case.diagrams, symmetric),
        };
        Vec::from_iter(Symmetric::ALL.iter().map(with))
    };
    mostly_with_tours(PLAIN.par_iter().filter(|case| !case.diagrams.is_empty()).flat_map(narrowed).collect())
});

/// Some of each, with moves that are required and forbidden. Half of the restrictions have a symmetry.
pub static RESTRICTED: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let narrowed = |(Case { family, diagrams }, picks): (&Case, [usize; 8])| {
        let (kind, group) = (family.kind(), Reference::new(family).group());
        let g = group.iter().nth(picks[0] % group.len() * (picks[1] % 2)).unwrap();
        let some_moves = |[diagram, count, skip]: [usize; 3]| {
            let moves = Vec::from_iter(moves(diagrams.iter().nth(diagram % diagrams.len()).unwrap(), kind));
            let chosen = (1..=count % 3).map(|step| moves[skip % 1000 * step % moves.len()]);
            Vec::from_iter(chosen.flat_map(|cells| [cells, cells.map(|cell| g[&cell])]))
        };
        let restrictions = Restrictions::new(
            some_moves([picks[2], picks[3], picks[4]]),
            some_moves([picks[5], picks[6] % 2, picks[7]]),
        );
        let obeys = |diagram: &&Circuits| {
            let moves = moves(diagram, kind);
            let has = |&[a, b]: &[Cell; 2]| moves.contains(&[a.min(b), a.max(b)]);
            restrictions.required().iter().all(has) && !restrictions.forbidden().iter().any(has)
        };
        let diagrams = diagrams.iter().filter(obeys).cloned().collect();
        (!restrictions.is_empty())
            .then(|| Case { diagrams, family: family.clone().with_restrictions(restrictions).unwrap() })
    };
    let cases = Vec::from_iter(
        PLAIN.iter().chain(SYMMETRIC.iter().step_by(2)).filter(|case| case.diagrams.len() > 1),
    );
    let picks = draws(any::<[usize; 8]>(), cases.len());
    mostly_with_tours(cases.into_par_iter().zip(picks).filter_map(narrowed).collect())
});

/// Every case of each sort.
pub fn all() -> impl ParallelIterator<Item = &'static Case> {
    PLAIN.par_iter().chain(&*SYMMETRIC).chain(&*RESTRICTED)
}

/// Keeps one in seven of those with no tour.
fn mostly_with_tours(mut cases: Vec<Case>) -> Vec<Case> {
    let mut empty = 0;
    cases.retain(|case| {
        empty += usize::from(case.diagrams.is_empty());
        !case.diagrams.is_empty() || empty % 7 == 0
    });
    cases
}

/// Families in which a guess at the plain search's work is below `most_work`.
fn families(
    sizes: impl Strategy<Value = (usize, usize)>,
    pieces: impl Strategy<Value = &'static str>,
    wraps: impl Strategy<Value = Wrap>,
    most_work: f64,
) -> impl Strategy<Value = Family> {
    let holes = prop_oneof![Just(Vec::new()), proptest::collection::vec(0usize..64, 1..4)];
    let ends = [proptest::option::weighted(0.3, 0usize..64), proptest::option::weighted(0.3, 0usize..64)];
    let places = (holes, any::<bool>(), ends);
    (sizes, pieces, wraps, select(Kind::ALL), places).prop_filter_map(
        "too large",
        move |((ranks, files), piece, wrap, kind, (holes, paired, ends))| {
            let size = Size::new(ranks, files).unwrap();
            let all: Vec<Cell> = size.cells().collect();
            // Holes in opposite pairs leave the board some symmetry.
            let holes = holes
                .iter()
                .map(|hole| hole % all.len())
                .flat_map(|hole| [hole, if paired { all.len() - 1 - hole } else { hole }]);
            let board = Board::rectangle(size).wrapped(wrap).without(holes.map(|hole| all[hole])).ok()?;
            let cells: Vec<Cell> = board.cells().collect();
            let [from, to] =
                ends.map(|end| end.filter(|_| kind == Kind::Open).map(|end| cells[end % cells.len()]));
            let family =
                Family::new(board, piece.parse().unwrap(), kind).with_ends(Ends { from, to }).ok()?;
            let choices =
                |&cell: &Cell| (family.board().neighbours(family.piece(), cell).len() as f64 / 2.4).max(1.0);
            let starts = if kind == Kind::Open && most_work > 1e4 { 300.0 } else { 1.0 };
            (starts * cells.iter().map(choices).product::<f64>() < most_work && cells.len() <= 33)
                .then_some(family)
        },
    )
}

#[test]
fn most_cases_have_tours_and_every_sort_is_among_them() {
    for cases in [&*PLAIN, &*SYMMETRIC] {
        let with_tours = |test: &dyn Fn(&Family) -> bool| {
            cases.iter().filter(|case| !case.diagrams.is_empty() && test(&case.family)).count()
        };
        let all = with_tours(&|_| true);
        assert!(
            all > 600 && (0.65..0.95).contains(&(all as f64 / cases.len() as f64)),
            "{all} of {}",
            cases.len()
        );
        let narrowest = |family: &Family| family.board().size().ranks().min(family.board().size().files());
        let is_flat_knights =
            |family: &Family| family.piece().is_knight() && family.board().wrap() == Wrap::Flat;
        let shares = [
            with_tours(&|family| is_flat_knights(family) && family.board().cell_count() >= 20),
            with_tours(&|family| narrowest(family) == 1 && family.board().cell_count() > 3),
            with_tours(&|family| narrowest(family) == 2),
            with_tours(&|family| !family.board().holes().is_empty()),
            with_tours(&|family| !family.ends().are_free()),
        ];
        assert!(shares.iter().all(|&share| share >= 30), "{shares:?}");
        assert!(Kind::ALL.iter().all(|&kind| with_tours(&|family| family.kind() == kind) > 60));
        assert!(Wrap::ALL.iter().all(|&wrap| with_tours(&|family| family.board().wrap() == wrap) > 60));
    }
    let restricted = |test: &dyn Fn(&Family) -> bool| {
        RESTRICTED.iter().filter(|case| !case.diagrams.is_empty() && test(&case.family)).count()
    };
    let shares = [
        restricted(&|family| !family.restrictions().required().is_empty()),
        restricted(&|family| !family.restrictions().forbidden().is_empty()),
        restricted(&|family| family.symmetric().is_some()),
        restricted(&|family| family.symmetries().len() > 1),
    ];
    assert!(shares.iter().all(|&share| share >= 100), "{shares:?}");
    for &symmetric in Symmetric::ALL {
        let has_it = |case: &&Case| case.family.symmetric() == Some(symmetric) && !case.diagrams.is_empty();
        assert!(SYMMETRIC.iter().filter(has_it).count() >= 8, "{symmetric}");
    }
}
