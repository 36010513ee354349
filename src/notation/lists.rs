//! The ways in which some tokens might be a tour, before any is tried on a board.

use super::tokens::Token;
use crate::board::Cell;

/// What a cell of a grid holds: a number, and whether a circuit starts there; or nothing.
pub type Entry = Option<(u32, bool)>;

/// Rows of one length, from the top.
pub type Grid = Vec<Vec<Entry>>;

/// A title, a note or some labels may hold this many cells or numbers, beyond a row's worth.
pub const STRAYS: usize = 8;

/// Lists of cells, as circuits, the most likely first.
pub fn cell_lists(tokens: &[Token]) -> impl Iterator<Item = Vec<Vec<Cell>>> {
    // A row of a table has other cells in other columns, and a title may name one. So after the
    // whole, each unbroken run of cells is tried, if little is left over on other lines.
    let runs = std::iter::once_with(move || {
        let lines: Vec<&[Token]> = tokens
            .split_inclusive(|&token| token == Token::LineEnd)
            .filter(|line| count_cells(line) > 0)
            .collect();
        let few_cells =
            |lines: &[&[Token]]| lines.iter().map(|line| count_cells(line)).sum::<usize>() <= STRAYS / 2;
        let wordy = |line: &&&[Token]| line.contains(&Token::Word);
        let (above, below) =
            (lines.iter().take_while(wordy).count(), lines.iter().rev().take_while(wordy).count());
        let mut runs: Vec<Vec<Token>> = Vec::new();
        if above < lines.len() && few_cells(&[&lines[..above], &lines[lines.len() - below..]].concat()) {
            runs.push(lines[above..lines.len() - below].concat());
        }
        if let Some(fullest) = (0..lines.len()).max_by_key(|&line| count_cells(lines[line]))
            && let others = [&lines[..fullest], &lines[fullest + 1..]].concat()
            && few_cells(&others)
            && others.iter().all(|line| wordy(&line))
        {
            let unbroken = lines[fullest].split(|token| matches!(token, Token::Word | Token::Number(_)));
            runs.extend(
                unbroken.filter(|run| 4 * count_cells(run) >= count_cells(tokens)).map(<[Token]>::to_vec),
            );
        }
        runs
    });
    with_and_without_bars(tokens).chain(runs.flatten().flat_map(|run| with_and_without_bars(&run)))
}

pub fn count_cells(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| matches!(token, Token::Cell(_))).count()
}

fn with_and_without_bars(tokens: &[Token]) -> impl Iterator<Item = Vec<Vec<Cell>>> + use<> {
    let cells = |tokens: &[Token]| {
        let mut cells = Vec::with_capacity(tokens.len());
        cells.extend(
            tokens.iter().filter_map(|token| if let Token::Cell(cell) = token { Some(*cell) } else { None }),
        );
        tidy(cells)
    };
    let circuits = tokens.contains(&Token::Bar).then(|| -> Vec<Vec<Cell>> {
        tokens.split(|&token| token == Token::Bar).map(cells).filter(|circuit| !circuit.is_empty()).collect()
    });
    let parted =
        circuits.filter(|circuits| circuits.len() > 1 && circuits.iter().all(|circuit| circuit.len() > 2));
    parted.into_iter().chain([vec![cells(tokens)]])
}

/// Moves written from and to repeat each cell, and a closed tour may repeat its start.
pub fn tidy<T: PartialEq>(mut cells: Vec<T>) -> Vec<T> {
    if cells.len() > 2 && cells[1..].chunks_exact(2).all(|pair| pair[0] == pair[1]) {
        cells.dedup();
    }
    if cells.len() > 1 && cells.first() == cells.last() {
        cells.pop();
    }
    cells
}

/// Grids, with fewer and fewer of the rows and columns that look like labels; or, if the rows are
/// uneven, the number of the first odd one, its length and the others'.
pub fn grids(tokens: &[Token]) -> Result<Vec<Grid>, [usize; 3]> {
    let has_number = |row: &[Entry]| row.iter().any(Option::is_some);
    let rows_between = |end: Token| -> Vec<(Vec<Entry>, bool)> {
        let rows = tokens.split(|&token| token == end).map(|row| (entries(row), row.contains(&Token::Word)));
        rows.filter(|(row, _)| !row.is_empty()).collect()
    };
    let mut rows = rows_between(Token::LineEnd);
    if rows.iter().filter(|(row, _)| has_number(row)).count() == 1 {
        rows = rows_between(Token::Close);
    }
    let mut lengths: Vec<usize> =
        rows.iter().filter(|(row, _)| has_number(row)).map(|(row, _)| row.len()).collect();
    lengths.sort_unstable();
    let Some(length) = lengths.chunk_by(usize::eq).max_by_key(|run| run.len() * run[0]).map(|run| run[0])
    else {
        return Ok(Vec::new());
    };
    let is_row = |(row, _): &(Vec<Entry>, bool)| row.len() == length && has_number(row);
    let (first, last) =
        (rows.iter().position(is_row).unwrap_or(0), rows.iter().rposition(is_row).unwrap_or(0));
    let outside: usize =
        rows[..first].iter().chain(&rows[last + 1..]).map(|(row, _)| row.iter().flatten().count()).sum();
    let uneven = |(_, (row, _)): &(usize, &(Vec<Entry>, bool))| has_number(row) && row.len() != length;
    let suspects = if outside > 2 * length + STRAYS { &rows[..] } else { &rows[first..=last] };
    if let Some((number, (row, _))) =
        (1..).zip(suspects.iter().filter(|(row, _)| has_number(row))).find(uneven)
    {
        return Err([number, row.len(), length]);
    }

    let body = || rows[first..=last].iter().filter(|(row, _)| row.len() == length);
    let keeping = |keep: &dyn Fn(&[Entry], bool) -> bool| {
        body().filter(|(row, wordy)| keep(row, *wordy)).map(|(row, _)| row.clone()).collect()
    };
    // A line of dashes is a rule more often than a rank of holes, and a line with words may be a title.
    let mut grids: Vec<Grid> = vec![keeping(&|row, _| has_number(row))];
    grids.extend(body().any(|(row, _)| !has_number(row)).then(|| keeping(&|_, _| true)));
    grids.extend(body().any(|(_, wordy)| *wordy).then(|| keeping(&|row, wordy| has_number(row) && !wordy)));
    grids.retain(|grid| !grid.is_empty());
    // A board's numbers count up from 0 or 1, so their sum tells the likely grids, which go first.
    let adds_up = |grid: &Grid| {
        let numbers = || grid.iter().flatten().flatten().map(|entry| u64::from(entry.0));
        let (count, most) = (numbers().count() as u64, numbers().max().unwrap_or(0));
        (most == count || most + 1 == count) && 2 * numbers().sum::<u64>() == most * (most + 1)
    };
    let is_full = |grid: &Grid| grid.iter().flatten().all(Option::is_some);
    for strip in [without_label_rows, without_label_columns] {
        if grids.iter().any(|grid| adds_up(grid) && is_full(grid)) {
            break;
        }
        grids.extend(grids.iter().flat_map(strip).collect::<Vec<_>>());
    }
    grids.sort_by_key(|grid| !adds_up(grid));
    Ok(grids)
}

pub fn entries(tokens: &[Token]) -> Vec<Entry> {
    let entry = |(at, token): (usize, &Token)| match *token {
        Token::Number(number) => Some(Some((number, at > 0 && tokens[at - 1] == Token::Star))),
        Token::Hole => Some(None),
        _ => None,
    };
    let mut entries = Vec::with_capacity(tokens.len());
    entries.extend(tokens.iter().enumerate().filter_map(entry));
    entries
}

/// Labels count up or down by one, and a prefix common to all lines does not change.
fn are_labels(entries: impl Iterator<Item = Entry> + Clone) -> bool {
    let number = |entry: Entry| entry.map(|(number, _)| i64::from(number));
    let rise = |by: i64| {
        entries.clone().zip(entries.clone().skip(1)).all(|(a, b)| number(a).map(|a| a + by) == number(b))
    };
    rise(0) || (entries.clone().all(|entry| entry.is_some()) && (rise(1) || rise(-1)))
}

/// The grid less some of its first columns, or its last, as far as they look like labels.
fn without_label_columns(grid: &Grid) -> Vec<Grid> {
    const MOST: usize = 10;
    let width = grid.first().map_or(0, Vec::len);
    let is_label = |&column: &usize| are_labels(grid.iter().map(|row| row[column]));
    let most_left = (0..width).take(if grid.len() > 1 { MOST } else { 1 }).take_while(is_label).count();
    let rights = (0..width).rev().take(usize::from(grid.len() > 1)).filter(is_label).chain([width]);
    let spans = rights.rev().flat_map(|right| (0..=most_left).map(move |left| left..right));
    let kept = spans.filter(|span| (1..width).contains(&span.len()));
    kept.map(|span| grid.iter().map(|row| row[span.clone()].to_vec()).collect()).collect()
}

fn without_label_rows(grid: &Grid) -> Vec<Grid> {
    // The corner above a column of labels may hold anything.
    let is_label = |row: &&Vec<Entry>| row.len() > 2 && are_labels(row[1..].iter().copied());
    let [top, bottom] = [grid.first(), grid.last()].map(|row| usize::from(row.filter(is_label).is_some()));
    let spans = (0..=top).flat_map(|top| (0..=bottom).map(move |bottom| top..grid.len() - bottom));
    spans.filter(|span| (1..grid.len()).contains(&span.len())).map(|span| grid[span].to_vec()).collect()
}

/// Flat lists of numbers: without those of a title or a note, and without step numbers.
pub fn number_lists(tokens: &[Token]) -> Vec<Vec<u32>> {
    let numbers = |tokens: &[Token]| -> Vec<u32> {
        entries(tokens).into_iter().flatten().map(|(number, _)| number).collect()
    };
    let all = numbers(tokens);
    let lines = tokens
        .split(|&token| token == Token::LineEnd)
        .map(|line| (numbers(line), line.contains(&Token::Word)));
    let plain: Vec<u32> = lines
        .filter(|(numbers, wordy)| !wordy || numbers.len() > STRAYS)
        .flat_map(|(numbers, _)| numbers)
        .collect();
    let lists = if (1..=STRAYS).contains(&(all.len() - plain.len())) { vec![plain, all] } else { vec![all] };
    lists.into_iter().flat_map(|list| without_steps(&list).into_iter().chain([list])).collect()
}

/// The list less its step numbers, if it is in twos or threes with one of those first or last.
fn without_steps(list: &[u32]) -> Option<Vec<u32>> {
    let counts_up = |&(width, column): &(usize, usize)| {
        list.len() > 3 * width
            && list.len().is_multiple_of(width)
            && list[column] <= 1
            && (list[column]..).zip(list.chunks(width)).all(|(step, group)| group[column] == step)
    };
    let (width, column) = [(3, 0), (3, 2), (2, 0), (2, 1)].into_iter().find(counts_up)?;
    Some(
        list.iter()
            .enumerate()
            .filter(|(place, _)| place % width != column)
            .map(|(_, &number)| number)
            .collect(),
    )
}

/// Coordinates in twos.
pub fn pairs(numbers: &[u32]) -> Option<Vec<[u32; 2]>> {
    let (twos, rest) = numbers.as_chunks::<2>();
    (rest.is_empty() && twos.len() > 1).then(|| tidy(twos.to_vec()))
}

/// Whether lines of bare numbers lie among those of the cells, as when a grid follows a list.
pub fn has_number_block(tokens: &[Token]) -> bool {
    let bare = tokens
        .split(|&token| token == Token::LineEnd)
        .filter(|line| count_cells(line) == 0 && !line.contains(&Token::Word));
    bare.map(|line| entries(line).iter().flatten().count()).filter(|&numbers| numbers > 1).sum::<usize>()
        > STRAYS
}
