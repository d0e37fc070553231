//! Headings and names.

use crate::Language;

labels! {
    round "Round" "对比";
    sessions "Two sessions" "两个会话";
    trial "Paired trial" "配对试验";
    theme "Theme" "主题";
    copy "Copy" "复制";

    figures "Figures" "数据";
    difference "Difference" "差值";
    timeline "Timeline" "时间线";
    timeline_hint
        "Point at a moment to see what each was doing, and click to open it. On the slider, use ← → and Enter."
        "指向某一时刻可查看各方在做什么，点击即可展开。在滑块上可用 ← → 和回车键。";
    cursor "Moment in the run" "运行中的时刻";
    model_request "Model" "模型";
    tool_call "Tool" "工具";
    failed_call "Failed" "失败";
    retry "Retry" "重试";
    subagent "subagent" "子智能体";
    arguments "Arguments" "参数";
    result "Result" "结果";
    no_output "(nothing)" "（无内容）";
    unfinished "unfinished" "未结束";
    changes "Changes" "改动";
    no_changes "No changes" "没有改动";
    protected "test or protected" "测试或受保护";
    diff_cut
        "The diff is cut here. `dshx export` gives the whole patch."
        "差异在此截断。完整补丁可用 `dshx export` 导出。";
    logged_edits
        "These are the edits of the write and edit tools; edits made through the shell are not among them. Logs keep no positions, so lines are numbered within each edit."
        "以下是 write 和 edit 工具留下的改动，不含通过 shell 做的修改。日志不记录位置，行号仅在每处改动内部计数。";
    check_output "Check output" "检查输出";
    with_base_tests "With the base’s tests" "使用基线的测试";
    with_hidden_tests "With the hidden tests" "使用隐藏测试";
    with_own_tests "With its own tests" "使用自己的测试";
    untouched_base "The untouched base" "未改动的基线";
    replies "Replies" "回复";
    opinion "The judge’s opinion" "评审意见";
    setup "To repeat this" "如何复现";
    redaction_warning
        "Masking goes by patterns and known values, so a count of zero proves nothing. Read a report before you share it."
        "脱敏依靠模式和已知值，计数为零并不代表没有机密。分享前请先通读报告。";

    passed "Check passed" "检查通过";
    failed "Check failed" "检查未通过";
    check_timed_out "Check timed out" "检查超时";
    own_tests_fail "Its own tests fail" "自己的测试未通过";
    dropped_tests "Dropped tests" "去掉了部分测试";
    own_tests_only "Needs its own tests" "依赖自己改的测试";
    too_few_tests "Too few tests ran" "运行的测试太少";
    not_clean "No clean pass" "未完全通过";
    not_checked "Check did not run" "检查未能运行";
    not_run "Not run" "未运行";
    completed "Completed" "已完成";
    agent_failed "Failed" "运行失败";
    no_data "Could not run" "无法运行";
    timed_out "Timed out" "已超时";
    cancelled "Cancelled" "已取消";
    running "Running" "运行中";
    interrupted "Interrupted" "已中断";
    unfinished_run "Unfinished" "未结束";
    adopted "Adopted" "已采纳";
    discarded "Discarded" "已放弃";
    invalid "Invalid" "无效";
    changed_protected "Changed tests or settings" "改动了测试或配置";

    rule_check "the check" "检查结果";
    rule_completed "having completed" "是否完成任务";
    rule_changed "having changed something" "是否有改动";
    rule_cross_tests "the rivals’ new tests" "对手新增的测试";
    cross_tests "Cross-tests" "交叉测试";
    rule_judge "the judge’s opinion" "评审意见";

    agent "Agent" "智能体";
    outcome "Outcome" "结果";
    time "Time" "耗时";
    tokens "Tokens" "Token";
    cost "Cost" "费用";
    lines "Lines" "行数";
    input_tokens "Uncached input" "未缓存输入";
    cached_tokens "Cache read" "缓存读取";
    cache_write_tokens "Cache write" "缓存写入";
    output_tokens "Output" "输出";
    reasoning_tokens "Reasoning" "推理";
    cache_hit "Cache hit" "缓存命中率";
    first_token "First token" "首 Token 延迟";
    decode_rate "Tokens per second" "每秒 Token";
    steps "Steps" "步数";
    tool_calls "Tool calls" "工具调用";
    tool_errors "Tool errors" "工具错误";
    command_failures "Failed commands" "失败的命令";
    retries "Retries" "重试次数";
    model_time "In the model" "模型耗时";
    tool_time "In tools" "工具耗时";
    turns "Turns" "轮数";
    prompt_tokens "Tokens in" "输入 Token";
    compaction_tokens "Compaction tokens" "压缩所用 Token";

    notes "Notes" "提示";
    files "Files" "文件";
    own_commits "Its own commits" "它自己的提交";
    failing_tests "Failing tests" "失败的测试";
    own_failing_tests "Failing with its own tests" "使用自己的测试时失败";
    own_check_output "Check output with its own tests" "使用自己的测试时的检查输出";
    reply "Reply" "回复";
    confinement "Confinement" "隔离情况";
    session_ids "Sessions" "会话";

    prompt "Prompt" "提示词";
    repository "Repository" "仓库";
    folder "Folder" "目录";
    base "Base commit" "基线提交";
    uncommitted "Uncommitted work in the base" "基线中未提交的改动";
    continues "Continues rounds" "延续的对比";
    check "Check" "检查";
    protect "Protected files" "受保护文件";
    fix "Fix" "修复提交";
    hidden_tests "Hidden tests" "隐藏测试";
    setup_command "Set-up" "准备命令";
    copied "Copied files" "复制的文件";
    timeout "Time limit" "时间上限";
    max_cost "Cost limit" "费用上限";
    sandbox "Sandbox" "沙箱";
    network "Network" "网络";
    on "on" "开启";
    off "off" "关闭";
    model "Model" "模型";
    preset "Preset" "预设";
    session "Session" "会话";
    open_session "Open its session" "打开其会话";

    baseline "Baseline" "对照组";
    candidate "Candidate" "实验组";
    task "Task" "任务";
    went_first "Went first" "先运行";
    pass_rate "Pass rate" "通过率";
    mean_time "Mean time" "平均耗时";
    mean_tokens "Mean tokens" "平均 Token";
    mean_cost "Mean cost" "平均费用";
    measures "What the data show" "数据说明了什么";
    measures_hint
        "Candidate minus baseline. Each dot is a pair; the bar is the 95% interval around the mean. A bar that crosses zero leaves the question open. Coloured bars are each arm’s own pass rate."
        "实验组减去对照组。每个点是一对；横条是均值的 95% 置信区间。横条跨过零，表示尚无定论。彩色横条是各组自己的通过率。";
    card_legend "dots: pairs · bar: 95% interval" "点：每一对 · 横条：95% 置信区间";
    every_pair "Every pair" "每一对";
    pairs_hint "Open a pair for its figures and evidence." "展开任意一对，查看其数据和证据。";
    pair "Pair" "配对";
    pairs "Pairs" "配对数";
    jobs "Runs at once" "并行运行数";
    spent "Spent" "总花费";
}
