//! A thousand seeded faults. `DSHX_FAULT_SEEDS=3..5` runs only those batches of fifty.

use std::collections::BTreeMap;
use std::panic;

use anyhow::{Context, Result, ensure};
use dshx_testkit::faults::Fault::{self, Crowd, FullDisk, Kill, Meanwhile};
use dshx_testkit::faults::Injector;
use dshx_testkit::faults::Target::{Adoption, Round, Trial, Undo};

use crate::measure;

const BATCH: [(Fault, usize); 10] = [
    (Kill(Round), 10),
    (Kill(Adoption), 10),
    (Kill(Undo), 8),
    (Kill(Trial), 5),
    (FullDisk(Round), 4),
    (FullDisk(Adoption), 4),
    (FullDisk(Undo), 3),
    (FullDisk(Trial), 3),
    (Meanwhile, 2),
    (Crowd, 1),
];

pub fn run() -> Result<()> {
    let dshx = measure::dshx()?;
    let seeds = std::env::var("DSHX_FAULT_SEEDS").unwrap_or_else(|_| "0..20".to_owned());
    let (first, end) = seeds
        .split_once("..")
        .context("DSHX_FAULT_SEEDS must be FIRST..END")?;
    let mut counts = BTreeMap::<Fault, usize>::new();
    let mut broken = Vec::new();
    for seed in first.parse()?..end.parse()? {
        let batch = panic::catch_unwind(|| {
            let mut faults: Vec<_> = BATCH
                .iter()
                .flat_map(|&(fault, times)| std::iter::repeat_n(fault, times))
                .collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut faults);
            let mut injector = Injector::new(&dshx, seed);
            if !injector.has_own_disk() {
                println!(
                    "seed {seed}: no tmpfs could be mounted, so a limit on file size stands in for a full disk"
                );
            }
            faults.into_iter().for_each(|fault| injector.inject(fault));
            injector.finish()
        });
        match batch {
            Ok(landed) => landed
                .into_iter()
                .for_each(|(fault, count)| *counts.entry(fault).or_default() += count),
            Err(_) => broken.push(seed),
        }
    }
    for (fault, count) in &counts {
        println!("{fault:?}: {count}");
    }
    println!("faults survived: {}", counts.values().sum::<usize>());
    ensure!(
        broken.is_empty(),
        "a promise was broken with the seeds {broken:?}"
    );
    Ok(())
}
