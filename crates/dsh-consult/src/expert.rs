//! Choosing the agent, model and effort: the call's choice, then the role's, then the settings'.

use dsh_agent::{Reading, Spec};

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
            if agent_at(index).shares_models_with(chosen) {
                model = model.or(level.model).or(level.agent.and_then(Spec::model));
                fallback = fallback.or(level.fallback);
                effort = effort.or(level.agent.and_then(Spec::effort).map(str::to_owned));
            }
        }
        let spec = on_model(
            chosen,
            model.filter(|model| Some(*model) != chosen.model()),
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

fn on_model(spec: &Spec, model: Option<&str>, effort: &Option<String>) -> Result<Spec, String> {
    if let Some(model) = model
        .filter(|m| m.starts_with('-') || m.contains(|c: char| c.is_whitespace() || c.is_control()))
    {
        return Err(format!("{model:?} is not the name of a model"));
    }
    Ok(spec.on_model(model, effort.as_deref()))
}

/// What an agent that reads in this way is held to.
pub(crate) fn containment(reading: Reading, settings: &ConsultSettings) -> Containment {
    let is_held = matches!(reading, Reading::FileTools | Reading::Shell);
    let is_sandboxed = reading == Reading::Program && settings.sandbox;
    Containment {
        reads_workspace_only: reading == Reading::FileTools,
        writes_nothing: is_held || is_sandboxed && settings.allow_write.is_empty(),
        runs_no_hooks: is_held,
    }
}

#[cfg(test)]
mod tests {
    use dsh_agent::Capabilities;

    use super::*;

    #[test]
    fn an_agent_that_promises_nothing_is_not_reported_as_contained() {
        let held = containment(Capabilities::default().reading, &ConsultSettings::default());
        assert!(!held.reads_workspace_only && !held.writes_nothing && !held.runs_no_hooks);
    }
}
