//! `acp:` agents, played by `acp_agent.py`: the prompt is the Python that it runs.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dsh_agent::sandbox::{Backend, Sandbox, User};
use dsh_agent::{Access, Agent, Finished, Session, Spec, Task};
use dsh_evidence::record::{Confined, FailureKind};
use dsh_evidence::{Event, EventKind, Meter, Metrics, Prices};
use dshx_testkit::{Daemon, TempDir, TestHome, processes_in, scratch};
use serde_json::json;

use crate::support::{factory, kind, prepare, run, tool_results};

pub struct World {
    pub home: TestHome,
    folder: TempDir,
}

impl World {
    pub fn new() -> Self {
        let folder = scratch();
        fs::create_dir(folder.path().join("tree")).unwrap();
        Self {
            home: TestHome::new(),
            folder,
        }
    }

    pub fn tree(&self) -> PathBuf {
        self.folder.path().join("tree")
    }

    pub fn write(&self, at_home: &str, content: impl ToString) {
        let path = self.home.path().join(at_home);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    pub fn read(&self, at_home: &str) -> String {
        fs::read_to_string(self.home.path().join(at_home)).unwrap()
    }

    /// The fake agent as a program of this name.
    fn program(&self, name: &str) -> String {
        let path = self.folder.path().join(name);
        let script = format!("#!/usr/bin/env python3\n{}", include_str!("acp_agent.py"));
        fs::write(&path, script).unwrap();
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        path.display().to_string()
    }

    async fn fake(&self, name: &str) -> Arc<dyn Agent> {
        self.agent(&format!("acp:{}", self.program(name))).await
    }

    pub async fn agent(&self, spec: &str) -> Arc<dyn Agent> {
        let prepared = prepare(&factory(&self.home), &[spec], Access::Write).await;
        prepared.unwrap().agents.remove(0)
    }

    /// A candidate's task, confined as in a round.
    pub fn task(&self, prompt: &str) -> Task {
        let (user, scratch) = (User::new(self.home.env()), self.folder.path());
        let mut sandbox = Sandbox::new(Backend::probe(&user, scratch).unwrap());
        sandbox.protect(&user).private_temp(&user, scratch).unwrap();
        sandbox.allow_write(self.tree());
        let mut task = Task::new(self.tree(), prompt, Access::Write);
        task.sandbox = Some(sandbox);
        task
    }

    /// One turn, with the session stored and read again as a later process would.
    pub async fn turn(&self, agent: &dyn Agent, session: &mut Session, prompt: &str) -> Finished {
        let finished = session.turn(agent, self.task(prompt), Arc::new(drop)).await;
        *session = serde_json::from_value(json!(session)).unwrap();
        finished
    }
}

pub fn metrics(events: &[Event]) -> Metrics {
    let mut meter = Meter::new(Prices::new());
    events.iter().for_each(|event| meter.push(event));
    meter.metrics()
}

#[tokio::test]
async fn calls_are_told_as_they_happen_and_unknown_figures_stay_unknown() {
    let world = World::new();
    let prompt = r#"say("Looking.")
update("tool_call", toolCallId="1", title="Run the tests", kind="execute", status="pending", rawInput={})
update("tool_call_update", toolCallId="1", status="in_progress", rawInput={"command": "make"})
while not os.path.exists("seen"): pass
update("tool_call_update", toolCallId="1", status="failed", rawOutput={"output": "no rule", "exitCode": 2})
update("usage_update", used=5, cost={"amount": 1, "currency": "USD"})
print("noise\n[1]\n" + "x" * (17 << 20)); sys.stdout.write("\x1b[0m")
choice = may("edit")
update("tool_call_update", toolCallId="edit", status="completed")
say(str(ask("fs/read_text_file", path="/")["error"]["code"])); say(" " + choice)"#;
    let (events, seen) = (Arc::new(Mutex::new(Vec::new())), world.tree().join("seen"));
    let sink = {
        let events = Arc::clone(&events);
        move |event: Event| {
            if let EventKind::ToolCall(call) = &event.kind
                && call.arguments == r#"{"command":"make"}"#
            {
                fs::write(&seen, "").unwrap();
            }
            events.lock().unwrap().push(event);
        }
    };

    let agent = world.fake("fake").await;
    let finished = agent.run(world.task(prompt), Arc::new(sink)).await;

    assert_eq!(
        (kind(&finished), &*finished.reply),
        (None, "-32601 allow_once")
    );
    assert_eq!(
        (finished.confined, finished.cost_usd),
        (Confined::Fully, None)
    );
    assert_eq!(finished.model.as_deref(), Some("lab/small"));
    assert!(finished.warnings[0].starts_with("1 of the agent's events"));
    let events = events.lock().unwrap();
    assert_eq!(tool_results(&events)[0].output, "no rule");
    let figures = metrics(&events);
    assert_eq!(
        (figures.tool_calls, figures.command_failures),
        (Some(2), Some(1))
    );
    assert_eq!((figures.steps, figures.tokens.total()), (Some(3), None));
}

#[tokio::test]
async fn failures_are_sorted_into_missing_data_and_scored_ones() {
    let world = World::new();
    let agent = world.fake("fake").await;
    for (prompt, expected) in [
        ("stop = 'refusal'", FailureKind::Agent),
        ("stop = 'max_tokens'", FailureKind::Limit),
        ("say('Half'); os._exit(1)", FailureKind::Agent),
        ("os._exit(0)", FailureKind::Start),
        ("raise RuntimeError('401 bad key')", FailureKind::Auth),
        (
            "say('Half'); raise RuntimeError('socket hang up')",
            FailureKind::Provider,
        ),
        (
            "while True: send(id='x' * 99999, method='flood')",
            FailureKind::Limit,
        ),
    ] {
        let (finished, _) = run(&agent, world.task(prompt)).await;
        assert_eq!(kind(&finished), Some(expected), "{prompt}: {finished:?}");
    }

    for (command, said) in [
        ("acp:echo not a server >&2; exit 2", "not a server"),
        ("acp:echo usage: more; sleep 600", "usage: more"),
        ("acp:cat", "Method not found"),
    ] {
        let mut task = world.task("");
        task.limits.timeout = Duration::from_secs(3);
        let failure = run(&world.agent(command).await, task)
            .await
            .0
            .failure
            .unwrap();
        assert_eq!(failure.kind, FailureKind::Start, "{command}");
        assert!(failure.message.contains(said), "{}", failure.message);
    }
    for missing in ["acp:dshx-no-such-agent --acp", "qwen"] {
        let mut home = TestHome::new();
        let refusal = prepare(
            &factory(home.set("PATH", "/nowhere")),
            &[missing],
            Access::Write,
        )
        .await;
        assert!(refusal.unwrap_err().is_missing());
    }
}

#[tokio::test]
async fn a_cancelled_agent_is_told_and_one_that_does_not_listen_is_ended() {
    let world = World::new();
    let agent = world.fake("fake").await;
    let begin = "update('tool_call', toolCallId='1')\n";
    for (rest, reply) in [
        (
            "say(json.loads(input())['method']); stop = 'cancelled'",
            "session/cancel",
        ),
        ("os.system('setsid sleep 600 & sleep 600')", ""),
    ] {
        let task = world.task(&format!("{begin}{rest}"));
        let cancel = task.cancel.clone();
        let sink = move |event: Event| {
            if matches!(event.kind, EventKind::ToolCall(_)) {
                cancel.cancel();
            }
        };
        let finished = agent.run(task, Arc::new(sink)).await;
        assert_eq!(
            (kind(&finished), &*finished.reply),
            (Some(FailureKind::Cancelled), reply)
        );
        dshx_testkit::wait_until("no process", || {
            processes_in(&world.tree()).is_empty().then_some(())
        });
    }
}

#[tokio::test]
async fn a_model_is_chosen_from_those_offered() {
    let world = World::new();
    let spec: Spec = format!("acp:{}", world.program("fake")).parse().unwrap();
    let on = async |model| {
        let agent = world
            .agent(&spec.on_model(Some(model), None).to_string())
            .await;
        run(&agent, world.task("say(state['model'])")).await.0
    };

    let chosen = on("large").await;
    assert_eq!(
        (&*chosen.reply, chosen.model.as_deref()),
        ("lab/large", Some("lab/large"))
    );
    let failure = on("a/b:c@d[1m]").await.failure.unwrap();
    assert_eq!(failure.kind, FailureKind::UnknownModel);
    assert!(
        failure
            .message
            .ends_with("`a/b:c@d[1m]`; it offers: lab/small, lab/large")
    );
}

#[tokio::test]
async fn a_later_process_loads_the_session_or_is_told_of_it() {
    let mut world = World::new();
    for loads in [true, false] {
        world
            .home
            .set("TRAITS", json!({ "loads": loads }).to_string());
        let (agent, mut session) = (world.fake("fake").await, Session::new());
        world.turn(&*agent, &mut session, "say('fir' + 'st')").await;
        let check = "say(f\"{len(state['history'])} {'fir' + 'st' in prompt}\")";

        let second = world.turn(&*agent, &mut session, check).await;

        assert_eq!(kind(&second), None, "{second:?}");
        assert_eq!(second.reply, if loads { "1 False" } else { "0 True" });
        assert_eq!(second.warnings.is_empty(), loads);
    }
    assert!(!world.home.path().join(".local").exists());
}

#[tokio::test]
async fn an_agent_gets_copies_of_its_own_files_and_no_other_login() {
    let world = World::new();
    let theirs = [
        ".claude.json",
        ".gemini/oauth_creds.json",
        ".ssh/id",
        ".qwen/projects/old",
    ];
    for path in [
        ".qwen/settings.json",
        ".config/fake/settings",
        ".gitconfig",
        "notes/a",
    ]
    .iter()
    .chain(&theirs)
    {
        world.write(path, "mine");
    }
    let socket = world.home.path().join("notes/daemon");
    let _daemon = Daemon::at(&socket);
    let prompt = format!(
        "import stat
for path in {theirs:?}: say(can_read('~/' + path) + ' ')
for path in ['.qwen/settings.json', '.config/fake/settings', '.gitconfig', 'notes/a']:
  say(can_read('~/' + path) + '/' + can_write('~/' + path) + ' ')
say(can_write('~/.new') + ' ' + str(stat.S_ISSOCK(os.stat({socket:?}).st_mode)))"
    );

    for (name, expected) in [
        ("qwen", "no no no no yes/yes yes/no yes/no yes/no yes False"),
        ("fake", "no no no no no/no yes/yes yes/no yes/no yes False"),
    ] {
        let (finished, _) = run(&world.fake(name).await, world.task(&prompt)).await;
        assert_eq!(finished.reply, expected, "{finished:?}");
    }

    assert_eq!(
        world.read(".qwen/settings.json") + &world.read(".config/fake/settings"),
        "minemine"
    );
    assert!(!world.home.path().join(".new").exists());
    assert_eq!(fs::read_dir(world.home.dsh_home()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_renewed_login_is_given_back_and_a_damaged_one_is_not() {
    let world = World::new();
    let path = ".qwen/oauth_creds.json";
    let login =
        |token: &str, expires: u64| json!({ "access_token": token, "expiry_date": expires });
    let (old, new) = (
        login("dummy-old-token-1", 1),
        login("dummy-new-token-2", 9_000_000_000_000),
    );
    world.write(path, &old);
    let agent = world.fake("qwen").await;
    assert_eq!(agent.secrets(), ["dummy-old-token-1"]);

    for (written, kept) in [
        (&json!({}), &old),
        (&new, &new),
        (&login("x", u64::MAX), &new),
    ] {
        let prompt = format!("open(os.path.expanduser('~/{path}'), 'w').write('{written}')");
        let finished = world.turn(&*agent, &mut Session::new(), &prompt).await;
        assert_eq!(
            (kind(&finished), world.read(path)),
            (None, kept.to_string())
        );
    }
    let stored = walkdir::WalkDir::new(world.home.dsh_home())
        .into_iter()
        .flatten();
    assert!(
        !stored
            .into_iter()
            .any(|it| it.file_name() == "oauth_creds.json")
    );
}

#[tokio::test]
async fn an_expert_reads_but_is_refused_the_rest_and_cannot_write_anyway() {
    let world = World::new();
    for name in ["a", ".env"] {
        fs::write(world.tree().join(name), "mine").unwrap();
    }
    let prompt = "say(' '.join([may('read'), may('edit'), may('execute')]))
say(' '.join([can_read('a'), can_read('.env'), can_write('a'), can_write('b')]))";
    let mut task = Task::new(world.tree(), prompt, Access::ReadOnly);
    task.hidden = vec![world.tree().join(".env")];
    let agent = world.fake("fake").await;

    let (finished, _) = run(&agent, task.clone()).await;
    assert_eq!(
        finished.reply, "allow_once reject_once reject_onceyes no no no",
        "{:?}",
        finished.failure
    );

    task.prompt = "say('Let me edit.'); may('edit')".into();
    assert_eq!(run(&agent, task.clone()).await.0.reply, "Without it, then.");

    task.limits.max_steps = Some(3);
    task.prompt =
        "for n in range(9): update('tool_call', toolCallId=str(n), status='completed')".into();
    assert_eq!(kind(&run(&agent, task).await.0), Some(FailureKind::Limit));
}

#[tokio::test]
async fn gemini_as_an_expert_trusts_no_project_and_still_has_its_key() {
    let world = World::new();
    world.write(".gemini/.env", "# mine\r\nGEMINI_API_KEY=\"dummy-key\"\r\n");
    let prompt =
        "say(os.environ['GEMINI_CLI_TRUST_WORKSPACE'] + ' ' + os.environ['GEMINI_API_KEY'])";
    let task = Task::new(world.tree(), prompt, Access::ReadOnly);

    let (finished, _) = run(&world.fake("gemini").await, task).await;

    assert_eq!(finished.reply, "false dummy-key");
}

#[tokio::test]
async fn an_offline_run_says_that_the_agent_kept_the_network() {
    let world = World::new();
    let mut task = world.task("say(may('fetch'))");
    task.sandbox.as_mut().unwrap().set_network(false);

    let (finished, _) = run(&world.fake("fake").await, task).await;

    assert_eq!(
        (&*finished.reply, finished.kept_network),
        ("reject_once", true)
    );
    assert!(finished.warnings[0].contains("had the network"));
}

#[tokio::test]
async fn qwens_tokens_are_counted_with_cached_input_apart() {
    let mut world = World::new();
    world.home.set("TRAITS", r#"{"name": "qwen-code"}"#);
    let usage = "{'inputTokens': 1300, 'outputTokens': 50, 'cachedReadTokens': 300}";
    let prompt =
        format!("for _ in 'ab': update('agent_message_chunk', _meta={{'usage': {usage}}})");

    let (_, events) = run(&world.fake("fake").await, world.task(&prompt)).await;

    let tokens = metrics(&events).tokens;
    assert_eq!(
        (tokens.input, tokens.cached, tokens.output),
        (Some(2000), Some(600), Some(100))
    );
}
