//! The panel beside or under the board, and the welcome and ending over it.

use bevy::{math::FloatOrd, prelude::*};
use blocklink_core::{Board, CHAIN_MILLIS, Kind, Options, PICTURE_COUNT, Stage, View};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    paint::Painter,
    theme,
};

use super::{
    BlockLink,
    animation::Timeline,
    block,
    camera::BoardCamera,
    effects::LINK,
    forms::{add_preferences_form, format_time_limit},
    input::request_start,
    selection::Selection,
    sounds::COUNTDOWN_MILLIS,
};
use crate::{
    screens::Hud,
    session::{
        AnimationStatus, BoardStatus, GameContext, GameSystems, GameUpdate, PanelPlacement, Session,
    },
    text_format::{format_count, format_duration, format_number},
};

/// A flat board that is at least this many times as wide as high has the panel under it.
const MIN_WIDE_ASPECT_RATIO: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<BlockLink>(),
        (
            update_panel_status.in_set(GameSystems::Animate),
            (show_panel, show_overlay).chain().in_set(GameSystems::Present),
        ),
    );
}

fn update_panel_status(mut session: ResMut<Session<BlockLink>>, mut status: ResMut<BoardStatus>) {
    let grid = session.view().board.grid();
    let [width, height, _] = grid.size().map(f32::from);
    let is_wide = grid.geometry().is_flat() && width >= MIN_WIDE_ASPECT_RATIO * height;
    status.panel_placement = if is_wide { PanelPlacement::Strip } else { PanelPlacement::Side };
    // The chain's gauge drains.
    if session.can_act() && session.view().chain_time_left(session.millis()) > 0 {
        session.report_animation(AnimationStatus::NonBlocking);
    }
}

fn show_panel(
    mut context: GameContext<BlockLink>,
    mut hud: Hud,
    mut camera: ResMut<BoardCamera>,
    selection: Res<Selection>,
    status: Res<BoardStatus>,
) {
    hud.fill_panel(|ui| match status.panel_placement {
        PanelPlacement::Side => add_side_panel(ui, &mut context, &mut camera, &selection),
        PanelPlacement::Below | PanelPlacement::Strip => add_strip(ui, &context),
    });
}

fn add_strip(ui: &mut Ui, context: &GameContext<BlockLink>) {
    let view = context.view();
    let field = column(0.0).fill_remaining();
    ui.add_container(row(24.0).fill_remaining(), |ui| {
        ui.add_container(field.clone(), |ui| add_clock(ui, context));
        ui.add_container(field.clone(), |ui| {
            ui.add_statistic("Score", format_number(view.score.into()))
        });
        ui.add_container(field.clone(), |ui| ui.add_statistic("Pairs left", view.board.pairs()));
        ui.add_container(Node { flex_grow: 1.3, ..column(6.0).fill_remaining() }, |ui| {
            add_chain_and_hints(ui, view, context.millis());
        });
    });
}

fn add_side_panel(
    ui: &mut Ui,
    context: &mut GameContext<BlockLink>,
    camera: &mut BoardCamera,
    selection: &Selection,
) {
    let view = context.view();
    ui.add_container(column(0.0), |ui| {
        ui.add_text(TextStyle::Caption, "Level");
        ui.add_text(TextStyle::Strong, &context.config().variant);
    });
    add_clock(ui, context);
    ui.add_container(row(8.0), |ui| {
        ui.add_container(Node { flex_grow: 1.5, ..column(0.0).fill_remaining() }, |ui| {
            ui.add_statistic("Score", format_number(view.score.into()));
        });
        ui.add_container(column(0.0).fill_remaining(), |ui| {
            ui.add_statistic("Pairs left", view.board.pairs());
        });
    });
    if context.status().outcome().is_some() {
        return;
    }

    add_chain_and_hints(ui, view, context.millis());
    let selected_kind = selection.selected_cell.and_then(|cell| view.board.kind(cell));
    ui.add_canvas(Node { min_height: px(90), ..Node::default().fill_remaining() }, |painter| {
        draw_pair_counts(painter, &context.record().setup().board, &view.board, selected_kind);
    });
    let is_flat = camera.orbit.is_flat();
    let advice = match () {
        _ if view.options.penalty && !context.is_replay() => "A wrong link adds a pair.",
        _ if is_flat => "Lines stay flat on the board.",
        _ if context.is_replay() => "Drag to turn.",
        _ if context.surface.is_focus_visible => "E and Q go in and out.",
        _ => "Click two alike. Drag to turn.",
    };
    if camera.orbit.is_spread() {
        let mut layer_number = camera.orbit.target.gap_layer as i8 + 1;
        if ui.add_number_field("Layer", &mut layer_number, 1..=camera.orbit.gap_count()) {
            camera.orbit.set_gap_layer(layer_number - 1);
        }
    } else {
        ui.add_text(TextStyle::Caption, advice);
    }
    ui.add_container(row(8.0), |ui| {
        let spread = Button::new("Spread").selected(camera.orbit.is_spread());
        if camera.orbit.gap_count() > 0 && ui.add_button(spread.fill_remaining()) {
            camera.orbit.toggle_spread();
        }
        if ui.add_button(Button::new("Reset view").fill_remaining()) {
            camera.orbit.reset_view();
        }
    });
    add_preferences_form(ui, &mut context.choices.preferences);
}

fn add_chain_and_hints(ui: &mut Ui, view: &View, millis: u64) {
    let chain_millis = view.chain_time_left(millis);
    ui.add_container(column(5.0), |ui| {
        ui.add_labeled_value("Chain", if chain_millis > 0 { view.chain } else { 0 });
        add_gauge(ui, chain_millis as f32 / CHAIN_MILLIS as f32, ui.theme[theme::ACCENT]);
    });
    let hint_count = view.hints_left.map_or("Unlimited".into(), |count| count.to_string());
    ui.add_labeled_value("Hints left", hint_count);
}

fn add_clock(ui: &mut Ui, context: &GameContext<BlockLink>) {
    let (view, millis) = (context.view(), context.millis());
    let will_relax =
        view.stage == Stage::Welcome && context.preferences().relaxed && !context.is_replay();
    let Some((remaining_millis, limit_seconds)) =
        view.time_left(millis).zip(view.options.seconds).filter(|_| !will_relax)
    else {
        return ui.add_statistic("Time", format_duration(view.elapsed(millis)));
    };
    let [text_color, gauge_color] = match remaining_millis <= COUNTDOWN_MILLIS {
        true => [ui.theme[theme::WARNING]; 2],
        false => [ui.theme[theme::TEXT], ui.theme[theme::BRASS]],
    };
    ui.add_container(column(0.0), |ui| {
        ui.add_text(TextStyle::Caption, "Time left");
        let text = format_duration(remaining_millis.next_multiple_of(1000));
        ui.add_colored_text(TextStyle::LargeNumber, text, text_color);
        add_gauge(ui, remaining_millis as f32 / 1000.0 / limit_seconds as f32, gauge_color);
    });
}

fn add_gauge(ui: &mut Ui, fraction: f32, color: Color) {
    ui.add_canvas(fixed_height(6.0), |painter| {
        let bounds = painter.bounds();
        painter.fill_rect(bounds, 3.0, painter.theme.get_neutral_color(0.12));
        if fraction > 0.0 {
            let filled = Rect::from_corners(bounds.min, bounds.max * vec2(fraction, 1.0));
            painter.fill_rect(filled, 3.0, color);
        }
    });
}

/// Draws each picture of `dealt_board`, with the number of its pairs on `board`.
fn draw_pair_counts(
    painter: &mut Painter,
    dealt_board: &Board,
    board: &Board,
    selected: Option<Kind>,
) {
    let kinds: Vec<Kind> =
        (0..PICTURE_COUNT).map(Kind).filter(|&kind| dealt_board.count(kind) > 0).collect();
    let size = painter.bounds().size();
    let compute_side = |column_count: usize| {
        (size.x / column_count as f32).min(size.y / kinds.len().div_ceil(column_count) as f32)
    };
    let column_count =
        (4..=8).rev().max_by_key(|&count| FloatOrd(compute_side(count))).unwrap_or(4);
    let side = compute_side(column_count);
    let tiles: Vec<_> = (kinds.iter().enumerate())
        .map(|(index, &kind)| {
            let grid_position = vec2((index % column_count) as f32, (index / column_count) as f32);
            let center = (grid_position + 0.5) * vec2(size.x / column_count as f32, side);
            (kind, board.count(kind) / 2, Rect::from_center_size(center, Vec2::splat(0.88 * side)))
        })
        .collect();
    // Layer by layer, which takes four draw calls in all.
    for &(kind, pair_count, tile) in &tiles {
        let color = match pair_count {
            0 => painter.theme.get_neutral_color(0.07),
            _ => theme::mix_colors(block::get_hue(kind), Color::WHITE, 0.62),
        };
        painter.fill_rect(tile, 0.16 * side, color);
        if selected == Some(kind) {
            painter.stroke_rect(
                tile.inflate(0.06 * side),
                0.2 * side,
                0.09 * side,
                painter.theme[LINK],
            );
        }
    }
    for &(kind, pair_count, tile) in &tiles {
        painter.with_opacity(if pair_count > 0 { 1.0 } else { 0.08 }, |painter| {
            painter.draw_image(block::get_image_name(kind), tile.inflate(-0.09 * side));
        });
    }
    let font_size = (0.27 * side).max(10.5);
    let badges = (tiles.iter())
        .filter(|&&(_, pair_count, _)| pair_count > 0 && side > 26.0)
        .map(|&(_, pair_count, tile)| (pair_count, tile.max - 0.12 * side));
    for (_, center) in badges.clone() {
        painter.fill_circle(center, 0.72 * font_size, painter.theme[theme::PANEL]);
    }
    for (pair_count, center) in badges {
        painter.draw_text(&pair_count.to_string(), center, font_size, painter.theme[theme::TEXT]);
    }
}

fn show_overlay(mut context: GameContext<BlockLink>, mut hud: Hud, timeline: Res<Timeline>) {
    if context.view().stage == Stage::Welcome && context.can_act() {
        hud.fill_overlay(|ui| add_welcome(ui, &mut context));
    } else if timeline.ending_age.is_some_and(|age| age > 0.3) {
        hud.fill_overlay(|ui| add_ending(ui, context.view()));
    }
}

fn describe_goal(options: &Options, board: &Board) -> String {
    let pairs = format_count(board.pairs() as u64, "pair");
    let pictures = format_count(options.kinds.into(), "picture");
    let limit = (options.seconds)
        .map_or("at your own pace".into(), |seconds| format!("in {}", format_time_limit(seconds)));
    let geometry = board.grid().geometry();
    let rules = [
        (geometry.is_flat(), " Lines stay flat on the board."),
        (geometry.has_gravity(), " Blocks fall."),
        (options.auto_rotate && !geometry.is_flat(), " The blocks turn by themselves."),
        (!options.keyboard_rotation && !geometry.is_flat(), " Keys do not turn them."),
        (options.penalty, " A wrong link adds a pair."),
    ];
    let rules: String =
        rules.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect();
    format!("Link {pairs} of {pictures} {limit}.{rules}")
}

fn add_welcome(ui: &mut Ui, context: &mut GameContext<BlockLink>) {
    let (options, relaxed_options) = (&context.view().options, context.view().options.relaxed());
    let can_relax = *options != relaxed_options;
    let relaxed_label = match options.seconds.is_none() && options.hints.is_some() {
        true if !options.penalty => "Relaxed: unlimited hints, no high score",
        _ => "Relaxed: no clock, penalty or high score",
    };
    let options = if context.preferences().relaxed { &relaxed_options } else { options };
    let goal = describe_goal(options, &context.view().board);
    let node = Node {
        justify_content: JustifyContent::End,
        align_items: AlignItems::Center,
        ..column(0.0).cover_parent().with_padding(18.0)
    };
    ui.add_passthrough_container(node, |ui| {
        let node = column(8.0).with_width(440.0).with_padding(18.0);
        ui.add_panel(node, ui.theme[theme::PANEL], ui.theme[theme::BRASS], |ui| {
            ui.add_colored_text(
                TextStyle::Title,
                &context.config().variant,
                ui.theme[theme::ACCENT],
            );
            ui.add_text(TextStyle::Body, goal);
            if can_relax {
                ui.add_toggle(relaxed_label, &mut context.choices.preferences.relaxed);
            }
            if ui.add_button(Button::new("Start").with_icon("play").primary(true)) {
                request_start(context);
            }
        });
    });
}

fn add_ending(ui: &mut Ui, view: &View) {
    let is_cleared = view.stage == Stage::Cleared;
    let node = Node {
        top: percent(if is_cleared { 56 } else { 36 }),
        height: Val::Auto,
        align_items: AlignItems::Center,
        ..column(8.0).cover_parent()
    };
    ui.add_passthrough_container(node, |ui| {
        let banner = if is_cleared { "Level cleared" } else { "Game over" };
        ui.add_colored_text(TextStyle::Banner, banner, ui.theme[theme::ACCENT]);
        let node = column(4.0).with_width(260.0).with_padding(14.0);
        ui.add_panel(node, ui.theme[theme::PANEL], ui.theme.get_neutral_color(0.2), |ui| {
            ui.add_labeled_value("Longest chain", view.best_chain);
            if !is_cleared {
                ui.add_labeled_value("Pairs left", view.board.pairs());
            } else if view.options.seconds.is_some() {
                ui.add_labeled_value("Time bonus", format_number(view.time_bonus.into()));
            }
            ui.add_labeled_value("Score", format_number(view.score.into()));
        });
    });
}
