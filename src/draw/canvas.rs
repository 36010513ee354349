//! A board on the page: where its cells fall, and how a move runs between them.

use std::f64::consts::TAU;

use super::ink;
use super::scene::{Colour, Pen, Point, Scene, Shape};
use crate::board::{Board, Cell, Piece, Step, push_file_name};

/// A place on the board: files from its left edge and ranks from its bottom.
type Spot = [f64; 2];

/// How a board is laid on the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// As a rectangle.
    #[default]
    Rectangle,
    /// A cylinder as a ring, with the first rank outermost and the files running clockwise from the top.
    Ring,
}

/// A board being drawn on.
#[derive(Clone, Debug)]
pub struct Canvas<'a> {
    board: &'a Board,
    piece: &'a Piece,
    layout: Layout,
    files: f64,
    ranks: f64,
    shapes: Vec<Shape>,
}

/// Room round the board for its labels.
const MARGIN: f64 = 0.6;

impl<'a> Canvas<'a> {
    /// A board with nothing on it, not even its lines.
    pub fn new(board: &'a Board, piece: &'a Piece, layout: Layout) -> Self {
        let (files, ranks) = (board.size().files().into(), board.size().ranks().into());
        Self { board, piece, layout, files, ranks, shapes: Vec::new() }
    }

    /// A ring's outer radius, which leaves its innermost cells about square.
    fn radius(&self) -> f64 {
        self.ranks + (self.files / TAU - 0.5).max(0.8)
    }

    fn project(&self, [x, y]: Spot) -> Point {
        match self.layout {
            Layout::Rectangle => Point::new(MARGIN + x, MARGIN + self.ranks - y),
            Layout::Ring => {
                let (centre, (sin, cos)) = (MARGIN + self.radius(), (TAU * x / self.files).sin_cos());
                Point::new(centre + (self.radius() - y) * sin, centre - (self.radius() - y) * cos)
            }
        }
    }

    /// A line that is straight on the board; on a ring it is a spiral.
    fn line(&self, from: Spot, to: Spot) -> Vec<Point> {
        let pieces = if self.layout == Layout::Ring {
            ((to[0] - from[0]).abs() * (96.0 / self.files).max(1.0)).ceil().max(1.0)
        } else {
            1.0
        };
        (0..=pieces as u32).map(|piece| self.project(between(from, to, f64::from(piece) / pieces))).collect()
    }

    /// The middle of a cell.
    pub fn centre(&self, cell: Cell) -> Point {
        self.project(spot(cell))
    }

    /// The runs of one move. Across a joined edge, it leaves one side and comes in at the other.
    pub fn runs(&self, [from, to]: [Cell; 2]) -> Vec<Vec<Point>> {
        let step = self.board.step_between(self.piece, from, to).unwrap_or(to - from);
        let (start, Step { files, ranks }) = (spot(from), step);
        let end = [start[0] + f64::from(files), start[1] + f64::from(ranks)];
        if step == to - from || self.layout == Layout::Ring {
            return vec![self.line(start, end)];
        }
        let sides = [self.files, self.ranks];
        let mut cuts = vec![0.0, 1.0];
        for axis in 0..2 {
            let [low, high] = [start[axis].min(end[axis]), start[axis].max(end[axis])]
                .map(|at| (at / sides[axis]).ceil() as i32);
            cuts.extend(
                (low..high)
                    .map(|edge| (f64::from(edge) * sides[axis] - start[axis]) / (end[axis] - start[axis])),
            );
        }
        cuts.sort_by(f64::total_cmp);
        let piece = |&[a, b]: &[f64; 2]| {
            let middle = between(start, end, (a + b) / 2.0);
            let onto_board = |spot: Spot| {
                [0, 1].map(|axis| spot[axis] - (middle[axis] / sides[axis]).floor() * sides[axis])
            };
            self.line(onto_board(between(start, end, a)), onto_board(between(start, end, b)))
        };
        cuts.array_windows().filter(|[a, b]| b - a > 1e-9).map(piece).collect()
    }

    /// Draws moves, as one run wherever they follow on.
    pub fn moves(&mut self, moves: impl IntoIterator<Item = [Cell; 2]>, pen: Pen) {
        let mut runs: Vec<Vec<Point>> = Vec::new();
        for run in moves.into_iter().flat_map(|cells| self.runs(cells)) {
            match runs.last_mut().filter(|last| last.last() == run.first()) {
                Some(last) => last.extend(&run[1..]),
                None => runs.push(run),
            }
        }
        self.stroke(runs, pen);
    }

    fn stroke(&mut self, runs: Vec<Vec<Point>>, pen: Pen) {
        self.shapes.extend((!runs.is_empty()).then_some(Shape::Lines(runs, pen)));
    }

    /// Colours a cell.
    pub fn fill(&mut self, cell: Cell, colour: Colour) {
        let [x, y] = [cell.file(), cell.rank()].map(f64::from);
        let outline = [self.line([x, y], [x + 1.0, y]), self.line([x + 1.0, y + 1.0], [x, y + 1.0])];
        self.shapes.push(Shape::Patch(outline.concat(), colour));
    }

    /// Adds any shape.
    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }

    /// Draws the inner lines between every `spacing` files and ranks.
    pub fn grid(&mut self, spacing: usize, pen: Pen) {
        let first_file = if self.layout == Layout::Ring { 0 } else { spacing };
        let files = (first_file..self.files as usize)
            .step_by(spacing)
            .map(|x| self.line([x as f64, 0.0], [x as f64, self.ranks]));
        let ranks = (spacing..self.ranks as usize)
            .step_by(spacing)
            .map(|y| self.line([0.0, y as f64], [self.files, y as f64]));
        self.stroke(files.chain(ranks).collect(), pen);
    }

    /// Draws the holes, the lines, and the edges, which are dashed where they are joined.
    pub fn board(&mut self) {
        self.board.holes().iter().for_each(|&hole| self.fill(hole, ink::HOLE));
        self.grid(1, ink::GRID);
        let pen = |joined: bool| if joined { ink::JOINED_EDGE } else { ink::EDGE };
        self.stroke(
            [0.0, self.ranks].map(|y| self.line([0.0, y], [self.files, y])).into(),
            pen(self.board.wrap().joins_ranks()),
        );
        if self.layout == Layout::Rectangle {
            self.stroke(
                [0.0, self.files].map(|x| self.line([x, 0.0], [x, self.ranks])).into(),
                pen(self.board.wrap().joins_files()),
            );
        }
    }

    /// Names the files and the ranks. A ring has no margin for those, so it says how they run.
    pub fn labels(&mut self) {
        let (size, layout) = (self.board.size(), self.layout);
        let mut label = |spot: Spot, text: String| {
            self.shapes.push(Shape::Text(
                self.project(spot),
                (0.72 / text.len() as f64).min(0.34),
                text,
                ink::LABEL,
            ));
        };
        for file in 0..size.files() {
            let mut name = String::new();
            push_file_name(file, &mut name);
            label([f64::from(file) + 0.5, -MARGIN / 2.0], name);
        }
        for rank in (0..size.ranks()).filter(|_| layout == Layout::Rectangle) {
            label([-MARGIN / 2.0, f64::from(rank) + 0.5], (rank + 1).to_string());
        }
        if layout == Layout::Ring {
            let centre = self.project([0.0, self.radius()]);
            let lines = [(-0.17, "rank 1 is"), (0.17, "outermost")];
            self.shapes.extend(
                lines.map(|(down, text)| Shape::Text(centre.plus(0.0, down), 0.26, text.into(), ink::LABEL)),
            );
        }
    }

    /// The finished picture.
    pub fn scene(self, description: String) -> Scene {
        let [width, height] =
            if self.layout == Layout::Ring { [2.0 * self.radius(); 2] } else { [self.files, self.ranks] };
        Scene { width: width + 2.0 * MARGIN, height: height + 2.0 * MARGIN, description, shapes: self.shapes }
    }
}

fn spot(cell: Cell) -> Spot {
    [cell.file(), cell.rank()].map(|line| f64::from(line) + 0.5)
}

fn between(from: Spot, to: Spot, fraction: f64) -> Spot {
    [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis]))
}
