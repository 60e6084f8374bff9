//! The presets that the app ships, and a user's own.

use std::path::Path;

use anyhow::{Context, bail};
use include_dir::{Dir, include_dir};
use parlour_storage::{MAX_PRESET_MEGABYTES, Preset, decode_text, read_bytes};
use serde::de::DeserializeOwned;

static PRESETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets/presets");

/// The options of `game`'s preset with this name, or of the `.ron` file at this path.
pub fn options<Options: DeserializeOwned + PartialEq>(
    game: &str,
    name: &str,
) -> anyhow::Result<Options> {
    let text = if is_file(name) { read(name)? } else { shipped(game, name)?.to_owned() };
    let preset = Preset::from_bytes(Path::new(name), text.as_bytes());
    Ok(preset.with_context(|| format!("{name:?} is not a preset of {game}"))?.options)
}

/// Whether an argument names a `.ron` file, and not something shipped.
pub fn is_file(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"))
}

/// Reads and decodes a text file as the app does.
pub fn read(path: &str) -> anyhow::Result<String> {
    let bytes = read_bytes(Path::new(path), MAX_PRESET_MEGABYTES);
    bytes.and_then(|bytes| decode_text(&bytes)).with_context(|| format!("cannot read {path:?}"))
}

fn shipped(game: &str, name: &str) -> anyhow::Result<&'static str> {
    let files = PRESETS.get_dir(game).into_iter().flat_map(Dir::files);
    let presets: Vec<_> = files
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    match presets.iter().find(|(id, _)| id.eq_ignore_ascii_case(name)) {
        Some((_, text)) => Ok(text),
        None => {
            let ids: Vec<_> = presets.iter().map(|(id, _)| *id).collect();
            bail!("{game} has no preset {name:?}: choose {} or a .ron file", ids.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use lines_core::Options;

    #[test]
    fn the_lines_presets_are_the_crates_named_rules() {
        let preset = |name| super::options::<Options>("lines", name).unwrap();
        assert_eq!([preset("classic"), preset("lines98")], [Options::CLASSIC, Options::LINES98]);
    }

    #[test]
    fn a_preset_is_read_as_notepad_saves_it() {
        let text = "\u{feff}(name: \"Café\",\r\noptions: (width: 7))\r\n";
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes().to_vec(), utf16] {
            let file = tempfile::Builder::new().suffix(".RON").tempfile().unwrap();
            std::fs::write(&file, bytes).unwrap();
            let options: Options = super::options("lines", file.path().to_str().unwrap()).unwrap();
            assert_eq!(options.width, 7);
        }
    }
}
