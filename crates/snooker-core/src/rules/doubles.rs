//! The order of play in doubles.

use game_core::{BySeat, Seat};

/// The rotation of the four players in a frame of doubles. Each seat is a side with partners 0 and
/// 1. The sides alternate, and so do the partners of each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlayingOrder {
    /// The side at the table.
    side: Seat,
    /// For each side, the partner who is at the table or plays next.
    partners: BySeat<u8>,
    /// For each side, whether it has played a stroke in this frame.
    has_played: BySeat<bool>,
}

impl PlayingOrder {
    /// The default order for the frame with `frame_index`, in which all four break in rotation.
    pub(crate) fn new(breaker: Seat, frame_index: u8) -> Self {
        let mut partners = BySeat::default();
        partners[breaker] = frame_index / 2 % 2;
        partners[breaker.other()] = frame_index.div_ceil(2) % 2;
        Self { side: breaker, partners, has_played: BySeat::default() }
    }

    /// The partner of `side`, 0 or 1, who is at the table or plays next.
    pub fn get_partner(&self, side: Seat) -> usize {
        usize::from(self.partners[side] % 2)
    }

    /// Whether the side at the table has yet to play in this frame, and so may choose its order.
    pub(crate) fn is_open(&self) -> bool {
        !self.has_played[self.side]
    }

    pub(crate) fn record_stroke(&mut self) {
        self.has_played[self.side] = true;
    }

    /// Moves forwards in the rotation, if necessary, to the next player of `side`.
    pub(crate) fn advance_to(&mut self, side: Seat) {
        if side != self.side {
            self.partners[self.side] ^= 1;
            self.side = side;
        }
    }

    /// Returns the table to the previous player, who was asked to play again.
    pub(crate) fn step_back(&mut self) {
        self.side = self.side.other();
        self.partners[self.side] ^= 1;
    }

    /// Gives the table to the striker's partner. Once the rotation is fixed it is preserved, by
    /// skipping two turns.
    pub(crate) fn swap_partners(&mut self) {
        if !self.is_open() {
            self.swap_waiting_side();
        }
        self.partners[self.side] ^= 1;
    }

    /// Swaps the partners of the side that is not at the table.
    pub(crate) fn swap_waiting_side(&mut self) {
        self.partners[self.side.other()] ^= 1;
    }

    /// Returns this order as it stands before the first stroke of a frame.
    pub(crate) fn with_no_strokes(self) -> Self {
        Self { has_played: BySeat::default(), ..self }
    }
}
