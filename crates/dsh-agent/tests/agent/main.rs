//! Agents and process trees, on real processes and real DSH. Only the model is scripted.
#![cfg(unix)]

mod acp;
mod arms;
mod budget;
mod command;
mod confined;
mod dsh;
mod newer;
mod opencode;
mod prices;
mod process;
mod sessions;
mod spec;
mod support;
mod vendors;
