//! The report's pictures.

use crate::catalogue::{Catalogue, Error, Filter};
use crate::check;
use crate::classify::{Angle, Classifier, Net, Nets, SymmetryClass};
use crate::draw::{self, Layout, Mark, Scene, Style};

/// Where the pictures go, from the report's own folder.
pub const FOLDER: &str = "docs/figures";

pub(super) fn draw(name: &str, catalogue: &Catalogue) -> Result<Scene, Error> {
    let family = &catalogue.record().family;
    let marked = Style { marks: vec![Mark::Slants], ..Style::default() };
    let tours = |class: SymmetryClass, style: &Style| -> Result<Vec<_>, Error> {
        let mut classifier = Classifier::new(family);
        let tours = catalogue
            .tours(&Filter { condition: Some(format!("symmetry = '{class}'")), ..Filter::default() })?;
        let picture = |(number, tour)| {
            (
                draw::diagram(family, &tour, style).expect("6x6 has slants"),
                draw::caption(number, &classifier.classify(&tour)),
            )
        };
        Ok(tours.into_iter().map(picture).collect())
    };
    let (pictures, columns, description) = match name {
        "quaternary" => (
            tours(SymmetryClass::Quaternary, &Style::default())?,
            5,
            "The closed 6x6 tours with quaternary symmetry",
        ),
        "binary" => (tours(SymmetryClass::Binary, &marked)?, 5, "The closed 6x6 tours with binary symmetry"),
        "angles" => (
            Angle::all().map(|(angle, arms)| (draw::angle_diagram(angle, arms), angle.to_string())).collect(),
            4,
            "The central angles",
        ),
        "nets" => {
            let nets = Nets::of(family).expect("6x6 has nets");
            (
                Net::ALL
                    .iter()
                    .map(|&net| (draw::net_diagram(family, nets, net), format!("Net {net}")))
                    .collect(),
                4,
                "The four nets",
            )
        }
        "bent" => {
            let picture = |(family, tour, caption): (_, _, &str), layout| {
                (
                    draw::diagram(&family, &tour, &Style { layout, ..Style::default() })
                        .expect("the boards are cylinders"),
                    caption.to_owned(),
                )
            };
            let layouts = [Layout::Ring].into_iter().chain(std::iter::repeat(Layout::Rectangle));
            (
                check::bent_examples()
                    .into_iter()
                    .zip(layouts)
                    .map(|(example, layout)| picture(example, layout))
                    .collect(),
                3,
                "Tours of cylinders",
            )
        }
        _ => unreachable!("the report's text names only these figures"),
    };
    Ok(Scene { description: description.to_owned(), ..draw::sheet(pictures, Some(columns), "") })
}
