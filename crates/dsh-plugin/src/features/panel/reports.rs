//! Reports, as the page in the panel's frame and as files.

use std::sync::Arc;

use dsh_compare::chat::Chat;
use dsh_evidence::record::{Kind, Round, State};
use dsh_evidence::session::{self, Log, SessionError};
use dsh_report::{Format, Report, Style, Subject, Theme};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Panel;
use crate::frame::{Download, Error, Language, Result, blocking};

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum ReportSource {
    Record { id: String },
    Sessions { baseline: String, candidate: String },
}

#[derive(Deserialize, TS)]
pub(super) struct ShowReport {
    source: ReportSource,
    theme: Theme,
}

#[derive(Serialize, TS)]
pub(super) struct ShownReport {
    html: String,
    masked: u64,
    /// It is a trial with runs still to make.
    resumable: bool,
}

#[derive(Deserialize, TS)]
pub(super) struct ExportReport {
    source: ReportSource,
    format: Format,
}

impl Panel {
    pub(super) async fn report(self: Arc<Self>, asked: ShowReport) -> Result<ShownReport> {
        let mut style = self.style();
        style.theme = Some(asked.theme);
        style.embedded = true;
        blocking(move || {
            let report = self.load(&asked.source)?;
            Ok(ShownReport {
                html: String::from_utf8(report.render(Format::Html, &style)?.bytes)?,
                masked: report.redaction().total,
                resumable: matches!(report.subject(), Subject::Trial(trial)
                    if !trial.valid && trial.header.state != State::Running && trial.merged_from.is_empty()),
            })
        })
        .await
    }

    pub(super) async fn export(self: Arc<Self>, asked: ExportReport) -> Result<Download> {
        let (ExportReport { source, format }, style) = (asked, self.style());
        blocking(move || {
            let rendered = self.load(&source)?.render(format, &style)?;
            let name = match &source {
                ReportSource::Record { id } => id,
                ReportSource::Sessions { .. } => "sessions",
            };
            let name = format!("dshx-{name}.{}", format.extension());
            Download::bytes(&name, format.media_type(), rendered.bytes)
        })
        .await
    }

    fn style(&self) -> Style {
        let mut style = Style::default();
        style.language = self.host.language();
        style
    }

    fn load(&self, source: &ReportSource) -> Result<Report> {
        let settings = self.host.settings();
        let redactor = self.host.redactor();
        Ok(match source {
            ReportSource::Sessions {
                baseline,
                candidate,
            } => {
                let (a, b) = (self.log(baseline)?, self.log(candidate)?);
                let redactor = self.archive().with_copied_secrets(redactor)?;
                Report::of_sessions(&a, &b, &settings.prices, &redactor)?
            }
            ReportSource::Record { id } => {
                let entry = self.host.store().find(id)?;
                match entry.kind() {
                    Kind::Round => Report::of_round(self.open_round(entry.id())?, &redactor)?,
                    _ => Report::of_stored(&entry, &redactor)?,
                }
            }
        })
    }

    /// By id alone: a page may not name a path.
    fn log(&self, id: &str) -> Result<Log> {
        if id.contains(['/', '\\']) || id.starts_with('.') {
            return Err(SessionError::NotFound(id.to_owned()).into());
        }
        Ok(session::resolve(id, self.host.home())?)
    }

    /// A round, unless its chat still hides which model is which.
    fn open_round(&self, id: &str) -> Result<Round> {
        let round = self.archive().round(id)?;
        if let Some(session) = &round.session_id
            && let chat = Chat::new(self.host.home(), session, round.header.repository.as_ref())
            && let Some(message) = chat.gate()?
            && let Some((waiting, true)) = chat.round(&message)?
            && waiting.header.id == id
        {
            return Err(Error::new(match self.host.language() {
                Language::English => {
                    "This round is blind. Adopt or discard it in its chat to see the report."
                }
                Language::Chinese => "这一轮是盲测。请先在对话中采纳或放弃，再查看报告。",
            }));
        }
        Ok(round)
    }
}
