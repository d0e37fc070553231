//! Every test works on a real repository, with the git on `PATH`.
#![cfg(unix)]

mod adopt;
mod baseline;
mod capture;
mod formats;
mod frozen;
mod laws;
mod observer;
mod pool;
mod prepare;
mod read;
mod recovery;
mod support;
mod undo;
mod workspace;
