//! The symmetric tours, and the cell codes by which they were first found.

use std::collections::{BTreeMap, BTreeSet};

use super::{Results, Subject, cells, code};
use crate::board::{Board, Cell, Size, Symmetry, Transform};
use crate::catalogue::Error;
use crate::classify::AngleCode;
use crate::enumerate::Search;
use crate::family::{Family, Kind, Symmetric};
use crate::published;
use crate::tour::Tour;
use crate::words::join;

pub(super) fn compute(subject: &Subject, results: &mut Results) -> Result<(), Error> {
    let group = subject.family.symmetries();
    let short_code = |tour: &Tour| {
        AngleCode::of(tour).map(|code| code.short(tour.stabiliser(&group).len())).unwrap_or_default()
    };
    let of_order = |order: usize| {
        let tours = subject.tours.iter().filter(|tour| tour.stabiliser(&group).len() == order);
        let mut coded: Vec<(String, &Tour)> = tours.map(|tour| (short_code(tour), tour)).collect();
        coded.sort_by(|a, b| a.0.cmp(&b.0));
        coded
    };
    let quaternary = of_order(4);
    results.list("quaternary_codes", quaternary.iter().map(|(code, _)| code));
    results.list("binary_codes", of_order(2).iter().map(|(code, _)| code));
    results.list(
        "quaternary_central_slants",
        quaternary.iter().map(|(_, tour)| subject.central_slants(tour).iter().sum::<usize>()),
    );

    let pseudotours =
        Search::new(&subject.family.whole(Kind::Pseudo).with_symmetry(Some(Symmetric::QuarterTurn)))?.tours();
    let with_angle = |letter: &'static str| pseudotours.iter().filter(move |tour| short_code(tour) == letter);
    results.set("f_circuits", with_angle("f").map(|tour| tour.circuits().len()));
    results.value("f_coverings", with_angle("f").count());
    results.set("c_circuits", with_angle("c").map(|tour| tour.circuits().len()));
    let named = cells("a2 c3 b5 d6 f5 d4 e2 c1 a2");
    let has_named = |tour: &Tour| {
        group.iter().any(|g| named.array_windows().all(|pair| tour.has_move(pair.map(|cell| g.apply(cell)))))
    };
    let short_circuits = |tour: &Tour| tour.circuits().filter(|circuit| circuit.len() == 8).count();
    results.yes("f_short_circuits", with_angle("f").any(|tour| has_named(tour) && short_circuits(tour) == 2));

    sequences(subject, &quaternary, results);
    border(subject, results)
}

fn sequences(subject: &Subject, quaternary: &[(String, &Tour)], results: &mut Results) {
    let board = subject.family.board();
    let codes: BTreeSet<u16> = board.cells().map(|cell| subject.code(cell)).collect();
    results
        .value("cell_codes", format!("{} codes, corner {}", codes.len(), subject.code(board.first_cell())));

    let obeys = |side: u8| {
        let (size, n) = (Size::square(side), usize::from(side.div_ceil(2)));
        let orbits = Board::rectangle(size)
            .cells()
            .map(|cell| Transform::ALL.iter().map(|&by| Symmetry::centred(by, size).apply(cell)).min())
            .collect::<BTreeSet<_>>();
        orbits.len() == n * (n + 1) / 2 && usize::from(code(size, Cell::default())) == (n * n + n - 2) / 2
    };
    results.always("codes_on_any_square", (1..=20).map(obeys));
    let quarter_turn = Symmetry::centred(Transform::Rotate90, board.size());
    let elevens = subject.moves.iter().filter(|cells| cells.iter().all(|&cell| subject.code(cell) == 1));
    results.always(
        "eleven_closes",
        elevens.map(|&[a, b]| quarter_turn.apply(a) == b || quarter_turn.apply(b) == a),
    );
    // Two cells of one code are on the same side of the diagonals if a quarter turn relates them.
    let runs = board.cells().filter(|&cell| matches!(subject.code(cell), 2 | 4)).flat_map(|middle| {
        let threes: Vec<Cell> =
            board.targets(subject.family.piece(), middle).filter(|&cell| subject.code(cell) == 3).collect();
        let same_side = |&[a, b]: &[Cell; 2]| quarter_turn.orbit(a).any(|cell| cell == b);
        threes.array_windows().map(|ends| same_side(ends) == (subject.code(middle) == 4)).collect::<Vec<_>>()
    });
    results.always("runs_and_diagonals", runs);

    // A quarter runs from one centre cell to the next.
    let mut quarters: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (letter, tour) in quaternary {
        let onwards = tour.cells().iter().cycle().skip_while(|cell| !subject.centres.contains(cell));
        let quarter = join(onwards.take(tour.cells().len() / 4 + 1).map(|&cell| subject.code(cell)), "");
        for sequence in [quarter.chars().rev().collect(), quarter] {
            quarters.entry(sequence).or_default().push(letter);
        }
    }
    let sorted_codes = |sequence: &String| {
        let mut codes: Vec<char> = sequence.chars().skip(1).collect();
        codes.sort_unstable();
        join(codes, " ")
    };
    results.set("quarter_codes", quarters.keys().map(sorted_codes));
    let occurs = |run: &&str| quarters.keys().any(|sequence| sequence.contains(run));
    results.list("quarter_runs", ["11", "151", "1431", "3413", "4134"].into_iter().filter(occurs));
    let parted = |sequence: &String| {
        ['1', '3', '4']
            .map(|code| sequence.split(code).nth(1).is_some_and(|between| between.contains(['0', '2', '5'])))
    };
    results.always("repeats_are_parted", quarters.keys().flat_map(parted));

    let claims = published::rows(include_str!("../../../data/claims/closed-6x6.csv"));
    let printed = claims
        .filter(|row| row["computation"] == "quarter_sequences")
        .map(|row| row["published"].clone())
        .collect::<String>();
    results.always(
        "sequences_pair_off",
        printed.split(", ").map(|sequence| printed.contains(&sequence.chars().rev().collect::<String>())),
    );
    let unused = join(printed.split(", ").filter(|&sequence| !quarters.contains_key(sequence)), " and ");
    let shared = quarters.iter().filter(|(_, letters)| letters.len() > 1);
    let shared = join(
        shared
            .map(|(sequence, letters)| format!("{sequence} belongs to the tours {}", join(letters, " and "))),
        ", and ",
    );
    results.evidence(
        "quarter_sequences",
        join(quarters.keys(), ", "),
        format!("{unused} belong to no tour; {shared}."),
    );
}

fn border(subject: &Subject, results: &mut Results) -> Result<(), Error> {
    let frame =
        subject.family.board().clone().without(subject.centres).expect("the centre cells are on the board");
    let fillings = Search::new(&Family::new(frame, subject.family.piece().clone(), Kind::Pseudo))?.tours();
    let braids: Vec<&Tour> =
        fillings.iter().filter(|tour| tour.circuits().all(|circuit| circuit.len() == 8)).collect();
    results.value("border_fillings", braids.len());

    let mut codes: BTreeMap<&'static str, BTreeSet<String>> = BTreeMap::new();
    for &cells in &subject.moves {
        let key = match cells.iter().any(|cell| subject.centres.contains(cell)) {
            true => "codes_central",
            false if braids.iter().any(|braid| braid.has_move(cells)) => "codes_round",
            false => "codes_between",
        };
        let [a, b] = cells.map(|cell| subject.code(cell));
        codes.entry(key).or_default().insert(format!("{}{}", a.min(b), a.max(b)));
    }
    codes.into_iter().for_each(|(key, codes)| results.list(key, codes));
    Ok(())
}
