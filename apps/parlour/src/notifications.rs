//! Error messages that belong to no screen, such as a failed write.

use std::path::PathBuf;

use bevy::prelude::*;
use parlour_storage::FileNotice;

#[derive(Resource, Default)]
pub struct Notifications(Vec<Notification>);

struct Notification {
    source: Source,
    text: String,
    /// A dismissed entry is kept, so that a file error that repeats is shown once.
    is_dismissed: bool,
}

#[derive(PartialEq)]
enum Source {
    General,
    Launch,
    File(PathBuf),
}

impl Notifications {
    /// Shows `text` until the player dismisses it.
    pub fn show_error(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.0.retain(|notification| notification.text != text);
        self.push(Source::General, text);
    }

    /// Shows why a game did not open, until the next attempt.
    pub fn show_launch_error(&mut self, text: impl Into<String>) {
        self.take_launch_error();
        self.push(Source::Launch, text.into());
    }

    /// Removes the launch error, and returns it unless it was dismissed.
    pub fn take_launch_error(&mut self) -> Option<String> {
        let index = self.0.iter().position(|notification| notification.source == Source::Launch)?;
        let Notification { text, is_dismissed, .. } = self.0.remove(index);
        (!is_dismissed).then_some(text)
    }

    /// Replaces or withdraws the message about one file.
    pub fn apply_file_notice(&mut self, FileNotice { path, message }: FileNotice) {
        let source = Source::File(path);
        self.0.retain(|other| other.source != source || message.as_ref() == Some(&other.text));
        if let Some(text) = message.filter(|_| self.0.iter().all(|other| other.source != source)) {
            self.push(source, text);
        }
    }

    /// Iterates over the messages that have not been dismissed, oldest first.
    pub fn iter_visible(&self) -> impl Iterator<Item = &str> {
        let visible = self.0.iter().filter(|notification| !notification.is_dismissed);
        visible.map(|notification| notification.text.as_str())
    }

    /// Dismisses the message at `index` in [`iter_visible`](Self::iter_visible).
    pub fn dismiss(&mut self, index: usize) {
        let mut visible = self.0.iter_mut().filter(|notification| !notification.is_dismissed);
        visible.nth(index).into_iter().for_each(|notification| notification.is_dismissed = true);
    }

    fn push(&mut self, source: Source, text: String) {
        self.0.push(Notification { source, text, is_dismissed: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_file_error_stays_dismissed_until_it_changes() {
        let mut notifications = Notifications::default();
        let mut apply = |message: Option<&str>| {
            let notice = FileNotice { path: "a.ron".into(), message: message.map(str::to_owned) };
            notifications.apply_file_notice(notice);
            let visible_count = notifications.iter_visible().count();
            notifications.dismiss(0);
            visible_count
        };
        let messages = [Some("full"), Some("full"), Some("locked"), None, Some("locked")];
        assert_eq!(messages.map(&mut apply), [1, 0, 1, 0, 1]);
    }
}
