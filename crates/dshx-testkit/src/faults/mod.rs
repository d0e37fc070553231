//! Seeded faults against the `dshx` executable. The tests run a few, the benchmarks thousands.
//!
//! After each fault the repository must pass `git fsck`, the user's files, index, stash and
//! branches must be whole, every finished capture adoptable, no agent running, and the next command
//! must need no help. A broken promise panics. The seed fixes the choices, but not the timing.

mod at_work;
mod crowd;
mod disk;
mod scenarios;
mod sidecar;
mod strike;
mod terminal;
mod world;

use std::collections::BTreeMap;
use std::path::Path;

use world::World;

/// The command that a fault hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// `dshx compare`.
    Round,
    /// `dshx adopt`.
    Adoption,
    /// `dshx undo`.
    Undo,
    /// `dshx trial`.
    Trial,
}

/// What goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// SIGKILL, for dshx or its process group, at some point of the command.
    Kill(Target),
    /// SIGKILL while an agent's work is only in its tree.
    KillAtWork(Target),
    /// At such a time, the terminal is closed.
    CloseTerminal(Target),
    /// The same, with SIGHUP ignored as under `nohup`.
    Nohup(Target),
    /// At such a time, dshx stands still for longer than the agents' time limit.
    Pause(Target),
    /// SIGKILL for the real DSH that is a candidate of a round or an arm of a trial.
    KillDsh(Target),
    /// In a chat, SIGKILL for the sidecar; in an adoption or undo, also the end of its input.
    KillSidecar(Target),
    /// The disk of the repository, of the DSH home or of both has room for few more pages or files.
    FullDisk(Target),
    /// During a round, the user commits, switches branch and runs `git gc --prune=now`.
    Meanwhile,
    /// Eight rounds and two adoptions at once, half of them in a sidecar, while the user does the same.
    Crowd,
}

/// Injects faults into one scratch repository.
pub struct Injector {
    world: World,
    landed: BTreeMap<Fault, usize>,
}

impl Injector {
    /// A fresh repository and DSH home, on a small disk of their own where the system allows it.
    pub fn new(dshx: &Path, seed: u64) -> Self {
        Self {
            world: World::new(dshx, seed),
            landed: BTreeMap::new(),
        }
    }

    /// Whether the disk is a real small one. Otherwise a limit on file size stands in for it.
    pub fn has_own_disk(&self) -> bool {
        self.world.disks.are_mounted()
    }

    /// Injects `fault` until it lands, since a command can outrun a kill or fit on the disk.
    pub fn inject(&mut self, fault: Fault) {
        let landed = (0..50).any(|_| match fault {
            Fault::KillSidecar(Target::Round) => scenarios::chat_round(&mut self.world),
            Fault::Kill(target)
            | Fault::KillDsh(target)
            | Fault::KillSidecar(target)
            | Fault::FullDisk(target) => match target {
                Target::Round => scenarios::round(&mut self.world, fault),
                Target::Adoption => scenarios::adoption(&mut self.world, fault),
                Target::Undo => scenarios::undo(&mut self.world, fault),
                Target::Trial => scenarios::trial(&mut self.world, fault),
            },
            Fault::KillAtWork(target)
            | Fault::CloseTerminal(target)
            | Fault::Nohup(target)
            | Fault::Pause(target) => at_work::run(&mut self.world, fault, target),
            Fault::Meanwhile => crowd::run(&mut self.world, 1, 0),
            Fault::Crowd => crowd::run(&mut self.world, 8, 2),
        });
        assert!(landed, "{fault:?} never took effect");
        *self.landed.entry(fault).or_default() += 1;
    }

    /// Checks that cleaning leaves nothing behind, and returns the count of each fault.
    pub fn finish(mut self) -> BTreeMap<Fault, usize> {
        // It is the way out of a full disk, so it must work on one.
        let is_real = self.has_own_disk();
        let squeeze = if is_real {
            self.world.disks.squeeze(&mut self.world.random, 0)
        } else {
            String::new()
        };
        let cleaned = self
            .world
            .command(&squeeze, &["clean"])
            .output()
            .expect("dshx starts");
        assert!(cleaned.status.success(), "{cleaned:?}");
        self.world.sh(&self.world.disks.relieve());
        self.world.dshx(&["clean", "--all"]);
        let left = self.world.sh("git for-each-ref refs/dshx; find \"$DSH_HOME\" -name tree -prune; find .git -name 'dshx-journal'");
        assert_eq!(left, "", "left behind after cleaning");
        self.landed
    }
}
