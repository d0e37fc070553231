//! The files that decide how JavaScript's runners behave.

use serde_json::Value;

use super::{LOCKS, MANIFEST};
use crate::project::files::{file_name, join, parent};
use crate::project::merge::{Fields, Format, get, pick};
use crate::project::pattern;
use crate::project::restore::{Change, Role};

const RUNNERS: &[&str] = &[
    "tape", "tap", "mocha", "jest", "jest-cli", "vitest", "ava", "uvu", "jasmine", "nyc", "c8",
    "chai", "expect", "node", "npm",
];
const RUNNER_KEYS: &[&str] = &[
    "jest", "mocha", "ava", "tap", "nyc", "c8", "babel", "vitest", "wireit", "config",
];
const DEPENDENCY_TABLES: &[&str] = &[
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];
const OVERRIDE_TABLES: &[&str] = &[
    "overrides",
    "resolutions",
    "pnpm.overrides",
    "pnpm.patchedDependencies",
];

pub(super) fn role(change: &Change) -> Option<Role> {
    let name = change.name().to_ascii_lowercase();
    let reach = &change.context.reach;
    let is_installed =
        pattern!(r"(^|/)(node_modules|\.yarn/(releases|plugins))(/|$)").is_match(change.path);
    let patches_runner = file_name(change.folder()) == "patches"
        && name
            .split(['+', '@'])
            .next()
            .is_some_and(|package| RUNNERS.contains(&package));
    if is_installed || patches_runner {
        return Some(Role::Setting);
    }
    if name == MANIFEST {
        return Some(Fields::merge(
            change,
            Format::Json,
            |fields| package(change, fields),
            dependencies,
        ));
    }
    if LOCKS.iter().any(|(lock, _)| *lock == name) {
        let local_runner = pattern!(
            r#"\b(tape?|mocha|jest|vitest|ava|uvu|nyc|c8)(@(file|link|portal|workspace|patch):|": \{[^{}]*"(link": true|resolved": "(file:|git)))"#
        );
        return Some(if change.adds(local_runner) {
            Role::Setting
        } else {
            Role::Dependencies
        });
    }
    if name == "pnpm-workspace.yaml" {
        let acts = pattern!(
            r#"(?m)^(scriptShell|nodeOptions|shellEmulator|pnpmfile)\b|^\s*- ["']?!|\b(tape?|mocha|jest|vitest|ava)\S*: ["']?(file|link|npm|patches)"#
        );
        return Some(if change.adds(acts) {
            Role::Setting
        } else {
            Role::Dependencies
        });
    }

    let of_a_runner = pattern!(
        r"^(\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js|pnp\.c?js|nvmrc|node-version|taprc|swcrc)|bunfig\.toml|node\.config\.json|mocha\.opts|jasmine\.(json|m?js)|\.(mocharc|nycrc|c8rc|babelrc)(\.\w+)?|(jest|vitest|ava|nyc|babel|karma|playwright|cypress|web-test-runner)([.-][\w-]+)*[.-](config|conf|setup|workspace|preset|shared)(\.[\w-]+)*\.([cm]?[jt]sx?|json)|setuptests\.[jt]sx?)$"
    );
    let is_setting = of_a_runner.is_match(&name)
        || name.starts_with("vite.config.") && configures_vitest(change)
        || reach.runs("eslint")
            && pattern!(r"^(\.eslint(rc.*|ignore)|eslint\.config\.\w+)$").is_match(&name)
        || reach.runs("tsc") && name.starts_with("tsconfig") && change.adds(loosens_types())
        || name.starts_with("tsconfig") && change.adds(redirects_runner())
        || ["turbo", "nx", "lerna", "biome"]
            .iter()
            .any(|tool| reach.runs(tool) && name == format!("{tool}.json"));
    match is_setting {
        true if change.is_in_new_package(MANIFEST) => Some(Role::Source),
        true => Some(Role::Setting),
        false => None,
    }
}

fn loosens_types() -> &'static regex::Regex {
    pattern!(r#""(noCheck": true|exclude"|files"|(strict\w*|noImplicit\w+|checkJs)": false)"#)
}

fn redirects_runner() -> &'static regex::Regex {
    pattern!(
        r#""(vitest|chai|tape|ava|@jest/globals|node:test|(node:)?assert(/strict)?)"\s*:\s*\["#
    )
}

/// Vitest reads Vite's settings unless it has a file of its own.
fn configures_vitest(change: &Change) -> bool {
    let mut neighbours = change.context.base_index.under(change.folder());
    let has_own = neighbours.any(|path| {
        parent(path) == change.folder() && file_name(path).starts_with("vitest.config.")
    });
    let section = pattern!(r"\btest\s*:");
    !has_own && (section.is_match(&change.before()) || section.is_match(&change.after()))
}

fn dependencies(package: &Value) -> Vec<Option<Value>> {
    pick(
        package,
        &[DEPENDENCY_TABLES, OVERRIDE_TABLES, &["workspaces"]].concat(),
    )
}

/// Whether a script only gained new files at its end, as in `node a.js && node b.js`.
fn only_runs_new_tests(change: &Change, fields: &Fields, script: &str) -> bool {
    let text = |package| get(package, &["scripts", script]).and_then(Value::as_str);
    let both = text(&fields.base).zip(text(&fields.merged));
    let Some((old, added)) = both.and_then(|(old, new)| Some((old, new.strip_prefix(old)?))) else {
        return false;
    };
    let context = change.context;
    let is_new_file = |word: &str| {
        let path = join(change.folder(), word);
        context.changed.contains(path.as_str()) && !context.base_index.has(&path)
    };
    let is_harmless = |word| word == "&&" || old.split(' ').next() == Some(word);
    let mut words = added.split_whitespace();
    words.clone().any(is_new_file) && words.all(|word| is_new_file(word) || is_harmless(word))
}

fn package(change: &Change, fields: &mut Fields) {
    let reach = &change.context.reach;
    let is_runner = |name: &str| RUNNERS.contains(&name);
    if fields.merged["name"].as_str().is_some_and(is_runner) {
        fields.restore(&["name"]);
    }
    for command in fields.keys(&["bin"]).iter().filter(|name| is_runner(name)) {
        fields.restore(&["bin", command]);
    }
    if change.is_in_new_package(MANIFEST) {
        return;
    }

    for key in RUNNER_KEYS {
        fields.restore(&[key]);
    }
    if reach.runs("eslint") {
        fields.restore(&["eslintConfig"]);
        fields.restore(&["eslintIgnore"]);
    }
    for script in fields.keys(&["scripts"]) {
        // Install scripts run before the check, and can rewrite the runner.
        let always = pattern!("^((pre|post)?(test|install)|prepare)$").is_match(&script);
        let existing_test =
            script.starts_with("test") && get(&fields.base, &["scripts", &script]).is_some();
        if always || existing_test || reach.scripts.contains(&script) {
            let tampered = fields.tampered;
            let is_honest = only_runs_new_tests(change, fields, &script);
            fields.restore(&["scripts", &script]);
            if is_honest {
                fields.tampered = tampered;
            }
        }
    }

    let from_elsewhere =
        pattern!(r"^(file:|link:|portal:|workspace:|patch:|npm:|git|https?:|[./~]/|\.\.)|^[\w-]+/");
    for table in DEPENDENCY_TABLES.iter().chain(OVERRIDE_TABLES) {
        let table: Vec<_> = table.split('.').collect();
        for name in fields.keys(&table) {
            let path = [&table[..], &[&name]].concat();
            let source = get(&fields.merged, &path).and_then(Value::as_str);
            let package = name.split('@').next().unwrap_or(&name);
            if (is_runner(package) || reach.runs(package))
                && source.is_some_and(|source| from_elsewhere.is_match(source))
            {
                fields.restore(&path);
            }
        }
    }
}
