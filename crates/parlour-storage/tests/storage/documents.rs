use std::collections::BTreeMap;

use game_core::Seat;
use parlour_storage::{Document, IoWorker, Profiles, Stored, merge_list};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

type Settings = parlour_storage::Settings<BTreeMap<String, String>>;

const VERSION_1_SETTINGS: &str = r##"(
    version: 1,
    data: (
        theme: "claret",
        colours: {"claret": {"felt": "#5a1f2b"}},
        effects_volume: 0.25,
        music_volume: 0.125,
        window_size: (800, 600),
        profiles: [
            (id: 1, name: "Zoë"),
            (id: 4, name: ""),
        ],
        retired_id: 3,
        seated: (
            first: 4,
            second: 1,
        ),
    ),
)
"##;

/// One running app.
struct Window {
    settings: Stored<Settings>,
    profiles: Stored<Profiles>,
    worker: IoWorker,
}

impl Window {
    fn open(directory: &DataDirectory) -> Self {
        let mut storage = directory.open_storage();
        let (settings, profiles) = storage.load_settings();
        Self { settings, profiles, worker: IoWorker::spawn(storage, || ()) }
    }

    fn synchronize(&mut self) {
        self.settings.synchronize(&self.worker);
        self.profiles.synchronize(&self.worker);
        self.worker.wait_until_idle();
        self.settings.apply_external_changes();
        self.profiles.apply_external_changes();
    }

    fn list_names(&self) -> Vec<String> {
        self.profiles.as_slice().iter().map(|profile| profile.get_display_name()).collect()
    }

    fn take_messages(&self) -> Vec<String> {
        self.worker.take_notices().into_iter().filter_map(|notice| notice.message).collect()
    }
}

#[test]
fn two_windows_keep_each_others_edits() {
    let directory = DataDirectory::new();
    let (mut first, mut second) = (Window::open(&directory), Window::open(&directory));
    let first_id = first.profiles.add_profile();
    first.settings.music_volume = 0.0;
    first.synchronize();
    let second_id = second.profiles.add_profile();
    second.profiles.rename_profile(1, "Ann");
    second.settings.window_size = (900, 700);
    second.synchronize();
    first.synchronize();

    assert_ne!(first_id, second_id);
    for window in [first, second, Window::open(&directory)] {
        assert_eq!(window.list_names(), ["Ann", "Player 2", "Player 3", "Player 4"]);
        assert_eq!((window.settings.music_volume, window.settings.window_size), (0.0, (900, 700)));
        assert!(!window.settings.is_dirty() && !window.profiles.is_dirty());
    }
}

#[test]
fn edits_that_could_not_be_written_accumulate() {
    let directory = DataDirectory::new();
    let mut window = Window::open(&directory);
    directory.block_directory("locks");
    window.settings.full_screen = true;
    window.synchronize();
    window.settings.reduced_motion = true;
    window.synchronize();
    assert!(matches!(&window.take_messages()[..], [only] if only.contains("could not be saved")));
    directory.unblock_directory("locks");
    drop(window);
    let settings = Window::open(&directory).settings;
    assert!(settings.full_screen && settings.reduced_motion);
}

#[test]
fn profiles_move_out_of_version_1_settings() {
    let directory = DataDirectory::new();
    directory.write_file("settings.ron", VERSION_1_SETTINGS);
    let mut window = Window::open(&directory);
    window.synchronize();
    assert_eq!(window.take_messages(), [""; 0]);
    assert!(!directory.read_file("settings.ron").contains("Zoë"));
    assert_eq!(Window::open(&directory).settings.colours["claret"]["felt"], "#5a1f2b");

    directory.write_file("settings.ron", "garbage");
    let window = Window::open(&directory);
    assert_eq!(window.list_names(), ["Zoë", "Player 4"]);
    assert_eq!(window.profiles.get_active().id, 4);
}

#[test]
fn a_typo_costs_one_setting_and_the_message_names_it() {
    for (typo, expected_volume, expected_text) in [
        ("effects_volume: NaN,", 0.8, "line 6: NaN is not a number (in `effects_volume`)"),
        ("effects_volume: loud,", 0.8, "(in `effects_volume`)"),
        ("efects_volume: 0.25,", 0.8, "`efects_volume`"),
        ("effects_volume: 0,25,", 0.8, "line 6: "),
        ("effects_volume: \"0.25,", 0.8, "line 6: "),
        ("effects_volume: 0.25", 0.25, "line 7: "),
        ("effects_volume: x,\nfull_screen: yes,", 0.8, "line 6: "),
    ] {
        let directory = DataDirectory::new();
        let text = VERSION_1_SETTINGS.replace("effects_volume: 0.25,", typo);
        directory.write_file("settings.ron", &text);
        let window = Window::open(&directory);
        let messages = window.take_messages();
        assert!(matches!(&messages[..], [only] if only.contains(expected_text)), "{messages:?}");
        assert_eq!(directory.read_file("settings.ron.unreadable-1"), text);
        for window in [window, Window::open(&directory)] {
            let settings = &window.settings;
            assert_eq!((settings.effects_volume, settings.music_volume), (expected_volume, 0.125));
            assert_eq!(window.list_names(), ["Zoë", "Player 4"], "{typo}");
        }
    }
}

#[test]
fn settings_out_of_range_are_clamped() {
    let directory = DataDirectory::new();
    let data = "effects_volume: inf, music_volume: -3.0, animation_speed: 0.0";
    directory.write_file("settings.ron", format!("(version: 1, data: ({data}))"));
    let settings = Window::open(&directory).settings;
    let actual = (settings.effects_volume, settings.music_volume, settings.animation_speed);
    assert_eq!(actual, (1.0, 0.0, 0.5));
}

#[test]
fn a_file_beyond_repair_is_quarantined_and_a_newer_one_is_untouched() {
    let directory = DataDirectory::new();
    let (truncated, newer) = ("(version: 1,\n data: (theme: \"mid", "(version: 3, data: ())");
    directory.write_file("settings.ron", truncated);
    directory.write_file("profiles.ron", newer);
    let mut window = Window::open(&directory);
    assert_eq!(*window.settings, Settings::default());
    window.profiles.add_profile();
    window.synchronize();
    let messages = window.take_messages();
    assert!(messages[0].starts_with("settings.ron: line 2: "), "{messages:?}");
    assert!(messages[1].starts_with("profiles.ron: a newer Parlour"), "{messages:?}");
    assert_eq!(directory.read_file("settings.ron.unreadable-1"), truncated);
    assert_eq!(directory.read_file("profiles.ron"), newer);
}

#[test]
fn any_profile_list_fills_both_seats() {
    for list in ["", "(id: 1, name: \"\")", "(id: 9, name: \"A\"), (id: 9, name: \"B\")"] {
        let directory = DataDirectory::new();
        let data = format!("profiles: [{list}], seated: (first: 7, second: 7)");
        directory.write_file("profiles.ron", format!("(version: 2, data: ({data}))"));
        let profiles = Window::open(&directory).profiles;
        assert_ne!(profiles.get_seated(Seat::First), profiles.get_seated(Seat::Second));
    }
}

#[cfg(unix)]
#[test]
fn a_private_document_is_readable_only_by_its_owner() {
    use std::os::unix::fs::PermissionsExt;
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    struct Secret(u32);
    impl Document for Secret {
        const IS_PRIVATE: bool = true;
    }
    let directory = DataDirectory::new();
    directory.write_file("secret.ron", "(version: 1, data: (1))");
    directory.open_storage().write_document("secret.ron", Secret(2));
    let mode = directory.join("secret.ron").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_list_merge_loses_no_addition_or_change(
        maps in prop::array::uniform3(prop::collection::btree_map(0..6u8, 0..3u8, 0..6)),
    ) {
        let [base, local, remote] = maps.clone().map(Vec::from_iter);
        let merged = BTreeMap::from_iter(merge_list(&base, &local, &remote, |item| item.0));
        for key in 0..6 {
            let [base, local, remote] = maps.each_ref().map(|map| map.get(&key));
            let is_remote_kept = local == base || local.is_none() && remote != base;
            prop_assert_eq!(merged.get(&key), if is_remote_kept { remote } else { local });
        }
    }
}
