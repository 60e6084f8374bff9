//! Games stored by release 0.1.0 keep their rulings.

use snooker_core::{Choice, Event, FrameEnd, History, Phase, Record, Rules, Snooker};

use crate::fixture::*;

const VERSION_1_MAXIMUM: &str = include_str!("data/version-1-maximum.ron");

#[test]
fn a_version_1_record_replays_with_the_same_shots() {
    let record: Record<Snooker> = ron::from_str(VERSION_1_MAXIMUM).unwrap();
    let mut game = Snooker::start(&record.setup).unwrap();
    for entry in &record.entries {
        let Event::Stroke(played) = &entry.event else { panic!("{entry:?} is not a stroke") };
        let shot = *game.state().replay_timeline(played).unwrap().shot();
        assert_eq!(shot.potted, played.facts.potted);
        assert!(played.moved.iter().all(|&(ball, position)| shot.rest.get(ball) == Some(position)));
        game.apply(&entry.event).unwrap();
    }
    assert_eq!(game.state().highest_breaks[A], 147);
    assert_eq!(History::replay(record).unwrap().state(), &game);
}

#[test]
fn a_version_1_record_is_written_back_unchanged() {
    let record: Record<Snooker> = ron::from_str(VERSION_1_MAXIMUM).unwrap();
    let text = ron::ser::to_string_pretty(&record, ron::ser::PrettyConfig::new().depth_limit(2));
    assert_eq!(text.unwrap(), VERSION_1_MAXIMUM.trim_end());
}

#[test]
fn a_stored_forfeit_from_an_angled_white_stands() {
    // Version 1 did not record `angled`.
    let miss = |fixture: Fixture| fixture.apply_stroke(hit_first(&[]));
    let warned = (0..2).fold(Fixture::new(create_angled_layout()), |fixture, _| {
        miss(fixture).choose(Choice::Replace)
    });
    assert_eq!(miss(warned).view().phase, Phase::MatchOver(B, FrameEnd::ThreeMisses));
}

#[test]
fn a_stored_stroke_into_an_almost_touching_red_stays_fair() {
    let layout = with_positions(create_open_layout(1, YELLOW), &[(RED, 0.3, 2.0527)]);
    assert_eq!(Fixture::new(layout).apply_stroke(hit_first(&[RED])).foul_kind(), None);
}
