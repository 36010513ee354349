use tourcat::draw::{Shape, Style, diagram};
use tourcat::table::html;

use crate::support::{Desk, SAMPLES};

/// The lines of the tour, which are drawn after the board's, add up to the lengths of its moves
/// and never leave the board, even where they cross a joined edge.
#[test]
fn every_move_is_drawn_once_and_on_the_board() {
    for (family, tour) in SAMPLES.iter().step_by(5) {
        let scene = diagram(family, tour, &Style::default()).unwrap();
        let lines: Vec<_> = scene
            .shapes
            .iter()
            .filter_map(|shape| if let Shape::Lines(runs, pen) = shape { Some((runs, pen)) } else { None })
            .collect();
        let circuits = &lines[lines.len() - tour.circuits().len()..];
        let segments =
            || circuits.iter().flat_map(|(runs, _)| runs.iter().flat_map(|run| run.array_windows()));
        let drawn: f64 = segments().map(|[a, b]| (a.x - b.x).hypot(a.y - b.y)).sum();
        let steps =
            tour.moves().map(|[from, to]| family.board().step_between(family.piece(), from, to).unwrap());
        assert!(
            (drawn - steps.map(|step| (step.dot(step) as f64).sqrt()).sum::<f64>()).abs() < 1e-6,
            "{family}"
        );
        assert!(
            segments().flatten().all(|at| at.x > 0.59
                && at.y > 0.59
                && at.x < scene.width - 0.59
                && at.y < scene.height - 0.59)
        );
        assert!(circuits.array_windows().all(|[a, b]| a.1.colour != b.1.colour && a.1.dashes != b.1.dashes));
    }
}

#[test]
fn the_extension_chooses_the_format_and_captions_stay_text() {
    let desk = Desk::built();
    let caption = r"<script>&\input{x}%";
    for name in ["a.svg", "a.PNG", "a.tex"] {
        desk.ok(&format!(
            "draw 1 t043206b --form both --mark slants,nets,angles --caption '{caption}' -o {name}"
        ));
    }
    let svg = desk.read("a.svg");
    let document = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .collect();
    assert!(
        texts.contains(&caption)
            && texts.contains(&"No. 5: a, 12 slants")
            && texts.iter().filter(|&&text| text == "36").count() == 2
    );
    assert!(desk.read("a.tex").contains(r"{\textless{}script\textgreater{}\&\textbackslash{}input\{x\}\%}"));

    // The font is embedded: without it the numeric form would be an empty board.
    desk.ok("draw 1 --form numeric -o numbers.png");
    let image = resvg::tiny_skia::Pixmap::decode_png(&desk.bytes("numbers.png")).unwrap();
    assert!(image.pixels().iter().filter(|pixel| pixel.red() == 0).count() > 5000);
}

#[test]
fn a_site_says_what_it_leaves_out() {
    let desk = Desk::new();
    desk.ok("build --board 5x8");
    desk.fails("site -o site", 1, "at most 10000 tours, and 11056 are chosen");
    let condition = "symmetry = 'binary' AND '</p><script>{{digest}}' != ''";
    desk.ok(&format!("site -o site --where \"{condition}\""));
    let page = desk.read("site/index.html");
    assert!(page.contains("a selection of only 11 of them") && page.contains(&html(condition)), "{page}");
    assert!(!page.contains("http") && !desk.read("site/site.css").contains("http"));
}

#[test]
fn a_tour_is_numbered_between_the_cells_that_are_given() {
    let desk = Desk::built();
    let five = desk.column("show 5", "cells").remove(0);
    let (before, after) = five.split_at(five.find("c3").unwrap());
    desk.write("turned", format!("{after} {before}"));
    let expected = desk.ok("draw turned --form numeric");
    assert_ne!(expected, desk.ok("draw 5 --form numeric"));
    for options in ["--from c3", "--to a2", "--from c3 --to a2"] {
        assert_eq!(desk.ok(&format!("draw 5 --form numeric {options}")), expected, "{options}");
    }
}
