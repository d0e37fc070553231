//! Real DSH, with the changes of later releases simulated, and with the settings of DSH Desktop.

use std::fs;

use dsh_agent::{Access, Task};
use dsh_evidence::record::FailureKind;
use dshx_testkit::newer::{Change, NewerDsh};
use dshx_testkit::{ScriptedModel, TestHome, TestRepo};
use serde_json::json;

use crate::support::{bash, factory, kind, prepare, run};

#[tokio::test]
async fn candidates_and_experts_work_as_before_under_every_documented_change() {
    let write = |path| json!({ "tool": "write", "input": { "file_path": path, "content": "x" } });
    let model = ScriptedModel::start(json!({
        "worker": [
            { "when": "Fix the app", "steps": [
                { "tools": [bash("echo x > ../command.txt"), write("../tool.txt")] },
                { "tool": "subagent", "input": { "description": "Help", "prompt": "Write at the top" } },
                { "text": "Fixed." },
            ] },
            { "steps": [write("../subagent.txt"), { "text": "Written." }] },
        ],
        "expert": [write("expert.txt"), { "text": "Fine." }],
    }));
    let mut home = TestHome::with_model(&model);
    let _newer = NewerDsh::install(&mut home, Change::ALL);
    let repo = TestRepo::with_files([("app/a.txt", "a\n")]);
    let work = async |spec, access| {
        let prepared = prepare(&factory(&home), &[spec], access).await.unwrap();
        assert!(
            matches!(&prepared.warnings[..], [warning] if warning.contains("0.4.0-rc.1 is untested")),
            "{prepared:?}"
        );
        let mut task = Task::new(repo.path().join("app"), "Fix the app", access);
        task.root = repo.path().into();
        let (finished, _) = run(&prepared.agents[0], task).await;
        assert!(
            finished.failure.is_none() && finished.warnings.is_empty(),
            "{finished:?}"
        );
    };

    tokio::join!(
        work("scripted/worker", Access::Write),
        work("scripted/expert", Access::ReadOnly)
    );

    for name in ["command.txt", "tool.txt", "subagent.txt"] {
        assert!(repo.path().join(name).exists(), "{name}");
    }
    assert!(!repo.path().join("app/expert.txt").exists());
    let worker = &model.requests_for("worker")[0];
    assert!(!worker.tools().contains(&"ask_user_question") && !worker.tools().contains(&"present"));
    assert_eq!(
        model.requests_for("expert")[0].tools(),
        ["glob", "grep", "read"]
    );
}

#[tokio::test]
async fn a_run_that_cannot_be_confined_is_refused_before_a_model_is_paid() {
    let model = ScriptedModel::start(json!({ "m1": [{ "text": "Fine." }] }));
    let mut home = TestHome::with_model(&model);
    let _newer = NewerDsh::install(&mut home, &[Change::Throwing("tools.guard")]);

    let prepared = prepare(&factory(&home), &["scripted/m1"], Access::ReadOnly).await;
    let task = Task::new(home.path(), "Review", Access::ReadOnly);
    let (finished, _) = run(&prepared.unwrap().agents[0], task).await;

    let failure = finished.failure.unwrap();
    assert_eq!(failure.kind, FailureKind::Harness);
    assert!(
        failure.message.contains("guard is simulated to throw"),
        "{failure:?}"
    );
    assert!(model.requests().is_empty());
}

#[tokio::test]
async fn members_that_confine_nothing_may_all_be_missing() {
    let write = json!({ "tool": "write", "input": { "file_path": "b.txt", "content": "b" } });
    let model = ScriptedModel::start(json!({ "m1": [write, { "text": "Fine." }] }));
    let mut home = TestHome::with_model(&model);
    let changes = [
        Change::Missing("agentDefaultModel.currentSelection"),
        Change::Missing("appReady.onReady"),
        Change::Throwing("llm.listProviders"),
        Change::Missing("tools.restrict"),
        Change::Missing("workingDirectory.get"),
        Change::AssemblyWithoutTools,
    ];
    let _newer = NewerDsh::install(&mut home, &changes);
    let repo = TestRepo::with_files([("a.txt", "a\n")]);

    let prepared = prepare(&factory(&home), &["scripted/m1"], Access::ReadOnly).await;
    let task = Task::new(repo.path(), "Review", Access::ReadOnly);
    let (finished, _) = run(&prepared.unwrap().agents[0], task).await;

    assert_eq!(kind(&finished), None, "{finished:?}");
    assert!(
        matches!(&finished.warnings[..], [warning] if warning.contains("has no tools.restrict")),
        "{finished:?}"
    );
    assert!(model.requests()[0].tools().contains(&"write") && !repo.path().join("b.txt").exists());
}

#[tokio::test]
async fn the_providers_of_desktop_are_found_beside_those_of_web() {
    let model = ScriptedModel::start(json!({ "m1": [{ "text": "Fine." }] }));
    let home = TestHome::with_model(&model);
    let profiles = home.dsh_home().join("profiles");
    fs::rename(profiles.join("web"), profiles.join("desktop")).unwrap();
    let provider =
        json!({ "api": "openai-completions", "baseURL": model.url(), "models": [{ "id": "m" }] });
    let web = json!([{ "id": "llm-pi-ai", "config": { "providers": { "from-web": provider } } }]);
    home.write("profiles/web/cordis.patch.yml", web.to_string());

    let factory = factory(&home);
    let (probe, prepared) = tokio::join!(
        factory.probe_dsh(),
        prepare(&factory, &["preset:standard"], Access::Write)
    );
    let task = Task::new(home.path(), "Go", Access::Write);
    let (finished, _) = run(&prepared.unwrap().agents[0], task).await;

    let providers = probe.unwrap().providers;
    let has = |id| providers.iter().any(|provider| provider.id == id);
    assert!(has("scripted") && has("from-web"), "{providers:?}");
    assert_eq!(finished.reply, "Fine.", "{finished:?}");
}
