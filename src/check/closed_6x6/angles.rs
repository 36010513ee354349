//! The central angles and their cases.

use super::{Results, Subject};
use crate::board::{Cell, Symmetry, Transform};
use crate::classify::{Angle, Classifier};
use crate::enumerate::angles::Cases;
use crate::words::join;

pub(super) fn compute(subject: &Subject, results: &mut Results) {
    let (board, c4, cases) = (subject.family.board(), subject.centres[0], Cases::derive());
    let on_board = |(angle, arms): (Angle, [_; 2])| {
        (angle, arms.map(|arm| board.offset(c4, arm).expect("a centre cell has eight moves")))
    };
    let angles: Vec<(Angle, [Cell; 2])> = Angle::all().map(on_board).collect();
    let codes = angles.iter().map(|(_, arms)| arms.map(|arm| subject.code(arm)));
    results.list("angle_codes", codes.map(|[a, b]| format!("{}{}{}", a.max(b), subject.code(c4), a.min(b))));

    let usable = |angle: Angle| cases.all().iter().any(|case| case.pair.contains(&angle));
    let mut letters = |key, wanted: &dyn Fn(Angle, [Cell; 2]) -> bool| {
        results
            .list(key, angles.iter().filter(|&&(angle, arms)| wanted(angle, arms)).map(|(angle, _)| angle));
    };
    for (key, slants) in [("two_slants", 2), ("one_slant", 1), ("no_slant", 0)] {
        letters(key, &|_, arms| subject.slants(arms.into_iter().map(|arm| [c4, arm])) == slants);
    }
    letters("unusable_angles", &|angle, _| !usable(angle));
    let mirror = Symmetry::centred(Transform::Antidiagonal, board.size());
    letters("symmetric_angles", &|angle, [a, b]| usable(angle) && mirror.apply(a) == b);
    let breaks = |arms: [Cell; 2]| {
        cases
            .strands()
            .iter()
            .map(move |strand| arms.iter().filter(|arm| strand.breakable_at.contains(arm)).count())
    };
    letters("break_both", &|_, arms| breaks(arms).all(|times| times > 0));
    letters("break_neither", &|angle, arms| usable(angle) && breaks(arms).all(|times| times == 0));
    letters("break_twice", &|_, arms| breaks(arms).any(|times| times == 2));
    results.list(
        "strands",
        cases
            .strands()
            .iter()
            .map(|strand| format!("{}: {}", strand.corner, join(&strand.breakable_at, " "))),
    );

    let shown = subject.tours.iter().flat_map(|tour| cases.shown_by(tour));
    results.always("shows_two_cases", shown.map(|case| cases.all()[case].elimination.is_none()));
    let classifier = Classifier::new(&subject.family);
    results.always(
        "catalogue_order",
        subject.tours.array_windows().map(|[a, b]| classifier.order_key(a) <= classifier.order_key(b)),
    );
}
