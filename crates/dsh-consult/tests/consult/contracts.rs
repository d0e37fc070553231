use dsh_consult::answer::{OutputKind, Severity, Verdict};
use dsh_consult::contract::Violation;
use serde_json::{Value, json};

use crate::support::review;

fn problem(answer: &Value) -> String {
    OutputKind::Reviewer
        .parse(&answer.to_string())
        .unwrap_err()
        .to_string()
}

fn with(mut answer: Value, field: &str, value: Value) -> Value {
    answer[field] = value;
    answer
}

#[test]
fn each_broken_rule_is_named() {
    let pass = || review("pass", &[]);
    assert!(problem(&review("pass", &["a.txt"])).contains("allows no findings"));
    assert!(problem(&review("revise", &[])).contains("at least one finding"));
    assert!(problem(&review("uncertain", &[])).contains("unknowns"));
    assert!(problem(&review("fine", &[])).starts_with("verdict:"));
    assert!(problem(&with(pass(), "summary", json!(""))).starts_with("summary:"));
    assert!(problem(&with(pass(), "summary", json!(" \n"))).contains("blank"));
    assert!(problem(&with(pass(), "extra", json!(1))).contains("extra"));
    assert!(problem(&json!({ "verdict": "pass" })).contains("checked_scope"));

    let mut vouching = review("revise", &["nowhere.rs:1"]);
    vouching["findings"][0]["located"] = json!("found");
    assert!(problem(&vouching).contains("located"));
}

#[test]
fn old_nits_and_confidences_are_still_read() {
    let mut old = review("revise", &["a.txt"]);
    old["findings"][0]["severity"] = json!("nit");
    old["findings"][0]["confidence"] = json!(0.4);
    let envelope = OutputKind::Reviewer.parse(&old.to_string()).unwrap();
    assert_eq!(envelope.findings()[0].severity, Severity::Low);
}

#[test]
fn a_quoted_verdict_does_not_stand_in_for_the_answer() {
    let (quoted, own) = (
        review("pass", &[]),
        review("revise", &["a.txt"]).to_string(),
    );
    let parse = |own: &str| {
        OutputKind::Reviewer.parse(&format!(
            "The file says {quoted} {{sic}}, but:\n```json\n{own}"
        ))
    };
    assert_eq!(parse(&own).unwrap().verdict(), Verdict::Revise);
    assert_eq!(parse(&own[..own.len() - 5]), Err(Violation::NotJson));
    assert!(parse(&own.replace("\"summary\":", "summary:")).is_err());
}

#[test]
fn schemas_suit_the_strict_mode_of_both_vendors() {
    fn check(schema: &Value) {
        for key in ["$schema", "$ref", "oneOf", "anyOf", "default"] {
            assert!(schema.get(key).is_none(), "{key} in {schema}");
        }
        if let Some(properties) = schema["properties"].as_object() {
            assert_eq!(schema["additionalProperties"], false);
            assert_eq!(
                schema["required"],
                json!(properties.keys().collect::<Vec<_>>())
            );
            properties.values().for_each(check);
        }
        schema.get("items").into_iter().for_each(check);
    }
    for kind in [
        OutputKind::Advisor,
        OutputKind::Reviewer,
        OutputKind::Designer,
        OutputKind::General,
    ] {
        assert_eq!(
            kind.schema()["properties"]["verdict"]["enum"],
            json!(["pass", "revise", "uncertain"])
        );
        check(&kind.schema());
    }
}
