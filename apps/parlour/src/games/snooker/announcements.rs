//! The text of the referee's calls, questions and results.

use bevy::prelude::*;
use game_core::Seat;
use snooker_core::{Choice, Event, FrameEnd, Phase, View};

use super::{AnimateSystems, SCHEDULE, Snooker, animation::ShotFinished, drills};
use crate::session::{EventApplied, GameContext, ResultSummary, Session, StateReset};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(SCHEDULE, announce_position.in_set(AnimateSystems::Pose));
}

/// Shows the referee's announcement. That of a stroke waits until its balls have stopped.
fn announce_position(
    mut context: GameContext<Snooker>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
    mut finished_shots: MessageReader<ShotFinished>,
) {
    let (is_reset, has_shot_finished) =
        (resets.read().count() > 0, finished_shots.read().count() > 0);
    let event = match events.read().last().map(|applied| &applied.event) {
        Some(Event::Stroke(_) | Event::Placed(..)) => return,
        Some(event) => Some(event),
        None if is_reset => None,
        None if has_shot_finished => context.record().played().last().map(|entry| &entry.event),
        None => return,
    };
    let text = join_sentences(&context, list_announcements(event, &context));
    if !text.is_empty() {
        context.show_status_message(text);
    }
}

fn join_sentences(session: &Session<Snooker>, sentences: Vec<String>) -> String {
    sentences.iter().map(|text| session.format_sentence(text)).collect::<Vec<_>>().join(" ")
}

/// Describes the choice or the offer `event`, which led to `view`.
pub(super) fn describe_choice(
    event: &Event,
    view: &View,
    session: &Session<Snooker>,
) -> Option<String> {
    let [striker, opponent] = [view.frame.striker, view.frame.striker.other()]
        .map(|seat| &session.get_player_display_in(view, seat).name);
    Some(match event {
        Event::Chose(Choice::PassBack) => format!("{opponent} asks {striker} to play"),
        Event::Chose(Choice::Replace) => format!("{opponent} has the balls put back"),
        Event::Chose(Choice::PlayOn) => format!("{opponent} refuses a re-rack"),
        Event::Chose(Choice::BallInHand) => format!("{striker} takes the white in hand"),
        Event::RerackOffered => format!("{striker} offers a re-rack"),
        _ => return None,
    })
}

/// Describes the session's position, which `event` produced if it is given.
fn list_announcements(event: Option<&Event>, session: &Session<Snooker>) -> Vec<String> {
    let view = session.view();
    let (frame, striker) = (&view.frame, session.get_name(view.frame.striker));
    let is_stroke = matches!(event, Some(Event::Stroke(_)));
    if let Some(drill) = &view.options.drill {
        return drills::list_announcements(drill, view, is_stroke);
    }
    let call = view.call.filter(|call| {
        is_stroke && view.phase != Phase::AfterFoul && (call.foul.is_some() || call.break_total > 0)
    });
    let mut sentences = Vec::from_iter(call.map(|call| call.to_string()));
    match view.phase {
        // The panel shows the question to a person who has to answer it.
        _ if session.can_act() && get_question(session).is_some() => {}
        Phase::FrameOver(..) | Phase::MatchOver(..) => {
            sentences.extend(describe_frame_result(view, session))
        }
        Phase::AfterFoul => sentences.extend(view.call.map(|call| call.to_string())),
        Phase::AfterToss => {
            sentences.push(format!("the black is re-spotted, and {striker} wins the toss"))
        }
        Phase::RerackOffered => {
            sentences.extend(describe_choice(&Event::RerackOffered, view, session))
        }
        Phase::Stroke => {
            sentences.extend(match event {
                Some(event @ Event::Chose(_)) => describe_choice(event, view, session),
                _ if view.options.is_solo() => None,
                Some(Event::Stroke(_)) if frame.current_break > 0 => None,
                _ if view.before_stroke.is_none() && !view.is_black_respotted => {
                    Some(format!("{striker} to break"))
                }
                _ => Some(format!("{striker} to play")),
            });
            // An obstructed edge is a snooker by rule, but players do not call it one.
            let is_snookered =
                frame.is_snookered(&view.table) && !frame.has_full_ball_contact(&view.table);
            let notes = [
                (frame.is_warned(), "another miss loses the frame"),
                (frame.is_at_miss_limit(), "another miss gives the opponent the white in hand"),
                (frame.free_ball, "free ball"),
                (!frame.find_touching_balls(&view.table).is_empty(), "touching ball"),
                (!frame.free_ball && is_snookered, "snookered"),
                (frame.in_hand && session.can_act(), "the white is in hand: drag it, or press M"),
            ];
            sentences.extend(
                notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()),
            );
        }
    }
    sentences
}

/// Returns the ending of a present-tense verb whose subject is a side's name.
fn get_verb_suffix(view: &View) -> &'static str {
    if view.options.doubles { "" } else { "s" }
}

/// Returns `None` while the frame in `view` is in progress, and in a drill.
pub(super) fn describe_frame_result(view: &View, session: &Session<Snooker>) -> Option<String> {
    let (Phase::FrameOver(winner, end) | Phase::MatchOver(winner, end)) = view.phase else {
        return None;
    };
    let (name, loser) = (session.get_side_name(winner), session.get_side_name(winner.other()));
    let suffix = get_verb_suffix(view);
    let (high, low) = (view.frame.scores[winner], view.frame.scores[winner.other()]);
    let is_match_conceded = matches!(view.phase, Phase::MatchOver(..))
        && view.frames_won[winner] <= view.options.best_of / 2;
    Some(match end {
        _ if view.options.is_solo() => return None,
        FrameEnd::Points => format!("{name} win{suffix} the frame {high}–{low}"),
        FrameEnd::Conceded if is_match_conceded => format!("{loser} concede{suffix} the match"),
        FrameEnd::Conceded => format!("{loser} concede{suffix} at {low}–{high}"),
        FrameEnd::ThreeMisses => format!("{name} win{suffix} the frame, which {loser} {end}"),
    })
}

pub(super) fn summarize_result(session: &Session<Snooker>) -> ResultSummary {
    let view = session.view();
    let winner = if let Phase::MatchOver(winner, _) = view.phase { winner } else { Seat::First };
    let (frames, breaks) = (view.frames_won, view.highest_breaks);
    let mut sentences = Vec::from_iter(describe_frame_result(view, session));
    if view.options.best_of > 1 {
        sentences.push(format!("frames: {}–{}", frames[winner], frames[winner.other()]));
    }
    let best = if breaks[winner] >= breaks[winner.other()] { winner } else { winner.other() };
    if breaks[best] > 0 {
        sentences.push(format!(
            "highest break: {}, by {}",
            breaks[best],
            session.get_side_name(best)
        ));
    }
    ResultSummary {
        headline: format!("{} win{}", session.get_side_name(winner), get_verb_suffix(view)),
        summary: join_sentences(session, sentences),
        ..default()
    }
}

/// Describes the situation if the match awaits something other than a stroke.
pub(super) fn get_question(session: &Session<Snooker>) -> Option<String> {
    let view = session.view();
    let striker = session.get_name(view.frame.striker);
    match view.phase {
        Phase::Stroke | Phase::MatchOver(..) => None,
        Phase::AfterFoul => view.call.map(|call| call.to_string()),
        Phase::AfterToss => Some(format!(
            "the scores are level, so the black is re-spotted. {striker} wins the toss"
        )),
        Phase::RerackOffered => Some(format!("{striker} says that the frame is a stalemate")),
        Phase::FrameOver(..) => describe_frame_result(view, session),
    }
}
