//! Boards and replays in other programs' formats.

use std::path::Path;

use game_core::{BySeat, History, Seat};
use mines_core::{
    Deal, Field, Minesweeper,
    replay::{BoardFile, FileError, write_evf},
    sweeper::{Options, Setup},
};

use super::{Mines, trace};
use crate::session::{Exporter, FileFormat, FileKind, ImportedGame, Session};

#[derive(Debug, thiserror::Error)]
#[error("{}", Self::MESSAGE)]
pub struct ExportError;

impl ExportError {
    pub const MESSAGE: &str = "the mines are not laid until the first click";
}

impl FileFormat for Mines {
    type ImportError = FileError;
    type ExportError = ExportError;

    const FILE_KIND: FileKind =
        FileKind { noun: "board", extensions: &["mbf", "avf", "evf", "mvf", "rawvf", "rmv"] };
    const EXTRA_EXPORTS: &[(FileKind, Exporter<Self>)] =
        &[(FileKind { noun: "replay", extensions: &["evf"] }, export_replay)];

    fn import_file(path: &Path, bytes: &[u8]) -> Result<ImportedGame<Minesweeper>, FileError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Ok(match BoardFile::parse(bytes, &extension)? {
            BoardFile::Board(field) => import_field(field),
            BoardFile::Replay(replay) => {
                let name = replay.player.clone().unwrap_or_else(|| "Unknown player".into());
                ImportedGame {
                    options: create_options(replay.field(), Deal::Safe),
                    record: replay.history.record().clone(),
                    names: Some(BySeat::new(name, String::new())),
                    attachments: vec![trace::encode_samples(&replay.trace)],
                }
            }
        })
    }

    fn export_file(
        session: &Session<Self>,
        history: &History<Minesweeper>,
    ) -> Result<Vec<u8>, ExportError> {
        seek_replay_end(session, history).state().field().map(Field::to_mbf).ok_or(ExportError)
    }
}

fn export_replay(
    session: &Session<Mines>,
    history: &History<Minesweeper>,
) -> Result<Vec<u8>, ExportError> {
    let samples = trace::decode_samples(session.attachments());
    write_evf(&seek_replay_end(session, history), &samples, session.get_name(Seat::First))
        .ok_or(ExportError)
}

/// Returns a copy of `history`, which in a replay is moved to the end of the game.
pub fn seek_replay_end(
    session: &Session<Mines>,
    history: &History<Minesweeper>,
) -> History<Minesweeper> {
    let mut history = history.clone();
    if session.is_replay() {
        history.seek(usize::MAX);
    }
    history
}

fn create_options(field: &Field, deal: Deal) -> Options {
    let size = field.size();
    Options { width: size.width(), height: size.height(), mines: field.mine_count(), deal }
}

fn import_field(field: Field) -> ImportedGame<Minesweeper> {
    let setup = Setup::from(field.clone());
    // The options deal the next board, so the generator must accept them.
    let is_no_guess = matches!(setup, Setup::Fixed { start, .. } if field.is_no_guess(start))
        && field.mine_count() <= Deal::NoGuess.max_mine_count(field.size());
    let deal = if is_no_guess { Deal::NoGuess } else { Deal::Safe };
    ImportedGame::from_setup(create_options(&field, deal), setup)
}
