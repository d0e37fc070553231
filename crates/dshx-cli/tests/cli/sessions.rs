//! `dshx inspect` and `dshx sessions`.

use std::fs;
use std::path::PathBuf;

use dshx_testkit::{TestHome, shared};
use serde_json::{Value, json};

use crate::support::{Ran, dshx};

fn run(home: &TestHome, args: &[&str]) -> Ran {
    dshx(home, &home.path(), args)
}

#[test]
fn every_recorded_log_gives_its_known_figures() {
    let Some(folder) = shared("data/sessions") else {
        return;
    };
    let home = TestHome::new();
    let read =
        |name| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).unwrap()).unwrap();
    let (expected, timing) = (read("expected.json"), read("timing.json"));
    assert!(expected.as_object().unwrap().len() > 50);
    for (path, figures) in expected.as_object().unwrap() {
        let mut found = dshx(&home, &folder, &["inspect", path, "--json"])
            .exits(0)
            .json();
        for count in found["tokens"].as_object_mut().unwrap().values_mut() {
            *count = count.as_u64().unwrap_or(0).into();
        }
        for (name, value) in figures
            .as_object()
            .into_iter()
            .chain(timing[path].as_object())
            .flatten()
        {
            assert_eq!(found[name], *value, "{name} of {path}");
        }
        assert_eq!(found["warnings"], json!([]), "{path}");
    }
}

#[test]
fn an_export_and_its_folder_have_the_same_subagents() {
    let Some(folder) = shared("data/sessions") else {
        return;
    };
    let home = TestHome::new();
    let [zip, unpacked] = ["export/fork.zip", "v4/fork"].map(|path| {
        dshx(&home, &folder, &["inspect", path, "--json"])
            .exits(0)
            .json()
    });
    assert_eq!(zip["subagents"].as_array().unwrap().len(), 1);
    assert_eq!(zip["total"], unpacked["total"]);
    let newest = dshx(&home, &folder, &["inspect", "v4/two-generations", "--json"]).json();
    assert_eq!(newest["format_version"], 4);
}

/// A format-4 log of one turn: a failing command, an edit, and a new file.
fn log(id: &str, extra_header: Value, output_tokens: u64) -> String {
    let mut header = json!({"type": "session", "version": 4, "id": id, "createdAt": 1000 + output_tokens, "cwd": "/shop"});
    header
        .as_object_mut()
        .unwrap()
        .extend(extra_header.as_object().unwrap().clone());
    let call = |id, name, arguments: Value| {
        (
            "tool/call",
            json!({"callId": id, "name": name, "arguments": arguments.to_string()}),
        )
    };
    let result = |id, text, meta| {
        let message = json!({"source": {"callId": id}, "isError": false, "content": [{"type": "text", "text": text}]});
        ("tool/result", json!({"message": message, "meta": meta}))
    };
    let rows = [
        ("turn/start", json!({"turn": 1})),
        (
            "session/title",
            json!({"title": format!("Title of {id}\u{1b}[2J")}),
        ),
        ("step/start", json!({"turn": 1, "step": 1})),
        (
            "some-plugin/event",
            json!({"message": 7, "content": "of another shape"}),
        ),
        (
            "assistant/message",
            json!({
                "turn": 1, "step": 1,
                "message": {"content": [{"type": "text", "text": "Done"}], "source": {"provider": "local", "model": "m1"}},
                "usage": {"inputTokens": 1000, "cacheReadTokens": 3000, "outputTokens": output_tokens},
            }),
        ),
        call("1", "bash", json!({"command": "false"})),
        result("1", "HALF\n[exit code: 1]", Value::Null),
        call("2", "edit", json!({})),
        result(
            "2",
            "ok",
            json!({"diffs": [{"path": "/shop/a.txt", "oldText": "keep\nold", "newText": "keep\nnew"}]}),
        ),
        call(
            "3",
            "write",
            json!({"file_path": "b.txt", "content": "one\ntwo\n"}),
        ),
        result("3", "<path>/shop/lib/b.txt</path>", json!({"diffs": []})),
        ("turn/end", json!({"reason": {"kind": "completed"}})),
    ];
    let rows = (0..).zip(rows).map(
        |(seq, (kind, data))| json!({"type": kind, "seq": seq, "time": 100 * seq, "data": data}),
    );
    // JavaScript writes half an emoji as a lone surrogate.
    std::iter::once(header)
        .chain(rows)
        .map(|row| format!("{row}\n"))
        .collect::<String>()
        .replace("HALF", r"\ud83d")
}

fn save(home: &TestHome, id: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = format!("sessions/--project-of-{id}--/{id}/session.v4.jsonl");
    home.write(&path, content);
    home.dsh_home().join(path)
}

fn frames(log: &str) -> Vec<Vec<u8>> {
    log.split_inclusive('\n')
        .map(|line| zstd::encode_all(line.as_bytes(), 1).unwrap())
        .collect()
}

#[test]
fn subagents_are_shown_apart_and_priced_in_the_sum() {
    let home = TestHome::new();
    save(&home, "session-root", log("session-root", json!({}), 100));
    save(
        &home,
        "child",
        log(
            "child",
            json!({"origin": "subagent", "parentSession": "session-root"}),
            400,
        ),
    );
    save(
        &home,
        "branch",
        log("branch", json!({"parentSession": "session-root"}), 900),
    );
    assert_eq!(
        run(&home, &["inspect", "roo", "--json"]).json()["cost_usd"],
        Value::Null
    );
    run(
        &home,
        &[
            "config",
            "set",
            "prices.local/m1",
            "{ input = 1000, cached = 100, output = 2000 }",
        ],
    )
    .exits(0);

    let found = run(&home, &["inspect", "roo", "--json"]).exits(0).json();

    assert_eq!(
        found["tokens"],
        json!({"input": 1000, "cached": 3000, "cache_write": null, "output": 100, "reasoning": null})
    );
    assert_eq!(
        [
            &found["command_failures"],
            &found["wall_ms"],
            &found["total"]["tokens"]["output"]
        ],
        [1, 1100, 500]
    );
    assert_eq!(
        [
            &found["cost_usd"],
            &found["subagents"][0]["cost_usd"],
            &found["total"]["cost_usd"]
        ],
        [1.5, 2.1, 3.6]
    );
    assert!(
        !run(&home, &["inspect", "roo"])
            .prints("with subagents")
            .stdout
            .contains('\x1b')
    );
}

#[test]
fn a_log_saved_another_way_gives_the_same_figures() {
    let (home, clean) = (TestHome::new(), log("s", json!({}), 100));
    let inspect = |content: Vec<u8>| {
        run(
            &home,
            &[
                "inspect",
                save(&home, "s", content).to_str().unwrap(),
                "--json",
            ],
        )
        .exits(0)
        .json()
    };
    let expected = inspect(clean.clone().into());

    assert_eq!(
        inspect(format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")).into()),
        expected
    );
    assert_eq!(inspect(frames(&clean).concat()), expected);
    assert_eq!(
        inspect(format!("{clean}{{\"type\":\"turn/sta").into()),
        expected
    );
    assert_eq!(
        inspect([frames(&clean).concat(), frames(&clean)[5][..40].to_vec()].concat()),
        expected
    );
}

#[test]
fn damage_is_located_and_costs_only_its_line() {
    let (home, clean) = (TestHome::new(), log("s", json!({}), 100));
    let mut packed = frames(&clean);
    packed[2][4] = 0xff;
    for content in [
        clean.replace("{\"title\"", "{oops").into_bytes(),
        packed.concat(),
    ] {
        save(&home, "s", content);
        let found = run(&home, &["inspect", "s", "--json"])
            .exits(0)
            .notes("line 3 is damaged")
            .json();
        assert_eq!(
            (&found["tool_calls"], &found["outcome"]),
            (&json!(3), &json!("completed"))
        );
    }
}

#[test]
fn a_newer_foreign_or_oversized_file_is_named() {
    let home = TestHome::new();
    let long_line = zstd::encode_all(
        (log("s", json!({}), 1) + &"x".repeat(33 << 20)).as_bytes(),
        1,
    )
    .unwrap();
    for (content, cause) in [
        (log("s", json!({"version": 5}), 1).into_bytes(), "format 5"),
        (
            b"{\"type\":\"session\",\"version\":3,\"timestamp\":\"2026\"}\n".to_vec(),
            "pi agent",
        ),
        (b"name,age\n".to_vec(), "not a DSH session log"),
        (Vec::new(), "empty"),
        (long_line, "line 14 is longer than the limit"),
    ] {
        run(
            &home,
            &["inspect", save(&home, "s", content).to_str().unwrap()],
        )
        .exits(1)
        .notes(cause);
    }
    run(&home, &["inspect", "nobody"])
        .exits(1)
        .notes("dshx sessions");
}

#[test]
fn two_sessions_show_deltas_and_logged_edits() {
    let home = TestHome::new();
    save(&home, "one", log("one", json!({}), 100));
    save(&home, "two", log("two", json!({}), 150));

    let found = run(&home, &["inspect", "one", "two", "--json"])
        .exits(0)
        .json();

    assert_eq!(
        found["deltas"]["output_tokens"],
        json!({"baseline": 100.0, "candidate": 150.0, "absolute": 50.0, "percent": 50.0})
    );
    assert_eq!(found["deltas"]["cost_usd"]["absolute"], Value::Null);
    assert_eq!(
        ["files", "added", "deleted"].map(|name| &found["baseline"]["changes"][name]),
        [2, 3, 1]
    );
    run(&home, &["inspect", "one", "two"])
        .prints("+50 (+50%)")
        .prints(" keep\n-old\n+new")
        .prints("b/lib/b.txt\n@@ -0,0 +1,2 @@\n+one\n+two")
        .prints("through the shell");
}

#[test]
fn sessions_are_listed_newest_first_and_filtered() {
    let home = TestHome::new();
    save(&home, "old", log("old", json!({"cwd": home.path()}), 1));
    save(&home, "new", log("new", json!({}), 3));
    save(
        &home,
        "child",
        log("child", json!({"origin": "subagent"}), 2),
    );
    save(&home, "broken", "?");
    let ids = |args: &[&str]| {
        let listed = run(&home, &[&["sessions", "--json"], args].concat())
            .exits(0)
            .notes("broken")
            .json();
        listed
            .as_array()
            .unwrap()
            .iter()
            .map(|session| session["id"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    fs::create_dir(home.path().join("empty")).unwrap();

    assert_eq!(ids(&[]), "new child old");
    assert_eq!(ids(&[".dsh", "--no-subagents"]), "new old");
    assert_eq!(ids(&["--grep", "TITLE OF CH"]), "child");
    assert_eq!(ids(&["--since", "1h", "-n", "1"]), "new");
    assert_eq!(ids(&["."]), "old");
    assert_eq!(ids(&["empty"]), "");
}
