use super::{Items, Lines, Message, Surface, Worded};

facts! {
    /// Mining, proving and exporting a suite.
    pub enum SuiteFact;

    Stopped
        terminal "stopped; the same command goes on from here"
        "stopped; mining again goes on from here" "已停止；再次挖掘会从这里继续。";
    VerifyStopped "stopped before every task was tried" "已停止，还有任务没有试过。";
    NoCheck
        "found no tests here, and no check is set" "这里没有找到测试，也没有设置检查命令。"
        hint terminal "run it in the project's top folder, or name the command with --check"
        "enter the command in “Check”" "请在“检查命令”中填写命令。";
    BadSince { text: String }
        "`{text}` is neither a date such as 2026-06-01 nor a span such as 90d"
        "`{text}` 既不是 2026-06-01 这样的日期，也不是 90d 这样的时长。";
    CommitCount { most: usize }
        "mining looks at 1 to {most} commits" "一次挖掘可以查看 1 到 {most} 个提交。";
    CannotWrite { path: String, cause: String } "cannot write {path}: {cause}" "无法写入 {path}：{cause}";
    NotASuite { path: String, cause: Message }
        "{path} exists and cannot take more tasks, so it was left as it is: {cause}"
        "{path} 已存在且无法追加任务，因此保持原样：{cause}"
        hint terminal "name another file, or replace it with --force"
        "name another file" "请换一个文件名。";
    WriterCannotRun { cause: Message } "the writer cannot run: {cause}" "撰写者无法运行：{cause}";
    WriterFailed { names: Items, cause: Message }
        "the writer failed, so {names} kept the commits' own words: {cause}"
        "撰写者失败，因此 {names} 保留了提交本身的描述：{cause}";
    WriterSaidNothing "its reply was empty" "它的回复是空的。";
    WriterSpent "it has reached its cost limit" "它已达到费用上限。";
    PromptsKept { count: usize }
        terminal "{count} of the tasks were in the file already and keep their prompts; --force writes it anew"
        "{count} of the tasks were in the file already and keep their prompts"
        "有 {count} 个任务已在文件中，保留了原有描述。";
    ShallowHistory
        "this clone is shallow, and its history ended early" "这是一个浅克隆，历史提前结束了。";
    Unshallow
        terminal "`git fetch --unshallow` gets the rest of the history"
        "fetch the rest of the history" "请获取其余的历史。";
    OldDependencies { count: usize }
        "{count} of the commits need other dependencies than those installed"
        "有 {count} 个提交需要与当前安装不同的依赖。"
        hint terminal "--setup CMD installs each commit's own, such as --setup \"npm ci\"; --since DATE leaves old ones out"
        "a set-up command, such as “npm ci”, installs each commit's own"
        "准备命令（例如“npm ci”）可以为每个提交安装它自己的依赖。";
    Unbuilt { count: usize }
        "{count} of the commits need generated files; yours are not lent, since they could hold a fix"
        "有 {count} 个提交需要生成的文件；你的这些文件可能包含修复，因此不会提供。"
        hint terminal "--setup CMD builds each commit's own; --copy PATH lends a file that no fix changes"
        "a set-up command builds each commit's own" "准备命令可以为每个提交生成它自己的文件。";
    CheckNeverPassed { check: String }
        "`{check}` passed on no commit" "`{check}` 在任何提交上都没有通过。"
        hint terminal "`dshx init` shows whether it works on today's files"
        "try the check on today's files first" "请先在当前文件上试运行检查。";

    NoParent "it has no parent in this clone" "它在这个克隆中没有父提交";
    NoTests "it changes no test" "它没有修改测试";
    NoCode "it changes no code but tests" "它只修改了测试，没有修改代码";
    InlineTests "its tests are inside source files, and cannot be hidden" "它的测试写在源文件里，无法隐藏";
    TooLarge { most: usize } "it changes more than {most} source files" "它修改了超过 {most} 个源文件";
    Unusable "its files cannot be checked out apart" "它的文件无法单独检出";
    CannotRun "the check cannot run on it" "检查无法在它上面运行";
    NeedsDependencies "it needs other dependencies than those installed" "它需要与当前安装不同的依赖";
    NeedsBuild "it needs a generated file that git ignores" "它需要一个被 git 忽略的生成文件";
    TimedOut "the check ran out of time" "检查超时";
    PassesOnBase "the tests pass without the fix" "没有修复，测试也能通过";
    FixFails "the tests fail even with the fix" "即使有修复，测试也不通过";
    Flaky "the tests are flaky" "测试结果不稳定";
    Unchecked "it has no check" "它没有检查命令";
    NoTestRan "the check passed, but ran no test" "检查通过了，但没有运行任何测试。";

    Vague "the prompt says too little" "描述的信息太少";
    GivesAway "the prompt repeats code of the fix" "描述重复了修复中的代码";
    FewerTests "its check leaves out tests that fail with and without the fix" "它的检查略去了修复前后都失败的测试";

    HiddenWithoutFix "`hidden` needs a `fix` to take its files from" "`hidden` 需要一个 `fix` 来提供文件。";
    FixWithoutBase "a task with a `fix` needs a `base`" "带有 `fix` 的任务需要 `base`。";
    FixWithoutCheck "a task with a `fix` needs a check" "带有 `fix` 的任务需要检查命令。";
    NothingHidden { pattern: String }
        "`{pattern}` in `hidden` matches no file of the fix or the base"
        "`hidden` 中的 `{pattern}` 没有匹配到修复或基线中的任何文件。";
    FixFailsHere { output: Lines }
        terminal "the task's own fix fails it here, so nobody could pass; `dshx suite verify` tries every task{output}"
        "the task's own fix fails it here, so nobody could pass{output}"
        "任务自己的修复在这里也无法通过检查，因此没有人能通过。{output}";
    NeedsSandbox
        "without a sandbox, a run could read its task's fix from your repository"
        "没有沙箱时，运行可以从你的仓库中读到任务的修复。"
        hint terminal "leave out --no-sandbox, or start the trial with --force if you trust every arm"
        "switch the sandbox on" "请开启沙箱。";
    AgentKeepsNetwork
        "an ACP agent cannot be kept off the network, where it could download its task's fix"
        "ACP 智能体无法断网，它可以从网络上下载任务的修复。"
        hint terminal "if the fixes are not public, or you trust it, give all arms the network with --network on"
        "if the fixes are not public, or you trust it, switch the network on for all"
        "如果修复没有公开，或者你信任它，请为所有参与者开启网络。";
    AllowsTheFix { path: String }
        "{path} is allowed in the sandbox, and holds a task's fix" "沙箱允许访问 {path}，而其中有任务的修复。"
        hint terminal "allow a narrower path, or go on with --force"
        "allow a narrower path" "请允许一个更小的路径。";
    CopiesTheFix { path: String }
        "the files to copy include {path}, which is part of a task's fix" "要复制的文件包含 {path}，它是某个任务的修复的一部分。"
        hint terminal "narrow --copy, or go on with --force"
        "copy fewer files" "请减少要复制的文件。";
    FixesInReach
        "with the network on or the sandbox off, a run can look up its task's fix"
        "网络开启或沙箱关闭时，运行可以查到任务的修复。";
    CouldReachFix
        "it had the network, so it could have downloaded the fix" "它可以联网，因此可能下载到修复。";
    NothingFetched
        "it changed its dependencies, and new ones were not fetched: one could be a later release of the project"
        "它修改了依赖，但没有下载新的依赖：那可能是本项目更新的版本。";
    FlaggedTasks { names: Items }
        "these tasks have flagged prompts; edit each and remove its `flags`: {names}"
        "这些任务的描述有疑点，请修改后删除其 `flags`：{names}";

    ExportExists { path: String }
        "{path} exists, so nothing was exported" "{path} 已存在，因此没有导出任何内容。"
        hint terminal "name another folder, or replace its tasks with --force"
        "name another folder" "请换一个文件夹。";
    ExportNeedsCheck "Harbor cannot grade a task without a check" "Harbor 无法为没有检查命令的任务评分。";
    ExportLacksFiles { names: Items }
        "your ignored files are never exported, so these tasks lack what `copy` names: {names}"
        "被忽略的文件不会导出，因此这些任务缺少 `copy` 指定的文件：{names}";
}
