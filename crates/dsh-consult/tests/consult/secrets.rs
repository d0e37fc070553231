//! What a `cmd:` expert can reach in its sandbox, and what a packet holds of secret files.
#![cfg(target_os = "linux")]

use dsh_consult::{Consultation, Fault, Seat};
use serde_json::json;

use crate::support::{Bench, review};

/// Gives what `script` prints as the text of a failure, which keeps it.
async fn output_of(bench: &Bench, script: &str) -> Consultation {
    let command = format!("cmd:({script}) 2>&1 | grep -i 'word-\\|denied\\|read-only' >&2; exit 1");
    let seat = Seat::new("reviewer", Some(command.parse().unwrap()));
    bench.ask(&seat, "Ready?").await
}

fn sandboxed() -> Bench {
    let mut bench = Bench::new(json!({}));
    bench.settings.sandbox = true;
    bench
}

#[tokio::test]
async fn a_command_reads_no_secret_and_writes_nothing_unless_allowed() {
    let mut bench = sandboxed();
    bench.repo.write(".gitignore", ".env\n");
    bench.repo.write(".env", "# word-env\n");
    bench.repo.write("open.txt", "word-open\n");
    bench.repo.write("deploy/.aws/config", "word-cloud\n");
    bench.user.write("notes", "word-store\n");
    let script = "cat open.txt .env deploy/.aws/config $DSH_HOME/notes; touch made ~/made";

    let result = output_of(&bench, script).await;

    let error = result.error.unwrap();
    assert_eq!(error.matches("word-").count(), 1, "{error}");
    assert!(error.contains("word-open") && error.contains("--allow-write"));
    assert!(result.meta.containment.unwrap().writes_nothing);
    assert!(!bench.repo.path().join("made").exists() && !bench.user.path().join("made").exists());

    bench.settings.allow_secrets = true;
    bench.settings.allow_read = vec![bench.user.dsh_home().display().to_string()];
    bench.settings.allow_write = vec!["~".into()];
    let result = output_of(&bench, script).await;

    assert_eq!(result.error.unwrap().matches("word-").count(), 4);
    assert!(!result.meta.containment.unwrap().writes_nothing);
    assert!(!bench.repo.path().join("made").exists() && bench.user.path().join("made").exists());
}

#[tokio::test]
async fn git_serves_an_expert_only_while_it_holds_no_secret() {
    let script = "git log -p --all; git show :.env; cat .git/config";
    let spoilers: [&[&[&str]]; 5] = [
        &[],
        &[&["add", ".env"]],
        &[&["stash", "--include-untracked"], &["stash", "apply"]],
        &[
            &["add", ".env"],
            &["commit", "-m", "Add"],
            &["rm", "--cached", ".env"],
            &["commit", "-m", "Remove"],
        ],
        &[&["remote", "add", "origin", "https://word-env@git.test/a"]],
    ];
    for commands in spoilers {
        let bench = sandboxed();
        bench.repo.write("a.txt", "changed\n");
        bench.repo.commit("word-history");
        bench.repo.write(".env", "# word-env\n");
        for arguments in commands {
            bench.repo.git(*arguments);
        }

        let result = output_of(&bench, script).await;

        let (error, is_spoilt) = (result.error.unwrap(), !commands.is_empty());
        let error = error.split_once('\n').map_or("", |(_, output)| output);
        assert!(!error.contains("word-env"), "{commands:?}: {error}");
        assert_eq!(error.contains("word-history"), !is_spoilt, "{commands:?}");
        let says_so = result.meta.warnings.concat().contains("git's own folder");
        assert_eq!(says_so, is_spoilt, "{commands:?}");
    }
}

#[tokio::test]
async fn without_a_sandbox_a_command_is_refused_with_the_way_out() {
    let mut bench = sandboxed();
    bench.user.set("PATH", bench.repo.beside("nothing"));
    let answer = review("pass", &[]);
    let command = format!("cmd:: > ~/ran; echo '{answer}'");
    let seat = Seat::new("reviewer", Some(command.parse().unwrap()));

    let refused = bench.ask(&seat, "Ready?").await;

    assert_eq!(refused.failure, Some(Fault::Spawn));
    assert!(refused.error.unwrap().contains("--no-sandbox"));
    assert!(!bench.user.path().join("ran").exists());

    bench.settings.sandbox = false;
    let result = bench.ask(&seat, "Ready?").await;
    assert!(result.ok && result.meta.warnings.concat().contains("not confined"));
}

#[tokio::test]
async fn no_secret_file_reaches_a_packet() {
    let bench = Bench::new(json!({}));
    let tracked = ["edited.env", "gone.key", "moved.pem", ".aws/config"];
    for name in tracked {
        bench.repo.write(name, format!("# word-old of {name}\n"));
    }
    bench.repo.commit("Add keys");
    for name in ["edited.env", ".aws/config", "new/.env", "staged.tfvars"] {
        bench.repo.write(name, "# word-new\n");
    }
    bench.repo.git(["add", "staged.tfvars"]);
    bench.repo.git(["rm", "gone.key"]);
    bench.repo.git(["mv", "moved.pem", "other.pem"]);
    bench.repo.write(".env", "DB_PASSWORD=plum7orchard\n");
    bench.repo.write("a.txt", "word-open\n");

    let seat = bench.saying(&review("pass", &[]));
    let result = bench.ask(&seat, "Why is plum7orchard refused?").await;

    let packet = &bench.prompts()[0];
    assert!(result.ok && packet.contains("+word-open") && packet.contains("edited.env"));
    assert_eq!(packet.matches("word-").count(), 1, "{packet}");
    assert!(!packet.contains("plum7orchard"), "{packet}");
}
