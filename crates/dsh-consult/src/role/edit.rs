//! Adding, changing, renaming and removing a role in the settings file.

use dsh_evidence::settings::Change;
use serde::Deserialize;
use serde_json::json;

use super::{RoleProblem, RoleSettings, Roles};
use crate::ConsultSettings;
use crate::auto::is_tick_of;

/// What is to become of one role.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RoleEdit {
    /// The role's name so far; `None` adds one.
    pub old_name: Option<String>,
    /// Its name from now on.
    pub name: String,
    /// `None` removes a custom role, and resets a built-in one.
    pub settings: Option<RoleSettings>,
    /// Ticks it for new sessions. Otherwise it keeps the tick that it had.
    pub tick: bool,
}

impl RoleEdit {
    /// The changes that it makes to the settings file.
    pub fn changes(&self, now: &ConsultSettings) -> Result<Vec<(String, Change)>, RoleProblem> {
        let roles = self.applied_to(&now.roles)?;
        let old = self.old_name.as_deref();
        let key = |name: &str| format!("consult.roles.{}", json!(name));
        let mut changes = Vec::from_iter(old.map(|old| (key(old), Change::Unset)));
        if let Some(mut settings) = self.settings.clone() {
            // A role with no other field still needs a table.
            settings.enabled.get_or_insert(true);
            let settings = json!(settings);
            let fields = settings.as_object().into_iter().flatten();
            for (field, value) in fields.filter(|(_, value)| !value.is_null()) {
                let key = format!("{}.{field}", key(&self.name));
                changes.push((key, Change::Json(value.clone())));
            }
        }

        let is_old_tick = |tick: &String| old.is_some_and(|old| is_tick_of(tick, old));
        let remains = roles.all().iter().any(|role| role.name == self.name);
        let mut ticks = now.auto.roles.clone();
        let is_ticked = remains && (self.tick || ticks.iter().any(is_old_tick));
        if !remains || self.renames().is_some() {
            ticks.retain(|tick| !is_old_tick(tick));
        }
        if is_ticked && !ticks.iter().any(|tick| is_tick_of(tick, &self.name)) {
            ticks.push(self.name.clone());
        }
        if ticks != now.auto.roles {
            changes.push(("consult.auto.roles".into(), Change::Json(json!(ticks))));
        }
        Ok(changes)
    }

    /// The name that the role gives up, if it gets another.
    pub fn renames(&self) -> Option<&str> {
        self.old_name.as_deref().filter(|old| *old != self.name)
    }

    fn applied_to(&self, roles: &Roles) -> Result<Roles, RoleProblem> {
        let is_new_name = self.old_name.as_ref() != Some(&self.name);
        if is_new_name && roles.all().iter().any(|role| role.name == self.name) {
            return Err(RoleProblem::Duplicate(self.name.clone()));
        }
        let mut table = roles.0.clone();
        table.retain(|name, _| Some(name) != self.old_name.as_ref());
        table.extend(self.settings.clone().map(|it| (self.name.clone(), it)));
        Roles::try_from(table)
    }
}
