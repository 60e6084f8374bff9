//! Clocks in local games for two.

use bevy::prelude::*;
use game_core::{BySeat, Outcome, Seat, Status};
use parlour::{
    games::mines::{Flags, get_cell_position},
    session::GameChoices,
};
use tempfile::tempdir;

use crate::harness::TestApp;

fn open_safe_cell(app: &mut TestApp) {
    let (field, view) =
        (&app.get_history::<Flags>().record().setup.field, app.get_session::<Flags>().view());
    let is_safe =
        |&cell: &_| !field.is_mine(cell) && view.tiles[cell] == mines_core::flags::Tile::Closed;
    app.click_board(
        get_cell_position(app.world(), field.size().cells().find(is_safe).unwrap()),
        MouseButton::Left,
    );
    // The next player's clock starts when the animation has ended.
    app.wait_until(|app| app.is_asleep());
}

fn get_reserve_seconds(app: &TestApp) -> BySeat<u64> {
    app.get_session::<Flags>()
        .read_local_clocks()
        .unwrap()
        .reserve_millis
        .map(|millis| millis.div_ceil(1000))
}

fn skip_seconds(app: &mut TestApp, seconds: u64) {
    let set_frame_duration = |app: &mut TestApp, duration| {
        _ = app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(duration))
    };
    set_frame_duration(app, std::time::Duration::from_secs(seconds));
    app.run_frames(1);
    set_frame_duration(app, crate::harness::FRAME_DURATION);
}

#[test]
fn a_local_clock_adds_its_increment_pauses_is_saved_and_ends_the_game() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    app.world_mut().resource_mut::<GameChoices<Flags>>().computers = Some(BySeat::new(None, None));
    for label in ["New game of Minesweeper Flags", "1 min + 2 s", "Start"] {
        app.click_control(label);
    }
    app.run_frames(3);
    skip_seconds(&mut app, 100);
    open_safe_cell(&mut app);
    skip_seconds(&mut app, 20);
    open_safe_cell(&mut app);
    let BySeat { first, second } = get_reserve_seconds(&app);
    assert!((58..=60).contains(&first) && (40..=42).contains(&second), "{first} {second}");
    assert!(app.has_visible_text(&format!("0:{second}")));

    skip_seconds(&mut app, 30);
    app.press_keys("p");
    skip_seconds(&mut app, 100);
    app.click_control("Home");
    drop(app);
    let mut app = TestApp::new(directory.path());
    app.click_control("Continue Minesweeper Flags");
    app.run_frames(2);
    let reserves = get_reserve_seconds(&app);
    assert!((27..=30).contains(&reserves.first) && reserves.second == second, "{reserves:?}");

    skip_seconds(&mut app, 30);
    app.wait_until(|app| app.has_visible_text("ran out of time"));
    assert_eq!(app.get_session::<Flags>().status(), Status::Over(Outcome::Won(Seat::Second)));
    assert_eq!(app.get_history::<Flags>().cursor(), 2);
    app.click_control("Play again");
    app.run_frames(2);
    assert_eq!(get_reserve_seconds(&app), BySeat::new(60, 60));
}
