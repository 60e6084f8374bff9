//! Stroke search: sample many candidates, then rank the best by successive halving under execution
//! noise.

use alloc::vec::Vec;

use rand::{Rng, seq::IndexedRandom};

use super::{
    Intent, Plan, Skill,
    apertures::PocketApertures,
    candidate::{Candidate, CandidateSampler},
    evaluation::{MISSED_POT_VALUE, POINT_VALUE, PositionEvaluator},
    pot_lines::PotLines,
    routes::{Route, RouteFinder, sample_white_positions},
    skill::StrokeNoise,
};
use crate::{Ball, BallOn, Colour, Frame, FrameStatus, Ruling, Strike, Stroke, Vec2, View};

/// Work is measured in physics events. This is the cost of judging and evaluating one shot.
const EVALUATION_COST: u32 = 8;
/// The mean work of one shot.
const MEAN_SHOT_COST: u32 = 22;
/// If a pot exceeds this value, no other kind of stroke is searched.
const ACCEPTANCE_THRESHOLD: f64 = 0.45;
/// The value that an `aggression` of 1 adds to an attempted pot.
const AGGRESSION_VALUE: f64 = 0.3;
/// For each elimination round: the divisor of the initial population size, and the cumulative trial
/// count of each survivor.
const ROUNDS: [(usize, usize); 5] = [(4, 2), (10, 6), (30, 16), (90, 40), (240, 96)];
/// The maximum number of plans returned.
const MAX_PLAN_COUNT: usize = 6;
/// The number of pots that get a lookahead, and the number of resulting positions sampled for each.
const FINALIST_COUNT: usize = 10;
const LOOKAHEAD_POSITION_COUNT: usize = 6;

/// A candidate and its accumulated trial results.
#[derive(Clone, Copy)]
struct ScoredCandidate {
    candidate: Candidate,
    value_sum: f64,
    trial_count: usize,
    /// A correction added to the mean: estimated risk and lookahead.
    adjustment: f64,
}

impl ScoredCandidate {
    fn mean_value(&self) -> f64 {
        self.value_sum / self.trial_count as f64 + self.adjustment
    }
}

struct Trial {
    value: f64,
    event_count: u32,
    /// `None` for an in-off, which is not judged.
    ruling: Option<Ruling>,
}

/// The fractions of trials that were legal, left no easy pot, and scored.
#[derive(Default)]
struct SuccessRates {
    legal: f64,
    safe: f64,
    potted: f64,
}

impl SuccessRates {
    fn get(&self, intent: Intent) -> f64 {
        match intent {
            Intent::Safety => self.safe,
            Intent::Escape | Intent::Swerve => self.legal,
            Intent::Pot { .. } | Intent::Plant { .. } | Intent::Double { .. } => self.potted,
        }
    }
}

pub(super) struct Search<'a> {
    evaluator: &'a PositionEvaluator<'a>,
    frame: &'a Frame,
    lines: &'a PotLines,
    /// Common random numbers: every candidate gets the same noise, which reduces the variance of
    /// comparisons.
    noise_samples: &'a [StrokeNoise],
    work: u32,
    is_cancelled: &'a dyn Fn() -> bool,
}

/// Returns the best strokes from `frame` in descending value, and the value of the first.
pub(super) fn search_strokes(
    view: &View,
    frame: &Frame,
    apertures: &PocketApertures,
    skill: &Skill,
    rng: &mut impl Rng,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<(Vec<Plan>, f64)> {
    let lines = PotLines::new(&view.table, apertures, &frame.layout);
    let evaluator = PositionEvaluator::new(view, apertures, skill, &lines, &frame.layout);
    let noise_samples = generate_noise_samples(if skill.trials < 200 { 16 } else { 96 });
    let mut search = Search {
        evaluator: &evaluator,
        frame,
        lines: &lines,
        noise_samples: &noise_samples,
        work: 0,
        is_cancelled,
    };
    let population = Some(search.run(rng)).filter(|_| !is_cancelled())?;
    let value = population.first().map_or(MISSED_POT_VALUE, ScoredCandidate::mean_value);
    Some((
        select_distinct_aims(&population)
            .iter()
            .map(|candidate| search.build_plan(candidate, rng))
            .collect(),
        value,
    ))
}

/// Returns the fraction of trials with the noise of `skill` in which `plan` achieves its intent.
pub(super) fn estimate_success(
    view: &View,
    plan: &Plan,
    skill: &Skill,
    rng: &mut impl Rng,
) -> Option<f64> {
    const TRIAL_COUNT: u32 = 200;
    let (frame, _) = view.prepare_stroke(&plan.elevated_stroke()).ok()?;
    let apertures = PocketApertures::from_table(&view.table);
    let lines = PotLines::new(&view.table, &apertures, &frame.layout);
    let evaluator = PositionEvaluator::new(view, &apertures, skill, &lines, &frame.layout);
    let candidate = Candidate {
        intent: plan.intent,
        white: frame.layout.position(Ball::WHITE),
        ball: view.find_target_balls(&plan.stroke).first()?,
        strike: plan.stroke.strike,
        elevation: plan.elevation,
        route: None,
    };
    let mut search = Search {
        evaluator: &evaluator,
        frame: &frame,
        lines: &lines,
        noise_samples: &[],
        work: 0,
        is_cancelled: &|| false,
    };
    Some(search.measure_success(&candidate, TRIAL_COUNT, rng).get(plan.intent))
}

/// Selects the best candidate for each distinct aim.
fn select_distinct_aims(population: &[ScoredCandidate]) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for ScoredCandidate { candidate, .. } in population {
        let differs = |other: &Candidate| (other.strike.aim - candidate.strike.aim).abs() > 0.01;
        if kept.len() < MAX_PLAN_COUNT && kept.iter().all(differs) {
            kept.push(*candidate);
        }
    }
    kept
}

/// Returns zero noise, followed by `count` low-discrepancy samples in antithetic pairs.
fn generate_noise_samples(count: usize) -> Vec<StrokeNoise> {
    // Roberts' additive sequence in four dimensions.
    const STEPS: [f64; 4] = [0.856_674_883_9, 0.733_891_856_6, 0.628_706_721_0, 0.538_597_257_2];
    let spread = (0..count / 2).map(|index| {
        StrokeNoise::from_uniform(STEPS.map(|step| (0.62 + step * index as f64) % 1.0))
    });
    [StrokeNoise::default()]
        .into_iter()
        .chain(spread.flat_map(|noise| [noise, noise.negated()]))
        .collect()
}

fn sort_by_value(population: &mut [ScoredCandidate]) {
    population.sort_by(|a, b| b.mean_value().total_cmp(&a.mean_value()));
}

impl Search<'_> {
    fn skill(&self) -> &Skill {
        self.evaluator.skill
    }

    fn run(&mut self, rng: &mut impl Rng) -> Vec<ScoredCandidate> {
        let (evaluator, frame, lines) = (self.evaluator, self.frame, self.lines);
        let (table, skill) = (evaluator.table, evaluator.skill);
        let white_positions = sample_white_positions(table, frame, rng);
        let finder = RouteFinder { evaluator, frame, lines, white_positions: &white_positions };
        let sampler = CandidateSampler { table, frame, skill };
        let targets: Vec<Ball> = (frame.balls_on() | frame.nominable_balls()).into();
        let has_acceptable_pot = |population: &[ScoredCandidate]| {
            population.first().is_some_and(|best| best.mean_value() > ACCEPTANCE_THRESHOLD)
        };

        let pots = finder.find_pots(2 + skill.trials.ilog2() as usize / 2);
        let mut population = self.run_successive_halving(&sampler, skill.trials, rng, |rng| {
            sampler.sample_pot(pots.choose(rng)?, rng)
        });
        if skill.trick_shots && !has_acceptable_pot(&population) {
            let indirect_pots = finder.find_plants_and_doubles(6);
            population.extend(self.run_successive_halving(
                &sampler,
                skill.trials / 2,
                rng,
                |rng| sampler.sample_pot(indirect_pots.choose(rng)?, rng),
            ));
            sort_by_value(&mut population);
        }
        if has_acceptable_pot(&population) {
            self.apply_lookahead(&mut population, rng);
            return population;
        }

        population.extend(self.run_successive_halving(&sampler, skill.trials, rng, |rng| {
            sampler.sample_safety(&targets, &white_positions, rng)
        }));
        sort_by_value(&mut population);
        let is_poor_result = |best: &ScoredCandidate| skill.trick_shots && best.mean_value() < -0.3;
        if population.first().is_none_or(is_poor_result) || frame.is_snookered(table) {
            population.extend(self.run_successive_halving(&sampler, skill.trials, rng, |rng| {
                sampler.sample_escape(&targets, &white_positions, rng)
            }));
        }
        if skill.trick_shots && frame.is_snookered(table) {
            population.extend(self.run_successive_halving(&sampler, skill.trials, rng, |rng| {
                sampler.sample_swerve(&targets, &white_positions, rng)
            }));
        }
        if population.is_empty() {
            // No candidate hits a ball on, so search for the cheapest foul.
            population = self.run_successive_halving(&sampler, skill.trials, rng, |rng| {
                sampler.sample_cushion_stroke(&targets, &white_positions, rng)
            });
        }
        sort_by_value(&mut population);
        population
    }

    /// Samples candidates until the work of `shot_budget` shots is spent, and returns the best, in
    /// order.
    fn run_successive_halving<R: Rng>(
        &mut self,
        sampler: &CandidateSampler,
        shot_budget: u32,
        rng: &mut R,
        mut sample: impl FnMut(&mut R) -> Option<Candidate>,
    ) -> Vec<ScoredCandidate> {
        let mut population = self.sample_population(shot_budget, || sample(rng));
        let parents: Vec<_> = population
            .iter()
            .take(1 + population.len() / 30)
            .map(|scored| scored.candidate)
            .collect();
        population.extend(self.sample_population(shot_budget / 4, || {
            sampler.mutate_candidate(parents.choose(rng)?, rng)
        }));
        sort_by_value(&mut population);

        let (initial_count, is_noiseless) = (population.len(), self.skill().is_noiseless());
        let mut eliminated = Vec::new();
        for (divisor, trials) in ROUNDS {
            if is_noiseless || trials >= self.noise_samples.len() || (self.is_cancelled)() {
                break;
            }
            eliminated = population.split_off(population.len().min(3 + initial_count / divisor));
            for scored in &mut population {
                self.extend_trials(scored, trials + 1);
            }
            sort_by_value(&mut population);
        }
        // Candidates eliminated in the last round are kept for lookahead, ranked below the
        // survivors.
        let worst = population.last().map_or(0.0, ScoredCandidate::mean_value);
        population.extend(eliminated.into_iter().filter(|scored| scored.mean_value() < worst));
        population.truncate(if is_noiseless {
            FINALIST_COUNT * LOOKAHEAD_POSITION_COUNT
        } else {
            FINALIST_COUNT
        });
        population
    }

    /// Samples candidates and simulates each once without noise.
    fn sample_population(
        &mut self,
        shot_budget: u32,
        mut sample: impl FnMut() -> Option<Candidate>,
    ) -> Vec<ScoredCandidate> {
        let (mut population, end) = (Vec::new(), self.work + shot_budget * MEAN_SHOT_COST);
        while self.work < end && !(self.is_cancelled)() {
            self.work += 1;
            let Some(candidate) = sample() else { continue };
            let mut scored =
                ScoredCandidate { candidate, value_sum: 0.0, trial_count: 0, adjustment: 0.0 };
            let event_count = self.extend_trials(&mut scored, 1);
            if !self.skill().is_noiseless() {
                scored.adjustment = -estimate_risk(candidate.route.as_ref(), event_count);
            }
            population.push(scored);
        }
        sort_by_value(&mut population);
        population
    }

    /// Runs trials until `scored` has `count` of them, and returns the event count of the last.
    fn extend_trials(&mut self, scored: &mut ScoredCandidate, count: usize) -> u32 {
        let mut event_count = 0;
        for &noise in &self.noise_samples[scored.trial_count..count] {
            let strike = self.skill().apply_noise(scored.candidate.strike, noise);
            let trial = self.run_trial(self.frame, self.lines, &scored.candidate, &strike);
            scored.value_sum += trial.value;
            event_count = trial.event_count;
        }
        // The risk estimate decays as trials accumulate, but not to zero, since they can miss rare
        // failures.
        if scored.trial_count > 0 {
            scored.adjustment =
                (0.7 * scored.adjustment).max(-0.8 / count as f64 - 0.05 * self.skill().caution);
        }
        scored.trial_count = count;
        event_count
    }

    fn run_trial(
        &mut self,
        frame: &Frame,
        lines: &PotLines,
        candidate: &Candidate,
        strike: &Strike,
    ) -> Trial {
        let (table, mut frame) = (self.evaluator.table, *frame);
        frame.layout.insert(Ball::WHITE, candidate.white);
        let (strike, elevation) = table.fit_cue(&frame.layout, *strike, candidate.elevation);
        let shot = table.run_strike(&frame.layout, &strike, elevation, &mut ());
        let event_count = shot.event_count;
        self.work += event_count + EVALUATION_COST;
        if shot.potted.contains(Ball::WHITE) && frame.on != BallOn::Colour(Colour::Black) {
            return Trial {
                value: MISSED_POT_VALUE - 10.0 * POINT_VALUE,
                event_count,
                ruling: None,
            };
        }
        let facts = frame.observe_shot(table, &strike, &shot);
        let ruling = frame.judge(table, true, Some(candidate.ball.colour()), &facts, &shot.rest);
        let bias = if candidate.route.is_some() {
            AGGRESSION_VALUE * self.skill().aggression
        } else {
            0.0
        };
        Trial {
            value: self.evaluator.evaluate_stroke(&ruling, lines) + bias,
            event_count,
            ruling: Some(ruling),
        }
    }

    /// Runs `trial_count` trials with independent noise, which avoids selection bias.
    fn measure_success(
        &mut self,
        candidate: &Candidate,
        trial_count: u32,
        rng: &mut impl Rng,
    ) -> SuccessRates {
        let (mut rates, total) = (SuccessRates::default(), f64::from(trial_count));
        for _ in 0..trial_count {
            let strike = self.skill().add_random_noise(candidate.strike, rng);
            let trial = self.run_trial(self.frame, self.lines, candidate, &strike);
            if let Some(Ruling { call, .. }) = trial.ruling
                && call.foul.is_none()
            {
                rates.legal += 1.0;
                rates.safe += f64::from(trial.value > -0.3);
                rates.potted += f64::from(call.points > 0);
            }
        }
        SuccessRates {
            legal: rates.legal / total,
            safe: rates.safe / total,
            potted: rates.potted / total,
        }
    }

    fn build_plan(&mut self, candidate: &Candidate, rng: &mut impl Rng) -> Plan {
        let (table, frame) = (self.evaluator.table, self.frame);
        let trial_count =
            if self.skill().is_noiseless() { 1 } else { self.noise_samples.len() as u32 };
        let rates = self.measure_success(candidate, trial_count, rng);

        let Candidate { intent, white, ball, strike, elevation, route } = *candidate;
        let mut layout = frame.layout;
        layout.insert(Ball::WHITE, white);
        let (strike, actual_elevation) = table.fit_cue(&layout, strike, elevation);
        // A safety candidate sometimes pots a ball.
        let is_incidental_pot = route.is_none() && rates.potted > 0.5;
        let classify_pot =
            || Intent::classify_pot(&table.record_strike(&layout, &strike, actual_elevation));
        let intent = is_incidental_pot.then(classify_pot).flatten().unwrap_or(intent);
        let ruling = self.run_trial(frame, self.lines, candidate, &strike).ruling;
        let continuation = ruling
            .filter(|ruling| ruling.call.points > 0 && ruling.status == FrameStatus::InProgress);
        let nominee = (!frame.nominable_balls().is_empty()).then_some(ball.colour());
        Plan {
            stroke: Stroke { white: frame.in_hand.then_some(white), nominee, strike },
            elevation,
            intent,
            success_probability: rates.get(intent),
            white_rest: ruling.and_then(|ruling| {
                ruling.frame.layout.get(Ball::WHITE).filter(|_| !ruling.frame.in_hand)
            }),
            next_ball: continuation
                .and_then(|ruling| self.evaluator.find_easiest_ball(&ruling.frame, self.lines)),
        }
    }

    /// Corrects each finalist's value by searching from the positions that it leaves.
    fn apply_lookahead(&mut self, population: &mut Vec<ScoredCandidate>, rng: &mut impl Rng) {
        let skill = *self.skill();
        if skill.lookahead == 0 {
            return;
        }
        let position_count = if skill.is_noiseless() { 1 } else { LOOKAHEAD_POSITION_COUNT };
        population.truncate(FINALIST_COUNT * LOOKAHEAD_POSITION_COUNT / position_count);
        let is_cancelled = self.is_cancelled;
        for scored in population.iter_mut().take_while(|_| !is_cancelled()) {
            let mut correction = 0.0;
            for &noise in &self.noise_samples[1..=position_count] {
                let strike = skill.apply_noise(scored.candidate.strike, noise);
                let Some(ruling) =
                    self.run_trial(self.frame, self.lines, &scored.candidate, &strike).ruling
                else {
                    continue;
                };
                if ruling.call.points > 0 && ruling.status == FrameStatus::InProgress {
                    correction += self.compute_lookahead_correction(&ruling.frame, rng);
                }
            }
            scored.adjustment += 0.6 * correction / position_count as f64;
        }
        sort_by_value(population);
    }

    /// Returns the searched value of `frame` minus its static evaluation.
    fn compute_lookahead_correction(&mut self, frame: &Frame, rng: &mut impl Rng) -> f64 {
        let evaluator = self.evaluator;
        let (table, skill) = (evaluator.table, evaluator.skill);
        let lines = self.lines.update(table, evaluator.apertures, &frame.layout);
        let white_positions: [Vec2; 1] = [frame.layout.position(Ball::WHITE)];
        let pots =
            RouteFinder { evaluator, frame, lines: &lines, white_positions: &white_positions }
                .find_pots(3);
        let sampler = CandidateSampler { table, frame, skill };
        // Averaging the best three reduces the effect of one outlier.
        let mut best = [0.0; 3];
        for route in pots.iter().cycle().take(skill.lookahead as usize) {
            let Some(candidate) = sampler.sample_pot(route, rng) else { continue };
            let trial = self.run_trial(frame, &lines, &candidate, &candidate.strike);
            best[0] =
                f64::max(best[0], trial.value - estimate_risk(Some(route), trial.event_count));
            best.sort_by(f64::total_cmp);
        }
        best.iter().sum::<f64>() / 3.0
            - evaluator.evaluate_break(frame, &lines)
            - AGGRESSION_VALUE * skill.aggression
    }
}

/// The bias of a single noiseless trial: the pot may miss, and each event amplifies errors.
fn estimate_risk(route: Option<&Route>, event_count: u32) -> f64 {
    route.map_or(0.0, |route| 1.5 * (1.0 - route.estimate.probability))
        + 0.004 * f64::from(event_count.min(30))
}
