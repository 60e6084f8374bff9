//! A turn that a person is entering, step by step, by pointer or keyboard.

use backgammon_core::{BAR, Checkers, Match, OFF, Phase, Route, Step, StepError, Turn};
use bevy::prelude::*;
use game_core::{BySeat, Seat};
use parlour_ui::{
    key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings},
    paint::Painter,
    theme,
};

use super::board::{
    DraggedChecker, Layer, art,
    layout::{BoardLayout, CHECKER_RADIUS},
};

/// A press that moves less than this, in board units, is a click.
const MIN_DRAG_DISTANCE: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum KeyAction {
    Roll,
    Double,
    MoveCursor(IVec2),
    Confirm,
    Cancel,
    UseDie(u8),
    SwapDice,
}

pub const KEY_BINDINGS: KeyBindings<KeyAction> = KeyBindings(&[
    ControlGroup {
        description: "Roll",
        other_input: "Click or flick the cup",
        bindings: &[KeyBinding::from_character('r', KeyAction::Roll)],
    },
    ControlGroup {
        description: "Move a checker",
        other_input: "Click, drag",
        bindings: &[
            KeyBinding::new(BindableKey::Left, KeyAction::MoveCursor(IVec2::NEG_X)).with_repeat(),
            KeyBinding::new(BindableKey::Right, KeyAction::MoveCursor(IVec2::X)).with_repeat(),
            KeyBinding::new(BindableKey::Up, KeyAction::MoveCursor(IVec2::NEG_Y)).with_repeat(),
            KeyBinding::new(BindableKey::Down, KeyAction::MoveCursor(IVec2::Y)).with_repeat(),
        ],
    },
    ControlGroup {
        description: "Move it by one die",
        other_input: "Right click",
        bindings: &[
            KeyBinding::from_character('1', KeyAction::UseDie(1)),
            KeyBinding::from_character('2', KeyAction::UseDie(2)),
            KeyBinding::from_character('3', KeyAction::UseDie(3)),
            KeyBinding::from_character('4', KeyAction::UseDie(4)),
            KeyBinding::from_character('5', KeyAction::UseDie(5)),
            KeyBinding::from_character('6', KeyAction::UseDie(6)),
        ],
    },
    ControlGroup {
        description: "Swap the dice before moving",
        other_input: "Click the dice",
        bindings: &[KeyBinding::from_character('s', KeyAction::SwapDice)],
    },
    ControlGroup {
        description: "Take a move back",
        other_input: "",
        bindings: &[KeyBinding::new(BindableKey::Cancel, KeyAction::Cancel).with_repeat()],
    },
    ControlGroup {
        description: "Choose, or end the turn",
        other_input: "Click the dice",
        bindings: &[KeyBinding::new(BindableKey::Confirm, KeyAction::Confirm)],
    },
    ControlGroup {
        description: "Double",
        other_input: "Click the cube",
        bindings: &[KeyBinding::from_character('d', KeyAction::Double)],
    },
    ControlGroup {
        description: "Copy the position, or analyse a pasted one",
        other_input: "Ctrl+C, Ctrl+V",
        bindings: &[],
    },
]);

/// It becomes an action only when it is confirmed.
pub struct PendingTurn {
    pub seat: Seat,
    pub turn: Turn,
    /// Whether the smaller die is shown, and played by a click, first.
    pub are_dice_swapped: bool,
    selection: Option<Selection>,
    drag: Option<DragState>,
    /// The point under the keyboard cursor.
    cursor: u8,
    /// What the input has done since the last [`take_effects`](Self::take_effects).
    effects: Vec<TurnEffect>,
}

struct Selection {
    from: u8,
    routes: Vec<Route>,
    /// Whether the routes share one destination, so that their first stops are the targets.
    is_choosing_route: bool,
}

struct DragState {
    press_position: Vec2,
    /// `Some` once the pointer has moved [`MIN_DRAG_DISTANCE`].
    position: Option<Vec2>,
    was_selected: bool,
}

/// The feedback that input requires.
#[derive(Debug, PartialEq)]
pub enum TurnEffect {
    Selected,
    Moved {
        steps: Vec<Step>,
        drop_position: Option<Vec2>,
    },
    /// A drag from this point ended at this position without a move.
    DragCancelled(u8, Vec2),
    /// The player must choose between routes, as this text says.
    RouteRequired(String),
    Rejected(TurnError),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TurnError {
    #[error("your turn is complete: confirm it, or take a move back")]
    Complete,
    #[error(transparent)]
    Step(StepError),
}

impl Selection {
    /// Iterates over the routes, each with the point that chooses it.
    fn iter_targets(&self) -> impl Iterator<Item = (u8, &Route)> {
        let get_target =
            |route: &Route| if self.is_choosing_route { route.steps()[0].to() } else { route.to() };
        self.routes.iter().map(move |route| (get_target(route), route))
    }
}

impl PendingTurn {
    /// Returns `None` unless dice are to be played in `game`.
    pub fn from_match(game: &Match) -> Option<Self> {
        let (Phase::Move(seat, _), Some(turn)) = (game.now().phase, game.turn()) else {
            return None;
        };
        let cursor = turn.next_steps().map(|step| step.from).max().unwrap_or(OFF);
        Some(Self {
            seat,
            turn,
            are_dice_swapped: false,
            selection: None,
            drag: None,
            cursor,
            effects: Vec::new(),
        })
    }

    pub fn take_effects(&mut self) -> Vec<TurnEffect> {
        std::mem::take(&mut self.effects)
    }

    pub fn is_complete(&self) -> bool {
        self.turn.finish().is_ok()
    }

    pub fn has_steps(&self) -> bool {
        self.turn.steps().next().is_some()
    }

    /// Both sides' checkers after the steps so far.
    pub fn get_checkers(&self) -> BySeat<Checkers> {
        let position = self.turn.position();
        BySeat::from_fn(
            |seat| if seat == self.seat { position.mover() } else { position.opponent() },
        )
    }

    pub fn get_dragged(&self) -> Option<DraggedChecker> {
        let (point, position) = (self.selection.as_ref()?.from, self.drag.as_ref()?.position?);
        Some(DraggedChecker { seat: self.seat, point, position })
    }

    /// Lists the targets of the selected checker, or else the points that can move. Rearmost first.
    fn list_choices(&self) -> Vec<u8> {
        let mut points: Vec<u8> = match &self.selection {
            Some(selection) => selection.iter_targets().map(|(point, _)| point).collect(),
            None => self.turn.next_steps().map(|step| step.from).collect(),
        };
        points.sort_by(|first, second| second.cmp(first));
        points.dedup();
        points
    }

    fn move_cursor_near(&mut self, point: u8) {
        self.cursor = self
            .list_choices()
            .into_iter()
            .min_by_key(|choice| choice.abs_diff(point))
            .unwrap_or(point);
    }

    fn reject(&mut self, error: StepError) {
        let is_complete = self.is_complete() && self.has_steps();
        self.effects.push(TurnEffect::Rejected(if is_complete {
            TurnError::Complete
        } else {
            TurnError::Step(error)
        }));
    }

    /// Returns whether the checker on `from` can move.
    fn select_checker(&mut self, from: u8) -> bool {
        let routes = self.turn.find_routes(from).map_err(|error| self.reject(error));
        self.selection =
            routes.ok().map(|routes| Selection { from, routes, is_choosing_route: false });
        self.move_cursor_near(from);
        self.effects.extend(self.selection.as_ref().map(|_| TurnEffect::Selected));
        self.selection.is_some()
    }

    fn deselect_checker(&mut self) {
        self.cursor = self.selection.take().map_or(self.cursor, |selection| selection.from);
    }

    /// Moves the selected checker to `to`, or asks for its route. Returns whether it moved.
    fn move_selected_checker(&mut self, to: u8, drop_position: Option<Vec2>) -> bool {
        let Some(selection) = &mut self.selection else { return false };
        let chosen =
            selection.iter_targets().find(|(point, _)| selection.is_choosing_route && *point == to);
        let routes = match chosen {
            Some((_, route)) => Ok(vec![route.clone()]),
            None => self.turn.find_routes_between(selection.from, to),
        };
        match routes {
            Ok(routes) if routes.len() == 1 => {
                self.take_steps(routes[0].steps(), drop_position.filter(|_| routes[0].to() == to));
                return true;
            }
            Ok(routes) => {
                let names: Vec<_> =
                    routes.iter().map(|route| describe_route(route.steps()[0])).collect();
                self.effects.push(TurnEffect::RouteRequired(format!(
                    "choose the way: {}",
                    names.join(" or ")
                )));
                (selection.routes, selection.is_choosing_route) = (routes, true);
                self.move_cursor_near(to);
            }
            Err(error) => self.reject(error),
        }
        false
    }

    /// Moves the checker on `from` by `die`, or else by the first die that it can use.
    fn move_by_die(&mut self, from: u8, die: Option<u8>) {
        let dice = self.turn.dice();
        let first_die = if self.are_dice_swapped { dice.low() } else { dice.high() };
        let step = self.turn.clone().step(from, die.unwrap_or(first_die));
        match step.or_else(|error| {
            if die.is_some() { Err(error) } else { Ok(self.turn.find_routes(from)?[0].steps()[0]) }
        }) {
            Ok(step) => self.take_steps(&[step], None),
            Err(error) => self.reject(error),
        }
    }

    /// # Panics
    /// If a step is illegal.
    pub fn take_steps(&mut self, steps: &[Step], drop_position: Option<Vec2>) {
        for step in steps {
            self.turn.step(step.from, step.die).expect("the rules generated this step");
        }
        (self.selection, self.drag) = (None, None);
        self.move_cursor_near(steps.first().map_or(self.cursor, |step| step.from));
        self.effects.push(TurnEffect::Moved { steps: steps.to_vec(), drop_position });
    }

    pub fn undo_step(&mut self) {
        if let Some(step) = self.turn.undo_step() {
            (self.selection, self.drag, self.cursor) = (None, None, step.from);
        }
    }

    pub fn undo_all_steps(&mut self) {
        while self.has_steps() {
            self.undo_step();
        }
        self.deselect_checker();
    }

    /// Handles a press of the left button at `position`, in board units.
    pub fn handle_press(&mut self, layout: BoardLayout, position: Vec2) {
        let point = layout.find_point(self.seat, position);
        let Some(point) =
            point.filter(|&point| point == OFF || !BoardLayout::is_in_dice_lane(position))
        else {
            return self.deselect_checker();
        };
        let from = self.selection.as_ref().map(|selection| selection.from);
        let has_own_checker = point != OFF && self.turn.position().mover().count_on(point) > 0;
        if from.is_some() && (self.list_choices().contains(&point) || !has_own_checker) {
            self.move_selected_checker(point, None);
        } else if self.select_checker(point) {
            self.drag = Some(DragState {
                press_position: position,
                position: None,
                was_selected: from == Some(point),
            });
        }
    }

    pub fn handle_right_press(&mut self, layout: BoardLayout, position: Vec2) {
        if let Some(from) = layout
            .find_point(self.seat, position)
            .filter(|_| !BoardLayout::is_in_dice_lane(position))
        {
            self.move_by_die(from, None);
        }
    }

    pub fn handle_motion(&mut self, position: Vec2) {
        if let Some(drag) = &mut self.drag
            && (drag.position.is_some()
                || drag.press_position.distance(position) > MIN_DRAG_DISTANCE)
        {
            drag.position = Some(position);
        }
    }

    pub fn handle_release(
        &mut self,
        layout: BoardLayout,
        position: Vec2,
        should_move_on_click: bool,
    ) {
        self.handle_motion(position);
        let (Some(drag), Some(selection)) = (&self.drag, &self.selection) else { return };
        let (from, was_selected) = (selection.from, drag.was_selected);
        if drag.position.is_some() {
            let to = layout.find_point(self.seat, position).filter(|&to| to != from);
            if !to.is_some_and(|to| self.move_selected_checker(to, Some(position))) {
                self.cancel_drag();
            }
        } else if should_move_on_click {
            self.move_by_die(from, None);
        } else if was_selected {
            self.deselect_checker();
        }
        self.drag = None;
    }

    pub fn cancel_drag(&mut self) {
        self.effects.extend(
            self.get_dragged()
                .map(|dragged| TurnEffect::DragCancelled(dragged.point, dragged.position)),
        );
        self.drag = None;
    }

    /// Returns whether the key confirms the complete turn.
    pub fn handle_key(&mut self, layout: BoardLayout, action: KeyAction) -> bool {
        let from = self.selection.as_ref().map(|selection| selection.from);
        match (action, from) {
            _ if self.drag.is_some() => {}
            (KeyAction::UseDie(die), _) => self.move_by_die(from.unwrap_or(self.cursor), Some(die)),
            (KeyAction::Cancel, Some(_)) => self.deselect_checker(),
            (KeyAction::Cancel, None) => self.undo_step(),
            (KeyAction::Confirm, Some(_)) => _ = self.move_selected_checker(self.cursor, None),
            (KeyAction::Confirm, None) if self.is_complete() => return true,
            (KeyAction::Confirm, None) => _ = self.select_checker(self.cursor),
            (KeyAction::MoveCursor(direction), _) => self.move_cursor(layout, direction.as_vec2()),
            (KeyAction::SwapDice, _) => self.are_dice_swapped ^= true,
            (KeyAction::Roll | KeyAction::Double, _) => {}
        }
        false
    }

    /// Left and right cycle through the choices in screen order, row after row. Up and down go to
    /// the nearest choice in that row.
    fn move_cursor(&mut self, layout: BoardLayout, direction: Vec2) {
        let get_center = |point: u8| layout.get_slot_center(self.seat, point, 0);
        let mut choices = self.list_choices();
        if direction.x == 0.0 {
            let get_distance = |point: u8| (get_center(point).x - get_center(self.cursor).x).abs();
            choices.retain(|&point| get_center(point).y * direction.y > 0.0);
            choices.sort_by(|&first, &second| get_distance(first).total_cmp(&get_distance(second)));
        } else {
            let get_order = |point: u8| {
                direction.x * (get_center(point).x + 100.0 * get_center(point).y.signum())
            };
            choices.sort_by(|&first, &second| get_order(first).total_cmp(&get_order(second)));
            let passed_count =
                choices.partition_point(|&point| get_order(point) <= get_order(self.cursor));
            choices.rotate_left(passed_count);
        }
        self.cursor = choices.first().copied().unwrap_or(self.cursor);
    }

    /// Describes the dice and what is under the keyboard cursor, for screen readers.
    pub fn describe_cursor(&self) -> String {
        let (position, point) = (self.turn.position(), self.cursor);
        let own_count = position.mover().count_on(point);
        let contents = match point {
            _ if self.is_complete() => "Enter ends the turn".into(),
            BAR => format!("The bar: {own_count} of yours"),
            OFF => "Bear off".into(),
            _ if position.opponent().count_on(BAR - point) > 0 => {
                format!("Point {point}: a blot to hit")
            }
            _ => format!("Point {point}: {own_count} of yours"),
        };
        let source =
            self.selection.as_ref().map(|selection| format!(" Moving from {}.", selection.from));
        format!("{}.{} {contents}.", self.turn.dice(), source.unwrap_or_default())
    }

    /// Paints the movable checkers, or the selected one and its targets. `pointer` is `None` while
    /// the keyboard is in use, and `Some(None)` while the pointer is off the board.
    pub fn draw_guides(
        &self,
        painter: &mut Painter,
        layer: Layer,
        layout: BoardLayout,
        pointer: Option<Option<Vec2>>,
    ) {
        let hovered_point =
            pointer.map_or(Some(self.cursor), |position| layout.find_point(self.seat, position?));
        let get_count = |point| self.turn.position().mover().count_on(point);
        let get_top =
            |point| layout.get_slot_center(self.seat, point, get_count(point).saturating_sub(1));
        let get_mark_center = |point| match self.selection {
            Some(_) if point == OFF => layout.get_tray_rect(self.seat).center(),
            Some(_) => layout.get_slot_center(self.seat, point, get_count(point)),
            None => get_top(point),
        };
        for point in self.list_choices() {
            let is_hovered = hovered_point == Some(point);
            match (layer, &self.selection) {
                (Layer::Background, Some(_)) => {
                    art::draw_point_highlight(painter, layout, self.seat, point, is_hovered)
                }
                (Layer::Marks, Some(selection)) => {
                    let is_combined = !selection.is_choosing_route
                        && selection
                            .iter_targets()
                            .all(|(to, route)| to != point || route.steps().len() > 1);
                    art::draw_target(
                        painter,
                        get_mark_center(point),
                        is_combined,
                        if is_hovered { 1.2 } else { 1.0 },
                    );
                }
                (Layer::Marks, None) => {
                    let width = if is_hovered { 0.1 } else { 0.055 };
                    painter.stroke_circle(
                        get_top(point),
                        CHECKER_RADIUS + 0.6 * width,
                        width,
                        painter.theme[theme::ACCENT],
                    );
                }
                _ => {}
            }
        }
        if layer != Layer::Marks {
            return;
        }
        if let Some(selection) = self.selection.as_ref().filter(|_| self.get_dragged().is_none()) {
            art::draw_selection(painter, get_top(selection.from));
        }
        if pointer.is_none() && !self.is_complete() {
            art::draw_cursor(painter, get_mark_center(self.cursor));
        }
    }

    pub fn has_selection(&self) -> bool {
        self.selection.is_some()
    }
}

fn describe_route(first_step: Step) -> String {
    match first_step.to() {
        OFF => "straight off".into(),
        point if first_step.hit => format!("hitting on {point}"),
        point => format!("by point {point}"),
    }
}

#[cfg(test)]
mod tests {
    use backgammon_core::Setup;

    use super::*;

    #[test]
    fn one_click_moves_by_the_first_die_that_the_checker_can_use() {
        let setup =
            Setup::from_id("XGID=-b----E-C---eE---c-e----B-:0:0:1:65:0:0:0:5:10", default());
        let (game, layout) = (Match::new(setup.unwrap()).unwrap(), BoardLayout::default());
        // Point 19 is blocked, so a checker on 24 cannot use the 5.
        for (point, are_dice_swapped, expected_die) in
            [(13, false, 6), (13, true, 5), (24, true, 6)]
        {
            let mut pending =
                PendingTurn { are_dice_swapped, ..PendingTurn::from_match(&game).unwrap() };
            let position = layout.get_slot_center(Seat::First, point, 0);
            pending.handle_press(layout, position);
            pending.handle_release(layout, position, true);
            assert_eq!(
                pending.turn.steps().collect::<Vec<_>>(),
                [Step { from: point, die: expected_die, hit: false }]
            );
        }
    }
}
