use super::{Lines, Message, Surface, Worded};

facts! {
    /// Finding and proving a project's check.
    pub enum InitFact;

    NoTestsFound
        "found no tests of Python, JavaScript, Rust, Go, Maven, Gradle or Make here, and no check is set"
        "这里没有找到 Python、JavaScript、Rust、Go、Maven、Gradle 或 Make 的测试，也没有设置检查命令。"
        hint terminal "run it in the project's top folder, or name the command: dshx init --check CMD"
        "open a chat in the project's top folder, or enter the command in “Check”"
        "请在项目的顶层文件夹中打开对话，或在“检查命令”中填写命令。";
    WouldReplace { name: String }
        "dshx.toml has another `{name}`, which init never replaces"
        "dshx.toml 中已有不同的 `{name}`，它不会被自动替换。"
        hint terminal "change it there, and run `dshx init` without --{name}"
        "change it there" "请直接在该文件中修改。";
    Stopped "stopped; nothing was written" "已停止，没有写入任何内容。";
    ProbeNotRun { reason: Message }
        "the check could not be tried on broken code: {reason}" "无法在故意改坏的代码上试运行检查：{reason}";

    TimedOut { check: String, output: Lines }
        "`{check}` ran out of time, so nothing was written{output}"
        "`{check}` 超时，因此没有写入任何内容。{output}";
    CannotRun { check: String, output: Lines }
        "`{check}` cannot run, so nothing was written{output}"
        "`{check}` 无法运行，因此没有写入任何内容。{output}";
    NoticesNothing { check: String, output: Lines }
        "`{check}` does no worse with every source file broken, so nothing was written{output}"
        "改坏所有源文件后，`{check}` 的结果没有变差，因此没有写入任何内容。{output}";
    FailsEarly { check: String, output: Lines }
        "`{check}` fails before it gets to the project's code, so nothing was written{output}"
        "`{check}` 还没运行到项目的代码就失败了，因此没有写入任何内容。{output}";

    AllowMoreTime
        terminal "raise --check-timeout, or name a quicker command with --check"
        "raise “Time for each check and set-up” under Settings → dshx → Comparison, or enter a quicker command in “Check”"
        "请在“设置 → dshx → 对比”中调高“每次检查和准备的时限”，或在“检查命令”中填写更快的命令。";
    InstallDependencies
        terminal "install the project's dependencies, or name your commands with --check and --setup"
        "install the project's dependencies, or enter your own commands in “Check” and “Set-up”"
        "请安装项目的依赖，或在“检查命令”和“准备命令”中填写你自己的命令。";
    TestTheCode
        terminal "it may test an installed or built copy, or hide its exit code; name a command that tests the code with --check, or one that builds it with --setup"
        "it may test an installed or built copy, or hide its exit code; enter a command that tests the code in “Check”, or one that builds it in “Set-up”"
        "它测试的可能是已安装或已构建的副本，也可能掩盖了退出码；请在“检查命令”中填写测试这份代码的命令，或在“准备命令”中填写构建命令。";
}
