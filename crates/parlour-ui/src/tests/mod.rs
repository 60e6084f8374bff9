//! Tests of the whole plugin in a headless app. They are part of the library's test binary, because
//! each additional binary would link Bevy again.

mod input_routing;
mod scene_layout;

use std::time::Duration;

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
        mouse::MouseButtonInput,
    },
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    window::WindowEvent,
    winit::WinitPlugin,
};

use crate::{Button, layout::*, *};

const FRAME_DURATION: Duration = Duration::from_millis(200);
const BOARD: &str = "board";
/// The board's top left corner, in logical pixels of the default window.
const BOARD_ORIGIN: Vec2 = vec2(100.0, 100.0);
/// A position on the button, which covers the board's top left corner.
const BUTTON_POSITION: Vec2 = vec2(110.0, 110.0);

/// What the test screen received in the last frame.
#[derive(Resource, Default)]
struct FrameLog {
    events: Vec<SurfaceEvent>,
    is_button_activated: bool,
    pause_time: Option<std::time::Instant>,
}

/// The padding around the board, or `None` to omit the board.
#[derive(Resource)]
struct BoardPadding(Option<f32>);

fn build_screen(mut ui: ResMut<Ui>, mut log: ResMut<FrameLog>, padding: Res<BoardPadding>) {
    *log = FrameLog { events: ui.get_surface_events(BOARD), ..default() };
    let Some(padding) = padding.0 else { return };
    ui.add_screen("screen", |ui| {
        log.pause_time =
            ui.get_control_arrival_time().filter(|_| ui.take_shortcut(Shortcut::Pause));
        ui.add_container(column(0.0).fill_remaining().with_padding(padding), |ui| {
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_surface(BOARD, "Board", Node::default().cover_parent(), |_| {});
                ui.set_initial_focus();
                let node = Node { align_self: AlignSelf::Start, ..fixed_size(80.0, 40.0) };
                log.is_button_activated = ui.add_button(Button::new("OK").with_node(node));
            });
        });
    });
}

struct TestApp {
    app: App,
    window: Entity,
}

impl TestApp {
    /// Opens the test screen in a window of 1280 by 800, where a UI unit is one pixel.
    fn new() -> Self {
        let window = Window { resolution: (1280, 800).into(), ..default() };
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let mut app = App::new();
        app.add_plugins((
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(RenderPlugin { render_creation, ..default() })
                .disable::<WinitPlugin>()
                .disable::<LogPlugin>(),
            ParlourUiPlugin { assets: UiAssets::TEST },
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_DURATION))
        .insert_resource(BoardPadding(Some(BOARD_ORIGIN.x)))
        .init_resource::<FrameLog>()
        .add_systems(Update, build_screen.in_set(UiSet::Build));
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
        (0..3).for_each(|_| app.update());
        Self { app, window }
    }

    fn run_frame(&mut self) -> &FrameLog {
        self.app.update();
        self.app.world().resource()
    }

    fn send_event(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    fn send_pointer_move(&mut self, position: Vec2) {
        self.send_event(CursorMoved { window: self.window, position, delta: None });
    }

    fn send_mouse_button(&mut self, state: ButtonState) {
        self.send_event(MouseButtonInput { button: MouseButton::Left, state, window: self.window });
    }

    fn send_click(&mut self, position: Vec2) {
        self.send_pointer_move(position);
        self.send_mouse_button(ButtonState::Pressed);
        self.send_mouse_button(ButtonState::Released);
    }

    fn send_key(&mut self, key_code: KeyCode, logical_key: Key, state: ButtonState) {
        let window = self.window;
        self.send_event(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
    }
}
