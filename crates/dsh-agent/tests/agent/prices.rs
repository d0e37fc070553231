//! Which routes get a price from the shipped list.

use std::fs;

use dsh_agent::{Environment, listed_prices};
use dsh_evidence::{Price, Prices, price_list};

fn listed(providers: &str, codex: &str) -> Prices {
    let home = tempfile::tempdir().unwrap();
    let patch = format!("- id: llm-pi-ai\n  config:\n    providers: {providers}\n");
    fs::write(home.path().join("cordis.patch.yml"), patch).unwrap();
    fs::write(home.path().join("config.toml"), codex).unwrap();
    listed_prices(&Environment::from_iter([
        ("DSH_HOME", home.path()),
        ("CODEX_HOME", home.path()),
    ]))
}

#[test]
fn a_provider_is_priced_by_where_it_leads_and_not_by_its_name() {
    let providers = "{openai: {baseURL: 'http://127.0.0.1:8000/v1'}, work: {baseURL: 'https://api.openai.com/v1'}, \
        near: {baseURL: 'https://api.openai.com.example.com'}, anthropic: {apiKeyEnv: KEY}}";
    let prices = listed(providers, "");
    let has = |provider: &str| {
        prices
            .keys()
            .any(|route| route.starts_with(&format!("{provider}/")))
    };

    assert_eq!(["openai", "near", "claude"].map(has), [false; 3]);
    assert_eq!(
        ["work", "anthropic", "codex", "deepseek-official"].map(has),
        [true; 4]
    );
    assert!(
        prices
            .values()
            .all(|price| price.is_listed && price.is_complete())
    );

    let gateway =
        "model_provider = 'own'\n[model_providers.own]\nbase_url = 'http://127.0.0.1:8000'";
    assert!(
        !listed("{}", gateway)
            .keys()
            .any(|route| route.starts_with("codex/"))
    );
}

#[test]
fn the_users_own_price_wins() {
    let (route, mut own) = ("deepseek-official/deepseek-flash", Price::default());
    let under = |own| price_list::under(&[(route.into(), own)].into(), listed("{}", ""))[route];
    own.input = Some(7.0);
    assert!(under(own).input == Some(7.0) && under(own).is_complete());
    own.output = Some(9.0);
    assert_eq!(under(own), own);
}
