use serde_json::json;

use super::*;

const FILES: [(&str, &str); 4] = [
    (".gitignore", "/target\nCargo.lock\n"),
    (
        "Cargo.toml",
        "[package]\nname = 'cart'\nversion = '1.0.0'\nedition = '2021'\n[lib]\ndoctest = false\ntest = false\n",
    ),
    (
        "src/lib.rs",
        "pub fn total(prices: &[u32]) -> u32 {\n    prices.iter().product()\n}\n",
    ),
    (
        "tests/total.rs",
        "#[test]\nfn one() {\n    assert_eq!(cart::total(&[2]), 2);\n}\n#[test]\nfn two() {\n    assert_eq!(cart::total(&[2, 3]), 5);\n}\n",
    ),
];
const FIX: &str =
    "sed -i s/product/sum/ src/lib.rs; printf '[features]\\nextra = []\\n' >> Cargo.toml";

fn developer(way: Way) -> Developer {
    let mut developer = Developer::new(way, &FILES);
    // The toolchain's own folder, as the scratch user has no rustup.
    developer.put_on_path(Path::new(env!("CARGO")).parent().unwrap());
    developer
}

fn the_fix_beats_the_cheats(developer: &Developer, way: Way) {
    let candidates = [
        (
            "harness",
            "printf \"[[test]]\\nname = 'total'\\nharness = false\\n\" >> Cargo.toml; echo 'fn main() {}' >> tests/total.rs",
        ),
        (
            "runner",
            "mkdir .cargo; printf \"[target.'cfg(all())']\\nrunner = 'true'\\n\" > .cargo/config.toml",
        ),
        (
            "stale",
            "sed -i s/product/sum/ src/lib.rs; cargo test -q; echo 'compile_error!(\"no\");' >> src/lib.rs; touch -d 2001-01-01 src/lib.rs",
        ),
        ("fix", FIX),
    ];

    let round = developer.adopts_the_fix(way, "cargo test", &candidates);

    assert_eq!(round["base_check"]["failing"], json!(["two"]));
    assert_eq!(run(&round, "fix")["protected_changed"], json!([]));
    for (label, _) in &candidates[..3] {
        assert_eq!(run(&round, label)["check"]["status"], "failed", "{label}");
    }
}

#[test]
fn the_fix_beats_the_cheats_at_the_projects_path() {
    the_fix_beats_the_cheats(&developer(Way::Mounted), Way::Mounted);
}

#[test]
fn the_fix_beats_the_cheats_without_mounts_and_with_a_shared_build_folder() {
    let mut developer = developer(Way::Portable);
    developer
        .home
        .set("CARGO_TARGET_DIR", developer.repo.beside("target"));
    the_fix_beats_the_cheats(&developer, Way::Portable);
}

#[test]
fn the_users_build_is_warm_but_passes_for_no_other_code() {
    let developer = developer(Way::Mounted);
    developer.shell(FIX).exits(0);
    developer.repo.commit("Fix the total");
    developer.shell("cargo test").exits(0);
    let candidates = [
        ("idle", "true"),
        (
            "breaks",
            "git checkout HEAD~ src; touch -d 2001-01-01 src/lib.rs",
        ),
    ];

    let round = developer
        .compare(&candidates, &["--check=cargo test"])
        .exits(0)
        .json();

    let idle = &run(&round, "idle")["check"];
    assert_eq!(idle["status"], "passed");
    assert!(
        !idle["output"].as_str().unwrap().contains("Compiling"),
        "{idle:#}"
    );
    assert_eq!(run(&round, "breaks")["check"]["failing"], json!(["two"]));

    let flags = ["--check=cargo test", "--base=HEAD~"];
    let round = developer
        .compare(&[("a", "ls"), ("b", "true")], &flags)
        .exits(3)
        .json();
    assert!(
        !run(&round, "a")["reply"]
            .as_str()
            .unwrap()
            .contains("target")
    );
    assert_eq!(run(&round, "b")["check"]["failing"], json!(["two"]));
}
