//! The panel's controls for spin, elevation, power and fine aim.

use bevy::prelude::*;
use parlour_ui::{
    Button, KeyPress, SurfaceInput, Ui,
    layout::{NodeExt, column, fixed_height, fixed_size},
    paint::Painter,
    theme::{self, mix_colors},
};
use snooker_core::{Colour, ElevatedStroke, Strike, Stroke};

use super::{HudState, PANEL_HEIGHT};
use crate::games::snooker::{
    art::{self, Point, SPIN_PICKER_SIZE},
    coach::Advice,
    cue::{MAX_ELEVATION_DEGREES, describe_power, describe_spin, get_pull},
    forms::{CueViewMode, GuideLevel},
    guides::StrokePrediction,
    input::{Controls, FINE_AIM_DEGREES, TIP_STEP},
};

const SPIN_SURFACE: &str = "snooker-spin";
const ELEVATION_SURFACE: &str = "snooker-elevation";
const WHEEL_SURFACE: &str = "snooker-fine-aim";
const WHEEL_DEGREES_PER_UNIT: f64 = 0.005;
/// The white's center in the elevation control, about which the cue turns.
const ELEVATION_PIVOT: Vec2 = vec2(55.0, 55.0);
/// Narrower windows have no room for the contact picture in the panel.
const MIN_WIDTH_FOR_CONTACT: f32 = 1100.0;

/// What the pointer or the keyboard did on a surface of the HUD.
pub(super) enum SurfaceGesture {
    /// The left button was pressed at this position, or has moved there by `delta`.
    Drag {
        position: Vec2,
        delta: Option<Vec2>,
    },
    /// Another button was pressed.
    Reset,
    Scroll(f32),
    Key(KeyPress),
}

impl HudState {
    pub(super) fn read_gestures(&mut self, ui: &Ui, surface: &'static str) -> Vec<SurfaceGesture> {
        let to_gesture = |input| match (input, self.drag.filter(|(name, _)| *name == surface)) {
            (SurfaceInput::Pressed(position, MouseButton::Left), _) => {
                self.drag = Some((surface, position));
                Some(SurfaceGesture::Drag { position, delta: None })
            }
            (SurfaceInput::Moved(position), Some((_, previous))) => {
                self.drag = Some((surface, position));
                Some(SurfaceGesture::Drag { position, delta: Some(position - previous) })
            }
            (SurfaceInput::Released(..) | SurfaceInput::PointerLeft, Some(_)) => {
                self.drag.take().and(None)
            }
            (SurfaceInput::Pressed(..), _) => Some(SurfaceGesture::Reset),
            (SurfaceInput::Scrolled(_, notches), _) => Some(SurfaceGesture::Scroll(notches)),
            (SurfaceInput::KeyPressed(press), _) if ui.is_surface_focus_visible(surface) => {
                Some(SurfaceGesture::Key(press))
            }
            _ => None,
        };
        ui.get_surface_input(surface).into_iter().filter_map(to_gesture).collect()
    }
}

pub(super) fn add_cue_controls(
    ui: &mut Ui,
    controls: &mut Controls,
    state: &mut HudState,
    advice: &Advice,
) {
    read_spin_picker(ui, controls, state);
    read_elevation_control(ui, controls, state);
    read_wheel(ui, controls, state);
    let (can_aim, view) = (controls.can_aim(), controls.context.view());
    let displayed = controls.animation.get_displayed_stroke(&controls.cue, view);
    let ElevatedStroke { stroke, elevation } = displayed;
    let advised = Option::as_ref(advice).map(|(_, prediction)| prediction.stroke);

    if ui.window_size.x >= MIN_WIDTH_FOR_CONTACT
        && controls.context.preferences().cue_view == CueViewMode::Off
    {
        ui.add_canvas(fixed_size(96.0, PANEL_HEIGHT - 8.0), |painter| {
            art::draw_contact(painter, get_visible_prediction(controls))
        });
    }
    // Fitting the lowest tip and a level cue gives the limits that obstructions impose.
    let fit = |tip, elevation| {
        let stroke = Stroke { strike: Strike { tip, ..stroke.strike }, ..stroke };
        view.fit_cue(&ElevatedStroke { stroke, elevation }).ok().filter(|_| can_aim)
    };
    let lowest_tip = fit(Point::new(0.0, -Strike::MAX_TIP), controls.cue.elevation)
        .map(|fitted| fitted.stroke.strike.tip.y);
    let min_elevation = fit(stroke.strike.tip, 0.0).map_or(0.0, |fitted| fitted.elevation);

    let (label, has_focus) = (
        format!("Spin: {}", describe_spin(stroke.strike.tip)),
        ui.is_surface_focus_visible(SPIN_SURFACE),
    );
    ui.add_surface(
        SPIN_SURFACE,
        &label,
        fixed_size(SPIN_PICKER_SIZE, SPIN_PICKER_SIZE),
        |painter| {
            art::draw_spin_picker(
                painter,
                stroke.strike.tip,
                advised.map(|advised| advised.stroke.strike.tip),
                lowest_tip,
            );
            if has_focus {
                painter.stroke_circle(
                    painter.bounds().center(),
                    SPIN_PICKER_SIZE / 2.0,
                    2.0,
                    painter.theme[theme::TEXT],
                );
            }
        },
    );
    let (label, has_focus) = (
        format!("Cue elevation: {:.0}°", elevation.to_degrees()),
        ui.is_surface_focus_visible(ELEVATION_SURFACE),
    );
    ui.add_surface(ELEVATION_SURFACE, &label, fixed_size(70.0, 68.0), |painter| {
        draw_control_plate(painter, has_focus);
        draw_elevation(
            painter,
            elevation as f32,
            min_elevation as f32,
            advised.map(|advised| advised.elevation as f32),
        );
    });

    let power_text = describe_power(&view.table, &stroke.strike);
    ui.add_container(Node { flex_grow: 0.9, ..column(0.0).fill_remaining() }, |ui| {
        let mut percent = 100.0 * get_pull(&stroke.strike) as f32;
        if ui.add_slider("Power", &mut percent, 0.0..=100.0, 1.0, &power_text) && can_aim {
            controls.cue.set_pull(f64::from(percent) / 100.0);
        }
        let has_focus = ui.is_surface_focus_visible(WHEEL_SURFACE);
        ui.add_surface(WHEEL_SURFACE, "Fine aim", fixed_height(23.0), |painter| {
            draw_control_plate(painter, has_focus);
            draw_wheel(painter, stroke.strike.aim);
        });
    });

    let button = match (controls.animation.is_rolling(), controls.animation.is_fast_forward()) {
        (false, _) => Button::new("Strike")
            .with_icon("cue")
            .primary(true)
            .enabled(can_aim && !controls.animation.has_just_stopped()),
        (true, false) => Button::new("Faster").with_icon("faster"),
        (true, true) => Button::new("Skip").with_icon("last"),
    };
    let node = Node { height: px(60), ..column(2.0).with_width(76.0).center_children() };
    if ui.add_button(button.with_id("strike").with_node(node)) && !controls.animation.fast_forward()
    {
        controls.request_stroke();
    }
}

/// Returns the prediction of the stroke that is being aimed, unless the guides are off.
pub(super) fn get_visible_prediction<'a>(controls: &'a Controls) -> Option<&'a StrokePrediction> {
    let has_guides = controls.context.preferences().guides != GuideLevel::Off;
    Option::as_ref(&controls.prediction).filter(|_| has_guides && !controls.context.is_replay())
}

fn read_spin_picker(ui: &Ui, controls: &mut Controls, state: &mut HudState) {
    for gesture in state.read_gestures(ui, SPIN_SURFACE) {
        let tip = match gesture {
            SurfaceGesture::Drag { position, .. } => art::get_picked_tip(position),
            SurfaceGesture::Reset => Point::ZERO,
            SurfaceGesture::Key(press) if let Some(step) = press.to_direction() => {
                controls.cue.stroke.strike.tip
                    + Point::new(step.x.into(), (-step.y).into()) * TIP_STEP
            }
            SurfaceGesture::Key(press) => {
                controls.handle_key(&press);
                continue;
            }
            SurfaceGesture::Scroll(_) => continue,
        };
        if controls.can_aim() {
            controls.cue.set_tip(tip);
        }
    }
}

fn read_elevation_control(ui: &Ui, controls: &mut Controls, state: &mut HudState) {
    for gesture in state.read_gestures(ui, ELEVATION_SURFACE) {
        let current_degrees = controls.cue.elevation.to_degrees();
        let degrees = match gesture {
            // The first few degrees snap to level, which is the most common setting.
            SurfaceGesture::Drag { position, .. } => {
                match f64::from((ELEVATION_PIVOT - position).to_angle().to_degrees()) {
                    ..4.0 => 0.0,
                    degrees => degrees,
                }
            }
            SurfaceGesture::Reset => 0.0,
            SurfaceGesture::Scroll(notches) => current_degrees + f64::from(notches),
            SurfaceGesture::Key(press) if let Some(step) = press.to_direction() => {
                current_degrees + f64::from(step.x - step.y)
            }
            SurfaceGesture::Key(press) => {
                controls.handle_key(&press);
                continue;
            }
        };
        if controls.can_aim() {
            controls.cue.set_elevation_degrees(degrees);
        }
    }
}

fn read_wheel(ui: &Ui, controls: &mut Controls, state: &mut HudState) {
    for gesture in state.read_gestures(ui, WHEEL_SURFACE) {
        match gesture {
            SurfaceGesture::Key(press) => controls.handle_key(&KeyPress { shift: true, ..press }),
            _ if !controls.can_aim() => {}
            SurfaceGesture::Drag { delta: Some(delta), .. } => {
                controls.cue.rotate_aim(f64::from(-delta.x) * WHEEL_DEGREES_PER_UNIT)
            }
            SurfaceGesture::Scroll(notches) => {
                controls.cue.rotate_aim(f64::from(notches) * FINE_AIM_DEGREES)
            }
            SurfaceGesture::Drag { .. } | SurfaceGesture::Reset => {}
        }
    }
}

fn draw_control_plate(painter: &mut Painter, has_focus: bool) {
    let (bounds, theme) = (painter.bounds(), painter.theme);
    painter.fill_gradient(
        bounds,
        8.0,
        theme.get_neutral_color(0.16),
        theme.get_neutral_color(0.05),
    );
    let (width, color) =
        if has_focus { (2.0, theme[theme::TEXT]) } else { (1.0, theme.get_neutral_color(0.2)) };
    painter.stroke_rect(bounds, 8.0, width, color);
}

/// Draws the white and the cue from the side. The scale below `min_elevation` is out of reach.
fn draw_elevation(painter: &mut Painter, elevation: f32, min_elevation: f32, advised: Option<f32>) {
    let theme = painter.theme;
    let get_point =
        |angle: f32, distance: f32| ELEVATION_PIVOT - Vec2::from_angle(angle) * distance;
    painter.draw_line(vec2(6.0, 63.0), vec2(64.0, 63.0), 2.0, theme[art::CLOTH]);
    for degrees in (0..=MAX_ELEVATION_DEGREES as u8).step_by(15) {
        let angle = f32::from(degrees).to_radians();
        let color = if angle < min_elevation {
            theme[theme::WARNING]
        } else {
            theme.get_neutral_color(0.4)
        };
        painter.draw_line(get_point(angle, 45.0), get_point(angle, 49.0), 1.4, color);
    }
    if let Some(angle) = advised {
        painter.fill_circle(get_point(angle, 47.0), 3.5, theme[theme::HINT]);
    }
    art::draw_display_ball(painter, Colour::White, ELEVATION_PIVOT, 7.0);
    painter.draw_line(
        get_point(elevation, 10.0),
        get_point(elevation, 42.0),
        3.2,
        theme::color_from_hex(0xd9b27a),
    );
    let color = if elevation > 0.0 { theme[theme::ACCENT] } else { theme.get_muted_color() };
    painter.draw_text(&format!("{:.0}°", elevation.to_degrees()), vec2(16.0, 11.0), 11.5, color);
}

/// Draws the ridges of a wheel that turns with `aim`.
fn draw_wheel(painter: &mut Painter, aim: f64) {
    const RIDGE_SPACING: f32 = 9.0;
    let (bounds, theme) = (painter.bounds(), painter.theme);
    let phase =
        (-aim.to_degrees() / WHEEL_DEGREES_PER_UNIT).rem_euclid(RIDGE_SPACING.into()) as f32;
    let (radius, label_half_width) =
        (bounds.half_size().x - 4.0, painter.measure_text_width("Fine aim", 12.0) / 2.0);
    let ridge_count = (1.5 * radius / RIDGE_SPACING) as i32;
    for index in -ridge_count..ridge_count {
        let (sin, cos) = ((index as f32 * RIDGE_SPACING + phase) / radius).sin_cos();
        let brightness = cos * ((sin.abs() * radius - label_half_width) / 16.0).clamp(0.0, 1.0);
        if brightness > 0.0 {
            let (x, color) = (
                bounds.center().x + sin * radius,
                mix_colors(theme.get_neutral_color(0.1), theme[theme::BRASS], brightness),
            );
            painter.draw_line(vec2(x, 6.0), vec2(x, bounds.max.y - 6.0), 1.6, color);
        }
    }
    painter.draw_text("Fine aim", bounds.center(), 12.0, theme.get_muted_color());
}
