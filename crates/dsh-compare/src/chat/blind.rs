//! A round without what would tell which model is which.

use dsh_evidence::record::Round;
use dsh_words::Message;

/// Removes the candidates' routes, sessions and costs. A model can still name itself in its reply.
pub fn hide_models(round: &mut Round) {
    let routes = round.candidates.iter().map(|run| run.agent.as_str());
    let mut names: Vec<String> = routes
        .filter_map(|route| {
            route
                .rsplit_once('@')
                .map_or(route, |(route, _effort)| route)
                .split_once('/')
        })
        .flat_map(|(provider, model)| [provider.to_owned(), model.to_owned()])
        .collect();
    // The longest first, or what is left of `gpt-5-mini` after `gpt-5` would tell.
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let without_names = |text: &str| {
        let replace = |text: String, name: &String| text.replace(name, "…");
        names.iter().fold(text.to_owned(), replace)
    };
    let hide = |message: &mut Message| *message = message.edited(&without_names);
    round.warnings.iter_mut().for_each(hide);
    for run in &mut round.candidates {
        run.agent.clear();
        run.identity = None;
        for turn in &mut run.turns {
            turn.agent = None;
            turn.failure.iter_mut().for_each(|it| hide(&mut it.message));
            turn.identity = None;
            turn.session_ids.clear();
            turn.metrics.cost_usd = None;
        }
        run.model = None;
        run.session_ids.clear();
        run.metrics.cost_usd = None;
        let failure = run.failure.iter_mut().map(|failure| &mut failure.message);
        failure.chain(run.warnings.iter_mut()).for_each(hide);
    }
}
