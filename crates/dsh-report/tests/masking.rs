//! What a report masks.

use dsh_evidence::record::{Round, Run};
use dsh_evidence::redact::Redactor;
use dsh_report::Report;

const MASK: &str = "[REDACTED:known_secret]";

#[test]
fn a_value_that_is_masked_once_is_masked_in_the_whole_report() {
    let (mut round, mut run) = (Round::default(), Run::default());
    round.prompt = "Use postgres://app:Fak3Pw99@db/shop, or PGPASSWORD=postgres".into();
    run.reply = "Fak3Pw99 opened the postgres pool".into();
    run.changes.diff = "+connect(\"app\", \"db\", \"Fak3Pw99\")".into();
    round.candidates.push(run);

    let report = Report::of_round(round, &Redactor::exact()).unwrap();

    let json = serde_json::to_string(&report).unwrap();
    assert!(!json.contains("Fak3"), "{json}");
    assert!(json.contains(&format!("{MASK} opened the postgres pool")));
    assert_eq!(report.redaction().total, 4);
    let again = Report::from_json(json.as_bytes(), &Redactor::exact()).unwrap();
    assert_eq!(again, report);
}
