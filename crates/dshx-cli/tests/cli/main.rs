//! The `dshx` executable, run as a user runs it.

#[cfg(target_os = "linux")]
mod acp;
mod advisor;
mod completions;
mod config;
mod consult;
#[cfg(unix)]
mod doctor;
#[cfg(unix)]
mod dsh;
mod faults;
mod init;
mod logging;
#[cfg(target_os = "linux")]
mod mcp;
mod plugin;
#[cfg(target_os = "linux")]
mod projects;
mod report;
mod rounds;
mod sessions;
mod snapshots;
mod stats;
mod support;
mod trial;
