//! The real binary in a real window, on an X server of the test's own.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use game_core::{History, Seat, Seed};
use image::RgbImage;
use lines_core::{Options, View};
use parlour::games::lines::{GridLayout, Lines};
use parlour_storage::list_files;
use tempfile::tempdir;

use crate::harness::TestApp;

/// Killed when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct VirtualDisplay {
    name: String,
    frame_buffer: tempfile::TempDir,
    _server: Process,
}

const SIZE: UVec2 = uvec2(1280, 800);

impl VirtualDisplay {
    fn start() -> Self {
        let (frame_buffer, screen) = (tempdir().unwrap(), format!("{}x{}x24", SIZE.x, SIZE.y));
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                &screen,
                "-fbdir",
            ])
            .arg(frame_buffer.path());
        let mut server = Process(
            server
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb is installed; scripts/test does that"),
        );
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), frame_buffer, _server: server }
    }

    fn start_app(&self, directory: &Path, arguments: &[&str]) -> Process {
        let mut app = Command::new(env!("CARGO_BIN_EXE_parlour"));
        app.env("DISPLAY", &self.name)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env_remove("WAYLAND_DISPLAY");
        Process(
            app.arg("--data-dir")
                .arg(directory)
                .args(arguments)
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    fn click(&self, position: Vec2) {
        let [x, y] = position.as_uvec2().to_array().map(|pixels| pixels.to_string());
        self.run_xdotool(&["mousemove", &x, &y, "click", "1"]);
    }

    fn run_xdotool(&self, commands: &[&str]) {
        let status = Command::new("xdotool").env("DISPLAY", &self.name).args(commands).status();
        assert!(status.expect("xdotool is installed; scripts/test does that").success());
    }

    /// The server keeps its screen in a file: a header, then blue, green, red and a spare byte.
    fn capture_screen(&self) -> RgbImage {
        let file = std::fs::read(self.frame_buffer.path().join("Xvfb_screen0")).unwrap();
        let pixels = &file[file.len() - 4 * SIZE.element_product() as usize..];
        let rgb = pixels.chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]);
        RgbImage::from_raw(SIZE.x, SIZE.y, rgb.collect()).unwrap()
    }

    #[track_caller]
    fn wait_until(&self, description: &str, condition: impl Fn(&RgbImage) -> bool) {
        // The pointer would tint whatever is under it.
        self.run_xdotool(&["mousemove", "1", "1"]);
        let start = Instant::now();
        while !condition(&self.capture_screen()) {
            assert!(
                start.elapsed() < Duration::from_secs(180),
                "the window never showed {description}"
            );
            std::thread::sleep(Duration::from_millis(300));
        }
    }
}

fn get_pixel_color(screen: &RgbImage, position: Vec2) -> Hsva {
    let [red, green, blue] = screen.get_pixel(position.x as u32, position.y as u32).0;
    Color::srgb_u8(red, green, blue).into()
}

/// Whether each cell is bright exactly if it has a ball, and in that ball's hue.
fn is_position_shown(screen: &RgbImage, board: Rect, view: &View) -> bool {
    // Red, blue, yellow, green, purple, and white, which has none.
    const HUES: [Option<f32>; 6] =
        [Some(357.0), Some(221.0), Some(47.0), Some(104.0), Some(279.0), None];
    view.board.cells().all(|cell| {
        // Beside the symbol and under the highlight.
        let color = get_pixel_color(
            screen,
            board.min + GridLayout::new(&view.board, board.size()).get_cell_position(cell)
                - vec2(19.0, 2.0),
        );
        match view.board.get(cell).map(|colour| HUES[colour.index()]) {
            None => color.value < 0.4 && color.saturation > 0.4,
            Some(None) => color.value > 0.5 && color.saturation < 0.2,
            Some(Some(hue)) => {
                color.value > 0.5 && ((color.hue - hue + 540.0) % 360.0 - 180.0).abs() < 12.0
            }
        }
    })
}

#[test]
fn a_killed_game_continues_with_the_same_board() {
    let (directory, display) = (tempdir().unwrap(), VirtualDisplay::start());
    let mut expected = History::<lines_core::Game>::deal(&Options::CLASSIC, Seed(11)).unwrap();
    let board = TestApp::start_game::<Lines>(directory.path(), 11).get_board_rect();

    let mut app = display.start_app(directory.path(), &["lines", "--seed", "11"]);
    display.wait_until("the deal", |screen| {
        is_position_shown(screen, board, expected.state().position())
    });
    for _ in 0..2 {
        let view = expected.state().position().clone();
        let step = view.legal_moves().last().unwrap();
        [step.from, step.to].into_iter().for_each(|cell| {
            display.click(
                board.min + GridLayout::new(&view.board, board.size()).get_cell_position(cell),
            )
        });
        expected.act(Seat::First, &step, 0).unwrap();
    }
    display.wait_until("both moves", |screen| {
        is_position_shown(screen, board, expected.state().position())
    });
    app.0.kill().unwrap();
    let mut log = String::new();
    app.0.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(!log.contains("ERROR"), "{log}");
    assert_eq!(list_files(&directory.path().join("saves/lines"), &["ron"]).len(), 1);

    let button = TestApp::new(directory.path()).get_control_rect("Continue Color Lines");
    let _app = display.start_app(directory.path(), &[]);
    let is_accent_color = |colour: Hsva| colour.value > 0.85 && (30.0..50.0).contains(&colour.hue);
    display.wait_until("Continue", |screen| {
        is_accent_color(get_pixel_color(screen, button.min + 8.0))
    });
    display.click(button.center());
    display.wait_until("the same board", |screen| {
        is_position_shown(screen, board, expected.state().position())
    });
}

#[test]
fn a_missing_display_or_adapter_is_explained() {
    let directory = tempdir().unwrap();
    for (display, message) in [("", "there is no display"), (":0", "no usable graphics adapter")] {
        let mut app = Command::new(env!("CARGO_BIN_EXE_parlour"));
        app.env_clear().env("DISPLAY", display).env("WGPU_BACKEND", "metal");
        let output = app.arg("--data-dir").arg(directory.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}
