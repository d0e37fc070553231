//! Files of version 1, which every later release must still read. Never regenerate them.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::stage::Stage;

fn restored() -> Stage {
    let stage = Stage::new(json!({}), []);
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/advisor/consult/v1");
    for kind in ["agents", "budget", "history", "policy"] {
        let folder = stage.repo.beside("state").join(kind);
        fs::create_dir_all(&folder).unwrap();
        fs::copy(
            frozen.join(format!("{kind}.json")),
            folder.join("main.json"),
        )
        .unwrap();
    }
    stage
}

#[tokio::test]
async fn version_1_gives_back_policy_budget_history_and_score() {
    let stage = restored();
    let status = stage.status();
    for (field, value) in [
        ("/timeout/value", json!("1m 30s")),
        ("/policy/main/completion", json!(true)),
        ("/policy/waits/continuous", json!("block")),
        ("/policy/coverage/max_depth", json!(1)),
        ("/consultations", json!(1)),
        ("/cost_usd", json!(0.01)),
        ("/runs/0/verdict/summary", json!("Look at a.txt.")),
        ("/runs/0/reasons/0/steps", json!([1, 2, 3])),
        ("/obligations/0/state", json!("failing")),
        ("/score", json!(2)),
    ] {
        assert_eq!(status.pointer(field), Some(&value), "{field}");
    }
    // The stored agent has edited this file since its first alarm was answered.
    stage.repo.write("a.txt", "edited\n");
    assert!(
        stage.fail().await.is_some(),
        "the third lap, after two stored ones"
    );
    assert_eq!(stage.given()[0].tools, ["glob", "read", "read_image"]);
}

#[tokio::test]
async fn a_policy_or_budget_that_cannot_be_read_is_named_and_spends_nothing() {
    for (kind, text) in [("policy", r#"{"version":99,"data":{}}"#), ("budget", "{")] {
        let stage = restored();
        fs::write(stage.repo.beside(format!("state/{kind}/main.json")), text).unwrap();
        assert_eq!(stage.ask(json!({})).await["status"], "unavailable");
        assert!(
            stage
                .command("advisor")
                .await
                .unwrap_err()
                .contains("main.json")
        );
        assert!(stage.given().is_empty());
    }
}
