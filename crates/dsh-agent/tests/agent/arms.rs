use std::fs;
use std::path::Path;

use dsh_agent::{Access, Task};
use dshx_testkit::{ScriptedModel, TestHome, TestRepo};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{factory, kind, prepare, run, settings_of, tool_results};

/// A plugin that says in the system prompt that it is there. Like real ones, it imports a
/// package of DSH's without declaring it.
fn write_plugin(folder: &Path, name: &str, says: &str) {
    let manifest = json!({ "name": name, "version": "1.0.0", "type": "module", "exports": "./index.js",
        "dsh": { "bundle": { "patch": "./cordis.patch.yml" } } });
    let source = format!(
        "import '@deepseek-ai/schemastery'
         export const inject = ['systemPrompt']
         export function apply(ctx) {{
           ctx.systemPrompt.section({{ name: '{name}', order: 701, interpolate: false, text: `{says}` }})
         }}"
    );
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("package.json"), manifest.to_string()).unwrap();
    fs::write(folder.join("index.js"), source).unwrap();
    fs::write(
        folder.join("cordis.patch.yml"),
        format!("- insert: [{{id: {name}, name: {name}}}]"),
    )
    .unwrap();
}

#[tokio::test]
async fn each_arm_differs_from_the_plain_one_in_its_own_way_only() {
    let question = json!({ "questions": [{ "id": "q", "question": "Which one?" }] });
    let escalation = json!({ "command": "true", "description": "Run", "sandbox_permissions": "danger-full-access", "justification": "Why not" });
    let model = ScriptedModel::start(json!({ "default": [
        { "when": "arm 0", "steps": [{ "tool": "ask_user_question", "input": question }, { "tool": "bash", "input": escalation }, { "text": "Done." }] },
        { "steps": [{ "text": "Done." }] },
    ] }));
    let (home, repo) = (
        TestHome::with_model(&model),
        TestRepo::with_files([("a.txt", "a\n")]),
    );
    let web = home.dsh_home().join("profiles/web");
    write_plugin(&web.join("node_modules/everyday"), "everyday", "[everyday]");
    write_plugin(&web.join("node_modules/tested"), "tested", "[old version]");
    let bundles = [
        "@deepseek-ai/dsh-base",
        "@deepseek-ai/dsh-web-app",
        "everyday",
        "tested",
    ];
    let manifest = json!({ "dependencies": { "everyday": "1.0.0", "tested": "1.0.0" }, "dsh": { "profile": { "bundles": bundles } } });
    home.write("profiles/web/package.json", manifest.to_string());
    write_plugin(&repo.beside("tested"), "tested", "[new version]");
    write_plugin(&repo.beside("local"), "local", "[patched]");
    fs::write(
        repo.beside("local/index.js"),
        fs::read_to_string(repo.beside("local/index.js"))
            .unwrap()
            .replacen("import", "//", 1),
    )
    .unwrap();
    fs::write(
        repo.beside("my.yml"),
        "- insert: [{id: local, name: ./local/index.js}]\n- {id: misspelt, disabled: true}",
    )
    .unwrap();
    let before = settings_of(&home);
    let factory = factory(&home).bundle(|folder, _, _| {
        write_plugin(
            folder,
            "ours",
            "[${process.env.DSHX_SET} ${process.env.DSHX_NESTED}]",
        );
        Ok(folder.into())
    });
    let plugin = format!("plugin:{}", repo.beside("tested").display());
    let patch = format!("patch:{}", repo.beside("my.yml").display());

    let specs = [
        "preset:standard",
        &plugin,
        &patch,
        "set:advisor.mode=escalate",
        "preset:minimal",
    ];
    let prepared = prepare(&factory, &specs, Access::Write).await.unwrap();
    let task = |index| Task::new(repo.path(), format!("arm {index}"), Access::Write);
    let runs = join_all(
        prepared
            .agents
            .iter()
            .enumerate()
            .map(|(index, agent)| run(agent, task(index))),
    )
    .await;

    assert!(
        runs.iter().all(|(finished, _)| kind(finished).is_none()),
        "{runs:?}"
    );
    let request =
        |index| model.wait_for(|request| request.text().contains(&format!("arm {index}")));
    let set = r#"[{"advisor.mode":"escalate"} undefined]"#;
    let marks = |index| {
        [
            "[everyday]",
            "[old version]",
            "[new version]",
            "[patched]",
            set,
        ]
        .map(|mark| request(index).text().contains(mark))
    };
    assert_eq!(marks(0), [true, false, false, false, false]);
    assert_eq!(marks(1), [true, false, true, false, false]);
    assert_eq!(marks(2), [true, false, false, true, false]);
    assert_eq!(marks(3), [true, false, false, false, true]);
    assert_eq!(request(0).tools(), request(1).tools());
    assert!(request(0).tools().contains(&"read") && !request(4).tools().contains(&"read"));
    let refused = tool_results(&runs[0].1);
    assert!(
        refused[0].output.contains("Nobody can answer") && refused[1].output.contains("reject"),
        "{refused:?}"
    );
    assert!(
        model
            .requests()
            .iter()
            .all(|request| request.model() == "default" && !request.tools().is_empty())
    );
    assert!(
        matches!(&prepared.warnings[..], [warning] if warning.contains("\"misspelt\"")),
        "{prepared:?}"
    );
    drop(prepared);
    assert_eq!(settings_of(&home), before);
}

#[tokio::test]
async fn an_arm_that_would_not_differ_is_refused() {
    let home = TestHome::new();
    let factory = factory(&home).bundle(|folder, _, _| {
        write_plugin(folder, "broken", "`syntax error");
        Ok(folder.into())
    });
    for (spec, cause) in [
        ("preset:nope", "your DSH has standard"),
        ("set:a=b", "broken (broken): failed to import"),
        ("patch:no-such.yml", "is not a file"),
        ("plugin:./no-such", "neither an archive nor a folder"),
    ] {
        let error = prepare(&factory, &[spec], Access::Write)
            .await
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{spec}: {error}");
    }
    assert!(settings_of(&home).is_empty());
}
