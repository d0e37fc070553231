//! Scenarios that share one start.

use std::panic::catch_unwind;

use dshx_testkit::{Scenarios, scratch};

#[test]
fn a_failure_costs_only_its_scenario_and_those_that_need_it() {
    let folder = scratch();
    let file = folder.path().join("group.json");
    Scenarios::played(&file, |scenarios| {
        scenarios.run("breaks", &[], || panic!("no such {}", file.display()));
        scenarios.run("follows", &["breaks"], || {});
        scenarios.run("apart", &[], || {});
    });

    let saved = Scenarios::played(&file, |_| panic!("the group was played twice"));

    assert!(saved.outcome("breaks").unwrap_err().starts_with("no such"));
    assert!(saved.outcome("follows").unwrap_err().contains("`breaks`"));
    assert_eq!(saved.outcome("apart"), Ok(()));
}

#[test]
fn a_start_that_fails_is_not_repeated_and_passes_nothing() {
    let folder = scratch();
    let file = folder.path().join("group.json");
    assert!(catch_unwind(|| Scenarios::played(&file, |_| panic!("no DSH"))).is_err());

    let saved = Scenarios::played(&file, |_| panic!("the start was repeated"));

    assert!(saved.outcome("any").is_err());
}

#[test]
fn a_pass_of_an_earlier_run_does_not_count() {
    let folder = scratch();
    let file = folder.path().join("group.json");
    let earlier = r#"{"file": "", "run_id": "earlier", "outcomes": {"one": {"Ok": null}}}"#;
    std::fs::write(&file, earlier).unwrap();

    assert!(Scenarios::played(&file, |_| {}).outcome("one").is_err());
}
