//! A task's prompt, from the words of its commit.

use dsh_consult::packet::Packet;
use dsh_evidence::redact::Redactor;
use dsh_evidence::text;
use dsh_worktree::{CommitId, Workspace};

use super::Flag;
use super::candidates::Candidate;
use super::names::{Edited, Interface, is_definition};
use crate::error::Result;
use crate::project::{is_changelog, pattern, read_text};
use crate::runner::CommitFiles;

const MAX_MERGED_COMMITS: usize = 12;
const MAX_CHANGELOG_LINES: usize = 20;
const MAX_WORDS_BYTES: usize = 6_000;
const BRIEF_CHARS: usize = 48_000;
/// Shorter code, such as `x + 1`, is in a sentence by chance.
const MIN_TELLING_CHARS: usize = 10;
const NO_WORDS: &str = "Make the project pass its new tests.";

/// All that a prompt is made from.
pub(super) struct Draft {
    words: String,
    origins: Vec<String>,
    interface: Interface,
    source: Vec<Edited>,
    tests: Vec<Edited>,
}

impl Draft {
    pub fn of(workspace: &Workspace, candidate: &Candidate) -> Result<Self> {
        let (repository, commit) = (workspace.repository(), &candidate.commit);
        let before = CommitFiles::of(repository, &candidate.base)?;
        let after = CommitFiles::of(repository, &commit.id)?;
        let edited = |path: &String| Edited {
            path: path.clone(),
            before: read_text(&before, path).unwrap_or_default(),
            after: read_text(&after, path).unwrap_or_default(),
        };
        let merged = workspace.merged_by(commit, MAX_MERGED_COMMITS)?;
        let merged: Vec<_> = merged.iter().map(|it| it.message.as_str()).collect();
        let logs = candidate.changed.iter().filter(|path| is_changelog(path));
        let logs: Vec<_> = logs.map(edited).collect();
        let (words, origins) = gather(&commit.message, &merged, &logs);

        let source: Vec<_> = candidate.split.source.iter().map(edited).collect();
        let tests: Vec<_> = candidate.split.hidden.iter().map(edited).collect();
        let base_has = |text: &str| repository.has_text(&candidate.base, text).unwrap_or(true);
        Ok(Self {
            words,
            origins,
            interface: Interface::of(&source, &tests, &base_has),
            source,
            tests,
        })
    }

    /// A few of its first words, and the start of the commit's id.
    pub fn name(&self, redactor: &Redactor, commit: &CommitId) -> String {
        const MAX_BYTES: usize = 36;
        let title = text::title(redactor, &self.words, 200)
            .to_ascii_lowercase()
            .replace('\'', "");
        let mut name = String::new();
        for word in title
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty())
        {
            if name.len() + word.len() > MAX_BYTES {
                break;
            }
            name.extend([word, "-"]);
        }
        name + &commit.as_str()[..7]
    }

    /// Puts a writer's text in place of the commit's.
    pub fn reword(&mut self, words: String, writer: &str) {
        self.words = words.replace("\r\n", "\n");
        self.origins = vec![format!("writer {}", text::one_line(writer, 100))];
    }

    pub fn origin(&self) -> String {
        match self.origins.is_empty() {
            true => "the tests alone".into(),
            false => self.origins.join(", "),
        }
    }

    pub fn prompt(&self, redactor: &Redactor) -> String {
        let words = if self.words.is_empty() {
            NO_WORDS
        } else {
            &self.words
        };
        let words = text::head(redactor, words, MAX_WORDS_BYTES);
        let names = self.interface.describe();
        let whole = [words.trim(), &redactor.mask(&names)].join("\n\n");
        text::terminal(whole.trim()).into_owned()
    }

    pub fn flags(&self) -> Vec<Flag> {
        let flags = [
            (Flag::Vague, is_vague(&self.words)),
            (
                Flag::GivesAway,
                repeats_code(&self.words, &self.source, &self.tests),
            ),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, holds)| holds.then_some(flag))
            .collect()
    }

    /// What a writer is shown: the tests and their failure, and nothing of the fix or its message.
    pub fn brief(&self, failure: &str, redactor: &Redactor) -> String {
        let mut packet = Packet::new(BRIEF_CHARS);
        for test in &self.tests {
            let diff = similar::TextDiff::from_lines(&test.before, &test.after);
            let diff = diff.unified_diff().context_radius(8).to_string();
            packet = packet.evidence(format!("The change to {}", test.path), diff);
        }
        let packet = packet.log("How the tests fail today", failure);
        packet.render(|text| redactor.mask(text).into_owned()).text
    }
}

/// The words, and where they came from.
fn gather(message: &str, merged: &[&str], logs: &[Edited]) -> (String, Vec<String>) {
    let (mut parts, mut origins) = (Vec::<String>::new(), Vec::new());
    let mut add = |part: String, origin: &str| {
        if part.is_empty() || parts.iter().any(|known| says_all_of(known, &part)) {
            return;
        }
        // A pull request's title is often the first line of its only commit.
        parts.retain(|known| !says_all_of(&part, known));
        parts.push(part);
        if !origins.iter().any(|known| known == origin) {
            origins.push(origin.to_owned());
        }
    };
    add(tidy(message), "commit message");
    for message in merged.iter().map(|it| tidy(it)).filter(|it| !is_chore(it)) {
        add(message, "merged commits");
    }
    for log in logs {
        add(news(log), "changelog");
    }
    (parts.join("\n\n"), origins)
}

/// Whether `text` has the words of `part`, however they are marked up.
fn says_all_of(text: &str, part: &str) -> bool {
    let bare = |it: &str| pattern!(r"[\s`*.]+").replace_all(it, "").to_lowercase();
    bare(text).contains(&bare(part))
}

/// A message without what git and forges have put in it.
fn tidy(message: &str) -> String {
    let machinery = pattern!(
        r"(?ix)^\W*(
            merged?\ (branch|remote|pull\ request|tag|commit|in\ |[0-9a-f]{7,}\b|\S+\ (in)?to\ \S+$|\#\d+$|from\ |'|\S*/\S*$|(main|master|stable|develop|upstream)$)
            | auto\ merge\ of | see\ merge\ request | conflicts:$ | cherry.picked\ from | this\ reverts\ commit
            | ([a-z-]+-by|change-id|reviewed-on|pr-url|git-svn-id|cc|refs?):
            | (fix(e[sd])?|close[sd]?|resolve[sd]?|refs?|see|gh):?\ *((\#|gh-)\d+|https?://\S+)[\s,.\#\d]*$
        ) | ^\#\t | ^-{3,}$"
    );
    let number = pattern!(r"(?i)^merged? (PR |#)\d+: *| *\((#|!|gh-)\d+\)");
    let lines = message
        .lines()
        .map(|line| number.replace_all(line.trim_end(), ""));
    let mut lines: Vec<_> = lines.filter(|line| !machinery.is_match(line)).collect();
    // A squashed branch lists its commits, of which one often has the title.
    let title = lines.first().map(|title| format!("* {title}"));
    lines.retain(|line| title.as_deref() != Some(line));
    pattern!(r"\n{3,}")
        .replace_all(lines.join("\n").trim(), "\n\n")
        .into_owned()
}

/// A step on a branch that says nothing about what the branch is for.
fn is_chore(message: &str) -> bool {
    let chore = pattern!(
        r"(?i)^(fixup!|squash!|\[pre-commit|(ci|gha|style)(\(.*\))?: )|^.{0,30}\b(typos?|lint(ing)?|ruff|flake8|mypy|clippy|eslint|formatting|review(er)?s?|feedback|change ?log|changes\.\w+|rebase|nits?|whitespace)\b.{0,45}$"
    );
    chore.is_match(message) || !message.contains('\n') && content_words(message) == 0
}

/// The entries that a changelog has gained, without its headings and links.
fn news(log: &Edited) -> String {
    let frame = pattern!(
        r#"(?i)^\s*(#|[-=~^*_]{3,}\s*$|\.\. |\[[^\]]*\]: |["'][@\w/.-]+["']: \w+$|\W*(version |v)?\d+\.\d+\S*(\s.{0,30})?$|\W*(unreleased|released\b.*|added|changed|fixed|removed|bug ?fixes|features)\W*$)"#
    );
    let link = pattern!(
        r"\s*(:(issue|pr|ghuser|user):|\{(issue|pr|user)\})`[^`]*`,?|\s*\(?\[#\d+\]\([^)]*\)\)?|\s*\(#\d+\)"
    );
    let lines = log.added().into_iter().filter(|line| !frame.is_match(line));
    let lines: Vec<_> = lines
        .map(|line| link.replace_all(line.trim_end(), ""))
        .filter(|it| !it.trim().is_empty())
        .collect();
    // More is a whole release's notes, of which this commit is a small part.
    if lines.len() > MAX_CHANGELOG_LINES {
        return String::new();
    }
    // Sphinx's roles, such as `:func:`, mean nothing outside the manual.
    pattern!(r"(?:(?::[a-z]+)+:|\{[a-z]+\})`~?([^`]*?)(?: <[\w.]+>)?`")
        .replace_all(&lines.join("\n"), "`$1`")
        .into_owned()
}

/// How many words are not those that fit any commit. Two Chinese characters count as one word.
fn content_words(text: &str) -> usize {
    let empty = pattern!(
        r"(?i)^(an?|the|to|of|in|on|for|and|or|is|it|its|with|this|that|some|more|also|again|now|up|fix\w*|bug\w*|feat|chore|add\w*|updat\w*|chang\w*|improv\w*|tweak\w*|clean\w*|refactor\w*|test\w*|issues?|problems?|stuff|things?|misc|minor|small|various|wip|oops|work\w*|code|cases?|edge|make|pass|review|comments?|address\w*|\d+|\w)$"
    );
    let text = pattern!(r"https?://\S+|\b[\w/-]+\.(py|[cm]?[jt]sx?|rs|go|java|kt|c|h|sh)\b|修复|更新|问题|错误|测试|修改").replace_all(text, " ");
    let words = pattern!(r"\p{Han}{2}|[\w&&\P{Han}]+").find_iter(&text);
    words.filter(|word| !empty.is_match(word.as_str())).count()
}

fn is_vague(words: &str) -> bool {
    let names_code = pattern!(r"`[^`]+`|\w\(|[a-z]_[a-z]|[a-z][A-Z]").is_match(words);
    content_words(words) < if names_code { 2 } else { 3 }
}

/// Whether `words` quote logic that the fix adds. What the base or the tests show is no secret.
fn repeats_code(words: &str, source: &[Edited], tests: &[Edited]) -> bool {
    let squeeze = |text: &str| text.replace(char::is_whitespace, "").replace('\'', "\"");
    let known = source
        .iter()
        .map(|it| &it.before)
        .chain(tests.iter().map(|it| &it.after));
    let known: String = known.map(|text| squeeze(text)).collect();
    let has_logic =
        pattern!(r"\w\(.*\)|\w\[.*\]|[\w)] ?([*%<>]|[=!<>]=|&&|\|\|) ?[\w(-]|[\w)] [-+/=?] [\w(-]");
    let is_telling = |code: &str| {
        let short = squeeze(code);
        has_logic.is_match(code) && short.len() >= MIN_TELLING_CHARS && !known.contains(&short)
    };
    let lines = source.iter().flat_map(Edited::code_added);
    let lines: Vec<_> = lines
        .filter(|line| !is_definition(line) || line.contains("return "))
        .collect();
    let said = squeeze(words);
    let frame = pattern!(
        r"^\s*(\} ?else )?(return|if|elif|while|raise|throw|(let |const |var )?\w+ :?=) |[\s:;{,]+$"
    );
    let mut statements = lines.iter().map(|line| frame.replace_all(line, ""));
    let added: String = lines.iter().map(|line| squeeze(line)).collect();
    let mut quotes = pattern!(r"`+([^`]+)`+").captures_iter(words);
    statements.any(|code| is_telling(&code) && said.contains(&squeeze(&code)))
        || quotes.any(|quote| is_telling(&quote[1]) && added.contains(&squeeze(&quote[1])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(path: &str, before: &str, after: &str) -> Edited {
        Edited {
            path: path.into(),
            before: before.into(),
            after: after.into(),
        }
    }

    #[test]
    fn a_merge_speaks_through_its_commits_and_the_changelog() {
        let log = edited(
            "CHANGES.rst",
            "Changes\n",
            "Changes\n\nVersion 1.2.0\n-------------\n\n-   Totals round half up. :issue:`12`\n",
        );
        let merged = [
            "Round totals (#14)\n\nCents were lost.\nSigned-off-by: A <a@b.c>",
            "fix typo",
            "wip",
        ];
        for subject in [
            "Merge branch 'round' into main",
            "Merge pull request #14 from a/round\n\nRound totals",
            "Merge remote-tracking branch 'origin/round'\n\n# Conflicts:\n#\ttotal.py",
            "Merged in round (pull request #14)",
            "Merge round into main",
        ] {
            let (words, origins) = gather(subject, &merged, std::slice::from_ref(&log));
            assert_eq!(
                words,
                "Round totals\n\nCents were lost.\n\n-   Totals round half up."
            );
            assert!(origins.ends_with(&["merged commits".into(), "changelog".into()]));
        }
        assert_eq!(
            tidy("Merge adjacent ranges in `union`\n\nFixes #3"),
            "Merge adjacent ranges in `union`"
        );
    }

    #[test]
    fn nothing_is_said_twice_or_in_a_manuals_markup() {
        let entry =
            "Let :py:meth:`Cart.add <shop.Cart.add>` and :func:`~shop.total` take ``None``.\n";
        let merged = [
            "Raise KeyError for lost items.",
            "GHA: Require setuptools>60",
        ];
        let (words, origins) = gather(
            "Raise `KeyError` for lost items",
            &merged,
            &[edited("CHANGES.rst", "", entry)],
        );
        assert_eq!(
            words,
            "Raise `KeyError` for lost items\n\nLet `Cart.add` and `shop.total` take ``None``."
        );
        assert_eq!(origins, ["commit message", "changelog"]);
        assert_eq!(
            tidy("Add Clone (#7)\n\n* Add Clone\n\nIt copies.\n\n* Detach it"),
            "Add Clone\n\nIt copies.\n\n* Detach it"
        );
    }

    #[test]
    fn words_that_fit_any_commit_are_vague() {
        for words in [
            "",
            "fix",
            "Fix the bug",
            "wip",
            "Update utils.py",
            "fix #123",
            "Address review comments",
            "修复问题",
        ] {
            assert!(is_vague(words), "{words}");
        }
        for words in [
            "Round totals half up",
            "Fix `parse_date` on leap years",
            "合计金额按四舍五入计算",
        ] {
            assert!(!is_vague(words), "{words}");
        }
    }

    #[test]
    fn quoted_logic_gives_the_fix_away_and_a_name_does_not() {
        let after = "def clamp(value, low, high):\n    # keep the value (always) inside\n    return max(low, min(value, high))\n";
        let source = [edited("a.py", "", after)];
        let tests = [edited("test_a.py", "", "assert clamp(5, 0, 3) == 3")];
        for (words, expected) in [
            ("Just return max(low,min(value, high))", true),
            ("Use `min(value, high)` first", true),
            (
                "Add `clamp(value, low, high)`, so `clamp(5, 0, 3)` is 3",
                false,
            ),
            ("keep the value (always) inside", false),
        ] {
            assert_eq!(repeats_code(words, &source, &tests), expected, "{words}");
        }
    }
}
