//! SIGKILL for the sidecar or DSH, at a seeded point of a round, adoption or undo in the chat.
//!
//! The points are the job's git commands and checks: a `git` in front of the real one counts them,
//! and kills at the chosen one. A broken promise panics.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

use super::Web;
use crate::{ScriptedModel, TestHome, TestRepo, is_running, processes_in, tools, wait_until};

const COUNTING_GIT: &str = r#"#!/bin/sh
here=${0%/*}
echo >> "$here/calls"
if read point victim 2>/dev/null < "$here/fuse" && [ "$(wc -l < "$here/calls")" -ge "$point" ] &&
    mv "$here/fuse" "$here/blown" 2>/dev/null; then
    kill -s KILL "$victim"
fi
PATH=${PATH#*"$here":} exec git "$@"
"#;

/// Who is killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victim {
    /// `dshx plugin serve`.
    Sidecar,
    /// DSH Web itself.
    Dsh,
}

/// What the user is doing meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Sending a message to two candidates.
    Round,
    /// "Adopt this result".
    Adoption,
    /// "Undo".
    Undo,
}

/// Lands each of these kills, in one chat on a scratch repository.
pub fn inject(dshx: &Path, seed: u64, kills: &[(Victim, Job)]) {
    let work = |command: &str| {
        let input = json!({ "command": command, "description": "Work" });
        json!([{ "tool": "bash", "input": input }, { "text": "Done." }])
    };
    let model = ScriptedModel::start(json!({
        "quick": work("echo quick > a.txt; echo quick > new.txt"),
        "slow": work("sleep 0.5; echo slow > a.txt; echo slow > new.txt"),
    }));
    let mut home = TestHome::with_model(&model);
    let counter = home.path().join("counter");
    fs::create_dir(&counter).expect("a folder");
    fs::write(counter.join("git"), COUNTING_GIT)
        .and_then(|()| fs::set_permissions(counter.join("git"), fs::Permissions::from_mode(0o755)))
        .expect("a script");
    let path = tools::path();
    let folders = [counter.clone()].into_iter().chain(env::split_paths(&path));
    home.set("PATH", env::join_paths(folders).expect("a PATH"));
    home.write("dshx/config.toml", "compare.check = 'git --version'");
    let install = home.command(dshx).args(["plugin", "install"]).output();
    assert!(install.expect("dshx runs").status.success());

    let repo = TestRepo::with_files([("a.txt", "one\n"), (".gitignore", ".env\n")]);
    repo.write(".env", "mine");
    repo.write("a.txt", "stashed\n");
    repo.git(["stash"]);
    repo.git(["branch", "other"]);

    let mut chat = Chat {
        web: Web::start(dshx, &home, &repo),
        before: belongings(&repo),
        trees: home.dsh_home().join("dshx"),
        repo: &repo,
        counter,
    };
    chat.web.step("kills", "switchOn", json!({}));
    let mut points = [Job::Round, Job::Adoption, Job::Undo].map(|job| chat.run(job, None));
    chat.give_up_round();
    let mut random = fastrand::Rng::with_seed(seed);
    for &(victim, job) in kills {
        loop {
            let point = random.usize(1..=points[job as usize]);
            let calls = chat.disturb(victim, job, point);
            if calls >= point {
                break;
            }
            // Recycled worktrees take fewer commands than new ones.
            points[job as usize] = calls;
        }
    }
}

/// What must be as it was, once nothing is adopted.
fn belongings(repo: &TestRepo) -> [String; 5] {
    [
        repo.git(["for-each-ref", "refs/heads", "refs/stash"]),
        repo.git(["status", "--porcelain", "--ignored"]),
        repo.git(["ls-files", "--stage"]),
        repo.read("a.txt"),
        repo.read(".env"),
    ]
}

struct Chat<'a> {
    web: Web<'a>,
    repo: &'a TestRepo,
    before: [String; 5],
    trees: PathBuf,
    counter: PathBuf,
}

impl Chat<'_> {
    /// One round from its message to its discarding. Returns how many points the job reached.
    fn disturb(&mut self, victim: Victim, job: Job, point: usize) -> usize {
        eprintln!("killing {victim:?} at point {point} of {job:?}");
        for earlier in &[Job::Round, Job::Adoption][..job as usize] {
            self.run(*earlier, None);
        }
        let calls = self.run(job, Some((victim, point)));
        self.repo.git(["fsck", "--no-dangling"]);

        let mut shown = self.settle();
        if job != Job::Round {
            assert!(
                shown["state"] == "adopted" || shown["adoptable"] == 2,
                "{shown}"
            );
        }
        if let Some(id) = shown["id"].as_str().filter(|_| shown["state"] != "adopted") {
            let pins = format!("refs/dshx/{id}/captures");
            let trees = self.repo.git(["for-each-ref", "--format=%(tree)", &pins]);
            let base = self.repo.git(["rev-parse", "HEAD^{tree}"]);
            let with_work = trees.lines().filter(|tree| *tree != base.trim());
            assert_eq!(shown["adoptable"], with_work.count(), "{trees}");
        }
        if shown["adoptable"] != 0 {
            self.run(Job::Adoption, None);
            shown = self.settle();
        }
        if shown["state"] == "adopted" {
            assert_eq!(self.repo.git(["status", "--porcelain"]), "");
            let parent = self.repo.git(["rev-parse", "HEAD^", "other"]);
            assert_eq!(parent.lines().next(), parent.lines().last(), "one commit");
            self.run(Job::Undo, None);
        }
        self.give_up_round();
        calls
    }

    /// Does the job and waits until all is at rest. Returns how many points it reached.
    fn run(&mut self, job: Job, kill: Option<(Victim, usize)>) -> usize {
        let [calls, fuse, blown] = ["calls", "fuse", "blown"].map(|name| self.counter.join(name));
        let sidecar = wait_until("the sidecar", || self.web.sidecar());
        fs::write(&calls, "").expect("a counter");
        let victim = kill.map(|(victim, point)| {
            let pid = match victim {
                Victim::Sidecar => sidecar,
                Victim::Dsh => self.web.dsh.id(),
            };
            fs::write(&fuse, format!("{point} {pid}\n")).expect("a fuse");
            victim
        });
        self.web
            .step("kills", "begin", json!({ "job": format!("{job:?}") }));
        wait_until("the kill or the job's end", || {
            (blown.exists() || self.web.step("kills", "hasEnded", json!({})) == true).then_some(())
        });
        let _ = fs::remove_file(fuse);
        let reached = fs::read(calls).expect("the counter").len();
        if fs::remove_file(blown).is_ok() {
            wait_until("the sidecar to end", || {
                (!is_running(sidecar)).then_some(())
            });
            if victim == Some(Victim::Dsh) {
                self.web.restart();
            }
        }
        wait_until("every agent and check to end", || {
            processes_in(&self.trees).is_empty().then_some(())
        });
        self.settle();
        reached
    }

    fn settle(&mut self) -> Value {
        self.web.step("kills", "settle", json!({}))
    }

    fn give_up_round(&mut self) {
        self.web.step("kills", "discardIfGated", json!({}));
        assert_eq!(belongings(self.repo), self.before);
    }
}
