//! Breaking a project's code, to learn whether its check looks at it.

use super::ecosystems::is_test_name;
use super::files::{Files, Index, extension, file_name, inside};
use super::reach::Reach;
use super::{Part, pattern, test_folders};

/// What a broken file says when it is compiled or loaded.
pub const BROKEN_MARK: &str = "broken_on_purpose_by_dshx";

/// Each source file of `part`, or of the whole `folder`, with a content that no test can pass with.
///
/// Tests, settings and tooling stay whole: a check that fails on those has shown nothing.
pub fn broken_sources(
    files: &dyn Files,
    check: &str,
    folder: &str,
    part: Option<&Part>,
) -> Vec<(String, Vec<u8>)> {
    let not_the_product = pattern!(
        r"(^|/)(\.[^/]+|node_modules|vendor|third[_-]party|buildSrc|build-logic)/|^(examples?|docs?|scripts?|tools?|bench(es|marks?)?)/|(^|/)(\.[^/]+|(setup|manage|noxfile|hatch_build)\.py|build\.rs|[^/]*\.(config|conf|setup|d)\.\w+)$"
    );
    let (index, reach) = (Index::of(files), Reach::of(files, check, folder));
    let top = super::files::join(folder, part.map_or("", |part| &part.folder));
    let is_source = |path: &&str| {
        !not_the_product.is_match(inside(&top, path).unwrap_or(path))
            && !is_test_name(file_name(path))
            && !reach.settings.contains(*path)
            && !reach.names_test(path)
            && !test_folders::holds(&index, folder, path)
    };
    let break_it = |path: &str| {
        let (ecosystems, content) = broken(extension(path))?;
        let belongs =
            |part: &Part| part.ecosystem == "Make" || ecosystems.contains(&part.ecosystem);
        part.is_none_or(belongs)
            .then(|| (path.to_owned(), content.into_bytes()))
    };
    let sources = index.under(&top).filter(is_source);
    sources.filter_map(break_it).collect()
}

/// The ecosystems that a file with this extension belongs to, and its broken content. In scripts
/// that content is valid, so that it takes a test to notice, and not just a parser.
fn broken(extension: &str) -> Option<(&'static [&'static str], String)> {
    Some(match extension {
        "py" => (
            &["Python"],
            format!("raise RuntimeError(\"{BROKEN_MARK}\")\n"),
        ),
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => (
            &["JavaScript"],
            format!("'use strict';\n\nthrow new Error('{BROKEN_MARK}');\n"),
        ),
        "rs" => (&["Rust"], format!("compile_error!(\"{BROKEN_MARK}\");\n")),
        "go" => (&["Go"], format!("{BROKEN_MARK}\n")),
        "java" | "kt" | "groovy" | "scala" => (&["Maven", "Gradle"], format!("{BROKEN_MARK} (\n")),
        "c" | "cc" | "cpp" | "h" | "hpp" => (&[], format!("#error {BROKEN_MARK}\n")),
        "sh" | "bash" => (&[], format!("#!/bin/sh\necho {BROKEN_MARK} >&2\nexit 1\n")),
        "rb" | "pl" | "pm" | "lua" | "ex" | "cs" | "swift" | "zig" | "hs" | "ml" | "dart" => {
            (&[], format!("{BROKEN_MARK} (\n"))
        }
        "php" => (&[], format!("<?php {BROKEN_MARK} (\n")),
        _ => return None,
    })
}
