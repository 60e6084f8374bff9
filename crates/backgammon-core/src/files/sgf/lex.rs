//! Splits SGF text into the nodes of each game's main line.

use alloc::{string::String, vec::Vec};

use crate::{MatError, MatErrorKind};

pub struct Node<'a> {
    /// The line on which the node starts, from 1.
    pub line: usize,
    /// Each property's name with each of its values, still escaped.
    properties: Vec<(&'a str, &'a str)>,
}

impl<'a> Node<'a> {
    pub fn get_values(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.properties.iter().filter(move |property| property.0 == name).map(|property| property.1)
    }

    pub fn get_value(&self, name: &str) -> Option<&'a str> {
        self.get_values(name).next()
    }
}

/// Removes the backslashes that escape characters in a property value.
pub fn unescape(value: &str) -> String {
    let mut characters = value.chars();
    core::iter::from_fn(|| {
        characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })
    })
    .collect()
}

/// Returns the nodes of each game tree, following the first branch at every variation.
pub fn split_games(text: &str) -> Result<Vec<Vec<Node<'_>>>, MatError> {
    let mut games = Vec::<Vec<Node>>::new();
    let (mut depth, mut line, mut is_main_line) = (0_usize, 1, false);
    let (mut rest, mut name) = (text, "");
    let create_error =
        |line| MatError { game: None, line, kind: MatErrorKind::Damaged("SGF game tree") };
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            '(' => {
                if depth == 0 {
                    games.push(Vec::new());
                    is_main_line = true;
                }
                depth += 1;
            }
            _ if depth == 0 => {}
            ')' => (depth, is_main_line) = (depth - 1, false),
            ';' if is_main_line => {
                games
                    .last_mut()
                    .into_iter()
                    .for_each(|nodes| nodes.push(Node { line, properties: Vec::new() }));
            }
            '[' => {
                let mut is_escaped = false;
                let find_end = |byte| {
                    let is_end = byte == b']' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    is_end
                };
                length = rest.bytes().position(find_end).ok_or_else(|| create_error(line))? + 1;
                if is_main_line {
                    let node = games.last_mut().and_then(|nodes| nodes.last_mut());
                    node.ok_or_else(|| create_error(line))?
                        .properties
                        .push((name, &rest[1..length - 1]));
                }
            }
            'A'..='Z' | 'a'..='z' => {
                length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
                name = &rest[..length];
            }
            _ => {}
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    if depth == 0 { Ok(games) } else { Err(create_error(line)) }
}
