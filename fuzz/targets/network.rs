//! Simulates a room. The input selects which messages are modified, and how.

#![no_main]

use game_core::{Seed, testing::mutate_text};
use parlour_net::{BACKGAMMON, FLAGS, SNOOKER, simulation::simulate_room};

#[derive(serde::Deserialize)]
enum Edit<'a> {
    Mutate(u16),
    Splice {
        offset: u16,
        length: u8,
        text: &'a str,
    },
    /// Replaces the message with an earlier one.
    Repeat(u8),
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[game, seed], mut script)) = bytes.split_first_chunk() else { return };
    let (turn_count, seed) = (script.len().min(40), Seed(seed.into()));
    let mut sent = Vec::<String>::new();
    // Each message consumes at least one byte, and is unchanged unless that byte starts an `Edit`.
    let tamper = |text: &str| {
        sent.push(text.into());
        let Ok((edit, rest)) = postcard::take_from_bytes(script) else {
            script = script.get(1..).unwrap_or_default();
            return text.into();
        };
        script = rest;
        match edit {
            Edit::Mutate(seed) => mutate_text(text, &mut Seed(seed.into()).rng()),
            Edit::Splice { offset, length, text: replacement } => {
                let start = text.floor_char_boundary(usize::from(offset) % text.len());
                let end = text.floor_char_boundary(start + usize::from(length));
                [&text[..start], replacement, &text[end..]].concat()
            }
            Edit::Repeat(index) => sent[usize::from(index) % sent.len()].clone(),
        }
    };
    let flags = mines_core::flags::Options { width: 5, height: 4, mines: 5, bombs: true };
    let snooker = snooker_core::Options { reds: 6, ..Default::default() };
    match game % 3 {
        0 => simulate_room(&FLAGS, &flags, turn_count, seed, tamper),
        1 => simulate_room(&SNOOKER, &snooker, turn_count, seed, tamper),
        _ => simulate_room(&BACKGAMMON, &Default::default(), turn_count, seed, tamper),
    };
});
