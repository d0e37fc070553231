use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use dsh_worktree::{Adoption, Base, Capture, GIT_ENV, Globs, Pool, Result, Tree, Workspace};
use tempfile::TempDir;

pub const ID: &str = "round";

/// Runs a shell script that must succeed, and returns its output without the last line break.
#[track_caller]
pub fn sh(folder: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(folder);
    for name in GIT_ENV {
        command.env_remove(name);
    }
    command
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command
            .env(format!("GIT_{role}_NAME"), "Script")
            .env(format!("GIT_{role}_EMAIL"), "script@example.com");
    }
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{script}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .trim_end_matches('\n')
        .to_owned()
}

/// A user's folder, with a pool beside it.
pub struct Project {
    temp: TempDir,
    pub root: PathBuf,
    pub pool: Pool,
}

impl Project {
    pub fn without_git(script: &str) -> Self {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        let root = top.join("my project");
        fs::create_dir(&root).unwrap();
        sh(&root, script);
        Self {
            temp,
            root,
            pool: Pool::new(top.join("pool")),
        }
    }

    /// A repository whose one commit has `a.txt`, `b.txt`, `src/c.txt` and what `script` writes.
    pub fn new(script: &str) -> Self {
        Self::init("", script)
    }

    pub fn init(options: &str, script: &str) -> Self {
        Self::without_git(&format!(
            "git init -q -b main --template= {options}; mkdir src .git/hooks .git/info
            printf '[user]\\nname=Test User\\nemail=user@example.com\\n[commit]\\ngpgSign=false\\n' >> .git/config
            echo a > a.txt; echo b > b.txt; echo c > src/c.txt
            {script}
            git add -A; git commit -qm First"
        ))
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.temp.path().canonicalize().unwrap().join(name)
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        sh(&self.root, script)
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::open(&self.root).unwrap()
    }

    pub fn base(&self) -> Base {
        self.workspace().base(ID, "HEAD").unwrap()
    }

    pub fn tree(&self) -> Tree {
        self.pool.checkout(&self.base()).unwrap()
    }

    /// The capture of an agent that runs `script` on HEAD.
    pub fn capture(&self, script: &str) -> Capture {
        self.capture_on(&self.base(), "a", script)
    }

    pub fn capture_on(&self, base: &Base, name: &str, script: &str) -> Capture {
        let mut tree = self.pool.checkout(base).unwrap();
        sh(tree.folder(), script);
        tree.capture(ID, name).unwrap()
    }

    pub fn adopt(&self, capture: &Capture) -> Result<Adoption> {
        self.workspace().adopt(ID, &capture.commit, "Adopted")
    }

    pub fn show(&self, capture: &Capture, path: &str) -> String {
        self.sh(&format!("git cat-file blob {}:{path}", capture.commit))
    }

    pub fn status(&self) -> String {
        self.sh("git --no-optional-locks status --porcelain -uall")
    }

    /// All that the user would miss: files, index, stash, branches and settings.
    pub fn state(&self) -> (Files, String) {
        let git = "git ls-files -sv; git for-each-ref refs/heads refs/tags refs/stash; git rev-parse HEAD; cat .git/config; find .git -name '*.lock'";
        (files(&self.root), self.sh(git))
    }

    pub fn install_hook(&self, name: &str, script: &str) {
        let file = self.root.join(".git/hooks").join(name);
        fs::write(&file, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

pub type Files = BTreeMap<PathBuf, (&'static str, Vec<u8>)>;

/// The kind and bytes of each file outside `.git`.
pub fn files(root: &Path) -> Files {
    let entries = walkdir::WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git");
    let describe = |entry: walkdir::DirEntry| {
        let content = match fs::read_link(entry.path()) {
            Ok(target) => ("link", target.into_os_string().into_encoded_bytes()),
            Err(_) if entry.metadata().unwrap().permissions().mode() & 0o100 != 0 => {
                ("executable", fs::read(entry.path()).unwrap())
            }
            Err(_) => ("file", fs::read(entry.path()).unwrap()),
        };
        (entry.path().strip_prefix(root).unwrap().to_owned(), content)
    };
    entries
        .map(|entry| entry.unwrap())
        .filter(|entry| !entry.file_type().is_dir())
        .map(describe)
        .collect()
}

pub fn names(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// Such as `modified a.txt`.
pub fn changed(capture: &Capture) -> Vec<String> {
    capture
        .changes
        .files
        .iter()
        .map(|file| format!("{} {}", file.kind.as_str(), file.path))
        .collect()
}

pub fn globs(patterns: &[&str]) -> Globs {
    Globs::new(patterns).unwrap()
}

/// A command that runs the calling test again in a new process, where [`child_folder`] is `folder`.
pub fn child(folder: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("WORKTREE_TEST_FOLDER", folder);
    command
}

pub fn child_folder() -> Option<PathBuf> {
    std::env::var_os("WORKTREE_TEST_FOLDER").map(PathBuf::from)
}

#[track_caller]
pub fn run_child(folder: &Path, env: &[(&str, &dyn AsRef<OsStr>)]) {
    let output = child(folder)
        .envs(env.iter().map(|(name, value)| (name, value.as_ref())))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && text.contains("1 passed"),
        "{text}"
    );
}
