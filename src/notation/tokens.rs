//! Cuts a line into the few things that matter in a tour. All other punctuation only separates.

use crate::board::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Number(u32),
    Cell(Cell),
    /// Dashes, dots or a hash that stand alone.
    Hole,
    /// A word or a sign that stands for nothing, such as `NA`.
    Blank,
    /// A star just before a number: a circuit starts there.
    Star,
    /// A bar, which may part circuits.
    Bar,
    /// A closing bracket or brace, which may end a row.
    Close,
    /// A lone letter, by its place in the alphabet. It may be a file, as in `a,1` and `a_{1}`.
    Letter(u8),
    Word,
}

/// The number that stands for -1, which programs write in a cell that was not visited.
pub const VACANT: u32 = u32::MAX;
/// The number that stands for any other that is negative or huge.
pub const OUTLANDISH: u32 = u32::MAX - 1;

impl Token {
    /// An X alone may be a file, a word or a hole.
    pub const X: Self = Self::Letter(b'x' - b'a');

    /// Whether it is a number or a cell, and so must be accounted for.
    #[inline]
    pub fn is_datum(self) -> bool {
        matches!(self, Self::Number(_) | Self::Cell(_))
    }

    #[inline]
    pub fn is_word(self) -> bool {
        matches!(self, Self::Word | Self::Letter(_)) && self != Self::X
    }
}

#[inline]
pub fn numbers(tokens: &[Token]) -> impl Iterator<Item = u32> + Clone {
    tokens.iter().filter_map(|&token| if let Token::Number(number) = token { Some(number) } else { None })
}

#[inline]
pub fn cells(tokens: &[Token]) -> impl Iterator<Item = Cell> + Clone {
    tokens.iter().filter_map(|&token| if let Token::Cell(cell) = token { Some(cell) } else { None })
}

/// The end of the run of bytes from `from` on that are `within`.
#[inline]
fn run(bytes: &[u8], from: usize, within: fn(&u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|byte| within(byte)).count()
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// Adds the tokens of `text`.
pub fn scan(text: &str, tokens: &mut Vec<Token>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' => {}
            b'0'..=b'9' => {
                let number;
                (number, at) = whole_number(text, start);
                tokens.push(number.map_or(Token::Word, Token::Number));
            }
            b'a'..=b'z' | b'A'..=b'Z' => {
                at = run(bytes, at, is_in_word);
                match bytes.get(at) {
                    // A function, such as numpy's int64, only brackets its arguments.
                    Some(b'(') if at > start + 3 => {}
                    Some(b'.') if text[start..].starts_with("np.") => at += 1,
                    Some(b'[') if let Some(end) = array_sizes(text, at) => {
                        tokens.push(Token::Word);
                        at = end;
                    }
                    _ => word(&text[start..at], tokens),
                }
            }
            // LaTeX's commands are markup, but for the one that spells the bar between circuits.
            b'\\' if bytes.get(at) == Some(&b'\\') => at += 1,
            b'\\' => {
                at = run(bytes, at, u8::is_ascii_alphabetic);
                tokens.extend((&text[start..at] == "\\textbar").then_some(Token::Bar));
            }
            b'_' => {
                at = run(bytes, at, |&byte| byte == b'_');
                tokens.extend((at - start <= 2).then_some(Token::Blank));
            }
            b'|' => tokens.push(Token::Bar),
            b']' | b'}' => tokens.push(Token::Close),
            b'[' | b'{' => at = aside(bytes, start).unwrap_or(at),
            b'*' if bytes.get(at).is_some_and(u8::is_ascii_digit) && !bytes[..start].ends_with(b"*") => {
                tokens.push(Token::Star)
            }
            b'-' if bytes[..start].last().is_none_or(|before| b" \t,;[{".contains(before))
                && let (Some(number @ 1..), end) = whole_number(text, at) =>
            {
                at = end;
                tokens.push(Token::Number(if number == 1 { VACANT } else { OUTLANDISH }));
            }
            b'-' | b'.' | b'#' => {
                at = run(bytes, start, |byte| b"-.#".contains(byte));
                let attached = |byte: Option<&u8>| {
                    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+<>:()".contains(byte))
                };
                tokens.extend(
                    (!attached(bytes[..start].last()) && !attached(bytes.get(at))).then_some(Token::Hole),
                );
            }
            0xc0.. => {
                let character = text[start..].chars().next().unwrap_or(' ');
                at = start + text[start..].len() - text[start..].trim_start_matches(character).len();
                let alone = !bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric)
                    && !bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
                tokens.extend(match character {
                    '–' | '—' | '·' if alone => Some(Token::Hole),
                    // Unicode's blocks and geometric shapes.
                    '▀'..='▱' | '◆'..='◿' | '⬛' | '⬜' | '•' | '×' if alone => {
                        Some(Token::Blank)
                    }
                    _ => character.is_alphabetic().then_some(Token::Word),
                });
            }
            _ => {}
        }
    }
}

/// The number that begins at `start`, unless it is part of a word or a date; and where either ends.
#[inline]
fn whole_number(text: &str, start: usize) -> (Option<u32>, usize) {
    let (bytes, mut number, mut end) = (text.as_bytes(), 0u32, start);
    while let Some(digit) = bytes.get(end).filter(|byte| byte.is_ascii_digit()) {
        number = (10 * u64::from(number) + u64::from(digit - b'0')).min(OUTLANDISH.into()) as u32;
        end += 1;
    }
    match bytes.get(end) {
        Some(b'-' | b'/' | b':') if let Some(end) = date_or_time(bytes, start) => (None, end),
        Some(b'.' | b'e' | b'E') if let Some((real, end)) = real_number(text, start) => (Some(real), end),
        Some(byte) if is_in_word(byte) => (None, run(bytes, end, is_in_word)),
        _ => (Some(number), end),
    }
}

/// The end of a date or a time of day, with any fraction of a second, that begins at `start`.
fn date_or_time(bytes: &[u8], start: usize) -> Option<usize> {
    const FORMS: [&[u8]; 5] = [b"0000-00-00", b"0000/00/00", b"00/00/0000", b"00:00:00,000", b"00:00:00"];
    let fits = |form: &&[u8]| {
        let alike = |(&byte, &sign): (&u8, &u8)| byte == sign || (sign == b'0' && byte.is_ascii_digit());
        bytes.get(start..start + form.len()).is_some_and(|text| text.iter().zip(*form).all(alike))
    };
    let end = start + FORMS.into_iter().find(fits)?.len();
    let goes_on =
        bytes[..start].ends_with(b":") || matches!(bytes.get(end), Some(b':' | b'-' | b'/' | b'0'..=b'9'));
    (!goes_on).then(|| run(bytes, end, |&byte| is_in_word(&byte) || b".:".contains(&byte)))
}

/// The end of the sizes in a declaration such as `board[6][6] = {`, whose first bracket is at `start`.
fn array_sizes(text: &str, start: usize) -> Option<usize> {
    let end = run(text.as_bytes(), start, |byte| byte.is_ascii_digit() || b"[]".contains(byte));
    text[end..].trim_start().strip_prefix('=')?.trim_start().starts_with("{{").then_some(end)
}

/// A spreadsheet may write 12 as 12.0, and numpy as 1.2e+01. Any other point only separates.
fn real_number(text: &str, start: usize) -> Option<(u32, usize)> {
    let (bytes, digits_from) = (text.as_bytes(), |from| run(text.as_bytes(), from, u8::is_ascii_digit));
    let mut end = digits_from(start);
    if let [b'.', b'0'..=b'9', ..] = bytes[end..] {
        end = digits_from(end + 1);
    }
    if let [b'e' | b'E', b'+', b'0'..=b'9', ..] = bytes[end..] {
        end = digits_from(end + 2);
    }
    let real: f64 = text[start..end].parse().ok().filter(|_| end > digits_from(start))?;
    (real == f64::from(real as u32)).then_some((real as u32, end))
}

/// The end of some brackets whose numbers are about the layout: R's `[19]` at the start of a line,
/// or the columns of a rule in LaTeX, as in `\cline{2-9}`.
fn aside(bytes: &[u8], start: usize) -> Option<usize> {
    let close = Some(run(bytes, start + 1, |&byte| byte.is_ascii_digit() || byte == b'-'))
        .filter(|&at| at > start + 1)?;
    let before = bytes[..start].iter().rev().find(|&&byte| byte != b' ');
    let is_aside = match bytes[close..] {
        [b']', b' ', ..] => before.is_none(),
        [b'}', ..] => bytes[start + 2..close].contains(&b'-') && before.is_some_and(u8::is_ascii_alphabetic),
        _ => false,
    };
    is_aside.then_some(close + 1)
}

/// A run of letters and digits is cells written together, or else some sort of word.
#[inline]
fn word(text: &str, tokens: &mut Vec<Token>) {
    const BLANKS: [&str; 5] = ["xx", "na", "nan", "none", "null"];
    match *text.as_bytes() {
        [b'a'..=b'z', b'1'..=b'9'] => tokens.extend(text.parse().map(Token::Cell)),
        [letter] | [letter, b'_'] => tokens.push(Token::Letter(letter.to_ascii_lowercase() - b'a')),
        _ if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text)) => tokens.push(Token::Blank),
        _ => {
            let before = tokens.len();
            if cells_together(text, tokens).is_none() {
                tokens.truncate(before);
                tokens.push(Token::Word);
            }
        }
    }
}

fn cells_together(mut text: &str, tokens: &mut Vec<Token>) -> Option<()> {
    let is_id = text.len() == 21
        && text.starts_with('t')
        && text.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit());
    while !text.is_empty() {
        let (letters, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        // A capital before small letters names the piece, as in Nb3, Nxb3 and Ktb3.
        let piece = match letters.as_bytes() {
            [b'K', b't', _] | [b'A'..=b'Z', b'x', _] => 2,
            [b'A'..=b'Z', b'a'..=b'z', ..] => 1,
            _ => 0,
        };
        // No rank has six digits, as the OEIS's A001230 does.
        let cell = Cell::from_parts(&letters[piece..], digits).filter(|_| !is_id && digits.len() < 6);
        tokens.push(Token::Cell(cell?));
        text = rest;
    }
    Some(())
}
