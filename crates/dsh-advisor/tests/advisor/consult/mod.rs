//! The consulting half, with a scripted advisor.

mod policy;
mod reviews;
mod spending;
mod stage;
mod stored;
