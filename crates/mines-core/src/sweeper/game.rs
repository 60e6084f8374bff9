use alloc::{vec, vec::Vec};

use game_core::{Rules, Seat, Status};
use rand::Rng;

use super::{Action, Event, Illegal, Mark, Options, Setup, Tile, View, fair_guess};
use crate::{BoardError, Cell, Deal, Field, Size};

/// A game of Minesweeper, hidden mines included. Deserialization validates it.
///
/// ```
/// use mines_core::sweeper::{Action, Mark};
/// use mines_core::{Cell, Field, Minesweeper, Rules, Seat, Seed};
///
/// let mut rng = Seed(0).rng();
/// let mut game = Minesweeper::start(&Field::from_rows(["..*.*"])?.into())?;
/// game.play(Action::Open(Cell::new(0, 0)), &mut rng)?;
/// game.play(Action::Mark(Cell::new(2, 0), Mark::Flag), &mut rng)?;
/// assert_eq!(game.view(Seat::First).to_string(), "01F??");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Minesweeper {
    field: Option<Field>,
    pub(crate) view: View,
}

impl Minesweeper {
    /// Creates a game whose mines are generated after the first click.
    ///
    /// # Errors
    /// If `width`, `height` or `mines` is out of range.
    pub fn new(options: Options) -> Result<Self, BoardError> {
        let size = Size::new(options.width, options.height)?;
        options.deal.check_mine_count(size, options.mines)?;
        Ok(Self { field: None, view: View::with_all_closed(size, options.mines, options.deal) })
    }

    /// Resolves and applies an action. `rng` is used by the first click, and by guesses under
    /// [`Deal::FairGuess`].
    ///
    /// # Errors
    /// If `action` is illegal. The state is then unchanged.
    pub fn play(&mut self, action: Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        let event = self.resolve(Seat::First, &action, rng)?;
        self.reapply(&event);
        Ok(event)
    }

    /// The mine layout, once it has been generated.
    pub fn field(&self) -> Option<&Field> {
        self.field.as_ref()
    }

    /// Checks `action`, and returns the cells that it opens directly, before any flood fill.
    pub(crate) fn list_targets(&self, action: Action) -> Result<Vec<Cell>, Illegal> {
        let view = &self.view;
        view.status.turn().ok_or(Illegal::GameOver)?;
        match (action, *view.tiles.get(action.cell()).ok_or(Illegal::OutOfBounds)?) {
            (Action::Mark(_, new), Tile::Closed(old)) if new == old => Err(Illegal::SameMark),
            (Action::Mark(..), Tile::Closed(_)) => Ok(Vec::new()),
            (Action::Open(_), Tile::Closed(Mark::Flag)) => Err(Illegal::Flagged),
            (Action::Open(cell), Tile::Closed(_)) => Ok(vec![cell]),
            (Action::Mark(..) | Action::Open(_), _) => Err(Illegal::AlreadyOpen),
            (Action::Chord(cell), Tile::Open(number)) => {
                let flag_count = view.count_adjacent_flags(cell);
                if flag_count != usize::from(number) {
                    return Err(Illegal::FlagCount { number, flag_count });
                }
                let targets: Vec<_> = view.chord_targets(cell).collect();
                if targets.is_empty() { Err(Illegal::NothingToOpen) } else { Ok(targets) }
            }
            (Action::Chord(_), _) => Err(Illegal::NotOpen),
        }
    }

    /// Returns the result of `action` on `new_field`, or on the current field if that is `None`.
    fn create_event(
        &self,
        action: Action,
        targets: Vec<Cell>,
        new_field: Option<Field>,
    ) -> Result<Event, Illegal> {
        let clicked = match action {
            Action::Mark(cell, mark) => return Ok(Event::Marked(cell, mark)),
            Action::Open(cell) | Action::Chord(cell) => cell,
        };
        let field = new_field.as_ref().or(self.field.as_ref()).ok_or(Illegal::EventMismatch)?;
        let mines: Vec<_> = targets.iter().copied().filter(|&cell| field.is_mine(cell)).collect();
        if !mines.is_empty() {
            return Ok(Event::Exploded { clicked, mines, new_field });
        }
        let is_closed = |cell| matches!(self.view.tiles[cell], Tile::Closed(_));
        Ok(Event::Opened { clicked, cells: field.flood_fill(targets, is_closed), new_field })
    }
}

/// Whether `field` has the size, the mine count and the open numbers of `view`.
fn is_consistent(field: &Field, view: &View) -> bool {
    let matches_field = |(cell, tile): (Cell, &Tile)| match *tile {
        Tile::Open(number) => field.number(cell) == Some(number),
        _ => true,
    };
    (field.size(), field.mine_count()) == (view.tiles.size(), view.mine_count)
        && view.tiles.iter().all(matches_field)
}

impl Rules for Minesweeper {
    type Options = Options;
    type Setup = Setup;
    type Action = Action;
    type Event = Event;
    type View = View;
    type SetupError = BoardError;
    type Illegal = Illegal;

    fn deal(options: &Options, _: &mut impl Rng) -> Result<Setup, BoardError> {
        Self::new(*options).map(|_| Setup::Fresh(*options))
    }

    fn start(setup: &Setup) -> Result<Self, BoardError> {
        match setup {
            Setup::Fresh(options) => Self::new(*options),
            Setup::Fixed { field, start } if field.is_mine(*start) => Err(BoardError::MineAtStart),
            Setup::Fixed { field, start } => {
                field.number(*start).ok_or(BoardError::OutOfBounds(*start))?;
                let deal = if field.is_no_guess(*start) { Deal::NoGuess } else { Deal::Safe };
                let view = View::with_all_closed(field.size(), field.mine_count(), deal);
                Ok(Self { field: Some(field.clone()), view: View { start: Some(*start), ..view } })
            }
        }
    }

    fn resolve(&self, seat: Seat, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        if seat != Seat::First {
            return Err(Illegal::WrongSeat);
        }
        let (view, targets) = (&self.view, self.list_targets(*action)?);
        let new_field = match &self.field {
            _ if targets.is_empty() => None,
            None => {
                let (size, start) = (view.tiles.size(), action.cell());
                Some(view.deal.lay_without_instant_win(size, view.mine_count, start, rng)?)
            }
            Some(field) if view.deal == Deal::FairGuess => {
                fair_guess::move_mines(&view.position(), field, &targets, rng)
            }
            Some(_) => None,
        };
        self.create_event(*action, targets, new_field)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        let action = event.action();
        let targets = self.list_targets(action)?;
        let may_replace_field = match self.field {
            None => matches!(event, Event::Opened { .. }),
            Some(_) => self.view.deal == Deal::FairGuess,
        };
        let new_field = (event.new_field())
            .filter(|field| may_replace_field && is_consistent(field, &self.view));
        if self.create_event(action, targets, new_field.cloned())? != *event {
            return Err(Illegal::EventMismatch);
        }
        self.reapply(event);
        Ok(())
    }

    fn reapply(&mut self, event: &Event) {
        if let Some(field) = event.new_field() {
            self.field = Some(field.clone());
        }
        let exploded = match event {
            Event::Marked(cell, mark) => return self.view.set_tile(*cell, Tile::Closed(*mark)),
            Event::Exploded { mines, .. } => mines.as_slice(),
            Event::Opened { clicked, cells, .. } => {
                self.view.last_cell = Some(*clicked);
                for &(cell, number) in cells {
                    self.view.set_tile(cell, Tile::Open(number));
                }
                &[]
            }
        };
        if let Some(field) = &self.field {
            self.view.update_status(field, exploded);
        }
    }

    fn view(&self, _: Seat) -> View {
        self.view.clone()
    }

    fn status(&self) -> Status {
        self.view.status
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Minesweeper {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(rename = "Minesweeper")]
        struct Unchecked {
            field: Option<Field>,
            view: View,
        }
        let Unchecked { field, view } = Unchecked::deserialize(deserializer)?;
        (rebuild_view(field.as_ref(), &view).as_ref() == Some(&view))
            .then_some(Self { field, view })
            .ok_or_else(|| serde::de::Error::custom("`view` is inconsistent with `field`"))
    }
}

/// Returns the view that `field` and the player's tiles in `view` imply, or `None` if they
/// contradict each other.
#[cfg(feature = "serde")]
fn rebuild_view(field: Option<&Field>, view: &View) -> Option<View> {
    let View { mine_count, deal, start, last_cell, .. } = *view;
    let size = view.tiles.size();
    let mut rebuilt = View { start, last_cell, ..View::with_all_closed(size, mine_count, deal) };
    let mut exploded = Vec::new();
    for (cell, &tile) in view.tiles.iter() {
        match tile {
            Tile::Closed(_) | Tile::Open(_) => rebuilt.set_tile(cell, tile),
            Tile::WrongFlag => rebuilt.set_tile(cell, Tile::Closed(Mark::Flag)),
            Tile::Exploded => exploded.push(cell),
            Tile::Mine => {}
        }
    }
    let is_valid = match field {
        Some(field) if is_consistent(field, view) => {
            rebuilt.update_status(field, &exploded);
            start.iter().chain(&last_cell).all(|&cell| field.number(cell).is_some())
        }
        Some(_) => false,
        None => {
            deal.check_mine_count(size, mine_count).is_ok()
                && (rebuilt.open_count, start, last_cell) == (0, None, None)
        }
    };
    is_valid.then_some(rebuilt)
}
