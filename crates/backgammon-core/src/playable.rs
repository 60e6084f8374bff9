use alloc::{vec, vec::Vec};

use game_core::{Playable, Rules, Seat};

use crate::{Action, Event, Length, Match, Phase};

impl Playable for Match {
    fn player_count(&self) -> usize {
        2
    }

    fn score(&self, seat: Seat) -> i64 {
        self.now().score[seat].into()
    }

    /// A turn without a legal move is listed as a move with no steps. [`Action::Stop`] is listed
    /// only for [`Length::Unlimited`], which has no other end.
    fn legal_actions(&self) -> Option<Vec<Action>> {
        let Some(seat) = self.status().turn() else { return Some(Vec::new()) };
        let now = self.now();
        let if_legal = |event, action| self.clone().apply(&event).is_ok().then_some(action);
        let (mut actions, optional_action) = match now.phase {
            _ if now.resignation.is_some() => (vec![Action::Accept, Action::Reject], None),
            Phase::Opening => (vec![Action::Roll], None),
            Phase::Roll(_) if now.is_beavered => (
                vec![Action::Roll, Action::Take, Action::Drop],
                if_legal(Event::Raccooned, Action::Raccoon),
            ),
            Phase::Roll(_) => {
                (vec![Action::Roll], self.check_double(seat).is_ok().then_some(Action::Double))
            }
            Phase::Doubled(_) => {
                (vec![Action::Take, Action::Drop], if_legal(Event::Beavered, Action::Beaver))
            }
            Phase::Move(_, dice) => {
                let plays = self.position(seat).plays(dice);
                let pass = plays.is_empty().then_some(Action::Move(Vec::new()));
                (plays.into_iter().map(Action::from).collect(), pass)
            }
            Phase::Ended(_) => (
                vec![Action::NextGame],
                (now.options.length == Length::Unlimited).then_some(Action::Stop),
            ),
        };
        actions.extend(optional_action);
        Some(actions)
    }
}
