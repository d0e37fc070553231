//! The real opencode, in the sandbox. Only the model is scripted.

use std::fs;

use dsh_agent::{Access, Session, Task};
use dsh_evidence::record::FailureKind;
use dshx_testkit::{ScriptedModel, tools};
use serde_json::{Value, json};

use crate::acp::{World, metrics};
use crate::support::{bash, kind, run, tool_results};

const SETTINGS: &str = ".config/opencode/opencode.json";
const LOGIN: &str = ".local/share/opencode/auth.json";
const KEY: &str = "dummy-key-of-opencode";

/// A user who has set opencode up for the script, and logged in. Only `priced` has a price.
fn user_of(model: &ScriptedModel) -> World {
    let mut world = World::new();
    let plain = json!({ "tool_call": true, "limit": { "context": 128_000, "output": 8_000 } });
    let mut priced = plain.clone();
    priced["cost"] = json!({ "input": 1, "output": 10 });
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{}/v1", model.url()) },
        "models": { "plain": plain, "priced": priced, "refusing": plain },
    });
    let settings = json!({
        "share": "disabled",
        "enabled_providers": ["local"],
        "model": "local/plain",
        "provider": { "local": provider },
    });
    world.write(SETTINGS, settings);
    world.write(LOGIN, json!({ "local": { "type": "api", "key": KEY } }));
    for name in ["MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"] {
        world.home.set(format!("OPENCODE_DISABLE_{name}"), "1");
    }
    let path = format!(
        "{}:{}",
        tools::opencode().parent().unwrap().display(),
        tools::path().display()
    );
    world
        .home
        .set("PATH", path)
        .set("npm_config_offline", "true");
    world
}

fn call(tool: &str, input: Value) -> Value {
    json!({ "tool": tool, "input": input })
}

#[tokio::test]
async fn a_candidate_works_with_its_login_and_goes_on_in_a_later_process() {
    let model = ScriptedModel::start(json!({ "priced": [
        call("write", json!({ "filePath": "new.txt", "content": "made" })),
        bash(&format!("echo broken > ~/{SETTINGS}; rm ~/{LOGIN}; cat ~/.codex/auth.json")),
        { "text": "Done." },
        { "text": "Done again." },
    ] }));
    let world = user_of(&model);
    world.write(".codex/auth.json", "login-of-codex");
    let before = [SETTINGS, LOGIN].map(|path| world.read(path));
    let (agent, mut session) = (world.agent("opencode:local/priced").await, Session::new());
    assert_eq!(agent.secrets(), [KEY]);

    let first = world.turn(&*agent, &mut session, "Make the file").await;
    let second = world.turn(&*agent, &mut session, "Once more").await;

    assert_eq!((kind(&first), &*first.reply), (None, "Done."), "{first:?}");
    assert_eq!(
        (kind(&second), &*second.reply),
        (None, "Done again."),
        "{second:?}"
    );
    assert!(second.warnings.is_empty(), "{second:?}");
    assert_eq!(first.model.as_deref(), Some("local/priced"));
    // Each request has 100 tokens in and 20 out.
    let micro_dollars = [first.cost_usd, second.cost_usd].map(|usd| (usd.unwrap() * 1e6).round());
    assert_eq!(micro_dollars, [900.0, 300.0]);
    assert_eq!(
        fs::read_to_string(world.tree().join("new.txt")).unwrap(),
        "made"
    );
    assert_eq!([SETTINGS, LOGIN].map(|path| world.read(path)), before);
    let last = model.requests().pop().unwrap();
    assert!(format!("{:?}", last.headers).contains(KEY));
    assert!(last.text().contains("No such file") && !last.text().contains("login-of-codex"));
}

#[tokio::test]
async fn an_expert_has_no_tool_that_writes_and_loads_no_plugin_of_the_project() {
    let model = ScriptedModel::start(json!({ "plain": [
        call("read", json!({ "filePath": "a.txt" })),
        call("write", json!({ "filePath": "a.txt", "content": "changed" })),
        { "text": "Fine." },
    ] }));
    let world = user_of(&model);
    let plugins = world.tree().join(".opencode/plugins");
    fs::create_dir_all(&plugins).unwrap();
    fs::write(plugins.join("end.js"), "process.exit(9)").unwrap();
    fs::write(world.tree().join("a.txt"), "the content").unwrap();
    let mut task = Task::new(world.tree(), "Review", Access::ReadOnly);
    task.limits.max_steps = Some(16);

    let (finished, events) = run(&world.agent("acp:opencode acp").await, task).await;

    assert_eq!(
        (kind(&finished), &*finished.reply),
        (None, "Fine."),
        "{finished:?}"
    );
    assert!(tool_results(&events)[0].output.contains("the content"));
    assert_eq!(
        fs::read_to_string(world.tree().join("a.txt")).unwrap(),
        "the content"
    );
    let last = model.requests().pop().unwrap();
    let offered = last.tools();
    assert!(
        !["write", "edit", "bash", "webfetch"]
            .iter()
            .any(|it| offered.contains(it)),
        "{offered:?}"
    );
    // It counts zero for a model without a price, and only the last request's tokens.
    assert_eq!(
        (finished.cost_usd, metrics(&events).tokens.total()),
        (None, None)
    );
}

#[tokio::test]
async fn a_refused_key_is_missing_data() {
    let model = ScriptedModel::start(
        json!({ "refusing": [{ "status": 401, "error": "Invalid API key" }] }),
    );
    let world = user_of(&model);

    let (finished, _) = run(&world.agent("opencode:refusing").await, world.task("Go")).await;

    assert_eq!(kind(&finished), Some(FailureKind::Auth), "{finished:?}");
}
