use mines_core::{BoardError, Cell, Clue, Deal, Field, Flags, MbfError, Rules, Seed, Size, flags};
use rand::RngExt;

use crate::create_position;

/// Opens only what the exact odds prove safe, one cell at a time with no flood.
fn is_solvable(field: &Field, start: Cell) -> bool {
    let mut position = create_position(field, |cell| cell == start);
    loop {
        let odds = position.odds().unwrap();
        if odds.safe_cells().next().is_none() {
            return odds.closed_cells().count() == field.mine_count();
        }
        odds.safe_cells()
            .for_each(|cell| position.clues[cell] = Clue::Open(field.number(cell).unwrap()));
    }
}

#[test]
fn no_guess_boards_need_no_guess() {
    let mut rng = Seed(5).rng();
    let cases = [
        (9, 9, 10, 50),
        (9, 9, 40, 30),
        (30, 16, 99, 30),
        (30, 16, 170, 20),
        (100, 100, 2500, 1),
        (4, 4, 7, 20),
        (40, 3, 30, 10),
    ];
    for (width, height, mines, count) in cases {
        let size = Size::new(width, height).unwrap();
        for _ in 0..count {
            let start =
                Cell::new(rng.random_range(0..width as u8), rng.random_range(0..height as u8));
            let field = Deal::NoGuess.lay(size, mines, start, &mut rng).unwrap();
            assert_eq!((field.mine_count(), field.number(start)), (mines, Some(0)));
            assert!(is_solvable(&field, start), "{:#?} from {start:?}", field.rows());
        }
    }
}

#[test]
fn no_guess_boards_match_random_ones_in_bbbv_and_mine_distribution() {
    let (size, board_count) = (Size::new(30, 16).unwrap(), 200);
    for mines in [99, 170] {
        let collect_statistics = |deal: Deal| {
            let (mut total_bbbv, mut bands) = (0.0, [0.0_f64; 5]);
            for index in 0..board_count {
                let field = deal
                    .lay(size, mines, Cell::new(0, 0), &mut Seed(6).child(index).rng())
                    .unwrap();
                total_bbbv += field.bbbv() as f64;
                field.mines().for_each(|mine| bands[usize::from(mine.x / 6)] += 1.0);
            }
            (total_bbbv, bands)
        };
        let (no_guess, random) =
            (collect_statistics(Deal::NoGuess), collect_statistics(Deal::Opening));
        assert!(no_guess.0 > 0.88 * random.0, "3BV {} against {}", no_guess.0, random.0);
        assert!(
            no_guess.1.iter().zip(random.1).all(|(a, b)| (a / b - 1.0).abs() < 0.1),
            "{no_guess:?} {random:?}"
        );
    }
}

#[test]
fn impossible_boards_are_refused_with_the_reason() {
    let lay = |deal: Deal, width, height, mines, start| {
        deal.lay(Size::new(width, height)?, mines, start, &mut Seed(0).rng())
    };
    let corner = Cell::new(0, 0);
    assert_eq!(
        lay(Deal::Safe, 101, 9, 1, corner),
        Err(BoardError::InvalidSize { width: 101, height: 9 })
    );
    assert_eq!(lay(Deal::Safe, 9, 9, 0, corner), Err(BoardError::NoMines));
    assert_eq!(
        lay(Deal::Safe, 9, 9, 81, corner),
        Err(BoardError::TooManyMines { max_mine_count: 80 })
    );
    assert_eq!(
        lay(Deal::Opening, 9, 9, 73, corner),
        Err(BoardError::TooManyMines { max_mine_count: 72 })
    );
    assert_eq!(
        lay(Deal::NoGuess, 9, 9, 60, corner),
        Err(BoardError::TooDense { max_mine_count: 40 })
    );
    assert_eq!(
        lay(Deal::Safe, 9, 9, 5, Cell::new(9, 0)),
        Err(BoardError::OutOfBounds(Cell::new(9, 0)))
    );
    // On two rows, both cells of a column touch the same numbers, so an odd count cannot be placed.
    assert_eq!(lay(Deal::NoGuess, 8, 2, 3, corner), Err(BoardError::NoSolvableBoard));
    assert_eq!(lay(Deal::Safe, 9, 9, 80, corner).unwrap().number(corner), Some(3));
}

#[test]
fn a_seed_always_deals_the_same_boards() {
    let size = Size::new(8, 4).unwrap();
    let rows = |deal: Deal, mines| {
        deal.lay(size, mines, Cell::new(0, 0), &mut Seed(1).rng()).unwrap().rows().join("/")
    };
    let flags = Field::random(size, 7, &mut Seed(1).rng()).unwrap().rows().join("/");
    assert_eq!(
        [rows(Deal::Safe, 5), rows(Deal::NoGuess, 6), rows(Deal::NoGuess, 12), flags],
        [
            "....*.*./......../.*....*./.......*",
            "...*.*.*/......../...*...*/.......*",
            ".....***/.....*.*/.***..**/..*....*",
            "**..**../......../*......*/......*."
        ]
    );
}

/// The hashes come from release 0.1.0. Game codes and daily deals depend on them.
#[test]
fn seeds_deal_the_boards_of_the_first_release() {
    // The deal (`None` for Flags), the board, the first click, the seed count and the FNV-1a hash.
    let vectors = [
        (Some(Deal::Safe), (9, 9, 10), (0, 0), 100, 0x9644e938d38b3488),
        (Some(Deal::Safe), (9, 9, 5), (4, 4), 300, 0x92a2b900f5c989b0),
        (Some(Deal::Safe), (30, 16, 99), (29, 15), 20, 0x6bf5d89af4063520),
        (Some(Deal::Safe), (100, 100, 9999), (50, 50), 1, 0x0935bcdb500a0427),
        (Some(Deal::Opening), (16, 16, 40), (3, 3), 50, 0x7f0d7a271c64e9d6),
        (Some(Deal::Opening), (100, 100, 2000), (99, 0), 2, 0x3bc8b20032825e63),
        (Some(Deal::NoGuess), (9, 9, 10), (4, 4), 200, 0x2851090b8849b9c8),
        (Some(Deal::NoGuess), (9, 9, 40), (0, 8), 100, 0xe510ec6d50e768e7),
        (Some(Deal::NoGuess), (16, 16, 40), (8, 8), 100, 0x80016a06fd9f3fab),
        (Some(Deal::NoGuess), (30, 16, 99), (15, 8), 100, 0x9cdac15cbc4b2087),
        (Some(Deal::NoGuess), (30, 16, 170), (0, 0), 30, 0x796ba19621321ba5),
        (Some(Deal::NoGuess), (30, 16, 240), (15, 8), 10, 0x61e8e3f27096e749),
        (Some(Deal::NoGuess), (4, 4, 7), (0, 0), 50, 0x6b508bac319dcda1),
        (Some(Deal::NoGuess), (40, 3, 30), (20, 1), 20, 0x8299876279ef250e),
        (Some(Deal::NoGuess), (100, 100, 2000), (50, 50), 2, 0x618e2e1e9f5644c2),
        (Some(Deal::NoGuess), (100, 100, 4000), (0, 0), 1, 0xb9acc0bcc0c90955),
        (None, (16, 16, 51), (0, 0), 50, 0x2af247607da24eee),
        (None, (10, 10, 21), (0, 0), 50, 0x2196a8f584bbd063),
        (None, (100, 100, 5001), (0, 0), 1, 0x7403eea937715c72),
    ];
    for (deal, (width, height, mines), start, seed_count, expected) in vectors {
        let generate = |seed| {
            let mut rng = Seed(seed).rng();
            let options = flags::Options { width, height, mines, bombs: false };
            match deal {
                Some(deal) => deal.lay(Size::new(width, height)?, mines, start.into(), &mut rng),
                None => Flags::deal(&options, &mut rng).map(|setup| setup.field),
            }
        };
        let bytes = (0..seed_count).flat_map(|seed| generate(seed).unwrap().to_mbf());
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        assert_eq!(hash, expected, "{deal:?} {width}x{height} with {mines} mines");
    }
}

#[test]
fn only_a_board_that_the_first_click_clears_is_generated_again() {
    let (size, start) = (Size::new(9, 9).unwrap(), Cell::new(4, 4));
    let mut regenerated_count = 0;
    for seed in 0..500 {
        let first = Deal::NoGuess.lay(size, 5, start, &mut Seed(seed).rng()).unwrap();
        let used = Deal::NoGuess.lay_without_instant_win(size, 5, start, &mut Seed(seed).rng());
        assert_eq!(used.unwrap() == first, first.bbbv() > 1);
        regenerated_count += usize::from(first.bbbv() == 1);
    }
    assert!(regenerated_count > 0);
}

#[test]
fn bbbv_counts_openings_and_the_numbers_beyond_them() {
    let bbbv = |rows: &[&str]| Field::from_rows(rows).unwrap().bbbv();
    assert_eq!(bbbv(&["...", ".*.", "..."]), 8);
    assert_eq!(bbbv(&["*..", "...", "..."]), 1);
    assert_eq!(bbbv(&["..*.*.."]), 3);
}

#[test]
fn mbf_has_the_documented_bytes() {
    let field = Field::from_rows(["..*", "*.."]).unwrap();
    assert_eq!(field.to_mbf(), [3, 2, 0, 2, 2, 0, 0, 1]);
    assert_eq!(Field::from_mbf(&[3, 2, 0, 2, 0, 1, 2, 0]), Ok(field));

    let large = Field::random(Size::new(100, 100).unwrap(), 0x0901, &mut Seed(0).rng()).unwrap();
    assert_eq!(large.to_mbf()[..4], [100, 100, 9, 1]);
    assert_eq!(Field::from_mbf(&large.to_mbf()), Ok(large));
}

#[test]
fn a_corrupt_mbf_is_rejected_with_the_reason() {
    let error = |bytes: &[u8]| Field::from_mbf(bytes).unwrap_err();
    assert_eq!(error(&[3, 2]), MbfError::Header(2));
    assert_eq!(error(&[3, 2, 0, 2, 0, 0]), MbfError::Length { mine_count: 2, byte_count: 6 });
    assert_eq!(error(&[3, 2, 0, 1, 3, 0]), BoardError::OutOfBounds(Cell::new(3, 0)).into());
    assert_eq!(error(&[3, 2, 0, 2, 1, 1, 1, 1]), BoardError::DuplicateMine(Cell::new(1, 1)).into());
    assert_eq!(error(&[0, 2, 0, 0]), BoardError::InvalidSize { width: 0, height: 2 }.into());
    assert_eq!(error(&[1, 1, 0, 1, 0, 0]), BoardError::TooManyMines { max_mine_count: 0 }.into());
}
