//! The parts of `dsh-plugin-compare`'s schema-2 export that we read.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    pub comparison: Both<Run>,
    pub evidence: Option<Both<Evidence>>,
    pub experiment: Option<Experiment>,
}

#[derive(Default, Deserialize)]
pub struct Both<T> {
    pub baseline: T,
    pub candidate: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: String,
    pub label: String,
    pub captured_at: Option<String>,
    pub session_id: Option<String>,
    pub cwd: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub preset_id: Option<String>,
    pub plugin: Option<String>,
    pub plugin_version: Option<String>,
    pub failure: Option<Failure>,
    pub check: Option<Check>,
    pub metrics: Metrics,
}

#[derive(Deserialize)]
pub struct Failure {
    pub phase: String,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    pub command: String,
    pub status: String,
    pub exit_code: Option<i32>,
    pub duration_ms: Option<f64>,
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub execution: String,
    pub duration_ms: Option<f64>,
    pub turns: Option<u64>,
    pub steps: Option<u64>,
    pub tool_calls: Option<u64>,
    pub failed_tool_calls: Option<u64>,
    pub retries: Option<u64>,
    pub changed_files: Option<u64>,
    pub cost_usd: Option<f64>,
    pub tokens: Tokens,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub input: Option<u64>,
    pub output: Option<u64>,
    pub cache_read: Option<u64>,
    pub cache_write: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    pub timeline: Vec<Entry>,
    pub file_diffs: Vec<FileDiff>,
    pub git: Option<Git>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub elapsed_ms: f64,
    #[serde(rename = "type")]
    pub kind: String,
    pub label: String,
    pub status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileDiff {
    pub path: String,
    pub old_text: Option<String>,
    pub new_text: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Git {
    pub head: Option<String>,
    pub diff: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Experiment {
    pub observations: Vec<Observation>,
    pub duration_ms: Paired,
    pub total_tokens: Paired,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub trial: u32,
    pub baseline_session_id: String,
    pub candidate_session_id: String,
    pub baseline_outcome: String,
    pub candidate_outcome: String,
    pub duration_delta_ms: f64,
    pub total_tokens_delta: f64,
}

pub type Paired = Both<Centre>;

#[derive(Deserialize)]
pub struct Centre {
    pub mean: Option<f64>,
    pub median: Option<f64>,
}
