//! `dshx report SESSION SESSION`, on logs that real DSH wrote.

use std::fs;

use dshx_testkit::shared;
use serde_json::{Value, json};

use super::{Desk, TEXT_FORMATS, every_format};

/// A desk with plain copies of two logs, as `a.jsonl` and `b.jsonl`, each row changed by `edit`.
fn desk_with(logs: [&str; 2], edit: impl Fn(&mut Value)) -> Option<Desk> {
    let desk = Desk::new();
    for (log, copy) in logs.into_iter().zip(["a.jsonl", "b.jsonl"]) {
        let folder = shared(format!("data/sessions/v4/{log}"))?;
        let session = fs::read_dir(folder).unwrap().next().unwrap().unwrap();
        let packed = fs::read(session.path().join("session.v4.jsonl.zstd")).unwrap();
        let text = String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap();
        let rows = text.lines().map(|line| {
            let mut row = serde_json::from_str(line).unwrap();
            edit(&mut row);
            format!("{row}\n")
        });
        fs::write(desk.path(copy), rows.collect::<String>()).unwrap();
    }
    Some(desk)
}

#[test]
fn two_sessions_have_the_figures_of_inspect_and_no_pause_between_turns() {
    let an_hour_later = |row: &mut Value| {
        if row["data"]["turn"] == 2 {
            row["time"] = json!(row["time"].as_u64().unwrap() + 3_600_000);
        }
    };
    let Some(desk) = desk_with(["success", "two-turns"], an_hour_later) else {
        return;
    };

    desk.dshx(&format!("report a.jsonl b.jsonl {}", every_format()))
        .exits(0);

    let report = desk.json("r.json");
    let inspected = desk.dshx("inspect a.jsonl b.jsonl --json").exits(0).json();
    for side in ["baseline", "candidate"] {
        let run = &report["data"][side]["run"];
        assert_eq!(run["metrics"], inspected[side]["total"]);
        assert_eq!(run["changes"], inspected[side]["changes"]);
        let last = run["timeline"].as_array().unwrap().last().unwrap();
        assert!(last["end_ms"].as_u64() < Some(60_000), "{last}");
    }
    assert!(desk.read("r.html").contains("through the shell"));
    for caveat in ["later prompts differ", "have no check"] {
        assert!(desk.read("r.svg").contains(caveat), "{caveat}");
    }
    desk.dshx("report r.json -o again.html").exits(0);
    assert_eq!(desk.read("again.html"), desk.read("r.html"));
    desk.dshx("report a.jsonl -o r.html")
        .exits(2)
        .notes("a report compares two");
}

#[test]
fn a_follow_up_on_a_model_that_refuses_the_key_is_told_and_spoils_nothing() {
    let Some(desk) = desk_with(["bash-loop", "two-turns"], |_| {}) else {
        return;
    };
    let content = [json!({ "type": "text", "text": "And the docs" })];
    let config = json!({ "provider": "p", "model": "keyless" });
    let error = json!({ "code": "AUTH", "message": r#"401 {"error":{"message":"Bad key"}}"# });
    let rows = [
        ("turn/start", json!({ "turn": 3 })),
        (
            "user/message",
            json!({ "content": content, "source": { "kind": "user" } }),
        ),
        ("request/header", json!({ "header": { "config": config } })),
        (
            "turn/end",
            json!({ "reason": { "kind": "error", "error": error } }),
        ),
    ];
    let rows = rows.map(|(kind, data)| format!("{}\n", json!({ "type": kind, "data": data })));
    fs::write(desk.path("b.jsonl"), desk.read("b.jsonl") + &rows.concat()).unwrap();

    desk.dshx(&format!("report a.jsonl b.jsonl {}", every_format()))
        .exits(0);

    let page = desk.read("r.html");
    for shown in [
        "B had 3 prompts",
        "B: prompt 3 failed: 401 Bad key",
        "And the docs",
        "Changes unknown",
    ] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("Could not run"));
    let run = &desk.json("r.json")["data"]["candidate"]["run"];
    assert_eq!(run["outcome"], "completed");
    assert!(!run["agent"].as_str().unwrap().contains("keyless"));
    desk.dshx("inspect b.jsonl")
        .prints("its last turn failed: 401 Bad key");
}

#[test]
fn a_title_that_dsh_cut_and_a_repeat_in_the_reply_show_no_part_of_a_password() {
    let prompt = "Fix it. DB at postgres://app:Fak3Pw99x@db.example.test/shop";
    let leak = |row: &mut Value| match row["type"].as_str() {
        Some("session/title") => row["data"]["title"] = json!(prompt[..36]),
        Some("user/message") => {
            row["data"]["content"] = json!([{ "type": "text", "text": prompt }])
        }
        Some("tool/call") => row["data"]["arguments"] = json!(r#"{"command":"try Fak3Pw99x"}"#),
        _ => {}
    };
    let Some(desk) = desk_with(["success", "bash-loop"], leak) else {
        return;
    };

    desk.dshx(&format!("report a.jsonl b.jsonl {}", every_format()))
        .exits(0);

    let title = &desk.json("r.json")["data"]["baseline"]["title"];
    assert_eq!(title, "Fix it. DB at postgres://[REDACTED:credential_url]");
    for format in TEXT_FORMATS {
        assert!(
            !desk.read(&format!("r.{format}")).contains("Fak3"),
            "{format}"
        );
    }
    assert!(
        !desk
            .dshx("inspect a.jsonl")
            .exits(0)
            .stdout
            .contains("Fak3")
    );
}

#[test]
fn secrets_in_a_tool_call_are_masked_whether_escaped_or_cut() {
    let key = "sk-Zq81LmPw03XcVb72NaTy45RkUe96HsJd";
    let short = format!("export DEEPSEEK_API_KEY=\"plum7orchard9\"\n{key}\nls\t/home/ada/app");
    let long = format!("{} {key} {}", "x".repeat(960), "y".repeat(3000));
    let leak = |row: &mut Value| {
        if row["type"] == "tool/call" {
            let command = [&short, &long][usize::from(row["data"]["step"] == 1)];
            row["data"]["arguments"] = json!(json!({ "command": command }).to_string());
        }
    };
    let Some(desk) = desk_with(["success", "bash-loop"], leak) else {
        return;
    };

    desk.dshx(&format!("report a.jsonl b.jsonl {}", every_format()))
        .exits(0);

    for format in TEXT_FORMATS {
        let text = desk.read(&format!("r.{format}"));
        for secret in ["plum7orchard9", &key[..8], "/home/ada"] {
            assert!(!text.contains(secret), "{secret} is in the {format}");
        }
    }
    let counts = &desk.json("r.json")["redaction"]["counts"];
    for kind in ["named_credential", "secret_key", "home_path"] {
        assert!(counts[kind].as_u64() > Some(0), "{counts}");
    }
}
