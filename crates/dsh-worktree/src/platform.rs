//! All that differs between Unix and Windows.

pub(crate) use imp::*;

#[cfg(unix)]
mod imp {
    use std::fs::{self, Metadata};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    pub(crate) const HAS_MODES: bool = true;

    /// Keeps a signal for our process group, such as Ctrl-C, from the child.
    pub(crate) fn detach(command: &mut Command) {
        command.process_group(0);
    }

    pub(crate) fn mode(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    pub(crate) fn inode(metadata: &Metadata) -> u64 {
        metadata.ino()
    }

    /// When anything about the file last changed, in nanoseconds. Programs cannot set it.
    pub(crate) fn changed_at(metadata: &Metadata) -> i64 {
        metadata
            .ctime()
            .wrapping_mul(1_000_000_000)
            .wrapping_add(metadata.ctime_nsec())
    }

    pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(path)
    }

    pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
    }

    pub(crate) fn is_disk_full(folder: &Path) -> bool {
        rustix::fs::statvfs(folder).is_ok_and(|disk| {
            (disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < 1 << 20)
                || (disk.f_files > 0 && disk.f_favail < 64)
        })
    }

    /// Gives the owner back the rights to read a file, or to list and empty a folder.
    pub(crate) fn grant_access(path: &Path, metadata: &Metadata) -> io::Result<()> {
        let needed = if metadata.is_dir() { 0o700 } else { 0o400 };
        if metadata.is_symlink() || metadata.mode() & needed == needed {
            return Ok(());
        }
        fs::set_permissions(path, fs::Permissions::from_mode(mode(metadata) | needed))
    }
}

#[cfg(windows)]
mod imp {
    use std::fs::{self, Metadata};
    use std::io;
    use std::os::windows::fs::MetadataExt;
    use std::os::windows::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    pub(crate) const HAS_MODES: bool = false;

    pub(crate) fn detach(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub(crate) fn mode(metadata: &Metadata) -> u32 {
        u32::from(metadata.permissions().readonly())
    }

    pub(crate) fn inode(metadata: &Metadata) -> u64 {
        metadata.creation_time()
    }

    pub(crate) fn changed_at(metadata: &Metadata) -> i64 {
        metadata.last_write_time().cast_signed()
    }

    pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        if link
            .parent()
            .is_some_and(|folder| folder.join(target).is_dir())
        {
            std::os::windows::fs::symlink_dir(target, link)
        } else {
            std::os::windows::fs::symlink_file(target, link)
        }
    }

    pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    pub(crate) fn make_private(_folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn is_disk_full(_folder: &Path) -> bool {
        false
    }

    pub(crate) fn grant_access(_path: &Path, _metadata: &Metadata) -> io::Result<()> {
        Ok(())
    }
}
