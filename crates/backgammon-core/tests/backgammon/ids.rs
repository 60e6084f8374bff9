use backgammon_core::*;
use proptest::prelude::*;

use crate::common::*;

fn parse_id(text: &str) -> Result<Setup, IdError> {
    Setup::from_id(text, Options::default())
}

/// What GNU Backgammon 1.07 shows after `set xgid`.
const PAIRS: [(&str, &str); 5] = [
    ("XGID=-b----E-C---eE---c-e----B-:0:0:1:64:0:0:0:7:10", "4HPwATDgc/ABMA:cAnzAAAAAAAE"),
    ("XGID=aa----E-C---eE---c-e---AA-:1:-1:-1:64:2:4:0:7:10", "4HPwASjgc/ABUA:AQHzAEAAEAAE"),
    ("XGID=-b----E-C---eE---c-e----AA:0:0:1:00:6:4:1:7:10", "4HPwATDgc/ABUA:8AngAEAAMAAE"),
    ("XGID=-b----E-C---eE---c-e----AA:0:0:1:21:3:1:1:0:10", "4HPwATDgc/ABUA:cAkFABAAGAAA"),
    ("XGID=-b----E-C---eE---c-e----AA:0:0:1:21:3:1:0:0:10", "4HPwATDgc/ABUA:cAkFABAAGAAE"),
];

#[test]
fn xgids_and_gnubg_ids_translate_as_gnubg_does() {
    for (xgid, gnubg) in PAIRS {
        assert_eq!(parse_id(xgid).unwrap().gnubg_id(), gnubg);
        assert_eq!(parse_id(gnubg).unwrap().xgid(), xgid);
    }
}

#[test]
fn ids_are_found_as_people_paste_them() {
    let (xgid, gnubg) = PAIRS[1];
    for text in [
        format!("\u{feff} {xgid}\r\n\r\nX:Player 1   O:Player 2"),
        format!("“{}”.", &xgid[5..]),
        format!("GNUBGID {gnubg}\n"),
        gnubg.replace(':', " "),
        xgid.replace('=', ": "),
        format!("Is it {xgid}?"),
        format!("{}:{}", &gnubg[15..], &gnubg[..14]),
        format!("ポジションID：{}\nIdentificato：{}", &gnubg[..14], &gnubg[15..]),
        format!(" GNU Backgammon  Position ID: {}", gnubg.replace(':', "\n     Match ID   : ")),
    ] {
        assert_eq!(parse_id(&text).unwrap().xgid(), xgid, "{text}");
    }
    assert_eq!(parse_id("4HPwATDgc/ABMA"), Ok(Options::default().into()));
}

#[test]
fn invalid_ids_return_specific_errors() {
    let xgid = PAIRS[0].0;
    assert_eq!(parse_id("hello"), Err(IdError::Missing));
    assert_eq!(parse_id("4HPwATDgc/ABMA:cAnzAAAA"), Err(IdError::MatchId));
    assert_eq!(parse_id("//////////////"), Err(PositionError::TooManyCheckers.into()));
    assert_eq!(parse_id(&xgid[..35]), Err(IdError::XgidFields(3)));
    assert_eq!(parse_id(&xgid.replace("64", "74")), Err(IdError::Field("roll")));
    assert_eq!(parse_id(&xgid.replace('C', "D")), Err(PositionError::TooManyCheckers.into()));
    assert_eq!(parse_id(&xgid.replace("64:0", "64:7")), Err(SetupError::Score(7).into()));
}

#[test]
fn every_state_of_a_match_round_trips() {
    for seed in 0..8 {
        random_match(seed, |game| {
            let mut now = *game.now();
            if matches!(now.phase, Phase::Ended(_)) {
                return assert_eq!(parse_id(&now.gnubg_id()), Err(SetupError::GameOver.into()));
            }
            if now.options.is_money() {
                now.options.length = Length::Unlimited;
            }
            // A match ID has one field for the player to act, so it holds one pending offer.
            let is_beavered = now.is_beavered && now.resignation.is_none();
            assert_eq!(
                Setup::from_id(&now.gnubg_id(), now.options),
                Ok(Setup { is_beavered, ..now })
            );
            now.options.cube_limit =
                now.options.cube.then(|| now.options.cube_limit.unwrap_or(MAX_CUBE));
            assert_eq!(
                Setup::from_id(&now.xgid(), now.options),
                Ok(Setup { resignation: None, ..now })
            );
        });
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn position_ids_round_trip(position in positions()) {
        prop_assert_eq!(position.to_string().parse(), Ok(position));
    }

    #[test]
    fn a_damaged_id_is_refused_or_playable(pair in 0..5_usize, offset in 0..27_usize, replacement in "[-:=0-9A-Za-z+/é]{0,2}") {
        let (xgid, gnubg) = PAIRS[pair];
        for (id, offset) in [(xgid, offset), (xgid, offset + 24), (gnubg, offset)] {
            if let Ok(setup) = parse_id(&format!("{}{replacement}{}", &id[..offset], &id[offset + 1..])) {
                prop_assert!(Match::new(setup).is_ok());
            }
        }
    }
}

#[test]
fn a_word_as_long_as_a_position_id_does_not_hide_it() {
    let id = "4HPwATDgc/ABMA:cAnzAAAAAAAE";
    let setup = Setup::from_id(&format!("Any recommendation for {id}?"), Options::default());
    assert_eq!(setup.unwrap().gnubg_id(), id);
}

#[test]
fn an_xgid_keeps_its_cube_limit() {
    let xgid = "XGID=-b----E-C---eE---c-e----AA:1:1:1:00:0:0:0:0:1";
    let game = Match::new(parse_id(xgid).unwrap()).unwrap();
    assert_eq!(game.check_double(Seat::First), Err(Illegal::CubeLimit(2)));
    assert_eq!(game.now().xgid(), xgid);
    assert_eq!(parse_id(&xgid.replace("AA:1", "AA:2")), Err(SetupError::CubeValue(2).into()));
}

#[test]
fn a_damaged_match_id_under_any_label_is_an_error() {
    let text = " GNU Backgammon  Peliaseman ID: jM/BATCwZ/ABMA\n Ottelun ID   : UYnqABAAGA";
    assert_eq!(parse_id(text), Err(IdError::MatchId));
}

#[test]
fn an_opengammon_id_names_the_player_who_acted_last() {
    let setup = parse_id("OGID=00jjj:66ppp:W1N:36:B:R:3:6:7:12").unwrap();
    assert_eq!(setup.xgid(), "XGID=b-----B------------c-----C:1:-1:-1:63:6:3:0:7:10");
    assert_eq!(parse_id("00jjj:66ppp:N0O::W:D").unwrap().phase, Phase::Doubled(Seat::Second));
    assert!(parse_id("00jjj:66ppp:N0N::W:C:3:6:7C").unwrap().crawford_game);
}
