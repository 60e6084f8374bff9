//! What lies over the board: the tool buttons, and the cue view's surface and details.

use bevy::prelude::*;
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
};

use snooker_core::Action;

use super::{
    HudState,
    cue_controls::{SurfaceGesture, get_visible_prediction},
    report::{self, Report},
};
use crate::{
    games::snooker::{
        art,
        coach::Advice,
        cue::get_pull,
        cue_view,
        forms::CueViewMode,
        guides::{cycle_guide_level, get_guide_level},
        input::{Controls, ZOOM_STEP, find_last_stroke},
    },
    screens::Hud,
};

/// The rotation of the aim for each UI unit of a horizontal drag in the cue view. A fast drag adds
/// up to [`MAX_ACCELERATION`] times as much.
const DEGREES_PER_UNIT: f64 = 0.01;
const MAX_ACCELERATION: f64 = 20.0;

fn position_node(area: Rect, node: Node) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: px(area.min.x),
        top: px(area.min.y),
        width: px(area.width()),
        height: px(area.height()),
        ..node
    }
}

pub(super) fn show_tools(
    mut controls: Controls,
    mut hud: Hud,
    mut state: ResMut<HudState>,
    advice: Res<Advice>,
    report: Res<Report>,
) {
    let layout = *controls.layout;
    hud.fill_overlay(|ui| {
        if let Some(area) = layout.cue_view {
            read_cue_view(ui, &mut controls, &mut state);
            ui.add_surface(
                cue_view::SURFACE,
                "View down the cue: drag to aim",
                position_node(area, default()),
                |_| {},
            );
        }
        if let Some(area) = layout.details {
            add_details(ui, &controls, &report, area);
        }
        let node =
            if layout.tools.height() > layout.tools.width() { column(2.0) } else { row(2.0) };
        ui.add_passthrough_container(position_node(layout.tools, node), |ui| {
            add_tool_buttons(ui, &mut controls)
        });

        // The buttons lie on the main view, because they would cover most of an inset.
        let is_cue_view_main = controls.context.preferences().cue_view == CueViewMode::Full;
        let frame = layout
            .cue_view
            .filter(|_| is_cue_view_main)
            .unwrap_or(controls.viewport.get_covered_frame());
        let area = Rect::new(frame.min.x, frame.max.y - 40.0, frame.max.x, frame.max.y);
        ui.add_passthrough_container(position_node(area, row(0.0)), |ui| {
            let create_half = || row(0.0).fill_remaining().center_children();
            ui.add_passthrough_container(create_half(), |ui| {
                let button =
                    Button::new("Set the cue (H)").with_icon("hint").enabled(controls.can_aim());
                if advice.is_some() && !controls.state.is_arranging && ui.add_button(button) {
                    advice.apply_to_cue(&mut controls.cue, controls.context.view());
                }
            });
            ui.add_passthrough_container(create_half(), |ui| add_swap_button(ui, &mut controls));
        });
        if controls.state.is_report_open {
            controls.state.is_report_open =
                !report::add_report_dialog(ui, &controls.context, &report);
        }
    });
}

/// Lets a side in doubles choose its order of play.
fn add_swap_button(ui: &mut Ui, controls: &mut Controls) {
    let view = controls.context.view();
    if view.can_swap_partners()
        && controls.can_aim()
        && let Some(partner) = controls.context.get_partner_display_in(view, view.frame.striker)
        && ui.add_button(Button::new(&format!("Let {} play first", partner.name)).with_id("swap"))
    {
        controls.context.request_action(Action::SwapPartners);
    }
}

fn add_tool_buttons(ui: &mut Ui, controls: &mut Controls) {
    let can_aim = controls.can_aim();
    let lock = Button::from_icon("lock", "Lock the aim (click the table)").without_tab_stop();
    controls.cue.is_locked ^=
        ui.add_button(lock.selected(can_aim && controls.cue.is_locked).enabled(can_aim));
    if ui.add_button(
        Button::from_icon("zoom-in", "Zoom in (+)").enabled(controls.viewport.can_zoom_in()),
    ) {
        controls.zoom_on_aim(ZOOM_STEP);
    }
    if ui.add_button(
        Button::from_icon("zoom-out", "Zoom out (-)").enabled(controls.viewport.is_zoomed()),
    ) {
        controls.zoom_on_aim(1.0 / ZOOM_STEP);
    }
    let label =
        format!("Cue view: {} (V)", controls.context.preferences().cue_view.name().to_lowercase());
    if ui.add_button(Button::from_icon("cue-view", &label).with_id("cue-view")) {
        controls.cycle_cue_view();
    }
    let label = format!("Guides: {} (G)", get_guide_level(&controls.context).name().to_lowercase());
    if ui.add_button(Button::from_icon("guides", &label).with_id("guides")) {
        cycle_guide_level(&mut controls.context);
    }
    let can_repeat =
        find_last_stroke(&controls.context).is_some() && !controls.animation.is_rolling();
    if ui.add_button(Button::from_icon("replay", "See the last shot again (R)").enabled(can_repeat))
    {
        controls.repeat_last_shot();
    }
    if ui.add_button(Button::from_icon("log", "Referee's log and statistics (L)")) {
        controls.state.is_report_open = true;
        // The report is computed in the next frame.
        ui.request_redraw();
    }
}

fn read_cue_view(ui: &Ui, controls: &mut Controls, state: &mut HudState) {
    for gesture in state.read_gestures(ui, cue_view::SURFACE) {
        match gesture {
            SurfaceGesture::Key(press) => controls.handle_key(&press),
            SurfaceGesture::Drag { delta: None, .. } => _ = controls.animation.fast_forward(),
            _ if !controls.can_aim() => {}
            SurfaceGesture::Drag { delta: Some(delta), .. } => {
                let distance = f64::from(delta.x);
                let acceleration = (distance.abs() / 4.0).clamp(1.0, MAX_ACCELERATION);
                controls.cue.rotate_aim(-distance * acceleration * DEGREES_PER_UNIT);
            }
            SurfaceGesture::Scroll(notches) => {
                let pull = get_pull(&controls.cue.stroke.strike);
                controls.cue.set_pull(pull + 0.02 * f64::from(notches));
            }
            SurfaceGesture::Reset => {}
        }
    }
}

/// Adds the contact picture and the referee's latest calls.
fn add_details(ui: &mut Ui, controls: &Controls, report: &Report, area: Rect) {
    let is_column = area.height() > 0.6 * area.width();
    let (node, contact_size) = if is_column {
        (column(8.0), vec2(area.width(), 0.4 * area.height()))
    } else {
        (row(10.0).stretch_children(), vec2(0.38 * area.width(), area.height()))
    };
    ui.add_container(position_node(area, node), |ui| {
        ui.add_canvas(fixed_size(contact_size.x, contact_size.y), |painter| {
            art::draw_contact(painter, get_visible_prediction(controls))
        });
        ui.add_card(
            Node { overflow: Overflow::clip(), ..column(3.0).fill_remaining().with_padding(10.0) },
            |ui| {
                ui.add_text(TextStyle::Strong, "Referee");
                report.add_latest_calls(ui, 3);
            },
        );
    });
}
