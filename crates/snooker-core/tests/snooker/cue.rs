//! Elevation, swerve and massé, and the cue as a solid.

use std::f64::consts::{FRAC_PI_2, TAU};

use rand::RngExt;
use snooker_core::{
    Action, Ball, BallState, ElevatedStroke, Event, Illegal, Rules, Seed, Strike, StrikeError,
    Table, Vec2,
};

use crate::fixture::*;

const RADIUS: f64 = 0.02625;

/// A stroke up the table.
fn create_stroke(tip: [f64; 2], elevation_degrees: f64) -> ElevatedStroke {
    let strike = Strike { aim: FRAC_PI_2, power: 0.3, tip: tip.into() };
    ElevatedStroke { stroke: strike.into(), elevation: elevation_degrees.to_radians() }
}

fn resolve_elevation_degrees(fixture: &Fixture, stroke: ElevatedStroke) -> Result<f64, Illegal> {
    let Event::Stroke(played) = fixture.0.resolve(A, &stroke.into(), &mut Seed(0).rng())? else {
        panic!("{stroke:?} did not resolve to a stroke")
    };
    Ok(played.elevation.to_degrees())
}

/// The blue is 4 mm behind the white.
fn create_hampered_fixture() -> Fixture {
    Fixture::new(with_positions(create_open_layout(1, YELLOW), &[(BLUE, 0.3, 2.0 - 0.0565)]))
}

#[test]
fn the_final_direction_follows_coriolis() {
    let (table, mut rng) = (Table::tournament(), Seed(1).rng());
    for _ in 0..200 {
        let tip = Vec2::from_angle(rng.random_range(0.0..TAU)) * rng.random_range(0.1..0.5);
        let (aim, elevation) = (rng.random_range(0.0..TAU), rng.random_range(0.0..FRAC_PI_2));
        let strike = Strike { aim, power: 0.04, tip };
        let white = table.strike_elevated(Vec2::new(0.889, 1.5), &strike, elevation).unwrap();
        let timeline = table.timeline(&[white]).unwrap();
        let slip = white.vel - Vec2::new(white.omega[1], -white.omega[0]) * RADIUS;
        let rolling = timeline.state(Ball::WHITE, slip.length() / (3.5 * 0.212 * 9.81)).unwrap();

        let to_right = (tip.x * elevation.sin()).atan2(elevation.cos() + tip.y);
        let expected = Vec2::from_angle(aim + table.squirt(tip.x) - to_right);
        assert!(rolling.vel.normalize().distance(expected) < 1e-6, "{strike:?} at {elevation}");
    }
}

#[test]
fn a_masse_returns_without_hitting_anything() {
    let (table, start) = (Table::tournament(), Vec2::new(0.889, 1.5));
    let strike = Strike { aim: FRAC_PI_2, power: 0.3, tip: Vec2::new(0.0, -0.5) };
    let white = table.strike_elevated(start, &strike, 80f64.to_radians()).unwrap();
    let rest = table.simulate(&[white]).unwrap().rest.get(Ball::WHITE).unwrap();
    assert!(white.vel.y > 0.0 && rest.y < start.y - 0.1);
}

#[test]
fn elevation_never_adds_energy_and_is_validated() {
    let (table, stroke) = (Table::tournament(), create_stroke([0.3, -0.3], 0.0).stroke);
    let strike = |elevation| table.strike_elevated(Vec2::new(0.5, 0.5), &stroke.strike, elevation);
    let compute_energy = |state: BallState| {
        state.vel.length_squared()
            + 0.4 * state.omega.iter().map(|rate| (rate * RADIUS).powi(2)).sum::<f64>()
    };
    assert!(
        [1.5, 1.0, 0.5, 0.0]
            .map(|elevation| compute_energy(strike(elevation).unwrap()))
            .is_sorted()
    );
    for elevation in [-0.01, 1.58, f64::NAN] {
        assert_eq!(strike(elevation), Err(StrikeError::Elevation));
        let actual = resolve_elevation_degrees(
            &create_hampered_fixture(),
            ElevatedStroke { stroke, elevation },
        );
        assert_eq!(actual, Err(StrikeError::Elevation.into()));
    }
}

#[test]
fn a_ball_behind_the_white_raises_the_cue_and_rules_out_screw() {
    let fixture = create_hampered_fixture();
    let resolve = |tip, degrees| resolve_elevation_degrees(&fixture, create_stroke(tip, degrees));
    // The axis of a 10 mm cue must pass 31.25 mm from the blue's centre.
    for height in [0.0, 0.5] {
        let expected = ((0.03125 - height * RADIUS) / 0.0565).asin().to_degrees();
        assert!((resolve([0.0, height], 0.0).unwrap() - expected).abs() < 1e-9);
    }
    assert_eq!(resolve([0.0, -0.5], 0.0), Err(Illegal::CueObstructed));
    assert!((resolve([0.0, -0.5], 70.0).unwrap() - 70.0).abs() < 1e-9);

    let fitted = fixture.view().fit_cue(&create_stroke([0.0, -0.5], 0.0)).unwrap();
    assert!((-0.34..-0.3).contains(&fitted.stroke.strike.tip.y), "{fitted:?}");
    fixture.play_action(Action::Stroke(fitted.stroke));
}

#[test]
fn a_cushion_behind_the_white_raises_the_cue() {
    let resolve = |y, tip| {
        let layout = with_positions(create_open_layout(1, YELLOW), &[(WHITE, 0.3, y)]);
        resolve_elevation_degrees(&Fixture::new(layout), create_stroke(tip, 0.0))
    };
    assert_eq!(resolve(0.737, [0.0, -0.5]), Ok(0.0));
    assert_eq!(resolve(RADIUS, [0.0, -0.5]), Err(Illegal::CueObstructed));
    // The nose is 10.5 mm above the white's centre.
    let (sin, cos) = resolve(RADIUS, [0.0, 0.0]).unwrap().to_radians().sin_cos();
    assert!((RADIUS * sin - 0.0105 * cos - 0.005).abs() < 1e-9);
    assert!(resolve(RADIUS, [0.0, 0.5]).unwrap() < 6.0);
}

#[test]
fn a_raised_cue_intersects_no_ball() {
    let mut rng = Seed(2).rng();
    let mut raised_count = 0;
    for _ in 0..2000 {
        let offset = Vec2::from_angle(rng.random_range(-2.4..-0.7)) * rng.random_range(0.0526..0.2);
        let layout = with_positions(
            create_open_layout(1, YELLOW),
            &[(BLUE, 0.3 + offset.x, 2.0 + offset.y)],
        );
        let tip = Vec2::from_angle(rng.random_range(0.0..TAU)) * rng.random_range(0.0..0.5);
        let fitted = Fixture::new(layout).view().fit_cue(&create_stroke(tip.into(), 0.0)).unwrap();
        if fitted.elevation > 0.0 {
            raised_count += 1;
            let (tip, (sin, cos)) = (fitted.stroke.strike.tip * RADIUS, fitted.elevation.sin_cos());
            let distances = (20..400).map(|millimetres| {
                let back = f64::from(millimetres) * 1e-3;
                let point = Vec2::new(tip.x, tip.y * sin - back * cos);
                point.distance(offset).hypot(tip.y * cos + back * sin)
            });
            let min_distance = distances.fold(f64::INFINITY, f64::min);
            assert!((min_distance - 0.03125).abs() < 1e-4, "{min_distance} for {fitted:?}");
        }
    }
    assert!(raised_count > 300);
}

#[test]
fn one_simulation_gives_the_event_and_its_timeline() {
    let fixture = create_hampered_fixture();
    let action = create_stroke([0.3, 0.2], 0.0).into();
    let (event, timeline) =
        fixture.0.resolve_with_timeline(A, &action, &mut Seed(0).rng()).unwrap();
    assert_eq!(fixture.0.resolve(A, &action, &mut Seed(0).rng()).as_ref(), Ok(&event));
    let Event::Stroke(played) = event else { panic!("{event:?} is not a stroke") };
    assert_eq!(
        timeline.unwrap().impacts(),
        fixture.view().replay_timeline(&played).unwrap().impacts()
    );
    let out_of_turn = fixture.0.resolve_with_timeline(B, &action, &mut Seed(0).rng());
    assert_eq!(out_of_turn.err(), Some(Illegal::NotYourTurn));
}
