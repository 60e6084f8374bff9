//! The physics against pooltool, a real table and closed forms.

use serde_json::Value;
use snooker_core::{Ball, BallState, ImpactKind, Strike, Table, TableSpec, Timeline, Vec2};

const RADIUS: f64 = 0.02625;
const START: Vec2 = Vec2::new(0.889, 1.0);

/// A ball going up the table, with `roll` times the spin of a natural roll.
fn create_moving_ball(pos: Vec2, speed: f64, roll: f64) -> BallState {
    BallState { pos, vel: Vec2::new(0.0, speed), omega: [-roll * speed / RADIUS, 0.0, 0.0] }
}

/// The white meets a ball at once, which lies `cut` degrees to the right of its line.
fn simulate_cut(table: &Table, speed: f64, roll: f64, cut: f64) -> Timeline {
    let object = START + Vec2::from_angle((90.0 - cut).to_radians()) * (2.0 * RADIUS);
    table.timeline(&[create_moving_ball(START, speed, roll), BallState::still(object)]).unwrap()
}

fn get_velocity(timeline: &Timeline, ball: Ball, time: f64) -> Vec2 {
    timeline.state(ball, time).unwrap().vel
}

fn get_rolling_velocity(timeline: &Timeline, ball: Ball) -> Vec2 {
    let states = (1..).map(|step| timeline.state(ball, f64::from(step) * 1e-4).unwrap());
    let slip = |s: &BallState| (s.vel - Vec2::new(s.omega[1], -s.omega[0]) * RADIUS).length();
    states.into_iter().find(|state| slip(state) < 1e-9).unwrap().vel
}

fn degrees_left(vel: Vec2) -> f64 {
    vel.angle().to_degrees() - 90.0
}

fn create_elastic_table(ball_friction: (f64, f64, f64)) -> Table {
    Table::new(TableSpec { ball_restitution: 1.0, ball_friction, ..TableSpec::TOURNAMENT }).unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// For each reference shot of `kind`: the row, the maximum error of a rest position, and the
/// duration.
fn compare_with_pooltool(kind: &str) -> Vec<(Value, f64, f64)> {
    let rows = include_str!("data/shots.jsonl").lines().map(|line| line.parse::<Value>().unwrap());
    let run = |row: Value| {
        let balls: Vec<BallState> = serde_json::from_value(row["balls"].clone()).unwrap();
        let rest: Vec<Vec2> = serde_json::from_value(row["rest"].clone()).unwrap();
        let shot = Table::tournament().simulate(&balls).unwrap();
        assert!(shot.potted.is_empty());
        let distances = shot
            .rest
            .iter()
            .zip(rest)
            .map(|((_, actual), expected_position)| actual.distance(expected_position));
        let error = distances.fold(0.0, f64::max);
        (row, error, shot.seconds)
    };
    let results: Vec<_> = rows.filter(|row| row["kind"] == kind).map(run).collect();
    assert!(results.len() > 30);
    results
}

#[test]
fn free_balls_rest_within_a_micrometre_of_pooltool() {
    for (row, error, seconds) in compare_with_pooltool("free") {
        assert_near(error, 0.0, 1e-6);
        assert_near(seconds, row["seconds"].as_f64().unwrap(), 1e-6);
    }
}

#[test]
fn collisions_rest_within_5_mm_of_pooltool() {
    let worst = compare_with_pooltool("ball").iter().map(|result| result.1).fold(0.0, f64::max);
    println!("max error {worst}");
    assert_near(worst, 0.0, 5e-3);
}

#[test]
fn cushion_shots_rest_near_pooltool() {
    let relative_error = |(row, error, _): (Value, f64, f64)| {
        let point = |value: &Value| serde_json::from_value::<Vec2>(value.clone()).unwrap();
        error / point(&row["rest"][0]).distance(point(&row["contact"]["after"]["white"]["pos"]))
    };
    let mut relative_errors: Vec<f64> =
        compare_with_pooltool("cushion").into_iter().map(relative_error).collect();
    relative_errors.sort_by(f64::total_cmp);
    println!(
        "median {}, worst {}",
        relative_errors[relative_errors.len() / 2],
        relative_errors[relative_errors.len() - 1]
    );
    assert_near(relative_errors[relative_errors.len() / 2], 0.0, 0.1);
}

/// Mathavan, Jackson and Parkin 2009.
#[test]
fn collisions_match_a_real_table() {
    for (speed, cut, white, object, deflection) in [
        (1.032, 26.36, 0.520, 0.629, 33.20),
        (1.364, 40.52, 0.925, 0.700, 30.50),
        (1.731, 46.50, 1.275, 0.787, 27.97),
        (0.942, 18.05, 0.365, 0.581, 29.86),
    ] {
        let timeline = simulate_cut(&Table::tournament(), speed, 1.0, cut);
        let actual = [Ball::WHITE, Ball::YELLOW].map(|ball| get_rolling_velocity(&timeline, ball));
        let errors = (actual[0].length() / white, actual[1].length() / object);
        println!("{errors:?} {}", degrees_left(actual[0]) - deflection);
        assert_near(errors.0, 1.0, 0.05);
        assert_near(errors.1, 1.0, 0.05);
        assert_near(degrees_left(actual[0]), deflection, 2.0);
    }
}

/// Mathavan, Jackson and Parkin 2009.
#[test]
fn rebounds_match_a_real_table() {
    for speed in (5..=35).map(|tenths| f64::from(tenths) / 10.0) {
        let ball = create_moving_ball(Vec2::new(0.5, 3.569 - RADIUS), speed, 1.0);
        let timeline = Table::tournament().timeline(&[ball]).unwrap();
        let measured = -0.0877 * speed * speed + 1.131 * speed - 0.0953;
        let ratio = -get_velocity(&timeline, Ball::WHITE, 1e-6).y / measured;
        println!("{speed} {ratio}");
        assert_near(ratio, 1.0, 0.05);
    }
}

#[test]
fn a_stunned_ball_rolls_at_five_sevenths() {
    let (speed, friction) = (1.4, 0.212 * 9.81);
    let timeline = Table::tournament().timeline(&[create_moving_ball(START, speed, 0.0)]).unwrap();
    let state = timeline.state(Ball::WHITE, 2.0 * speed / (7.0 * friction)).unwrap();
    assert_near(state.vel.y, 1.0, 1e-12);
    assert_near(-state.omega[0] * RADIUS, 1.0, 1e-12);
    assert_near(state.pos.y - START.y, 12.0 * speed * speed / (49.0 * friction), 1e-12);
}

#[test]
fn ideal_collision_angles_match_the_closed_forms() {
    let table = create_elastic_table((0.0, 0.0, 0.0));
    let stun = simulate_cut(&table, 1.0, 0.0, 40.0);
    let [white, object] = [Ball::WHITE, Ball::YELLOW].map(|ball| get_velocity(&stun, ball, 1e-3));
    assert_near(degrees_left(white) - degrees_left(object), 90.0, 1e-4);

    let follow = get_rolling_velocity(&simulate_cut(&table, 1.0, 1.0, 0.0), Ball::WHITE);
    assert_near(follow.y, 2.0 / 7.0, 1e-4);
    let half_ball = get_rolling_velocity(&simulate_cut(&table, 1.0, 1.0, 30.0), Ball::WHITE);
    assert_near(degrees_left(half_ball), 33.67, 0.01);
}

#[test]
fn throw_follows_the_closed_form() {
    let table = create_elastic_table(TableSpec::TOURNAMENT.ball_friction);
    for (speed, throw) in [(0.447, 4.715), (1.341, 3.549), (3.129, 1.698)] {
        let object = get_velocity(&simulate_cut(&table, speed, 0.0, 30.0), Ball::YELLOW, 1e-6);
        assert_near(30.0 + degrees_left(object), throw, 0.002);
    }
}

#[test]
fn the_tip_gives_spin_and_squirt() {
    let table = Table::tournament();
    let hit = |x, y| {
        let strike = Strike { aim: 90f64.to_radians(), power: 0.3, tip: Vec2::new(x, y) };
        table.strike(START, &strike).unwrap()
    };
    let right = hit(0.45, 0.0);
    assert!((1.8..2.5).contains(&degrees_left(right.vel)), "right side squirts the white left");
    assert_near(right.omega[2] * RADIUS, 2.5 * 0.45 * right.vel.length(), 1e-12);
    let natural = hit(0.0, 0.4);
    assert_near(-natural.omega[0] * RADIUS, natural.vel.y, 1e-12);
    assert_near(hit(0.0, 0.0).vel.y, 2.7, 1e-12);
}

#[test]
fn a_rolling_ball_turns_once_for_each_circumference() {
    let timeline = Table::tournament().timeline(&[create_moving_ball(START, 0.5, 1.0)]).unwrap();
    for time in [0.0, 0.013, 0.5, 3.99, 10.0] {
        let half = (timeline.state(Ball::WHITE, time).unwrap().pos.y - START.y) / RADIUS / 2.0;
        let actual = timeline.orientation(Ball::WHITE, time);
        for (actual, expected) in actual.into_iter().zip([-half.sin(), 0.0, 0.0, half.cos()]) {
            assert_near(actual, expected, 1e-9);
        }
    }
    assert_near(timeline.duration(), 4.0, 1e-9);
}

#[test]
fn each_pocket_accepts_a_central_ball_and_rejects_an_offset_one() {
    let table = Table::tournament();
    for (index, pocket) in table.pockets().iter().enumerate() {
        let width = if index % 3 == 2 { 0.103 } else { 0.086 };
        assert_near(pocket.jaws[0].end.distance(pocket.jaws[1].end), width, 1e-12);
        let simulate_offset = |offset: f64| {
            let pos = pocket.throat + pocket.facing * 0.5 + pocket.facing.perp() * offset;
            table
                .timeline(&[BallState { pos, vel: pocket.facing * -3.0, omega: [0.0; 3] }])
                .unwrap()
        };
        assert_eq!(simulate_offset(0.0).pots().map(|pot| pot.pocket).collect::<Vec<_>>(), [index]);
        let rattles_out = |millimetres: i32| {
            let timeline = simulate_offset(f64::from(millimetres) * 1e-3);
            let jaws = timeline.impacts().iter().take_while(|hit| hit.kind == ImpactKind::Jaw);
            jaws.count() >= 2 && timeline.pots().count() == 0
        };
        assert!((20..70).any(rattles_out), "pocket {index}");
    }
}
