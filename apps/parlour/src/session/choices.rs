//! A game's presets, and the player's last choices for it.

use bevy::{prelude::*, window::ExitSystems};
use game_core::{BySeat, TimeControl};
use parlour_storage::{Choices, ComputerLevel, PlayerChoice, Preset, Stored, parse_preset};

use super::game::{Game, Options};
use crate::{
    assets::{Library, add_library},
    storage::StorageWorker,
};

#[derive(Resource, Deref, DerefMut)]
pub struct Presets<G: Game>(Library<Preset<Options<G>>>);

#[derive(Resource, Deref, DerefMut)]
pub struct GameChoices<G: Game>(Stored<Choices<Options<G>, G::Preferences>>);

pub(super) fn plugin<G: Game>(app: &mut App) {
    let storage = app.world().resource::<StorageWorker>();
    let choices = storage.enqueue_task_with_result(|storage| storage.load_choices(G::INFO.id));
    storage.enqueue_task(|storage| storage.recover_saves::<G::Rules>(G::INFO.to_kind()));
    let presets =
        Library::new(G::INFO.preset_directory, parse_preset::<G::Rules>, |preset| preset.order);
    add_library(app, Presets::<G>(presets));
    app.insert_resource(GameChoices::<G>(choices.wait()))
        .add_systems(Last, save_choices::<G>.after(ExitSystems));
}

impl<G: Game> GameChoices<G> {
    /// Returns the chosen preset and its id, or the first preset if the chosen one is gone.
    pub fn get_preset<'a>(&self, presets: &'a Presets<G>) -> (&'a str, &'a Preset<Options<G>>) {
        let presets = presets.list_items();
        *presets.iter().find(|(id, _)| *id == self.preset).unwrap_or(&presets[0])
    }

    pub fn get_options(&self, presets: &Presets<G>) -> Options<G> {
        self.custom.as_ref().unwrap_or(&self.get_preset(presets).1.options).clone()
    }

    /// Returns the chosen clocks, if the chosen options make a game for two.
    pub fn get_time_control(&self, presets: &Presets<G>) -> Option<TimeControl> {
        let has_two_players =
            G::INFO.get_seats().len() == 2 && !G::is_solo(&self.get_options(presets));
        self.time_control.filter(|control| has_two_players && control.is_valid())
    }

    pub fn get_partners(&self) -> BySeat<PlayerChoice> {
        self.partners.unwrap_or(BySeat::from_fn(|_| PlayerChoice::Computer(default())))
    }

    /// Returns the level of the computer player in each seat.
    pub fn get_computers(&self) -> BySeat<Option<ComputerLevel>> {
        let levels = self.computers.unwrap_or(BySeat::new(None, Some(default())));
        let highest_level = G::INFO.computer_levels.last().copied();
        levels.map(|level| level.min(highest_level))
    }
}

fn save_choices<G: Game>(
    mut choices: ResMut<GameChoices<G>>,
    mut exits: MessageReader<AppExit>,
    storage: Res<StorageWorker>,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    choices.apply_external_changes();
    // A slider drag is saved once, on release.
    if exits.read().count() > 0 || !buttons.pressed(MouseButton::Left) {
        choices.save(&storage);
    }
}
