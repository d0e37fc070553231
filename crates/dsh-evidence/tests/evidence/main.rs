//! `dsh-evidence` through its public API.

mod redaction;
