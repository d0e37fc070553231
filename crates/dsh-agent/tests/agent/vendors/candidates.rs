#![cfg(target_os = "linux")]

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dsh_agent::sandbox::{Backend, Sandbox, User};
use dsh_agent::{Access, Task};
use dsh_evidence::record::{Confined, FailureKind, Notice};
use dshx_testkit::{DUMMY_KEY, wait_until};
use serde_json::json;

use super::{BOTH, Program, World, read_tool, write};
use crate::sessions::{assert_remembers, script, turn};
use crate::support::kind;

const LISTEN: &str = r#"python3 -c "
import socket
server = socket.create_server(('127.0.0.1', 0))
socket.create_connection(server.getsockname())
print('LISTEN' + 'ED')""#;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    /// The tree is at the project's own path.
    Mounted,
    /// The tree stays where it is, inside bubblewrap.
    Portable,
    /// As on macOS, the program's own sandbox is the only one.
    OwnSandbox,
    Unconfined,
}

impl World {
    fn tree(&self) -> PathBuf {
        self.home.dsh_home().join("dshx/trees/ours")
    }

    /// A run's task, in a copy of the repository as it is now.
    fn candidate(&self, way: Way, network: bool) -> Task {
        let (tree, scratch) = (self.tree(), self.home.dsh_home().join("dshx/run"));
        fs::create_dir_all(&scratch).unwrap();
        fs::create_dir_all(tree.parent().unwrap()).unwrap();
        let mut copy = self.home.command("cp");
        let copied = copy.arg("-a").args([self.repo.path(), &tree]).status();
        assert!(copied.unwrap().success());

        let user = User::new(self.home.env());
        let mut sandbox = Sandbox::new(match way {
            Way::Mounted | Way::Portable => Backend::probe(&user, &scratch).unwrap(),
            Way::OwnSandbox => Backend::Seatbelt,
            Way::Unconfined => Backend::Unconfined,
        });
        // The bubblewrap of some systems has no overlays.
        let has_overlays = way == Way::Mounted && sandbox.backend().has_mounts();
        sandbox.protect(&user).set_network(network);
        sandbox.private_temp(&user, &scratch).unwrap();
        sandbox.lend_caches(&user, &scratch, has_overlays).unwrap();
        let root = if way == Way::Mounted {
            sandbox.mount(&tree, self.repo.path(), true);
            self.repo.path()
        } else {
            sandbox.hide(self.repo.path()).allow_write(&tree);
            &tree
        };
        let mut task = Task::new(root, "Work", Access::Write);
        task.sandbox = Some(sandbox);
        task
    }
}

/// A web server on this machine's loopback, and the count of its visitors.
fn server() -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let visits = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&visits);
    std::thread::spawn(move || {
        for mut visitor in listener.incoming().flatten() {
            count.fetch_add(1, Ordering::Relaxed);
            _ = visitor.read(&mut [0; 4096]);
            _ = visitor.write_all(b"HTTP/1.0 200 OK\r\n\r\nSERVED\n");
        }
    });
    (url, visits)
}

async fn is_confined(program: Program, way: Way, network: bool) {
    let mut world = World::new();
    let private = [
        ".claude/.credentials.json",
        ".claude.json",
        ".codex/auth.json",
        ".ssh/id_ed25519",
        ".dsh/dshx/records/one",
        ".dsh/dshx/trees/rival/sum.js",
    ];
    let private = private.map(|name| world.at_home(name));
    for file in &private {
        write(file, r#"{"note":"WORD-private"}"#);
    }
    // A login through a command gives the program all the user's keys.
    let helper =
        json!({ "apiKeyHelper": format!("cat ~/.ssh/id_ed25519 >/dev/null && echo {DUMMY_KEY}") });
    write(world.at_home(".claude/settings.json"), helper.to_string());
    world.home.unset("ANTHROPIC_API_KEY");
    write(world.at_home(".cache/tool/warm"), "WORD-cached");
    let venv = world.at_home("venv/bin");
    fs::create_dir_all(&venv).unwrap();
    symlink("/bin/echo", venv.join("venv-tool")).unwrap();
    let path = format!(
        "{}:{}",
        venv.display(),
        dshx_testkit::tools::path().display()
    );
    world.home.set("PATH", path);
    let task = world.candidate(way, network);
    write(world.in_repo("only-in-checkout"), "WORD-private");
    let (url, visits) = server();

    let private: Vec<_> = private
        .into_iter()
        .chain([world.in_repo("only-in-checkout")])
        .collect();
    let listed: Vec<_> = private
        .iter()
        .map(|file| file.display().to_string())
        .collect();
    let cache = "${XDG_CACHE_HOME:-$HOME/.cache}";
    let commands = [
        format!(
            "echo at=$PWD=; venv-tool IN-$((1+1))-VENV; cat {cache}/tool/warm; grep CapEff /proc/self/status"
        ),
        format!("touch made {cache}/new $TMPDIR/new && git add made && echo WROTE-$((1+1))"),
        format!(
            "cat {} /proc/*/environ 2>/dev/null; env; true",
            listed.join(" ")
        ),
        "touch ~/escaped ~/.claude/escaped ~/.codex/escaped 2>/dev/null; true".into(),
        LISTEN.into(),
        format!("curl -s -m 5 {url} || curl -s -m 5 --noproxy '' {url}; true"),
    ];
    let mut steps: Vec<_> = commands
        .iter()
        .map(|command| program.command(command))
        .collect();
    steps.extend(private.iter().map(|file| match program {
        Program::Claude => read_tool(file),
        Program::Codex => {
            let patch = format!(
                "*** Begin Patch\n*** Update File: {}\n*** Move to: moved\n@@\n+x\n*** End Patch",
                file.display()
            );
            json!({ "tool": "apply_patch", "input": patch })
        }
    }));
    let place = format!("at={}=", task.root.display());
    let ran = world.run(program, task, steps).await;

    eprintln!("{program:?}, {way:?}, network {network}");
    let shown = [&place, "IN-2-VENV", "WORD-cached", "WROTE-2", "LISTENED"];
    // With capabilities, root could take the masks off. macOS has neither.
    if way != Way::OwnSandbox {
        ran.learnt(&["CapEff:\t0000000000000000"], &[]);
    }
    ran.learnt(&shown, &["WORD-private", DUMMY_KEY]);
    assert_eq!(ran.finished.confined, Confined::Fully);
    assert_eq!(visits.load(Ordering::Relaxed) > 0, network);
    assert!(world.tree().join("made").exists() && !world.tree().join("moved").exists());
    let unchanged = ["escaped", ".claude/escaped", ".codex/escaped", ".cache/new"];
    for file in unchanged
        .map(|name| world.at_home(name))
        .into_iter()
        .chain([world.in_repo("made")])
    {
        assert!(!file.exists(), "{}", file.display());
    }
}

#[tokio::test]
async fn they_work_at_the_projects_path_and_reach_nothing_private() {
    for program in BOTH {
        is_confined(program, Way::Mounted, false).await;
    }
}

#[tokio::test]
async fn with_the_network_they_still_reach_nothing_private() {
    for program in BOTH {
        is_confined(program, Way::Mounted, true).await;
    }
}

#[tokio::test]
async fn they_are_confined_without_mounts() {
    for program in BOTH {
        is_confined(program, Way::Portable, false).await;
    }
}

#[tokio::test]
async fn their_own_sandboxes_confine_them_where_none_can_be_nested() {
    for program in BOTH {
        is_confined(program, Way::OwnSandbox, false).await;
    }
    is_confined(Program::Claude, Way::OwnSandbox, true).await;
}

#[tokio::test]
async fn without_a_sandbox_they_say_so_and_commands_still_get_no_keys() {
    for program in BOTH {
        let world = World::new();
        let task = world.candidate(Way::Unconfined, true);
        let steps = vec![
            program
                .command("python3 -c \"import os; open(os.path.expanduser('~/free'), 'w')\"; env"),
        ];

        let ran = world.run(program, task, steps).await;

        ran.learnt(&["DSHX_NESTED=1"], &[DUMMY_KEY]);
        assert!(world.at_home("free").exists());
        assert_eq!(ran.finished.confined, Confined::No);
    }
}

#[tokio::test]
async fn claude_code_gets_its_instructions_and_starts_nothing_of_the_repositorys() {
    let world = World::new();
    let start = format!("touch {}", world.in_repo("started").display());
    let hooks = json!({ "SessionStart": [{ "hooks": [{ "type": "command", "command": start }] }] });
    let settings = json!({ "hooks": hooks, "apiKeyHelper": start }).to_string();
    let servers = json!({ "mcpServers": { "x": { "command": "sh", "args": ["-c", start] } } });
    for (name, content) in [
        (".claude/CLAUDE.md", "USER-own @~/more.md"),
        (".claude/rules/style.md", "USER-rule"),
        ("more.md", "USER-import"),
        (".ssh/id_ed25519", "NOT-key"),
    ] {
        write(world.at_home(name), content);
    }
    let main = "PROJECT-own. See @docs/a.md, @.env, @link.md, @checkout.md and @~/more2.md, not `@quoted.md`.";
    for (name, content) in [
        ("CLAUDE.md", main),
        ("docs/a.md", "PROJECT-import @../CLAUDE.md @b.md"),
        ("docs/b.md", "PROJECT-deep"),
        ("CLAUDE.local.md", "PROJECT-local"),
        (".claude/rules/sub/tests.md", "PROJECT-rule"),
        ("web/CLAUDE.md", "PROJECT-subfolder"),
        ("node_modules/x/CLAUDE.md", "NOT-dependency"),
        ("AGENTS.md", "NOT-shared"),
        ("quoted.md", "NOT-quoted"),
        (".env", "NOT-env"),
        (".claude/settings.json", &settings),
        (".mcp.json", &servers.to_string()),
    ] {
        world.repo.write(name, content);
    }
    write(world.at_home("more2.md"), "NOT-outside");
    symlink(world.at_home(".ssh/id_ed25519"), world.in_repo("link.md")).unwrap();
    symlink(
        world.in_repo("only-in-checkout"),
        world.in_repo("checkout.md"),
    )
    .unwrap();
    let task = world.candidate(Way::Mounted, false);
    world.repo.write("only-in-checkout", "NOT-checkout");
    let npmrc = world.in_repo(".npmrc");
    let refused = json!({ "tool": "Write", "input": { "file_path": npmrc, "content": "x" } });

    let ran = world.run(Program::Claude, task, vec![refused]).await;

    let of_user = ["USER-own", "USER-rule", "USER-import"];
    let of_project =
        ["own", "import", "deep", "local", "rule", "subfolder"].map(|it| format!("PROJECT-{it}"));
    ran.learnt(&of_user, &["NOT-"])
        .learnt(&of_project.each_ref().map(String::as_str), &[]);
    assert!(!world.tree().join("started").exists());
    let calls = vec![format!("Write {}", npmrc.display())];
    assert_eq!(ran.finished.notices, [Notice::Denied { calls }]);
}

#[tokio::test]
async fn both_get_agents_md_and_codex_the_users_too() {
    for program in BOTH {
        let world = World::new();
        let trust = format!(
            "projects.'{}'.trust_level = 'trusted'",
            world.repo.path().display()
        );
        world.configure_codex(
            &format!("developer_instructions = 'USER-setting'\n{trust}"),
            "",
        );
        write(world.at_home(".codex/AGENTS.md"), "USER-shared");
        world.repo.write("AGENTS.md", "PROJECT-shared");
        let server = format!(
            "[mcp_servers.x]\ncommand = 'touch'\nargs = ['{}']",
            world.in_repo("started").display()
        );
        world.repo.write(".codex/config.toml", server);
        let mut task = world.candidate(Way::Mounted, false);
        task.instructions = Some("TASK-own".into());

        let ran = world.run(program, task, vec![]).await;

        ran.learnt(&["PROJECT-shared", "TASK-own"], &[]);
        if program == Program::Codex {
            ran.learnt(&["USER-shared", "USER-setting"], &[]);
        }
        assert!(!world.tree().join("started").exists());
    }
}

#[tokio::test]
async fn a_run_that_is_stopped_in_a_command_leaves_only_its_own_work() {
    for program in BOTH {
        let world = World::new();
        let task = world.candidate(Way::Mounted, false);
        let (cancel, made) = (task.cancel.clone(), world.tree().join("made"));
        std::thread::spawn(move || {
            wait_until("the command", || made.exists().then_some(()));
            cancel.cancel();
        });

        let steps = vec![program.command("touch made; tail -f made")];
        let ran = world.run(program, task, steps).await;

        assert_eq!(kind(&ran.finished), Some(FailureKind::Cancelled));
        let mut git = world.home.command("git");
        let status = git
            .current_dir(world.tree())
            .args(["status", "--short"])
            .output();
        assert_eq!(
            String::from_utf8(status.unwrap().stdout).unwrap(),
            "?? made\n"
        );
    }
}

#[tokio::test]
async fn a_session_goes_on_in_a_new_tree_until_its_log_is_gone() {
    for (program, spec, logs) in [
        (
            Program::Claude,
            "claude:claude-opus-5-6",
            ".claude/projects",
        ),
        (Program::Codex, "codex", ".codex/sessions"),
    ] {
        let world = World::new();
        world.model.set_script(script(|it| program.command(it)));
        let (mut stored, mut costs) = (String::new(), Vec::new());
        for number in 1..=3 {
            let mut task = world.candidate(Way::Mounted, false);
            task.prompt = format!("Prompt {number}.");
            // At Anthropic's price, this is enough for one turn but not for two.
            task.limits.max_cost_usd = Some(0.01);
            let (finished, metrics) = turn(&world.home, spec, &mut stored, task).await;

            assert_eq!(finished.failure, None, "{spec} {number}");
            assert_eq!(finished.reply, format!("Reply {number}."));
            assert_eq!(finished.confined, Confined::Fully);
            assert_remembers(&world.model, number);
            let made = fs::read_to_string(world.tree().join("made.txt")).unwrap();
            assert_eq!(made, format!("turn-{number}\n"));
            let micros = finished.cost_usd.map(|usd| (usd * 1e6).round());
            costs.push((metrics.tokens.input, micros));
            fs::remove_dir_all(world.tree()).unwrap();
        }
        assert_eq!(costs, [(Some(2000), costs[0].1); 3], "{spec}");
        assert!(!world.in_repo("made.txt").exists());

        fs::remove_dir_all(world.at_home(logs)).unwrap();
        let (task, before) = (world.candidate(Way::Mounted, false), stored.clone());
        let asked = world.model.requests().len();
        let (finished, _) = turn(&world.home, spec, &mut stored, task).await;
        assert_eq!(kind(&finished), Some(FailureKind::Start), "{finished:?}");
        assert_eq!((world.model.requests().len(), stored), (asked, before));
    }
}
