use super::{Items, Message, Surface, Worded};

facts! {
    /// Working with a result: checking it again, revising it, and adopting it in other ways.
    pub enum RevisionFact;

    // Reading a revised candidate's result
    FollowUpFailed { turn: String, standing: String, cause: Message }
        "its follow-up {turn} did not complete, so {standing} stays its result: {cause}"
        "它的后续请求 {turn} 没有完成，因此结果仍是 {standing}：{cause}";
    HasHandEdits "it has edits that were made by hand" "它包含手动修改。";
    HasUncheckedHandEdits "it has edits that were made by hand, which no check has seen" "它包含未经检查的手动修改。";

    // Taking a round up again
    NoSuchTurn { name: String, turns: usize }
        "there is no turn `{name}`; that candidate has {turns}" "没有“{name}”这一步；该候选共有 {turns} 步。";
    NobodyNamed "name at least one candidate" "请至少指定一个候选。";
    NamedTwice { label: String } "candidate {label} is named twice" "候选 {label} 被指定了两次。";
    NoCheckToRun { id: String }
        "{id} has no check to run again" "{id} 没有可以重新运行的检查。"
        hint terminal "name one: dshx recheck {id} --check CMD" "enter one in “Check”" "请在“检查命令”中填写。";
    CommandHeldSecret { id: String }
        "the check or set-up command of {id} held a secret, which was not stored"
        "{id} 的检查或准备命令中含有密钥，密钥未被保存。"
        hint terminal "give the command again, with a $VARIABLE in place of the value: dshx recheck {id} --check CMD, or --setup CMD"
        "check again with a command that has a $VARIABLE in place of the value" "请改用以 $变量 代替该值的命令重新检查。";
    AgentHeldSecret { label: String }
        "the agent of {label} was named with a secret, which was not stored"
        "{label} 的智能体名称中含有密钥，密钥未被保存。"
        hint terminal "name it again with `dshx revise ID {label} PROMPT -a SPEC`" "hand the work to an agent" "请把工作交给另一个智能体。";
    PromptHeldSecret
        "the request held a secret, which was not stored, so the agents get its mask"
        "请求中含有密钥，密钥未被保存，智能体收到的是脱敏后的内容。";
    CapSpent { label: String, spent: String, cap: String }
        "candidate {label} has cost {spent} over its turns, and the limit is {cap}"
        "候选 {label} 各步共花费 {spent}，而上限是 {cap}。"
        hint terminal "--max-cost USD sets a higher one" "raise the cost limit" "请调高费用上限。";
    NothingToResume { id: String }
        "every candidate of round {id} had its chance, so there is nothing to resume"
        "对比 {id} 的每个候选都已正常运行，没有需要继续的内容。";
    RecheckStopped "stopped; the earlier results stay as they were" "已停止；之前的结果保持不变。";
    RecheckOfMerge { id: String, shards: Items }
        "trial {id} is a merge, and its runs' work is with its shards: {shards}"
        "试验 {id} 是合并而来的，各次运行的改动保存在它的分片中：{shards}"
        hint "check each shard again, and merge them anew" "请分别重新检查各分片，然后再次合并。";

    // Sessions
    ToldTheStory { cause: Message }
        "its session could not go on, so a new one was told the story so far: {cause}"
        "它的会话无法继续，已把此前的经过告诉一个新会话：{cause}";
    SessionUnsupported "this agent cannot take turns in a session" "这个智能体不支持多轮会话。";
    SessionOfOther { keeper: String } "only an agent of the kind `{keeper}` can continue it" "只有“{keeper}”类的智能体才能继续它。";
    SessionElsewhere { path: String } "it worked in {path}, which is not free now" "它原先在 {path} 中工作，而该位置现在不可用。";
    SessionDamaged "what was stored of it is damaged" "保存的会话信息已损坏。";
    SessionNotKept { cause: String }
        "its session could not be kept, so a follow-up will start a new one: {cause}"
        "无法保存它的会话，后续请求将使用新的会话：{cause}";

    // Opening
    NotOpened { label: String, cause: Message } "candidate {label} could not be opened: {cause}" "无法打开候选 {label}：{cause}";
    SetupFailedInFolder { cause: Message }
        "the files are there, but may not run: {cause}" "文件已就绪，但可能无法运行：{cause}";
    NeedsVariable { name: String, value: String }
        "to run this folder's code and not your checkout's, set {name}={value}"
        "要运行此文件夹中的代码而不是工作区的代码，请设置 {name}={value}";
    EditsConflict { turn: String }
        "your edits conflict with a later turn, so they stand as you made them; that turn's work is still there as {turn}"
        "你的改动与之后的一步冲突，因此按你的版本保留；那一步的改动仍保存在 {turn}。";

    // Adopting
    EmptyMessage "the commit message is empty" "提交说明为空。";
    PathUnchanged { label: String, path: String, files: Items }
        "nothing was adopted: candidate {label} changed nothing in {path}; it changed {files}"
        "未采纳任何内容：候选 {label} 没有改动 {path}；它改动的是 {files}";
    NothingToTake { label: String }
        "nothing was adopted: candidate {label} changed no file" "未采纳任何内容：候选 {label} 没有改动任何文件。";
    OnlySomeFiles
        "no check has seen these files without the rest of its work" "这些文件脱离它的其余改动后未经检查。";
    CombineByPath { id: String, label: String }
        terminal "`dshx adopt {id} {label} -- PATH…` adds some of this one's files"
        "in round {id}, some files of {label} can be added to it" "在对比 {id} 中，可以再加入 {label} 的部分文件。";
    BadBranchName { name: String } "`{name}` cannot be the name of a branch" "“{name}”不能用作分支名。";
    BranchExists { name: String }
        "the branch {name} exists already" "分支 {name} 已存在。" hint "choose another name" "请换一个名称。";
    BranchMoved { name: String }
        "the branch {name} has moved since the adoption, and may hold work of yours"
        "分支 {name} 在采纳之后已有变动，其中可能包含你自己的改动。"
        hint "change or delete it with git" "请用 git 修改或删除它。";
    BranchInUse { name: String, folder: String }
        "the branch {name} is checked out in {folder}" "分支 {name} 已在 {folder} 中检出。"
        hint "switch to another branch there" "请在那里切换到其他分支。";
    CommittedSince { paths: Items }
        "these files have been committed since the adoption: {paths}" "这些文件在采纳之后已被提交：{paths}"
        hint "`git revert` takes a commit back" "可以用 `git revert` 撤销提交。";
    PutBack { label: String }
        "{label} was adopted without a commit, and its files have since been put back"
        "{label} 曾被采纳但未提交，这些文件此后已被还原。";
}
