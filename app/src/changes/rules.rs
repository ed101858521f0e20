//! All the cards of a policy in their order, however many there are.

use std::sync::Arc;

use leptos::prelude::*;
use messages::t;
use model::redline::RuleChange;
use model::sentence;

use super::cards::card;
use super::outline::Card;
use super::subject::{Subject, Viewing};
use crate::components::{SearchBox, Windowed, expandable_list, matches_search};

/// Shorter policies get no search box.
const MIN_RULES_FOR_SEARCH: usize = 12;
const VALUES_AT_FIRST: usize = 20;

#[component]
pub fn RulesTab(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let Viewing { search, scroll_to, .. } = subject.viewing;
    let keys = Memo::new(move |_| Arc::new(Vec::from_iter(found(subject, &search.read()).into_iter().map(card_key))));
    let row = move |key: String| {
        let place = key.strip_prefix("rule ").and_then(|place| place.parse().ok());
        place.map(|place| card(subject, Card::Rule(place))).into_any()
    };
    let reveal = RwSignal::new(None);
    Effect::new(move || {
        let Some(id) = scroll_to.get() else { return };
        scroll_to.update_untracked(|id| *id = None);
        reveal.set(subject.rule_place(&id).map(card_key));
    });
    let values = Vec::from_iter((0..redline.values.len()).filter(|&at| !redline.values[at].is_spelled_out()));
    let values = (!values.is_empty()).then(|| {
        let cards = expandable_list(values.len(), VALUES_AT_FIRST, move |at| card(subject, Card::Value(values[at])));
        view! {
            <p class="caption"><b>{t!("value-heading")}</b>" "<small>{t!("value-about")}</small></p>
            {cards}
            <p class="caption"><b>{t!("page-rules")}</b></p>
        }
    });
    let none = if redline.rules.is_empty() { t!("redline-no-rules") } else { t!("redline-no-rule-matches") };
    view! {
        {card(subject, Card::Scope)}
        {values}
        {(redline.rules.len() >= MIN_RULES_FOR_SEARCH).then(|| view! {
            <SearchBox label=t!("redline-search") value=search />
        })}
        {move || keys.read().is_empty().then(|| view! { <p class="note muted">{none.clone()}</p> })}
        <div class="cards"><Windowed keys estimate=84.0 row reveal /></div>
        {card(subject, Card::Otherwise)}
    }
}

fn card_key(place: usize) -> String {
    format!("rule {place}")
}

/// The places of the rules whose name or sentence has the words searched for.
fn found(subject: Subject, search: &str) -> Vec<usize> {
    let redline = subject.redline();
    let answers = |change: &RuleChange| {
        let (rule, fields) = change.rule.as_ref().zip(redline.vocabulary()).latest()?;
        Some(matches_search(search, &[rule.name(), &sentence::rule(rule, fields).text()]))
    };
    let is_found = |place: &usize| search.trim().is_empty() || answers(&redline.rules[*place]) == Some(true);
    (0..redline.rules.len()).filter(is_found).collect()
}
