//! The roles as the settings resolve them.

use serde::Serialize;

use super::GUIDANCE;
use crate::answer::OutputKind;
use crate::expert::Expert;
use crate::request::Request;
use crate::settings::{ConsultSettings, RoleSettings};

/// The result of `consult_roles` and `dshx roles`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Catalog {
    /// Every role, disabled ones too.
    pub roles: Vec<Listed>,
    /// What serves a role that chooses nothing itself.
    pub defaults: Served,
    /// How to take an answer.
    pub guidance: &'static str,
}

/// A role in the [`Catalog`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Listed {
    /// Its name.
    pub name: String,
    /// Its contract.
    pub output_kind: OutputKind,
    /// When to consult it.
    pub description: String,
    /// Whether it can be consulted.
    pub enabled: bool,
    /// What serves it.
    #[serde(flatten)]
    pub served: Served,
}

/// An expert as the settings resolve it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Served {
    /// The expert as a SPEC, or what is wrong with its settings.
    pub agent: String,
    /// Its model, if one is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Its effort, if one is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    /// Its fallback model, if one is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback: Option<String>,
}

impl Catalog {
    /// The roles of these settings.
    pub fn new(settings: &ConsultSettings) -> Self {
        let served =
            |role: &RoleSettings| match Expert::choose(settings, role, None, &Request::default()) {
                Ok(expert) => Served {
                    // A command line may hold a key.
                    agent: dsh_evidence::redact::Redactor::new()
                        .mask(&expert.spec.to_string())
                        .into_owned(),
                    fallback: expert
                        .fallback
                        .as_ref()
                        .and_then(dsh_agent::Spec::model)
                        .map(str::to_owned),
                    model: expert.requested_model,
                    effort: expert.requested_effort,
                },
                Err(problem) => Served {
                    agent: problem,
                    ..Served::default()
                },
            };
        let roles = settings.roles.all().into_iter().map(|role| Listed {
            served: served(&role.settings),
            name: role.name,
            output_kind: role.output,
            description: role.description,
            enabled: role.enabled,
        });
        Self {
            roles: roles.collect(),
            defaults: served(&RoleSettings::default()),
            guidance: GUIDANCE,
        }
    }
}
