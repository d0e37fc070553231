//! Every test works on a real repository, with the git on `PATH`.
#![cfg(unix)]

mod adopt;
mod baseline;
mod capture;
mod checking;
mod follow;
mod formats;
mod frozen;
mod laws;
mod left;
mod observer;
mod pool;
mod prepare;
mod read;
mod recovery;
mod support;
mod undo;
mod workspace;
