use std::{error::Error, path::PathBuf, process::ExitCode};

use bevy::app::AppExit;
use clap::Parser;
use etcetera::BaseStrategy;
use game_core::Seed;
use parlour::{
    DisplayMode,
    session::{Catalog, Launch, PendingLaunch},
};

/// Color Lines, Minesweeper, Flags, Block Link 3D, snooker and backgammon.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Open this game directly, continuing it if one is in progress
    #[arg(value_parser = parlour::games::list_ids(), ignore_case = true)]
    game: Option<String>,
    /// Start a new game whose chance follows from this number
    #[arg(long, value_name = "N", requires = "game")]
    seed: Option<u64>,
    /// Open a Minesweeper board (.mbf) or replay (.avf, .evf, .mvf, .rawvf, .rmv), a snooker match
    /// (.snooker) or a backgammon match or position (.mat, .txt, .sgf, .xg, .xgp). Its extension
    /// identifies the game
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    open: Option<PathBuf>,
    /// Play today's challenge of Color Lines, Minesweeper or Block Link
    #[arg(long, requires = "game", conflicts_with_all = ["seed", "open"])]
    daily: bool,
    /// Play the deal that a game code names
    #[arg(long, value_name = "CODE", conflicts_with_all = ["game", "open"])]
    code: Option<String>,
    /// Keep settings, games and scores in this directory instead of the default
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run_app(Arguments::parse()) {
        Ok(exit) if exit.is_success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("parlour: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run_app(arguments: Arguments) -> Result<AppExit, Box<dyn Error>> {
    let data_directory = match arguments.data_dir {
        Some(directory) => directory,
        None => etcetera::base_strategy::choose_native_strategy()
            .map(|base| base.data_dir().join("parlour"))
            .map_err(|error| format!("{error}; name a directory with --data-dir"))?,
    };
    parlour::graphics::check_graphics_support()?;

    let mut app = parlour::create_app(data_directory, DisplayMode::Window);
    let catalog = app.world().resource::<Catalog>();
    let game = match (&arguments.game, &arguments.code, &arguments.open) {
        (Some(id), ..) => catalog.find_game(&id.to_lowercase()),
        (_, Some(code), _) => Some(catalog.find_game_by_code(code)?),
        (.., Some(path)) => Some(catalog.find_game_by_file(path).ok_or_else(|| {
            format!("no game has the extension of {}; name the game too", path.display())
        })?),
        _ => None,
    };
    let launches = [
        arguments.code.map(Launch::Code),
        arguments.open.map(Launch::Import),
        arguments.seed.map(|seed| Launch::New(Some(Seed(seed)))),
        arguments.daily.then(|| Launch::Daily(jiff::Zoned::now().date())),
    ];
    if let Some(game) = game {
        let launch = launches.into_iter().flatten().next().unwrap_or(Launch::Resume);
        app.world_mut().resource_mut::<PendingLaunch>().set(game.id, launch);
    }
    Ok(app.run())
}
