//! The rows of a diff that is not told edit by edit: one of the action catalog, or one that an earlier release stored.

use findings::{Change, ChangeKind, Diff};
use leptos::prelude::*;
use messages::{Language, Message, msg, t};
use model::{Decision, Document, Field, Outcome, Policy, Reason, catalog, redline, sentence};

use super::consequences::emphasized;
use super::subject::Subject;
use crate::components::{Icon, OutcomeBadge, load};

pub fn rows(subject: Subject, diff: &Diff) -> AnyView {
    let proved = |text| conclusion("ok", "shield", text, Some(t!("impact-proved")));
    let unproved = |text, proof| conclusion("ask", "warn", text, Some(proof));
    let footer = match (diff.equivalent, diff.changes.is_empty()) {
        (Some(true), _) => proved(t!("impact-nothing-changes")),
        (_, false) if diff.complete => proved(t!("impact-rest-same")),
        (_, false) => unproved(t!("impact-others-may-differ"), t!("impact-incomplete")),
        (_, true) => unproved(t!("impact-none-found"), t!("impact-not-proved")),
    };
    // Other documents are fetched only to call them and their rules by name.
    let mut deciders = diff.changes.iter().flat_map(|change| [&change.from.policy_id, &change.to.policy_id]).flatten();
    let names_others = deciders.any(|key| !subject.is_about(key));
    let others =
        load(move || async move { if names_others { api::list_live_documents().await } else { Ok(Vec::new()) } });
    let decided_by = move |decision: &Decision, is_before: bool| {
        let decision = decision.clone();
        let text = move || {
            let redline = subject.redline();
            let own = if is_before { &redline.policy.before } else { &redline.policy.after };
            decided_by(&decision, own.as_ref(), others.value.read().as_deref().unwrap_or_default()).text()
        };
        text.into_any()
    };
    let rows = diff.changes.iter().enumerate().map(|(place, change)| {
        let logged = subject.backtest.map(|backtest| backtest.counter(place, change.kind == ChangeKind::RateLimit));
        row(change, &decided_by, logged)
    });
    (rows.collect_view(), footer).into_any()
}

/// The last line of the card: what holds for everything that is not listed, and whether that is proved.
pub fn conclusion(class: &'static str, icon: &'static str, text: String, proof: Option<String>) -> AnyView {
    view! { <footer class=format!("item {class}")><Icon name=icon /><p>{text}" "<b>{proof}</b></p></footer> }.into_any()
}

fn row(change: &Change, decided_by: &dyn Fn(&Decision, bool) -> AnyView, logged: Option<AnyView>) -> AnyView {
    let Change { from, to, .. } = change;
    let lenient = to.decision < from.decision;
    let flag = lenient.then(|| match to.decision {
        Outcome::Approve => t!("impact-newly-approved"),
        _ => t!("impact-more-lenient"),
    });
    let kind = match change.kind {
        ChangeKind::RateLimit => Some(t!("impact-kind-limit")),
        ChangeKind::Decision => (from.decision == to.decision).then(|| t!("impact-kind-outputs")),
        ChangeKind::NeedsValue => Some(t!("impact-kind-needs-value")),
        ChangeKind::Incomplete => Some(t!("impact-kind-incomplete")),
    };
    let [outputs_before, outputs_after] = redline::outputs([&from.outputs, &to.outputs]);
    let shows_outputs = from.outputs != to.outputs && change.kind != ChangeKind::RateLimit;
    let side = |label: String, decision: &Decision, outputs: Vec<Message>, was: bool| {
        let limit = change.limit.as_ref().filter(|_| decision.decision == Outcome::Approve).map(|limit| {
            match if was { &limit.from } else { &limit.to } {
                Some(limits) => msg!("impact-limit", policy = &limit.name, limits = limits),
                None => msg!("impact-no-limit", policy = &limit.name),
            }
        });
        let lines = outputs.into_iter().filter(|_| shows_outputs).chain(limit);
        let lines = lines.map(|line| view! { <small class="output">{line.text()}</small> }).collect_view();
        view! {
            <div class="side">
                <small>{label}</small>
                <OutcomeBadge outcome=decision.decision was />
                {lines}
                <small>{decided_by(decision, was)}</small>
            </div>
        }
    };
    view! {
        <article class:lenient=lenient>
            <div class="stack">
                {(flag.is_some() || kind.is_some()).then(|| view! {
                    <p class="row wrap">
                        {flag.map(|flag| view! { <span class="badge ask"><Icon name="warn" />{flag}</span> })}
                        {kind.map(|kind| view! { <span class="badge">{kind}</span> })}
                    </p>
                })}
                <p class="says">{emphasized(&change.phrase)}</p>
                <p class="item">
                    <span class="badge">{t!("impact-example")}</span>
                    <small>{change.example_sentence.clone().capitalized().text()}</small>
                </p>
            </div>
            <div class="shift">
                {side(t!("page-before"), from, outputs_before, true)}
                <Icon name="right" class="muted" />
                {side(t!("page-after"), to, outputs_after, false)}
            </div>
            {logged}
        </article>
    }
    .into_any()
}

/// What gave `decision`, in a few words. A policy other than `own` is named.
fn decided_by(decision: &Decision, own: Option<&Policy>, others: &[Document]) -> Message {
    let Some(key) = &decision.policy_id else { return cause(decision, None) };
    if let Some(own) = own.filter(|own| own.key == *key) {
        return cause(decision, Some(own));
    }
    if key.as_str() == catalog::KEY {
        return msg!("impact-by-catalog", cause = cause(decision, None));
    }

    let other = others.iter().find(|document| document.key() == key);
    let name = other.map_or(key.as_str(), Document::name);
    msg!("impact-by-other", cause = cause(decision, other.and_then(Document::as_policy)), policy = name)
}

fn cause(decision: &Decision, policy: Option<&Policy>) -> Message {
    if let Some(cause) = fallback_cause(decision, policy.map_or(&[], |policy| &policy.fields)) {
        return cause;
    }
    let rule = policy.zip(decision.rule_id.as_deref()).and_then(|(policy, id)| {
        let index = policy.rule_index(id)?;
        Some((index + 1, policy.rules[index].title()))
    });
    match rule {
        Some((_, Some(title))) => msg!("impact-by-named-rule", name = title),
        Some((number, None)) => msg!("impact-by-rule", number = number),
        None => msg!("impact-by-some-rule"),
    }
}

/// Why no rule gave `decision`, if none did.
pub fn fallback_cause(decision: &Decision, fields: &[Field]) -> Option<Message> {
    Some(match decision.fallback_reason? {
        Reason::NoRuleMatched => msg!("impact-no-rule"),
        Reason::NoPolicy => msg!("impact-no-policy"),
        Reason::UnknownAction => msg!("impact-unknown-action"),
        // The decision's own message is more exact, but it is made for programs and is always in English.
        Reason::InvalidParams => match &decision.message {
            Some(message) if Language::current() == Language::English => Message::verbatim(message),
            _ => msg!("impact-invalid-params"),
        },
        Reason::RoleNotAllowed => msg!("impact-role"),
        Reason::PreconditionFailed => msg!("impact-precondition"),
        Reason::RateLimited => msg!("impact-rate-limited"),
        Reason::StateNotAllowed => msg!("impact-state"),
        Reason::EngineError => msg!("impact-engine"),
        Reason::UnreadableInput => {
            let labels = decision.fields.iter().map(|path| sentence::label(path, fields));
            msg!("impact-unreadable", fields = Message::or(labels))
        }
    })
}
