//! A secret that is known from one place is masked in the others.

use dsh_evidence::Home;
use dsh_evidence::redact::Redactor;

const MASK: &str = "[REDACTED:known_secret]";

#[test]
fn a_remembered_value_is_masked_and_not_stored() {
    let scratch = tempfile::tempdir().unwrap();
    let home = Home::at(scratch.path());
    let long = "Q7zr2".repeat(130);
    for file in [
        "DB_PASSWORD=Fak3Pw99\n",
        &format!("API_KEY={long}\nDB_PASS=密码-2024\n"),
    ] {
        let redactor = Redactor::exact().with_file(file.as_bytes());
        redactor.remember(&home).unwrap();
    }

    let later = Redactor::exact().with_remembered(&home);

    assert_eq!(
        later.mask(&format!("xFak3Pw99x Fak3Pw98 {long} é密码-2024")),
        format!("x{MASK}x Fak3Pw98 {MASK} é{MASK}")
    );
    let stored = std::fs::read_to_string(home.state().join("fingerprints.json")).unwrap();
    assert!(!stored.contains("Fak3") && !stored.contains("Q7zr"));
}

#[test]
fn a_remembered_word_is_masked_only_where_it_is_given_as_a_password() {
    let scratch = tempfile::tempdir().unwrap();
    let home = Home::at(scratch.path());
    let redactor = Redactor::exact().with_file(b"API_TOKEN=dragon\nDB_PASSWORD=secret\n");
    redactor.remember(&home).unwrap();

    let later = Redactor::exact().with_remembered(&home);

    assert_eq!(
        later.mask("+API_TOKEN=dragon\n+DB_PASSWORD=secret\n+a secret dragon"),
        format!("+API_TOKEN={MASK}\n+DB_PASSWORD={MASK}\n+a secret dragon")
    );
    assert!(later.find_known(b"API_TOKEN=dragon").is_empty());
    let stored = std::fs::read_to_string(home.state().join("fingerprints.json")).unwrap();
    assert!(!stored.contains("dragon"));
}

#[test]
fn fingerprints_of_version_1_are_read() {
    let scratch = tempfile::tempdir().unwrap();
    let home = Home::at(scratch.path());
    std::fs::create_dir(home.state()).unwrap();
    let sample = include_str!("fingerprints-v1.json");
    std::fs::write(home.state().join("fingerprints.json"), sample).unwrap();
    assert_eq!(
        Redactor::exact().with_remembered(&home).mask("Fak3Pw99"),
        MASK
    );
}

#[test]
fn a_file_holds_a_password_that_is_a_word_only_where_it_is_given_as_one() {
    let redactor = Redactor::exact().with_file(b"DB_PASSWORD=swordfish\n");
    let places = redactor.find_known(b"\xff swordfish\nDB_PASSWORD=swordfish");
    assert_eq!(Vec::from_iter(places.iter().map(|it| it.start)), [24]);
}
