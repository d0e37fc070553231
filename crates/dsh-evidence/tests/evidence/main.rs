//! `dsh-evidence` through its public API.

#[cfg(feature = "session")]
mod reading;
mod redaction;
mod store;
