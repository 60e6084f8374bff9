#![doc = include_str!("../README.md")]
#![deny(missing_docs, unnameable_types)]

mod choices;
mod code;
mod config;
mod daily;
mod document;
mod error;
mod file;
mod journal;
mod merge;
mod name;
mod preset;
mod profiles;
mod results;
mod saves;
mod settings;
mod storage;
mod text;
mod worker;

pub use choices::{Choices, PlayerChoice};
pub use code::{CODE_VERSION, CodeError, GameCode, MAX_CODE_LENGTH, is_code_of_game};
pub use config::{ComputerLevel, GameConfig, GameKind, PlayStyle, PlayerKind};
pub use daily::{DAILY_VARIANT, DailyStatus, get_daily_date, get_daily_seed};
pub use document::{Document, Stored, StoredValue};
pub use error::{FileError, FileNotice};
pub use file::{
    find_unused_path, has_extension, is_hidden, list_files, read_bytes, write_atomically,
};
pub use merge::{merge_list, merge_value};
pub use name::{MAX_NAME_LENGTH, deserialize_label, sanitize_name, sanitize_text};
pub use preset::{MAX_PRESET_MEGABYTES, Preset, get_file_id, parse_preset};
pub use profiles::{Profile, ProfileId, Profiles};
pub use results::{GameResult, Ranking, Results, Standing, Statistics};
pub use saves::{SaveHandle, SaveRecord, SaveSummary, SavedGame, StoredRules, generate_game_id};
pub use settings::Settings;
pub use storage::Storage;
pub use text::{decode_text, find_line, parse_ron, parse_versioned};
pub use worker::{IoWorker, Reply};

/// The format version of every file that this crate writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;
