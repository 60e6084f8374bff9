//! The levels, presets and replay that the app ships. They lie outside the rules crates, whose own
//! tests must run from a package.

use std::{f64::consts::TAU, fs};

use blocklink_core::{Deal, Shape};
use game_core::{History, Record, Rules, Seat, Seed};
use ron::extensions::Extensions;
use serde::{Deserialize, de::DeserializeOwned};
use snooker_core::{Action, DrillGoal, Event, Snooker, Strike, rand::RngExt};

const ASSET_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

/// The options of each file in `directory`, in the order in which the app offers them.
fn read_preset_options<Options: DeserializeOwned>(directory: &str) -> Vec<Options> {
    #[derive(Deserialize)]
    struct Preset<Options> {
        order: u32,
        options: Options,
    }
    let read_preset = |entry: std::io::Result<fs::DirEntry>| {
        let parser = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        parser.from_str(&fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap()
    };
    let mut presets: Vec<Preset<Options>> =
        fs::read_dir(format!("{ASSET_DIRECTORY}/{directory}")).unwrap().map(read_preset).collect();
    assert!(!presets.is_empty());
    presets.sort_by_key(|preset| preset.order);
    presets.into_iter().map(|preset| preset.options).collect()
}

#[test]
fn the_campaign_opens_with_four_cubes() {
    let levels = read_preset_options::<blocklink_core::Options>("levels");
    let first_levels: Vec<_> = levels[..4]
        .iter()
        .map(|level| {
            (
                level.shape.clone(),
                level.kinds,
                level.auto_rotate,
                level.penalty,
                level.keyboard_rotation,
            )
        })
        .collect();
    let expected = [
        (Shape::Cube(4), 7, false, false, true),
        (Shape::Cube(4), 8, true, false, true),
        (Shape::Cube(5), 12, false, true, true),
        (Shape::Cube(5), 12, true, true, false),
    ];
    assert_eq!(first_levels, expected);
    assert!(levels.len() >= 12);
}

#[test]
fn ten_thousand_deals_of_the_levels_replay_their_solutions() {
    let levels = read_preset_options::<blocklink_core::Options>("levels");
    for (seed, level) in (0..10_000).zip(levels.iter().cycle()) {
        let Deal { mut board, solution } =
            Deal::new(&level.shape, level.kinds, &mut Seed(seed).rng()).unwrap();
        for [from, to] in solution {
            board.take(from, to).unwrap();
        }
        assert_eq!(board.blocks().count(), 0);
    }
}

#[test]
fn every_snooker_preset_is_valid() {
    for options in read_preset_options("presets/snooker") {
        Snooker::new(&options, &mut Seed(0).rng()).unwrap();
    }
}

/// After a change to the physics, make another with `parlour-lab snooker play --level perfect
/// --against hard --record FILE`, since a replay is drawn by simulating its strokes again.
#[test]
fn the_maximum_replays_and_its_strokes_simulate_identically() {
    let text = fs::read_to_string(format!("{ASSET_DIRECTORY}/replays/snooker-147.ron")).unwrap();
    let record: Record<Snooker> = ron::from_str(&text).unwrap();
    let mut game = Snooker::start(&record.setup).unwrap();
    for entry in &record.entries {
        let Event::Stroke(played) = &entry.event else {
            panic!("{:?} is not a stroke", entry.event)
        };
        let rest = game.state().replay_timeline(played).unwrap().shot().rest;
        assert!(played.moved.iter().all(|(ball, position)| rest.get(*ball) == Some(*position)));
        game.apply(&entry.event).unwrap();
    }
    assert_eq!(game.state().highest_breaks[Seat::First], 147);
    assert_eq!(History::replay(record).unwrap().state(), &game);
}

/// A seeded search must find a successful stroke for every attempt of every one-stroke drill.
#[test]
fn every_shipped_drill_can_be_completed() {
    let drills: Vec<snooker_core::Options> = read_preset_options("drills/snooker");
    assert!(drills.len() >= 12);
    for (drill_index, options) in drills.iter().enumerate() {
        let mut rng = Seed(1).rng();
        let mut game = Snooker::new(options, &mut rng).unwrap();
        let is_break = options.drill.unwrap().goal() == DrillGoal::Break;
        while !is_break && game.status().turn().is_some() {
            let play_random_stroke = |_| {
                let strike = Strike::plain(rng.random_range(0.0..TAU), rng.random_range(0.02..0.6));
                let mut trial = game.clone();
                trial.play(&Action::Stroke(strike.into()), &mut rng).ok()?;
                trial.state().drill_progress.was_successful.then_some(trial)
            };
            let progress = game.state().drill_progress;
            game = (0..100_000)
                .find_map(play_random_stroke)
                .unwrap_or_else(|| panic!("drill {drill_index} is impossible after {progress:?}"));
        }
    }
}
