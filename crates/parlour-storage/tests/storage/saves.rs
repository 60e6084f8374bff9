use std::{
    fs,
    time::{Duration, SystemTime},
};

use game_core::Seed;
use jiff::civil::date;
use lines_core::Game;
use parlour_storage::{
    DAILY_VARIANT, FileError, GameConfig, IoWorker, SaveRecord, SavedGame, get_daily_seed,
};

use crate::support::*;

fn get_save_path(id: &str) -> String {
    format!("saves/lines/{id}.ron")
}

#[test]
fn every_game_with_a_move_is_kept_most_recently_played_first() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let [first, _, second, third] =
        [1, 0, 2, 3].map(|move_count| play_game(storage, 1, move_count).close(storage).id);
    let mut game = OpenGame::open(storage, &second);
    game.play_move(storage);
    assert_eq!(list_save_ids(&directory.open_storage()), [second, third, first]);
}

#[test]
fn a_save_restores_the_redo_history_the_clock_and_the_assisted_flag() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let mut game = play_game(storage, 1, 3);
    game.saved.history.undo();
    let attachment = SaveRecord::Attachment("a\n\"b".into());
    for record in [attachment, SaveRecord::Assisted, SaveRecord::Seek(2), SaveRecord::Clock(777)] {
        game.handle.append(record);
    }
    let expected = game.close(storage);
    let reopened = OpenGame::open(storage, &expected.id).close(storage);
    let copy = SavedGame { id: "copy".into(), ..reopened.clone() };
    drop(storage.create_save(LINES, &copy));
    storage.run_queued_tasks();
    for actual in [reopened, storage.read_save(LINES, "copy").unwrap()] {
        assert_eq!(actual.history.record(), expected.history.record());
        assert_eq!((actual.history.cursor(), actual.assisted, actual.millis), (2, true, 777));
        assert_eq!(actual.attachments, ["a\n\"b"]);
    }
}

#[test]
fn each_profile_continues_its_own_game() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let first = play_game(storage, 1, 1).close(storage);
    assert!(storage.open_latest_save::<Game>(LINES, 2).is_none());
    OpenGame::start(storage, create_config(2), 2).play_move(storage);
    assert_eq!(storage.open_latest_save::<Game>(LINES, 1).unwrap().0.id, first.id);
}

#[test]
fn a_save_is_open_in_one_process_at_a_time() {
    let directory = DataDirectory::new();
    let (storage, other) = (&mut directory.open_storage(), &mut directory.open_storage());
    let game = play_game(storage, 1, 1);
    let id = game.saved.id.clone();
    assert!(matches!(other.open_save::<Game>(LINES, &id), Err(FileError::Locked)));
    assert!(matches!(other.delete_save(LINES, &id), Err(FileError::Locked)));
    assert!(matches!(storage.delete_save(LINES, &id), Err(FileError::Locked)));
    game.close(storage);
    assert_eq!(OpenGame::open(other, &id).saved.history.cursor(), 1);
}

#[test]
fn a_save_truncated_anywhere_after_its_header_opens_and_accepts_moves() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let id = play_game(storage, 1, 2).close(storage).id;
    let text = directory.read_file(get_save_path(&id));
    let line_ends: Vec<_> = text.match_indices('\n').map(|(index, _)| index).collect();
    for length in line_ends[0]..=text.len() {
        if !length.is_multiple_of(9) && line_ends.iter().all(|end| end.abs_diff(length) > 1) {
            continue;
        }
        directory.write_file(get_save_path(&id), &text[..length]);
        let expected_count = line_ends.iter().filter(|end| **end <= length).count() - 1;
        let mut game = OpenGame::open(storage, &id);
        assert_eq!(game.saved.history.cursor(), expected_count, "length {length}");
        game.play_move(storage);
        game.close(storage);
        let saved = storage.read_save::<Game>(LINES, &id).unwrap();
        assert_eq!(saved.history.cursor(), expected_count + 1, "length {length}");
    }
}

#[test]
fn a_save_that_an_editor_rewrote_continues() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let id = play_game(storage, 1, 2).close(storage).id;
    let text = directory.read_file(get_save_path(&id));
    let edited = format!("\u{feff}\r\n{}", text.trim_end().replace('\n', "\r\n\r\n"));
    let utf16 = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [edited.into_bytes(), utf16] {
        directory.write_file(get_save_path(&id), bytes);
        assert_eq!(list_save_ids(storage), std::slice::from_ref(&id));
        let mut game = OpenGame::open(storage, &id);
        game.play_move(storage);
        game.close(storage);
        assert_eq!(storage.read_save::<Game>(LINES, &id).unwrap().history.cursor(), 3);
    }
    assert_eq!(take_messages(storage), [""; 0]);
}

#[test]
fn a_corrupt_save_is_quarantined_and_a_newer_one_is_untouched() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let older = play_game(storage, 1, 1).close(storage).id;
    let id = play_game(storage, 2, 2).close(storage).id;
    let corrupt = directory.read_file(get_save_path(&id)).replace("Move(200", "Move(-200");
    let newer = "(version: 3, future: Shape([1, 2], {\"a\": Some(true)}))\n";
    directory.write_file(get_save_path(&id), &corrupt);
    directory.write_file(get_save_path("later"), newer);

    assert_eq!(storage.open_latest_save::<Game>(LINES, 1).unwrap().0.id, older);
    let messages = take_messages(storage);
    assert!(messages[0].contains(&format!("{id}.ron: line 3: ")), "{messages:?}");
    assert!(messages[1].contains("later.ron: a newer Parlour wrote it (format 3)"), "{messages:?}");
    assert_eq!(directory.read_file(get_save_path(&id) + ".unreadable-1"), corrupt);
    assert_eq!(directory.read_file(get_save_path("later")), newer);
}

#[test]
fn unwritten_moves_outlive_their_handle_and_are_reported_once() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    directory.block_directory("saves");
    let id = play_game(storage, 1, 2).close(storage).id;
    assert_eq!(storage.take_notices().len(), 1);
    assert_eq!(list_save_ids(storage), std::slice::from_ref(&id));
    let mut game = OpenGame::open(storage, &id);
    game.play_move(storage);
    game.close(storage);

    directory.unblock_directory("saves");
    storage.run_queued_tasks();
    assert!(matches!(&storage.take_notices()[..], [notice] if notice.message.is_none()));
    assert_eq!(OpenGame::open(&mut directory.open_storage(), &id).saved.history.cursor(), 3);
}

#[test]
fn a_result_that_could_not_be_written_is_recorded_later_or_after_a_restart() {
    for (blocked, is_restarted) in
        [("saves", false), ("results", false), ("results", true), ("replays", true)]
    {
        let directory = DataDirectory::new();
        let mut storage = directory.open_storage();
        let game = play_game(&mut storage, 1, 2);
        directory.block_directory(blocked);
        let (saved, rank) = game.finish(&mut storage, 50);
        assert_eq!((rank, list_save_ids(&storage).len()), (Some(0), 0));
        assert_eq!(storage.read_replay::<Game>(LINES, &saved.id).unwrap().history.cursor(), 2);
        assert!(take_messages(&storage)[0].contains("could not be saved"));

        directory.unblock_directory(blocked);
        if !is_restarted {
            play_game(&mut storage, 2, 0).close(&mut storage);
            assert!(!storage.has_pending_writes());
        }
        drop(storage);
        let mut storage = directory.open_storage();
        assert_eq!(storage.load_results(LINES).get(&saved.id).unwrap().score, Some(50));
        assert_eq!(storage.read_replay::<Game>(LINES, &saved.id).unwrap().history.cursor(), 2);
        assert_eq!(list_save_ids(&storage), [""; 0]);
    }
}

#[test]
fn the_worker_retries_when_it_is_dropped_and_wakes_for_replies() {
    let directory = DataDirectory::new();
    let mut storage = directory.open_storage();
    let game = play_game(&mut storage, 1, 1);
    let (sender, wakes) = std::sync::mpsc::channel();
    let worker = IoWorker::spawn(storage, move || _ = sender.send(()));
    let reply = worker.enqueue_task_with_result(|_| 7);
    wakes.recv().unwrap();
    assert_eq!(parlour_storage::Reply::take_if_ready(&mut Some(reply)), Some(7));

    directory.block_directory("results");
    game.handle.finish(create_result("", 9)).wait();
    assert_eq!(worker.take_notices().len(), 1);
    directory.unblock_directory("results");
    drop(worker);
    assert!(directory.read_file("results/lines.ron").contains(&game.saved.id));
}

#[test]
fn a_restarted_game_is_played_but_not_ranked() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let ids = [0, 2].map(|move_count| {
        let OpenGame { saved, handle } = play_game(storage, 1, move_count);
        handle.archive_unfinished(create_result(&saved.id, 10));
        storage.run_queued_tasks();
        saved.id
    });
    let storage = &mut directory.open_storage();
    assert_eq!(list_save_ids(storage), [""; 0]);
    assert_eq!(storage.read_replay::<Game>(LINES, &ids[1]).unwrap().history.cursor(), 2);
    let results = storage.load_results(LINES);
    assert!(matches!(results.as_slice(), [only] if only.unfinished && only.id == ids[1]));
    assert!(results.list_high_scores("Classic").is_empty());
    let statistics = results.compute_statistics("Classic");
    assert_eq!((statistics.game_count, statistics.win_percentage), (1, Some(0)));
}

#[test]
fn a_deleted_save_can_be_restored_for_30_days_and_its_seed_stays_known() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    assert!(!storage.is_seed_known(LINES, Seed(5)));
    play_game(storage, 5, 1).close(storage);
    assert!(storage.is_seed_known(LINES, Seed(5)));
    let saves = storage.list_saves(LINES);
    storage.delete_save(LINES, &saves[0].id).unwrap();
    let storage = &mut directory.open_storage();
    assert!(storage.list_saves(LINES).is_empty() && storage.is_seed_known(LINES, Seed(5)));
    storage.restore_save(LINES, &saves[0]).unwrap();
    assert_eq!(storage.list_saves(LINES), saves);

    storage.delete_save(LINES, &saves[0].id).unwrap();
    let path = directory.join(format!("trash/lines/{}.ron", saves[0].id));
    let deleted = SystemTime::now() - Duration::from_secs(31 * 24 * 3600);
    fs::File::options().write(true).open(&path).unwrap().set_modified(deleted).unwrap();
    directory.open_storage();
    assert!(!path.exists());
}

#[test]
fn a_daily_challenge_survives_the_next_one() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let dates = [date(2027, 3, 1), date(2027, 3, 2)];
    assert_eq!(parlour_storage::get_daily_date(Seed(20270302)), Some(dates[1]));
    let ids = dates.map(|date| {
        let (variant, code) = (DAILY_VARIANT.into(), Some("LINES".into()));
        let config = GameConfig { variant, code, ..create_config(1) };
        let mut game = OpenGame::start(storage, config, get_daily_seed(date).0);
        game.play_move(storage);
        Some(game.close(storage).id)
    });
    assert_eq!(dates.map(|date| storage.load_daily_status(LINES, 1, date).save_id), ids);
    assert_eq!(storage.load_daily_status(LINES, 2, dates[0]).save_id, None);
    assert!(storage.open_latest_save::<Game>(LINES, 1).is_none());
}

#[test]
fn abandoned_and_daily_files_of_version_1_become_saves() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let paths =
        ["replays/lines/abandoned.ron", "saves/lines/abandoned.ron", "saves/lines/daily/a.ron"];
    for (move_count, path) in (1..).zip(paths) {
        let id = play_game(storage, 1, move_count).close(storage).id;
        let text = directory.read_file(get_save_path(&id));
        directory
            .write_file(path, text.replace("version:2", "version:1").replace(",owner:Some(1)", ""));
        fs::remove_file(directory.join(get_save_path(&id))).unwrap();
    }
    let storage = &mut directory.open_storage();
    let ids = list_save_ids(storage);
    let mut move_counts: Vec<_> =
        ids.iter().map(|id| OpenGame::open(storage, id).saved.history.cursor()).collect();
    move_counts.sort_unstable();
    assert_eq!(move_counts, [1, 2, 3]);
    assert!(!ids.contains(&"abandoned".into()));
    assert!(paths.iter().all(|path| !directory.join(path).exists()));
}

#[test]
fn the_replay_of_a_recovered_and_finished_abandoned_game_stays() {
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let mut game = play_game(storage, 1, 0);
    while game.play_move(storage) {}
    let id = game.close(storage).id;
    directory.write_file("replays/lines/abandoned.ron", directory.read_file(get_save_path(&id)));
    storage.record_result(LINES, create_result("abandoned", 1));
    let storage = directory.open_storage();
    assert_eq!(list_save_ids(&storage), [id]);
    assert!(storage.read_replay::<Game>(LINES, "abandoned").is_ok());
}

#[test]
fn an_id_cannot_escape_its_directory() {
    assert_eq!(LINES.get_sidecar_path("../../x", "analysis"), "replays/lines/.._.._x.analysis.ron");
}
