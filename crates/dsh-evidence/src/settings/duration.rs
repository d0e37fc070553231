//! Time limits as people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use dsh_words::{SettingFact, refuse_value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LONGEST: Duration = Duration::from_secs(7 * 24 * 3600);

/// A time limit such as `90s`, `10m` or `1h 30m`: above zero, and at most a week.
/// A bare number counts seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[serde(try_from = "Written", into = "String")]
#[schemars(with = "String")]
pub struct TimeLimit(Duration);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a time such as \"90s\" or \"10m\"")]
enum Written {
    Text(String),
    Seconds(f64),
}

impl TimeLimit {
    /// A limit of whole seconds.
    pub const fn from_secs(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    /// The limit.
    pub fn duration(self) -> Duration {
        self.0
    }

    /// The limit in milliseconds.
    pub fn millis(self) -> u64 {
        self.0.as_millis() as u64
    }
}

impl FromStr for TimeLimit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let duration = match text.trim().parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
        };
        let usable =
            duration.filter(|duration| (Duration::from_millis(1)..=LONGEST).contains(duration));
        usable
            .map(Self)
            .ok_or_else(|| refuse_value(SettingFact::NotATime { text: text.into() }))
    }
}

impl TryFrom<Written> for TimeLimit {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Text(text) => text.parse(),
            Written::Seconds(seconds) => seconds.to_string().parse(),
        }
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(formatter)
    }
}

impl From<TimeLimit> for String {
    fn from(limit: TimeLimit) -> Self {
        limit.to_string()
    }
}
