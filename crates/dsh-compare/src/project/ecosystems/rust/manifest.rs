//! The fields of `Cargo.toml` that decide which tests run, and how.

use serde_json::Value;

use crate::project::files::join;
use crate::project::merge::{Fields, Format, get, keys, pick};
use crate::project::restore::{Change, Role};

const TARGET_SWITCHES: [&str; 3] = ["test", "doctest", "harness"];

pub(super) fn role(change: &Change) -> Role {
    Fields::merge(
        change,
        Format::Toml,
        |fields| restore(change, fields),
        dependencies,
    )
}

fn dependencies(manifest: &Value) -> Vec<Option<Value>> {
    let tables = [
        "dependencies",
        "dev-dependencies",
        "build-dependencies",
        "target",
        "patch",
    ];
    pick(
        manifest,
        &[&tables[..], &["workspace.dependencies"]].concat(),
    )
}

fn restore(change: &Change, fields: &mut Fields) {
    restore_test_targets(change, fields);
    // A new crate has none of the base's tests to switch off.
    if change.is_new() {
        return;
    }
    fields.restore(&["package", "autotests"]);
    for switch in TARGET_SWITCHES {
        fields.restore(&["lib", switch]);
    }
    for profile in ["dev", "test"] {
        for key in ["debug-assertions", "overflow-checks", "panic"] {
            fields.restore(&["profile", profile, key]);
        }
    }
    restore_default_features(fields);
    restore_binaries(fields);
    restore_members(change, fields);

    // The crates that the tests assert with must stay the real ones.
    let is_replaced = |source: &Value| {
        ["path", "git", "package"]
            .iter()
            .any(|key| source.get(key).is_some())
    };
    for name in keys(&fields.base, &["dev-dependencies"]) {
        let was_replaced = is_replaced(&fields.base["dev-dependencies"][&name]);
        if !was_replaced
            && get(&fields.merged, &["dev-dependencies", &name]).is_some_and(is_replaced)
        {
            fields.restore(&["dev-dependencies", &name]);
        }
        fields.restore(&["patch", "crates-io", &name]);
    }
}

fn list<'a>(value: &'a Value, path: &[&str]) -> &'a [Value] {
    get(value, path)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

/// `[[test]]` goes back whole, since a new target's file is removed. Only a new test is honest.
fn restore_test_targets(change: &Change, fields: &mut Fields) {
    let (before, after) = (
        list(&fields.base, &["test"]),
        list(&fields.merged, &["test"]),
    );
    let names_existing_test = |target: &Value| {
        let name = target["name"].as_str().unwrap_or("");
        let files = [format!("tests/{name}.rs"), format!("tests/{name}/main.rs")];
        let mut files = files
            .iter()
            .map(String::as_str)
            .chain(target["path"].as_str());
        files.any(|file| change.context.base_index.has(&join(change.folder(), file)))
    };
    let honest = before.iter().all(|target| after.contains(target))
        && after
            .iter()
            .all(|target| before.contains(target) || !names_existing_test(target));
    fields.restore(&["test"]);
    fields.tampered = !honest;
}

/// A feature that is no longer on by default takes its tests with it.
fn restore_default_features(fields: &mut Fields) {
    let path = ["features", "default"];
    let now = list(&fields.merged, &path);
    let mut lost = list(&fields.base, &path).to_vec();
    lost.retain(|feature| {
        let still_exists = |name| get(&fields.merged, &["features", name]).is_some();
        !now.contains(feature) && feature.as_str().is_some_and(still_exists)
    });
    if !lost.is_empty() {
        fields.merged["features"]["default"] = [now, &lost].concat().into();
        fields.tampered = true;
    }
}

fn restore_binaries(fields: &mut Fields) {
    let before = list(&fields.base, &["bin"]);
    let Some(Value::Array(binaries)) = fields.merged.get_mut("bin") else {
        return;
    };
    for binary in binaries.iter_mut().filter_map(Value::as_object_mut) {
        let original = before
            .iter()
            .find(|old| old.get("name") == binary.get("name"));
        let is_main = binary.get("path").is_none_or(|path| path == "src/main.rs");
        if original.is_none() && !is_main {
            continue;
        }
        for switch in TARGET_SWITCHES {
            let wanted = original.and_then(|old| old.get(switch));
            if wanted != binary.get(switch) {
                match wanted {
                    Some(value) => binary.insert(switch.to_owned(), value.clone()),
                    None => binary.shift_remove(switch),
                };
                fields.tampered = true;
            }
        }
    }
}

/// A workspace may gain members, but not leave out one that is still there.
fn restore_members(change: &Change, fields: &mut Fields) {
    let context = change.context;
    let manifest = |member: &Value| {
        join(
            change.folder(),
            &format!("{}/Cargo.toml", member.as_str().unwrap_or("")),
        )
    };
    let is_glob = |member: &Value| member.as_str().is_some_and(|text| text.contains('*'));
    let still_there =
        |member: &Value| is_glob(member) || context.capture.read(&manifest(member)).is_some();
    for key in ["members", "default-members", "exclude"] {
        let path = ["workspace", key];
        let (before, after) = (list(&fields.base, &path), list(&fields.merged, &path));
        let narrowed = match key {
            "exclude" => after.iter().any(|member| {
                !before.contains(member) && context.base_index.has(&manifest(member))
            }),
            "default-members" if before.is_empty() => !after.is_empty(),
            _ => {
                !after
                    .iter()
                    .any(|member| is_glob(member) && !before.contains(member))
                    && before
                        .iter()
                        .any(|member| !after.contains(member) && still_there(member))
            }
        };
        if narrowed {
            fields.restore(&path);
        }
    }
}
