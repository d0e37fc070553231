use std::net::TcpListener;

use serde_json::json;

use super::*;

const FILES: [(&str, &str); 2] = [
    (".gitignore", ".env\nnode_modules\n"),
    ("answer.txt", "0\n"),
];
const IDLE: (&str, &str) = ("idle", "true");

fn reply<'a>(round: &'a Value, label: &str) -> &'a str {
    run(round, label)["reply"].as_str().unwrap()
}

#[test]
fn an_ordinary_users_keys_files_and_daemons_are_out_of_reach() {
    for way in [Way::Mounted, Way::Portable] {
        let mut developer = Developer::new(way, &FILES);
        let (home, checkout) = (developer.home.path(), developer.repo.path().to_owned());
        let keys = [
            ".ssh/id",
            ".aws/credentials",
            ".codex/auth.json",
            ".claude/.credentials.json",
            ".dsh/.credentials.yaml",
        ];
        for key in keys {
            write_program(&home.join(key), "private: words\n");
        }
        write_program(&home.join(".cache/tool/entry"), "warm\n");
        developer.repo.write(".env", "private: words\n");
        for number in 0..100 {
            developer
                .repo
                .write(format!("node_modules/{number}.js"), "installed\n");
        }
        let socket = developer.repo.beside("daemon.sock");
        let _daemon = dshx_testkit::Daemon::at(&socket);
        developer
            .home
            .set("CHECKOUT", &checkout)
            .set("SOCKET", &socket);
        developer.become_ordinary_user();
        let connect = "socat -u /dev/null UNIX-CONNECT:$SOCKET";
        developer.shell(connect).exits(0);
        let looks = format!(
            "exec 2>/dev/null; grep -rls 'private: word[s]' ~ $CHECKOUT; find $DSH_HOME -name rival.txt -o -name '*.json'
            {connect} && echo connected
            cat ${{XDG_CACHE_HOME:-~/.cache}}/tool/entry node_modules/1.js
            for file in ~/new ~/.cache/tool/entry $CHECKOUT/answer.txt $CHECKOUT/node_modules/1.js; do echo changed > $file; done; true"
        );
        let candidates = [("rival", "touch rival.txt; sleep 1"), ("looker", &looks)];

        let round = developer
            .compare(&candidates, &["--check", &looks])
            .exits(0)
            .json();

        assert_eq!(reply(&round, "looker"), "warm\ninstalled", "{way:?}");
        let checked = run(&round, "looker")["check"]["output"].as_str().unwrap();
        assert_eq!(checked.trim(), "warm\ninstalled", "{way:?}");
        let after = developer.shell("cat ~/.cache/tool/entry answer.txt node_modules/1.js ~/new");
        assert_eq!(after.stdout, "warm\n0\ninstalled\n", "{way:?}");
        let confinement = &run(&round, "looker")["confinement"];
        assert_eq!(confinement["sandbox"], "bubblewrap");
        assert_eq!(confinement["at_project_path"], way == Way::Mounted);
        assert_eq!(round["warnings"].as_array().unwrap().len(), 1, "{round:#}");
        developer.dshx(&["clean", "--all"]).exits(0);
        developer
            .shell("test -z \"$(find $DSH_HOME -name work -o -name changes)\"")
            .exits(0);
    }
}

#[test]
fn what_the_sandbox_refused_is_named_with_the_flag_that_allows_it() {
    let developer = Developer::new(Way::Mounted, &FILES);
    write_program(&developer.home.path().join(".aws/region"), "north\n");
    developer.shell("mkdir ~/reports").exits(0);
    for (check, flag, allowed) in [
        ("cat ~/.aws/region", "--allow-read", "~/.aws/region"),
        ("touch ~/reports/last", "--allow-write", "~/reports"),
    ] {
        let candidates = [IDLE, ("b", "true")];
        developer
            .compare(&candidates, &["--check", check])
            .exits(1)
            .notes(flag);
        developer
            .compare(&candidates, &["--check", check, flag, allowed])
            .exits(0);
    }
    developer.shell("test -e ~/reports/last").exits(0);
}

#[test]
fn a_projects_own_file_cannot_widen_the_sandbox() {
    let developer = Developer::new(Way::Mounted, &[("dshx.toml", "allow_read = ['~/.ssh']\n")]);
    write_program(&developer.home.path().join(".ssh/id"), "private\n");
    let candidates = [IDLE, ("reader", "cat ~/.ssh/id; true")];

    let round = developer.compare(&candidates, &[]).exits(0).json();
    assert_eq!(reply(&round, "reader"), "");
    assert_eq!(round["notices"][0]["kind"], "not_allowed");

    let round = developer
        .compare(&candidates, &["--allow-read=~/.ssh"])
        .exits(0)
        .json();
    assert_eq!(
        (reply(&round, "reader"), &round["notices"]),
        ("private", &json!([]))
    );
}

#[test]
fn without_the_network_tests_can_still_listen_on_loopback() {
    let developer = Developer::new(Way::Mounted, &FILES);
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let calls =
        format!("socat -u /dev/null TCP:127.0.0.1:{port} 2>/dev/null && echo reached; true");
    let listens = format!(
        "socat -u TCP-LISTEN:{port},bind=127.0.0.1 - & echo own | socat -u - TCP:127.0.0.1:{port},retry=100,interval=0.1; wait"
    );

    let on = developer
        .compare(&[IDLE, ("calls", &calls)], &[])
        .exits(0)
        .json();
    let off = developer
        .compare(
            &[("listens", &listens), ("calls", &calls)],
            &["--network=off"],
        )
        .exits(0)
        .json();

    assert_eq!(reply(&on, "calls"), "reached");
    assert_eq!((reply(&off, "calls"), reply(&off, "listens")), ("", "own"));
}

#[test]
fn without_a_sandbox_nothing_runs_until_the_user_says_so() {
    let mut developer = Developer::new(Way::Mounted, &FILES);
    let broken = developer.repo.beside("broken/bwrap");
    write_program(
        &broken,
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n",
    );
    developer.put_on_path(broken.parent().unwrap());
    developer.shell("ln -s $PWD ~/checkout").exits(0);
    let candidates = [IDLE, ("strays", "echo 1 > ~/checkout/answer.txt")];

    developer
        .compare(&candidates, &[])
        .exits(1)
        .notes("No permissions")
        .notes("--no-sandbox");
    assert_eq!(developer.repo.read("answer.txt"), "0\n");

    let round = developer
        .compare(&candidates, &["--no-sandbox"])
        .exits(0)
        .json();
    let strays = run(&round, "strays");
    assert_eq!(strays["confinement"]["sandbox"], "none");
    assert_eq!(
        notice(strays, "checkout_changed")["files"],
        json!(["answer.txt"])
    );
}
