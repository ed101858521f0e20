//! The edits as their cards, and behind one line the whole policy.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use findings::Severity;
use leptos::prelude::*;
use messages::{Message, count, msg, t};
use model::Part;
use model::redline::{Mark, Redline, ValueChange};

use super::cards::card;
use super::catalog::Actions;
use super::details::VocabularyTab;
use super::guarantees::GuaranteesTab;
use super::outline::Card;
use super::rego::RegoDiff;
use super::rules::RulesTab;
use super::subject::{Facet, Subject, Viewing};
use super::tests::{ChangedTests, TestsTab};
use crate::browser;
use crate::components::{Icon, Tab, Tabs, Windowed};

/// A policy that is new or retired is shown whole, since all of it is the edit.
#[component]
pub fn Edits(subject: Subject) -> impl IntoView {
    if subject.is_catalog() {
        return view! { <Actions subject changed=true /> }.into_any();
    }
    let has_both = subject.has_both_sides();
    let whole = subject.viewing.whole;
    let shown = move || match (has_both, whole.get()) {
        (true, false) => view! { <EditedCards subject /><ChangedTests subject />{switch(subject)} }.into_any(),
        (true, true) => view! { {switch(subject)}<WholePolicy subject /> }.into_any(),
        (false, _) => view! { <WholePolicy subject /> }.into_any(),
    };
    view! { <section class="edits stack"><h2 class="unseen">{t!("redline-heading")}</h2>{shown}</section> }.into_any()
}

/// The cards that were edited, and then the rules that have a comment or that the change brings a finding to.
#[component]
fn EditedCards(subject: Subject) -> impl IntoView {
    let Viewing { whole, scroll_to, .. } = subject.viewing;
    let key = |card: &Card| format!("{card:?}");
    let cards = Memo::new(move |_| {
        let mut cards = subject.outline().edited.clone();
        let annotated = annotated(subject);
        let edited: HashSet<_> = cards.iter().copied().collect();
        let redline = subject.redline();
        let rules = redline.rules.iter().enumerate().filter(|(_, rule)| annotated.contains(rule.id()));
        cards.extend(rules.map(|(place, _)| Card::Rule(place)).filter(|card| !edited.contains(card)));
        cards
    });
    let keys = Memo::new(move |_| Arc::new(Vec::from_iter(cards.read().iter().map(key))));
    let by_key = Memo::new(move |_| HashMap::<_, _>::from_iter(cards.read().iter().map(|card| (key(card), *card))));
    let row = move |key: String| {
        let found = by_key.read_untracked().get(&key).copied();
        found.map(|found| card(subject, found)).into_any()
    };
    let reveal = RwSignal::new(None);
    Effect::new(move || {
        let Some(id) = scroll_to.get() else { return };
        let wanted = subject.rule_place(&id).map(Card::Rule);
        match wanted.filter(|card| cards.read_untracked().contains(card)) {
            Some(card) => {
                scroll_to.update_untracked(|id| *id = None);
                reveal.set(Some(key(&card)));
            }
            None => whole.set(true),
        }
    });
    view! { <div class="cards" hidden=move || cards.read().is_empty()><Windowed keys estimate=180.0 row reveal /></div> }
}

/// The ids of the rules that have a comment, or an error or a warning that is new.
fn annotated(subject: Subject) -> HashSet<String> {
    let report = subject.report.read();
    let findings = report.iter().flat_map(|report| &report.findings);
    let findings = findings
        .filter(|finding| finding.severity != Severity::Note && finding.needs_attention() && !finding.inherited);
    let flagged = findings.filter_map(|finding| match &finding.part {
        Part::Rule(id) if subject.is_about(&finding.document) => Some(id.clone()),
        _ => None,
    });
    flagged.chain(subject.discussion.into_iter().flat_map(|discussion| discussion.pinned_rules())).collect()
}

/// The line that stands for all that is unchanged, and leads to the whole policy and back.
fn switch(subject: Subject) -> AnyView {
    let whole = subject.viewing.whole;
    let is_whole = whole.get_untracked();
    let turn = move |_| {
        whole.set(!is_whole);
        browser::focus_soon(".edits > .folded".into());
    };
    let (said, action) = match is_whole {
        true => (Some(subject.redline().tally().text()), t!("edits-show-edits")),
        false => (unchanged(&subject.redline(), &subject.outline().edited), t!("edits-show-whole")),
    };
    view! {
        <button type="button" class="card folded fold row" aria-expanded=is_whole.to_string() on:click=turn>
            <Icon name="down" class="muted" />
            <span class="muted tally">{said}</span>
            <span class="link end">{action}</span>
        </button>
    }
    .into_any()
}

/// "Unchanged: 16 rules, Otherwise and the guarantees".
fn unchanged(redline: &Redline, edited: &[Card]) -> Option<String> {
    let is_unchanged =
        |(at, value): &(usize, &ValueChange)| !value.is_spelled_out() && !edited.contains(&Card::Value(*at));
    let values = redline.values.iter().enumerate().filter(is_unchanged).count();
    let rules = redline.rules.len() - edited.iter().filter(|card| matches!(card, Card::Rule(_))).count();
    let guarantees = &redline.guarantees;
    let keeps_guarantees = guarantees.iter().all(|one| one.guarantee.mark() == Mark::Same && !one.may_weaken());
    let parts = [
        (values > 0).then(|| msg!("edits-values", count = count(values))),
        (rules > 0).then(|| msg!("edits-rules", count = count(rules))),
        (!edited.contains(&Card::Otherwise)).then(|| msg!("redline-otherwise")),
        (keeps_guarantees && !guarantees.is_empty()).then(|| msg!("edits-guarantees")),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    (!parts.is_empty()).then(|| t!("edits-unchanged", parts = Message::and(parts)))
}

#[component]
fn WholePolicy(subject: Subject) -> impl IntoView {
    let redline = subject.redline();
    let current = subject.viewing.facet;
    let badge = |changed: usize| {
        let unit = t!("redline-changed-count");
        (changed > 0)
            .then(|| view! { <span class="count accent">{changed}<span class="unseen">" "{unit}</span></span> })
    };
    let guarantees = redline.guarantees.iter().filter(|one| one.may_weaken() || one.guarantee.mark() == Mark::Added);
    let guarantees = badge(guarantees.count());
    let tests = badge(redline.tests.iter().filter(|(test, _)| test.mark() != Mark::Same).count());
    let vocabulary = badge(redline.fields.len() + redline.lists.len());
    let outline = subject.outline();
    let has_both = subject.has_both_sides();
    let cards_where = move |is_wanted: &dyn Fn(&Card) -> bool| {
        outline.edited.iter().filter(|found| is_wanted(found)).map(|found| card(subject, *found)).collect_view()
    };
    let told = cards_where(&|card| matches!(card, Card::Told(_)));
    let facet = move || match current.get() {
        Facet::Rules => {
            let details = cards_where(&|card| match card {
                Card::Settings => true,
                Card::List(_) | Card::Field(_) => has_both,
                _ => false,
            });
            view! { {details}<RulesTab subject /> }.into_any()
        }
        Facet::Guarantees => view! { <GuaranteesTab subject /> }.into_any(),
        Facet::Tests => view! { <TestsTab subject /> }.into_any(),
        Facet::Vocabulary => view! { <VocabularyTab subject /> }.into_any(),
        Facet::Rego => view! { <RegoDiff subject /> }.into_any(),
    };
    view! {
        {told}
        <Tabs label=t!("redline-show-as")>
            <Tab current value=Facet::Rules>{t!("page-rules")}</Tab>
            <Tab current value=Facet::Guarantees>{t!("page-guarantees")}{guarantees}</Tab>
            <Tab current value=Facet::Tests>{t!("page-tests")}{tests}</Tab>
            <Tab current value=Facet::Vocabulary>{t!("page-fields-and-lists")}{vocabulary}</Tab>
            <Tab current value=Facet::Rego>"Rego"</Tab>
        </Tabs>
        {facet}
    }
}

/// Every edited card at once, for paper. Of a new or a retired policy, only what that does to the others.
#[component]
pub fn AllEdits(subject: Subject) -> impl IntoView {
    let has_both = subject.has_both_sides();
    let outline = subject.outline();
    let cards = outline.edited.iter().filter(|card| has_both || matches!(card, Card::Told(_)));
    cards.map(|found| card(subject, *found)).collect_view()
}
