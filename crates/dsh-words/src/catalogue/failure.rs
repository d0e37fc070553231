use super::{Message, Surface, Worded};

facts! {
    /// Why a run ended before its work was done.
    pub enum FailureFact;

    // Any agent
    Cancelled "cancelled" "已取消。";
    Stopped "it was stopped" "它被停止了。";
    Interrupted { name: String } "{name} was interrupted" "{name} 被中断了。";
    TimedOut { limit: String } "ran out of time after {limit}" "运行 {limit} 后超时。";
    TooMuchOutput { program: String, limit_mib: usize }
        "{program} printed too much output, over the limit of {limit_mib} MiB. Narrow the task."
        "{program} 的输出超过了 {limit_mib} MiB 的上限。请缩小任务范围。";

    // DSH
    ReplyCutOff "the model's reply was cut off at its token limit" "模型的回复在达到 Token 上限时被截断。";
    OutOfSteps { limit: u32 } "reached the limit of {limit} model requests" "已达到 {limit} 次模型请求的上限。";
    TurnEndedAs { reason: String } "DSH ended the turn as {reason}" "DSH 以 {reason} 结束了这一轮。";
    WithCode { cause: Message, code: String, said: String } "{cause} ({code}: {said})" "{cause}（{code}: {said}）";
    NoKey { provider: String } "{provider} has no key; add one in DSH Web" "{provider} 没有密钥；请在 DSH Web 中添加";
    KeyRefused { provider: String }
        "{provider} refused the key; check it in DSH Web" "{provider} 拒绝了密钥；请在 DSH Web 中检查";
    QuotaUsedUp { provider: String } "the quota or balance at {provider} is used up" "在 {provider} 的额度或余额已用完";
    RateLimited { provider: String } "{provider} kept refusing for its rate limit" "{provider} 因速率限制一直拒绝请求";
    ContextOutgrown "the conversation outgrew the model's context window" "对话超出了模型的上下文窗口";
    UnknownModel { provider: String, model: String }
        "{provider} does not know the model {model}" "{provider} 没有模型 {model}";
    Overloaded { provider: String } "{provider} is overloaded" "{provider} 过载";
    Unreachable { provider: String } "{provider} could not be reached" "{provider} 无法连接";
    RequestFailed { provider: String } "the request to {provider} failed" "对 {provider} 的请求失败";
    DshFailed
        terminal "DSH or a plugin in it failed; `dshx doctor --self-test` checks that dshx works with this DSH"
        "DSH or a plugin in it failed; in a terminal, `dshx doctor` checks the installation"
        "DSH 或其中的插件出错了；可在终端运行 `dshx doctor` 检查安装";

    // Other agents' programs
    NotLoggedIn { name: String, detail: String, login: Message }
        "{name} is not logged in, or its key was refused: {detail}. {login}." "{name} 未登录，或密钥被拒绝：{detail}。{login}。";
    LogInToClaude
        "Run `claude auth login`, or check ANTHROPIC_API_KEY, which wins over a login"
        "请运行 `claude auth login`，或检查 ANTHROPIC_API_KEY（它优先于登录）";
    LogInToCodex
        "Run `codex login`, or check CODEX_API_KEY or your provider's key"
        "请运行 `codex login`，或检查 CODEX_API_KEY 或提供方的密钥";
    NoSuchModel { name: String, detail: String }
        "{name} does not know that model: {detail}. Choose another model." "{name} 没有该模型：{detail}。请选择其他模型。";
    UsageLimit { name: String, detail: String }
        "{name} hit a rate or usage limit: {detail}. Wait, or use another agent."
        "{name} 遇到速率或用量限制：{detail}。请稍后再试，或改用其他智能体。";
    ModelOverloaded { name: String, detail: String }
        "{name} found the model overloaded: {detail}. Try later, or another model."
        "{name} 的模型过载：{detail}。请稍后再试，或改用其他模型。";
    NoAnswer { name: String, detail: String }
        "{name} got no answer from its API: {detail}. Check the network, proxy or gateway."
        "{name} 的 API 没有响应：{detail}。请检查网络、代理或网关。";
    ReachedLimit { name: String, detail: String }
        "{name} reached a limit: {detail}. Narrow the task, or raise the limit."
        "{name} 达到了上限：{detail}。请缩小任务范围，或提高上限。";
    ReachedCap { name: String, detail: String }
        "{name} reached its cap on cost: {detail}. Narrow the task, or raise the cap."
        "{name} 达到了费用上限：{detail}。请缩小任务范围，或提高上限。";
    CouldNotStart { name: String, detail: String }
        terminal "{name} could not start: {detail}. `dshx doctor` checks the installation."
        "{name} could not start: {detail}. In a terminal, `dshx doctor` checks the installation."
        "{name} 无法启动：{detail}。可在终端运行 `dshx doctor` 检查安装。";
    Failed { name: String, detail: String } "{name} failed: {detail}. Try again." "{name} 失败了：{detail}。请重试。";
}
