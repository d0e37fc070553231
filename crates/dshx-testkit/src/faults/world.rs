//! A user's repository and DSH home, and the promises that hold there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Target;
use super::disk::Disks;
use super::scenarios::Rehearsal;
use super::strike::endless_script;
use crate::{ScriptedModel, TestHome, processes_in, wait_until};

/// A user with a stash, a second branch, staged, unstaged, untracked and ignored work, and enough
/// dependencies that runs get them as a mount.
const SETUP: &str = "
    git init -q -b main --template= .; git config user.name User; git config user.email user@example.invalid
    mkdir src old; for n in $(seq 12); do seq $n 400 > src/$n; done; echo o > old/o; printf '.env\\nnode_modules\\n' > .gitignore
    mkdir node_modules; for n in $(seq 70); do : > node_modules/$n; done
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
    pub(super) disks: Disks,
    home: TestHome,
    pub(super) model: ScriptedModel,
    pub(super) random: fastrand::Rng,
    pub(super) rehearsal: Option<Rehearsal>,
    pub(super) durations: BTreeMap<Target, Duration>,
}

impl World {
    pub(super) fn new(dshx: &Path, seed: u64) -> Self {
        let model = ScriptedModel::start(endless_script());
        let mut home = TestHome::with_model(&model);
        let disks = Disks::mount(home.path().join("disks"));
        home.set("DSH_HOME", disks.folder.join("state/dsh"))
            .set("TMPDIR", disks.folder.join("state/tmp"))
            .set("WORLD", &disks.folder);
        let furnish = "cd \"$0\"; mkdir work/repo state/tmp; cp -Rp \"$HOME/.dsh\" state/dsh";
        succeed(disks.shell(&home).args(["-ec", furnish]).arg(&disks.folder));
        let world = Self {
            dshx: dshx.to_owned(),
            disks,
            home,
            model,
            random: fastrand::Rng::with_seed(seed),
            rehearsal: None,
            durations: BTreeMap::new(),
        };
        world.sh(SETUP);
        world.sh(UNCOMMITTED);
        world
    }

    pub(super) fn repository(&self) -> PathBuf {
        self.disks.folder.join("work/repo")
    }

    fn script(&self, script: &str) -> Command {
        let mut command = self.disks.shell(&self.home);
        command
            .args(["-ec", &format!("cd \"$0\"; {script}")])
            .arg(self.repository());
        command
    }

    #[track_caller]
    pub(super) fn sh(&self, script: &str) -> String {
        String::from_utf8_lossy(&succeed(&mut self.script(script)))
            .trim_end()
            .to_owned()
    }

    pub(super) fn command(&self, before: &str, args: &[&str]) -> Command {
        self.command_for_people(before, &[args, &["--json"]].concat())
    }

    pub(super) fn command_for_people(&self, before: &str, args: &[&str]) -> Command {
        let mut command = self.script(&format!("{before} exec \"$@\""));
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

    /// Runs one of the commands that a user might try next, after which all must be in order.
    pub(super) fn any_next_command(&mut self) {
        let commands: [&[&str]; 5] = [
            &["list"],
            &["clean"],
            &["roles"],
            &["sessions"],
            &["config", "get", "compare.keep_records"],
        ];
        let command = commands[self.random.usize(..commands.len())];
        self.dshx(command);
    }

    /// No agent may go on, with no command to stop it.
    pub(super) fn expect_no_agents(&self) {
        wait_until("the agents to end", || (!self.has_agents()).then_some(()));
    }

    pub(super) fn has_agents(&self) -> bool {
        if !cfg!(target_os = "linux") {
            let mut search = Command::new("pgrep");
            let found = search.arg("-f").arg(self.disks.folder.join("endless"));
            return found.output().expect("pgrep runs").status.success();
        }
        self.has_confined_agents() || !processes_in(&self.disks.folder.join("state")).is_empty()
    }

    /// Whether any process of this user runs in a sandbox, which has process ids of its own.
    pub(super) fn has_confined_agents(&self) -> bool {
        let namespace = |process: &Path| fs::read_link(process.join("ns/pid")).ok();
        let ours = namespace(Path::new("/proc/self"));
        let mark = format!("WORLD={}\0", self.disks.folder.display());
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        processes
            .map(|process| process.path())
            .filter(|process| namespace(process) != ours)
            .flat_map(|process| fs::read(process.join("environ")))
            .any(|variables| String::from_utf8_lossy(&variables).contains(&mark))
    }

    pub(super) fn expect_no_copies(&self) {
        // A kept tree is the user's to look at, with all that was in it.
        let copies = "cd \"$DSH_HOME\"; for file in $(find . -name .env); do test -e ${file%/tree/.env}.kept || echo $file; done";
        assert_eq!(self.sh(copies), "", "a copied file was left behind");
    }

    /// Where this process sees the trees that are in use.
    pub(super) fn busy_trees(&self) -> PathBuf {
        let folder = self.disks.folder.join("state/dsh/dshx/trees/busy");
        self.disks.reach(&folder)
    }

    /// The promises that hold after every fault.
    pub(super) fn check_health(&self) {
        self.expect_no_agents();
        self.sh("git fsck --no-dangling --no-progress >&2");
    }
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
