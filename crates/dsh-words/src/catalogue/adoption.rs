use super::{Items, Lines, Message, Surface, Worded};

facts! {
    /// Adopting a candidate, and taking that back.
    pub enum AdoptionFact;

    // Finding the work
    NoSuchCandidate { id: String, label: String, labels: Items }
        "round {id} has no candidate `{label}`; it has {labels}"
        "对比 {id} 没有候选“{label}”；它的候选是 {labels}。";
    Discarded { id: String }
        "round {id} was discarded, and its candidates' work with it" "对比 {id} 已被放弃，各候选的改动也已删除。";
    NoCapture { id: String, label: String, reason: Message }
        "candidate {label} of round {id} has no captured work: {reason}"
        "对比 {id} 的候选 {label} 没有已保存的改动：{reason}";
    StillAtWork "it is still at work" "它仍在工作。";
    RepositoryGone { id: String, path: String }
        "round {id} ran in {path}, and its repository is no longer there"
        "对比 {id} 是在 {path} 中运行的，但仓库已不在那里。"
        hint "run dshx in the repository, wherever it is now, or open a chat there"
        "请在仓库现在的位置运行 dshx，或在那里打开一个对话。";

    // Refusals
    MissingCommits { id: String, label: String, base: String, commits: Lines }
        "nothing was adopted: the round's base has commits that HEAD lacks, and their changes would be missing:{commits}"
        "未采纳任何内容：本轮的基线包含 HEAD 没有的提交，采纳后会缺少它们的改动：{commits}"
        hint terminal "switch to a branch that has {base}, or merge it; `dshx adopt {id} {label} --step-only` takes only the candidate's own step"
        "switch to a branch that has {base}, or merge it; the downloaded patch has only the candidate's own step"
        "请切换到包含 {base} 的分支，或先合并它；下载的补丁只包含这个候选自己的改动。";
    HoldsSecret { id: String, label: String, notice: Message }
        "candidate {label} was not adopted: {notice}" "候选 {label} 未被采纳：{notice}"
        hint terminal "adopt another, or commit it as it is with `dshx adopt {id} {label} --allow-secrets`"
        "adopt another, or choose “Commit it with the secret”" "请采纳其他候选，或选择“连同密钥一起提交”。";
    BestChangedTests { id: String, label: String, files: Items }
        "nothing was adopted: {label} passed, but it changed existing tests, runner settings or protected files: {files}"
        "未采纳任何内容：{label} 通过了检查，但改动了现有的测试、运行配置或受保护文件：{files}"
        hint terminal "read `dshx diff {id} {label}`; `dshx adopt {id} {label}` takes them too"
        "read its changes; adopting it takes those too" "请先查看它的改动；采纳时会包含这些改动。";
    AlreadyAdopted { id: String, label: String }
        "candidate {label} of round {id} is already adopted" "对比 {id} 的候选 {label} 已被采纳。";
    EditedSinceAdoption { id: String, label: String }
        "candidate {label} of round {id} is already adopted, but its kept tree has been edited since"
        "对比 {id} 的候选 {label} 已被采纳，但它保留的工作树此后又有改动。";
    RevertTakesItBack { commit: String } "`git revert {commit}` takes it back" "可以用 `git revert {commit}` 撤销它。";
    UndoTakesItBack terminal "`dshx undo` takes it back" "“Undo” takes it back" "可以点击“撤销”。";
    DiscardOfAdopted { id: String }
        "round {id} is adopted" "对比 {id} 已被采纳。"
        hint terminal "`dshx undo` takes the adoption back, and then it can be discarded"
        "“Undo” takes the adoption back, and then it can be discarded" "请先点击“撤销”，然后才能放弃。";
    DiscardOfEdited { label: String, path: String }
        "nothing was discarded: the kept tree of {label} has your edits" "没有放弃任何内容：{label} 保留的工作树中有你的改动。"
        hint "adopt {label}, or delete {path} to drop them" "请采纳 {label}，或删除 {path} 以丢弃这些改动。";

    // Undoing
    NothingToUndo { id: String } "round {id} has no adoption to undo" "对比 {id} 没有可撤销的采纳。";
    NothingToUndoHere { path: String }
        "there is no adoption to undo in {path}; `git revert COMMIT` takes back any commit"
        "{path} 中没有可撤销的采纳；任何提交都可以用 `git revert COMMIT` 撤销。";
    Rewritten { commit: String, now: String }
        "the adopted commit {commit} has been amended or rebased, and may hold work of yours now"
        "采纳的提交 {commit} 已被修改或变基，其中可能包含你自己的改动。"
        hint "take it back with `git revert {now}`" "可以用 `git revert {now}` 撤销它。";
    Dropped { label: String, commit: String }
        "{label} was adopted as {commit}, which has since been reset or reverted"
        "{label} 曾被采纳为提交 {commit}，该提交此后已被重置或还原。";

    // An adoption's notes
    OnlyTheStep { commits: Items }
        "it is only the step from the round's base; these commits of the base are missing: {commits}"
        "此提交只包含相对于本轮基线的改动；缺少基线中的这些提交：{commits}";
    SecretCommitted { files: Items } "the commit holds a secret, in {files}" "此提交在以下文件中含有密钥：{files}";
    IncludesUncommitted { files: Items }
        "the commit includes your uncommitted work: {files}" "此提交包含你未提交的改动：{files}";
    Merged
        "HEAD was not the round's base, so the change was merged onto it; the check did not run on the result"
        "HEAD 已不是本轮的基线，改动已合并到 HEAD 上；合并结果未经检查。";
    Detached "HEAD is detached, so the commit is on no branch" "HEAD 处于游离状态，此提交不在任何分支上。";
    NoIdentity
        "git has no user.name and user.email here, so the author is dshx"
        "git 未设置 user.name 和 user.email，因此作者记为 dshx。";
    HooksSkipped { hooks: Items } "commit hooks were skipped: {hooks}" "已跳过提交钩子：{hooks}";
    ChangesTests { files: Items }
        "it changes existing tests, runner settings or protected files: {files}"
        "它改动了现有的测试、运行配置或受保护文件：{files}";
    Incomplete "this candidate did not complete, so its work may be partial" "这个候选没有完成，其改动可能不完整。";
    NoCleanPass "this candidate has no clean pass of the check" "这个候选没有完全通过检查。";
    IncludesEdits { files: Items }
        "it includes your edits in its kept tree, which no check has seen: {files}"
        "它包含你在保留的工作树中所做的改动，这些改动未经检查：{files}";
    EditsLeftOut { files: Items }
        "these edits in its kept tree are left out, as git would ignore them or they look like secrets: {files}"
        "保留的工作树中的这些改动会被 git 忽略或疑似密钥，因此未包含在内：{files}";
    TreeLeftOut { path: String }
        "files in its kept tree have changed since the round, and are left out: {path}"
        "保留的工作树中的文件在对比之后又有改动，未包含在内：{path}";

    // Why one of several that tie was adopted
    TieLeftTestsAlone { tied: Items, label: String }
        "{tied} tie for first place; {label} alone left the existing tests as they were"
        "{tied} 并列第一；只有 {label} 没有改动现有的测试。";
    TieCheapest { tied: Items, label: String, among: Message }
        "{tied} tie for first place; {label} is the cheapest of {among}"
        "{tied} 并列第一；{label} 在{among}中费用最低。";
    TieNamedFirst { tied: Items, label: String, among: Message }
        "{tied} tie for first place; {label} was named first of {among}, and which is the cheapest is unknown"
        "{tied} 并列第一；{label} 在{among}中排在最前，而哪个费用最低无从得知。";
    AmongAll "them" "它们";
    AmongUntouched "those that left the existing tests alone" "没有改动现有测试的候选";
}
