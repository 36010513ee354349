//! The nets, and the laws of slants.

use std::collections::{BTreeMap, BTreeSet};

use super::{Results, Subject, cells};
use crate::board::{Board, Cell, Size, Symmetry};
use crate::classify::{Net, Parity};
use crate::words::join;

pub(super) fn compute(subject: &Subject, results: &mut Results) {
    geometry(subject, results);
    let (nets, group) = (subject.nets, subject.family.symmetries());
    for &g in &group[1..] {
        results.value(g.transform().name(), permutation(subject, g));
    }
    let slants = subject.moves.iter().filter(|&&cells| nets.slant(cells).is_some());
    let turns_to_le = |cells: [Cell; 2]| {
        group.iter().any(|g| cells.map(|cell| nets.net(g.apply(cell))) == [Net::L, Net::E])
    };
    results.always("slants_turn_to_le", slants.flat_map(|&[a, b]| [[a, b], [b, a]]).map(turns_to_le));

    let ends_of_whole_nets = subject.tours.iter().flat_map(|tour| {
        let segments = nets.slants(tour).segments;
        let at_whole_net =
            move |cells: &[Cell; 2]| cells.iter().any(|&cell| segments[nets.net(cell) as usize] == 1);
        tour.moves().filter(at_whole_net).filter_map(move |cells| nets.slant(cells))
    });
    results.always("whole_nets_end_odd", ends_of_whole_nets.map(|parity| parity == Parity::Odd));

    // For each net of each tour: its segments, and the odd and even slants that meet it.
    let meetings = subject.tours.iter().flat_map(|tour| {
        Net::ALL.iter().map(move |&net| {
            let meeting = || tour.moves().filter(|cells| cells.iter().any(|&cell| nets.net(cell) == net));
            let [odd, even] = [Parity::Odd, Parity::Even]
                .map(|parity| meeting().filter(|&cells| nets.slant(cells) == Some(parity)).count());
            let (cells, straights) = (
                tour.cells().iter().filter(|&&cell| nets.net(cell) == net).count(),
                meeting().count() - odd - even,
            );
            [cells - straights, odd, even]
        })
    });
    results.always(
        "slants_meet_segments",
        meetings.clone().map(|[segments, odd, even]| odd + even == 2 * segments),
    );
    results.always(
        "breaks_add_one_each",
        meetings.map(|[segments, odd, even]| odd == segments + 1 && even + 1 == segments),
    );

    // By the number of slants: how many tours have so many central pairs of slants, and of straights.
    let mut pairs: BTreeMap<usize, BTreeMap<[usize; 2], usize>> = BTreeMap::new();
    for tour in &subject.tours {
        let with = |slants: usize| subject.central_slants(tour).iter().filter(|&&at| at == slants).count();
        *pairs.entry(subject.slants(tour.moves())).or_default().entry([with(2), with(0)]).or_default() += 1;
    }
    let values = |value: fn(&[usize; 2]) -> usize| {
        join(pairs.values().map(|tours| join(tours.keys().map(value).collect::<BTreeSet<_>>(), " or ")), "; ")
    };
    let exceptions = pairs.iter().flat_map(|(slants, tours)| {
        let with_straights = tours.iter().filter(|([_, straights], _)| *straights > 0);
        with_straights.map(move |([two, none], count)| {
            format!("{count} tours with {slants} slants have {two} pairs of slants and {none} of straights.")
        })
    });
    let evidence = format!(
        "That difference is {}. {}",
        values(|&[two, none]| two.saturating_sub(none)),
        join(exceptions, " ")
    );
    results.evidence("central_slant_pairs", values(|&[two, _]| two), evidence);
}

fn geometry(subject: &Subject, results: &mut Results) {
    let (board, nets) = (subject.family.board(), subject.nets);
    let block = |cell: Cell| Cell::new(cell.file() / 2, cell.rank() / 2);
    let (slants, straights): (Vec<_>, Vec<_>) =
        subject.moves.iter().copied().partition(|&cells| nets.slant(cells).is_some());
    let block_distance = |&[a, b]: &[Cell; 2]| (block(a) - block(b)).dot(block(a) - block(b));
    let beside = straights.iter().map(|cells| block_distance(cells) == 1);
    results.always(
        "moves_reach_next_block",
        beside.chain(slants.iter().map(|cells| block_distance(cells) == 2)),
    );

    let mut roots: BTreeMap<Cell, Cell> = board.cells().map(|cell| (cell, cell)).collect();
    for cells in &straights {
        let [kept, merged] = cells.map(|cell| roots[&cell]);
        roots.values_mut().filter(|root| **root == merged).for_each(|root| *root = kept);
    }
    results.value("net_count", roots.values().collect::<BTreeSet<_>>().len());

    let wazir = "wazir".parse().expect("the wazir is a piece");
    let wazir_moves: BTreeSet<[Cell; 2]> = Board::rectangle(Size::square(3)).moves(&wazir).collect();
    let in_blocks = |net: Net| -> BTreeSet<[Cell; 2]> {
        let own = straights.iter().filter(|cells| cells.iter().all(|&cell| nets.net(cell) == net));
        own.map(|&[a, b]| [block(a).min(block(b)), block(a).max(block(b))]).collect()
    };
    results.always("nets_are_wazir", Net::ALL.iter().map(|&net| in_blocks(net) == wazir_moves));

    let cells_of = |net: Net| board.cells().filter(move |&cell| nets.net(cell) == net);
    let corner = subject.code(board.first_cell());
    results.list(
        "net_corners",
        Net::ALL.iter().map(|&net| cells_of(net).filter(|&cell| subject.code(cell) == corner).count()),
    );
    let with_parity =
        |net: Net, parity: Parity| cells_of(net).filter(|&cell| nets.parity(cell) == parity).count();
    results.set(
        "net_cells",
        Net::ALL.iter().map(|&net| {
            format!("{} odd, {} even", with_parity(net, Parity::Odd), with_parity(net, Parity::Even))
        }),
    );
    results.set(
        "slant_types",
        slants
            .iter()
            .map(|cells| join(cells.iter().map(|&cell| nets.net(cell)).collect::<BTreeSet<_>>(), "")),
    );
    results.value("slant_count", slants.len());
    results
        .always("straights_change_parity", straights.iter().map(|&[a, b]| nets.parity(a) != nets.parity(b)));
    let centred_on = |line: fn(Cell) -> u16, at: u16| {
        slants.iter().filter(|&&[a, b]| line(a) + line(b) + 1 == 2 * at).count()
    };
    results.list(
        "slants_by_line",
        [Cell::file, Cell::rank].into_iter().flat_map(|line| [2, 4].map(|at| centred_on(line, at))),
    );
    let loose = cells("e2 a2 e6");
    let at_loose_ends = slants.iter().filter(|cells| cells.iter().any(|cell| loose.contains(cell)));
    results.set("five_segment_slants", at_loose_ends.flatten().filter(|cell| !loose.contains(cell)));
    let odd = slants.iter().filter(|&&cells| nets.slant(cells) == Some(Parity::Odd));
    results.always(
        "odd_slants_are_radial",
        odd.map(|cells| cells.iter().any(|cell| subject.centres.contains(cell))),
    );

    let segments = ["b4 a6 c5", "e6 f4", "a2 c1", "d3", "e2"].map(cells);
    let are_straights = segments
        .iter()
        .flat_map(|cells| cells.array_windows())
        .all(|&[a, b]| straights.contains(&[a.min(b), a.max(b)]));
    results.yes(
        "five_segments",
        are_straights
            && segments.concat().into_iter().collect::<BTreeSet<_>>().into_iter().eq(cells_of(Net::L)),
    );
}

/// What `g` does to the nets, as cycles.
fn permutation(subject: &Subject, g: Symmetry) -> String {
    let images: BTreeSet<(Net, Net)> = subject
        .family
        .board()
        .cells()
        .map(|cell| (subject.nets.net(cell), subject.nets.net(g.apply(cell))))
        .collect();
    if images.len() != Net::ALL.len() {
        return "no permutation".into();
    }
    let images: BTreeMap<Net, Net> = images.into_iter().collect();
    let cycle = |&first: &Net| {
        std::iter::successors(Some(first), |net| Some(images[net]).filter(|&next| next != first))
            .collect::<Vec<_>>()
    };
    let cycles =
        Net::ALL.iter().map(cycle).filter(|cycle| cycle.len() > 1 && cycle.iter().min() == cycle.first());
    cycles.map(|cycle| format!("({})", join(cycle, " "))).collect()
}
