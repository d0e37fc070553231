//! Frozen samples of format 1, which every later release must read.

use dsh_consult::auto::Session;
use dsh_consult::budget::{BudgetError, Cap, Ledger};
use dsh_consult::history::ConsultHistory;
use serde_json::json;

use crate::support::Bench;

const PAST: &str = r#"{"version":1,"data":{"id":"0123456789","timeMs":1798220000000,"workspace":"/w","session":null,"question":"Ready?",
"result":{"ok":true,"role":"reviewer","answer":"Verdict: revise","envelope":{"kind":"reviewer","verdict":"revise","summary":"No.",
"findings":[{"severity":"high","location":"a:1","evidence":"e","impact":"i","minimal_action":"m","located":"no-such-file"}],
"checked_scope":[],"unknowns":[]},"meta":{"id":"0123456789","source":"tool","agent":"claude","usedFallback":false,"numTurns":2,
"durationMs":900,"tokens":{"input":200,"output":40},"costUsd":0.25,"envelopeStatus":"ok","envelopeKind":"reviewer","packetOverflow":[],
"containment":{"readsWorkspaceOnly":true,"writesNothing":true,"runsNoHooks":true},"warnings":[]}}}}"#;

#[test]
fn format_1_is_read_and_a_newer_one_is_refused_by_name() {
    let bench = Bench::new(json!({}));
    let write = |path: &str, content: &str| {
        bench
            .user
            .write(format!("dshx/consult/{path}.json"), content)
    };
    write("history/1798220000000-0123456789", PAST);
    write("history/1798220000001-aaaaaaaaaa", r#"{"version":2}"#);
    write(
        "budgets/s1",
        r#"{"version":1,"data":{"reviewer":{"calls":2,"usd":0.5}}}"#,
    );
    write(
        "sessions/s1",
        r#"{"version":1,"data":{"ticks":["reviewer"],"settled":"ab","reminded":null,"missed":1}}"#,
    );

    let listing = ConsultHistory::new(&bench.home()).list(10);
    assert_eq!((listing.count, listing.total_cost_usd), (1, Some(0.25)));
    assert!(
        listing.warnings[0].contains("format 2"),
        "{:?}",
        listing.warnings
    );
    let overview = Session::new(&bench.home(), &bench.settings, "s1")
        .overview()
        .unwrap();
    let reviewer = &overview.roles[1];
    assert_eq!(
        (reviewer.ticked, reviewer.calls, overview.missed),
        (true, 2, 1)
    );
}

#[test]
fn a_cap_holds_across_threads_and_money_stops_the_next_call() {
    let dir = dshx_testkit::scratch();
    let cap = Cap {
        calls: Some(3),
        usd: Some(1.0),
    };
    let reserve = || Ledger::new(dir.path()).reserve("../s", "reviewer", cap);
    let mut granted: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..12).map(|_| scope.spawn(reserve)).collect();
        threads
            .into_iter()
            .filter_map(|thread| thread.join().unwrap().ok())
            .collect()
    });
    assert_eq!(granted.len(), 3);
    granted.pop().unwrap().refund().unwrap();
    granted.pop().unwrap().settle(Some(1.5)).unwrap();
    assert!(matches!(reserve(), Err(BudgetError::Money { .. })));
}
