//! Pool and carom tables, and layouts that keep their ball indices.

use snooker_core::{
    Ball, BallState, Layout, Options, Seed, Snooker, Strike, Table, TableSpec, Vec2,
};

#[test]
fn a_pool_table_pots_and_a_carom_table_does_not() {
    for (spec, expected_pot_count) in [(TableSpec::POOL_7FT, 1), (TableSpec::CAROM, 0)] {
        let table = Table::new(spec).unwrap();
        let white = table.strike(Vec2::new(0.3, 0.3), &Strike::plain(225f64.to_radians(), 0.2));
        assert_eq!(table.simulate(&[white.unwrap()]).unwrap().potted.len(), expected_pot_count);
    }
    let cushions = Table::new(TableSpec::CAROM).unwrap().cushions();
    let perimeter: f64 = cushions.iter().map(|cushion| cushion.from.distance(cushion.to)).sum();
    assert!((perimeter - 2.0 * (1.42 + 2.84)).abs() < 1e-12);
}

#[test]
fn a_match_needs_pockets_that_are_wider_than_a_ball() {
    let options = Options { table: TableSpec::CAROM, reds: 6, ..Options::default() };
    assert!(
        Snooker::new(&options, &mut Seed(0).rng())
            .unwrap_err()
            .to_string()
            .contains("corner_width")
    );
    let narrow = TableSpec { ball_diameter: 0.07, corner_width: 0.07, ..TableSpec::TOURNAMENT };
    assert_eq!(Table::new(narrow).unwrap_err().field, "corner_width");
    // The limits of release 0.1.0 remain valid.
    assert!(Table::new(TableSpec { ball_diameter: 0.06, ..narrow }).is_ok());
}

#[test]
fn a_layout_gives_the_same_shot_as_a_list_and_keeps_its_indices() {
    let table = Table::tournament();
    let white = table.strike(Vec2::new(0.5, 1.0), &Strike::plain(1.55, 0.2)).unwrap();
    let object = Vec2::new(0.5, 2.0);
    let expected = table.simulate(&[white, BallState::still(object)]).unwrap().rest;
    let (layout, moving) = (Layout::from_iter([(Ball::PINK, object)]), [(Ball::WHITE, white)]);
    let shot = table.simulate_layout(&layout, &moving).unwrap();
    assert_eq!(
        (shot.rest.get(Ball::PINK), shot.first_hit),
        (expected.get(Ball::YELLOW), Ball::PINK.into())
    );
    assert_eq!(table.layout_timeline(&layout, &moving).unwrap().shot(), &shot);
}
