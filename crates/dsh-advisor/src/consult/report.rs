//! What the slash commands print. Words that the user types, such as modes, are not translated.

use dsh_evidence::text;

use super::{
    AdvisorRun, ObligationState, Review, RunStatus, Status, ToolStatus, Trigger, Wait, word,
};
use crate::Language;

pub(super) fn status(status: &Status, language: Language) -> String {
    let pick = |english: &str, chinese: &str| language.pick(english, chinese).to_owned();
    let none = || pick("none", "无");
    let headline = match &status.route {
        _ if !status.enabled => pick(
            "The advisor is off. Turn it on with `dshx config set advisor.enabled true`.",
            "顾问已关闭。可运行 `dshx config set advisor.enabled true` 开启。",
        ),
        None => pick(
            "No advisor model is set, so nothing is spent. Choose one in the dshx settings, or run `dshx config set advisor.route PROVIDER/MODEL`.",
            "尚未设置顾问模型，因此不会产生费用。请在 dshx 设置中选择，或运行 `dshx config set advisor.route PROVIDER/MODEL`。",
        ),
        Some(route) => format!("{}{route}", pick("Advisor: ", "顾问：")),
    };
    let triggers = |is_main: bool| {
        let on = status.triggers.iter().filter(|trigger| {
            if is_main {
                trigger.main
            } else {
                trigger.subagents
            }
        });
        let names = on.map(|on| {
            if is_main && on.wait == Wait::Background {
                format!("{} (background)", word(&on.trigger))
            } else {
                word(&on.trigger)
            }
        });
        names
            .reduce(|all, name| format!("{all}, {name}"))
            .unwrap_or_else(none)
    };
    let lock = if status.is_profile_locked {
        pick(" (locked)", "（已锁定）")
    } else {
        String::new()
    };
    let cap = status
        .max_cost_usd
        .map(|cap| format!(" / {}", text::money(cap)))
        .unwrap_or_default();
    let open: Vec<_> = status
        .obligations
        .iter()
        .filter(|item| item.state != ObligationState::Closed)
        .map(|item| format!("`{}`", item.check))
        .collect();
    let rows = [
        (pick("Mode", "模式"), Some(word(&status.mode))),
        (
            pick("Profile", "顾问配置"),
            status.profile.as_ref().map(|id| format!("{id}{lock}")),
        ),
        (pick("Main agent", "主智能体"), Some(triggers(true))),
        (pick("Subagents", "子智能体"), Some(triggers(false))),
        (pick("Timeout", "超时"), Some(status.timeout.to_string())),
        (
            pick("Stuck score", "停滞分"),
            Some(format!("{} / {}", status.score, status.threshold)),
        ),
        (
            pick("Consultations", "咨询次数"),
            Some(format!(
                "{} / {}",
                status.consultations, status.max_consultations
            )),
        ),
        (
            pick("Advisor tokens", "顾问 token"),
            status.tokens.map(text::tokens),
        ),
        (
            pick("Advisor cost", "顾问费用"),
            status.cost_usd.map(|usd| text::money(usd) + &cap),
        ),
        (
            pick("Open items", "未结事项"),
            (!open.is_empty()).then(|| open.join(", ")),
        ),
        (
            pick("Last consultation", "最近一次咨询"),
            status.runs.last().map(|run| outcome(run, language)),
        ),
    ];
    let colon = language.pick(": ", "：");
    rows.into_iter()
        .filter_map(|(name, value)| Some(format!("\n{name}{colon}{}", value?)))
        .fold(headline, |all, row| all + &row)
}

pub(super) fn history(status: &Status, language: Language) -> String {
    let lines = status.runs.iter().map(|run| {
        let spent = [
            run.tokens
                .total()
                .map(|tokens| text::tokens(tokens) + " tokens"),
            run.cost_usd.map(text::money),
        ];
        let facts: Vec<_> = [Some(word(&run.trigger)), Some(run.route.clone())]
            .into_iter()
            .chain(spent)
            .flatten()
            .collect();
        let why = run
            .reasons
            .first()
            .filter(|_| run.trigger == Trigger::Escalation)
            .map(|reason| format!("\n    {}", reason.text(language)));
        format!(
            "{} ({}) {}{}",
            run.consultation_id,
            facts.join(", "),
            outcome(run, language),
            why.unwrap_or_default()
        )
    });
    lines
        .reduce(|all, line| format!("{all}\n{line}"))
        .unwrap_or_else(|| {
            language
                .pick("No consultation yet.", "尚无咨询记录。")
                .into()
        })
}

fn outcome(run: &AdvisorRun, language: Language) -> String {
    let (english, chinese) = match (run.review, run.status) {
        (Some(Review::Unreviewed), _) => ("delivered unreviewed", "未经审查即交付"),
        (Some(Review::Unresolved), _) => {
            ("delivered with the concern unresolved", "问题未解决即交付")
        }
        (Some(Review::SentBack), _) => ("sent back", "已退回"),
        (Some(Review::Passed), _) => ("passed", "审查通过"),
        (None, RunStatus::Running) => ("running", "进行中"),
        (None, RunStatus::Answered) => ("answered", "已答复"),
        (None, RunStatus::Stale) => ("too late", "已过时"),
        (None, RunStatus::Failed) => ("failed", "失败"),
        (None, RunStatus::Cancelled) => ("stopped", "已停止"),
        (None, RunStatus::OverBudget) => ("over budget", "超出预算"),
        (None, RunStatus::Interrupted) => ("interrupted", "已中断"),
    };
    let said = run
        .verdict
        .as_ref()
        .map(|verdict| &*verdict.summary)
        .or(run.error.as_deref());
    format!(
        "{}{}",
        language.pick(english, chinese),
        said.map(|said| format!(" · {}", text::one_line(said, 160)))
            .unwrap_or_default()
    )
}

pub(super) fn catalog(tools: &[ToolStatus], language: Language) -> String {
    type Belongs = fn(&ToolStatus) -> bool;
    let groups: [(&str, &str, Belongs); 5] = [
        ("On: ", "已开启：", |tool| {
            tool.is_granted && !tool.may_edit
        }),
        (
            "On, and can change files: ",
            "已开启，可修改文件：",
            |tool| tool.is_granted && tool.may_edit,
        ),
        (
            "On, but outside the profile: ",
            "已开启，但超出顾问配置的范围：",
            |tool| tool.is_outside_profile,
        ),
        ("Off: ", "已关闭：", |tool| {
            !tool.is_granted && !tool.is_outside_profile && !tool.is_blocked
        }),
        ("Never: ", "永不授予：", |tool| tool.is_blocked),
    ];
    let lines = groups
        .into_iter()
        .filter_map(|(english, chinese, belongs)| {
            let names: Vec<_> = tools
                .iter()
                .filter(|tool| belongs(tool))
                .map(|tool| tool.name.as_str())
                .collect();
            (!names.is_empty())
                .then(|| format!("{}{}", language.pick(english, chinese), names.join(", ")))
        });
    lines.collect::<Vec<_>>().join("\n")
}
