//! Run DeepSeek Harness, Claude Code, Codex or any command as a bounded [`Agent`].

mod agent;

pub use agent::{Access, Agent, EventSink, Finished, Limits, NotReady, Task};
pub use tokio_util::sync::CancellationToken;
