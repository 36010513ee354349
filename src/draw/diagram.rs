//! Pictures of tours, and of the nets and angles that classify them.

use super::canvas::{Canvas, Layout};
use super::scene::{Pen, Scene, Shape};
use super::{DrawError, ink};
use crate::board::{Board, Cell, Step, Wrap};
use crate::classify::{Angle, Net, Nets, central_angles, centre_cells};
use crate::family::{Family, Kind};
use crate::tour::Tour;
use crate::words::keywords;

keywords! {
    /// How the order of a tour is shown.
    #[derive(Default)]
    pub enum Form {
        /// Lines from cell to cell.
        #[default]
        Geometric = "geometric",
        /// A number in each cell.
        Numeric = "numeric",
        /// Numbers on the lines.
        Both = "both",
    }
}

keywords! {
    /// Something to point out on a knight's tour of a flat board with both sides even.
    pub enum Mark {
        /// Thicken the slants, and draw the grid of blocks.
        Slants = "slants",
        /// Tint and letter each cell by its net.
        Nets = "nets",
        /// Highlight and letter the angles at the centre cells.
        Angles = "angles",
    }
}

/// How to draw a tour.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// Lines, numbers or both.
    pub form: Form,
    /// What to point out.
    pub marks: Vec<Mark>,
    /// A rectangle or a ring.
    pub layout: Layout,
    /// A pseudotour or open tour that the tour was linked from. The moves deleted from it are
    /// dotted, and those inserted are thick.
    pub linked_from: Option<Tour>,
}

impl Style {
    /// The family's nets, if it has them and `mark` is wanted.
    fn nets_for(&self, mark: Mark, family: &Family) -> Option<Nets> {
        Nets::of(family).filter(|_| self.marks.contains(&mark))
    }
}

/// The board with its labels, tints and blocks.
fn background<'a>(family: &'a Family, style: &Style) -> Result<Canvas<'a>, DrawError> {
    let (board, nets) = (family.board(), Nets::of(family));
    let marked = |mark: Mark| style.nets_for(mark, family);
    if let (Some(&mark), None) = (style.marks.first(), nets) {
        return Err(DrawError::NoNets(mark));
    }
    if style.layout == Layout::Ring && board.wrap() != Wrap::Cylinder {
        return Err(DrawError::RingNeedsCylinder);
    }
    let mut canvas = Canvas::new(board, family.piece(), style.layout);
    if let Some(nets) = marked(Mark::Nets) {
        tint_nets(&mut canvas, board, nets);
    }
    canvas.board();
    canvas.labels();
    if marked(Mark::Slants).or(marked(Mark::Nets)).is_some() {
        canvas.grid(2, ink::BLOCKS);
    }
    Ok(canvas)
}

/// An unfinished tour: the family's required moves, with its forbidden ones dotted. Some cells have `numbers`.
pub fn unfinished(family: &Family, numbers: &[(u32, Cell)], style: &Style) -> Result<Scene, DrawError> {
    if !style.marks.is_empty() || (style.form != Form::Geometric && numbers.is_empty()) {
        return Err(DrawError::Unfinished);
    }
    let (mut canvas, restrictions) = (background(family, style)?, family.restrictions());
    canvas.moves(restrictions.forbidden().iter().copied(), ink::DELETED);
    canvas.moves(
        restrictions.required().iter().copied().filter(|_| style.form != Form::Numeric),
        ink::circuit(0),
    );
    if style.form != Form::Geometric {
        let last = numbers.iter().map(|&(number, _)| number as usize).max().unwrap_or(0);
        number(&mut canvas, numbers.iter().map(|&(number, cell)| (number, cell, 0)), last, style);
    }
    Ok(canvas.scene(format!("An unfinished {} tour of {}", family.piece(), family.board())))
}

/// One tour on its board.
pub fn diagram(family: &Family, tour: &Tour, style: &Style) -> Result<Scene, DrawError> {
    let (board, mut canvas) = (family.board(), background(family, style)?);
    let marked = |mark: Mark| style.nets_for(mark, family);
    let angles: Vec<_> = marked(Mark::Angles).into_iter().flat_map(|_| central_angles(tour)).collect();
    canvas.moves(
        angles.iter().flat_map(|&(_, [before, centre, after])| [[before, centre], [centre, after]]),
        ink::HALO,
    );

    let mut moves = tour.moves();
    for (number, circuit) in tour.circuits().enumerate() {
        let (pen, moves): (_, Vec<_>) = (ink::circuit(number), moves.by_ref().take(circuit.len()).collect());
        let (slants, others): (Vec<_>, _) = moves
            .into_iter()
            .partition(|&cells| marked(Mark::Slants).is_some_and(|nets| nets.slant(cells).is_some()));
        canvas.moves(others.into_iter().filter(|_| style.form != Form::Numeric), pen);
        canvas.moves(slants, Pen { width: ink::SLANT_WIDTH, dashes: &[], ..pen });
    }
    if let Some(before) = &style.linked_from {
        if before.size() != tour.size()
            || !before.cells().iter().all(|&cell| board.contains(cell))
            || before.cells().len() != tour.cells().len()
        {
            return Err(DrawError::OtherBoard);
        }
        canvas.moves(before.moves().filter(|&cells| !tour.has_move(cells)), ink::DELETED);
        canvas.moves(tour.moves().filter(|&cells| !before.has_move(cells)), ink::INSERTED);
    }

    let is_geometric = style.form == Form::Geometric;
    if is_geometric {
        let radius = if marked(Mark::Nets).is_some() { 0.27 } else { 0.16 };
        let ends = tour.ends().into_iter().filter(|_| tour.kind() == Kind::Open);
        ends.for_each(|end| canvas.add(Shape::Disc(canvas.centre(end), radius, ink::BLACK)));
    } else {
        let numbers = (1..).zip(tour.cells()).map(|(number, &cell)| (number, cell, tour.circuit_of(cell)));
        number(&mut canvas, numbers, tour.cells().len(), style);
    }
    if let Some(nets) = marked(Mark::Nets) {
        let is_free = |cell| is_geometric && angles.iter().all(|(_, [_, centre, _])| *centre != cell);
        board.cells().for_each(|cell| letter_net(&mut canvas, cell, nets.net(cell), is_free(cell)));
    }
    for (angle, [_, centre, _]) in angles {
        // The letter makes way for a number.
        let (at, size) = if is_geometric {
            (canvas.centre(centre), 0.4)
        } else {
            (canvas.centre(centre).plus(0.32, -0.32), 0.28)
        };
        canvas.add(Shape::Disc(at, 0.62 * size, ink::HALO.colour));
        canvas.add(Shape::Text(at, size, angle.to_string(), ink::BLACK));
    }
    Ok(canvas.scene(format!("One of the {}", family.whole(tour.kind()))))
}

/// Writes numbers up to `last`, each in its cell and in the colour of its circuit.
fn number(
    canvas: &mut Canvas,
    numbers: impl Iterator<Item = (u32, Cell, usize)>,
    last: usize,
    style: &Style,
) {
    let over_lines = style.form == Form::Both || !style.marks.is_empty() || style.linked_from.is_some();
    let digits = last.to_string().len().max(2) as f64;
    let size = if over_lines { 0.72 } else { 0.92 } / digits;
    for (number, cell, circuit) in numbers {
        let (at, colour) = (canvas.centre(cell), ink::circuit(circuit).colour);
        if over_lines {
            canvas.add(Shape::Disc(at, 0.31, colour));
            canvas.add(Shape::Disc(at, 0.285, ink::WHITE));
        }
        canvas.add(Shape::Text(at, size, number.to_string(), if over_lines { ink::BLACK } else { colour }));
    }
}

fn tint_nets(canvas: &mut Canvas, board: &Board, nets: Nets) {
    board.cells().for_each(|cell| canvas.fill(cell, ink::NETS[nets.net(cell) as usize]));
}

/// Letters a cell over any lines: at its centre if that is free, and otherwise in a corner.
fn letter_net(canvas: &mut Canvas, cell: Cell, net: Net, centre_is_free: bool) {
    let (at, size) = if centre_is_free {
        (canvas.centre(cell), 0.3)
    } else {
        (canvas.centre(cell).plus(-0.33, -0.33), 0.22)
    };
    canvas.add(Shape::Disc(at, 0.66 * size, ink::NETS[net as usize]));
    canvas.add(Shape::Text(at, size, net.to_string(), ink::BLACK));
}

/// The straights of one net of a family that has nets.
pub fn net_diagram(family: &Family, nets: Nets, net: Net) -> Scene {
    let (board, mut canvas) =
        (family.board(), Canvas::new(family.board(), family.piece(), Layout::Rectangle));
    tint_nets(&mut canvas, board, nets);
    canvas.board();
    canvas.labels();
    canvas.grid(2, ink::BLOCKS);
    canvas.moves(
        board.moves(family.piece()).filter(|cells| cells.iter().all(|&cell| nets.net(cell) == net)),
        ink::circuit(0),
    );
    board.cells().for_each(|cell| letter_net(&mut canvas, cell, nets.net(cell), true));
    canvas.scene(format!("Net {net}"))
}

/// One angle at c4 of the 6x6 board, with its slants thick.
pub fn angle_diagram(angle: Angle, arms: [Step; 2]) -> Scene {
    let family = Family::jelliss();
    let (board, mut canvas) =
        (family.board(), Canvas::new(family.board(), family.piece(), Layout::Rectangle));
    let [(c4, _), ..] = centre_cells(board.size());
    canvas.board();
    canvas.labels();
    canvas.grid(2, ink::BLOCKS);
    for cells in arms.into_iter().filter_map(|arm| Some([c4, board.offset(c4, arm)?])) {
        let slant = Nets::of(&family).is_some_and(|nets| nets.slant(cells).is_some());
        canvas.moves(
            [cells],
            if slant { Pen { width: ink::SLANT_WIDTH, ..ink::circuit(0) } } else { ink::circuit(0) },
        );
    }
    canvas.add(Shape::Disc(canvas.centre(c4), 0.14, ink::BLACK));
    canvas.scene(format!("Angle {angle}"))
}
