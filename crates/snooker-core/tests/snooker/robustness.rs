//! Stress tests: no ball may overlap another, leave the table, gain energy or move indefinitely.

use std::f64::consts::{FRAC_PI_2, TAU};

use game_core::GameRng;
use rand::RngExt;
use snooker_core::{
    Ball, BallSet, BallState, ImpactKind, Layout, LayoutError, Seed, Strike, Table, TableSpec,
    Timeline, Vec2,
};

/// The engine has no event limit. A shot that exceeds this count is treated as non-terminating.
const MAX_EVENT_COUNT: u32 = 50_000;

/// Kinetic energy for each kilogram of a ball.
fn compute_energy(table: &Table, state: &BallState) -> f64 {
    let spin: f64 = state.omega.iter().map(|rate| rate * rate).sum();
    0.5 * state.vel.length_squared() + 0.2 * table.ball_radius().powi(2) * spin
}

/// Checks the balls at each impact, between impacts and at rest. Returns the count of events.
fn assert_shot_is_sound(table: &Table, balls: &[BallState]) -> u32 {
    let timeline = table.timeline(balls).unwrap();
    let shot = timeline.shot();
    assert_eq!(&table.simulate(balls).unwrap(), shot, "recording must not change the outcome");
    assert!(shot.event_count < MAX_EVENT_COUNT, "{} events from {balls:?}", shot.event_count);
    assert_eq!(shot.rest.balls().len() + shot.potted.len(), balls.len());
    assert_eq!(table.validate_layout(&shot.rest), Ok(()), "{balls:?}");

    let mut previous_energy: f64 = balls.iter().map(|ball| compute_energy(table, ball)).sum();
    for time in get_sample_times(&timeline) {
        let states =
            BallSet::ALL.iter().filter_map(|ball| Some((ball, timeline.state(ball, time)?)));
        let mut total_energy = 0.0;
        let layout: Layout = states
            .inspect(|(_, state)| total_energy += compute_energy(table, state))
            .map(|(ball, state)| (ball, state.pos))
            .collect();
        assert_eq!(table.validate_layout(&layout), Ok(()), "at {time} s from {balls:?}");
        assert!(
            total_energy <= previous_energy + 1e-12 * (1.0 + previous_energy),
            "{previous_energy} rose to {total_energy} at {time} s from {balls:?}"
        );
        previous_energy = total_energy;
    }
    shot.event_count
}

fn get_sample_times(timeline: &Timeline) -> Vec<f64> {
    // Balls that pass through each other make no impact, and are likeliest to while they are fast.
    let regular = (0..=24).map(|step| timeline.duration() * (f64::from(step) / 24.0).powi(3));
    let mut times: Vec<f64> =
        timeline.impacts().iter().map(|hit| hit.time).chain(regular).collect();
    times.sort_by(f64::total_cmp);
    times.dedup_by(|next, last| *next - *last < 1e-6);
    times
}

struct LayoutGenerator<'a> {
    table: &'a Table,
    rng: GameRng,
    positions: Vec<Vec2>,
}

impl LayoutGenerator<'_> {
    fn add(&mut self, position: Vec2) {
        let min_distance = self.table.spec().ball_diameter - 1e-12;
        let is_clear = self.positions.iter().all(|other| other.distance(position) >= min_distance);
        let axes = [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)];
        let is_on_table = axes
            .iter()
            .all(|&(x, y)| self.table.is_valid_position(position + Vec2::new(x, y) * 9e-7));
        if self.positions.len() < Ball::COUNT && is_clear && is_on_table {
            self.positions.push(position);
        }
    }

    fn sample_position(&mut self) -> Vec2 {
        let size = self.table.size();
        Vec2::new(self.rng.random_range(0.0..size.x), self.rng.random_range(0.0..size.y))
    }

    /// Often an exact quarter turn, which makes events coincide.
    fn sample_direction(&mut self) -> Vec2 {
        let axes = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
        match axes.get(self.rng.random_range(0..10)) {
            Some(&(x, y)) => Vec2::new(x, y),
            None => Vec2::from_angle(self.rng.random_range(0.0..TAU)),
        }
    }

    /// Generates a layout of the given `kind`, and returns a point to aim at.
    fn generate_layout(&mut self, kind: u64) -> Vec2 {
        let (table, radius) = (self.table, self.table.ball_radius());
        let step = 2.0 * radius + [0.0, 0.0, 1e-9, 1e-6, 1e-4][self.rng.random_range(0..5)];
        let cushion = table.cushions()[self.rng.random_range(0..6)];
        let along = (cushion.to - cushion.from).normalize();
        let on_rail =
            cushion.from + (cushion.to - cushion.from) * self.rng.random() + along.perp() * radius;
        // Without pockets, a corner of the cushions is used instead of a throat.
        let pocket = table.pockets().get(self.rng.random_range(0..6));
        let (throat, facing) = pocket
            .map_or((Vec2::ZERO, Vec2::new(1.0, 1.0).normalize()), |pocket| {
                (pocket.throat, pocket.facing)
            });
        let (origin, line) = (self.sample_position(), self.sample_direction());
        let pack = |generator: &mut Self, apex: Vec2, axis: Vec2| {
            for (row, column) in (0..6).flat_map(|row| (0..=row).map(move |column| (row, column))) {
                let (row, column) = (f64::from(row), f64::from(column));
                generator.add(
                    apex + (axis * (row * 0.75f64.sqrt()) + axis.perp() * (column - row / 2.0))
                        * step,
                );
            }
        };
        let mut row = |from: Vec2, axis: Vec2| {
            (0..self.rng.random_range(2..22))
                .for_each(|i| self.add(from + axis * (step * f64::from(i))));
        };
        match kind {
            0 => row(origin, line),
            1 => row(on_rail, along),
            2 => row(on_rail, along.perp()),
            3 => pack(self, origin, line),
            4 => pack(self, on_rail + along.perp() * (step * 5.0 * 0.75f64.sqrt()), -along.perp()),
            5 => pack(self, throat + facing * 0.03, facing),
            6 => {
                for _ in 0..self.rng.random_range(1..30) {
                    let offset = self.sample_direction() * self.rng.random_range(0.0..0.15);
                    self.add(throat + offset);
                }
            }
            7 => {
                return throat
                    + facing.perp()
                        * [0.0, self.rng.random_range(-0.1..0.1)][self.rng.random_range(0..2)];
            }
            _ => {
                for _ in 0..21 {
                    let position = self.sample_position();
                    self.add(position);
                }
            }
        }
        self.positions.first().copied().unwrap_or(origin)
    }
}

fn generate_stress_shot(table: &Table, seed: u64) -> Vec<BallState> {
    let mut generator = LayoutGenerator { table, rng: Seed(seed).rng(), positions: Vec::new() };
    let target = generator.generate_layout(seed % 9);
    // The white is one of the cluster, or comes at it from elsewhere.
    let adds_white = generator.positions.len() < Ball::COUNT && generator.rng.random_bool(0.7);
    let count =
        if adds_white { generator.positions.len() + 1 } else { generator.positions.len().max(1) };
    while generator.positions.len() < count {
        let position = target + generator.sample_direction() * generator.rng.random_range(0.0..1.5);
        generator.add(position);
    }
    let LayoutGenerator { mut rng, mut positions, .. } = generator;
    let white = if adds_white { count - 1 } else { rng.random_range(0..count) };
    positions.swap(0, white);

    let aims = [(target - positions[0]).angle(), FRAC_PI_2 * f64::from(rng.random_range(0..4))];
    let aim = aims.get(rng.random_range(0..2) * rng.random_range(0..3)).copied();
    let aim = aim.unwrap_or_else(|| rng.random_range(0.0..TAU));
    let power = [1.0, rng.random(), rng.random::<f64>().powi(4)][rng.random_range(0..3)];
    let tips =
        [Vec2::ZERO, Vec2::new(0.0, 0.5), Vec2::from_angle(rng.random_range(0.0..TAU)) * 0.5];
    let strike = Strike { aim, power, tip: tips[rng.random_range(0..3)] }.clamped();
    let mut balls: Vec<_> = positions.into_iter().map(BallState::still).collect();
    let elevation = [0.0, 0.0, rng.random_range(0.0..FRAC_PI_2), FRAC_PI_2][rng.random_range(0..4)];
    balls[0] = table.strike_elevated(balls[0].pos, &strike, elevation).unwrap();
    if rng.random_ratio(1, 10) {
        // Spin without velocity produces resting contacts.
        balls[0].vel = Vec2::ZERO;
    }
    balls
}

fn assert_stress_shots_are_sound(count: u64) {
    let table = Table::tournament();
    let events = (0..count)
        .map(|seed| (assert_shot_is_sound(&table, &generate_stress_shot(&table, seed)), seed));
    println!("most events, and their seed: {:?}", events.max());
}

#[test]
fn hard_shots_end_soundly() {
    assert_stress_shots_are_sound(10_000);
}

#[test]
fn a_ball_that_curves_from_a_jaw_nose_to_the_cushion_does_not_overlap_it() {
    let spinning_ball = BallState {
        pos: Vec2::new(0.07752070838246893, 1.7845),
        vel: Vec2::new(-2.330224777631655e-16, 2.8654360576184504e-16),
        omega: [-222.83867670592113, -181.21646947737628, 0.0],
    };
    let resting_ball = BallState {
        pos: Vec2::new(0.02588255961081988, 1.7989688774657933),
        vel: Vec2::new(0.0, 0.0),
        omega: [0.0; 3],
    };
    assert_shot_is_sound(&Table::tournament(), &[spinning_ball, resting_ball]);
}

#[test]
#[ignore = "takes minutes"]
fn a_million_hard_shots_end_soundly() {
    assert_stress_shots_are_sound(1_000_000);
}

#[test]
fn hard_shots_end_soundly_on_the_most_extreme_tables() {
    for seed in 0..1000 {
        let mut rng = Seed(seed).child(0).rng();
        let mut either = |low: f64, high: f64| if rng.random() { low } else { high };
        let ball_diameter: f64 = either(0.035, 0.07);
        let min_pocket_width = (ball_diameter + 0.01).max(0.07);
        let spec = TableSpec {
            width: either(0.6, 2.5),
            length: either(1.2, 5.0),
            ball_diameter,
            corner_width: either(min_pocket_width, 0.14),
            middle_width: either(min_pocket_width, 0.14),
            corner_jaw_radius: either(0.02, 0.15),
            middle_jaw_radius: either(0.02, 0.15),
            nose_height: either(1.0, 1.5),
            gravity: either(1.0, 25.0),
            sliding_friction: either(0.05, 0.5),
            rolling_deceleration: either(0.03, 1.0),
            ball_restitution: either(0.7, 1.0),
            ball_friction: (either(0.0, 0.3), either(0.0, 0.3), either(0.0, 10.0)),
            cushion_restitution: either(0.5, 1.0),
            cushion_yield_speed: either(0.0, 30.0),
            cushion_softening: either(0.0, 0.2),
            cushion_friction: either(0.0, 0.4),
            top_speed: either(1.0, 15.0),
            ..TableSpec::TOURNAMENT
        };
        let table = Table::new(spec).unwrap();
        assert_shot_is_sound(&table, &generate_stress_shot(&table, seed));
    }
}

#[test]
fn hard_shots_end_soundly_on_pool_and_carom_tables() {
    for table in [TableSpec::POOL_7FT, TableSpec::CAROM].map(|spec| Table::new(spec).unwrap()) {
        for seed in 0..300 {
            assert_shot_is_sound(&table, &generate_stress_shot(&table, seed));
        }
    }
}

fn create_ball(x: f64, y: f64, vel: Vec2) -> BallState {
    BallState { pos: Vec2::new(x, y), vel, omega: [0.0; 3] }
}

fn get_impact_kinds(table: &Table, balls: &[BallState]) -> Vec<ImpactKind> {
    assert_shot_is_sound(table, balls);
    table.timeline(balls).unwrap().impacts().iter().map(|impact| impact.kind).collect()
}

#[test]
fn equal_accelerations_make_no_false_hit() {
    let vel = Vec2::new(0.0, 0.5);
    let side_by_side =
        [create_ball(0.5, 1.0, vel), create_ball(0.5525, 1.0, vel), create_ball(0.5, 1.0525, vel)];
    assert_eq!(get_impact_kinds(&Table::tournament(), &side_by_side), []);
}

#[test]
fn a_ball_against_a_cushion_runs_along_it_or_bounces_off() {
    let table = Table::tournament();
    assert_eq!(get_impact_kinds(&table, &[create_ball(0.02625, 0.5, Vec2::new(0.0, 0.5))]), []);
    assert_eq!(
        get_impact_kinds(&table, &[create_ball(0.02625, 0.5, Vec2::new(-0.5, 0.0))]),
        [ImpactKind::Cushion]
    );
}

#[test]
fn an_impulse_propagates_along_touching_balls() {
    let mut balls: Vec<_> =
        (0..6).map(|i| create_ball(0.5, 1.0 + 0.0525 * f64::from(i), Vec2::ZERO)).collect();
    balls[0].vel.y = 0.6;
    assert_shot_is_sound(&Table::tournament(), &balls);
    let rest = Table::tournament().simulate(&balls).unwrap().rest;
    let runs: Vec<f64> =
        rest.iter().zip(&balls).map(|((_, position), ball)| position.y - ball.pos.y).collect();
    assert!(runs[5] > 0.4 && runs[..5].iter().all(|run| *run < 0.01), "{runs:?}");
}

#[test]
fn side_spin_of_a_stationary_ball_decays() {
    let spinning = BallState { omega: [0.0, 0.0, 109.0], ..create_ball(0.5, 0.5, Vec2::ZERO) };
    let shot = Table::tournament().simulate(&[spinning]).unwrap();
    assert_eq!((shot.event_count, shot.rest.get(Ball::WHITE)), (0, Some(spinning.pos)));
    assert!((shot.seconds - 10.0).abs() < 1e-9);
}

#[test]
fn impossible_balls_and_tables_are_errors() {
    let table = Table::tournament();
    let still = |x, y| create_ball(x, y, Vec2::ZERO);
    let error = |balls: &[BallState]| table.simulate(balls).unwrap_err();
    let (white, second) = (Ball::WHITE, Ball::YELLOW);
    assert_eq!(error(&[still(0.5, 0.5), still(0.55, 0.5)]), LayoutError::Overlap(white, second));
    assert_eq!(error(&[still(0.5, 0.5); 23]), LayoutError::TooMany(23));
    for (x, y) in [(f64::NAN, 0.5), (0.02, 0.5), (0.0, 0.0), (-0.06, 1.7845), (0.5, f64::INFINITY)]
    {
        assert_eq!(error(&[still(x, y)]), LayoutError::OffTable(white));
    }
    for speed in [f64::NAN, 31.0] {
        assert_eq!(
            error(&[create_ball(0.5, 0.5, Vec2::new(speed, 0.0))]),
            LayoutError::TooFast(white)
        );
    }
    for value in [0.0, -1.0, f64::NAN] {
        let spec = TableSpec { rolling_deceleration: value, ..TableSpec::TOURNAMENT };
        assert_eq!(Table::new(spec).unwrap_err().field, "rolling_deceleration");
    }
}
