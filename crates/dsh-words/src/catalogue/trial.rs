use super::{Items, Message, Surface, Worded};

facts! {
    /// Planning, resuming and merging a trial.
    pub enum TrialFact;

    // The request
    ArmCount { count: usize }
        terminal "a trial takes 2 to 16 arms, not {count}; name each with -a SPEC"
        "a trial takes 2 to 16 arms, not {count}" "试验需要 2 到 16 组，而不是 {count} 组。";
    RepeatCount { arms: usize, total: u64, most: u64 }
        terminal "a trial of {arms} arms takes 1 to {most} repeats over all its tasks, not {total}; change --repeats, or the suite"
        "a trial of {arms} arms takes 1 to {most} repeats over all its tasks, not {total}"
        "{arms} 组的试验在全部任务上共需 1 到 {most} 次重复，而不是 {total} 次。";
    PairCount { total: u64, most: u64 }
        terminal "a trial takes 1 to {most} pairs over all its tasks, not {total}; change --pairs or --repeats, or the suite"
        "a trial takes 1 to {most} pairs, not {total}; change “Pairs”"
        "试验需要 1 到 {most} 对，而不是 {total} 对；请修改“配对数”。";
    NoSuchShard { shard: String, most: u64 }
        "there is no shard {shard}: each needs a run of every arm, so use at most {most} shards"
        "不存在分片 {shard}：每个分片至少需要每组各运行一次，因此最多只能分成 {most} 片。";
    EmptySuite { path: String }
        "{path} has no tasks; begin each with a line `[[tasks]]` and give it a `prompt`"
        "{path} 中没有任务；每个任务请以一行 `[[tasks]]` 开头，并填写 `prompt`。";
    BadTaskName { most: usize }
        "a task's name must be one line of 1 to {most} characters" "任务名称须为一行，长度为 1 到 {most} 个字符。";
    TaskNamedTwice { name: String }
        terminal "two tasks are named `{name}`; rename one, and repeat a task with --repeats"
        "two tasks are named `{name}`; rename one, and repeat a task with “Pairs”"
        "有两个任务都叫“{name}”；请重命名其中一个，要重复任务请使用“配对数”。";
    SandboxesDiffer "all tasks of a trial must have the same sandbox" "同一试验的所有任务必须使用相同的沙箱。";
    InTask { name: String, cause: Message } "task `{name}`: {cause}" "任务“{name}”：{cause}";
    JobCount { most: u32 }
        terminal "--jobs must be from 1 to {most}"
        "from 1 to {most} runs can be made at once" "同时进行的运行数须在 1 到 {most} 之间。";
    GateWithoutMeasure { gate: String }
        terminal "--fail-if `{gate}` must begin with a measure: check, time, tokens, cost, input_tokens, cached_tokens or output_tokens"
        "the gate `{gate}` must begin with a measure: check, time, tokens, cost, input_tokens, cached_tokens or output_tokens"
        "门槛 `{gate}` 须以指标开头：check、time、tokens、cost、input_tokens、cached_tokens 或 output_tokens。";
    GateWithoutCheck { gate: String }
        terminal "--fail-if `{gate}` needs a check; name one with --check"
        "the gate `{gate}` needs a check; enter one in “Check”" "门槛 `{gate}` 需要检查命令；请在“检查命令”中填写。";
    NothingToSolve
        "every task's check already passes on its untouched base, so no model was paid"
        "每个任务的检查在未改动的基线上都已通过，因此没有调用任何模型。"
        hint terminal "give each task a `base` from before its fix, or a check that fails there; or pass --force"
        "give each task a `base` from before its fix, or a check that fails there"
        "请为每个任务指定修复之前的 `base`，或换一个在基线上会失败的检查。";

    // Its warnings
    ModelsDiffer { baseline: String, candidate: String }
        terminal "the arms also differ in their model ({baseline} and {candidate}); --model makes that the same"
        "the arms also differ in their model ({baseline} and {candidate})"
        "两组使用的模型也不同（{baseline} 和 {candidate}）。";
    NoCheck
        terminal "there is no check, so the trial cannot tell good work from bad; name one with --check"
        "there is no check, so the trial cannot tell good work from bad; enter one in “Check”"
        "没有检查命令，试验无法分辨结果的好坏；请在“检查命令”中填写。";
    UncheckedTasks { names: Items }
        "tasks without a check enter no pass rate: {names}" "以下任务没有检查命令，不计入通过率：{names}";
    LeftOutOfSource { files: Items }
        terminal "left out of the source (--setup or --copy brings them): {files}"
        "left out of the source (“Set-up” or “Copied files” brings them): {files}"
        "以下内容未纳入源文件（可用“准备命令”或“复制的文件”提供）：{files}";

    // While it runs
    ReachedCostCap { cap: String }
        terminal "stopped as the trial reached --max-cost {cap}"
        "stopped as the trial reached its cost limit of {cap}" "试验已达到费用上限 {cap}，因此被停止。";
    RunBrokeOff { cause: String } "a run broke off: {cause}" "有一次运行意外中断：{cause}";
    ResumeGoesOn { id: String }
        terminal "the runs before it are saved; `dshx resume {id}` goes on"
        "the runs before it are saved; resume the trial from its report"
        "之前的运行都已保存；可以在试验的报告页继续。";
    EndedUnsaved "dshx ended before this run's result was saved" "dshx 在保存这次运行的结果之前退出了。";

    // Resuming
    Complete { id: String } "trial {id} has all its runs" "试验 {id} 的运行都已完成。";
    IsAMerge { id: String, shards: Items }
        "trial {id} is a merge of {shards}" "试验 {id} 由 {shards} 合并而成。"
        hint "resume each shard where it ran, then merge again" "请在各分片运行的地方分别继续，然后重新合并。";
    InputsLost { id: String, cause: Message }
        "trial {id} cannot be resumed without its exact inputs: {cause}" "试验 {id} 缺少原始输入，无法继续：{cause}"
        hint "its other runs can still be shown; start a new trial for a full result"
        "已有的运行仍可查看；要得到完整结果，请开始新的试验。";
    Spent { id: String, spent: String, cap: String }
        terminal "trial {id} has spent {spent} of its --max-cost {cap}"
        "trial {id} has spent {spent} of its cost limit of {cap}" "试验 {id} 已花费 {spent}，费用上限为 {cap}。"
        hint terminal "`dshx resume {id} --max-cost USD` sets a higher total"
        "give it a higher “Cost limit”"
        "请调高它的“费用上限”。";
    ProjectGone { id: String, path: String }
        "trial {id} gets its dependencies or other ignored files from {path}, which is no longer there"
        "试验 {id} 的依赖或其他被忽略的文件来自 {path}，但它已不在那里。"
        hint terminal "resume it in the repository, wherever it is now; --force runs it without them"
        "open a chat in the repository, wherever it is now, and resume it then"
        "请在仓库现在的位置打开一个对话，然后再继续。";
    ModelChanged { arm: String, then: String, now: String }
        "the {arm} ran on {then}, but would now run on {now}" "{arm} 组此前使用 {then}，现在却会使用 {now}。"
        hint terminal "pass --model {then}" "make {then} DSH's default model again" "请把 DSH 的默认模型改回 {then}。";
    PatchChanged
        "an arm's patch file has changed since the trial began" "试验开始后，某一组的补丁文件有了改动。"
        hint "put it back, or start a new trial" "请恢复该文件，或开始新的试验。";

    // Finding a run
    NoSuchRun { id: String, name: String, form: String, first: String, last: String }
        "trial {id} has no run `{name}`; name one as {form}, from {first} to {last}"
        "试验 {id} 没有运行“{name}”；请写成 {form}，范围从 {first} 到 {last}。";
    RunNotMade { run: String } "run {run} has not been made yet" "运行 {run} 还没有进行。";
    RunOfOtherShard { run: String } "run {run} was made by another shard" "运行 {run} 属于另一个分片。";
    NoEarlierCapture { run: String, back: usize }
        "run {run}~{back} has no captured work" "运行 {run}~{back} 没有已保存的改动。";
    NoCapture { run: String, reason: Message }
        "run {run} has no captured work: {reason}" "运行 {run} 没有已保存的改动：{reason}";
    NotMadeYet "it has not been made yet" "它还没有进行。";
    WorkIsWithShard { id: String, run: String }
        "the exact work of run {run} is with the shard that ran it, which is not stored here"
        "运行 {run} 的完整改动保存在执行它的分片中，而该分片不在本机。"
        hint terminal "`dshx show {id} --json` has its diff for reading"
        "the report has its diff for reading" "可以在报告中查看它的差异。";

    // Merging
    NoShards "name the shards to merge" "请指明要合并的分片。";
    NotAShard { source: String } "{source} is a whole trial, not a shard" "{source} 是完整的试验，不是分片。";
    ShardEdited { source: String, shard: String }
        "{source} does not hold the runs of shard {shard}; it was edited or cut"
        "{source} 不包含分片 {shard} 应有的运行；它被修改或截断过。";
    ShardTwice { twin: String, source: String, shard: String }
        "{twin} and {source} are both shard {shard}; give each shard once"
        "{twin} 和 {source} 都是分片 {shard}；每个分片只需给出一次。";
    ShardTooLarge { path: String }
        "{path} is larger than the limit of 256 MiB; use more shards, or merge by id"
        "{path} 超过了 256 MiB 的上限；请分成更多分片，或按编号合并。";
    NotTrialJson { path: String, cause: String }
        "{path} is not the JSON of a trial: {cause}" "{path} 不是试验的 JSON：{cause}"
        hint terminal "`dshx show ID --json` writes it again where the shard ran"
        "download its JSON again where the shard ran" "请在运行该分片的地方重新下载它的 JSON。";
    ShardsMissing { shards: Items } "shards are missing from the merge: {shards}" "合并时缺少以下分片：{shards}";
    OtherDesign { source: String, first: String, part: Message }
        "{source} is a shard of another design than {first}: they differ in their {part}"
        "{source} 与 {first} 不属于同一设计，不同之处在于：{part}"
        hint terminal "run every shard with the same command, on the same files; --base HEAD leaves uncommitted ones out"
        "run every shard with the same command, on the same files" "请用同一条命令、在相同的文件上运行每个分片。";

    // The part in which two designs differ
    TheirShardCount "number of shards" "分片数";
    TheirPairCount "number of pairs" "配对数";
    TheirRepeats "number of repeats" "重复次数";
    TheirArmCount "number of arms" "组数";
    TheirArm { name: String } "arm {name}" "{name} 组";
    TheirTasks "tasks" "任务";
    TheirPrompt { task: String } "prompt for `{task}`" "任务“{task}”的提示词";
    TheirSource { task: String }
        "source files (untracked ones count) for `{task}`" "任务“{task}”的源文件（包括未跟踪的文件）";
    TheirProcedure { task: String }
        "setup, check, globs or time limits for `{task}`" "任务“{task}”的准备命令、检查命令、文件模式或时限";
    TheirOtherInputs "start folder, prices, effort or patch file" "起始文件夹、价格、推理强度或补丁文件";
}
