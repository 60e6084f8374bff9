//! The bar under the toolbar in a timed or network game: each player's name and clock.

use bevy::prelude::*;
use game_core::{ClockReading, Seat};
use parlour_ui::{
    TextStyle, Ui,
    layout::{NodeExt, row},
    theme,
};

use super::PlaySlot;
use crate::{
    session::{Game, Session, remote::RemoteSession},
    text_format::format_duration,
};

/// With less time than this in total, a running clock is drawn as a warning.
const LOW_TIME_MILLIS: u64 = 10_000;

pub(super) fn show_player_bar<G: Game>(
    mut ui: ResMut<Ui>,
    session: Res<Session<G>>,
    remote: Option<Res<RemoteSession<G>>>,
) {
    let reading = match &remote {
        Some(remote) => remote.client().read_clock(),
        None if session.config().time_control.is_none() => return,
        None => session.read_local_clocks(),
    };
    if let Some(reading) = reading.filter(|_| !session.is_paused() && !session.is_replay())
        && let Some(millis) = get_millis_to_next_tick(&reading)
    {
        ui.request_redraw_after(millis as f32 / 1000.0);
    }
    ui.fill_slot(PlaySlot::PlayerBar, |ui| {
        add_player(ui, &session, Seat::First, reading);
        ui.add_container(row(0.0).fill_remaining().center_children(), |ui| {
            ui.add_slot(PlaySlot::PlayerBarCenter, row(8.0))
        });
        add_player(ui, &session, Seat::Second, reading);
    });
}

fn add_player<G: Game>(
    ui: &mut Ui,
    session: &Session<G>,
    seat: Seat,
    reading: Option<ClockReading>,
) {
    let is_running = reading.is_some_and(|reading| reading.running_seat == Some(seat));
    let border_color =
        if is_running { ui.theme[theme::ACCENT] } else { ui.theme.get_neutral_color(0.12) };
    let node = Node { height: px(34), padding: UiRect::horizontal(px(10)), ..row(8.0) };
    ui.add_panel(node, ui.theme[theme::PANEL], border_color, |ui| {
        let suffix = if session.get_own_seat() == Some(seat) { " (you)" } else { "" };
        ui.add_text(TextStyle::Body, [session.get_name(seat), suffix].concat());
        let Some(reading) = reading else { return };
        let is_low =
            is_running && reading.reserve_millis[seat] + reading.delay_millis < LOW_TIME_MILLIS;
        let color = match (is_low, is_running) {
            (true, _) => ui.theme[theme::WARNING],
            (_, true) => ui.theme[theme::ACCENT],
            _ => ui.theme.get_muted_color(),
        };
        ui.add_icon(if is_running { "clock" } else { "pause" }, 16.0, color);
        ui.add_colored_text(TextStyle::Strong, format_clock(&reading, seat), color);
    });
}

/// Rounds up, so that `0:00` means that the time has expired. A running delay precedes the reserve.
fn format_clock(reading: &ClockReading, seat: Seat) -> String {
    let reserve = format_duration(reading.reserve_millis[seat] + 999);
    match reading.delay_millis.div_ceil(1000) {
        seconds if seconds > 0 && reading.running_seat == Some(seat) => {
            format!("{seconds} s + {reserve}")
        }
        _ => reserve,
    }
}

fn get_millis_to_next_tick(reading: &ClockReading) -> Option<u64> {
    let reserve_millis = reading.reserve_millis[reading.running_seat?];
    let counting_millis =
        if reading.delay_millis > 0 { reading.delay_millis } else { reserve_millis };
    Some(counting_millis.checked_sub(1)? % 1000 + 1)
}

#[cfg(test)]
mod tests {
    use game_core::BySeat;

    use super::*;

    #[test]
    fn a_clock_rounds_up_and_ticks_when_its_text_changes() {
        let mut reading = ClockReading {
            reserve_millis: BySeat::new(59_001, 0),
            delay_millis: 11_250,
            running_seat: Some(Seat::First),
        };
        assert_eq!(Seat::BOTH.map(|seat| format_clock(&reading, seat)), ["12 s + 1:00", "0:00"]);
        assert_eq!(get_millis_to_next_tick(&reading), Some(250));
        reading.delay_millis = 0;
        assert_eq!(
            (&*format_clock(&reading, Seat::First), get_millis_to_next_tick(&reading)),
            ("1:00", Some(1))
        );
    }
}
