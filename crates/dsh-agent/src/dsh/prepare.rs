//! From specs to DSH agents: one profile for all, and every refusal before a model is paid.

use std::path::Path;
use std::sync::Arc;

use dsh_words::AgentFact;
use serde_json::json;

use super::adapter::row;
use super::install::Install;
use super::inventory::Inventory;
use super::options::Options;
use super::package::Package;
use super::profile::{Base, Profile, Variation};
use super::run::DshAgent;
use super::sandbox::Sandbox;
use crate::yaml;
use crate::{Access, Agent, NotReady, Prepared, Route, Spec};

const PLAIN_PRESET: &str = "standard";

pub(crate) fn is_dsh(spec: &Spec) -> bool {
    matches!(
        spec,
        Spec::Route(_) | Spec::Preset(_) | Spec::Plugin(_) | Spec::Patch(_) | Spec::Set { .. }
    )
}

pub(crate) async fn prepare(
    options: &Options,
    specs: &[&Spec],
    access: Access,
) -> Result<Prepared, NotReady> {
    if specs.is_empty() {
        return Ok(Prepared::default());
    }
    let dsh = Arc::new(Install::find(options)?);
    let (version, arms) = tokio::join!(dsh.version(), profiles_for(options, &dsh, specs, access));
    // An old version explains whatever else went wrong.
    let mut prepared = Prepared {
        warnings: version?.1.into_iter().collect(),
        agents: Vec::new(),
    };
    let arms = arms?;

    // A patch may change the default model, which is then not the user's.
    let plainest = arms
        .iter()
        .min_by_key(|arm| !matches!(arm.profile.variation, Variation::None));
    let Some(plainest) = plainest.map(|arm| Arc::clone(&arm.inventory)) else {
        return Ok(prepared);
    };
    let own_sandbox = Sandbox::of(plainest.sandbox.as_ref(), &dsh.environment);
    for (
        spec,
        Arm {
            mut profile,
            inventory,
        },
    ) in specs.iter().zip(arms)
    {
        let route = match spec {
            Spec::Route(route) => route,
            _ => {
                let route = options.model.as_ref().or(plainest.default_route.as_ref());
                route.ok_or_else(|| NotReady::new(AgentFact::NoDefaultModel))?
            }
        };
        let preset = match (spec, &profile.base) {
            (Spec::Preset(name), _) => Some(name.as_str()),
            (_, Base::Web { .. }) => Some(PLAIN_PRESET),
            (_, Base::Plain) => None,
        };
        let must_load = inventory.check_variation(&profile, &mut prepared.warnings)?;
        preset
            .map(|name| inventory.check_preset(name))
            .transpose()?;
        if !inventory.check_route(route, &mut prepared.warnings)? {
            profile.rows.extend(dsh.user.row_listing(route));
        }
        profile.signs_in = !dsh.user.key_names().contains_key(route.provider.as_str());
        if let Base::Plain = profile.base {
            let attended = row::ATTENDED.iter().filter(|id| inventory.may_have_row(id));
            profile
                .rows
                .extend(attended.map(|id| yaml::from_json(row::off(id))));
        }
        prepared.agents.push(Arc::new(DshAgent {
            profile,
            route: route.clone(),
            preset: preset.map(Into::into),
            is_chat: false,
            own_sandbox: own_sandbox.clone(),
            must_load,
        }));
    }
    Ok(prepared)
}

/// A chat of DSH Web, with the plugin in the folder `plugin` active.
pub(crate) fn chat(
    options: &Options,
    route: Route,
    plugin: Option<&Path>,
) -> Result<Arc<dyn Agent>, NotReady> {
    let dsh = Arc::new(Install::find(options)?);
    let variation = match plugin {
        Some(folder) => Variation::Set(Arc::new(Package::at(&dsh, folder)?), "{}".into()),
        None => Variation::None,
    };
    let base = Base::Web {
        without: Vec::new(),
    };
    Ok(Arc::new(DshAgent {
        profile: Profile::new(&dsh, base, variation),
        route,
        preset: Some(PLAIN_PRESET.into()),
        is_chat: true,
        own_sandbox: Sandbox::Unknown,
        must_load: Vec::new(),
    }))
}

struct Arm {
    profile: Profile,
    inventory: Arc<Inventory>,
}

/// The plain profile serves routes, unless one's provider comes from a plugin in Web.
async fn profiles_for(
    options: &Options,
    dsh: &Arc<Install>,
    specs: &[&Spec],
    access: Access,
) -> Result<Vec<Arm>, NotReady> {
    if specs.iter().all(|spec| matches!(spec, Spec::Route(_))) {
        let profile = Profile::new(dsh, Base::Plain, Variation::None);
        let inventory = Arc::new(Inventory::of(&profile, access).await?);
        let known = |spec: &&Spec| matches!(spec, Spec::Route(route) if inventory.provider(&route.provider).is_some());
        if specs.iter().all(known) || !dsh.user.has_plugins() {
            return Ok(specs
                .iter()
                .map(|_| Arm {
                    profile: profile.clone(),
                    inventory: Arc::clone(&inventory),
                })
                .collect());
        }
    }

    let mut profiles = Vec::new();
    for spec in specs {
        profiles.push(Profile::new(
            dsh,
            Base::Plain,
            variation(options, dsh, spec).await?,
        ));
    }
    // A plugin under test that the user has installed already must not reach the other arms.
    let without: Vec<_> = profiles
        .iter()
        .filter_map(|profile| Some(profile.package()?.name.clone()))
        .collect();
    for profile in &mut profiles {
        profile.base = Base::Web {
            without: without.clone(),
        };
    }

    // Arms that differ only in preset or route share one inventory.
    let mut plain = None;
    let mut arms = Vec::new();
    for profile in profiles {
        let is_plain = matches!(profile.variation, Variation::None);
        let inventory = match plain.as_ref().filter(|_| is_plain) {
            Some(shared) => Arc::clone(shared),
            None => Arc::new(Inventory::of(&profile, access).await?),
        };
        if is_plain {
            plain = Some(Arc::clone(&inventory));
        }
        arms.push(Arm { profile, inventory });
    }
    Ok(arms)
}

async fn variation(options: &Options, dsh: &Install, spec: &Spec) -> Result<Variation, NotReady> {
    Ok(match spec {
        Spec::Patch(file) => patch(dsh, file)?,
        Spec::Plugin(source) => Variation::Plugin(Arc::new(Package::install(dsh, source).await?)),
        Spec::Set { key, value } => {
            let package = Package::unpack(dsh, options.bundle.as_ref(), key, value)?;
            Variation::Set(Arc::new(package), json!({ key: value }).to_string())
        }
        _ => Variation::None,
    })
}

fn patch(dsh: &Install, file: &Path) -> Result<Variation, NotReady> {
    let path = dsh
        .environment
        .expand_home(file)
        .and_then(|path| std::path::absolute(path).ok())
        .filter(|path| path.is_file());
    let path = path.ok_or_else(|| {
        NotReady::new(AgentFact::PatchMissing {
            path: file.display().to_string(),
        })
    })?;
    if yaml::read_patch(&path)?.is_empty() {
        return Err(NotReady::new(AgentFact::PatchEmpty {
            path: file.display().to_string(),
            plain: PLAIN_PRESET.into(),
        }));
    }
    Ok(Variation::Patch(path))
}
