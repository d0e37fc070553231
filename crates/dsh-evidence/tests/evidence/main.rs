//! `dsh-evidence` through its public API.

#[cfg(feature = "session")]
mod reading;
mod redaction;
mod secret_forms;
mod secret_repeats;
mod store;
mod trials;
