//! The facts that records hold as documented JSON, for programs to read.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Items;
use crate::wording::{Surface, Worded};

/// Something to know about a run, a check or a round. Its `Display` is for the terminal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    /// It fails under the base's tests and runner settings, and passes under its own.
    NeedsOwnChanges {
        /// The tests and settings that it needed.
        files: Vec<String>,
    },
    /// It passes under the base's tests, and fails under its own.
    OwnTestsFail,
    /// A check passed with fewer tests than ran on the base.
    FewerTests {
        /// How many ran.
        ran: u64,
        /// How many ran on the base.
        base: u64,
    },
    /// A check exited with 0 before the runner got to its tests.
    NoTestsRan,
    /// A check exited with 0, though the runner counted failures.
    FailuresReported {
        /// How many.
        failed: u64,
    },
    /// It wrote files that git ignores, which neither the capture nor the check has.
    IgnoredFiles {
        /// The first of them.
        files: Vec<String>,
    },
    /// Its capture holds a secret that the base lacks, so adopting it takes the user's word.
    HoldsSecret {
        /// The first of the files.
        files: Vec<String>,
    },
    /// It changed its dependencies, so they were installed before the check.
    DependenciesChanged {
        /// The manifests and lock files.
        files: Vec<String>,
    },
    /// A command failed, as the sandbox hides this path.
    SandboxHid {
        /// The path.
        path: String,
    },
    /// A command failed, as it may not write there.
    SandboxRefusedWrite {
        /// The path, where the output names it.
        path: Option<String>,
    },
    /// A command failed, as it has no network.
    SandboxRefusedNetwork,
    /// The project's `dshx.toml` asks for paths that the user has not allowed.
    NotAllowed {
        /// Those to read.
        read: Vec<String>,
        /// Those to write.
        write: Vec<String>,
    },
    /// The user's checkout changed while an unconfined run was at work.
    CheckoutChanged {
        /// The first of the files and folders.
        files: Vec<String>,
    },
    /// The agent's own program refused it something that other agents may do.
    Denied {
        /// Each refused call: the tool, and its file or command.
        calls: Vec<String>,
    },
    /// The base is not what the user has checked out, so runs got no build output.
    DependenciesOnly,
}

impl fmt::Display for Notice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words(Surface::Terminal))
    }
}

impl Worded for Notice {
    fn words(&self, surface: Surface) -> String {
        let list = |items: &[String]| Items::of(items).words(surface);
        match self {
            Self::NeedsOwnChanges { files } => {
                let files = list(files);
                say!(surface,
                    "it passes only with its own changes to tests or runner settings: {files}"
                    "只有用它自己改过的测试或运行配置才能通过：{files}")
            }
            Self::OwnTestsFail => say!(surface,
                terminal "it passes the base's tests, but fails with its own"
                "it passes the base’s tests, but fails with its own."
                "它通过了基线的测试，但没有通过自己的测试。"),
            Self::FewerTests { ran, base } => say!(surface,
                terminal "fewer tests ran than on the base: {ran} of {base}"
                "fewer tests ran than on the base: {ran} of {base}."
                "运行的测试比基线少：基线 {base} 个，这里只有 {ran} 个。"),
            Self::NoTestsRan => say!(surface,
                terminal "the check exited with 0, but the runner never got to its tests"
                "the check exited with 0, but the runner never got to its tests."
                "检查的退出码为 0，但测试根本没有运行。"),
            Self::FailuresReported { failed } => say!(surface,
                terminal "the check exited with 0, but the runner counted {failed} failed"
                "the check exited with 0, but the runner counted {failed} failed."
                "检查的退出码为 0，但有 {failed} 个测试失败。"),
            Self::IgnoredFiles { files } => {
                let files = list(files);
                say!(surface,
                    terminal "git ignores these files that it wrote, so neither the check nor an adoption has them \
                        (`dshx export ID LABEL PATH` gives each): {files}"
                    "git ignores these files that it wrote, so neither the check nor an adoption has them: {files}"
                    "它写入的这些文件被 git 忽略，因此检查和采纳都不包含它们：{files}")
            }
            Self::HoldsSecret { files } => {
                let files = list(files);
                say!(surface,
                    terminal "adopting it would commit the real value of one of your secrets, in {files}"
                    "adopting it would commit the real value of one of your secrets, in these files: {files}"
                    "采纳会把你的密钥的真实值提交到这些文件中：{files}")
            }
            Self::DependenciesChanged { files } => {
                let files = list(files);
                say!(surface,
                    "it changed its dependencies, so install them after adopting it: {files}"
                    "它改动了依赖，采纳后请重新安装：{files}")
            }
            Self::SandboxHid { path } => say!(surface,
                terminal "the sandbox hides {path}, which a command needed; --allow-read {path} shows it"
                "the sandbox hides {path}, which a command needed. Add it to “Further paths to read” under Settings → dshx → Comparison."
                "沙箱隐藏了命令需要的 {path}。请在“设置 → dshx → 对比”中把它加入“额外可读路径”。"),
            Self::SandboxRefusedWrite { path: Some(path) } => say!(surface,
                terminal "the sandbox refused a write to {path}; --allow-write with its folder allows it"
                "the sandbox refused a write to {path}. Add its folder to “Further paths to write” under Settings → dshx → Comparison."
                "沙箱拒绝写入 {path}。请在“设置 → dshx → 对比”中把它所在的文件夹加入“额外可写路径”。"),
            Self::SandboxRefusedWrite { path: None } => say!(surface,
                terminal "the sandbox refused a write outside the project; --allow-write PATH allows it"
                "the sandbox refused a write outside the project. Add the folder to “Further paths to write” under Settings → dshx → Comparison."
                "沙箱拒绝了项目之外的写入。请在“设置 → dshx → 对比”中把该文件夹加入“额外可写路径”。"),
            Self::SandboxRefusedNetwork => say!(surface,
                terminal "a command needed the network, which the sandbox has switched off; --network on allows it"
                "a command needed the network, which was off. Set “Network” to On under Settings → dshx → Comparison."
                "有命令需要网络，但网络已关闭。请在“设置 → dshx → 对比”中把“网络”设为开启。"),
            Self::NotAllowed { read, write } => not_allowed(read, write, surface),
            Self::CheckoutChanged { files } => {
                let files = list(files);
                say!(surface,
                    terminal "your checkout changed while it ran unconfined: {files}"
                    "your workspace changed while it ran unconfined: {files}"
                    "它在沙箱外运行期间，你的工作区发生了变化：{files}")
            }
            Self::Denied { calls } => {
                let calls = list(calls);
                say!(surface,
                    "its own program refused it what other agents may do: {calls}"
                    "它自己的程序拒绝了其他智能体可以做的操作：{calls}")
            }
            Self::DependenciesOnly => say!(surface,
                terminal "the base is not your checkout, so runs got your dependencies but no build output or generated files"
                "the base is not your checkout, so runs got your dependencies but no build output or generated files."
                "基线不是当前工作区的版本，因此各次运行只拿到依赖，没有构建产物和生成的文件。"),
        }
    }
}

fn not_allowed(read: &[String], write: &[String], surface: Surface) -> String {
    if surface == Surface::Terminal {
        let read = read.iter().map(|path| format!(" --allow-read {path}"));
        let write = write.iter().map(|path| format!(" --allow-write {path}"));
        let flags: String = read.chain(write).collect();
        return format!("dshx.toml cannot widen the sandbox by itself; to agree, pass{flags}");
    }
    let fields = [
        (say!(surface, "Further paths to read" "额外可读路径"), read),
        (
            say!(surface, "Further paths to write" "额外可写路径"),
            write,
        ),
    ];
    let asked = fields.iter().filter(|(_, paths)| !paths.is_empty());
    let lines = asked.map(|(field, paths)| {
        let paths = Items::of(paths).words(surface);
        say!(surface,
            "dshx.toml cannot widen the sandbox by itself. To agree, add to “{field}” under Settings → dshx → Comparison: {paths}"
            "dshx.toml 不能自行放宽沙箱。如果同意，请在“设置 → dshx → 对比”的“{field}”中加入：{paths}")
    });
    lines.collect::<Vec<_>>().join("\n")
}
