//! What all parts of the web client ask for.

use std::sync::Arc;

use crate::frame::{Api, Feature, Host, Result, Routes, SettingsChanged};

pub(super) struct Basics(pub Host);

impl Feature for Basics {
    fn api(api: &mut Api<Self>) {
        api.call("routes", Self::routes);
        api.call("settings.problem", Self::settings_problem);
        api.push::<SettingsChanged>();
    }
}

impl Basics {
    async fn routes(self: Arc<Self>, (): ()) -> Result<Routes> {
        self.0.routes().await
    }

    async fn settings_problem(self: Arc<Self>, (): ()) -> Result<Option<String>> {
        Ok(self.0.settings_problem())
    }
}
