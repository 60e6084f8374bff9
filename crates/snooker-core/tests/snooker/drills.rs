//! Drills: scoring, attempts and validation.

use snooker_core::{Options, Outcome, Playable, Rules, Seed, Snooker, Vec2};

use crate::fixture::*;

fn start_drill(fields: &str) -> Result<Fixture, String> {
    let options: Options =
        ron::from_str(&format!("(drill: Some(({fields})))")).map_err(|error| error.to_string())?;
    Snooker::new(&options, &mut Seed(0).rng()).map(Fixture).map_err(|error| error.to_string())
}

#[test]
fn each_attempt_restores_the_balls_and_the_target_decides_the_outcome() {
    let fields =
        "goal: Pot, target: 2, whites: [(0.5, 1.0), (0.6, 1.0)], balls: [(Blue, (0.9, 1.8))]";
    let second = start_drill(fields).unwrap().apply_stroke(pot_ball(BLUE));
    assert_eq!(
        [WHITE, BLUE].map(|ball| second.position(ball)),
        [Some(Vec2::new(0.6, 1.0)), Some(Vec2::new(0.9, 1.8))]
    );
    let passed = second.clone().apply_stroke(pot_ball(BLUE)).0;
    assert_eq!((passed.status().outcome(), passed.score(A)), (Some(Outcome::Won(A)), 2));
    let failed = second.apply_stroke(pot_ball(BLUE).with_potted(&[WHITE])).0;
    assert_eq!((failed.status().outcome(), failed.score(A)), (Some(Outcome::Lost), 1));
}

#[test]
fn a_break_drill_scores_the_highest_break() {
    let fields = "goal: Break, target: 15, whites: [(0.5, 1.0), (0.5, 1.0)], balls: [(Red, (0.9, 1.8)), (Black, (0.889, 3.245))]";
    let strokes = [pot_ball(RED), hit_first(&[]), pot_ball(RED), pot_ball(BLACK), pot_ball(BLACK)];
    let game = strokes.into_iter().fold(start_drill(fields).unwrap(), Fixture::apply_stroke).0;
    assert_eq!((game.status().outcome(), game.score(A)), (Some(Outcome::Won(A)), 15));
}

#[test]
fn safety_snooker_and_escape_goals_test_the_position_left() {
    let get_scores = |goal: &str| {
        let fields = format!(
            "goal: {goal}, target: 1, whites: [(0.5, 1.0)], balls: [(Red, (0.9, 3.0)), (Blue, (0.9, 1.8))]"
        );
        let strokes = [(RED, [0.3, 0.3]), (RED, [0.9, 1.7]), (RED, [0.3, 2.0]), (BLUE, [0.9, 0.3])];
        strokes.map(|(ball, rest)| {
            start_drill(&fields)
                .unwrap()
                .apply_stroke(hit_first(&[ball]).with_rest_position(WHITE, rest))
                .0
                .score(A)
        })
    };
    assert_eq!(
        ["Safety", "Snooker", "Escape"].map(get_scores),
        [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 1, 0]]
    );
}

#[test]
fn invalid_drills_name_the_field() {
    for (fields, expected) in [
        ("target: 1, whites: [], balls: [(Red, (1, 1))]", "`whites` has 0"),
        ("target: 1, whites: [(1, 2)], balls: []", "`balls` is empty"),
        ("target: 2, whites: [(1, 2)], balls: [(Red, (1, 1))]", "`target` is 2"),
        ("target: 1, whites: [(1, 2)], balls: [(Pink, (1, 1)), (Pink, (1, 3))]", "colour pink"),
        ("target: 1, whites: [(1, 2), (1, 1)], balls: [(Red, (1, 1))]", "attempt 2"),
    ] {
        let message = start_drill(&format!("goal: Pot, {fields}")).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
}
