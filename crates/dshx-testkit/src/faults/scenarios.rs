//! One fault in one command, then the recovery. Each says whether the fault took effect, and
//! leaves the user's state as it found it.

use serde_json::Value;

use super::world::World;
use super::{Fault, Target};

const A: &str = "cmd:echo $$ >> \"$AGENT_PIDS\"; for n in 1 2 3 4 5 6; do echo a >> src/$n; done; rm -r old; echo a > old; seq 5000 > result";
const B: &str = "cmd:echo $$ >> \"$AGENT_PIDS\"; mkdir -p new/deep && echo b > new/deep/b && echo b >> edited && seq 5000 > result";
/// Stands for a model that goes on spending until it is stopped.
const ENDLESS: &str = "cmd:sleep 600 & echo $$ $! >> \"$AGENT_PIDS\"; wait";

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
const TRIAL: &[&str] = &[
    "trial",
    "Work",
    "--baseline",
    A,
    "--candidate",
    B,
    "--pairs",
    "2",
    "--check",
    "test -s result",
];

pub(super) fn round(world: &mut World, fault: Fault) -> bool {
    if !world.is_timed(Target::Round) {
        world.timed(Target::Round, ROUND);
    }
    let (before, earlier) = (world.state(), newest(world));
    let endless: &[&str] = if matches!(fault, Fault::Kill(_)) && world.random.bool() {
        &["-a", ENDLESS]
    } else {
        &[]
    };
    let landed = world.disturb(fault, &[ROUND, endless].concat());
    world.expect_state(&before);

    let record = newest(world);
    if record["id"] != earlier["id"] {
        assert_ne!(record["state"], "running");
        let id = record["id"].as_str().expect("an id");
        let pinned = world.sh(&format!(
            "git for-each-ref --format='%(refname:lstrip=-1)' refs/dshx/{id}/captures"
        ));
        for label in pinned.lines() {
            world.dshx(&["adopt", id, label]);
            world.sh("git diff --quiet HEAD");
            world.dshx(&["undo"]);
            world.expect_state(&before);
        }
    }
    world.check_health();
    assert_eq!(
        world.sh("grep -rl copied-4f9c2e \"$DSH_HOME\"/dshx/*/idle 2>/dev/null || true"),
        "",
        "a copied file is in the pool"
    );
    landed
}

pub(super) fn adoption(world: &mut World, fault: Fault) -> bool {
    let Rehearsal {
        id,
        label,
        before,
        adopted,
    } = rehearse(world);
    let landed = world.disturb(fault, &["adopt", &id, label]);
    let is_adopted = recover(world, &id);
    world.expect_state(if is_adopted { &adopted } else { &before });

    world.dshx(&["adopt", &id, label]);
    world.expect_state(&adopted);
    world.dshx(&["undo"]);
    world.expect_state(&before);
    world.check_health();
    landed
}

pub(super) fn undo(world: &mut World, fault: Fault) -> bool {
    let Rehearsal {
        id, label, before, ..
    } = rehearse(world);
    world.dshx(&["adopt", &id, label]);
    let adopted = world.state();
    let landed = world.disturb(fault, &["undo"]);
    if recover(world, &id) {
        world.expect_state(&adopted);
        world.dshx(&["undo"]);
    }
    world.expect_state(&before);
    world.check_health();
    landed
}

pub(super) fn trial(world: &mut World, fault: Fault) -> bool {
    if !world.is_timed(Target::Trial) {
        world.timed(Target::Trial, TRIAL);
    }
    let (before, earlier) = (world.state(), newest(world));
    let landed = world.disturb(fault, TRIAL);
    let record = newest(world);
    if record["id"] != earlier["id"] {
        let resumed = world.dshx(&["resume", record["id"].as_str().expect("an id")]);
        assert_eq!(resumed["valid"], true, "{resumed}");
        assert_eq!(resumed["summary"]["check"]["pairs"], 2, "{resumed}");
    }
    world.expect_state(&before);
    world.check_health();
    landed
}

/// A finished round, and the user's state without and with one of its candidates.
#[derive(Clone)]
pub(super) struct Rehearsal {
    id: String,
    label: &'static str,
    before: String,
    adopted: String,
}

fn rehearse(world: &mut World) -> Rehearsal {
    if let Some(known) = world.rehearsal.clone().filter(|_| world.random.u8(..5) > 0) {
        return known;
    }
    let id = world.timed(Target::Round, ROUND)["id"]
        .as_str()
        .expect("an id")
        .to_owned();
    let (label, before) = (if world.random.bool() { "a" } else { "b" }, world.state());
    world.timed(Target::Adoption, &["adopt", &id, label]);
    let adopted = world.state();
    world.timed(Target::Undo, &["undo"]);
    world
        .rehearsal
        .insert(Rehearsal {
            id,
            label,
            before,
            adopted,
        })
        .clone()
}

/// Runs some next command, and returns whether it reports the round as adopted.
fn recover(world: &mut World, id: &str) -> bool {
    let record = if world.random.bool() {
        world.dshx(&["show", id])
    } else {
        let records = world.dshx(&["list"]);
        records
            .as_array()
            .and_then(|all| all.iter().find(|record| record["id"] == id))
            .expect("the round is listed")
            .clone()
    };
    record["state"] == "adopted"
}

fn newest(world: &World) -> Value {
    world.dshx(&["list"])[0].clone()
}
