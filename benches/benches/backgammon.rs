//! Move generation for all 21 rolls of each position, beside the `bkgm` crate.

use std::{collections::BTreeSet, hint::black_box};

use backgammon_core::{Dice, Position};
use bkgm::{ClassicRules, codecs::gnuid, legal_positions_with};
use criterion::Criterion;
use parlour_benches::Comparison;

/// Writes out every resulting position into a reused buffer.
fn generate_into_buffer(positions: &[Position], buffer: &mut Vec<Position>) -> usize {
    let mut count = 0;
    for &position in positions {
        for dice in Dice::ALL {
            buffer.clear();
            black_box(position).for_each_play(dice, |play| buffer.push(play.after()));
            count += black_box(&buffer).len();
        }
    }
    count
}

fn generate_lists(positions: &[Position]) -> usize {
    let plays = |&position: &Position| Dice::ALL.map(|dice| black_box(position.plays(dice)).len());
    positions.iter().flat_map(plays).sum()
}

fn generate_bkgm_lists(positions: &[bkgm::Position<15>]) -> usize {
    let plays = |&position| {
        bkgm::dice::ALL_21.map(|(dice, _)| {
            black_box(legal_positions_with::<ClassicRules, 15>(position, &dice)).len()
        })
    };
    positions.iter().flat_map(plays).sum()
}

/// `bkgm` lists a pass as a play, and a few plays twice.
fn assert_same_plays(ours: Position, theirs: bkgm::Position<15>) {
    for dice in Dice::ALL {
        let mut actual: BTreeSet<_> =
            ours.plays(dice).iter().map(|play| play.after().to_string()).collect();
        if actual.is_empty() {
            actual.insert(ours.swapped().to_string());
        }
        let roll = bkgm::Dice::new(dice.high().into(), dice.low().into());
        let expected = legal_positions_with::<ClassicRules, 15>(theirs, &roll);
        assert_eq!(actual, expected.iter().map(gnuid::encode_position).collect(), "{ours} {dice}");
    }
}

fn bench_moves(criterion: &mut Criterion) {
    let ids = include_str!("data/backgammon-positions.txt").lines().skip(1);
    let ours: Vec<Position> = ids.clone().map(|id| id.parse().unwrap()).collect();
    let theirs: Vec<_> = ids.map(|id| gnuid::decode_position(id).unwrap()).collect();

    // Both entries return a newly allocated list for each roll.
    Comparison::new("backgammon/moves/list", ours.len())
        .with_thread_clock()
        .with_check(|| {
            ours.iter().zip(&theirs).for_each(|(&ours, &theirs)| assert_same_plays(ours, theirs))
        })
        .with_entry("plays", || generate_lists(&ours))
        .with_entry("bkgm", || generate_bkgm_lists(&theirs))
        .run(criterion);

    let mut buffer = Vec::new();
    Comparison::new("backgammon/moves/buffer", ours.len())
        .with_thread_clock()
        .with_entry("for_each_play", || generate_into_buffer(&ours, &mut buffer))
        .run(criterion);
}

parlour_benches::main!(bench_moves);
