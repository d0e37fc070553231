//! Secrets reach neither a report nor the user's repository, and nothing else is masked.

use std::fs;

use serde_json::json;

use super::{CHECK, FIX, User, candidates, compare_args};
use crate::support::{Ran, command};

const SECRET: &str = "Fak3Pw99";
const COPIES: &str = "cmd:echo 42 > answer.txt; cp .env .env.example";

impl User {
    fn with_secret() -> Self {
        let user = Self::new();
        user.repo.write(".env", format!("DB_PASSWORD={SECRET}\n"));
        user
    }

    fn dshx_with(&self, (name, value): (&str, &str), args: &[&str]) -> Ran {
        let mut command = command(&self.home, self.repo.path(), args);
        command.env(name, value).output().unwrap().into()
    }

    fn subject(&self) -> String {
        self.repo.git(["log", "-1", "--format=%s"]).trim().into()
    }
}

#[test]
fn no_title_reply_or_commit_subject_shows_the_password_of_a_prompt() {
    let prompt = "Fix the checkout total. The test database is at postgres://app:Fak3Pw99@db.example.test/shop";
    let repeats = "cmd:echo 42 > answer.txt; sed 's/.*app:/I used /; s/@.*//'";
    let user = User::new();
    let trial = [
        "trial",
        "--pairs",
        "1",
        "--baseline",
        repeats,
        "--candidate",
        FIX,
    ];
    for verb in [&trial[..], &["compare", "-a", repeats, "-a", FIX]] {
        user.dshx(&[verb, &[prompt, "--check", CHECK]].concat())
            .exits(0);

        for format in ["json", "html", "md", "svg"] {
            let report = user.dshx(&["report", "last", "-o", format]).exits(0);
            assert!(!report.stdout.contains("Fak3"), "{report:?}");
        }
    }
    user.dshx(&["report", "last", "-o", "json"])
        .prints("I used [REDACTED:known_secret]");
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(
        user.subject(),
        "Fix the checkout total. The test database is at postgres://…@db.example…"
    );
}

#[test]
fn a_password_that_is_a_word_damages_no_subject_file_name_or_route() {
    let (user, variable) = (User::new(), ("PGPASSWORD", "postgres"));
    let writes = r#"cmd:echo 'app.get("/home/settings")' > postgres.js"#;
    let args = ["compare", "Fix the postgres pool", "-a", writes, "-a", FIX];
    user.dshx_with(variable, &args).exits(0);

    user.dshx_with(variable, &["report", "last", "-o", "json"])
        .prints(r#""path": "postgres.js""#)
        .prints(r#"+app.get(\"/home/settings\")"#);
    user.dshx_with(variable, &["adopt", "last", "a"]).exits(0);
    assert_eq!(user.subject(), "Fix the postgres pool");
}

#[test]
fn old_values_stay_masked_and_are_not_stored() {
    let user = User::with_secret();
    let writes = "cmd:cut -d= -f2 .env > bare; echo $SHOP_TOKEN >> bare";
    let args = compare_args(&[writes, FIX], &["--copy", ".env"]);
    user.dshx_with(("SHOP_TOKEN", "t0ken-of-then"), &args)
        .exits(0);
    user.repo.write(".env", "DB_PASSWORD=an0therValue\n");

    user.dshx(&["diff", "last", "a"])
        .prints("+[REDACTED:known_secret]\n+[REDACTED:known_secret]\n");
    user.dshx(&["adopt", "last", "a"]).exits(1).notes("bare");
    let stored = user.stored();
    assert!(!stored.contains(SECRET) && !stored.contains("t0ken-of-then"));
}

#[test]
fn a_capture_with_a_secret_is_flagged_and_adopted_only_when_told() {
    let user = User::with_secret();
    let head = user.repo.head();
    let large = "cmd:(head -c 3000000 /dev/zero; cat .env) > dump.bin";

    let round = user.compare(&[COPIES, large, FIX], &["--copy", ".env"]);

    let flag = |file| json!([{"kind": "holds_secret", "files": [file]}]);
    assert_eq!(
        candidates(&round.exits(0).json(), "/notices"),
        [flag(".env.example"), flag("dump.bin"), json!([])]
    );
    let warning = "secrets, in .env.example";
    user.dshx(&["show", "last"]).prints(warning);
    user.dshx(&["diff", "last", "a"]).notes(warning);
    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes(warning)
        .notes("--allow-secrets");
    assert_eq!((user.repo.head(), user.status()), (head, String::new()));

    user.dshx(&["adopt", "last", "a", "--allow-secrets"])
        .exits(0);
    let committed = user.repo.git(["show", "HEAD:.env.example"]);
    assert_eq!(committed.trim(), "DB_PASSWORD=Fak3Pw99");

    // The repository has the value now, so another copy of it tells nothing new.
    user.compare(&["cmd:cp .env again", FIX], &["--copy", ".env"])
        .exits(0);
    user.dshx(&["adopt", "last", "a"]).exits(0);
}

#[test]
fn adopt_best_commits_no_secret() {
    let user = User::with_secret();
    let flags = ["--copy", ".env", "--check", CHECK, "--adopt-best"];
    user.compare(&[COPIES, COPIES], &flags)
        .exits(1)
        .notes("--allow-secrets");

    let round = user.compare(&[COPIES, FIX], &flags).exits(0).json();
    assert_eq!(round["adoption"]["label"], "b");
}

#[test]
fn a_secret_that_the_user_pasted_into_uncommitted_work_is_masked_and_not_committed() {
    let user = User::with_secret();
    user.repo.write("scratch.py", user.repo.read(".env"));
    let before = user.subject();
    let quotes = "cmd:echo 42 > answer.txt; cat scratch.py";

    user.dshx(&[
        "compare",
        "Answer",
        "-a",
        quotes,
        "-a",
        FIX,
        "--check",
        CHECK,
        "--dirty",
        "--adopt-best",
    ])
    .exits(1)
    .notes("one of your secrets, in scratch.py");

    assert_eq!(user.subject(), before);
    user.dshx(&["show", "last", "a"])
        .prints("[REDACTED:known_secret]");
    user.dshx(&["adopt", "last", "a", "--allow-secrets"])
        .exits(0);
}

#[test]
fn a_secret_put_into_a_kept_tree_is_refused_too() {
    let user = User::with_secret();
    let round = user.compare(&[FIX, FIX], &["--copy", ".env", "--keep"]);
    let round = round.exits(0).json();
    let tree = round["candidates"][0]["tree"].as_str().unwrap();
    fs::write(format!("{tree}/notes.txt"), SECRET).unwrap();

    user.dshx(&["adopt", "last", "a"])
        .exits(1)
        .notes("secrets, in notes.txt");
}

#[test]
fn uncommitted_work_is_taken_without_likely_secrets_or_not_at_all() {
    let user = User::new();
    user.repo.write(".env.local", "DB_PASSWORD=Fak3Pw99\n");
    user.repo.write("draft.txt", "mine\n");
    let reads = "cmd:cat draft.txt .env.local 2>/dev/null; echo 42 > answer.txt";
    let reply = |ran: Ran| candidates(&ran.exits(0).json(), "/reply").remove(0);

    user.compare(&[reads, FIX], &[])
        .exits(1)
        .notes("--base HEAD to start from the last commit");
    let ran = user.compare(&[reads, FIX], &["--base", "HEAD"]);
    assert_eq!(reply(ran.notes("lacks your uncommitted work")), "");
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.status().trim(), "?? .env.local\n?? draft.txt");
    user.dshx(&["undo"]).exits(0);

    let trial = [
        "trial",
        "Go",
        "--pairs",
        "1",
        "--baseline",
        reads,
        "--candidate",
        FIX,
    ];
    user.dshx(&trial).exits(0).notes(".env.local");
    assert!(!user.stored().contains(SECRET));

    let ran = user.compare(&[reads, FIX], &["--dirty"]);
    assert_eq!(reply(ran.notes(".env.local")), "mine");
    user.dshx(&["adopt", "last", "a"]).exits(0);
    assert_eq!(user.status().trim(), "?? .env.local");
}
