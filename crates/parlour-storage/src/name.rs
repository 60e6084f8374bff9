//! Removes the characters that would break, reverse or hide the text around a name.

use serde::{Deserialize, Deserializer, de::Error};

/// The maximum length of a profile's name, in characters.
pub const MAX_NAME_LENGTH: usize = 20;
/// The maximum length of the name of a preset or a theme, in characters.
const MAX_LABEL_LENGTH: usize = 200;
/// Stored summaries, variants and player names are truncated to this many characters.
const MAX_STORED_TEXT_LENGTH: usize = 1000;

/// Makes `text` safe to embed in one line of other text.
///
/// Control characters and line separators become spaces. Bidirectional controls and invisible
/// characters are removed, except a joiner or variation selector directly after a visible
/// character, which scripts and emoji require. The result is not trimmed, so that this can be
/// applied while the text is typed.
pub fn sanitize_text(text: &str) -> String {
    sanitize_with_limit(text, usize::MAX)
}

/// Applies [`sanitize_text`] and truncates to [`MAX_NAME_LENGTH`] characters.
pub fn sanitize_name(name: &str) -> String {
    sanitize_with_limit(name, MAX_NAME_LENGTH)
}

pub(crate) fn sanitize_with_limit(text: &str, max_length: usize) -> String {
    let mut follows_visible = false;
    let sanitize_character = |character: char| match character {
        '\u{200c}' | '\u{200d}' => std::mem::take(&mut follows_visible).then_some(character),
        '\u{fe00}'..='\u{fe0f}' => follows_visible.then_some(character),
        _ if is_invisible(character) => None,
        _ => {
            let is_break = character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
            follows_visible = !is_break && !character.is_whitespace();
            Some(if is_break { ' ' } else { character })
        }
    };
    text.chars().filter_map(sanitize_character).take(max_length).collect()
}

/// Unicode's `Default_Ignorable_Code_Point` property, the blank Braille pattern and the
/// interlinear annotation controls.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xad | 0x34f
            | 0x61c
            | 0x115f..=0x1160
            | 0x17b4..=0x17b5
            | 0x180b..=0x180f
            | 0x200b..=0x200f
            | 0x202a..=0x202e
            | 0x2060..=0x206f
            | 0x2800
            | 0x3164
            | 0xfe00..=0xfe0f
            | 0xfeff
            | 0xffa0
            | 0xfff0..=0xfffb
            | 0x1bca0..=0x1bca3
            | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff
    )
}

/// Deserializes the display name of a preset or a theme, sanitized and trimmed. Use it with
/// `#[serde(deserialize_with)]`.
///
/// # Errors
/// If the name has more than 200 characters.
pub fn deserialize_label<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let label = String::deserialize(deserializer)?;
    match label.chars().count() {
        0..=MAX_LABEL_LENGTH => Ok(sanitize_text(&label).trim().to_owned()),
        length => Err(D::Error::custom(format!(
            "the name has {length} characters, and the limit is {MAX_LABEL_LENGTH}"
        ))),
    }
}

pub(crate) fn deserialize_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<String, D::Error> {
    Ok(sanitize_with_limit(&String::deserialize(deserializer)?, MAX_STORED_TEXT_LENGTH))
}

pub(crate) fn deserialize_texts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<String>, D::Error> {
    let texts = Vec::<String>::deserialize(deserializer)?;
    Ok(texts.iter().map(|text| sanitize_with_limit(text, MAX_STORED_TEXT_LENGTH)).collect())
}
