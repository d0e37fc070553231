//! What a run's record says of the terms that were its agent's alone.

use dsh_agent::Agent;
use dsh_evidence::record::Run;
use dsh_evidence::{PriceSource, price_list};

use super::Runner;

impl Runner {
    /// Notes the paths that only this agent was allowed, and where its price came from.
    /// `is_metered` says that the cost was worked out from its tokens.
    pub(super) fn note_terms(&self, run: &mut Run, agent: &dyn Agent, is_metered: bool) {
        if let Some((confinement, own)) = run.confinement.as_mut().zip(agent.definition()) {
            confinement.allow_read.extend_from_slice(&own.allow_read);
            confinement.allow_write.extend_from_slice(&own.allow_write);
        }
        let price = agent
            .route()
            .or_else(|| run.model.clone())
            .and_then(|route| self.engine.prices.get(&route));
        run.price_source = run.metrics.cost_usd.map(|_| match price {
            _ if !is_metered => PriceSource::Agent,
            Some(price) if price.is_listed => PriceSource::List {
                name: price_list::name().to_owned(),
            },
            _ => PriceSource::Settings,
        });
    }
}
