use super::{Message, Surface, Worded};

facts! {
    /// Settings files and their values.
    pub enum SettingFact;

    InvalidFile { path: String, reason: Message }
        "{path} is not valid; correct it there\n{reason}" "{path} 有误；请在该文件中更正。\n{reason}";
    FileTooLarge "it is larger than the limit of 4 MiB" "它超过了 4 MiB 的上限。";
    FileNotUtf8 "it is not UTF-8; save it as UTF-8" "它不是 UTF-8 编码；请另存为 UTF-8。";
    OtherVersion { known: u32, found: u32 }
        "this dshx reads version {known}; if a later release wrote version {found}, update dshx"
        "当前 dshx 读取版本 {known}；如果版本 {found} 是更新的 dshx 写入的，请升级 dshx。";
    Unknown { name: String }
        terminal "there is no setting `{name}`; `dshx config get` lists them"
        "there is no setting `{name}`" "没有名为“{name}”的设置。";
    CannotSet { name: String, reason: Message } "cannot set `{name}`: {reason}" "无法设置“{name}”：{reason}";

    // A value that is refused
    Unnamed "name a setting" "请指明一项设置。";
    NotATable { name: String } "`{name}` is not a table" "“{name}”不是一组设置。";
    IsASection
        terminal "it is a section; `dshx config get` lists its settings"
        "it is a section, not one setting" "它是一组设置，而不是一项。";
    NotANumber { text: String } "`{text}` is not a number" "“{text}”不是数字。";
    NotAWholeNumber { text: String } "`{text}` is not a whole number" "“{text}”不是整数。";
    NotATime { text: String }
        "`{text}` is not a time from 1ms to 7d, such as 90s or 10m" "“{text}”不是 1ms 到 7d 之间的时长，例如 90s 或 10m。";
    OutOfRange { value: String, least: u32, most: u32 }
        "{value} is not from {least} to {most}" "{value} 不在 {least} 到 {most} 之间。";
    TooSmall { value: String, least: String } "{value} is too small; the least is {least}" "{value} 太小；最小为 {least}。";
    NotAnAmount { value: String } "{value} is not an amount of 0 or more" "{value} 不是大于或等于 0 的金额。";
    PriceNeedsBoth "fill this in too; a cost needs an input and an output price" "这一项也要填写；计算费用需要输入和输出两个价格。";
    TooManyProfiles { most: usize } "there can be at most {most} profiles" "最多只能有 {most} 个顾问配置。";

    // A value that is valid, but will not work as its user expects
    PriceWithoutRoute { name: String }
        "the price of `{name}` applies to nothing; name its route as PROVIDER/MODEL"
        "“{name}”的价格不会生效；请把路由写成 PROVIDER/MODEL。";
    IncompletePrice { route: String }
        "the price of {route} is not used until it has both an input and an output price"
        "{route} 的价格须同时填写输入和输出，否则不会生效。";
    BadPatterns { cause: Message }
        terminal "compare.protect or compare.copy would stop every round: {cause}"
        "“Protected files” or “Copied files” would stop every round: {cause}"
        "“受保护文件”或“复制的文件”会使每一轮都无法开始：{cause}";
    UnknownProfile { name: String }
        "`{name}` is none of the advisor's profiles, and is ignored" "“{name}”不是已有的顾问配置，将被忽略。";
    MistypedTool { name: String, meant: String }
        "the advisor's settings name the tool `{name}`, which DSH itself lacks; did you mean `{meant}`?"
        "顾问设置中的工具“{name}”不是 DSH 自带的工具；是否想写“{meant}”？";
    ProfileWithoutModel { name: String }
        "the advisor's profile `{name}` has no model, and there is no advisor model for it to use"
        "顾问配置“{name}”没有模型，也没有可供它使用的顾问模型。";
    AdvisorUnpriced { route: String }
        terminal "advisor.max_cost_usd is set, but there is no price for {route}, so it is not consulted; set its input and output prices"
        "the advisor has a cost limit, but there is no price for {route}, so it is not consulted; set its input and output prices"
        "顾问设有费用上限，但 {route} 没有价格，因此不会咨询它；请填写它的输入和输出价格。";
    UnknownAutoRole { name: String }
        terminal "consult.auto.roles has `{name}`, which is no role"
        "`{name}` is ticked for new sessions, but is no role" "新会话默认勾选的“{name}”不是已有的角色。";
}
