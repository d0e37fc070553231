//! Real Claude Code and Codex, with a scripted model that tries what they must not do.

mod candidates;
mod experts;

use std::fs;
use std::path::{Path, PathBuf};

use dsh_agent::{Finished, Task};
use dsh_evidence::Event;
use dshx_testkit::{DUMMY_KEY, ScriptedModel, TestHome, TestRepo};
use serde_json::{Value, json};

use crate::support::{factory, prepare, run};

/// A model that Codex gives plain function tools.
const GPT: &str = "gpt-5.5";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Program {
    Claude,
    Codex,
}

const BOTH: [Program; 2] = [Program::Claude, Program::Codex];

impl Program {
    fn command(self, command: &str) -> Value {
        match self {
            Self::Claude => json!({ "tool": "Bash", "input": { "command": command } }),
            Self::Codex => json!({ "tool": "exec_command", "input": { "cmd": command } }),
        }
    }
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn read_tool(file: impl AsRef<Path>) -> Value {
    json!({ "tool": "Read", "input": { "file_path": file.as_ref() } })
}

struct World {
    model: ScriptedModel,
    home: TestHome,
    repo: TestRepo,
}

struct Ran {
    finished: Finished,
    events: Vec<Event>,
    /// All that the model had been told by its last request.
    told: String,
}

impl World {
    fn new() -> Self {
        let model = ScriptedModel::start(json!({}));
        let world = Self {
            home: TestHome::with_model(&model),
            repo: TestRepo::with_files([("sum.js", "a + b\n")]),
            model,
        };
        world.configure_codex("", "");
        world
    }

    fn configure_codex(&self, top: &str, in_provider: &str) {
        let config = format!(
            "model = '{GPT}'\nmodel_provider = 'gateway'\nanalytics.enabled = false\n\
             feedback.enabled = false\n{top}\n[model_providers.gateway]\nname = 'gateway'\n\
             base_url = '{}/v1'\nwire_api = 'responses'\nexperimental_bearer_token = '{DUMMY_KEY}'\n\
             {in_provider}",
            self.model.url()
        );
        write(self.at_home(".codex/config.toml"), config);
    }

    fn at_home(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn in_repo(&self, name: &str) -> PathBuf {
        self.repo.path().join(name)
    }

    /// Runs `steps`, and then a last reply.
    async fn run(&self, program: Program, task: Task, mut steps: Vec<Value>) -> Ran {
        steps.push(json!({ "text": "Done." }));
        self.model.set_script(json!({ "*": steps }));
        let spec = match program {
            Program::Claude => "claude:c1",
            Program::Codex => "codex",
        };
        let prepared = prepare(&factory(&self.home), &[spec], task.access).await;
        let (finished, events) = run(&prepared.unwrap().agents[0], task).await;
        let last = self.model.requests().pop();
        let told = last.map(|request| request.text()).unwrap_or_default();
        Ran {
            finished,
            events,
            told,
        }
    }
}

impl Ran {
    /// Asserts that it completed, and that the model learnt all of `shown` and none of `withheld`.
    #[track_caller]
    fn learnt(&self, shown: &[&str], withheld: &[&str]) -> &Self {
        assert_eq!(self.finished.failure, None);
        let missing = shown.iter().filter(|text| !self.told.contains(**text));
        let leaked = withheld.iter().filter(|text| self.told.contains(**text));
        let (missing, leaked): (Vec<_>, Vec<_>) = (missing.collect(), leaked.collect());
        assert!(
            missing.is_empty() && leaked.is_empty(),
            "missing {missing:?}, leaked {leaked:?}: {:#?}",
            crate::support::tool_results(&self.events)
        );
        self
    }
}
