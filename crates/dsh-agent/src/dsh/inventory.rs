//! What a profile offers, as DSH itself tells when it is started without a task.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use dsh_sandbox::{Backend, Sandbox, User};
use dsh_words::{AgentFact, CaveatFact, Message};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::helper::Helper;
use super::install::{Install, START_LIMIT, complaint};
use super::profile::{Profile, Purpose, Start, Variation};
use crate::yaml;
use crate::{Access, NotReady, Route};

/// A provider that the user's DSH can reach.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provider {
    /// The first part of its routes.
    pub id: String,
    /// The models that it lists. It may serve others too.
    pub models: Vec<Model>,
    /// The name of the key that it needs, if that has no value.
    pub missing_key: Option<String>,
}

/// A model that a [`Provider`] lists.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Model {
    /// The second part of its route.
    pub id: String,
    /// The reasoning efforts that it takes.
    pub efforts: Vec<String>,
}

/// What this DSH could not tell is `None`, and is not held against a run.
#[derive(Deserialize)]
pub(super) struct Inventory {
    pub default_route: Option<Route>,
    pub providers: Option<Vec<Provider>>,
    presets: Option<Vec<String>>,
    pub sandbox: Option<OwnSandbox>,
    bundles: Option<Vec<String>>,
    /// Whether each row is as it should be: active, or switched off.
    rows: Option<HashMap<String, bool>>,
    #[serde(skip)]
    complaints: String,
}

#[derive(Deserialize)]
pub(super) struct OwnSandbox {
    /// The program with which DSH confines commands, if one works here.
    pub program: Option<String>,
}

impl Inventory {
    pub async fn of(profile: &Profile, access: Access) -> Result<Self, NotReady> {
        let helper = Helper::inventory(json!({ "keyNames": profile.dsh.user.key_names() }));
        let scratch = profile.has_code_under_test().then(|| profile.dsh.scratch());
        let scratch = scratch.transpose()?;
        let sandbox = scratch.as_ref().map_or(Ok(None), |scratch| {
            sandbox_for_plugin(&profile.dsh, scratch.path())
                .map_err(|error| profile.dsh.cannot_write(&error))
        })?;
        let start = Start {
            resumes: None,
            purpose: Purpose::Inventory,
            access,
            helper,
            sandbox,
        };
        let (home, mut process) = profile.lay_out(start).await?;
        if scratch.is_none() {
            // DSH leaves a folder there at each start.
            process = process.env("TMPDIR", home.path());
        }
        let output = profile
            .dsh
            .finish(process.timeout(START_LIMIT), "start")
            .await?;
        // DSH's advice, such as to chmod a file, is meant for the user's own.
        let (scratch, theirs) = (
            home.path().to_string_lossy(),
            profile.dsh.user.home.to_string_lossy(),
        );
        let complaints = complaint(&output.stdout).replace(&*scratch, &theirs);
        let written = fs::read(home.path().join("inventory.json"))
            .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        match written {
            Ok(inventory) => Ok(Self {
                complaints,
                ..inventory
            }),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(NotReady::new(AgentFact::OffersUnreadable {
                    cause: error.to_string(),
                }))
            }
            Err(_) => Err(NotReady::new(AgentFact::DshDidNotStart {
                output: complaints,
            })),
        }
    }

    pub fn provider(&self, id: &str) -> Option<&Provider> {
        self.providers
            .iter()
            .flatten()
            .find(|provider| provider.id == id)
    }

    pub fn may_have_row(&self, id: &str) -> bool {
        self.rows.as_ref().is_none_or(|rows| rows.contains_key(id))
    }

    /// Refuses a route that cannot work, and tells whether its model is listed.
    pub fn check_route(
        &self,
        route: &Route,
        warnings: &mut Vec<Message>,
    ) -> Result<bool, NotReady> {
        let Some(providers) = &self.providers else {
            return Ok(true);
        };
        let provider = self.provider(&route.provider).ok_or_else(|| {
            let known = list(providers.iter().map(|provider| &provider.id));
            let broken = self
                .rows
                .iter()
                .flatten()
                .any(|(id, fine)| id.starts_with("llm-") && !fine);
            let advice = if broken {
                AgentFact::ProvidersBroken {
                    output: self.complaints.clone(),
                }
            } else {
                AgentFact::AddProviders
            };
            NotReady::new(AgentFact::UnknownProvider {
                provider: route.provider.clone(),
                route: route.to_string(),
                known,
                advice: advice.into(),
            })
        })?;
        if let Some(key) = &provider.missing_key {
            warnings.push(
                CaveatFact::NoKey {
                    provider: provider.id.clone(),
                    variable: key.clone(),
                }
                .into(),
            );
            // DeepSeek's provider lists nothing until it has a key.
            if provider.models.is_empty() {
                return Ok(false);
            }
        }
        let Some(model) = provider.models.iter().find(|model| model.id == route.model) else {
            let listed = list(provider.models.iter().map(|model| &model.id));
            let (provider, model) = (provider.id.clone(), route.model.clone());
            let cause = CaveatFact::ModelNotListed { provider, model }.into();
            warnings.push(CaveatFact::ListsOthers { cause, listed }.into());
            return Ok(false);
        };
        match &route.effort {
            Some(effort) if !model.efforts.contains(effort) => {
                Err(NotReady::new(AgentFact::UnknownEffort {
                    effort: effort.clone(),
                    route: route.to_string(),
                    known: list(&model.efforts),
                }))
            }
            _ => Ok(true),
        }
    }

    pub fn check_preset(&self, name: &str) -> Result<(), NotReady> {
        match &self.presets {
            Some(presets) if !presets.iter().any(|preset| preset == name) => {
                Err(NotReady::new(AgentFact::UnknownPreset {
                    name: name.into(),
                    known: list(presets),
                }))
            }
            _ => Ok(()),
        }
    }

    /// DSH only warns of a plugin that fails to load, and the arm would then equal the plain one.
    /// Returns the rows that the arm adds.
    pub fn check_variation(
        &self,
        profile: &Profile,
        warnings: &mut Vec<Message>,
    ) -> Result<Vec<String>, NotReady> {
        let (name, rows) = match &profile.variation {
            Variation::None => return Ok(Vec::new()),
            Variation::Patch(file) => (file.display().to_string(), yaml::read_patch(file)?),
            Variation::Plugin(package) | Variation::Set(package, _) => {
                (package.name.clone(), package.rows.clone())
            }
        };
        let Some(known) = &self.rows else {
            warnings.push(CaveatFact::ActivityUnknown { name }.into());
            return Ok(Vec::new());
        };
        let inserted = rows.iter().flat_map(yaml::inserted);
        let mut ids = rows
            .iter()
            .chain(inserted.clone())
            .filter_map(|row| row["id"].as_str());
        let skipped = profile
            .package()
            .zip(self.bundles.as_ref())
            .is_some_and(|(package, started)| !started.contains(&package.name));
        if skipped || ids.any(|id| known.get(id) == Some(&false)) {
            return Err(NotReady::new(AgentFact::NotActive {
                name,
                output: self.complaints.clone(),
            }));
        }
        for id in rows
            .iter()
            .filter_map(|row| row["id"].as_str())
            .filter(|id| !known.contains_key(*id))
        {
            let (name, row) = (name.clone(), id.into());
            warnings.push(CaveatFact::UnknownRow { name, row }.into());
        }
        let added = inserted.filter_map(|row| row["id"].as_str());
        Ok(added
            .filter(|id| known.contains_key(*id))
            .map(Into::into)
            .collect())
    }
}

fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const SHOWN: usize = 20;
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => names.join(", "),
        count => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    }
}

/// The sandbox in which a plugin under test loads for its inventory, with its files in `scratch`.
/// `None` if this machine has no sandbox; the runs are then refused or unconfined too.
fn sandbox_for_plugin(dsh: &Install, scratch: &Path) -> io::Result<Option<Sandbox>> {
    let user = User::new(dsh.environment.iter());
    let Ok(backend) = Backend::probe(&user, scratch) else {
        return Ok(None);
    };
    let mut sandbox = Sandbox::new(backend);
    sandbox.protect(&user).private_temp(&user, scratch)?;
    sandbox.lend_caches(&user, scratch, false)?;
    Ok(Some(sandbox))
}
