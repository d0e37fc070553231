//! What a scratch home gets of the user's: their instructions, keys and patches.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_norway::Value;

use super::adapter::{BROWSER_RECORD, file, row};
use super::bounds::Bounds;
use super::scratch;
use super::user::UserSetup;
use crate::platform::link;
use crate::yaml;

/// What the agent is told of, and its commands may read.
const FOR_AGENT: [&str; 2] = ["AGENTS.md", "skills"];
const FOR_DSH: [&str; 2] = [".anonymous-user-id", ".env"];
/// Our settings and store.
pub(super) const STATE: &str = "dshx";

/// Links to the user's files, and returns the rows that name those which a link cannot serve.
pub(super) fn link_all(user: &UserSetup, home: &Path, logs: bool) -> io::Result<Vec<Value>> {
    let names = [&FOR_AGENT[..], &FOR_DSH, &file::LOGS, &[STATE]].concat();
    link_each(user, home, &names);
    let mut rows = Vec::new();
    if logs {
        // The log goes beside the user's others, where `dshx inspect` finds it.
        rows.push(user.row_with(row::LOGS, "root", &user.home.join(file::SESSIONS)));
    }
    let credentials = user.credentials();
    if yaml::read(&credentials).is_ok_and(|file| file["records"].is_mapping()) {
        // A sign-in that is renewed in a copy would no longer work in the original.
        rows.push(user.row_with(row::CREDENTIALS, "path", &credentials));
    } else if credentials.exists() {
        // Web adds a record of its own to a file that has none.
        fs::copy(&credentials, home.join(file::CREDENTIALS))?;
    }
    Ok(rows)
}

/// The same for a confined DSH, which sees none of the user's sessions. Its own logs join them when
/// the scratch home goes. With `signs_in`, its provider has no key, and needs a login.
pub(super) fn lend(
    user: &UserSetup,
    home: &Path,
    signs_in: bool,
    bounds: &mut Bounds,
) -> io::Result<Vec<Value>> {
    let credentials = match signs_in && has_sign_in(user) {
        true => lend_credentials(user, bounds)?,
        false => copy_keys(user, home)?,
    };
    if signs_in {
        bounds.lend_logins();
    }
    link_each(user, home, &[&FOR_AGENT[..], &FOR_DSH, &[STATE]].concat());
    for name in FOR_AGENT {
        bounds.share_link(name);
    }
    for name in FOR_DSH {
        bounds.lend(&user.home.join(name));
    }
    Ok(vec![
        user.row_with(row::LOGS, "root", &home.join(file::SESSIONS)),
        user.row_with(row::CREDENTIALS, "path", &credentials),
    ])
}

/// Gives a confined DSH the log of the one session that it continues. The images of all sessions
/// share a folder, which only a DSH that `is_trusted` gets.
pub(super) fn lend_log(
    user: &UserSetup,
    home: &Path,
    session: &str,
    is_trusted: bool,
) -> io::Result<()> {
    let lend = |path: &Path| scratch::replicate(&user.home.join(path), &home.join(path), &[""; 0]);
    let sessions = Path::new(file::SESSIONS);
    // If the log has gone, DSH says so.
    for project in fs::read_dir(user.home.join(sessions)).into_iter().flatten() {
        lend(&sessions.join(project?.file_name()).join(session))?;
    }
    if is_trusted {
        lend(file::ATTACHMENTS.as_ref())?;
    }
    Ok(())
}

/// Lends a patch with the modules that it inserts by path, and returns where DSH finds it.
pub(super) fn lend_patch(
    user: &UserSetup,
    patch: &Path,
    bounds: &mut Bounds,
) -> io::Result<PathBuf> {
    let rows = yaml::read_patch(patch).unwrap_or_default();
    let mut names = rows.iter().flat_map(yaml::inserted).map(|it| &it["name"]);
    let has_modules = names.any(|name| name.as_str().is_some_and(|it| it.starts_with(['.', '/'])));
    let (Some(folder), Some(name), true) = (patch.parent(), patch.file_name(), has_modules) else {
        return bounds.bring(patch);
    };
    if !folder.starts_with(&user.home) {
        return Ok(bounds.bring(folder)?.join(name));
    }
    let is_record = |entry: &Path| {
        let mut names = file::LOGS.iter().chain(&[STATE]);
        names.any(|name| entry.ends_with(name))
    };
    for entry in lasting_entries(&user.home)? {
        if !is_record(&entry) {
            bounds.lend(&entry);
        }
    }
    bounds.bring(patch)
}

/// Whether the user has a login that DSH renews in their credentials file.
pub(super) fn has_sign_in(user: &UserSetup) -> bool {
    let credentials = yaml::read(&user.credentials()).unwrap_or_default();
    let mut records = credentials["records"].as_mapping().into_iter().flatten();
    records.any(|(name, record)| is_grant(record) && name != BROWSER_RECORD)
}

fn is_grant(record: &Value) -> bool {
    record["kind"] == "grant"
}

/// The copy has no logins: they are not needed, and one of them opens the user's DSH Web.
fn copy_keys(user: &UserSetup, home: &Path) -> io::Result<PathBuf> {
    let (theirs, copy) = (user.credentials(), home.join(file::CREDENTIALS));
    let mut credentials = yaml::read(&theirs)?;
    if let Some(records) = credentials
        .get_mut("records")
        .and_then(Value::as_mapping_mut)
    {
        records.retain(|_, record| !is_grant(record));
    }
    if !credentials.is_null() {
        let text = serde_norway::to_string(&credentials).map_err(io::Error::other)?;
        dsh_evidence::store::write_atomically(&copy, text.as_bytes())?;
    }
    Ok(copy)
}

/// DSH locks the file and replaces it to renew a login, so it must be able to write the folder.
fn lend_credentials(user: &UserSetup, bounds: &mut Bounds) -> io::Result<PathBuf> {
    let file = fs::canonicalize(user.credentials())?;
    let folder = file.parent().unwrap_or(&file);
    bounds.lend_to_write(folder);
    for entry in lasting_entries(folder)? {
        if entry != file && !entry.is_symlink() {
            bounds.withhold(&entry);
        }
    }
    Ok(file)
}

/// All in a home but its credentials, and what comes and goes while DSH runs.
fn lasting_entries(home: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(home)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with(file::CREDENTIALS) && !name.starts_with(scratch::PREFIX) {
            entries.push(entry.path());
        }
    }
    Ok(entries)
}

fn link_each(user: &UserSetup, home: &Path, names: &[&str]) {
    for name in names.iter().filter(|name| user.home.join(name).exists()) {
        // Windows may refuse a link, and DSH works without any of these.
        link(&user.home.join(name), &home.join(name)).ok();
    }
}
