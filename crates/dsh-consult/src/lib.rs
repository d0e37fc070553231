#![cfg_attr(feature = "run", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "run"),
    doc = "Contracts for the answers of models, and packets for their prompts."
)]

pub mod answer;
#[cfg(feature = "run")]
mod attempt;
#[cfg(feature = "run")]
pub mod auto;
#[cfg(feature = "run")]
pub mod budget;
#[cfg(feature = "run")]
mod consultant;
#[cfg(feature = "run")]
mod context;
pub mod contract;
#[cfg(feature = "run")]
mod expert;
#[cfg(feature = "run")]
pub mod gate;
#[cfg(feature = "run")]
pub mod grounding;
#[cfg(feature = "run")]
pub mod history;
#[cfg(feature = "run")]
mod location;
#[cfg(feature = "run")]
mod outcome;
pub mod packet;
#[cfg(feature = "run")]
mod panel;
#[cfg(feature = "run")]
mod question;
#[cfg(feature = "run")]
mod request;
#[cfg(feature = "run")]
mod review;
#[cfg(feature = "run")]
pub mod role;
#[cfg(feature = "run")]
mod secrets;
#[cfg(feature = "run")]
pub mod settings;
#[cfg(feature = "run")]
pub mod state;
#[cfg(feature = "run")]
pub mod status;
#[cfg(feature = "run")]
pub mod tools;

pub use answer::Located;
#[cfg(feature = "run")]
pub use consultant::Consultant;
#[cfg(feature = "run")]
pub use outcome::{
    Consultation, Containment, Coverage, EnvelopeStatus, Fault, Meta, PageWords, Source, Unread,
    UnreadFile,
};
#[cfg(feature = "run")]
pub use panel::{Agreement, Panel, Raised};
#[cfg(feature = "run")]
pub use request::{Brief, Caller, Request, Seat};
#[cfg(feature = "run")]
pub use settings::{ConsultSettings, Effort};
