use dsh_worktree::Error;

use crate::support::*;

const MESSAGE: &str = "Fix it\n\nDshx-Round: round\nDshx-Candidate: a";
const LINES: &str = "seq 20 > long";

#[test]
fn an_adoption_is_followed_through_rewritten_history() {
    let other_base = "git switch -qc other HEAD~; echo o > o; git add o; git commit -qm Other";
    for (rewrite, holder) in [
        ("git commit -q --allow-empty -m Later", Some("HEAD~")),
        ("git commit -q --amend -m Reworded", Some("HEAD")),
        (
            "for n in 1 2; do sed -i \"1s/.*/mine$n/\" long; git commit -qa --amend -m Mine; done",
            Some("HEAD"),
        ),
        (
            &format!(
                "{other_base}; git rebase -q other main; sed -i 1d long; git commit -qam Later"
            ),
            Some("HEAD~"),
        ),
        (
            "git reset -q --soft HEAD~; echo 21 >> long; git commit -qam Squashed",
            Some("HEAD"),
        ),
        ("git switch -qc other HEAD~", Some("main")),
        ("git reset -q --hard HEAD~", None),
        (
            "git commit -q --amend -m X; git reset -q --hard HEAD~",
            None,
        ),
        (
            "git reset -q --hard HEAD~; echo x > x; git add x; git commit -qm Fix",
            None,
        ),
        ("git revert --no-edit HEAD", None),
        (
            "git revert --no-edit HEAD; git revert --no-edit HEAD",
            Some("HEAD"),
        ),
    ] {
        let project = Project::new(LINES);
        let capture = project.capture("sed -i '1s/.*/agent/' long").commit;
        let workspace = project.workspace();
        let commit = workspace.adopt(ID, &capture, MESSAGE).unwrap().commit;

        project.sh(rewrite);

        let expected = holder.map(|rev| workspace.resolve(rev).unwrap());
        let found = workspace.follow(&commit, None).unwrap();
        assert_eq!(found, expected, "{rewrite}");
    }
}

#[test]
fn a_change_that_head_has_makes_no_empty_commit() {
    let project = Project::new("");
    let capture = project.capture("echo x > a.txt");
    project.sh("echo x > a.txt; git commit -qam Mine");
    let before = project.state();

    assert!(matches!(project.adopt(&capture), Err(Error::AlreadyInHead)));
    assert_eq!(project.state(), before);
}

#[test]
fn commits_of_the_base_are_missing_only_if_head_lacks_their_changes() {
    let moved_on = "git switch -q main; echo m > m; git add m; git commit -qm Main";
    for (meanwhile, missing) in [
        ("git switch -q main", &["Two", "One"][..]),
        (&format!("{moved_on}; git cherry-pick side~"), &["Two"]),
        ("git commit -q --allow-empty -m Later", &[]),
        ("echo other > two; git commit -qa --amend -m Other", &[]),
        (&format!("{moved_on}; git rebase -q main side"), &[]),
        (
            &format!("{moved_on}; git merge -q --squash side; git commit -qm Both"),
            &[],
        ),
    ] {
        let project = Project::new("");
        project.sh("git switch -qc side; echo 1 > one; git add .; git commit -qm One");
        project.sh("echo 2 > two; git add .; git commit -qm Two");
        let capture = project.capture("echo x > a.txt").commit;

        project.sh(meanwhile);

        let found = project.workspace().missing_commits(ID, &capture).unwrap();
        let subjects: Vec<_> = found.iter().flat_map(|it| it.split(' ').nth(1)).collect();
        assert_eq!(subjects, missing, "{meanwhile}");
    }
}
