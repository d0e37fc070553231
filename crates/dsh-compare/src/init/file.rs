//! Adding keys to `dshx.toml`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use dsh_evidence::settings::SettingsError;
use toml::Value;

use crate::Project;
use crate::error::Result;

struct Entry {
    key: &'static str,
    comment: &'static str,
    value: Value,
}

fn new_entries(written: &Project, wanted: &Project) -> Vec<Entry> {
    let entries = |project: &Project| {
        let Project {
            check,
            setup,
            protect,
            copy,
            ..
        } = project.clone();
        [
            (
                "check",
                "Exits with 0 for good work.",
                check.map(Value::from),
            ),
            ("setup", "Prepares each tree.", setup.map(Value::from)),
            (
                "protect",
                "The tests. Candidates are judged by your version of them.",
                protect.map(Value::from),
            ),
            (
                "copy",
                "Likely secrets that each tree gets all the same.",
                copy.map(Value::from),
            ),
        ]
    };
    let pairs = entries(written).into_iter().zip(entries(wanted));
    pairs
        .filter(|((.., written), _)| written.is_none())
        .filter_map(|(_, (key, comment, value))| {
            Some(Entry {
                key,
                comment,
                value: value?,
            })
        })
        .collect()
}

pub(super) fn new_keys(written: &Project, wanted: &Project) -> Vec<&'static str> {
    let entries = new_entries(written, wanted);
    entries.iter().map(|entry| entry.key).collect()
}

/// `spare_setup` goes into a new file as a comment.
pub(super) fn add_keys(path: &Path, wanted: &Project, spare_setup: Option<&str>) -> Result<()> {
    // The user may have written to it while the check ran.
    let entries = new_entries(&super::read_project(path)?, wanted);
    if entries.is_empty() {
        return Ok(());
    }
    let lines = |Entry {
                     key,
                     comment,
                     value,
                 }: &Entry| format!("# {comment}\n{key} = {value}\n");
    let mut added: String = entries.iter().map(lines).collect();
    let result = match fs::read_to_string(path) {
        Ok(text) => replace(path, &extended(text, &added)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            if let Some(setup) = spare_setup.filter(|setup| !setup.contains('\n')) {
                added.push_str("# For a checkout whose dependencies are not installed:\n");
                added.push_str(&format!("# setup = {}\n", Value::from(setup)));
            }
            replace(path, &added)
        }
        Err(error) => Err(error),
    };
    let path = path.to_owned();
    Ok(result.map_err(|cause| SettingsError::Io { path, cause })?)
}

/// The file has no tables, so a key at its end is the project's.
fn extended(mut text: String, added: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        text.push_str(newline);
    }
    text + &added.replace('\n', newline)
}

/// In one step, through a link, and with the permissions that the file has or a new one gets.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(&target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(&target) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
