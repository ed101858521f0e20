//! The policy as cards: when it applies, its rules, what happens otherwise, and its guarantees.

use leptos::prelude::*;
use messages::t;
use model::{Condition, Part, Reason};

use super::details::DetailsButton;
use super::guarantees::Guarantees;
use super::guide::Guide;
use super::limits::Limits;
use super::outcomes::{ThenButton, then_details};
use super::rule_card::RuleCard;
use super::rule_list::RuleList;
use super::toolbar::{SelectionBar, Toolbar};
use super::values::Values;
use crate::canvas::{ConditionLine, Target};
use crate::components::{Icon, Windowed, hit_count};
use crate::draft::{Checks, Draft};
use crate::editor::findings::Remarks;

const CARD_HEIGHT: f64 = 96.0;

#[component]
pub fn Cards() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let card = |id: String| view! { <RuleCard id=id /> }.into_any();
    view! {
        <div class="rules">
            <Guide />
            <ScopeCard />
            <Values />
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
    let is_blank = move || draft.policy(|policy| policy.scope == Condition::Blank);
    view! {
        <section
            class="card rule scope"
            aria-label=t!("policy-scope")
            data-drop=Target::Card(Part::Scope).write()
            data-accepts="block condition"
        >
            <div class="row">
                <b>{t!("policy-scope")}</b>
                <ConditionLine part=Part::Scope name=t!("policy-scope-inline") prompt=t!("policy-scope-prompt") />
                <DetailsButton />
            </div>
            <small class="warn" hidden=move || !everything()>{t!("policy-scope-everything")}</small>
            <small class="about" hidden=move || !is_blank()>{t!("policy-scope-about")}</small>
            <Remarks part=Part::Scope />
        </section>
    }
}

#[component]
fn AddRule() -> impl IntoView {
    let list = expect_context::<RuleList>();
    let none_found = move || list.listed.read().is_empty() && !list.ids.read().is_empty();
    view! {
        <p class="muted none-found" hidden=move || !none_found()>
            {t!("rules-none-found")}" "
            <button type="button" class="link" on:click=move |_| list.clear_filter()>{t!("rules-show-all")}</button>
        </p>
        <button
            type="button"
            class="row add"
            data-drop=Target::NewRule.write()
            data-accepts="block condition outcome rule"
            data-stops="block condition outcome rule"
            data-say=t!("rule-drop-last")
            on:click=move |_| list.add_and_focus(None)
        >
            <Icon name="plus" />{t!("rule-add")}
        </button>
    }
}

#[component]
pub fn OtherwiseCard() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    let then = Memo::new(move |_| draft.policy(|policy| policy.otherwise.clone()));
    let decides = Memo::new(move |_| {
        let tried = checks.tried.read();
        tried.as_ref().and_then(|tried| tried.own.as_ref()?.fallback_reason) == Some(Reason::NoRuleMatched)
    });
    view! {
        <section
            class="card rule scope"
            class:decides=decides
            aria-label=t!("policy-otherwise")
            data-drop=Target::Card(Part::Otherwise).write()
            data-accepts="outcome"
        >
            <div class="row">
                <b>{t!("policy-otherwise")}</b>
                <ThenButton part=Part::Otherwise name=t!("policy-otherwise-inline") />
                {move || then_details(draft, Part::Otherwise, then.read().as_ref()?, None)}
                <span class="badge accent" hidden=move || !decides.get()>{t!("rule-decides")}</span>
                {hit_count(None)}
            </div>
            <Remarks part=Part::Otherwise />
        </section>
    }
}
