//! Reads what was typed into a field. A refusal names the field by its label.

use std::path::Path;

use dsh_agent::{LabelledSpec, Route};
use dsh_compare::Project;
use dsh_evidence::settings::TimeLimit;
use dsh_words::PanelFact;

use crate::frame::{Error, Result};

/// `None` for an empty field.
pub(super) fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

pub(super) fn count(text: &str, refusal: fn(String) -> PanelFact) -> Result<u32> {
    let number = text.trim().parse().ok().filter(|number| *number > 0);
    number.ok_or_else(|| Error::new(refusal(text.into())))
}

pub(super) fn cost_limit(text: &str) -> Result<Option<f64>> {
    let read = |text: &str| {
        let usd = text.parse().ok();
        usd.filter(|usd: &f64| usd.is_finite() && *usd > 0.0)
            .ok_or_else(|| Error::new(PanelFact::BadCostLimit { text: text.into() }))
    };
    filled(text).map(read).transpose()
}

pub(super) fn time_limit(text: &str) -> Result<Option<TimeLimit>> {
    let read = |text: &str| {
        text.parse()
            .map_err(|_| Error::new(PanelFact::BadTimeLimit { text: text.into() }))
    };
    filled(text).map(read).transpose()
}

pub(super) fn agent(text: &str) -> Result<LabelledSpec> {
    text.parse()
        .map_err(|_| Error::new(PanelFact::NotAnAgent { text: text.into() }))
}

pub(super) fn agents(texts: &[String]) -> Result<Vec<LabelledSpec>> {
    texts.iter().map(|text| agent(text)).collect()
}

pub(super) fn model(text: &str) -> Result<Option<Route>> {
    let read = |text: &str| {
        text.parse()
            .map_err(|_| Error::new(PanelFact::NotAModel { text: text.into() }))
    };
    filled(text).map(read).transpose()
}

pub(super) fn project(folder: &Path) -> Result<Project> {
    if !(folder.is_absolute() && folder.is_dir()) {
        return Err(Error::new(PanelFact::NoSuchFolder));
    }
    Ok(Project::load(folder)?)
}

#[cfg(test)]
mod tests {
    use dsh_words::Language;

    use super::*;

    #[test]
    fn a_refusal_names_the_fields_label_in_both_languages() {
        let pairs = |text| count(text, |text| PanelFact::BadPairs { text }).unwrap_err();
        for (refusal, english, chinese) in [
            (pairs("0"), "“Pairs”", "“配对数”"),
            (pairs("1.5"), "“Pairs”", "“配对数”"),
            (pairs("99999999999"), "“Pairs”", "“配对数”"),
            (cost_limit("-1").unwrap_err(), "“Cost limit”", "“费用上限”"),
            (cost_limit("NaN").unwrap_err(), "“Cost limit”", "“费用上限”"),
            (
                time_limit("soon").unwrap_err(),
                "“Time limit”",
                "“时间上限”",
            ),
        ] {
            assert!(refusal.on_page(Language::English).starts_with(english));
            assert!(refusal.on_page(Language::Chinese).starts_with(chinese));
        }
        assert_eq!(cost_limit(" .5 ").unwrap(), Some(0.5));
        assert_eq!(time_limit(" ").unwrap(), None);
    }
}
