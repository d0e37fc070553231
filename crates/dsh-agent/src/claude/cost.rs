//! Whose count of the cost holds. Claude Code prices every model as one of Anthropic's, so where
//! the user has a price, its count and its cap are not used, and the caller prices the events.

use dsh_evidence::Prices;

use crate::Environment;

const PROVIDER: &str = "claude/";

#[derive(Clone, Default)]
pub(crate) struct Pricing {
    /// The models that the user has priced.
    priced: Vec<String>,
    /// The model that was asked for, by each of its names.
    asked: Vec<String>,
}

impl Pricing {
    pub fn new(prices: &Prices, asked: Option<&str>) -> Self {
        let complete = prices.iter().filter(|(_, price)| price.is_complete());
        let models = complete.filter_map(|(route, _)| route.strip_prefix(PROVIDER));
        let mut pricing = Self {
            priced: models.map(str::to_owned).collect(),
            asked: Vec::new(),
        };
        pricing.ask_for(asked.unwrap_or("default"));
        pricing
    }

    /// Notes a name of the model. A suffix such as `[1m]` only sets its context window.
    pub fn ask_for(&mut self, model: &str) {
        let plain = model.split('[').next().unwrap_or(model);
        self.asked.splice(0..0, [model, plain].map(str::to_owned));
    }

    /// The route of a reply: by the first of the model's names that has a price.
    pub fn route(&self, answered: &str) -> String {
        let mut names = [answered]
            .into_iter()
            .chain(self.asked.iter().map(String::as_str));
        let priced = names.find(|name| self.has(name));
        format!("{PROVIDER}{}", priced.unwrap_or(answered))
    }

    pub fn is_priced(&self, route: &str) -> bool {
        route
            .strip_prefix(PROVIDER)
            .is_some_and(|model| self.has(model))
    }

    /// Whether the model that answers may have a price. An alias or a gateway decides which that is.
    pub fn may_apply(&self, environment: &Environment) -> bool {
        let is_decided_elsewhere = environment.get("ANTHROPIC_BASE_URL").is_some()
            || self.asked.iter().all(|name| !name.contains("claude"));
        self.asked.iter().any(|name| self.has(name))
            || is_decided_elsewhere && !self.priced.is_empty()
    }

    fn has(&self, model: &str) -> bool {
        self.priced.iter().any(|priced| priced == model)
    }
}
