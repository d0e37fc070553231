use dsh_agent::{LabelledSpec, Route, Spec, SpecError, assign_labels};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn route(provider: &str, model: &str, effort: Option<&str>) -> Spec {
    Spec::Route(Route {
        provider: provider.into(),
        model: model.into(),
        effort: effort.map(Into::into),
    })
}

#[test]
fn every_form_is_read_and_written_back() {
    let some = |text: &str| Some(text.to_owned());
    for (text, label, spec) in [
        ("local/m1", None, route("local", "m1", None)),
        ("opencode/m1", None, route("opencode", "m1", None)),
        (
            "opencode:local/m1",
            None,
            Spec::Known {
                agent: dsh_agent::KnownAgent::Opencode,
                model: some("local/m1"),
            },
        ),
        (
            "g=acp[opus[1m]]:A=b goose acp",
            some("g"),
            Spec::Acp {
                command: "A=b goose acp".into(),
                model: some("opus[1m]"),
            },
        ),
        (
            "gpt-5.5=router/openai/x:free@high",
            some("gpt-5.5"),
            route("router", "openai/x:free", Some("high")),
        ),
        (
            "vertex/claude@20260101",
            None,
            route("vertex", "claude@20260101", None),
        ),
        ("claude/@cf/x", None, route("claude", "@cf/x", None)),
        (
            "快=preset:minimal",
            some("快"),
            Spec::Preset("minimal".into()),
        ),
        (
            "plugin:@scope/name@next",
            None,
            Spec::Plugin("@scope/name@next".into()),
        ),
        (
            "patch:my dir/a=b.yml",
            None,
            Spec::Patch("my dir/a=b.yml".into()),
        ),
        (
            "set:advisor.route=p/m",
            None,
            Spec::Set {
                key: "advisor.route".into(),
                value: "p/m".into(),
            },
        ),
        (
            "claude",
            None,
            Spec::Claude {
                model: None,
                effort: None,
            },
        ),
        (
            "claude@max",
            None,
            Spec::Claude {
                model: None,
                effort: some("max"),
            },
        ),
        (
            "x=codex:gpt-5.5@low",
            some("x"),
            Spec::Codex {
                model: some("gpt-5.5"),
                effort: some("low"),
            },
        ),
        (
            "cmd:A=1 ./run me@home",
            None,
            Spec::Command("A=1 ./run me@home".into()),
        ),
    ] {
        let parsed: LabelledSpec = text.parse().unwrap();
        assert_eq!(parsed, LabelledSpec { label, spec });
        assert_eq!(serde_json::to_value(&parsed).unwrap(), text);
    }
}

#[test]
fn a_name_that_nobody_defined_is_refused_with_the_forms() {
    let spec = "deepseek-flash".parse().unwrap();
    let refusal = dsh_agent::Definition::find(&spec, &Default::default()).unwrap_err();
    assert!(refusal.is_unknown() && refusal.to_string().contains("PROVIDER/MODEL"));
}

#[test]
fn malformed_text_is_refused_with_the_form_to_use() {
    for (text, advice) in [
        ("deepseek-v3.2", "PROVIDER/MODEL"),
        ("local/", "PROVIDER/MODEL"),
        ("local/m1@", "PROVIDER/MODEL"),
        ("a=", "cmd:COMMAND"),
        ("cmd: ", "cmd:COMMAND"),
        ("set:advisor.mode", "set:KEY=VALUE"),
        ("claude:--help", "claude[:MODEL]"),
        ("..=claude", "not a label"),
        ("=claude", "not a label"),
    ] {
        let error = text.parse::<LabelledSpec>().unwrap_err().to_string();
        assert!(error.contains(advice), "{text}: {error}");
    }
}

#[test]
fn default_labels_follow_position_and_avoid_chosen_ones() {
    let labels = |texts: &[&str]| {
        let agents = assign_labels(texts.iter().map(|text| text.parse().unwrap()).collect())?;
        Ok(agents
            .into_iter()
            .map(|(label, _)| label)
            .collect::<Vec<_>>()
            .join(" "))
    };
    assert_eq!(labels(&["p/m", "fast=p/m", "p/m"]), Ok("a fast c".into()));
    assert_eq!(labels(&["p/m", "A=p/m", "p/m"]), Ok("b A c".into()));
    assert_eq!(
        labels(&["x=p/m", "X=p/m"]),
        Err(SpecError::DuplicateLabel("X".into()))
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_accepted_survives_being_stored(text in "(é=)?(claude|Codex|cmd|set|patch|p)[:/@][aZé1:/@= .-]{0,8}") {
        if let Ok(parsed) = text.parse::<LabelledSpec>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }
}
