//! Agents and process trees, on real processes and real DSH. Only the model is scripted.
#![cfg(unix)]

mod command;
mod process;
mod spec;
mod support;
