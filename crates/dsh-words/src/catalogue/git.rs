use super::{Items, Message, Surface, Worded};

facts! {
    /// The repository and its worktrees.
    pub enum GitFact;

    Missing { cause: String }
        "cannot run git: {cause}" "无法运行 git：{cause}"
        hint "install git 2.38 or later, on PATH" "请安装 git 2.38 或更高版本，并把它加入 PATH。";
    TooOld { version: String }
        "git {version} is too old" "git {version} 版本过低。"
        hint "install git 2.38 or later, on PATH" "请安装 git 2.38 或更高版本，并把它加入 PATH。";
    Failed { command: String, output: String } "git {command} failed: {output}" "git {command} 失败：{output}";
    FailedOnFullDisk { command: String, output: String }
        "git {command} failed: {output} (the disk is full)" "git {command} 失败：{output}（磁盘已满）";
    UnknownOutput { command: String }
        "git {command} failed: its output has an unknown form" "git {command} 失败：无法识别它的输出。";
    FreeSpace "free some space, and try again" "请腾出磁盘空间后重试。";
    CannotWrite { cause: String } "cannot write the output: {cause}" "无法写出结果：{cause}";
    NotARepository { folder: String }
        "{folder} is not in a git repository" "{folder} 不在 git 仓库中。"
        hint "run `git init` and make a first commit" "请运行 `git init` 并创建第一个提交。";
    NoCommits { folder: String }
        "the repository at {folder} has no commit yet" "位于 {folder} 的仓库还没有提交。"
        hint "make a first commit" "请创建第一个提交。";
    UnknownRevision { revision: String }
        "{revision:?} is not a commit in this repository" "{revision:?} 不是此仓库中的提交。";
    BadPattern { pattern: String, reason: String }
        "bad file pattern {pattern:?}: {reason}" "文件模式 {pattern:?} 有误：{reason}";
    PatternLeaves { pattern: String }
        "bad file pattern {pattern:?}: it must name files inside the project"
        "文件模式 {pattern:?} 有误：它必须指向项目内的文件。";
    NoSuchFile { path: String }
        "there is no file {path:?} in that result; paths start at the repository's root"
        "该结果中没有文件 {path:?}；路径应从仓库根目录写起。";
    LinksLeave { paths: Items }
        "symbolic links lead out of the project: {paths}" "以下符号链接指向项目之外：{paths}"
        hint "remove the links, ignore them, or make them relative" "请删除或忽略这些链接，或改为相对链接。";

    // Adopting and undoing
    Conflict { paths: Items }
        "the change conflicts with the current commit in: {paths}" "改动与当前提交在以下文件中冲突：{paths}"
        hint terminal "nothing was changed; export the patch and apply it with `git apply --3way`"
        "nothing was changed; download the patch and apply it with `git apply --3way`"
        "未做任何改动；请下载补丁，并用 `git apply --3way` 应用。";
    WouldOverwrite { paths: Items }
        "this would replace files that git does not track: {paths}" "这会覆盖 git 未跟踪的文件：{paths}"
        hint "nothing was changed; move those files aside and try again" "未做任何改动；请移走这些文件后重试。";
    LocalChanges { paths: Items }
        "this would overwrite uncommitted changes in: {paths}" "这会覆盖以下文件中未提交的改动：{paths}"
        hint "nothing was changed; commit or stash those files and try again"
        "未做任何改动；请提交或 stash 这些文件后重试。";
    UncommittedChanged { paths: Items }
        "uncommitted files that were part of the base have changed since: {paths}"
        "基线中未提交的文件此后又有改动：{paths}"
        hint terminal "nothing was changed; put those files back as they were, or export the patch and apply it"
        "nothing was changed; put those files back as they were, or download the patch and apply it"
        "未做任何改动；请把这些文件恢复原样，或下载补丁后自行应用。";
    OtherAdopted { commit: String }
        "another candidate of this round is already adopted, as {commit}" "本轮的另一个候选已被采纳为提交 {commit}。"
        hint "undo that adoption first" "请先撤销那次采纳。";
    AlreadyInHead
        "HEAD has this change already, so there is nothing to commit" "HEAD 已包含这些改动，没有可提交的内容。";
    NotHead { commit: String }
        "the adopted commit {commit} is no longer HEAD" "采纳的提交 {commit} 已不是 HEAD。"
        hint "take it back with `git revert {commit}`" "可以用 `git revert {commit}` 撤销它。";
    Pushed { commit: String, remote: String }
        "the adopted commit {commit} is already pushed to {remote}" "采纳的提交 {commit} 已推送到 {remote}。"
        hint "take it back with `git revert {commit}`" "可以用 `git revert {commit}` 撤销它。";
    Unfinished { cause: Message }
        "HEAD has moved, but not all files could be updated: {cause}" "HEAD 已移动，但有文件未能更新：{cause}"
        hint "fix the cause; the next command in this repository finishes the update"
        "请排除原因；在此仓库中的下一次操作会完成更新。";

    // A busy repository, and what it is doing
    Busy { reason: Message }
        "the repository is busy: {reason}" "仓库正忙：{reason}"
        hint "nothing was changed; finish or abort that, and try again"
        "未做任何改动；请先完成或中止该操作，然后重试。";
    InProgress { command: String } "a {command} is in progress" "正在进行 {command}。";
    Locked { path: String }
        "another git command holds {path} (if none is running, remove that file)"
        "另一个 git 命令占用着 {path}（如果没有命令在运行，请删除该文件）。";
    KeepsChanging "other commands keep changing it" "其他命令在不断改动它。";
    Unresolved { path: String } "{path} has an unresolved conflict" "{path} 有尚未解决的冲突。";

    // A folder that cannot be served, and why
    Unsupported { folder: String, reason: Message } "cannot work in {folder}: {reason}" "无法在 {folder} 中工作：{reason}";
    BrokenGitFolder
        "its .git is not a usable repository; repair or remove it" "它的 .git 不是可用的仓库；请修复或删除。";
    TooLarge
        "its files exceed 2 GiB; add the large ones to .gitignore" "它的文件超过 2 GiB；请把大文件加入 .gitignore。";
    TooManyUntracked { limit: usize }
        "it has over {limit} untracked files; add the generated ones to .gitignore"
        "它有超过 {limit} 个未跟踪的文件；请把生成的文件加入 .gitignore。";
    HomeFolder
        "it is a home folder, or holds one; change to the project's own folder"
        "它是主目录，或包含主目录；请改用项目自己的文件夹。";
    Bare
        "it is a bare repository or a git directory; use a checkout of it"
        "它是裸仓库或 git 目录；请改用它的工作区。";
    LineBreakInPath "its path contains a line break" "它的路径中含有换行符。";
    WorktreeElsewhere "core.worktree points at another folder" "core.worktree 指向另一个文件夹。";
    NotInBase "it is not a folder in the base commit" "它不是基线提交中的文件夹。";
    OtherBase "it has another base" "它的基线不同。";
    NotKept "it is not a kept tree" "它不是保留的工作树。";
    Replaced "the tree was replaced by something else" "工作树已被其他内容替换。";
    OtherFormat "it is of another format" "它的格式不同。";
    NewerFormat { version: u64 }
        "its format {version} is from a newer release; upgrade" "它的格式 {version} 来自更新的版本；请升级。";
    NewerAdoption { version: u64 }
        "a newer release left an unfinished adoption (format {version}); run that release once"
        "更新的版本留下了一次未完成的采纳（格式 {version}）；请运行一次该版本。";

    // What a capture leaves out
    OmittedAsIgnored { path: String } "{path} (ignored by git)" "{path}（被 git 忽略）";
    OmittedAsPrepared { path: String } "{path} (came from your checkout or the setup)" "{path}（来自你的工作区或准备命令）";
    OmittedInSubmodule { path: String } "{path} (changed inside a submodule)" "{path}（改动在子模块内）";
    OmittedAsUnstorable { path: String } "{path} (git cannot store it)" "{path}（git 无法保存）";
}
