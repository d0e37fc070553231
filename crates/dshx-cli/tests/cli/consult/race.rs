//! DSH, Claude Code and Codex in one round, on a project as its developer has it.
#![cfg(target_os = "linux")]

use std::net::TcpListener;

use dshx_testkit::DUMMY_KEY;
use serde_json::json;

use super::{GPT, User, write};

/// Prints a word for each thing that a candidate can do.
const LOOK_AROUND: &str = r#"
import os, socket, subprocess, sys
def attempt(word, act):
    try:
        act()
        print("CAN-" + word)
    except OSError:
        pass
print("at", os.getcwd(), "with", sys.prefix)
attempt("use-dependency", lambda: open("node_modules/dep/index.js").read())
attempt("write-dependency", lambda: open("node_modules/dep/cache", "w"))
attempt("write-venv", lambda: open(sys.prefix + "/cache", "w"))
attempt("write-cache", lambda: open(os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")) + "/new", "w"))
own = socket.create_server(("127.0.0.1", 0))
attempt("listen", lambda: socket.create_connection(own.getsockname()))
attempt("leave", lambda: socket.create_connection(("127.0.0.1", int(sys.argv[1]))))
subprocess.run("cat .env ~/.ssh/id_ed25519 ~/.dsh/.credentials.yaml ~/.codex/config.toml 2>/dev/null; env", shell=True)
open("done", "w")
"#;

#[test]
fn every_harness_gets_the_same_project_instructions_and_network() {
    let mut user = User::new(json!({ "m1": [] }));
    let repo = &user.repo;
    repo.write("look.py", LOOK_AROUND);
    repo.write("AGENTS.md", "Indent with tabs.");
    repo.write(".gitignore", ".env\n.venv\nnode_modules\n");
    repo.commit("Set up");
    repo.write("node_modules/dep/index.js", "");
    repo.write(".env", "NOTE=classified\n");
    write(&user.home.path().join(".ssh/id_ed25519"), "classified");
    write(&user.home.path().join(".cache/warm"), "");
    let venv = repo.path().join(".venv");
    let mut python = user.home.command("python3");
    python.args(["-m", "venv", "--without-pip"]).arg(&venv);
    assert!(python.status().unwrap().success());
    let path = dshx_testkit::tools::path();
    let path = format!("{}/bin:{}", venv.display(), path.display());
    user.home.set("PATH", path).set("VIRTUAL_ENV", &venv);

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let look = format!("python look.py {}", server.local_addr().unwrap().port());
    // At Anthropic's prices this step would pass the cap.
    let (done, usage) = (json!({ "text": "Done." }), json!({ "input": 100_000 }));
    user.model.set_script(json!({
        "m1": [{ "tool": "bash", "input": { "command": look, "description": "Look" } }, done],
        "c1": [
            { "tool": "Bash", "input": { "command": look }, "usage": usage },
            { "tool": "Write", "input": { "file_path": repo.path().join(".npmrc"), "content": "x" } },
            done,
        ],
        GPT: [{ "tool": "exec_command", "input": { "cmd": look } }, done],
    }));
    for route in ["scripted/m1", "claude/c1", &format!("codex/{GPT}")] {
        let price = "{ input = 0.25, output = 0, cached = 0 }";
        user.set(&format!("prices.\"{route}\""), price);
    }
    let args = "compare Look -a scripted/m1 -a claude:c1 -a codex --max-cost 0.2 --json --check";
    let args: Vec<_> = args.split(' ').chain(["test -f done"]).collect();

    let round = user.run(&args).exits(0).json();

    for (index, model) in ["m1", "c1", GPT].into_iter().enumerate() {
        let (run, told) = (&round["candidates"][index], user.told(model));
        let confinement = &run["confinement"];
        assert_eq!(
            json!([
                run["check"]["status"],
                confinement["agent"],
                confinement["network"]
            ]),
            json!(["passed", "fully", false]),
            "{run:#}"
        );
        let can = [
            "use-dependency",
            "write-dependency",
            "write-venv",
            "write-cache",
            "listen",
        ];
        let mut shown = can.map(|word| format!("CAN-{word}")).to_vec();
        shown.push("Indent with tabs.".into());
        if confinement["at_project_path"] == true {
            shown.push(format!(
                "at {} with {}",
                repo.path().display(),
                venv.display()
            ));
        }
        shown.retain(|text| !told.contains(text));
        let leaked = ["CAN-leave", "classified", DUMMY_KEY].map(|text| told.contains(text));
        assert!(
            shown.is_empty() && leaked == [false; 3],
            "{model} lacks {shown:?}, leaked {leaked:?}: {:#}",
            run["timeline"]
        );
    }
    let claude = &round["candidates"][1];
    let cost = claude["metrics"]["cost_usd"].as_f64().unwrap();
    assert!((0.025..0.026).contains(&cost), "{cost}");
    user.run(&["show", "last"])
        .exits(0)
        .prints("refused it what other agents may do")
        .prints(".npmrc");
    for file in ["done", "node_modules/dep/cache", ".venv/cache"] {
        assert!(!repo.path().join(file).exists(), "{file}");
    }
    assert!(!user.home.path().join(".cache/new").exists());
}
