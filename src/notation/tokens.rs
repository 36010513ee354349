//! Cuts text into the few things that matter in a tour. All other punctuation only separates.

use crate::board::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number(u32),
    Cell(Cell),
    /// Dashes, dots or a hash that stand alone.
    Hole,
    /// A star just before a number: a circuit starts there.
    Star,
    /// A bar, which may part circuits.
    Bar,
    /// A closing bracket or brace, which may end a row.
    Close,
    Word,
    LineEnd,
}

/// The number that stands for -1, which programs write in a cell that was not visited.
pub const VACANT: u32 = u32::MAX;

/// Replaces `tokens` with those of `text`.
pub fn tokenise(text: &str, tokens: &mut Vec<Token>) {
    tokens.clear();
    let (bytes, mut at) = (text.as_bytes(), 0);
    let run = |from: usize, within: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|byte| within(byte)).count()
    };
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' => {}
            b'\n' | b'\r' if tokens.last() != Some(&Token::LineEnd) => tokens.push(Token::LineEnd),
            b'|' => tokens.push(Token::Bar),
            b']' | b'}' => tokens.push(Token::Close),
            b'*' if bytes.get(at).is_some_and(u8::is_ascii_digit) && !bytes[..start].ends_with(b"*") => {
                tokens.push(Token::Star)
            }
            b'-' if bytes[at..run(at, u8::is_ascii_alphanumeric)] == *b"1"
                && bytes[..start].last().is_none_or(|before| b" \t\n,;[{".contains(before)) =>
            {
                at += 1;
                tokens.push(Token::Number(VACANT));
            }
            b'-' | b'.' | b'#' => {
                at = run(start, |byte| b"-.#".contains(byte));
                let attached = |byte: Option<&u8>| {
                    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+<>:()".contains(byte))
                };
                tokens.extend(
                    (!attached(bytes[..start].last()) && !attached(bytes.get(at))).then_some(Token::Hole),
                );
            }
            _ if byte.is_ascii_alphanumeric() => {
                at = run(start, |&byte| byte.is_ascii_alphanumeric() || byte == b'_');
                word(&text[start..at], tokens);
                // A spreadsheet may write 12 as 12.0.
                if bytes[at..].starts_with(b".0")
                    && byte.is_ascii_digit()
                    && run(at + 1, u8::is_ascii_digit) == run(at + 1, |&byte| byte == b'0')
                {
                    at = run(at + 1, u8::is_ascii_digit);
                }
            }
            0xc0.. => {
                let character = text[start..].chars().next().unwrap_or(' ');
                at = start + character.len_utf8();
                let alone = !bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric)
                    && !bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
                tokens.extend((alone && matches!(character, '–' | '—' | '·')).then_some(Token::Hole));
            }
            _ => {}
        }
    }
}

/// A run of letters and digits is a number, or cells written together, or else a word.
#[inline]
fn word(text: &str, tokens: &mut Vec<Token>) {
    match *text.as_bytes() {
        [b'a'..=b'z', b'1'..=b'9'] => tokens.extend(text.parse().map(Token::Cell)),
        [b'0'..=b'9', ..] => tokens.push(text.parse().map_or(Token::Word, Token::Number)),
        // LaTeX spells the bar between circuits.
        _ if text == "textbar" => tokens.push(Token::Bar),
        _ => {
            let before = tokens.len();
            if cells(text, tokens).is_none() {
                tokens.truncate(before);
                tokens.push(Token::Word);
            }
        }
    }
}

fn cells(mut text: &str, tokens: &mut Vec<Token>) -> Option<()> {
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
        tokens.push(Token::Cell(Cell::from_parts(&letters[piece..], digits).filter(|_| !is_id)?));
        text = rest;
    }
    Some(())
}
