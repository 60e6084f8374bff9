//! Fast, weak players for load tests. Their actions are legal, and their games terminate.

use backgammon_core::Match;
use game_core::{GameRng, Rules};
use mines_core::{
    Flags,
    flags::{self, Tile},
};
use rand::{RngExt, seq::IteratorRandom};
use snooker_core::{Ball, BallOn, Pocket, Snooker, Strike, Stroke, Vec2};

/// Rules with a fast, weak player.
pub trait Bot: Rules {
    /// Returns a legal action for the seat to act in `view`.
    fn choose_quick_action(view: &Self::View, rng: &mut GameRng) -> Self::Action;
}

impl Bot for Flags {
    fn choose_quick_action(view: &flags::View, rng: &mut GameRng) -> flags::Action {
        let closed = view.tiles.iter().filter(|(_, tile)| **tile == Tile::Closed);
        flags::Action::Open(closed.choose(rng).map_or(view.tiles.size().centre(), |(cell, _)| cell))
    }
}

impl Bot for Match {
    fn choose_quick_action(game: &Match, rng: &mut GameRng) -> backgammon_core::Action {
        use backgammon_core::{Action, Phase};
        match game.now().phase {
            _ if game.now().resignation.is_some() => Action::Accept,
            Phase::Opening | Phase::Roll(_) => Action::Roll,
            Phase::Doubled(_) => Action::Take,
            Phase::Ended(_) => Action::NextGame,
            Phase::Move(seat, dice) => {
                let plays = game.position(seat).plays(dice);
                plays.iter().choose(rng).map_or(Action::Move(Vec::new()), |&play| play.into())
            }
        }
    }
}

impl Bot for Snooker {
    fn choose_quick_action(view: &snooker_core::View, rng: &mut GameRng) -> snooker_core::Action {
        use snooker_core::{Action, Choice, Phase};
        match view.phase {
            Phase::RerackOffered => Action::Choose(Choice::PlayOn),
            Phase::FrameOver(..) | Phase::MatchOver(..) => Action::Rack,
            Phase::Stroke | Phase::AfterFoul | Phase::AfterToss => {
                Action::Stroke(choose_straightest_pot(view, rng))
            }
        }
    }
}

/// Ignores obstructing balls.
fn choose_straightest_pot(view: &snooker_core::View, rng: &mut GameRng) -> Stroke {
    let (frame, table) = (&view.frame, &view.table);
    let sample_in_d = |_| table.d_centre() - Vec2::from_angle(rng.random_range(0.0..3.0)) * 0.2;
    let placement = (0..100)
        .map(sample_in_d)
        .find(|&position| frame.validate_white_position(table, position).is_ok());
    let white = placement.or(frame.layout.get(Ball::WHITE)).unwrap_or(Vec2::ZERO);

    let evaluate_pot = |(ball, position): (Ball, Vec2), pocket: &Pocket| {
        let line = (pocket.throat - position).normalize();
        let aim = (position - line * table.spec().ball_diameter - white).normalize();
        (aim.dot(line) * line.dot(pocket.facing).abs(), aim.angle(), ball)
    };
    let targets = frame.layout.iter().filter(|&(ball, _)| frame.balls_on().contains(ball));
    let pots = targets
        .flat_map(|target| table.pockets().iter().map(move |pocket| evaluate_pot(target, pocket)));
    let (_, aim, ball) = pots.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, 0.0, Ball::BLACK));
    Stroke {
        white: placement,
        nominee: (frame.on == BallOn::AnyColour).then_some(ball.colour()),
        strike: Strike::plain(aim, rng.random_range(0.25..0.6)),
    }
}
