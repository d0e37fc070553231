//! Turns, cross-tests and the kinds of adoption.

use crate::Language;

sentences! {
    only_candidate(label, result) "{label} is the only candidate{result}." "{label} 是唯一的候选{result}。";
    sole_passed(name) "{name} passed the check" "{name} 通过了检查";

    column_turn() "turn" "步";
    column_who() "who" "执行者";
    column_request() "request" "请求";
    column_result() "result" "结果";
    by_hand() "edited by hand" "手动修改";
    first_request() "the round’s request" "本轮的请求";
    turn_stands(name) "{name} (its result)" "{name}（当前结果）";
    turn_at_work() "at work" "进行中";
    turn_unchecked() "not checked" "未检查";
    turn_count(number) "{number} turns" "{number} 步";
    recheck_checks_edits() "To check the edits:" "检查这些改动：";
    resume_runs_again() "To run again those that could not work:" "重新运行未能正常工作的候选：";

    cross_testing() "Running the new tests of those that tie on each other's work." "正在用并列候选新增的测试互相检验。";
    cross_caption()
        "Each one’s new tests, run on the base and on its rivals. A test counts if it fails on the base and passes on its author."
        "各候选新增的测试在基线和对手上的运行结果。只有在基线上失败、在作者那里通过的测试才算数。";
    cross_tests_of(label) "tests of {label}" "{label} 的测试";
    cross_on(label) "on {label}" "在 {label} 上";
    cross_on_base() "on the base" "在基线上";
    cross_own() "its own" "它自己的";
    cross_pass() "pass" "通过";
    cross_fail() "fail" "失败";
    cross_time_out() "time out" "超时";
    cross_pass_on_base() "pass, so do not count" "通过，因此不算数";
    cross_cannot_run() "cannot run" "无法运行";
    cross_skipped() "not run" "未运行";
    cross_left_out(names)
        "left out, as tied to their author’s own code: {names}" "因依赖作者自己的代码而略去：{names}";

    adopted_onto(label, commit, branch, repository)
        "Adopted {label} as {commit} on the branch {branch} in {repository}. Your checkout is unchanged."
        "已采纳 {label}，在 {repository} 的分支 {branch} 上提交为 {commit}。你的工作区没有变化。";
    adopted_uncommitted(label, branch, repository)
        "Adopted {label} into your files on {branch} in {repository}, without a commit."
        "已把 {label} 采纳到 {repository} 的 {branch} 的文件中，没有提交。";
    reply_kept(label)
        "Kept the reply of {label} for `dshx compare --continue`. It changed nothing, so there is no commit."
        "已为 `dshx compare --continue` 保留 {label} 的回复。它没有改动，因此没有提交。";
    binary_file() "binary" "二进制";
    only_files(paths) "Only these files: {paths}" "仅包含这些文件：{paths}";
    was_adopted_onto(name, commit, branch)
        "{name} was adopted as commit {commit} on {branch}." "已采纳 {name}，在 {branch} 上提交为 {commit}。";
    was_adopted_uncommitted(name) "{name} was adopted without a commit." "已采纳 {name}，没有提交。";
    reply_was_kept(name) "The reply of {name} was kept; it changed nothing." "已保留 {name} 的回复；它没有改动。";
}
