//! What is said of a trial's arms, of prices, and of the leaderboard.

use crate::Language;

sentences! {
    trial_of_arms() "Trial" "试验";
    at_cost_limit() "Cost limit reached" "已达费用上限";
    stopped_early() "Stopped early" "提前停止";

    arm_wins(name, passes, runs)
        "{name} passed most often: {passes} of {runs}" "{name} 通过次数最多：{runs} 次中通过 {passes} 次";
    arms_share_top(names, rest)
        "{names} cannot be told apart; {rest} passed less often"
        "{names} 之间无法区分；另有 {rest}的通过率更低";
    arms_unclear(arms, work) "No clear difference among {arms} in {work}" "{arms}在 {work}中未显示出明确差异";
    arms_uncompared() "No two arms have finished the same task yet" "还没有两组完成同一个任务";
    arms_differ_below(arms) "Some of the {arms} differ, but none is clearly first" "{arms}之间存在差异，但没有明确的第一名";
    arms_invalid(runs)
        "This trial is invalid: an agent could not work in {runs}" "本次试验无效：有 {runs}的智能体无法运行";
    arms_empty() "No run is finished" "还没有完成任何一次运行";
    runs_partial(done, planned) "{done} of {planned} planned runs are made." "计划运行 {planned} 次，已完成 {done} 次。";
    runs_lost_advice(id)
        "Runs that could not work enter no figure. `dshx resume {id}` runs them again."
        "无法运行的那些不计入任何数据。可用 `dshx resume {id}` 重新运行。";
    runs_unfinished(runs) "{runs} did not finish, and count as failed checks." "有 {runs}未能完成，计为检查未通过。";
    cost_limit_reached(spent, cap)
        "It stopped at its cost limit of {cap}, having spent {spent}. It can be resumed with a higher one."
        "已花费 {spent}，达到费用上限 {cap}，因此停止。调高上限后可以继续。";
    stopped_after_runs(made, planned)
        "It stopped early, after {made} of {planned} runs, as more could not change the verdict. Its intervals are confidence sequences, which allow for that."
        "更多的运行不会改变结论，因此在计划的 {planned} 次中运行 {made} 次后提前停止。区间采用置信序列，已考虑提前停止的影响。";
    arm_stopped_after(runs) "stopped after {runs}" "{runs}后停止";
    in_run(run) "Run {run}" "运行 {run}";
    in_runs(label, runs, run) "{label}, in {runs}, such as {run}" "{label}（共 {runs}，如 {run}）";

    arms_heading() "Pass rate against cost" "通过率与费用";
    arms_heading_by_time() "Pass rate against time" "通过率与耗时";
    arms_heading_unchecked() "The arms" "各组";
    arms_hint()
        "Bars are 95% intervals. Figures for each solved task include the runs that failed."
        "横条和竖条是 95% 置信区间。“每解决一个任务”的数据包含未通过的运行。";
    arms_legend() "bars: 95% intervals" "横条和竖条：95% 置信区间";
    arm_column() "Arm" "组";
    passed_column() "Passed" "通过";
    interval_column() "95% interval" "95% 区间";
    cost_of_run() "Cost per run" "每次运行的费用";
    time_of_run() "Time per run" "每次运行的耗时";
    cost_of_solved() "Cost per solved" "每解决一个的费用";
    time_of_solved() "Time per solved" "每解决一个的耗时";
    log_scale(name) "{name} (log scale)" "{name}（对数刻度）";
    unknown_on_axis() "unknown" "未知";
    peers_column() "Cannot be told from" "无法与之区分";
    all_others() "any other" "其余各组";
    no_other() "none" "无";

    cheapest_at_top(name, cost)
        "Of the arms that cannot be told from the first, {name} costs least for each solved task: {cost}."
        "在与第一名无法区分的各组中，{name} 每解决一个任务的费用最低：{cost}。";
    how_compared(tests)
        "Every two arms are compared on the same work by a paired test, with Holm’s correction for all {tests} tests. Arms that cannot be told apart may still differ."
        "每两组在相同的工作上做配对检验，并对全部 {tests} 次检验做 Holm 校正。无法区分的两组仍可能存在差异。";
    one_task_only()
        "All runs are on one task, so they say nothing about other tasks." "所有运行都在同一个任务上，不能推广到其他任务。";
    tasks_count_once(tasks)
        "Each of the {tasks} tasks counts once, however often it ran." "{tasks} 个任务各计一次，与重复次数无关。";
    too_few_for_arms(units, arms, least)
        "No result of {units} could tell {arms} apart; that takes at least {least}."
        "{units}无论结果如何都无法区分 {arms}；至少需要 {least}。";
    costs_unknown(labels)
        "The cost is unknown for {labels}: no tokens were reported, or the model has no price."
        "{labels} 的费用未知：它没有报告 Token 用量，或其模型没有价格。";
    cascade(first, then, passes, attempts, took)
        "{first} first, then {then} when the check fails, would have solved {passes} of {attempts}{took}."
        "先用 {first}，检查未通过再用 {then}，{attempts} 次中可解决 {passes} 次{took}。";
    cascade_alone(then, passes, took) "{then} alone solved {passes}{took}." "只用 {then} 解决了 {passes} 次{took}。";
    cascade_cheaper(first, passes, cost)
        "Starting with {first} would have cost less: {cost} for {passes} solved."
        "改为先用 {first} 费用更低：花费 {cost}，解决 {passes} 次。";
    for_money(cost) " for {cost}" "，花费 {cost}";
    in_time(time) " in {time}" "，耗时 {time}";
    cascade_in_hindsight() "These arms were picked in hindsight, from the same runs." "这几组是根据同一批运行事后选出的。";
    cascade_needs_hidden_tests()
        "The failures were told by hidden tests. On new work you have no such tests, and would miss some."
        "这些失败是靠隐藏测试发现的。新的工作没有这样的测试，有些失败会被漏掉。";
    cascade_needless(name)
        "No arm passed more often than {name} or is known to cost less, so there is no cheaper one to try first."
        "没有哪一组比 {name} 通过得更多或已知费用更低，因此没有可以先尝试的更便宜的一组。";

    comparisons_heading() "Every two arms" "两两比较";
    adjusted_p() "p, corrected" "校正后的 p";
    grid_heading() "Tasks by arms" "任务 × 组";
    grid_hint()
        "A mark is a run: ✓ passed, ✗ failed, ! could not work, · not checked. Open one for its figures and evidence."
        "每个标记是一次运行：✓ 通过，✗ 未通过，! 无法运行，· 未检查。点击可查看其数据和证据。";

    prices() "Prices" "价格";
    prices_of(source) "Prices of {source}." "价格来源——{source}。";
    priced_by_settings() "your own prices" "你自己设置的价格";
    priced_by_list(name) "list prices ({name}), outside peak hours" "公开标价（{name}），按非高峰时段计";
    priced_by_agent() "the agent’s own count" "智能体自己统计的费用";

    estimate_unknown(names)
        "This project has no earlier runs of {names}, so their time and cost cannot be estimated."
        "本项目没有 {names} 的历史运行，因此无法估算其耗时和费用。";
    leaderboard_empty() "No round or trial is stored for this time yet." "这段时间内还没有对比或试验的记录。";
    leaderboard_hint()
        "The rating goes by who did better where two agents had the same work: adopted beats not adopted, and a pass beats a failure. 1000 is the average, and 400 more are odds of ten to one. Passes and spending are over different work, so do not compare them directly."
        "评分依据的是两个智能体做同一项工作时谁做得更好：被采纳胜过未被采纳，通过胜过未通过。1000 为平均水平，高 400 分表示胜算为十比一。通过次数和花费来自不同的工作，请勿直接比较。";
    leaderboard_thin()
        "The data are too thin to rank the marked agents: each needs at least 5 rounds or distinct tasks against the others."
        "数据太少，无法为带标记的智能体排名：每个智能体至少需要与其他智能体比较过 5 轮或 5 个不同的任务。";
}
