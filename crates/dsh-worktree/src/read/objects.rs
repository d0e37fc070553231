use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};

use bstr::ByteSlice;
use git2::{Delta, DiffFormat, Oid};
use tempfile::TempDir;

use crate::error::At;
use crate::git::Git;
use crate::index::{Entry, Index};
use crate::path::{fields, joined};
use crate::{CommitId, Error, RepoPath, Repository, Result, files, git_dir};

/// git2 holds a whole blob in memory; git streams the larger ones.
pub(super) const MAX_BLOB_BYTES: usize = 8 << 20;

pub(super) type StoredFile = (RepoPath, Entry);

/// A repository's objects. git2 gets the object folder alone, so the repository's settings and ref
/// format don't matter to it. SHA-256 ids and the absent blobs of a partial clone go to git.
pub(super) struct Objects {
    pub(super) git: Git,
    library: Option<git2::Repository>,
}

impl Objects {
    pub(super) fn open(repository: &Repository) -> Self {
        let open = || {
            let database = git2::Odb::new().ok()?;
            database
                .add_disk_alternate(repository.objects().to_str()?)
                .ok()?;
            git2::Repository::from_odb(database).ok()
        };
        Self {
            git: repository.git(),
            library: open(),
        }
    }

    fn tree(&self, commit: &CommitId) -> Option<git2::Tree<'_>> {
        self.library
            .as_ref()?
            .find_commit(Oid::from_str(commit.as_str()).ok()?)
            .ok()?
            .tree()
            .ok()
    }

    /// All files of a commit.
    pub(super) fn files(&self, commit: &CommitId) -> Result<Vec<StoredFile>> {
        if let Some(files) = self.files_by_library(commit) {
            return Ok(files);
        }
        let output = self
            .git
            .call(["ls-tree", "-r", "-z", "--full-tree", commit.as_str()])
            .run()?;
        let parse = |record: &[u8]| {
            let (header, path) = record.split_once_str("\t")?;
            let mut words = header.to_str().ok()?.split(' ');
            Some((
                RepoPath::new(path),
                Entry::parse(words.next()?, words.nth(1)?)?,
            ))
        };
        fields(&output)
            .map(|record| parse(record).ok_or_else(|| Error::unreadable("ls-tree")))
            .collect()
    }

    fn files_by_library(&self, commit: &CommitId) -> Option<Vec<StoredFile>> {
        let mut files = Vec::new();
        let mut pending = vec![(RepoPath::default(), self.tree(commit)?)];
        while let Some((folder, tree)) = pending.pop() {
            for item in &tree {
                let path = folder.join(item.name_bytes());
                if item.kind() == Some(git2::ObjectType::Tree) {
                    pending.push((path, self.library.as_ref()?.find_tree(item.id()).ok()?));
                } else {
                    files.push((
                        path,
                        Entry {
                            mode: item.filemode().cast_unsigned(),
                            id: item.id().to_string(),
                        },
                    ));
                }
            }
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Some(files)
    }

    pub(super) fn small_blob(&self, id: &str) -> Option<git2::Blob<'_>> {
        let (library, id) = (self.library.as_ref()?, Oid::from_str(id).ok()?);
        let (size, _) = library.odb().ok()?.read_header(id).ok()?;
        (size <= MAX_BLOB_BYTES).then(|| library.find_blob(id).ok())?
    }

    /// Has git check out those of `wanted` whose stored form may not be their content.
    pub(super) fn converted(
        &self,
        commit: &CommitId,
        wanted: &[StoredFile],
    ) -> Result<Contents<'_>> {
        let scratch = files::temp_dir()?;
        let index = Index::of_tree(
            &self.git.clone().work_tree(scratch.path()),
            scratch.path().join("index"),
            commit.as_str(),
        )?;
        let plain = wanted
            .iter()
            .filter(|(_, entry)| matches!(entry.mode, Entry::FILE | Entry::EXECUTABLE));
        let ask = index.call([
            "check-attr",
            "--cached",
            "-z",
            "--stdin",
            "filter",
            "working-tree-encoding",
            "eol",
            "ident",
        ])?;
        let output = ask.input(joined(plain.map(|(path, _)| path))).run()?;
        let answers: Vec<_> = output.split_str("\0").collect();
        let settings = git_dir::conversion_settings(&self.git)?;
        let last = |name: &str| {
            settings
                .iter()
                .rfind(|(key, _)| key == name)
                .map(|(_, value)| value.as_str())
        };
        let converts_all =
            last("core.autocrlf") == Some("true") || last("core.eol") == Some("crlf");
        let is_set = |answer: &&[&[u8]]| {
            converts_all || !matches!(answer[2], b"unspecified" | b"unset" | b"lf")
        };
        let converted: HashSet<_> = answers
            .chunks_exact(3)
            .filter(is_set)
            .map(|answer| RepoPath::new(answer[0]))
            .collect();
        if !converted.is_empty() {
            // In the user's folder, where a filter finds its script and git-lfs its settings.
            let git_dir = self.git.folder();
            let folder = git_dir
                .parent()
                .filter(|_| git_dir.ends_with(".git"))
                .unwrap_or(git_dir);
            let git = git_dir::filters_run_in(self.git.clone(), &settings, folder);
            let paths: Vec<_> = converted.iter().cloned().collect();
            Index::at(&git, scratch.path().join("index"))
                .extract(&paths, &scratch.path().join("files"))?;
        }
        Ok(Contents {
            objects: self,
            scratch,
            converted,
        })
    }

    /// A unified diff that runs a little past `max_bytes` at most; `None` if git must do it.
    pub(super) fn diff(
        &self,
        from: &CommitId,
        to: &CommitId,
        paths: &[RepoPath],
        max_bytes: usize,
    ) -> Option<Vec<u8>> {
        let library = self.library.as_ref()?;
        let mut options = git2::DiffOptions::new();
        options.disable_pathspec_match(true).indent_heuristic(true);
        for path in paths {
            options.pathspec(path.as_bytes());
        }
        let mut diff = library
            .diff_tree_to_tree(
                Some(&self.tree(from)?),
                Some(&self.tree(to)?),
                Some(&mut options),
            )
            .ok()?;
        let database = library.odb().ok()?;
        // git2 would show a name that is not ASCII in octal escapes.
        let suits = |file: git2::DiffFile<'_>| {
            file.path_bytes().is_some_and(<[u8]>::is_ascii)
                && (file.id().is_zero()
                    || database
                        .read_header(file.id())
                        .is_ok_and(|(size, _)| size <= MAX_BLOB_BYTES))
        };
        if !diff.deltas().all(|delta| {
            delta.status() != Delta::Typechange
                && suits(delta.old_file())
                && suits(delta.new_file())
        }) {
            return None;
        }
        diff.find_similar(Some(git2::DiffFindOptions::new().renames(true)))
            .ok()?;
        let mut text = Vec::new();
        let printed = diff.print(DiffFormat::Patch, |_, _, line| {
            if let origin @ ('+' | '-' | ' ') = line.origin() {
                text.push(origin as u8);
            }
            text.extend_from_slice(line.content());
            text.len() <= max_bytes
        });
        (printed.is_ok() || text.len() > max_bytes).then_some(text)
    }
}

/// The content of some files of a commit.
pub(super) struct Contents<'a> {
    objects: &'a Objects,
    scratch: TempDir,
    converted: HashSet<RepoPath>,
}

impl Contents<'_> {
    pub(super) fn write(&self, (path, entry): &StoredFile, out: &mut dyn Write) -> Result<()> {
        if self.converted.contains(path) {
            let file = path.under(&self.scratch.path().join("files"));
            return io::copy(&mut File::open(&file).at(&file)?, out)
                .map(drop)
                .map_err(Error::Output);
        }
        match self.objects.small_blob(&entry.id) {
            Some(blob) => out.write_all(blob.content()).map_err(Error::Output),
            None => self
                .objects
                .git
                .call(["cat-file", "blob", &entry.id])
                .stream(out),
        }
    }
}

/// Reads many small blobs with one command.
pub(crate) fn small_blobs<'a>(
    git: &Git,
    ids: impl Iterator<Item = &'a str>,
) -> Result<Vec<Vec<u8>>> {
    let input: String = ids.flat_map(|id| [id, "\n"]).collect();
    let output = git
        .call(["cat-file", "--batch=%(objectsize)"])
        .input(input)
        .run()?;
    let mut rest = output.as_slice();
    let mut blobs = Vec::new();
    while let Some((size, after)) = rest.split_once_str("\n") {
        let size = size.to_str().ok().and_then(|size| size.parse().ok());
        let (blob, after) = size
            .and_then(|size| after.split_at_checked(size))
            .ok_or_else(|| Error::unreadable("cat-file"))?;
        blobs.push(blob.to_vec());
        rest = after.get(1..).unwrap_or_default();
    }
    Ok(blobs)
}
