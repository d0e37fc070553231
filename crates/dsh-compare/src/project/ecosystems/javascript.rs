//! JavaScript and TypeScript, under npm, pnpm, Yarn and Bun.

mod commands;
mod output;
mod settings;

use serde_json::Value;

use super::{Ecosystem, Update, Usual};
use crate::project::files::{Files, Folder, ancestors, extension, file_name, parent};
use crate::project::merge::Format;
use crate::project::output::Counter;
use crate::project::pattern;
use crate::project::reach::{Command, Follower};
use crate::project::restore::{Change, Role};

pub(super) struct JavaScript;

const MANIFEST: &str = "package.json";

/// Each lock file with its package manager.
const LOCKS: &[(&str, &str)] = &[
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
    ("npm-shrinkwrap.json", "npm"),
];

impl Ecosystem for JavaScript {
    fn name(&self) -> &'static str {
        "JavaScript"
    }

    fn is_manifest(&self, name: &str) -> bool {
        name == MANIFEST
    }

    fn is_test_name(&self, name: &str) -> bool {
        pattern!(r"([._-]test|[.-]spec|[a-z]Spec|\.test-d|\.cy)\.[cm]?[jt]sx?$").is_match(name)
    }

    fn role(&self, change: &Change) -> Option<Role> {
        if let Some(role) = settings::role(change) {
            return Some(role);
        }
        let name = change.name();
        let is_code = pattern!(r"\.[cm]?[jt]sx?$").is_match(name);
        if is_code && change.is_in_new_package(MANIFEST) {
            return Some(Role::Source);
        }
        let certain =
            pattern!(r"\.(test|spec|test-d|cy)\.[cm]?[jt]sx?(\.snap(shot)?)?$").is_match(name);
        // `ab-test.js` and `commands/test.js` may be the product, so the content decides.
        let possible =
            self.is_test_name(name) || pattern!(r"^(tests?|test-.*)\.[cm]?[jt]sx?$").is_match(name);
        let tests = pattern!(
            r#"(?m)^\s*(describe|it|test)(\.\w+)?\(\s*['"`]|['"](node:test|(node:)?assert(/strict)?|tape?|ava|uvu)['"]"#
        );
        let has_tests = || match change.is_new() {
            true => tests.is_match(&change.after()),
            false => tests.is_match(&change.before()),
        };
        (certain || possible && has_tests() || extension(name) == "snap").then_some(Role::Test)
    }

    fn follow(&self, command: &Command, follower: &mut Follower) {
        commands::follow(command, follower);
    }

    fn counter(&self) -> Option<Box<dyn Counter>> {
        Some(Box::<output::Counts>::default())
    }

    fn cannot_run(&self, line: &str) -> bool {
        pattern!(
            r#"^npm (error|ERR!) ([Mm]issing script|could not determine executable|enoent.*package\.json|No workspaces found|npx canceled)|^Unknown command: "|ERR_PNPM_(NO_SCRIPT|NO_IMPORTER_MANIFEST_FOUND|RECURSIVE_RUN_NO_SCRIPT)|Command "[^"]+" not found|Couldn't find (a script named|the node_modules state|a package\.json)|^Error: no test specified|^(Error: )?No test(s| files) found|Couldn.t find any files to test|did not match the filters|^Could not find '/|Unrecognized (option|CLI Parameter)|^CACError: |^\S*node: bad option|Cannot find (module|package) '(tape|tap|ava|jest|mocha|vitest(/config)?|chai)'|Cannot find module '[^']*/node_modules/[^']*bin"#
        )
        .is_match(line)
    }

    fn detect(&self, folder: &Folder) -> Option<Usual> {
        let package = read_package(folder)?;
        let (manager, top) = manager(folder);
        let in_members = || {
            let mut manifests = folder
                .names()
                .filter(|path| path.ends_with("/package.json"));
            manifests.any(|path| {
                read_package(&folder.child(parent(path)))
                    .is_some_and(|member| test_script(&member).is_some())
            })
        };
        let is_workspace = package.get("workspaces").is_some() || folder.has("pnpm-workspace.yaml");
        let check = match (test_script(&package), manager) {
            // `bun test` is Bun's own runner, whatever the script says.
            (Some("test"), "npm" | "pnpm" | "yarn") => format!("{manager} test"),
            (Some(script), _) => format!("{manager} run {script}"),
            (None, _) if !is_workspace || !in_members() => return None,
            (None, "pnpm") => "pnpm -r test".to_owned(),
            (None, "bun") => "bun run --filter '*' test".to_owned(),
            (None, "yarn") if top.has(".yarnrc.yml") => {
                "yarn workspaces foreach -A run test".to_owned()
            }
            (None, _) => "npm test --workspaces --if-present".to_owned(),
        };
        let has_dependencies = is_workspace
            || ["dependencies", "devDependencies"]
                .iter()
                .any(|key| package.get(key).is_some());
        Some(Usual {
            check,
            setup: has_dependencies.then(|| install(manager, &top)),
            tests: &[
                "test/**",
                "tests/**",
                "**/__tests__/**",
                "**/*.test.*",
                "**/*.spec.*",
                "**/test/**",
                "./test.js",
            ],
        })
    }

    fn update(&self, capture: &dyn Files, manifest: &str) -> Option<Update> {
        let name = file_name(manifest);
        let is_known = matches!(name, MANIFEST | "pnpm-workspace.yaml")
            || LOCKS.iter().any(|(lock, _)| *lock == name);
        if !is_known {
            return None;
        }
        let (manager, top) =
            manager(&Folder::new(capture, parent(manifest)).nearest_with(MANIFEST)?);
        Some(Update {
            command: install(manager, &top),
            folder: top.path,
        })
    }

    fn is_litter(&self, name: &str) -> bool {
        pattern!(
            r"^(node_modules|\.(nyc_output|turbo|next|nuxt|vite|tap|nx|svelte-kit|parcel-cache|eslintcache|pnpm-store)|playwright-report|package-lock\.json)$|\.tsbuildinfo$"
        )
        .is_match(name)
    }
}

fn read_package(folder: &Folder) -> Option<Value> {
    Format::Json.parse(&folder.text(MANIFEST)?)
}

/// The script that runs the tests once.
fn test_script(package: &Value) -> Option<&'static str> {
    let never_ends = pattern!(r"--watch(All)?(\s|$)|no test specified");
    ["test", "test:ci", "test:unit", "tests"]
        .into_iter()
        .find(|name| {
            let script = package["scripts"][name].as_str();
            script.is_some_and(|script| !never_ends.is_match(script))
        })
}

/// The package manager, and the folder in which it installs: the top of the workspace.
fn manager<'a>(folder: &Folder<'a>) -> (&'static str, Folder<'a>) {
    for path in ancestors(&folder.path) {
        let above = Folder::new(folder.files, path);
        let package = read_package(&above).unwrap_or_default();
        let is_workspace = package.get("workspaces").is_some() || above.has("pnpm-workspace.yaml");
        if path != folder.path && !is_workspace {
            continue;
        }
        let declared = package["packageManager"].as_str().unwrap_or("");
        let mut managers = LOCKS.iter();
        let named = managers
            .clone()
            .find(|(_, manager)| declared.starts_with(manager));
        match named.or_else(|| managers.find(|(lock, _)| above.has(lock))) {
            Some((_, manager)) => return (manager, above),
            None if above.has("pnpm-workspace.yaml") => return ("pnpm", above),
            None if is_workspace => return ("npm", above),
            None => {}
        }
    }
    ("npm", folder.clone())
}

/// Installs in place, also if the lock file lags behind the manifest.
fn install(manager: &str, top: &Folder) -> String {
    match manager {
        "npm" => "npm install --no-audit --no-fund".to_owned(),
        "pnpm" => "pnpm install --no-frozen-lockfile --config.confirmModulesPurge=false".to_owned(),
        "yarn" if top.has(".yarnrc.yml") => "yarn install --no-immutable".to_owned(),
        _ => format!("{manager} install"),
    }
}
