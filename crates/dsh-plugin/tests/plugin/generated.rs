use std::fs;
use std::path::Path;

fn path(relative: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

#[test]
fn typescript_types_are_fresh() {
    let (file, fresh) = (path("web/src/generated.ts"), dsh_plugin::typescript());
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
fn the_bundle_has_the_version_that_the_sidecar_reports() {
    let manifest = fs::read(path("bundle/package.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
