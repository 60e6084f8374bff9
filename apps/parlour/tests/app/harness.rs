//! The whole app without a window, driven by the events that a window would send.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
    time::{Duration, Instant},
};

use accesskit::Role;
use bevy::{
    a11y::AccessibilityNode,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKeyCode},
        mouse::MouseButtonInput,
    },
    input_focus::InputFocus,
    prelude::*,
    time::TimeUpdateStrategy,
    ui::{CalculatedClip, ComputedStackIndex},
    ui_widgets::ScrollIntoView,
    window::{WindowEvent, WindowFocused},
};
use cpu_time::ThreadTime;
use game_core::{History, Seed};
use parlour::{
    DisplayMode,
    notifications::Notifications,
    screens::{AssistanceWarning, Screen},
    session::{self, Game, Launch, PendingLaunch, Session},
    storage::StorageWorker,
};
use parlour_ui::RedrawTimer;

/// The simulated duration of each frame, for clocks and animations.
pub const FRAME_DURATION: Duration = Duration::from_millis(100);
const WAIT_TIMEOUT: Duration = Duration::from_secs(60);

pub struct TestApp {
    app: App,
    pub window: Entity,
    /// The main thread's processor time for each frame.
    pub frame_times: Vec<Duration>,
    /// Whether each frame waits for the I/O worker, so that disk speed cannot affect a test.
    pub should_wait_for_io: bool,
}

impl Deref for TestApp {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl DerefMut for TestApp {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.app
    }
}

impl TestApp {
    /// Starts at the home screen, with the player's files in `data_directory`.
    pub fn new(data_directory: &Path) -> Self {
        let mut app = parlour::create_app(data_directory.to_owned(), DisplayMode::Headless);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME_DURATION));
        // Tests of the warning insert it again.
        app.world_mut().remove_resource::<AssistanceWarning>();
        app.finish();
        app.cleanup();
        let window =
            app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
        let mut app = Self { app, window, frame_times: Vec::new(), should_wait_for_io: true };
        app.run_frames(3);
        app
    }

    /// Starts a new game, as `parlour GAME --seed SEED` does.
    pub fn start_game<G: Game>(data_directory: &Path, seed: u64) -> Self {
        let mut app = Self::new(data_directory);
        app.launch_game::<G>(Launch::New(Some(Seed(seed))));
        app
    }

    pub fn launch_game<G: Game>(&mut self, launch: Launch) {
        self.world_mut().resource_mut::<PendingLaunch>().set(G::INFO.id, launch);
        self.run_frames(5);
    }

    pub fn run_frames(&mut self, count: usize) {
        for _ in 0..count {
            let start = ThreadTime::now();
            self.update();
            self.frame_times.push(start.elapsed());
            if self.should_wait_for_io {
                self.world().resource::<StorageWorker>().wait_until_idle();
            }
        }
    }

    /// Runs frames until `condition` holds, which may depend on another thread.
    #[track_caller]
    pub fn wait_until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < WAIT_TIMEOUT, "timed out; texts: {:?}", self.list_texts());
            self.run_frames(1);
        }
    }

    pub fn get_session<G: Game>(&self) -> &Session<G> {
        self.world().resource()
    }

    pub fn get_history<G: Game>(&self) -> &History<G::Rules> {
        session::get_history::<G>(self.world())
    }

    pub fn get_screen(&self) -> Screen {
        **self.world().resource::<State<Screen>>()
    }

    pub fn list_notifications(&self) -> Vec<String> {
        self.world().resource::<Notifications>().iter_visible().map(str::to_owned).collect()
    }

    pub fn list_texts(&mut self) -> Vec<String> {
        let mut texts = self.world_mut().query::<&Text>();
        texts.iter(self.world()).map(|text| text.0.clone()).collect()
    }

    /// Whether any text on the screen contains `substring`.
    pub fn has_visible_text(&mut self, substring: &str) -> bool {
        self.list_texts().iter().any(|text| text.contains(substring))
    }

    /// Returns the accessible label of the control that has the focus.
    pub fn get_focused_label(&self) -> String {
        let entity = self.world().resource::<InputFocus>().get();
        let node = entity.and_then(|entity| self.world().get::<AccessibilityNode>(entity));
        node.and_then(|node| node.label()).unwrap_or_default().to_owned()
    }

    /// Returns the topmost control with the accessible label `label`.
    #[track_caller]
    fn find_control(&mut self, label: &str) -> Entity {
        let mut nodes =
            self.world_mut().query::<(Entity, &AccessibilityNode, &ComputedStackIndex)>();
        let control = (nodes.iter(self.world()))
            .filter(|(_, node, _)| node.role() != Role::Label && node.label() == Some(label))
            .max_by_key(|(.., stack_index)| stack_index.0);
        let Some((entity, ..)) = control else {
            panic!("no control is labelled {label:?}; texts: {:?}", self.list_texts());
        };
        entity
    }

    fn get_node_rect(&self, entity: Entity) -> Rect {
        let node = self.world().entity(entity);
        let (computed, transform) = node.components::<(&ComputedNode, &UiGlobalTransform)>();
        Rect::from_center_size(transform.translation, computed.size)
    }

    /// In window pixels, which at the default window size equal UI units.
    pub fn get_board_rect(&mut self) -> Rect {
        let mut nodes = self.world_mut().query::<(Entity, &AccessibilityNode)>();
        let surfaces = nodes.iter(self.world()).filter(|(_, node)| node.role() == Role::Canvas);
        let rects = surfaces.map(|(entity, _)| self.get_node_rect(entity));
        rects.max_by(|a, b| a.width().total_cmp(&b.width())).expect("no board is shown")
    }

    #[track_caller]
    pub fn get_control_rect(&mut self, label: &str) -> Rect {
        let entity = self.find_control(label);
        self.get_node_rect(entity)
    }

    /// Clicks the control with the accessible label `label`, scrolling to it if necessary.
    #[track_caller]
    pub fn click_control(&mut self, label: &str) {
        let entity = self.find_control(label);
        let clip = self.world().get::<CalculatedClip>(entity);
        if clip.is_some_and(|clip| !clip.clip.contains(self.get_node_rect(entity).center())) {
            self.world_mut().trigger(ScrollIntoView { entity });
            self.run_frames(2);
        }
        self.click_at(self.get_node_rect(entity).center(), MouseButton::Left);
        self.run_frames(3);
    }

    /// `position` is relative to the board's top left corner.
    pub fn click_board(&mut self, position: Vec2, button: MouseButton) {
        let origin = self.get_board_rect().min;
        self.click_at(origin + position, button);
    }

    pub fn click_at(&mut self, position: Vec2, button: MouseButton) {
        self.queue_pointer_move(position);
        self.queue_mouse_button(button, ButtonState::Pressed);
        self.queue_mouse_button(button, ButtonState::Released);
        self.run_frames(2);
    }

    pub fn queue_pointer_move(&mut self, position: Vec2) {
        self.queue_event(CursorMoved { window: self.window, position, delta: None });
    }

    pub fn queue_mouse_button(&mut self, button: MouseButton, state: ButtonState) {
        self.queue_event(MouseButtonInput { button, state, window: self.window });
    }

    /// Presses and releases a key combination: `"Enter"`, `"Left"`, `"f"`, `"Ctrl+z"`.
    pub fn press_keys(&mut self, combination: &str) {
        self.queue_keys(combination);
        self.run_frames(combination.split('+').count() + 2);
    }

    pub fn queue_keys(&mut self, combination: &str) {
        let (keys, window) = (Vec::from_iter(combination.split('+').map(parse_key)), self.window);
        for state in [ButtonState::Pressed, ButtonState::Released] {
            for (key_code, logical_key) in keys.iter().cloned() {
                let text = match &logical_key {
                    Key::Character(text) => Some(text.clone()),
                    Key::Space => Some(" ".into()),
                    _ => None,
                };
                let repeat = false;
                self.queue_event(KeyboardInput {
                    key_code,
                    logical_key,
                    state,
                    text,
                    repeat,
                    window,
                });
            }
        }
    }

    #[track_caller]
    pub fn tab_to(&mut self, label: &str) {
        for _ in 0..80 {
            if self.get_focused_label() == label {
                return;
            }
            self.press_keys("Tab");
        }
        panic!("Tab does not reach {label:?}");
    }

    pub fn drop_file(&mut self, path: &Path) {
        let drop = FileDragAndDrop::DroppedFile { window: self.window, path_buf: path.to_owned() };
        self.world_mut().write_message(drop);
        self.run_frames(4);
    }

    pub fn set_window_focus(&mut self, focused: bool) {
        self.app.world_mut().write_message(WindowFocused { window: self.window, focused });
        self.run_frames(3);
    }

    /// Whether the app requests no frame within half a second.
    pub fn is_asleep(&self) -> bool {
        self.world().resource::<RedrawTimer>().get_redraw_delay() > Duration::from_millis(500)
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.press_keys(&character.to_string()));
    }

    pub fn queue_event(&mut self, event: impl Into<WindowEvent>) {
        self.world_mut().write_message(event.into());
    }
}

/// Writes a file below `data_directory`, creating its parent directories.
pub fn write_user_file(data_directory: &Path, relative_path: &str, contents: impl AsRef<[u8]>) {
    let path = data_directory.join(relative_path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

fn parse_key(name: &str) -> (KeyCode, Key) {
    let unidentified = KeyCode::Unidentified(NativeKeyCode::Unidentified);
    match name {
        "Ctrl" => (KeyCode::ControlLeft, Key::Control),
        "Shift" => (KeyCode::ShiftLeft, Key::Shift),
        "Enter" => (KeyCode::Enter, Key::Enter),
        "Space" | " " => (KeyCode::Space, Key::Space),
        "Tab" => (KeyCode::Tab, Key::Tab),
        "Esc" => (KeyCode::Escape, Key::Escape),
        "Backspace" => (KeyCode::Backspace, Key::Backspace),
        "Left" => (KeyCode::ArrowLeft, Key::ArrowLeft),
        "Right" => (KeyCode::ArrowRight, Key::ArrowRight),
        "Up" => (KeyCode::ArrowUp, Key::ArrowUp),
        "Down" => (KeyCode::ArrowDown, Key::ArrowDown),
        "Home" => (KeyCode::Home, Key::Home),
        "End" => (KeyCode::End, Key::End),
        "PageUp" => (KeyCode::PageUp, Key::PageUp),
        "PageDown" => (KeyCode::PageDown, Key::PageDown),
        "F1" => (KeyCode::F1, Key::F1),
        "F2" => (KeyCode::F2, Key::F2),
        character => (unidentified, Key::Character(character.into())),
    }
}
