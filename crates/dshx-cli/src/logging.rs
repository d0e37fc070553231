//! The log that `DSHX_LOG` turns on.
//!
//! Nothing masks it, so no span or event may hold a prompt, a command line, a variable or output.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::terminal;

/// What the names of our crates begin with. Other libraries' logs make no such promise.
const OUR_CRATES: &str = "dsh";

pub fn start() {
    let asked = std::env::var("DSHX_LOG").unwrap_or_default();
    let level = match asked.trim().to_lowercase().as_str() {
        "" | "off" => return,
        "info" => LevelFilter::INFO,
        "debug" => LevelFilter::DEBUG,
        "trace" => LevelFilter::TRACE,
        _ => return terminal::warn("DSHX_LOG is ignored; set it to info, debug, trace or off"),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_span_events(FmtSpan::NEW | FmtSpan::CLOSE)
        // It would report a closed stderr on stderr, and panic.
        .log_internal_errors(false);
    let filter = Targets::new().with_target(OUR_CRATES, level);
    tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .init();
}
