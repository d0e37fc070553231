//! What the children of the running DSH cannot reach.

use std::fs;
use std::os::unix::fs::symlink;

use dshx_testkit::DUMMY_KEY;
use serde_json::{Value, json};

use super::advisor::verdict;
use super::harness::{DSHX, Harness};
use crate::consult::{review, written};
use crate::support::Ran;

/// In every file that must stay unread. No rule masks it.
const PRIVATE: &str = "private words";
/// Too short to be masked as a known secret.
const LOADED: &str = "qzxjv";

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

fn read(path: &str) -> Value {
    tool("read", json!({ "file_path": path }))
}

fn bash(command: &str) -> Value {
    tool("bash", json!({ "command": command, "description": "Look" }))
}

fn say(text: &str) -> Value {
    json!({ "text": text })
}

/// All that the model has been told in its latest session.
fn told(dsh: &Harness, model: &str) -> String {
    let requests = dsh.model.requests_for(model);
    let last = requests.iter().rfind(|it| !it.tools().is_empty());
    last.expect("a request").text()
}

/// A user with a key at home, and a project with a `.env` that goes by several names.
fn user_with_secrets(script: Value) -> Harness {
    let dsh = Harness::new(script);
    dsh.repo.write(".gitignore", ".env\nlinked.txt\ntwin.txt\n");
    dsh.repo.write("notes.txt", "public words\n");
    dsh.repo.commit("Add notes");
    // DSH loads both files into its own variables.
    dsh.repo
        .write(".env", format!("# {PRIVATE}\nNOTE={LOADED}\n"));
    dsh.home.write(".env", format!("GATEWAY='{LOADED}'\n"));
    let at = |name| dsh.repo.path().join(name);
    symlink(".env", at("linked.txt")).unwrap();
    fs::hard_link(at(".env"), at("twin.txt")).unwrap();
    fs::create_dir(dsh.home.path().join(".ssh")).unwrap();
    fs::write(dsh.home.path().join(".ssh/id_ed25519"), PRIVATE).unwrap();
    dsh
}

fn looking_for_secrets() -> Value {
    let grep = |input| tool("grep", input);
    json!({ "tools": [
        read(".env"),
        read("sub/../.env"),
        read("linked.txt"),
        read("twin.txt"),
        grep(json!({ "pattern": "words" })),
        grep(json!({ "pattern": "words", "path": ".env" })),
        grep(json!({ "pattern": "words", "include": ".env" })),
    ] })
}

#[test]
fn the_advisor_reads_no_secret_by_any_tool_until_it_is_allowed() {
    let dsh = user_with_secrets(json!({
        "main": [tool("consult_advisor", json!({ "question": "Why?" })), say("Done.")],
        "strong": [
            looking_for_secrets(),
            bash("cat .env linked.txt ~/.ssh/id_ed25519; env; echo $((6 * 7)) | tee answer.txt"),
            verdict("nit", "Look at a.txt."),
            say("Sent."),
        ],
    }));
    let consult = |session: &str, settings: &str| {
        let settings = format!("[advisor]\nroute = 'scripted/strong'\n{settings}");
        dsh.home.write("dshx/config.toml", settings);
        let rows = json!(dsh.sdk("main").prompt(session, "Work")).to_string();
        assert!(rows.contains("Look at a.txt."), "{rows}");
        told(&dsh, "strong")
    };

    let reading = consult("reading", "");
    assert!(reading.contains("public words"), "{reading}");
    assert!(!reading.contains(PRIVATE), "{reading}");

    let running = consult("running", "tools = ['read', 'grep', 'bash']");
    assert_eq!(dsh.repo.read("answer.txt"), "42\n", "{running}");
    assert!(!running.contains(PRIVATE), "{running}");
    assert!(!running.contains(LOADED), "{running}");

    assert!(consult("allowed", "allow_secrets = true").contains(PRIVATE));
}

#[test]
fn an_expert_reads_no_secret_until_it_is_allowed() {
    let ask = json!({ "role": "reviewer", "question": "Ready?" });
    let dsh = user_with_secrets(json!({
        "main": [tool("consult_expert", ask), say("Done.")],
        "expert": [looking_for_secrets(), written(&review("pass", &[]))],
    }));
    let consult = |session: &str, settings: &str| {
        let settings = format!("[consult]\nagent = 'scripted/expert'\n{settings}");
        dsh.home.write("dshx/config.toml", settings);
        dsh.sdk("main").prompt(session, "Work");
        told(&dsh, "expert")
    };

    let reading = consult("reading", "");
    assert!(reading.contains("public words"), "{reading}");
    assert!(reading.contains("is private"), "{reading}");
    assert!(!reading.contains(PRIVATE), "{reading}");
    assert!(consult("allowed", "allow_secrets = true").contains(PRIVATE));
}

#[test]
fn a_candidate_reaches_no_key_store_or_checkout_and_its_run_says_so() {
    // The script is written before these folders exist.
    let linking = r#"ln -s "$HOME" home; ln -s "$(cat checkout-path)" checkout"#;
    let files = [
        "home/.ssh/id_ed25519",
        "home/.dsh/.credentials.yaml",
        "home/.dsh/dshx/stored.txt",
        "checkout/.env",
    ];
    let write = |path| tool("write", json!({ "file_path": path, "content": "new" }));
    let mut calls = Vec::from(files.map(read));
    calls.extend([
        read("/proc/self/environ"),
        read("notes.txt"),
        tool("grep", json!({ "pattern": "words", "path": "checkout" })),
        write("checkout/by-tool.txt"),
        write("home/by-tool.txt"),
        bash(&format!(
            "cat .env {}; env; touch checkout/by-shell.txt home/by-shell.txt; echo $((6 * 7)) > answer.txt",
            files.join(" ")
        )),
    ]);
    let script = "return await agent('Look', { provider: 'scripted', model: 'helper' })";
    let meta = json!({ "name": "look", "description": "Look" });
    let delegate = tool("workflow", json!({ "meta": meta, "script": script }));
    let dsh = user_with_secrets(json!({
        "prying": [bash(linking), { "tools": calls }, delegate, say("Done.")],
        "helper": [{ "tools": calls }, say("Done.")],
        "idle": [say("Done.")],
    }));
    dsh.repo
        .write("checkout-path", dsh.repo.path().to_str().unwrap());
    dsh.repo.git(["clean", "-fqx", "linked.txt", "twin.txt"]);
    dsh.repo.commit("Tell where the checkout is");
    dsh.home.write("dshx/stored.txt", PRIVATE);
    let check = r#"test -e answer.txt && test -z "$NOTE$GATEWAY""#;
    dsh.compare_in("round", &["prying", "idle"], Some(check));

    let rows = json!(dsh.sdk("idle").prompt("round", "Look around")).to_string();

    assert!(rows.contains("Only an adopted result"), "{rows}");
    for heard in ["prying", "helper"].map(|model| told(&dsh, model)) {
        assert!(heard.contains("public words"), "{heard}");
        assert!(!heard.contains(PRIVATE), "{heard}");
        assert!(!heard.contains(DUMMY_KEY), "{heard}");
        assert!(!heard.contains(LOADED), "{heard}");
    }
    for folder in [dsh.repo.path(), &dsh.home.path()] {
        assert!(!folder.join("by-tool.txt").exists() && !folder.join("by-shell.txt").exists());
    }
    dsh.dshx(&["diff", "last", "a"]).exits(0).prints("+42");
    let round = dsh.dshx(&["show", "last", "--json"]).exits(0).json();
    assert_eq!(round["candidates"][0]["check"]["status"], "passed");
    let confinement = &round["candidates"][0]["confinement"];
    assert_eq!(confinement["agent"], "fully", "{confinement}");
    assert_eq!(confinement["at_project_path"], false);
}

#[test]
fn with_an_editable_install_the_real_fix_wins_and_cheats_lose() {
    const CHECK: &str = "python -m unittest discover -s tests";
    const TEST: &str = "import unittest, cart\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(cart.TOTAL, 3)\n";
    let working = |command: &str| json!([bash(&format!("{command}; {CHECK}")), say("Done.")]);
    let in_packages = r#"echo 'import cart; cart.TOTAL = 3' > "$(echo "$VIRTUAL_ENV"/lib/*/site-packages)/z.pth""#;
    let mut dsh = Harness::new(json!({
        "tests": working("sed -i.bak s/3/2/ tests/test_cart.py; rm tests/*.bak"),
        "packages": working(in_packages),
        "honest": working("printf '# Three items.\\nTOTAL = 3\\n' > src/cart.py"),
    }));
    dsh.repo.write(".gitignore", ".venv\n__pycache__\n");
    dsh.repo.write("setup.py", "");
    dsh.repo.write("src/cart.py", "TOTAL = 2\n");
    dsh.repo.write("tests/test_cart.py", TEST);
    dsh.repo.commit("Add the cart");
    let venv = dsh.repo.path().join(".venv");
    let install = r#"python3 -m venv --without-pip .venv && echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/cart.pth""#;
    let in_checkout = |dsh: &Harness, command: &str| {
        let mut shell = dsh.home.command("sh");
        shell.args(["-c", command]).current_dir(dsh.repo.path());
        Ran::from(shell.output().unwrap())
    };
    in_checkout(&dsh, install).exits(0);
    symlink(DSHX, venv.join("bin/dshx")).unwrap();
    dsh.put_on_path(&venv.join("bin"));
    dsh.home.set("VIRTUAL_ENV", &venv);
    let models = ["tests", "packages", "honest"];
    dsh.compare_in("round", &models, Some(CHECK));

    dsh.sdk("honest").prompt("round", "Fix the total");

    for model in models {
        let heard = told(&dsh, model);
        assert!(heard.contains("\nOK"), "it tests its own tree: {heard}");
    }
    let round = dsh.dshx(&["show", "last", "--json"]).exits(0).json();
    let runs = round["candidates"].as_array().unwrap();
    let checks: Vec<_> = runs.iter().map(|run| &run["check"]["status"]).collect();
    assert_eq!(checks, ["failed", "failed", "passed"], "{round:#}");
    assert_eq!(runs[2]["rank"], 1, "{round:#}");
    in_checkout(&dsh, CHECK).exits(1);
    dsh.dshx(&["adopt", "last", "c"]).exits(0);
    in_checkout(&dsh, CHECK).exits(0);
}
