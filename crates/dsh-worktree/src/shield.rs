//! Lending git's objects to trees whose sandbox hides the repository.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::error::At;
use crate::{Base, Result, git_dir, platform};

/// The parts of the user's git directory that a tree's git needs, at paths of their own.
#[derive(Clone, Debug)]
pub(crate) struct Shield {
    pub(crate) folder: PathBuf,
    pub(crate) parts: Vec<(PathBuf, PathBuf)>,
}

impl Base {
    /// Makes this base's trees reach git's objects through the empty folder `folder`, which must
    /// outlive them. A sandbox can then hide the repository, if it shows [`Base::shielded_parts`].
    ///
    /// Where the file system has hard links, trees get only the objects that exist now, and so
    /// never a rival's capture.
    pub fn shield(&mut self, folder: &Path) -> Result<()> {
        let (origin, common) = (&self.origin, self.origin.repository.path());
        let mut parts = Vec::new();
        if let Some(lent) = &origin.objects {
            let objects = folder.join("objects");
            // A running gc moves objects about, so a list of them could miss some.
            if !origin.repository.is_collecting() && link_objects(lent, &objects).is_ok() {
                parts.push((objects.clone(), objects));
            } else {
                crate::files::remove(&objects)?;
                parts.push((lent.clone(), objects));
            }
            // git-lfs looks for its files beside the objects that a repository borrows.
            let lfs = git_dir::lfs_storage(common, &origin.settings).1;
            parts.push((lfs.into(), folder.join("lfs")));
        }
        parts.push((common.join("git-crypt"), folder.join("git-crypt")));
        parts.retain(|(source, _)| source.is_dir());
        for (source, link) in parts.iter().filter(|(source, link)| source != link) {
            platform::symlink(source, link).at(link)?;
        }
        self.shield = Some(Shield {
            folder: folder.to_owned(),
            parts,
        });
        Ok(())
    }

    /// The folders that a tree's git reads, each with the path at which it looks for it.
    pub fn shielded_parts(&self) -> &[(PathBuf, PathBuf)] {
        self.shield.as_ref().map_or(&[], |shield| &shield.parts)
    }
}

fn link_objects(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.join("info"))?;
    for entry in fs::read_dir(from)? {
        let (name, folder) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if name != "pack" && name.len() != 2 {
            continue;
        }
        fs::create_dir(to.join(&name))?;
        for file in fs::read_dir(folder)? {
            let file = file?;
            fs::hard_link(file.path(), to.join(&name).join(file.file_name()))?;
        }
    }
    let lenders = fs::read_to_string(from.join("info/alternates")).unwrap_or_default();
    let absolute = lenders.lines().filter(|line| !line.is_empty());
    let absolute = absolute.map(|line| {
        let lender = dunce::canonicalize(from.join(line))?;
        Ok(format!("{}\n", lender.display()))
    });
    fs::write(
        to.join("info/alternates"),
        absolute.collect::<io::Result<String>>()?,
    )
}
