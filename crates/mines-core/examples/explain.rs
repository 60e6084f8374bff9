//! Generates a beginner board and clears it, printing the proof that each cell is safe.

use mines_core::{
    Cell, Hint, Minesweeper, Reason, Rules, Seat, Seed,
    sweeper::{Action, Options},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Seed(1).rng();
    let mut game = Minesweeper::new(Options::default())?;
    let mut last_cell = Cell::default();
    while let Some(Hint::Safe { cell, reason }) = game.view(Seat::First).hint(last_cell) {
        let explanation = match reason {
            Reason::FirstClick => "it is the first click".to_owned(),
            Reason::Numbers { numbers, .. } => {
                let positions: Vec<(u8, u8)> = numbers.into_iter().map(Into::into).collect();
                format!("of the numbers at {positions:?}")
            }
            Reason::MineCount { left, .. } => format!("only {left} mines are left to place"),
        };
        println!("({}, {}) is safe because {explanation}", cell.x, cell.y);
        game.play(Action::Open(cell), &mut rng)?;
        last_cell = cell;
    }
    if let Some(field) = game.field() {
        println!("{}\n3BV {}", field.rows().join("\n"), field.bbbv());
    }
    Ok(())
}
