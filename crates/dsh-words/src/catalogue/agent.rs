use super::{Message, Surface, Worded};

facts! {
    /// Why an agent cannot run.
    pub enum AgentFact;

    // Any program
    CannotRun { program: String, cause: String } "cannot run {program}: {cause}" "无法运行 {program}：{cause}";
    NotHere { spec: String } "{spec} cannot run here" "{spec} 无法在这里运行。";
    NoHome "cannot find your home folder; set DSH_HOME" "找不到你的主目录；请设置 DSH_HOME。";
    NoScratchFolder { path: String, cause: String }
        "cannot make a scratch folder in {path}: {cause}" "无法在 {path} 中创建临时文件夹：{cause}";

    // Claude Code and Codex
    NotFound { name: String, wanted: String, package: String, program: String }
        terminal "{name} was not found as `{wanted}`; install it with `npm install -g {package}`, or give its path with `dshx config set programs.{program} PATH`"
        "{name} was not found as `{wanted}`; install it with `npm install -g {package}`, or enter its path under Settings → dshx → Programs"
        "找不到 {name}（`{wanted}`）；请用 `npm install -g {package}` 安装，或在“设置 → dshx → 程序”中填写它的路径。";
    NoHelp { program: String, cause: String }
        terminal "`{program} --help` failed, so it cannot be confined: {cause}"
        "`{program}` did not list its options, so it cannot be confined: {cause}"
        "`{program}` 没有列出它的选项，因此无法限制它：{cause}";
    TooOldToConfine { name: String, detail: Message, package: String }
        "this {name} is too old to be confined ({detail}); update it with `npm install -g {package}@latest`"
        "这个 {name} 版本太旧，无法限制（{detail}）；请用 `npm install -g {package}@latest` 更新。";
    LacksOptions { options: String } "it lacks {options}" "缺少 {options}";
    NoClaudeEffort { effort: String, known: String }
        "Claude Code has no effort `{effort}`; choose from {known}" "Claude Code 没有推理强度 `{effort}`；可选：{known}";
    NeedsSocat
        "Claude Code's sandbox needs `socat`; install the package of that name"
        "Claude Code 的沙箱需要 `socat`；请安装同名软件包。";

    // DSH
    DshNotOnPath { install: String }
        terminal "dsh is not on PATH: install DeepSeek Harness with {install}, or run `dshx config set programs.dsh PATH`"
        "dsh is not on PATH: install DeepSeek Harness with {install}, or enter its path under Settings → dshx → Programs"
        "PATH 中没有 dsh：请用 {install} 安装 DeepSeek Harness，或在“设置 → dshx → 程序”中填写它的路径。";
    DshSettingWrong { path: String }
        terminal "the setting programs.dsh names {path}, which is not a program"
        "“DeepSeek Harness” under Settings → dshx → Programs names {path}, which is not a program"
        "“设置 → dshx → 程序”中“DeepSeek Harness”指向的 {path} 不是程序。";
    NotDsh { program: String, version: String }
        "{program} is not DeepSeek Harness: its version is \"{version}\"" "{program} 不是 DeepSeek Harness：它的版本是“{version}”。";
    DshTooOld { program: String, version: String, install: String }
        "{program} is DSH {version}, and dshx needs 0.2.1 or later: upgrade it, such as with {install}"
        "{program} 是 DSH {version}，而 dshx 需要 0.2.1 或更高版本：请升级，例如使用 {install}。";
    NoProfile { path: String, cause: String }
        "cannot set up a profile for DSH in {path}: {cause}" "无法在 {path} 中为 DSH 建立配置：{cause}";
    DshDidNotStart { output: String }
        "DSH did not start with your settings:\n{output}" "DSH 无法用你的设置启动：\n{output}";
    OffersUnreadable { cause: String } "cannot read what DSH offers: {cause}" "无法读取 DSH 提供的内容：{cause}";
    NoDefaultModel
        terminal "this DSH does not tell its default model; name one with --model"
        "this DSH does not tell its default model; choose one under “Model for both”"
        "这个 DSH 没有给出默认模型；请在“两组共用的模型”中选择一个。";

    // Routes and presets
    UnknownProvider { provider: String, route: String, known: String, advice: Message }
        "unknown provider \"{provider}\" in {route}; your DSH has {known}. {advice}"
        "{route} 中的提供方“{provider}”不存在；你的 DSH 有 {known}。{advice}";
    ProvidersBroken { output: String } "DSH could not load some:\n{output}" "DSH 未能加载其中一些：\n{output}";
    AddProviders "Add others in DSH Web, under Settings, Models" "可在 DSH Web 的“设置 → 模型”中添加其他提供方。";
    NoSuchProvider { provider: String, known: String }
        "DSH has no provider `{provider}`; it has: {known}" "DSH 没有提供方 `{provider}`；现有：{known}";
    UnknownEffort { effort: String, route: String, known: String }
        "unknown effort \"{effort}\" in {route}; that model takes {known}"
        "{route} 中的推理强度“{effort}”不存在；该模型支持 {known}。";
    UnknownPreset { name: String, known: String }
        "unknown preset \"{name}\"; your DSH has {known}" "预设“{name}”不存在；你的 DSH 有 {known}。";

    // Plugins and patches
    NeedsPnpm { source: String }
        terminal "DSH needs pnpm on PATH to install plugin:{source}: run `npm install --global pnpm@10`"
        "DSH needs pnpm on PATH to install plugin:{source}: run `npm install -g pnpm@10`"
        "DSH 需要 PATH 中有 pnpm 才能安装 plugin:{source}：请运行 `npm install -g pnpm@10`。";
    NotAPlugin { source: String }
        "{source} is not a DSH plugin: its package.json has no dsh.bundle" "{source} 不是 DSH 插件：它的 package.json 没有 dsh.bundle。";
    NotAPackage { source: String }
        "plugin:{source} is neither an archive nor a folder with a package.json"
        "plugin:{source} 既不是压缩包，也不是含有 package.json 的文件夹。";
    NotActive { name: String, output: String }
        "{name} did not become active in DSH:\n{output}" "{name} 没有在 DSH 中生效：\n{output}";
    NoBundle
        "a set: agent needs the dshx plugin, which this program does not carry" "set: 智能体需要 dshx 插件，而这个程序没有附带它。";
    PatchMissing { path: String } "patch:{path} is not a file" "patch:{path} 不是文件。";
    PatchEmpty { path: String, plain: String }
        "patch:{path} has no rows; preset:{plain} is the plain agent" "patch:{path} 没有内容；不加改动的智能体是 preset:{plain}。";
    PatchUnreadable { path: String, cause: String }
        "cannot read {path} as a DSH patch: {cause}" "无法把 {path} 读作 DSH 补丁：{cause}";
}
