//! A tree in which one agent lacks some of the project's files, or has others.

use std::fs;

use super::Tree;
use crate::error::At;
use crate::exclusions::is_dependency_folder;
use crate::files::{self, Kind};
use crate::index::{Index, copy_index};
use crate::repository::as_dshx;
use crate::{CommitId, Globs, RepoPath, Result, git_dir};

/// The parts of the agent's git directory that lead to the base's objects.
const OLD_GIT: [&str; 6] = ["objects", "refs", "logs", "packed-refs", "shallow", "HEAD"];

impl Tree {
    /// Removes the files that `without` matches and writes those `given`, and returns what it
    /// removed. Call [`Tree::mark_prepared`] next, so that no capture holds the difference.
    ///
    /// The agent's git then has one commit of just these files, and borrows no object. So it
    /// shows no change, and has no trace of what was there before.
    pub fn vary(&mut self, without: &Globs, given: &[(RepoPath, &[u8])]) -> Result<Vec<RepoPath>> {
        let objects = self.scratch("varied-objects")?;
        fs::create_dir_all(objects.join("pack")).at(&objects)?;
        git_dir::borrow_objects(&objects, &self.base.repository().objects())?;
        let git = self.git.clone().env("GIT_OBJECT_DIRECTORY", &objects);
        let index_file = self.scratch("varied-index")?;
        let index = Index::copy_of(&git, index_file.clone(), &self.beside("index"))?;

        let prefix = &self.base.origin.prefix;
        let mut tracked: Vec<_> = index.entries()?.into_keys().collect();
        tracked.retain(|path| without.covers(path, prefix));
        let mut removed = self.matching(without)?;
        removed.extend(tracked.iter().cloned());
        for path in &removed {
            if files::kind(&self.root, path).is_some() {
                files::remove(&path.under(&self.root))?;
            }
        }
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        for (path, content) in given {
            self.write(path, content)?;
            if files::kind(&self.root, path) != Some(Kind::File) {
                return Err(std::io::Error::from(std::io::ErrorKind::AlreadyExists))
                    .at(&path.to_path());
            }
        }
        index.update(&tracked, &["--force-remove"])?;
        index.add(
            &given
                .iter()
                .map(|(path, _)| path.clone())
                .collect::<Vec<_>>(),
        )?;
        let store = [
            "commit-tree",
            "--no-gpg-sign",
            "-m",
            "Base",
            &index.write_tree()?,
        ];
        let commit: CommitId = as_dshx(git.clone()).call(store).line()?.parse()?;

        let private = self.root.join(".git");
        if files::kind(&self.root, &".git".into()) != Some(Kind::Folder) {
            files::remove(&private)?;
            self.create_agent_git()?;
        }
        for part in OLD_GIT.into_iter().chain(["index"]) {
            files::remove(&private.join(part))?;
        }
        for folder in ["objects/pack", "refs/heads", "refs/tags"].map(|it| private.join(it)) {
            fs::create_dir_all(&folder).at(&folder)?;
        }
        git.call(["pack-objects", "-q", "--revs", "--window=0"])
            .arg(private.join("objects/pack/pack"))
            .input(format!("{commit}\n"))
            .foreground()
            .run()?;
        files::write(&private.join("HEAD"), format!("{commit}\n"))?;
        copy_index(&index_file, &private.join("index"))?;
        self.agent_index = files::stamp_of(&private.join("index"));
        self.agent_base = Some(commit);
        Ok(removed)
    }

    /// The files and folders that `globs` name, tracked or not. Those of dependencies are not ours.
    fn matching(&self, globs: &Globs) -> Result<Vec<RepoPath>> {
        let (mut found, mut pending) = (Vec::new(), vec![RepoPath::default()]);
        while let Some(folder) = pending.pop() {
            for (path, metadata) in files::children(&self.root, &folder)? {
                if path.name() == b".git" {
                    continue;
                }
                if globs.names(&path, &self.base.origin.prefix) {
                    found.push(path);
                } else if metadata.is_dir() && !is_dependency_folder(&self.root, &path) {
                    pending.push(path);
                }
            }
        }
        Ok(found)
    }
}
