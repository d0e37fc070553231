//! The ways to disturb one command. Each says whether the fault took effect.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Output, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::sidecar::Sidecar;
use super::world::World;
use super::{Fault, Target};
use crate::wait_until;

/// A model that writes a file, starts a long command, and then never answers again.
pub(super) fn endless_script() -> Value {
    let bash =
        |line| json!({ "tool": "bash", "input": { "command": line, "description": "Work" } });
    json!({ "endless": [bash("echo so far > partial"), bash("sleep 600"), { "hold": "for ever" }] })
}

impl World {
    pub(super) fn disturb(&mut self, fault: Fault, args: &[&str]) -> bool {
        match fault {
            Fault::Kill(target) => self.kill(target, args),
            Fault::KillDsh(_) => self.kill_dsh(args),
            Fault::FullDisk(target) => self.starve(target, args),
            _ => unreachable!("{fault:?} is not aimed at a command"),
        }
    }

    /// Kills the sidecar, or its DSH, while it carries out a decision on the round of `chat`.
    pub(super) fn disturb_sidecar(&mut self, target: Target, chat: &str, decision: Value) -> bool {
        let mut sidecar = Sidecar::start(self);
        let request = sidecar.decide(chat, decision);
        self.wait_for_a_moment(target, || sidecar.has_answered(request));
        let landed = !sidecar.has_answered(request);
        if self.random.u8(..3) == 0 {
            sidecar.hang_up();
        } else {
            sidecar.child.kill().expect("a kill");
        }
        landed
    }

    pub(super) fn spawn(&self, args: &[&str]) -> Running {
        let mut command = self.command("", args);
        let quiet = command.stdout(Stdio::null()).stderr(Stdio::null());
        Running(quiet.process_group(0).spawn().expect("dshx starts"))
    }

    fn wait_for_a_moment(&mut self, target: Target, mut is_over: impl FnMut() -> bool) {
        let mut share = self.random.f64();
        if matches!(target, Target::Adoption | Target::Undo) && self.random.bool() {
            // The few milliseconds in which the user's files change deserve half of the kills.
            let lock = self.disks.reach(&self.repository().join(".git/index.lock"));
            while !lock.exists() && !is_over() {
                thread::sleep(Duration::from_micros(200));
            }
            share /= 6.0;
        }
        thread::sleep(self.durations[&target].mul_f64(share));
    }

    fn kill(&mut self, target: Target, args: &[&str]) -> bool {
        let Running(child) = &mut self.spawn(args);
        self.wait_for_a_moment(target, || has_ended(child));
        // Until it has been waited for, the child's id cannot pass to another process.
        if self.random.bool() && !has_ended(child) {
            self.sh(&format!("kill -9 -{} || true", child.id()));
        }
        child.kill().expect("a kill");
        child.wait().expect("a status").signal() == Some(9)
    }

    /// Kills the DSH that works in a tree: while it boots, or after one of its requests.
    fn kill_dsh(&mut self, args: &[&str]) -> bool {
        let steps = || {
            self.model
                .requests()
                .iter()
                .filter(|it| !it.tools().is_empty())
                .count()
        };
        let wanted = steps() + self.random.usize(..3);
        let Running(child) = &mut self.spawn(args);
        let dsh = wait_until("DSH to get that far", || {
            assert!(!has_ended(child), "dshx ended before its DSH was killed");
            // Before there is a record, a DSH only lists its routes.
            if steps() < wanted || self.dshx(&["list"])[0]["state"] != "running" {
                thread::sleep(Duration::from_millis(200));
                return None;
            }
            let pid = self.sh(&format!("pgrep -P {} -f dshx-scratch- || true", child.id()));
            pid.parse::<u32>().ok()
        });
        assert!(self.has_agents(), "the search for agents must see DSH");
        thread::sleep(Duration::from_millis(self.random.u64(..300)));
        self.sh(&format!("kill -9 {dsh}"));
        let status = wait_until("dshx to end", || child.try_wait().expect("a status"));
        assert!(matches!(status.code(), Some(0 | 3)), "{status}");
        true
    }

    fn starve(&mut self, target: Target, args: &[&str]) -> bool {
        let most = match target {
            Target::Round | Target::Trial => [10, 40, 160][self.random.usize(..3)],
            Target::Adoption | Target::Undo => [2, 40][self.random.usize(..2)],
        };
        let squeeze = self.disks.squeeze(&mut self.random, most);
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(&squeeze, args).output().expect("dshx starts");
        self.sh(&self.disks.relieve());
        let text = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        assert!(
            matches!(status.code(), Some(0 | 1 | 3)),
            "{status} after `{squeeze}`: {text}"
        );
        let names_cause = ["No space left", "too large", "disk is full"]
            .iter()
            .any(|cause| text.contains(cause));
        assert!(
            status.success() || names_cause || !self.disks.are_mounted(),
            "the cause is not named after `{squeeze}`: {text}"
        );
        names_cause || !status.success()
    }
}

/// A dshx that does not outlive a failed check.
pub(super) struct Running(pub(super) Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(super) fn has_ended(child: &mut Child) -> bool {
    child.try_wait().expect("a status").is_some()
}
