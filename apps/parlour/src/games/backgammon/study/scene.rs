//! The board and the page layout that the study screens share.

use backgammon_core::{Checkers, Phase, Setup, Step};
use bevy::{ecs::system::SystemParam, prelude::*};
use game_core::{BySeat, Seat};
use parlour_ui::{
    Button, Shortcut, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    paint::Painter,
    theme,
};

use super::{ANALYSIS_SCREEN, REVIEW_SCREEN, TRAINER_SCREEN};
use crate::{
    audio::SoundQueue,
    games::backgammon::{
        Backgammon, BoardLayout, Preferences,
        board::{BoardScene, Layer, SKIP_SECONDS, art, spawn_board},
    },
    screens::{Screen, ScreenContext},
    session::GameChoices,
    text_format::format_count,
};

pub const STUDY_SURFACE: &str = "study board";

/// Marks the entities of a study screen's board.
#[derive(Component, Clone, Copy)]
pub struct StudyBoard;

pub(super) fn plugin(app: &mut App) {
    for screen in [ANALYSIS_SCREEN, REVIEW_SCREEN, TRAINER_SCREEN] {
        app.add_systems(OnEnter(screen), move |mut commands: Commands| {
            let (root, _) = spawn_board(&mut commands, StudyBoard, STUDY_SURFACE);
            commands.entity(root).insert(DespawnOnExit(screen));
        });
    }
}

#[derive(SystemParam)]
pub struct StudyScene<'w, 's> {
    pub board: BoardScene<'w, 's, StudyBoard>,
    pub choices: ResMut<'w, GameChoices<Backgammon>>,
}

impl StudyScene<'_, '_> {
    pub fn preferences(&self) -> &Preferences {
        &self.choices.preferences
    }

    /// Fits the board to its surface, with `near_seat` or else the preferred seat at the bottom.
    pub fn update_layout(&mut self, ui: &Ui, near_seat: Option<Seat>) -> BoardLayout {
        let mut layout = BoardLayout::from_preferences(self.preferences());
        layout.near_seat = near_seat.unwrap_or(layout.near_seat);
        self.board.set_layout(layout, ui.get_surface_size(STUDY_SURFACE));
        self.board.layout()
    }

    /// Returns this frame's input on the board, with pointer positions in board units.
    pub fn list_inputs(&self, ui: &Ui) -> Vec<SurfaceInput> {
        let to_board = self.board.layout().to_surface(ui.get_surface_size(STUDY_SURFACE)).inverse();
        let mut inputs = ui.get_surface_input(STUDY_SURFACE);
        for input in &mut inputs {
            if let SurfaceInput::Moved(position)
            | SurfaceInput::Pressed(position, _)
            | SurfaceInput::Released(position, _) = input
            {
                *position = to_board.transform_point2(*position);
            }
        }
        inputs
    }

    /// Animates the checkers towards `setup`, and paints its dice and cube, an arrow for each of
    /// `steps`, and whatever `paint` adds.
    pub fn show_position(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        setup: &Setup,
        steps: &[Step],
        paint: impl Fn(&mut Painter, Layer),
    ) {
        let seconds = if ui.reduced_motion {
            SKIP_SECONDS
        } else {
            ui.delta_seconds * context.settings.animation_speed
        };
        self.animate_checkers(ui, setup.checkers, seconds, &mut context.sounds);
        let (layout, is_moving) = (self.board.layout(), self.board.is_moving());
        let numbering_seat = self.preferences().get_numbering_seat(layout, setup);
        self.board.paint_layers(ui, STUDY_SURFACE, numbering_seat, |painter, layer| {
            match (layer, setup.phase) {
                (Layer::Labels, _) => art::draw_dice_and_cube(painter, layout, setup),
                (Layer::Marks, Phase::Move(seat, _)) if !is_moving => {
                    art::draw_step_arrows(painter, layout, seat, setup.checkers[seat], steps);
                }
                _ => {}
            }
            paint(painter, layer);
        });
    }

    fn animate_checkers(
        &mut self,
        ui: &mut Ui,
        checkers: BySeat<Checkers>,
        seconds: f32,
        sounds: &mut SoundQueue,
    ) {
        self.board.arrange_checkers(checkers);
        self.board.advance_flights(seconds, sounds);
        if self.board.is_moving() {
            ui.request_redraw();
        }
    }
}

/// The parts of a study page that each screen fills.
#[derive(Clone, Copy, PartialEq)]
pub enum PagePart {
    /// To the right of the title.
    Toolbar,
    UnderBoard,
    /// The column beside the board.
    Side,
}

/// Adds a page with the board on the left. Back closes the screen.
pub fn add_study_page(
    ui: &mut Ui,
    screen: Screen,
    title: &str,
    board_label: &str,
    side_width: f32,
    mut build: impl FnMut(&mut Ui, PagePart),
) -> bool {
    let mut is_closed = false;
    ui.add_screen(screen, |ui| {
        let top_bar = Node {
            height: px(58),
            flex_shrink: 0.0,
            padding: UiRect::horizontal(px(12)),
            ..row(6.0)
        };
        ui.add_container(top_bar, |ui| {
            is_closed = ui
                .add_button(Button::from_icon("back", "Back").flat(false).shortcut(Shortcut::Back));
            let node = Node { margin: UiRect::horizontal(px(6)), flex_shrink: 0.0, ..row(0.0) };
            ui.add_container(node, |ui| ui.add_text(TextStyle::Title, title));
            build(ui, PagePart::Toolbar);
        });
        let padding = UiRect { top: px(0), ..UiRect::all(px(12)) };
        ui.add_container(Node { padding, ..row(12.0).fill_remaining().stretch_children() }, |ui| {
            ui.add_container(column(8.0).fill_remaining(), |ui| {
                ui.add_surface(
                    STUDY_SURFACE,
                    board_label,
                    Node::default().fill_remaining(),
                    |_| {},
                );
                ui.set_initial_focus();
                build(ui, PagePart::UnderBoard);
            });
            ui.add_container(column(8.0).with_width(side_width), |ui| build(ui, PagePart::Side));
        });
    });
    is_closed
}

/// Adds a line with both sides' names, scores and pip counts, and the length of the match.
pub fn add_score_line(ui: &mut Ui, layout: BoardLayout, names: BySeat<&str>, setup: &Setup) {
    ui.add_container(
        Node { flex_shrink: 0.0, column_gap: px(16), ..row(2.0).wrap_children().center_children() },
        |ui| {
            for seat in [layout.near_seat, layout.near_seat.other()] {
                ui.add_container(row(6.0), |ui| {
                    art::add_seat_marker(ui, layout, seat, 16.0);
                    let name: String = names[seat].chars().take(20).collect();
                    ui.add_text(TextStyle::Body, format!("{name}: {}", setup.score[seat]));
                    ui.add_text(
                        TextStyle::Caption,
                        format_count(setup.checkers[seat].pip_count().into(), "pip"),
                    );
                });
            }
            let length = match setup.options.length.points() {
                Some(points) if setup.crawford_game => format!("Match to {points}, Crawford game"),
                Some(points) => format!("Match to {points}"),
                None if setup.options.uses_jacoby() => "Money play, Jacoby".into(),
                None => "Money play".into(),
            };
            ui.add_text(TextStyle::Caption, length);
        },
    );
}

/// Adds a progress bar, and requests the frames that keep it current.
pub fn add_progress_bar(ui: &mut Ui, fraction: f32) {
    ui.add_canvas(Node { flex_shrink: 0.0, ..fixed_height(8.0) }, |painter| {
        let bounds = painter.bounds();
        painter.fill_rect(bounds, 4.0, painter.theme.get_neutral_color(0.15));
        let filled =
            Rect::from_corners(bounds.min, bounds.max * vec2(fraction.clamp(0.03, 1.0), 1.0));
        painter.fill_rect(filled, 4.0, painter.theme[theme::ACCENT]);
    });
    ui.request_redraw_after(0.25);
}

/// Names the sides by their colours, for a position without players.
pub fn get_color_names(layout: BoardLayout) -> BySeat<&'static str> {
    BySeat::from_fn(|seat| if seat == layout.light_seat { "Light" } else { "Dark" })
}
