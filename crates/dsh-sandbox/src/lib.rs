#![doc = include_str!("../README.md")]

mod backend;
mod blame;
mod bubblewrap;
mod caches;
mod sandbox;
mod seatbelt;
mod stand_in;
mod user;

pub use backend::{Backend, Unavailable};
pub use blame::Lack;
pub use sandbox::Sandbox;
pub use user::User;
