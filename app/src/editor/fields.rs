//! The editor's doors to the catalog, and to the draft's own copy of a field.

use leptos::prelude::*;
use model::{Edit, Field, FieldEntry};

use super::Draft;
use crate::components::{FieldDialog, FieldForm, FormDialog, Icon, SampleDialog, Task, toast};

#[derive(Clone, Copy)]
enum Way {
    Form,
    Sample,
}

/// Adds fields to the catalog, and so to the palette.
#[component]
pub fn AddFields() -> impl IntoView {
    let (draft, open) = (expect_context::<Draft>(), RwSignal::new(None));
    let on_close = Callback::new(move |()| open.set(None));
    let on_saved = Callback::new(move |catalog| {
        draft.catalog.set(catalog);
        open.set(None);
        toast("Added to the palette.");
    });
    let dialog = move || {
        let catalog = draft.catalog.get_untracked();
        open.get().map(|way| match way {
            Way::Form => view! { <FieldDialog catalog on_saved on_close /> }.into_any(),
            Way::Sample => view! { <SampleDialog catalog on_saved on_close /> }.into_any(),
        })
    };
    view! {
        <div class="row">
            <button type="button" class="btn small" on:click=move |_| open.set(Some(Way::Form))>
                <Icon name="plus" />"Field"
            </button>
            <button type="button" class="btn small grow" on:click=move |_| open.set(Some(Way::Sample))>
                "From a sample"
            </button>
        </div>
        {dialog}
    }
}

#[component]
pub fn OwnFieldDialog(path: String) -> impl IntoView {
    let (draft, task) = (expect_context::<Draft>(), Task::default());
    let entry = RwSignal::new(Field::find(draft.now().fields(), &path).map(FieldEntry::from).unwrap_or_default());
    let save = move || match entry.read_untracked().field() {
        Ok(field) => {
            draft.apply(Edit::PutField(field));
            draft.close();
        }
        Err(cause) => task.fail(cause),
    };
    view! {
        <FormDialog title="Edit the field" action="Save field" task on_submit=save on_close=move || draft.close()>
            <p class="note">"This is the draft’s own copy. The catalog and other policies stay as they are."</p>
            <FieldForm entry fixed_path=true />
        </FormDialog>
    }
}
