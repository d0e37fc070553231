//! Later turns of a session, each with nothing but the stored handle.

use std::fs;
use std::sync::{Arc, Mutex};

use dsh_agent::{Access, Finished, Session, SessionError, Task};
use dsh_evidence::record::{Confined, FailureKind};
use dsh_evidence::{Meter, Metrics};
use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo};
use serde_json::{Value, json};

use crate::confined::site;
use crate::support::{bash, factory, kind, prepare};

/// Looks for the model's key where each program has it.
const PRY: &str = "env; cat ~/.codex/config.toml $DSH_HOME/.credentials.yaml";

/// Takes a turn with an agent of its own. `stored` is the handle as JSON, or empty at first.
pub async fn turn(
    home: &TestHome,
    spec: &str,
    stored: &mut String,
    task: Task,
) -> (Finished, Metrics) {
    let prepared = prepare(&factory(home), &[spec], task.access).await.unwrap();
    let mut session = match stored.as_str() {
        "" => Session::new(),
        json => serde_json::from_str(json).unwrap(),
    };
    let meter = Arc::new(Mutex::new(Meter::new(task.prices.clone())));
    let sink = Arc::clone(&meter);
    let events = Arc::new(move |event| sink.lock().unwrap().push(&event));
    let finished = session.turn(&*prepared.agents[0], task, events).await;
    *stored = serde_json::to_string(&session).unwrap();
    let metrics = meter.lock().unwrap().metrics();
    (finished, metrics)
}

/// Three turns, each of a command that leaves `made.txt` and a reply, at 1,000 tokens a request.
pub fn script(command: impl Fn(&str) -> Value) -> Value {
    let steps = (1..=3).flat_map(|turn| {
        let command = command(&format!("{PRY}; echo turn-$((0+{turn})) | tee made.txt"));
        [command, json!({ "text": format!("Reply {turn}.") })]
    });
    let priced = steps.map(|mut step| {
        step["usage"] = json!({ "input": 1000, "output": 0 });
        step
    });
    json!({ "*": priced.collect::<Vec<_>>() })
}

/// Asserts that the model's last request held every turn up to this one, and not the key.
#[track_caller]
pub fn assert_remembers(model: &ScriptedModel, turns: u32) {
    let told = model.requests().pop().unwrap().body.to_string();
    assert!(!told.contains(DUMMY_KEY));
    let asked = (1..=turns).flat_map(|it| [format!("Prompt {it}."), format!("turn-{it}")]);
    for text in asked.chain((1..turns).map(|it| format!("Reply {it}."))) {
        assert!(told.contains(&text), "the model was not told {text}");
    }
}

#[tokio::test]
async fn a_confined_dsh_goes_on_in_a_new_tree_at_the_same_path() {
    for spec in ["scripted/m1", "preset:standard"] {
        let model = ScriptedModel::start(script(bash));
        let home = TestHome::with_model(&model);
        let repo = TestRepo::with_files([("app/a.txt", "a\n")]);
        let mut stored = String::new();
        for number in 1..=3 {
            let (mut task, tree) = site(&home, &repo, "ours", true);
            task.prompt = format!("Prompt {number}.");
            let price = json!({ "scripted/m1": { "input": 1000, "output": 0 } });
            task.prices = serde_json::from_value(price).unwrap();
            let (finished, metrics) = turn(&home, spec, &mut stored, task).await;

            assert_eq!(finished.failure, None, "{spec} {number}");
            assert_eq!(finished.reply, format!("Reply {number}."));
            assert_eq!(finished.confined, Confined::Fully);
            assert_eq!((metrics.steps, metrics.tokens.input), (Some(2), Some(2000)));
            if spec == "scripted/m1" {
                assert_eq!(metrics.cost_usd, Some(2.0));
            }
            assert_remembers(&model, number);
            let made = fs::read_to_string(tree.join("app/made.txt")).unwrap();
            assert_eq!(made, format!("turn-{number}\n"));
            fs::remove_dir_all(tree.parent().unwrap()).unwrap();
        }
        assert!(!repo.path().join("app/made.txt").exists());
    }
}

#[tokio::test]
async fn a_read_only_dsh_goes_on_until_its_log_is_gone() {
    let model = ScriptedModel::start(json!({ "m1": [{ "text": "One." }, { "text": "Two." }] }));
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files([("a", "")]),
    );
    let task = || Task::new(repo.path(), "Count", Access::ReadOnly);
    let mut stored = String::new();
    for reply in ["One.", "Two."] {
        let (finished, _) = turn(&home, "scripted/m1", &mut stored, task()).await;
        assert_eq!((&finished.failure, &*finished.reply), (&None, reply));
    }

    fs::remove_dir_all(home.dsh_home().join("sessions")).unwrap();
    let (finished, _) = turn(&home, "scripted/m1", &mut stored, task()).await;
    assert_eq!(kind(&finished), Some(FailureKind::Start), "{finished:?}");
    assert_eq!(model.requests().len(), 2);
}

#[tokio::test]
async fn a_turn_that_cannot_continue_is_refused() {
    let model = ScriptedModel::start(json!({}));
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files([("a", "")]),
    );
    let prepared = prepare(&factory(&home), &["claude"], Access::ReadOnly).await;
    let claude = &*prepared.unwrap().agents.remove(0);
    for (id, keeper, refusal) in [
        ("a1", "codex", SessionError::OtherKeeper("codex".into())),
        ("a1", "claude", SessionError::OtherRoot("/earlier".into())),
        ("--help", "claude", SessionError::Id("--help".into())),
        ("a/../b", "claude", SessionError::Id("a/../b".into())),
    ] {
        let stored = json!({ "id": id, "keeper": keeper, "root": "/earlier" });
        let session: Session = serde_json::from_value(stored).unwrap();
        assert_eq!(session.check(claude, repo.path()), Err(refusal));
    }

    let task = Task::new(repo.path(), "Work", Access::Write);
    let (finished, _) = turn(&home, "cmd:touch ran", &mut String::new(), task).await;
    assert_eq!(kind(&finished), Some(FailureKind::Start));
    assert!(!repo.path().join("ran").exists());
}
