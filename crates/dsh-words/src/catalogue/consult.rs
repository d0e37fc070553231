use super::{Message, Surface, Worded};

facts! {
    /// Why an expert gave no answer, or what its answer lacks.
    pub enum ConsultFact;

    // Caps
    PanelTooLarge { most: usize }
        terminal "a panel has at most {most} members, as consult.max_panel_roles says"
        "a panel has at most {most} members, as “Members of a panel” says under Settings → dshx → Expert Consult"
        "专家组最多 {most} 人；可在“设置 → dshx → 专家咨询”的“专家组人数”中修改。";
    RoleIsSpent { spent: Message }
        terminal "{spent} for this role in this session; go on without it"
        "{spent} for this role in this session" "本会话中，这个角色{spent}。";
    CallsUsed { used: u32, cap: u32 } "{used} of {cap} calls are used" "已调用 {used} 次，上限为 {cap} 次";
    MoneySpent { spent: String, cap: String } "{spent} of {cap} is spent" "已花费 {spent}，上限为 {cap}";
    ReachedCap { cap: String }
        terminal "it reached the cap of {cap}, which is consult.max_cost_usd"
        "it reached the cap of {cap}" "它达到了 {cap} 的费用上限。";
    QueueFull { most: usize }
        "{most} consultations are under way; wait for some to end" "已有 {most} 个咨询在进行；请等其中一些结束。";

    // The answer
    AnswerTooLong { limit_kib: usize }
        "the answer is longer than the limit of {limit_kib} KiB" "答复超过了 {limit_kib} KiB 的上限。";
    BrokeContract { problem: String }
        "the expert broke its contract, also when asked again: {problem}" "专家的答复不符合约定的格式，再次询问后仍是如此：{problem}";
    NotInHistory { cause: String } "this consultation is not in the history: {cause}" "这次咨询没有记入历史：{cause}";

    // A review
    GotNoDiff { cause: Message } "the reviewer got no diff: {cause}" "评审没有得到改动内容：{cause}";
    NothingChanged { since: String } terminal "nothing has changed since {since}" "nothing has changed" "没有任何改动。";
    PartUnanswered { part: usize, parts: usize, cause: Message }
        "part {part} of {parts} got no answer: {cause}" "第 {part} 部分（共 {parts} 部分）没有得到答复：{cause}";

    // The expert's sandbox. Its settings have no field on a page.
    CannotStartCommand { cause: Message } "cannot start the command: {cause}" "无法启动该命令：{cause}";
    NoSandbox { cause: String }
        terminal "{cause}; to run it with your rights, pass --no-sandbox or set consult.sandbox to false"
        "{cause}; to run it with your rights, run `dshx config set consult.sandbox false` in a terminal"
        "{cause}；要以你的权限运行它，请在终端运行 `dshx config set consult.sandbox false`。";
    NothingToAllow { path: String } "{path} cannot be allowed, as it does not exist" "{path} 不存在，因此无法允许访问它。";
    SecretHidden { path: String }
        terminal "{path} is hidden as a likely secret; --allow-secrets shows it"
        "{path} is hidden as a likely secret; in a terminal, `dshx config set consult.allow_secrets true` shows it"
        "{path} 可能含有密钥，因此被隐藏；在终端运行 `dshx config set consult.allow_secrets true` 可让专家读取它。";
    SecretFolderHidden { folder: Message }
        terminal "the expert could not read {folder}, which holds likely secrets; --allow-secrets or consult.allow_secrets shows them"
        "the expert could not read {folder}, which holds likely secrets; in a terminal, `dshx config set consult.allow_secrets true` shows them"
        "专家无法读取 {folder}，其中可能含有密钥；在终端运行 `dshx config set consult.allow_secrets true` 可让专家读取它们。";
    GitFolder "git's own folder" "git 自己的文件夹";
    PathHidden { path: String }
        terminal "the sandbox hides {path}; --allow-read or consult.allow_read shows it"
        "the sandbox hides {path}; in a terminal, `dshx config set consult.allow_read PATH` shows it"
        "沙箱隐藏了 {path}；在终端运行 `dshx config set consult.allow_read PATH` 可让专家读取它。";
    WriteRefused
        terminal "the sandbox refused a write; --allow-write or consult.allow_write allows a path"
        "the sandbox refused a write; in a terminal, `dshx config set consult.allow_write PATH` allows a path"
        "沙箱拒绝了一次写入；在终端运行 `dshx config set consult.allow_write PATH` 可允许写入某个路径。";
}
