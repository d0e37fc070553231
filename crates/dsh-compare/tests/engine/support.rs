//! A repository with one failing test, and an engine on it.

use std::sync::Arc;

use dsh_agent::LabelledSpec;
use dsh_compare::{Archive, CompareSettings, Engine, Project};
use dsh_evidence::record::Procedure;
use dsh_evidence::{Home, Price, Prices};
use dshx_testkit::TestRepo;

use crate::fake::{Fakes, ROUTE};

pub struct Lab {
    /// Its check passes once `answer.txt` says 42.
    pub repo: TestRepo,
    pub fakes: Fakes,
    pub engine: Engine,
    pub archive: Archive,
    pub procedure: Procedure,
}

impl Lab {
    pub fn new() -> Self {
        let repo = TestRepo::with_files([
            ("answer.txt", "?\n"),
            ("tests/check.sh", "grep -q 42 answer.txt\n"),
        ]);
        let home = Home::at(repo.beside("home"));

        // The fakes start no commands, and the sandbox has tests of its own.
        let mut settings = CompareSettings::default();
        settings.sandbox = false;
        let mut project = Project::default();
        project.check = Some("sh tests/check.sh".into());
        let procedure = settings.procedure(&project, &Default::default()).unwrap();

        let mut price = Price::default();
        price.input = Some(1.0);
        price.output = Some(1.0);
        let prices = Prices::from([(ROUTE.into(), price)]);

        let fakes = Fakes::default();
        Self {
            archive: Archive::new(&home),
            engine: Engine::new(home, settings, prices, Arc::new(fakes.clone())),
            repo,
            fakes,
            procedure,
        }
    }

    pub fn stored_records(&self) -> usize {
        self.archive.list().unwrap().records.len()
    }

    /// `answer.txt` as that run left it.
    pub fn answer_of(&self, id: &str, run: &str) -> String {
        let mut bytes = Vec::new();
        let export = self.archive.export(id, run, None).unwrap();
        export.write_file("answer.txt", &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }
}

pub fn fake(name: &str) -> LabelledSpec {
    format!("fake/{name}").parse().unwrap()
}
