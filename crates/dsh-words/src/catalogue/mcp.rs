use super::{Surface, Worded};

facts! {
    /// Serving a host over the Model Context Protocol, and registering with one.
    pub enum McpFact;

    // Money
    DayIsSpent { spent: String, cap: String }
        terminal "{spent} of the {cap} that mcp.max_daily_cost_usd allows in 24 hours is spent, or held by work under way; only the user can raise it"
        "{spent} of the {cap} that MCP hosts may spend in 24 hours is spent, or held by work under way"
        "MCP 宿主 24 小时内可以花费 {cap}，其中 {spent} 已花费或被进行中的工作占用。";
    ReachedCap { cap: String, setting: String }
        "it reached the cap of {cap} that {setting} leaves it" "它达到了 {setting} 留给它的上限 {cap}。";
    TooLittleForUnpriced { spec: String, presumed: String, left: String }
        terminal "{spec} has no price, so a run counts as {presumed}, and mcp.max_daily_cost_usd leaves it {left}"
        "{spec} has no price, so a run counts as {presumed}, and the daily cap of MCP hosts leaves it {left}"
        "{spec} 没有价格，因此每次运行按 {presumed} 计，而 MCP 宿主的每日上限只给它留下 {left}。";

    // Registering
    HostSettingsInvalid { path: String, cause: String }
        "{path} is not valid, so it was left as it is: {cause}" "{path} 无效，因此未作改动：{cause}";
    NameIsTaken { path: String }
        "{path} has another server named dshx; rename or remove that one first" "{path} 中已有另一个名为 dshx 的服务器；请先重命名或移除它。";
    HostRefused { program: String, output: String }
        "{program} did not change its servers: {output}" "{program} 没有修改它的服务器列表：{output}";
    PassingPath { path: String }
        "{path} is in a package runner's cache, which may be emptied; install dshx for good, and register it again"
        "{path} 位于包运行器的缓存中，可能会被清空；请正式安装 dshx 后重新注册。";
}
