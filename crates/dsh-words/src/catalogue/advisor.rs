use super::{Surface, Worded};

facts! {
    /// Why the advisor gave no verdict.
    pub enum AdvisorFact;

    NoRoute
        terminal "No advisor model is set. The user can set one with `dshx config set advisor.route PROVIDER/MODEL`."
        "No model is set for it. Choose one under Settings → dshx → Advisor."
        "尚未为它设置模型。请在“设置 → dshx → 顾问”中选择。";
    CallsUsed { used: u32, cap: u32 }
        terminal "{used} of {cap} calls are used in this session (advisor.max_consultations)."
        "This session has used {used} of {cap} consultations. Raise “Most consultations” under Settings → dshx → Advisor."
        "本会话已用 {used}/{cap} 次咨询。可在“设置 → dshx → 顾问”中调高“咨询次数上限”。";
    OwnCallsUsed { used: u32, cap: u32 }
        terminal "{used} of {cap} calls are used in this session (advisor.max_manual_consultations)."
        "The agent has asked {used} of {cap} times. Raise “Of those, asked for by the agent” under Settings → dshx → Advisor."
        "智能体已主动咨询 {used}/{cap} 次。可在“设置 → dshx → 顾问”中调高“其中主动咨询的上限”。";
    MoneySpent { spent: String, cap: String }
        terminal "{spent} of {cap} is spent in this session (advisor.max_cost_usd)."
        "This session has spent {spent} of {cap}. Raise “Most US dollars” under Settings → dshx → Advisor."
        "本会话已花费 {spent}，上限为 {cap}。可在“设置 → dshx → 顾问”中调高“费用上限（美元）”。";
    StoppedAtCap
        terminal "It was stopped at advisor.max_cost_usd."
        "It was stopped at the cost limit. Raise “Most US dollars” under Settings → dshx → Advisor."
        "它在达到费用上限时被停止。可在“设置 → dshx → 顾问”中调高“费用上限（美元）”。";
    Stopped "It was stopped." "它已被停止。";
    NoVerdict "The advisor ended without a verdict." "顾问没有给出结论就结束了。";
}
