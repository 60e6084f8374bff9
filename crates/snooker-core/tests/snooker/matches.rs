//! Random matches and their invariants.

use game_core::{
    GameRng, Rules,
    testing::{check_computer_player, check_playable, play_out},
};
use rand::{RngExt, seq::IndexedRandom};
use snooker_core::{
    Action, Ball, BallSet, ElevatedStroke, Event, Level, Options, Phase, Seed, SetupError, Snooker,
    Strike, Stroke, TableSpec, Vec2,
};

/// Samples a stroke at a ball on or, rarely, another action that may be illegal.
fn sample_action(game: &Snooker, rng: &mut GameRng) -> Action {
    let (view, frame) = (game.state(), &game.state().frame);
    let random_position = Vec2::new(rng.random_range(0.0..1.8), rng.random_range(0.0..3.6));
    let any_ball = Ball::new(rng.random_range(0..Ball::COUNT)).unwrap();
    let rare_actions = [
        Action::OfferRerack,
        Action::Rack,
        Action::Retake,
        Action::SwapPartners,
        Action::Place(any_ball, Some(random_position)),
    ];
    if let Some(&action) = rare_actions.get(rng.random_range(0..1500)) {
        return action;
    } else if let Some(&choice) = view.choices().choose(rng) {
        return Action::Choose(choice);
    } else if let Phase::FrameOver(..) = view.phase {
        return Action::Rack;
    }
    let white = frame.in_hand.then(|| view.table.clamp_to_d(random_position));
    let from = white.or(frame.layout.get(Ball::WHITE)).unwrap();
    let targets: Vec<Ball> = frame.balls_on().into();
    let target = targets.choose(rng).copied();
    let aim =
        (target.and_then(|ball| frame.layout.get(ball)).unwrap_or(random_position) - from).angle();
    let tip = Vec2::new(rng.random_range(-0.35..0.35), rng.random_range(-0.35..0.35));
    let strike =
        Strike { aim: aim + rng.random_range(-0.02..0.02), power: rng.random_range(0.1..0.9), tip };
    let stroke = Stroke { white, nominee: target.map(Ball::colour), strike };
    let elevation = if rng.random_ratio(1, 8) { rng.random_range(0.0..1.5) } else { 0.0 };
    ElevatedStroke { stroke, elevation }.into()
}

fn assert_invariants(game: &Snooker) {
    let view = game.state();
    assert_eq!(view.table.validate_layout(&view.frame.layout), Ok(()));
    assert!(view.frame.layout.get(Ball::WHITE).is_some());
    if view.frame.layout.red_count() > 0 && !view.options.practice {
        assert!((BallSet::COLOURS - view.frame.layout.balls()).is_empty());
    }
}

#[test]
fn random_matches_satisfy_the_rules_contract() {
    for seed in 0..12 {
        let (reds, practice) = ([15, 10, 6][seed as usize % 3], seed % 4 == 3);
        let options = Options {
            reds,
            practice,
            best_of: 3,
            miss_rule: seed % 2 == 0,
            six_red_rules: reds == 6,
            doubles: seed % 5 == 0,
            ..Options::default()
        };
        let history = play_out(&options, Seed(seed), 3000, sample_action, assert_invariants);
        assert_eq!(history.state().status().outcome().is_none(), practice);
    }
}

#[test]
fn a_timeline_from_the_view_ends_where_the_event_does() {
    let mut rng = Seed(5).rng();
    let mut game = Snooker::new(&Options { best_of: 9, ..Options::default() }, &mut rng).unwrap();
    for _ in 0..300 {
        let (before, action) = (game.state().clone(), sample_action(&game, &mut rng));
        let Ok(Event::Stroke(played)) = game.play(&action, &mut rng) else { continue };
        let timeline = before.replay_timeline(&played).unwrap();
        assert_eq!(timeline.pots().map(|pot| pot.ball).collect::<BallSet>(), played.facts.potted);
        let guide = timeline.guide();
        for &(ball, position) in &played.moved {
            assert_eq!(timeline.state(ball, timeline.duration()).unwrap().pos, position);
            let path = guide.paths.iter().find(|path| path.ball == ball).unwrap();
            assert!(path.points.last().unwrap().distance(position) < 1e-8);
        }
        let ghost_ball = guide.ghost.and_then(|ghost| ghost.ball);
        assert!(ghost_ball.is_none_or(|ball| played.facts.first_hit.contains(ball)));
    }
}

/// Any change to a rack, the physics or the rules changes these, on any platform and profile.
#[test]
fn whole_frames_are_bit_for_bit_the_same() {
    let hash_of_frame = |seed| {
        let mut rng = Seed(seed).rng();
        let mut game = Snooker::new(&Options::default(), &mut rng).unwrap();
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        while game.status().turn().is_some() {
            let action = sample_action(&game, &mut rng);
            game.play(&action, &mut rng).ok();
            for (_, position) in game.state().frame.layout.iter() {
                for bits in [position.x.to_bits(), position.y.to_bits()] {
                    hash = (hash ^ bits).wrapping_mul(0x100_0000_01b3).rotate_left(29);
                }
            }
        }
        hash
    };
    assert_eq!(
        [1, 2, 3].map(hash_of_frame),
        [15593172542637344720, 297507315923142252, 7724369101033620048]
    );
}

#[test]
fn invalid_options_give_specific_errors() {
    let error = |options| Snooker::new(&options, &mut Seed(0).rng()).unwrap_err();
    assert_eq!(error(Options { reds: 7, ..Options::default() }), SetupError::Reds(7));
    assert_eq!(error(Options { best_of: 0, ..Options::default() }), SetupError::BestOf(0));
    let table = TableSpec { length: 2.0, ..TableSpec::TOURNAMENT };
    assert_eq!(error(Options { table, ..Options::default() }), SetupError::NoRoomForReds(15));
    let typo = ron::from_str::<Options>("(table: (widht: 1.5))").unwrap_err();
    assert!(typo.to_string().contains("widht"));
}

#[test]
fn the_generic_interface_plays_whole_matches() {
    let options = Options { reds: 6, six_red_rules: true, ..Options::default() };
    assert!(check_playable::<Snooker>(&options, Seed(1), 2000).status().outcome().is_some());
    check_playable::<Snooker>(&Options { practice: true, ..options }, Seed(2), 500);
    check_computer_player::<Snooker>(&options, Level::Easy, Seed(3), 40);
}
