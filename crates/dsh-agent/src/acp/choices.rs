//! The models and modes that a session offers, in the protocol's present form or its earlier one.

use serde_json::{Value, json};

use crate::vendor::text;

const MOST_LISTED: usize = 30;

/// One of a session's settings.
pub(super) struct Choice {
    /// The id of its config option; `None` for the earlier list of models.
    option: Option<String>,
    current: String,
    /// Each value, with its name for people.
    offered: Vec<(String, String)>,
}

impl Choice {
    /// The setting of this category in the answer that opened or changed a session.
    pub fn of(session: &Value, category: &str) -> Option<Self> {
        let pair = |it: &Value, id: &str| (text(&it[id]).to_owned(), text(&it["name"]).to_owned());
        let is_it = |it: &&Value| it["category"] == category || it["id"] == category;
        if let Some(option) = items(&session["configOptions"]).iter().find(is_it) {
            let values = items(&option["options"])
                .iter()
                .flat_map(|it| match it.get("options") {
                    Some(group) => items(group),
                    None => std::slice::from_ref(it),
                });
            return Some(Self {
                option: Some(text(&option["id"]).into()),
                current: text(&option["currentValue"]).into(),
                offered: values.map(|it| pair(it, "value")).collect(),
            });
        }
        let models = session
            .get("models")
            .filter(|it| category == "model" && it.is_object())?;
        let offered = items(&models["availableModels"]).iter();
        Some(Self {
            option: None,
            current: text(&models["currentModelId"]).into(),
            offered: offered.map(|it| pair(it, "modelId")).collect(),
        })
    }

    /// The value that `wanted` names: itself, its name, or its last part if no other ends so.
    pub fn find(&self, wanted: &str) -> Option<&str> {
        let ending = format!("/{wanted}");
        let only = |fits: &dyn Fn(&str, &str) -> bool| {
            let mut found = self
                .offered
                .iter()
                .filter(|(value, name)| fits(value, name));
            let (value, _) = found.next()?;
            found.next().is_none().then_some(value.as_str())
        };
        only(&|value, _| value == wanted || readable(value) == wanted)
            .or_else(|| only(&|_, name| name.eq_ignore_ascii_case(wanted)))
            .or_else(|| only(&|value, _| readable(value).ends_with(&ending)))
    }

    pub fn is_at(&self, value: &str) -> bool {
        self.current == value
    }

    pub fn current(&self) -> Option<String> {
        Some(readable(&self.current)).filter(|name| !name.is_empty())
    }

    pub fn listed(&self) -> String {
        let shown = self.offered.iter().take(MOST_LISTED);
        let mut names: Vec<_> = shown.map(|(value, _)| readable(value)).collect();
        names.extend((self.offered.len() > MOST_LISTED).then(|| "…".into()));
        names.join(", ")
    }

    /// The method and parameters that choose `value`.
    pub fn request(&self, session: &str, value: &str) -> (&'static str, Value) {
        match &self.option {
            Some(id) => (
                "session/set_config_option",
                json!({ "sessionId": session, "configId": id, "value": value }),
            ),
            None => (
                "session/set_model",
                json!({ "sessionId": session, "modelId": value }),
            ),
        }
    }
}

/// A value as people would write it. DSH's are JSON lists, and Qwen Code's look like `$runtime|openai|m1(openai)`.
pub(super) fn readable(value: &str) -> String {
    match serde_json::from_str::<Vec<String>>(value) {
        Ok(parts) => parts.join("/"),
        Err(_) if value.contains(['|', '(']) => {
            let last = value.rsplit('|').next().unwrap_or_default();
            last.split('(').next().unwrap_or_default().into()
        }
        Err(_) => value.into(),
    }
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
