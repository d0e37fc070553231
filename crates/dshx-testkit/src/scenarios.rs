//! Named tests that share one expensive start, such as DSH Web with a browser.
//!
//! Nextest gives each test its own process, so tests cannot share a running program. Instead, the
//! first test of a group plays all its scenarios and saves how each one ended. Every test then
//! reports its own scenario.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// Tells this run's results from those that an earlier run left.
static RUN_ID: LazyLock<String> = LazyLock::new(|| {
    std::env::var("NEXTEST_RUN_ID").unwrap_or_else(|_| fastrand::u128(..).to_string())
});

/// How the scenarios of one group ended in this run of the tests.
#[derive(Serialize, Deserialize)]
pub struct Scenarios {
    file: PathBuf,
    run_id: String,
    outcomes: BTreeMap<String, Result<(), String>>,
}

impl Scenarios {
    /// The results in `file`. Calls `play` first, unless another test of this run already has.
    pub fn played(file: &Path, play: impl FnOnce(&mut Self)) -> Self {
        fs::create_dir_all(file.parent().expect("a folder")).expect("a folder for the results");
        let lock = File::create(file.with_extension("lock")).expect("a lock file");
        lock.lock().expect("the lock");

        let saved = fs::read(file).unwrap_or_default();
        if let Ok(saved) = serde_json::from_slice::<Self>(&saved)
            && saved.run_id == *RUN_ID
        {
            return saved;
        }
        let mut scenarios = Self {
            file: file.into(),
            run_id: RUN_ID.clone(),
            outcomes: BTreeMap::new(),
        };
        // If the start fails or hangs, the other tests of the group must not repeat it.
        scenarios.save();
        play(&mut scenarios);
        scenarios
    }

    /// Runs a scenario, if those that it `needs` passed, and says whether it passed too.
    pub fn run(&mut self, name: &str, needs: &[&str], scenario: impl FnOnce()) -> bool {
        let outcome = match needs.iter().find(|need| self.outcome(need).is_err()) {
            Some(need) => Err(format!("not run: it needs `{need}`, which did not pass")),
            None => catch_unwind(AssertUnwindSafe(scenario)).map_err(|panic| {
                let formatted = panic.downcast_ref::<String>().map(String::as_str);
                let message = formatted.or(panic.downcast_ref::<&str>().copied());
                message.unwrap_or("it panicked").to_owned()
            }),
        };
        let passed = outcome.is_ok();
        self.outcomes.insert(name.into(), outcome);
        self.save();
        passed
    }

    /// Why that scenario did not pass, if it did not.
    pub fn outcome(&self, name: &str) -> Result<(), &str> {
        match self.outcomes.get(name) {
            Some(outcome) => outcome.as_ref().copied().map_err(String::as_str),
            None => Err("not run: its group did not get that far"),
        }
    }

    fn save(&self) {
        let json = serde_json::to_vec(self).expect("results are JSON");
        fs::write(&self.file, json).expect("saved results");
    }
}
