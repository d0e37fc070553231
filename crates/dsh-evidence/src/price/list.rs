//! A dated snapshot of the vendors' list prices, from Pydantic's genai-prices (MIT).
//!
//! It goes by the host that serves a model. `cargo xtask prices` writes it anew.

use super::{Price, Prices};

const TABLE: &str = include_str!("list.tsv");

/// The table that it was taken from, and the day, such as `genai-prices 0.4.2, 2026-12-31`.
pub fn name() -> &'static str {
    let first = TABLE.lines().next().unwrap_or_default();
    first.trim_start_matches("# ")
}

/// The prices of the models at this host, such as `api.openai.com`, by their ids.
pub fn at_host(host: &str) -> impl Iterator<Item = (&'static str, Price)> {
    TABLE.lines().filter_map(move |line| {
        let mut cells = line.strip_prefix(host)?.strip_prefix('\t')?.split('\t');
        let model = cells.next()?;
        let mut usd = || cells.next()?.parse().ok();
        let price = Price {
            input: usd(),
            cached: usd(),
            cache_write: usd(),
            output: usd(),
            is_listed: true,
        };
        Some((model, price))
    })
}

/// The user's prices, and `listed` ones for the other routes. A price of the user's that lacks its
/// input or output rate is completed from the list.
pub fn under(own: &Prices, mut listed: Prices) -> Prices {
    for (route, own) in own {
        let price = match listed.get(route).filter(|_| !own.is_complete()) {
            Some(rest) => Price {
                input: own.input.or(rest.input),
                cached: own.cached.or(rest.cached),
                cache_write: own.cache_write.or(rest.cache_write),
                output: own.output.or(rest.output),
                is_listed: true,
            },
            None => *own,
        };
        listed.insert(route.clone(), price);
    }
    listed
}
