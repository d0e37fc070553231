#![doc = include_str!("../README.md")]

mod app;
pub mod doctor;
pub mod import;
pub mod mcp;
pub mod self_test;
mod settings;
pub mod tools;

pub use app::{App, UnpackPlugin};
pub use settings::{LiveSettings, Refusals, Settings};
