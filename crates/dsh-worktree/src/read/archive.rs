use std::io::{Seek, Write};

use zip::ZipWriter;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

use super::objects::Objects;
use crate::index::Entry;
use crate::{CommitId, Error, Repository, Result};

impl Repository {
    /// Writes all files of a commit as a zip, with links and executable bits.
    ///
    /// A name that is not UTF-8 is written as [`RepoPath`](crate::RepoPath) displays it.
    pub fn write_zip(&self, commit: &CommitId, out: impl Write + Seek) -> Result<()> {
        let failed = |error: ZipError| Error::Output(error.into());
        let objects = Objects::open(self);
        let files = objects.files(commit)?;
        let contents = objects.converted(commit, &files)?;
        let mut zip = ZipWriter::new(out);
        for file @ (path, entry) in &files {
            let name =
                str::from_utf8(path.as_bytes()).map_or_else(|_| path.to_string(), str::to_owned);
            let options = SimpleFileOptions::default();
            match entry.mode {
                Entry::SUBMODULE => zip.add_directory(name, options).map_err(failed)?,
                Entry::LINK => {
                    let mut target = Vec::new();
                    contents.write(file, &mut target)?;
                    zip.add_symlink(name, String::from_utf8_lossy(&target), options)
                        .map_err(failed)?;
                }
                mode => {
                    zip.start_file(name, options.unix_permissions(mode & 0o777))
                        .map_err(failed)?;
                    contents.write(file, &mut zip)?;
                }
            }
        }
        zip.finish().map_err(failed)?.flush().map_err(Error::Output)
    }
}
