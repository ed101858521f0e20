//! What a rule or `otherwise` decides: the outcome blocks, and the editor of outcome, message and outputs.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use messages::t;
use model::{Edit, Field, Lists, Outcome, Part, Policy, Rule, Then, sentence};

use super::message::MessageInput;
use super::outputs::{OutputSet, Outputs};
use crate::browser;
use crate::canvas::{Block, DragItem, PaletteSection, Target};
use crate::components::{Form, Icon, OutcomeBadge, Popover, keyed_view, outcome_style};
use crate::draft::{Draft, Popup, written};

/// `None` where `otherwise` abstains.
fn then_of(policy: &Policy, part: &Part) -> Option<Then> {
    match part {
        Part::Rule(id) => Some(policy.rules[policy.rule_index(id)?].then.clone()),
        _ => policy.otherwise.clone(),
    }
}

/// The edit that changes the `then` of `part`.
fn then_edit(draft: Draft, part: &Part, change: impl FnOnce(&mut Then)) -> Edit {
    let document = draft.now();
    let policy = document.as_policy();
    let mut then = policy.and_then(|policy| then_of(policy, part)).unwrap_or_default();
    change(&mut then);
    let Part::Rule(id) = part else { return Edit::SetOtherwise(Some(then)) };
    let rule = policy.and_then(|policy| Some(Rule { then, ..(*policy.rules[policy.rule_index(id)?]).clone() }));
    Edit::ReplaceRules(rule.into_iter().collect())
}

/// The sub-agent to which `then` delegates.
fn delegate_target(then: &Then) -> Option<&str> {
    then.outputs.get(Then::TARGET)?.as_str()
}

fn lacks_delegate(then: &Then) -> bool {
    let is_named = then.outputs.contains_key(Then::TARGET) || then.formulas.contains_key(Then::TARGET);
    then.outcome == Some(Outcome::DelegateToSubAgent) && !is_named
}

pub fn outcome_section(draft: Draft) -> PaletteSection {
    let block = |outcome: Outcome| {
        let on_drop = Arc::new(move |target: &str, _| drop_outcome(draft, outcome, Target::read(target)));
        let (tone, icon) = outcome_style(outcome);
        let item = DragItem { kind: "outcome", icon, label: outcome.label().text(), on_drop };
        Block { item, keywords: String::new(), tone: Some(tone) }
    };
    PaletteSection { title: t!("palette-outcomes"), blocks: Outcome::ALL.map(block).into(), pinned: true }
}

/// Sets the outcome of a card, or adds a rule with it. For "Delegate" it goes on to ask to whom.
fn drop_outcome(draft: Draft, outcome: Outcome, target: Option<Target>) {
    let part = if let Some(Target::Card(part)) = target {
        draft.apply(then_edit(draft, &part, |then| then.outcome = Some(outcome)));
        part
    } else {
        let id = draft.next_rule_id();
        let rules = vec![Rule { id: id.clone(), then: outcome.into(), ..Rule::default() }];
        draft.apply(Edit::InsertRules { rules, before: None, fields: Vec::new(), lists: Lists::new() });
        Part::Rule(id)
    };
    draft.show(&part);
    let then = draft.now().as_policy().and_then(|policy| then_of(policy, &part));
    if then.as_ref().is_some_and(lacks_delegate) {
        draft.open(Popup::Then(part));
    } else {
        browser::focus_soon(outcome_selector(part));
    }
}

/// Finds the outcome's button on a card. The table has no such button, so there it finds the row's grip.
fn outcome_selector(part: Part) -> String {
    let row = Target::Card(part.clone()).selector();
    format!("{}, [role=row]{row} button.grip", Popup::Then(part).selector())
}

#[component]
pub fn ThenButton(part: Part, #[prop(into)] name: Signal<String>) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let popup = Popup::Then(part.clone());
    let target = Target::Card(part.clone()).write();
    let outcome = Memo::new(move |_| draft.policy(|policy| then_of(policy, &part)).map(|then| then.outcome));
    let face = move || match outcome.get() {
        Some(Some(outcome)) => view! { <OutcomeBadge outcome=outcome /> }.into_any(),
        Some(None) => view! { <span class="outcome empty"><Icon name="plus" />{t!("then-outcome")}</span> }.into_any(),
        None => view! { <span class="outcome"><Icon name="right" />{t!("then-abstain")}</span> }.into_any(),
    };
    let label = move || {
        let outcome = match outcome.get() {
            Some(Some(outcome)) => outcome.label().text(),
            Some(None) => t!("then-outcome"),
            None => t!("then-abstain"),
        };
        t!("then-of-card", outcome = outcome, card = name.get())
    };
    view! {
        <button
            type="button"
            class="then-button"
            data-anchor=popup.anchor()
            data-drop=target
            data-accepts="outcome"
            data-stops="outcome"
            data-say=move || t!("then-drop", card = name.get())
            aria-label=label
            aria-haspopup="dialog"
            on:click=move |_| draft.toggle(popup.clone())
        >
            {face}
        </button>
    }
}

/// The sub-agent, the message, the outputs and the description, in small print.
pub fn then_details(draft: Draft, part: Part, then: &Then, description: Option<&str>) -> Option<AnyView> {
    let target = delegate_target(then).filter(|_| then.outcome == Some(Outcome::DelegateToSubAgent));
    let outputs = then.outputs.iter().filter(|(name, _)| target.is_none() || *name != Then::TARGET);
    let mut details = Vec::from_iter(target.map(|target| t!("then-delegates-to", target = target)));
    details.extend(then.message.iter().map(|message| t!("then-says", message = message)));
    details.extend(outputs.map(|(name, value)| sentence::output(name, value).text()));
    details.extend(then.formulas.iter().map(|(name, term)| {
        t!("then-calculated-output", name = name, formula = sentence::term(term, &draft.fields.read()))
    }));
    details.extend(description.map(String::from));
    let ask = lacks_delegate(then).then(|| {
        let open = move |_| draft.open(Popup::Then(part.clone()));
        view! { <button type="button" class="link" on:click=open>{t!("then-ask-delegate")}</button> }
    });
    (ask.is_some() || !details.is_empty())
        .then(|| view! { <small class="details">{ask}{details.join(" · ")}</small> }.into_any())
}

#[component]
pub fn ThenEditor() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let open = move || match draft.popup.get()? {
        Popup::Then(part) => Some(part),
        _ => None,
    };
    keyed_view(open, move |part| {
        let anchor = outcome_selector(part.clone());
        let close = move || draft.close();
        view! {
            <Popover anchor=anchor label=t!("then-outcome") class="form" on_close=close on_cancel=draft.canceller()>
                <ThenForm part=part />
            </Popover>
        }
        .into_any()
    })
}

#[component]
fn ThenForm(part: Part) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let may_abstain = part == Part::Otherwise;
    let part = StoredValue::new(part);
    let then = Memo::new(move |_| draft.policy(|policy| then_of(policy, &part.read_value())));
    let change = move |change: &dyn Fn(&mut Then)| draft.type_in(then_edit(draft, &part.read_value(), change));
    let target_box = NodeRef::<html::Input>::new();
    let choice = move |outcome: Outcome| {
        let chosen = move || then.read().as_ref().and_then(|then| then.outcome) == Some(outcome);
        // The arrow keys click too, and must be free to pass on to the next choice.
        let ask_whom = move |click: web_sys::MouseEvent| {
            if outcome == Outcome::DelegateToSubAgent && click.detail() > 0 {
                request_animation_frame(move || {
                    _ = target_box.try_get_untracked().flatten().map(|input| input.focus())
                });
            }
        };
        view! {
            <label class="row" on:click=ask_whom>
                <input
                    type="radio"
                    name="outcome"
                    prop:checked=chosen
                    on:change=move |_| change(&|then| then.outcome = Some(outcome))
                />
                <OutcomeBadge outcome=outcome />
            </label>
        }
    };
    let mut initial = then.get_untracked().unwrap_or_default();
    // A target has a box of its own, so it is not among the rows of the other outputs.
    let named = delegate_target(&initial).map(String::from);
    let starts_with_target = lacks_delegate(&initial);
    initial.outputs.retain(|name, _| named.is_none() || name != Then::TARGET);
    let target = RwSignal::new(named.clone());
    let others = StoredValue::new(OutputSet { constants: initial.outputs, formulas: initial.formulas });
    let write_outputs = move |needed: Vec<Field>| {
        let OutputSet { constants, formulas } = others.get_value();
        let target = target.get_untracked().filter(|_| !formulas.contains_key(Then::TARGET));
        let outputs = constants.into_iter().chain(target.map(|name| (Then::TARGET.into(), name.into()))).collect();
        let edit = then_edit(draft, &part.read_value(), |then| (then.outputs, then.formulas) = (outputs, formulas));
        draft.type_in(Edit::Many(vec![Edit::UseFields(needed), edit]));
    };
    let retarget = move |event| {
        target.set(written(event_target_value(&event).trim().into()));
        write_outputs(Vec::new());
    };
    let had_target = named.is_some();
    let message_text = initial.message;
    let delegates = move || then.read().as_ref().and_then(|then| then.outcome) == Some(Outcome::DelegateToSubAgent);
    let fields = untrack(|| draft.offered_fields());
    let message = Callback::new(move |text: String| {
        let fields = untrack(|| draft.offered_fields());
        let mut needed = Vec::new();
        let edit = then_edit(draft, &part.read_value(), |then| needed = then.type_message(&text, &fields));
        draft.type_in(Edit::Many(vec![Edit::UseFields(needed), edit]));
    });
    let outputs = Callback::new(move |(outputs, needed)| {
        others.set_value(outputs);
        write_outputs(needed);
    });
    view! {
        <Form on_submit=move || draft.close()>
            <fieldset class="pair" aria-label=t!("then-outcome")>{Outcome::ALL.map(choice)}</fieldset>
            <label class="row" hidden=!may_abstain>
                <input
                    type="radio"
                    name="outcome"
                    disabled=!may_abstain
                    prop:checked=move || then.read().is_none()
                    on:change=move |_| draft.type_in(Edit::SetOtherwise(None))
                />
                {t!("then-abstain")}
            </label>
            <fieldset class="stack" disabled=move || then.read().is_none()>
                <label class="labelled" hidden=move || !(had_target || delegates() || target.read().is_some())>
                    {t!("then-delegate-to")}
                    <input
                        node_ref=target_box
                        class="input"
                        placeholder="hr-agent"
                        data-focus=starts_with_target
                        value=named
                        on:input=retarget
                    />
                    <small>{t!("then-delegate-hint")}</small>
                </label>
                <MessageInput initial=message_text fields on_change=message />
                <Outputs initial=others.get_value() on_change=outputs />
            </fieldset>
            <div class="buttons"><button class="btn primary small">{t!("button-done")}</button></div>
        </Form>
    }
}
