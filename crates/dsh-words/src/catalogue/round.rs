use super::{Items, Lines, Message, Surface, Worded};

facts! {
    /// Starting and running a round. A trial's runs share these.
    pub enum RoundFact;

    // The request
    CandidateCount { count: usize }
        terminal "a round takes 1 to 8 candidates, not {count}; name each with -a SPEC (one SPEC may appear twice)"
        "a round takes 1 to 8 models, not {count}"
        "一轮对比需要 1 到 8 个模型，而不是 {count} 个。";
    TooFewModels "a comparison needs at least one model" "对比至少需要一个模型。";
    EmptyPrompt "the prompt is empty; say what the agents should do" "提示词为空；请说明智能体要做什么。";
    LongPrompt
        "the prompt is longer than the limit of 1 MiB; put the bulk in a file of the repository"
        "提示词超过了 1 MiB 的上限；请把主要内容放进仓库中的文件。";
    BadCostCap
        terminal "--max-cost must be a number of US dollars above 0"
        "the cost limit must be a number of US dollars above 0"
        "费用上限须为大于 0 的美元金额。";
    NoPrice { route: String }
        terminal "--max-cost needs a price for {route}"
        "the cost limit needs a price for {route}"
        "费用上限需要 {route} 的价格。"
        hint terminal "run `dshx config set prices.{route}.input USD`, and the same for .output and .cached (US dollars per million tokens)"
        "enter its input, cached and output prices under Settings → dshx → Prices"
        "请在“设置 → dshx → 价格”中填写它的输入、缓存和输出价格。";
    NoModelToPrice { spec: String }
        terminal "--max-cost needs a price, and `{spec}` names no model that could have one"
        "the cost limit needs a price, and `{spec}` names no model that could have one"
        "费用上限需要价格，但 `{spec}` 没有指明可以定价的模型。"
        hint terminal "drop --max-cost, or bound it with --timeout"
        "clear the cost limit, and bound it with “Time for each agent” under Settings → dshx → Comparison"
        "请清空费用上限，改用“设置 → dshx → 对比”中的“每个智能体的时限”。";
    StoppedBeforeRound "stopped before the round began" "对比开始之前已被停止。";

    // The base
    Uncommitted { files: Lines }
        "the repository has uncommitted changes:{files}" "仓库有未提交的改动：{files}"
        hint terminal "commit them, pass --dirty to start from them, or pass --base HEAD to start from the last commit"
        "commit them, or choose whether to start from them" "请先提交，或选择是否从这些改动开始。";
    UncommittedOnOtherBase { revision: String }
        terminal "--dirty starts from HEAD and its uncommitted work, but --base {revision} is another commit"
        "uncommitted work belongs to HEAD, but the base {revision} is another commit"
        "未提交的改动属于 HEAD，但基线 {revision} 是另一个提交。";
    PathNotUtf8 { path: String } "the name of {path} is not UTF-8; rename it" "{path} 的名称不是 UTF-8；请重命名。";
    BaseLacksUncommitted { files: Items }
        "the base lacks your uncommitted work: {files}" "基线不包含你未提交的改动：{files}";
    BaseHasUncommitted { files: Items }
        "the base includes your uncommitted work, and adopting commits it too: {files}"
        "基线包含你未提交的改动，采纳时会一并提交：{files}";
    LeftOutOfBase { files: Items }
        terminal "left out of the base, as likely secrets or other repositories (--copy lends a file): {files}"
        "left out of the base, as likely secrets or other repositories (“Copied files” lends a file): {files}"
        "以下内容可能是密钥或其他仓库，未纳入基线（可用“复制的文件”提供）：{files}";
    RepositoryMade { commit: String, files: usize }
        "this folder was no git repository, so dshx made one, with the baseline commit {commit} of {files} files"
        "此文件夹不是 git 仓库，dshx 已将其初始化，并创建了基线提交 {commit}，共 {files} 个文件。";
    FirstCommitMade { commit: String, files: usize }
        "this folder had no commit, so dshx made the baseline commit {commit} of {files} files"
        "此文件夹还没有提交，dshx 已创建基线提交 {commit}，共 {files} 个文件。";
    LeftOutOfFirstCommit { files: Items }
        "left out of the baseline, as likely secrets or dependencies: {files}"
        "以下内容可能是密钥或依赖，未纳入基线：{files}";
    NothingToContinue
        "there is nothing to continue: no adopted round is part of this base"
        "没有可以接续的内容：此基线不包含任何已采纳的对比。";
    NothingProtected { patterns: Items }
        terminal "--protect matches no file of the base, and so guards no existing test: {patterns}"
        "these patterns in “Protected files” match no file of the base, and so guard no existing test: {patterns}"
        "以下保护模式没有匹配基线中的任何文件，因此保护不了现有测试：{patterns}";
    NothingCopied { patterns: Items }
        terminal "--copy found no file that the base lacks: {patterns}"
        "these patterns in “Copied files” found no file that the base lacks: {patterns}"
        "以下模式没有找到需要复制的文件：{patterns}";

    // The sandbox
    NoSandbox { cause: Message }
        "there is no sandbox for what the models write: {cause}" "没有可用来限制模型代码的沙箱：{cause}"
        hint terminal "--no-sandbox, or the setting compare.sandbox = false, runs it with all your rights"
        "switching off “Sandbox” under Settings → dshx → Comparison runs it with all your rights"
        "在“设置 → dshx → 对比”中关闭“沙箱”后，它会以你的全部权限运行。";
    NoBubblewrap
        "bubblewrap is not installed (`apt install bubblewrap`)"
        "没有安装 bubblewrap（`apt install bubblewrap`）。";
    SandboxBroken { program: String, reason: String }
        "{program} cannot make a sandbox here: {reason} (on Linux it needs user namespaces, which containers and Ubuntu's AppArmor often forbid)"
        "{program} 无法在此创建沙箱：{reason}（在 Linux 上它需要用户命名空间，而容器和 Ubuntu 的 AppArmor 常常禁止这一点）";
    NoSandboxForSystem "there is no sandbox for this operating system" "此操作系统没有可用的沙箱。";
    OfflineUnconfined
        terminal "only the sandbox can switch the network off; drop --no-sandbox or --network off"
        "only the sandbox can switch the network off; switch on “Sandbox”, or change “Network”, under Settings → dshx → Comparison"
        "只有沙箱才能关闭网络；请在“设置 → dshx → 对比”中开启“沙箱”，或更改“网络”。";
    NothingToAllow { path: String }
        terminal "--allow-read or --allow-write names {path}, which does not exist; create it, or correct the path"
        "the sandbox is to allow {path}, which does not exist; create it, or correct the path under Settings → dshx → Comparison"
        "沙箱要允许的 {path} 不存在；请创建它，或在“设置 → dshx → 对比”中更正路径。";
    LendingFailed { cause: String }
        "your dependencies and caches could not be lent to it: {cause}" "无法向它提供你的依赖和缓存：{cause}";

    // The check and the setup
    CheckCannotRun { output: Lines }
        "the check cannot run on the untouched base, so no model was paid:{output}"
        "检查命令无法在未改动的基线上运行，因此没有调用任何模型：{output}";
    CorrectTheCheck
        terminal "correct --check or --setup; if the task is to make it run, pass --force"
        "correct “Check” where you entered it, or install what it needs with “Set-up” under Settings → dshx → Comparison"
        "请在你填写它的地方更正“检查命令”，或用“设置 → dshx → 对比”中的“准备命令”安装所需依赖。";
    BaseCheckPasses
        "the check already passes on the untouched base, so a pass does not show that the task was done"
        "检查在未改动的基线上就已通过，因此通过检查并不说明任务已完成。";
    BaseCheckTimedOut
        terminal "the check runs out of time on the untouched base; raise --check-timeout"
        "the check runs out of time on the untouched base; raise “Time for each check and set-up” under Settings → dshx → Comparison"
        "检查在未改动的基线上超时；请在“设置 → dshx → 对比”中调高“每次检查和准备的时限”。";
    CheckTimedOut
        terminal "it ran out of time; --check-timeout gives it more"
        "it ran out of time; “Time for each check and set-up” under Settings → dshx → Comparison gives it more"
        "它超时了；可在“设置 → dshx → 对比”中调高“每次检查和准备的时限”。";
    BaseCheckNotRun { reason: Message }
        "the check cannot run on the untouched base: {reason}" "检查命令无法在未改动的基线上运行：{reason}";
    SetupTimedOut
        terminal "the setup command ran out of time; raise --check-timeout"
        "the set-up command ran out of time; raise “Time for each check and set-up” under Settings → dshx → Comparison"
        "准备命令超时；请在“设置 → dshx → 对比”中调高“每次检查和准备的时限”。";
    SetupExited { code: i32 } "the setup command exited with {code}" "准备命令的退出码为 {code}。";
    SetupFailed "the setup command failed" "准备命令失败。";
    CommandNotStarted { cause: String } "it could not start: {cause}" "命令无法启动：{cause}";
    StoppedBeforeCheck "stopped before the check began" "检查开始之前已被停止。";
    StoppedDuringCheck "stopped before the check ended" "检查结束之前已被停止。";
    CheckNotRun { reason: Message } "its check did not run: {reason}" "它的检查没有运行：{reason}";

    // One run
    StoppedBeforeRun "stopped before it began" "开始之前已被停止。";
    PassedCostCap { cap: String }
        terminal "stopped after passing --max-cost {cap}"
        "stopped after passing the cost limit of {cap}" "超过费用上限 {cap}，已被停止。";
    FailedAfterPause
        "it failed after dshx was paused, which may be the cause" "它在 dshx 被暂停之后失败，暂停可能就是原因。";
    EndedUnsaved
        "dshx ended before this candidate's result was saved" "dshx 在保存这个候选的结果之前退出了。";
    DiskFull
        "the disk is full where its tree is; free some space and run it again"
        "它的工作树所在的磁盘已满；请腾出空间后重新运行。";
    TreeNotPrepared { cause: Message } "its tree could not be prepared: {cause}" "无法准备它的工作树：{cause}";
    TreeNotCleared { cause: Message } "its tree could not be cleared away: {cause}" "无法清理它的工作树：{cause}";
    TreeKept { path: String }
        "its tree holds work that no capture has, and is kept at {path}"
        "它的工作树中有尚未保存的改动，已保留在 {path}";
    NotCaptured { cause: Message } "its work could not be captured in full: {cause}" "无法完整保存它的改动：{cause}";
    ConflictMarkers { files: Items } "it left conflict markers in {files}" "以下文件留有冲突标记：{files}";
    NotInPatch { files: Items<Message> } "not in its patch: {files}" "未包含在补丁中：{files}";

    // The judge
    JudgeCannotRun { cause: Message } "the judge cannot run: {cause}" "评审无法运行：{cause}";
    NoTieToJudge
        "the judge was not asked, as no changes tie on checks for first place"
        "没有改动在检查上并列第一，因此没有请评审。";
    JudgeNotAsked { cause: String } "the judge was not asked: {cause}" "没有请评审：{cause}";
    JudgeNote { note: Message } "judge: {note}" "评审：{note}";

    // The end
    BrokeOff { cause: String } "the round broke off: {cause}" "对比意外中断：{cause}";
    NotPruned { cause: Message } "old records could not be removed: {cause}" "无法删除旧记录：{cause}";
    Unsaved { id: String, cause: Message }
        "the round ran, but its results could not be saved: {cause}" "对比已运行，但结果无法保存：{cause}"
        hint terminal "what was captured stays adoptable; fix the cause, then see `dshx show {id}`"
        "what was captured stays adoptable; fix the cause, then reload the page"
        "已保存的改动仍可采纳；请排除原因后刷新页面。";
    FilesRemainAt { label: String, path: String }
        terminal "until `dshx clean`, the files of {label} are in {path}"
        "the files of {label} are in {path}" "{label} 的文件在 {path}";
}
