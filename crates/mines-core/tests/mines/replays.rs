//! The files here are assembled from the descriptions of the formats. Unless a test says otherwise,
//! the board is 3x2 with a mine at (0, 0), and clicks on (2, 0) and (0, 1) win it in 1.3 s.

use mines_core::{
    Cell, Deal, Field, History, Minesweeper, Rules, Seat, Seed,
    analysis::{ClickKind, PointerSample, Statistics},
    replay::{BoardFile, FileError, MAX_FILE_BYTES, Replay, write_evf},
    sweeper::{Action, Mark, Options, Tile},
};
use rand::RngExt;

const RAWVF: &str = "Player: Ann\nWidth: 3\nHeight: 2\nMines: 1\nBoard:\n*00\n000\nEvents:\n\
    0.00 start\n-0.05 lc 3 1 (40 8) (l)\n0.00 lr 3 1 (40 8)\nnumber0 3 1\n1.15 lc 1 2\n1.30 lr (8 24)\n";
/// A separate script permuted these events with the key 12345.
const MVF_2005_EVENTS: &[u8] =
    &[0, 32, 0, 136, 2, 0, 162, 0, 136, 0, 0, 98, 16, 8, 6, 2, 224, 0, 10, 4];
const MVF_2007_EVENTS: &[u8] =
    &[128, 0, 0, 8, 7, 0, 130, 0, 16, 10, 5, 0, 128, 96, 16, 138, 6, 32, 130, 98, 0, 136, 4, 132];

fn create_avf() -> Vec<u8> {
    let events = [[3, 0, 1, 40, 0, 0, 0, 8], [5, 0, 1, 40, 0, 0, 0, 8]];
    let later_events = [[3, 0, 2, 8, 15, 0, 0, 24], [5, 0, 2, 8, 30, 0, 0, 24], [0; 8]];
    let header =
        b"\x34abcd\x06\x02\x01\x00\x01\x01\x01[x\x7f9[3|W3H2M1|1.1.2020|1.1|B2T2,30]\x0c\x0a";
    let trailer = b"cs=x\rRealTime: 1.30\rSkin: 3.1\rAnn\rMinesweeper Arbiter 0.52.3";
    [header.as_slice(), events.as_flattened(), later_events.as_flattened(), trailer].concat()
}

fn create_rmv(version: u8) -> Vec<u8> {
    let (player, board) = (b"\0\x01\x03Ann".as_slice(), b"time\x03\x02\0\x01\0\0".as_slice());
    let (prefix, sections, (left, top), cell_size): (&[u8], [&[u8]; 6], _, _) = match version {
        1 => (&[0; 4], [b"result", b"program", player, board, &[], &[0; 4]], (12, 56), 16),
        _ => (
            &[0; 6],
            [b"program", player, board, &[], &[0, 0, 0, 3, 2, 0, 24], &[0; 2]],
            (0, 0),
            24,
        ),
    };
    let lengths: Vec<_> = sections.iter().flat_map(|section| [0, section.len() as u8]).collect();
    let mut bytes =
        [b"*rmv", &[0, version][..], prefix, &lengths, &[0; 6], &sections.concat()].concat();
    for (code, millis, x, y) in [(3, 0_u16, 2, 0), (2, 1150, 0, 1), (3, 1300, 0, 1)] {
        let [high, low] = millis.to_be_bytes();
        bytes.extend([code, 0, high, low, 0, 0, left + x * cell_size, 0, top + y * cell_size]);
        bytes.extend([18, x, y]);
    }
    bytes.push(16);
    bytes
}

fn create_evf_3() -> Vec<u8> {
    let header = b"\x03\x80\0\x02\x03\0\x01\x10\0\0\0\x02\0\x05\x14program\0Ann\0\0\0\0\0\0\0\x80";
    let events = [[2, 0, 0, 0, 0, 40, 0, 8], [3, 0, 0, 50, 0, 40, 0, 8]];
    let later_events = [[10, 0, 4, 0, 0, 8, 0, 24], [10, 0, 5, 70, 0, 8, 0, 24]];
    [header.as_slice(), events.as_flattened(), later_events.as_flattened(), &[255]].concat()
}

fn create_mvf(year: &str) -> Vec<u8> {
    let (header_len, events) =
        if year == "2005" { (97, MVF_2005_EVENTS) } else { (84, MVF_2007_EVENTS) };
    let mut bytes = format!("\x11Minesweeper Clone\t2004-{year}").into_bytes();
    bytes.resize(header_len, 0);
    [&bytes, b"\x03\x02\0\x01\x01\x01\x03Ann\x30\x39\0\0\x04".as_slice(), events].concat()
}

fn list_files() -> Vec<(&'static str, Vec<u8>)> {
    let windows_text = format!("\u{feff}{}", RAWVF.replace('\n', "\r\n\r\n"));
    vec![
        ("rawvf", RAWVF.into()),
        ("RAWVF", windows_text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("rawvf", windows_text.into()),
        ("avf", create_avf()),
        ("rmv", create_rmv(1)),
        ("rmv", create_rmv(2)),
        ("evf", create_evf_3()),
        ("mvf", create_mvf("2005")),
        ("mvf", create_mvf("2007")),
    ]
}

fn parse_replay(bytes: &[u8], extension: &str) -> Replay {
    match BoardFile::parse(bytes, extension) {
        Ok(BoardFile::Replay(replay)) => *replay,
        other => panic!("expected a .{extension} replay, got {other:?}"),
    }
}

fn list_actions(history: &History<Minesweeper>) -> Vec<(u64, Action)> {
    history.played().iter().map(|entry| (entry.millis, entry.event.action())).collect()
}

#[test]
fn every_format_gives_the_same_game_whatever_the_extension() {
    let expected = [(0, Action::Open(Cell::new(2, 0))), (1300, Action::Open(Cell::new(0, 1)))];
    for (format, bytes) in list_files() {
        for extension in [format, "mbf", ""] {
            let replay = parse_replay(&bytes, extension);
            assert_eq!(replay.field().rows(), ["*..", "..."], "{format}");
            assert_eq!(list_actions(&replay.history), expected, "{format}");
            assert_eq!((replay.is_won(), replay.millis), (true, 1300), "{format}");
            assert_eq!(replay.player.as_deref(), Some("Ann"), "{format}");
        }
    }
}

#[test]
fn a_headerless_mvf_gets_the_release_that_ends_the_game() {
    let board = [8, 8, 0, 2, 1, 0, 1, 1, 0, 0];
    let events =
        [[0, 0, 0, 0, 99, 0, 99, 0], [0, 0, 1, 0, 99, 0, 99, 0], [0, 5, 0, 0, 99, 0, 99, 0]];
    let (last_press, time) = ([1, 0, 1, 0, 24, 0, 8, 0], [0, 1, 35]);
    let bytes =
        [&board, events.as_flattened(), &last_press, &time, &[b' '; 100], &[0; 22]].concat();
    let replay = parse_replay(&bytes, "mvf");
    assert_eq!(list_actions(&replay.history)[1], (1300, Action::Open(Cell::new(1, 0))));
    assert!(!replay.is_won());
}

#[test]
fn buttons_combine_as_in_windows() {
    let gestures = [
        // A press on the mine, released on a safe cell.
        "lc 1 1,lr 1 2",
        // A flag, then a chord before the right button is released. The left release is no click.
        "rc 1 1,lc 1 2,rr 1 2,lr 4 1",
        // Three wasted clicks on a number: a chord, a left click, and a right click that ends on a closed cell.
        "rc 1 2,lc 1 2,lr 1 2,rr 1 2,lc 1 2,lr 1 2,rc 1 2,rr 4 1",
        // A flag that becomes a question mark.
        "rc 4 2,rr 4 2,rc 4 2,rr 4 2",
        // A release outside the board, and a chord with the middle button.
        "lc 4 1,lr 9 9,mc 2 1,mr 2 1",
    ];
    let lines = format!("0.0 {}", gestures.join(",").replace(',', "\n0.0 "));
    let text = format!("Marks: On\nBoard:\n*00*\n0000\nEvents:\n{lines}");
    let replay = parse_replay(text.as_bytes(), "rawvf");
    assert_eq!(replay.history.state().view(Seat::First).to_string(), "F11?\n111Q");
    let Statistics { left_clicks, right_clicks, chords, wasted_clicks, .. } =
        Statistics::compute(&replay.history, &replay.trace);
    assert_eq!((left_clicks, right_clicks, chords, wasted_clicks), (2, 4, 3, 3));
}

#[test]
fn errors_name_the_format_and_the_defect() {
    let get_message =
        |bytes: &[u8], extension| BoardFile::parse(bytes, extension).unwrap_err().to_string();
    let edit_rawvf = |old, new| get_message(RAWVF.replace(old, new).as_bytes(), "rawvf");
    let cases = [
        (
            get_message(&create_avf()[..70], "avf"),
            ".avf replay cannot be read: the file is truncated",
        ),
        (get_message(&create_rmv(3), "rmv"), "version 3 is not supported"),
        (get_message(&create_mvf("2011"), "mvf"), "version 2011 is not supported"),
        (get_message(&[9, 0], "evf"), "version 9 is not supported"),
        (edit_rawvf("Mines: 1", "Mines: 2"), "header gives Mines 2, but its board has 1"),
        (edit_rawvf("(8 24)", "(8)"), "line 14 is not a valid mouse event"),
        (get_message(&[3, 2], "mbf"), "header of 4 bytes"),
        (get_message(b"text", "txt"), "not a board (.mbf) or a replay"),
    ];
    for (message, expected) in cases {
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
    let too_large = BoardFile::parse(&vec![0; MAX_FILE_BYTES + 1], "avf");
    assert_eq!(too_large.unwrap_err(), FileError::TooLarge);
}

#[test]
fn truncated_and_mutated_files_never_panic() {
    let mut rng = Seed(1).rng();
    let mut files = list_files();
    files.push(("evf", write_evf(&parse_replay(RAWVF.as_bytes(), "").history, &[], "").unwrap()));
    let mut accepted_count = 0;
    for (extension, bytes) in files {
        // The first rounds truncate the file, and the others change up to three bytes.
        for round in 0..1000 {
            let mut mutated = bytes[..round.min(bytes.len())].to_vec();
            for _ in 0..rng.random_range(1..4).min(round / bytes.len()) {
                let value = [0, 255, rng.random()][rng.random_range(0..3)];
                mutated[rng.random_range(0..bytes.len())] = value;
            }
            if let Ok(BoardFile::Replay(replay)) = BoardFile::parse(&mutated, extension) {
                assert!(write_evf(&replay.history, &replay.trace, "").is_some());
                accepted_count += 1;
            }
        }
    }
    assert!(accepted_count > 1000, "{accepted_count}");
}

#[test]
fn an_exported_game_is_imported_unchanged() {
    for (seed, deal) in (0..20).zip([Deal::Safe, Deal::FairGuess].into_iter().cycle()) {
        let options = Options { mines: 16, deal, ..Options::default() };
        let mut history = History::<Minesweeper>::deal(&options, Seed(seed)).unwrap();
        let (mut rng, mut trace, mut millis) = (Seed(seed).rng(), Vec::new(), 0);
        while let Some(hint) = history.state().view(Seat::First).hint(Cell::default()) {
            let cell = Cell::new(rng.random_range(0..9), rng.random_range(0..9));
            let action = match history.state().field() {
                Some(field) if field.is_mine(cell) && deal == Deal::Safe => {
                    Action::Mark(cell, Mark::Flag)
                }
                Some(_) if rng.random() => Action::Chord(cell),
                _ => Action::Open(hint.cell()),
            };
            if history.act(Seat::First, &action, millis).is_err() && action == Action::Chord(cell) {
                let wasted_click = Some(ClickKind::Chord);
                trace
                    .push(PointerSample { wasted_click, ..PointerSample::from_cell(millis, cell) });
            }
            if history.state().view(Seat::First).tiles[hint.cell()] == Tile::Closed(Mark::Flag) {
                history.act(Seat::First, &Action::Mark(hint.cell(), Mark::Clear), millis).unwrap();
            }
            millis += [1, 200, 70_000][rng.random_range(0..3)];
        }
        let replay = parse_replay(&write_evf(&history, &trace, "Zoë").unwrap(), "evf");
        assert_eq!(list_actions(&replay.history), list_actions(&history));
        assert_eq!(
            Statistics::compute(&replay.history, &replay.trace),
            Statistics::compute(&history, &trace)
        );
        assert_eq!(replay.player.as_deref(), Some("Zoë"));
    }
}

#[test]
fn a_board_file_is_a_field() {
    let field = Field::from_rows(["*.."]).unwrap();
    let file = BoardFile::parse(&field.to_mbf(), "MBF").unwrap();
    assert!(matches!(file, BoardFile::Board(parsed) if parsed == field));
}
