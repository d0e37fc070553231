//! Lists in which every value may be a secret, whatever its name.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::value::{is_ordinary, is_path, is_placeholder, is_snake_case, is_words, listed};
use super::{Found, NAMED_CREDENTIAL};

pub(super) fn find(text: &str, found: &mut Vec<Found>) {
    let values = cookies(text).chain(kubernetes_data(text));
    found.extend(values.map(|range| Found::new(range, NAMED_CREDENTIAL)));
}

/// The values in a `Cookie` or `Set-Cookie` header, or in curl's argument.
fn cookies(text: &str) -> impl Iterator<Item = Range<usize>> {
    const ATTRIBUTES: &str = "domain expires max-age path priority samesite";
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        let pair = r"[A-Za-z0-9_.-]+=[!#-&(-+\--:<-\[\]-_a-~]*";
        let name = r#"(?:(?i-u:cookies?)\\?["']?\]? ?[:=,]? ?\[?| -b )\\?["']?"#;
        Regex::new(&format!("{name}(?-u:\\b)({pair}(?:; ?{pair})*)")).expect("a tested pattern")
    });
    let has_any = ["ookie", "OOKIE", "curl "]
        .iter()
        .any(|word| text.contains(word));
    let headers = has_any
        .then(|| HEADER.captures_iter(text))
        .into_iter()
        .flatten();
    headers
        .filter_map(|groups| groups.get(1))
        .flat_map(|pairs| {
            let mut end = pairs.start();
            pairs.as_str().split_inclusive(';').filter_map(move |pair| {
                let start = end;
                end += pair.len();
                let (name, value) = pair.trim_end_matches(';').split_once('=')?;
                let is_secret = value.len() >= 8
                    && !listed(ATTRIBUTES, name.trim())
                    && !is_ordinary(value)
                    && !is_snake_case(&value.to_ascii_lowercase())
                    && !is_words(value)
                    && !is_placeholder(value)
                    && !is_path(value);
                let start = start + name.len() + 1;
                is_secret.then(|| start..start + value.len())
            })
        })
}

/// The values under `data` and `stringData` of a Kubernetes `Secret`, also in a diff.
fn kubernetes_data(text: &str) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    if !text.contains("kind: Secret") {
        return values;
    }
    let mut line_end = 0;
    // `---` parts YAML documents, and the files of a diff.
    for document in text.split_inclusive("---") {
        let is_secret = document.lines().any(|line| line.ends_with("kind: Secret"));
        let mut data_indent = None;
        for line in document.split_inclusive('\n') {
            line_end += line.len();
            let content = line.trim_start_matches([' ', '+', '-']);
            let indent = line.len() - content.len();
            data_indent = data_indent.filter(|&outer| indent > outer);
            if is_secret && matches!(content.trim_end(), "data:" | "stringData:") {
                data_indent = Some(indent);
            } else if let (Some(_), Some((_, rest))) = (data_indent, content.split_once(": ")) {
                let rest = rest.trim_start_matches([' ', '"', '\'']);
                let value = rest.trim_end().trim_end_matches(['"', '\'']);
                if value.len() >= 6 && !is_placeholder(value) {
                    let start = line_end - rest.len();
                    values.push(start..start + value.len());
                }
            }
        }
    }
    values
}
