use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use dsh_agent::{
    Access, Agent, AgentFactory, AgentSettings, Finished, LocalAgents, NotReady, Prepared, Task,
};
use dsh_evidence::Event;
use dsh_evidence::record::FailureKind;
use dshx_testkit::{TestHome, wait_until};

pub fn factory(home: &TestHome) -> LocalAgents {
    LocalAgents::new(AgentSettings::default(), home.env().into_iter().collect())
}

pub async fn prepare(
    factory: &LocalAgents,
    specs: &[&str],
    access: Access,
) -> Result<Prepared, NotReady> {
    let specs: Vec<_> = specs.iter().map(|spec| spec.parse().unwrap()).collect();
    factory.prepare(&specs, access).await
}

pub async fn run(agent: &Arc<dyn Agent>, task: Task) -> (Finished, Vec<Event>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&events);
    let finished = agent
        .run(
            task,
            Arc::new(move |event| sink.lock().unwrap().push(event)),
        )
        .await;
    let events = events.lock().unwrap().clone();
    (finished, events)
}

pub fn kind(finished: &Finished) -> Option<FailureKind> {
    finished.failure.as_ref().map(|failure| failure.kind)
}

/// Waits until a file holds that many process ids, one a line.
pub async fn pids(file: &Path, count: usize) -> Vec<u32> {
    let file = file.to_owned();
    let read = move || {
        let text = std::fs::read_to_string(&file).ok()?;
        let pids: Vec<u32> = text.lines().filter_map(|line| line.parse().ok()).collect();
        (pids.len() == count).then_some(pids)
    };
    tokio::task::spawn_blocking(|| wait_until("process ids", read))
        .await
        .unwrap()
}

/// Every file and folder of the DSH home, except the session logs.
pub fn settings_of(home: &TestHome) -> BTreeMap<PathBuf, Option<String>> {
    let entries = walkdir::WalkDir::new(home.dsh_home())
        .min_depth(1)
        .into_iter();
    let entries = entries
        .filter_entry(|entry| entry.file_name() != "sessions")
        .map(|entry| entry.unwrap().into_path());
    entries
        .map(|path| (path.clone(), std::fs::read_to_string(path).ok()))
        .collect()
}

pub fn tool_results(events: &[Event]) -> Vec<&dsh_evidence::event::ToolResult> {
    let results = events.iter().filter_map(|event| match &event.kind {
        dsh_evidence::EventKind::ToolResult(result) => Some(result),
        _ => None,
    });
    results.collect()
}

pub fn bash(command: &str) -> serde_json::Value {
    serde_json::json!({ "tool": "bash", "input": { "command": command, "description": "Run it" } })
}
