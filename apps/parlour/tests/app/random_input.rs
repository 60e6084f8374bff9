//! Seeded random clicking and typing.

use std::time::Duration;

use bevy::{
    input::{
        ButtonState,
        mouse::{MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
};
use game_core::{GameRng, Seed};
use parlour::{
    screens::{Navigation, Screen},
    session::{Launch, PendingLaunch},
};
use parlour_ui::Ui;
use rand::{RngExt, seq::IndexedRandom};

use crate::harness::TestApp;

const BOARD_KEYS: &[&str] =
    &["Left", "Right", "Up", "Down", "Enter", "Enter", "Space", "Backspace", "Ctrl+z", "Ctrl+y"];
const OTHER_KEYS: &[&str] = &[
    "Tab",
    "Tab",
    "Shift+Tab",
    "Esc",
    "Home",
    "End",
    "PageUp",
    "PageDown",
    "F1",
    "Ctrl+n",
    "Shift+Left",
    "Ctrl+Up",
];
const CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789-=,.é\"";
const WINDOW_SIZE: Vec2 = vec2(1280.0, 800.0);

impl TestApp {
    /// Closes whatever is open, and launches `game`.
    pub fn reopen_game(&mut self, game: &'static str, launch: Launch) {
        self.world_mut().resource_mut::<Navigation>().go_home();
        self.run_frames(2);
        self.world_mut().resource_mut::<PendingLaunch>().set(game, launch);
        self.run_frames(5);
    }

    /// One click, drag or key on the board.
    pub fn send_random_board_input(&mut self, rng: &mut GameRng) {
        if rng.random_bool(0.4) {
            self.press_keys(BOARD_KEYS.choose(rng).unwrap());
        } else {
            let board = self.get_board_rect();
            self.send_random_pointer_input(board, rng);
        }
    }

    /// Sends one input of any kind to the current screen, or reopens `game`.
    pub fn send_random_input(&mut self, game: &'static str, rng: &mut GameRng) {
        // Queued input would reach the next screen without the checks below.
        while self.world().resource::<Ui>().is_input_deferred() {
            std::thread::sleep(Duration::from_millis(1));
            self.run_frames(1);
        }
        let is_playing = self.get_screen() == Screen::Play(game);
        // Random typing there would name other machines, and files outside the test's directory.
        let is_outside =
            matches!(self.get_screen(), Screen::Lobby | Screen::Host(_) | Screen::Room(_));
        if self.has_visible_text("Name or path") || self.has_visible_text("Replace the file?") {
            self.press_keys("Esc");
        } else if is_outside || rng.random_bool(if is_playing { 0.001 } else { 0.04 }) {
            let new = Launch::New(Some(Seed(rng.random())));
            let launch = if rng.random_bool(0.7) && !is_playing { Launch::Resume } else { new };
            self.reopen_game(game, launch);
        } else if is_playing && !self.has_visible_text("Paused") && rng.random_bool(0.8) {
            self.send_random_board_input(rng);
        } else {
            match rng.random_range(0..6) {
                0 => self.press_keys(OTHER_KEYS.choose(rng).unwrap()),
                1 => self.press_keys(BOARD_KEYS.choose(rng).unwrap()),
                2 => self.type_text(
                    &CHARACTERS.chars().collect::<Vec<_>>().choose(rng).unwrap().to_string(),
                ),
                _ => {
                    self.send_random_pointer_input(Rect::from_corners(Vec2::ZERO, WINDOW_SIZE), rng)
                }
            }
        }
    }

    fn send_random_pointer_input(&mut self, area: Rect, rng: &mut GameRng) {
        let [from, to] =
            [(); 2].map(|()| area.min + area.size() * vec2(rng.random(), rng.random()));
        self.queue_pointer_move(from);
        if rng.random_bool(0.05) {
            let (unit, y, phase) =
                (MouseScrollUnit::Line, rng.random_range(-3.0..3.0), TouchPhase::Moved);
            self.queue_event(MouseWheel { unit, x: 0.0, y, window: self.window, phase });
        } else {
            let button = if rng.random_bool(0.85) { MouseButton::Left } else { MouseButton::Right };
            self.queue_mouse_button(button, ButtonState::Pressed);
            if rng.random_bool(0.3) {
                self.queue_pointer_move(to);
            }
            self.queue_mouse_button(button, ButtonState::Released);
        }
        // With fewer frames, an input could still be queued when the next screen opens.
        self.run_frames(3);
    }
}
