//! Position IDs: the text formats in which programs exchange positions.

mod gnubg;
mod ogid;
mod xgid;

use core::str::FromStr;

use game_core::Seat;

pub(crate) use xgid::parse_board as parse_xgid_board;

use crate::{Cube, Options, Phase, PositionError, Setup, SetupError};

/// The reason that a text is not the ID of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IdError {
    /// Nothing in the text looks like an ID.
    #[error("the text holds no XGID, GNU Backgammon ID or OpenGammon ID")]
    Missing,
    /// The position ID has the wrong length or alphabet.
    #[error("a position ID is 14 letters, digits, + and /")]
    PositionId,
    /// The match ID has the wrong length or alphabet.
    #[error("a match ID is 12 letters, digits, + and /")]
    MatchId,
    /// The XGID has this many fields.
    #[error("an XGID has 9 or 10 fields between colons, not {0}")]
    XgidFields(usize),
    /// The field with this name is invalid.
    #[error("the ID's {0} is invalid")]
    Field(&'static str),
    /// The checkers are not a valid position.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// The score, cube or turn is invalid.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Setup {
    /// Parses an XGID, an OpenGammon ID, a GNU Backgammon ID (`position:match`, in either order) or
    /// a bare position ID. The ID may be surrounded by other text, such as a board diagram.
    ///
    /// `options` supplies the rules that the ID does not state. The first seat is the player at the
    /// bottom of the board (Black in an OpenGammon ID), and is on roll in a bare position ID.
    ///
    /// ```
    /// use backgammon_core::{Options, Setup};
    ///
    /// let setup = Setup::from_id("What now? 4HPwATDgc/ABMA:cAnzAAAAAAAE", Options::default())?;
    /// assert_eq!(setup.xgid(), "XGID=-b----E-C---eE---c-e----B-:0:0:1:64:0:0:0:7:10");
    /// # Ok::<(), backgammon_core::IdError>(())
    /// ```
    ///
    /// # Errors
    /// If `text` contains no ID, or its contents are invalid.
    pub fn from_id(text: &str, options: Options) -> Result<Self, IdError> {
        let tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-:=?".contains(c));
        let tokens = tokens.map(|token| token.trim_end_matches([':', '?']));
        let setup = if let Some(xgid) = tokens.clone().find_map(xgid::find_xgid) {
            xgid::parse_xgid(xgid, options)?
        } else if let Some(ogid) = tokens.clone().find_map(ogid::find_ogid) {
            ogid::parse_ogid(ogid, options)?
        } else {
            let (position, match_id) = gnubg::find_ids(text)?;
            gnubg::parse_gnubg_id(position, match_id, options)?
        };
        Ok(setup.normalize_imported()?)
    }

    /// Resolves what other programs' positions leave unstated, then validates the result.
    pub(crate) fn normalize_imported(mut self) -> Result<Self, SetupError> {
        // IDs cannot state that the opening roll is still to come.
        let is_initial = self.has_initial_checkers() && self.cube == Cube::CENTRED;
        if is_initial && matches!(self.phase, Phase::Roll(_)) && self.resignation.is_none() {
            self.phase = Phase::Opening;
        }
        // Other programs mark a one-point match as the Crawford game.
        self.crawford_game &= self.count_at_match_point() != 2;
        self.options.crawford |= self.crawford_game;
        self.options.cube |= self.cube != Cube::CENTRED || matches!(self.phase, Phase::Doubled(_));
        self.options.beavers |= self.count_pending_doubles() >= 2;
        self.options.raccoons |= self.is_raccooned();
        self.validate()?;
        Ok(self)
    }

    /// The seat from whose side an ID is written.
    fn id_seat(&self) -> Seat {
        self.phase.on_roll().unwrap_or(Seat::First)
    }
}

/// Returns what follows `label` and one `=` or `:` at the start of `token`, ignoring letter case.
fn strip_label<'a>(token: &'a str, label: &str) -> Option<&'a str> {
    let (head, rest) = token.split_at_checked(label.len())?;
    rest.strip_prefix(['=', ':']).filter(|_| head.eq_ignore_ascii_case(label))
}

fn parse_field<T: FromStr>(text: &str, name: &'static str) -> Result<T, IdError> {
    text.parse().or(Err(IdError::Field(name)))
}

/// Parses a field that holds the base-2 logarithm of a cube value.
fn parse_cube_exponent(text: &str, name: &'static str) -> Result<u32, IdError> {
    let exponent: u8 = parse_field(text, name)?;
    if exponent <= 16 { Ok(1 << exponent) } else { Err(IdError::Field(name)) }
}
