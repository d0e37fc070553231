//! Refusals to start that a page shows as a question, with a button that overrules them.

use dsh_compare::Error;
use dsh_evidence::record::Procedure;
use dsh_words::{Language, Message};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a round or trial was refused before any model was paid.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum StartRefusal {
    NoSandbox {
        reason: String,
    },
    OfflineUnconfined,
    NothingToAllow {
        path: String,
    },
    CheckCannotRun {
        /// The end of its output.
        reason: String,
        /// What the sandbox kept from it.
        blame: Option<String>,
    },
}

impl StartRefusal {
    pub fn of(error: &Error, language: Language) -> Option<Self> {
        Some(match error {
            Error::NoSandbox(reason) => Self::NoSandbox {
                reason: dsh_compare::why_no_sandbox(reason).on_page(language),
            },
            Error::OfflineUnconfined => Self::OfflineUnconfined,
            Error::NothingToAllow(path) => Self::NothingToAllow {
                path: path.display().to_string(),
            },
            Error::CheckCannotRun { reason, blame, .. } => Self::CheckCannotRun {
                reason: reason.on_page(language),
                blame: blame.clone().map(|it| Message::from(it).on_page(language)),
            },
            _ => return None,
        })
    }
}

/// What the user does without, for one round or trial.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(super) enum Waiver {
    Sandbox,
    RunnableCheck,
}

pub(super) fn waive(procedure: &mut Procedure, waivers: &[Waiver]) {
    for waiver in waivers {
        match waiver {
            Waiver::Sandbox => procedure.sandbox.off = true,
            Waiver::RunnableCheck => procedure.force = true,
        }
    }
}
