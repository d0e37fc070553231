//! A sandbox as bubblewrap's arguments.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use crate::Sandbox;
use crate::sandbox::{Role, Rule, real};

pub(crate) fn prefix(sandbox: &Sandbox, program: &Path, folder: &Path) -> Vec<OsString> {
    let mut words = vec![OsString::from(program)];
    let mut add = |option: &str, values: &[&OsStr]| {
        words.push(option.into());
        words.extend(values.iter().map(Into::into));
    };
    let root = OsStr::new("/");
    match sandbox.role {
        Role::InsideHarness => add("--bind", &[root, root]),
        _ => add("--ro-bind", &[root, root]),
    }
    add("--dev", &["/dev".as_ref()]);
    add("--proc", &["/proc".as_ref()]);
    let session = match sandbox.role {
        // A harness has left the user's terminal, and stops a command by ending bubblewrap.
        Role::InsideHarness => "--die-with-parent",
        // A session of its own keeps it from typing into the user's terminal.
        _ => "--new-session",
    };
    for option in ["--unshare-pid", "--unshare-ipc", session] {
        add(option, &[]);
    }
    if !sandbox.has_network() {
        add("--unshare-net", &[]);
    }
    // Root could otherwise take the masks off again. A harness needs these rights to confine its commands.
    if sandbox.role != Role::Harness {
        add("--cap-drop", &["ALL".as_ref()]);
    }

    let mut emptied = Vec::new();
    for (path, rule) in &sandbox.rules {
        let at = path.as_os_str();
        match rule {
            // Hiding what is not there would stop bubblewrap.
            Rule::Hidden => match underneath(sandbox, path) {
                Some(found) if found.is_dir() => {
                    add("--tmpfs", &[at]);
                    emptied.push(at);
                }
                Some(found) if found.exists() => add("--ro-bind", &["/dev/null".as_ref(), at]),
                _ => {}
            },
            Rule::Unchanged => add("--ro-bind-try", &[at, at]),
            Rule::Shown { source, writable } => {
                let option = if *writable {
                    "--bind-try"
                } else {
                    "--ro-bind-try"
                };
                add(option, &[source.as_os_str(), at]);
            }
            Rule::CopyOnWrite { .. } if !path.is_dir() => {}
            Rule::CopyOnWrite { layer } => {
                let (changes, work) = (layer.join("changes"), layer.join("work"));
                add("--overlay-src", &[at]);
                add("--overlay", &[changes.as_os_str(), work.as_os_str(), at]);
            }
        }
    }
    if sandbox.hides_sockets {
        // A socket still connects on a read-only mount.
        for socket in listening_sockets() {
            let rule = sandbox.rule_for(&socket);
            if rule.is_none_or(|(_, rule)| *rule == Rule::Unchanged) {
                add("--ro-bind", &["/dev/null".as_ref(), socket.as_os_str()]);
            }
        }
    }
    // Last, since mounts inside them need their mount points made.
    for at in emptied {
        add("--remount-ro", &[at]);
    }
    if !folder.as_os_str().is_empty() {
        add("--chdir", &[folder.as_os_str()]);
    }
    add("--", &[]);
    words
}

/// What would be at `path` without its own rule.
fn underneath(sandbox: &Sandbox, path: &Path) -> Option<PathBuf> {
    Some(sandbox.source_of(path.parent()?)?.join(path.file_name()?))
}

fn listening_sockets() -> Vec<PathBuf> {
    const LISTENING: &str = " 00010000 ";
    let table = fs::read("/proc/net/unix").unwrap_or_default();
    // Those in a program's own `tmp` come and go, and masking one that just went would stop bubblewrap.
    let is_passing = |path: &Path| {
        let own = path.strip_prefix("/var/tmp").unwrap_or(path);
        own.iter().any(|name| name == "tmp")
    };
    String::from_utf8_lossy(&table)
        .lines()
        .filter(|line| line.contains(LISTENING))
        .filter_map(|line| Some(real(line[line.find(" /")? + 1..].as_ref())))
        .filter(|path| !is_passing(path) && path.exists())
        .collect()
}
