use std::os::unix::fs::{PermissionsExt, symlink};

use dsh_agent::{Access, Task};
use dsh_evidence::record::FailureKind;
use dsh_evidence::{Meter, Prices};
use dshx_testkit::{DUMMY_KEY, tools};
use serde_json::json;

use super::{BOTH, Program, World, read_tool, write};
use crate::sessions::turn;
use crate::support::{factory, kind, prepare, run};

fn question(world: &World) -> Task {
    Task::new(world.repo.path(), "See @.env", Access::ReadOnly)
}

#[tokio::test]
async fn an_expert_cannot_read_hidden_files_by_any_name() {
    for program in BOTH {
        let world = World::new();
        let hidden = [".env", "app/[id] (x)/.env", ".aws", "far.key", "near.key"];
        for file in [
            ".env",
            "app/[id] (x)/.env",
            ".aws/credentials",
            "target-of-link",
        ] {
            write(world.in_repo(file), "WORD-hidden");
        }
        write(world.in_repo("open.txt"), "WORD-open");
        write(world.repo.beside("far"), "WORD-hidden");
        symlink(world.repo.beside("far"), world.in_repo("far.key")).unwrap();
        symlink("target-of-link", world.in_repo("near.key")).unwrap();
        symlink(".env", world.in_repo("alias")).unwrap();
        let mut task = question(&world);
        task.hidden = hidden.map(|name| world.in_repo(name)).into();

        let steps = match program {
            Program::Claude => {
                let grep = json!({ "tool": "Grep", "input": { "pattern": "WORD", "output_mode": "content" } });
                let names = hidden.into_iter().chain(["alias", ".aws/credentials"]);
                names
                    .map(|name| read_tool(world.in_repo(name)))
                    .chain([grep])
                    .collect()
            }
            Program::Codex => vec![program.command("grep -Rs WORD . ; true")],
        };
        let ran = world.run(program, task, steps).await;

        ran.learnt(&["WORD-open"], &["WORD-hidden"]);
    }
}

#[tokio::test]
async fn claude_codes_deny_rules_still_hold() {
    let world = World::new();
    let deny = |rules: &[&str]| {
        json!({ "permissions": { "deny": rules, "allow": ["Read(//**)"] } }).to_string()
    };
    write(
        world.at_home(".claude/settings.json"),
        deny(&["Read(*.sql)"]),
    );
    write(
        world.in_repo(".claude/settings.json"),
        deny(&["Read(/top/**)"]),
    );
    let with_bom = format!("\u{feff}{}", deny(&["Read(./local/**)"]));
    write(world.in_repo(".claude/settings.local.json"), with_bom);
    let denied = ["sub/dump.sql", "top/a", "local/a", "../beside"];
    for file in denied {
        write(world.in_repo(file), "WORD-denied");
    }
    write(world.in_repo("sub/top/a"), "WORD-open");
    let files = denied.into_iter().chain(["sub/top/a"]);
    let steps: Vec<_> = files.map(|file| read_tool(world.in_repo(file))).collect();

    let mut candidate = Task::new(world.in_repo("sub"), "Work", Access::Write);
    candidate.root = world.repo.path().into();
    for task in [question(&world), candidate] {
        let ran = world.run(Program::Claude, task, steps.clone()).await;
        ran.learnt(&["WORD-open"], &["WORD-denied"]);
    }
}

#[tokio::test]
async fn codex_passes_over_unknown_provider_keys_as_it_does_alone() {
    let world = World::new();
    let more =
        "temp_env_key = 'MY_KEY'\nretries = 3\nrequest_max_retries = 0\nquery_params = { v = '7' }";
    world.configure_codex("", more);

    let ran = world.run(Program::Codex, question(&world), vec![]).await;

    assert_eq!(ran.learnt(&[], &[]).finished.reply, "Done.");
    let request = &world.model.requests()[0];
    assert_eq!(
        request.headers["authorization"],
        format!("Bearer {DUMMY_KEY}")
    );
}

/// As `cmd` does for npm's launchers, this one refuses line breaks and long command lines.
#[tokio::test]
async fn long_instructions_pass_through_a_windows_launcher() {
    let world = World::new();
    world
        .model
        .set_script(json!({ "*": [{ "text": "Done." }] }));
    let mut settings = dsh_agent::AgentSettings::default();
    for (setting, name, real) in [
        (&mut settings.claude, "claude.cmd", tools::claude()),
        (&mut settings.codex, "codex.cmd", tools::codex()),
    ] {
        let script = format!(
            "#!/bin/sh\nall=\"$*\"\ncase $all in *'\n'*) exit 9;; esac\n\
             [ ${{#all}} -lt 8191 ] && exec '{}' \"$@\"\n",
            real.display()
        );
        let launcher = world.repo.beside(name);
        write(&launcher, script);
        std::fs::set_permissions(&launcher, PermissionsExt::from_mode(0o755)).unwrap();
        *setting = Some(launcher);
    }
    let factory = dsh_agent::LocalAgents::new(settings, world.home.env().into_iter().collect());
    let prepared = prepare(&factory, &["claude:c1", "codex"], Access::ReadOnly).await;

    for agent in &prepared.unwrap().agents {
        let mut task = question(&world);
        task.instructions = Some("Be brief.\n".repeat(1_000) + "The last rule.");
        let (finished, _) = run(agent, task).await;
        assert_eq!(finished.failure, None);
        let last = world.model.requests().pop().unwrap();
        assert!(last.text().contains("The last rule."));
    }
}

#[tokio::test]
async fn the_users_price_wins_over_claude_codes_count_and_its_cap() {
    let mut world = World::new();
    world.home.set("ANTHROPIC_DEFAULT_OPUS_MODEL", "cheap[1m]");
    // At Anthropic's prices, each step costs more than the cap.
    let mut step = read_tool(world.in_repo("sum.js"));
    step["usage"] = json!({ "input": 100_000, "output": 0 });
    let last = json!({ "text": "Done.", "usage": { "input": 100_000, "output": 0 } });
    world.model.set_script(json!({ "*": [step, last] }));
    let prices = json!({ "claude/cheap": { "input": 0.25, "output": 1 } });
    let prices: Prices = serde_json::from_value(prices).unwrap();
    let specs = ["claude:cheap", "claude:opus", "claude:unpriced"];
    let prepared = prepare(&factory(&world.home), &specs, Access::ReadOnly).await;

    let mut results = Vec::new();
    for agent in &prepared.unwrap().agents {
        let mut task = question(&world);
        task.limits.max_cost_usd = Some(0.2);
        task.prices.clone_from(&prices);
        let (finished, events) = run(agent, task).await;
        let mut meter = Meter::new(prices.clone());
        events.iter().for_each(|event| meter.push(event));
        let metrics = meter.metrics();
        assert_eq!(metrics.turns, Some(1));
        let says_so = finished
            .warnings
            .concat()
            .contains("set the prices of claude/unpriced");
        results.push((
            kind(&finished),
            metrics.cost_usd,
            finished.cost_usd.is_some(),
            says_so,
        ));
    }

    let priced = (None, Some(0.05), false, false);
    let capped_by_claude_code = (Some(FailureKind::Budget), None, true, true);
    assert_eq!(results, [priced, priced, capped_by_claude_code]);
}

#[tokio::test]
async fn an_expert_remembers_a_session_and_no_plain_run() {
    for (program, spec, logs) in [
        (Program::Claude, "claude:c1", ".claude/projects"),
        (Program::Codex, "codex", ".codex/sessions"),
    ] {
        let world = World::new();
        let plain = world.run(program, question(&world), Vec::new()).await;
        plain.learnt(&[], &[]);
        let mut files = walkdir::WalkDir::new(world.at_home(logs))
            .into_iter()
            .flatten();
        assert!(!files.any(|it| it.file_type().is_file()), "{spec}");

        let script =
            json!({ "*": [{ "text": "One." }, program.command("touch made"), { "text": "Two." }] });
        world.model.set_script(script);
        let mut stored = String::new();
        for reply in ["One.", "Two."] {
            let (finished, _) = turn(&world.home, spec, &mut stored, question(&world)).await;
            assert_eq!((&finished.failure, &*finished.reply), (&None, reply));
        }
        assert!(!world.in_repo("made").exists(), "{spec}");
    }
}
