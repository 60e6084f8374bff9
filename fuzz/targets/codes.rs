//! Short texts that people type or paste. Each that parses must round-trip through `Display`.

#![no_main]

use std::{
    fmt::{Debug, Display},
    str::FromStr,
};

fn assert_round_trip<T: FromStr<Err: Debug> + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_round_trip::<parlour_net::Address>(text);
    assert_round_trip::<parlour_net::RoomCode>(text);
    assert_round_trip::<game_core::Level>(text);
    assert_round_trip::<backgammon_core::Dice>(text);
});
