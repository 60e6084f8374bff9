//! Classifies the lines of a match file, without applying the rules.

use alloc::{string::String, vec::Vec};

use game_core::{BySeat, Seat};

use crate::Dice;

/// Entries that start before this column are the first seat's. Writers put the second seat's at
/// column 30 to 40.
const MIDDLE_COLUMN: usize = 20;

pub enum Line<'a> {
    /// A comment of the form `; [Name "value"]`, `; Name rule: value` or `; Set Pos=value`.
    Tag(&'a str, &'a str),
    Length(u32),
    Game(u32),
    /// A row of the table, with its number if it has one.
    Row(Option<u32>, Vec<Entry<'a>>),
    /// Anything else: the players, or a title.
    Other(&'a str),
}

pub struct Entry<'a> {
    pub keyword: Keyword,
    /// What follows the word, up to the next entry.
    pub rest: &'a str,
    /// Whose column it is in, if the layout determines it.
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Roll(Dice),
    Doubles,
    Beavers,
    Takes,
    Drops,
    Wins,
    /// Announces the `Wins` beside or below it.
    Loses,
}

impl Keyword {
    fn parse(word: &str) -> Option<(Keyword, usize)> {
        if let Some((dice, _)) = word.split_once(':') {
            return Some((Keyword::Roll(dice.parse().ok()?), dice.len() + 1));
        }
        const KEYWORDS: [(&str, Keyword); 12] = [
            ("doubles", Keyword::Doubles),
            ("beavers", Keyword::Beavers),
            ("takes", Keyword::Takes),
            ("accepts", Keyword::Takes),
            ("drops", Keyword::Drops),
            ("passes", Keyword::Drops),
            ("rejects", Keyword::Drops),
            ("wins", Keyword::Wins),
            ("loses", Keyword::Loses),
            ("losses", Keyword::Loses),
            ("resigns", Keyword::Loses),
            ("resigned", Keyword::Loses),
        ];
        let known = KEYWORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        known.map(|&(name, word)| (word, name.len()))
    }
}

/// The lines that are not blank or plain comments, each with its number.
pub fn split_lines(text: &str) -> impl Iterator<Item = (usize, Line<'_>)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines).filter_map(|(number, line)| Some((number, classify_line(line)?)))
}

fn classify_line(line: &str) -> Option<Line<'_>> {
    // Old editors end a file with Ctrl-Z.
    let line = line.trim_matches(['\u{feff}', '\u{1a}']);
    let trimmed = line.trim();
    if let Some(comment) = trimmed.strip_prefix([';', '#']) {
        let (name, value) = parse_tag(comment.trim())?;
        return Some(Line::Tag(name.trim(), value.trim()));
    }
    let is = |word: &str, name: &str| word.eq_ignore_ascii_case(name);
    let head: Vec<&str> = trimmed.split_whitespace().take(4).collect();
    let heading = match head[..] {
        [] => return None,
        [game, number] if is(game, "game") => number.parse().ok().map(Line::Game),
        [length, point, last, ..]
            if is(point.trim_end_matches(['s', 'S']), "point") && is(last, "match") =>
        {
            length.parse().ok().filter(|_| !trimmed.contains(':')).map(Line::Length)
        }
        _ => None,
    };
    Some(heading.or_else(|| parse_row(line)).unwrap_or(Line::Other(trimmed)))
}

fn parse_tag(comment: &str) -> Option<(&str, &str)> {
    if let Some(tag) = comment.strip_prefix('[') {
        let (name, value) = tag.strip_suffix(']')?.split_once('"')?;
        return Some((name, value.trim_end().trim_end_matches('"')));
    }
    let (name, value) = comment.split_once([':', '='])?;
    match name.trim_end().rsplit_once(' ')? {
        (rule, suffix) if suffix.eq_ignore_ascii_case("rule") => Some((rule, value)),
        _ => name.eq_ignore_ascii_case("set pos").then_some((name, value)),
    }
}

/// Splits a leading row number, such as `12)`, from `line`.
pub fn split_row_number(line: &str) -> Option<(u32, &str)> {
    let (head, rest) = line.split_once(')')?;
    Some((head.trim().parse().ok()?, rest))
}

/// Removes the number of a second row that some servers start on the same line.
fn strip_trailing_row_number(text: &str) -> &str {
    let (head, last_token) = text.rsplit_once(char::is_whitespace).unwrap_or(("", text));
    if split_row_number(last_token).is_some() { head.trim_end() } else { text }
}

fn parse_row(line: &str) -> Option<Line<'_>> {
    let numbered = split_row_number(line);
    let body = numbered.map_or(line, |(_, rest)| rest);
    let offset = |word: &str| word.as_ptr() as usize - line.as_ptr() as usize;

    let mut words = body.split_whitespace().peekable();
    if words.peek().is_some_and(|word| Keyword::parse(word).is_none()) {
        return None;
    }
    let starts: Vec<_> =
        words.filter_map(|text| Some((offset(text), Keyword::parse(text)?))).take(4).collect();
    if parse_players(line).is_some() || (numbered.is_none() && starts.is_empty()) {
        return None;
    }
    let entries = starts.iter().enumerate().map(|(index, &(start, (word, length)))| {
        let end = starts.get(index + 1).map_or(line.len(), |&(next, _)| next);
        let column: usize = line[..start].chars().map(|c| if c == '\t' { 8 } else { 1 }).sum();
        let seat = match (starts.len(), index) {
            (2.., 0) => Some(Seat::First),
            (2.., 1) => Some(Seat::Second),
            _ if column >= MIDDLE_COLUMN => Some(Seat::Second),
            _ => (column > 1).then_some(Seat::First),
        };
        Entry {
            keyword: word,
            rest: strip_trailing_row_number(line[start + length..end].trim()),
            seat,
        }
    });
    Some(Line::Row(numbered.map(|(number, _)| number), entries.collect()))
}

/// Parses `Ann Lee : 3     Bo : 0`.
pub fn parse_players(line: &str) -> Option<(BySeat<String>, BySeat<u32>)> {
    let (rest, second_score) = line.rsplit_once(':')?;
    let second_score = second_score.trim().parse().ok()?;
    // A name may contain colons. The limit keeps a line of only colons linear in time.
    rest.match_indices(':').take(8).find_map(|(colon, _)| {
        let (first_score, second) =
            rest[colon + 1..].trim_start().split_once(char::is_whitespace)?;
        let names = BySeat::new(&rest[..colon], second).map(|name| name.trim().into());
        Some((names, BySeat::new(first_score.parse().ok()?, second_score)))
    })
}

/// The first number in a text such as `=> 4` or `2 points and the match`.
pub fn find_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
