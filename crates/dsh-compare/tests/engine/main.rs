//! Rounds and trials through the library's own API, with real git and fake agents.
#![cfg(unix)]

mod arms;
mod deletion;
mod fake;
mod rounds;
mod support;
mod trials;
