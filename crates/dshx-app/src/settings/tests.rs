use serde_json::Value;

use super::*;

fn refusals(saved: &str, typed: &[(&str, &str)]) -> Refusals {
    let folder = tempfile::tempdir().unwrap();
    let file = SettingsFile::new(folder.path().join("config.toml"));
    std::fs::write(file.path(), saved).unwrap();
    let change = |(key, text): &(&str, &str)| (key.to_string(), Change::Text(text.to_string()));
    let changes = Vec::from_iter(typed.iter().map(change));
    Settings::refusals(&file, &changes, Language::Chinese)
}

/// The keys of the settings that take a number.
fn numbers(schema: &Value, key: &str) -> Vec<String> {
    let types = schema["type"].to_string();
    if types.contains("integer") || types.contains("number") {
        return vec![key.trim_start_matches('.').to_owned()];
    }
    let fields = schema["properties"].as_object().into_iter().flatten();
    let fields = fields.flat_map(|(name, field)| numbers(field, &format!("{key}.{name}")));
    let entry = schema.get("additionalProperties").into_iter();
    let entries = entry.flat_map(|entry| numbers(entry, &format!("{key}.\"a/b\"")));
    let forms = schema["anyOf"].as_array().into_iter().flatten();
    let forms = forms.flat_map(|form| numbers(form, key));
    fields.chain(entries).chain(forms).collect()
}

#[test]
fn no_number_is_refused_in_the_words_of_a_type() {
    let inline =
        schemars::generate::SchemaSettings::default().with(|it| it.inline_subschemas = true);
    let schema = inline.into_generator().into_root_schema_for::<Settings>();
    let keys = numbers(schema.as_value(), "");
    assert!(keys.len() > 25, "{keys:?}");

    for key in keys.iter().filter(|key| *key != "version") {
        let texts = ["-1", "0", "99999999999", "nan"];
        let reasons = texts.map(|text| refusals("", &[(key, text)]).into_values().next());
        assert!(reasons[0].is_some(), "{key} takes -1");
        for reason in reasons.iter().flatten() {
            assert!(reason.ends_with('。'), "{key}: {reason}");
        }
    }
}

#[test]
fn a_number_is_taken_as_people_type_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = SettingsFile::<Settings>::new(folder.path().join("config.toml"));
    for (text, usd) in [(".5", 0.5), ("5.", 5.0), (" 07 ", 7.0), ("０。５", 0.5)] {
        let change = ("advisor.max_cost_usd".into(), Change::Text(text.into()));
        let settings = file.load_with(&[change]).unwrap();
        assert_eq!(settings.advisor.max_cost_usd, Some(usd));
    }
    assert_eq!(refusals("", &[("advisor.max_cost_usd", "1,5")]).len(), 1);
}

#[test]
fn half_a_price_is_refused_at_the_rate_that_it_lacks() {
    let (input, output) = (r#"prices."a/b".input"#, r#"prices."a/b".output"#);
    let keys =
        |saved: &str, typed: &[(&str, &str)]| Vec::from_iter(refusals(saved, typed).into_keys());

    assert_eq!(keys("", &[(input, "1")]), [output]);
    assert_eq!(keys("", &[(r#"prices."a/b".cached"#, "1")]), [input]);
    assert!(keys("", &[(input, "1"), (output, "0")]).is_empty());
    // One that is in the file already keeps nothing else from being saved.
    assert!(keys("prices.'a/b'.input = 1", &[("compare.timeout", "1m")]).is_empty());
}

#[test]
fn half_a_price_and_a_profile_without_a_model_are_warned_of() {
    let settings: Settings = serde_json::from_value(json!({
        "prices": { "a/b": { "input": 1 }, "a/empty": {} },
        "advisor": { "profiles": { "basic": {}, "deep": { "route": "a/b" } } },
    }))
    .unwrap();

    let [profile, price] = &settings.warnings()[..] else {
        panic!("{:?}", settings.warnings())
    };
    assert!(profile.contains("`basic` has no model"));
    assert!(price.contains("a/b is not used"));
}

#[test]
fn a_mistyped_tool_is_warned_of_and_a_plugins_tool_is_not() {
    let settings: Settings = serde_json::from_value(json!({ "advisor": {
        "tools": ["Read", "grpe", "mcp__docs__search"],
        "blocked_tools": ["web-fetch"],
        "profiles": { "own": { "allowed_tools": ["Bsh"] } },
    } }))
    .unwrap();

    let warnings = settings.warnings();
    let meant = warnings.iter().map(|it| it.rsplit('`').nth(1).unwrap());
    assert_eq!(Vec::from_iter(meant), ["bash", "grep", "web_fetch"]);
}
