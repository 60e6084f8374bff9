//! The players, their scores and the ball on.

use bevy::prelude::*;
use game_core::Seat;
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme::{self, mix_colors},
};
use snooker_core::{Action, BallOn, BallSet, Colour, Drill, Phase, View};

use super::PANEL_HEIGHT;
use crate::{
    games::snooker::{
        Snooker, art,
        drills::{self, PersonalBests},
        input::Controls,
    },
    session::Session,
    text_format::{capitalize_first, format_count},
};

const CHIP_SIZE: f32 = 27.0;
const ROW_HEIGHT: f32 = PANEL_HEIGHT / 2.0;

fn is_frame_in_play(view: &View) -> bool {
    !matches!(view.phase, Phase::FrameOver(..) | Phase::MatchOver(..))
}

pub(super) fn add_scoreboard(
    ui: &mut Ui,
    controls: &mut Controls,
    view: &View,
    bests: &PersonalBests,
) {
    let min_width = px(if view.options.best_of > 1 || view.options.doubles { 262 } else { 236 });
    ui.add_container(
        Node {
            height: px(PANEL_HEIGHT),
            min_width,
            max_width: px(380),
            ..column(0.0).fill_remaining()
        },
        |ui| {
            add_player_row(ui, &controls.context, view, Seat::First);
            if let Some(drill) = &view.options.drill {
                add_drill_row(ui, drill, view, bests.get_score(&controls.context.config().variant));
            } else if view.options.practice {
                add_practice_buttons(ui, controls);
            } else {
                add_player_row(ui, &controls.context, view, Seat::Second);
            }
        },
    );
}

fn add_drill_row(ui: &mut Ui, drill: &Drill, view: &View, best: Option<u32>) {
    let best = best.map(|best| format!(" · best {best}")).unwrap_or_default();
    let text =
        format!("{} · target {}{best}", drills::describe_attempt(drill, view), drill.target());
    ui.add_container(
        Node { height: px(ROW_HEIGHT), padding: UiRect::left(px(6)), ..row(0.0) },
        |ui| {
            ui.add_colored_text(TextStyle::Caption, capitalize_first(&text), ui.theme[theme::TEXT]);
        },
    );
}

fn add_practice_buttons(ui: &mut Ui, Controls { context, state, .. }: &mut Controls) {
    let can_act = context.can_act();
    let create_button = |label, is_enabled: bool| {
        Button::new(label).enabled(can_act && is_enabled).with_node(Node {
            height: px(ROW_HEIGHT - 4.0),
            ..row(0.0).center_children().fill_remaining()
        })
    };
    ui.add_container(Node { height: px(ROW_HEIGHT), ..row(4.0) }, |ui| {
        if ui.add_button(create_button("Arrange", true).selected(state.is_arranging)) {
            (state.is_arranging, state.held_ball) = (!state.is_arranging, None);
            context.clear_status_message();
        }
        if state.is_arranging {
            let reds = context.view().frame.layout.balls() & BallSet::REDS;
            if ui.add_button(create_button("No reds", !reds.is_empty())) {
                reds.iter().for_each(|red| context.request_action(Action::Place(red, None)));
            }
        } else if ui.add_button(create_button("Retake", context.view().before_stroke.is_some())) {
            context.request_action(Action::Retake);
        }
        if ui.add_button(create_button("Rack", true)) {
            context.request_action(Action::Rack);
        }
    });
}

pub(super) fn add_ball_on(ui: &mut Ui, controls: &mut Controls, view: &View) {
    let (frame, is_in_play) = (&view.frame, is_frame_in_play(view));
    let has_stroke = controls.animation.is_rolling() || !controls.context.is_replay();
    let stroke = controls.animation.get_displayed_stroke(&controls.cue, view).stroke;
    let nominee = view.resolve_nominee(&stroke).ok().flatten().filter(|_| has_stroke);
    let candidates =
        if is_in_play { frame.nominable_balls() | frame.balls_on() } else { default() };
    let mut colours: Vec<_> = candidates.iter().map(|ball| ball.colour()).collect();
    colours.sort();
    colours.dedup();
    let title = match (frame.on, nominee) {
        _ if !is_in_play => "Frame over".into(),
        _ if colours.is_empty() => "No ball is on".into(),
        (BallOn::AnyColour, None) if controls.context.can_act() => "Nominate a colour".into(),
        (BallOn::AnyColour, Some(colour)) => format!("Ball on: {colour}"),
        (on, Some(colour)) if on.balls() != colour.balls() => {
            format!("Free ball: {colour} as {on}")
        }
        (on, _) if frame.free_ball => format!("On: {on}, or a free ball"),
        (on, _) => format!("Ball on: {on}"),
    };

    ui.add_container(column(2.0).with_width(7.0 * CHIP_SIZE + 2.0), |ui| {
        ui.add_text(TextStyle::Strong, title);
        ui.add_container(Node { height: px(CHIP_SIZE + 2.0), ..row(0.0) }, |ui| {
            for &colour in &colours {
                let label = format!("Nominate the {colour}");
                let button = Button::new(&label)
                    .flat(true)
                    .selected(nominee == Some(colour))
                    .enabled(controls.can_aim());
                if colours.len() == 1 {
                    add_chip(ui, colour);
                } else if ui.add_custom_button(
                    button.with_node(fixed_size(CHIP_SIZE, CHIP_SIZE + 2.0).center_children()),
                    |ui, _| add_chip(ui, colour),
                ) {
                    controls.toggle_nominee(colour);
                }
            }
        });
        if is_in_play && view.options.drill.is_none() {
            ui.add_text(
                TextStyle::Caption,
                format!("{} remaining", format_count(frame.points_remaining().into(), "point")),
            );
        }
    });
}

fn add_chip(ui: &mut Ui, colour: Colour) {
    ui.add_canvas(fixed_size(24.0, 24.0), |painter| {
        let center = painter.bounds().center();
        painter.fill_circle(center, 11.5, painter.theme.get_neutral_color(0.3));
        art::draw_display_ball(painter, colour, center, 11.0);
    });
}

/// Returns the most important remark about `seat`.
fn get_player_note(
    view: &View,
    seat: Seat,
    is_at_table: bool,
    partner: Option<&str>,
) -> Option<String> {
    let (frame, is_in_play) = (&view.frame, is_frame_in_play(view));
    let (snooker_count, highest_break) = (frame.snookers_needed(seat), view.highest_breaks[seat]);
    let lead = frame.scores[seat].saturating_sub(frame.scores[seat.other()]);
    let is_contested = is_in_play && !view.options.is_solo();
    Some(match () {
        _ if is_at_table && !view.choices().is_empty() => "To choose".into(),
        _ if is_at_table && !is_in_play => "Breaks next".into(),
        _ if view.options.drill.is_some() && frame.current_break == 0 => return None,
        _ if is_at_table && frame.current_break > 0 => format!("Break {}", frame.current_break),
        _ if is_contested && snooker_count > 0 => {
            format!("Needs {}", format_count(snooker_count.into(), "snooker"))
        }
        _ if let Some(partner) = partner => format!("With {partner}"),
        _ if is_contested && lead > 0 => format!("Ahead by {lead}"),
        _ if is_contested && is_at_table => "At the table".into(),
        _ if highest_break > 0 => format!("Highest break {highest_break}"),
        _ => return None,
    })
}

fn add_player_row(ui: &mut Ui, session: &Session<Snooker>, view: &View, seat: Seat) {
    let (display, accent, panel) = (
        session.get_player_display_in(view, seat),
        ui.theme[theme::ACCENT],
        ui.theme[theme::PANEL],
    );
    // A resignation over a network ends a match that is still in play in the view.
    let has_ended =
        !session.is_replay() && session.ending().is_some_and(|ending| ending.is_announced());
    let is_at_table = view.status().turn() == Some(seat) && !has_ended;
    let [fill, border] = [0.13, 0.6]
        .map(|factor| if is_at_table { mix_colors(panel, accent, factor) } else { Color::NONE });
    let node = Node {
        height: px(ROW_HEIGHT),
        padding: UiRect::new(px(4), px(9), px(0), px(0)),
        ..row(7.0)
    };
    ui.add_panel(node, fill, border, |ui| {
        display.add_portrait(
            ui,
            29.0,
            if is_at_table { accent } else { ui.theme.get_neutral_color(0.3) },
        );
        ui.add_container(
            Node { overflow: Overflow::clip_x(), ..column(0.0).fill_remaining() },
            |ui| {
                // The extra width keeps a long name on one line.
                ui.add_container(column(0.0).with_width(600.0), |ui| {
                    ui.add_text(TextStyle::Strong, &display.name);
                    let partner =
                        session.get_partner_display_in(view, seat).map(|partner| &*partner.name);
                    if let Some(note) = get_player_note(view, seat, is_at_table, partner) {
                        ui.add_container(Node { margin: UiRect::top(px(-3)), ..default() }, |ui| {
                            ui.add_text(TextStyle::Caption, note)
                        });
                    }
                });
            },
        );
        if view.options.best_of > 1 && !view.options.is_solo() {
            ui.add_container(column(0.0).center_children(), |ui| {
                ui.add_colored_text(TextStyle::Strong, view.frames_won[seat].to_string(), accent);
                ui.add_container(Node { margin: UiRect::top(px(-3)), ..default() }, |ui| {
                    ui.add_text(TextStyle::Caption, "won")
                });
            });
        }
        ui.add_container(
            Node { min_width: px(36), justify_content: JustifyContent::End, ..row(0.0) },
            |ui| {
                let score = if view.options.drill.is_some() {
                    view.drill_progress.score
                } else {
                    view.frame.scores[seat]
                };
                ui.add_text(TextStyle::LargeNumber, score.to_string());
            },
        );
    });
}
