//! The bar above the board: the menu, the title, the status line, undo, redo and hint.

use bevy::prelude::*;
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{
    PlaySlot,
    assistance::{Assistance, AssistanceRequests},
    is_board_hidden,
    pause::WindowFocus,
};
use crate::{
    screens::{Menu, Navigation, Screen},
    session::{
        BoardStatus, Game, HistoryCommand, Launch, PartialMoveCancelled, PendingLaunch, Session,
        StatusMessage,
    },
};

pub(super) fn show_toolbar<G: Game>(
    mut ui: ResMut<Ui>,
    mut session: ResMut<Session<G>>,
    mut navigation: ResMut<Navigation>,
    mut launch: ResMut<PendingLaunch>,
    mut next_menu: ResMut<NextState<Menu>>,
    mut requests: AssistanceRequests,
    mut cancellations: MessageWriter<PartialMoveCancelled>,
    board: Res<BoardStatus>,
    window_focus: Res<WindowFocus>,
) {
    let mut should_pause = window_focus.was_just_lost && session.is_against_clock();

    ui.fill_slot(PlaySlot::TopBar, |ui| {
        let menu_button = Button::from_icon("menu", "Pause and menu").shortcut(Shortcut::Back);
        should_pause |= ui.add_button(menu_button) || ui.take_shortcut(Shortcut::Pause);
        add_title(ui, &session);
        ui.add_container(row(8.0).fill_remaining().center_children(), |ui| {
            let message = session.status_message().filter(|_| !is_board_hidden(&session));
            message.into_iter().for_each(|message| add_status_message(ui, message));
        });
        ui.add_slot(PlaySlot::Toolbar, row(4.0));

        // A daily challenge has one attempt, which a habitual key press must not end.
        let has_quick_restart = G::INFO.is_timed
            && session.can_restart()
            && !session.is_replay()
            && !session.config().is_daily();
        let is_new_game_key = !has_quick_restart && ui.take_shortcut(Shortcut::Restart);
        let mut add_button = |icon, label, shortcut, is_enabled| {
            ui.add_button(Button::from_icon(icon, label).shortcut(shortcut).enabled(is_enabled))
        };
        if session.allows_assistance() && !session.is_replay() {
            let can_undo = board.has_partial_move || session.can_undo();
            match add_button("undo", "Undo", Shortcut::Undo, can_undo) {
                true if board.has_partial_move => _ = cancellations.write_default(),
                true => requests.request(Assistance::Undo, &session),
                false => {}
            }
            if add_button("redo", "Redo", Shortcut::Redo, session.can_redo()) {
                requests.history_commands.write(HistoryCommand::Redo);
            }
            let can_hint = session.can_act() && !board.is_turn_hidden;
            if add_button("hint", "Hint", Shortcut::Hint, can_hint) {
                requests.request(Assistance::Hint, &session);
            }
        }
        if has_quick_restart && add_button("restart", "Restart", Shortcut::Restart, true) {
            launch.set(G::INFO.id, Launch::Restart);
        }
        let icon = if has_quick_restart { "plus" } else { "restart" };
        if session.can_restart()
            && (add_button(icon, "New game", Shortcut::NewGame, true) || is_new_game_key)
        {
            navigation.open_screen(Screen::NewGame(G::INFO.id));
        }
        if add_button("help", "How to play", Shortcut::Help, true) {
            navigation.open_screen(Screen::Help(G::INFO.id));
        }
        if ui.add_button(Button::from_icon("home", "Home")) {
            navigation.go_home();
        }
    });
    if should_pause {
        session.set_paused(true, ui.get_control_arrival_time());
        NextState::set_if_neq(&mut next_menu, Menu::Pause);
    }
}

fn add_title<G: Game>(ui: &mut Ui, session: &Session<G>) {
    let suffix = match (session.is_replay(), session.is_assisted()) {
        (true, _) => " · replay",
        (false, true) => " · assisted",
        (false, false) => "",
    };
    let node = Node { max_width: px(250), margin: UiRect::horizontal(px(6)), ..column(0.0) };
    ui.add_container(node, |ui| {
        ui.add_text(TextStyle::Strong, G::INFO.title);
        ui.add_text(TextStyle::Caption, [&session.config().variant, suffix].concat());
    });
}

fn add_status_message(ui: &mut Ui, message: &StatusMessage) {
    let color = ui.theme[if message.is_error { theme::WARNING } else { theme::TEXT }];
    let padding = UiRect::axes(px(14), px(6));
    ui.add_card(Node { padding, flex_shrink: 1.0, min_width: px(0), ..row(8.0) }, |ui| {
        if message.is_error {
            ui.add_icon("warning", 18.0, color);
        }
        ui.add_colored_text(TextStyle::Body, &message.text, color);
    });
}
