//! Lets the computer play a thousand moves of Lines 98, and prints the board every 250.

use lines_core::{Game, Options, Seed};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Seed(1).rng();
    let mut game = Game::new(&Options::LINES98, &mut rng)?;
    while game.position().moves < 1000
        && let Some(step) = game.position().hint()
    {
        game.play(step, &mut rng)?;
        let view = game.position();
        if view.moves % 250 == 0 || view.is_over() {
            println!("{} points after {} moves\n{}", view.score, view.moves, view.board);
        }
    }
    Ok(())
}
