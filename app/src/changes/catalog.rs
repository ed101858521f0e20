//! One version of the action catalog laid over another.

use std::collections::BTreeSet;

use leptos::prelude::*;
use messages::{count, t};
use model::catalog::Action;
use model::redline::{Mark, Pair};
use model::{Catalog, Condition, sentence};

use super::blocks;
use super::details::ChangedDetails;
use super::subject::Subject;
use crate::components::{Icon, RiskBadge, expandable_list};

/// With `changed`, the actions that stay as they are come last, and fold away.
#[component]
pub fn Actions(subject: Subject, #[prop(optional)] changed: bool) -> impl IntoView {
    let sides = subject.catalog.get_value();
    let all = Catalog::counterparts(sides.as_ref().map(|catalog| &**catalog));
    let all = all.into_iter().map(|action| action.map(Action::clone));
    let (shown, same): (Vec<_>, Vec<_>) = all.partition(|action| !changed || action.mark() != Mark::Same);
    let list =
        |actions: Vec<Pair<Action>>| expandable_list(actions.len(), 50, move |at| card(subject, actions[at].as_ref()));
    let same = (!same.is_empty()).then(|| {
        let summary = t!("redline-unchanged-actions", count = count(same.len()));
        view! { <details><summary>{summary}</summary><div class="stack">{list(same)}</div></details> }
    });
    view! {
        <section class="edits stack">
            <h2>{t!("redline-actions")}</h2>
            {blocks::about(sides.and_then(|catalog| catalog.description.clone()))}
            {list(shown)}
            {same}
            {changed.then(|| view! { <ChangedDetails subject /> })}
        </section>
    }
}

fn card(subject: Subject, action: Pair<&Action>) -> AnyView {
    let mark = action.mark();
    let whole = action.whole();
    let schemas = whole.map(|action| &action.parameters);
    let names: BTreeSet<_> =
        schemas.before.iter().chain(&schemas.after).flat_map(|side| side.properties.keys()).collect();
    let parameters = names.into_iter().map(|name| {
        let said = schemas.and_then(|schema| {
            let property = schema.properties.get(name)?;
            let said = [schema.describe(name).map(String::from), property.title.clone(), property.description.clone()];
            Some(Vec::from_iter(said.into_iter().flatten()).join(" · "))
        });
        view! { <p><b>{name.clone()}" "</b>{blocks::words(said)}</p> }
    });
    let rest = schemas.map(|schema| match (schema.takes_others, schema.properties.is_empty()) {
        (true, _) => t!("redline-takes-others"),
        (false, true) => t!("redline-takes-nothing"),
        (false, false) => t!("redline-takes-no-others"),
    });
    let who = match whole.map(|action| action.who().text()) {
        // A role may be called "anybody", or have an "or" in its name.
        said if said.before == said.after && whole.map(|action| &action.roles).mark() != Mark::Same => whole
            .map(|action| action.roles.clone().map_or(action.who(), |roles| sentence::literal(&roles.into())).text()),
        said => said,
    };
    let risk = whole.map(|action| action.risk_level);
    let was = risk.before.filter(|_| risk.mark() != Mark::Same);
    let conditions = action.map(|action| &action.preconditions);
    let when = [conditions.before, conditions.after].into_iter().flatten().any(|side| *side != Condition::ALWAYS);
    let when = when.then(|| {
        view! {
            <dt>{t!("redline-action-when")}</dt>
            <dd>{blocks::when(None, conditions, &subject.redline())}</dd>
        }
    });
    view! {
        <article class=format!("card rule action {}", blocks::mark_class(mark))>
            <header class="row wrap">
                <Icon name="bolt" class="muted" />
                <h3>{action.latest().map(|action| action.id.clone())}</h3>
                {was.map(|level| blocks::struck(view! { <RiskBadge level /> }.into_any()))}
                {risk.after.map(|level| view! { <RiskBadge level /> })}
                <span class="end">{blocks::mark_badge(mark)}</span>
            </header>
            {blocks::about(whole.and_then(|action| action.description.clone()))}
            <dl class="demands">
                <dt>{t!("redline-action-takes")}</dt>
                <dd>{parameters.collect_view()}<p class="muted">{blocks::words(rest)}</p></dd>
                <dt>{t!("redline-action-for")}</dt>
                <dd>{blocks::words(who)}</dd>
                {when}
            </dl>
        </article>
    }
    .into_any()
}
