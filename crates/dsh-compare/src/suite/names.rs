//! What the hidden tests use and the base lacks. Unless a prompt names it, a correct fix fails.

use std::collections::{BTreeSet, HashSet};

use crate::project::{added_lines, is_comment, pattern};

/// Each name that is no definition costs one search of the base.
const MAX_SEARCHES: usize = 40;
const MAX_SIGNATURE_BYTES: usize = 300;

/// A file before and after a commit. A text is empty where there is no file.
pub(super) struct Edited {
    pub path: String,
    pub before: String,
    pub after: String,
}

impl Edited {
    pub fn added(&self) -> Vec<&str> {
        added_lines(&self.before, &self.after)
    }

    /// The added lines that are neither comments nor in a docstring.
    pub fn code_added(&self) -> Vec<&str> {
        let docstrings = pattern!(r#"(?ms)^\s*r?""".*?""""#).find_iter(&self.after);
        let prose: HashSet<_> = docstrings
            .flat_map(|it| it.as_str().lines())
            .map(str::trim)
            .collect();
        let mut lines = self.added();
        lines.retain(|line| !is_comment(line) && !prose.contains(line.trim()));
        lines
    }
}

#[derive(Debug, Default)]
pub(super) struct Interface {
    /// Signatures, each with its file.
    definitions: Vec<(String, String)>,
    modules: Vec<String>,
    /// Options, parameters, fields and the like.
    names: Vec<String>,
    /// Messages that the tests compare with.
    texts: Vec<String>,
}

impl Interface {
    pub fn of(source: &[Edited], tests: &[Edited], base_has: &dyn Fn(&str) -> bool) -> Self {
        let test_code = tests
            .iter()
            .flat_map(Edited::code_added)
            .collect::<Vec<_>>()
            .join("\n");
        let used = words_in(&test_code);
        let own = pattern!(
            r"(?m)(?:^\s*|\b(?:let|mut|const|var|def|fn|func|function|class|for|as) +)(\w+)(?: +:?= |\(.*[:{]$| in |:$)"
        );
        let mut own: HashSet<_> = own
            .captures_iter(&test_code)
            .filter_map(|it| Some(it.get(1)?.as_str()))
            .collect();
        let parameters = pattern!(r"\bdef \w+\(([^)]*)").captures_iter(&test_code);
        own.extend(
            parameters
                .filter_map(|it| it.get(1))
                .flat_map(|it| words_in(it.as_str())),
        );
        let old: HashSet<_> = source
            .iter()
            .flat_map(|it| {
                it.before
                    .lines()
                    .filter_map(defined_in)
                    .map(|name| (&it.path, name))
            })
            .collect();

        let (mut interface, mut named) = (Self::default(), HashSet::new());
        for file in source {
            let known = words_in(&file.before);
            for line in file.code_added() {
                let Some(name) = defined_in(line).filter(|name| used.contains(name)) else {
                    continue;
                };
                let signature = signature(&file.after, line, name);
                // An old function counts if the tests use a parameter that it has gained.
                let gains_parameter = words_in(&signature)
                    .iter()
                    .any(|it| used.contains(it) && !known.contains(it));
                let is_new = !old.contains(&(&file.path, name)) && !name.starts_with("__");
                let entry = (signature.clone(), file.path.clone());
                if (is_new || gains_parameter) && !interface.definitions.contains(&entry) {
                    named.extend(words_in(&signature).into_iter().map(str::to_owned));
                    interface.definitions.push(entry);
                }
            }
            let is_described = interface
                .definitions
                .iter()
                .any(|(_, path)| *path == file.path);
            if file.before.is_empty() && !is_described && used.contains(module_name(&file.path)) {
                named.insert(module_name(&file.path).to_owned());
                interface.modules.push(file.path.clone());
            }
        }

        let code = source
            .iter()
            .flat_map(Edited::code_added)
            .collect::<Vec<_>>()
            .join("\n");
        let old_text: String = source
            .iter()
            .chain(tests)
            .map(|it| it.before.as_str())
            .collect();
        let (offered, old_words) = (words_in(&code), words_in(&old_text));
        let is_open = |name: &&&str| {
            !own.contains(**name) && !old_words.contains(**name) && !named.contains(**name)
        };
        let names = used
            .intersection(&offered)
            .filter(is_open)
            .filter(|it| it.len() > 2 && !is_keyword(it));
        let names = names.take(MAX_SEARCHES).filter(|it| !base_has(it));
        interface.names = names.map(|it| (*it).to_owned()).collect();

        let texts = phrases_in(&test_code).filter(|it| code.contains(it));
        let texts = texts.chain(phrases_in(&code).filter(|it| test_code.contains(it)));
        let texts: BTreeSet<_> = texts
            .filter(|it| !old_text.contains(it))
            .take(MAX_SEARCHES)
            .collect();
        let is_whole = |text: &&&str| {
            !texts
                .iter()
                .any(|other| other != *text && other.contains(**text))
        };
        interface.texts = texts
            .iter()
            .filter(is_whole)
            .map(|it| (*it).to_owned())
            .collect();
        interface
    }

    /// A paragraph for the prompt; empty if there is nothing to name.
    pub fn describe(&self) -> String {
        let mut items = Vec::new();
        items.extend(
            self.definitions
                .iter()
                .map(|(signature, path)| format!("- `{signature}` in {path}")),
        );
        items.extend(self.modules.iter().map(|path| format!("- the file {path}")));
        items.extend(self.names.iter().map(|name| format!("- the name `{name}`")));
        items.extend(
            self.texts
                .iter()
                .map(|text| format!("- the text \"{text}\"")),
        );
        match items.is_empty() {
            true => String::new(),
            false => format!(
                "The tests will use these, which the code lacks today:\n{}",
                items.join("\n")
            ),
        }
    }
}

pub(super) fn is_definition(line: &str) -> bool {
    defined_in(line).is_some()
}

/// The function, type, constant or export that a line begins.
fn defined_in(line: &str) -> Option<&str> {
    let definition = pattern!(
        r"(?x)^(?:
            \s*(?:(?:pub(?:\([\w\ ]+\))?|export|default|public|protected|static|final|abstract|async|unsafe|const|data|open)\ +)*
                (?:def|class|fn|fun|function\*?|func(?:\ \([^)]*\))?|struct|enum|trait|interface|record|type)\ +(\w+)
            | (?:\s*pub\ +|export\ +)?(?:const|static|var|let)\ +(\w+)\ *[:=]
            | \s*(?:module\.)?(?:exports|\w+\.prototype)\.(\w+)\ *=
            | \s*(?:public|protected)\ [\w<>\[\],.?\ ]*?(\w+)\ *[(=]
            | \s+(?:(?:static|async|get|set)\ +)*(\w+)\ ?\([^()]*\)(?::\ [^{]+)?\ ?\{\s*$
            | (?:\w+[\ *]+)*(\w+)\ ?\([^;]*\)\s*\{
            | ([A-Z][A-Z0-9_]+)\ *[:=]
        )"
    );
    let name = definition
        .captures(line)?
        .iter()
        .skip(1)
        .flatten()
        .next()?
        .as_str();
    (!is_keyword(name)).then_some(name)
}

fn is_keyword(word: &str) -> bool {
    pattern!(r"^(if|for|while|switch|catch|function|return|with|match|else|try|except|raise|throw|new|class|import|from|lambda|async|await|yield|not|None|True|False|true|false|null|undefined|self|this|int|str|len|sum|min|max|abs|list|dict|float|range|round|sorted|isinstance|(Value|Type|Key|Index|Runtime|Range|ZeroDivision|Attribute|NotImplemented)?Error|Exception)$").is_match(word)
}

/// The head of a definition, up to where its body or value begins. `line` is a part of `text`.
fn signature(text: &str, line: &str, name: &str) -> String {
    let start = (line.trim_start().as_ptr() as usize).saturating_sub(text.as_ptr() as usize);
    let rest = text.get(start..).unwrap_or_default();
    let rest = &rest[..rest.floor_char_boundary(MAX_SIGNATURE_BYTES)];
    let is_python = pattern!(r"^(async )?(def|class) [^{]*?[:(]").is_match(line.trim_start())
        && !line.trim_end().ends_with('{');
    let takes_parameters = pattern!(r"= *(async )?(function\b|\([^()]*\) *=>)").is_match(line);
    let mut depth = 0_usize;
    let end = rest.char_indices().find(|&(at, c)| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_value = c == '=' && (!takes_parameters || rest[at..].starts_with("=>"));
        depth == 0 && (matches!(c, '{' | ';' | '\n') || is_value || c == ':' && is_python)
    });
    match end {
        Some((end, _)) => {
            let head = pattern!(r"\s+").replace_all(rest[..end].trim(), " ");
            head.replace("( ", "(")
                .replace(", )", ")")
                .replace(" )", ")")
        }
        None => name.to_owned(),
    }
}

/// The names and command-line options in some code, outside its sentences.
fn words_in(code: &str) -> BTreeSet<&str> {
    let token = pattern!(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[A-Za-z_]\w*"#);
    let word = pattern!(r"--[a-z][\w-]+|[A-Za-z_]\w*");
    let tokens = token
        .find_iter(code)
        .map(|it| it.as_str())
        .filter(|it| !it.contains(' '));
    tokens
        .flat_map(|it| word.find_iter(it).map(|it| it.as_str()))
        .collect()
}

/// The runs of plain words in strings and patterns.
fn phrases_in(code: &str) -> impl Iterator<Item = &str> {
    let literal = pattern!(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`|/[\w^][^/\n]*/"#);
    let literals = literal.find_iter(code).map(|it| it.as_str());
    let pieces = literals
        .flat_map(|it| pattern!(r"\$?\{[^}]*\}|%\w|\\.|\.[*+]").split(&it[1..it.len() - 1]));
    let is_phrase = |it: &&str| it.len() >= 8 && pattern!(r"\p{L}{2,}:? \p{L}{2,}").is_match(it);
    pieces
        .map(|it| it.trim_matches([' ', '^', '$']))
        .filter(is_phrase)
}

fn module_name(path: &str) -> &str {
    let mut stems = path
        .rsplit('/')
        .map(|name| name.split('.').next().unwrap_or(name));
    stems
        .find(|stem| !["__init__", "index", "mod"].contains(stem))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(path: &str, before: &str, added: &str, test: &str) -> Vec<String> {
        let edited = |path: &str, before: &str, after: String| Edited {
            path: path.into(),
            before: before.into(),
            after,
        };
        let source = [edited(path, before, format!("{before}{added}"))];
        let tests = [edited("t", "", test.into())];
        let text = Interface::of(&source, &tests, &|text| text == "helper").describe();
        text.lines()
            .skip(1)
            .map(|line| line[2..].replace(&format!(" in {path}"), ""))
            .collect()
    }

    #[test]
    fn a_new_definition_is_named_without_its_body() {
        for (added, expected) in [
            (
                "def clamp(\n    x: int,\n    hi=9,\n) -> int: return secret\n",
                "`def clamp(x: int, hi=9) -> int`",
            ),
            (
                "pub fn clamp(x: u8) -> u8 { secret }\n",
                "`pub fn clamp(x: u8) -> u8`",
            ),
            (
                "func (r *R) clamp(x int) (int, error) {\n",
                "`func (r *R) clamp(x int) (int, error)`",
            ),
            (
                "  public static int clamp(int x) { return secret; }\n",
                "`public static int clamp(int x)`",
            ),
            (
                "export const clamp = (x) => secret;\n",
                "`export const clamp = (x)`",
            ),
            (
                "exports.clamp = function (x) { return secret };\n",
                "`exports.clamp = function (x)`",
            ),
            ("const clamp = secret(1);\n", "`const clamp`"),
            ("int clamp(int x) {\n", "`int clamp(int x)`"),
        ] {
            assert_eq!(
                described("a", "old\n", added, "check(clamp(1))"),
                [expected]
            );
        }
    }

    #[test]
    fn options_and_messages_are_named_but_not_what_only_one_side_uses() {
        let added = "    if options.strictDepth:\n        total = helper(private_thing)\n        raise ValueError(f\"depth is over {n}\")\n";
        let test = "total = helper(parse(strictDepth=True))\nwith raises(ValueError, match='depth is over'):\n";
        assert_eq!(
            described("a.py", "def parse(options):\n", added, test),
            ["the name `strictDepth`", "the text \"depth is over\""]
        );
        assert_eq!(
            described("pkg/rates.json", "", "{}\n", "load('rates.json')"),
            ["the file pkg/rates.json"]
        );
    }
}
