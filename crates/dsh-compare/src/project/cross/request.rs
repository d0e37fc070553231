//! The names that a request asks for.

use std::collections::BTreeSet;

use super::ties::{defined_in, words};
use crate::project::pattern;

/// The words that a request writes as code. A plain word is none, though a helper may be called so.
pub(super) fn names_in(request: &str) -> BTreeSet<String> {
    let as_code = pattern!(
        r"(?x-u)
          `((?u:[^`\n])+)`
        | \b(\w+)\(
        | \b([a-z][a-z\d]*[A-Z]\w*|[A-Z][a-z\d]+[A-Z]\w*|\w*_\w+)\b
        | \b(?:called|named)\x20(\w+)"
    );
    let found = as_code.captures_iter(request);
    let code = found.filter_map(|it| it.iter().skip(1).flatten().next());
    code.flat_map(|it| words(it.as_str()))
        .map(Into::into)
        .collect()
}

/// The functions that a request spells out in backticks and `code` declares just so, each with
/// its name.
pub(super) fn signatures_in(request: &str, code: &[&str]) -> Vec<(String, String)> {
    let spans = pattern!(r"`([^`\n]*\w\([^`\n]*)`").captures_iter(request);
    let declared = |span: regex::Captures| {
        let line = code.iter().find(|line| has_signature(line, &span[1]))?;
        let mut names = defined_in(&[line]).into_iter();
        let name = names.find(|name| span[1].contains(&format!("{name}(")))?;
        Some((name, span[1].to_owned()))
    };
    spans.filter_map(declared).collect()
}

pub(super) fn has_signature(code: &str, signature: &str) -> bool {
    let dense = |text: &str| text.split_whitespace().collect::<String>();
    dense(code).contains(&dense(signature))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_written_as_code_is_a_name() {
        let request = "Add clamp(n), `Cart.vat`, hasCookie and is_stable, and a class called Rate. \
                       Keep the floor (and the ceiling). 添加函数trim()。";

        let names = Vec::from_iter(names_in(request)).join(" ");

        assert_eq!(names, "Cart Rate clamp hasCookie is_stable trim vat");
    }
}
