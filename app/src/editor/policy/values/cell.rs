//! A box for one result or one limit, which is read when it is left.

use leptos::prelude::*;
use messages::Message;
use model::grid::{Notation, Style};
use model::{Edit, ResultColumn, Rule, Then, sentence};

use crate::draft::Draft;

/// Text that `write` refuses stays in the box, with the cause under it.
pub fn cell(
    class: &'static str,
    label: Signal<String>,
    placeholder: String,
    text: Memo<String>,
    write: impl Fn(&str) -> Result<(), Message> + Send + 'static,
) -> AnyView {
    let fault = RwSignal::new(None::<Message>);
    Effect::watch(move || text.track(), move |(), _, _| fault.set(None), false);
    let change = move |event: web_sys::Event| {
        let written = write(&event_target_value(&event));
        if written.is_ok() {
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&text.get_untracked());
        }
        fault.set(written.err());
    };
    view! {
        <span class=format!("cell {class}")>
            <input
                autocomplete="off"
                placeholder=placeholder
                aria-label=label
                aria-invalid=move || fault.read().is_some().to_string()
                title=text
                prop:value=text
                on:change=change
            />
            {move || fault.get().map(|fault| view! { <small class="bad" role="alert">{sentence::full(fault).text()}</small> })}
        </span>
    }
    .into_any()
}

/// One row of a table, or its `otherwise`.
#[derive(Clone, Copy)]
pub struct Results {
    pub draft: Draft,
    pub table: StoredValue<String>,
    /// Without an id, it stands for `otherwise`.
    pub row: Signal<Rule>,
}

impl Results {
    pub fn otherwise(draft: Draft, table: StoredValue<String>) -> Self {
        let set = Memo::new(move |_| draft.policy(|policy| Some(policy.table(&table.read_value())?.otherwise.clone())));
        let row = Signal::derive(move || Rule { then: Then::from(set.get().unwrap_or_default()), ..Rule::default() });
        Self { draft, table, row }
    }

    pub fn text(self, column: Option<ResultColumn>) -> String {
        column.map(|column| column.text(&self.row.read().then, Style::Screen)).unwrap_or_default()
    }

    pub fn write(self, column: Option<ResultColumn>, text: &str) -> Result<(), Message> {
        let Some(column) = column else { return Ok(()) };
        let mut row = self.row.get_untracked();
        let needed = column.set(&mut row.then, text, &Notation::TYPED).map_err(|error| error.message())?;
        let edit = if row.id.is_empty() { Edit::SetOtherwise(Some(row.then)) } else { Edit::ReplaceRules(vec![row]) };
        let edit = Edit::InTable { table: self.table.get_value(), edit: Box::new(edit) };
        self.draft.apply(Edit::Many(vec![Edit::UseFields(needed), edit]));
        Ok(())
    }
}

pub fn result_columns(draft: Draft, table: StoredValue<String>) -> Memo<Vec<ResultColumn>> {
    Memo::new(move |_| {
        draft.policy(|policy| ResultColumn::of_table(policy, &table.read_value(), &draft.formula_fields.read()))
    })
}
