//! Git directories of our own. Writing them directly is quicker than `git init`, and takes
//! nothing from the user's template folder.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use crate::error::At;
use crate::git::Git;
use crate::path::fields;
use crate::{Result, files, platform};

/// Settings as `git config --list` names them, in its order.
pub(crate) type Settings = Vec<(String, String)>;

/// The settings that decide which files git sees and how it converts them.
const CONVERSION: &str = r"^(filter\..*|lfs\.storage|core\.(autocrlf|eol|symlinks|filemode|ignorecase|precomposeunicode|attributesfile|excludesfile|sparsecheckout.*))$";

pub(crate) fn conversion_settings(git: &Git) -> Result<Settings> {
    let (_, output) = git
        .call(["config", "-z", "--get-regexp", CONVERSION])
        .ask()?;
    Ok(parse_settings(&output))
}

/// The repository's own settings, without logins and without those about its git directory.
pub(crate) fn settings_for_trees(git: &Git) -> Result<Settings> {
    let list = git.call(["config", "-z", "--local", "--includes", "--list"]);
    let mut settings = parse_settings(&list.ask()?.1);
    let starts = [
        "credential.",
        "extensions.",
        "include",
        "core.repositoryformatversion",
        "core.worktree",
        "lfs.storage",
    ];
    let ends = [".extraheader", "token", "pass", "password"];
    settings.retain(|(key, _)| {
        !starts.iter().any(|start| key.starts_with(start))
            && !ends.iter().any(|end| key.ends_with(end))
    });
    Ok(settings
        .into_iter()
        .map(|(key, value)| (without_login(key), without_login(value)))
        .collect())
}

fn without_login(text: String) -> String {
    let stripped = text.split_once("://").and_then(|(scheme, rest)| {
        let (_, address) = rest.split_once('@').filter(|(it, _)| !it.contains('/'))?;
        (!scheme.ends_with("ssh")).then(|| format!("{scheme}://{address}"))
    });
    stripped.unwrap_or(text)
}

pub(crate) fn parse_settings(output: &[u8]) -> Settings {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let split = |record: &[u8]| {
        record
            .split_once_str("\n")
            .map_or((text(record), "true".to_owned()), |(key, value)| {
                (text(key), text(value))
            })
    };
    fields(output).map(split).collect()
}

pub(crate) fn setting(key: &str, value: impl AsRef<Path>) -> (String, String) {
    (
        key.to_owned(),
        value.as_ref().to_string_lossy().into_owned(),
    )
}

/// Creates an empty git directory whose ids have `id_length` digits.
pub(crate) fn create(
    git_dir: &Path,
    id_length: usize,
    settings: &[(String, String)],
) -> Result<()> {
    for folder in [
        "objects/info",
        "objects/pack",
        "refs/heads",
        "refs/tags",
        "info",
    ]
    .map(|name| git_dir.join(name))
    {
        fs::create_dir_all(&folder).at(&folder)?;
    }
    let mut config = String::from(if id_length == 64 {
        "[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
    } else {
        "[core]\n\trepositoryformatversion = 0\n"
    });
    for (key, value) in settings {
        let Some((section, name)) = key.rsplit_once('.') else {
            continue;
        };
        let header = match section.split_once('.') {
            Some((section, subsection)) => format!("{section} {}", quoted(subsection)),
            None => section.to_owned(),
        };
        config += &format!("[{header}]\n\t{name} = {}\n", quoted(value));
    }
    files::write(&git_dir.join("config"), config)?;
    files::write(&git_dir.join("HEAD"), "ref: refs/heads/main\n")
}

fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
    )
}

/// Lets the object folder `objects` read those in `lender`.
pub(crate) fn borrow_objects(objects: &Path, lender: &Path) -> Result<()> {
    let path = lender.as_os_str().as_encoded_bytes();
    let line = if path.contains(&b'\n') {
        quoted(&lender.to_string_lossy()).into_bytes()
    } else {
        path.to_vec()
    };
    files::write(
        &objects.join("info/alternates"),
        [&line[..], b"\n"].concat(),
    )
}

/// Copies the named files, where the git directory `from` has them.
pub(crate) fn inherit(from: &Path, to: &Path, names: &[&str]) -> Result<()> {
    for name in names.iter().filter(|name| from.join(name).is_file()) {
        fs::copy(from.join(name), to.join(name)).at(&to.join(name))?;
    }
    Ok(())
}

/// git-crypt's filter looks for its keys in the git directory.
pub(crate) fn share_filter_keys(from: &Path, to: &Path) -> Result<()> {
    let keys = from.join("git-crypt");
    if keys.is_dir() {
        platform::symlink(&keys, &to.join("git-crypt")).at(to)?;
    }
    Ok(())
}

/// Where git-lfs keeps the files of the repository in `git_dir`.
pub(crate) fn lfs_storage(git_dir: &Path, settings: &Settings) -> (String, String) {
    let configured = settings.iter().rfind(|(key, _)| key == "lfs.storage");
    setting(
        "lfs.storage",
        git_dir.join(configured.map_or("lfs", |(_, value)| value)),
    )
}

/// Makes filter commands run in `folder`. In a candidate's tree, a filter such as
/// `./tools/strip.py` would be a script that the agent can edit.
pub(crate) fn filters_run_in(mut git: Git, settings: &Settings, folder: &Path) -> Git {
    for (key, command) in settings {
        let is_command = key.starts_with("filter.")
            && [".clean", ".smudge", ".process"]
                .iter()
                .any(|ending| key.ends_with(ending));
        if is_command {
            let moved = format!("cd \"$DSHX_FILTER_FOLDER\" || exit; {command}");
            git = git.config(key, if command.is_empty() { "" } else { &moved });
        }
    }
    git.env("DSHX_FILTER_FOLDER", folder)
}
