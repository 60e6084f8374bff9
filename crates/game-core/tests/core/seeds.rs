use std::collections::HashSet;

use game_core::Seed;
use rand::Rng;

/// The numbers come from a separate implementation of SplitMix64 and xoshiro256++, in Python.
#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    let get_first_words = |seed| {
        let mut rng = Seed(seed).rng();
        [rng.next_u64(), rng.next_u64()]
    };
    assert_eq!(get_first_words(0), [0x53175d61490b23df, 0x61da6f3dc380d507]);
    assert_eq!(get_first_words(42), [0xd0764d4f4476689f, 0x519e4174576f3791]);
    assert_eq!(Seed(42).child(7), Seed(0xd0764d4f447668a6));
}

#[test]
fn neighbouring_seeds_share_no_children() {
    let children = (0..100).flat_map(|seed| (0..100).map(move |index| Seed(seed).child(index)));
    assert_eq!(children.collect::<HashSet<_>>().len(), 100 * 100);
}
