use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use dsh_evidence::{EventKind, Home, session};
use dshx_testkit::web::kills::{self, Job, Victim};
use dshx_testkit::{is_running, signal, wait_until};
use serde_json::json;

use super::harness::{DSHX, Harness};

/// Copies DSH's logs when dshx first runs git. DSH runs git too.
const SPYING_GIT: &str = r#"#!/bin/sh
[ "$(ps -o comm= -p $PPID)" = dshx ] && mkdir ~/seen 2>/dev/null && cp -r ~/.dsh/sessions ~/seen
PATH=${PATH#*:} exec git "$@"
"#;

#[test]
fn a_killed_sidecar_restarts_without_failing_the_turn_and_ends_with_dsh() {
    let dsh = Harness::new(json!({ "m1": [{ "hold": "kill", "text": "Done." }] }));
    let mut sdk = dsh.sdk("m1");
    sdk.start("s", "Hello");
    dsh.model.nth_request(0);
    let first = sdk.sidecar().expect("a sidecar");

    signal(first, "KILL");
    dsh.model.release("kill");
    sdk.request("session/wait", json!({ "sessionId": "s" }));

    let end = sdk
        .rows
        .iter()
        .find(|row| row["event"]["type"] == "turn/end")
        .unwrap();
    assert_eq!(end["event"]["data"]["reason"]["kind"], "completed");
    let second = wait_until("a new sidecar", || {
        sdk.sidecar().filter(|&pid| pid != first)
    });
    drop(sdk);
    wait_until("the sidecar to end", || (!is_running(second)).then_some(()));
}

#[test]
fn kills_in_a_round_an_adoption_and_an_undo_lose_nothing() {
    let kills = [
        (Victim::Sidecar, Job::Round),
        (Victim::Sidecar, Job::Adoption),
        (Victim::Sidecar, Job::Undo),
        (Victim::Dsh, Job::Adoption),
    ];
    kills::inject(DSHX.as_ref(), 1, &kills);
}

/// A round's cards hang on its message, so a killed DSH must not lose the one and keep the other.
#[test]
fn a_message_is_on_disk_before_its_round_starts() {
    let mut dsh = Harness::new(json!({ "m1": [{ "text": "Done." }], "m2": [{ "text": "Done." }] }));
    let spy = dsh.repo.beside("spy");
    fs::create_dir(&spy).unwrap();
    fs::write(spy.join("git"), SPYING_GIT).unwrap();
    fs::set_permissions(spy.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(DSHX, spy.join("dshx")).unwrap();
    dsh.put_on_path(&spy);
    let mut web = dsh.web();
    // DSH saves a first message anyway, for its title.
    web.step("driver", "send", json!({ "text": "Hello" }));
    web.step("driver", "see", json!({ "text": "Done." }));
    web.step("kills", "switchOn", json!({}));
    let seen = dsh.home.path().join("seen");
    let _ = fs::remove_dir_all(&seen);

    web.step("driver", "send", json!({ "text": "Keep these words" }));
    web.step("driver", "see", json!({ "text": "Only an adopted result" }));

    let (seen, mut prompts) = (Home::at(seen), Vec::new());
    for listed in session::list(&seen, &Default::default()).unwrap().sessions {
        let log = session::resolve(&listed.header.id, &seen).unwrap();
        log.events(|event| {
            if let EventKind::Prompt(text) = event.kind {
                prompts.push(text);
            }
        })
        .unwrap();
    }
    assert_eq!(prompts, ["Hello", "Keep these words"]);
}
