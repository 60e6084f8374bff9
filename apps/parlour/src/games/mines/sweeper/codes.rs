//! Game codes. Their details are the first click's column and row, and its index in the record.

use std::error::Error;

use game_core::History;
use mines_core::{
    BoardError, Cell, Deal, Field, Minesweeper, Seed, Size,
    sweeper::{Event, Options, Setup},
};
use parlour_storage::GameCode;

use super::{Mines, files::ExportError};
use crate::session::{GameCodeError, SharedDeal};

/// Added to the column if the mines were generated again because the first click would have cleared
/// the board. Release 0.1.0, which cannot deal that board, refuses the column as off the board.
const REGENERATED_FLAG: u32 = 128;
const MINES_MOVE: &str =
    "with fair guesses the mines move during play, so there is no deal to share";

impl SharedDeal for Mines {
    const DAILY_PRESET: &'static str = "intermediate";

    fn get_deal_details(history: &History<Minesweeper>) -> Result<Vec<u32>, GameCodeError> {
        let record = history.record();
        let Setup::Fresh(options) = &record.setup else { return Err(GameCodeError::NotDealt) };
        if options.deal == Deal::FairGuess {
            return Err(GameCodeError::Incomplete(MINES_MOVE));
        }
        let first_click =
            (0..).zip(&record.entries).find_map(|(index, entry)| match &entry.event {
                Event::Opened { clicked, new_field: Some(field), .. } => {
                    Some((*clicked, index, field))
                }
                _ => None,
            });
        let (start, index, field) =
            first_click.ok_or(GameCodeError::Incomplete(ExportError::MESSAGE))?;
        let first_field = generate_field(options, record.seed, start, index, false);
        let flag = if first_field.as_ref() == Ok(field) { 0 } else { REGENERATED_FLAG };
        Ok(vec![u32::from(start.x) + flag, start.y.into(), index])
    }

    fn deal_shared_setup(
        GameCode { options, seed, details }: &GameCode<Options>,
    ) -> Result<Setup, Box<dyn Error + Send + Sync>> {
        if options.deal == Deal::FairGuess {
            return Err(MINES_MOVE.into());
        }
        let center = Size::new(options.width, options.height)?.centre();
        let [x, y, index] = details[..].try_into().unwrap_or([center.x.into(), center.y.into(), 0]);
        let start = Cell::new((x & !REGENERATED_FLAG) as u8, y as u8);
        let field = generate_field(options, *seed, start, index, x & REGENERATED_FLAG != 0)?;
        Ok(Setup::Fixed { field, start })
    }
}

/// Generates the mines for a click on `start` that is event `index` of the game with `seed`.
fn generate_field(
    options: &Options,
    seed: Seed,
    start: Cell,
    index: u32,
    avoids_instant_win: bool,
) -> Result<Field, BoardError> {
    let (size, rng) =
        (Size::new(options.width, options.height)?, &mut seed.child(index.into()).rng());
    match avoids_instant_win {
        true => options.deal.lay_without_instant_win(size, options.mines, start, rng),
        false => options.deal.lay(size, options.mines, start, rng),
    }
}

#[cfg(test)]
mod tests {
    use game_core::Seat;
    use mines_core::sweeper::Action;

    use super::*;

    const OPTIONS: Options = Options { width: 9, height: 9, mines: 5, deal: Deal::NoGuess };

    fn deal_field(seed: u64, details: Vec<u32>) -> Field {
        match Mines::deal_shared_setup(&GameCode { options: OPTIONS, seed: Seed(seed), details }) {
            Ok(Setup::Fixed { field, .. }) => field,
            other => panic!("expected a fixed setup, got {other:?}"),
        }
    }

    #[test]
    fn a_released_code_still_deals_a_board_that_one_click_clears() {
        // Release 0.1.0 dealt these mines.
        let expected = [(5, 2), (2, 4), (2, 5), (2, 6), (8, 6)].map(Cell::from);
        assert_eq!(deal_field(87, vec![4, 4, 0]).mines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_code_reproduces_the_board_whether_or_not_it_was_generated_again() {
        for (seed, expected_column) in [(86, 4), (87, 4 + REGENERATED_FLAG)] {
            let mut history = History::<Minesweeper>::deal(&OPTIONS, Seed(seed)).unwrap();
            history.act(Seat::First, &Action::Open(Cell::new(4, 4)), 0).unwrap();
            let details = Mines::get_deal_details(&history).unwrap();
            assert_eq!(details, [expected_column, 4, 0]);
            assert_eq!(Some(&deal_field(seed, details)), history.state().field());
        }
    }
}
