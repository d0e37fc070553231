//! The plugin in real DSH, and its pages in real Chromium. Only the model is scripted.
#![cfg(unix)]

mod advisor;
mod chat;
mod confined;
mod consult;
mod harness;
mod init;
mod install;
mod members;
mod newer;
mod panel;
mod rounds;
mod secrets;
mod sidecar;
#[cfg(target_os = "linux")]
mod verdicts;
