use dsh_consult::tools::{self, Call, EXPERT, PANEL};
use serde_json::{Value, json};

use crate::support::{Bench, review, settings};

async fn call(bench: &Bench, tool: &str, arguments: Value) -> Value {
    Call::new(tool, arguments)
        .run(&bench.consultant(), &bench.caller())
        .await
        .result
}

#[tokio::test]
async fn bad_arguments_are_ordinary_results() {
    let bench = Bench::new(json!({ "agent": "cmd:false", "max_panel_roles": 2 }));
    let asking =
        |name: &str, value: Value| json!({ "role": "advisor", "question": "q", name: value });
    for (tool, arguments, cause) in [
        (EXPERT, json!("advisor"), "JSON object"),
        (EXPERT, json!({ "question": "q" }), "`role`"),
        (EXPERT, json!({ "role": "advisor" }), "question"),
        (EXPERT, asking("question", json!(" ")), "blank"),
        (
            EXPERT,
            asking("role", json!("nobody")),
            "choose from advisor",
        ),
        (EXPERT, asking("effort", json!("ultra")), "effort"),
        (
            EXPERT,
            asking("model", json!("--add-dir")),
            "not the name of a model",
        ),
        (
            EXPERT,
            asking("brief", json!({ "objective": 1 })),
            "brief/objective",
        ),
        (EXPERT, asking("agent", json!("cmd:id")), "agent"),
        (
            PANEL,
            json!({ "roles": "advisor", "question": "q" }),
            "list",
        ),
        (
            PANEL,
            json!({ "roles": [], "question": "q" }),
            "at least one",
        ),
        (
            PANEL,
            json!({ "roles": ["advisor", "reviewer", "designer"], "question": "q" }),
            "at most 2",
        ),
    ] {
        let result = call(&bench, tool, arguments).await;
        assert!(
            result["ok"] == false && result["failure"] == "invalid-request",
            "{result}"
        );
        assert!(
            result["error"].as_str().unwrap().contains(cause),
            "{result}"
        );
    }
}

#[tokio::test]
async fn a_result_holds_the_experts_words_once() {
    let bench = Bench::new(json!({ "agent": "cmd:cat ~/answer" }));
    std::fs::write(
        bench.user.path().join("answer"),
        review("revise", &["a.txt:1"]).to_string(),
    )
    .unwrap();
    // Models write null or "" for what they mean to leave out.
    let sloppy = json!({ "role": "reviewer", "question": "q", "effort": "", "model": null, "brief": { "unknowns": null } });
    let single = call(&bench, EXPERT, sloppy).await;
    let panel = call(
        &bench,
        PANEL,
        json!({ "roles": ["reviewer", "Reviewer", "advisor"], "question": "q" }),
    )
    .await;

    let fields =
        |result: &Value| Vec::from_iter(result.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(fields(&single), "ok role answer envelope meta guidance");
    assert_eq!(single.to_string().matches("In brief.").count(), 1);
    assert_eq!(single["envelope"]["findings"][0]["located"], "found");
    assert_eq!(fields(&panel), "ok answers agreement guidance");
    let members = Vec::from_iter(panel["answers"].as_array().unwrap().iter().map(fields));
    assert_eq!(
        members,
        [
            "ok role answer envelope meta",
            "ok role error failure raw meta"
        ]
    );
}

#[test]
fn only_enabled_roles_are_offered() {
    let [expert, ..] = tools::definitions(&settings(
        json!({ "roles": { "designer": { "enabled": false }, "安全": {} } }),
    ));
    assert_eq!(
        expert.parameters["properties"]["role"]["enum"],
        json!(["advisor", "reviewer", "安全"])
    );
}

#[tokio::test]
async fn a_card_words_errors_and_warnings_in_both_languages_without_settings_keys() {
    let agent = format!("cmd:echo '{}'", review("pass", &[]));
    let bench = Bench::new(json!({ "agent": agent, "max_panel_roles": 1 }));
    let (consultant, caller) = (bench.consultant(), bench.caller());
    let too_many = json!({ "roles": ["advisor", "reviewer"], "question": "q" });
    let of_nothing = json!({ "role": "reviewer", "question": "q" });

    let refused = Call::new(PANEL, too_many).run(&consultant, &caller).await;
    let warned = Call::new(EXPERT, of_nothing)
        .run(&consultant, &caller)
        .await;

    let words = &json!(refused.card)["answers"][0]["page_words"][0];
    assert_eq!(words["text"], refused.result["error"]);
    assert!(words["text"].to_string().contains("max_panel_roles"));
    assert!(words["en"].to_string().contains("“Members of a panel”"));
    assert!(words["zh"].to_string().contains("“专家组人数”"));
    let answer = &warned.card.answers[0];
    let words = answer.page_words.as_ref().unwrap();
    let texts: Vec<_> = words.iter().map(|it| it.text.clone()).collect();
    assert_eq!(texts, answer.meta.warnings);
    assert_eq!(words[0].en, "The reviewer got no diff: nothing has changed");
    assert_eq!(
        words[1].zh,
        "这个命令没有受到限制：你能读写的，它都能读写。"
    );
    assert!(warned.result.get("page_words").is_none());
}
