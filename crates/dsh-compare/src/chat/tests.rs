use std::fs;

use dsh_evidence::record::Run;
use tempfile::TempDir;

use super::*;

const CHAT: &str = include_str!("samples/chat-v1.json");
const CONFIRMED: &str = include_str!("samples/confirmed-v1.json");

fn home_with(path: &str, content: &str) -> (TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    let path = home.state().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
    (folder, home)
}

fn chat(home: &Home, id: &str) -> Chat {
    Chat::new(home, id, Path::new("/project"))
}

#[test]
fn the_frozen_chat_is_read_and_written_back_unchanged() {
    let (_folder, home) = home_with("chats/s.json", CHAT);
    let chat = chat(&home, "s");

    let setup = chat.setup().unwrap();
    assert_eq!(setup.routes, ["local/m1", "local/m2@high"]);
    assert_eq!(chat.messages().unwrap(), ["first", "refused"]);
    assert_eq!(chat.round_id("first").unwrap().unwrap(), "k3v9x2ab");

    chat.set_setup(setup).unwrap();
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let written = fs::read_to_string(home.state().join("chats/s.json")).unwrap();
    assert_eq!(json(&written), json(CHAT));
}

#[test]
fn a_chat_of_a_later_version_is_refused_and_kept() {
    let later = CHAT.replace("\"version\":1", "\"version\":2");
    let (_folder, home) = home_with("chats/s.json", &later);

    assert!(chat(&home, "s").set_setup(Setup::default()).is_err());

    let kept = fs::read_to_string(home.state().join("chats/s.json")).unwrap();
    assert_eq!(kept, later);
}

#[test]
fn a_round_that_is_gone_does_not_gate_and_a_branch_inherits_the_setup() {
    let (_folder, home) = home_with("chats/s.json", CHAT);
    let original = chat(&home, "s");
    original.record("second", Some("removed1"), false).unwrap();
    assert_eq!(original.gate().unwrap(), None);

    let branch = chat(&home, "branch");
    branch.inherit("s").unwrap();
    assert_eq!(branch.setup().unwrap(), original.setup().unwrap());
}

#[test]
fn a_branch_without_a_recorded_original_finds_it_by_its_messages() {
    let (_folder, home) = home_with("chats/s.json", CHAT);
    chat(&home, "other").record("else", None, false).unwrap();
    fs::write(home.state().join("chats/damaged.json"), "{").unwrap();
    let branched = |id: &str, messages: [&str; 2]| {
        let branch = chat(&home, id);
        branch
            .inherit_by_messages(&messages.map(String::from))
            .unwrap();
        branch.messages().unwrap()
    };

    assert_eq!(branched("b1", ["plain", "first"]), ["first", "refused"]);
    assert!(branched("b2", ["plain", "plain too"]).is_empty());
    chat(&home, "b1").record("later", None, false).unwrap();
    assert_eq!(branched("b3", ["plain", "first"]), ["first", "refused"]);
    assert_eq!(
        branched("b4", ["first", "later"]),
        ["first", "refused", "later"]
    );
}

#[test]
fn the_frozen_confirmation_covers_only_that_text_in_that_folder() {
    let (_folder, home) = home_with("confirmed/projects.json", CONFIRMED);
    let project = |check: &str| Project {
        setup: Some("npm ci".into()),
        check: Some(check.into()),
        copy: Some(vec![".env".into()]),
        ..Project::default()
    };
    let asks = |chat: Chat, check| chat.unconfirmed(&project(check)).unwrap().is_some();

    assert!(!asks(chat(&home, "s"), "npm test"));
    assert!(asks(chat(&home, "s"), "npm test; true"));
    assert!(asks(Chat::new(&home, "s", Path::new("/other")), "npm test"));
}

#[test]
fn hiding_leaves_no_part_of_a_route_in_a_warning_or_a_turn() {
    use dsh_evidence::record::{AgentIdentity, Outcome};

    let mut round = Round::default();
    for agent in ["acme/gpt-5@high", "acme/gpt-5-mini"] {
        let mut run = Run {
            agent: agent.into(),
            identity: AgentIdentity::of_spec(agent, None),
            outcome: Some(Outcome::Completed),
            warnings: ["acme refused gpt-5-mini"].into_iter().collect(),
            ..Run::default()
        };
        run.record_first_turn();
        round.candidates.push(run);
    }

    hide_models(&mut round);

    let shown = serde_json::to_string(&round).unwrap();
    assert!(shown.contains("… refused …\""), "{shown}");
    assert!(!shown.contains("gpt") && !shown.contains("acme"), "{shown}");
}

fn chat_with_own_check(file: Option<&str>) -> (TempDir, Chat) {
    let folder = tempfile::tempdir().unwrap();
    if let Some(text) = file {
        fs::write(folder.path().join("dshx.toml"), text).unwrap();
    }
    let chat = Chat::new(&Home::at(folder.path().join("home")), "s", folder.path());
    let setup = Setup {
        check: Some("pytest -k \"a or b\"\n".into()),
        protect: Some(vec!["test/**".into(), String::new()]),
        ..Setup::default()
    };
    chat.set_setup(setup).unwrap();
    (folder, chat)
}

#[test]
fn a_saved_check_keeps_the_files_comments_and_vouches_for_no_other_command() {
    let windows = "\u{feff}# Ours\r\nCheck = 'old' # Why\r\nsetup = 'make'\r\n";
    for (file, asks) in [(None, false), (Some(""), false), (Some(windows), true)] {
        let (folder, chat) = chat_with_own_check(file);

        let text = fs::read_to_string(chat.save_to_project().unwrap()).unwrap();

        let project = Project::load(folder.path()).unwrap();
        assert_eq!(project.check.as_deref(), Some("pytest -k \"a or b\""));
        assert_eq!(project.protect.as_deref().unwrap(), ["test/**"]);
        assert_eq!(chat.setup().unwrap(), Setup::default());
        assert_eq!(chat.unconfirmed(&project).unwrap().is_some(), asks);
        let kept = ["# Ours\r\ncheck", "# Why\r\n", "setup = 'make'\r\n"];
        assert_eq!(kept.iter().all(|it| text.contains(it)), asks, "{text}");
    }
}

#[test]
fn neither_a_bad_pattern_nor_a_broken_file_is_saved() {
    let (folder, chat) = chat_with_own_check(Some("check = "));
    let file = folder.path().join("dshx.toml");
    assert!(chat.save_to_project().is_err());
    assert_eq!(fs::read_to_string(&file).unwrap(), "check = ");

    fs::remove_file(&file).unwrap();
    let mut setup = chat.setup().unwrap();
    setup.protect = Some(vec!["test/[a".into()]);
    chat.set_setup(setup).unwrap();
    let refusal = chat.save_to_project().unwrap_err().to_string();
    assert!(refusal.contains("test/[a") && !file.exists(), "{refusal}");
}
