//! Filling a lookup table from a file, with the same preview and questions as an import of rules.

use leptos::prelude::*;
use messages::t;

use super::import::{Destination, Import};
use super::importer::Importer;
use crate::components::{FormDialog, Task, toast};
use crate::draft::Draft;

#[component]
pub fn ImportRowsDialog(table: String, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let task = Task::default();
    let document = draft.now();
    let results = document.as_policy()?.table_fields(&table).map(|field| field.label().to_owned()).collect();
    let offered = untrack(|| draft.offered_fields());
    // To the file, a calculated field is a column like any other.
    let testable = offered.iter().filter(|field| field.table.as_ref() != Some(&table)).map(model::Field::as_given);
    let import = Import::new(testable.collect(), Destination::Table(results));
    let replace = move || {
        let document = draft.now();
        let Some(policy) = document.as_policy() else { return };
        match import.policy().and_then(|file| policy.import_rows(&table, &file, &offered)) {
            Ok(edit) => {
                draft.apply(edit);
                toast(t!("lookup-imported"));
                on_close.run(());
            }
            Err(cause) => task.fail(cause),
        }
    };
    Some(view! {
        <FormDialog title=t!("lookup-import-title") action=t!("lookup-import-apply") task on_submit=replace on_close wide=true>
            <p class="note">{t!("lookup-import-about")}</p>
            <Importer import />
        </FormDialog>
    })
}
