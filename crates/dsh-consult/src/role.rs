//! Roles: who is asked, with which instructions, under which contract.

mod edit;
mod settings;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::edit::RoleEdit;
use self::settings::RoleTable;
pub use self::settings::{Effort, RoleSettings};
use crate::answer::OutputKind;

const MAX_ROLES: usize = 64;
const MAX_NAME_CHARS: usize = 64;
/// The prompt travels as one command-line argument.
const MAX_PROMPT_CHARS: usize = 16_000;

const BUILT_IN: [OutputKind; 3] = [
    OutputKind::Advisor,
    OutputKind::Reviewer,
    OutputKind::Designer,
];

/// A role with its defaults filled in.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "ExpertRole"))]
#[non_exhaustive]
pub struct Role {
    /// What it is called in a command or a tool call.
    pub name: String,
    /// Its contract.
    pub output: OutputKind,
    /// When to consult it.
    pub description: String,
    /// Its standing instructions.
    pub prompt: String,
    /// Whether it can be consulted.
    pub enabled: bool,
    /// It comes with dshx, so it can be changed but not removed.
    pub built_in: bool,
    /// What the settings say of it.
    pub settings: RoleSettings,
}

/// The built-in roles and those of the settings. At least one is enabled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "RoleTable")]
pub struct Roles(RoleTable);

/// What is wrong with a set of roles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "problem", content = "name", rename_all = "camelCase")]
#[non_exhaustive]
pub enum RoleProblem {
    /// The name could not be typed in a list or a settings key.
    #[error("the role name `{0}` must be 1 to {MAX_NAME_CHARS} letters, digits, `-` or `_`")]
    BadName(String),
    /// Two names differ only in letter case, if at all.
    #[error("there is already a role `{0}`")]
    Duplicate(String),
    /// The prompt is too long.
    #[error("the prompt of `{0}` is longer than {MAX_PROMPT_CHARS} characters")]
    LongPrompt(String),
    /// Nothing is left to consult.
    #[error("one role must stay enabled")]
    NoneEnabled,
    /// There are too many.
    #[error("there can be at most {MAX_ROLES} roles")]
    TooMany,
}

impl TryFrom<RoleTable> for Roles {
    type Error = RoleProblem;

    fn try_from(table: RoleTable) -> Result<Self, RoleProblem> {
        if table.len() > MAX_ROLES {
            return Err(RoleProblem::TooMany);
        }
        let roles = Self(table);
        let all = roles.all();
        for (index, role) in all.iter().enumerate() {
            if !is_name(&role.name) {
                return Err(RoleProblem::BadName(role.name.clone()));
            }
            if let Some(twin) = all[..index]
                .iter()
                .find(|other| other.is_called(&role.name))
            {
                return Err(RoleProblem::Duplicate(twin.name.clone()));
            }
            if role.prompt.chars().count() > MAX_PROMPT_CHARS {
                return Err(RoleProblem::LongPrompt(role.name.clone()));
            }
        }
        if all.iter().any(|role| role.enabled) {
            Ok(roles)
        } else {
            Err(RoleProblem::NoneEnabled)
        }
    }
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name.chars().all(fits_a_name)
}

/// Whether a role's name may hold this character.
// Many scripts need combining marks, which are not alphanumeric.
pub fn fits_a_name(c: char) -> bool {
    match c {
        '-' | '_' => true,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control() && !is_separator(c),
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | '，' | '、')
}

/// The names in a typed list such as `reviewer, advisor`.
pub fn split_names(list: &str) -> Vec<String> {
    let names = list.split(is_separator).map(str::trim);
    names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Roles {
    /// Every role, the built-in ones first.
    pub fn all(&self) -> Vec<Role> {
        let built_in = BUILT_IN.map(OutputKind::as_str);
        let custom = self
            .0
            .keys()
            .map(String::as_str)
            .filter(|name| !built_in.contains(name));
        let role = |name: &str| Role::new(name, self.0.get(name).cloned().unwrap_or_default());
        built_in.into_iter().chain(custom).map(role).collect()
    }

    /// The roles that can be consulted.
    pub fn enabled(&self) -> Vec<Role> {
        self.all().into_iter().filter(|role| role.enabled).collect()
    }

    /// The enabled role of this name, in any letter case, or a message that lists the choices.
    pub fn find(&self, name: &str) -> Result<Role, String> {
        let problem = match self.all().into_iter().find(|role| role.is_called(name)) {
            Some(role) if role.enabled => return Ok(role),
            Some(role) => format!("the role `{}` is disabled", role.name),
            None => format!("there is no role `{name}`"),
        };
        let names: Vec<String> = self.enabled().into_iter().map(|role| role.name).collect();
        Err(format!("{problem}; choose from {}", names.join(", ")))
    }
}

impl Role {
    fn new(name: &str, settings: RoleSettings) -> Self {
        let built_in = BUILT_IN.into_iter().find(|kind| kind.as_str() == name);
        let output = settings.output.or(built_in).unwrap_or_default();
        let (description, prompt) = match output {
            OutputKind::Advisor => (
                "Weighs a decision between real options, or gets you unstuck.",
                include_str!("prompts/advisor.md"),
            ),
            OutputKind::Reviewer => (
                "Looks for defects in the workspace's changes before they are called done.",
                include_str!("prompts/reviewer.md"),
            ),
            OutputKind::Designer => (
                "Shapes a new feature or interface before the code is written.",
                include_str!("prompts/designer.md"),
            ),
            OutputKind::General => (
                "Gives a second opinion.",
                include_str!("prompts/general.md"),
            ),
        };
        Self {
            name: name.to_owned(),
            output,
            description: given(&settings.description)
                .unwrap_or(description)
                .to_owned(),
            prompt: given(&settings.prompt).unwrap_or(prompt.trim()).to_owned(),
            enabled: settings.enabled != Some(false),
            built_in: built_in.is_some(),
            settings,
        }
    }

    /// Whether `name` means this role, in any letter case.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

/// A text that is set and not blank.
pub(crate) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
}
