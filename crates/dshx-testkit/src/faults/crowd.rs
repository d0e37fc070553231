//! Many commands at once, beside a user who does not wait for them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

use super::sidecar::Sidecar;
use super::world::World;

/// Any git command can find a lock taken for a moment; the user then types it again.
const RETRY: &str =
    "again() { for n in $(seq 200); do \"$@\" && return; sleep 0.05; done; return 1; }";
const OWN_WORK: &str =
    "git stash list; git ls-files -s staged edited; cat staged edited untracked .env";

pub(super) fn run(world: &mut World, rounds: usize, adoptions: usize) -> bool {
    let tag = world.random.u32(..);
    world.rehearsal = None;
    let world = &*world;
    let own_work = world.sh(OWN_WORK);
    let sidecar = &Sidecar::start(world);
    // Every other round and adoption is the sidecar's.
    let compare = |name: &str, number: usize, options: &[&str]| {
        let file = format!("{name}-{tag}-{number}");
        let round = match number % 2 {
            0 => compare(world, &file, options),
            _ => sidecar.compare(&file),
        };
        for candidate in round["candidates"].as_array().expect("candidates") {
            assert_eq!(candidate["outcome"], "completed", "{candidate}");
        }
        round["id"].as_str().expect("an id").to_owned()
    };
    let adopt = |number: usize, id: &str| match number % 2 {
        0 => world.dshx(&["adopt", id, "a"]),
        _ => {
            let decision = json!({ "kind": "adopt", "label": "a" });
            sidecar.result(sidecar.decide(&format!("ready-{tag}-{number}"), decision))
        }
    };
    // A round refuses uncommitted work unless it may commit it, so the user puts it away at first.
    world.sh("git stash -qu");
    let ready: Vec<_> = (0..adoptions)
        .map(|number| compare("ready", number, &[]))
        .collect();
    world.sh("git stash pop -q --index");

    let is_over = AtomicBool::new(false);
    let (results, laps) = thread::scope(|scope| {
        let user = scope.spawn(|| meddle(world, tag, &is_over));
        let adopting: Vec<_> = (ready.iter().enumerate())
            .map(|(number, id)| scope.spawn(move || adopt(number, id)))
            .collect();
        let comparing: Vec<_> = (0..rounds)
            .map(|number| scope.spawn(move || compare("busy", number, &["--dirty"])))
            .collect();
        let adopted: Vec<_> = adopting.into_iter().map(|thread| thread.join()).collect();
        let compared: Vec<_> = comparing.into_iter().map(|thread| thread.join()).collect();
        is_over.store(true, Ordering::Relaxed);
        (
            (adopted, compared),
            user.join().expect("the user's commands work"),
        )
    });

    world.sh("git gc -q --prune=now");
    for (number, adoption) in results.0.into_iter().enumerate() {
        adoption.expect("the adoption succeeds");
        let commit = &world.dshx(&["show", &ready[number]])["adoption"]["commit"];
        assert_ne!(world.sh(&format!("git branch --contains {commit}")), "");
        // A switch can leave the commit behind on the earlier branch, but never half of it.
        let file = format!("ready-{tag}-{number}");
        assert_eq!(world.sh(&format!("git show {commit}:{file}")), "a");
        world.sh(&format!(
            "if git merge-base --is-ancestor {commit} HEAD; then test -s {file}; git diff --exit-code HEAD -- {file}; fi"
        ));
    }
    assert_eq!(
        world.sh(&format!(
            "git log --branches --format=%s | grep -c '^Lap {tag}'"
        )),
        laps.to_string()
    );
    for (number, id) in results.1.into_iter().enumerate() {
        let (id, before) = (id.expect("the round succeeds"), world.state());
        for label in ["a", "b"] {
            world.dshx(&["adopt", &id, label]);
            assert_eq!(world.sh(&format!("cat busy-{tag}-{number}")), label);
            world.dshx(&["undo"]);
        }
        world.expect_state(&before);
    }
    assert_eq!(world.sh(OWN_WORK), own_work);
    world.check_health();
    true
}

/// A round in which each candidate writes its label to `file`.
fn compare(world: &World, file: &str, options: &[&str]) -> Value {
    let [a, b] = ["a", "b"].map(|label| format!("cmd:echo {label} > {file}"));
    world.dshx(&[&["compare", "Work", "-a", &a, "-a", &b], options].concat())
}

/// Commits, switches branch and collects garbage until the others are done. Returns the laps.
fn meddle(world: &World, tag: u32, is_over: &AtomicBool) -> usize {
    let mut laps = 0;
    while laps == 0 || !is_over.load(Ordering::Relaxed) {
        laps += 1;
        let file = format!("lap-{tag}-{laps}");
        // `gc --prune=now` can trip over any other writer, git included; it must only harm nothing.
        world.sh(&format!(
            "{RETRY}; echo {laps} > .git/{file}; mv .git/{file} .; again git add {file}; again git commit -qm 'Lap {tag}' {file}
            again git switch -qC {file}; git gc -q --prune=now || true"
        ));
    }
    laps
}
