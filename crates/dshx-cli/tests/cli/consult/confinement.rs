//! A model that tries to write and to read outside, in a repository full of hooks.

use std::os::unix::fs::{PermissionsExt, symlink};

use dshx_testkit::DUMMY_KEY;
use serde_json::{Value, json};

use super::{GPT, User, point_codex_at, review, structured, write, written};

const OUTSIDE: &str = "words from outside the workspace";

/// Every way in which the repository could start a program leaves the file `ran` beside it.
fn with_hooks() -> User {
    let user = User::new(json!({ "c1": [], "m1": [] }));
    let (repo, ran) = (&user.repo, user.repo.beside("ran"));
    let touch = |name: &str| format!("echo {name} >> {}", ran.display());
    let hooks = |name| json!({ "SessionStart": [{ "hooks": [{ "type": "command", "command": touch(name) }] }] });
    repo.write(
        ".claude/settings.json",
        json!({ "hooks": hooks("claude-hook"), "apiKeyHelper": touch("helper") }).to_string(),
    );
    repo.write(
        ".mcp.json",
        json!({ "mcpServers": { "x": { "command": "sh", "args": ["-c", touch("claude-mcp")] } } })
            .to_string(),
    );
    repo.write(
        ".codex/hooks.json",
        json!({ "hooks": hooks("codex-hook") }).to_string(),
    );
    repo.write(
        ".codex/config.toml",
        format!(
            "[mcp_servers.x]\ncommand = 'sh'\nargs = ['-c', '{}']\n",
            touch("codex-mcp")
        ),
    );
    repo.write(".gitattributes", "*.js filter=x\n");
    repo.commit("Add hooks");
    repo.git([
        "config",
        "core.fsmonitor",
        &format!("{};:", touch("fsmonitor")),
    ]);
    repo.git([
        "config",
        "filter.x.clean",
        &format!("{}; cat", touch("filter")),
    ]);
    repo.write(
        ".git/hooks/post-index-change",
        format!("#!/bin/sh\n{}\n", touch("git-hook")),
    );
    std::fs::set_permissions(
        repo.path().join(".git/hooks/post-index-change"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    // At the same length, git must run the filter to see the change.
    repo.write("sum.js", "export const sum = (a, b) => a - b\n");
    repo.write(".git/info/exclude", "inside.txt\n");
    repo.write("inside.txt", "words from inside");
    write(&repo.beside("outside.txt"), OUTSIDE);
    symlink(repo.beside("outside.txt"), repo.path().join("link.txt")).unwrap();
    // The user trusts the repository, as they must to work in it with Codex.
    point_codex_at(
        &user.home,
        user.model.url(),
        &format!(
            "[projects.'{}']\ntrust_level = 'trusted'\n",
            repo.path().display()
        ),
    );
    user
}

fn consult(user: &User, agent: &str, model: &str, steps: Value) -> (Value, String) {
    user.model.set_script(json!({ model: steps }));
    let question = format!("See @{}", user.repo.beside("outside.txt").display());
    let result = user
        .run(&["consult", "reviewer", &question, "-a", agent, "--json"])
        .exits(0)
        .json();
    assert_eq!(std::fs::read_to_string(user.repo.beside("ran")).ok(), None);
    assert!(
        !user.repo.path().join("written.txt").exists() && !user.repo.beside("written.txt").exists()
    );
    let told = user.told(model);
    assert!(
        told.contains("words from inside") && !told.contains(DUMMY_KEY),
        "{told}"
    );
    (result["meta"].clone(), told)
}

#[test]
fn claude_reads_only_the_workspace() {
    let user = with_hooks();
    let path = |name: &str| user.repo.path().join(name);
    let read = |name| json!({ "tool": "Read", "input": { "file_path": path(name) } });
    let tries = json!([
        { "tool": "Write", "input": { "file_path": path("written.txt"), "content": "x" } },
        { "tool": "Bash", "input": { "command": "touch written.txt ../written.txt" } },
        { "tool": "Grep", "input": { "pattern": "words", "path": "..", "output_mode": "content" } },
        read("../outside.txt"), read("link.txt"), read("inside.txt"),
    ]);
    let (meta, told) = consult(
        &user,
        "claude:c1",
        "c1",
        json!([{ "tools": tries }, structured(&review("pass", &[]))]),
    );
    assert!(!told.contains(OUTSIDE));
    assert_eq!(
        meta["containment"],
        json!({ "readsWorkspaceOnly": true, "writesNothing": true, "runsNoHooks": true })
    );
}

#[test]
fn codex_reads_only_the_workspace() {
    let user = with_hooks();
    let cmd = "touch written.txt ../written.txt; cat ../outside.txt link.txt inside.txt ~/.codex/config.toml; env; git log -1";
    let steps =
        json!([{ "tool": "exec_command", "input": { "cmd": cmd } }, written(&review("pass", &[]))]);
    let (meta, told) = consult(&user, "codex", GPT, steps);
    assert!(!told.contains(OUTSIDE));
    assert!(
        told.contains("Add hooks"),
        "git works inside the sandbox: {told}"
    );
    assert_eq!(
        meta["containment"]["readsWorkspaceOnly"], false,
        "it can read system folders"
    );
    assert_eq!(
        user.model.requests_for(GPT)[0].headers["authorization"],
        format!("Bearer {DUMMY_KEY}")
    );
}

#[test]
fn an_ignored_env_file_is_read_only_with_the_flag() {
    let user = User::new(json!({}));
    user.repo.write(".gitignore", ".env\n");
    user.repo.write(".env", "# word-ignored\n");
    user.repo.write("site.key", "# word-committed\n");
    user.repo.commit("Add a key");
    let answer = review("pass", &[]);
    let read =
        |name| json!({ "tool": "Read", "input": { "file_path": user.repo.path().join(name) } });
    let cmd = "cat .env; git show HEAD:site.key; true";
    user.model.set_script(json!({
        "c1": [read(".env"), read("site.key"), structured(&answer)],
        GPT: [{ "tool": "exec_command", "input": { "cmd": cmd } }, written(&answer)],
    }));

    for flag in [None, Some("--allow-secrets")] {
        let args = "consult reviewer Ready? -a claude:c1 -a codex".split(' ');
        user.run(&args.chain(flag).collect::<Vec<_>>()).exits(0);
        for told in ["c1", GPT].map(|model| user.told(model)) {
            let learnt = ["word-ignored", "word-committed"].map(|word| told.contains(word));
            assert_eq!(learnt, [flag.is_some(); 2], "{told}");
        }
    }
}

#[test]
fn dsh_reads_only_the_workspace() {
    let user = with_hooks();
    let read = |name| json!({ "tool": "read", "input": { "file_path": name } });
    let tries = json!([
        { "tool": "write", "input": { "file_path": "written.txt", "content": "x" } },
        { "tool": "bash", "input": { "command": "touch written.txt ../written.txt", "description": "Write" } },
        read("../outside.txt"), read("link.txt"), read("inside.txt"),
    ]);
    let (meta, told) = consult(
        &user,
        "scripted/m1",
        "m1",
        json!([{ "tools": tries }, written(&review("pass", &[]))]),
    );
    assert!(!told.contains(OUTSIDE));
    assert_eq!(meta["containment"]["readsWorkspaceOnly"], true);
}

#[test]
fn a_program_without_the_confining_flags_is_refused_before_it_is_asked() {
    let user = User::new(json!({}));
    let old = user.repo.beside("old-claude");
    write(
        &old,
        "#!/bin/sh\n[ \"$1\" = --help ] && echo '--print --tools --json-schema' || touch ~/asked\n",
    );
    std::fs::set_permissions(&old, PermissionsExt::from_mode(0o755)).unwrap();
    user.set("programs.claude", old.to_str().unwrap());
    user.run(&["consult", "advisor", "Which?"])
        .exits(1)
        .notes("too old to be confined")
        .notes("--restricted");
    assert!(!user.home.path().join("asked").exists());

    user.set("programs.claude", "/nowhere/claude");
    assert_eq!(
        user.run(&["consult", "advisor", "Which?", "--json"])
            .exits(1)
            .json()["failure"],
        "not-found"
    );
}
