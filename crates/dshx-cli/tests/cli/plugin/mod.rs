//! The plugin in real DSH, and its pages in real Chromium. Only the model is scripted.
#![cfg(unix)]

mod advisor;
mod chat;
mod consult;
#[allow(
    dead_code,
    unused_imports,
    reason = "tests that use the rest are on their way"
)]
mod harness;
mod install;
mod sidecar;
