//! Five thousand seeded faults, in batches of fifty that each have a repository of their own.
//! `DSHX_FAULT_SEEDS=3..5` runs only those batches.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{panic, thread};

use anyhow::{Context, Result, ensure};
use dshx_testkit::faults::Fault::{
    self, CloseTerminal, Crowd, FullDisk, Kill, KillAtWork, KillDsh, KillSidecar, Meanwhile, Nohup,
    Pause,
};
use dshx_testkit::faults::Injector;
use dshx_testkit::faults::Target::{self, Adoption, Round, Trial, Undo};

use crate::measure;

const BATCH: [(Fault, usize); 17] = [
    (Kill(Round), 6),
    (Kill(Adoption), 6),
    (Kill(Undo), 5),
    (Kill(Trial), 4),
    (KillAtWork(Round), 2),
    (KillAtWork(Trial), 2),
    (CloseTerminal(Round), 1),
    (CloseTerminal(Trial), 1),
    (KillSidecar(Round), 1),
    (KillSidecar(Adoption), 3),
    (KillSidecar(Undo), 2),
    (FullDisk(Round), 4),
    (FullDisk(Adoption), 3),
    (FullDisk(Undo), 2),
    (FullDisk(Trial), 3),
    (Meanwhile, 1),
    (Crowd, 1),
];

/// One of each joins every batch, in a round or a trial by turns.
const BY_TURNS: [fn(Target) -> Fault; 3] = [KillDsh, Nohup, Pause];

/// Much of a batch is waiting for killed agents to end.
const BATCHES_AT_ONCE: usize = 4;

pub fn run() -> Result<()> {
    let dshx = measure::dshx()?;
    let seeds = std::env::var("DSHX_FAULT_SEEDS").unwrap_or_else(|_| "0..100".to_owned());
    let (first, end) = seeds
        .split_once("..")
        .context("DSHX_FAULT_SEEDS must be FIRST..END")?;
    let seeds = Mutex::new(first.parse::<u64>()?..end.parse()?);
    let work = || {
        std::iter::from_fn(|| seeds.lock().ok()?.next())
            .map(|seed| (seed, panic::catch_unwind(|| batch(&dshx, seed))))
            .collect::<Vec<_>>()
    };
    let batches: Vec<_> = thread::scope(|scope| {
        let workers = [(); BATCHES_AT_ONCE].map(|()| scope.spawn(work));
        workers
            .into_iter()
            .flat_map(|it| it.join())
            .flatten()
            .collect()
    });

    let (mut times, mut broken) = (BTreeMap::<Fault, Vec<Duration>>::new(), Vec::new());
    for (seed, batch) in batches {
        match batch {
            Ok(survived) => survived
                .into_iter()
                .for_each(|(fault, time)| times.entry(fault).or_default().push(time)),
            Err(_) => broken.push(seed),
        }
    }
    for (fault, times) in &times {
        let seconds = times.iter().sum::<Duration>().as_secs_f64();
        println!("{fault:?}: {}, in {seconds:.0} s", times.len());
    }
    let survived: usize = times.values().map(Vec::len).sum();
    println!("faults survived: {survived}");
    ensure!(
        broken.is_empty(),
        "a promise was broken with the seeds {broken:?}"
    );
    Ok(())
}

/// The faults of one seed, each with the time that it took.
fn batch(dshx: &Path, seed: u64) -> Vec<(Fault, Duration)> {
    let mut faults: Vec<_> = BATCH
        .iter()
        .flat_map(|&(fault, times)| std::iter::repeat_n(fault, times))
        .collect();
    let target = if seed.is_multiple_of(2) { Round } else { Trial };
    faults.extend(BY_TURNS.map(|fault| fault(target)));
    fastrand::Rng::with_seed(seed).shuffle(&mut faults);
    let mut injector = Injector::new(dshx, seed);
    if !injector.has_own_disk() {
        println!(
            "seed {seed}: no tmpfs could be mounted, so a limit on file size stands in for a full disk"
        );
    }
    let mut survived = Vec::new();
    for fault in faults {
        let start = Instant::now();
        injector.inject(fault);
        survived.push((fault, start.elapsed()));
    }
    injector.finish();
    eprintln!("seed {seed}: nothing lost");
    survived
}
