//! The start and the frames of one game in a real window.

use std::time::Instant;

use bevy::{diagnostic::FrameCount, prelude::*, window::PresentMode};
use cpu_time::ProcessTime;
use game_core::Seed;
use parlour::{
    DisplayMode,
    session::{Catalog, Launch, PendingLaunch},
};
use parlour_ui::Ui;

use crate::format_millis;

/// Frame 0 has no layout to paint into, so frame 1 is the first complete one.
const HOME_DRAWN_FRAME: u32 = 2;
const LAUNCH_FRAME: u32 = 20;
const GAME_DRAWN_FRAME: u32 = LAUNCH_FRAME + 4;
const FIRST_MEASURED_FRAME: u32 = 60;
const MEASURED_FRAME_COUNT: u32 = 60;
const LAST_FRAME: u32 = FIRST_MEASURED_FRAME + MEASURED_FRAME_COUNT;

pub fn measure_window(game: &str) {
    let (start, directory) = (Instant::now(), tempfile::tempdir().unwrap());
    let mut app = parlour::create_app(directory.path().to_owned(), DisplayMode::Window);
    let game = app.world().resource::<Catalog>().find_game(game).unwrap().id;
    let (mut wall_start, mut processor_start) = (start, ProcessTime::now());
    let measure_frame = move |frame: Res<FrameCount>,
                              mut ui: ResMut<Ui>,
                              mut launch: ResMut<PendingLaunch>,
                              mut exits: MessageWriter<AppExit>| {
        ui.request_redraw();
        let elapsed = wall_start.elapsed();
        match frame.0 {
            HOME_DRAWN_FRAME => {
                println!("the home screen is drawn after {}", format_millis(elapsed))
            }
            LAUNCH_FRAME => launch.set(game, Launch::New(Some(Seed(1)))),
            GAME_DRAWN_FRAME => println!("{game} opens in {}", format_millis(elapsed)),
            LAST_FRAME => {
                let [wall, processor] = [elapsed, processor_start.elapsed()]
                    .map(|total| format_millis(total / MEASURED_FRAME_COUNT));
                println!("a frame takes {wall}, and {processor} of processor time");
                exits.write(AppExit::Success);
            }
            _ => {}
        }
        if matches!(frame.0, LAUNCH_FRAME | FIRST_MEASURED_FRAME) {
            (wall_start, processor_start) = (Instant::now(), ProcessTime::now());
        }
    };
    app.add_systems(Startup, |mut window: Single<&mut Window>| {
        window.present_mode = PresentMode::AutoNoVsync;
    });
    app.add_systems(Update, measure_frame).run();
}
