//! The screen that chooses a game's preset, players and options.

use std::collections::BTreeSet;

use bevy::prelude::*;
use game_core::{BySeat, History, Rules, Seat, Seed, TimeControl};
use parlour_net::{Kind, LocalOnlyError};
use parlour_storage::{ComputerLevel, PlayerChoice, Reply};
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    paint::Painter,
    theme,
};

use super::{GameScreensPlugin, Screen, ScreenContext, ScreenSystems, network::HostForm};
use crate::{
    session::{
        CatalogEntry, Game, GameChoices, GameInfo, Launch, Options, Presets, View,
        remote::SavedSeats,
    },
    text_format::{capitalize_first, format_sentence},
};

/// The slots of [`Screen::NewGame`], to be filled in [`ScreenSystems::FillSlots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NewGameSlot {
    /// For a game's own buttons under its picture.
    GameLinks,
    FileLinks,
}

struct NewGamePage<G: Game> {
    won_presets: BTreeSet<String>,
    loading: Option<Reply<BTreeSet<String>>>,
    /// The options that were last validated, and a sample deal or their error.
    validation: Option<(Options<G>, Result<View<G>, String>)>,
}

impl<G: Game> Default for NewGamePage<G> {
    fn default() -> Self {
        Self { won_presets: default(), loading: None, validation: None }
    }
}

pub(super) fn plugin<G: Game>(app: &mut App) {
    app.add_systems(
        Update,
        show_new_game::<G>
            .run_if(
                in_state(Screen::NewGame(G::INFO.id)).or_else(in_state(Screen::Host(G::INFO.id))),
            )
            .in_set(ScreenSystems::Describe),
    );
}

fn show_new_game<G: Game>(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut choices: ResMut<GameChoices<G>>,
    presets: Res<Presets<G>>,
    forms: Res<GameScreensPlugin<G>>,
    mut host_form: ResMut<HostForm>,
    mut seats: ResMut<SavedSeats>,
    mut page: Local<NewGamePage<G>>,
) {
    let is_hosting = matches!(**context.screen, Screen::Host(_));
    let game = context.catalog.find_game(G::INFO.id).expect("SessionPlugin lists the game");
    if context.screen.is_changed() && game.is_campaign {
        page.loading = Some(context.storage.enqueue_task_with_result(|storage| {
            storage.load_results(G::INFO.to_kind()).won_presets().clone()
        }));
    }
    if let Some(won_presets) = Reply::take_if_ready(&mut page.loading) {
        page.won_presets = won_presets;
    }
    let mut options = choices.get_options(&presets);
    if page.validation.as_ref().is_none_or(|(validated, _)| *validated != options) {
        let deal = History::<G::Rules>::deal(&options, Seed(0)).map_err(format_sentence);
        page.validation = Some((options.clone(), deal.map(|deal| deal.state().view(Seat::First))));
    }

    let local_only_error =
        check_network_options::<G>(&options).err().filter(|_| is_hosting).map(format_sentence);
    let mut add_form = |ui: &mut Ui, context: &mut ScreenContext| {
        add_preset_tiles(ui, &mut choices, &presets, &mut options, &page.won_presets, is_hosting);
        if game.get_seats().len() > 1 && !is_hosting {
            let seats = &Seat::BOTH[..if G::is_solo(&options) { 1 } else { 2 }];
            let mut computers = choices.get_computers();
            let mut partners = choices.get_partners();
            add_player_form(
                ui,
                context,
                &game,
                seats,
                &mut computers,
                G::has_partners(&options).then_some(&mut partners),
            );
            if partners != choices.get_partners() {
                choices.partners = Some(partners);
            }
            if computers != choices.get_computers() {
                choices.computers = Some(computers);
            }
        }
        if game.get_seats().len() > 1 && !G::is_solo(&options) {
            add_clock_form(ui, &mut choices.time_control, G::TIME_CONTROLS);
        }
        ui.add_container(Node { margin: UiRect::top(px(6)), ..column(8.0) }, |ui| {
            (forms.add_options_form)(ui, &mut options);
        });
        // Options that were edited to equal another preset's select that preset.
        let is_edited = options != choices.get_preset(&presets).1.options;
        let equal_preset = presets
            .list_items()
            .into_iter()
            .find(|(_, preset)| is_edited && preset.options == options);
        if let Some((id, _)) = equal_preset {
            choices.preset = id.to_owned();
        }
        let is_custom = is_edited && equal_preset.is_none();
        choices.custom = is_custom.then(|| options.clone());
        if page.validation.as_ref().is_some_and(|(validated, _)| *validated != options) {
            ui.request_redraw();
        }
    };
    let deal = page.validation.as_ref().map(|(_, deal)| deal.as_ref());
    let error = deal.and_then(Result::err).map(String::as_str).or(local_only_error.as_deref());
    // Levels differ in shape, so each has its own picture.
    let paint_picture = |painter: &mut Painter| match deal {
        Some(Ok(view)) if game.is_campaign => G::draw_preview(view, painter),
        _ => (game.paint_cover)(painter),
    };
    let is_closed = ui.add_page(**context.screen, game.title, |ui| {
        ui.add_container(row(16.0).fill_remaining().stretch_children(), |ui| {
            add_introduction(ui, &mut context, game, paint_picture);
            let card = Node { flex_grow: 1.55, ..column(14.0).fill_remaining().with_padding(20.0) };
            ui.add_card(card, |ui| {
                let area = Node::default().fill_remaining();
                ui.add_scroll_area(area, 10.0, |ui| {
                    if is_hosting {
                        host_form.add_controls(ui, &seats);
                    }
                    add_form(ui, &mut context);
                });
                let (label, launch) = match is_hosting {
                    true => (
                        "Open the room",
                        host_form.create_request().map(Launch::Network).map_err(format_sentence),
                    ),
                    false => ("Start", Ok(Launch::New(None))),
                };
                if add_start_button(ui, label, error.or(launch.as_ref().err().map(String::as_str)))
                    && let Ok(launch) = launch
                {
                    if is_hosting {
                        host_form.store_address(&mut seats);
                    }
                    context.launch.set(game.id, launch);
                }
            });
        });
    });
    if is_closed {
        context.navigation.go_back();
    }
}

fn add_introduction(
    ui: &mut Ui,
    context: &mut ScreenContext,
    game: CatalogEntry,
    paint_picture: impl FnOnce(&mut Painter),
) {
    ui.add_card(column(8.0).fill_remaining().with_padding(16.0), |ui| {
        ui.add_canvas(Node::default().fill_remaining(), paint_picture);
        ui.add_container(column(0.0).center_children().with_padding(6.0), |ui| {
            let color = ui.theme.get_muted_color();
            ui.add_justified_text(TextStyle::Body, game.tagline, color, Justify::Center);
        });
        let navigation = &mut context.navigation;
        if ui.add_button(Button::new("How to play").with_icon("help").shortcut(Shortcut::Help)) {
            navigation.open_screen(Screen::Help(game.id));
        }
        if ui.add_button(Button::new("Scores and replays").with_icon("trophy")) {
            navigation.open_screen(Screen::Scores(game.id));
        }
        if ui.add_button(Button::new("Saved games").with_icon("save")) {
            navigation.reset_to(Screen::SavedGames(Some(game.id)));
        }
        ui.add_slot(NewGameSlot::GameLinks, column(8.0));
        if game.has_game_codes
            && ui.add_button(Button::new("Daily and game codes").with_icon("calendar"))
        {
            navigation.reset_to(Screen::Daily);
        }
        if game.has_network_play
            && !navigation.contains(Screen::Lobby)
            && ui.add_button(Button::new("Network play").with_icon("network"))
        {
            navigation.open_screen(Screen::Lobby);
        }
        ui.add_slot(NewGameSlot::FileLinks, column(8.0));
    });
}

fn add_preset_tiles<G: Game>(
    ui: &mut Ui,
    choices: &mut GameChoices<G>,
    presets: &Presets<G>,
    options: &mut Options<G>,
    won_presets: &BTreeSet<String>,
    is_hosting: bool,
) {
    ui.add_heading(if G::INFO.is_campaign { "Level" } else { "Game" });
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(2, 1.0),
        ..row(8.0).stretch_children()
    };
    let chosen_id = choices.get_preset(presets).0;
    ui.add_container(grid, |ui| {
        for (id, preset) in presets.list_items() {
            if is_hosting && check_network_options::<G>(&preset.options).is_err() {
                continue;
            }
            let is_selected = id == chosen_id && preset.options == *options;
            let description = G::describe_options(&preset.options);
            let is_won = won_presets.contains(id);
            if add_preset_tile(ui, id, &preset.name, &description, is_selected, is_won) {
                (choices.preset, *options) = (id.to_owned(), preset.options.clone());
            }
            if id == chosen_id {
                ui.scroll_into_view_once();
            }
        }
    });
}

fn add_preset_tile(
    ui: &mut Ui,
    id: &str,
    name: &str,
    description: &str,
    is_selected: bool,
    is_won: bool,
) -> bool {
    let node = Node { padding: UiRect::axes(px(12), px(8)), ..column(1.0) };
    let button = Button::new(name).with_id(id).selected(is_selected).with_node(node);
    ui.add_custom_button(button, |ui, text_color| {
        // The icons share the name's line, so that selecting a tile moves no text.
        ui.add_container(row(6.0), |ui| {
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_colored_text(TextStyle::Strong, name, text_color);
            });
            for (icon, is_shown) in [("trophy", is_won), ("check", is_selected)] {
                if is_shown {
                    ui.add_icon(icon, 18.0, ui.theme[theme::ACCENT]);
                }
            }
        });
        ui.add_text(TextStyle::Caption, description);
    })
}

fn check_network_options<G: Game>(options: &Options<G>) -> Result<(), LocalOnlyError> {
    Kind::<G::Rules>::find().map_or(Ok(()), |kind| kind.check_options(options))
}

/// A `selected` control that is not among `offered` comes from the choices file, and is listed too.
fn add_clock_form(ui: &mut Ui, selected: &mut Option<TimeControl>, offered: &[TimeControl]) {
    let custom = selected.filter(|control| !offered.contains(control));
    let labels: Vec<_> =
        offered.iter().chain(&custom).map(|control| (*control, control.to_string())).collect();
    let controls = labels.iter().map(|(control, label)| (Some(*control), label.as_str()));
    ui.add_heading("Clock");
    ui.with_id_scope("clock", |ui| {
        ui.add_radio_group(
            "",
            selected,
            &Vec::from_iter([(None, "No clock")].into_iter().chain(controls)),
        );
    });
}

fn add_player_form(
    ui: &mut Ui,
    context: &mut ScreenContext,
    game: &GameInfo,
    seats: &[Seat],
    computers: &mut BySeat<Option<ComputerLevel>>,
    mut partners: Option<&mut BySeat<PlayerChoice>>,
) {
    ui.add_container(row(8.0), |ui| {
        ui.add_heading("Players");
        ui.add_spacer();
        if ui.add_button(Button::new("Names and portraits").with_icon("person").flat(true)) {
            context.navigation.open_screen(Screen::Profiles);
        }
    });
    for &seat in seats {
        let label = if seat == Seat::First { "First" } else { "Second" };
        let seated_id = context.profiles.get_seated(seat).id;
        let mut choice =
            computers[seat].map_or(PlayerChoice::Profile(seated_id), PlayerChoice::Computer);
        ui.with_id_scope(seat, |ui| add_player_row(ui, context, game, label, &mut choice));
        computers[seat] = match choice {
            PlayerChoice::Computer(level) => Some(level),
            PlayerChoice::Profile(id) if id == seated_id => None,
            PlayerChoice::Profile(id) => {
                context.profiles.assign_seat(seat, id);
                None
            }
        };
        if let Some(partners) = &mut partners {
            ui.with_id_scope((seat, "partner"), |ui| {
                add_player_row(ui, context, game, "with", &mut partners[seat])
            });
        }
    }
}

fn add_player_row(
    ui: &mut Ui,
    context: &ScreenContext,
    game: &GameInfo,
    label: &str,
    choice: &mut PlayerChoice,
) {
    ui.add_container(row(6.0).wrap_children(), |ui| {
        ui.add_container(row(0.0).with_width(58.0), |ui| ui.add_text(TextStyle::Body, label));
        for profile in context.profiles.as_slice() {
            let display = context.portraits.create_display(profile);
            let button =
                Button::new(&display.name).selected(*choice == PlayerChoice::Profile(profile.id));
            if ui.add_custom_button(button, |ui, _| display.add_label(ui, 24.0)) {
                *choice = PlayerChoice::Profile(profile.id);
            }
        }
        let is_computer = matches!(choice, PlayerChoice::Computer(_));
        let button = Button::new("Computer").with_icon("computer").selected(is_computer);
        if !game.computer_levels.is_empty() && ui.add_button(button) && !is_computer {
            *choice = PlayerChoice::Computer(default());
        }
    });
    if let PlayerChoice::Computer(level) = choice {
        let names: Vec<_> =
            game.computer_levels.iter().map(|level| capitalize_first(level.name())).collect();
        let levels: Vec<_> =
            game.computer_levels.iter().copied().zip(names.iter().map(String::as_str)).collect();
        ui.add_container(Node { margin: UiRect::left(px(64)), ..column(0.0) }, |ui| {
            ui.add_radio_group("", level, &levels);
        });
    }
}

/// Adds the button, disabled beside `error` if there is one. Returns whether to start.
fn add_start_button(ui: &mut Ui, label: &str, error: Option<&str>) -> bool {
    let mut is_pressed = false;
    ui.add_container(row(14.0), |ui| {
        ui.add_container(column(0.0).fill_remaining(), |ui| {
            error.into_iter().for_each(|error| ui.add_error_text(error));
        });
        let node = Node { height: px(46), ..row(8.0).with_width(170.0).center_children() };
        let button = Button::new(label).with_icon("play").primary(true).with_node(node);
        is_pressed = ui.add_button(button.enabled(error.is_none()));
        ui.set_initial_focus();
    });
    is_pressed || error.is_none() && ui.take_submit()
}
