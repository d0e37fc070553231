//! What an expert is asked, and by whom.

use std::path::{Path, PathBuf};

use dsh_agent::{CancellationToken, Spec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grounding::Grounding;
use crate::packet::Packet;
use crate::role::given;
use crate::settings::Effort;

/// The size of a consultation's packet, in characters.
const PACKET_CHARS: usize = 48 * 1024;

/// A question with its background.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// What the caller wants to know.
    pub question: String,
    /// Background. It stands in for the brief's `artifacts`, or else follows them.
    pub context: Option<String>,
    /// Structured background.
    pub brief: Brief,
    /// The model, in place of the role's.
    pub model: Option<String>,
    /// The effort, in place of the role's.
    pub effort: Option<Effort>,
    /// The id of a past consultation that this one continues, or `last`.
    pub follow_up: Option<String>,
}

/// Structured background for a question.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Brief {
    /// What the work is for.
    pub objective: String,
    /// How to tell that it is done.
    pub success_criteria: String,
    /// What must not change or happen.
    pub constraints: String,
    /// What has been tried or is planned.
    pub current_attempt: String,
    /// Code, paths, logs or other material.
    pub artifacts: String,
    /// The checks that were run, and their results.
    pub verification: String,
    /// What is still unclear.
    pub unknowns: String,
}

impl Request {
    /// A question with no background.
    pub fn new(question: impl Into<String>) -> Self {
        Self {
            question: question.into(),
            ..Self::default()
        }
    }

    /// The question of a review for which none is given.
    pub const READY_TO_MERGE: &str = "Is this change ready to merge?";

    pub(crate) fn packet(&self) -> Packet {
        let brief = &self.brief;
        Packet::new(PACKET_CHARS)
            .task("Question", &self.question)
            .task("Objective", &brief.objective)
            .task("Success criteria", &brief.success_criteria)
            .task("Constraints", &brief.constraints)
            .evidence("The asker's current attempt", &brief.current_attempt)
            .evidence("The asker's artifacts", &brief.artifacts)
            .evidence(
                "The asker's context",
                given(&self.context).unwrap_or_default(),
            )
            .log("The asker's account of verification", &brief.verification)
            .evidence("The asker's unknowns", &brief.unknowns)
    }
}

/// Whom to ask: a role, and the agent that plays it. A panel has one for each member.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// The role's name.
    pub role: String,
    /// The expert, in place of the role's.
    pub agent: Option<Spec>,
}

impl Seat {
    /// A role, served by `agent` or else as the settings say.
    pub fn new(role: impl Into<String>, agent: Option<Spec>) -> Self {
        Self {
            role: role.into(),
            agent,
        }
    }

    /// Seats from two lists: one agent serves all roles, one role is put to all agents, and lists
    /// of equal length pair up.
    pub fn pair(roles: &[String], agents: &[Spec]) -> Result<Vec<Self>, String> {
        let seat = |role: &String, agent: Option<&Spec>| Self::new(role, agent.cloned());
        match (roles, agents) {
            (_, [] | [_]) => Ok(roles
                .iter()
                .map(|role| seat(role, agents.first()))
                .collect()),
            ([role], _) => Ok(agents.iter().map(|agent| seat(role, Some(agent))).collect()),
            _ if roles.len() == agents.len() => Ok(roles
                .iter()
                .zip(agents)
                .map(|(role, agent)| seat(role, Some(agent)))
                .collect()),
            _ => Err(format!(
                "{} roles cannot be paired with {} agents; give one agent, or one for each role",
                roles.len(),
                agents.len()
            )),
        }
    }
}

/// Who asks.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Caller {
    /// The folder that the expert may read.
    pub workspace: PathBuf,
    /// The DSH session, whose calls are capped for each role.
    pub session: Option<String>,
    /// What the caller's host already knows of the workspace. The rest is gathered.
    pub grounding: Grounding,
    /// Ends the consultation and its processes.
    pub cancel: CancellationToken,
}

impl Caller {
    /// A caller in the repository that holds `folder`, or else in that folder.
    /// A home folder under git is not taken for a repository.
    pub fn around(folder: &Path) -> Self {
        let home = std::env::home_dir();
        let mut below_home = folder
            .ancestors()
            .take_while(|folder| Some(*folder) != home.as_deref());
        Self::new(
            below_home
                .find(|folder| folder.join(".git").exists())
                .unwrap_or(folder),
        )
    }

    /// A caller in `workspace`, outside any session.
    pub fn new(workspace: impl Into<PathBuf>) -> Self {
        Self {
            workspace: workspace.into(),
            session: None,
            grounding: Grounding::default(),
            cancel: CancellationToken::new(),
        }
    }
}
