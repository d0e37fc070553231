//! What only the terminal says of rounds and runs.

use crate::Language;

sentences! {
    clauses(first, second) "{first}; {second}" "{first}；{second}";
    full_stop(sentence) "{sentence}." "{sentence}。";
    more(number) "and {number} more" "另有 {number} 项";
    nothing() "none" "无";
    note_line(text) "Note: {text}" "注意：{text}";

    round_heading(id, state, base, title)
        "Round {id} ({state}) from {base}: {title}"
        "对比 {id}（{state}），基于 {base}：{title}";
    check_on_base(command, result)
        "Check `{command}` on the untouched base: {result}."
        "在未改动的基线上运行检查 `{command}`：{result}。";
    opinion_heading(judge, order)
        "Opinion of the judge {judge}, not a measurement: {order}"
        "评审 {judge} 的意见，不是测量结果：{order}";
    leader_passed() " and passed the check" "，并通过了检查";
    leader_unchanged() " and passed the check without changing a file" "，没有改动任何文件就通过了检查";
    leader_unchecked() " and completed, but no --check tested the work" "，并完成了任务，但没有 --check 检验其结果";
    leader_unclean()
        ", but without a clean pass: read the changes before you adopt them"
        "，但没有完全通过：采纳前请先查看改动";
    round_discarded() "This round was discarded." "本轮对比已放弃。";
    for_details() "For one's reply, tool calls and check output:" "查看某个候选的回复、工具调用和检查输出：";
    adopted_as(label, commit, branch, repository)
        "Adopted {label} as {commit} on {branch} in {repository}."
        "已采纳 {label}，在 {repository} 的 {branch} 上提交为 {commit}。";
    detached_head() "a detached HEAD" "分离的 HEAD";
    nothing_pushed() "Nothing was pushed; `dshx undo` takes it back." "没有推送任何内容；`dshx undo` 可以撤销。";

    row_rank() "rank" "排名";
    row_tests() "tests" "测试";
    row_base_tests() "base's tests" "基线的测试";
    row_hidden_tests() "hidden tests" "隐藏测试";
    row_own_tests() "own tests" "自己的测试";
    row_decode_rate() "decode rate" "解码速度";
    place_tied(rank) "{rank} (tie)" "{rank}（并列）";
    token_count(number) "{number} tokens" "{number} token";
    tokens_in_out(input, output) "{input} in, {output} out" "输入 {input}，输出 {output}";
    tokens_per_second(rate) "{rate} tokens/s" "{rate} token/秒";
    step_number(number) "step {number}" "第 {number} 步";
    starting() "starting" "启动中";
    call_failed(call) "{call}  (failed)" "{call}  （失败）";

    status_passed() "passed" "通过";
    status_failed() "failed" "未通过";
    status_failed_with(code) "failed (exit {code})" "未通过（退出码 {code}）";
    unclean_because(cause) "not clean: {cause}" "未完全通过：{cause}";
    check_is(verdict) "check {verdict}" "检查{verdict}";
    check_not_run_because(cause) "its check did not run: {cause}" "它的检查未能运行：{cause}";
    failing_line(names) "failing: {names}" "失败的测试：{names}";
    own_failing_line(names) "failing with its own tests: {names}" "使用自己的测试时失败：{names}";
    changed_protected_files(paths)
        "changed existing tests, runner settings or protected files: {paths}"
        "改动了现有的测试、运行配置或受保护文件：{paths}";
    tree_kept_at(path) "its worktree is kept at {path}" "它的工作树保留在 {path}";

    sandbox_of_all(facts) "Sandbox: {facts}." "沙箱：{facts}。";
    for_agents_and_check(agents, check) "{agents} for the agents, {check} for the check" "对智能体{agents}，对检查{check}";
    sandbox_of_checks(sandbox) "setup and checks: {sandbox}" "准备命令和检查：{sandbox}";
    without_sandbox() "no sandbox" "无沙箱";
    agent_confined() "agent: confined" "智能体：受限";
    agent_confined_in_writes() "agent: confined in its writes only" "智能体：仅写入受限";
    agent_not_confined() "agent: not confined" "智能体：不受限";
    network_is(state) "network {state}" "网络{state}";
    may_read(path) "may read {path}" "可读取 {path}";
    may_write(path) "may write {path}" "可写入 {path}";
}

sentences! {
    this_session() "this session" "本会话";
    with_subagents() "with subagents" "含子智能体";
    no_title() "(no title)" "（无标题）";
    row_input_tokens() "input tokens" "输入 token";
    row_cached_tokens() "cached tokens" "缓存读取 token";
    row_cache_write_tokens() "cache write tokens" "缓存写入 token";
    row_output_tokens() "output tokens" "输出 token";
    row_reasoning_tokens() "reasoning tokens" "推理 token";
    row_reasoning_part() "of those, reasoning" "其中推理";
    row_files_edited() "files edited" "改动的文件";
    subagent_line(id, steps, tokens)
        "Subagent {id}: {steps} steps, {tokens} tokens"
        "子智能体 {id}：{steps} 步，{tokens} token";
    set_prices(route)
        "For the cost, set prices.{route}.input and .output with `dshx config set`."
        "要计算费用，请用 `dshx config set` 设置 prices.{route}.input 和 .output。";
    what_sessions_include()
        "Subagents are included. Changes are those of the write and edit tools. Edits made through the shell are not among them."
        "数据含子智能体。改动仅指 write 和 edit 工具留下的改动，不含通过 shell 做的修改。";
    no_session_matches() "No session matches." "没有符合条件的会话。";
    column_began() "began" "开始时间";
    column_project() "project" "项目";
    column_route() "route" "路由";
    column_title() "title" "标题";
}
