//! One fault in one command, then the recovery. Each says whether the fault took effect, and
//! leaves the user's state as it found it.

use serde_json::{Value, json};

use super::sidecar::Sidecar;
use super::world::World;
use super::{Fault, Target};

pub(super) const A: &str = "cmd:for n in 1 2 3 4 5 6; do echo a >> src/$n; done; rm -r old; echo a > old; seq 5000 > result";
const B: &str =
    "cmd:mkdir -p new/deep && echo b > new/deep/b && echo b >> edited && seq 5000 > result";
/// Stands for a model that goes on spending until it is stopped. `pgrep` can find it by its name.
const ENDLESS: &str = "cmd:sh -c 'sleep 600; :' \"$WORLD/endless\" & wait";
const CHECK: &[&str] = &["--check", "test -s result"];

const ROUND: &[&str] = &[
    "compare",
    "Work",
    "--dirty",
    "--copy",
    ".env",
    "--protect",
    "src/1",
    "-a",
    A,
    "-a",
    B,
];
const DSH: &str = "scripted/endless";

pub(super) fn round(world: &mut World, fault: Fault) -> bool {
    if !world.is_timed(Target::Round) {
        world.timed(Target::Round, &[ROUND, CHECK].concat());
    }
    let (before, earlier) = (world.state(), newest(world));
    let endless: &[&str] = match fault {
        Fault::Kill(_) if world.random.bool() => &["-a", ENDLESS],
        Fault::KillDsh(_) => &["-a", DSH],
        _ => &[],
    };
    let landed = world.disturb(fault, &[ROUND, CHECK, endless].concat());
    world.expect_no_agents();
    world.expect_state(&before);
    world.any_next_command();
    world.expect_no_copies();

    let record = newest(world);
    if record["id"] != earlier["id"] {
        assert_ne!(record["state"], "running");
        let id = record["id"].as_str().expect("an id");
        let shown = world.dshx(&["show", id]);
        let base = shown["base"].as_str().expect("a base");
        let pinned = world.sh(&format!(
            "git for-each-ref --format='%(refname:lstrip=-1)' refs/dshx/{id}/captures"
        ));
        if matches!(fault, Fault::KillDsh(_)) {
            assert_eq!(pinned, "a\nb\nc", "a killed DSH costs only itself");
        }
        for run in shown["candidates"].as_array().expect("candidates") {
            let is_pinned = pinned.lines().any(|label| run["label"] == label);
            assert!(is_pinned || run["outcome"] != "completed", "{run}");
        }
        for label in pinned.lines() {
            let changed = format!("git diff --name-only {base} refs/dshx/{id}/captures/{label}");
            if world.sh(&changed).is_empty() {
                // Killed before it changed anything, so there is nothing to adopt.
                continue;
            }
            world.dshx(&["adopt", id, label]);
            world.sh("git diff --quiet HEAD");
            world.dshx(&["undo"]);
            world.expect_state(&before);
        }
    }
    world.check_health();
    landed
}

/// The sidecar dies while the work of a chat's candidates is only in their trees.
pub(super) fn chat_round(world: &mut World) -> bool {
    let (before, chat) = (world.state(), format!("chat-{}", world.random.u32(..)));
    let mut sidecar = Sidecar::start(world);
    sidecar.begin_endless_round(&chat);
    sidecar.child.kill().expect("a kill");
    drop(sidecar);

    let sidecar = Sidecar::start(world);
    assert_eq!(sidecar.round(&chat)["state"], "interrupted");
    for label in ["a", "b"] {
        sidecar.result(sidecar.decide(&chat, json!({ "kind": "adopt", "label": label })));
        assert_eq!(world.sh(&format!("cat {chat}")), label);
        sidecar.result(sidecar.decide(&chat, json!({ "kind": "undo" })));
    }
    world.expect_state(&before);
    world.check_health();
    true
}

pub(super) fn adoption(world: &mut World, fault: Fault) -> bool {
    let known = rehearse(world, fault);
    let adopt = ["adopt", &known.id, known.label];
    let landed = match &known.chat {
        Some(chat) => {
            let decision = json!({ "kind": "adopt", "label": known.label });
            world.disturb_sidecar(Target::Adoption, chat, decision)
        }
        None => world.disturb(fault, &adopt),
    };
    known.expect_all_or_nothing(world);

    world.dshx(&adopt);
    world.expect_state(&known.adopted);
    world.dshx(&["undo"]);
    world.expect_state(&known.before);
    world.check_health();
    landed
}

pub(super) fn undo(world: &mut World, fault: Fault) -> bool {
    let known = rehearse(world, fault);
    world.dshx(&["adopt", &known.id, known.label]);
    let landed = match &known.chat {
        Some(chat) => world.disturb_sidecar(Target::Undo, chat, json!({ "kind": "undo" })),
        None => world.disturb(fault, &["undo"]),
    };
    if known.expect_all_or_nothing(world) {
        world.dshx(&["undo"]);
    }
    world.expect_state(&known.before);
    world.check_health();
    landed
}

pub(super) fn trial(world: &mut World, fault: Fault) -> bool {
    let trial = |candidate, pairs| {
        let arms = ["--baseline", A, "--candidate", candidate, "--pairs", pairs];
        [&["trial", "Work"], CHECK, &arms[..]].concat()
    };
    if !world.is_timed(Target::Trial) {
        world.timed(Target::Trial, &trial(B, "2"));
    }
    let (before, earlier) = (world.state(), newest(world));
    let has_dsh = matches!(fault, Fault::KillDsh(_));
    let landed = world.disturb(
        fault,
        &if has_dsh {
            trial(DSH, "1")
        } else {
            trial(B, "2")
        },
    );
    world.expect_no_agents();
    world.any_next_command();
    let record = newest(world);
    if record["id"] != earlier["id"] {
        assert_ne!(record["state"], "running");
        let id = record["id"].as_str().expect("an id");
        let mut trial = world.dshx(&["show", id]);
        if has_dsh {
            let pair = &trial["pairs"][0];
            assert_eq!(pair["candidate"]["outcome"], "failed", "{pair}");
        } else {
            if trial["valid"] != true {
                trial = world.dshx(&["resume", id]);
            }
            assert_eq!(trial["valid"], true, "{trial}");
            assert_eq!(trial["summary"]["check"]["pairs"], 2, "{trial}");
            // Both arms always pass, so a failure would be the fault's, booked to an arm.
            for arm in ["baseline", "candidate"] {
                assert_eq!(trial["summary"]["check"][arm]["passes"], 2, "{trial}");
            }
        }
    }
    world.expect_state(&before);
    world.check_health();
    landed
}

/// A finished round, and the user's state without and with one of its candidates.
#[derive(Clone)]
pub(super) struct Rehearsal {
    id: String,
    chat: Option<String>,
    label: &'static str,
    before: String,
    adopted: String,
}

fn rehearse(world: &mut World, fault: Fault) -> Rehearsal {
    let in_chat = matches!(fault, Fault::KillSidecar(_));
    let known = world
        .rehearsal
        .clone()
        .filter(|it| it.chat.is_some() == in_chat);
    if let Some(known) = known.filter(|_| world.random.u8(..5) > 0) {
        return known;
    }
    let chat = in_chat.then(|| format!("chat-{}", world.random.u32(..)));
    let round = match &chat {
        Some(chat) => Sidecar::start(world).compare(chat),
        None => world.dshx(ROUND),
    };
    let id = round["id"].as_str().expect("an id").to_owned();
    let (label, before) = (if world.random.bool() { "a" } else { "b" }, world.state());
    world.timed(Target::Adoption, &["adopt", &id, label]);
    let adopted = world.state();
    world.timed(Target::Undo, &["undo"]);
    let rehearsal = Rehearsal {
        id,
        chat,
        label,
        before,
        adopted,
    };
    world.rehearsal.insert(rehearsal).clone()
}

impl Rehearsal {
    /// After one command the user has either state, and the record says which. True if adopted.
    fn expect_all_or_nothing(&self, world: &mut World) -> bool {
        world.any_next_command();
        let is_adopted = world.state() == self.adopted;
        if !is_adopted {
            world.expect_state(&self.before);
        }
        let state = &world.dshx(&["show", &self.id])["state"];
        assert_eq!(state == "adopted", is_adopted, "the record says {state}");
        is_adopted
    }
}

pub(super) fn newest(world: &World) -> Value {
    world.dshx(&["list"])[0].clone()
}
