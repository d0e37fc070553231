//! The libraries' settings, joined as `config.toml` holds them for every frontend.

mod live;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use dsh_agent::{AgentSettings, Definition, Environment, NotReady};
use dsh_compare::CompareSettings;
use dsh_consult::ConsultSettings;
use dsh_evidence::settings::{Change, SettingsError, SettingsFile, Version};
use dsh_evidence::{Home, Price, Prices, price_list};
use dsh_words::{ArmFact, Language, Message, SettingFact};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::live::LiveSettings;

/// Why changes are refused, by key. The empty key is for a fault in their combination.
pub type Refusals = BTreeMap<String, String>;

/// The content of `config.toml`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The file's format.
    pub version: Version,
    /// The escalation advisor.
    pub advisor: dsh_advisor::consult::AdvisorSettings,
    /// The agents that bare names stand for.
    pub agents: BTreeMap<String, Definition>,
    /// Rounds and trials.
    pub compare: CompareSettings,
    /// Expert consultations.
    pub consult: ConsultSettings,
    /// What a host's model may do through `dshx mcp serve`.
    pub mcp: crate::mcp::McpSettings,
    /// Where the agents' programs are.
    pub programs: AgentSettings,
    /// US dollars per million tokens, by route. They win over the list that dshx ships.
    pub prices: Prices,
}

impl Settings {
    /// The settings file of `home`.
    pub fn file(home: &Home) -> SettingsFile<Self> {
        SettingsFile::new(home.config_file())
    }

    /// What is valid, but will not work as its user expects.
    pub fn warnings(&self) -> Vec<Message> {
        let routeless = self.prices.keys().filter(|route| !route.contains('/'));
        let of_prices =
            routeless.map(|name| SettingFact::PriceWithoutRoute { name: name.clone() }.into());
        let incomplete = self.incomplete_prices().into_iter();
        let incomplete = incomplete.map(|(route, _)| SettingFact::IncompletePrice { route }.into());
        [
            self.advisor.warnings(&self.prices_in_force()),
            self.agent_warnings(),
            self.compare.warnings(),
            self.consult.warnings(),
            of_prices.chain(incomplete).collect(),
        ]
        .concat()
    }

    fn agent_warnings(&self) -> Vec<Message> {
        let mut warnings = Vec::new();
        for (name, definition) in &self.agents {
            warnings.extend(definition.fault(name));
            if definition.holds_secret() {
                let (name, cause) = (name.clone(), ArmFact::SecretWrittenOut.into());
                warnings.push(ArmFact::InAgent { name, cause }.into());
            }
        }
        let roles = self.consult.roles.all();
        let of_roles = roles.iter().filter_map(|role| role.settings.agent.as_ref());
        for expert in of_roles.chain([&self.consult.agent]) {
            let refusal = Definition::find(expert, &self.agents).err();
            warnings.extend(refusal.filter(NotReady::is_unknown).map(|it| it.message()));
        }
        warnings
    }

    fn prices_in_force(&self) -> Prices {
        let listed = dsh_agent::listed_prices(&Environment::current());
        price_list::under(&self.prices, listed)
    }

    /// The routes whose prices give no cost, each with the rate that it lacks.
    fn incomplete_prices(&self) -> Vec<(String, &'static str)> {
        let lack = |(route, price): (String, Price)| {
            let is_begun = route.contains('/') && price != Price::default();
            let rate = price.input.map_or("input", |_| "output");
            (is_begun && !price.is_complete()).then_some((route, rate))
        };
        self.prices_in_force()
            .into_iter()
            .filter_map(lack)
            .collect()
    }

    /// A page saves a route's rates together, so half a price there is a mistake.
    fn price_refusals(&self, before: &Prices, language: Language) -> Refusals {
        let incomplete = self.incomplete_prices().into_iter();
        incomplete
            .filter(|(route, _)| self.prices.get(route) != before.get(route))
            .map(|(route, rate)| {
                let key = format!("prices.{}.{rate}", json!(route));
                let reason = Message::from(SettingFact::PriceNeedsBoth);
                (key, reason.on_page(language))
            })
            .collect()
    }

    /// Why a settings page cannot make `changes` to `file`; empty if it can.
    pub fn refusals(
        file: &SettingsFile<Self>,
        changes: &[(String, Change)],
        language: Language,
    ) -> Refusals {
        let reason = |error| match error {
            SettingsError::Value { reason, .. } => reason.on_page(language),
            other => other.message().on_page(language),
        };
        let together = match file.load_with(changes) {
            Ok(after) => {
                return after.price_refusals(&file.load().unwrap_or_default().prices, language);
            }
            Err(error) => reason(error),
        };
        let alone = changes
            .chunks(1)
            .filter_map(|one| Some((one[0].0.clone(), reason(file.load_with(one).err()?))));
        let alone: Refusals = alone.collect();
        if alone.is_empty() {
            [(String::new(), together)].into()
        } else {
            alone
        }
    }
}
