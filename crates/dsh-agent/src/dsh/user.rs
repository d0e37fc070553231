//! What the user set up in DSH Web or DSH Desktop. It is only ever read.
//!
//! Each saves providers and the default model in its profile's patch, and keys in the home's
//! `.credentials.yaml`. The home's own patch applies to every profile and has the last word.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use dsh_words::AgentFact;
use serde_json::json;
use serde_norway::Value;

use super::adapter::{bundle, file, row};
use crate::yaml;
use crate::{Environment, NotReady, Route};

pub(crate) struct UserSetup {
    pub home: PathBuf,
    /// The home does not exist yet.
    pub is_new: bool,
    /// The Web profile's `package.json`.
    pub manifest: serde_json::Value,
    /// What Desktop's patch adds to Web's for reaching models.
    pub desktop_rows: Vec<Value>,
    /// The rows of the Web profile's patch, then Desktop's additions, then the home's rows.
    rows: Vec<Value>,
}

impl UserSetup {
    pub fn home(environment: &Environment) -> Result<PathBuf, NotReady> {
        environment
            .dsh_home()
            .ok_or_else(|| NotReady::new(AgentFact::NoHome))
    }

    pub fn read(environment: &Environment) -> Result<Self, NotReady> {
        let home = Self::home(environment)?;
        let web = home.join(file::WEB_PROFILE);
        let web_rows = yaml::read_patch(&web.join(file::PATCH))?;
        let desktop = yaml::read_patch(&home.join(file::DESKTOP_PROFILE).join(file::PATCH))?;
        let desktop_rows = additions(&web_rows, &desktop);
        let home_rows = yaml::read_patch(&home.join(file::PATCH))?;
        let rows = [web_rows, desktop_rows.clone(), home_rows].concat();
        let manifest = fs::read(web.join("package.json"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Ok(Self {
            is_new: !home.exists(),
            home,
            manifest: manifest.unwrap_or_default(),
            desktop_rows,
            rows,
        })
    }

    pub fn web_profile(&self) -> PathBuf {
        self.home.join(file::WEB_PROFILE)
    }

    /// The file of keys and logins.
    pub fn credentials(&self) -> PathBuf {
        let named = self.config(row::CREDENTIALS)["path"]
            .as_str()
            .map(Path::new);
        let named = named.filter(|path| path.is_absolute());
        named.map_or_else(|| self.home.join(file::CREDENTIALS), Into::into)
    }

    /// A row with the user's settings for it, and that path as `key`.
    pub fn row_with(&self, id: &str, key: &str, path: &Path) -> Value {
        let mut config = self.config(id).as_mapping().cloned().unwrap_or_default();
        config.insert(key.into(), path.to_string_lossy().into());
        configured(id, config.into())
    }

    pub fn web_bundles(&self) -> Vec<String> {
        bundles_of(&self.manifest).unwrap_or_else(|| vec![bundle::BASE.into(), bundle::WEB.into()])
    }

    /// Whether Web runs code of the user's choosing, which may bring providers of its own.
    pub fn has_plugins(&self) -> bool {
        let bundled = self
            .web_bundles()
            .iter()
            .any(|name| name != bundle::BASE && name != bundle::WEB);
        bundled || self.rows.iter().any(|row| !yaml::inserted(row).is_empty())
    }

    /// The rows that a profile without the user's plugins needs to reach the user's models.
    pub fn model_rows(&self) -> Vec<Value> {
        self.rows.iter().filter_map(for_models).collect()
    }

    /// The name of each provider's key, where it has one.
    pub fn key_names(&self) -> BTreeMap<&str, &str> {
        let official = self.config(row::OFFICIAL_PROVIDER)["apiKeyEnv"]
            .as_str()
            .unwrap_or("DEEPSEEK_API_KEY");
        let providers = self.config(row::PROVIDERS)["providers"]
            .as_mapping()
            .into_iter()
            .flatten();
        let named =
            providers.filter_map(|(id, provider)| id.as_str().zip(provider["apiKeyEnv"].as_str()));
        named.chain([("deepseek-official", official)]).collect()
    }

    /// Each provider, with the address that the user gave it, if they did.
    pub fn addresses(&self) -> BTreeMap<&str, Option<&str>> {
        let providers = self.config(row::PROVIDERS)["providers"].as_mapping();
        let own = providers
            .into_iter()
            .flatten()
            .filter_map(|(id, provider)| {
                let address = provider
                    .get("baseURL")
                    .map(|url| url.as_str().unwrap_or_default());
                Some((id.as_str()?, address))
            });
        [("deepseek-official", None)]
            .into_iter()
            .chain(own)
            .collect()
    }

    /// A row that adds the route's model to its provider, which otherwise refuses to ask for it.
    pub fn row_listing(&self, route: &Route) -> Option<Value> {
        let mut config = self.config(row::PROVIDERS).clone();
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
        Some(configured(row::PROVIDERS, config))
    }

    fn config(&self, id: &str) -> &Value {
        config_in(&self.rows, id)
    }
}

/// A later `config` replaces an earlier one whole.
fn config_in<'a>(rows: &'a [Value], id: &str) -> &'a Value {
    static NONE: Value = Value::Null;
    rows.iter()
        .rev()
        .filter(|row| row["id"] == id)
        .find_map(|row| row.get("config"))
        .unwrap_or(&NONE)
}

fn configured(id: &str, config: Value) -> Value {
    let fields = [("id".into(), id.into()), ("config".into(), config)];
    Value::Mapping(fields.into_iter().collect())
}

fn inserting<'a>(entries: impl Iterator<Item = &'a Value>) -> Value {
    let fields = [("insert".into(), entries.cloned().collect())];
    Value::Mapping(fields.into_iter().collect())
}

/// The part of a row that says how models are reached.
fn for_models(row: &Value) -> Option<Value> {
    let starts =
        |value: &Value, prefix: &str| value.as_str().is_some_and(|text| text.starts_with(prefix));
    match yaml::inserted(row) {
        [] => row::OF_MODELS
            .iter()
            .any(|prefix| starts(&row["id"], prefix))
            .then(|| row.clone()),
        entries => Some(inserting(
            entries
                .iter()
                .filter(|entry| starts(&entry["name"], bundle::ADAPTERS)),
        )),
    }
}

/// Rows that give the Web profile Desktop's models too. Where both set a thing, Web's holds.
fn additions(web: &[Value], desktop: &[Value]) -> Vec<Value> {
    let is_new = |row: &&Value| {
        let mut known = web.iter().chain(web.iter().flat_map(yaml::inserted));
        !known.any(|other| other["id"] == row["id"])
    };
    let mut rows = Vec::new();
    for row in desktop.iter().filter_map(for_models) {
        match row.get("insert") {
            Some(_) => rows.push(inserting(yaml::inserted(&row).iter().filter(is_new))),
            None if is_new(&&row) => rows.push(row),
            None => {}
        }
    }
    let mut config = config_in(web, row::PROVIDERS).clone();
    let theirs = config_in(desktop, row::PROVIDERS)["providers"].as_mapping();
    if let (Some(config), Some(theirs)) = (config.as_mapping_mut(), theirs) {
        let mut providers = theirs.clone();
        let ours = config.get("providers").and_then(Value::as_mapping);
        providers.extend(ours.cloned().unwrap_or_default());
        config.insert("providers".into(), providers.into());
        rows.push(configured(row::PROVIDERS, config.clone().into()));
    }
    rows
}

pub(super) fn bundles_of(manifest: &serde_json::Value) -> Option<Vec<String>> {
    serde_json::from_value(manifest.pointer("/dsh/profile/bundles")?.clone()).ok()
}
