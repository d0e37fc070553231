//! What the slash commands print. Words that the user types, such as modes, are not translated.

use dsh_evidence::text;
use serde::Serialize;

use super::{
    AdvisorRun, InForce, ObligationState, Origin, Review, RunStatus, Status, ToolStatus, Trigger,
    Wait, word,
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
                trigger.main.value
            } else {
                trigger.subagents.value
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
    let open: Vec<_> = status
        .obligations
        .iter()
        .filter(|item| item.state != ObligationState::Closed)
        .map(|item| format!("`{}`", item.check))
        .collect();
    let rows = [
        (pick("Mode", "模式"), Some(in_force(&status.mode, language))),
        (
            pick("Subagents' mode", "子智能体的模式"),
            (status.subagents_mode != status.mode)
                .then(|| in_force(&status.subagents_mode, language)),
        ),
        (pick("Profile", "顾问配置"), profiles(status, language)),
        (pick("Main agent", "主智能体"), Some(triggers(true))),
        (pick("Subagents", "子智能体"), Some(triggers(false))),
        (
            pick("Timeout", "超时"),
            Some(in_force(&status.timeout, language)),
        ),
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
        (pick("Advisor cost", "顾问费用"), cost(status, language)),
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

fn in_force(it: &InForce<impl Serialize>, language: Language) -> String {
    let origin = match it.from {
        Origin::Session | Origin::SessionMode => language.pick(" (this session)", "（本会话）"),
        Origin::Settings => language.pick(" (settings)", "（设置）"),
        Origin::FirstConsultation => {
            language.pick(" (locked by the first consultation)", "（由首次咨询锁定）")
        }
    };
    word(&it.value) + origin
}

/// The profile for the agent's questions, and that of each trigger which is on and has another.
fn profiles(status: &Status, language: Language) -> Option<String> {
    let usual = status.profile.as_ref()?;
    let on = status
        .triggers
        .iter()
        .filter(|it| it.main.value || it.subagents.value);
    let others = on.filter_map(|it| {
        let other = it.profile.as_ref().filter(|own| own.value != usual.value)?;
        Some(format!(
            "; {}: {}",
            word(&it.trigger),
            in_force(other, language)
        ))
    });
    Some(in_force(usual, language) + &others.collect::<String>())
}

fn cost(status: &Status, language: Language) -> Option<String> {
    let count = status.unpriced;
    let cap = status
        .max_cost_usd
        .map(|cap| format!(" / {}", text::money(cap)));
    let known = status
        .cost_usd
        .map(|usd| text::money(usd) + &cap.unwrap_or_default());
    match known {
        _ if count == 0 => known,
        Some(known) => Some(language.pick(
            format!("at least {known}; consultations of unknown cost: {count}"),
            format!("至少 {known}；另有 {count} 次咨询费用未知"),
        )),
        None => Some(language.pick("unknown", "未知").into()),
    }
}

pub(super) fn history(status: &Status, language: Language) -> String {
    let lines = status.runs.iter().map(|run| {
        let spent = [
            run.tokens
                .total()
                .map(|tokens| text::tokens(tokens) + " tokens"),
            run.cost_usd.map(text::money),
            run.is_unpriced()
                .then(|| language.pick("cost unknown", "费用未知").into()),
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
        .map(|verdict| verdict.summary.to_string())
        .or_else(|| Some(run.error.as_ref()?.on_page(language)));
    format!(
        "{}{}",
        language.pick(english, chinese),
        said.map(|said| format!(" · {}", text::one_line(&said, 160)))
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
