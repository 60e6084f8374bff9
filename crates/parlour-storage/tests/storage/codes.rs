use std::fmt::Debug;

use game_core::{Rules, Seed};
use mines_core::{Cell, Minesweeper, sweeper};
use parlour_storage::{CodeError, GameCode, get_daily_seed, parse_ron};
use rand::RngExt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Written by the first release: a code for each preset, for some custom options and for the daily
/// challenges of 2027-01-04 and 2027-12-31, with what it dealt. Never edit it.
const RELEASED_CODES: &str = include_str!("../fixtures/version-1-codes.jsonl");

#[derive(Deserialize)]
struct TestVector {
    game: String,
    code: String,
    seed: Seed,
    details: Vec<u32>,
    options: String,
    deal: String,
}

fn assert_released_codes<O, D>(game_id: &str, deal: impl Fn(&GameCode<O>) -> D)
where
    O: Serialize + DeserializeOwned + PartialEq + Debug,
    D: DeserializeOwned + PartialEq + Debug,
{
    let vectors = RELEASED_CODES.lines().map(|line| serde_json::from_str(line).unwrap());
    let vectors: Vec<TestVector> =
        vectors.filter(|vector: &TestVector| vector.game == game_id).collect();
    assert!(!vectors.is_empty());
    for TestVector { code: text, seed, details, options, deal: expected, .. } in vectors {
        let code = GameCode { options: parse_ron(&options).unwrap(), seed, details };
        assert_eq!(GameCode::decode(game_id, &text).as_ref(), Ok(&code));
        assert_eq!(code.encode(game_id), text);
        assert!(deal(&code) == parse_ron::<D>(&expected).unwrap(), "{text} deals another game");
    }
}

fn deal<R: Rules>(code: &GameCode<R::Options>) -> R::Setup {
    R::deal(&code.options, &mut code.seed.rng()).unwrap()
}

#[test]
fn released_codes_and_daily_challenges_deal_the_same_games() {
    assert_eq!(get_daily_seed(jiff::civil::date(2027, 1, 4)), Seed(20270104));
    assert_released_codes("lines", deal::<lines_core::Game>);
    assert_released_codes("blocklink", deal::<blocklink_core::Game>);
    assert_released_codes("mines", |code: &GameCode<sweeper::Options>| {
        let centre = [code.options.width as u32 / 2, code.options.height as u32 / 2, 0];
        let [x, y, move_index] = code.details[..].try_into().unwrap_or(centre);
        let mut game = Minesweeper::new(code.options).unwrap();
        let mut rng = code.seed.child(move_index.into()).rng();
        game.play(sweeper::Action::Open(Cell::new(x as u8, y as u8)), &mut rng).unwrap();
        game.field().unwrap().clone()
    });
}

#[test]
fn the_documented_code_deals_its_documented_balls() {
    let code = GameCode::decode("lines", " lines 6dlv7 mxcqh_uaw ").unwrap();
    let mut balls = deal::<lines_core::Game>(&code).balls;
    balls.sort_by_key(|ball| ball.cell.y);
    let cells: Vec<_> = balls.iter().map(|ball| (ball.cell.x, ball.cell.y)).collect();
    assert_eq!(cells, [(8, 2), (1, 4), (1, 5)]);
    assert!(balls[0].colour == balls[1].colour && balls[1].colour != balls[2].colour);
}

/// The Minesweeper options of a later release, with a new first field and a new `deal` value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LaterOptions {
    #[serde(default)]
    future_rule: bool,
    width: usize,
    height: usize,
    mines: usize,
    deal: String,
}

fn create_later_code(future_rule: bool, deal: &str) -> GameCode<LaterOptions> {
    let options = LaterOptions { future_rule, width: 30, height: 16, mines: 99, deal: deal.into() };
    GameCode { options, seed: Seed(123_456_789), details: vec![3, 4, 0] }
}

#[test]
fn a_later_option_is_refused_by_name_and_its_default_changes_no_code() {
    let decode = |text: &str| GameCode::<sweeper::Options>::decode("mines", text);
    let text = create_later_code(false, "NoGuess").encode("mines");
    assert_eq!(decode(&text).unwrap().encode("mines"), text);
    for (code, option) in [
        (create_later_code(true, "NoGuess"), "future_rule"),
        (create_later_code(false, "FutureDeal"), "deal"),
    ] {
        let text = code.encode("mines");
        assert!(text.starts_with("MINES-9") && text.len() < 80, "{text}");
        assert_eq!(GameCode::decode("mines", &text), Ok(code));
        assert_eq!(decode(&text), Err(CodeError::NewerOption(option.into())));
    }
}

#[test]
fn a_later_code_version_is_refused_by_number() {
    // Version 3 with the fields [7], then the first three bytes of the CRC-32 of the game's id and
    // those two bytes, each prefixed with its length.
    let checksum = crc32fast::hash(b"\x05lines\x02\x03\x07").to_le_bytes();
    let payload = data_encoding::BASE32_NOPAD.encode(&[&[3, 7], &checksum[..3]].concat());
    let outcome = GameCode::<lines_core::Options>::decode("lines", &format!("LINES-9{payload}"));
    assert_eq!(outcome, Err(CodeError::NewerVersion(3)));
}

#[test]
fn codes_round_trip_and_a_typo_is_never_another_deal_or_a_newer_code() {
    let mut rng = Seed(1).rng();
    for _ in 0..60 {
        let mut code = create_later_code(rng.random(), "Safe");
        code.options.mines = rng.random_range(0..400);
        code.seed = Seed(rng.random::<u64>() >> rng.random_range(0..64));
        code.details = (0..rng.random_range(0..4)).map(|_| rng.random_range(0..200)).collect();
        let text = code.encode("mines");
        assert_eq!(GameCode::decode("mines", &text).as_ref(), Ok(&code), "{text}");
        for _ in 0..20 {
            let mut symbols: Vec<_> = text.chars().collect();
            let (index, symbol) = (rng.random_range(0..symbols.len()), rng.random_range('0'..='Z'));
            match rng.random_range(0..4) {
                0 => symbols[index] = symbol,
                1 => symbols.insert(index, symbol),
                2 => _ = symbols.remove(index),
                _ => symbols.truncate(index),
            }
            match GameCode::decode("mines", &String::from_iter(symbols)) {
                Ok(decoded) => assert_eq!(decoded, code),
                Err(error) => {
                    assert!(matches!(error, CodeError::Mistyped | CodeError::UnknownGame))
                }
            }
        }
    }
}
