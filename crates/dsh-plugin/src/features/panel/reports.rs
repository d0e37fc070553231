//! Reports, as the page in the panel's frame and as files.

use std::sync::Arc;

use dsh_evidence::record::{Kind, Round};
use dsh_evidence::session::{self, Log, SessionError};
use dsh_report::{Format, Report, Style, Subject, Theme};
use dsh_words::PanelFact;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use super::Panel;
use crate::frame::{Download, Error, Result, blocking};

const MAX_ID_CHARS: usize = 60;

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
    is_trial: bool,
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
                is_trial: matches!(report.subject(), Subject::Trial(_)),
            })
        })
        .await
    }

    pub(super) async fn export(self: Arc<Self>, asked: ExportReport) -> Result<Download> {
        let (ExportReport { source, format }, style) = (asked, self.style());
        blocking(move || {
            let rendered = self.load(&source)?.render(format, &style)?;
            let name = match &source {
                ReportSource::Record { id } => id.clone(),
                ReportSource::Sessions {
                    baseline,
                    candidate,
                } => format!("sessions-{}-{}", short_id(baseline), short_id(candidate)),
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
                Report::of_sessions(&a, &b, &self.host.app().prices(&settings), &redactor)?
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
    pub(super) fn open_round(&self, id: &str) -> Result<Round> {
        let round = self.archive().round(id)?;
        if self.is_blind(&round.header, round.session_id.as_deref())? {
            return Err(Error::new(PanelFact::RoundIsBlind));
        }
        Ok(round)
    }
}

/// The start of a UUID, as lists show it; of any other id, what is safe in a file's name.
fn short_id(session: &str) -> String {
    let uuid = session.len().checked_sub(Hyphenated::LENGTH);
    let uuid = uuid.and_then(|start| session.get(start..));
    match uuid.filter(|end| Uuid::try_parse(end).is_ok()) {
        Some(uuid) => uuid.chars().take(8).collect(),
        None => {
            let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
            session.chars().map(safe).take(MAX_ID_CHARS).collect()
        }
    }
}
