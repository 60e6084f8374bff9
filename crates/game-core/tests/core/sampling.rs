//! The expected values were produced by `rand` 0.10.5, with which release 0.1.0 dealt its games.
//! They must never change: game codes and daily challenges depend on them.

use game_core::{GameRng, Seed, sampling::*};
use rand::Rng;

/// Hashes what `sample` returns for sizes 1 to 300, and the generator's next word after each call,
/// so that the number of words consumed is pinned too.
fn hash_samples(mut sample: impl FnMut(u32, &mut GameRng) -> Vec<u32>) -> u64 {
    let mut rng = Seed(2026).rng();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for size in (1..=300).cycle().take(3000) {
        for value in sample(size, &mut rng).into_iter().chain([rng.next_u32()]) {
            hash = (hash ^ u64::from(value)).wrapping_mul(0x100_0000_01b3);
        }
    }
    hash
}

fn create_items(size: u32) -> Vec<u32> {
    (0..size).collect()
}

#[test]
fn integers_match_the_test_vectors() {
    assert_eq!(hash_samples(|size, rng| vec![sample_below(size, rng)]), 0x652e_eb03_0da2_17ab);
    // Large bounds often need the second word.
    assert_eq!(
        hash_samples(|size, rng| vec![sample_below(size * 14_000_000, rng)]),
        0xd8b8_d5e2_60b7_b000
    );
    assert_eq!(
        hash_samples(|size, rng| vec![sample_index(size as usize, rng) as u32]),
        0x652e_eb03_0da2_17ab
    );
}

#[test]
fn booleans_match_the_test_vectors() {
    assert_eq!(hash_samples(|_, rng| vec![sample_bool(rng).into()]), 0x2db6_40b0_5b9e_ee33);
    assert_eq!(
        hash_samples(|size, rng| vec![sample_ratio(size, 300, rng).into()]),
        0xb5b7_276e_9d46_e9de
    );
}

#[test]
fn choices_match_the_test_vectors() {
    assert_eq!(
        hash_samples(|size, rng| vec![*choose(&create_items(size), rng).unwrap()]),
        0x652e_eb03_0da2_17ab
    );
    assert_eq!(
        hash_samples(|size, rng| Vec::from_iter(choose_exact(0..size, rng))),
        0x5fa8_c798_887d_1d89
    );
    let choose_odd = |size, rng: &mut GameRng| {
        Vec::from_iter(choose_reservoir((0..size).filter(|item| item % 2 == 1), rng))
    };
    assert_eq!(hash_samples(choose_odd), 0xe5e7_0948_f03c_c534);
}

#[test]
fn shuffles_match_the_test_vectors() {
    let shuffle_all = |size, rng: &mut GameRng| {
        let mut items = create_items(size);
        shuffle(&mut items, rng);
        items
    };
    assert_eq!(hash_samples(shuffle_all), 0x5d14_6fba_fa02_74b7);
    let select = |size: u32, rng: &mut GameRng| {
        partial_shuffle(&mut create_items(size * size % 5003), size as usize % 40, rng).to_vec()
    };
    assert_eq!(hash_samples(select), 0xb90a_6fd0_029a_4e66);
}

#[test]
fn empty_inputs_give_nothing() {
    let mut rng = Seed(1).rng();
    assert_eq!(choose::<u8>(&[], &mut rng), None);
    assert_eq!(choose_exact(0..0, &mut rng), None);
    assert_eq!(choose_reservoir(0..0, &mut rng), None);
    assert!(partial_shuffle::<u8>(&mut [], 3, &mut rng).is_empty());
    assert_eq!(rng, Seed(1).rng());
}
