//! Writes a match in the layout that GNU Backgammon uses.

use alloc::{format, string::String};
use core::fmt::{self, Write};

use game_core::{Rules, Seat};

use crate::{Dice, Event, GameResult, MatFile, Match, Phase, Setup, Step, Variant};

/// The width of the first seat's column.
const COLUMN_WIDTH: usize = 28;
/// GNU Backgammon keeps no more of a name, and would cut one within a character.
const MAX_NAME_BYTES: usize = 31;

impl fmt::Display for MatFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_header(f, self)?;
        let mut writer = RowWriter { out: f, row_count: 0, first_entry_width: None };
        writer.begin_game(self, &self.initial_state)?;
        writer.write_position(self.setup())?;
        for (index, (mut state, event)) in self.transitions().enumerate() {
            let (before, seat) = (*state.now(), state.status().turn().unwrap_or(Seat::First));
            state.apply(event).or(Err(fmt::Error))?;
            let offered_value = state.now().get_offered_cube_value();
            match (event, before.phase) {
                (Event::Moved(steps) | Event::MovedIllegally(steps), Phase::Move(_, dice)) => {
                    writer.write_entry(seat, &format_turn(dice, steps))?;
                }
                (Event::Accepted | Event::Awarded { .. }, Phase::Move(mover, dice)) => {
                    writer.write_entry(mover, &format_turn(dice, &[]))?;
                }
                (Event::Doubled, _) => writer.write_entry(seat, &format_double(&before))?,
                (Event::Beavered | Event::Raccooned, _) => {
                    // After "Beavers", GNU Backgammon expects a roll and misreads anything else.
                    let is_played_on = self.events[index..].iter().find_map(|event| match event {
                        Event::Rolled(_) => Some(true),
                        Event::Dropped | Event::Accepted | Event::Awarded { .. } => Some(false),
                        _ => None,
                    });
                    let verb = if is_played_on == Some(false) { "Doubles" } else { "Beavers" };
                    writer.write_entry(seat, &format!(" {verb} => {offered_value}"))?;
                }
                // The next roll implies that a beaver or a raccoon was taken.
                (Event::Took, _) if before.count_pending_doubles() == 1 => {
                    writer.write_entry(seat, " Takes")?;
                }
                (Event::Dropped, _) => writer.write_entry(seat, " Drops")?,
                (Event::NextGame, _) => writer.begin_game(self, &state)?,
                (Event::Edited(_), _) => {
                    writer.end_row()?;
                    writeln!(writer.out, "; [XGID \"{}\"]", state.now().xgid())?;
                    writer.write_position(state.now())?;
                }
                _ => {}
            }
            let is_corrected = matches!(self.events.get(index + 1), Some(Event::Awarded { .. }));
            if let Phase::Ended(result) = state.now().phase
                && *event != Event::Stopped
                && !is_corrected
            {
                writer.end_game(result)?;
            }
        }
        if let Phase::Move(seat, dice) = self.final_state.now().phase {
            writer.write_entry(seat, &format_turn(dice, &[]))?;
        }
        writer.end_row()
    }
}

fn write_header(f: &mut fmt::Formatter<'_>, file: &MatFile) -> fmt::Result {
    let (setup, options) = (file.setup(), file.setup().options);
    let mut write_tag =
        |name: &str, value: &dyn fmt::Display| writeln!(f, "; [{name} \"{value}\"]");
    let format_switch = |is_on| if is_on { "On" } else { "Off" };
    write_tag("Site", &"Parlour")?;
    if let Some(date) = file.date {
        write_tag("EventDate", &format!("{date}").replace('-', "."))?;
    }
    if options.variant == Variant::Nackgammon {
        write_tag("Variation", &"NackGammon")?;
    }
    if options.is_money() {
        write_tag("Jacoby", &format_switch(options.uses_jacoby()))?;
        write_tag("Beaver", &format_switch(options.uses_beavers()))?;
        write_tag("Raccoon", &format_switch(options.uses_raccoons()))?;
    } else {
        write_tag("Crawford", &format_switch(options.crawford))?;
    }
    if let Some(limit) = if options.cube { options.cube_limit } else { Some(1) } {
        write_tag("CubeLimit", &limit)?;
    }
    // The format itself has no way to start from a position.
    if *setup != options.into() {
        write_tag("XGID", &setup.xgid())?;
    }
    writeln!(f, "\n {} point match", options.length.points().unwrap_or(0))
}

/// One move for each die, with numbers for the bar and off, which every reader understands.
fn format_turn(dice: Dice, steps: &[Step]) -> String {
    let moves = steps
        .iter()
        .map(|step| format!(" {}/{}{}", step.from, step.to(), if step.hit { "*" } else { "" }));
    format!("{}{}:{}", dice.high(), dice.low(), moves.collect::<String>())
}

fn format_double(before: &Setup) -> String {
    format!(" Doubles => {}", 2 * before.cube.value)
}

fn sanitize_name(text: &str, fallback: &str) -> String {
    let spaced = text.replace(|c: char| c.is_control() || ":,".contains(c), " ");
    // These would turn the line into a comment.
    let name = spaced.trim_start_matches(|c: char| c.is_whitespace() || ";#".contains(c));
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim();
    if name.is_empty() { fallback } else { name }.into()
}

struct RowWriter<'a, W> {
    out: &'a mut W,
    row_count: u32,
    /// The width of the first seat's entry, while its row waits for the second seat's.
    first_entry_width: Option<usize>,
}

impl<W: Write> RowWriter<'_, W> {
    fn begin_game(&mut self, file: &MatFile, state: &Match) -> fmt::Result {
        self.row_count = 0;
        let score = state.now().score;
        let first = format!("{} : {}", sanitize_name(&file.names.first, "Player 1"), score.first);
        let second = sanitize_name(&file.names.second, "Player 2");
        writeln!(
            self.out,
            "\n Game {}\n {first:<29}  {second} : {}",
            state.game_number(),
            score.second
        )
    }

    /// Writes the starting position, in the comment that GNU Backgammon reads.
    fn write_position(&mut self, setup: &Setup) -> fmt::Result {
        if setup.phase != Phase::Opening || setup.checkers != Setup::from(setup.options).checkers {
            let sign = if setup.cube.owner == Some(Seat::First) { "-" } else { "" };
            writeln!(
                self.out,
                "; Set Pos={}/{sign}{}",
                setup.format_xgid_board(),
                setup.cube.value.ilog2()
            )?;
        }
        match setup.phase {
            Phase::Doubled(seat) if !setup.is_raccooned() => {
                self.write_entry(seat, &format_double(setup))
            }
            _ => Ok(()),
        }
    }

    fn write_entry(&mut self, seat: Seat, entry: &str) -> fmt::Result {
        if seat == Seat::First {
            self.end_row()?;
        }
        if self.first_entry_width.is_none() {
            self.row_count += 1;
            write!(self.out, "{:3}) ", self.row_count)?;
        }
        match seat {
            Seat::First => {
                self.first_entry_width = Some(entry.len());
                self.out.write_str(entry)
            }
            Seat::Second => {
                let gap =
                    COLUMN_WIDTH.saturating_sub(self.first_entry_width.take().unwrap_or(0)).max(1);
                writeln!(self.out, "{:gap$}{entry}", "")
            }
        }
    }

    fn end_row(&mut self) -> fmt::Result {
        self.first_entry_width.take().map_or(Ok(()), |_| writeln!(self.out))
    }

    fn end_game(&mut self, GameResult { winner, points, .. }: GameResult) -> fmt::Result {
        let entry = format!(" Wins {points} point{}", if points == 1 { "" } else { "s" });
        if winner == Seat::Second && self.first_entry_width.is_some() {
            return self.write_entry(winner, &entry);
        }
        self.end_row()?;
        let indent = if winner == Seat::First { 5 } else { 5 + COLUMN_WIDTH };
        writeln!(self.out, "{:indent$}{entry}", "")
    }
}
