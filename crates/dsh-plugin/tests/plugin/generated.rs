use std::fs;
use std::path::Path;

use dsh_evidence::text;

fn path(relative: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn assert_fresh(relative: &str, fresh: String) {
    let file = path(relative);
    if std::env::var_os("DSHX_GENERATE").is_some() {
        fs::write(&file, &fresh).unwrap();
    }
    let stale = fs::read_to_string(&file).unwrap() != fresh;
    assert!(
        !stale,
        "run `npm run generate` in {}",
        path("web").display()
    );
}

#[test]
fn typescript_types_are_fresh() {
    assert_fresh("web/src/generated.ts", dsh_plugin::typescript());
}

#[test]
fn the_figures_that_the_page_is_tested_against_are_fresh() {
    let counts = [
        0,
        999,
        1000,
        12_345,
        59_949,
        59_950,
        65_000,
        999_949,
        999_950,
        3_599_500,
        999_995_000,
    ];
    let fractions = [0.0, 0.000_012, 0.001, 0.0123, 0.835, 1.0, 12.346];
    let cases = serde_json::json!({
        "duration": counts.map(|ms| (ms, text::duration(ms))),
        "money": fractions.map(|usd| (usd, text::money(usd))),
        "percent": fractions.map(|share| (share, text::percent(share))),
        "tokens": counts.map(|count| (count, text::tokens(count))),
    });
    assert_fresh("web/figures.generated.json", format!("{cases}\n"));
}

#[test]
fn the_bundle_has_the_version_that_the_sidecar_reports() {
    let manifest = fs::read(path("bundle/package.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
