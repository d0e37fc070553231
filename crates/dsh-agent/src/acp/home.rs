//! An agent's home for one run. It shares a sandbox with its commands, so it gets copies of its
//! settings and login, and whatever it writes there never reaches the user's.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use dsh_evidence::store::create_private_dir;
use dsh_sandbox::{Sandbox, User};
use serde_json::Value;
use walkdir::WalkDir;

use super::known::{Traits, merge};
use super::login::Login;
use crate::Environment;
use crate::dsh::Scratch;
use crate::platform::link;
use crate::vendor::real;

/// Larger files are shown read-only in place of a copy, and so is all that is past the totals.
const LARGEST_COPY: u64 = 8 << 20;
const MOST_COPIED_BYTES: u64 = 64 << 20;
const MOST_COPIED_ENTRIES: usize = 2_000;
const MOST_SHOWN_ENTRIES: usize = 200;
/// What a session keeps of the home for its next turn.
const MOST_KEPT_BYTES: u64 = 256 << 20;
const NEVER_KEPT: [&str; 4] = ["cache", "log", "node_modules", "snapshot"];
/// Agents whose folders the sandbox hides, though dshx knows no more of them than their names.
const HIDDEN_BY_NAME: [&str; 4] = ["copilot", "cursor", "goose", "kimi"];

/// A folder in which programs keep a folder each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    Home,
    Local,
    Config,
    Data,
    State,
    Cache,
}

impl Base {
    const ALL: [Self; 6] = [
        Self::Home,
        Self::Local,
        Self::Config,
        Self::Data,
        Self::State,
        Self::Cache,
    ];

    /// The name of its stand-in, its usual place in the home folder, and the variable that moves it.
    fn names(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Home => ("home", "", Some("HOME")),
            Self::Local => ("local", ".local", None),
            Self::Config => ("config", ".config", Some("XDG_CONFIG_HOME")),
            Self::Data => ("data", ".local/share", Some("XDG_DATA_HOME")),
            Self::State => ("state", ".local/state", Some("XDG_STATE_HOME")),
            Self::Cache => ("cache", ".cache", Some("XDG_CACHE_HOME")),
        }
    }

    fn moved(self, user: &User) -> Option<PathBuf> {
        user.paths(self.names().2?).pop()
    }

    fn path(self, user: &User) -> Option<PathBuf> {
        let usual = user.home().map(|home| home.join(self.names().1));
        Some(real(&self.moved(user).or(usual)?))
    }
}

/// Which entries of its folder an agent gets. Its earlier sessions are left out: they are private,
/// and may hold the answer.
#[derive(Clone, Copy)]
pub(super) enum Lent {
    Only(&'static [&'static str]),
    AllBut(&'static [&'static str]),
}

/// A folder of a known agent.
pub(super) struct Folder {
    pub base: Base,
    pub name: &'static str,
    pub lent: Lent,
    /// The agent's own variable that moves it, and its path below that variable's value.
    pub moved_by: Option<(&'static str, &'static str)>,
    /// A JSON file in it, and the fields to set in the copy.
    pub patch: Option<(&'static str, &'static str)>,
}

/// One of the agent's folders, as this user has it.
pub(super) struct Loan {
    base: Base,
    name: String,
    source: PathBuf,
    folder: Option<&'static Folder>,
    /// It is lent even though the sandbox hides it.
    pub is_own: bool,
}

impl Loan {
    /// The folders of a known agent, or else those that are named after `program`.
    pub fn all(traits: Option<&'static Traits>, program: &str, user: &User) -> Vec<Self> {
        let Some(traits) = traits else {
            return Self::named_after(program, user);
        };
        let loan = |folder: &'static Folder| {
            let moved = folder.moved_by;
            let moved = moved.and_then(|(name, below)| Some(user.paths(name).pop()?.join(below)));
            Some(Self {
                base: folder.base,
                name: folder.name.into(),
                source: real(&moved.or(Some(folder.base.path(user)?.join(folder.name)))?),
                folder: Some(folder),
                is_own: true,
            })
        };
        traits.folders.iter().filter_map(loan).collect()
    }

    fn named_after(program: &str, user: &User) -> Vec<Self> {
        // `cursor-agent` keeps its settings in `.cursor`.
        let mut names = vec![program, program.split('-').next().unwrap_or_default()];
        names.dedup();
        names.retain(|name| name.starts_with(char::is_alphanumeric));
        let mut loans = Vec::new();
        for name in names {
            let places = [
                (Base::Home, format!(".{name}")),
                (Base::Config, name.into()),
                (Base::Data, name.into()),
                (Base::State, name.into()),
            ];
            for (base, place) in places {
                let source = base.path(user).map(|base| real(&base.join(&place)));
                loans.extend(source.filter(|it| it.is_dir()).map(|source| Self {
                    base,
                    name: place,
                    source,
                    folder: None,
                    is_own: HIDDEN_BY_NAME.contains(&name),
                }));
            }
        }
        loans
    }

    /// The entries at its top that the agent gets.
    pub fn entries(&self) -> Vec<PathBuf> {
        let lent = self.folder.map_or(Lent::AllBut(&[]), |folder| folder.lent);
        let mut entries = entries_of(&self.source);
        entries.retain(|path| match lent {
            Lent::Only(names) => names.iter().any(|name| path.ends_with(name)),
            Lent::AllBut(names) => !names.iter().any(|name| path.ends_with(name)),
        });
        entries
    }
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

pub(super) struct PrivateHome {
    scratch: Scratch,
    /// The copies of the user's files. One of an agent that is not known has the time at which it
    /// was made, since a change to it may be part of a session.
    copies: HashMap<PathBuf, Option<SystemTime>>,
    logins: Vec<Login>,
}

impl PrivateHome {
    /// An empty one. It lies in the DSH home, which no rival can read.
    pub fn new(environment: &Environment) -> io::Result<Self> {
        let parent = environment.dsh_home().unwrap_or_else(std::env::temp_dir);
        Ok(Self {
            scratch: Scratch::new(&parent, !parent.exists())?,
            copies: HashMap::new(),
            logins: Vec::new(),
        })
    }

    fn top(&self) -> PathBuf {
        real(self.scratch.path()).join("agent")
    }

    /// Brings back what [`keep`](Self::keep) saved. It comes first, while there are no links to follow.
    pub fn restore(&self, saved: &Path) -> io::Result<()> {
        copy_files(saved, &self.top(), |_| true)
    }

    /// Puts it in the place of the user's home, with copies of `loans`.
    pub fn furnish(
        &mut self,
        loans: &[Loan],
        user: &User,
        sandbox: &mut Sandbox,
    ) -> io::Result<()> {
        let (before, top) = (sandbox.clone(), self.top());
        let own = |base: Base| top.join(base.names().0);
        // A mount needs a place, which only the home's stand-in can make.
        let is_in_place = |base: Base| {
            let is_missing = |base: Base| base.moved(user).is_some_and(|path| !path.is_dir());
            before.can_stand_in_place() && !is_missing(base) && !is_missing(Base::Home)
        };
        let is_lent = |loan: &&Loan| {
            (loan.is_own || before.can_read(&loan.source)) && !before.can_write(&loan.source)
        };
        let loans: Vec<_> = loans.iter().filter(is_lent).collect();
        for loan in &loans {
            create_private_dir(&own(loan.base).join(&loan.name))?;
        }
        for base in Base::ALL {
            let Some(path) = base.path(user).filter(|path| !before.can_write(path)) else {
                continue;
            };
            create_private_dir(&own(base))?;
            sandbox.stand_in(&path, &own(base), is_in_place(base))?;
            match base.names().2 {
                Some(name) if !is_in_place(base) => {
                    sandbox.set_variable(name, Some(own(base).as_os_str()));
                }
                // The run may have been given another home, which would not last for a session.
                Some(name) if base == Base::Home => {
                    sandbox.set_variable(name, user.variable(name));
                }
                _ => {}
            }
        }
        for loan in loans {
            let copy = own(loan.base).join(&loan.name);
            let place = loan.base.path(user).filter(|_| is_in_place(loan.base));
            let place = place.map(|base| base.join(&loan.name));
            if let Some(place) = &place {
                sandbox.mount(&copy, place, true);
            }
            for entry in self
                .copy(loan, &copy, &before)?
                .iter()
                .take(MOST_SHOWN_ENTRIES)
            {
                let source = real(&loan.source.join(entry));
                match &place {
                    Some(place) => drop(sandbox.mount(&source, &place.join(entry), false)),
                    None => {
                        link(&source, &copy.join(entry)).map(|()| _ = sandbox.allow_read(source))?
                    }
                }
            }
            if let Some((name, below)) = loan.folder.and_then(|folder| folder.moved_by) {
                let place = place.unwrap_or(copy);
                let value = place.ancestors().nth(Path::new(below).iter().count());
                sandbox.set_variable(name, value.map(Path::as_os_str));
            }
        }
        Ok(())
    }

    /// Copies a loan, nearest files first. Returns the paths within it that were too large.
    fn copy(&mut self, loan: &Loan, to: &Path, sandbox: &Sandbox) -> io::Result<Vec<PathBuf>> {
        let mut queue = VecDeque::from(loan.entries());
        let (mut entries, mut bytes, mut left_out) = (0, 0, Vec::new());
        while let Some(path) = queue.pop_front() {
            let inside = path.strip_prefix(&loan.source).map_err(io::Error::other)?;
            let copy = to.join(inside);
            // Links are followed: settings often are links into a repository of the user's.
            let Ok(found) = fs::metadata(&path) else {
                continue;
            };
            if !loan.is_own && !sandbox.can_read(&real(&path)) || copy.is_file() {
                continue;
            }
            entries += 1;
            let size = if found.is_file() { found.len() } else { 0 };
            let is_too_much = entries > MOST_COPIED_ENTRIES || bytes + size > MOST_COPIED_BYTES;
            if is_too_much || size > LARGEST_COPY || path.ends_with("node_modules") {
                left_out.extend((!copy.exists()).then(|| inside.to_owned()));
            } else if found.is_dir() {
                create_private_dir(&copy)?;
                queue.extend(entries_of(&path));
            } else if found.is_file() {
                bytes += size;
                self.copy_file(loan, &path, copy)?;
            }
        }
        Ok(left_out)
    }

    fn copy_file(&mut self, loan: &Loan, path: &Path, copy: PathBuf) -> io::Result<()> {
        match fs::copy(path, &copy) {
            // The agent could not have read it either, or another of its processes just removed it.
            Err(error) if is_unreadable(&error) => return Ok(()),
            result => result?,
        };
        if let Some((name, changes)) = loan.folder.and_then(|folder| folder.patch)
            && *path == loan.source.join(name)
            && let Ok(mut settings) = serde_json::from_slice::<Value>(&fs::read(&copy)?)
        {
            merge(&mut settings, serde_json::from_str(changes)?);
            fs::remove_file(&copy)?;
            fs::write(&copy, settings.to_string())?;
        }
        if path.parent() == Some(&loan.source) {
            self.logins.extend(Login::new(path, &copy));
        }
        let made = fs::metadata(&copy)?.modified().ok();
        self.copies
            .insert(copy, made.filter(|_| loan.folder.is_none()));
        Ok(())
    }

    /// Gives the user the logins that the agent has renewed. Call it once the agent has ended.
    pub fn return_logins(&self) {
        self.logins.iter().for_each(Login::return_if_renewed);
    }

    /// Saves what the agent wrote, for its next turn. Call it once the agent has ended.
    pub fn keep(&self, to: &Path) -> io::Result<()> {
        copy_files(&self.top(), to, |path| match self.copies.get(path) {
            None => true,
            Some(made) => {
                let changed = fs::metadata(path).and_then(|it| it.modified()).ok();
                let is_login = self.logins.iter().any(|login| login.is_at(path));
                made.is_some() && *made != changed && !is_login
            }
        })
    }
}

fn is_unreadable(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | PermissionDenied)
}

/// Copies plain files only: an agent's link could lead anywhere.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    let entries = WalkDir::new(from).min_depth(1).into_iter();
    let entries = entries.filter_entry(|it| !NEVER_KEPT.iter().any(|name| it.file_name() == *name));
    let mut bytes = 0;
    for entry in entries.flatten().filter(|it| it.file_type().is_file()) {
        let size = entry.metadata()?.len();
        // Empty files are mostly the places of mounts.
        if size == 0 || bytes + size > MOST_KEPT_BYTES || !is_wanted(entry.path()) {
            continue;
        }
        bytes += size;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        copy.parent().map_or(Ok(()), create_private_dir)?;
        fs::copy(entry.path(), copy)?;
    }
    Ok(())
}
