//! Whichever member of DSH is missing or throws, an ordinary turn ends well.

use std::fs;
use std::path::PathBuf;

use dshx_testkit::{checkout, wait_until};
use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::{DSHX, Harness, bundle};

/// The members that the shim uses where it finds them, and that no ability rests on.
const OPTIONAL: [&str; 4] = [
    "agentDefaultModel.currentSelection",
    "llm.resolveModelInfo",
    "sessions.flush",
    "tools.presentAs",
];
/// The `sdk` profile lacks these services, and this release this member.
const NOT_HERE: [&str; 3] = ["connection.", "webServer.", "tools.getAll"];
/// Without one of these the advisor cannot be confined, so it must not be asked.
const CONFINING: [&str; 4] = [
    "tools.guard",
    "session.append",
    "sandboxPolicy.resolve",
    "systemPrompt.section",
];
/// The advisor does without any one of these.
const SPARE: [&str; 7] = [
    "session.snapshotEvents",
    "sessionQuery.readSession",
    "tools.restrict",
    "tools.presentAs",
    "tools.schemas",
    "commands.register",
    "sessions.flush",
];

/// Each member that `needs.ts` names, and whether an ability rests on it alone.
fn needed_members() -> Vec<(String, bool)> {
    let needs = checkout().join("crates/dsh-plugin/web/src/host/dsh/needs.ts");
    let needs = fs::read_to_string(needs).unwrap();
    let table = needs.split_once("const NEEDS").unwrap().1;
    let quoted = table
        .split_once("\n}")
        .unwrap()
        .0
        .split('\'')
        .skip(1)
        .step_by(2);
    let mut members: Vec<_> = quoted
        .flat_map(|need| {
            need.split('|')
                .map(|it| (it.to_owned(), !need.contains('|')))
        })
        .collect();
    members.retain(|(member, _)| !NOT_HERE.iter().any(|it| member.starts_with(it)));
    members.sort();
    members.dedup();
    members
}

/// The plugin, which `members.mjs` loads and unloads.
struct Loader {
    folder: PathBuf,
    loads: usize,
}

impl Loader {
    /// Loads it with this fault, and returns what the one before has logged.
    fn load(&mut self, fault: &Value) -> Vec<String> {
        let file = |ending| self.folder.join(format!("{}.{ending}", self.loads));
        fs::write(file("new"), fault.to_string()).unwrap();
        fs::rename(file("new"), file("fault")).unwrap();
        let said = wait_until("the plugin to load", || fs::read(file("ready")).ok());
        self.loads += 1;
        serde_json::from_slice(&said).unwrap()
    }
}

#[test]
fn a_turn_ends_well_without_any_one_member_of_dsh() {
    let calls = json!({ "tools": [
        { "tool": "consult_advisor", "input": { "question": "Which file?" } },
        { "tool": "write", "input": { "file_path": "new.txt", "content": "new" } },
    ] });
    let mut dsh = Harness::without_plugin(json!({
        "cheap": [calls, { "text": "Done." }],
        "strong": [verdict("nit", "Look at a.txt."), { "text": "Sent." }],
    }));
    dsh.put_on_path(std::path::Path::new(DSHX).parent().unwrap());
    dsh.upgrade(&[]);
    // Both features then use their hooks in every turn.
    let settings = "[advisor]\nroute = 'scripted/strong'\n[consult]\nauto.roles = ['designer']\n";
    dsh.home.write("dshx/config.toml", settings);
    let folder = dsh.home.path();
    let config = json!({ "plugin": bundle().join("lib/host.js"), "folder": folder });
    dsh.home
        .write("profiles/sdk/members.mjs", include_str!("members.mjs"));
    dsh.add_row(
        "sdk",
        &json!({ "insert": [{ "id": "members", "name": "./members.mjs", "config": config }] }),
    );
    let mut loader = Loader { folder, loads: 0 };
    let mut sdk = dsh.sdk("cheap");
    let mut is_advised_in_turn = |name: &str| {
        let asked_before = dsh.model.requests_for("strong").len();
        let rows = sdk.prompt(name, "Work");
        let last = |kind| &rows.iter().rfind(|row| row["type"] == kind).unwrap()["data"];
        assert_eq!(
            last("turn/end")["reason"],
            json!({ "kind": "completed" }),
            "{name}"
        );
        assert!(
            last("assistant/message").to_string().contains("Done."),
            "{name}"
        );
        let was_asked = dsh.model.requests_for("strong").len() > asked_before;
        (
            was_asked,
            json!(rows).to_string().contains("Look at a.txt."),
        )
    };

    loader.load(&Value::Null);
    assert_eq!(is_advised_in_turn("sound"), (true, true));

    let mut members = needed_members();
    assert!(members.len() > 20, "{members:?}");
    members.extend(OPTIONAL.map(|member| (member.into(), false)));
    let mut unnamed: Option<&str> = None;
    let mut check_log = |said: Vec<String>, next| {
        let mut different = said.clone();
        different.sort();
        different.dedup();
        assert_eq!(different.len(), said.len(), "each is said once: {said:?}");
        if let Some(member) = std::mem::replace(&mut unnamed, next) {
            let notice = format!("({member} is missing)");
            assert!(
                said.iter().any(|line| line.contains(&notice)),
                "{member}: {said:?}"
            );
        }
    };
    for (member, is_needed) in &members {
        for how in ["missing", "throwing"] {
            let said = loader.load(&json!({ "member": member, "how": how }));
            check_log(
                said,
                (*is_needed && how == "missing").then_some(member.as_str()),
            );
            let name = format!("{how}-{}", member.replace('.', "-"));
            let (was_asked, was_heard) = is_advised_in_turn(&name);
            assert!(
                !(was_asked && CONFINING.contains(&member.as_str())),
                "{name}"
            );
            assert!(
                was_heard || how != "missing" || !SPARE.contains(&member.as_str()),
                "{name}"
            );
        }
    }
    check_log(loader.load(&Value::Null), None);
}
