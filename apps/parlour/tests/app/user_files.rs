//! The player's themes, presets and sounds.

use std::fs;

use bevy::prelude::*;
use parlour::{audio::SoundOverrides, games::lines::Lines, session::Presets};
use parlour_ui::{Ui, theme};
use tempfile::tempdir;

use crate::harness::{TestApp, write_user_file};

fn get_felt_color(app: &TestApp) -> Color {
    app.world().resource::<Ui>().theme[theme::FELT]
}

#[test]
fn a_theme_is_reloaded_and_an_invalid_file_keeps_the_last_valid_colors() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let default_color = get_felt_color(&app);
    let format_theme =
        |entry: &str| format!("(\n  name: \"Mine\",\n  colours: {{\n    {entry},\n  }},\n)");

    write_user_file(
        directory.path(),
        "themes/games-room.ron",
        format_theme(r##""Felt": "#AA0000""##),
    );
    app.wait_until(|app| get_felt_color(app) == theme::color_from_hex(0xaa0000));
    for (entry, expected_message) in [
        (r#""felt": "green""#, "\"green\" is not a colour"),
        (r##""flet": "#000""##, "no colour is called \"flet\""),
    ] {
        write_user_file(directory.path(), "themes/games-room.ron", format_theme(entry));
        app.wait_until(|app| {
            app.has_visible_text(&format!("games-room.ron: line 4: {expected_message}"))
        });
        assert_eq!(get_felt_color(&app), theme::color_from_hex(0xaa0000));
    }

    write_user_file(
        directory.path(),
        "themes/games-room.ron",
        format_theme(r##""felt": "#00aa00""##),
    );
    app.wait_until(|app| get_felt_color(app) == theme::color_from_hex(0x00aa00));
    assert_eq!(app.list_notifications(), [""; 0]);
    write_user_file(directory.path(), "themes/games-room.ron", "(");
    app.wait_until(|app| !app.list_notifications().is_empty());
    fs::remove_file(directory.path().join("themes/games-room.ron")).unwrap();
    app.wait_until(|app| get_felt_color(app) == default_color);
    assert_eq!(app.list_notifications(), [""; 0]);
}

#[test]
fn presets_are_read_in_any_supported_encoding_and_line_ending() {
    let directory = tempdir().unwrap();
    let text = "// Mine\n(\n\tname: \"Très grand\",\n\n\toptions: (width: 20),\n)";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    write_user_file(directory.path(), "presets/lines/crlf.ron", text.replace('\n', "\r\n"));
    write_user_file(directory.path(), "presets/lines/BOM.RON", format!("\u{feff}{text}"));
    write_user_file(directory.path(), "presets/lines/utf16.ron", utf16);
    write_user_file(directory.path(), "presets/lines/.#lock.ron", "an editor's lock");
    write_user_file(
        directory.path(),
        "presets/lines/latin1.ron",
        b"(\nname: \"Tr\xe8s\", options: ())",
    );
    write_user_file(directory.path(), "presets/lines/wide.ron", text.replace("20", "21"));

    let app = TestApp::new(directory.path());
    let presets = app.world().resource::<Presets<Lines>>();
    for id in ["crlf", "bom", "utf16"] {
        let preset = presets.get(id).unwrap();
        assert_eq!((preset.name.as_str(), preset.options.width), ("Très grand", 20));
    }
    let [latin1, wide] = &app.list_notifications()[..] else {
        panic!("{:?}", app.list_notifications())
    };
    assert!(latin1.ends_with("latin1.ron: line 2: this is not UTF-8 text."), "{latin1}");
    assert!(wide.contains("wide.ron: line 5: the width"), "{wide}");
}

#[test]
fn an_edited_copy_of_a_preset_has_high_scores_of_its_own() {
    let directory = tempdir().unwrap();
    let easier = r#"(name: "Classic", order: 1, options: (colours: 3))"#;
    write_user_file(directory.path(), "presets/lines/classic.ron", easier);
    let app = TestApp::start_game::<Lines>(directory.path(), 1);
    assert_eq!(app.get_session::<Lines>().config().variant, "9×9, 3 colours");
}

/// Returns a mono WAV file of 8-bit samples at 8 kHz.
fn create_wav(samples: &[u8]) -> Vec<u8> {
    let length = samples.len() as u32;
    let format = [16, 0x0001_0001, 8000, 8000, 0x0008_0001].map(u32::to_le_bytes).concat();
    let (riff_size, data_size) = ((36 + length).to_le_bytes(), length.to_le_bytes());
    [&b"RIFF"[..], &riff_size, b"WAVEfmt ", &format, b"data", &data_size, samples].concat()
}

#[test]
fn replacing_a_sound_destroys_no_earlier_file() {
    let directory = tempdir().unwrap();
    let files = [create_wav(&[1; 8]), create_wav(&[2; 8])];
    write_user_file(directory.path(), "mine/1", &files[0]);
    write_user_file(directory.path(), "mine/2", &files[1]);
    let read_sound_files = || {
        let entries = fs::read_dir(directory.path().join("sounds")).unwrap().flatten();
        let mut contents: Vec<_> = entries.flat_map(|entry| fs::read(entry.path())).collect();
        contents.sort();
        contents
    };

    let mut app = TestApp::new(directory.path());
    app.click_control("Settings");
    app.click_control("Sound");
    for name in ["mine/1", "mine/2"] {
        app.click_control("Replace…");
        app.type_text(&format!("\"{}\"", directory.path().join(name).display()));
        app.press_keys("Enter");
        app.wait_until(|app| app.has_visible_text("Your file"));
        app.click_control("Restore");
        app.wait_until(|app| !app.has_visible_text("Your file"));
    }
    assert_eq!(read_sound_files(), files);
}

#[test]
fn a_sound_that_would_decode_to_hours_is_refused() {
    let directory = tempdir().unwrap();
    let mut file = create_wav(&[1; 8]);
    let samples = 3 * 3600 * 8000u32;
    file[4..8].copy_from_slice(&(36 + samples).to_le_bytes());
    file[40..44].copy_from_slice(&samples.to_le_bytes());
    write_user_file(directory.path(), "sounds/click.wav", file);
    let mut app = TestApp::new(directory.path());
    app.wait_until(|app| app.has_visible_text("10 minutes"));
}

#[test]
fn a_preset_is_reloaded_after_an_atomic_save_and_removed_with_its_file() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let path = directory.path().join("presets/lines/a #1 é.ron");
    let get_width = |app: &TestApp| {
        app.world().resource::<Presets<Lines>>().get("a #1 é").map(|preset| preset.options.width)
    };
    for width in [10, 11] {
        let text = format!("(options: (width: {width}))");
        parlour_storage::write_atomically(&path, text.as_bytes()).unwrap();
        app.wait_until(|app| get_width(app) == Some(width));
    }
    fs::write(&path, "(\noptions: (width: 300))").unwrap();
    app.wait_until(|app| {
        app.has_visible_text("line 2: the number is out of range (in `options.width`)")
    });
    assert_eq!(get_width(&app), Some(11));
    fs::remove_file(&path).unwrap();
    app.wait_until(|app| get_width(app).is_none() && app.list_notifications().is_empty());
    app.wait_until(|app| app.is_asleep());
}

#[test]
fn invalid_files_are_reported_and_the_app_still_sleeps() {
    let directory = tempdir().unwrap();
    let mut zero_hertz = create_wav(&[1; 8]);
    zero_hertz[24..32].fill(0);
    let files = [
        ("sounds/click.wav", zero_hertz, "its sample rate is 0 Hz"),
        ("sounds/clack.wav", create_wav(&[1; 8]), "no sound is called \"clack\""),
        ("themes/large.ron", vec![b' '; 2 << 20], "larger than the limit of 1 MB"),
        ("settings.ron", b"(version: 1, data: (effects_volume: NaN))".into(), "`effects_volume`"),
    ];
    for (path, contents, _) in &files {
        write_user_file(directory.path(), path, contents);
    }
    write_user_file(directory.path(), "sounds/UNDO.WAV", create_wav(&[1; 8]));

    let mut app = TestApp::new(directory.path());
    app.wait_until(|app| app.list_notifications().len() == files.len() && app.is_asleep());
    let messages = app.list_notifications();
    for (path, _, expected) in files {
        let is_match = |message: &String| message.starts_with(path) && message.contains(expected);
        assert!(messages.iter().any(is_match), "{path}: {messages:?}");
    }
    assert_eq!(app.world().resource::<SoundOverrides>().get("undo").unwrap().frames.len(), 8);
}
