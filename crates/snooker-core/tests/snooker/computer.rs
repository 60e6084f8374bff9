//! The computer player and the coach.

use game_core::Rules;
use rand::RngExt;
use snooker_core::{
    Action, Ball, BallSet, Choice, Colour, Event, Frame, Layout, Level, Options, Seed, Snooker,
    Table, Vec2,
    ai::{Computer, Decision, Intent, Skill, Style},
};

use crate::fixture::*;

fn compute_decision(level: Level, fixture: &Fixture) -> Decision {
    Computer::at(level).decide(fixture.view(), &mut Seed(1).rng()).unwrap()
}

/// Returns `fixture` after the master's action.
fn play_master_action(fixture: &Fixture) -> Fixture {
    fixture.clone().play_action(compute_decision(Level::Master, fixture).action)
}

/// Up to six reds and all colours at random positions, with every red fully obstructed.
fn generate_snookered_layout(seed: u64) -> Layout {
    let (table, mut rng) = (Table::tournament(), Seed(seed).rng());
    let balls: BallSet = BallSet::ALL.iter().take(7 + seed as usize % 6).collect();
    loop {
        let mut sample_position =
            || Vec2::new(rng.random_range(0.0..1.778), rng.random_range(0.0..3.569));
        let layout: Layout = balls.iter().map(|ball| (ball, sample_position())).collect();
        let (frame, white) = (Frame::new(layout, A), layout.get(WHITE).unwrap());
        let is_hidden = |ball: Ball| {
            let offset = layout.get(ball).unwrap() - white;
            [-0.05, 0.0, 0.05].iter().all(|&edge| {
                let line = (offset + offset.normalize().perp() * edge).normalize();
                layout.iter().any(|(other, position)| {
                    let (along, across) =
                        (line.dot(position - white), line.cross(position - white));
                    let is_between =
                        along > 0.0 && along < offset.length() && across.abs() < 0.0525;
                    is_between && !frame.balls_on().contains(other)
                })
            })
        };
        if !table.is_in_d(white)
            && frame.balls_on().iter().all(is_hidden)
            && table.validate_layout(&layout).is_ok()
        {
            return layout;
        }
    }
}

fn count_escapes(layout_count: u64) -> usize {
    let escapes = |&seed: &u64| {
        let fixture = Fixture::new(generate_snookered_layout(seed));
        let rng = &mut Seed(seed).child(0).rng();
        let action = Computer::at(Level::Master).decide(fixture.view(), rng).unwrap().action;
        let Ok(Event::Stroke(played)) = fixture.0.resolve(A, &action, rng) else {
            panic!("{action:?}")
        };
        !(played.facts.first_hit & fixture.frame().balls_on()).is_empty()
    };
    (0..layout_count).filter(escapes).count()
}

#[test]
fn the_master_escapes_from_snookers() {
    assert!(count_escapes(20) >= 18);
}

#[test]
#[ignore = "takes ten seconds"]
fn the_master_escapes_from_nine_in_ten_of_200_snookers() {
    let escapes = count_escapes(200);
    println!("{escapes} escapes");
    assert!(escapes >= 180);
}

#[test]
fn the_lower_levels_finish_matches_legally() {
    for seed in 0..6 {
        let (mut rng, reds) = (Seed(seed).rng(), [15, 10, 6][seed as usize % 3]);
        let options = Options {
            reds,
            best_of: 1 + 2 * u8::from(reds == 6),
            miss_rule: seed < 4,
            ..Options::default()
        };
        let mut game = Snooker::new(&options, &mut rng).unwrap();
        let computer = Computer::at([Level::Easy, Level::Normal][seed as usize % 2]);
        for _ in 0..1000 {
            let Some(decision) = computer.decide(game.state(), &mut rng) else { break };
            game.play(&decision.action, &mut rng).unwrap();
        }
        assert!(game.status().outcome().is_some());
    }
}

#[test]
fn a_perfect_player_clears_the_colours() {
    let mut fixture =
        Fixture::new(with_positions(create_open_layout(0, YELLOW), &[(WHITE, 1.0, 1.1)]));
    for _ in 0..6 {
        let action = Computer::perfect().decide(fixture.view(), &mut Seed(2).rng()).unwrap().action;
        fixture = fixture.play_action(action);
    }
    assert_eq!(fixture.scores(), (27, 0));
}

#[test]
fn advice_is_noiseless_and_deterministic() {
    let fixture = Fixture::new(with_positions(
        create_open_layout(1, YELLOW),
        &[(RED, 0.25, 3.3), (WHITE, 0.6, 2.8)],
    ));
    let advise = || Computer::at(Level::Master).advise(fixture.view(), &mut Seed(3).rng()).unwrap();
    let (advice, plan) = (advise(), advise().plans[0]);
    assert_eq!(advice.action, Action::Stroke(plan.stroke));
    assert_eq!(plan.intent.to_string(), "Pot the red into the corner");
    assert!(plan.success_probability > 0.95);
    assert_eq!(fixture.play_action(advice.action).scores(), (1, 0));
}

#[test]
fn a_search_stops_promptly_when_cancelled() {
    let fixture = Fixture::new(with_positions(
        create_open_layout(1, YELLOW),
        &[(RED, 0.25, 3.3), (WHITE, 0.6, 2.8)],
    ));
    let search = |max_poll_count: u32| {
        let poll_count = std::cell::Cell::new(0);
        let is_cancelled = || poll_count.replace(poll_count.get() + 1) >= max_poll_count;
        let master = Computer::at(Level::Master);
        (
            master.decide_cancellable(fixture.view(), &mut Seed(1).rng(), is_cancelled),
            poll_count.get(),
        )
    };
    let (uncancelled, poll_count) = search(u32::MAX);
    assert_eq!(uncancelled, Some(compute_decision(Level::Master, &fixture)));
    for max_poll_count in [0, 1, poll_count / 3, poll_count - 12, poll_count - 1] {
        let (decision, poll_count) = search(max_poll_count);
        assert!(
            decision.is_none() && poll_count < max_poll_count + 30,
            "{max_poll_count}: {poll_count}"
        );
    }
}

#[test]
fn it_breaks_off_safely_from_the_d() {
    let rack = Snooker::deal(&Options::default(), &mut Seed(4).rng()).unwrap().layout;
    let fixture = Fixture::new(rack);
    assert_eq!(compute_decision(Level::Master, &fixture).plans[0].intent, Intent::Safety);
    assert_eq!(play_master_action(&fixture).foul_kind(), None);
}

#[test]
fn it_plays_a_plant() {
    let reds = [(RED, 0.4, 3.169), (red(1), 0.36, 3.209), (WHITE, 0.75, 2.9), (PINK, 0.2, 3.0)];
    let fixture = Fixture::new(with_positions(create_open_layout(2, YELLOW), &reds));
    let plan = compute_decision(Level::Master, &fixture).plans[0];
    assert_eq!(plan.intent, Intent::Plant { ball: red(1), pocket: 4 });
}

#[test]
fn it_takes_a_free_ball_or_passes_a_difficult_position_back() {
    let hidden = with_positions(create_open_layout(1, YELLOW), &[(BLACK, 0.3, 2.5)]);
    let pottable = with_positions(hidden, &[(BLUE, 0.12, 1.84)]);
    let Action::Stroke(stroke) =
        compute_decision(Level::Master, &Fixture::new(pottable).apply_stroke(hit_first(&[])))
            .action
    else {
        panic!("the blue is over the middle pocket")
    };
    assert!(stroke.nominee.is_some_and(|colour| colour != Colour::Red));

    let difficult_positions = [(WHITE, 0.889, 0.03), (PINK, 0.889, 3.54), (BLACK, 0.889, 0.085)];
    let fouled = Fixture::new(with_positions(create_open_layout(0, PINK), &difficult_positions))
        .apply_stroke(hit_first(&[]));
    let action = compute_decision(Level::Master, &fouled).action;
    assert!(matches!(action, Action::Choose(Choice::PassBack | Choice::Replace)), "{action:?}");
}

#[test]
fn it_plays_for_snookers_and_concedes_when_they_are_too_many() {
    let layout = with_positions(create_open_layout(0, PINK), &[(WHITE, 1.0, 2.4)]);
    let behind = |points| {
        let mut view = Fixture::new(layout).view().clone();
        view.frame.scores[B] = points;
        Computer::at(Level::Master).decide(&view, &mut Seed(5).rng()).unwrap()
    };
    assert!(matches!(behind(12).plans[0].intent, Intent::Pot { ball: PINK, .. }));
    assert_eq!(behind(15).plans[0].intent, Intent::Safety);
    assert_eq!(behind(40).action, Action::ConcedeFrame);
}

#[test]
fn levels_are_valid_and_ordered_by_accuracy() {
    let skills = Level::ALL.map(Skill::from_level);
    assert!(skills.iter().all(|&skill| Computer::new(skill).is_ok()));
    assert!(skills.is_sorted_by(|a, b| a.aim_error > b.aim_error && a.trials < b.trials));
    let error = Computer::new(Skill { aim_error: f64::NAN, ..skills[0] }).unwrap_err();
    assert_eq!(error.field, "aim_error");
}

#[test]
fn hard_and_master_swerve_round_a_ball_that_hides_the_red() {
    let balls = [(WHITE, 0.889, 1.2), (RED, 0.889, 2.6), (BLUE, 0.93, 1.4), (BLACK, 0.3, 3.3)];
    let fixture = Fixture::new(with_positions(Layout::default(), &balls));
    for level in [Level::Hard, Level::Master] {
        let advice = Computer::at(level).advise(fixture.view(), &mut Seed(0).rng()).unwrap();
        assert_eq!(advice.plans[0].intent, Intent::Swerve);
        let action = advice.action;
        assert!(action.stroke().unwrap().elevation > 0.0);
        assert_eq!(fixture.clone().play_action(action).foul_kind(), None);
    }
}

#[test]
fn it_pots_over_an_obstructing_ball() {
    let balls = [(WHITE, 1.1, 1.7845), (RED, 1.5, 1.7845), (BLUE, 1.0435, 1.7845)];
    let fixture = Fixture::new(with_positions(create_open_layout(1, YELLOW), &balls));
    let action = compute_decision(Level::Master, &fixture).action;
    assert!(fixture.view().fit_cue(&action.stroke().unwrap()).unwrap().elevation > 0.3);
    assert_eq!(fixture.play_action(action).scores(), (1, 0));
}

#[test]
fn a_plan_names_the_next_ball_and_is_harder_for_a_weaker_player() {
    let balls = [(WHITE, 0.9, 0.95), (RED, 0.45, 1.4)];
    let (fixture, rng) =
        (Fixture::new(with_positions(create_open_layout(1, YELLOW), &balls)), &mut Seed(1).rng());
    let plan = Computer::perfect().advise(fixture.view(), rng).unwrap().plans[0];
    let after = fixture.clone().play_action(plan.elevated_stroke().into());
    assert_eq!(plan.white_rest, after.position(WHITE));
    assert!(after.frame().balls_on().contains(plan.next_ball.unwrap()));
    let [easy, master] = [Level::Easy, Level::Master]
        .map(|level| Computer::at(level).estimate_success(fixture.view(), &plan, rng).unwrap());
    assert!(easy < 0.6 && easy + 0.2 < master, "{easy} and {master}");
}

#[test]
fn an_attacking_player_attempts_more_pots_than_a_safe_one() {
    let count_pots = |style| {
        let computer = Computer::at(Level::Normal).with_style(style);
        let attempts_pot = |&seed: &u64| {
            let layout = with_positions(
                create_open_layout(2, YELLOW),
                &[(WHITE, 1.0, 1.2 + 0.04 * seed as f64), (RED, 0.35, 2.9)],
            );
            let advice = computer.advise(Fixture::new(layout).view(), &mut Seed(seed).rng());
            matches!(advice.unwrap().plans[0].intent, Intent::Pot { .. })
        };
        (0..30).filter(attempts_pot).count()
    };
    let [attacking, safe] = [Style::Attacking, Style::Safe].map(count_pots);
    assert!(attacking >= safe + 8, "{attacking} and {safe}");
}
