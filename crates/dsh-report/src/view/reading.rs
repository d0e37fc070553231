//! What statistics show, in plain words. `dsh-stats` words the English itself.

use dsh_stats::{Caveat, Finding, NumberSummary, PassSummary, Reading, Unit};

use dsh_words::{Language, Noun};

const NO_DATA: &str = "没有任何一对同时具有两组的数据。";
const ONE_PAIR: &str = "仅凭一对无法区分真实差异与偶然。";

/// `amount` writes a value that is not negative, with its unit.
pub fn of_numbers(t: Language, summary: &NumberSummary, amount: impl Fn(f64) -> String) -> String {
    match t {
        Language::English => summary.explain(amount),
        Language::Chinese => numbers(summary, &amount),
    }
}

pub fn of_passes(t: Language, summary: &PassSummary) -> String {
    match t {
        Language::English => summary.explain(),
        Language::Chinese => passes(summary),
    }
}

pub fn caveat(t: Language, caveat: Caveat) -> &'static str {
    match (t, caveat) {
        (Language::Chinese, Caveat::OneTask) => "所有配对都在同一个任务上，不能推广到其他任务。",
        (Language::Chinese, Caveat::TooFewToTest) => {
            "单个任务少于 6 对，或多任务少于 6 个任务时，无法显示通过率的任何差异。"
        }
        (Language::Chinese, Caveat::NoVariance) => {
            "每个差值都相同，因此无法由离散程度得出区间，p 值来自符号检验。"
        }
        (Language::Chinese, Caveat::Skewed) => {
            "少数很大的差值占主导，区间可能偏窄；请同时参考中位数。"
        }
        (Language::Chinese, Caveat::TasksDisagree) => {
            "在多数任务上领先的一组，平均值反而落后；请逐个查看任务。"
        }
        _ => caveat.explain(),
    }
}

fn numbers(summary: &NumberSummary, amount: &dyn Fn(f64) -> String) -> String {
    let Some(delta) = summary.mean_delta else {
        return NO_DATA.to_owned();
    };
    let size = directed(delta, amount);
    let range = match summary.ci95 {
        Some([low, high]) if low < high => range(low, high, amount),
        _ => String::new(),
    };
    let finding = match summary.reading.finding {
        Finding::NoData => NO_DATA.to_owned(),
        Finding::OnePair => format!("实验组{size}。{ONE_PAIR}"),
        Finding::Tied => format!(
            "两组在全部 {}中持平。",
            units(summary.reading.units, &summary.reading)
        ),
        Finding::Unclear => format!("实验组平均{size}，可能只是偶然{range}。"),
        Finding::Lower | Finding::Higher => format!("实验组平均{size}，超出了偶然的范围{range}。"),
    };
    finding + &advice(&summary.reading, amount)
}

fn passes(summary: &PassSummary) -> String {
    let Some([low, high]) = summary.ci95 else {
        return NO_DATA.to_owned();
    };
    let points = |rate: f64| format!("{:.0} 个百分点", 100.0 * rate);
    let range = range(low, high, &points);
    let all = units(summary.reading.units, &summary.reading);
    let score = format!(
        "在 {all}中，实验组领先 {} 次，落后 {} 次",
        summary.candidate_ahead, summary.baseline_ahead
    );
    let finding = match summary.reading.finding {
        Finding::NoData => NO_DATA.to_owned(),
        Finding::OnePair => ONE_PAIR.to_owned(),
        Finding::Tied => format!("两组在全部 {all}中持平，但这不能证明二者相同{range}。"),
        Finding::Unclear => format!("{score}，可能只是偶然{range}。"),
        Finding::Lower | Finding::Higher => format!("{score}，超出了偶然的范围{range}。"),
    };
    finding + &advice(&summary.reading, &points)
}

fn directed(delta: f64, amount: &dyn Fn(f64) -> String) -> String {
    match delta {
        0.0 => "持平".to_owned(),
        ..0.0 => format!("低 {}", amount(-delta)),
        _ => format!("高 {}", amount(delta)),
    }
}

fn range(low: f64, high: f64, amount: &dyn Fn(f64) -> String) -> String {
    let [low, high] = [low, high].map(|end| directed(end, amount));
    format!("；真实差异可能介于“{low}”与“{high}”之间")
}

fn units(number: usize, reading: &Reading) -> String {
    let noun = match reading.unit {
        Unit::Pair => Noun::Pair,
        Unit::Task => Noun::Task,
    };
    Language::Chinese.count(number, noun)
}

fn advice(reading: &Reading, amount: &dyn Fn(f64) -> String) -> String {
    let Some(needed) = reading.needed else {
        return String::new();
    };
    let size = units(needed.units, reading);
    if needed.observed {
        format!("如果差异确如所见，约需 {size}才能下结论。")
    } else {
        format!("约需 {size}才能显示出 {} 的差异。", amount(needed.delta))
    }
}
