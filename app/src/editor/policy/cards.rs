//! The policy as cards: when it applies, its rules, what happens otherwise, and its guarantees.

use leptos::prelude::*;
use model::{Condition, Part, Reason};

use super::RuleList;
use super::details::DetailsButton;
use super::guarantees::Guarantees;
use super::limits::Limits;
use super::outcomes::{ThenButton, then_details};
use super::rule_card::RuleCard;
use super::toolbar::{SelectionBar, Toolbar};
use crate::browser;
use crate::canvas::{ConditionLine, Target};
use crate::components::{Icon, Windowed, hit_count};
use crate::editor::findings::Remarks;
use crate::editor::{Checks, Draft};

const CARD_HEIGHT: f64 = 96.0;

#[component]
pub fn Cards() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let card = |id: String| view! { <RuleCard id=id /> }.into_any();
    view! {
        <div class="rules">
            <ScopeCard />
            <Toolbar />
            <div><Windowed keys=list.listed estimate=CARD_HEIGHT row=card reveal=list.reveal /><AddRule /></div>
            <OtherwiseCard />
            <Limits />
            <Guarantees />
        </div>
        <SelectionBar />
    }
}

#[component]
pub fn ScopeCard() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let everything = move || draft.policy(|policy| policy.scope == Condition::ALWAYS);
    view! {
        <section
            class="card rule scope"
            aria-label="Applies when"
            data-drop=Target::Card(Part::Scope).write()
            data-accepts="block condition"
        >
            <div class="row">
                <b>"Applies when"</b>
                <ConditionLine part=Part::Scope name="“Applies when”" lead="" prompt="Which actions? Drop one here" />
                <DetailsButton />
            </div>
            <small class="warn" hidden=move || !everything()>"It decides every request, whatever the action."</small>
            <Remarks part=Part::Scope />
        </section>
    }
}

#[component]
fn AddRule() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let add = move |_| {
        let card = Target::Card(Part::Rule(list.add(None))).selector();
        browser::focus_soon(format!("{card} .slot"));
    };
    let none_found = move || list.listed.read().is_empty() && !list.ids.read().is_empty();
    view! {
        <p class="muted none-found" hidden=move || !none_found()>
            "No rule matches. "
            <button type="button" class="link" on:click=move |_| list.clear_filter()>"Show all rules"</button>
        </p>
        <button
            type="button"
            class="row add"
            data-drop=Target::NewRule.write()
            data-accepts="block condition outcome rule"
            data-stops="block condition outcome rule"
            data-say="After the last rule"
            on:click=add
        >
            <Icon name="plus" />"Add a rule"
        </button>
    }
}

#[component]
pub fn OtherwiseCard() -> impl IntoView {
    let (draft, checks) = (expect_context::<Draft>(), expect_context::<Checks>());
    let then = Memo::new(move |_| draft.policy(|policy| policy.otherwise.clone()));
    let decides = Memo::new(move |_| {
        let tried = checks.tried.read();
        tried.as_ref().and_then(|tried| tried.own.as_ref()?.fallback_reason) == Some(Reason::NoRuleMatched)
    });
    view! {
        <section
            class="card rule scope"
            class:decides=decides
            aria-label="Otherwise"
            data-drop=Target::Card(Part::Otherwise).write()
            data-accepts="outcome"
        >
            <div class="row">
                <b>"Otherwise"</b>
                <ThenButton part=Part::Otherwise name="“Otherwise”" />
                {move || then_details(then.read().as_ref()?, None)}
                <span class="badge accent" hidden=move || !decides.get()>"Decides the request you are trying"</span>
                {hit_count(None)}
            </div>
            <Remarks part=Part::Otherwise />
        </section>
    }
}
