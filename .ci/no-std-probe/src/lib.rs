//! Links each rules crate with a panic handler, which conflicts with std's if std is linked.

#![no_std]

use game_core::{History, Record, Rules, Seat, Seed};
use serde::{Serialize, de::DeserializeOwned};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

/// Deals a game whose record is serializable, and returns its view.
fn deal_view<R>(seed: Seed) -> Option<R::View>
where
    R: Rules<Options: Default>,
    Record<R>: Serialize + DeserializeOwned,
{
    Some(History::<R>::deal(&R::Options::default(), seed).ok()?.state().view(Seat::First))
}

pub fn compute_lines_hint(seed: Seed) -> Option<lines_core::Move> {
    deal_view::<lines_core::Game>(seed)?.hint()
}

pub fn deal_other_games(seed: Seed) -> bool {
    deal_view::<mines_core::Minesweeper>(seed).is_some()
        && deal_view::<mines_core::Flags>(seed).is_some()
        && deal_view::<blocklink_core::Game>(seed).is_some()
        && deal_view::<snooker_core::Snooker>(seed).is_some()
        && deal_view::<backgammon_core::Match>(seed).is_some()
}
