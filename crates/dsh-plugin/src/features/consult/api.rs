//! What the toggle, the status bar and the settings tab ask for.

use std::sync::Arc;

use dsh_consult::auto::{self, Overview};
use dsh_consult::history::ConsultHistory;
use dsh_consult::role::{Role, RoleEdit, RoleProblem};
use dsh_consult::status::Status;
use dsh_consult::{Caller, Consultation, Effort, Request};
use dshx_app::Settings;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Consult;
use crate::frame::{Api, Push, Result, blocking};

/// A session's ticks, use or calls have changed.
#[derive(Serialize, TS)]
pub(super) struct ConsultChanged {
    pub session: String,
}

impl Push for ConsultChanged {
    const TOPIC: &'static str = "consult.changed";
}

#[derive(Deserialize, TS)]
struct ConsultSession {
    session: String,
}

#[derive(Deserialize, TS)]
struct ConsultTick {
    session: String,
    role: String,
    ticked: bool,
}

#[derive(Deserialize, TS)]
struct ConsultTest {
    agent: String,
    model: Option<String>,
    fallback: Option<String>,
    effort: Option<Effort>,
}

#[derive(Serialize, TS)]
struct ConsultSpending {
    count: usize,
    cost_usd: Option<f64>,
    unpriced: usize,
}

pub(super) fn declare(api: &mut Api<Consult>) {
    api.call("consult.overview", Consult::overview);
    api.call("consult.tick", Consult::tick);
    api.call("consult.calls", Consult::calls);
    api.call("consult.roles", Consult::roles);
    api.call("consult.edit_role", Consult::edit_role);
    api.call("consult.test", Consult::test);
    api.call("consult.spending", Consult::spending);
    api.push::<ConsultChanged>();
}

impl Consult {
    async fn overview(self: Arc<Self>, of: ConsultSession) -> Result<Overview> {
        self.with_state(&of.session, |stored| stored.overview())
            .await
    }

    async fn tick(
        self: Arc<Self>,
        ConsultTick {
            session,
            role,
            ticked,
        }: ConsultTick,
    ) -> Result<()> {
        self.with_state(&session, move |stored| stored.tick(&role, ticked))
            .await?;
        self.announce_change(&session).await;
        Ok(())
    }

    async fn calls(self: Arc<Self>, of: ConsultSession) -> Result<Vec<Status>> {
        Ok(self.queue.recent(&of.session))
    }

    async fn roles(self: Arc<Self>, (): ()) -> Result<Vec<Role>> {
        Ok(self.host.settings().consult.roles.all())
    }

    /// A problem goes back as data, for the page to word in its language.
    async fn edit_role(self: Arc<Self>, edit: RoleEdit) -> Result<Option<RoleProblem>> {
        let changes = match edit.changes(&self.host.settings().consult) {
            Ok(changes) => changes,
            Err(problem) => return Ok(Some(problem)),
        };
        let home = self.host.home().clone();
        blocking(move || {
            Settings::file(&home).update(&changes)?;
            let renamed = edit
                .renames()
                .map(|old| auto::rename_role(&home, old, &edit.name));
            Ok(renamed.transpose()?)
        })
        .await?;
        self.host.reload_settings().await;
        Ok(None)
    }

    async fn test(self: Arc<Self>, test: ConsultTest) -> Result<Consultation> {
        let mut settings = Settings::clone(&self.host.settings());
        let consult = &mut settings.consult;
        consult.agent = test.agent.parse()?;
        consult.model = test.model;
        consult.fallback = test.fallback;
        consult.effort = test.effort;
        let folder = tempfile::tempdir()?;
        let mut caller = Caller::new(folder.path());
        caller.cancel = self.host.closing();
        let consultant = self
            .host
            .app()
            .consultant(&settings, self.host.agents(None));
        let request = Request::default();
        let result = consultant.test(None, None, &request, &caller).await;
        Ok(result.for_page())
    }

    async fn spending(self: Arc<Self>, (): ()) -> Result<ConsultSpending> {
        let history = ConsultHistory::new(self.host.home());
        let listing = blocking(move || Ok(history.list(0))).await?;
        Ok(ConsultSpending {
            count: listing.count,
            cost_usd: listing.total_cost_usd,
            unpriced: listing.unpriced,
        })
    }
}
