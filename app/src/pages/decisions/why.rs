//! The cards of the version that decided, with a tick or a cross on each test, and the policies that lost.

use leptos::prelude::*;
use messages::{Message, count, t};
use model::redline::Pair;
use model::{Condition, Decision, Field, Reason, Test, Truth, catalog, sentence};
use wire::{AskedRule, DecisionId, Explanation, Marks, OverriddenPolicy, PolicyTrace};

use crate::canvas::negated_mark;
use crate::changes::marked_when;
use crate::components::{CalculatedValues, Icon, Loaded, OutcomeBadge, Warning, load, truth_mark};
use crate::links;
use crate::pages::requests::{fallback, message_and_outputs};

#[component]
pub fn Why(id: DecisionId, action: usize, decision: Decision) -> impl IntoView {
    let found = load(move || api::explain_decision(id.clone(), action));
    let draw = move |explanation: Option<Explanation>| {
        let Some(Explanation { winner, losers, abstained, refusals }) = explanation else {
            let text = t!("why-unexplained");
            return view! { {summary(&decision, None)}<Warning>{text}</Warning> }.into_any();
        };
        if decision.policy_id.as_ref().is_some_and(|key| key.as_str() == catalog::KEY) {
            return refused(&decision, refusals);
        }
        let said = summary(&decision, winner.as_ref());
        let priority = winner.as_ref().map_or(0, |winner| winner.priority);
        (said, winner.map(cards), others(losers, abstained, priority, &decision)).into_any()
    };
    view! { <Loaded from=found children=draw /> }
}

fn summary(decision: &Decision, winner: Option<&PolicyTrace>) -> AnyView {
    let said = match (decision.fallback_reason, winner) {
        (Some(Reason::UnreadableInput), Some(winner)) => {
            let labels = Message::and(decision.fields.iter().map(|path| sentence::label(path, &winner.fields)));
            t!("why-unreadable", fields = labels, count = decision.fields.len())
        }
        _ => match (fallback(decision, &[]), winner.and_then(|winner| winner.rules.last())) {
            (Some(cause), _) => sentence::full(cause).text(),
            (None, Some(asked)) => t!("why-rule-true", number = asked.number),
            (None, None) => t!("why-some-rule-true"),
        },
    };
    view! {
        <div class="card verdict row">
            <OutcomeBadge outcome=decision.decision />
            <p class="grow"><b>{said}</b><small>{message_and_outputs(decision)}</small></p>
        </div>
    }
    .into_any()
}

fn refused(decision: &Decision, mut refusals: Vec<Message>) -> AnyView {
    // The server leaves out a refusal that would reveal a masked value. The general reason is shown in its place.
    if refusals.is_empty() {
        refusals.extend(fallback(decision, &[]));
    }
    let line = |refusal: Message| {
        let text = sentence::full(refusal).text();
        view! { <li class="row"><Icon name="x" class="error" /><p class="grow">{text}</p></li> }
    };
    let lines = refusals.into_iter().map(line).collect_view();
    view! {
        <div class="card verdict row">
            <OutcomeBadge outcome=decision.decision />
            <p class="grow"><b>{t!("why-catalog-refused")}</b><small>{t!("why-no-policy-asked")}</small></p>
        </div>
        <div class="row wrap heading">
            <h2>{t!("why-refusals")}</h2>
            <a class="link" href=links::ACTIONS>{t!("why-open-catalog")}</a>
        </div>
        <ul class="card records" aria-label=t!("why-refusals")>{lines}</ul>
    }
    .into_any()
}

fn marked(lead: Option<String>, condition: &Condition, marks: &Marks, fields: &[Field]) -> AnyView {
    let tests = condition.tests();
    let mark = |test: &Test, negated: bool| {
        let truth = tests.iter().zip(marks).find(|(known, _)| **known == test).and_then(|(_, truth)| *truth);
        truth.map(if negated { negated_mark } else { truth_mark }).into_any()
    };
    marked_when(lead, Pair::same(condition), Pair::same(fields), &mark)
}

fn cards(trace: PolicyTrace) -> AnyView {
    let PolicyTrace { key, name, priority, version, fields, values, scope, scope_marks, rules, not_reached, otherwise } =
        trace;
    let note = |text: String| view! { <p class="card folded row muted">{text}</p> };
    let earlier = rules.first().map(|first| first.number - 1).filter(|&earlier| earlier > 0);
    let earlier = earlier.map(|earlier| note(t!("why-earlier", count = count(earlier))));
    let later = (not_reached > 0).then(|| note(t!("why-later", count = count(not_reached))));
    let decides = || view! { <span class="badge accent">{t!("why-decides")}</span> };
    let card = |AskedRule { number, rule, marks, truth }: AskedRule| {
        let then = rule.then.outcome.map(|outcome| view! { <OutcomeBadge outcome was={truth != Truth::True} /> });
        view! {
            <article
                class="card rule"
                class:decides={truth != Truth::False}
                aria-label=t!("rule-title", number = number)
            >
                <header class="row wrap">
                    <span class="num">{number}</span>
                    <h3>{rule.title().map_or_else(|| t!("redline-unnamed-rule"), String::from)}</h3>
                    {(truth == Truth::True).then(decides)}
                    {(truth == Truth::Unknown).then(|| view! {
                        <span class="badge ask">{t!("why-cannot-read")}</span>
                    })}
                    {(truth == Truth::False).then(|| view! { <span class="badge">{t!("why-not-met")}</span> })}
                </header>
                <div class="sentence">
                    {marked(Some(t!("redline-when")), &rule.when, &marks, &fields)}
                    <span class="row">{t!("redline-then")}{then}</span>
                </div>
            </article>
        }
    };
    let scope = (scope != Condition::ALWAYS).then(|| {
        let blocks = marked(None, &scope, &scope_marks, &fields);
        view! { <div class="card rule line row wrap"><h3>{t!("redline-applies-when")}</h3>{blocks}</div> }
    });
    let otherwise = otherwise.and_then(|then| then.outcome).map(|outcome| {
        view! {
            <div class="card rule line row wrap decides">
                <h3>{t!("redline-otherwise")}</h3><OutcomeBadge outcome />{decides()}
            </div>
        }
    });
    let values = (!values.is_empty()).then(|| view! { <div class="card"><CalculatedValues values /></div> });
    let caption = match version {
        Some(number) => t!("why-version", number = number, priority = priority),
        None => t!("why-canary-version", priority = priority),
    };
    view! {
        <div class="row wrap heading">
            <h2><a class="link" href=links::policy(&key)>{name}</a></h2>
            <small>{caption}</small>
        </div>
        {scope}
        {values}
        {earlier}
        {rules.into_iter().map(card).collect_view()}
        {later}
        {otherwise}
    }
    .into_any()
}

fn others(losers: Vec<OverriddenPolicy>, abstained: usize, winning: u8, given: &Decision) -> AnyView {
    let row = |OverriddenPolicy { decided_by, priority, decision }: OverriddenPolicy| {
        let why = match priority < winning {
            true => t!("why-lower-priority", priority = priority),
            false if decision.decision != given.decision => {
                t!("why-stricter-wins")
            }
            false => t!("why-same"),
        };
        view! {
            <li class="row">
                <OutcomeBadge outcome=decision.decision was=true />
                <p class="grow"><b>{decided_by.text()}</b><small>{why}</small></p>
            </li>
        }
    };
    let aside = (abstained > 0).then(|| {
        let text = t!("why-abstained", count = count(abstained));
        view! { <p class="item muted"><Icon name="info" />{text}</p> }
    });
    let lost = (!losers.is_empty()).then(|| {
        view! {
            <div class="row heading"><h2>{t!("why-overridden")}</h2></div>
            <ul class="card records" aria-label=t!("why-overridden")>{losers.into_iter().map(row).collect_view()}</ul>
        }
    });
    (lost, aside).into_any()
}
