//! The rules by which a log is counted, and what becomes of a damaged one.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use dsh_evidence::redact::Redactor;
use dsh_evidence::session::{self, Filter, Log, SessionError, Summary};
use dsh_evidence::{Home, Metrics, Prices};
use serde_json::{Value, json};

mod conversations;

type Row = (&'static str, Value);

/// A log whose rows are 100 ms apart. `header` and a row's `@` add to or replace their envelope's fields.
fn log(header: Value, rows: &[Row]) -> String {
    let with = |mut row: Value, more: Value| {
        let more = more.as_object().cloned().unwrap_or_default();
        row.as_object_mut().unwrap().extend(more);
        format!("{row}\n")
    };
    let rows = (0..).zip(rows.to_vec()).map(|(seq, (kind, mut data))| {
        let more = data.as_object_mut().and_then(|data| data.shift_remove("@"));
        let row = json!({"type": kind, "seq": seq, "time": seq * 100, "data": data});
        with(row, more.unwrap_or_default())
    });
    let first = json!({"type": "session", "version": 4, "id": "s", "createdAt": 0});
    with(first, header) + &rows.collect::<String>()
}

fn summarize(path: &Path) -> Result<Summary, SessionError> {
    Log::open(path)?.summarize(&Prices::new(), &Redactor::exact())
}

fn read(content: impl AsRef<[u8]>) -> Result<Summary, SessionError> {
    let scratch = dshx_testkit::scratch();
    let path = scratch.path().join("s/session.jsonl");
    fs::create_dir(scratch.path().join("s")).unwrap();
    fs::write(&path, content).unwrap();
    summarize(&path)
}

#[track_caller]
fn metrics(header: Value, rows: &[Row]) -> Metrics {
    let summary = read(log(header, rows)).unwrap();
    assert_eq!(summary.warnings, [""; 0]);
    summary.own.metrics
}

fn step(number: u64) -> Row {
    ("step/start", json!({"turn": 1, "step": number}))
}

fn reply(step: u64, output: u64) -> Row {
    let data = json!({"turn": 1, "step": step, "usage": {"outputTokens": output}});
    ("assistant/message", data)
}

fn call(name: &str) -> Row {
    ("tool/call", json!({"callId": "c", "name": name}))
}

fn answer(text: &str) -> Row {
    let content = [json!({"type": "text", "text": text})];
    let message = json!({"source": {"callId": "c"}, "content": content});
    ("tool/result", json!({"message": message}))
}

fn frames(log: &str) -> Vec<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor.include_checksum(true).unwrap();
    compressor.include_contentsize(false).unwrap();
    let lines = log.split_inclusive('\n');
    lines
        .map(|line| compressor.compress(line.as_bytes()).unwrap())
        .collect()
}

#[test]
fn a_command_failed_only_if_its_last_line_says_so() {
    let reset = format!("The persistent shell was reset. {}", "Why. ".repeat(300));
    for (tool, output, failures) in [
        ("bash", "[exit code: 1]", 1),
        ("pwsh", "out\n[exit code: 3221225477]", 1),
        (
            "bash",
            "[timed out after 5ms]\n[killed by signal: SIGTERM]",
            1,
        ),
        ("bash", "[Command finished with exit code 2]", 1),
        ("bash", &format!("[shell exited: code 7]\n{reset}"), 1),
        (
            "bash",
            &format!("[shell killed by signal: KILL]\n{reset}"),
            1,
        ),
        ("bash", &format!("[shell exited: code 0]\n{reset}"), 0),
        ("bash", "[Command finished with exit code 0]", 0),
        ("bash", "[exit code: 1]\nmore", 0),
        ("bash", "[exit code: 1]\n", 0),
        ("bash", "it said [exit code: 1]", 0),
        ("bash", "a\\n[exit code: 1]", 0),
        ("read", "[exit code: 1]", 0),
    ] {
        // The unanswered call had the same id, as some providers give.
        let found = metrics(json!({}), &[call("bash"), call(tool), answer(output)]);
        assert_eq!(found.command_failures, Some(failures), "{output}");
    }
}

#[test]
fn each_attempt_counts_its_last_usage_once() {
    let usage = |output| json!({"type": "usage", "usage": {"outputTokens": output}});
    let chunk = |output| {
        let data = json!({"turn": 1, "step": 1, "chunk": usage(output)});
        ("assistant/chunk", data)
    };
    let stream = [5, 10].map(|output| json!({"type": "chunk", "chunk": usage(output)}));
    let attempt = |step| {
        let data = json!({"turn": 1, "step": step, "stream": stream});
        ("assistant/attempt", data)
    };
    let retry = [("llm/retry", json!({})), ("llm/retry-started", json!({}))];
    let summary = ("compaction/summary", json!({"usage": {"outputTokens": 7}}));
    let rows = [
        &[step(1), attempt(1)][..],
        &retry,
        &[chunk(900), reply(1, 200), summary, step(2), attempt(2)],
    ];

    let found = metrics(json!({}), &rows.concat());

    assert_eq!(found.tokens.output, Some(10 + 200 + 10));
    assert_eq!((found.retries, found.compaction_tokens), (Some(1), Some(7)));
    assert_eq!(found.tokens.input, None);
}

#[test]
fn the_first_token_is_the_first_delta_with_content_and_time_never_runs_back() {
    let run =
        json!({"type": "text-chunks", "time0": 110, "dt": [7, 20, 1], "texts": ["", "", "a", "b"]});
    let mut late = answer("");
    late.1["@"] = json!({"time": 5});
    let rows = [
        ("turn/start", json!({})),
        step(1),
        (
            "assistant/attempt",
            json!({"turn": 1, "step": 1, "stream": [run]}),
        ),
        reply(1, 9),
        call("bash"),
        late,
        ("job/registered", json!({})),
    ];

    let found = metrics(json!({}), &rows);

    let times = [found.ttft_ms, found.decode_ms, found.llm_ms, found.tool_ms];
    assert_eq!(times, [37, 163, 200, 0].map(Some));
    assert_eq!(found.outcome.as_deref(), Some("unfinished"));
    assert_eq!(found.wall_ms, Some(600));
}

#[test]
fn what_a_fork_inherited_and_what_compaction_repeated_are_left_out() {
    let seed = |inherited| ("session/end-seed", json!({"inherited": inherited}));
    let mut copy = answer("[exit code: 1]");
    copy.1["@"] = json!({"surfaceOp": {"op": "replace"}});
    let rows = [
        step(1),
        seed(true),
        step(2),
        seed(true),
        step(3),
        call("bash"),
        answer("[exit code: 1]"),
        copy,
        seed(false),
        step(4),
    ];
    for header in [
        json!({"isSeeded": true}),
        json!({"version": 0, "seedLength": 4}),
    ] {
        let found = metrics(header, &rows);
        assert_eq!((found.steps, found.command_failures), (Some(2), Some(1)));
    }
    let cut_short = read(log(json!({"isSeeded": true}), &rows[..1])).unwrap();
    assert!(cut_short.warnings[0].contains("parent's work"));
}

#[test]
fn a_plugins_types_and_fields_of_any_shape_are_skipped() {
    let mut rows = [step(1), reply(1, 9), call("bash"), answer("[exit code: 1]")];
    let expected = metrics(json!({}), &rows);
    for (_, data) in &mut rows {
        for name in ["source", "header", "chunk", "reason", "content"] {
            data[name] = json!([7]);
        }
    }
    let rows = [&rows[..], &[("插件/event", json!("text"))]].concat();
    assert_eq!(metrics(json!({}), &rows), expected);

    let sorted = log(json!({}), &rows);
    let sorted = sorted.lines().map(|line| {
        let mut row: Value = serde_json::from_str(line).unwrap();
        row.sort_all_objects();
        format!("{row}\n").replace("插", r"\u63d2")
    });
    let sorted: String = sorted.collect();
    let utf16 = format!("\u{feff}{sorted}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [sorted.into_bytes(), utf16] {
        let found = read(content).unwrap();
        assert_eq!(
            (found.own.metrics, found.warnings),
            (expected.clone(), vec![])
        );
    }
}

#[test]
fn a_log_torn_at_any_byte_keeps_its_whole_rows_without_a_warning() {
    let frames = frames(&log(json!({}), &[step(1), step(2)]));
    let (packed, last) = (frames.concat(), frames[2].len());
    // A frame's rows can be read before its four bytes of checksum.
    for missing in 0..=last {
        let found = read(&packed[..packed.len() - missing]).unwrap();
        assert_eq!(found.warnings, [""; 0], "{missing}");
        let steps = found.own.metrics.steps.unwrap();
        assert!(steps == 1 && missing > 4 || steps == 2 && missing < last / 2);
    }
}

#[test]
fn a_damaged_frame_costs_only_its_rows_and_never_passes_for_a_torn_tail() {
    let frames = frames(&log(json!({}), &[step(1), step(2), step(3)]));
    for at in 0..frames[2].len() {
        let mut flipped = frames[2].clone();
        flipped[at] ^= 0xFF;
        for damaged in [&flipped[..], &frames[2][..at.max(1)]] {
            let found = read([&frames[0], &frames[1], damaged, &frames[3]].concat()).unwrap();
            let steps = found.own.metrics.steps.unwrap();
            let is_located = |warning: &String| warning.contains("line 3 is damaged");
            assert!(
                steps == 3 || steps == 2 && found.warnings.iter().any(is_located),
                "byte {at}: {steps} steps, {:?}",
                found.warnings
            );
        }
    }
}

#[test]
fn a_log_past_a_limit_is_refused() {
    let header = log(json!({}), &[]);
    let refusal = |result: Result<Summary, _>| match result {
        Err(SessionError::Limit { reason, .. }) => reason,
        other => panic!("{other:?}"),
    };
    assert!(refusal(read(header.clone() + &"?\n".repeat(10_001))).contains("10000 lines"));

    let blank = zstd::encode_all(("\n".to_owned() + &" ".repeat(8 << 20)).as_bytes(), 1).unwrap();
    let packed = [frames(&header).concat(), blank.repeat(129)].concat();
    assert!(refusal(read(packed)).contains("1 GiB"));

    let scratch = dshx_testkit::scratch();
    let path = scratch.path().join("sparse.jsonl");
    let mut sparse = File::create(&path).unwrap();
    sparse.write_all(header.as_bytes()).unwrap();
    sparse.set_len(2 << 30).unwrap();
    assert!(refusal(summarize(&path)).contains("1 GiB"));
}

#[test]
fn a_zip_sums_the_newest_log_of_each_descendant() {
    let scratch = dshx_testkit::scratch();
    let path = scratch.path().join("export.zip");
    let mut zip = zip::ZipWriter::new(File::create(&path).unwrap());
    let child = |id, parent| json!({"id": id, "origin": "subagent", "parentSession": parent});
    for (name, header, output) in [
        ("subagents/b/session.v4.jsonl", child("b", "a"), 100),
        ("subagents/a/session.v4.jsonl", child("a", "s"), 10),
        ("subagents/a/session.v3.jsonl", child("a", "s"), 1_000),
        ("session.v4.jsonl", json!({}), 1),
    ] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        let content = log(header, &[step(1), reply(1, output)]);
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    let found = summarize(&path).unwrap();

    assert_eq!(found.own.metrics.tokens.output, Some(1));
    assert_eq!(found.total.tokens.output, Some(111));
}

#[test]
fn a_listing_has_the_last_title_wherever_it_is_in_the_log() {
    let scratch = dshx_testkit::scratch();
    let folder = scratch.path().join("sessions/--app--/s");
    let title = |title| ("session/title", json!({"title": title}));
    let filler = answer(&"x".repeat(1 << 20));
    let mut rows = vec![
        title("first"),
        reply(1, 1),
        title("second"),
        filler.clone(),
        title("third"),
        filler,
    ];
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join("session.v4.jsonl");
    fs::write(&path, log(json!({}), &rows)).unwrap();

    let (home, mut titles) = (Home::at(scratch.path()), session::Titles::default());
    let mut found = |text: &str| {
        let mut filter = Filter::default();
        filter.text = Some(text.into());
        let listing = session::list_again(&home, &filter, &Redactor::exact(), &mut titles);
        listing.unwrap().sessions.pop().and_then(|it| it.title)
    };

    assert_eq!(found("thi").as_deref(), Some("third"));
    assert_eq!(found("second"), None);
    assert_eq!(
        summarize(&path).unwrap().own.title.as_deref(),
        Some("third")
    );
    rows.push(title("fourth"));
    fs::write(&path, log(json!({}), &rows)).unwrap();
    assert_eq!(found("").as_deref(), Some("fourth"));
}

fn at(seq: u64, time: u64, (kind, mut data): Row) -> Row {
    data["@"] = json!({"seq": seq, "time": time});
    (kind, data)
}

fn turn_end(reason: &str) -> Row {
    ("turn/end", json!({"reason": {"kind": reason}}))
}

#[test]
fn a_turn_that_another_process_closed_too_early_keeps_its_length() {
    let mut placeholder = answer("The outcome is unknown.");
    placeholder.1["message"]["isError"] = true.into();
    placeholder.1["error"] = json!({"code": "TOOL_OUTCOME_UNKNOWN"});
    let mut rows = vec![
        at(0, 0, ("turn/start", json!({}))),
        at(1, 1_000, call("bash")),
        at(2, 1_000, placeholder),
        at(3, 1_000, ("step/end", json!({}))),
        at(4, 1_000, turn_end("interrupted")),
        at(5, 9_000, ("session/end-seed", json!({}))),
    ];
    let crashed = metrics(json!({}), &rows);
    assert_eq!(crashed.outcome.as_deref(), Some("interrupted"));
    assert_eq!(
        (crashed.wall_ms, crashed.tool_errors),
        (Some(1_000), Some(1))
    );

    rows.extend([
        at(2, 50_000, answer("ok")),
        at(3, 60_000, turn_end("completed")),
    ]);
    let summary = read(log(json!({}), &rows)).unwrap();

    let found = summary.own.metrics;
    assert_eq!(found.outcome.as_deref(), Some("completed"));
    assert_eq!(
        [found.turns, found.wall_ms, found.tool_ms, found.tool_errors],
        [1, 60_000, 49_000, 0].map(Some)
    );
    assert!(
        matches!(&summary.warnings[..], [warning] if warning.contains("go back at line 8")),
        "{:?}",
        summary.warnings
    );
}

#[test]
fn a_prompt_reported_as_both_input_and_cache_write_counts_once() {
    let used = |step: u64, input: u64, written: u64| {
        let usage = json!({"inputTokens": input, "cacheWriteTokens": written, "outputTokens": 0});
        (
            "assistant/message",
            json!({"turn": 1, "step": step, "usage": usage}),
        )
    };
    let tokens = metrics(json!({}), &[used(1, 5_000, 5_000), used(2, 3, 700)]).tokens;
    assert_eq!((tokens.input, tokens.cache_write), (Some(3), Some(5_700)));
}

fn load(header: Value, rows: &[Row]) -> session::Session {
    let scratch = dshx_testkit::scratch();
    let path = scratch.path().join("session.jsonl");
    fs::write(&path, log(header, rows)).unwrap();
    let log = Log::open(&path).unwrap();
    log.load(&Prices::new(), &Redactor::exact()).unwrap()
}

#[test]
fn a_message_from_the_parent_is_a_subagents_task() {
    let from = |sender: &str, text: &str| {
        let content =
            ["Agent x sent a message: ", text].map(|text| json!({"type": "text", "text": text}));
        let source = json!({"kind": "agent-message", "senderSessionId": sender});
        (
            "user/message",
            json!({"content": content, "source": source}),
        )
    };
    let rows = [from("sibling", "Hello"), from("p", "Fix the total")];
    let child = json!({"origin": "subagent", "parentSession": "p"});
    assert_eq!(load(child, &rows).prompt, "Fix the total");
    assert_eq!(load(json!({"parentSession": "p"}), &rows).prompt, "");

    // A live session's rows come without a header.
    let mut decoder = dsh_evidence::event::Decoder::new();
    let live = log(
        json!({}),
        &[from("p", "Fix the total"), from("child", "Done")],
    );
    let events = live
        .lines()
        .flat_map(|row| decoder.decode(row.as_bytes()).unwrap());
    assert_eq!(
        events.map(|event| event.kind).collect::<Vec<_>>(),
        [dsh_evidence::EventKind::Prompt("Fix the total".into())]
    );
}

#[test]
fn a_patch_counts_the_files_that_it_did_change() {
    let patch = "*** Begin Patch\n*** Add File: new.js\n+one\n+two\n*** Update File: sum.js\n@@\n-a - b\n+a + b\n\
                 *** Delete File: old.js\n*** Add File: never.js\n+x\n*** End Patch";
    let mut call = call("apply_patch");
    call.1["arguments"] = json!({"input": patch}).to_string().into();
    let mut result = answer(
        "Patch stopped after 3 of 4 operations.\nCompleted:\nA /p/new.js\nM /p/sum.js\nD /p/old.js\nFailed:",
    );
    result.1["meta"] = json!({"stopped": true, "diffs": [
        {"path": "/p/sum.js", "oldText": "a - b", "newText": "a + b"},
        {"path": "/p/old.js", "oldText": "gone\n", "newText": ""},
    ]});

    let changes = load(json!({"cwd": "/p"}), &[call, result]).run.changes;

    let files = changes
        .paths
        .iter()
        .map(|file| (&*file.path, &*file.status));
    assert_eq!(
        files.collect::<Vec<_>>(),
        [
            ("new.js", "added"),
            ("old.js", "deleted"),
            ("sum.js", "modified")
        ]
    );
    assert_eq!((changes.added, changes.deleted), (3, 2));
}

#[test]
fn sessions_in_a_database_are_not_passed_over_in_silence() {
    let scratch = dshx_testkit::scratch();
    let database = scratch.path().join("sessions/.segments/sessions.sqlite");
    fs::create_dir_all(database.parent().unwrap()).unwrap();
    fs::write(&database, "SQLite format 3\0").unwrap();
    let home = Home::at(scratch.path());

    for argument in ["6a8521ed".as_ref(), scratch.path(), &database] {
        let error = session::resolve(argument.to_str().unwrap(), &home).unwrap_err();
        assert!(matches!(error, SessionError::Database(_)), "{error}");
    }
    let listing = session::list(&home, &Filter::default()).unwrap();
    assert!(listing.warnings[0].contains("SQLite"));
}
