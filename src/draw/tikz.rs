//! Scenes as TikZ pictures.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::DrawError;
use super::scene::{Point, Scene, Shape, Short};
use crate::table::latex;
use crate::words::join;

impl Scene {
    /// The scene as a `tikzpicture` to `\input`, which needs only `\usepackage{tikz}`. A cell is
    /// 5 mm, or less if the picture would not fit the text of an article.
    pub fn to_tikz(&self) -> Result<String, DrawError> {
        // Past this, the cells are specks and TeX's memory is in sight.
        const LEAST_MILLIMETRES: f64 = 1.0;
        let millimetres = (120.0 / self.width).min(185.0 / self.height).min(5.0);
        if millimetres < LEAST_MILLIMETRES {
            return Err(DrawError::TooLargeFor("TikZ"));
        }
        let mut tikz = String::new();
        self.write_tikz(millimetres, &mut tikz).expect("a string takes any write");
        Ok(tikz)
    }

    fn write_tikz(&self, millimetres: f64, out: &mut String) -> fmt::Result {
        let mm = |length: f64| format!("{}mm", Short(length * millimetres));
        let at = |point: &Point| format!("({},{})", Short(point.x), Short(point.y));
        // TeX reads a line at a time into a small buffer.
        let through = |points: &[Point]| {
            join(points.chunks(8).map(|points| join(points.iter().map(at), " -- ")), " --\n  ")
        };
        writeln!(out, "\\begin{{tikzpicture}}[x={0}, y=-{0}, line cap=round, line join=round]", mm(1.0))?;
        let colour = |shape: &Shape| match *shape {
            Shape::Lines(_, pen) => pen.colour,
            Shape::Patch(_, colour) | Shape::Disc(.., colour) | Shape::Text(.., colour) => colour,
        };
        for colour in self.shapes.iter().map(colour).collect::<BTreeSet<_>>() {
            writeln!(out, "\\definecolor{{tour{colour}}}{{HTML}}{{{colour}}}")?;
        }
        writeln!(out, "\\useasboundingbox (0,0) rectangle {};", at(&Point::new(self.width, self.height)))?;
        for shape in &self.shapes {
            match shape {
                Shape::Lines(runs, pen) => {
                    let dashes = pen
                        .dashes
                        .iter()
                        .zip(["on", "off"].iter().cycle())
                        .map(|(&dash, state)| format!("{state} {}", mm(dash)));
                    let style = if pen.dashes.is_empty() {
                        "solid".to_owned()
                    } else {
                        format!("dash pattern={}", join(dashes, " "))
                    };
                    // Adding to a path takes TeX longer the longer it is.
                    let pieces = runs.iter().flat_map(|run| {
                        (0..run.len() - 1).step_by(64).map(|start| &run[start..run.len().min(start + 65)])
                    });
                    for piece in pieces {
                        writeln!(
                            out,
                            "\\draw[tour{}, line width={}, {style}] {};",
                            pen.colour,
                            mm(pen.width),
                            through(piece)
                        )?;
                    }
                }
                Shape::Patch(points, colour) => {
                    writeln!(out, "\\fill[tour{colour}] {} -- cycle;", through(points))?
                }
                Shape::Disc(centre, radius, colour) => {
                    writeln!(out, "\\fill[tour{colour}] {} circle[radius={}];", at(centre), mm(*radius))?
                }
                Shape::Text(centre, size, text, colour) => {
                    // Ten points are 3.515 mm.
                    let (scale, baseline) =
                        (Short(size * millimetres * 1.1 / 3.515), at(&centre.plus(0.0, 0.36 * size)));
                    let font = "font=\\fontsize{10}{12}\\normalfont\\sffamily";
                    writeln!(
                        out,
                        "\\node[tour{colour}, anchor=base, scale={scale}, {font}] at {baseline} {{{}}};",
                        latex(text)
                    )?;
                }
            }
        }
        writeln!(out, "\\end{{tikzpicture}}")
    }
}
