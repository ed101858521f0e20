//! A form built from the fields, and what the draft decides for it.

use jiff::Timestamp;
use jobs::Tried;
use leptos::prelude::*;
use messages::{Message, msg, t};
use model::request::ACTION_NAME;
use model::sentence::ValueTrace;
use model::{
    Decision, Edit, Field, FieldType, NOW, Outcome, Policy, Reason, Request, TableMatch, TestCase, request, sentence,
};

use super::expectation::ExpectedOutcome;
use crate::canvas::value_row;
use crate::components::{CalculatedValues, Icon, OutcomeBadge, keyed_view, toast};
use crate::draft::{Checks, Draft, written};

/// The calculated values below the result have all the lines.
const REASONS_SHOWN: usize = 6;

#[component]
pub fn TryIt() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let checks = expect_context::<Checks>();
    // Until something is typed, the form holds the first action that the policy applies to.
    let action = Memo::new(move |_| draft.policy(|policy| policy.scope.actions()?.1.first().cloned()));
    let current = move || {
        draft.trying.get_untracked().unwrap_or_else(|| {
            let mut blank = Request::new();
            request::set(&mut blank, ACTION_NAME, action.get_untracked());
            blank
        })
    };
    let idle_action = Memo::new(move |old: Option<&Option<String>>| match draft.trying.read().is_none() {
        true => action.get().map(|action| action.to_string()),
        false => old.cloned().flatten(),
    });
    let fields = Memo::new(move |_| {
        let mut fields = request_fields(draft);
        let tried = checks.tried.read();
        let trying = draft.trying.read();
        // Another live policy may need a value that this one does not read.
        for field in checks.live_fields.read_value().iter() {
            let is_its = |path: &String| {
                path.strip_prefix(&field.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            let needed = tried.as_ref().is_some_and(|tried| tried.overall.fields.iter().any(is_its));
            let given = trying.as_ref().is_some_and(|request| request::get(request, &field.path).is_some());
            if (needed || given) && Field::find(&fields, &field.path).is_none() {
                fields.push(field.clone());
            }
        }
        // So may the action catalog.
        let name = trying.as_ref().map_or(action.get(), |request| request::get(request, ACTION_NAME).cloned());
        let name = name.as_ref().and_then(|name| name.as_str()).unwrap_or_default();
        for field in checks.live_catalog.read_value().iter().flat_map(|catalog| catalog.fields_for(name)) {
            if !field.is_calculated() && Field::find(&fields, &field.path).is_none() {
                fields.push(field);
            }
        }
        fields.into_iter().chain([Field::now().clone()]).collect::<Vec<_>>()
    });
    let cleared = RwSignal::new(0_u32);
    let row = move |field: Field| {
        let (path, initial) = (field.path.clone(), request::get(&current(), &field.path).cloned());
        let on_change = Callback::new(move |value| {
            let mut next = current();
            request::set(&mut next, &path, value);
            draft.trying.set(Some(next));
        });
        value_row(Field { suggestions: untrack(|| draft.suggested_values(&field)), ..field }, initial, on_change)
    };
    let key = |field: &Field| serde_json::to_string(field).unwrap_or_default();
    let form = move |_| view! { <For each=move || fields.get() key=key children=row /> }.into_any();
    let clear = move |_| {
        draft.trying.set(None);
        *cleared.write() += 1;
    };
    let result = move || match (draft.trying.read().is_some(), checks.tried.get()) {
        (true, Some(_)) if checks.answered.get() != draft.trying.get() => {
            view! { <p class="muted">{t!("try-working")}</p> }.into_any()
        }
        (true, Some(tried)) => result(draft, checks, tried),
        (true, None) if !checks.busy.get() && checks.checked.read().is_none() => {
            view! { <p class="muted">{t!("try-unfinished")}</p> }.into_any()
        }
        _ => view! { <p class="muted">{t!("try-empty")}</p> }.into_any(),
    };
    let values = Memo::new(move |_| {
        let fields = draft.fields.read();
        let has_card = |value: &&ValueTrace| Field::find(&fields, &value.path).is_some_and(|field| !field.is_inline());
        draft.values.read().iter().filter(has_card).cloned().collect::<Vec<_>>()
    });
    view! {
        <section aria-label=t!("try-request")>
            <div class="row">
                <h2>{t!("try-request")}</h2>
                <button type="button" class="link end" hidden=move || draft.trying.read().is_none() on:click=clear>
                    {t!("try-clear")}
                </button>
            </div>
            <div class="stack">
                {keyed_view(move || Some((checks.examples_loaded.get(), cleared.get(), idle_action.get())), form)}
            </div>
        </section>
        <section aria-label=t!("try-result") aria-live="polite"><h2>{t!("try-result")}</h2>{result}</section>
        <section aria-label=t!("try-values") hidden=move || values.read().is_empty()>
            <h2>{t!("try-values")}</h2>
            <CalculatedValues values />
        </section>
    }
}

fn request_fields(draft: Draft) -> Vec<Field> {
    draft.fields.read().iter().filter(|field| !field.is_calculated()).cloned().collect()
}

/// "Close to the daily limit (+30), New account (+25)": the lines of the scores that the deciding rule rests on. Where
/// no rule decided, those that any rule rests on.
fn reasons(policy: &Policy, decision: &Decision, values: &[ValueTrace]) -> Option<String> {
    let rules = policy.rules.iter().filter(|rule| decision.rule_id.as_ref().is_none_or(|id| rule.id == *id));
    let read = policy.definitions().needed(rules.flat_map(|rule| rule.when.paths()));
    let is_score = |path: &str| {
        let field = policy.field(path).filter(|field| field.kind.family() == FieldType::Number);
        field.and_then(|field| policy.table(field.table.as_ref()?)).is_some_and(|table| table.mode == TableMatch::All)
    };
    let scores = values.iter().filter(|value| read.contains(&value.path) && is_score(&value.path));
    let lines =
        scores.flat_map(|score| &score.lines).map(|line| msg!("try-line", name = &line.name, points = &line.shown));
    let lines = Vec::from_iter(lines.take(REASONS_SHOWN));
    (!lines.is_empty()).then(|| Message::list(lines).text())
}

/// "Share of limit has no value. It divides by zero.": why each calculated value that the decision lacks has none.
fn causes(decision: &Decision, values: &[ValueTrace]) -> Vec<String> {
    let cause = |value: &ValueTrace| {
        let why = value.why_none.as_ref()?;
        Some(t!("try-no-value", field = &value.label, cause = why))
    };
    values.iter().filter(|value| decision.fields.contains(&value.path)).filter_map(cause).collect()
}

fn result(draft: Draft, checks: Checks, Tried { own, overall, refusals, suggestions }: Tried) -> AnyView {
    let (title, detail) = draft.now().as_policy().map(|policy| explain(policy, own.as_ref())).unwrap_or_default();
    let reasons =
        draft.now().as_policy().zip(own.as_ref()).and_then(|(policy, own)| reasons(policy, own, &draft.values.read()));
    let causes = own.as_ref().map(|own| causes(own, &draft.values.read())).unwrap_or_default();
    let badge = own.as_ref().map(|own| view! { <OutcomeBadge outcome=own.decision /> });
    let refusals = Vec::from_iter(refusals.into_iter().map(|text| {
        view! { <p class="item"><Icon name="x" class="error" /><span>{sentence::full(text).text()}</span></p> }
    }));
    let overruled = (own.as_ref() != Some(&overall)).then(|| {
        let outcome = overall.decision.participle();
        let text = match overall.policy_id.as_ref().map(|key| checks.live_name(key)) {
            _ if !refusals.is_empty() => t!("try-catalog-refuses", outcome = outcome),
            Some(name) if overall.fields.is_empty() => t!("try-other-decides", name = name, outcome = outcome),
            Some(name) => t!("try-other-cannot-read", name = name, outcome = outcome),
            None => t!("try-none-applies", outcome = outcome),
        };
        view! { <p class="item"><Icon name="info" class="muted" /><span>{text}</span></p> }
    });
    let expected = RwSignal::new(overall.decision);
    let expect = Callback::new(move |outcome| expected.set(outcome));
    let suggestion = move |suggestion: findings::Suggestion| {
        let pieces = suggestion.phrase.pieces().into_iter().map(|piece| match piece.strong {
            true => view! { <b>{piece.text}</b> }.into_any(),
            false => piece.text.into_any(),
        });
        view! {
            <button
                type="button"
                class="item plain-button"
                title=t!("try-suggestion")
                on:click=move |_| checks.load_example(suggestion.request.clone())
            >
                <Icon name="bulb" class="link" /><span>{pieces.collect_view()}</span>
            </button>
        }
    };
    view! {
        <div class="card result">
            <div class="stack">
                <div class="row">{badge}<b>{title}</b></div>
                {reasons.map(|text| view! { <small class="reasons">{text}</small> })}
                {detail.map(|text| view! { <small>{text}</small> })}
                {causes.into_iter().map(|text| view! { <small>{text}</small> }).collect_view()}
            </div>
            {overruled}
            {refusals}
            {suggestions.into_iter().map(suggestion).collect_view()}
        </div>
        <div class="row save-test">
            <ExpectedOutcome
                label=t!("try-expect")
                value=Signal::derive(move || Some(expected.get()))
                on_change=expect
            />
            <button type="button" class="btn grow" on:click=move |_| save_as_test(draft, expected.get())>
                {t!("try-save")}
            </button>
        </div>
    }
    .into_any()
}

/// A heading that says what decided, and a line of detail.
fn explain(policy: &Policy, decision: Option<&Decision>) -> (String, Option<String>) {
    let Some(decision) = decision else { return (t!("try-abstains"), None) };
    let index = decision.rule_id.as_ref().and_then(|id| policy.rule_index(id));
    let message = decision.message.iter().map(|message| format!("“{message}”"));
    let outputs = decision.outputs.iter().map(|(name, value)| sentence::output(name, value).text());
    let given = written(Vec::from_iter(message.chain(outputs)).join(" · "));
    match (decision.fallback_reason, index) {
        (Some(Reason::NoRuleMatched), _) => (t!("try-no-rule"), given),
        (Some(_), _) => {
            let fields = Message::and(decision.fields.iter().map(|path| sentence::label(path, &policy.fields)));
            let detail = match index {
                Some(index) => t!("try-rule-needs", number = index + 1, fields = fields),
                None => t!("try-scope-needs", fields = fields),
            };
            (t!("try-unreadable"), Some(detail))
        }
        (None, Some(index)) => (sentence::rule_name(&policy.rules[index], index + 1).text(), given),
        // The result is from before the rule was removed, and is about to be replaced.
        (None, None) => (String::new(), given),
    }
}

/// The test keeps its time, so that it gives the same answer on any day.
fn save_as_test(draft: Draft, expect: Outcome) {
    let mut input = draft.trying.get_untracked().unwrap_or_default();
    let mut fields = untrack(|| request_fields(draft));
    if fields.len() > 1 {
        fields.retain(|field| field.path != ACTION_NAME);
    }
    let name = sentence::request(&input, &fields).capitalized().text();
    input.entry(NOW).or_insert_with(|| format!("{:.0}", Timestamp::now()).into());
    draft.apply(Edit::AddTests(vec![TestCase { name, input, expect }]));
    toast(t!("try-saved", outcome = expect.participle()));
}
