use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The web client finds a note's translation by its English text.
#[test]
fn every_translated_note_is_still_one_that_the_libraries_write() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = WalkDir::new(here.join("..")).into_iter();
    let sources: String = files
        .filter_entry(|entry| entry.file_name() != "web" && entry.file_name() != "tests")
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"))
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .collect();
    let notes = fs::read(here.join("web/src/client/frame/notes.zh.json")).unwrap();
    let notes: BTreeMap<String, String> = serde_json::from_slice(&notes).unwrap();

    for (en, zh) in notes {
        let is_written = en.split("{}").all(|part| sources.contains(part));
        assert!(
            is_written,
            "{en:?} was reworded; follow it in notes.zh.json"
        );
        assert_eq!(en.matches("{}").count(), zh.matches("{}").count(), "{en}");
    }
}
