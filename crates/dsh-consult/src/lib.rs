#![doc = include_str!("../README.md")]

pub mod answer;
mod attempt;
pub mod auto;
pub mod budget;
mod consultant;
pub mod contract;
mod expert;
pub mod grounding;
pub mod history;
mod location;
mod outcome;
pub mod packet;
mod panel;
mod question;
mod request;
pub mod role;
mod secrets;
pub mod settings;
pub mod state;
pub mod status;
pub mod tools;

pub use consultant::Consultant;
pub use location::Located;
pub use outcome::{Consultation, Containment, EnvelopeStatus, Fault, Meta, Source};
pub use panel::{Agreement, Panel, Raised};
pub use request::{Brief, Caller, Request, Seat};
pub use settings::{ConsultSettings, Effort};
