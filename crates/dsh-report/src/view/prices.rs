//! Where the prices behind the costs came from.

use dsh_evidence::PriceSource;
use dsh_evidence::record::Run;

use crate::Language;

/// As [`sources`], each as a sentence.
pub fn sentences<'a>(runs: impl IntoIterator<Item = &'a Run>, t: Language) -> Vec<String> {
    let sources = sources(runs, t).into_iter();
    sources.map(|source| t.prices_of(source)).collect()
}

/// A line for each source, after the labels of the runs that it priced.
pub fn sources<'a>(runs: impl IntoIterator<Item = &'a Run>, t: Language) -> Vec<String> {
    let mut sources: Vec<(&PriceSource, Vec<&str>)> = Vec::new();
    for run in runs {
        let Some(source) = &run.price_source else {
            continue;
        };
        match sources.iter_mut().find(|(known, _)| *known == source) {
            Some((_, labels)) if labels.contains(&&*run.label) => {}
            Some((_, labels)) => labels.push(&run.label),
            None => sources.push((source, vec![&run.label])),
        }
    }
    let line = |(source, labels): (&PriceSource, Vec<&str>)| {
        let source = match source {
            PriceSource::Settings => t.priced_by_settings(),
            PriceSource::List { name } => t.priced_by_list(name),
            PriceSource::Agent => t.priced_by_agent(),
        };
        t.about(t.items(&labels, 0), source)
    };
    sources.into_iter().map(line).collect()
}
