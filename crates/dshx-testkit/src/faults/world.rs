//! A user's repository and DSH home, and the ways to disturb a command there.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use super::scenarios::Rehearsal;
use super::{Fault, Target};
use crate::{TestHome, is_running, wait_until};

/// A user with a stash, a second branch, and staged, unstaged, untracked and ignored work.
const SETUP: &str = "
    git init -q -b main --template= .; git config user.name User; git config user.email user@example.invalid
    mkdir src old; for n in $(seq 12); do seq $n 400 > src/$n; done; echo o > old/o; echo .env > .gitignore
    for name in staged edited stashed; do echo one > $name; done
    git add -A; git commit -qm First; git branch side
    echo two > stashed; git stash -q; echo SECRET=copied-4f9c2e > .env";
const UNCOMMITTED: &str = "echo two > staged; git add staged; echo three > staged; echo two > edited; echo new > untracked";

/// All that the user would miss, and any lock that would be in their way.
const STATE: &str = "
    find . -name .git -prune -o -type f -exec cksum {} + | sort; git ls-files -sv; git stash list
    git for-each-ref refs/heads --format='%(refname) %(tree) %(parent)'; cat .git/HEAD .git/config; find .git -name index.lock -o -name HEAD.lock";

pub(super) struct World {
    dshx: PathBuf,
    home: TestHome,
    disk: PathBuf,
    /// Keeps the mount namespace alive in which `disk` is a small tmpfs.
    holder: Option<Child>,
    pub(super) random: fastrand::Rng,
    pub(super) rehearsal: Option<Rehearsal>,
    durations: BTreeMap<Target, Duration>,
}

impl World {
    pub(super) fn new(dshx: &Path, seed: u64) -> Self {
        let mut home = TestHome::new();
        let (disk, pids) = (home.path().join("disk"), home.path().join("pids"));
        fs::create_dir(&disk).expect("a folder for the disk");
        home.set("DSH_HOME", disk.join("dsh"))
            .set("TMPDIR", disk.join("tmp"))
            .set("AGENT_PIDS", pids);
        let world = Self {
            dshx: dshx.to_owned(),
            holder: mount(&disk),
            home,
            disk,
            random: fastrand::Rng::with_seed(seed),
            rehearsal: None,
            durations: BTreeMap::new(),
        };
        succeed(
            world
                .enter()
                .args(["-ec", "cd \"$0\"; mkdir repo tmp dsh"])
                .arg(&world.disk),
        );
        world.sh(SETUP);
        world.sh(UNCOMMITTED);
        world
    }

    pub(super) fn has_own_disk(&self) -> bool {
        self.holder.is_some()
    }

    /// A shell that sees the disk.
    fn enter(&self) -> Command {
        let Some(holder) = &self.holder else {
            return self.home.command("sh");
        };
        let mut command = self.home.command("nsenter");
        command.args([
            "-t",
            &holder.id().to_string(),
            "-U",
            "-m",
            "--preserve-credentials",
            "sh",
        ]);
        command
    }

    fn script(&self, script: &str) -> Command {
        let mut command = self.enter();
        command
            .args(["-ec", &format!("cd \"$0\"; {script}")])
            .arg(self.disk.join("repo"));
        command
    }

    #[track_caller]
    pub(super) fn sh(&self, script: &str) -> String {
        String::from_utf8_lossy(&succeed(&mut self.script(script)))
            .trim_end()
            .to_owned()
    }

    fn command(&self, before: &str, args: &[&str]) -> Command {
        let mut command = self.script(&format!("{before} exec \"$@\" --json"));
        command.arg(&self.dshx).args(args).stdin(Stdio::null());
        command
    }

    /// The result of a dshx command that must succeed.
    #[track_caller]
    pub(super) fn dshx(&self, args: &[&str]) -> Value {
        serde_json::from_slice(&succeed(&mut self.command("", args))).expect("JSON")
    }

    /// Runs a command undisturbed, to learn how long it takes.
    pub(super) fn timed(&mut self, target: Target, args: &[&str]) -> Value {
        let start = Instant::now();
        let result = self.dshx(args);
        self.durations.insert(target, start.elapsed());
        result
    }

    pub(super) fn is_timed(&self, target: Target) -> bool {
        self.durations.contains_key(&target)
    }

    pub(super) fn state(&self) -> String {
        self.sh(STATE)
    }

    /// Fails with the lines by which the user's state differs from `expected`.
    #[track_caller]
    pub(super) fn expect_state(&self, expected: &str) {
        let actual = self.state();
        let only_in = |a: &str, b: &str| {
            a.lines()
                .filter(|line| !b.lines().any(|other| other == *line))
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert!(
            actual == expected,
            "lost:\n{}\ngained:\n{}",
            only_in(expected, &actual),
            only_in(&actual, expected)
        );
    }

    /// The promises that hold after every fault.
    pub(super) fn check_health(&self) {
        let pids = self.home.path().join("pids");
        for pid in fs::read_to_string(&pids)
            .unwrap_or_default()
            .split_whitespace()
            .filter_map(|pid| pid.parse().ok())
        {
            let is_gone = || {
                (cfg!(target_os = "linux") && !Path::new(&format!("/proc/{pid}")).exists())
                    || !is_running(pid)
            };
            wait_until("the agents to end", || is_gone().then_some(()));
        }
        fs::remove_file(pids).ok();
        self.sh("git fsck --no-dangling --no-progress >&2");
    }

    /// Runs a command under a fault, and says whether the fault took effect.
    pub(super) fn disturb(&mut self, fault: Fault, args: &[&str]) -> bool {
        match fault {
            Fault::Kill(target) => self.kill(target, args),
            Fault::FullDisk(target) => self.starve(target, args),
            _ => unreachable!("{fault:?} is not aimed at one command"),
        }
    }

    fn kill(&mut self, target: Target, args: &[&str]) -> bool {
        let mut command = self.command("", args);
        let mut child = command
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("dshx starts");
        if matches!(target, Target::Adoption | Target::Undo) && self.random.bool() {
            // The few milliseconds in which the user's files change deserve half of the kills.
            let root = self
                .holder
                .as_ref()
                .map(|holder| format!("/proc/{}/root", holder.id()))
                .unwrap_or_default();
            let lock = PathBuf::from(format!(
                "{root}{}/repo/.git/index.lock",
                self.disk.display()
            ));
            while !lock.exists() && child.try_wait().expect("a status").is_none() {
                thread::sleep(Duration::from_micros(200));
            }
            thread::sleep(self.durations[&target].mul_f64(self.random.f64() / 6.0));
        } else {
            thread::sleep(self.durations[&target].mul_f64(self.random.f64()));
        }
        // Until it has been waited for, the child's id cannot pass to another process.
        if self.random.bool() && child.try_wait().expect("a status").is_none() {
            self.sh(&format!("kill -9 -{} || true", child.id()));
        }
        child.kill().expect("a kill");
        child.wait().expect("a status").signal() == Some(9)
    }

    fn starve(&mut self, target: Target, args: &[&str]) -> bool {
        let most_pages = if matches!(target, Target::Round | Target::Trial) {
            160
        } else {
            50
        };
        let pages = self.random.u32(..most_pages);
        let squeeze = if self.has_own_disk() {
            format!(
                "fallocate -l $(( ($(stat -f -c %a .) - {pages}) * $(stat -f -c %S .) )) ../filler;"
            )
        } else {
            format!("trap '' XFSZ; ulimit -f {};", pages / 4)
        };
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(&squeeze, args).output().expect("dshx starts");
        self.sh("rm -f ../filler");
        let text = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        assert!(
            matches!(status.code(), Some(0 | 1 | 3)),
            "{status} with {pages} pages free: {text}"
        );
        let names_cause = ["No space left", "too large", "disk is full"]
            .iter()
            .any(|cause| text.contains(cause));
        assert!(
            status.success() || names_cause || !self.has_own_disk(),
            "the cause is not named, with {pages} pages free: {text}"
        );
        names_cause || !status.success()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if let Some(holder) = &mut self.holder {
            holder.wait().ok();
        }
    }
}

/// Mounts a tmpfs that only the returned process, and those that join it, can see.
fn mount(folder: &Path) -> Option<Child> {
    let script = "mount -t tmpfs -o size=32m disk \"$0\" && echo mounted && exec cat";
    let mut command = Command::new("unshare");
    command
        .args(["-rm", "sh", "-c", script])
        .arg(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut holder = command.spawn().ok()?;
    if BufReader::new(holder.stdout.take()?)
        .lines()
        .next()
        .is_some()
    {
        return Some(holder);
    }
    holder.wait().ok();
    None
}

#[track_caller]
fn succeed(command: &mut Command) -> Vec<u8> {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().expect("the command starts");
    let args: Vec<_> = command.get_args().collect();
    assert!(
        status.success(),
        "{args:?}: {status}\n{}\n{}",
        String::from_utf8_lossy(&stderr),
        String::from_utf8_lossy(&stdout)
    );
    stdout
}
