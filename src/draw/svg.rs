//! Scenes as SVG, and as PNG by way of it.

use std::fmt::{self, Write};

use resvg::{tiny_skia, usvg};

use super::DrawError;
use super::scene::{Pen, Point, Scene, Shape, Short};
use crate::machine;
use crate::table::html;
use crate::words::join;

/// The user units, and so the pixels, in a cell.
pub const CELL: f64 = 28.0;

const FONT: &str = "DejaVu Sans";

/// The `d` of a path through `points`.
pub fn path_data(points: &[Point]) -> String {
    let mut data = String::new();
    for (place, point) in points.iter().enumerate() {
        let _ = write!(
            data,
            "{}{} {}",
            if place == 0 { 'M' } else { 'L' },
            Short(point.x * CELL),
            Short(point.y * CELL)
        );
    }
    data
}

/// The attributes of a path that `pen` draws.
pub fn stroke(pen: Pen) -> String {
    let dashes = match pen.dashes {
        [] => String::new(),
        dashes => {
            format!(r#" stroke-dasharray="{}""#, join(dashes.iter().map(|dash| Short(dash * CELL)), " "))
        }
    };
    format!(r##"fill="none" stroke="#{}" stroke-width="{}"{dashes}"##, pen.colour, Short(pen.width * CELL))
}

impl Scene {
    /// The scene as an SVG document.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("a string takes any write");
        svg
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let px = |length: f64| Short(length * CELL);
        let (width, height) = (px(self.width), px(self.height));
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="{FONT}, Verdana, sans-serif" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(out, "<title>{}</title>", html(&self.description))?;
        writeln!(out, r##"<rect width="{width}" height="{height}" fill="#FFFFFF"/>"##)?;
        for shape in &self.shapes {
            match shape {
                Shape::Lines(runs, pen) => writeln!(
                    out,
                    r#"<path {} d="{}"/>"#,
                    stroke(*pen),
                    join(runs.iter().map(|run| path_data(run)), "")
                )?,
                Shape::Patch(points, colour) => {
                    writeln!(out, r##"<path fill="#{colour}" d="{}Z"/>"##, path_data(points))?
                }
                Shape::Disc(at, radius, colour) => writeln!(
                    out,
                    r##"<circle cx="{}" cy="{}" r="{}" fill="#{colour}"/>"##,
                    px(at.x),
                    px(at.y),
                    px(*radius)
                )?,
                // The baseline is placed by hand, since viewers disagree on `dominant-baseline`.
                Shape::Text(at, size, text, colour) => {
                    writeln!(
                        out,
                        r##"<text x="{}" y="{}" font-size="{}" fill="#{colour}">{}</text>"##,
                        px(at.x),
                        px(at.y + 0.36 * size),
                        px(*size),
                        html(text)
                    )?;
                }
            }
        }
        writeln!(out, "</svg>")
    }

    /// The scene as a PNG image: at print resolution, or less for a very large one.
    pub fn to_png(&self) -> Result<Vec<u8>, DrawError> {
        let pixels_in_a_cell = |all: f64| (all / (self.width * self.height)).sqrt();
        let scale = pixels_in_a_cell(16e6).clamp(6.0, 4.0 * CELL) / CELL;
        let pixels = |length: f64| (length * CELL * scale).ceil() as u32;
        let [width, height] = [self.width, self.height].map(pixels);
        if scale * CELL > pixels_in_a_cell(64e6) {
            return Err(DrawError::TooLargeFor("PNG"));
        }
        // The encoder copies the pixels, and each text becomes outlines.
        let texts = self.shapes.iter().filter(|shape| matches!(shape, Shape::Text(..))).count();
        machine::require_memory(
            10 * width as usize * height as usize + 6000 * texts + 1000 * self.shapes.len(),
        )
        .map_err(DrawError::Memory)?;
        let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or(DrawError::TooLargeFor("PNG"))?;
        pixmap.fill(tiny_skia::Color::WHITE);
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        // Ours has Latin, Greek and Cyrillic. Finding the machine's fonts takes longer than drawing.
        if self
            .shapes
            .iter()
            .any(|shape| matches!(shape, Shape::Text(_, _, text, _) if text.contains(|c| c > '\u{52f}')))
        {
            fonts.load_system_fonts();
        }
        let resolvers =
            usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..usvg::Resolvers::default() };
        let tree = usvg::Tree::from_str(&self.to_svg(), &usvg::Options::default(), &resolvers)
            .map_err(|_| DrawError::TooLargeFor("PNG"))?;
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale as f32, scale as f32),
            &mut pixmap.as_mut(),
        );
        pixmap.encode_png().map_err(|_| DrawError::TooLargeFor("PNG"))
    }
}
