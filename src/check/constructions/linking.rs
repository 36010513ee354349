//! Linkage polygons, and the named pseudotours.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::{Results, family, one_tour};
use crate::board::{Cell, Piece, Step, Symmetry, Transform, Wrap};
use crate::catalogue::Error;
use crate::construct::Classic;
use crate::construct::link::{self, Cuts, LinkError, Linker, Linking, Relinker};
use crate::enumerate::Search;
use crate::family::{Family, Kind, Pattern, Symmetric};
use crate::tour::{Membership, Tour};

const SMALL: &str = "the pseudotours are within the limits of linking";

pub fn compute(results: &mut Results) -> Result<(), Error> {
    polygons(results)?;
    shapes(results);
    named(results)
}

/// What each linking that `visit` offers says to `judge`.
fn collect<T>(
    visit: impl FnOnce(&mut dyn FnMut(Linking) -> ControlFlow<()>) -> Result<ControlFlow<()>, LinkError>,
    judge: impl Fn(Linking) -> T,
) -> Vec<T> {
    let mut verdicts = Vec::new();
    let _ = visit(&mut |linking| {
        verdicts.push(judge(linking));
        ControlFlow::Continue(())
    })
    .expect(SMALL);
    verdicts
}

/// Whether the deleted and inserted moves, taken in turn, make one circuit, or one path between the ends.
fn is_one_polygon(Linking { tour, deleted, inserted, polygon }: Linking) -> bool {
    let open = tour.kind() == Kind::Open;
    let ends_agree =
        !open || tour.ends().iter().all(|end| [polygon.first(), polygon.last()].contains(&Some(end)));
    ends_agree && polygon.len() == 2 * deleted.len() && inserted.len() + usize::from(open) == deleted.len()
}

fn polygons(results: &mut Results) -> Result<(), Error> {
    let (closed, open) = (Family::jelliss(), Family::jelliss().whole(Kind::Open));
    let pseudotours = Search::new(&closed.whole(Kind::Pseudo))?.tours();
    let mut totals_agree = Vec::new();
    for (key, family) in [("polygon_closed", &closed), ("polygon_open", &open)] {
        let examine = |pseudotour: &Tour| {
            let verdicts = collect(
                |each| Ok(Relinker::new(family, pseudotour, Cuts::Simple)?.visit(each)),
                is_one_polygon,
            );
            let by_polygons =
                Linker::new(family, pseudotour, Cuts::Simple).and_then(|linker| linker.count()).expect(SMALL);
            (by_polygons == verdicts.len() as u128, verdicts)
        };
        let (agree, verdicts): (Vec<bool>, Vec<Vec<bool>>) = pseudotours.par_iter().map(examine).unzip();
        results.always(key, verdicts.concat());
        totals_agree.extend(agree);
    }
    results.always("polygons_find_all", totals_agree);

    let half_turn = Symmetry::centred(Transform::Rotate180, closed.board().size());
    let symmetric = closed.clone().with_symmetry(Some(Symmetric::HalfTurn));
    let is_centred = |linking: Linking| {
        linking.polygon.iter().all(|&cell| linking.polygon.contains(&half_turn.apply(cell)))
    };
    let linkings = |pseudotour| {
        collect(|each| Linker::new(&symmetric, pseudotour, Cuts::Simple)?.visit(each), is_centred)
    };
    results.always(
        "symmetric_polygons",
        pseudotours.iter().filter(|tour| tour.is_fixed_by(half_turn)).flat_map(linkings),
    );

    let orders = |pseudotour: &Tour| {
        let order = |linking: Linking| {
            linking.deleted.iter().map(|cells| pseudotour.circuit_of(cells[0])).collect::<Vec<_>>()
        };
        collect(|each| Linker::new(&closed, pseudotour, Cuts::Simple)?.visit(each), order)
            .into_iter()
            .collect::<BTreeSet<_>>()
            .len()
    };
    results.list(
        "circuit_orders",
        pseudotours.iter().filter(|tour| tour.circuits().len() == 4).map(orders).max(),
    );

    let chessboard = family(8, 8, Wrap::Flat, "knight", Kind::Open);
    let closing = one_tour(&chessboard)
        .and_then(|tour| link::close(&chessboard, &tour, |linking| linking.deleted.len()));
    results.yes("closes_open_tour", closing.is_some_and(|deleted| deleted > 0));
    Ok(())
}

/// The polygons of knight's moves that a half turn maps onto themselves. Points are in half cells from the centre.
fn centred_polygons(sides: usize, first: Step) -> Vec<Vec<Step>> {
    let knight = Piece::knight();
    let extend = |paths: Vec<Vec<Step>>, _| {
        let longer = |path: Vec<Step>| {
            knight
                .steps()
                .iter()
                .map(move |&step| [&path[..], &[path[path.len() - 1] + step + step]].concat())
        };
        paths.into_iter().flat_map(longer).collect()
    };
    let halves =
        (0..sides / 2).fold(vec![vec![first]], extend).into_iter().filter(|path| path[sides / 2] == -first);
    let whole = |half: Vec<Step>| {
        half[1..].iter().copied().chain(half[1..].iter().map(|&point| -point)).collect::<Vec<_>>()
    };
    halves.map(whole).filter(|points| points.iter().collect::<BTreeSet<_>>().len() == sides).collect()
}

fn shapes(results: &mut Results) {
    type Sides = BTreeSet<[Step; 2]>;
    let classes = |sides: usize, firsts: &dyn Fn(Step) -> bool| {
        let points =
            (-8..=8).flat_map(|x| (-8..=8).map(move |y| Step::new(x, y))).filter(|&point| firsts(point));
        let mut classes: BTreeMap<Sides, usize> = BTreeMap::new();
        for polygon in points.flat_map(|first| centred_polygons(sides, first)) {
            let side = |transform: &Transform, at: usize| {
                let [a, b] = [polygon[at], polygon[(at + 1) % sides]].map(|point| transform.turn(point));
                [a.min(b), a.max(b)]
            };
            let images: BTreeSet<Sides> = Transform::ALL
                .iter()
                .map(|transform| (0..sides).map(|at| side(transform, at)).collect())
                .collect();
            classes.extend(images.first().map(|least| (least.clone(), images.len())));
        }
        classes
    };
    results.value("rhombs", classes(4, &|_| true).len());
    let octagons = classes(8, &|point| point.files % 2 != 0 && point.ranks % 2 != 0);
    results.value("octagons", octagons.len());
    results.always(
        "octagons_fit",
        octagons
            .keys()
            .map(|sides| sides.iter().flatten().all(|point| point.files.abs().max(point.ranks.abs()) < 8)),
    );
    results.always("octagon_orientations", octagons.values().map(|&orientations| orientations <= 4));
}

fn named(results: &mut Results) -> Result<(), Error> {
    let [(pseudo, collini), (_, squares)] =
        [Classic::Collini, Classic::SquaresAndDiamonds].map(Classic::pseudotour);
    let symmetric = pseudo.whole(Kind::Closed).with_symmetry(Some(Symmetric::Any));
    let distinct = |pseudotour: &Tour, cuts: Cuts| {
        Linker::new(&symmetric, pseudotour, cuts).and_then(|linker| linker.tally()).expect(SMALL).1
    };
    results.value("collini_simple", distinct(&collini, Cuts::Simple));
    results.yes("collini_double", distinct(&collini, Cuts::Double) > 0);
    results.value("symmetric_squares_and_diamonds", distinct(&squares, Cuts::Simple));

    let narrowed = |symmetric, pattern| {
        pseudo.clone().with_symmetry(symmetric).with_pattern(pattern).expect("these are knight's pseudotours")
    };
    let tours = |symmetric, pattern| Search::new(&narrowed(symmetric, pattern)).map(|search| search.tours());
    let octonary = tours(Some(Symmetric::Octonary), None)?;
    results.value("octonary", octonary.len());
    let [half_turn, flip] = [Transform::Rotate180, Transform::FlipFiles]
        .map(|transform| Symmetry::centred(transform, pseudo.board().size()));
    let keeps = |g: Symmetry, circuit: &[Cell]| circuit.contains(&g.apply(circuit[0]));
    let centred = |tour: &Tour| tour.circuits().filter(|circuit| keeps(half_turn, circuit)).count();
    let [all, none] = [|tour: &Tour| tour.circuits().len(), |_: &Tour| 0]
        .map(|wanted| octonary.iter().filter(|tour| centred(tour) == wanted(tour)).count());
    results.list("octonary_centred", [all, octonary.len() - all - none, none]);
    results.value("crosspatch", tours(None, Some(Pattern::Crosspatch))?.len());
    let both = Membership::new(&narrowed(Some(Symmetric::Octonary), Some(Pattern::Crosspatch)));
    results.always("classics_are_both", [&collini, &squares].map(|tour| both.admits(tour)));

    let mut two_circuits = Vec::new();
    for (key, symmetric) in
        [("vandermonde_oblique", Symmetric::QuarterTurn), ("vandermonde_direct", Symmetric::Direct)]
    {
        results.value(key, tours(Some(symmetric), Some(Pattern::Vandermonde))?.len());
        // Four congruent paths make two circuits when the group swaps the circuits and fixes no cell.
        let turn = Symmetry::centred(Transform::Rotate90, pseudo.board().size());
        let group = if symmetric == Symmetric::Direct { [flip, half_turn] } else { [turn, half_turn] };
        let swapped = |tour: &&Tour| {
            let first = tour.circuits().next().unwrap_or_default();
            tour.circuits().len() == 2 && tour.is_invariant(&group) && group.iter().any(|&g| !keeps(g, first))
        };
        two_circuits.push(tours(Some(symmetric), None)?.iter().filter(swapped).count());
    }
    results.list("two_circuits", two_circuits);
    Ok(())
}
