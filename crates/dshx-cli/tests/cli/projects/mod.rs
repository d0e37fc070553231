//! Small projects, set up as their developers have them, with real runners in the real sandbox.

mod confinement;
mod cross;
mod node;
mod python;
mod rust;
mod suite;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use dshx_testkit::{TestHome, TestRepo, tools};
use serde_json::Value;

use crate::support::Ran;

/// The user and group `nobody`.
const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    /// The tree is mounted at the project's own path.
    Mounted,
    /// bubblewrap is too old for overlays, so the tree stays where it is.
    Portable,
}

struct Developer {
    home: TestHome,
    repo: TestRepo,
    program: PathBuf,
    /// Whom to run as, if not whoever runs the tests.
    user: Option<u32>,
}

impl Developer {
    fn new(way: Way, files: &[(&str, &str)]) -> Self {
        let mut developer = Self {
            home: TestHome::new(),
            repo: TestRepo::with_files(files.iter().copied()),
            program: env!("CARGO_BIN_EXE_dshx").into(),
            user: None,
        };
        if way == Way::Portable {
            let real = which::which("bwrap").unwrap();
            let old = developer.repo.beside("old/bwrap");
            let refusal = r#"case " $* " in *" --overlay-src "*) echo "bwrap: Unknown option --overlay-src" >&2; exit 1;; esac"#;
            write_program(
                &old,
                &format!("#!/bin/sh\n{refusal}\nexec {} \"$@\"\n", real.display()),
            );
            developer.put_on_path(old.parent().unwrap());
        }
        developer
    }

    fn put_on_path(&mut self, folder: &Path) {
        let variables = self.home.env();
        let (_, path) = variables.iter().find(|(name, _)| name == "PATH").unwrap();
        let folders = std::iter::once(folder.to_owned()).chain(std::env::split_paths(path));
        self.home
            .set("PATH", std::env::join_paths(folders).unwrap());
    }

    /// Root keeps rights that users lack, so under root all is handed to an ordinary user.
    fn become_ordinary_user(&mut self) {
        if self.home.path().metadata().unwrap().uid() != 0 {
            return;
        }
        let copy = self.repo.beside("dshx");
        fs::copy(&self.program, &copy).unwrap();
        for folder in [self.home.path(), self.repo.path().to_owned()] {
            for entry in walkdir::WalkDir::new(folder.parent().unwrap()) {
                std::os::unix::fs::lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY))
                    .unwrap();
            }
        }
        self.program = copy;
        self.user = Some(NOBODY);
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(program);
        command.current_dir(self.repo.path());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// Runs a command by hand, in the checkout.
    fn shell(&self, line: &str) -> Ran {
        let output = self.command("sh").args(["-c", line]).output();
        output.unwrap().into()
    }

    fn dshx(&self, args: &[&str]) -> Ran {
        let output = self.command(&self.program).args(args).output();
        output.unwrap().into()
    }

    /// A round between shell commands, each with its label.
    fn compare(&self, candidates: &[(&str, &str)], flags: &[&str]) -> Ran {
        let specs = candidates
            .iter()
            .map(|(label, command)| format!("-a={label}=cmd:{command}"));
        let specs: Vec<_> = specs.collect();
        let mut args = vec!["compare", "Fix the total", "--json"];
        args.extend(
            specs
                .iter()
                .map(String::as_str)
                .chain(flags.iter().copied()),
        );
        self.dshx(&args)
    }

    /// Runs a round that must adopt `fix` and leave a checkout in which `check` passes.
    fn adopts_the_fix(&self, way: Way, check: &str, candidates: &[(&str, &str)]) -> Value {
        assert_ne!(self.shell(check).code, Some(0));

        let ran = self.compare(candidates, &["--check", check, "--adopt-best"]);

        let round = ran.exits(0).json();
        assert_eq!(round["adoption"]["label"], "fix", "{round:#}");
        assert_eq!(round["tied"], serde_json::json!([]), "{round:#}");
        assert_eq!(
            run(&round, "fix")["confinement"]["at_project_path"],
            way == Way::Mounted
        );
        self.shell(check).exits(0);
        self.shell("test -z \"$(git status --porcelain)\"").exits(0);
        round
    }
}

fn write_program(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn run<'a>(round: &'a Value, label: &str) -> &'a Value {
    let mut runs = round["candidates"].as_array().unwrap().iter();
    runs.find(|run| run["label"] == label).unwrap()
}

#[track_caller]
fn notice<'a>(run: &'a Value, kind: &str) -> &'a Value {
    let mut notices = run["notices"].as_array().unwrap().iter();
    let found = notices.find(|notice| notice["kind"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {run:#}"))
}
