use blocklink_core::{Game, Options, Seed, SetupError, Shape};

#[test]
fn a_level_needs_only_what_differs_from_the_default() {
    let options: Options = ron::from_str("(shape: Pyramid(6), seconds: Some(90))").unwrap();
    assert_eq!((options.kinds, options.seconds, options.hints), (7, Some(90), None));
    assert_eq!(options.relaxed(), Options { shape: Shape::Pyramid(6), ..Options::default() });
    assert!(ron::from_str::<Options>("(kind: 3)").unwrap_err().to_string().contains("kind"));
}

#[test]
fn an_invalid_level_returns_its_error() {
    let deal = |text| Game::new(&ron::from_str(text).unwrap(), &mut Seed(0).rng());
    assert_eq!(deal("(shape: Cube(8), kinds: 37)"), Err(SetupError::Pictures));
    assert_eq!(deal("(kinds: 65535)"), Err(SetupError::Pictures));
    assert_eq!(deal("(shape: Cube(2))"), Err(SetupError::Kinds { kinds: 7, pairs: 4 }));
    assert_eq!(deal("(seconds: Some(0))"), Err(SetupError::NoTime));
}
