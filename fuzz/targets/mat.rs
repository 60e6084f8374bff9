//! A backgammon file that imports can be written in both formats, and reimports with the same board.

#![no_main]

use backgammon_core::{Import, MatFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = String::from_utf8_lossy(bytes).parse::<MatFile>() {
        let written = file.to_string();
        let reparsed: MatFile =
            written.parse().unwrap_or_else(|error| panic!("{error} in\n{written}"));
        let [original, reparsed] = [file, reparsed].map(|file| *file.final_state().now());
        assert_eq!(
            (original.checkers, original.score, original.cube),
            (reparsed.checkers, reparsed.score, reparsed.cube)
        );
    }
    let Ok(Import { file, .. }) = Import::from_bytes(bytes) else { return };
    for written in [file.to_string(), file.to_sgf()] {
        let import = Import::from_bytes(written.as_bytes())
            .unwrap_or_else(|error| panic!("{error} in\n{written}"));
        assert_eq!(import.file.final_state().now().checkers, file.final_state().now().checkers);
    }
});
