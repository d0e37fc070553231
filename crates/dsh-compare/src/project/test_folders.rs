//! Which folders hold tests. A name is not enough: `django/test/` is a product.

use super::ecosystems::{is_manifest, is_test_name};
use super::files::{Index, ancestors, extension, file_name, join, parent};

/// Whether a file lies in a folder of tests, fixtures or snapshots.
///
/// Only the base is asked, so that a candidate cannot move the line.
pub(super) fn holds(base: &Index, check_folder: &str, path: &str) -> bool {
    ancestors(parent(path)).any(|folder| {
        // Java packages are often called `test`.
        if format!("/{folder}").contains("/src/main/") {
            return false;
        }
        let at_top = || parent(folder) == check_folder || is_project(base, parent(folder));
        match file_name(folder).to_ascii_lowercase().as_str() {
            "__tests__" | "__test__" | "__mocks__" | "__snapshots__" | "__fixtures__"
            | "testdata" => true,
            "tests" => !is_package_with_source(base, folder),
            "test" if at_top() => !is_package_with_source(base, folder),
            "test" => has_tests(base, folder) && !has_test_beside(base, path),
            "spec" | "specs" | "testing" | "e2e" | "testsuite" | "t" | "unittests"
            | "unit_tests" | "integration_tests" | "integration-tests" => {
                at_top() && has_tests(base, folder) && !is_package_with_source(base, folder)
            }
            "fixtures" | "test-data" | "test_data" | "test-fixtures" | "test_fixtures" => {
                at_top() && !matches!(extension(path), "py" | "go" | "rs")
            }
            _ => false,
        }
    })
}

fn is_project(base: &Index, folder: &str) -> bool {
    folder.is_empty() || has_manifest(base, folder)
}

fn has_manifest(base: &Index, folder: &str) -> bool {
    base.under(folder)
        .any(|path| parent(path) == folder && is_manifest(file_name(path)))
}

/// A workspace member such as `packages/test`, which has source and tests of its own.
fn is_package_with_source(base: &Index, folder: &str) -> bool {
    !is_project(base, parent(folder))
        && base.has_folder(&join(folder, "src"))
        && has_manifest(base, folder)
}

fn has_tests(base: &Index, folder: &str) -> bool {
    // Go keeps tests beside the source, so they say nothing of the folder.
    base.under(folder)
        .any(|path| extension(path) != "go" && is_test_name(file_name(path)))
}

/// Whether `a.ts` has an `a.test.ts`, which makes it source.
fn has_test_beside(base: &Index, path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, end)| {
        base.has(&format!("{stem}.test.{end}")) || base.has(&format!("{stem}.spec.{end}"))
    })
}
