//! Edits the checkers on the board, and the dice, cube, score and turn in a form.

use backgammon_core::{
    BAR, CHECKER_COUNT, Checkers, Cube, Dice, Length, MAX_CUBE, MAX_LENGTH, OFF, Phase, Setup,
};
use bevy::prelude::*;
use game_core::{BySeat, Seat};
use parlour_ui::{
    Button, KeyPress, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, row},
    paint::Painter,
};

use super::results::add_option_row;
use crate::games::backgammon::{
    BoardLayout,
    board::{
        art::{self, CUBE_EDGE},
        layout::get_max_visible_count,
    },
    study::scene::get_color_names,
};

const INSTRUCTIONS: &str = "Click a point as high as its stack should be, and its top checker to remove \
    that. The right button places the other side. Keys: arrows, 0 to 9, + and −, and C to change sides.";
const FACE_LABELS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

pub struct Editor {
    /// The side whose checkers the left button and the keys place.
    seat: Seat,
    /// In the numbering of `seat`.
    cursor: u8,
    /// The dice in the order of the form, which [`Dice`] does not keep.
    faces: [u8; 2],
    pub is_keyboard_active: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("all {CHECKER_COUNT} checkers of that side are on the board; remove one first")]
pub struct TrayEmptyError;

#[derive(Clone, Copy, PartialEq)]
enum DecisionType {
    Cube,
    Take,
    Play,
}

impl Default for Editor {
    fn default() -> Self {
        Self { seat: Seat::First, cursor: 6, faces: [3, 1], is_keyboard_active: false }
    }
}

impl Editor {
    /// Returns `setup` as `input`, which is in board units, changes it.
    pub fn handle_input(
        &mut self,
        input: &SurfaceInput,
        layout: BoardLayout,
        setup: Setup,
    ) -> Result<Setup, TrayEmptyError> {
        match *input {
            SurfaceInput::Pressed(position, button) => {
                self.is_keyboard_active = false;
                let seat = if button == MouseButton::Right { self.seat.other() } else { self.seat };
                handle_press(setup, layout, seat, position)
            }
            SurfaceInput::KeyPressed(ref press) if !press.control => {
                self.is_keyboard_active = true;
                self.handle_key(press, layout, setup)
            }
            _ => Ok(setup),
        }
    }

    fn handle_key(
        &mut self,
        press: &KeyPress,
        layout: BoardLayout,
        setup: Setup,
    ) -> Result<Setup, TrayEmptyError> {
        let count = setup.checkers[self.seat].count_on(self.cursor);
        let new_count = match press.to_character() {
            Some(digit @ '0'..='9') => digit as u8 - b'0',
            Some('+' | '=') => count + 1,
            Some('-') => count.saturating_sub(1),
            Some('c') => {
                self.select_seat(self.seat.other());
                return Ok(setup);
            }
            _ if press.is_confirm() => count + 1,
            _ if press.is_cancel() => count.saturating_sub(1),
            _ => {
                press
                    .to_direction()
                    .into_iter()
                    .for_each(|direction| self.move_cursor(layout, direction.as_vec2()));
                return Ok(setup);
            }
        };
        set_stack(setup, self.seat, self.cursor, new_count)
    }

    /// Changes sides, keeping the cursor on the same triangle.
    fn select_seat(&mut self, seat: Seat) {
        if std::mem::replace(&mut self.seat, seat) != seat && self.cursor != BAR {
            self.cursor = BAR - self.cursor;
        }
    }

    /// Moves to the nearest point in `direction`. The bar belongs to both rows.
    fn move_cursor(&mut self, layout: BoardLayout, direction: Vec2) {
        let get_offset = |point| {
            layout.get_slot_center(self.seat, point, 0)
                - layout.get_slot_center(self.seat, self.cursor, 0)
        };
        let get_cost = |point: u8| {
            let offset = get_offset(point).abs();
            if direction.x == 0.0 || point == BAR {
                offset.x
            } else {
                offset.x
                    + offset.y / 100.0
                    + f32::from(offset.y > 1.0 && self.cursor != BAR) * 100.0
            }
        };
        let candidates = (1..=BAR).filter(|&point| get_offset(point).dot(direction) > 0.5);
        self.cursor = candidates
            .min_by(|&first, &second| get_cost(first).total_cmp(&get_cost(second)))
            .unwrap_or(self.cursor);
    }

    pub fn draw_cursor(&self, painter: &mut Painter, layout: BoardLayout) {
        art::draw_cursor(painter, layout.get_slot_center(self.seat, self.cursor, 0));
    }

    pub fn describe_cursor(&self, setup: &Setup, layout: BoardLayout) -> String {
        let point =
            if self.cursor == BAR { "the bar".into() } else { format!("point {}", self.cursor) };
        let count = setup.checkers[self.seat].count_on(self.cursor);
        format!("Position editor. {} has {count} on {point}.", get_color_names(layout)[self.seat])
    }

    /// Returns `setup` as the form's input changes it.
    pub fn add_form(&mut self, ui: &mut Ui, mut setup: Setup, names: BySeat<&str>) -> Setup {
        let seats = Seat::BOTH.map(|seat| (seat, names[seat]));
        ui.add_scroll_area(Node::default().fill_remaining(), 6.0, |ui| {
            let mut seat = self.seat;
            add_option_row(ui, "Place", &mut seat, seats);
            self.select_seat(seat);
            self.add_turn_fields(ui, &mut setup, seats);
            add_cube_fields(ui, &mut setup, names);
            add_score_fields(ui, &mut setup, names);
            ui.add_container(Node { flex_shrink: 0.0, ..row(6.0) }, |ui| {
                let empty = Checkers::new([]).expect("no stack exceeds a limit");
                for (label, checkers) in [
                    ("Starting position", setup.options.variant.initial_checkers()),
                    ("Clear", empty),
                ] {
                    if ui.add_button(Button::new(label).fill_remaining()) {
                        setup.checkers = BySeat::new(checkers, checkers);
                    }
                }
            });
            ui.add_text(TextStyle::Caption, INSTRUCTIONS);
        });
        setup
    }

    fn add_turn_fields(&mut self, ui: &mut Ui, setup: &mut Setup, seats: [(Seat, &str); 2]) {
        let mut seat = setup.phase.on_roll().unwrap_or(Seat::First);
        let mut decision = match setup.phase {
            Phase::Move(_, dice) => {
                if Dice::try_from(self.faces) != Ok(dice) {
                    self.faces = dice.into();
                }
                DecisionType::Play
            }
            Phase::Doubled(_) => DecisionType::Take,
            _ => DecisionType::Cube,
        };
        add_option_row(ui, "On roll", &mut seat, seats);
        let decisions = [
            (DecisionType::Cube, "To roll"),
            (DecisionType::Take, "Doubled"),
            (DecisionType::Play, "Rolled"),
        ];
        add_option_row(ui, "State", &mut decision, decisions);
        let phase = match decision {
            DecisionType::Cube => Phase::Roll(seat),
            DecisionType::Take => Phase::Doubled(seat),
            DecisionType::Play => {
                for (label, face) in ["Die 1", "Die 2"].into_iter().zip(&mut self.faces) {
                    add_option_row(ui, label, face, (1..).zip(FACE_LABELS));
                }
                Phase::Move(seat, self.faces.try_into().expect("the form offers only faces 1 to 6"))
            }
        };
        setup.is_beavered &= std::mem::replace(&mut setup.phase, phase) == phase;
    }
}

fn add_cube_fields(ui: &mut Ui, setup: &mut Setup, names: BySeat<&str>) {
    let previous = setup.cube;
    let values: Vec<_> =
        (0..=6).map(|exponent| (1 << exponent, (1 << exponent).to_string())).collect();
    add_option_row(
        ui,
        "Cube",
        &mut setup.cube.value,
        values.iter().map(|(value, label)| (*value, label.as_str())),
    );
    add_option_row(
        ui,
        "Owner",
        &mut setup.cube.owner,
        [(None, "Centre"), (Some(Seat::First), names.first), (Some(Seat::Second), names.second)],
    );
    // A cube has an owner exactly if it has been turned.
    if setup.cube.value != previous.value {
        setup.cube.owner =
            setup.cube.owner.or(setup.phase.on_roll()).filter(|_| setup.cube.value > 1);
    } else if setup.cube.owner != previous.owner {
        setup.cube.value = if setup.cube.owner.is_some() { setup.cube.value.max(2) } else { 1 };
    }
    if setup.cube != previous {
        (setup.options.cube, setup.is_beavered) = (true, false);
    }
}

fn add_score_fields(ui: &mut Ui, setup: &mut Setup, names: BySeat<&str>) {
    let mut points = if let Length::Points(points) = setup.options.length { points } else { 0 };
    let mut is_changed = ui.add_number_field("Match to (0: money)", &mut points, 0..=MAX_LENGTH);
    setup.options.length = if points == 0 { Length::Unlimited } else { Length::Points(points) };
    if points == 0 {
        setup.crawford_game = false;
        ui.add_toggle("Jacoby rule", &mut setup.options.jacoby);
        ui.add_toggle("Beavers", &mut setup.options.beavers);
        return;
    }
    let max_score = u32::from(points) - 1;
    for seat in Seat::BOTH {
        is_changed |= ui.add_number_field(
            &format!("{}'s score", names[seat]),
            &mut setup.score[seat],
            0..=max_score,
        );
        setup.score[seat] = setup.score[seat].min(max_score);
    }
    let can_be_crawford = (setup.score.first == max_score) != (setup.score.second == max_score);
    setup.crawford_game =
        can_be_crawford && (setup.crawford_game || is_changed && setup.cube == Cube::CENTRED);
    if can_be_crawford {
        ui.add_toggle("Crawford game", &mut setup.crawford_game);
    }
    setup.options.crawford |= setup.crawford_game;
}

fn handle_press(
    setup: Setup,
    layout: BoardLayout,
    seat: Seat,
    position: Vec2,
) -> Result<Setup, TrayEmptyError> {
    if (position - layout.get_cube_center(setup.cube.owner)).abs().max_element() < CUBE_EDGE / 2.0 {
        let value = (2 * setup.cube.value).min(MAX_CUBE);
        let cube = if value > 64 {
            Cube::CENTRED
        } else {
            Cube { value, owner: Some(setup.cube.owner.map_or(seat, Seat::other)) }
        };
        return Ok(Setup { cube, is_beavered: false, ..setup });
    }
    let point = layout
        .find_point(seat, position)
        .filter(|&point| point != OFF && !BoardLayout::is_in_dice_lane(position));
    let Some(point) = point else { return Ok(setup) };
    // Each side's checkers stand on its own half of the bar.
    let seat = if point == BAR && position.y * layout.get_side_sign(seat) > 0.0 {
        seat.other()
    } else {
        seat
    };
    let get_distance =
        |height: u8| (layout.get_slot_center(seat, point, height).y - position.y).abs();
    let max_visible_count = get_max_visible_count(point);
    let height = (0..max_visible_count)
        .min_by(|&first, &second| get_distance(first).total_cmp(&get_distance(second)))
        .unwrap_or(0);
    let count = setup.checkers[seat].count_on(point);
    let new_count = match height + 1 {
        clicked_count if clicked_count == max_visible_count && count >= clicked_count => count + 1,
        clicked_count if clicked_count == count => count - 1,
        clicked_count => clicked_count,
    };
    set_stack(setup, seat, point, new_count)
}

/// Puts up to `count` checkers of `seat` on `point`, exchanging them with the tray.
fn set_stack(mut setup: Setup, seat: Seat, point: u8, count: u8) -> Result<Setup, TrayEmptyError> {
    let replace_stack = |checkers: Checkers, point: u8, count: u8| {
        let others = checkers.stacks().filter(|stack| ![OFF, point].contains(&stack.0));
        Checkers::new(others.chain([(point, count)])).expect("count is limited by the tray")
    };
    let (previous_count, tray_count) =
        (setup.checkers[seat].count_on(point), setup.checkers[seat].count_on(OFF));
    if count > previous_count && tray_count == 0 {
        return Err(TrayEmptyError);
    }
    setup.checkers[seat] =
        replace_stack(setup.checkers[seat], point, count.min(previous_count + tray_count));
    if point != BAR {
        setup.checkers[seat.other()] = replace_stack(setup.checkers[seat.other()], BAR - point, 0);
    }
    Ok(setup)
}

#[cfg(test)]
mod tests {
    use backgammon_core::Options;

    use super::*;

    #[test]
    fn a_click_sets_a_stack_from_the_tray_and_displaces_the_opponent() {
        let layout = BoardLayout::default();
        let click = |setup, point, height| {
            handle_press(
                setup,
                layout,
                Seat::First,
                layout.get_slot_center(Seat::First, point, height),
            )
        };
        let start = Setup::from(Options::default());
        assert_eq!(click(start, 5, 0), Err(TrayEmptyError));

        let setup = click(click(start, 8, 2).unwrap(), 13, 2).unwrap();
        assert_eq!([8, 13, OFF].map(|point| setup.checkers.first.count_on(point)), [2, 3, 3]);
        let setup = click(setup, 19, 4).unwrap();
        assert_eq!(
            (setup.checkers.first.count_on(19), setup.checkers.second.count_on(OFF)),
            (3, 5)
        );
    }

    #[test]
    fn the_arrow_keys_cross_the_bar_and_change_rows() {
        let (mut editor, layout) = (Editor::default(), BoardLayout::default());
        let cursors =
            [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::NEG_X, Vec2::NEG_X].map(|direction| {
                editor.move_cursor(layout, direction);
                editor.cursor
            });
        assert_eq!(cursors, [5, 20, 19, BAR, 18]);
    }
}
