//! Minesweeper board and replay files, and the boards of Minesweeper and Color Lines as text.

#![no_main]

use lines_core::Board;
use mines_core::{Budget, Field, Minesweeper, Position, Rules, replay::BoardFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(field) = Field::from_mbf(bytes) {
        assert_eq!(Field::from_mbf(&field.to_mbf()).as_ref(), Ok(&field));
        assert!(field.bbbv() > 0);
        Minesweeper::start(&field.into()).expect("start rejects a parsed board");
    }
    if let Ok(BoardFile::Replay(replay)) = BoardFile::parse(bytes, "") {
        let exported = mines_core::replay::write_evf(&replay.history, &replay.trace, "");
        let file = BoardFile::parse(&exported.expect("a parsed replay fails to export"), "evf");
        assert_eq!(file.expect("an exported replay fails to parse").field(), replay.field());
    }

    let Ok(text) = str::from_utf8(bytes) else { return };
    if let Ok(board) = text.parse::<Board>() {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
    if let Ok(field) = Field::from_rows(text.lines()) {
        assert_eq!(Field::from_rows(field.rows()), Ok(field));
    }
    if let Some((mines, rows)) = text.split_once('\n')
        && let Ok(mines) = mines.parse()
        && let Ok(position) = Position::from_rows(rows.lines(), mines)
        && let Ok(odds) = position.odds_with_budget(Budget(100_000))
    {
        assert!(odds.closed_cells().all(|(_, probability)| (0.0..=1.0).contains(&probability)));
    }
});
