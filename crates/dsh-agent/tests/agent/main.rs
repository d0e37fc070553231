//! Agents and process trees, on real processes and real DSH. Only the model is scripted.
#![cfg(unix)]

mod arms;
mod budget;
mod command;
mod confined;
mod dsh;
mod newer;
mod process;
mod sessions;
mod spec;
mod support;
mod vendors;
