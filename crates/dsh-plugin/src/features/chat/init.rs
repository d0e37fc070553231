//! `dshx init` for a chat whose project names no check.

use std::sync::Arc;

use dsh_agent::CancellationToken;
use dsh_compare::init;
use dsh_evidence::record::{SandboxKind, TestCounts};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Comparison;
use super::view::ChatRef;
use crate::frame::{Error, Result, blocking};

/// The commands that the user is shown, and agrees to by asking for the proof.
#[derive(PartialEq, Serialize, Deserialize, TS)]
pub(super) struct FoundCheck {
    check: String,
    /// It runs only if no test passes without it.
    setup: Option<String>,
}

#[derive(Deserialize, TS)]
pub(super) struct InitChat {
    session: String,
    found: FoundCheck,
}

#[derive(Serialize, TS)]
pub(super) struct ProvenCheck {
    confined: bool,
    tests: Option<TestCounts>,
    /// How many source files the check noticed to be broken.
    noticed: usize,
}

impl Comparison {
    pub(super) async fn find_check(
        self: Arc<Self>,
        ChatRef { session }: ChatRef,
    ) -> Result<Option<FoundCheck>> {
        let folder = self.host.session(&session).await?.cwd.clone();
        let found = blocking(move || Ok(init::suggest(&folder))).await?;
        Ok(found.map(|found| FoundCheck {
            check: found.check,
            setup: found.setup,
        }))
    }

    pub(super) async fn init(
        self: Arc<Self>,
        InitChat { session, found }: InitChat,
    ) -> Result<ProvenCheck> {
        // A model may have written a `dshx.toml` since, with commands that the user has not seen.
        let chat = ChatRef {
            session: session.clone(),
        };
        if self.clone().find_check(chat).await? != Some(found) {
            return Err(Error::new(self.in_language(
                "The project has changed. Open this form again.",
                "项目已变化，请重新打开此表单。",
            )));
        }
        let folder = self.host.session(&session).await?.cwd.clone();
        let engine = self.host.app().local_engine(&self.host.settings(), None);
        let (overrides, cancel) = (Default::default(), CancellationToken::new());
        let proven = engine.init(&folder, &overrides, &|_| {}, &cancel).await?;
        let noticed = proven.probes.iter().filter(|probe| probe.noticed);
        let result = ProvenCheck {
            confined: proven.sandbox != SandboxKind::None,
            tests: proven.base_check.tests,
            noticed: noticed.map(|probe| probe.files).sum(),
        };
        self.with_chat(&session, move |chat| {
            proven.write()?;
            Ok(chat
                .unconfirmed(proven.project())?
                .map_or(Ok(()), |it| chat.confirm(it))?)
        })
        .await?;
        self.announce_change(&session, None);
        Ok(result)
    }
}
