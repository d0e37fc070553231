//! The plugin in real DSH that has the documented changes of later releases, as simulated.

use std::fs;

use dshx_testkit::newer::Change;
use dshx_testkit::wait_until;
use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::{DSHX, Harness, Web, browser_tests};
use super::install::write_script;
use crate::consult::{review, written};

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

fn say(text: &str) -> Value {
    json!({ "text": text })
}

fn when(text: &str, steps: &[Value]) -> Value {
    json!({ "when": text, "steps": ([steps, &[say("Done.")]].concat()) })
}

/// Puts a `dshx` on `PATH` that copies what the shim sends, and returns a way to read that.
fn overhear_shim(dsh: &mut Harness) -> impl Fn() -> Vec<Value> + use<> {
    let (spy, log) = (dsh.repo.beside("spy"), dsh.repo.beside("shim.jsonl"));
    let relay = format!("tee -a '{}' | '{DSHX}' \"$@\"", log.display());
    write_script(&spy.join("dshx"), &relay);
    dsh.put_on_path(&spy);
    move || {
        let lines = fs::read_to_string(&log).unwrap();
        lines.lines().flat_map(serde_json::from_str).collect()
    }
}

fn offered(dsh: &Harness, model: &str) -> Vec<String> {
    let requests = dsh.model.requests_for(model);
    let last = requests.iter().rfind(|it| !it.tools().is_empty()).unwrap();
    let mut tools: Vec<_> = last.tools().into_iter().map(String::from).collect();
    tools.sort();
    tools
}

#[test]
fn turns_the_advisor_experts_subagents_and_rounds_work_with_every_change() {
    let write = |path| tool("write", json!({ "file_path": path, "content": "new\n" }));
    let shell = |command| tool("bash", json!({ "command": command, "description": "Work" }));
    let mut dsh = Harness::new(json!({
        "main": [
            when("[task]", &[]),
            when("[delegate]", &[tool("subagent", json!({ "description": "Helper", "prompt": "Do this [task] now" }))]),
            when("[advisor]", &[tool("consult_advisor", json!({ "question": "Which file?" }))]),
            when("[expert]", &[tool("consult_expert", json!({ "role": "reviewer", "question": "Ready?" }))]),
            when("[plain]", &[]),
        ],
        "strong": [write("advisor.txt"), verdict("nit", "Look at a.txt."), say("Sent.")],
        "expert": [write("expert.txt"), written(&review("pass", &[]))],
        "files": [write("../by-tool.txt"), say("Done.")],
        "shell": [shell("pwd > ../by-shell.txt"), say("Done.")],
    }));
    dsh.repo.write("sub/b.txt", "two\n");
    dsh.repo.commit("Add a folder");
    let sent = overhear_shim(&mut dsh);
    dsh.upgrade(Change::ALL);
    let settings = "[advisor]\nroute = 'scripted/strong'\n[consult]\nagent = 'scripted/expert'\n";
    dsh.home.write("dshx/config.toml", settings);
    dsh.compare_in("round", &["files", "shell"], None);
    let workspace = dsh.repo.path().join("sub");
    let mut sdk = dsh.sdk_in(&workspace, "main");
    let mut turn = |session: &str, text: &str| {
        let rows = sdk.prompt(session, text);
        let end = rows.iter().rfind(|row| row["type"] == "turn/end").unwrap();
        assert_eq!(end["data"]["reason"], json!({ "kind": "completed" }));
        json!(rows).to_string()
    };

    turn("plain", "[plain]");
    assert!(offered(&dsh, "main").contains(&"consult_advisor".into()));

    assert!(turn("advised", "[advisor]").contains("Look at a.txt."));
    let reading = ["glob", "grep", "read", "read_image"];
    assert_eq!(
        offered(&dsh, "strong"),
        [&["advisor_verdict"], &reading[..]].concat()
    );
    let lists_tools = |it: &Value| it["result"].to_string().contains(r#""name":"bash""#);
    assert!(
        sent().iter().any(lists_tools),
        "the session's tools are known"
    );

    assert!(turn("reviewed", "[expert]").contains("The sum was examined."));
    assert_eq!(offered(&dsh, "expert"), reading);
    assert_eq!(dsh.repo.git(["status", "--porcelain"]), "");

    turn("parent", "[delegate]");
    let is_task = |it: &&Value| {
        it["params"]["session"]["parent"] == "parent" && it["params"]["hook"] == "pre_step"
    };
    let task = wait_until("the subagent's step", || {
        sent().iter().find(is_task).cloned()
    });
    let prompts = task["params"]["step"]["prompts"].as_array().unwrap();
    assert!(
        prompts[0]
            .as_str()
            .unwrap()
            .starts_with("Do this [task] now"),
        "{task}"
    );
    let requests = dsh.model.requests_for("main");
    let of_subagent = requests.iter().find(|it| it.text().contains("[task] now"));
    let tools = of_subagent.unwrap().tools();
    assert!(
        tools.contains(&"read") && !tools.contains(&"advisor_obligation"),
        "{tools:?}"
    );

    turn("side-of-plain", "[plain]");
    let is_side = |it: &&Value| it["params"]["session"]["id"] == "side-of-plain";
    let side = sent().iter().find(is_side).unwrap()["params"]["session"].clone();
    assert_eq!(
        (&side["parent"], &side["root"]),
        (&Value::Null, &json!("side-of-plain"))
    );

    turn("round", "Write above your folder");
    for (label, file) in [("a", "by-tool.txt"), ("b", "by-shell.txt")] {
        dsh.dshx(&["diff", "last", label]).exits(0).prints(file);
    }
    dsh.dshx(&["diff", "last", "b"]).prints("/sub\n");
    assert!(
        !offered(&dsh, "shell")
            .iter()
            .any(|it| it.starts_with("consult_"))
    );
}

#[test]
fn a_patch_prompts_a_review_and_stays_in_a_candidates_tree() {
    let patch = |path| {
        let input = format!("*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch\n");
        tool("apply_patch", json!({ "input": input }))
    };
    let mut dsh = Harness::new(json!({
        "main": [patch("new.txt"), say("Done.")],
        "patching": [patch("inside.txt"), patch("../outside.txt"), say("Done.")],
    }));
    dsh.upgrade(&[Change::ApplyPatch]);
    let settings = "[consult]\nagent = 'scripted/main'\nauto.roles = ['reviewer']\n";
    dsh.home.write("dshx/config.toml", settings);
    dsh.compare_in("round", &["patching", "main"], None);
    let mut sdk = dsh.sdk("main");

    sdk.prompt("round", "Add a file");
    dsh.dshx(&["diff", "last", "a"]).prints("inside.txt");
    let heard = dsh.model.requests_for("patching").pop().unwrap().text();
    assert!(heard.contains("../outside.txt does not exist"), "{heard}");

    let rows = json!(sdk.prompt("plain", "Add a file")).to_string();
    assert!(rows.contains("no review has passed"), "{rows}");
}

/// Disposes of the session `parent` when its child asks a model.
const CLOSER: &str = "
export const inject = ['agents']
export async function apply(ctx) {
  const prototype = Object.getPrototypeOf(ctx.agents[Symbol.for('cordis.original')])
  const { create } = prototype
  let parent
  prototype.create = async function (options) {
    const handle = await create.call(this, options)
    if (options.sessionId === 'parent') parent = handle
    return handle
  }
  ctx.on('llm/stream', (call, next) => {
    if (call.model === 'strong') void parent.dispose()
    return next()
  })
}";

#[test]
fn a_child_ends_with_its_parent() {
    let work = tool("write", json!({ "file_path": "b.txt", "content": "new\n" }));
    let mut dsh = Harness::new(json!({
        "main": [work, say("Done.")],
        "strong": [{ "hold": "never", "text": "Too late." }],
    }));
    dsh.upgrade(&[Change::NoParentAgent]);
    // It reviews in the background, so no turn of the parent's is cancelled along with it.
    let settings = "[advisor]\nroute = 'scripted/strong'\nmode = 'continuous'\n";
    dsh.home.write("dshx/config.toml", settings);
    dsh.home.write("profiles/sdk/closer.mjs", CLOSER);
    dsh.add_row(
        "sdk",
        &json!({ "insert": [{ "id": "closer", "name": "./closer.mjs" }] }),
    );
    let mut sdk = dsh.sdk("main");

    sdk.start("parent", "Work");
    let end =
        sdk.wait_for_row(|row| row["sessionId"] != "parent" && row["event"]["type"] == "turn/end");

    assert_eq!(end["event"]["data"]["reason"]["kind"], "aborted");
}

#[test]
fn doctor_names_the_untested_version_and_only_the_features_that_are_off() {
    let mut dsh = Harness::new(json!({ "main": [say("Done.")] }));
    dsh.upgrade(&[
        Change::Version("0.3.0-rc.5"),
        Change::Missing("agents.resume"),
    ]);

    let report = dsh.dshx(&["doctor", "--profile", "sdk", "--json"]).json()["plugin"].take();

    assert_eq!(report["active"], true, "{report}");
    let lines: Vec<_> = report["message"].as_str().unwrap().lines().collect();
    assert!(lines[1].starts_with("dshx was not tested with DSH 0.3.0-rc.5."));
    assert_eq!(
        lines[2..],
        [
            "dshx cannot run child sessions in this DSH (agents.resume is missing). \
          Turned off: the advisor, comparison in the chat."
        ]
    );
}

browser_tests! {
    with_every_change:
    every_route_needs_signing_in,
    limits_are_named_once,
    a_branch_keeps_its_cards,
    the_socket_goes_where_desktop_says needs a_branch_keeps_its_cards,
}

fn with_every_change() -> Harness {
    let work = json!([
        tool("write", json!({ "file_path": "b.txt", "content": "new\n" })),
        say("Done.")
    ]);
    let mut dsh = Harness::new(json!({ "m1": work, "m2": work }));
    dsh.upgrade(&[Change::ALL, &[Change::Missing("commands.register")]].concat());
    dsh
}

fn every_route_needs_signing_in(_: &Harness, web: &mut Web) {
    web.step("frame", "everyRouteNeedsSigningIn", json!({}));
}

fn limits_are_named_once(_: &Harness, web: &mut Web) {
    web.step(
        "newer",
        "limitsAreNamedOnce",
        json!({ "version": "0.4.0-rc.1" }),
    );
}

fn a_branch_keeps_its_cards(_: &Harness, web: &mut Web) {
    web.step("kills", "switchOn", json!({}));
    web.step("newer", "branchKeepsItsCards", json!({}));
}

fn the_socket_goes_where_desktop_says(_: &Harness, web: &mut Web) {
    web.step("newer", "socketGoesWhereDesktopSays", json!({}));
}
