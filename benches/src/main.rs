//! Runs the named benchmarks, or all of them: `cargo xtask bench [NAME]…`

mod advisor;
mod consult;
mod cross_tests;
#[cfg(unix)]
mod faults;
mod measure;
#[cfg(unix)]
mod plugin;
#[cfg(unix)]
mod projects;
mod redaction;
mod report;
mod round;
mod sessions;
mod store;
#[cfg(target_os = "linux")]
mod suite;
mod trial;

use anyhow::{Result, bail};

type Benchmark = (&'static str, fn() -> Result<()>);

const BENCHMARKS: &[Benchmark] = &[
    ("consult", consult::run),
    ("advisor", advisor::run),
    ("round", round::run),
    ("cross-tests", cross_tests::run),
    #[cfg(unix)]
    ("projects", projects::run),
    ("records", store::many_records),
    ("large-file", store::large_file),
    ("sessions", sessions::run),
    ("trial", trial::run),
    #[cfg(target_os = "linux")]
    ("mining", suite::mining),
    #[cfg(target_os = "linux")]
    ("suite-cost", suite::cost),
    #[cfg(unix)]
    ("plugin-idle", plugin::idle_overhead),
    #[cfg(unix)]
    ("plugin-page", plugin::in_the_browser),
    #[cfg(unix)]
    ("plugin-kills", plugin::kills),
    ("report", report::run),
    ("redaction", redaction::run),
    #[cfg(unix)]
    ("faults", faults::run),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("no benchmark `{unknown}`; there are: {}", names.join(", "));
    }
    let mut failed = Vec::new();
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}");
            if let Err(error) = run() {
                println!("could not run: {error:#}");
                failed.push(*name);
            }
        }
    }
    if !failed.is_empty() {
        bail!("could not run: {}", failed.join(", "));
    }
    Ok(())
}
