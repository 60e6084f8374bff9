use alloc::{format, string::String, vec::Vec};

use game_core::{BySeat, Seat};

use super::{
    lex::{self, Node},
    parse_colour, parse_point,
};
use crate::{
    Checkers, Cube, Date, Dice, Event, Length, MatError, MatErrorKind, Options, Phase, Setup,
    SetupError, Variant,
    files::{
        builder::{MatchBuilder, Strictness},
        error::truncate_text,
    },
};

pub fn is_sgf_text(text: &str) -> bool {
    text.trim_start().strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

pub fn parse_sgf(text: &str) -> Result<MatchBuilder, MatError> {
    let mut builder: Option<MatchBuilder> = None;
    for (game_number, nodes) in (1..).zip(lex::split_games(text)?) {
        let Some(root) = nodes.first() else { continue };
        let game = Some(game_number);
        let locate_at_root = |kind| MatError { game, line: root.line, kind };
        let setup = parse_root(root).map_err(locate_at_root)?;
        let builder = match &mut builder {
            Some(builder) => {
                builder.location = (game, root.line);
                builder.begin_next_game(setup.score).map_err(locate_at_root)?;
                builder
            }
            None => builder.insert(create_builder(root, setup).map_err(locate_at_root)?),
        };
        read_game(builder, game, &nodes).map_err(|kind| MatError {
            game,
            line: builder.location.1,
            kind,
        })?;
    }
    builder.ok_or(MatErrorKind::NoGame.into())
}

fn create_builder(root: &Node, setup: Setup) -> Result<MatchBuilder, MatErrorKind> {
    let names = BySeat::new(("PW", "White"), ("PB", "Black"))
        .map(|(property, default)| lex::unescape(root.get_value(property).unwrap_or(default)));
    let date = root.get_value("DT").and_then(Date::parse);
    MatchBuilder::new(names, date, setup.normalize_imported()?, Strictness::Lenient)
}

/// Parses the rules and the score from the first node of a game.
fn parse_root(root: &Node) -> Result<Setup, MatErrorKind> {
    if root.get_value("GM").map(str::trim) != Some("6") {
        return Err(MatErrorKind::UnsupportedFormat("SGF files of other games"));
    }
    let get_match_field = |key: &str| {
        let value =
            root.get_values("MI").find_map(|field| field.strip_prefix(key)?.strip_prefix(':'));
        value.map_or(Ok(0), |value| {
            value.trim().parse::<u32>().or(Err(MatErrorKind::Damaged("MI property")))
        })
    };
    let rules: Vec<&str> = root.get_value("RU").unwrap_or("").split(':').collect();
    if let Some(rule) = rules.iter().find(|rule| rule.starts_with("Hypergammon")) {
        return Err(MatErrorKind::Variation(truncate_text(rule)));
    }
    let options = Options {
        length: Length::from_points(
            get_match_field("length")?.try_into().or(Err(SetupError::Length))?,
        ),
        cube: !rules.contains(&"NoCube"),
        crawford: rules.contains(&"Crawford"),
        jacoby: rules.contains(&"Jacoby"),
        beavers: true,
        raccoons: true,
        variant: if rules.contains(&"Nackgammon") {
            Variant::Nackgammon
        } else {
            Variant::Standard
        },
        ..Options::default()
    };
    Ok(Setup {
        score: BySeat::new(get_match_field("ws")?, get_match_field("bs")?),
        crawford_game: rules.contains(&"CrawfordGame"),
        ..options.without_inapplicable_rules().into()
    })
}

fn read_game(
    builder: &mut MatchBuilder,
    game: Option<u32>,
    nodes: &[Node],
) -> Result<(), MatErrorKind> {
    // Consecutive setup nodes describe one position, and may be invalid until the last of them.
    let mut pending_setup = None;
    for node in nodes {
        builder.location = (game, node.line);
        if ["AE", "AW", "AB", "PL", "DI", "CV", "CP"]
            .iter()
            .any(|name| node.get_value(name).is_some())
        {
            read_setup_node(node, pending_setup.get_or_insert(builder.now()))
                .ok_or(MatErrorKind::Damaged("position"))?;
        }
        for seat in Seat::BOTH {
            if let Some(text) = node.get_value(super::get_colour(seat)) {
                apply_setup(builder, pending_setup.take())?;
                apply_move(builder, seat, text.trim())?;
            }
        }
    }
    apply_setup(builder, pending_setup)?;
    // A result is "W+2", with a final "R" for a resignation.
    let result = nodes[0].get_value("RE").and_then(|result| result.split_once('+'));
    let Some((winner, points)) = result else { return Ok(()) };
    let points = points.trim_end_matches(char::is_alphabetic).parse();
    builder.end_game(parse_colour(winner), points.or(Err(MatErrorKind::Damaged("RE property")))?)
}

fn read_setup_node(node: &Node, setup: &mut Setup) -> Option<()> {
    if ["AE", "AW", "AB"].iter().any(|name| node.get_value(name).is_some()) {
        let parse_side = |seat, name| {
            let points = node
                .get_values(name)
                .map(|value| Some((parse_point(seat, value.chars().next()?)?, 1)));
            Checkers::new(points.collect::<Option<Vec<_>>>()?).ok()
        };
        setup.checkers =
            BySeat::new(parse_side(Seat::First, "AW")?, parse_side(Seat::Second, "AB")?);
    }
    if let Some(seat) = node.get_value("PL").and_then(parse_colour)
        && setup.phase.on_roll() != Some(seat)
    {
        setup.phase = Phase::Roll(seat);
    }
    if let Some(dice) = node.get_value("DI") {
        setup.phase = Phase::Move(setup.phase.on_roll()?, dice.parse().ok()?);
    }
    if let Some(value) = node.get_value("CV") {
        setup.cube.value = value.trim().parse().ok()?;
    }
    if let Some(owner) = node.get_value("CP") {
        setup.cube.owner = parse_colour(owner);
    }
    Some(())
}

fn apply_setup(builder: &mut MatchBuilder, setup: Option<Setup>) -> Result<(), MatErrorKind> {
    let Some(mut setup) = setup else { return Ok(()) };
    let now = builder.now();
    match setup.phase {
        // Only the dice changed, so this is an ordinary roll.
        Phase::Move(seat, dice)
            if now == (Setup { phase: now.phase, ..setup })
                && [Phase::Opening, Phase::Roll(seat)].contains(&now.phase)
                && !builder.file.events.is_empty() =>
        {
            return builder.roll(seat, dice);
        }
        Phase::Roll(_) if setup.has_initial_checkers() && setup.cube == Cube::CENTRED => {
            setup.phase = Phase::Opening;
        }
        _ => {}
    }
    builder.edit(setup)
}

fn apply_move(builder: &mut MatchBuilder, seat: Seat, text: &str) -> Result<(), MatErrorKind> {
    match text {
        "double" => return builder.double(seat),
        "take" => return builder.push(Event::Took),
        "drop" => return builder.push(Event::Dropped),
        _ => {}
    }
    let (dice, notation) =
        parse_turn(seat, text).ok_or_else(|| MatErrorKind::from_unknown_text(text))?;
    // After an edited position, the turn can pass without a move.
    let now = builder.now();
    if now.phase.on_roll() == Some(seat.other()) && !builder.has_unplayed_roll() {
        builder.edit(Setup { phase: Phase::Roll(seat), ..now })?;
    }
    builder.roll(seat, dice)?;
    if notation.is_empty() { builder.skip_move() } else { builder.play_notation(&notation) }
}

/// Parses two digits, then two letters for each step. Returns the steps in standard notation.
fn parse_turn(seat: Seat, text: &str) -> Option<(Dice, String)> {
    let (dice, letters) = text.split_at_checked(2)?;
    let points: Vec<u8> =
        letters.chars().map(|letter| parse_point(seat, letter)).collect::<Option<_>>()?;
    let (steps, []) = points.as_chunks::<2>() else { return None };
    let steps: Vec<_> = steps.iter().map(|[from, to]| format!("{from}/{to}")).collect();
    Some((dice.parse().ok()?, steps.join(" ")))
}
