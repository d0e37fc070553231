use dshx_testkit::web::kills::{self, Job, Victim};
use dshx_testkit::{is_running, signal, wait_until};
use serde_json::json;

use super::harness::{DSHX, Harness};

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
