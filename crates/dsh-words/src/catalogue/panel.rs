use super::{Message, Surface, Worded};

facts! {
    /// The Compare panel's forms, and deleting a record.
    pub enum PanelFact;

    // A field
    NoSuchFolder "there is no such folder; give its full path" "没有这个文件夹。请填写完整路径。";
    BadTimeLimit { text: String }
        "“Time limit” must be a time from 1ms to 7d, such as 90s or 10m, not “{text}”"
        "“时间上限”须为 1ms 到 7d 之间的时长，例如 90s 或 10m，而不是“{text}”。";
    BadCostLimit { text: String }
        "“Cost limit” must be an amount above 0, not “{text}”" "“费用上限”须为大于 0 的金额，而不是“{text}”。";
    LimitIsSpent { spent: String }
        "“Cost limit” must be above the {spent} that the trial has spent" "“费用上限”须高于试验已花费的 {spent}。";
    BadPairs { text: String }
        "“Pairs” must be a whole number from 1, not “{text}”" "“配对数”须为不小于 1 的整数，而不是“{text}”。";
    BadRepeats { text: String }
        "“Repeats” must be a whole number from 1, not “{text}”" "“重复次数”须为不小于 1 的整数，而不是“{text}”。";
    BadJobs { text: String }
        "“Runs at once” must be a whole number from 1, not “{text}”" "“并行运行数”须为不小于 1 的整数，而不是“{text}”。";
    BadCommits { text: String }
        "“Commits to look at” must be a whole number from 1, not “{text}”"
        "“查看的提交数”须为不小于 1 的整数，而不是“{text}”。";
    NotAnAgent { text: String }
        "“{text}” is not an agent; write one such as provider/model, claude:MODEL, codex or cmd:COMMAND"
        "“{text}”不是智能体；请写成 provider/model、claude:MODEL、codex 或 cmd:COMMAND 这样的形式。";
    NotAModel { text: String } "“{text}” is not a model; choose one from the list" "“{text}”不是模型；请从列表中选择。";

    // What the panel is doing
    TrialIsRunning "a trial is running; wait for it, or cancel it" "已有试验在运行。请等待它结束，或先取消。";
    MiningIsRunning "mining is under way; wait for it, or stop it" "正在挖掘任务。请等待它结束，或先停止。";
    RoundIsBlind
        "this round is blind; adopt or discard it in its chat first" "这一轮是盲测。请先在对话中采纳或放弃。";
    TasksLost { id: String, cause: Message }
        "the exact tasks of trial {id} are no longer stored: {cause}" "试验 {id} 的原始任务已不在存储中：{cause}"
        hint "choose its suite file in their place" "请改为选择它的任务集文件。";

    // Deleting
    TreeHoldsWork { id: String, path: String }
        "{id} was not deleted: {path} holds edits that exist nowhere else" "未删除 {id}：{path} 中有别处没有的改动。"
        hint "save what you need of that folder, and delete it" "请先保存该文件夹中需要的内容，再删除该文件夹。";
    InUse { id: String }
        "{id} was not deleted: it is in use, or has a worktree whose work is not saved yet"
        "未删除 {id}：它正在使用中，或仍有工作树的改动尚未保存。";
}
