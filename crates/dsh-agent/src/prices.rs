//! Which routes the shipped list prices.
//!
//! A provider is known by the host that it calls, as the user may give any server any name. Claude
//! Code is left out: it counts its own cost.

use dsh_evidence::{Prices, price_list};

use crate::Environment;
use crate::codex::Codex;
use crate::dsh::UserSetup;
use crate::vendor::Launch;

/// The providers whose address DSH knows without being told.
const BUILT_IN: [(&str, &str); 11] = [
    ("anthropic", "api.anthropic.com"),
    ("cerebras", "api.cerebras.ai"),
    ("deepseek", "api.deepseek.com"),
    ("deepseek-official", "api.deepseek.com"),
    ("google", "generativelanguage.googleapis.com"),
    ("groq", "api.groq.com"),
    ("minimax", "api.minimax.io"),
    ("mistral", "api.mistral.ai"),
    ("moonshotai", "api.moonshot.ai"),
    ("openai", "api.openai.com"),
    ("xai", "api.x.ai"),
];

/// The list prices of the routes that this user's DSH and Codex can reach.
pub fn listed_prices(environment: &Environment) -> Prices {
    let mut hosts = Vec::new();
    // Settings that cannot be read are refused where an agent is prepared.
    if let Ok(user) = UserSetup::read(environment) {
        for (provider, address) in user.addresses() {
            let built_in = BUILT_IN.iter().find(|(name, _)| *name == provider);
            let host = address.map(host_of).or(built_in.map(|(_, host)| *host));
            hosts.extend(host.map(|host| (provider.to_owned(), host.to_owned())));
        }
    }
    let codex = Codex::new(Launch {
        program: None,
        environment: environment.clone(),
        model: None,
        effort: None,
        remembers_probes: false,
    });
    hosts.push(("codex".to_owned(), host_of(codex.address()).to_owned()));
    let of_provider = |(provider, host): &(String, String)| {
        let models = price_list::at_host(host);
        models
            .map(|(model, price)| (format!("{provider}/{model}"), price))
            .collect::<Vec<_>>()
    };
    hosts.iter().flat_map(of_provider).collect()
}

/// Empty for an address without HTTPS, which is no vendor's.
fn host_of(address: &str) -> &str {
    let rest = address.trim().strip_prefix("https://").unwrap_or_default();
    rest.split('/').next().unwrap_or_default()
}
