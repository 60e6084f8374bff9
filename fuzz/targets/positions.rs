//! A backgammon ID of any kind, and on the next line a play in standard notation.

#![no_main]

use backgammon_core::{MatFile, Match, Options, Phase, Position, Seed, Setup, ai};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (id, play) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(position) = id.parse::<Position>() {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
    let Ok(setup) = Setup::from_id(id, Options::default()) else { return };
    let game = Match::new(setup).expect("a parsed ID is a valid setup");

    assert_eq!(Setup::from_id(&setup.gnubg_id(), setup.options), Ok(setup));
    if setup.resignation.is_none() {
        assert_eq!(Setup::from_id(&setup.xgid(), setup.options).unwrap().xgid(), setup.xgid());
        let file = MatFile::new(Default::default(), game.clone(), Vec::new()).unwrap();
        assert_eq!(file.to_string().parse::<MatFile>().unwrap().setup().xgid(), setup.xgid());
    }

    if let Phase::Move(seat, dice) = setup.phase
        && let Ok(play) = game.position(seat).parse_play(dice, play)
    {
        let reparsed = game.position(seat).parse_play(dice, &play.to_string());
        assert_eq!(reparsed.unwrap().after(), play.after());
    }

    let mut rng = Seed(0).rng();
    let action = ai::Engine::shipped().action(&game, ai::Level::Easy, &mut rng).unwrap();
    game.clone().act(action, &mut rng).expect("the engine's action is legal");
});
