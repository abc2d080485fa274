//! `--before`, which says how late an exam may have been finished.

use std::fmt;
use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::{Failure, Notes};
use crate::store::{HandedIn, Store};

/// A shorter number is more likely a year or a date than a Unix time.
const UNIX_TIME_DIGITS: usize = 9;

#[derive(Clone, Debug)]
pub struct Deadline(ZonedDateTime);

impl FromStr for Deadline {
    type Err = &'static str;

    /// A time without an offset is by this machine's clock.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (text, zone) = (text.trim(), TimeZone::system());
        let time = match text.parse() {
            Ok(second) if text.len() >= UNIX_TIME_DIGITS => Timestamp::from_second(second),
            _ => text.parse::<Timestamp>(),
        };
        let time = time.map(|it| it.to_zoned_datetime(zone.clone()));
        let time = time.or_else(|_| text.parse::<DateTime>()?.to_zoned_datetime(zone));
        time.map(Self).or(Err("give one such as \"2027-03-05 17:00\" or 2027-03-05T16:00:00Z"))
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.strftime("%a %-d %b %Y, %H:%M:%S %Z").fmt(f)
    }
}

/// The exams that count in a season. It says how a deadline was read, since its time zone may surprise.
pub fn exams_by(
    deadline: Option<&Deadline>,
    season: i64,
    store: &mut Store,
    notes: &mut Notes,
) -> Result<Vec<HandedIn>, Failure> {
    if let Some(deadline) = deadline {
        notes.push(format!("Only exams that were finished by {deadline} count."));
    }
    let second = deadline.map(|it| it.0.timestamp().as_second().max(0).cast_unsigned());
    Ok(store.handed_in(season, second)?)
}
