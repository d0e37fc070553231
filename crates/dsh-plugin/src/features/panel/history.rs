//! The list of stored rounds and trials.

use std::sync::Arc;

use dsh_compare::chat::Chat;
use dsh_compare::{AgentSummary, Summary};
use dsh_evidence::record::{CheckVerdict, Header, State};
use serde::Serialize;
use ts_rs::TS;

use super::Panel;
use crate::frame::{Result, blocking};

#[derive(Serialize, TS)]
pub(super) struct PanelHistory {
    /// Newest first.
    records: Vec<HistoryRow>,
    unreadable: Vec<String>,
}

#[derive(Serialize, TS)]
struct HistoryRow {
    #[serde(flatten)]
    header: Header,
    agents: Vec<HistoryAgent>,
    /// The label of the candidate that became a commit.
    adopted: Option<String>,
    cost_usd: Option<f64>,
    /// Its chat still hides the models, so the row has neither them nor their cost.
    is_blind: bool,
}

#[derive(Serialize, TS)]
struct HistoryAgent {
    label: String,
    agent: String,
    without: Vec<String>,
    planned: usize,
    scored: usize,
    completed: usize,
    /// `None` without a check.
    passes: Option<usize>,
    verdict: Option<CheckVerdict>,
}

impl Panel {
    pub(super) async fn history(self: Arc<Self>, (): ()) -> Result<PanelHistory> {
        blocking(move || {
            let listing = self.archive().summaries(None, usize::MAX)?;
            Ok(PanelHistory {
                records: listing.records.into_iter().map(|it| self.row(it)).collect(),
                unreadable: listing.unreadable,
            })
        })
        .await
    }

    pub(super) async fn delete(self: Arc<Self>, id: String) -> Result<()> {
        let (archive, doomed) = (self.archive(), id.clone());
        blocking(move || Ok(archive.delete(&doomed)?)).await?;
        let is_shown = (self.trial.lock().as_ref()).is_some_and(|live| live.id() == Some(id));
        if is_shown {
            self.dismiss(()).await?;
        }
        Ok(())
    }

    fn row(&self, summary: Summary) -> HistoryRow {
        let is_blind = self.may_be_blind(&summary);
        let agent = |it: AgentSummary| HistoryAgent {
            label: it.label,
            agent: if is_blind { String::new() } else { it.agent },
            without: it.without,
            planned: it.runs,
            scored: it.scored,
            completed: it.completed,
            passes: it.passes,
            verdict: it.verdict,
        };
        HistoryRow {
            header: summary.header,
            agents: summary.agents.into_iter().map(agent).collect(),
            adopted: summary.adopted,
            cost_usd: summary.cost_usd.filter(|_| !is_blind),
            is_blind,
        }
    }

    /// A chat that cannot be read counts as blind, so that one bad file spoils no list.
    pub(super) fn may_be_blind(&self, summary: &Summary) -> bool {
        self.is_blind(&summary.header, summary.session_id.as_deref())
            .unwrap_or(true)
    }

    /// Whether this is a round whose chat still hides which model is which.
    pub(super) fn is_blind(&self, record: &Header, session: Option<&str>) -> Result<bool> {
        let is_decided = matches!(record.state, State::Adopted | State::Discarded);
        let Some(session) = session.filter(|_| !is_decided) else {
            return Ok(false);
        };
        let chat = Chat::new(self.host.home(), session, record.repository.as_ref());
        let Some(message) = chat.gate()? else {
            return Ok(false);
        };
        Ok(matches!(chat.round(&message)?, Some((waiting, true)) if waiting.header.id == record.id))
    }
}
