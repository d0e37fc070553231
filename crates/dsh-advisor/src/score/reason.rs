//! Why an alarm came, as data and as a sentence.

use dsh_evidence::redact::Redactor;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Language;

/// A kind of loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorSignal"))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// One failure again and again.
    SameFailure,
    /// Two failures in turn.
    AlternatingFailures,
    /// One failure again and again, behind an exit code of 0.
    HiddenFailure,
    /// Edits of one file that the tool refuses.
    FailedEdit,
    /// Edits that are made and taken back.
    Revert,
    /// Successful calls that bring the results they brought before.
    Cycle,
    /// Calls that differ by a throwaway word and bring the same result.
    Variation,
    /// Reads that go over the same lines again and again.
    Reread,
    /// One search that finds nothing, again and again.
    FruitlessSearch,
    /// Calls that run out of time.
    Timeout,
}

/// One loop that the score has seen.
///
/// `subject` and `detail` are the agent's and the tools' own text: mask and escape them for display.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "AdvisorReason"))]
#[non_exhaustive]
pub struct Reason {
    /// The kind of loop.
    pub signal: Signal,
    /// The signal's weight for each lap after the first.
    pub points: u32,
    /// The tool calls that make the laps, counted from 1.
    pub steps: Vec<u32>,
    /// The command, or the file.
    pub subject: String,
    /// The line of output that names the failure, or nothing.
    pub detail: String,
}

impl Reason {
    /// The reason without secrets.
    pub fn masked(&self, redactor: &Redactor) -> Self {
        Reason {
            subject: redactor.mask(&self.subject).into_owned(),
            detail: redactor.mask(&self.detail).into_owned(),
            ..self.clone()
        }
    }

    /// The reason as one sentence.
    pub fn text(&self, language: Language) -> String {
        let (n, subject) = (self.steps.len(), &self.subject);
        let steps: Vec<_> = self.steps.iter().map(u32::to_string).collect();
        let (mut sentence, colon) = match language {
            Language::English => {
                let what = match self.signal {
                    Signal::SameFailure => format!("`{subject}` failed the same way {n} times"),
                    Signal::AlternatingFailures => {
                        format!("Two failures take turns; `{subject}` gave this one {n} times")
                    }
                    Signal::HiddenFailure => format!(
                        "`{subject}` failed the same way {n} times, behind an exit code that hides it"
                    ),
                    Signal::FailedEdit => format!("{n} edits of `{subject}` failed"),
                    Signal::Revert => {
                        format!("`{subject}` was changed and changed back, {n} times over")
                    }
                    Signal::Cycle => format!(
                        "`{subject}` gave the same result {n} times, with nothing new between"
                    ),
                    Signal::Variation => {
                        format!("{n} near copies of `{subject}` gave the same result")
                    }
                    Signal::FruitlessSearch => {
                        format!("`{subject}` found nothing {n} times, with nothing new between")
                    }
                    Signal::Reread => format!("{n} reads showed no new line, last `{subject}`"),
                    Signal::Timeout => format!("{n} calls timed out, last `{subject}`"),
                };
                (format!("{what} (steps {})", steps.join(", ")), ": ")
            }
            Language::Chinese => {
                let what = match self.signal {
                    Signal::SameFailure => format!("`{subject}` 以同样的方式失败了 {n} 次"),
                    Signal::AlternatingFailures => {
                        format!("两种错误交替出现，`{subject}` 已 {n} 次报出其中一种")
                    }
                    Signal::HiddenFailure => {
                        format!("`{subject}` 以同样的方式失败了 {n} 次，但退出码掩盖了失败")
                    }
                    Signal::FailedEdit => format!("对 `{subject}` 的编辑失败了 {n} 次"),
                    Signal::Revert => format!("`{subject}` 改了又改回，已反复 {n} 次"),
                    Signal::Cycle => format!("`{subject}` {n} 次得到相同的结果，其间没有新进展"),
                    Signal::Variation => {
                        format!("{n} 次与 `{subject}` 几乎相同的调用得到相同的结果")
                    }
                    Signal::FruitlessSearch => {
                        format!("`{subject}` {n} 次一无所获，其间没有新进展")
                    }
                    Signal::Reread => format!("{n} 次读取都没有新的内容，最近一次是 `{subject}`"),
                    Signal::Timeout => format!("{n} 次调用超时，最近一次是 `{subject}`"),
                };
                (format!("{what}（第 {} 步）", steps.join("、")), "：")
            }
        };
        if !self.detail.is_empty() {
            sentence.extend([colon, &self.detail]);
        }
        sentence
    }
}
