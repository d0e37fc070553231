//! A tree is a process group, led by a watchdog.
//!
//! The watchdog starts first, so there is no moment at which killing this process would leave
//! the tree unattended; and while it lives, the group's id cannot pass to a stranger.

use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::sleep;

use super::procfs;
use crate::process::clock::Stopwatch;

/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(10);
const SHELL: &str = "/bin/sh";

pub(crate) struct Tree {
    child: Child,
    watchdog: Child,
    group: Pid,
    marker: String,
}

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let marker = format!("DSHX_TREE_{}", uuid::Uuid::new_v4().simple());
        let mut watchdog = Command::new(SHELL)
            .args(["-c", include_str!("watchdog.sh"), "dshx-watchdog", &marker])
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group =
            pid_of(&watchdog).ok_or_else(|| io::Error::other("the watchdog ended at once"))?;
        match command
            .env(&marker, "1")
            .process_group(group.as_raw_pid())
            .spawn()
        {
            Ok(child) => Ok(Self {
                child,
                watchdog,
                group,
                marker,
            }),
            Err(error) => {
                watchdog.start_kill().ok();
                Err(error)
            }
        }
    }

    pub fn take_pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stderr.take())
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    /// Ends whatever still runs, and returns once it is gone.
    pub async fn end(mut self) {
        let mut members = procfs::Members::of(self.group, &self.marker);
        for signal in [Signal::TERM, Signal::KILL] {
            let signalled = Stopwatch::start();
            let mut left = self.left(&mut members);
            // A second SIGTERM makes some programs skip their clean-up, so each gets just one.
            let outside = |pid: &&Pid| rustix::process::getpgid(Some(**pid)) != Ok(self.group);
            for pid in left.iter().filter(outside) {
                kill_process(*pid, signal).ok();
            }
            kill_process_group(self.group, signal).ok();
            if left.is_empty() {
                break;
            }
            kill_process_group(self.group, Signal::CONT).ok();
            while !left.is_empty() && signalled.worked() < GRACE {
                sleep(POLL).await;
                left = self.left(&mut members);
                if signal == Signal::KILL {
                    // Those that were started while the others died.
                    for pid in &left {
                        kill_process(*pid, signal).ok();
                    }
                }
            }
        }
        kill_process_group(self.group, Signal::KILL).ok();
        self.watchdog.wait().await.ok();
    }

    fn left(&mut self, members: &mut procfs::Members) -> Vec<Pid> {
        self.child.try_wait().ok();
        let mut left = members.running();
        left.extend(pid_of(&self.child).filter(|pid| !left.contains(pid)));
        left
    }
}

/// `None` once the child has been waited for, when its id may be another's.
fn pid_of(child: &Child) -> Option<Pid> {
    Pid::from_raw(child.id()?.try_into().ok()?)
}

pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new(SHELL);
    command.args(["-c", "--", line]);
    command
}

pub(crate) fn read_async(pipe: PipeReader) -> io::Result<ChildStdout> {
    ChildStdout::from_std(OwnedFd::from(pipe).into())
}

/// Makes `link` stand for the file or folder `target`.
pub(crate) fn link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Closes a folder to other users.
pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

/// Ctrl-C, SIGTERM and, except under `nohup`, a closed terminal.
pub(crate) fn stop_signals() -> Vec<io::Result<tokio::signal::unix::Signal>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if !ignores_hangup() {
        kinds.push(SignalKind::hangup());
    }
    kinds.into_iter().map(signal).collect()
}

#[expect(unsafe_code, reason = "no safe call reads a signal's action")]
fn ignores_hangup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

pub(crate) fn hand_over(command: &mut std::process::Command) -> io::Result<ExitStatus> {
    Err(std::os::unix::process::CommandExt::exec(command))
}
