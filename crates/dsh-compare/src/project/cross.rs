//! One candidate's new tests, made fit to run on another's code.
//!
//! A test that is tied to its author would fail any rival, however right. So the tests that read
//! the source, call their author's own names or expect its wording are left out, and the rest of
//! their files still runs. What the text does not give away, the errors of a run do.
//!
//! A name that the request asks for is nobody's own: a rival without it has not done the task.

mod blocks;
mod errors;
mod request;
mod test_file;
mod ties;

use std::collections::{BTreeMap, BTreeSet};

pub use errors::{did_not_load, has_unloaded_file};
use test_file::TestFile;
use ties::Wording;

use super::ecosystems::with_tests_of;
use super::files::{Files, extension, file_name, is_comment, parent};
use super::restore::{Change, Role, Rules, for_each_role};
use super::split::is_prose;

/// A larger file is generated, or data. It goes along as it is.
const MAX_TEXT_BYTES: usize = 512 << 10;
/// Each takes a search of the base.
const MAX_LOOKUPS: usize = 40;

/// A candidate's change, as its source and its tests. The default is the base, which changes nothing.
#[derive(Debug, Default)]
pub struct Work {
    sources: BTreeMap<String, Source>,
    /// Tests and their data, which take the place of a rival's files.
    test_paths: Vec<String>,
    /// Runner settings, which do so unless the rival has changed them too.
    settings: Vec<String>,
    /// Those of its tests that are code.
    files: Vec<TestFile>,
    /// The base's scripts beside its new ones.
    older_scripts: Vec<String>,
    /// What its source defines, its tests use, and the base lacks.
    own_names: BTreeSet<String>,
    /// What the request asks for by name, its source brings in, and its tests use.
    asked_names: BTreeSet<String>,
    /// Those of them that it declares as the request spells them out, with that spelling.
    asked_signatures: Vec<(String, String)>,
    own_wording: Vec<Wording>,
    /// The names of its new files that the request does not ask for.
    own_files: BTreeSet<String>,
    /// It changed a file of code that is too large to read.
    has_unread_code: bool,
    /// It changed or deleted a file of the base's tests.
    edits_tests: bool,
}

/// A changed file of the product, with the base's tests where it holds any.
#[derive(Debug)]
struct Source {
    before: Option<String>,
    after: Option<String>,
}

impl Source {
    fn added_lines(&self) -> impl Iterator<Item = &str> {
        let old: BTreeSet<_> = self.before.iter().flat_map(|it| it.lines()).collect();
        let lines = self.after.iter().flat_map(|it| it.lines());
        lines.filter(move |line| !old.contains(line))
    }
}

impl Work {
    /// `is_in_base` says whether any file of the base has a text.
    pub fn of(
        (base, capture): (&dyn Files, &dyn Files),
        changed: &[String],
        rules: &Rules,
        request: &str,
        is_in_base: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut work = Self::default();
        for_each_role(base, capture, changed, rules, |change, role| {
            work.add(change, role)
        });
        work.older_scripts.sort();
        work.older_scripts.dedup();

        let code: Vec<&str> = work.added_code().collect();
        let mut asked_names = request::names_in(request);
        let asked_signatures = request::signatures_in(request, &code);
        let request = request.to_lowercase();
        let sources = work.sources.values();
        let added: Vec<&str> = sources.flat_map(Source::added_lines).collect();
        let is_used = |name: &String| work.files.iter().any(|file| file.uses(name));
        asked_names.retain(|name| is_used(name) && ties::introduces(&code, name));
        let names = ties::defined_in(&added).into_iter().filter(is_used);
        let names = names.take(MAX_LOOKUPS).filter(|name| !is_in_base(name));
        let wording = Wording::shared_by(&added, work.files.iter().flat_map(TestFile::new_lines));
        let wording = wording
            .into_iter()
            .filter(|it| !request.contains(&it.text.to_lowercase()));
        let wording = wording.take(MAX_LOOKUPS).filter(|it| !is_in_base(&it.text));
        let new_files = work.sources.iter().filter(|(_, it)| it.before.is_none());
        let new_files = new_files.map(|(path, _)| file_name(path).to_owned());
        Self {
            own_names: names.collect(),
            asked_names,
            asked_signatures,
            own_wording: wording.collect(),
            own_files: new_files
                .filter(|it| !request.contains(&it.to_lowercase()))
                .collect(),
            ..work
        }
    }

    fn add(&mut self, change: &Change, role: Role) {
        let path = change.path.to_owned();
        let small = |text: String| Some(text).filter(|it| it.len() <= MAX_TEXT_BYTES);
        let before = (!change.is_new()).then(|| change.before());
        let mut after = (!change.is_deleted()).then(|| change.after());
        match role {
            Role::Test => {
                self.edits_tests |= before.is_some();
                if let Some(text) = after.and_then(small).filter(|_| ties::is_code(&path)) {
                    let before = before.unwrap_or_default();
                    self.files.push(TestFile::new(&path, &before, text, false));
                }
                self.note_older_scripts(change);
                return self.test_paths.push(path);
            }
            Role::Setting => return self.settings.push(path),
            Role::Manifest(merged) if merged.text.is_some() => self.settings.push(path.clone()),
            Role::InlineTests(merged) => {
                if let Some(product) = merged.text
                    && let Some(text) = after.replace(product.clone())
                    && extension(&path) == "rs"
                {
                    self.files.push(TestFile::new(&path, &product, text, true));
                }
            }
            Role::Source | Role::Manifest(_) | Role::Dependencies => {}
        }
        let is_large = after.as_ref().is_some_and(|it| it.len() > MAX_TEXT_BYTES);
        self.has_unread_code |= is_large && ties::is_code(&path);
        let [before, after] =
            [before, after].map(|text| text.map(|it| small(it).unwrap_or_default()));
        self.sources.insert(path, Source { before, after });
    }

    fn note_older_scripts(&mut self, change: &Change) {
        let (context, text) = (change.context, change.after());
        let is_older = |path: &&str| {
            let name = file_name(path);
            (parent(path), extension(path)) == (change.folder(), extension(change.path))
                && name.contains("test")
                && !context.changed.contains(path)
                && !context.reach.settings.contains(*path)
                && !context.rules.check.contains(name)
                && !text.contains(name)
        };
        if change.is_new() && matches!(extension(change.path), "sh" | "py" | "js" | "mjs") {
            let older = context.base_index.under(change.folder()).filter(is_older);
            self.older_scripts.extend(older.map(Into::into));
        }
    }

    /// Whether it added to the tests, or changed them.
    pub fn has_tests(&self) -> bool {
        let is_data = |path: &String| !ties::is_code(path);
        self.files.iter().any(|it| it.new_lines().next().is_some())
            || self.test_paths.iter().any(is_data)
    }

    /// Whether all its tests are in new files, so that a check which runs them counts more tests.
    pub fn only_adds_test_files(&self) -> bool {
        // `go test` counts packages.
        let adds_to_count =
            |it: &TestFile| !it.is_inline && it.has_new_test() && extension(&it.path) != "go";
        !self.edits_tests && !self.files.is_empty() && self.files.iter().all(adds_to_count)
    }

    /// The base's test scripts in the folders of its new ones. A runner that prints no names shows
    /// what the new ones do on the base only with these emptied.
    pub fn older_scripts(&self) -> &[String] {
        &self.older_scripts
    }

    /// Its tests, without those that look at the source and not at what it does.
    pub fn tests(&self) -> Tests<'_> {
        let mut tests = Tests {
            author: self,
            files: self.files.clone(),
            left_out: Vec::new(),
        };
        let pries = ties::Prying::into(&self.sources, &self.files);
        tests.leave_out(BTreeSet::new(), &BTreeSet::new(), &|line| pries.at(line));
        tests
    }

    fn has_text(&self, text: &str) -> bool {
        let mut texts = self.sources.values().flat_map(|it| &it.after);
        texts.any(|source| source.contains(text))
    }

    /// The lines that it added to the product, without documents and comments.
    fn added_code(&self) -> impl Iterator<Item = &str> {
        let code = self.sources.iter().filter(|(path, _)| !is_prose(path));
        code.flat_map(|(_, source)| source.added_lines())
            .filter(|line| !is_comment(line))
    }

    /// Whether it may have added `name`, in whichever place or form.
    fn may_add(&self, name: &str) -> bool {
        let mut words = self.added_code().flat_map(ties::words);
        self.has_unread_code || words.any(|word| word == name)
    }

    /// Whether it only defines `name` in JavaScript, so that no other file can reach it.
    fn never_exports(&self, name: &str) -> bool {
        let mut lines = self.added_code();
        let has_name = |line: &str| ties::words(line).any(|word| word == name);
        !self.has_unread_code
            && lines.all(|line| !has_name(line) || ties::private_in_javascript(line) == Some(name))
    }

    fn has_file(&self, is_it: impl Fn(&str) -> bool) -> bool {
        let mut present = self.sources.iter().filter(|(_, it)| it.after.is_some());
        present.any(|(path, _)| is_it(path))
    }

    /// The names by which its new files are imported.
    fn new_modules(&self) -> impl Iterator<Item = &str> {
        let new = self.sources.iter().filter(|(_, it)| it.before.is_none());
        new.filter(|(path, _)| ties::is_code(path))
            .map(|(path, _)| ties::module_name(path))
    }
}

/// An author's tests, less those that have been left out so far.
#[derive(Debug, Clone)]
pub struct Tests<'a> {
    author: &'a Work,
    files: Vec<TestFile>,
    left_out: Vec<String>,
}

impl Tests<'_> {
    /// Leaves out those that use names, files or wording which `rival` does not share.
    #[must_use]
    pub fn for_rival(mut self, rival: &Work) -> Self {
        let author = self.author;
        for wording in author
            .own_wording
            .iter()
            .filter(|it| !rival.has_text(&it.text))
        {
            for file in &mut self.files {
                self.left_out.extend(file.loosen(wording));
            }
        }
        let names = author.own_names.iter().filter(|name| !rival.has_text(name));
        let modules = author.new_modules();
        let modules = modules.filter(|name| !rival.has_file(|it| ties::module_name(it) == *name));
        let files = author.own_files.iter();
        let files: Vec<_> = files
            .filter(|name| !rival.has_file(|it| file_name(it) == *name))
            .collect();
        let names_file = |line: &str| files.iter().any(|name| ties::names_file(line, name));
        self.leave_out(
            names.cloned().collect(),
            &modules.map(Into::into).collect(),
            &names_file,
        );
        self
    }

    /// Those that use what the request asks for by name, and `rival` has nowhere. Where the base
    /// has the word too, it takes the `output` of a run on `rival` to show that.
    pub fn unmet_by(&self, rival: &Work, output: &str) -> Vec<String> {
        let (author, absent) = (self.author, errors::absent_names(output));
        let mut names = author.asked_names.clone();
        names.retain(|name| match rival.may_add(name) {
            true => absent.contains(name) && rival.never_exports(name),
            false => absent.contains(name) || author.own_names.contains(name),
        });
        let mut unmet = self.those_with(names, &|_| false);
        if unmet.is_empty() && absent.is_empty() {
            unmet = self.mistyped_by(rival, output);
        }
        unmet
    }

    /// Those that do not compile on a rival which declares a function otherwise than the request does.
    fn mistyped_by(&self, rival: &Work, output: &str) -> Vec<String> {
        let signatures = &self.author.asked_signatures;
        if signatures.is_empty() || rival.has_unread_code {
            return Vec::new();
        }
        let code: String = rival.added_code().collect();
        let names = signatures
            .iter()
            .filter(|(_, signature)| !request::has_signature(&code, signature))
            .map(|(name, _)| name.clone());
        let broken = self.lines_with_errors(output, rival);
        let unloadable = self.those_with(BTreeSet::new(), &|line| broken.contains(line.trim()));
        let mut users = self.those_with(names.collect(), &|_| false);
        users.retain(|test| unloadable.contains(test));
        users
    }

    /// The tests that use one of `names`, or have a line that `is_it`.
    fn those_with(&self, names: BTreeSet<String>, is_it: &dyn Fn(&str) -> bool) -> Vec<String> {
        let mut rest = self.clone();
        rest.leave_out(names, &BTreeSet::new(), is_it);
        rest.left_out.split_off(self.left_out.len())
    }

    /// Leaves out those that a run's `output` shows to need their author's code. `None` if it
    /// shows none, so that its failures are the rival's own.
    pub fn without_unloadable(&self, output: &str, rival: &Work) -> Option<Self> {
        let sources = self.author.sources.values();
        let added: Vec<&str> = sources.flat_map(Source::added_lines).collect();
        let mut names = errors::missing_names(output);
        let modules = self.author.new_modules().filter(|it| names.contains(*it));
        let modules: BTreeSet<String> = modules.map(Into::into).collect();
        names.retain(|name| {
            ties::introduces(&added, name) && self.files.iter().any(|it| it.uses(name))
        });
        let broken = self.lines_with_errors(output, rival);
        if names.is_empty() && modules.is_empty() && broken.is_empty() {
            return None;
        }
        let mut fewer = self.clone();
        fewer.leave_out(names, &modules, &|line| broken.contains(line.trim()));
        Some(fewer)
    }

    /// The lines of the tests that a compiler's `output` points at.
    fn lines_with_errors(&self, output: &str, rival: &Work) -> BTreeSet<String> {
        let mut broken = BTreeSet::new();
        for (path, number) in errors::compile_errors(output) {
            let named = self
                .files
                .iter()
                .filter(|it| file_name(&it.path) == file_name(&path));
            let texts = named.filter_map(|file| self.text_on(rival, file));
            broken.extend(
                texts.filter_map(|it| {
                    Some(it.lines().nth(number.checked_sub(1)?)?.trim().to_owned())
                }),
            );
        }
        broken
    }

    /// Cuts each new line that uses one of `names`, imports one of `modules` or `is_tied`, with
    /// the test or helper around it. What used that helper follows.
    fn leave_out(
        &mut self,
        mut names: BTreeSet<String>,
        modules: &BTreeSet<String>,
        is_tied: &dyn Fn(&str) -> bool,
    ) {
        loop {
            let known = names.len();
            for file in &mut self.files {
                self.left_out.extend(file.cut(&mut names, modules, is_tied));
            }
            if names.len() == known {
                return;
            }
        }
    }

    /// The names of the tests that were left out, in whole or in part.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Whether they are just as their author wrote them.
    pub fn is_whole(&self) -> bool {
        self.files == self.author.files
    }

    /// Whether every new test was left out.
    pub fn is_empty(&self) -> bool {
        !self.is_whole() && !self.files.iter().any(TestFile::has_new_test)
    }

    /// The files that `target` gets from the author's capture.
    pub fn taken(&self, target: &Work) -> Vec<&str> {
        let settings = self.author.settings.iter();
        let settings = settings.filter(|path| !target.sources.contains_key(*path));
        self.author
            .test_paths
            .iter()
            .chain(settings)
            .map(String::as_str)
            .collect()
    }

    /// The files that `target` then gets another content for.
    pub fn written(&self, target: &Work) -> Vec<(String, String)> {
        let files = self.files.iter().zip(&self.author.files);
        let changed = files.filter(|(file, whole)| file.is_inline || file != whole);
        changed
            .filter_map(|(file, _)| Some((file.path.clone(), self.text_on(target, file)?)))
            .collect()
    }

    /// Tests inside a source file go into the target's version of it, if it has one.
    fn text_on(&self, target: &Work, file: &TestFile) -> Option<String> {
        if !file.is_inline {
            return Some(file.text.clone());
        }
        let source = match target.sources.get(&file.path) {
            Some(changed) => &changed.after,
            None => &self.author.sources.get(&file.path)?.before,
        };
        Some(with_tests_of(
            &file.text,
            source.as_ref().filter(|it| !it.is_empty())?,
        ))
    }
}
