use alloc::{format, string::String, vec::Vec};
use core::iter;

use game_core::{Rules, Seat};

use super::{format_point, get_colour};
use crate::{Dice, Ending, Event, MatFile, Match, OFF, Phase, Setup, Step, Variant};

impl MatFile {
    /// Returns the match in GNU Backgammon's SGF format. The first seat is White.
    pub fn to_sgf(&self) -> String {
        let mut text = String::new();
        let mut game_start = self.initial_state.clone();
        let mut nodes = String::new();
        let initial_setup = *self.setup();
        let default_setup = Setup::from(initial_setup.options);
        if (initial_setup.checkers, initial_setup.cube, initial_setup.phase)
            != (default_setup.checkers, default_setup.cube, default_setup.phase)
        {
            nodes += &format_position(&initial_setup);
        }
        for (mut state, event) in self.transitions() {
            let before = *state.now();
            let colour = get_colour(state.status().turn().unwrap_or(Seat::First));
            // GNU Backgammon needs the take that a roll after a beaver implies.
            if before.is_beavered && matches!(event, Event::Rolled(_)) {
                nodes += &format!("\n;{colour}[take]");
            }
            nodes += &match (event, before.phase) {
                (Event::Moved(steps) | Event::MovedIllegally(steps), Phase::Move(seat, dice)) => {
                    format_turn(seat, dice, steps)
                }
                (Event::Accepted | Event::Awarded { .. }, Phase::Move(seat, dice)) => {
                    format_dice(seat, dice)
                }
                (Event::Doubled | Event::Beavered | Event::Raccooned, _) => {
                    format!("\n;{colour}[double]")
                }
                (Event::Took, _) => format!("\n;{colour}[take]"),
                (Event::Dropped, _) => format!("\n;{colour}[drop]"),
                (Event::Edited(setup), _) => format_position(setup),
                _ => String::new(),
            };
            if *event == Event::NextGame {
                text += &self.format_game(&game_start, &core::mem::take(&mut nodes), &before);
                state.apply(event).expect("the events were validated");
                game_start = state;
            }
        }
        let now = self.final_state.now();
        if let (Phase::Move(seat, dice), Some(Event::Opened(_) | Event::Rolled(_))) =
            (now.phase, self.events.last())
        {
            nodes += &format_dice(seat, dice);
        }
        text + &self.format_game(&game_start, &nodes, now)
    }

    fn format_game(&self, start: &Match, nodes: &str, end: &Setup) -> String {
        let Setup { options, score, crawford_game, .. } = *start.now();
        let rules = [
            (!options.cube, "NoCube"),
            (options.crawford && !options.is_money(), "Crawford"),
            (crawford_game, "CrawfordGame"),
            (options.uses_jacoby(), "Jacoby"),
            (options.variant == Variant::Nackgammon, "Nackgammon"),
        ];
        let rules: Vec<_> = rules.iter().filter(|rule| rule.0).map(|rule| rule.1).collect();
        let mut root = format!(
            "(;FF[4]GM[6]CA[UTF-8]AP[Parlour:{}]MI[length:{}][game:{}][ws:{}][bs:{}]PW[{}]PB[{}]",
            env!("CARGO_PKG_VERSION"),
            options.length.points().unwrap_or(0),
            start.game_number() - 1,
            score.first,
            score.second,
            escape(&self.names.first),
            escape(&self.names.second),
        );
        root.extend(self.date.map(|date| format!("DT[{date}]")));
        if !rules.is_empty() {
            root += &format!("RU[{}]", rules.join(":"));
        }
        if let Phase::Ended(result) = end.phase {
            let suffix =
                if matches!(result.ending, Ending::Resigned | Ending::Awarded) { "R" } else { "" };
            root += &format!("RE[{}+{}{suffix}]", get_colour(result.winner), result.points);
        }
        format!("{root}{nodes})\n")
    }
}

fn escape(text: &str) -> String {
    text.replace(char::is_control, " ").replace('\\', "\\\\").replace(']', "\\]")
}

fn format_turn(seat: Seat, dice: Dice, steps: &[Step]) -> String {
    let points = steps.iter().flat_map(|step| [step.from, step.to()]);
    let letters: String = points.map(|point| format_point(seat, point)).collect();
    format!("\n;{}[{}{}{letters}]", get_colour(seat), dice.high(), dice.low())
}

fn format_dice(seat: Seat, dice: Dice) -> String {
    format!("\n;PL[{}]DI[{}{}]", get_colour(seat), dice.high(), dice.low())
}

/// Formats the nodes that set the checkers, the cube and the turn.
fn format_position(setup: &Setup) -> String {
    let on_roll = setup.phase.on_roll().unwrap_or(Seat::First);
    let mut text = format!("\n;PL[{}]AE[a:y]", get_colour(on_roll));
    for seat in Seat::BOTH {
        text += &format!("A{}", get_colour(seat));
        for (point, count) in setup.checkers[seat].stacks().filter(|stack| stack.0 != OFF) {
            text.extend(iter::repeat_n(format!("[{}]", format_point(seat, point)), count.into()));
        }
    }
    let cube = setup.get_cube_before_offers();
    let owner = cube.owner.map_or("c".into(), |seat| get_colour(seat).to_ascii_lowercase());
    text += &format!("\n;CV[{}]\n;CP[{owner}]", cube.value);
    if let Phase::Move(seat, dice) = setup.phase {
        text += &format_dice(seat, dice);
    }
    let doublers = [on_roll, on_roll.other(), on_roll]
        .into_iter()
        .take(setup.count_pending_doubles() as usize);
    text.extend(doublers.map(|seat| format!("\n;{}[double]", get_colour(seat))));
    text
}
