use std::path::Path;

use lines_core::{Game, Options};
use parlour_storage::{Preset, parse_preset, parse_ron, sanitize_name, sanitize_text};
use proptest::prelude::*;

fn parse(bytes: impl AsRef<[u8]>) -> Result<Preset<Options>, String> {
    parse_preset::<Game>(Path::new("Mine.RON"), bytes.as_ref()).map_err(|error| error.to_string())
}

#[test]
fn presets_are_read_as_editors_save_them() {
    let text =
        "\u{feff}// Mine\r\n(\r\n\tname: \"Très grand\",\r\n\r\n\toptions: (width: 20),\r\n)";
    let utf16 = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        let preset = parse(bytes).unwrap();
        assert_eq!((preset.name.as_str(), preset.options.width), ("Très grand", 20));
    }
    assert_eq!(parse("(name: \"\u{200b}\", options: ())").unwrap().name, "mine");
}

#[test]
fn errors_name_the_line_and_the_field() {
    let long_name = format!("(\nname: \"{}\", options: ())", "x".repeat(900_000));
    for (bytes, expected) in [
        (
            &b"(options: (\nwidth: 300))"[..],
            "line 2: the number is out of range (in `options.width`)",
        ),
        (b"(\nname: \"Tr\xe8s\", options: ())", "line 2: this is not UTF-8 text"),
        (b" \n", "line 1: the file is empty"),
        (
            long_name.as_bytes(),
            "line 2: the name has 900000 characters, and the limit is 200 (in `name`)",
        ),
        (&[b' '; 2 << 20], "it is larger than the limit of 1 MB"),
    ] {
        assert_eq!(parse(bytes).unwrap_err(), expected);
    }
    assert!(parse("(\n\noptions: (width: 21))").unwrap_err().starts_with("line 3: the width"));
    assert!(parse(format!("({}: 1)", "x".repeat(900_000))).unwrap_err().len() < 500);
}

#[test]
fn deep_nesting_gets_a_plain_message() {
    let error = parse_ron::<serde::de::IgnoredAny>(&"[".repeat(100_000)).unwrap_err();
    assert_eq!(error.to_string(), "line 1: brackets are nested too deeply");
}

#[test]
fn names_lose_separators_and_invisible_characters_but_keep_their_script() {
    for (name, expected) in [
        ("Ann\u{2028}Lee\n", "Ann Lee "),
        ("\u{202e}nnA\u{2066}", "nnA"),
        ("\u{200b}\u{200d}\u{3164}\u{fe0f}", ""),
        ("Zoë Ω Жанна", "Zoë Ω Жанна"),
        ("می\u{200c}خواهم ❤\u{fe0f}\u{200d}🔥", "می\u{200c}خواهم ❤\u{fe0f}\u{200d}🔥"),
        ("abcdefghijklmnopqrstuvwxyz", "abcdefghijklmnopqrst"),
    ] {
        assert_eq!(sanitize_name(name), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn sanitizing_is_idempotent(text in "[a \n\u{200b}-\u{200f}\u{2028}-\u{202e}\u{fe0f}]{0,12}") {
        let sanitized = sanitize_text(&text);
        prop_assert_eq!(&sanitize_text(&sanitized), &sanitized);
        prop_assert_eq!(sanitized.trim().is_empty(), !text.contains('a'));
    }

    #[test]
    fn a_damaged_preset_never_panics(index in 0..60usize, byte: u8) {
        let mut bytes = b"(name: \"Large\", order: 4, options: (width: 13, preview: Colours))".to_vec();
        bytes[index] = byte;
        prop_assert!(parse(bytes).err().is_none_or(|message| message.starts_with("line ")));
    }
}
