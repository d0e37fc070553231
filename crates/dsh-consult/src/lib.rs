//! Ask a second model for advice under a role contract.

pub mod budget;
pub mod contract;
pub mod import;
pub mod packet;
mod platform;
pub mod state;
