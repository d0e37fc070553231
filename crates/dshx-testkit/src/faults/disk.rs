//! Two small disks, for the repository and for the DSH home, that only our commands can see.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::TestHome;

/// Far more than the scenarios need, until [`Disks::squeeze`].
const ROOM: &str = "size=512m,nr_inodes=100000";

/// The folders `work` and `state`, each a tmpfs where the system lets a user mount one.
pub(super) struct Disks {
    pub(super) folder: PathBuf,
    /// Keeps the mount namespace alive.
    holder: Option<Child>,
}

impl Disks {
    pub(super) fn mount(folder: PathBuf) -> Self {
        for name in ["work", "state"] {
            std::fs::create_dir_all(folder.join(name)).expect("a folder for the disk");
        }
        Self {
            holder: hold_mounts(&folder),
            folder,
        }
    }

    pub(super) fn are_mounted(&self) -> bool {
        self.holder.is_some()
    }

    /// A shell that sees the disks.
    pub(super) fn shell(&self, home: &TestHome) -> Command {
        let Some(holder) = &self.holder else {
            return home.command("sh");
        };
        let mut command = home.command("nsenter");
        let target = holder.id().to_string();
        command.args(["-t", &target, "-U", "-m", "--preserve-credentials", "sh"]);
        command
    }

    /// The name under which this process reaches `path`.
    pub(super) fn reach(&self, path: &Path) -> PathBuf {
        match &self.holder {
            Some(holder) => format!("/proc/{}/root{}", holder.id(), path.display()).into(),
            None => path.to_owned(),
        }
    }

    /// Shell commands that leave one disk or both room for at most `most` more pages, or files.
    /// Without mounts, they limit the size of a file for what follows them.
    pub(super) fn squeeze(&self, random: &mut fastrand::Rng, most: u32) -> String {
        let left = random.u32(..=most);
        if !self.are_mounted() {
            return format!("trap '' XFSZ; ulimit -f {};", left / 4);
        }
        let limit = if random.u8(..3) == 0 {
            format!("nr_inodes=$(( $(stat -f -c '%c - %d' $disk) + {left} ))")
        } else {
            format!("nr_blocks=$(( $(stat -f -c '%b - %f' $disk) + {left} ))")
        };
        remount(["work", "state", "work state"][random.usize(..3)], &limit)
    }

    /// Shell commands that take [`Disks::squeeze`] back.
    pub(super) fn relieve(&self) -> String {
        remount(if self.are_mounted() { "work state" } else { "" }, ROOM)
    }
}

/// For a shell in the repository.
fn remount(disks: &str, options: &str) -> String {
    format!(
        "for name in {disks}; do disk=../../$name; mount --options-mode ignore -o remount,{options} $disk; done;"
    )
}

fn hold_mounts(folder: &Path) -> Option<Child> {
    let script = format!(
        "for disk in work state; do mount -t tmpfs -o {ROOM} disk $disk; done; echo mounted; cd /; exec cat"
    );
    let mut holder = Command::new("unshare")
        .args(["-rm", "sh", "-ec", &script])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut lines = BufReader::new(holder.stdout.take()?).lines();
    if lines.next().is_some() {
        return Some(holder);
    }
    holder.wait().ok();
    None
}

impl Drop for Disks {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        if let Some(holder) = &mut self.holder {
            holder.wait().ok();
        }
    }
}
