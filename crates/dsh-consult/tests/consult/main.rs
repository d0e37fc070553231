//! The library on real files, git and processes. `cmd:` agents play the experts here; the CLI's
//! tests put real Claude Code, Codex and DSH in their place.
#![cfg(unix)]

mod asking;
mod auto;
mod contracts;
mod gate;
mod packets;
mod secrets;
mod settings;
mod stored;
mod support;
mod tools;
