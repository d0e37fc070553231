use std::sync::Arc;

use dsh_agent::{AgentSettings, LocalAgents};
use dsh_consult::{Caller, ConsultSettings, Consultant, Consultation, Request, Seat};
use dsh_evidence::Home;
use dshx_testkit::{TestHome, TestRepo};
use serde_json::{Value, json};

pub fn review(verdict: &str, locations: &[&str]) -> Value {
    let finding = |location| json!({ "severity": "high", "location": location, "evidence": "e", "impact": "i", "minimal_action": "m" });
    let findings: Vec<Value> = locations.iter().map(finding).collect();
    json!({ "verdict": verdict, "summary": "In brief.", "findings": findings, "checked_scope": [], "unknowns": [] })
}

pub fn settings(section: Value) -> ConsultSettings {
    serde_json::from_value(section).unwrap()
}

pub struct Bench {
    pub user: TestHome,
    pub repo: TestRepo,
    pub settings: ConsultSettings,
}

impl Bench {
    pub fn new(section: Value) -> Self {
        let repo = TestRepo::with_files([("a.txt", "one\ntwo\n"), ("old.txt", "gone soon\n")]);
        let mut settings = settings(section);
        // The commands that play the experts leave notes in the home folder.
        settings.sandbox = false;
        Self {
            user: TestHome::new(),
            repo,
            settings,
        }
    }

    pub fn home(&self) -> Home {
        Home::at(self.user.dsh_home())
    }

    pub fn consultant(&self) -> Consultant {
        let agents = LocalAgents::new(
            AgentSettings::default(),
            self.user.env().into_iter().collect(),
        );
        Consultant::new(self.home(), self.settings.clone(), Arc::new(agents))
    }

    pub fn caller(&self) -> Caller {
        let mut caller = Caller::new(self.repo.path());
        caller.session = Some("s1".into());
        caller
    }

    /// A reviewer that keeps each prompt, and then runs `script`.
    pub fn seat(&self, script: &str) -> Seat {
        let command = format!("cmd:cat > \"$(mktemp \"$HOME/prompt.XXXXXX\")\"; {script}");
        Seat::new("reviewer", Some(command.parse().unwrap()))
    }

    pub fn saying(&self, answer: &Value) -> Seat {
        self.seat(&format!("echo '{answer}'"))
    }

    pub async fn ask(&self, seat: &Seat, question: &str) -> Consultation {
        self.consultant()
            .expert(seat, &Request::new(question), &self.caller())
            .await
    }

    /// The prompts that experts got, the shortest first.
    pub fn prompts(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.user.path()).unwrap().flatten();
        let files = files.filter(|file| file.file_name().to_string_lossy().starts_with("prompt."));
        let mut prompts: Vec<_> = files
            .map(|file| std::fs::read_to_string(file.path()).unwrap())
            .collect();
        prompts.sort_by_key(String::len);
        prompts
    }
}
