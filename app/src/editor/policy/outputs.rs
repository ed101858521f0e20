//! The rows in which an outcome's outputs are edited.

use std::collections::BTreeMap;

use leptos::prelude::*;
use messages::t;
use model::grid::{Notation, output};
use model::{Field, Term};
use serde_json::{Map, Value};

use crate::canvas::FormulaInput;
use crate::components::{Icon, keyed_view};

/// The `outputs` and the `formulas` of an outcome. No name is in both.
#[derive(Clone, Default)]
pub struct OutputSet {
    pub constants: Map<String, Value>,
    pub formulas: BTreeMap<String, Term>,
}

/// It keeps both kinds of value, so that switching back loses nothing.
#[derive(Clone, Default)]
struct Output {
    name: String,
    constant: Value,
    formula: Term,
    is_calculated: bool,
    /// A removed row stays, so that the rows below keep their places.
    is_removed: bool,
}

impl Output {
    fn blank() -> Self {
        Self { constant: "".into(), ..Self::default() }
    }
}

impl OutputSet {
    fn rows(self) -> Vec<Output> {
        let constants = self.constants.into_iter().map(|(name, constant)| Output { name, constant, ..Output::blank() });
        let formulas = self.formulas.into_iter();
        let formulas = formulas.map(|(name, formula)| Output { name, formula, is_calculated: true, ..Output::blank() });
        constants.chain(formulas).collect()
    }

    fn of(rows: Vec<Output>) -> Self {
        let named = rows.into_iter().filter(|row| !row.is_removed && !row.name.is_empty());
        let mut set = Self::default();
        for (name, row) in BTreeMap::from_iter(named.map(|row| (row.name.clone(), row))) {
            match row.is_calculated {
                true => _ = set.formulas.insert(name, row.formula),
                false => _ = set.constants.insert(name, row.constant),
            }
        }
        set
    }
}

/// Names and values. An output keeps its type until its value is retyped; then a plain number or yes/no is taken as
/// that, and anything else, or anything in quotes, as text. `on_change` also gets the fields that a formula needs.
#[component]
pub fn Outputs(initial: OutputSet, on_change: Callback<(OutputSet, Vec<Field>)>) -> impl IntoView {
    let rows = RwSignal::new(initial.rows());
    let report = Callback::new(move |needed| on_change.run((OutputSet::of(rows.get_untracked()), needed)));
    let present = move || Vec::from_iter((0..rows.read().len()).filter(|&index| !rows.read()[index].is_removed));
    view! {
        <For each=present key=|index| *index children=move |index| output_row(rows, index, report) />
        <button type="button" class="link row" on:click=move |_| rows.write().push(Output::blank())>
            <Icon name="plus" />{t!("then-add-output")}
        </button>
    }
}

fn output_row(rows: RwSignal<Vec<Output>>, index: usize, report: Callback<Vec<Field>>) -> AnyView {
    let edit = move |edit: &dyn Fn(&mut Output)| {
        edit(&mut rows.write()[index]);
        report.run(Vec::new());
    };
    let is_calculated = Memo::new(move |_| rows.read()[index].is_calculated);
    let value = move |is_calculated| {
        if is_calculated {
            let term = Signal::derive(move || rows.read()[index].formula.clone());
            let on_change = Callback::new(move |(formula, needed)| {
                rows.write()[index].formula = formula;
                report.run(needed);
            });
            return view! { <FormulaInput label=t!("then-output-formula") term on_change /> }.into_any();
        }
        let constant = rows.read()[index].constant.clone();
        view! {
            <input
                class="input"
                aria-label=t!("then-output-value")
                placeholder=t!("value-one")
                value=if constant == "" { String::new() } else { output::write(&constant) }
                on:input=move |event| edit(&|row| row.constant = output_value(&event_target_value(&event)))
            />
        }
        .into_any()
    };
    let name = rows.read_untracked()[index].name.clone();
    view! {
        <div class="output-row" class:calculated=is_calculated>
            <input
                class="input"
                aria-label=t!("then-output-name")
                placeholder=t!("new-name")
                value=name
                on:input=move |event| edit(&|row| row.name = event_target_value(&event).trim().into())
            />
            <div class="output-value">{keyed_view(move || Some(is_calculated.get()), value)}</div>
            <button
                type="button"
                class="btn quiet small"
                title=t!("then-calculate-output")
                aria-label=t!("then-calculate-output")
                aria-pressed=move || is_calculated.get().to_string()
                on:click=move |_| edit(&|row| row.is_calculated = !row.is_calculated)
            >
                <Icon name="fx" />
            </button>
            <button
                type="button"
                class="btn quiet small"
                aria-label=t!("then-remove-output")
                on:click=move |_| edit(&|row| row.is_removed = true)
            >
                <Icon name="x" />
            </button>
        </div>
    }
    .into_any()
}

fn output_value(text: &str) -> Value {
    output::read(text, &Notation::TYPED).ok().flatten().unwrap_or_else(|| text.trim().into())
}
