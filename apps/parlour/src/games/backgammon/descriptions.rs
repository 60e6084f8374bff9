//! The match as text: move-list entries, status messages and results.

use backgammon_core::{Ending, Event, GameResult, Match, Notation, Phase, Setup, Win};
use bevy::prelude::*;
use game_core::{Outcome, Rules, Seat};

use super::Backgammon;
use crate::{
    session::{ResultSummary, Session},
    text_format::format_count,
};

/// Returns "redouble" if the cube has an owner, and otherwise "double".
pub fn get_double_verb(setup: &Setup) -> &'static str {
    if setup.cube.owner.is_some() { "redouble" } else { "double" }
}

/// Returns the seat and the text of the move-list entry for `event`, if it has one.
pub fn describe_event(before: &Match, event: &Event) -> Option<(Seat, String)> {
    let (now, seat) = (before.now(), before.status().turn().unwrap_or(Seat::First));
    let text = match (event, now.phase) {
        (Event::Moved(steps), Phase::Move(_, dice)) if steps.is_empty() => {
            format!("{dice}: no move")
        }
        (Event::Moved(steps), Phase::Move(_, dice)) => format!("{dice}: {}", Notation(steps)),
        (Event::MovedIllegally(steps), Phase::Move(_, dice)) if steps.is_empty() => {
            format!("{dice}: no move (illegal)")
        }
        (Event::MovedIllegally(steps), Phase::Move(_, dice)) => {
            format!("{dice}: {} (illegal)", Notation(steps))
        }
        (Event::Doubled, _) if now.cube.owner.is_some() => {
            format!("Redoubles to {}", 2 * now.cube.value)
        }
        (Event::Doubled, _) => format!("Doubles to {}", 2 * now.cube.value),
        (Event::Took, _) => "Takes".into(),
        (Event::Dropped, _) => "Drops".into(),
        (Event::Beavered, _) => format!("Beavers to {}", 4 * now.cube.value),
        (Event::Raccooned, _) => format!("Raccoons to {}", 2 * now.cube.value),
        (Event::Resigned(offer), _) => {
            return Some((offer.seat, format!("Resigns a {}", offer.win)));
        }
        (Event::Accepted, _) => "Accepts the resignation".into(),
        (Event::Rejected, _) => "Refuses the resignation".into(),
        (&Event::Awarded { winner, points }, _) => {
            return Some((winner, format!("Is awarded {}", format_count(points.into(), "point"))));
        }
        (Event::Edited(_), _) => "The position is edited".into(),
        _ => return None,
    };
    Some((seat, text))
}

/// Returns the status message for the position on the board.
pub fn describe_situation(session: &Session<Backgammon>) -> Option<String> {
    let (game, now) = (session.view(), session.view().now());
    let get_name = |seat| session.get_name(seat);
    let last_event = session.record().played().last().map(|entry| &entry.event);
    Some(match (now.resignation, now.phase, last_event) {
        (Some(offer), Phase::Move(_, dice), _) => {
            format!(
                "{} offers to resign a {}, with {dice} to play",
                get_name(offer.seat),
                offer.win
            )
        }
        (Some(offer), ..) => format!("{} offers to resign a {}", get_name(offer.seat), offer.win),
        (_, Phase::Doubled(seat), _) => {
            let verb = if now.is_raccooned() { "raccoon" } else { get_double_verb(now) };
            format!("{} {verb}s to {}", get_name(seat), now.get_offered_cube_value())
        }
        (_, Phase::Ended(result), _) => {
            let points = format_count(result.points.into(), "point");
            let wins_match = !now.options.is_money() && session.status().outcome().is_some();
            format!(
                "{} wins {points}{}",
                get_name(result.winner),
                if wins_match { " and the match" } else { "" }
            )
        }
        (.., Some(Event::Rejected)) => "the resignation is refused, so play goes on".into(),
        (_, Phase::Roll(seat), _) if now.is_beavered => {
            format!("{} beavers to {}", get_name(seat.other()), now.cube.value)
        }
        (_, Phase::Roll(_), Some(Event::Took)) => {
            format!("the cube is taken at {}", now.cube.value)
        }
        (_, Phase::Roll(seat), Some(Event::MovedIllegally(_))) => {
            format!("{} made an illegal play, which stood", get_name(seat.other()))
        }
        (_, Phase::Opening, _) if now.crawford_game && now.options.cube => {
            "the Crawford game: nobody may double".into()
        }
        (_, Phase::Opening, _) if session.can_act() && now.options.real_dice => {
            "throw one die each, and enter them".into()
        }
        (_, Phase::Opening, _) if session.can_act() => {
            "click or flick the cup to see who starts".into()
        }
        (_, Phase::Opening, _) if !session.allows_assistance() => {
            format!("{} throws to see who starts", get_name(Seat::First))
        }
        (_, Phase::Move(seat, dice), Some(Event::Opened(_))) => {
            format!("{} throws higher, and opens with {dice}", get_name(seat))
        }
        (_, Phase::Move(seat, dice), _) if game.position(seat).plays(dice).is_empty() => {
            format!("{} has no legal move with {dice}", get_name(seat))
        }
        _ => return None,
    })
}

/// Describes how a game was won, such as "A gammon, with the cube at 2".
pub fn describe_game_result(session: &Session<Backgammon>, result: GameResult) -> String {
    let loser = session.get_name(result.winner.other());
    let ending = match result.ending {
        Ending::BorneOff => format!("A {}", result.win),
        Ending::Dropped => format!("{loser} dropped the double"),
        Ending::Resigned => format!("{loser} resigned a {}", result.win),
        Ending::Awarded => "A forfeit or a settlement".into(),
    };
    match session.view().now().cube.value {
        1 if result.win != Win::Single && result.points == 1 => {
            ending + ", which the Jacoby rule counts as one"
        }
        1 => ending,
        value => format!("{ending}, with the cube at {value}"),
    }
}

pub fn summarize_result(session: &Session<Backgammon>) -> ResultSummary {
    let (game, now) = (session.view(), session.view().now());
    let headline = match session.status().outcome() {
        Some(Outcome::Won(seat)) if now.options.is_money() => {
            format!("{} wins", session.get_name(seat))
        }
        Some(Outcome::Won(seat)) => format!("{} wins the match", session.get_name(seat)),
        _ => "All square".into(),
    };
    let (max_score, min_score) =
        (now.score.first.max(now.score.second), now.score.first.min(now.score.second));
    let final_score = format!("The final score is {max_score}–{min_score}.");
    let summary = match now.phase {
        // In money play, the last game need not be the winner's.
        Phase::Ended(result) if game.game_number() == 1 || !now.options.is_money() => {
            let points = format_count(result.points.into(), "point");
            let last_game = format!("{}: {points}.", describe_game_result(session, result));
            if (max_score, min_score) == (result.points, 0) {
                last_game
            } else {
                format!("{last_game} {final_score}")
            }
        }
        _ => final_score,
    };
    ResultSummary { headline, summary, ..default() }
}

/// Describes what the seat to act must do, such as "to roll".
pub fn describe_task(setup: &Setup) -> &'static str {
    match setup.phase {
        _ if setup.resignation.is_some() => "to answer",
        _ if setup.count_pending_doubles() > 0 => "to take or drop",
        Phase::Move(..) => "to move",
        Phase::Ended(_) => "to go on",
        _ => "to roll",
    }
}
