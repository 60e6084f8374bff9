use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use rand::{Rng, RngExt, seq::IndexedRandom};

use super::Serializable;

/// Boundary values of the numeric types.
const BOUNDARY_VALUES: &str = "0 1 -1 127 -128 255 32767 65535 4294967295 18446744073709551615 \
                        -0.0 1e-320 1e-9 1e9 1e308 -1e308 inf NaN";
/// Token pairs that are swapped, because one value rarely contains both.
const OPPOSITES: [[&str; 2]; 2] = [["true", "false"], ["First", "Second"]];

/// Returns `text` with one mutation that usually leaves it valid RON or JSON: a number or identifier
/// is changed, or a bracketed group is emptied, removed, duplicated or replaced by another.
pub fn mutate_text(text: &str, rng: &mut impl Rng) -> String {
    let (tokens, groups) = (find_tokens(text), find_groups(text));
    let (range, replacement) = match (tokens.choose(rng), groups.choose(rng)) {
        (_, Some(group)) if rng.random_ratio(1, 4) => {
            let (start, end) = (group.start, group.end);
            match rng.random_range(0..4) {
                0 => (start + 1..end - 1, String::new()),
                1 => (start..end + usize::from(text[end..].starts_with(',')), String::new()),
                2 => (start..start, format!("{},", &text[start..end])),
                _ => (start..end, choose_substring(text, &groups, rng).into()),
            }
        }
        (Some(token), _) => {
            let other = choose_substring(text, &tokens, rng);
            (token.clone(), mutate_token(&text[token.clone()], other, rng))
        }
        (None, _) => (0..0, String::new()),
    };
    let mut text = String::from(text);
    text.replace_range(range, &replacement);
    text
}

/// Applies [`mutate_text`] to the RON of `value`. Returns `None` if four attempts fail to parse.
pub fn mutate_value<T: Serializable>(value: &T, rng: &mut impl Rng) -> Option<T> {
    let text = ron::to_string(value).ok()?;
    (0..4).find_map(|_| ron::from_str(&mutate_text(&text, rng)).ok())
}

fn mutate_token(token: &str, other: &str, rng: &mut impl Rng) -> String {
    if let Some([first, second]) = OPPOSITES.into_iter().find(|pair| pair.contains(&token)) {
        return if token == first { second } else { first }.into();
    }
    let step: i8 = rng.random_range(-3..=3);
    match (rng.random_range(0..3), token.parse::<i128>(), token.parse::<f64>()) {
        (0, Ok(integer), _) => format!("{}", integer.saturating_add(step.into())),
        (0, _, Ok(float)) => format!("{:?}", float + f64::from(step) / 100.0),
        (1, _, Ok(_)) => {
            choose_substring(BOUNDARY_VALUES, &find_tokens(BOUNDARY_VALUES), rng).into()
        }
        _ => other.into(),
    }
}

fn choose_substring<'a>(text: &'a str, ranges: &[Range<usize>], rng: &mut impl Rng) -> &'a str {
    ranges.choose(rng).map_or("", |range| &text[range.clone()])
}

/// The ranges of identifiers and numbers, except field names, whose mutation only fails to parse.
fn find_tokens(text: &str) -> Vec<Range<usize>> {
    let substrings = text.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c));
    let get_range = |token: &str| {
        let start = token.as_ptr().addr() - text.as_ptr().addr();
        start..start + token.len()
    };
    let is_field = |token: &Range<usize>| {
        text[token.clone()].starts_with(char::is_lowercase)
            && text[token.end..].trim_start_matches('"').starts_with(':')
    };
    substrings.map(get_range).filter(|token| !token.is_empty() && !is_field(token)).collect()
}

fn find_groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(index),
            b')' | b']' | b'}' => groups.extend(open.pop().map(|start| start..index + 1)),
            _ => {}
        }
    }
    groups
}
