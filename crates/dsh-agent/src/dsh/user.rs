//! What the user set up in DSH Web. It is only ever read.
//!
//! Web saves providers and the default model in its profile's patch, and keys in the home's
//! `.credentials.yaml`. The home's own patch applies to every profile and has the last word.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::json;
use serde_norway::Value;

use super::yaml;
use crate::{Environment, NotReady, Route};

pub(super) const PATCH: &str = "cordis.patch.yml";
pub(super) const BASE_BUNDLE: &str = "@deepseek-ai/dsh-base";
const WEB_BUNDLE: &str = "@deepseek-ai/dsh-web-app";
const PROVIDERS_ROW: &str = "llm-pi-ai";

/// How the ids of the rows start that say how models are reached, and what may be sent or kept.
const MODEL_ROWS: [&str; 11] = [
    "agent-default-model",
    "credentials",
    "deepseek-",
    "llm-",
    "otel",
    "plugin-package-inventory-",
    "session-log-deepseek",
    "session-persistence-",
    "session-telemetry-",
    "web-deepseek-",
    "web-search-",
];

pub(super) struct UserSetup {
    pub home: PathBuf,
    /// The home does not exist yet.
    pub is_new: bool,
    /// The Web profile's `package.json`.
    pub manifest: serde_json::Value,
    /// The rows of the Web profile's patch, then those of the home's.
    rows: Vec<Value>,
}

impl UserSetup {
    pub fn read(environment: &Environment) -> Result<Self, NotReady> {
        let home = environment
            .dsh_home()
            .ok_or_else(|| NotReady::new("cannot find your home folder; set DSH_HOME"))?;
        let web = home.join("profiles/web");
        let rows = [
            yaml::read_patch(&web.join(PATCH))?,
            yaml::read_patch(&home.join(PATCH))?,
        ]
        .concat();
        let manifest = fs::read(web.join("package.json"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Ok(Self {
            is_new: !home.exists(),
            home,
            manifest: manifest.unwrap_or_default(),
            rows,
        })
    }

    pub fn web_profile(&self) -> PathBuf {
        self.home.join("profiles/web")
    }

    pub fn web_bundles(&self) -> Vec<String> {
        bundles_of(&self.manifest).unwrap_or_else(|| vec![BASE_BUNDLE.into(), WEB_BUNDLE.into()])
    }

    /// Whether Web runs code of the user's choosing, which may bring providers of its own.
    pub fn has_plugins(&self) -> bool {
        let bundled = self
            .web_bundles()
            .iter()
            .any(|name| name != BASE_BUNDLE && name != WEB_BUNDLE);
        bundled || self.rows.iter().any(|row| !yaml::inserted(row).is_empty())
    }

    /// The rows that a profile without the user's plugins needs to reach the user's models.
    pub fn model_rows(&self) -> Vec<Value> {
        let starts = |value: &Value, prefix: &str| {
            value.as_str().is_some_and(|text| text.starts_with(prefix))
        };
        let keep = |row: &Value| match yaml::inserted(row) {
            [] => MODEL_ROWS
                .iter()
                .any(|prefix| starts(&row["id"], prefix))
                .then(|| row.clone()),
            entries => {
                let adapters = entries
                    .iter()
                    .filter(|entry| starts(&entry["name"], "@deepseek-ai/dsh-llm-"));
                Some(Value::Mapping(
                    [("insert".into(), adapters.cloned().collect())]
                        .into_iter()
                        .collect(),
                ))
            }
        };
        self.rows.iter().filter_map(keep).collect()
    }

    /// The name of each provider's key, where it has one.
    pub fn key_names(&self) -> BTreeMap<&str, &str> {
        let official = self.config("llm-deepseek")["apiKeyEnv"]
            .as_str()
            .unwrap_or("DEEPSEEK_API_KEY");
        let providers = self.config(PROVIDERS_ROW)["providers"]
            .as_mapping()
            .into_iter()
            .flatten();
        let named =
            providers.filter_map(|(id, provider)| id.as_str().zip(provider["apiKeyEnv"].as_str()));
        named.chain([("deepseek-official", official)]).collect()
    }

    /// A row that adds the route's model to its provider, which otherwise refuses to ask for it.
    pub fn row_listing(&self, route: &Route) -> Option<Value> {
        let mut config = self.config(PROVIDERS_ROW).clone();
        let provider = config
            .get_mut("providers")?
            .get_mut(&route.provider)?
            .as_mapping_mut()?;
        let mut model = json!({ "id": route.model });
        if let Some(effort) = &route.effort {
            model["reasoningEfforts"] = json!({ effort: effort });
        }
        provider
            .entry("models".into())
            .or_insert(Value::Sequence(Vec::new()))
            .as_sequence_mut()?
            .push(yaml::from_json(model));
        Some(Value::Mapping(
            [
                ("id".into(), PROVIDERS_ROW.into()),
                ("config".into(), config),
            ]
            .into_iter()
            .collect(),
        ))
    }

    /// A later `config` replaces an earlier one whole.
    fn config(&self, id: &str) -> &Value {
        static NONE: Value = Value::Null;
        self.rows
            .iter()
            .rev()
            .filter(|row| row["id"] == id)
            .find_map(|row| row.get("config"))
            .unwrap_or(&NONE)
    }
}

pub(super) fn bundles_of(manifest: &serde_json::Value) -> Option<Vec<String>> {
    serde_json::from_value(manifest.pointer("/dsh/profile/bundles")?.clone()).ok()
}
