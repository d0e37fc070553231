//! Notices and exposures. A report is read in the browser too, so a way out has its setting's name.

use crate::{Language, Message, Notice};

sentences! {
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
    dependencies_only()
        "The base is not the checkout, so runs got its dependencies but no build output or generated files."
        "基线不是当前工作区的版本，因此各次运行只拿到依赖，没有构建产物和生成的文件。";

    unconfined(names) "No sandbox confined {names}." "{names} 没有在沙箱中运行。";
    checks_unconfined(names)
        "No sandbox confined the set-up and checks of {names}."
        "{names} 的准备命令和检查没有在沙箱中运行。";
    agent_unconfined(names)
        "The sandbox confined the checks of {names}, but not the agent."
        "{names} 的检查在沙箱中运行，但智能体本身不在。";
    writes_only(names)
        "The agent of {names} was confined in what it wrote, but not in what it read."
        "{names} 的智能体只有写入受限，读取不受限。";
    also_reads(names, paths) "The sandbox let {names} read {paths}." "沙箱允许 {names} 读取 {paths}。";
    also_writes(names, paths) "The sandbox let {names} write {paths}." "沙箱允许 {names} 写入 {paths}。";
    only_network(names) "Only {names} had the network." "只有 {names} 可以联网。";
    other_path(names)
        "Only {names} worked away from the project’s own path."
        "只有 {names} 不在项目原本的路径下工作。";
}

impl Language {
    /// A notice as a report words it, for a reader who may not be the user.
    pub fn notice(self, notice: &Notice) -> String {
        match notice {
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
            Notice::DependenciesOnly => self.dependencies_only(),
            same_on_a_page => Message::from(same_on_a_page.clone()).on_page(self),
        }
    }
}
