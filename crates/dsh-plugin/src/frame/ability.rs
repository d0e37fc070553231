//! What the running DSH lets the shim do. A feature that needs a lost ability is off.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Error, Host, Result};

/// One thing that the shim does in DSH. `web/src/host/dsh/needs.ts` lists the members behind each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ability {
    /// Learning of sessions as they open and close.
    Sessions,
    /// Reading a session's log.
    History,
    /// Getting a session's rows as they are logged.
    Events,
    Tools,
    /// Keeping a tool out of a model's sight. Without it, the tool is still refused.
    ToolHiding,
    ToolList,
    Commands,
    /// Adding to the system prompt.
    Prompt,
    /// The hook before a tool call.
    ToolHooks,
    /// The hooks before a step and before the end of a turn.
    StepHooks,
    /// Answering in the model's place.
    TakeOver,
    Routes,
    Children,
    /// Running a child's commands in our sandbox.
    Sandbox,
    /// The page's calls and downloads.
    Pages,
    /// The page's socket.
    Pushes,
}

/// An ability that is gone until DSH loads the plugin again.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub(super) struct Loss {
    ability: Ability,
    /// The member that is missing, or what was thrown.
    cause: String,
}

/// A loss, with the features that it turned off.
#[derive(Serialize, TS)]
pub(super) struct Limit {
    #[serde(flatten)]
    loss: Loss,
    features: Vec<&'static str>,
}

#[derive(Default)]
pub(super) struct Losses(Mutex<Vec<Loss>>);

impl Host {
    /// Takes the shim's list, which only grows, and withdraws the features that it affects.
    pub(super) async fn record_losses(&self, losses: Vec<Loss>) -> Vec<Limit> {
        {
            let mut known = self.0.losses.0.lock();
            // Requests can overtake each other.
            if losses.len() > known.len() {
                known.clone_from(&losses);
            }
        }
        self.refresh_all().await;
        let limit = |loss: Loss| Limit {
            features: self.registry().needing(loss.ability),
            loss,
        };
        losses.into_iter().map(limit).collect()
    }

    /// Fails, with the cause, if one of these is lost.
    pub(super) fn require(&self, needs: &[Ability]) -> Result<()> {
        let losses = self.0.losses.0.lock();
        match losses.iter().find(|loss| needs.contains(&loss.ability)) {
            Some(Loss { cause, .. }) => Err(Error::new(format!(
                "dshx cannot do this in this DSH: {cause}"
            ))),
            None => Ok(()),
        }
    }
}
