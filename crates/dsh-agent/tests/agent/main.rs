//! Agents and process trees, on real processes and real DSH. Only the model is scripted.
#![cfg(unix)]

mod arms;
mod command;
mod confined;
mod dsh;
mod newer;
mod process;
mod spec;
mod support;
mod vendors;
