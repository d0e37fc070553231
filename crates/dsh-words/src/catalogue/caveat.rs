use super::{Message, Surface, Worded};

facts! {
    /// What a reader should know of an agent that can run, or has run.
    pub enum CaveatFact;

    // Before a run
    DshUntested { version: String, tested: String }
        terminal "DSH {version} is untested: dshx was tested with {tested}. `dshx doctor --self-test` checks it"
        "DSH {version} is untested: dshx was tested with {tested}. In a terminal, `dshx doctor` checks it"
        "DSH {version} 未经测试：dshx 是用 {tested} 测试的。可在终端运行 `dshx doctor` 检查。";
    NoKey { provider: String, variable: String }
        "{provider} has no key: set {variable}, or save it in DSH Web" "{provider} 没有密钥：请设置 {variable}，或在 DSH Web 中保存。";
    ModelNotListed { provider: String, model: String }
        "{provider} does not list the model \"{model}\", which is tried anyway" "{provider} 没有列出模型“{model}”，但仍会尝试。";
    ListsOthers { cause: Message, listed: String } "{cause}; it lists {listed}" "{cause}它列出了 {listed}。";
    ActivityUnknown { name: String }
        "this DSH cannot tell whether {name} became active" "这个 DSH 无法判断 {name} 是否已生效。";
    UnknownRow { name: String, row: String }
        "{name} changes the row \"{row}\", which DSH's Web profile does not have" "{name} 修改了“{row}”这一项，但 DSH 的 Web 配置中没有它。";

    // Its figures
    LostEvents { program: String, lost: u64 }
        "{lost} of {program}'s events could not be read, so the figures may be too low" "{program} 有 {lost} 个事件无法读取，因此数字可能偏低。";
    ClaudeGuessedPrice { route: String }
        terminal "Claude Code does not know this model's price, and counted it as one of Anthropic's; for the real cost, set the prices of {route} in dshx's settings"
        "Claude Code does not know this model's price, and counted it as one of Anthropic's; for the real cost, enter the prices of {route} under Settings → dshx → Prices"
        "Claude Code 不知道这个模型的价格，按 Anthropic 的某个模型计了价；要得到真实费用，请在“设置 → dshx → 价格”中填写 {route} 的价格。";

    // Its folder and tools
    StartedAtTop
        "the agent started at the top of its tree, not in your folder, so that it can change all of it"
        "智能体从它的工作树顶层启动，而不是你的文件夹，这样它才能修改整个工作树。";
    OfferedRefusedTools { reason: String }
        "the model may have been offered tools that it could not use ({reason})" "模型可能看到了它无法使用的工具（{reason}）。";
    ToolsWithheld { names: String }
        "it did not get these tools, which the sandbox cannot hold: {names}" "它没有得到这些工具，因为沙箱无法限制它们：{names}";

    // Its confinement
    RanWithWebPlugins
        "this agent ran with the plugins of your DSH Web profile and was given the repository's AGENTS.md; its tools only read the workspace, but what those plugins do is not confined"
        "这个智能体运行时加载了你的 DSH Web 配置中的插件，并得到了仓库的 AGENTS.md；它的工具只读取工作区，但那些插件的行为不受限制。";
    PluginIsFree
        "Seatbelt cannot nest, so it confined this agent's commands, but not the plugin under test"
        "Seatbelt 不能嵌套，因此只限制了这个智能体的命令，没有限制被测插件。";
    PluginHasLogins
        "this provider signs in, so the plugin under test could read your DSH logins and add files to your DSH home"
        "这个提供方需要登录，因此被测插件可以读取你的 DSH 登录信息，并在 DSH 主目录中添加文件。";
    DshUsesLandlock
        "bubblewrap does not work here, so DSH's commands run under Landlock and share /tmp: install bubblewrap (`apt install bubblewrap`) and allow it user namespaces"
        "bubblewrap 在这里无法使用，因此 DSH 的命令在 Landlock 下运行并共用 /tmp：请安装 bubblewrap（`apt install bubblewrap`）并允许它使用用户命名空间。";
    DshSandboxUnknown "this DSH does not tell whether its own sandbox works" "这个 DSH 没有说明它自己的沙箱是否可用。";
    DshSandboxOff { variable: String, value: String }
        "{variable} is {value}, so DSH agents can change any file of yours" "{variable} 为 {value}，因此 DSH 智能体可以修改你的任何文件。";
    DshSandboxMissing { variable: String, value: String }
        "DSH has no sandbox here and would refuse every command. On Linux, install bubblewrap (`apt install bubblewrap`) and allow it user namespaces; on a machine that you can throw away, {variable}={value} does without one"
        "DSH 在这里没有沙箱，会拒绝所有命令。在 Linux 上，请安装 bubblewrap（`apt install bubblewrap`）并允许它使用用户命名空间；在可随时丢弃的机器上，设置 {variable}={value} 可以不用沙箱。";
}
