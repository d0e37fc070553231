use std::fs;
use std::path::Path;

use dsh_evidence::Home;
use dsh_evidence::record::{Kind, Round, State};
use dsh_evidence::store::{Entry, Store};
use tempfile::TempDir;

fn store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(&Home::at(folder.path()));
    (folder, store)
}

fn add(store: &Store, project: &str) -> Entry {
    let (lock, header) = store.create(Kind::Round).unwrap();
    let mut round = Round {
        header,
        ..Round::default()
    };
    round.header.state = State::Finished;
    round.header.repository = project.into();
    lock.save(&round).unwrap();
    lock.entry().clone()
}

fn ids(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(Entry::id).collect()
}

fn last(store: &Store, project: &str) -> String {
    let near = store.clone().near(Path::new(project));
    near.find("last").unwrap().id().to_owned()
}

#[test]
fn last_is_the_record_that_began_last_though_the_clock_went_back() {
    let (_folder, store) = store();
    let early = add(&store, "/p");
    let ahead = format!("9999999999999-round-{}", early.id());
    fs::rename(early.folder(), early.folder().with_file_name(ahead)).unwrap();

    let later = [add(&store, "/p"), add(&store, "/p")];
    fs::remove_dir_all(store.index_folder()).unwrap();

    assert_eq!(last(&store, "/p"), later[1].id());
    assert_eq!(
        ids(&store.entries().unwrap()),
        [later[1].id(), later[0].id(), early.id()]
    );
    assert!(store.find("last").unwrap().created_ms() < 9_999_999_999_999);
}

#[test]
fn a_damaged_record_stays_the_last_of_its_own_project() {
    let damages: [fn(&Path); 2] = [
        |file| fs::write(file, "{\"vers").unwrap(),
        |file| fs::remove_file(file).unwrap(),
    ];
    for damage in damages {
        let (_folder, store) = store();
        let (_older, other, newest) = (add(&store, "/p"), add(&store, "/q"), add(&store, "/p"));

        damage(&newest.folder().join("record.json"));

        assert_eq!(last(&store, "/p"), newest.id());
        assert_eq!(last(&store, "/q"), other.id());
        assert!(newest.header().unwrap_err().is_damage());
    }
}

#[test]
fn the_index_follows_what_other_programs_do_and_is_made_again() {
    let (_folder, store) = store();
    let project = "/a \"b\"\tc\nd";
    let [gone, kept] = [add(&store, project), add(&store, project)];
    let listed = || store.newest_of(Path::new(project), 9).unwrap();
    // Until the folder's time has settled, the index is not trusted at all.
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(listed().len(), 2);

    fs::remove_dir_all(gone.folder()).unwrap();
    let copy = kept.folder().with_file_name("1-round-c0");
    fs::create_dir(&copy).unwrap();
    fs::copy(kept.folder().join("record.json"), copy.join("record.json")).unwrap();
    assert_eq!(ids(&listed()), [kept.id(), "c0"]);

    let file = store.index_folder().join("records");
    let whole = fs::read(&file).unwrap();
    for damaged in [&whole[..whole.len() / 2], b"", b"\xff\n"] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(ids(&listed()), [kept.id(), "c0"]);
    }
    assert_eq!(store.projects().unwrap(), [project]);
}

#[test]
fn a_large_record_is_compressed_and_damage_to_it_is_noticed() {
    let (_folder, store) = store();
    let entry = add(&store, "/p");
    let (mut round, packed) = (
        entry.load::<Round>().unwrap(),
        entry.folder().join("record.json.zst"),
    );
    for repeats in [10_000, 1, 10_000] {
        round.prompt = "Fix the total. ".repeat(repeats);
        entry.lock().unwrap().save(&round).unwrap();
        assert_eq!(entry.load::<Round>().unwrap(), round);
        assert_eq!(packed.exists(), repeats > 1);
        assert_eq!(entry.folder().join("record.json").exists(), repeats == 1);
    }

    let mut bytes = fs::read(&packed).unwrap();
    assert!(bytes.len() < 1_000);
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&packed, bytes).unwrap();
    assert!(entry.header().unwrap_err().is_damage());
}

#[test]
fn a_summary_is_made_once_for_each_state_of_its_record() {
    let (_folder, store) = store();
    let entry = add(&store, "/p");
    let summary = |made: u32| entry.summary(|| Ok(made)).unwrap();
    assert_eq!((summary(1), summary(2)), (1, 1));

    fs::write(entry.folder().join("record.json"), "changed").unwrap();
    assert_eq!(summary(3), 3);
}
