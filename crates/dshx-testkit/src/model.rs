//! The scripted model, which the product carries for its self-test.

pub use dsh_scripted::{Request, ScriptedModel};
