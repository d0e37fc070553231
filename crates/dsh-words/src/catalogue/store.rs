use super::{Message, Surface, Worded};

facts! {
    /// Stored records and session logs.
    pub enum StoreFact;

    NotFound { id: String }
        terminal "no stored round or trial matches `{id}`; `dshx list` shows them"
        "no stored round or trial matches `{id}`" "没有与“{id}”匹配的对比或试验。";
    Ambiguous { prefix: String, ids: String }
        "`{prefix}` could be {ids}; give more of the id" "“{prefix}”可能是 {ids}；请给出更完整的编号。";
    Running { id: String }
        "{id} is still running; wait for it, or stop it where it was started"
        "{id} 仍在运行；请等待它结束，或在启动它的地方停止它。";
    Newer { path: String, version: u32 }
        "{path} has format {version}, which is newer than this dshx reads; update dshx"
        "{path} 的格式为 {version}，比当前 dshx 能读取的更新；请升级 dshx。";
    Damaged { path: String, cause: String } "{path} is damaged: {cause}" "{path} 已损坏：{cause}";
    DamagedRound { id: String, cause: Message }
        "{cause}" "{cause}"
        hint terminal "`dshx discard {id}` removes it; until then `git for-each-ref refs/dshx/{id}` lists its work"
        "in a terminal, `dshx discard {id}` removes it; until then `git for-each-ref refs/dshx/{id}` lists its work"
        "可在终端中用 `dshx discard {id}` 删除它；在此之前，`git for-each-ref refs/dshx/{id}` 可以列出它的改动。";
    DamagedTrial { id: String, cause: Message }
        "{cause}" "{cause}"
        hint terminal "`dshx discard {id}` removes it"
        "in a terminal, `dshx discard {id}` removes it" "可在终端中用 `dshx discard {id}` 删除它。";
    NoCommitId { text: String } "the record is damaged: `{text}` is no commit id" "记录已损坏：“{text}”不是提交编号。";
    NotARound { id: String }
        terminal "{id} is a trial, not a round; `dshx list` shows the rounds"
        "{id} is a trial, not a round" "{id} 是试验，不是对比。";
    NotATrial { id: String }
        terminal "{id} is a round, not a trial; `dshx list` shows the trials"
        "{id} is a round, not a trial" "{id} 是对比，不是试验。";
    LastIsElsewhere { id: String, path: String }
        "this repository has no round; the last one ran in {path}" "此仓库没有对比；最近一次是在 {path} 中运行的。"
        hint "if you mean that one, name it by its id, {id}" "如果指的是那一次，请使用它的编号 {id}。";
    LastIsDamaged { id: String }
        "the last record is damaged, and may be another project's" "最近的记录已损坏，而且可能属于另一个项目。"
        hint "if you mean that one, name it by its id, {id}" "如果指的是那一条，请使用它的编号 {id}。";

    // DSH's session logs
    NoSuchSession { asked: String }
        terminal "`{asked}` is no file, folder or session id; `dshx sessions` lists the sessions"
        "`{asked}` is no file, folder or session id" "“{asked}”不是文件、文件夹或会话编号。";
    AmbiguousSession { asked: String, matches: String }
        "`{asked}` could be {matches}; name one of them" "“{asked}”可能是 {matches}；请指明其中一个。";
    SessionsInDatabase { path: String }
        "DSH keeps sessions in {path}, an SQLite database that dshx cannot read; export a session from DSH Web and give dshx the zip"
        "DSH 把会话保存在 SQLite 数据库 {path} 中，dshx 无法读取；请从 DSH Web 导出会话，再把 zip 交给 dshx。";
    NotASession { path: String, reason: String }
        "{path} is not a DSH session log: {reason}" "{path} 不是 DSH 的会话日志：{reason}";
    NewerSession { path: String, version: u32, known: u32 }
        "{path} has log format {version}, newer than the formats 0 to {known} that this dshx reads; update dshx"
        "{path} 的日志格式为 {version}，而当前 dshx 只能读取 0 到 {known}；请升级 dshx。";
    SessionPastLimit { path: String, reason: String } "{path} is refused: {reason}" "{path} 超出了限制：{reason}";
}
