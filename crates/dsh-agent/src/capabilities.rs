//! What an agent says of itself, so that no caller needs to know its backend.

/// What an agent can do and promise. The default promises nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// All its processes start inside [`Task::sandbox`](crate::Task::sandbox). Only then may the
    /// task's folders be paths that mean the run's tree inside it, and the user's checkout outside.
    pub enters_sandbox: bool,
    /// Its commands normally have no network, so a fair rival gets none either.
    pub works_offline: bool,
    /// Its commands have the network whatever the task's sandbox says, as they run in its process.
    pub keeps_network: bool,
    /// What holds it in a read-only task.
    pub reading: Reading,
    /// It gives [`Task::instructions`](crate::Task::instructions) to its model.
    pub takes_instructions: bool,
    /// It gives [`Task::reply_schema`](crate::Task::reply_schema) to its model.
    pub takes_schema: bool,
    /// When its events tell the tokens that it used.
    pub usage: UsageReports,
    /// It counts its own cost and stops at [`Limits::max_cost_usd`](crate::Limits::max_cost_usd).
    pub caps_own_cost: bool,
    /// If it takes turns in a [`Session`](crate::Session), the name of what keeps the log. Agents
    /// that give the same name can continue each other's sessions.
    pub session_keeper: Option<&'static str>,
}

/// What holds an agent in a read-only task.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// Nothing that it can promise.
    #[default]
    Unconfined,
    /// It is any program, in the sandbox of [`Task::sandbox_choice`](crate::Task::sandbox_choice).
    Program,
    /// It has a shell that can write nothing, and starts none of the repository's hooks.
    Shell,
    /// It has only tools that read the workspace.
    FileTools,
}

/// When an agent tells the tokens that it used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UsageReports {
    /// It does not.
    #[default]
    Never,
    /// At the end of a run, too late for a cap on that run.
    AtEnd,
    /// After each model request.
    EachRequest,
}
