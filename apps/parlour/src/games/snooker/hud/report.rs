//! The referee's log and the statistics of the match so far.

use bevy::prelude::*;
use game_core::{BySeat, Rules, Seat};
use parlour_ui::{
    LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};
use snooker_core::{Event, Statistics};

use crate::{
    games::snooker::{
        Snooker,
        announcements::{describe_choice, describe_frame_result},
        input::Controls,
        statistics::format_rows,
    },
    session::{EventApplied, Session, StateReset},
};

/// The dialog lists at most this many of the latest calls.
const MAX_CALL_COUNT: usize = 200;

/// Derived from the record, and only while it is displayed.
#[derive(Resource, Default)]
pub(super) struct Report {
    /// The number of events that it covers, or `None` if it is out of date.
    event_count: Option<usize>,
    /// In chronological order, each with whether it is a foul.
    calls: Vec<(String, bool)>,
    /// `None` until the dialog opens, because computing them simulates every stroke again.
    statistics: Option<BySeat<Statistics>>,
}

pub(super) fn update_report(
    controls: Controls,
    mut report: ResMut<Report>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
) {
    if events.read().count() + resets.read().count() > 0 {
        report.event_count = None;
    }
    // The stroke that is playing stays out of the report.
    let is_hidden = controls.animation.is_rolling() && !controls.animation.is_repeat();
    let event_count = controls.context.cursor().saturating_sub(is_hidden.into());
    if (controls.state.is_report_open || controls.layout.details.is_some())
        && report.event_count != Some(event_count)
    {
        *report = Report::new(&controls.context, event_count);
    }
    if controls.state.is_report_open && report.statistics.is_none() {
        let record = controls.context.record();
        let entries = &record.played()[..event_count];
        report.statistics = Some(Statistics::from_entries(record.setup(), entries));
    }
}

impl Report {
    fn new(session: &Session<Snooker>, event_count: usize) -> Self {
        let (setup, entries) =
            (session.record().setup(), &session.record().played()[..event_count]);
        let mut game = snooker_core::Snooker::start(setup).expect("a session's setup is valid");
        let mut calls = Vec::new();
        for entry in entries {
            let striker =
                &session.get_player_display_in(game.state(), game.state().frame.striker).name;
            game.apply(&entry.event).expect("a session's events are valid");
            let view = game.state();
            if let (Event::Stroke(_), Some(call)) = (&entry.event, view.call) {
                calls.push((format!("{striker}: {call}"), call.foul.is_some()));
            }
            let remarks = [
                describe_choice(&entry.event, view, session),
                describe_frame_result(view, session),
            ];
            calls.extend(remarks.into_iter().flatten().map(|text| (text, false)));
        }
        Self { event_count: Some(event_count), calls, statistics: None }
    }

    /// Adds up to `max_count` calls, latest first.
    pub fn add_latest_calls(&self, ui: &mut Ui, max_count: usize) {
        if self.calls.is_empty() {
            ui.add_text(TextStyle::Caption, "No stroke has been played.");
        }
        for (text, is_foul) in self.calls.iter().rev().take(max_count) {
            ui.add_colored_text(
                TextStyle::Caption,
                text,
                ui.theme[if *is_foul { theme::WARNING } else { theme::TEXT }],
            );
        }
    }
}

/// Returns whether the dialog was closed.
pub(super) fn add_report_dialog(ui: &mut Ui, session: &Session<Snooker>, report: &Report) -> bool {
    let rows = report.statistics.unwrap_or_default().map(|counts| format_rows(&counts));
    let seats = &Seat::BOTH[..if session.options().is_solo() { 1 } else { 2 }];
    let add_row = |ui: &mut Ui, label: &str, style, get_text: &dyn Fn(Seat) -> String| {
        ui.add_container(row(8.0), |ui| {
            ui.add_container(row(0.0).with_width(130.0), |ui| {
                ui.add_text(TextStyle::Caption, label)
            });
            for seat in seats {
                ui.add_container(row(0.0).fill_remaining(), |ui| {
                    ui.add_text(style, get_text(*seat))
                });
            }
        });
    };
    ui.add_dialog(LayerDepth::Dialog, "Statistics and log", 560.0, |ui| {
        ui.add_container(column(4.0), |ui| {
            add_row(ui, "", TextStyle::Strong, &|seat| session.get_side_name(seat));
            for (index, (label, _)) in rows.first.iter().enumerate() {
                add_row(ui, label, TextStyle::Body, &|seat| rows[seat][index].1.clone());
            }
        });
        ui.add_heading("Referee's calls, latest first");
        ui.add_scroll_area(Node { height: px(190), ..default() }, 4.0, |ui| {
            report.add_latest_calls(ui, MAX_CALL_COUNT)
        });
    })
}
