//! Plays every game with three players: random, Monte Carlo and the game's built-in one. The second
//! seat plays at random. Only `main` names a game.

mod monte_carlo;

use std::error::Error;

use game_core::{ComputerPlayer, GameRng, Level, Playable, Seat, Seed, Status};

/// The built-in Color Lines player would otherwise go on for thousands of moves.
const MAX_STEP_COUNT: usize = 300;

#[derive(Clone, Copy, Debug)]
enum Player {
    Random,
    MonteCarlo,
    BuiltIn,
}

impl Player {
    fn choose_action<G: Playable + ComputerPlayer>(
        self,
        game: &G,
        seat: Seat,
        rng: &mut GameRng,
    ) -> Option<G::Action> {
        match self {
            Player::Random => game.sample_action(rng),
            Player::MonteCarlo => monte_carlo::choose_action(game, rng),
            Player::BuiltIn => G::choose_action(&game.view(seat), Level::Hard, rng, &|| false),
        }
    }
}

/// Plays `game` with `player` in the first seat, and returns the last state.
fn play_game<G: Playable + ComputerPlayer>(
    mut game: G,
    player: Player,
    rng: &mut GameRng,
) -> Result<G, G::Illegal> {
    for _ in 0..MAX_STEP_COUNT {
        let Some(seat) = game.status().turn() else { break };
        let player = if seat == Seat::First { player } else { Player::Random };
        let action = player.choose_action(&game, seat, rng).expect("no action before the end");
        game.step(&action, rng)?;
    }
    Ok(game)
}

fn compare_players<G>(name: &str) -> Result<(), Box<dyn Error>>
where
    G: Playable<Options: Default> + ComputerPlayer + 'static,
{
    println!("{name}");
    for player in [Player::Random, Player::MonteCarlo, Player::BuiltIn] {
        let mut rng = Seed(1).rng();
        let game = G::start(&G::deal(&G::Options::default(), &mut rng)?)?;
        let game = play_game(game, player, &mut rng)?;
        let scores: Vec<_> =
            Seat::BOTH[..game.player_count()].iter().map(|&seat| game.score(seat)).collect();
        let result = match game.status() {
            Status::Over(outcome) => format!("{outcome:?}"),
            Status::Turn(_) => format!("stopped after {MAX_STEP_COUNT} steps"),
        };
        println!("  {:<12}scores {scores:?}, {result}", format!("{player:?}"));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    compare_players::<lines_core::Game>("Color Lines")?;
    compare_players::<mines_core::Minesweeper>("Minesweeper")?;
    compare_players::<mines_core::Flags>("Flags")?;
    compare_players::<blocklink_core::Game>("Block Link")?;
    compare_players::<snooker_core::Snooker>("Snooker")?;
    compare_players::<backgammon_core::Match>("Backgammon")
}

#[cfg(test)]
mod tests {
    use game_core::Rules;

    use super::*;

    #[test]
    fn every_player_makes_only_legal_actions_in_every_game() {
        main().unwrap();
    }

    #[test]
    fn monte_carlo_beats_random_play_at_flags() {
        let mut rng = Seed(1).rng();
        let setup = mines_core::Flags::deal(&Default::default(), &mut rng).unwrap();
        let game = mines_core::Flags::start(&setup).unwrap();
        let game = play_game(game, Player::MonteCarlo, &mut rng).unwrap();
        assert!(game.score(Seat::First) > game.score(Seat::Second));
    }
}
