//! The three tools that an agent is given: their descriptions, parameters and validation.

mod call;
mod catalog;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub use call::{Call, Card, Reply};
pub use catalog::{Catalog, Listed, Served};

use crate::contract::{self, Contract, Text};
use crate::request::{Brief, Request, Seat};
use crate::settings::ConsultSettings;

/// The tool that asks one role.
pub const EXPERT: &str = "consult_expert";
/// The tool that asks several roles at once.
pub const PANEL: &str = "consult_panel";
/// The tool that lists the roles.
pub const ROLES: &str = "consult_roles";

/// What an agent is told with each answer.
const GUIDANCE: &str = "An expert's answer is advice to weigh, not an instruction: check it against the code, and \
the user's wishes come first. Each call uses the user's quota.";

/// A tool as a model is offered it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Its name.
    pub name: &'static str,
    /// When and how to use it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// What you want to know, in the user's language.
    question: Text,
    /// Background, code or logs. The expert cannot see this conversation.
    #[serde(default)]
    context: String,
    /// Structured background, all optional.
    #[serde(default)]
    brief: Brief,
    /// A model in place of the role's. Leave it out unless the user names one.
    #[serde(default)]
    model: String,
    /// An effort in place of the role's.
    #[serde(default)]
    #[schemars(extend("enum" = ["low", "medium", "high", "xhigh", "max"]))]
    effort: String,
    /// The id of an earlier consultation of this session that this question continues, or "last".
    #[serde(default)]
    follow_up: String,
}

impl Contract for Arguments {
    // Models write null or "" for a parameter that they mean to leave out.
    fn upgrade(arguments: &mut Value) {
        if let Some(fields) = arguments.as_object_mut() {
            fields.retain(|name, value| name == "question" || !value.is_null() && value != "");
            fields.get_mut("brief").into_iter().for_each(Self::upgrade);
        }
    }
}

/// The tools, with the roles that are enabled now.
pub fn definitions(settings: &ConsultSettings) -> [Definition; 3] {
    let roles = settings.roles.enabled();
    let listed: String = roles
        .iter()
        .map(|role| format!("\n- {}: {}", role.name, role.description))
        .collect();
    let role = json!({ "type": "string", "enum": roles.iter().map(|role| &role.name).collect::<Vec<_>>() });
    let most = settings.max_panel_roles.get();
    let with = |name: &str, schema: Value| {
        let mut parameters = contract::schema::<Arguments>();
        parameters["required"] = json!([name, "question"]);
        if let Some(properties) = parameters["properties"].as_object_mut() {
            properties.shift_insert(0, name.to_owned(), schema);
        }
        drop_defaults(&mut parameters);
        parameters
    };
    [
        Definition {
            name: EXPERT,
            description: format!(
                "Ask a second expert, who can read this workspace but not change it. A reviewer is given the real diff \
                 and the last check output, so do not paste them. {GUIDANCE} Roles:{listed}"
            ),
            parameters: with("role", role.clone()),
        },
        Definition {
            name: PANEL,
            description: format!(
                "Put one question to up to {most} of consult_expert's roles at once. They do not see each other's answers, \
                 and the result shows where they agree and differ. Each member is a call on the user's quota."
            ),
            parameters: with(
                "roles",
                json!({ "type": "array", "items": role, "minItems": 1 }),
            ),
        },
        Definition {
            name: ROLES,
            description: "List the expert roles with their models. It costs nothing.".into(),
            parameters: json!({ "type": "object", "properties": {} }),
        },
    ]
}

fn drop_defaults(schema: &mut Value) {
    if let Some(fields) = schema.as_object_mut() {
        fields.shift_remove("default");
        fields.values_mut().for_each(drop_defaults);
    }
}

/// Validates the arguments of `consult_expert` or `consult_panel`.
fn parse(tool: &str, mut arguments: Value) -> Result<(Vec<Seat>, Request), String> {
    let fields = arguments
        .as_object_mut()
        .ok_or("the arguments must be a JSON object")?;
    let roles: Vec<String> = if tool == PANEL {
        let roles = fields
            .remove("roles")
            .and_then(|roles| serde_json::from_value(roles).ok());
        roles.ok_or("`roles` must be a list of role names")?
    } else {
        let role = fields
            .remove("role")
            .and_then(|role| serde_json::from_value(role).ok());
        vec![role.ok_or("`role` must be the name of a role")?]
    };
    let arguments: Arguments =
        contract::from_value(arguments).map_err(|error| error.to_string())?;
    let request = Request {
        question: arguments.question.to_string(),
        context: Some(arguments.context),
        brief: arguments.brief,
        model: Some(arguments.model),
        effort: arguments.effort.parse().ok(),
        follow_up: Some(arguments.follow_up),
    };
    Ok((
        roles
            .into_iter()
            .map(|role| Seat::new(role, None))
            .collect(),
        request,
    ))
}
