//! The settings page: `config.toml`, read and changed key by key.

use std::collections::BTreeMap;
use std::sync::Arc;

use dsh_evidence::settings::Change;
use dsh_evidence::{Prices, price_list};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::frame::{Api, Feature, Host, Result, blocking};
use dshx_app::{Refusals, Settings};

pub(super) struct SettingsPage(pub Host);

#[derive(Serialize, TS)]
struct SettingsView {
    path: String,
    values: Value,
    defaults: Value,
    warnings: Vec<String>,
    /// The name of the price list that dshx ships, and its prices for this user's providers.
    price_list: &'static str,
    listed_prices: Prices,
}

/// New values by dotted key.
#[derive(Deserialize, TS)]
struct SettingsEdits {
    edits: BTreeMap<String, SettingEdit>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
enum SettingEdit {
    /// As typed; empty means the default.
    Text(String),
    /// Exactly this; null means the default.
    Json(Value),
}

impl Feature for SettingsPage {
    fn api(api: &mut Api<Self>) {
        api.call("settings.read", Self::read);
        api.call("settings.check", Self::check);
        api.call("settings.save", Self::save);
    }
}

impl SettingsPage {
    async fn read(self: Arc<Self>, (): ()) -> Result<SettingsView> {
        let file = Settings::file(self.0.home());
        let settings = file.load()?;
        let warnings = settings.warnings().into_iter();
        Ok(SettingsView {
            path: file.path().display().to_string(),
            values: serde_json::to_value(&settings)?,
            defaults: serde_json::to_value(Settings::default())?,
            price_list: price_list::name(),
            listed_prices: self.0.app().prices(&Settings::default()),
            warnings: warnings.map(|it| it.on_page(self.0.language())).collect(),
        })
    }

    async fn check(self: Arc<Self>, edits: SettingsEdits) -> Result<Refusals> {
        let file = Settings::file(self.0.home());
        let language = self.0.language();
        blocking(move || Ok(Settings::refusals(&file, &edits.changes(), language))).await
    }

    /// Saves all edits or, if one is refused, none.
    async fn save(self: Arc<Self>, edits: SettingsEdits) -> Result<Refusals> {
        let file = Settings::file(self.0.home());
        let language = self.0.language();
        let refused = blocking(move || {
            let changes = edits.changes();
            let refused = Settings::refusals(&file, &changes, language);
            if refused.is_empty() {
                file.update(&changes)?;
            }
            Ok(refused)
        });
        let refused = refused.await?;
        self.0.reload_settings().await;
        Ok(refused)
    }
}

impl SettingsEdits {
    fn changes(self) -> Vec<(String, Change)> {
        let change = |edit| match edit {
            SettingEdit::Text(text) if text.trim().is_empty() => Change::Unset,
            SettingEdit::Text(text) => Change::Text(text),
            SettingEdit::Json(value) => Change::Json(value),
        };
        self.edits
            .into_iter()
            .map(|(key, edit)| (key, change(edit)))
            .collect()
    }
}
