//! Seeded faults against the `dshx` executable. The tests run a few, the benchmarks a thousand.
//!
//! After each fault the repository must pass `git fsck`, the user's files, index, stash and
//! branches must be whole, every finished capture adoptable, no agent running, and the next command
//! must need no help. A broken promise panics. The seed fixes the choices, but not the timing.

mod crowd;
mod scenarios;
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
    /// The disk under the repository and the DSH home has only a little room left.
    FullDisk(Target),
    /// During a round, the user commits, switches branch and runs `git gc --prune=now`.
    Meanwhile,
    /// Eight rounds and two adoptions at once, while the user does the same.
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
        self.world.has_own_disk()
    }

    /// Injects `fault` until it lands, since a command can outrun a kill or fit on the disk.
    pub fn inject(&mut self, fault: Fault) {
        let landed = (0..50).any(|_| match fault {
            Fault::Kill(target) | Fault::FullDisk(target) => match target {
                Target::Round => scenarios::round(&mut self.world, fault),
                Target::Adoption => scenarios::adoption(&mut self.world, fault),
                Target::Undo => scenarios::undo(&mut self.world, fault),
                Target::Trial => scenarios::trial(&mut self.world, fault),
            },
            Fault::Meanwhile => crowd::run(&mut self.world, 1, 0),
            Fault::Crowd => crowd::run(&mut self.world, 8, 2),
        });
        assert!(landed, "{fault:?} never took effect");
        *self.landed.entry(fault).or_default() += 1;
    }

    /// Checks that `dshx clean --all` leaves nothing behind, and returns the count of each fault.
    pub fn finish(self) -> BTreeMap<Fault, usize> {
        self.world.dshx(&["clean", "--all"]);
        let left = self.world.sh("git for-each-ref refs/dshx; find \"$DSH_HOME\" -name tree -prune; find .git -name 'dshx-journal'");
        assert_eq!(left, "", "left behind after cleaning");
        self.landed
    }
}
