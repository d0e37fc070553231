use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Duration;

use dsh_agent::CancellationToken;
use dsh_agent::process::{Ending, Output, Process};
use dshx_testkit::{is_running, scratch, wait_until};

use crate::support::pids;

/// Leaves a plain child, one in a session of its own, and one that ignores SIGTERM.
const FAMILY: &str = r#"
    sh -c 'echo $$ >> pids; exec sleep 600' &
    python3 -c 'import os, time; os.setsid(); print(os.getpid(), flush=True); time.sleep(600)' >> pids &
    sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600' &
"#;

async fn run(process: Process) -> Output {
    process.run(&CancellationToken::new()).await.unwrap()
}

#[tokio::test]
async fn input_larger_than_a_pipe_arrives_and_need_not_be_read() {
    let input = vec![b'x'; 1 << 20];
    let counted = run(Process::shell("wc -c").stdin(input.clone())).await;
    assert_eq!(counted.stdout.text().trim(), "1048576");
    assert!(run(Process::shell("true").stdin(input)).await.succeeded());
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn a_hidden_path_that_goes_as_the_sandbox_starts_does_not_fail_the_command() {
    use dsh_agent::sandbox::{Backend, Sandbox};
    use std::os::unix::fs::PermissionsExt;

    let folder = scratch();
    let [program, passing, starts] =
        ["bwrap", "passing", "starts"].map(|it| folder.path().join(it));
    let late = format!("#!/bin/sh\nrm -f {passing:?}; echo >> {starts:?}; exec bwrap \"$@\"");
    std::fs::write(&program, late).unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(&passing, "").unwrap();
    let mut sandbox = Sandbox::new(Backend::Bubblewrap {
        program,
        has_overlays: false,
    });
    sandbox.hide(&passing);
    let count_starts = || std::fs::read(&starts).unwrap().len();

    let echo = Process::shell("cat").stdin("the prompt").interleaved();
    let echoed = run(echo.confined(&sandbox)).await;
    assert_eq!((&*echoed.stdout.text(), count_starts()), ("the prompt", 2));

    let lookalike = Process::shell("echo 'bwrap: no' >&2; exit 1");
    assert!(!run(lookalike.confined(&sandbox)).await.succeeded());
    assert_eq!(count_starts(), 3);
}

#[tokio::test]
async fn long_output_keeps_both_ends() {
    let script = "echo first; head -c 20000000 /dev/zero; echo last";
    let output = run(Process::shell(script).output_limit(12)).await;
    assert_eq!(
        output.stdout.text(),
        "first\n\n[… 19999999 bytes omitted …]\n\0last\n"
    );
}

#[tokio::test]
async fn interleaved_output_keeps_its_order() {
    let output = run(Process::shell("echo 1; echo 2 >&2; echo 3").interleaved()).await;
    assert_eq!(output.stdout.text(), "1\n2\n3\n");
}

#[tokio::test]
async fn an_endless_writer_times_out() {
    let output = run(Process::new("yes").timeout(Duration::from_millis(100))).await;
    assert_eq!(output.ending, Ending::TimedOut);
    assert!(output.explain("y\n").starts_with("y\nIt was stopped after"));
}

#[tokio::test]
async fn the_reader_of_lines_can_stop_the_run_and_hears_its_last_words() {
    let mut lines = Vec::new();
    let process =
        Process::shell("trap 'echo bye; exit' TERM; echo ready; while :; do sleep 1; done");
    let on_line = |line: &[u8]| {
        lines.push(line.to_vec());
        ControlFlow::Break(())
    };
    let output = process
        .run_lines(&CancellationToken::new(), on_line)
        .await
        .unwrap();
    assert_eq!(output.ending, Ending::Stopped);
    assert_eq!(lines, [&b"ready"[..], b"bye"]);
}

#[tokio::test]
async fn a_missing_program_is_an_error() {
    let error = Process::new("dshx-no-such-program")
        .run(&CancellationToken::new())
        .await
        .unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::NotFound);
}

#[tokio::test]
async fn variables_that_tie_git_to_a_repository_are_cleared() {
    let path = std::env::var("PATH").unwrap();
    let environment = [
        ("PATH", path.as_str()),
        ("GIT_DIR", "/x"),
        ("GIT_INDEX_FILE", "/y"),
        ("GIT_AUTHOR_NAME", "kept"),
    ];
    let output =
        run(Process::shell("env | grep ^GIT_").environment(&environment.into_iter().collect()))
            .await;
    assert_eq!(output.stdout.text(), "GIT_AUTHOR_NAME=kept\n");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn stragglers_end_with_a_process_that_exits() {
    let folder = scratch();
    let script = format!("touch pids; {FAMILY} until [ $(wc -l < pids) = 3 ]; do sleep 0.1; done");
    assert!(
        run(Process::shell(script).cwd(folder.path()))
            .await
            .succeeded()
    );
    assert!(
        !pids(&folder.path().join("pids"), 3)
            .await
            .into_iter()
            .any(is_running)
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn cancel_ends_the_whole_tree() {
    let (folder, cancel) = (scratch(), CancellationToken::new());
    let unmarked = r#"env -i PATH="$PATH" setsid sh -c 'echo $$ >> pids; exec sleep 600' &"#;
    let process = Process::shell(format!("{FAMILY} {unmarked} wait")).cwd(folder.path());
    let (output, family) = tokio::join!(process.run(&cancel), async {
        let family = pids(&folder.path().join("pids"), 4).await;
        cancel.cancel();
        family
    });
    assert_eq!(output.unwrap().ending, Ending::Cancelled);
    assert!(!family.into_iter().any(is_running));
}

/// Starts this same test again, as the owner that gets killed.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_tree_ends_when_its_owner_is_killed() {
    if let Some(folder) = std::env::var_os("OWN_A_TREE_IN") {
        run(Process::shell(format!("{FAMILY} wait")).cwd(folder)).await;
        return;
    }
    let folder = scratch();
    let mut owner = Command::new(std::env::current_exe().unwrap())
        .arg("the_tree_ends_when_its_owner_is_killed")
        .env("OWN_A_TREE_IN", folder.path())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let family = pids(&folder.path().join("pids"), 3).await;
    assert!(family.iter().copied().all(is_running));

    owner.kill().unwrap();
    owner.wait().unwrap();

    wait_until("the tree to end", || {
        (!family.iter().copied().any(is_running)).then_some(())
    });
}
