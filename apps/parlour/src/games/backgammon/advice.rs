//! Widgets that show the engine's advice, for hints and for the study screens.

use backgammon_core::{
    Action, Match, Phase, Play, Position,
    ai::{Advice, Candidate, Chances, CubeAdvice, Severity},
};
use bevy::prelude::*;
use game_core::Playable;
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::descriptions::get_double_verb;
use crate::text_format::capitalize_first;

/// Formats `equity` with `digit_count` decimals and a sign, using a typographic minus.
pub fn format_equity(equity: f32, digit_count: usize) -> String {
    let magnitude = format!("{:.digit_count$}", equity.abs());
    match magnitude.trim_matches(['0', '.']) {
        "" => magnitude,
        _ if equity < 0.0 => format!("−{magnitude}"),
        _ => format!("+{magnitude}"),
    }
}

pub fn format_play(play: &Play) -> String {
    Some(play.to_string()).filter(|text| !text.is_empty()).unwrap_or_else(|| "No move".into())
}

pub fn get_severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Doubtful => "Doubtful",
        Severity::Mistake => "A mistake",
        Severity::Blunder => "A blunder",
    }
}

/// Returns a short phrase that names the best action in `advice`.
pub fn describe_best_action(advice: &Advice, game: &Match) -> String {
    let verb = get_double_verb(game.now());
    match (advice, advice.best_action(game)) {
        (Advice::Plays(plays), _) => format_play(&plays[0].play).to_lowercase(),
        (_, Action::Roll) if game.now().is_beavered => "take".into(),
        (Advice::Cube(cube), Action::Roll) if can_double(game) && cube.no_double > cube.drop => {
            format!("too good to {verb}: play on for a gammon")
        }
        (_, Action::Roll) if can_double(game) => {
            format!("roll without {}ing", verb.trim_end_matches('e'))
        }
        (_, Action::Double) => verb.into(),
        (_, Action::Take) => "take".into(),
        (_, Action::Drop) => "drop".into(),
        (_, Action::Beaver) => "beaver".into(),
        (_, Action::Raccoon) => "raccoon".into(),
        (_, Action::Accept) => "accept".into(),
        (_, Action::Reject) => "play on".into(),
        _ => "roll".into(),
    }
}

pub fn can_double(game: &Match) -> bool {
    game.now().phase.on_roll().is_some_and(|seat| game.check_double(seat).is_ok())
}

/// Which plays [`add_advice`] lists.
pub struct PlayList<'a> {
    pub max_count: usize,
    /// The result of the play that was made, which is listed even beyond `max_count`.
    pub played: Option<Position>,
    /// The index of the play whose arrows are on the board.
    pub selected_index: &'a mut usize,
}

/// Adds the alternatives in `game`, and the chances of the seat to act.
pub fn add_advice(ui: &mut Ui, advice: &Advice, game: &Match, list: PlayList) {
    ui.add_container(column(4.0), |ui| match advice {
        Advice::Plays(plays) => {
            for (index, candidate) in plays.iter().enumerate() {
                let is_played = Some(candidate.play.after()) == list.played;
                let best_equity = (index > 0).then(|| plays[0].equity);
                if (index < list.max_count || is_played)
                    && add_play_row(
                        ui,
                        candidate,
                        best_equity,
                        index == *list.selected_index,
                        is_played,
                    )
                {
                    *list.selected_index = index;
                }
            }
            add_chances(ui, plays.get(*list.selected_index).unwrap_or(&plays[0]).chances);
        }
        Advice::Cube(cube) => add_cube_advice(ui, cube, game),
        Advice::Resignation { offered, playing_on } => {
            add_equity_rows(
                ui,
                &[("Accept", *offered), ("Play on", *playing_on)],
                usize::from(offered < playing_on),
            );
        }
    });
}

/// The best play shows its equity, and the others their difference from `best_equity`.
fn add_play_row(
    ui: &mut Ui,
    candidate: &Candidate,
    best_equity: Option<f32>,
    is_selected: bool,
    is_played: bool,
) -> bool {
    let notation = format_play(&candidate.play);
    let equity = match best_equity {
        Some(best_equity) => {
            format!("({})", format_equity((candidate.equity - best_equity).min(0.0), 3))
        }
        None => format_equity(candidate.equity, 3),
    };
    let node = Node { min_height: px(30), padding: UiRect::axes(px(8), px(3)), ..row(6.0) };
    ui.add_custom_button(
        Button::new(&notation).selected(is_selected).with_node(node),
        |ui, color| {
            ui.add_container(column(0.0).fill_remaining(), |ui| {
                let suffix = if is_played { " · played" } else { "" };
                ui.add_colored_text(TextStyle::Caption, format!("{notation}{suffix}"), color);
            });
            ui.add_container(Node { flex_shrink: 0.0, ..row(0.0) }, |ui| {
                ui.add_colored_text(TextStyle::Caption, equity, color)
            });
        },
    )
}

/// Lists the answers to the pending double, beaver or raccoon, with the answering side's equities.
pub fn list_cube_answers(cube: &CubeAdvice, game: &Match) -> Vec<(&'static str, Action, f32)> {
    let legal_actions = game.legal_actions().unwrap_or_default();
    let answers = if game.now().is_beavered {
        [
            ("Take", Action::Take, cube.no_double),
            ("Drop", Action::Drop, -0.5),
            ("Raccoon", Action::Raccoon, 2.0 * cube.no_double),
        ]
    } else {
        [
            ("Take", Action::Take, -cube.take),
            ("Drop", Action::Drop, -cube.drop),
            ("Beaver", Action::Beaver, -2.0 * cube.take),
        ]
    };
    answers.into_iter().filter(|(_, action, _)| legal_actions.contains(action)).collect()
}

/// The equities are those of the seat to act.
pub fn add_cube_advice(ui: &mut Ui, cube: &CubeAdvice, game: &Match) {
    let now = game.now();
    if now.count_pending_doubles() > 0 {
        let rows: Vec<_> = list_cube_answers(cube, game)
            .into_iter()
            .map(|(label, _, equity)| (label, equity))
            .collect();
        let best_index = (0..rows.len())
            .rev()
            .max_by(|&first, &second| rows[first].1.total_cmp(&rows[second].1));
        add_equity_rows(ui, &rows, best_index.unwrap_or(0));
    } else if can_double(game) {
        let verb = get_double_verb(now);
        let (answer, take) = cube
            .beaver
            .filter(|&beaver| beaver < cube.take)
            .map_or(("take", cube.take), |beaver| ("beaver", beaver));
        let labels = [format!("no {verb}"), format!("{verb}, {answer}"), format!("{verb}, pass")]
            .map(|label| capitalize_first(&label));
        let best_index = if cube.should_double() { 1 + usize::from(cube.drop <= take) } else { 0 };
        add_equity_rows(
            ui,
            &[(&labels[0], cube.no_double), (&labels[1], take), (&labels[2], cube.drop)],
            best_index,
        );
    } else {
        ui.add_labeled_value("Equity", format_equity(cube.no_double, 3));
    }
    add_chances(
        ui,
        if matches!(now.phase, Phase::Doubled(_)) { cube.chances.swapped() } else { cube.chances },
    );
}

fn add_equity_rows(ui: &mut Ui, rows: &[(&str, f32)], best_index: usize) {
    for (index, &(label, equity)) in rows.iter().enumerate() {
        let color =
            if index == best_index { ui.theme[theme::HINT] } else { ui.theme.get_muted_color() };
        ui.add_container(row(6.0), |ui| {
            ui.add_icon("check", 16.0, color.with_alpha(f32::from(index == best_index)));
            ui.add_colored_text(TextStyle::Body, label, color);
            ui.add_spacer();
            ui.add_colored_text(TextStyle::Body, format_equity(equity, 3), color);
        });
    }
}

/// Formats the chances of a win, a gammon and a backgammon as percentages.
pub fn format_chances(chances: Chances) -> [String; 3] {
    [chances.win, chances.win_gammon, chances.win_backgammon]
        .map(|chance| format!("{:.1}", 100.0 * chance.abs()))
}

fn add_chances(ui: &mut Ui, chances: Chances) {
    for (verb, side) in [("Win", chances), ("Lose", chances.swapped())] {
        let [total, gammon, backgammon] = format_chances(side);
        ui.add_text(TextStyle::Caption, format!("{verb} {total}% (G {gammon}%, BG {backgammon}%)"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_equity_that_rounds_to_zero_has_no_sign() {
        assert_eq!(
            [-0.0004, -0.0006, 10.0].map(|equity| format_equity(equity, 3)),
            ["0.000", "−0.001", "+10.000"]
        );
    }
}
