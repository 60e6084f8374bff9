//! Turns pointer and key input into changes of the turn.

use backgammon_core::Action;
use bevy::prelude::*;
use parlour_ui::SurfaceInput;

use super::{
    OPEN, SCHEDULE,
    cup::{Cup, Flick},
    dice::DisplayedRoll,
    scene::{get_cup_center, get_layout},
    turn::{TurnController, TurnPhase},
};
use crate::{
    games::backgammon::{
        board::{art::CUBE_EDGE, layout::BoardLayout},
        pending_turn::{KEY_BINDINGS, KeyAction},
    },
    session::{BoardInput, GameSystems},
};

#[derive(Resource, Default)]
pub struct PointerState {
    /// In board units.
    pub position: Option<Vec2>,
    /// Whether a key was pressed more recently than a button, so that the cursor is drawn.
    pub is_keyboard_active: bool,
    /// How the cup was released, until the roll's event arrives.
    pub flick: Option<Flick>,
    /// The time for which the cup ignores presses. It appears under Done, where a double click
    /// would roll for the next player and cost them their double.
    pub cup_delay_seconds: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(OPEN), |mut commands: Commands| {
        commands.insert_resource(PointerState::default())
    })
    .add_systems(SCHEDULE, handle_input.in_set(GameSystems::Input));
}

fn handle_input(
    mut controller: TurnController,
    mut inputs: MessageReader<BoardInput>,
    mut pointer: ResMut<PointerState>,
    mut roll: ResMut<DisplayedRoll>,
) {
    let layout = get_layout(&controller.context);
    let surface_to_board = layout.to_surface(controller.context.surface.size).inverse();
    for BoardInput(event) in inputs.read() {
        let key_action = if let SurfaceInput::KeyPressed(press) = &event.input {
            KEY_BINDINGS.find_action(press)
        } else {
            None
        };
        if matches!(event.input, SurfaceInput::Pressed(..) | SurfaceInput::KeyPressed(_)) {
            pointer.is_keyboard_active = matches!(event.input, SurfaceInput::KeyPressed(_));
            // The board has the focus, which any open prompt should have.
            controller.focus_request.0 = true;
            roll.finish_throw();
            match &mut *controller.phase {
                // An automatic turn takes no input, but can be hurried.
                TurnPhase::Automatic { delay_seconds, .. } => {
                    *delay_seconds = 0.0;
                    continue;
                }
                TurnPhase::Tutoring { .. } if key_action == Some(KeyAction::Cancel) => {
                    controller.restart_decision();
                    continue;
                }
                TurnPhase::Tutoring { .. } => continue,
                _ => {}
            }
        }
        let to_board = |position| surface_to_board.transform_point2(position);
        match event.input {
            SurfaceInput::PointerLeft => {
                pointer.position = None;
                match &mut *controller.phase {
                    TurnPhase::Rolling { cup, .. } => *cup = None,
                    TurnPhase::Moving(turn) => turn.cancel_drag(),
                    _ => {}
                }
            }
            SurfaceInput::Moved(position) => {
                pointer.position = Some(to_board(position));
                handle_motion(&mut controller.phase, layout, to_board(position));
            }
            _ if !controller.context.can_act() => {}
            SurfaceInput::Pressed(position, MouseButton::Left) => {
                handle_press(&mut controller, &pointer, &roll, layout, to_board(position));
            }
            SurfaceInput::Pressed(position, MouseButton::Right) => {
                if let TurnPhase::Moving(turn) = &mut *controller.phase {
                    turn.handle_right_press(layout, to_board(position));
                }
            }
            SurfaceInput::Released(position, MouseButton::Left) => {
                handle_release(&mut controller, &mut pointer, layout, to_board(position));
            }
            _ => key_action
                .into_iter()
                .for_each(|action| handle_key(&mut controller, layout, action)),
        }
    }
}

fn handle_motion(phase: &mut TurnPhase, layout: BoardLayout, position: Vec2) {
    match phase {
        TurnPhase::Rolling { cup: Some(cup), .. } => cup.follow_pointer(layout, position),
        TurnPhase::Moving(turn) => turn.handle_motion(position),
        _ => {}
    }
}

fn handle_press(
    controller: &mut TurnController,
    pointer: &PointerState,
    roll: &DisplayedRoll,
    layout: BoardLayout,
    position: Vec2,
) {
    let now = *controller.context.view().now();
    let is_on_cube =
        (position - layout.get_cube_center(now.cube.owner)).abs().max_element() < CUBE_EDGE / 2.0;
    match &mut *controller.phase {
        _ if now.options.cube && is_on_cube => controller.submit_action(Action::Double),
        TurnPhase::Rolling { cup, .. } => {
            *cup = Cup::from_press(get_cup_center(layout, &now), position)
                .filter(|_| pointer.cup_delay_seconds <= 0.0);
            if cup.is_none()
                && !BoardLayout::is_in_dice_lane(position)
                && layout.get_inner_rect().contains(position)
            {
                controller.context.show_error("roll the dice first");
            }
        }
        TurnPhase::Moving(turn) if roll.contains(layout, position) => {
            if turn.has_steps() || turn.is_complete() {
                controller.confirm_turn();
            } else {
                turn.are_dice_swapped ^= true;
            }
        }
        TurnPhase::Moving(turn) => turn.handle_press(layout, position),
        _ => {}
    }
}

fn handle_release(
    controller: &mut TurnController,
    pointer: &mut PointerState,
    layout: BoardLayout,
    position: Vec2,
) {
    handle_motion(&mut controller.phase, layout, position);
    match &mut *controller.phase {
        TurnPhase::Rolling { cup: cup @ Some(_), .. } => {
            pointer.flick = cup.take().map(Cup::into_flick);
            controller.submit_action(Action::Roll);
        }
        TurnPhase::Moving(turn) => {
            turn.handle_release(layout, position, controller.context.preferences().move_on_click)
        }
        _ => {}
    }
}

fn handle_key(controller: &mut TurnController, layout: BoardLayout, action: KeyAction) {
    let uses_real_dice = controller.context.view().now().options.real_dice;
    match (action, &mut *controller.phase) {
        (KeyAction::Roll, _) => controller.submit_action(Action::Roll),
        (KeyAction::Double, _) => controller.submit_action(Action::Double),
        (KeyAction::Confirm, TurnPhase::Rolling { .. }) if uses_real_dice => {
            controller
                .context
                .show_status_message("type your dice as 1 to 6, or press R to have them rolled");
        }
        (KeyAction::Confirm, TurnPhase::Rolling { .. }) => controller.submit_action(Action::Roll),
        (KeyAction::Cancel, TurnPhase::Rolling { .. }) => controller.undo_step(),
        (KeyAction::UseDie(face), TurnPhase::Rolling { .. }) => controller.enter_die(face),
        (_, TurnPhase::Moving(turn)) => {
            let is_confirmed = turn.handle_key(layout, action);
            if is_confirmed {
                controller.confirm_turn();
            }
        }
        _ => {}
    }
}
