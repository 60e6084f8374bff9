//! The `.mat` text format, which nearly every backgammon program reads and writes.

mod lex;
mod read;
mod snowie;
mod write;

pub(super) use read::{is_match_text, parse_mat};
