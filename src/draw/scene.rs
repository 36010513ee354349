//! A picture as plain shapes, from which every format is written.
//!
//! Lengths are in cells, with x to the right and y down.

use std::fmt::{self, NumBuffer};

/// A place in a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

impl Point {
    pub(super) fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn plus(self, x: f64, y: f64) -> Self {
        Self::new(self.x + x, self.y + y)
    }
}

/// A colour as `0xRRGGBB`. It prints as six hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub u32);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06X}", self.0)
    }
}

/// How a line is drawn. Its ends and corners are round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// The colour.
    pub colour: Colour,
    /// The thickness.
    pub width: f64,
    /// Lengths drawn and skipped in turn; none for a solid line.
    pub dashes: &'static [f64],
}

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Some runs of connected lines.
    Lines(Vec<Vec<Point>>, Pen),
    /// A filled polygon.
    Patch(Vec<Point>, Colour),
    /// A filled circle with this centre and radius.
    Disc(Point, f64, Colour),
    /// One line of text with this centre and height.
    Text(Point, f64, String, Colour),
}

/// Shapes from back to front, on a white ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
    /// What a reader who cannot see it is told.
    pub description: String,
    /// The shapes.
    pub shapes: Vec<Shape>,
}

impl Scene {
    /// Adds the shapes of `other`, with its top left corner at `corner`.
    pub(super) fn place(&mut self, other: Self, corner: Point) {
        let shift = |point: &mut Point| *point = point.plus(corner.x, corner.y);
        for mut shape in other.shapes {
            match &mut shape {
                Shape::Lines(runs, _) => runs.iter_mut().flatten().for_each(shift),
                Shape::Patch(points, _) => points.iter_mut().for_each(shift),
                Shape::Disc(centre, ..) | Shape::Text(centre, ..) => shift(centre),
            }
            self.shapes.push(shape);
        }
    }
}

/// A length to three decimals, without trailing zeros.
pub(super) struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let thousandths = (self.0 * 1000.0).round() as i64;
        f.write_str(if thousandths < 0 { "-" } else { "" })?;
        f.write_str((thousandths.abs() / 1000).format_into(&mut NumBuffer::new()))?;
        match thousandths.abs() % 1000 {
            0 => Ok(()),
            500 => f.write_str(".5"),
            fraction => f.write_str(format!(".{fraction:03}").trim_end_matches('0')),
        }
    }
}
