//! Which records stay, how they are listed, and what becomes of a damaged one.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::*;

fn folder_of(user: &User, id: &Value) -> PathBuf {
    let folders = fs::read_dir(user.home.dsh_home().join("dshx/records")).unwrap();
    let mut folders = folders.map(|folder| folder.unwrap().path());
    let is_it = |folder: &PathBuf| folder.to_string_lossy().contains(id.as_str().unwrap());
    folders.find(is_it).unwrap()
}

/// Stores a copy of a round under another id, project and time.
fn store_copy(user: &User, round: &Value, id: &str, project: &str, created_ms: u64) {
    let mut copy = round.clone();
    copy["id"] = json!(id);
    copy["repository"] = json!(project);
    copy["created_ms"] = json!(created_ms);
    let name = format!("dshx/records/{created_ms}-round-{id}");
    let folder = user.home.dsh_home().join(name);
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("record.json"), copy.to_string()).unwrap();
}

fn count(user: &User, flags: &[&str]) -> usize {
    let listed = user.dshx(&[&["list", "--json"], flags].concat()).json();
    listed.as_array().unwrap().len()
}

#[test]
fn no_result_goes_until_the_user_names_an_age() {
    let user = User::new();
    let first = user.round();
    let here = first["repository"].as_str().unwrap();
    let began = first["created_ms"].as_u64().unwrap();
    for number in 1..=250 {
        let id = format!("e{number:09}");
        store_copy(&user, &first, &id, "/elsewhere", began + number);
    }
    for number in 1..=40 {
        store_copy(&user, &first, &format!("f{number:09}"), here, number);
    }
    store_copy(&user, &first, "d000000000", "/elsewhere", 99);

    user.round();
    user.dshx(&["clean"]).exits(0);
    assert_eq!(
        (count(&user, &[]), count(&user, &["--all-projects"])),
        (42, 293)
    );
    let table = user.dshx(&["list"]).exits(0).notes("--limit").stdout;
    assert_eq!(table.lines().count(), 31);

    user.dshx(&["clean", "--older-than", "30d"])
        .prints("records: 40 (");
    user.dshx(&["clean", "--older-than", "30d", "--all-projects"])
        .prints("records: 1 (");
    let id = first["id"].as_str().unwrap();
    user.dshx(&["adopt", id, "a"]).exits(0);
    user.dshx(&["clean", "--older-than", "0s"])
        .prints("records: 1 (");
    user.dshx(&["undo"]).exits(0);
}

#[test]
fn the_list_shows_agents_result_cost_and_size_also_without_its_index() {
    let user = User::new();
    let mut round = user.round();
    round["candidates"][0]["metrics"]["cost_usd"] = json!(0.25);
    round["candidates"][1]["metrics"]["cost_usd"] = json!(1.0);
    let file = folder_of(&user, &round["id"]).join("record.json");
    user.dshx(&["list"]).prints("a passed");
    fs::write(&file, round.to_string()).unwrap();

    user.dshx(&["list"]).prints("cmd:echo 41").prints("$1.25");
    let listed = user.dshx(&["list", "--json"]).json();
    fs::remove_dir_all(user.home.dsh_home().join("dshx/index")).unwrap();

    assert_eq!(user.dshx(&["list", "--json"]).json(), listed);
    assert_eq!(each(&listed[0]["agents"], "/passes"), [1, 0]);
    assert_eq!(listed[0]["size_bytes"], file.metadata().unwrap().len());
}

#[test]
fn a_damaged_last_round_stands_for_no_other_and_can_be_discarded() {
    for has_index in [true, false] {
        let user = User::new();
        let (older, newest) = (user.round()["id"].clone(), user.round()["id"].clone());
        fs::write(folder_of(&user, &newest).join("record.json"), "").unwrap();
        if !has_index {
            fs::remove_dir_all(user.home.dsh_home().join("dshx/index")).unwrap();
        }
        let (head, newest) = (user.repo.head(), newest.as_str().unwrap());

        user.dshx(&["adopt", "last", "a"])
            .exits(1)
            .notes("is damaged")
            .notes(&format!("dshx discard {newest}"));
        assert_eq!(user.repo.head(), head);
        user.dshx(&["discard", "last"]).exits(0).prints(newest);

        assert!(!user.repo.git(["for-each-ref"]).contains(newest));
        assert_eq!(user.dshx(&["show", "last", "--json"]).json()["id"], older);
    }
}

#[test]
fn an_export_in_json_is_exact_across_the_pieces_it_is_read_in() {
    let user = User::new();
    let text = "\u{feff}é\"\\\n漢".repeat(20_000);
    user.repo.write("text", &text);
    user.repo.commit("Add a text");
    let agent = r"cmd:cp text blob; printf '\346' >> blob";
    user.compare(&[agent, FIX], &[]).exits(0);
    let export = |file| user.dshx(&["export", "last", "a", file, "--json"]).json();

    assert_eq!(export("text")["content"], text);
    let blob = export("blob");
    let content = blob["content"].as_str().unwrap();
    let bytes = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, content).unwrap();
    assert_eq!(bytes, [text.as_bytes(), b"\xe6"].concat());
}
