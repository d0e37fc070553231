//! What confines the commands of a Claude Code candidate.

use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Environment;
use crate::vendor::{Bounds, Layers, real, secret_names};

/// Whether Claude Code's own sandbox is used. That one reaches the network only through a proxy,
/// so where bubblewrap is at hand, commands with the network get the same sandbox as checks do.
pub(super) fn uses_own_sandbox(bounds: &Bounds) -> bool {
    match bounds.layers {
        Layers::Nested => !bounds.for_commands().has_network(),
        Layers::OwnOnly => true,
        Layers::None => false,
    }
}

/// The value of its setting `sandbox`.
pub(super) fn own_sandbox(bounds: &Bounds, environment: &Environment) -> Value {
    let is_nested = bounds.layers == Layers::Nested;
    let commands = bounds.for_commands();
    let keys = secret_names(environment).into_iter();
    let keys: Vec<Value> = keys
        .map(|name| json!({ "name": name, "mode": "deny" }))
        .collect();
    let readable = bounds.readable();
    let is_in_writable = |path: &&PathBuf| path.parent().is_some_and(|it| commands.can_write(it));
    let read_only: Vec<PathBuf> = readable.iter().filter(is_in_writable).cloned().collect();
    let texts = |paths: &[PathBuf]| -> Vec<String> {
        paths.iter().map(|it| it.display().to_string()).collect()
    };
    json!({
        "enabled": true,
        "failIfUnavailable": true,
        "allowUnsandboxedCommands": false,
        "autoAllowBashIfSandboxed": true,
        // Under root it cannot mount a `/proc`. The one that it then keeps is the run's own.
        "enableWeakerNestedSandbox": is_nested,
        "credentials": { "envVars": keys },
        "filesystem": {
            "denyRead": texts(&bounds.hidden()),
            "allowRead": texts(&readable),
            "allowWrite": texts(&bounds.writable()),
            "denyWrite": texts(&read_only),
        },
        "network": {
            "allowedDomains": if commands.has_network() { &["*"][..] } else { &[] },
            "allowLocalBinding": true,
            // Tests use sockets of their own, and the outer sandbox has hidden the daemons'.
            "allowAllUnixSockets": is_nested,
        },
    })
}

/// A shell for Claude Code that drops its keys and enters the inner sandbox, if there is one.
pub(super) struct Shell {
    pub path: PathBuf,
    mark: PathBuf,
}

impl Shell {
    /// `state` is Claude Code's own folder.
    pub fn write(bounds: &mut Bounds, environment: &Environment, state: &Path) -> io::Result<Self> {
        let users = environment
            .get("CLAUDE_CODE_SHELL")
            .or(environment.get("SHELL"));
        let is_supported = |shell: &&Path| shell.ends_with("bash") || shell.ends_with("zsh");
        let shell = (users.map(Path::new).filter(is_supported))
            .and_then(|shell| environment.find(shell))
            .or_else(|| environment.find("bash"))
            .ok_or_else(|| io::Error::other("Claude Code needs `bash`, which is not on PATH"))?;

        // The shell saves its functions here for later commands. The user's own sessions load
        // such files too, so commands get a folder of the run's.
        let private = bounds.writable_folder("snapshots")?;
        let snapshots = real(state).join("shell-snapshots");
        fs::create_dir_all(&snapshots)?;
        bounds.for_program().mount(&private, &snapshots, true);
        let mut inner = bounds.inner();
        inner.mount(&snapshots, &snapshots, true);

        let mark = private.join("used");
        let mut script = b"#!/bin/sh\n: >".to_vec();
        script.extend(quoted(mark.as_os_str()));
        script.extend(b"\nexec /usr/bin/env");
        for name in secret_names(environment) {
            script.extend(b" -u ");
            script.extend(quoted(name.as_ref()));
        }
        // Claude Code starts each command in the folder that the last one left.
        let here = Path::new("$PWD");
        for word in inner.prefix(here).iter().chain([&shell.clone().into()]) {
            script.push(b' ');
            script.extend(if word == here {
                b"\"$PWD\"".to_vec()
            } else {
                quoted(word)
            });
        }
        script.extend(b" \"$@\"\n");

        // It takes a shell only by the name of one that it knows.
        let path = bounds.scratch().join(shell.file_name().unwrap_or_default());
        let mut options = fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o700);
        options
            .write(true)
            .create_new(true)
            .open(&path)?
            .write_all(&script)?;
        // It would fall back to a plain shell without a word.
        if environment.find(&path).is_none() {
            let message = format!(
                "{} cannot be run; is its folder mounted noexec?",
                path.display()
            );
            return Err(io::Error::other(message));
        }
        Ok(Self { path, mark })
    }

    pub fn was_used(&self) -> bool {
        self.mark.exists()
    }
}

fn quoted(word: &std::ffi::OsStr) -> Vec<u8> {
    let parts: Vec<&[u8]> = word
        .as_encoded_bytes()
        .split(|byte| *byte == b'\'')
        .collect();
    [b"'", &parts.join(&br"'\''"[..])[..], b"'"].concat()
}

/// While a command runs, its sandbox keeps empty, read-only files in place of settings that a
/// folder lacks. They stay if it is killed, and would be captured as the candidate's work.
pub(super) fn remove_placeholders(folder: &Path) {
    let is_dotted = |entry: &walkdir::DirEntry| {
        entry.depth() != 1 || entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(folder).max_depth(2).into_iter();
    for entry in entries.filter_entry(is_dotted).flatten() {
        let is_placeholder =
            |file: fs::Metadata| file.is_file() && file.len() == 0 && file.permissions().readonly();
        if entry.metadata().is_ok_and(is_placeholder) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
