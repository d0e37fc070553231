//! Notices and exposures. A report is read in the browser too, so a way out has its setting's name.

use super::Language;
use dsh_evidence::record::{Exposure, Notice};

sentences! {
    needs_own_changes(files)
        "It passes only with its own changes to tests or runner settings: {files}"
        "只有用它自己改过的测试或运行配置才能通过：{files}";
    own_tests_fail() "It passes the base’s tests, but fails with its own." "它通过了基线的测试，但没有通过自己的测试。";
    fewer_tests(ran, base)
        "Fewer tests ran than on the base: {ran} of {base}."
        "运行的测试比基线少：基线 {base} 个，这里只有 {ran} 个。";
    no_tests_ran()
        "The check exited with 0, but the runner never got to its tests."
        "检查的退出码为 0，但测试根本没有运行。";
    failures_reported(failed)
        "The check exited with 0, but the runner counted {failed} failed."
        "检查的退出码为 0，但有 {failed} 个测试失败。";
    ignored_files(files)
        "Git ignores these files that it wrote, so neither the check nor an adoption has them: {files}"
        "它写入的这些文件被 git 忽略，因此检查和采纳都不包含它们：{files}";
    holds_secret(files)
        "It wrote the real value of a secret into these files: {files}"
        "它把密钥的真实值写入了这些文件：{files}";
    dependencies_changed(files)
        "It changed its dependencies, which need installing after an adoption: {files}"
        "它改动了依赖，采纳后需要重新安装：{files}";
    sandbox_hid(path)
        "The sandbox hides {path}, which a command needed. The setting “Further paths to read”, or --allow-read, shows it."
        "沙箱隐藏了命令需要的 {path}。可在设置“额外可读路径”中添加，或使用 --allow-read。";
    sandbox_refused_write(path)
        "The sandbox refused a write to {path}. The setting “Further paths to write”, or --allow-write, allows it."
        "沙箱拒绝写入 {path}。可在设置“额外可写路径”中添加，或使用 --allow-write。";
    sandbox_refused_some_write()
        "The sandbox refused a write outside the project. The setting “Further paths to write”, or --allow-write, allows it."
        "沙箱拒绝了项目之外的写入。可在设置“额外可写路径”中添加，或使用 --allow-write。";
    sandbox_refused_network()
        "A command needed the network, which was off. The setting “Network”, or --network on, allows it."
        "有命令需要网络，但网络已关闭。可在设置“网络”中开启，或使用 --network on。";
    read_not_allowed(paths)
        "dshx.toml asks to read {paths}. Only the setting “Further paths to read”, or --allow-read, allows that."
        "dshx.toml 要求读取 {paths}。只有设置“额外可读路径”或 --allow-read 才能允许。";
    write_not_allowed(paths)
        "dshx.toml asks to write {paths}. Only the setting “Further paths to write”, or --allow-write, allows that."
        "dshx.toml 要求写入 {paths}。只有设置“额外可写路径”或 --allow-write 才能允许。";
    checkout_changed(files)
        "The user’s checkout changed while it ran unconfined: {files}"
        "它在沙箱外运行期间，用户的工作区发生了变化：{files}";
    denied(calls)
        "Its own program refused it what other agents may do: {calls}"
        "它自己的程序拒绝了其他代理可以做的操作：{calls}";
    dependencies_only()
        "The base is not the checkout, so runs got its dependencies but no build output or generated files."
        "基线不是当前工作区的版本，因此各次运行只拿到依赖，没有构建产物和生成的文件。";

    unconfined(names) "No sandbox confined {names}." "{names} 没有在沙箱中运行。";
    checks_unconfined(names)
        "No sandbox confined the set-up and checks of {names}."
        "{names} 的准备命令和检查没有在沙箱中运行。";
    agent_unconfined(names)
        "The sandbox confined the checks of {names}, but not the agent."
        "{names} 的检查在沙箱中运行，但代理本身不在。";
    writes_only(names)
        "The agent of {names} was confined in what it wrote, but not in what it read."
        "{names} 的代理只有写入受限，读取不受限。";
    also_reads(names, paths) "The sandbox let {names} read {paths}." "沙箱允许 {names} 读取 {paths}。";
    also_writes(names, paths) "The sandbox let {names} write {paths}." "沙箱允许 {names} 写入 {paths}。";
    only_network(names) "Only {names} had the network." "只有 {names} 可以联网。";
    other_path(names)
        "Only {names} worked away from the project’s own path."
        "只有 {names} 不在项目原本的路径下工作。";
}

impl Language {
    pub(crate) fn notice(self, notice: &Notice) -> String {
        match notice {
            Notice::NeedsOwnChanges { files } => self.needs_own_changes(self.some_of(files)),
            Notice::OwnTestsFail => self.own_tests_fail(),
            Notice::FewerTests { ran, base } => self.fewer_tests(ran, base),
            Notice::NoTestsRan => self.no_tests_ran(),
            Notice::FailuresReported { failed } => self.failures_reported(failed),
            Notice::IgnoredFiles { files } => self.ignored_files(self.some_of(files)),
            Notice::HoldsSecret { files } => self.holds_secret(self.some_of(files)),
            Notice::DependenciesChanged { files } => self.dependencies_changed(self.some_of(files)),
            Notice::SandboxHid { path } => self.sandbox_hid(path),
            Notice::SandboxRefusedWrite { path: Some(path) } => self.sandbox_refused_write(path),
            Notice::SandboxRefusedWrite { path: None } => self.sandbox_refused_some_write(),
            Notice::SandboxRefusedNetwork => self.sandbox_refused_network(),
            Notice::NotAllowed { read, write } => {
                let read = (!read.is_empty()).then(|| self.read_not_allowed(self.some_of(read)));
                let write =
                    (!write.is_empty()).then(|| self.write_not_allowed(self.some_of(write)));
                read.into_iter().chain(write).collect::<Vec<_>>().join(" ")
            }
            Notice::CheckoutChanged { files } => self.checkout_changed(self.some_of(files)),
            Notice::Denied { calls } => self.denied(self.some_of(calls)),
            Notice::DependenciesOnly => self.dependencies_only(),
        }
    }

    pub(crate) fn exposures(self, exposures: &[(Exposure, Vec<&str>)]) -> Vec<String> {
        let sentence = |(exposure, names): &(Exposure, Vec<&str>)| {
            let names = self.items(names, 0);
            match exposure {
                Exposure::Unconfined => self.unconfined(names),
                Exposure::ChecksUnconfined => self.checks_unconfined(names),
                Exposure::AgentUnconfined => self.agent_unconfined(names),
                Exposure::WritesOnly => self.writes_only(names),
                Exposure::Reads { paths } => self.also_reads(names, self.some_of(paths)),
                Exposure::Writes { paths } => self.also_writes(names, self.some_of(paths)),
                Exposure::Network => self.only_network(names),
                Exposure::OtherPath => self.other_path(names),
            }
        };
        exposures.iter().map(sentence).collect()
    }
}
