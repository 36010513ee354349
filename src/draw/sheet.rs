//! Several captioned pictures on one page.

use super::ink;
use super::scene::{Point, Scene, Shape};

const TEXT: f64 = 0.46;
const LEADING: f64 = 1.35 * TEXT;
/// The width of an ordinary character, erring wide.
const CHARACTER: f64 = 0.62 * TEXT;

/// The pictures in rows, each above its caption, and all above `caption`. Without a number of
/// `columns` the sheet is a little wider than tall, up to a page's width.
pub fn sheet(pictures: Vec<(Scene, String)>, columns: Option<usize>, caption: &str) -> Scene {
    let most =
        |length: fn(&Scene) -> f64| pictures.iter().map(|(scene, _)| length(scene)).fold(0.0, f64::max);
    let (width, height, count) =
        (most(|scene| scene.width), most(|scene| scene.height), pictures.len().max(1));
    let shapely = (count as f64 * height / width).sqrt().max((40.0 / width).floor()).ceil() as usize;
    let columns = columns.unwrap_or(shapely).clamp(1, count);
    let description = match &pictures[..] {
        _ if !caption.is_empty() => caption.to_owned(),
        [(scene, _)] => scene.description.clone(),
        _ => format!("{count} diagrams"),
    };
    let mut sheet = Scene { width: width * columns as f64, description, ..Scene::default() };
    let mut pictures = pictures.into_iter().peekable();
    while pictures.peek().is_some() {
        let (top, row): (f64, Vec<_>) = (sheet.height, pictures.by_ref().take(columns).collect());
        let base = top + row.iter().map(|(scene, _)| scene.height).fold(0.0, f64::max);
        for (column, (scene, caption)) in row.into_iter().enumerate() {
            let middle = (column as f64 + 0.5) * width;
            let corner = Point::new(middle - scene.width / 2.0, base - scene.height);
            sheet.place(scene, corner);
            write(&mut sheet, &caption, Point::new(middle, base), width);
        }
    }
    let (below, width) = (Point::new(sheet.width / 2.0, sheet.height), sheet.width);
    write(&mut sheet, caption, below, width);
    sheet
}

/// Centres `text` under `top` in lines that fit `width`, and makes the sheet tall enough.
fn write(sheet: &mut Scene, text: &str, top: Point, width: f64) {
    let room = (((width - 0.3) / CHARACTER) as usize).max(1);
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(room) {
            match lines.last_mut().filter(|line| line.len() + piece.len() < room) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.to_vec()),
            }
        }
    }
    for (number, line) in lines.iter().enumerate() {
        sheet.shapes.push(Shape::Text(
            top.plus(0.0, (number as f64 + 0.5) * LEADING),
            TEXT,
            line.iter().collect(),
            ink::BLACK,
        ));
    }
    let used = if lines.is_empty() { 0.0 } else { lines.len() as f64 * LEADING + 0.2 };
    sheet.height = sheet.height.max(top.y + used);
}
