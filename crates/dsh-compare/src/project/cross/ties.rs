//! The ways in which a test is tied to its author's code, as far as its text shows.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::test_file::TestFile;
use crate::project::files::{extension, file_name, parent};
use crate::project::pattern;

/// Shorter text in a message is no wording of anyone's own.
const MIN_WORDING_CHARS: usize = 4;

pub(super) fn is_code(path: &str) -> bool {
    pattern!(r"^(py|[cm]?[jt]sx?|rs|go|java|kt|groovy|scala|rb|pl|pm|t|c|cc|cpp|h|hpp|sh|bats)$")
        .is_match(extension(path))
}

/// The name by which a file is imported.
pub(super) fn module_name(path: &str) -> &str {
    match file_name(path).split('.').next().unwrap_or_default() {
        "__init__" | "index" | "mod" => file_name(parent(path)),
        stem => stem,
    }
}

pub(super) fn is_import(line: &str) -> bool {
    pattern!(r#"^\s*(import\b|from \S+ import\b|(pub )?use \w|#include\b|\} from ['"])|^\s*((const|let|var) .*|\}) *= *require\("#)
        .is_match(line)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"\w+").find_iter(text).map(|word| word.as_str())
}

/// The names that a line uses. Those in a title or a comment are only words.
pub(super) fn words_used(line: &str) -> BTreeSet<String> {
    let names_by_string = pattern!(r"attr\(|patch|spyOn|stub\(|\bin (dir|vars)\(|hasOwn|\$\(|\$\{");
    let quiet = pattern!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(^|\s)(//|# ).*"#);
    let code = match names_by_string.is_match(line) {
        true => line.into(),
        false => quiet.replace_all(line, " "),
    };
    words(&code).map(Into::into).collect()
}

pub(super) fn names_file(line: &str, name: &str) -> bool {
    let is_part_of_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    line.match_indices(name).any(|(at, _)| {
        !line[..at].ends_with(is_part_of_name)
            && !line[at + name.len()..].starts_with(is_part_of_name)
    })
}

/// The functions, types, constants and fields that these lines of source define.
pub(super) fn defined_in(lines: &[&str]) -> BTreeSet<String> {
    let definition = pattern!(
        r"\b(?:def|class|function\*?|fn|fun|struct|enum|trait|interface|record|mod|func(?: \([^)]*\))?) +(\w+)|^(?:export |pub(?:\(\w+\))? )?(?:const|let|var|static|type) +(\w+)|\b(?:exports|prototype|self|this)\.(\w+) *=[^=]|^(\w+) *(?::.*)?=[^=]|^(\w+)\(\) *\{|^\s*(?:public|protected|private|static) [^=(]*?(\w+) *[(=]"
    );
    let found = lines.iter().flat_map(|line| definition.captures_iter(line));
    found
        .filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str().to_owned()))
        .collect()
}

/// The name that a line of a JavaScript module defines without exporting it.
pub(super) fn private_in_javascript(line: &str) -> Option<&str> {
    let definition = pattern!(r"^(?:(?:async )?function\*? +(\w+)|const +(\w+) *=.*=>)");
    let found = definition.captures(line)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// Whether these lines of source bring in `name`, and do not just call it on something.
pub(super) fn introduces(lines: &[&str], name: &str) -> bool {
    let is_own = |before: &str| {
        !before.ends_with('.') || pattern!(r"\b(exports|prototype|self|this)\.$").is_match(before)
    };
    lines.iter().any(|line| {
        let mut found = pattern!(r"\w+").find_iter(line);
        found.any(|word| word.as_str() == name && is_own(&line[..word.start()]))
    })
}

/// Tells the lines that look at the source itself.
pub(super) struct Prying<'a> {
    /// The names of the changed source files, if the tests read any file.
    files: Vec<&'a str>,
    functions: BTreeSet<String>,
}

impl<'a> Prying<'a> {
    pub fn into(sources: &'a BTreeMap<String, Source>, tests: &[TestFile]) -> Self {
        let reads = pattern!(
            r"\bopen\(|read_?(?i:text|bytes|file|string|to_string|all)|include_(str|bytes)!|\b(grep|cat|cmp|diff|wc|sed|awk|head|tail|cksum|(sha\d*|md5)sum) "
        );
        let reads_files = tests
            .iter()
            .flat_map(TestFile::new_lines)
            .any(|it| reads.is_match(it));
        let code = || sources.iter().filter(|(path, _)| is_code(path));
        let lines: Vec<&str> = code()
            .flat_map(|(_, it)| &it.after)
            .flat_map(|it| it.lines())
            .collect();
        let functions = lines
            .into_iter()
            .filter(|it| it.contains("function") || it.contains("=>"));
        Self {
            files: code()
                .filter(|_| reads_files)
                .map(|(path, _)| file_name(path))
                .collect(),
            functions: defined_in(&functions.collect::<Vec<_>>()),
        }
    }

    pub fn at(&self, line: &str) -> bool {
        let introspects = pattern!(
            r"getsource|getsourcefile|getfile\(|__code__|__doc__|\w\.__file__|\bdis\.\w+\(|Function\.prototype\.toString|\bgit\W+(diff|show|status|hash-object)\b"
        );
        let prints_function = pattern!(r"(\w+)\.toString\(\)|\bString\((?:\w+\.)*(\w+)\)");
        let mut printed = prints_function.captures_iter(line);
        let is_function = |name: regex::Match| self.functions.contains(name.as_str());
        // To run a file, or to load it, is to test what it does.
        let runs = pattern!(
            r#"subprocess|spawn|exec|executable|runpy|import|require\(|(^|[\s(`"])(\.|source|(ba)?sh|python[\d.]*|node|ruby|perl) |(^\s*|[(`|] ?)\./"#
        );
        let means_of_reading = pattern!(
            r#"(require|import|__import__)\(['"](node:)?(fs|path|url|os|pathlib|assert)\b[^)]*\)|import\.meta|/\w*\.exec\("#
        );
        let is_run = runs.is_match(&means_of_reading.replace_all(line, ""));
        let finds_source = !self.files.is_empty()
            && pattern!(r#"require\.resolve\(['"]\.[\w./-]*/[\w-]+['"]"#).is_match(line);
        introspects.is_match(line)
            || (finds_source && !is_run)
            || printed.any(|found| found.iter().skip(1).flatten().any(is_function))
            || (self.files.iter().any(|name| names_file(line, name)) && !is_run)
    }
}

/// Words of an error message that both the source and its tests have.
#[derive(Debug)]
pub(super) struct Wording {
    pub text: String,
}

fn literal() -> &'static regex::Regex {
    pattern!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|`[^`]*`|[(,] */(\\.|[^/\\])+/[a-z]*"#)
}

/// The longest stretch of plain words in each literal of a line.
fn phrases(line: &str) -> impl Iterator<Item = &str> {
    literal().find_iter(line).filter_map(|found| {
        let plain = pattern!(r"[\p{L}][\p{L}\d ,:-]*[\p{L}\d]").find_iter(found.as_str());
        let longest = plain.map(|it| it.as_str()).max_by_key(|it| it.len());
        longest.filter(|it| it.chars().count() >= MIN_WORDING_CHARS)
    })
}

impl Wording {
    pub fn shared_by<'a>(source: &[&str], tests: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let complains = pattern!(
            r"\b(raise|throw|panic!?|bail!|Err|Errorf|errors\.New|warn\w*)[ (]|Error\(|Exception\("
        );
        let is_message = |at: &usize| {
            let goes_on =
                |before: &&str| before.trim_end().ends_with('(') && complains.is_match(before);
            complains.is_match(source[*at]) || source[..*at].last().is_some_and(goes_on)
        };
        let messages = (0..source.len()).filter(is_message);
        let messages: Vec<&str> = messages.flat_map(|at| phrases(source[at])).collect();
        let mut shared = BTreeSet::new();
        for expected in tests.filter(|line| checks_message(line)).flat_map(phrases) {
            for message in &messages {
                shared.extend(message.contains(expected).then_some(expected));
                shared.extend(expected.contains(message).then_some(*message));
            }
        }
        shared
            .into_iter()
            .map(|text| Self { text: text.into() })
            .collect()
    }

    pub fn is_expected_by(&self, line: &str) -> bool {
        checks_message(line) && phrases(line).any(|phrase| phrase.contains(&self.text))
    }

    /// The line with a pattern that any message matches, where the runner has one.
    pub fn accept_any(&self, line: &str) -> Option<String> {
        let mut literals = literal().find_iter(line);
        let found = literals.find(|it| it.as_str().contains(&self.text))?;
        let (before, after) = (&line[..found.start()], &line[found.end()..]);
        let any = match found.as_str().chars().next()? {
            mark @ ('(' | ',') => format!("{mark} /./"),
            _ if pattern!(r"(match *= *|Regex\([\w.]+, *)r?$").is_match(before) => {
                "\".\"".to_owned()
            }
            _ if pattern!(r"(toThrow(Error)?\(|should_panic\(expected *= *)$").is_match(before) => {
                "\"\"".to_owned()
            }
            _ => return None,
        };
        Some(format!("{before}{any}{after}"))
    }
}

fn checks_message(line: &str) -> bool {
    let is_title = pattern!(r"^\s*(\w+\.)?(it|test|describe)\(.*[{>]\s*$").is_match(line);
    let about_errors =
        pattern!(r"(?i)match|regex|throw|reject|messag|msg|str\(|to_?string|err|exc|panic");
    !is_title && about_errors.is_match(line)
}
