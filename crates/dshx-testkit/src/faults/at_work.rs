//! Faults that strike while an agent's work is only in its tree. That work must survive, and the
//! fault must never count against the agent.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::scenarios::{A, newest};
use super::strike::{Running, has_ended};
use super::terminal::Terminal;
use super::world::World;
use super::{Fault, Target};
use crate::wait_until;

/// The agents' time limit in a run that is paused for longer.
const LIMIT: Duration = Duration::from_secs(8);

pub(super) fn run(world: &mut World, fault: Fault, target: Target) -> bool {
    let worker = Worker(world.random.u32(..));
    let (before, agent) = (world.state(), worker.spec());
    let limit = format!("--timeout={}s", LIMIT.as_secs());
    let mut args = match target {
        Target::Trial => vec!["trial", "--pairs=1", "--baseline", A, "--candidate", &agent],
        _ => vec!["compare", "--dirty", "-a", A, "-a", &agent],
    };
    args.extend(["Work", "--copy=.env", "--check=test -s result"]);
    args.extend(matches!(fault, Fault::Pause(_)).then_some(limit.as_str()));

    let has_finished = strike(world, fault, &args, &worker);
    if world.random.bool() {
        // The agents of a killed dshx go on for a moment, and a script does not wait for them.
        world.any_next_command();
    }
    world.expect_no_agents();
    world.expect_state(&before);
    world.any_next_command();
    world.expect_no_copies();

    let id = newest(world)["id"].as_str().expect("an id").to_owned();
    let record = world.dshx(&["show", &id]);
    let state = match fault {
        Fault::KillAtWork(_) => "interrupted",
        Fault::CloseTerminal(_) => "cancelled",
        _ => "finished",
    };
    assert_eq!(record["state"], state, "{record}");
    if target == Target::Trial {
        worker.expect_draft(world, &id, "1:candidate");
        if !has_finished {
            worker.finish(world, &mut world.spawn(&["resume", &id]));
            worker.expect_draft(world, &id, "1:candidate~1");
        }
        let pair = &world.dshx(&["show", &id])["pairs"][0];
        expect_passes([&pair["baseline"], &pair["candidate"]]);
    } else {
        if has_finished {
            expect_passes([0, 1].map(|index| &record["candidates"][index]));
        }
        world.dshx(&["adopt", &id, "b"]);
        assert_eq!(world.sh("cat draft"), worker.draft());
        world.dshx(&["undo"]);
    }
    world.expect_state(&before);
    world.check_health();
    true
}

/// Runs dshx on a terminal, and strikes once the worker waits. True if dshx was to go on after that.
fn strike(world: &mut World, fault: Fault, args: &[&str], worker: &Worker) -> bool {
    // This is all that `nohup` does, apart from taking the output off the terminal.
    let hangup = if matches!(fault, Fault::Nohup(_)) {
        "trap '' HUP;"
    } else {
        // The benchmark itself may be running under `nohup`.
        r#"set -- env --default-signal=HUP "$@";"#
    };
    let (terminal, mut command) = (Terminal::open(), world.command_for_people(hangup, args));
    terminal.attach(&mut command);
    let mut dshx = Running(command.process_group(0).spawn().expect("dshx starts"));
    wait_until("the agent's draft", || {
        assert!(!has_ended(&mut dshx.0), "dshx ended before its agent began");
        worker.gate(world)
    });
    assert!(world.has_confined_agents(), "the agent is in no sandbox");
    thread::sleep(Duration::from_millis(world.random.u64(..300)));
    let group = dshx.0.id();
    let signal = |world: &World, name: &str| world.sh(&format!("kill -{name} -{group}"));
    match fault {
        Fault::KillAtWork(_) => {
            signal(world, "KILL");
            dshx.0.wait().expect("a status");
            false
        }
        Fault::Pause(_) => {
            signal(world, "STOP");
            // An agent goes on meanwhile after Ctrl-Z, but not on a sleeping laptop.
            if world.random.bool() {
                worker.release(world);
            }
            thread::sleep(LIMIT + Duration::from_millis(500));
            signal(world, "CONT");
            let status = worker.finish(world, &mut dshx);
            assert!(status.success(), "{status}");
            true
        }
        _ => {
            drop(terminal);
            // As the shell does for its jobs.
            signal(world, "HUP");
            let goes_on = matches!(fault, Fault::Nohup(_));
            let status = if goes_on {
                worker.finish(world, &mut dshx)
            } else {
                wait_until("dshx to end", || dshx.0.try_wait().expect("a status"))
            };
            // It cannot print its result, which is an error but no panic.
            assert_eq!(status.code(), Some(1), "{status}");
            goes_on
        }
    }
}

#[track_caller]
fn expect_passes(runs: [&Value; 2]) {
    for run in runs {
        assert_eq!(run["outcome"], "completed", "{run}");
        assert_eq!(run["check"]["status"], "passed", "{run}");
    }
}

/// An agent that writes a draft, and waits to be released. Its number is new with each fault.
struct Worker(u32);

impl Worker {
    fn spec(&self) -> String {
        let (draft, gate) = (self.draft(), self.gate_name());
        format!(
            "cmd:echo {draft} > draft; : > {gate}; while test -e {gate}; do sleep 0.1; done; echo b > result"
        )
    }

    fn draft(&self) -> String {
        format!("draft-{}", self.0)
    }

    fn gate_name(&self) -> String {
        format!("waiting-{}", self.0)
    }

    /// The file that it is waiting on.
    fn gate(&self, world: &World) -> Option<PathBuf> {
        let trees = fs::read_dir(world.busy_trees()).ok()?.flatten();
        trees
            .map(|slot| slot.path().join("tree").join(self.gate_name()))
            .find(|gate| gate.exists())
    }

    fn release(&self, world: &World) {
        if let Some(gate) = self.gate(world) {
            fs::remove_file(gate).expect("the gate opens");
        }
    }

    /// Lets every run of it go on, until dshx has ended.
    fn finish(&self, world: &World, dshx: &mut Running) -> ExitStatus {
        wait_until("dshx to end", || {
            self.release(world);
            dshx.0.try_wait().expect("a status")
        })
    }

    #[track_caller]
    fn expect_draft(&self, world: &World, id: &str, run: &str) {
        let export = world.dshx(&["export", id, run, "draft"]);
        assert_eq!(export["content"], self.draft() + "\n");
    }
}
