//! Which program confines commands on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Sandbox, User, seatbelt};

/// What enforces a [`Sandbox`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// bubblewrap, on Linux.
    Bubblewrap {
        /// Its path.
        program: PathBuf,
        /// Whether copy-on-write mounts work here.
        has_overlays: bool,
    },
    /// `sandbox-exec`, on macOS. It cannot run inside itself.
    Seatbelt,
    /// Nothing: only the sandbox's variables apply.
    Unconfined,
}

/// Why this machine has no sandbox.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unavailable {
    /// `bwrap` is not on `PATH`.
    #[error("bubblewrap is not installed (`apt install bubblewrap`)")]
    NotInstalled,
    /// The program is there, but could not confine a command.
    #[error(
        "{program} cannot make a sandbox here: {reason} \
         (on Linux it needs user namespaces, which containers and Ubuntu's AppArmor often forbid)"
    )]
    Broken {
        /// The program.
        program: PathBuf,
        /// What it said.
        reason: String,
    },
    /// Neither Linux nor macOS.
    #[error("there is no sandbox for this operating system")]
    Unsupported,
}

impl Backend {
    /// Finds the backend by confining a command with it. Overlays are tried in `scratch`, an existing
    /// folder on the disk that will hold their changes, since not every file system can.
    #[tracing::instrument(name = "probe_sandbox", skip_all, ret)]
    pub fn probe(user: &User, scratch: &Path) -> Result<Self, Unavailable> {
        if cfg!(target_os = "macos") {
            let sandbox = Sandbox::new(Self::Seatbelt);
            return run_true(&sandbox, seatbelt::PROGRAM.as_ref()).map(|()| Self::Seatbelt);
        }
        if !cfg!(target_os = "linux") {
            return Err(Unavailable::Unsupported);
        }
        let program = which::which_in("bwrap", user.variable("PATH"), "/")
            .map_err(|_| Unavailable::NotInstalled)?;
        let backend = |has_overlays| Self::Bubblewrap {
            program: program.clone(),
            has_overlays,
        };
        if overlays_work(backend(true), &program, scratch) {
            return Ok(backend(true));
        }
        run_true(&Sandbox::new(backend(false)), &program).map(|()| backend(false))
    }

    /// Whether [`Sandbox::mount`] and [`Sandbox::copy_on_write`] work.
    pub fn has_mounts(&self) -> bool {
        matches!(
            self,
            Self::Bubblewrap {
                has_overlays: true,
                ..
            }
        )
    }
}

fn overlays_work(backend: Backend, program: &Path, scratch: &Path) -> bool {
    let Ok(folder) = tempfile::tempdir_in(scratch) else {
        return false;
    };
    let (lower, layer) = (folder.path().join("lower"), folder.path().join("layer"));
    let mut sandbox = Sandbox::new(backend);
    let works = fs::create_dir(&lower).is_ok()
        && sandbox.copy_on_write(&lower, &layer).is_ok()
        && run_true(&sandbox, program).is_ok();
    // The kernel leaves this folder without permissions, which stops a recursive removal.
    fs::remove_dir(layer.join("work/work")).ok();
    works
}

fn run_true(sandbox: &Sandbox, program: &Path) -> Result<(), Unavailable> {
    let broken = |reason: String| Unavailable::Broken {
        program: program.to_owned(),
        reason,
    };
    let output = Command::new(program)
        .args(&sandbox.prefix(Path::new("/"))[1..])
        .args(["/bin/sh", "-c", ":"])
        .stdin(Stdio::null())
        .output()
        .map_err(|error| broken(error.to_string()))?;
    if output.status.success() {
        return Ok(());
    }
    Err(broken(
        String::from_utf8_lossy(&output.stderr).trim().into(),
    ))
}
