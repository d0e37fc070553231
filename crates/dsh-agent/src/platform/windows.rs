//! A tree is a job object, which Windows ends when its last handle closes.

use std::io::{self, PipeReader};
use std::os::windows::io::OwnedHandle;
use std::path::Path;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

pub(crate) struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        CommandWrap::from(command)
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()
            .map(Self)
    }

    pub fn take_pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStderr>) {
        (self.0.stdin().take(), self.0.stderr().take())
    }

    /// Waits for the first process alone; the job's own `wait` would wait for stragglers too.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    /// Ends whatever still runs, and returns once it is gone.
    pub async fn end(mut self) {
        if self.0.start_kill().is_ok() {
            self.0.wait().await.ok();
        }
    }
}

pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command
        .args(["/d", "/s", "/c"])
        .raw_arg(format!("\"{line}\""));
    command
}

pub(crate) fn read_async(pipe: PipeReader) -> io::Result<ChildStdout> {
    ChildStdout::from_std(OwnedHandle::from(pipe).into())
}

/// Makes `link` stand for the file or folder `target`. A folder needs Developer Mode.
pub(crate) fn link(target: &Path, link: &Path) -> io::Result<()> {
    if target.is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::fs::copy(target, link).map(drop)
    }
}

/// A folder inherits its access list from the user's home, which is private already.
pub(crate) fn make_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn stop_signals() -> [io::Result<tokio::signal::windows::CtrlC>; 1] {
    [tokio::signal::windows::ctrl_c()]
}

pub(crate) fn hand_over(command: &mut std::process::Command) -> io::Result<ExitStatus> {
    command.status()
}
