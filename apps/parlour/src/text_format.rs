//! Formats numbers and messages for display.

use jiff::{Timestamp, Zoned, tz::TimeZone};

/// Capitalizes `text` and ends it with a full stop.
pub fn format_sentence(text: impl ToString) -> String {
    add_final_stop(capitalize_first(&text.to_string()))
}

pub fn add_final_stop(text: String) -> String {
    if text.ends_with(['.', '!', '?', '…']) { text } else { text + "." }
}

pub fn capitalize_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Formats as `4:07`, or `1:04:07`.
pub fn format_duration(millis: u64) -> String {
    let seconds = millis / 1000;
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// Formats as `4:07.25`, rounded down.
pub fn format_precise_duration(millis: u64) -> String {
    format!("{}.{:02}", format_duration(millis), millis % 1000 / 10)
}

/// Formats as `2 Jan 2027`, in the local time zone.
pub fn format_date(time: Timestamp) -> String {
    time.to_zoned(TimeZone::system()).strftime("%-d %b %Y").to_string()
}

/// Formats as `Today, 14:05`, `Yesterday, 14:05` or `2 Jan 2027, 14:05`, in the time zone of `now`.
pub fn format_timestamp(time: Timestamp, now: &Zoned) -> String {
    let local_time = time.to_zoned(now.time_zone().clone());
    let format = match (now.date() - local_time.date()).get_days() {
        0 => "Today, %H:%M",
        1 => "Yesterday, %H:%M",
        _ => "%-d %b %Y, %H:%M",
    };
    local_time.strftime(format).to_string()
}

/// Formats as `12,345`.
pub fn format_number(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", format_number(thousands), number % 1000),
    }
}

/// Formats as `1 move`, or `2 moves`.
pub fn format_count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_number(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_durations_are_grouped_and_padded() {
        assert_eq!([999, 1000, 1_002_003].map(format_number), ["999", "1,000", "1,002,003"]);
        assert_eq!([999, 247_000, 3_847_000].map(format_duration), ["0:00", "4:07", "1:04:07"]);
        assert_eq!([0, 1].map(|count| format_count(count, "move")), ["0 moves", "1 move"]);
    }

    #[test]
    fn a_timestamp_is_relative_to_the_local_date() {
        let time_zone = TimeZone::fixed(jiff::tz::offset(2));
        let now = "2027-03-01T08:00:00Z".parse::<Timestamp>().unwrap().to_zoned(time_zone);
        let times = ["2027-02-28T22:05:00Z", "2027-02-28T21:59:00Z", "2027-02-27T12:00:00Z"];
        let expected = ["Today, 00:05", "Yesterday, 23:59", "27 Feb 2027, 14:00"];
        assert_eq!(times.map(|time| format_timestamp(time.parse().unwrap(), &now)), expected);
    }

    #[test]
    fn a_sentence_has_one_capital_and_one_final_stop() {
        assert_eq!(["élan", "why?", "done."].map(format_sentence), ["Élan.", "Why?", "Done."]);
    }
}
