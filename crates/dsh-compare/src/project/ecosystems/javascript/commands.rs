//! Following package scripts to the runners that they start.

use super::{MANIFEST, read_package};
use crate::project::files::{Folder, file_name, parent};
use crate::project::pattern;
use crate::project::reach::{Command, Follower};

/// Options whose value is a file that the runner loads.
const LOADS: &[&str] = &[
    "-c",
    "--config",
    "-r",
    "--require",
    "--import",
    "--loader",
    "--file",
    "--setupFiles",
    "--setupFilesAfterEnv",
    "--globalSetup",
    "--reporter",
    "--test-reporter",
    "-R",
];
const FOLDER_OPTIONS: &[&str] = &["--prefix", "-C", "--dir", "--cwd"];
const MEMBER_OPTIONS: &[&str] = &["--workspace", "--filter", "-F", "--scope"];

pub(super) fn follow(command: &Command, follower: &mut Follower) {
    let is_program = |arg: &str| {
        pattern!(r"^(tape|tap|mocha|_mocha|jest|vitest|ava|uvu|node|tsx|npm|pnpm|yarn|bun)$")
            .is_match(file_name(arg))
    };
    match command.program() {
        "npm" | "pnpm" | "yarn" | "bun" => follow_manager(command, follower),
        "npx" | "pnpx" | "bunx" => {
            let operands = command.operands(&["-p", "--package"]);
            run_from(command, follower, |arg| operands.first() == Some(&arg));
        }
        "nyc" | "c8" | "istanbul" | "dotenv" | "env-cmd" => run_from(command, follower, is_program),
        "run-s" | "run-p" | "npm-run-all" | "concurrently" => {
            for name in command.operands(&[]) {
                match name.contains(' ') {
                    true => follower.shell(name, command),
                    false => run_script(command, follower, name.trim_start_matches("npm:")),
                }
            }
        }
        "turbo" | "lerna" | "nx" => {
            for name in command.args().filter(|arg| !arg.starts_with('-')) {
                run_in_members(command, follower, name, true);
            }
        }
        "node" | "tsx" | "ts-node" if !command.has(&["--test"]) => {
            let script = command.operands(LOADS).first().copied().unwrap_or("");
            if command.has(&["--run"]) {
                run_script(command, follower, script);
            } else if script.contains("node_modules/") {
                let runner = file_name(script).trim_end_matches(".js").to_owned();
                let mut inner = command
                    .starting_at(|arg| arg == script)
                    .unwrap_or(command.clone());
                inner.words[0] = runner;
                follower.run(&inner);
            } else if !command.has(&["-e", "--eval", "-p"]) {
                follower.script(command, script);
                follower.script(command, &format!("{script}.js"));
            }
        }
        "node" | "tsx" | "tape" | "tap" | "mocha" | "_mocha" | "ava" | "uvu" | "jasmine" => {
            let with_value = [
                LOADS,
                &["-g", "--grep", "--ignore", "--exclude", "--watch-files"],
            ]
            .concat();
            let mut files = command.operands(&with_value);
            // `node --test pkg` searches a folder that may hold source too.
            files.retain(|name| {
                name.contains('.') || name.contains("test") || name.contains("spec")
            });
            follower.tests(command, &files);
            // node:test counts a file that reports nothing as one test.
            follower.reach.takes_exit_for_pass |= command.has(&["--test"]);
            follow_runner(command, follower);
        }
        "jest" | "vitest" => follow_runner(command, follower),
        _ => {}
    }
}

fn run_from(command: &Command, follower: &mut Follower, is_program: impl Fn(&str) -> bool) {
    if let Some(inner) = command.starting_at(is_program) {
        follower.run(&inner);
    }
}

fn follow_runner(command: &Command, follower: &mut Follower) {
    let folder = follower.folder(command);
    let program = command.program().trim_start_matches('_');
    let is_config =
        pattern!(r"^((jest|vitest|vite|ava)\.config\.\w+|\.mocharc\.\w+|\.taprc|package\.json)$");
    let mut configs: Vec<_> = folder
        .names()
        .filter(|name| is_config.is_match(name))
        .collect();
    configs.extend(command.values(&["-c", "--config"]));
    let configs: Vec<_> = configs
        .iter()
        .filter_map(|name| folder.text(name))
        .collect();

    let loads = pattern!(
        r#"\b(?:setupFiles\w*|global(?:Setup|Teardown)|require|testEnvironment|testRunner|reporters?)["']?\s*:\s*(\[[^\]]*\]|[^\n]*)"#
    );
    let mut loaded: Vec<String> = command
        .values(LOADS)
        .into_iter()
        .map(str::to_owned)
        .collect();
    for (config, is_manifest) in configs
        .iter()
        .map(|text| (text, text.contains("\"scripts\"")))
    {
        for list in loads.captures_iter(config) {
            // In a manifest's `exports`, `require` names the product.
            if is_manifest && list[0].starts_with("require") && !list[1].starts_with('[') {
                continue;
            }
            let names =
                pattern!(r"[\w./-]+").find_iter(list.get(1).map_or("", |list| list.as_str()));
            loaded.extend(names.map(|name| name.as_str().trim_start_matches('/').to_owned()));
        }
    }
    for name in &loaded {
        let is_product = pattern!(r"^(\./)?(src|lib|dist)/|^(\./)?index\.").is_match(name)
            && !pattern!("(?i)test|setup").is_match(name);
        for file in ["", ".js", ".ts"].map(|end| format!("{name}{end}")) {
            if !is_product && follower.index.has(&command.path(&file)) {
                follower.setting(command, &file);
            }
        }
    }

    let usual_reporter = pattern!("^(spec|default|verbose|tap|basic)$");
    let mut reporters = command
        .values(&["--reporter", "--reporters", "--test-reporter", "-R"])
        .into_iter();
    let prints_counts = matches!(
        program,
        "node" | "tsx" | "tape" | "mocha" | "ava" | "jest" | "vitest"
    ) && reporters
        .all(|name| usual_reporter.is_match(name) || name == "dot" && program != "node")
        && !configs
            .iter()
            .any(|text| pattern!(r#"\breporters?["']?\s*:"#).is_match(text))
        && !command.has(&["--json", "--listTests", "--version"]);
    if prints_counts {
        follower.counts(command);
    }
}

fn follow_manager(command: &Command, follower: &mut Follower) {
    let folder = command.values(FOLDER_OPTIONS).pop().unwrap_or("");
    let command = &command.in_folder(&command.path(folder));
    let short_member: &[&str] = if command.program() == "npm" {
        &["-w"]
    } else {
        &[]
    };
    let operands = command.operands(&[FOLDER_OPTIONS, MEMBER_OPTIONS, short_member].concat());
    let mut in_members = command.has(
        &[
            MEMBER_OPTIONS,
            short_member,
            &["--workspaces", "-ws", "-r", "--recursive"],
        ]
        .concat(),
    );
    let rest = match operands.as_slice() {
        ["workspace", _, rest @ ..]
        | ["workspaces", "foreach", rest @ ..]
        | ["workspaces", rest @ ..] => {
            in_members = true;
            rest
        }
        rest => rest,
    };
    let name = match rest {
        ["exec" | "dlx" | "x", program, ..] => {
            return run_from(command, follower, |arg| arg == *program);
        }
        ["test", ..] if command.program() == "bun" => return follower.counts(command),
        ["t" | "tst" | "it" | "cit", ..] => "test",
        ["run" | "run-script", name, ..] | [name, ..] => name,
        [] => return,
    };
    if in_members {
        run_in_members(command, follower, name, false);
    } else if script_text(&follower.folder(command), name).is_some() || command.program() == "npm" {
        run_script(command, follower, name);
    } else {
        run_from(command, follower, |arg| arg == name);
    }
}

fn script_text(folder: &Folder, name: &str) -> Option<String> {
    let package = read_package(&folder.nearest_with(MANIFEST)?)?;
    package["scripts"][name].as_str().map(str::to_owned)
}

/// `may_hide_output` is for task runners, which replay, prefix or drop what a script prints.
fn run_in_members(command: &Command, follower: &mut Follower, name: &str, may_hide_output: bool) {
    let manifests = follower.index.under(&command.folder);
    let members: Vec<_> = manifests
        .filter(|path| file_name(path) == MANIFEST && !path.contains("node_modules/"))
        .map(parent)
        .filter(|member| *member != command.folder)
        .collect();
    for member in members {
        let mut command = command.in_folder(member);
        command.is_diverted |= may_hide_output;
        run_script(&command, follower, name);
    }
}

/// Follows the scripts that `name` stands for; it may end in `*`.
fn run_script(command: &Command, follower: &mut Follower, name: &str) {
    let Some(folder) = follower.folder(command).nearest_with(MANIFEST) else {
        return;
    };
    let package = read_package(&folder).unwrap_or_default();
    let names = match name.split_once('*') {
        Some((start, _)) => {
            let mut names = crate::project::merge::keys(&package, &["scripts"]);
            names.retain(|name| name.starts_with(start));
            names
        }
        None => vec![name.to_owned()],
    };
    let passed_on = command.args().skip_while(|arg| *arg != "--").skip(1);
    let passed_on = shlex::try_join(passed_on).unwrap_or_default();
    let command = command.in_folder(&folder.path);
    for name in names {
        for (name, more) in [
            (format!("pre{name}"), ""),
            (format!("post{name}"), ""),
            (name, &*passed_on),
        ] {
            if let Some(script) = package["scripts"][&name].as_str() {
                follower.shell(&format!("{script} {more}"), &command);
            }
            follower.reach.scripts.insert(name);
        }
    }
}
