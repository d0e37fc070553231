//! "Which model for this repository?": a suite mined from a generated history, and three arms on it.

use std::path::Path;

use anyhow::Result;
use dshx_testkit::history::{self, Feature};
use dshx_testkit::{PROVIDER, ScriptedModel, save_routes};
use serde_json::{Value, json};

use super::Demo;
use crate::shell::Run;
use crate::system;

const FEATURES: usize = 12;

struct Model {
    name: &'static str,
    /// US dollars for a million tokens of input; output costs four times as much.
    price: f64,
    /// The features that it gets wrong.
    misses: &'static [usize],
}

const MODELS: [Model; 3] = [
    Model {
        name: "small",
        price: 0.2,
        misses: &[1, 2, 4, 5, 6, 8, 11],
    },
    Model {
        name: "medium",
        price: 1.0,
        misses: &[2, 5, 8],
    },
    Model {
        name: "large",
        price: 5.0,
        misses: &[],
    },
];

pub fn play(dshx: &Path, folder: &Path) -> Result<()> {
    let (project, home) = (folder.join("shop"), folder.join("shop-home"));
    let features = history::generate(&project, FEATURES);
    let script = MODELS
        .iter()
        .map(|model| (model.name.to_owned(), model.script(&features)));
    let model = ScriptedModel::start_on(0, Value::Object(script.collect()))?;
    save_routes(&home, model.url(), &model.models());
    let demo = Demo {
        dshx: dshx.to_owned(),
        project,
        home,
        _model: model,
    };
    for Model { name, price, .. } in MODELS {
        let key = format!("prices.\"{PROVIDER}/{name}\"");
        let price = format!(
            "{{ input = {price}, cached = {}, output = {} }}",
            price / 10.0,
            price * 4.0
        );
        demo.dshx(["config", "set", &key, &price]).read()?;
    }
    eprintln!(
        "\nNow a benchmark, from the GENERATED history of a small Python shop. Mining, checks and DSH are real.\n\
         The models are scripted again, down to which tasks they solve."
    );

    let mut mine = demo.dshx(["suite", "mine", "--last", "300", "-o", "suite.toml"]);
    let mut trial = demo.dshx(["trial", "--suite", "suite.toml"]);
    for Model { name, .. } in MODELS {
        trial.arg("-a").arg(format!("{name}={PROVIDER}/{name}"));
    }
    trial.args(["--repeats", "1", "--jobs", "2"]);
    if !system::sandbox_works() {
        mine.arg("--no-sandbox");
        trial.args(["--no-sandbox", "--force"]);
    }
    mine.run()?;
    trial.run()?;
    demo.dshx([
        "report",
        "last",
        "-o",
        "../benchmark.html",
        "-o",
        "../benchmark.png",
    ])
    .run()
}

impl Model {
    /// For each task: write the code, run the tests that are there, and report success.
    fn script(&self, features: &[Feature]) -> Value {
        let branch = |(index, feature): (usize, &Feature)| {
            let code = if self.misses.contains(&index) {
                &feature.flawed_code
            } else {
                &feature.code
            };
            let command = format!(
                "cat > {} <<'END'\n{code}END\n{}",
                feature.path,
                history::CHECK
            );
            let input = json!({ "command": command, "description": "Write the code and test it" });
            let output = 200 + 10 * code.len();
            json!({ "when": feature.path, "steps": [
                { "tool": "bash", "input": input, "usage": { "input": 9000, "output": output, "cached": 0 } },
                { "text": "Added, and the tests pass.", "usage": { "input": 400, "output": 30, "cached": 9000 } },
            ] })
        };
        features.iter().enumerate().map(branch).collect()
    }
}
