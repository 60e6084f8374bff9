//! Parses a `.mat` file, validating each entry against the rules.

use core::str::FromStr;

use game_core::{BySeat, Rules, Seat};

use super::{
    lex::{self, Entry, Keyword, Line},
    snowie,
};
use crate::{
    Cube, Date, Dice, Event, IdError, Length, MAX_MAT_BYTES, MatError, MatErrorKind, MatFile,
    Options, Phase, Setup, SetupError, Variant,
    files::{
        builder::{MatchBuilder, Strictness},
        error::truncate_text,
    },
    id::parse_xgid_board,
};

impl FromStr for MatFile {
    type Err = MatError;

    fn from_str(text: &str) -> Result<Self, MatError> {
        if text.len() > MAX_MAT_BYTES {
            return Err(MatErrorKind::TooLong.into());
        }
        Ok(parse_mat(text, Strictness::Strict)?.file)
    }
}

/// Whether `text` has a line that states a match length, or one that names a game's players.
pub fn is_match_text(text: &str) -> bool {
    let mut follows_game_heading = false;
    lex::split_lines(text).any(|(_, line)| {
        let is_heading = match line {
            Line::Length(_) => true,
            Line::Other(text) => follows_game_heading && lex::parse_players(text).is_some(),
            _ => false,
        };
        follows_game_heading = matches!(line, Line::Game(_));
        is_heading
    })
}

pub fn parse_mat(text: &str, strictness: Strictness) -> Result<MatchBuilder, MatError> {
    // Files seldom state whether the Jacoby rule held, or whether a match that they join at match
    // point is past its Crawford game. Assume Jacoby and Crawford unless the play contradicts it.
    let first_result = Reader::new(strictness, false).parse_text(text);
    if first_result.as_ref().is_ok_and(|builder| builder.warnings.is_empty()) {
        return first_result;
    }
    match (first_result, Reader::new(strictness, true).parse_text(text)) {
        (Ok(first), Ok(second)) if second.warnings.len() < first.warnings.len() => Ok(second),
        (Err(first), Err(second)) if second.line > first.line => Err(second),
        (Err(_), Ok(second)) => Ok(second),
        (first, _) => first,
    }
}

struct Reader<'a> {
    strictness: Strictness,
    options: Options,
    length: Option<u32>,
    date: Option<Date>,
    is_past_crawford: bool,
    /// The values of position comments that have been read but not yet applied.
    pending_xgid: Option<&'a str>,
    pending_board: Option<&'a str>,
    /// Whether the last line was a game's heading.
    expects_players: bool,
    builder: Option<MatchBuilder>,
}

impl<'a> Reader<'a> {
    fn new(strictness: Strictness, invert_defaults: bool) -> Self {
        Self {
            strictness,
            options: Options {
                jacoby: !invert_defaults,
                beavers: true,
                raccoons: true,
                ..Options::default()
            },
            length: None,
            date: None,
            is_past_crawford: invert_defaults,
            pending_xgid: None,
            pending_board: None,
            expects_players: false,
            builder: None,
        }
    }

    fn parse_text(mut self, text: &'a str) -> Result<MatchBuilder, MatError> {
        let (mut game, mut line_number) = (None, 1);
        let mut lines = lex::split_lines(text).peekable();
        while let Some((number, line)) = lines.next() {
            line_number = number;
            if let Line::Game(number) = line {
                game = Some(number);
            }
            if let Some(builder) = &mut self.builder {
                builder.location = (game, line_number);
            }
            let has_next_row = matches!(lines.peek(), Some((_, Line::Row(Some(_), _))));
            if let Err(kind) = self.read_line(line, has_next_row) {
                // A mistyped play makes later ones impossible, so report it as the cause.
                let mut warnings = self.builder.into_iter().flat_map(|builder| builder.warnings);
                let play_error = warnings.find(|warning| {
                    warning.game == game && matches!(warning.kind, MatErrorKind::Play { .. })
                });
                return Err(play_error.unwrap_or(MatError { game, line: line_number, kind }));
            }
        }
        self.finish().map_err(|kind| MatError { game, line: line_number, kind })
    }

    fn finish(mut self) -> Result<MatchBuilder, MatErrorKind> {
        if self.expects_players {
            return Err(MatErrorKind::NoPlayers);
        }
        self.apply_pending_position()?;
        self.builder.ok_or(if self.length.is_some() {
            MatErrorKind::NoGame
        } else {
            MatErrorKind::NoLength
        })
    }

    fn read_line(&mut self, line: Line<'a>, has_next_row: bool) -> Result<(), MatErrorKind> {
        match (line, &mut self.builder) {
            (Line::Tag(name, value), _) => return self.read_tag(name, value),
            (Line::Other(text), _) if self.expects_players => return self.begin_game(text),
            _ if self.expects_players => return Err(MatErrorKind::NoPlayers),
            (Line::Game(_), _) => self.expects_players = true,
            (Line::Length(points), None) => self.length = Some(points),
            (_, None) => {}
            (Line::Length(_), Some(_)) => return Err(MatErrorKind::SecondMatch),
            (Line::Other(text), Some(builder)) => {
                let error = MatErrorKind::from_unknown_text(text);
                // Skipping a numbered row would misattribute the moves after it.
                if lex::split_row_number(text).is_some() {
                    return Err(error);
                }
                builder.warn_or_reject(error)?;
            }
            (Line::Row(_, mut entries), Some(_)) => {
                self.apply_pending_position()?;
                let builder = self.builder.as_mut().expect("the match arm has a builder");
                // A lone opening move with rows below it is the second seat's, however it is indented.
                if let [entry] = &mut entries[..]
                    && has_next_row
                    && builder.now().phase == Phase::Opening
                {
                    entry.seat = Some(Seat::Second);
                }
                for entry in &entries {
                    apply_entry(builder, entry, entries.len() == 2)?;
                }
            }
        }
        Ok(())
    }

    fn read_tag(&mut self, name: &str, value: &'a str) -> Result<(), MatErrorKind> {
        let lowercase_value = value.to_ascii_lowercase();
        let is_on = !["off", "false", "no", "0"].contains(&&*lowercase_value);
        match &*name.to_ascii_lowercase() {
            "crawford" => self.options.crawford = is_on,
            "jacoby" | "jacobi" => self.options.jacoby = is_on,
            "beaver" | "beavers" => self.options.beavers = is_on,
            "raccoon" | "raccoons" => self.options.raccoons = is_on,
            "cubelimit" => {
                if let Some(limit) = lex::find_number(value).filter(|&limit| limit > 0) {
                    self.options.set_cube_limit(limit);
                }
            }
            "eventdate" => self.date = Date::parse(value),
            "xgid" => self.pending_xgid = Some(value),
            "set pos" => self.pending_board = Some(value),
            "variation" => {
                self.options.variant = match &*lowercase_value {
                    "backgammon" => Variant::Standard,
                    "nackgammon" => Variant::Nackgammon,
                    _ => return Err(MatErrorKind::Variation(truncate_text(value))),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn begin_game(&mut self, line: &str) -> Result<(), MatErrorKind> {
        self.expects_players = false;
        let (names, score) = lex::parse_players(line).ok_or(MatErrorKind::NoPlayers)?;
        if let Some(builder) = &mut self.builder {
            return builder.begin_next_game(score);
        }
        let setup = self.build_setup(score)?;
        self.builder = Some(MatchBuilder::new(names, self.date, setup, self.strictness)?);
        Ok(())
    }

    fn build_setup(&self, score: BySeat<u32>) -> Result<Setup, MatErrorKind> {
        let points = self.length.ok_or(MatErrorKind::NoLength)?;
        let length = Length::from_points(points.try_into().or(Err(SetupError::Length))?);
        let options = Options { length, ..self.options }.without_inapplicable_rules();
        let mut setup = Setup { score, ..options.into() };
        setup.crawford_game =
            options.crawford && setup.count_at_match_point() == 1 && !self.is_past_crawford;
        Ok(setup)
    }

    /// Applies `; [XGID "…"]`, or else GNU Backgammon's `; Set Pos=board/cube`, where the cube is
    /// an exponent that is negative if the first seat owns it.
    fn apply_pending_position(&mut self) -> Result<(), MatErrorKind> {
        let Some(builder) = &mut self.builder else { return Ok(()) };
        let now = builder.now();
        match (self.pending_xgid.take(), self.pending_board.take()) {
            (Some(xgid), _) => {
                builder.edit(Setup { options: now.options, ..Setup::from_id(xgid, now.options)? })
            }
            (None, Some(text)) => {
                let (board, cube) = text.split_once('/').unwrap_or((text, "0"));
                let exponent: i8 = cube.trim().parse().or(Err(IdError::Field("cube")))?;
                let cube = Cube::from_signed_exponent(-i32::from(exponent));
                builder.edit(Setup { checkers: parse_xgid_board(board)?, cube, ..now })
            }
            (None, None) => Ok(()),
        }
    }
}

/// `is_paired` is whether the row has exactly two entries, which makes their columns certain.
fn apply_entry(
    builder: &mut MatchBuilder,
    entry: &Entry,
    is_paired: bool,
) -> Result<(), MatErrorKind> {
    let seat = entry.seat.unwrap_or(Seat::First);
    let now = builder.now();
    let follows_setup = matches!(builder.file.events.last(), None | Some(Event::Edited(_)));
    // A roll implies that the previous turn, or an offered raccoon, is over.
    let expected_seat = match (entry.keyword, now.phase) {
        (_, Phase::Move(mover, _)) if builder.has_unplayed_roll() => Some(mover.other()),
        (Keyword::Roll(_), phase) => phase.on_roll(),
        _ => builder.file.final_state.status().turn(),
    };
    match entry.keyword {
        Keyword::Loses => Ok(()),
        Keyword::Wins => {
            let points = lex::find_number(entry.rest)
                .ok_or_else(|| MatErrorKind::from_unknown_text(entry.rest))?;
            builder.end_game(entry.seat, points)
        }
        // The position that the file sets up already includes this double.
        Keyword::Doubles if follows_setup && now.phase == Phase::Doubled(seat) => Ok(()),
        _ if is_paired && now.phase.on_roll().is_some() && entry.seat != expected_seat => {
            Err(MatErrorKind::WrongColumn)
        }
        Keyword::Roll(dice) => apply_turn(builder, seat, dice, entry.rest),
        Keyword::Takes => builder.push(Event::Took),
        Keyword::Drops => builder.push(Event::Dropped),
        Keyword::Beavers if now.count_pending_doubles() == 0 => builder.push(Event::Beavered),
        Keyword::Doubles | Keyword::Beavers => {
            builder.double(seat)?;
            match lex::find_number(entry.rest) {
                Some(value) if value != builder.now().get_offered_cube_value() => {
                    builder.warn_or_reject(MatErrorKind::CubeValue(value))
                }
                _ => Ok(()),
            }
        }
    }
}

fn apply_turn(
    builder: &mut MatchBuilder,
    seat: Seat,
    dice: Dice,
    text: &str,
) -> Result<(), MatErrorKind> {
    builder.roll(seat, dice)?;
    let lowercase_text = text.to_lowercase();
    if ["", "cannot move", "can't move", "no move"]
        .contains(&lowercase_text.trim_matches(['?', '-', '.']))
    {
        builder.skip_move()
    } else if lowercase_text.starts_with("illegal play") {
        let after = snowie::parse_illegal_play(text, builder.get_pending_turn()?.1);
        builder.play_to_position(after.ok_or_else(|| MatErrorKind::from_unknown_text(text))?)
    } else {
        builder.play_notation(text)
    }
}
