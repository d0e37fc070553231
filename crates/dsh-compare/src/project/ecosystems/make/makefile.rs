//! As much of a Makefile as can be read without running it.

use std::collections::BTreeMap;

use crate::project::pattern;

/// Bounds the work on variables that name each other.
const MAX_EXPANSIONS: usize = 8;
const MAX_RECIPE_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Makefile {
    pub variables: BTreeMap<String, String>,
    pub rules: BTreeMap<String, Rule>,
    pub first: Option<String>,
    /// Lines that are none of the above, such as conditions and includes.
    pub directives: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rule {
    pub prerequisites: String,
    pub recipe: Vec<String>,
}

impl Makefile {
    pub fn parse(text: &str) -> Self {
        let mut makefile = Self::default();
        let mut current: Vec<String> = Vec::new();
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").lines() {
            let mut recipe = line.strip_prefix('\t');
            if recipe.is_some() || line.trim().is_empty() || line.trim_start().starts_with('#') {
                // Nothing is declared.
            } else if let Some(found) =
                pattern!(r"^(?:export +|override +)?([\w.-]+)\s*([:?+!]*)=\s*(.*)").captures(line)
            {
                let value = makefile.variables.entry(found[1].to_owned()).or_default();
                match &found[2] {
                    "+" => value.push_str(&format!(" {}", &found[3])),
                    "!" => *value = format!("$(shell {})", &found[3]),
                    _ => *value = found[3].to_owned(),
                }
            } else if let Some(found) = pattern!(r"^([^:=#]+)::?([^;#]*)(?:;(.*))?").captures(line)
            {
                current = found[1].split_whitespace().map(str::to_owned).collect();
                for target in &current {
                    if !target.starts_with('.') {
                        makefile.first.get_or_insert_with(|| target.clone());
                    }
                    let rule = makefile.rules.entry(target.clone()).or_default();
                    rule.prerequisites.push_str(&format!(" {}", &found[2]));
                }
                recipe = found.get(3).map(|recipe| recipe.as_str());
            } else {
                makefile.directives.push(line.trim().to_owned());
            }
            for (target, line) in current.iter().filter_map(|target| Some((target, recipe?))) {
                makefile
                    .rules
                    .entry(target.clone())
                    .or_default()
                    .recipe
                    .push(line.trim().to_owned());
            }
        }
        makefile
    }

    pub fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            if text.len() > MAX_RECIPE_BYTES {
                break;
            }
            let value = |found: &regex::Captures| match (self.variables.get(&found[1]), &found[1]) {
                (Some(value), _) => value.as_str(),
                (None, "MAKE") => "make",
                (None, "CURDIR") => ".",
                (None, _) => "",
            };
            text = pattern!(r"\$[({]([\w.-]+)[)}]")
                .replace_all(&text, value)
                .into_owned();
        }
        text.replace("$$", "$")
    }
}
