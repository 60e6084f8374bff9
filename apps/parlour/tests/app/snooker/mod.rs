//! Helpers for the snooker tests.

mod computer;
mod cue;
mod files;
mod modes;
mod referee;

use std::path::Path;

use bevy::{input::ButtonState, prelude::*};
use game_core::{BySeat, RECORD_VERSION, Record, Seat, Seed};
use parlour::{
    assets::get_embedded_file,
    games::snooker::{Cue, ReturnedBall, Snooker, TableAnimation, to_scene_position},
    screens::{Navigation, Screen},
    session::{GameChoices, Launch},
    storage::PlayerProfiles,
};
use parlour_storage::ComputerLevel;
use parlour_ui::scene::BoardViewport;
use snooker_core::{
    Ball, BallOn, Colour, ElevatedStroke, Event, FrameEnd, Options, Phase, PlayedStroke, Setup,
    Stroke, Vec2 as Point, View,
};
use tempfile::tempdir;

use crate::harness::TestApp;

const RED: Ball = Ball::new(7).unwrap();
const OTHER_RED: Ball = Ball::new(8).unwrap();
const NO_COMPUTERS: BySeat<Option<ComputerLevel>> = BySeat::new(None, None);
/// The positions of the white and the object ball for a straight pot into the middle pocket.
const WHITE_POSITION: [f64; 2] = [0.75, 1.7845];
const POT_POSITION: [f64; 2] = [0.15, 1.7845];

fn create_app(directory: &Path, computers: BySeat<Option<ComputerLevel>>) -> TestApp {
    let mut app = TestApp::new(directory);
    app.world_mut().resource_mut::<GameChoices<Snooker>>().computers = Some(computers);
    app
}

fn start_frame(directory: &Path, computers: BySeat<Option<ComputerLevel>>) -> TestApp {
    let mut app = create_app(directory, computers);
    app.launch_game::<Snooker>(Launch::New(Some(Seed(1))));
    app
}

/// Imports a position from a file, for two people to play.
fn open_position(directory: &Path, options: Options, balls: &[(Ball, [f64; 2])]) -> TestApp {
    let layout = balls.iter().map(|&(ball, position)| (ball, position.into())).collect();
    let setup = Setup { options, breaker: Seat::First, layout };
    let record: Record<snooker_core::Snooker> =
        Record { version: RECORD_VERSION, seed: Seed(1), setup, entries: Vec::new() };
    let path = directory.join("position.snooker");
    std::fs::write(&path, ron::to_string(&record).unwrap()).unwrap();
    let mut app = create_app(directory, NO_COMPUTERS);
    app.drop_file(&path);
    app.run_frames(4);
    app
}

impl TestApp {
    fn get_snooker_view(&self) -> View {
        self.get_session::<Snooker>().view().clone()
    }

    pub fn is_shot_playing(&self) -> bool {
        self.world().resource::<TableAnimation>().is_rolling()
    }

    fn get_elevated_stroke(&self) -> ElevatedStroke {
        let (animation, cue) =
            (self.world().resource::<TableAnimation>(), self.world().resource::<Cue>());
        animation.get_displayed_stroke(cue, self.get_session::<Snooker>().view())
    }

    pub fn get_displayed_stroke(&self) -> Stroke {
        self.get_elevated_stroke().stroke
    }

    #[track_caller]
    fn get_last_stroke(&self) -> PlayedStroke {
        match self.get_history::<Snooker>().played().last().map(|entry| &entry.event) {
            Some(Event::Stroke(played)) => played.clone(),
            event => panic!("expected a stroke, found {event:?}"),
        }
    }

    fn get_frame_scores(&self) -> (u32, u32) {
        let scores = self.get_snooker_view().frame.scores;
        (scores.first, scores.second)
    }

    /// Returns the balls in the ball return and their distances from its end stop, nearest first.
    fn list_returned_balls(&mut self) -> Vec<(Ball, f32)> {
        let mut bodies = self.world_mut().query::<(&ReturnedBall, &Transform)>();
        let mut balls: Vec<_> = bodies
            .iter(self.world())
            .map(|(body, transform)| (body.ball, transform.translation.x))
            .collect();
        balls.sort_by(|a, b| a.1.total_cmp(&b.1));
        balls
    }

    /// Converts a position on the table to window pixels.
    fn project_table_position(&mut self, position: impl Into<Point>) -> Vec2 {
        let mut viewports = self.world_mut().query::<&BoardViewport>();
        let to_surface = viewports.single(self.world()).unwrap().to_affine();
        self.get_board_rect().min + to_surface.transform_point2(to_scene_position(position.into()))
    }

    fn drag_with_button(&mut self, from: Vec2, to: Vec2, button: MouseButton) {
        for (position, state) in [(from, ButtonState::Pressed), (to, ButtonState::Released)] {
            self.queue_pointer_move(position);
            self.queue_mouse_button(button, state);
        }
        self.run_frames(3);
    }

    fn drag_ball(&mut self, from: impl Into<Point>, to: impl Into<Point>) {
        let (from, to) = (self.project_table_position(from), self.project_table_position(to));
        self.drag_with_button(from, to, MouseButton::Left);
    }

    /// Presses on `target`, drags straight back by `distance` UI units, and releases.
    fn pull_cue(&mut self, target: impl Into<Point>, distance: f32) {
        let white = self
            .get_displayed_stroke()
            .white
            .or(self.get_snooker_view().frame.layout.get(Ball::WHITE))
            .unwrap();
        let (white, target) =
            (self.project_table_position(white), self.project_table_position(target));
        self.drag_with_button(
            target,
            target + (white - target).normalize() * distance,
            MouseButton::Left,
        );
    }

    #[track_caller]
    fn play_stroke(&mut self, target: impl Into<Point>, distance: f32) {
        let cursor = self.get_history::<Snooker>().cursor();
        self.pull_cue(target, distance);
        assert_eq!(self.get_history::<Snooker>().cursor(), cursor + 1, "{:?}", self.list_texts());
        self.skip_shot();
    }

    fn skip_shot(&mut self) {
        while self.is_shot_playing() {
            self.press_keys("Space");
        }
        self.run_frames(5);
    }
}
