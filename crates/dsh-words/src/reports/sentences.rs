//! Sentences with a place for names and figures.

use crate::Language;

sentences! {
    list(first, rest) "{first}, {rest}" "{first}，{rest}";
    and_more(items, more) "{items}, and {more} more" "{items}，另有 {more} 项";
    and(first, second) "{first} and {second}" "{first} 与 {second}";
    about(subject, text) "{subject}: {text}" "{subject}：{text}";
    candidate_named(label) "Candidate {label}" "候选 {label}";
    session_named(label) "Session {label}" "会话 {label}";

    still_running() "This round is still running" "本轮对比仍在进行";
    none_completed() "No candidate completed" "没有候选完成任务";
    none_passed() "No candidate passed the check" "没有候选通过检查";
    only_passed(name) "Only {name} passed the check" "只有 {name} 通过了检查";
    none_checked() "The check did not run, so nobody is ranked" "检查未能运行，因此不排名";
    check_did_not_run() "The check did not run" "检查未能运行";
    not_ended() "The round did not reach its end" "本轮对比没有进行到最后";
    so_nobody_ranked(cause) "{cause}, so nobody is ranked." "{cause}，因此不排名。";
    first_by_rule(label, result, rule)
        "{label} ranks first{result}. The rule that decided: {rule}."
        "{label} 排名第一{result}。起决定作用的规则：{rule}。";
    first_by_unknown_rule(label, result)
        "{label} ranks first{result}. An earlier dshx ranked it, and did not record by which rule."
        "{label} 排名第一{result}。本轮由较早版本的 dshx 排名，未记录起决定作用的规则。";
    tie_by_rule(labels, result, rule)
        "{labels} tie for first place{result}. The rule that put them ahead of the rest: {rule}."
        "{labels} 并列第一{result}。使它们领先其余候选的规则：{rule}。";
    tie_of_all(labels, result)
        "{labels} tie for first place{result}. No rule sets them apart."
        "{labels} 并列第一{result}，没有任何规则能区分它们。";
    caution_unchecked()
        "No check tested this work, so the ranks do not say who is right. Read the changes."
        "这些结果未经检查，排名不能说明谁对谁错。请查看改动。";
    caution_unclean()
        "Nobody has a clean pass. Read the changes before you adopt them."
        "没有候选完全通过检查。采纳前请先查看改动。";
    only_clean(name) "Only {name} has a clean pass" "只有 {name} 完全通过了检查";
    none_clean(name) "No clean pass; {name} ranks first" "没有候选完全通过；{name} 排名第一";
    none_clean_tie(names) "No clean pass; {names} tie for first place" "没有候选完全通过；{names} 并列第一";
    several_tie(passed, all, names)
        "{passed} of {all} passed the check; {names} tie"
        "{all} 个候选中有 {passed} 个通过检查，{names} 并列第一";
    nobody_ranked() "Nobody is ranked." "所有候选都不排名。";
    all_tie() "All tie: no rule sets them apart." "全部并列：没有任何规则能区分它们。";
    decided_by(label, rule)
        "The rule that put {label} first: {rule}."
        "使 {label} 排名第一的规则：{rule}。";
    ranked_earlier()
        "An earlier dshx ranked this round, and did not record the rule that decided."
        "本轮由较早版本的 dshx 排名，未记录起决定作用的规则。";
    tied_rank(rank) "#{rank} · tie" "#{rank} · 并列";
    tests_passed(number) "{number} passed" "{number} 个通过";
    tests_failed(number) "{number} failed" "{number} 个失败";
    tests_skipped(number) "{number} skipped" "{number} 个跳过";
    tests(counts) "Tests: {counts}" "测试：{counts}";
    failing(names) "Failing: {names}" "失败的测试：{names}";
    needed(files) "Needed {files}" "依赖 {files}";
    notes_elsewhere(notes) "The full report has {notes}." "完整报告中另有 {notes}。";
    several_passed(passed, all, name)
        "{passed} of {all} passed the check; {name} ranks first"
        "{all} 个候选中有 {passed} 个通过检查，{name} 排名第一";
    unchecked(completed, all)
        "{completed} of {all} completed; no check says who is right"
        "{all} 个候选中有 {completed} 个完成；未设检查，无法判断对错";
    leader_work(name, files, lines, time)
        "{name} changed {files} ({lines}) in {time}."
        "{name} 用时 {time}，改动了 {files}（{lines}）。";
    edited_protected(name, paths)
        "{name} changed existing tests, runner settings or protected files: {paths}."
        "{name} 改动了现有的测试、运行配置或受保护文件：{paths}。";
    may_be_right(name)
        "{name} needs its own tests or settings, which may be right if the task changes behaviour."
        "{name} 依赖自己改过的测试或配置；如果任务本就要改变行为，这可能是对的。";
    base_fails() "The check fails on the untouched base." "未改动的基线无法通过检查。";
    base_fails_with(counts)
        "The check fails on the untouched base: {counts}."
        "未改动的基线无法通过检查：{counts}。";
    base_passes()
        "The check already passes on the untouched base, so passing it proves little."
        "未改动的基线本来就能通过检查，因此通过检查说明不了太多。";
    was_adopted(name, commit) "{name} was adopted as commit {commit}." "已采纳 {name}，提交为 {commit}。";
    one_run_each()
        "Each ran once; another run may turn out differently."
        "每一方只运行了一次，再次运行结果可能不同。";
    opinion_of(judge)
        "{judge} saw the diffs without their labels. This is an opinion, not a measurement."
        "{judge} 在看不到标签的情况下阅读了差异。这是意见，不是测量结果。";

    sessions_differ(name, differences, other)
        "{name} took {differences} than {other}"
        "与 {other} 相比，{name} {differences}";
    both(first, second) "{first} and {second}" "{first}，{second}";
    less_time(share) "{share} less time" "耗时少 {share}";
    more_time(share) "{share} more time" "耗时多 {share}";
    fewer_tokens(share) "{share} fewer tokens" "Token 少 {share}";
    more_tokens(share) "{share} more tokens" "Token 多 {share}";
    sessions_alike() "Nothing measured sets the two sessions apart" "测得的数据无法区分这两个会话";
    only_completed(name) "Only {name} ran to its end" "只有 {name} 正常结束";
    neither_completed() "Neither session ran to its end" "两个会话都没有正常结束";
    sessions_unchecked()
        "Recorded sessions have no check, so these figures do not say whose work is right."
        "已记录的会话没有检查，这些数据无法说明谁做得对。";
    prompts_differ()
        "The two sessions began with different prompts."
        "两个会话的起始提示词不同。";
    start_failed()
        "One side could not run, so the figures compare nothing."
        "有一方无法运行，这些数据没有可比性。";
    imported(tool) "Imported from {tool}." "导入自 {tool}。";
    imported_pairs()
        "That format keeps the runs of the first pair only, and of later pairs their outcomes and differences."
        "该格式只保留第一对的运行详情，其余各对仅有结果和差值。";

    trial_invalid(pairs)
        "This trial is invalid: an agent could not run in {pairs}"
        "本次试验无效：有 {pairs}的智能体无法运行";
    invalid_advice(id)
        "Those pairs enter no figure. `dshx resume {id}` runs them again."
        "这些配对不计入任何数据。可用 `dshx resume {id}` 补齐。";
    trial_partial(done, planned)
        "{done} of {planned} planned pairs are finished."
        "计划 {planned} 对，已完成 {done} 对。";
    unfinished_runs(runs)
        "{runs} did not finish. Those count as failed checks, and their pairs enter no mean."
        "有 {runs}未能完成：计为检查未通过，所在配对不计入均值。";
    protected_runs(name, runs)
        "{name} changed existing tests, runner settings or protected files in {runs}."
        "{name} 在 {runs}中改动了现有的测试、运行配置或受保护文件。";
    unclean_runs(name, runs)
        "{name} passed in part, or with too few tests, in {runs}. Only a clean pass counts as a pass."
        "{name} 有 {runs}只是部分通过，或运行的测试太少。只有完全通过才计为通过。";
    in_pair(label, number) "{label}, in pair {number}" "{label}（第 {number} 对）";
    in_pairs(label, pairs, number) "{label}, in {pairs}, such as pair {number}" "{label}（共 {pairs}，如第 {number} 对）";
    gate_failed(condition) "The gate “{condition}” failed the trial." "门槛“{condition}”已触发，试验不通过。";
    gate_held(condition) "The gate “{condition}” was not tripped." "门槛“{condition}”未触发。";
    only_shard(shard)
        "This is only shard {shard}; `dshx merge` gives the result of the whole trial."
        "这只是分片 {shard}；`dshx merge` 会给出整个试验的结果。";
    with_uncommitted_work(commit) "{commit}, with uncommitted work" "{commit}，含未提交的改动";
    shard(shard) "shard {shard}" "分片 {shard}";
    made_again(arm) "Earlier run of {arm}" "{arm} 此前的运行";
    trial_empty() "No pair is finished" "还没有完成任何一对";
    passes_more(name, passes, others, pairs)
        "{name} passed more often: {passes} against {others} in {pairs}"
        "{name} 通过次数更多：{pairs}中 {passes} 比 {others}";
    measure_lower(name, measure, share, pairs)
        "{measure} was {share} lower with {name} over {pairs}"
        "{pairs}中，{name} 的{measure}低 {share}";
    measure_higher(name, measure, share, pairs)
        "{measure} was {share} higher with {name} over {pairs}"
        "{pairs}中，{name} 的{measure}高 {share}";
    trial_unclear(pairs) "No clear difference in {pairs}" "{pairs}试验未显示出明确差异";
    passed_of(passes, pairs) "{passes} of {pairs} passed" "{pairs} 次中通过 {passes} 次";
    pass_counts(baseline, candidate, pairs)
        "The baseline passed {baseline} of {pairs}, the candidate {candidate}."
        "{pairs} 次中，对照组通过 {baseline} 次，实验组通过 {candidate} 次。";
    trial_unchecked()
        "There is no check, so the figures do not say whose work is right."
        "未设检查，这些数据无法说明谁做得对。";
    points(number) "{number} points" "{number} 个百分点";
    interval(low, high) "95% interval {low} to {high}" "95% 区间 {low} 至 {high}";
    median(value) "median {value}" "中位数 {value}";
    pair_number(number) "Pair {number}" "第 {number} 对";
    evidence_left_out(runs)
        "To keep this file small, {runs} have figures only, without timeline, diff or output."
        "为控制文件大小，有 {runs}只保留了数据，不含时间线、差异和输出。";

    steps_omitted(steps) "{steps} more did not fit in the record." "另有 {steps}未能存入记录。";
    step_range(first, last, from) "Steps {first}–{last} · from {from}" "第 {first}–{last} 步 · 自 {from} 起";
    exit_code(code) "exit {code}" "退出码 {code}";
    masked(values) "{values} masked." "已脱敏 {values}。";
    masked_kinds(values, kinds) "{values} masked: {kinds}." "已脱敏 {values}：{kinds}。";
    masked_briefly(values) "{values} masked · zero proves nothing" "已脱敏 {values} · 为零不代表没有机密";
    made_by(version) "Made with dshx {version}." "由 dshx {version} 生成。";
    cut_for_size() "… cut; the HTML report has the rest" "……已截断，其余内容见 HTML 报告";
}
