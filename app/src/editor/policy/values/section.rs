//! The heading and the list of the cards. A policy without values shows neither.

use leptos::prelude::*;
use messages::t;
use model::{Policy, ValueCard};

use super::formula::FormulaCard;
use super::lookup::LookupCard;
use super::scorecard::ScorecardCard;
use crate::canvas::{Target, ValueBlock};
use crate::components::{Icon, Menu, MenuItem};
use crate::draft::Draft;

/// A scorecard with more lines is edited as a table, which draws only the rows in view.
const MAX_LINES: usize = 150;

/// A formula's path follows its name, so its card is known by its place among the formulas.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Slot {
    Formula(usize),
    Scorecard(String),
    Lookup(String),
}

/// Whether the card of the table with this id has all its rows.
pub fn shows_lines(policy: &Policy, id: &str) -> bool {
    policy.table(id).is_some_and(|table| table.is_scorecard(&policy.fields) && table.rules.len() <= MAX_LINES)
}

#[component]
pub fn Values() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let cards = Memo::new(move |_| draft.policy(Policy::values));
    let slots = Memo::new(move |_| {
        let mut formulas = 0..;
        let slot = |card| match card {
            ValueCard::Formula(_) => Slot::Formula(formulas.next().unwrap_or_default()),
            ValueCard::Table(id) if draft.policy(|policy| shows_lines(policy, &id)) => Slot::Scorecard(id),
            ValueCard::Table(id) => Slot::Lookup(id),
        };
        Vec::from_iter(cards.get().into_iter().map(slot))
    });
    let card = move |slot| match slot {
        Slot::Formula(place) => {
            let path = Memo::new(move |old: Option<&String>| {
                let mut paths = cards.get().into_iter().filter_map(|card| match card {
                    ValueCard::Formula(path) => Some(path),
                    ValueCard::Table(_) => None,
                });
                paths.nth(place).or(old.cloned()).unwrap_or_default()
            });
            view! { <FormulaCard path /> }.into_any()
        }
        Slot::Scorecard(id) => view! { <ScorecardCard id /> }.into_any(),
        Slot::Lookup(id) => view! { <LookupCard id /> }.into_any(),
    };
    let blocks = move || {
        let item = |block: ValueBlock| {
            view! { <MenuItem icon=block.icon() label=block.label() on_choose=move || block.add(draft) /> }
        };
        untrack(|| ValueBlock::offered(draft)).into_iter().map(item).collect_view()
    };
    let has_values = Memo::new(move |_| !cards.read().is_empty());
    let section = move || {
        view! {
            <section class="value-cards" aria-label=t!("values-heading")>
                <div class="row rules-bar">
                    <h2>{t!("values-heading")}</h2>
                    <small class="grow">{t!("values-about")}</small>
                    <small hidden=move || draft.trying.read().is_none()>{t!("values-tried")}</small>
                    <span
                        class="drop-spot"
                        data-drop=Target::NewValue.write()
                        data-accepts="block"
                        data-stops="block"
                        data-say=t!("values-drop")
                    >
                        <Menu label=t!("values-add") text=t!("values-add")>{blocks()}</Menu>
                    </span>
                </div>
                <For each=move || slots.get() key=Slot::clone children=card />
            </section>
        }
    };
    view! {
        {move || has_values.get().then(section)}
        <p class="row add new-value" aria-hidden="true"><Icon name="fx" />{t!("values-drop")}</p>
    }
}
