//! The consulting half, with a scripted advisor.

mod branches;
mod commands;
mod policy;
mod reviews;
mod spending;
mod stage;
mod stored;
