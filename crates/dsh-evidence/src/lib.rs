#![doc = include_str!("../README.md")]

mod decoder;
pub mod event;
mod home;
mod meter;
mod metrics;
mod price;
pub mod record;
pub mod redact;
#[cfg(feature = "session")]
pub mod session;
#[cfg(feature = "settings")]
pub mod settings;
pub mod store;
pub mod text;
mod timeline;

pub use event::{Event, EventKind};
pub use home::{Home, NoHome};
pub use meter::Meter;
pub use metrics::{Metrics, Tokens};
pub use price::{Price, PriceSource, Prices, list as price_list};
pub use timeline::{Span, SpanKind, Timeline};
