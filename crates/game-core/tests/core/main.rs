//! Tests of the shared interface, using the example game.

mod clock;
mod conformance;
#[path = "../../examples/guess/game.rs"]
mod game;
mod history;
mod sampling;
mod seeds;

use game_core::{BySeat, Cell, Level, Seat};

#[test]
fn level_parsing_ignores_case() {
    for level in Level::ALL {
        assert_eq!(level.to_string().to_uppercase().parse(), Ok(level));
    }
    let error = "expert".parse::<Level>().unwrap_err();
    assert_eq!(error.to_string(), "the level must be easy, normal, hard or master");
}

#[test]
fn each_seat_has_its_own_value() {
    let mut scores = BySeat::new(1, 2);
    scores[Seat::First.other()] += 10;
    assert_eq!(scores.map(|score| score * 2), BySeat::new(2, 24));
    assert_eq!(BySeat::from_fn(Seat::other), BySeat::new(Seat::Second, Seat::First));
}

#[test]
fn cells_are_ordered_as_pairs_and_padded_to_the_width() {
    assert!(Cell::new(1, 9) < Cell::new(2, 0));
    assert_eq!(format!("{:>8}", Cell::new(1, 9)), "  (1, 9)");
}
