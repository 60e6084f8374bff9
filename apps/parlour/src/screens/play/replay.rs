//! The controls under a replay.

use bevy::{input::keyboard::Key, prelude::*};
use parlour_ui::{
    Button, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, row},
};

use super::PlaySlot;
use crate::{
    screens::Navigation,
    session::{BOARD_SURFACE, Game, HistoryCommand, Session},
    text_format::format_number,
};

/// The choices of [`Session::replay_speed`].
const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// The cursor after an event that begins a segment of a match, and the segment's noun.
type Segment = (usize, &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
struct ReplayPosition {
    cursor: usize,
    is_playing: bool,
}

struct ReplayTimeline<'a> {
    event_count: usize,
    /// Returns the segment that begins at a cursor, which is at least 1.
    get_segment: &'a dyn Fn(usize) -> Option<Segment>,
}

impl ReplayTimeline<'_> {
    fn find_previous_segment(&self, cursor: usize) -> Option<Segment> {
        (1..cursor).rev().find_map(self.get_segment)
    }

    fn find_next_segment(&self, cursor: usize) -> Option<Segment> {
        (cursor + 1..=self.event_count).find_map(self.get_segment)
    }

    fn apply_key(&self, position: ReplayPosition, key: &Key) -> ReplayPosition {
        let ReplayPosition { cursor, is_playing } = position;
        let target = match key {
            Key::Space if !is_playing && cursor == self.event_count => {
                return ReplayPosition { cursor: 0, is_playing: true };
            }
            Key::Space => return ReplayPosition { cursor, is_playing: !is_playing },
            Key::Home => 0,
            Key::End => self.event_count,
            Key::ArrowLeft => cursor.saturating_sub(1),
            Key::ArrowRight => self.event_count.min(cursor + 1),
            Key::PageUp => self.find_previous_segment(cursor).map_or(0, |(start, _)| start),
            Key::PageDown => {
                self.find_next_segment(cursor).map_or(self.event_count, |(start, _)| start)
            }
            _ => cursor,
        };
        ReplayPosition { cursor: target, is_playing: is_playing && target == cursor }
    }

    /// Adds the buttons and the slider, and applies their input to `position`.
    fn add_controls(&self, ui: &mut Ui, position: &mut ReplayPosition) {
        let previous_label = match self.find_previous_segment(position.cursor) {
            Some((_, noun)) => format!("Back a {noun} (Page Up)"),
            None => "Start (Home)".into(),
        };
        let next_label = match self.find_next_segment(position.cursor) {
            Some((_, noun)) => format!("On a {noun} (Page Down)"),
            None => "End (End)".into(),
        };
        let (play_icon, play_label) =
            if position.is_playing { ("pause", "Stop (Space)") } else { ("play", "Play (Space)") };
        for (button, key) in [
            (Button::from_icon("first", &previous_label).with_id("first"), Key::PageUp),
            (Button::from_icon("previous", "Back a move (Left)"), Key::ArrowLeft),
            (Button::from_icon(play_icon, play_label).with_id("play").primary(true), Key::Space),
            (Button::from_icon("next", "On a move (Right)"), Key::ArrowRight),
            (Button::from_icon("last", &next_label).with_id("last"), Key::PageDown),
        ] {
            if ui.add_button(button) {
                *position = self.apply_key(*position, &key);
            }
        }
        let (mut value, range) = (position.cursor as f32, 0.0..=self.event_count as f32);
        if ui.add_slider_track("Move", &mut value, range, 1.0, Node::default().fill_remaining()) {
            *position = ReplayPosition { cursor: value as usize, is_playing: false };
        }
        let counts = [position.cursor, self.event_count].map(|count| format_number(count as u64));
        ui.add_container(Node { min_width: px(84), ..row(0.0).center_children() }, |ui| {
            ui.add_text(TextStyle::Caption, counts.join(" / "));
        });
    }
}

fn add_speed_controls(ui: &mut Ui, speed_index: &mut usize) {
    let (slower, faster) =
        (Button::from_icon("minus", "Slower (Down)"), Button::from_icon("plus", "Faster (Up)"));
    *speed_index -= usize::from(ui.add_button(slower.enabled(*speed_index > 0)));
    ui.add_container(Node { min_width: px(36), ..row(0.0).center_children() }, |ui| {
        ui.add_text(TextStyle::Caption, format!("{}×", SPEEDS[*speed_index]));
    });
    *speed_index += usize::from(ui.add_button(faster.enabled(*speed_index + 1 < SPEEDS.len())));
}

pub(super) fn show_replay_bar<G: Game>(
    mut ui: ResMut<Ui>,
    mut commands: MessageWriter<HistoryCommand>,
    mut navigation: ResMut<Navigation>,
    mut session: ResMut<Session<G>>,
) {
    let Some(record) = session.finished_record().filter(|_| session.is_replay()) else { return };
    let get_segment =
        |cursor: usize| Some((cursor, G::get_segment_noun(&record.entries()[cursor - 1].event)?));
    let timeline = ReplayTimeline { event_count: session.event_count(), get_segment: &get_segment };
    let start =
        ReplayPosition { cursor: session.cursor(), is_playing: session.is_replay_playing() };

    let mut position = start;
    let mut speed_index = SPEEDS.partition_point(|&speed| speed < session.replay_speed);
    for input in ui.get_surface_input(BOARD_SURFACE) {
        if let SurfaceInput::KeyPressed(press) = input {
            position = timeline.apply_key(position, &press.key);
            speed_index = match press.key {
                Key::ArrowUp => (speed_index + 1).min(SPEEDS.len() - 1),
                Key::ArrowDown => speed_index.saturating_sub(1),
                _ => speed_index,
            };
        }
    }
    let mut is_closed = false;
    ui.fill_slot(PlaySlot::ReplayBar, |ui| {
        ui.add_card(row(4.0).with_padding(6.0), |ui| {
            timeline.add_controls(ui, &mut position);
            if G::HAS_REAL_TIME_REPLAY {
                add_speed_controls(ui, &mut speed_index);
            }
            is_closed = ui.add_button(Button::from_icon("close", "Close the replay"));
        });
    });

    session.replay_speed = SPEEDS[speed_index];
    if is_closed && session.ending().is_some() {
        commands.write(HistoryCommand::CloseReplay);
    } else if is_closed {
        navigation.go_back();
    } else if position != start {
        let ReplayPosition { cursor, is_playing } = position;
        commands.write(HistoryCommand::SeekReplay { cursor, is_playing });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_seek_by_move_and_by_segment_and_stop_playback() {
        let get_segment = |cursor| [4, 7].contains(&cursor).then_some((cursor, "frame"));
        let timeline = ReplayTimeline { event_count: 9, get_segment: &get_segment };
        let mut position = ReplayPosition { cursor: 0, is_playing: true };
        for (key, cursor, is_playing) in [
            (Key::ArrowLeft, 0, true),
            (Key::PageDown, 4, false),
            (Key::ArrowRight, 5, false),
            (Key::PageUp, 4, false),
            (Key::End, 9, false),
            (Key::PageDown, 9, false),
            (Key::Space, 0, true),
        ] {
            position = timeline.apply_key(position, &key);
            assert_eq!(position, ReplayPosition { cursor, is_playing }, "{key:?}");
        }
    }
}
