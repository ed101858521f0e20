//! One rule as a card.

use analysis::Severity;
use leptos::prelude::*;
use model::{Edit, Part, Rule};

use super::RuleList;
use super::outcomes::{ThenButton, then_details};
use crate::canvas::{ConditionLine, Drag, Target};
use crate::components::{Icon, Menu, MenuItem, hit_count};
use crate::editor::findings::Remarks;
use crate::editor::{Checks, Draft, written};

#[component]
pub fn RuleCard(id: String) -> impl IntoView {
    let (draft, checks, list) = (expect_context::<Draft>(), expect_context::<Checks>(), expect_context::<RuleList>());
    let (rule, index) = list.rule(id.clone());
    let number = move || index.get().saturating_add(1);
    let name = Signal::derive(move || format!("rule {}", number()));
    let part = Part::Rule(id.clone());
    let base = draft.base.read_value().as_ref().and_then(|base| {
        let base = base.as_policy()?;
        Some(base.rule_index(&id).map(|index| base.rules[index].clone()))
    });
    let hits = base.iter().flatten().next().map(|_| hit_count(Some(id.clone())));
    let change = move || match base.as_ref()? {
        None => Some("New"),
        Some(old) => (*old != rule.get()).then_some("Edited"),
    };
    let (id, own) = (StoredValue::new(id), StoredValue::new(part.clone()));
    let decides = Memo::new(move |_| checks.is_decided_by(&id.read_value()));
    let has_error = move || checks.findings_on(&own.read_value()).iter().any(|found| found.severity == Severity::Error);
    let rename = move |event| {
        let renamed = Rule { name: written(event_target_value(&event)), ..(*rule.get_untracked()).clone() };
        draft.apply_in(Edit::ReplaceRules(vec![renamed]), Some(format!("name {}", id.read_value())));
    };
    let target = Target::Card(part.clone()).write();
    view! {
        <article
            class="card rule"
            class:decides=decides
            class:invalid=has_error
            class:selected=move || list.is_selected(&id.read_value())
            aria-label=move || format!("Rule {}", number())
            data-drop=target
            data-accepts="block condition outcome rule"
            data-stops="rule"
            data-say=move || format!("Before rule {}", number())
        >
            <header class="row">
                <RuleHandles id=id.get_value() name=name />
                <span class="num">{number}</span>
                <input
                    class="name"
                    placeholder="Name this rule"
                    aria-label=move || format!("Name of {}", name.get())
                    prop:value=move || rule.read().name.clone().unwrap_or_default()
                    on:input=rename
                />
                {move || change().map(|change| view! { <span class="badge accent">{change}</span> })}
                <span class="badge accent" hidden=move || !decides.get()>"Decides the request you are trying"</span>
                {hits}
                <span class="end"><RuleMenu id=id.get_value() name=name /></span>
            </header>
            <div class="sentence">
                <ConditionLine part=part.clone() name=name lead="When" />
                <span class="row">"then"<ThenButton part=part.clone() name=name /></span>
            </div>
            {move || then_details(&rule.read().then, rule.read().description.as_deref())}
            <Remarks part=part />
        </article>
    }
}

/// The grip by which a rule is moved, and the tick that selects it.
#[component]
pub fn RuleHandles(id: String, name: Signal<String>) -> impl IntoView {
    let (list, drag, id) = (expect_context::<RuleList>(), expect_context::<Drag>(), StoredValue::new(id));
    let cargo = move || list.cargo(list.with_selection(&id.read_value()));
    view! {
        <button
            type="button"
            class="grip"
            aria-label=move || format!("Move {}", name.get())
            on:pointerdown=move |event| drag.press(&event, cargo())
            on:click=move |_| drag.pick_up(cargo())
        >
            <Icon name="grip" />
        </button>
        <input
            type="checkbox"
            aria-label=move || format!("Select {}", name.get())
            prop:checked=move || list.is_selected(&id.read_value())
            on:click=move |event| list.tick(&id.read_value(), event_target_checked(&event), event.shift_key())
        />
    }
}

#[component]
fn RuleMenu(id: String, name: Signal<String>) -> impl IntoView {
    let (list, id) = (expect_context::<RuleList>(), StoredValue::new(id));
    let this = move || vec![id.get_value()];
    let near = move |by| list.neighbour(&id.read_value(), by);
    view! {
        <Menu label=Signal::derive(move || format!("Options for {}", name.get()))>
            <MenuItem
                icon="up"
                label="Move up"
                disabled=near(-1).is_none()
                on_choose=move || list.shift(this(), near(-1))
            />
            <MenuItem
                icon="lower"
                label="Move down"
                disabled=near(1).is_none()
                on_choose=move || list.shift(this(), near(2))
            />
            <MenuItem icon="plus" label="Add a rule above" on_choose=move || _ = list.add(Some(id.get_value())) />
            <MenuItem icon="plus" label="Duplicate" on_choose=move || list.duplicate(&this()) />
            <MenuItem icon="copy" label="Copy" on_choose=move || list.copy(&this()) />
            <MenuItem icon="trash" label="Delete" on_choose=move || list.remove(this()) />
        </Menu>
    }
}
