//! Sessions as people have them: several prompts, a changed model, a follow-up that fails, a break.

use dsh_evidence::record::{FailureKind, Outcome};

use super::*;

const REFUSED: &str = r#"401 {"error":{"type":"authentication_error","message":"Bad key"}}"#;

fn start() -> Row {
    ("turn/start", json!({}))
}

fn prompt(text: &str) -> Row {
    let content = [json!({"type": "text", "text": text})];
    (
        "user/message",
        json!({"content": content, "source": {"kind": "user"}}),
    )
}

fn ask(model: &str) -> Row {
    let config = json!({"provider": "p", "model": model});
    ("request/header", json!({"header": {"config": config}}))
}

fn say(text: &str, tokens: u64) -> Row {
    let (kind, mut data) = reply(1, tokens);
    data["message"] = json!({"content": [{"type": "text", "text": text}]});
    (kind, data)
}

fn refusal() -> Row {
    let error = json!({"code": "AUTH", "message": REFUSED});
    (
        "turn/end",
        json!({"reason": {"kind": "error", "error": error}}),
    )
}

fn answered(text: &str, model: &str, tokens: u64) -> Vec<Row> {
    let reply = say(&format!("Did {text}"), tokens);
    vec![
        start(),
        prompt(text),
        step(1),
        ask(model),
        reply,
        turn_end("completed"),
    ]
}

#[test]
fn each_model_is_credited_with_its_own_part() {
    let rows = [
        answered("one", "small", 100),
        answered("two", "large", 20),
        answered("three", "small", 3),
        vec![start(), prompt("four"), step(1), ask("keyless"), refusal()],
    ];

    let session = load(json!({}), &rows.concat());

    let own = &session.summary.own;
    let shares = own
        .routes
        .iter()
        .map(|it| (&*it.route, it.replies, it.tokens));
    assert_eq!(
        shares.collect::<Vec<_>>(),
        [("p/small", 2, Some(103)), ("p/large", 1, Some(20))]
    );
    assert_eq!(own.route.as_deref(), Some("p/small"));
    assert_eq!(session.run.agent, "p/small + p/large");
    let prompts = session
        .prompts
        .iter()
        .map(|it| (&*it.text, it.route.as_deref().unwrap()));
    assert_eq!(
        prompts.collect::<Vec<_>>(),
        [
            ("one", "p/small"),
            ("two", "p/large"),
            ("three", "p/small"),
            ("four", "p/keyless")
        ]
    );
}

#[test]
fn a_follow_up_that_was_cut_off_leaves_a_finished_session_finished() {
    let follow_up = |end: Row| vec![start(), prompt("more"), step(1), say("Let m", 1), end];
    let done = || answered("one", "m", 5);
    let (completed, failed) = (Some(Outcome::Completed), Some(Outcome::Failed));
    for (rows, outcome, reply) in [
        (vec![done(), follow_up(refusal())], completed, "Did one"),
        (
            vec![done(), follow_up(turn_end("aborted"))],
            completed,
            "Did one",
        ),
        (
            vec![done(), follow_up(refusal()), follow_up(refusal())],
            completed,
            "Did one",
        ),
        (vec![follow_up(refusal()), done()], completed, "Did one"),
        // These say something of the work itself.
        (
            vec![done(), follow_up(turn_end("max-tokens"))],
            failed,
            "Let m",
        ),
        (vec![done(), vec![start(), prompt("more")]], None, "Did one"),
        (
            vec![done(), vec![start(), step(1), refusal()]],
            failed,
            "Did one",
        ),
        (
            vec![follow_up(refusal()), follow_up(refusal())],
            failed,
            "Let m",
        ),
    ] {
        let run = load(json!({}), &rows.concat()).run;
        assert_eq!((run.outcome, &*run.reply), (outcome, reply), "{rows:?}");
    }
}

#[test]
fn a_refusal_is_told_at_its_prompt_in_the_providers_own_sentence() {
    let rows = [
        answered("one", "m", 5),
        vec![start(), prompt("more"), refusal()],
    ];

    let session = load(json!({}), &rows.concat());

    assert_eq!(session.prompts[0].failure, None);
    let failure = session.prompts[1].failure.as_ref().unwrap();
    assert_eq!(
        (failure.kind, &*failure.message),
        (FailureKind::Auth, "401 Bad key")
    );
    assert_eq!(session.summary.own.error.as_deref(), Some("401 Bad key"));
}

#[test]
fn the_timeline_keeps_a_wait_inside_a_turn_and_drops_one_between_turns() {
    let timed = [
        (1_000, start()),
        (1_000, step(1)),
        (2_000, say("", 1)),
        // Half a minute passes before the call, as when a hook asks the user.
        (32_000, call("bash")),
        (33_000, answer("ok")),
        (33_000, turn_end("completed")),
        (33_500, start()),
        (33_500, step(1)),
        (34_000, say("", 1)),
        (34_000, turn_end("completed")),
        (900_000, start()),
        (900_000, step(1)),
        (902_000, say("", 1)),
        (902_000, turn_end("completed")),
    ];
    let rows: Vec<_> = (0..)
        .zip(timed)
        .map(|(seq, (time, row))| at(seq, time, row))
        .collect();

    let run = load(json!({}), &rows).run;

    let spans = run
        .timeline
        .iter()
        .map(|span| [span.start_ms, span.end_ms.unwrap()]);
    assert_eq!(
        spans.collect::<Vec<_>>(),
        [
            [0, 1_000],
            [31_000, 32_000],
            [32_000, 32_500],
            [32_500, 34_500]
        ]
    );
    assert_eq!(run.metrics.wall_ms, Some(34_500));
}

#[test]
fn changes_are_unknown_where_a_command_may_have_made_them() {
    for (tool, is_unknown) in [("bash", true), ("mcp__fs__move", true), ("grep", false)] {
        let changes = load(json!({}), &[call(tool), answer("ok")]).run.changes;
        assert_eq!(changes.is_unknown(), is_unknown, "{tool}");
    }
}
