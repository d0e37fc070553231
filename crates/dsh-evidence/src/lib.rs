//! Read, measure, redact, store and report the work of coding agents.
//!
//! Live runs and recorded logs become the same [`Event`]s; [`Metrics`] and
//! timelines of [`Span`]s are folds over them. A [`record::Round`] holds the
//! result of a comparison, and a [`store::Store`] keeps it.

pub mod event;
mod home;
mod metrics;
mod price;
pub mod record;
pub mod settings;
pub mod store;
mod timeline;

pub use event::{Event, EventKind};
pub use home::{Home, NoHome};
pub use metrics::{Metrics, Tokens};
pub use price::{Price, Prices};
pub use timeline::{Span, SpanKind};
