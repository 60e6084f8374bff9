use std::{collections::BTreeSet, path::Path};

use bevy::{input::ButtonState, prelude::*};
use blocklink_core::{Cell, Kind, PICTURE_COUNT, Stage, View};
use game_core::Seed;
use parlour::{
    games::blocklink::{BlockLink, BoardCamera, Selection, block},
    screens::{AssistanceWarning, Navigation, Screen},
    session::Launch,
};
use parlour_ui::paint::{Atlas, Painter, rasterize_svg};
use rand::seq::IndexedRandom;
use tempfile::tempdir;

use crate::harness::{TestApp, write_user_file};

/// Opens a user level with `options`, which is ordered before the campaign.
fn open_level(data_directory: &Path, options: &str) -> TestApp {
    let level = format!("(name: \"Mine\", order: 0, options: ({options}))");
    write_user_file(data_directory, "levels/mine.ron", level);
    TestApp::start_game::<BlockLink>(data_directory, 1)
}

fn start_level(data_directory: &Path, options: &str) -> TestApp {
    let mut app = open_level(data_directory, options);
    app.click_control("Start");
    app.run_frames(10);
    app
}

impl TestApp {
    fn get_blocklink_view(&self) -> View {
        self.get_session::<BlockLink>().view().clone()
    }

    fn get_block_selection(&self) -> &Selection {
        self.world().resource()
    }

    /// Returns the window position of the block in `cell`, if it is visible.
    fn locate_block(&mut self, cell: Cell) -> Option<Vec2> {
        let rect = self.get_board_rect();
        let grid = self.get_session::<BlockLink>().view().board.grid();
        Some(
            rect.min
                + self.world().resource::<BoardCamera>().locate_block(grid, rect.size(), cell)?,
        )
    }

    fn click_blocks(&mut self, cells: [Cell; 2]) {
        for cell in cells {
            let position = self.locate_block(cell).expect("the block is not visible");
            self.click_at(position, MouseButton::Left);
        }
    }

    /// Returns two visible blocks that satisfy `predicate`.
    fn find_visible_pair(&mut self, predicate: impl Fn(Cell, Cell) -> bool) -> [Cell; 2] {
        let board = self.get_blocklink_view().board;
        let visible: Vec<Cell> =
            board.grid().blocks().filter(|cell| self.locate_block(*cell).is_some()).collect();
        let mut pairs = visible.iter().flat_map(|from| visible.iter().map(|to| [*from, *to]));
        pairs
            .find(|[from, to]| from != to && predicate(*from, *to))
            .expect("no such pair is visible")
    }

    fn link_visible_pair(&mut self) -> [Cell; 2] {
        let board = self.get_blocklink_view().board;
        let pair = self.find_visible_pair(|from, to| board.link(from, to).is_ok());
        self.click_blocks(pair);
        pair
    }
}

#[test]
fn clicks_link_a_pair_and_an_invalid_link_shows_its_error() {
    let directory = tempdir().unwrap();
    let mut app = TestApp::start_game::<BlockLink>(directory.path(), 1);
    app.run_frames(10);
    assert!(app.has_visible_text("Link 32 pairs of 7 pictures in 4:00"));
    assert_eq!(app.get_session::<BlockLink>().millis(), 0);
    app.click_control("Start");
    app.run_frames(10);

    let board = app.get_blocklink_view().board;
    let mismatched = app.find_visible_pair(|from, to| board.kind(from) != board.kind(to));
    app.click_blocks(mismatched);
    assert!(app.has_visible_text("different pictures"));
    let obstructed = app.find_visible_pair(|from, to| {
        board.kind(from) == board.kind(to) && board.link(from, to).is_err()
    });
    app.click_blocks(obstructed);
    assert!(app.has_visible_text("No path"));
    assert_eq!(app.get_blocklink_view().board, board);

    let pair = app.find_visible_pair(|from, to| board.link(from, to).is_ok());
    let last = app.locate_block(pair[1]).unwrap();
    app.click_blocks(pair);
    app.click_at(last, MouseButton::Left);
    assert_eq!(
        app.get_block_selection().selected_cell,
        None,
        "the click passed through the bursting block"
    );
    let after = app.get_blocklink_view();
    assert_eq!((after.board.pairs(), after.score, after.board.kind(pair[0])), (31, 100, None));

    drop(app);
    let mut app = TestApp::new(directory.path());
    app.launch_game::<BlockLink>(Launch::Resume);
    assert_eq!(app.get_blocklink_view(), after);
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_blocklink_view().board, board);
}

#[test]
fn a_drag_turns_the_blocks_and_never_selects() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "");
    let corner = Cell::new(3, 3, 3);
    let start = app.locate_block(corner).unwrap();
    app.queue_pointer_move(start);
    app.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
    app.queue_pointer_move(start + Vec2::X * 60.0);
    app.run_frames(2);
    assert!(app.locate_block(corner).unwrap().x > start.x + 20.0);
    // Nor does a drag that returns to its start.
    app.queue_pointer_move(start);
    app.queue_mouse_button(MouseButton::Left, ButtonState::Released);
    app.run_frames(2);
    assert_eq!(app.get_block_selection().selected_cell, None);
    app.click_at(start, MouseButton::Left);
    assert_eq!(app.get_block_selection().selected_cell, Some(corner));
}

#[test]
fn keys_reach_inner_blocks_and_turn_the_blocks_where_the_level_allows() {
    let directory = tempdir().unwrap();
    let mut app = open_level(directory.path(), "keyboard_rotation: false");
    app.press_keys("Enter");
    assert_eq!(app.get_block_selection().cursor, Some(Cell::new(3, 3, 3)));
    ["Left", "Down", "e"].iter().for_each(|key| app.press_keys(key));
    app.press_keys("Space");
    assert_eq!(app.get_block_selection().selected_cell, Some(Cell::new(2, 2, 2)));
    assert!(app.get_focused_label().contains("chosen, column 3, layer 3, row 3"));
    app.press_keys("Backspace");
    assert_eq!(app.get_block_selection().selected_cell, None);

    app.run_frames(8);
    let before = app.locate_block(Cell::new(0, 0, 3));
    app.press_keys("d");
    assert!(app.has_visible_text("Keys do not turn"));
    assert_eq!(app.locate_block(Cell::new(0, 0, 3)), before);

    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "");
    app.press_keys("d");
    assert_ne!(app.locate_block(Cell::new(0, 0, 3)), before);
}

#[test]
fn the_cursor_can_reach_every_block() {
    let directory = tempdir().unwrap();
    // Moving by distance alone would skip the middle block from every side.
    let rows = ["##.....##", ".", ".", ".", "....#", ".", ".", ".", "##.....#"].map(|row| [row]);
    let mut app = start_level(directory.path(), &format!("shape: Layers({rows:?}), kinds: 1"));
    let (mut rng, mut reached) = (Seed(1).rng(), BTreeSet::new());
    let blocks: BTreeSet<Cell> = app.get_blocklink_view().board.grid().blocks().collect();
    for _ in 0..200 {
        app.press_keys(["Left", "Right", "Up", "Down", "e", "q"].choose(&mut rng).unwrap());
        reached.extend(app.get_block_selection().cursor);
        if reached == blocks {
            return;
        }
    }
    panic!("only {reached:?} were reached");
}

#[test]
fn a_hint_is_spent_once_and_brings_its_pair_into_view() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "hints: Some(1)");
    (0..3).for_each(|_| app.press_keys("h"));
    assert_eq!(app.get_blocklink_view().hints_left, Some(0));
    assert!(!app.get_session::<BlockLink>().is_assisted(), "the level grants this hint");
    app.click_blocks(app.get_blocklink_view().hint.unwrap().ends());
    assert_eq!(app.get_blocklink_view().board.pairs(), 31);
    app.press_keys("h");
    assert!(app.has_visible_text("No hints are left"));
}

#[test]
fn a_wrong_link_adds_a_pair_in_a_level_with_penalties() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "penalty: true");
    app.link_visible_pair();
    app.run_frames(5);
    let board = app.get_blocklink_view().board;
    let mismatched = app.find_visible_pair(|from, to| board.kind(from) != board.kind(to));
    app.click_blocks(mismatched);
    assert!(app.has_visible_text("different pictures. A pair is added"));
    assert_eq!(app.get_blocklink_view().board.pairs(), 32);
}

#[test]
fn the_clock_ends_a_level_but_stops_for_a_pause() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "seconds: Some(3)");
    app.press_keys("p");
    app.run_frames(30);
    assert_eq!(app.get_blocklink_view().stage, Stage::Playing);
    app.press_keys("Esc");
    app.wait_until(|app| app.has_visible_text("Out of time"));
    assert!(app.has_visible_text("Game over") && app.has_visible_text("32 pairs left"));
}

#[test]
fn only_a_window_that_had_the_focus_pauses_on_losing_it() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "seconds: Some(60)");
    app.set_window_focus(false);
    assert!(!app.get_session::<BlockLink>().is_paused());
    app.set_window_focus(true);
    app.set_window_focus(false);
    assert!(app.get_session::<BlockLink>().is_paused());
}

#[test]
fn the_app_sleeps_until_the_next_input() {
    let directory = tempdir().unwrap();
    let mut app = open_level(directory.path(), "");
    app.run_frames(50);
    assert!(!app.is_asleep());
    app.run_frames(55);
    assert!(app.is_asleep());
    let corner = app.get_board_rect().min;
    app.queue_pointer_move(corner + 20.0);
    app.run_frames(10);
    assert!(!app.is_asleep());
}

#[test]
fn a_replay_turns_to_the_next_pair_and_does_not_rotate_when_stopped() {
    let directory = tempdir().unwrap();
    let mut app = start_level(
        directory.path(),
        "shape: Cube(3), kinds: 1, auto_rotate: true, seconds: Some(6)",
    );
    ["Down", "Down", "e", "e", "Left", "Left"].iter().for_each(|key| app.press_keys(key));
    let pair = ["Right", "Up"].map(|key| {
        app.press_keys(key);
        let cell = app.get_block_selection().cursor.unwrap();
        assert_eq!(app.locate_block(cell), None, "the block is not at the back");
        app.press_keys("Enter");
        cell
    });
    assert_eq!(pair.map(|cell| app.get_blocklink_view().board.kind(cell)), [None, None]);
    app.wait_until(|app| app.has_visible_text("Out of time"));
    app.click_control("Replay");
    app.click_control("Stop (Space)");
    app.click_control("Start (Home)");
    app.click_control("On a move (Right)");
    app.run_frames(25);
    let positions = pair.map(|cell| app.locate_block(cell).expect("the block is not visible"));
    app.run_frames(3);
    assert_eq!(pair.map(|cell| app.locate_block(cell)), positions.map(Some));
}

#[test]
fn a_level_cleared_relaxed_advances_the_campaign() {
    let directory = tempdir().unwrap();
    let mut app = open_level(directory.path(), "shape: Box(3, 2, 1), kinds: 3, seconds: Some(1)");
    app.click_control("Relaxed: no clock, penalty or high score");
    app.click_control("Start");
    while app.get_blocklink_view().stage == Stage::Playing {
        app.run_frames(14);
        app.link_visible_pair();
    }
    app.wait_until(|app| app.has_visible_text("Next level"));
    assert!(
        app.has_visible_text("Level cleared") && app.has_visible_text("not among the high scores")
    );
    app.click_control("Next level");
    app.run_frames(3);
    assert!(app.get_control_rect("Reset view").width() > 50.0, "the panel has a stale layout");

    drop(app);
    let app = TestApp::start_game::<BlockLink>(directory.path(), 1);
    assert_eq!(app.get_session::<BlockLink>().config().preset.as_deref(), Some("first-cube"));
}

#[test]
fn a_cleared_flat_board_does_not_advance_the_campaign() {
    let directory = tempdir().unwrap();
    let shape = "Flat(width: 2, height: 1, gravity: false)";
    let mut app =
        open_level(directory.path(), &format!("shape: {shape}, kinds: 1, seconds: Some(1)"));
    app.click_control("Relaxed: no clock, penalty or high score");
    app.click_control("Start");
    app.run_frames(14);
    app.link_visible_pair();
    app.wait_until(|app| app.has_visible_text("Play again"));

    drop(app);
    let app = TestApp::start_game::<BlockLink>(directory.path(), 1);
    assert_eq!(app.get_session::<BlockLink>().config().preset.as_deref(), Some("mine"));
}

#[test]
fn an_invalid_level_file_is_reported() {
    let directory = tempdir().unwrap();
    let app = open_level(directory.path(), "shape: Cube(17)");
    let notifications = app.list_notifications().concat();
    assert!(
        notifications.contains("mine.ron") && notifications.contains("1 to 16 cells, not 17"),
        "{notifications}"
    );
}

#[test]
fn every_picture_has_its_own_silhouette() {
    const SIDE: u32 = 32;
    let rasterize_silhouette = |kind| {
        let picture = rasterize_svg(
            parlour::assets::get_embedded_svg(block::get_image_name(Kind(kind))),
            UVec2::splat(SIDE),
        );
        picture.pixels().map(|pixel| pixel[3] > 127).collect::<Vec<_>>()
    };
    let silhouettes: Vec<_> = (0..PICTURE_COUNT).map(rasterize_silhouette).collect();
    for (index, first) in silhouettes.iter().enumerate() {
        for (other, second) in silhouettes[..index].iter().enumerate() {
            let differing_count = first.iter().zip(second).filter(|(a, b)| a != b).count() as u32;
            assert!(
                differing_count * 12 > SIDE * SIDE,
                "{other} and {index} differ in {differing_count} pixels"
            );
        }
    }
}

#[test]
fn pictures_are_rasterized_over_several_frames_and_stay_drawn_on_resize() {
    let (theme, mut atlas) = (default(), Atlas::new(parlour::assets::get_ui_assets()));
    let paint_frame = |atlas: &mut Atlas, side: u32| {
        let mut painter = Painter::new(&theme, atlas, Vec2::splat(500.0), 1.0);
        let names = (0..PICTURE_COUNT).map(|kind| block::get_image_name(Kind(kind)));
        let drawn_count =
            names.filter_map(|name| painter.get_image_uv_rect(name, UVec2::splat(side))).count();
        (drawn_count, atlas.end_frame())
    };
    let frames: Vec<_> = (0..6).map(|_| paint_frame(&mut atlas, 64)).collect();
    assert!(frames[0].0 < 36 && frames[0].1, "{frames:?}");
    assert_eq!(frames[5], (36, false));
    assert_eq!(paint_frame(&mut atlas, 128), (36, true));
}

#[test]
fn a_click_that_slides_still_selects() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "");
    let corner = Cell::new(3, 3, 3);
    let start = app.locate_block(corner).unwrap();
    app.queue_pointer_move(start);
    app.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
    app.queue_pointer_move(start + vec2(12.0, 5.0));
    app.queue_mouse_button(MouseButton::Left, ButtonState::Released);
    app.run_frames(2);
    assert_eq!(app.get_block_selection().selected_cell, Some(corner));
    assert_eq!(app.locate_block(corner), Some(start));
}

#[test]
fn a_paused_level_hides_its_blocks() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "");
    let count_visible = |app: &mut TestApp| {
        let mut meshes = app.world_mut().query_filtered::<&InheritedVisibility, With<Mesh3d>>();
        meshes.iter(app.world()).filter(|visibility| visibility.get()).count()
    };
    // Three faces of a 4-cube are visible.
    assert_eq!(count_visible(&mut app), 64 - 27);
    app.press_keys("p");
    assert_eq!(count_visible(&mut app), 0);
}

#[test]
fn a_flat_board_with_gravity_is_cleared_by_clicks_and_undone() {
    let directory = tempdir().unwrap();
    let options = "shape: Flat(width: 6, height: 3, gravity: true), kinds: 4";
    let mut app = start_level(directory.path(), options);
    let dealt_board = app.get_blocklink_view().board;
    let [left, right] = [0, 5].map(|x| app.locate_block(Cell::new(x, 2, 0)).unwrap());
    assert_eq!(left.y, right.y);
    app.press_keys("d");
    assert!(app.has_visible_text("neither turns nor spreads"));

    app.link_visible_pair();
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_blocklink_view().board, dealt_board);
    for pair_count in (0..9).rev() {
        app.run_frames(14);
        app.link_visible_pair();
        assert_eq!(app.get_blocklink_view().board.pairs(), pair_count);
    }
    app.wait_until(|app| app.has_visible_text("Level cleared"));
}

#[test]
fn the_first_hint_or_undo_that_costs_the_high_score_is_confirmed() {
    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "");
    app.init_resource::<AssistanceWarning>();
    app.link_visible_pair();
    for keys in ["h", "Ctrl+z"] {
        app.press_keys(keys);
        assert!(app.has_visible_text("not count for the high scores"));
        app.click_control("Cancel");
        let view = app.get_blocklink_view();
        assert_eq!((view.hint, view.board.pairs()), (None, 31));
        assert!(!app.get_session::<BlockLink>().is_assisted());
    }
    app.press_keys("h");
    app.press_keys("Enter");
    assert!(
        app.get_blocklink_view().hint.is_some() && app.get_session::<BlockLink>().is_assisted()
    );
    app.press_keys("Ctrl+z");
    assert_eq!(app.get_blocklink_view().hint, None, "an assisted game asks again");

    let directory = tempdir().unwrap();
    let mut app = start_level(directory.path(), "hints: Some(2)");
    app.init_resource::<AssistanceWarning>();
    app.press_keys("h");
    assert_eq!(app.get_blocklink_view().hints_left, Some(1), "a granted hint asks");
}

fn open_new_game_screen(data_directory: &Path) -> TestApp {
    let mut app = TestApp::new(data_directory);
    app.world_mut().resource_mut::<Navigation>().open_screen(Screen::NewGame("blocklink"));
    app.run_frames(5);
    app
}

#[test]
fn the_level_list_scrolls_to_the_chosen_level_and_errors_leave_start_clear() {
    let directory = tempdir().unwrap();
    write_user_file(directory.path(), "levels/broken.ron", "(options: (shape: Cube(17)))");
    let mut app = open_new_game_screen(directory.path());
    assert_eq!(app.list_notifications().len(), 1);
    app.click_control("Flat Shisen-Sho");
    let (tile, start) = (app.get_control_rect("Shisen-Sho"), app.get_control_rect("Start"));
    assert!(tile.min.y > 0.0 && tile.max.y < start.min.y, "{tile:?} is outside the list");
    app.click_control("Start");
    app.run_frames(5);
    assert_eq!(app.get_blocklink_view().board.grid().size(), [18, 8, 1]);
}

#[test]
fn the_editor_is_reachable_from_a_level_in_progress() {
    let directory = tempdir().unwrap();
    let mut app = open_level(directory.path(), "");
    app.click_control("New game");
    assert!(app.get_control_rect("Level editor").height() > 20.0);
}

#[test]
fn an_edited_level_is_saved_as_ron_played_and_kept_as_a_draft() {
    let directory = tempdir().unwrap();
    let mut app = open_new_game_screen(directory.path());
    app.click_control("Level editor");
    // The draft starts as the chosen level, a 4-cube.
    assert!(app.has_visible_text("64 blocks"));
    app.click_control("Clear layer");
    let grid = app.get_control_rect("Layer 1, column 1, row 1: empty");
    let get_position =
        |x: f32| grid.center() + vec2(x - 1.5, -1.5) * grid.size().min_element() / 4.2;
    app.queue_pointer_move(get_position(0.0));
    app.queue_mouse_button(MouseButton::Left, ButtonState::Pressed);
    app.queue_pointer_move(get_position(2.0));
    app.queue_mouse_button(MouseButton::Left, ButtonState::Released);
    app.run_frames(3);
    assert!(app.has_visible_text("51 blocks; add or remove one"));
    ["Down", "Space"].iter().for_each(|key| app.press_keys(key));
    app.press_keys("Ctrl+z");
    assert!(app.has_visible_text("51 blocks"));
    app.press_keys("Ctrl+y");

    app.click_control("Save");
    let text = std::fs::read_to_string(directory.path().join("levels/my-level.ron")).unwrap();
    assert!(text.contains(r####"["###.", "..#.", "....", "...."]"####), "{text}");
    app.click_control("Play");
    app.run_frames(5);
    assert_eq!(app.get_blocklink_view().board.pairs(), 26);

    drop(app);
    let mut app = open_new_game_screen(directory.path());
    assert!(app.list_notifications().is_empty() && app.has_visible_text("52\u{a0}blocks"));
    app.click_control("Level editor");
    app.click_control("Fill layer");
    app.click_control("Save");
    assert!(app.has_visible_text("Replace the level?"));
    app.click_control("Cancel");
    assert_eq!(
        std::fs::read_to_string(directory.path().join("levels/my-level.ron")).unwrap(),
        text
    );
}
