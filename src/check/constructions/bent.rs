//! Cylinders, and the smallest tori.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{Results, cell, family, one_tour};
use crate::board::{Cell, Step, Symmetry, Transform, Wrap};
use crate::catalogue::Error;
use crate::classify::{Classifier, Magic};
use crate::enumerate::Search;
use crate::family::{Family, Kind, Symmetric};
use crate::tour::{Canonicaliser, Tour};

fn cylinder(ranks: usize, files: usize, kind: Kind) -> Family {
    family(ranks, files, Wrap::Cylinder, "knight", kind)
}

/// Some of the tours that the checks find, with their families and captions. The first is Twiss's board.
pub fn bent_examples() -> Vec<(Family, Tour, &'static str)> {
    let solved = |family: Family, caption| one_tour(&family).map(|tour| (family, tour, caption));
    let (camel, hansson) = hansson();
    let examples = [
        solved(cylinder(4, 16, Kind::Open), "An open tour of the 4x16 circular board"),
        solved(cylinder(4, 9, Kind::Closed), "A closed tour of the 4x9 cylinder"),
        hansson.into_iter().next().map(|tour| (camel, tour, "A camel tour under Hansson's conditions")),
    ];
    examples.into_iter().flatten().collect()
}

pub fn compute(results: &mut Results) -> Result<(), Error> {
    let strands = |files: usize| {
        let family = cylinder(2, files, Kind::Closed);
        let strand = |start: Cell| {
            let mut strand = BTreeSet::from([start]);
            while let Some(next) = strand
                .iter()
                .flat_map(|&at| family.board().targets(family.piece(), at))
                .find(|next| !strand.contains(next))
            {
                strand.insert(next);
            }
            strand
        };
        family.board().cells().map(strand).collect::<BTreeSet<_>>().len()
    };
    results.list("strands", (3..=12).map(strands));
    let has_closed = |ranks: usize, files: usize| one_tour(&cylinder(ranks, files, Kind::Closed)).is_some();
    results.always("closed_2xn", (3..=25).step_by(2).map(|files| has_closed(2, files)));
    results.yes("closed_2x1", has_closed(2, 1));
    results.always("closed_3xn", (1..=25).map(|files| has_closed(3, files)));
    results.always("closed_4xn", (1..=25).step_by(2).map(|files| has_closed(4, files)));
    results.yes("twiss", one_tour(&cylinder(4, 16, Kind::Open)).is_some());
    // A fifth rank of holes keeps the search from answering with the very theorem in question.
    let unaided = |files: usize| -> Result<bool, Error> {
        let taller = cylinder(5, files, Kind::Closed);
        let board =
            taller.board().clone().without(taller.board().size().rank_cells(4)).expect("four ranks are left");
        Ok(Search::new(&Family::new(board, taller.piece().clone(), Kind::Closed))?.count(&()).diagrams == 0)
    };
    results.always("no_closed_4xn", [unaided(2)?, unaided(4)?, unaided(6)?, unaided(8)?]);

    let small = cylinder(3, 3, Kind::Closed);
    let (tours, mut classifier) = (Search::new(&small)?.tours(), Classifier::new(&small));
    let sideways = |tour: &Tour| {
        Tour::new(&small, [tour.cells().iter().map(|cell| Cell::new(cell.rank(), cell.file()))]).is_ok()
    };
    results.yes("both_ways_3x3", tours.iter().any(|tour| diagrams(&small, tour).iter().any(sideways)));
    results.always(
        "closed_3x3_not_magic",
        tours.iter().map(|tour| classifier.classify(tour).magic.map(|best| best.magic) < Some(Magic::Magic)),
    );
    let king = family(4, 6, Wrap::Cylinder, "king", Kind::Open);
    let natural: Vec<Cell> = king.board().size().reading_order().collect();
    let steps: BTreeSet<_> = natural
        .array_windows()
        .map(|&[from, to]| king.board().step_between(king.piece(), from, to))
        .collect();
    results.yes("natural_numbering", steps == [Some(Step::new(1, 0)), Some(Step::new(1, -1))].into());

    let (camel, solutions) = hansson();
    let half_turn = Symmetry::centred(Transform::Rotate180, camel.board().size());
    results.yes("hansson", !solutions.is_empty());
    // A half turn that maps the move d6-e3 onto itself reverses the tour, so opposite numbers add to 33.
    let middle = ["d6", "e3"].map(cell);
    let numbered = solutions
        .iter()
        .filter(|tour| tour.has_move(middle) && half_turn.apply(middle[0]) == middle[1])
        .count();
    results.evidence(
        "hansson_numbered",
        if numbered >= 2 { "yes" } else { "no" },
        format!("There are {numbered} such diagrams."),
    );

    results.value("tylor", tylor());
    let torus = family(4, 4, Wrap::Torus, "knight", Kind::Open);
    let mut classifier = Classifier::new(&torus);
    results.value(
        "magic_4x4",
        Search::new(&torus)?
            .tours()
            .iter()
            .filter(|tour| classifier.classify(tour).magic.map(|best| best.magic) >= Some(Magic::Magic))
            .count(),
    );
    Ok(())
}

fn diagrams(family: &Family, tour: &Tour) -> Vec<Tour> {
    let mut canonicaliser = Canonicaliser::new(family);
    (0..canonicaliser.group().len()).map(|symmetry| canonicaliser.image(tour, symmetry).clone()).collect()
}

/// The camel's tours of the dark cells of the 8x8 cylinder that the half turn about the centre
/// fixes, and that run straight from a1 to the top rank.
fn hansson() -> (Family, Vec<Tour>) {
    let whole = family(8, 8, Wrap::Cylinder, "camel", Kind::Closed);
    let light = whole.board().cells().filter(|cell| (cell.file() + cell.rank()) % 2 == 1);
    let dark = Family::new(
        whole.board().clone().without(light).expect("half the cells are left"),
        whole.piece().clone(),
        Kind::Closed,
    );
    let (board, symmetric) = (dark.board(), dark.clone().with_symmetry(Some(Symmetric::HalfTurn)));
    let (half_turn, group) = (Symmetry::centred(Transform::Rotate180, board.size()), dark.symmetries());
    let line = |files: i32| {
        std::iter::successors(Some(cell("a1")), |&at| board.offset(at, Step::new(files, 1)))
            .collect::<Vec<_>>()
    };
    let lines = [line(3), line(-3)];
    let (mut canonicaliser, mut solutions) = (Canonicaliser::new(&dark), Vec::new());
    let _: ControlFlow<!> = Search::new(&symmetric).expect("32 cells can be searched").visit(|tour| {
        for (index, g) in group.iter().map(|g| g.inverse()).enumerate() {
            if lines
                .iter()
                .any(|line| line.array_windows().all(|cells| tour.has_move(cells.map(|cell| g.apply(cell)))))
            {
                let diagram = canonicaliser.image(tour, index);
                solutions.extend(
                    (diagram.is_fixed_by(half_turn) && !solutions.contains(diagram)).then(|| diagram.clone()),
                );
            }
        }
        ControlFlow::Continue(())
    });
    (dark, solutions)
}

/// The distinct tours of the 2x2 torus when a move is a cell and a step, rather than two cells.
fn tylor() -> usize {
    let torus = family(2, 2, Wrap::Torus, "knight", Kind::Closed);
    let (board, size) = (torus.board(), torus.board().size());
    let go = |cell: Cell, step: Step| board.offset(cell, step).expect("a torus has no edge");
    let undirected = |(cell, step): (Cell, Step)| (cell, step).min((go(cell, step), -step));
    let extend = |walks: Vec<Vec<(Cell, Step)>>, _| {
        let longer = |walk: Vec<(Cell, Step)>| {
            let at = walk.last().map_or(board.first_cell(), |&(cell, step)| go(cell, step));
            torus.piece().steps().iter().map(move |&step| [&walk[..], &[(at, step)]].concat())
        };
        walks.into_iter().flat_map(longer).collect()
    };
    let is_tour = |walk: &Vec<(Cell, Step)>| {
        walk.iter().map(|&(cell, step)| go(cell, step)).collect::<BTreeSet<_>>().len() == walk.len()
            && walk.last().is_some_and(|&(cell, step)| go(cell, step) == walk[0].0)
    };
    let least_image = |walk: Vec<(Cell, Step)>| {
        let image = |(&transform, shift): (&Transform, Cell)| -> BTreeSet<_> {
            let moved =
                |cell: Cell| go(Symmetry::centred(transform, size).apply(cell), shift - Cell::default());
            walk.iter().map(|&(cell, step)| undirected((moved(cell), transform.turn(step)))).collect()
        };
        Transform::ALL
            .iter()
            .flat_map(|transform| board.cells().map(move |shift| (transform, shift)))
            .map(image)
            .min()
    };
    (0..board.cell_count())
        .fold(vec![Vec::new()], extend)
        .into_iter()
        .filter(is_tour)
        .map(least_image)
        .collect::<BTreeSet<_>>()
        .len()
}
