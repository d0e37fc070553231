//! DeepSeek Harness as an agent.

pub(crate) mod yaml;
