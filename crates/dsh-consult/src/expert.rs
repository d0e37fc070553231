//! Choosing the agent, model and effort: the call's choice, then the role's, then the settings'.

use std::mem::discriminant;

use dsh_agent::{Route, Spec};

use crate::outcome::Containment;
use crate::request::Request;
use crate::role::given;
use crate::settings::{ConsultSettings, Effort, RoleSettings};

/// The agent that will be asked.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Expert {
    pub spec: Spec,
    pub fallback: Option<Spec>,
    pub requested_model: Option<String>,
    pub requested_effort: Option<String>,
}

struct Level<'a> {
    agent: Option<&'a Spec>,
    model: Option<&'a str>,
    fallback: Option<&'a str>,
    effort: Option<Effort>,
}

impl Expert {
    pub fn choose(
        settings: &ConsultSettings,
        role: &RoleSettings,
        agent: Option<&Spec>,
        request: &Request,
    ) -> Result<Self, String> {
        let level = |agent, model, fallback, effort| Level {
            agent,
            model: given(model),
            fallback: given(fallback),
            effort,
        };
        let levels = [
            level(agent, &request.model, &None, request.effort),
            level(
                role.agent.as_ref(),
                &role.model,
                &role.fallback,
                role.effort,
            ),
            level(
                Some(&settings.agent),
                &settings.model,
                &settings.fallback,
                settings.effort,
            ),
        ];
        let agent_at = |index: usize| {
            levels[index..]
                .iter()
                .find_map(|l| l.agent)
                .unwrap_or(&settings.agent)
        };
        let chosen = agent_at(0);
        let (mut model, mut fallback, mut effort) = (None, None, None);
        for (index, level) in levels.iter().enumerate() {
            effort = effort.or(level.effort.map(|effort| effort.to_string()));
            // A model's name means nothing to another backend.
            if discriminant(agent_at(index)) == discriminant(chosen) {
                model = model.or(level.model).or(level.agent.and_then(model_of));
                fallback = fallback.or(level.fallback);
                effort = effort.or(level.agent.and_then(effort_of).map(str::to_owned));
            }
        }
        let spec = on_model(
            chosen,
            model.filter(|model| Some(*model) != model_of(chosen)),
            &effort,
        )?;
        let fallback = fallback
            .map(|model| on_model(chosen, Some(model), &effort))
            .transpose()?;
        Ok(Self {
            fallback: fallback.filter(|fallback| *fallback != spec),
            spec,
            requested_model: model.map(str::to_owned),
            requested_effort: effort,
        })
    }
}

/// `spec` on another model. For a DSH route, that is `PROVIDER/MODEL` or a model of its provider.
fn on_model(spec: &Spec, model: Option<&str>, effort: &Option<String>) -> Result<Spec, String> {
    if let Some(model) = model
        .filter(|m| m.starts_with('-') || m.contains(|c: char| c.is_whitespace() || c.is_control()))
    {
        return Err(format!("{model:?} is not the name of a model"));
    }
    let (named, effort) = (model.or(model_of(spec)).map(str::to_owned), effort.clone());
    Ok(match spec {
        Spec::Claude { .. } => Spec::Claude {
            model: named,
            effort,
        },
        Spec::Codex { .. } => Spec::Codex {
            model: named,
            effort,
        },
        Spec::Route(route) => {
            let own = (&*route.provider, model.unwrap_or(&route.model));
            let (provider, model) = model.and_then(|model| model.split_once('/')).unwrap_or(own);
            Spec::Route(Route {
                provider: provider.into(),
                model: model.into(),
                effort,
            })
        }
        other => other.clone(),
    })
}

pub(crate) fn model_of(spec: &Spec) -> Option<&str> {
    match spec {
        Spec::Claude { model, .. } | Spec::Codex { model, .. } => model.as_deref(),
        Spec::Route(route) => Some(&route.model),
        _ => None,
    }
}

pub(crate) fn effort_of(spec: &Spec) -> Option<&str> {
    match spec {
        Spec::Claude { effort, .. } | Spec::Codex { effort, .. } => effort.as_deref(),
        Spec::Route(route) => route.effort.as_deref(),
        _ => None,
    }
}

/// Whether the backend sends the schema to the model by itself.
pub(crate) fn enforces_schema(spec: &Spec) -> bool {
    matches!(spec, Spec::Claude { .. } | Spec::Codex { .. })
}

/// Whether the expert has a shell, and not only file tools.
pub(crate) fn runs_commands(spec: &Spec) -> bool {
    matches!(spec, Spec::Command(_) | Spec::Codex { .. })
}

pub(crate) fn containment(spec: &Spec, settings: &ConsultSettings) -> Containment {
    let is_command = matches!(spec, Spec::Command(_));
    Containment {
        reads_workspace_only: !runs_commands(spec),
        writes_nothing: !is_command || settings.sandbox && settings.allow_write.is_empty(),
        runs_no_hooks: !is_command,
    }
}
