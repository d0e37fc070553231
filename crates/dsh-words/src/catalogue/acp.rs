use super::{Surface, Worded};

facts! {
    /// What went wrong with an agent that speaks the Agent Client Protocol, or with a command's account of its usage.
    pub enum AcpFact;

    NotOnPath { program: String }
        "`{program}` is not on PATH; install it, or give its path" "PATH 中没有 `{program}`；请安装它，或给出它的路径。";
    NoHandshake { name: String, limit: String, output: String }
        "{name} did not open a session within {limit}; check that this command speaks the Agent Client Protocol{output}"
        "{name} 在 {limit} 内没有打开会话；请确认这个命令支持 Agent Client Protocol。{output}";
    EndedEarly { name: String, status: String, output: String }
        "{name} ended before the task did ({status}){output}" "{name} 在任务完成前就退出了（{status}）。{output}";
    OtherProtocol { name: String, version: String }
        "{name} speaks version {version} of the Agent Client Protocol, and dshx speaks version 1"
        "{name} 使用 Agent Client Protocol 第 {version} 版，而 dshx 使用第 1 版。";
    NoSession { name: String, detail: String } "{name} opened no session: {detail}" "{name} 没有打开会话：{detail}";
    LogInWith { command: String } "Log in with `{command}`" "请用 `{command}` 登录";
    LogInOrAllow
        terminal "Log in with its own command; if the sandbox hides its login, pass --allow-read for it"
        "Log in with its own command; if the sandbox hides its login, add the path to `allow_read`"
        "请用它自己的命令登录；如果沙箱隐藏了登录信息，请把该路径加入 `allow_read`";
    NoSuchModel { name: String, model: String, known: String }
        "{name} has no model `{model}`; it offers: {known}" "{name} 没有模型 `{model}`；可选：{known}";
    NoChoiceOfModel { name: String }
        "{name} offers no choice of model; name the model in its command, or leave it out"
        "{name} 不支持选择模型；请在它的命令中指定模型，或不要指定。";
    NoAnswer { name: String, detail: String }
        "{name} got no answer from its model: {detail}. Check its login and the network"
        "{name} 没有得到模型的回答：{detail}。请检查它的登录和网络。";
    OutOfRoom { name: String, detail: String }
        "{name} reached a limit ({detail}). Narrow the task" "{name} 达到了上限（{detail}）。请缩小任务范围。";
    OutOfSteps { limit: u32 } "reached the limit of {limit} model requests" "达到了 {limit} 次模型请求的上限。";
    GaveUp { name: String, reason: String } "{name} ended the turn as {reason}" "{name} 以 {reason} 结束了这一轮。";
    SessionLost { id: String, cause: String }
        "the session {id} cannot be continued: {cause}" "无法继续会话 {id}：{cause}";
    SessionNotKept { cause: String }
        "its session could not be saved, so it cannot be continued: {cause}" "无法保存它的会话，因此不能继续：{cause}";
    Retold
        "it could not load its session, so it got the earlier requests and replies as text"
        "它无法加载自己的会话，因此以文本形式得到了之前的请求和回复。";
    KeptNetwork
        "its commands had the network: they share a sandbox with the agent, which must reach its model"
        "它的命令可以访问网络：这些命令与智能体共用沙箱，而智能体必须连接模型。";
    Unconfined
        "this command was not confined: it could read and write whatever you can" "这个命令没有受到限制：你能读写的，它都能读写。";
    UsageUnreadable { cause: String }
        "its usage file could not be read, so its tokens and cost are unknown: {cause}" "无法读取它的用量文件，因此 token 和费用未知：{cause}";
}
