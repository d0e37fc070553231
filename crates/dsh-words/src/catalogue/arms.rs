use super::{Items, Message, Surface, Worded};

facts! {
    /// Named agents, and how arms differ.
    pub enum ArmFact;

    // Named agents
    UnknownName { name: String }
        "`{name}` is not an agent: write PROVIDER/MODEL, claude, codex or cmd:COMMAND, or define it as [agents.{name}] in the settings"
        "“{name}”不是智能体：请写成 PROVIDER/MODEL、claude、codex 或 cmd:COMMAND，或在设置中用 [agents.{name}] 定义它。";
    DefinedNames { names: Items } "these are defined: {names}" "已定义的有：{names}";
    InAgent { name: String, cause: Message } "[agents.{name}]: {cause}" "[agents.{name}]：{cause}";
    BadName
        "this name cannot be used; choose one of letters, digits, `-` and `_` that is no built-in agent's"
        "不能使用这个名称；请用字母、数字、`-` 和 `_` 命名，且不要与内置智能体同名。";
    NamesAnother { name: String }
        "`agent` must be a SPEC such as claude or PROVIDER/MODEL, not the name `{name}`"
        "`agent` 须为 claude 或 PROVIDER/MODEL 这样的 SPEC，而不能是名称“{name}”。";
    TakesNoModel { agent: String, model: String }
        "{agent} cannot take the model `{model}`; remove `model`, or write it as this agent names its models"
        "{agent} 不能使用模型“{model}”；请删除 `model`，或按该智能体的方式书写模型。";
    BadVariable { name: String } "`{name}` cannot be a variable, or holds a NUL" "“{name}”不能作为变量名，或其值含有 NUL。";
    SecretWrittenOut
        "`env` holds a secret, and this file is shown as it is; keep the value in a variable of your own, and write \"$NAME\" here"
        "`env` 中含有机密，而此文件会原样显示；请把值放在你自己的环境变量中，并在此处写 \"$NAME\"。";
    UnsetVariable { name: String } "`env` reads ${name}, which is not set" "`env` 要读取 ${name}，但该变量未设置。";
    NoVariablesHere "`env` and `model` cannot be given to an agent here" "此处无法为智能体指定 `env` 和 `model`。";
    NoSuchPath { path: String } "the allowed path {path} does not exist" "允许访问的路径 {path} 不存在。";
    OnlyForCandidates
        "`without` and `files` work in rounds and trials only; use an agent that has neither"
        "`without` 和 `files` 只适用于对比和试验；请改用不含这两项的智能体。";
    BadTarget { path: String }
        "`files` cannot write {path}; name a path from the top of the project, outside .git"
        "`files` 不能写入 {path}；请给出从项目根目录算起、且不在 .git 中的路径。";
    UnreadableSource { path: String, cause: String }
        "`files` cannot read {path}: {cause}" "`files` 无法读取 {path}：{cause}"
        hint "name a text file or a folder, or give the content itself in a table with the key `text`"
        "请指定文本文件或文件夹，或在表中用 `text` 键直接给出内容。";
    TooManyFiles { files: usize, mib: u64 }
        "`files` holds more than {files} files or {mib} MiB; commit them to the project instead"
        "`files` 超过了 {files} 个文件或 {mib} MiB；请改为把它们提交到项目中。";

    // What a suite may not decide
    NotForSuite { what: String }
        "a suite may not set {what}, which would act outside the sandbox" "任务集不能设置 {what}，因为它会在沙箱之外生效。"
        hint "if you trust it, copy this table to your own settings" "如果你信任它，请把这个表复制到你自己的设置中。";
    SuiteAsksForPaths { name: String, paths: Items }
        terminal "the suite asks that {name} may use {paths}; only you can allow that, with --allow-read or --allow-write, or with this table in your settings"
        "the suite asks that {name} may use {paths}; only you can allow that, in your settings"
        "任务集请求允许 {name} 使用 {paths}；只有你能在自己的设置中允许。";
    SuiteCommandLacksKeys { name: String }
        "{name} is a command from the suite, so it gets none of your model keys; copy its table to your settings if it needs them"
        "{name} 是任务集中的命令，因此得不到你的模型密钥；如果它需要密钥，请把它的表复制到你的设置中。";
    SettingsWin { name: String }
        "both your settings and the suite define {name}; yours is used" "你的设置和任务集都定义了 {name}；将使用你的定义。";

    // Arms
    SameArms { labels: Items }
        "the arms {labels} are the same agent, so any difference between them is chance"
        "{labels} 这几组是同一个智能体，它们之间的任何差异都只是偶然。";
    NothingToLeaveOut { patterns: Items }
        "no file of the source matches {patterns}, so the arms with and without would be the same"
        "源文件中没有与 {patterns} 匹配的文件，因此有与没有的两组完全相同。"
        hint terminal "correct --without, or pass --force" "correct the pattern" "请修正文件模式。";
    NothingLeftOut { patterns: Items, tasks: usize, all: usize }
        "in {tasks} of {all} tasks no file matches {patterns}, so nothing is kept from any arm there"
        "{all} 个任务中有 {tasks} 个没有与 {patterns} 匹配的文件，因此这些任务中各组没有少任何文件。";
    WithoutUnconfined
        "without the sandbox, an agent can still read the files that are kept from it in your checkout"
        "没有沙箱时，智能体仍可在你的工作目录中读到不给它的文件。";
    AddedLater { labels: Items }
        "added later, so not run in turns with the other arms: {labels}" "以下各组是后来加入的，未与其他组交替运行：{labels}";
    NotAdded { labels: Items, cause: Message }
        "{labels} could not work, so the trial is left as it was: {cause}" "{labels} 无法运行，因此试验保持原样：{cause}";
    ArmStopped { label: String, runs: usize }
        "arm {label} was stopped, as its provider refused the key or the model; runs not tried: {runs}"
        "服务商拒绝了密钥或模型，因此 {label} 组已停止；未尝试的运行：{runs} 次。";

    // Stopping early
    StopEarlyInShard
        terminal "--stop-early needs all runs in one place; leave out --shard"
        "a shard cannot stop early, as it sees only its own runs" "分片只能看到自己的运行，因此不能提前停止。";
    StopEarlyUnchecked
        terminal "--stop-early goes by pass rates, so every task needs a check; name one with --check"
        "stopping early goes by pass rates, so every task needs a check" "提前停止依据的是通过率，因此每个任务都需要检查命令。";
    TooFewToStop { units: usize, arms: usize }
        "no result of {units} tasks, or repeats of one task, could tell {arms} arms apart, so the trial will not stop early"
        "{units} 个任务（或单个任务的重复）无论结果如何都无法区分 {arms} 组，因此试验不会提前停止。";
}
