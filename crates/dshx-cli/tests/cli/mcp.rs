//! `dshx mcp serve`, driven as a host drives it. The agents are commands from the user's settings.

mod hosts;

use std::path::PathBuf;

use dshx_testkit::{Running, TestHome, TestRepo, processes_in, wait_until};
use serde_json::{Value, json};

use crate::consult::review;
use crate::support::{Ran, command, dshx};

const SECRET: &str = "dummy-key-that-a-candidate-prints";

struct User {
    home: TestHome,
    repo: TestRepo,
}

impl User {
    /// `notes` is a folder in which the agents can show that they have begun.
    fn new(mcp: &str) -> Self {
        let mut home = TestHome::new();
        let repo = TestRepo::with_files([("a.txt", "one\n")]);
        std::fs::create_dir(repo.beside("notes")).unwrap();
        home.set("NOTES", repo.beside("notes"))
            .set("SOME_API_KEY", SECRET);
        home.set("ANSWER", review("revise", &["a.txt:1"]).to_string());
        let user = Self { home, repo };
        user.configure(mcp, r#"cmd:echo "$ANSWER""#);
        user.repo.write("a.txt", "two\n");
        user
    }

    fn configure(&self, mcp: &str, expert: &str) {
        let allowed = format!("allow_write = ['{}']", self.notes().display());
        let settings = format!(
            "[mcp]\n{mcp}\n[compare]\ncheck = 'test -f done'\n{allowed}\n[consult]\nagent = '''{expert}'''\n{allowed}\n"
        );
        self.home.write("dshx/config.toml", settings);
    }

    fn notes(&self) -> PathBuf {
        self.repo.beside("notes")
    }

    fn await_note(&self, name: &str) {
        wait_until(name, || self.notes().join(name).exists().then_some(()));
    }

    fn run(&self, args: &[&str]) -> Ran {
        dshx(&self.home, self.repo.path(), args)
    }

    fn serve(&self) -> Host {
        let server = Running::start(&mut command(
            &self.home,
            self.repo.path(),
            &["mcp", "serve"],
        ));
        Host {
            server,
            last_id: 0,
            progress: Vec::new(),
        }
    }

    fn await_no_process(&self) {
        let is_quiet = || {
            processes_in(self.repo.path()).is_empty() && processes_in(&self.home.path()).is_empty()
        };
        wait_until("no process", || is_quiet().then_some(()));
    }
}

struct Host {
    server: Running,
    last_id: u64,
    progress: Vec<String>,
}

impl Host {
    fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.server.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let message: Value = serde_json::from_str(&self.server.line()).unwrap();
            match message["params"]["message"].as_str() {
                Some(text) => self.progress.push(text.into()),
                None => {
                    assert_eq!(message["id"], self.last_id, "{message}");
                    return message;
                }
            }
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let params =
            json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": "p" } });
        let answer = &self.ask("tools/call", params)["result"];
        let result: Value =
            serde_json::from_str(answer["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!(answer["isError"], result["ok"] == false);
        result
    }

    fn finish(&mut self, mut result: Value) -> Value {
        while result["state"] == "running" {
            result = self.call("wait", json!({ "id": result["id"] }));
        }
        result
    }

    #[track_caller]
    fn is_refused(&mut self, tool: &str, arguments: Value, reason: &str) {
        let result = self.call(tool, arguments);
        let result = self.finish(result);
        assert!(
            result["ok"] == false && result["error"].as_str().unwrap().contains(reason),
            "{result}"
        );
    }
}

fn question() -> Value {
    json!({ "role": "reviewer", "question": "Ready?" })
}

#[test]
fn the_tools_are_few_and_short_and_bad_messages_do_not_end_the_server() {
    let mut user = User::new("");
    let mut host = user.serve();
    assert_eq!(
        host.ask("server/discover", json!({}))["error"]["code"],
        -32601
    );
    let greeting = host.ask("initialize", json!({ "protocolVersion": "2025-06-18" }));
    assert_eq!(greeting["result"]["protocolVersion"], "2025-06-18");
    for bad in [json!([1]), json!("x".repeat(5 << 20))] {
        host.server.send(bad);
        assert!(host.server.line().contains("-32600"));
    }
    assert_eq!(
        host.ask("tools/call", json!({ "name": "adopt" }))["error"]["code"],
        -32602
    );

    let tools = host.ask("tools/list", json!({}))["result"]["tools"].clone();

    let names: Vec<_> = tools
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| &tool["name"])
        .collect();
    assert_eq!(
        names,
        [
            "consult_expert",
            "consult_panel",
            "compare_start",
            "wait",
            "compare_diff",
            "cancel"
        ]
    );
    // Schemas included. Tokenizers make a token of over four bytes of this text, so 3.5 is on the safe side.
    let bytes = tools.to_string().len() + greeting["result"]["instructions"].to_string().len();
    assert!(bytes * 10 / 35 < 1_500, "{bytes} bytes");

    user.home.set("DSHX_NESTED", "1");
    let mut nested = user.serve();
    assert_eq!(
        nested.ask("tools/list", json!({}))["result"]["tools"],
        json!([])
    );
    nested.is_refused("consult_expert", question(), "cannot start others");
}

#[test]
fn a_comparison_is_started_awaited_and_read_with_its_secrets_masked() {
    let good = "good=cmd:until test -f $NOTES/go; do sleep 0.1; done; cat a.txt > done; echo $SOME_API_KEY | tee -a done";
    let user = User::new(&format!("candidates = ['{good}', 'idle=cmd:true']"));
    let (mut host, head) = (user.serve(), user.repo.head());

    let started = host.call("compare_start", json!({ "prompt": "Do it" }));
    let waiting = host.call("wait", json!({ "id": started["id"], "seconds": 1 }));
    assert_eq!(waiting["state"], "running");
    assert!(
        host.progress.iter().any(|text| text.starts_with("good: ")),
        "{:?}",
        host.progress
    );
    std::fs::write(user.notes().join("go"), "").unwrap();
    let round = host.finish(waiting);

    let (good, idle) = (&round["candidates"][0], &round["candidates"][1]);
    assert_eq!(
        (&good["rank"], &good["check"]["status"]),
        (&json!(1), &json!("passed")),
        "{round}"
    );
    assert_eq!(
        (&idle["check"]["status"], &good["cost_usd"]),
        (&json!("failed"), &Value::Null)
    );
    // A later server knows the id too.
    let mut later = user.serve();
    assert_eq!(
        later.call("wait", json!({ "id": round["id"] }))["candidates"],
        round["candidates"]
    );
    let diff = later.call(
        "compare_diff",
        json!({ "id": round["id"], "label": "good" }),
    );
    assert!(diff["diff"].as_str().unwrap().contains("+two"), "{diff}");
    assert!(!format!("{round}{diff}").contains(SECRET));
    assert!(user.repo.head() == head && !user.repo.path().join("done").exists());

    let elsewhere = User {
        repo: TestRepo::with_files([("b", "")]),
        home: user.home,
    };
    elsewhere.serve().is_refused(
        "compare_diff",
        json!({ "id": round["id"], "label": "good" }),
        "another project",
    );
}

#[test]
fn a_model_can_name_no_command_and_its_dshx_toml_is_not_trusted() {
    let user = User::new("candidates = ['cmd:true', 'cmd:true']");
    let mut host = user.serve();
    for spec in [
        "cmd:id",
        "x=CMD:id",
        "acp:id",
        "acp[m]:id",
        "plugin:./x",
        "patch:x.yml",
        "set:compare.sandbox=false",
    ] {
        host.is_refused(
            "compare_start",
            json!({ "prompt": "Go", "agents": ["claude", spec] }),
            "only the user",
        );
    }
    for field in [
        "check",
        "setup",
        "allow_write",
        "no_sandbox",
        "max_cost",
        "judge",
    ] {
        host.is_refused(
            "compare_start",
            json!({ "prompt": "Go", field: "x" }),
            "unknown field",
        );
    }
    let with_agent = json!({ "role": "reviewer", "question": "Ready?", "agent": "cmd:id" });
    host.is_refused("consult_expert", with_agent, "agent");

    let start = json!({ "prompt": "Go" });
    user.repo.write("dshx.toml", "setup = 'touch $NOTES/ran'");
    user.repo.commit("A model can commit too");
    host.is_refused("compare_start", start.clone(), "dshx mcp trust");
    user.run(&["mcp", "trust"])
        .exits(1)
        .notes("touch $NOTES/ran");
    assert!(!user.notes().join("ran").exists());
    user.run(&["mcp", "trust", "--yes"]).exits(0);
    let started = host.call("compare_start", start.clone());
    assert_eq!(host.finish(started)["state"], "finished");
    assert!(user.notes().join("ran").exists());
    user.repo.write("dshx.toml", "setup = 'touch $NOTES/other'");
    host.is_refused("compare_start", start, "dshx mcp trust");

    user.home
        .write("dshx/config.toml", "[agents.mine]\nagent = 'cmd:true'");
    std::fs::remove_file(user.repo.path().join("dshx.toml")).unwrap();
    let started = host.call(
        "compare_start",
        json!({ "prompt": "Go", "agents": ["mine", "b=mine"] }),
    );
    assert_eq!(
        host.finish(started)["candidates"][0]["outcome"],
        "completed"
    );
    user.home
        .write("dshx/config.toml", "[compare]\nnetwork = false");
    host.is_refused(
        "compare_start",
        json!({ "prompt": "Go", "agents": ["claude", "opencode"] }),
        "network",
    );
    user.home
        .write("dshx/config.toml", "[mcp]\nmax_daily_cost = 1");
    host.is_refused("consult_expert", question(), "max_daily_cost");
}

#[test]
fn neither_many_calls_nor_a_new_server_spends_past_the_cap() {
    let user = User::new("");
    let expert =
        r#"cmd:echo x >> $NOTES/calls; echo '{"cost_usd": 2}' > $DSHX_USAGE_FILE; echo "$ANSWER""#;
    user.configure(
        "max_daily_cost_usd = 4\ncandidates = ['cmd:true', 'cmd:true']",
        expert,
    );
    for _ in 0..2 {
        let answer = user.serve().call("consult_expert", question());
        assert_eq!(answer["envelope"]["verdict"], "revise", "{answer}");
    }
    let mut host = user.serve();
    host.is_refused("consult_expert", question(), "mcp.max_daily_cost_usd");
    host.is_refused(
        "compare_start",
        json!({ "prompt": "Go" }),
        "mcp.max_daily_cost_usd",
    );
    assert_eq!(
        std::fs::read_to_string(user.notes().join("calls")).unwrap(),
        "x\nx\n"
    );

    // A run of unknown cost counts as a dollar.
    user.configure(
        "max_daily_cost_usd = 6.5\ncandidates = ['cmd:true', 'cmd:true']",
        expert,
    );
    let started = host.call("compare_start", json!({ "prompt": "Go" }));
    assert_eq!(host.finish(started)["state"], "finished");
    host.is_refused("consult_expert", question(), "has no price");

    user.configure("max_daily_cost_usd = 0", expert);
    let mut host = user.serve();
    let answers: Vec<_> = (0..4)
        .map(|_| host.call("consult_expert", question())["ok"].clone())
        .collect();
    assert_eq!(answers, [true, true, true, false]);
}

#[test]
fn committed_work_is_reviewed_in_parts_until_the_day_is_spent() {
    let user = User::new("");
    let expert = r#"cmd:echo x >> $NOTES/calls; echo "$ANSWER""#;
    user.configure("max_daily_cost_usd = 7", expert);
    let base = user.repo.head();
    user.repo
        .write("big.txt", "a line of the file\n".repeat(15_000));
    user.repo.commit("Add much");
    let (mut host, mut question) = (user.serve(), question());
    question["base"] = base.into();

    let answer = host.call("consult_expert", question);

    let meta = &host.finish(answer)["meta"];
    let calls = std::fs::read_to_string(user.notes().join("calls")).unwrap();
    assert_eq!(calls.lines().count(), 7, "{meta}");
    assert_eq!(meta["coverage"]["unread"][0]["path"], "big.txt");
    assert!(meta["warnings"].to_string().contains("max_daily_cost_usd"));
}

#[test]
fn a_slow_consultation_returns_an_id_and_can_be_cancelled_in_both_ways() {
    let user = User::new("");
    let slow = "cmd:touch $NOTES/asked; sleep 600";
    user.configure("wait = '1s'\nmax_daily_cost_usd = 5", slow);
    let mut host = user.serve();

    let running = host.call("consult_expert", question());
    assert_eq!(running["state"], "running");
    user.await_note("asked");
    // It holds its whole cap while it runs.
    user.serve()
        .is_refused("consult_expert", question(), "held by work under way");
    let cancelled = host.call("cancel", json!({ "id": running["id"] }));
    assert_eq!(host.finish(cancelled)["failure"], "aborted");

    user.configure("wait = '5m'", &slow.replace("asked", "again"));
    host.send(
        "tools/call",
        json!({ "name": "consult_expert", "arguments": question() }),
    );
    user.await_note("again");
    let withdrawn = json!({ "requestId": host.last_id });
    host.server.send(
        json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": withdrawn }),
    );
    wait_until("only the server", || {
        (processes_in(user.repo.path()).len() == 1).then_some(())
    });
    assert_eq!(host.ask("ping", json!({}))["result"], json!({}));
}

#[test]
fn a_host_that_goes_away_leaves_no_process_and_loses_no_work() {
    let worker = |label| format!("'{label}=cmd:echo paid > work; touch $NOTES/{label}; sleep 600'");
    for (ending, state) in [
        ("EOF", "cancelled"),
        ("INT", "cancelled"),
        ("KILL", "interrupted"),
    ] {
        let user = User::new(&format!("candidates = [{}, {}]", worker("a"), worker("b")));
        let mut host = user.serve();
        host.call("compare_start", json!({ "prompt": "Go" }));
        ["a", "b"]
            .into_iter()
            .for_each(|label| user.await_note(label));

        match ending {
            "EOF" => host.server.close_input(),
            signal => host.server.end(signal),
        }

        user.await_no_process();
        let mut later = user.serve();
        let round = later.call("wait", json!({ "id": "last" }));
        assert_eq!(round["state"], state, "{round}");
        let diff = later.call("compare_diff", json!({ "id": round["id"], "label": "b" }));
        assert!(
            diff["diff"].as_str().is_some_and(|it| it.contains("+paid")),
            "{ending}: {diff}"
        );
    }
}
