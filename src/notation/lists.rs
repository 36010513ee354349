//! The ways in which some tokens might be a list of cells, or of numbers that stand for them.

use super::STRAYS;
use super::tokens::Token;
use crate::board::Cell;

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

pub fn numbers(tokens: &[Token]) -> impl Iterator<Item = u32> {
    tokens.iter().filter_map(|&token| if let Token::Number(number) = token { Some(number) } else { None })
}

/// Flat lists of numbers: without those of a title or a note, and without step numbers.
pub fn number_lists(tokens: &[Token]) -> Vec<Vec<u32>> {
    let all: Vec<u32> = numbers(tokens).collect();
    let is_data = |line: &&[Token]| !line.contains(&Token::Word) || numbers(line).count() > STRAYS;
    let plain: Vec<u32> =
        tokens.split(|&token| token == Token::LineEnd).filter(is_data).flat_map(numbers).collect();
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

/// Coordinates are small, and the numbers of a board go up to its size.
pub fn are_coordinates(numbers: &[u32]) -> bool {
    numbers.iter().all(|&number| 2 * (number as usize) < numbers.len())
}

/// Coordinates in twos, counted from 0.
pub fn pairs(numbers: &[u32]) -> Option<Vec<[u32; 2]>> {
    let (twos, rest) = numbers.as_chunks::<2>();
    let base = u32::from(!numbers.contains(&0));
    let from_zero = twos.iter().map(|pair| pair.map(|number| number - base));
    (rest.is_empty() && twos.len() > 1).then(|| tidy(from_zero.collect()))
}

/// Whether lines of bare numbers lie among those of the cells, as when a grid follows a list.
pub fn has_number_block(tokens: &[Token]) -> bool {
    let bare = tokens
        .split(|&token| token == Token::LineEnd)
        .filter(|line| count_cells(line) == 0 && !line.contains(&Token::Word));
    bare.map(|line| numbers(line).count()).filter(|&numbers| numbers > 1).sum::<usize>() > STRAYS
}
