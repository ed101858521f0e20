//! Adding fields to the catalog from an editor, and editing the draft's own copy of one.

use std::num::NonZeroU32;

use leptos::prelude::*;
use messages::{Message, msg, t};
use model::grid::spelling::narrow;
use model::{Edit, Field, FieldEntry, FieldType, Order, TableMatch, Take, sentence};

use crate::components::{
    FieldDialog, FieldForm, FormDialog, Icon, SampleDialog, Select, Task, TextBox, keyed_view, toast,
};
use crate::draft::{Draft, Popup};

/// The buttons that add fields to the catalog, and so to the palette.
#[component]
pub fn AddFields() -> impl IntoView {
    let draft = expect_context::<Draft>();
    view! {
        <div class="row">
            <button type="button" class="btn small" on:click=move |_| draft.open(Popup::NewField)>
                <Icon name="plus" />{t!("palette-add-field")}
            </button>
            <button type="button" class="btn small grow" on:click=move |_| draft.open(Popup::FieldsFromSample)>
                {t!("palette-from-sample")}
            </button>
        </div>
    }
}

/// Draws the open popup, if it adds fields. It is outside the palette, which may be hidden.
#[component]
pub fn AddFieldDialogs() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let on_close = Callback::new(move |()| draft.close());
    let on_saved = Callback::new(move |catalog| {
        draft.catalog.set(catalog);
        draft.close();
        toast(t!("palette-field-added"));
    });
    let dialog = move |popup| match popup {
        Popup::NewField => view! { <FieldDialog catalog=draft.catalog.get() on_saved on_close /> }.into_any(),
        Popup::FieldsFromSample => view! { <SampleDialog catalog=draft.catalog.get() on_saved on_close /> }.into_any(),
        _ => ().into_any(),
    };
    keyed_view(move || draft.popup.get(), dialog)
}

#[component]
pub fn OwnFieldDialog(path: String) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let task = Task::default();
    let document = draft.now();
    let start = Field::find(document.fields(), &path)?.clone();
    let entry = RwSignal::new(FieldEntry::from(&start));
    let table = document.definitions().table_of(&start).filter(|table| table.mode == TableMatch::All);
    let combining = table.map(|table| Combining::new(&start, &table.id, document.fields()));
    let save = move || {
        let field = entry.read_untracked().field();
        match field.and_then(|field| combining.map_or(Ok(field.clone()), |combining| combining.set_in(field))) {
            Ok(field) => {
                draft.apply(Edit::PutField(field));
                draft.close();
            }
            Err(cause) => task.fail(cause),
        }
    };
    let (title, note) = match start.is_calculated() {
        true => (t!("value-settings-title", value = sentence::field_label(&start)), None),
        false => (t!("data-edit-field"), Some(view! { <p class="note">{t!("data-own-copy")}</p> })),
    };
    let kind = Memo::new(move |_| entry.read().kind.family());
    Some(view! {
        <FormDialog title action=t!("data-save-field") task on_submit=save on_close=move || draft.close()>
            {note}
            {move || combining.map(|combining| combining.form(kind.get()))}
            <FieldForm entry fixed_path=true />
        </FormDialog>
    })
}

/// How a field combines the rows of a table in which all that apply count.
#[derive(Clone, Copy)]
struct Combining {
    take: RwSignal<Take>,
    order: RwSignal<Option<Order>>,
    at_most: RwSignal<String>,
    /// The table's numbers, by which a list can be ordered.
    scores: StoredValue<Vec<Field>>,
}

impl Combining {
    fn new(field: &Field, table: &str, fields: &[Field]) -> Self {
        let is_score = |other: &&Field| {
            other.table.as_deref() == Some(table)
                && other.kind.family() == FieldType::Number
                && other.path != field.path
        };
        Self {
            take: RwSignal::new(field.take.unwrap_or(Take::Sum)),
            order: RwSignal::new(field.order.clone()),
            at_most: RwSignal::new(field.at_most.map(|most| most.to_string()).unwrap_or_default()),
            scores: StoredValue::new(fields.iter().filter(is_score).cloned().collect()),
        }
    }

    fn set_in(self, field: Field) -> Result<Field, Message> {
        if field.kind != FieldType::List {
            let take = Some(self.take.get_untracked()).filter(|take| *take != Take::Sum || field.take.is_some());
            return Ok(Field { take, order: None, at_most: None, ..field });
        }
        let at_most = match narrow(self.at_most.read_untracked().trim()).as_str() {
            "" => None,
            text => Some(text.parse::<NonZeroU32>().map_err(|_| msg!("reasons-bad-limit"))?.get()),
        };
        Ok(Field { take: None, order: self.order.get_untracked(), at_most, ..field })
    }

    fn form(self, kind: FieldType) -> AnyView {
        if kind != FieldType::List {
            let options = Vec::from(Take::IN_TABLES.map(|take| (take, t!("value-take-option", take = take.name()))));
            return view! { <Select label=t!("value-take") value=self.take options /> }.into_any();
        }
        let by = |score: Field| {
            [false, true].map(|lowest_first| {
                let words =
                    t!("reasons-by", lowest_first = lowest_first.to_string(), score = sentence::field_label(&score));
                (Some(Order { by: score.path.clone(), lowest_first }), words)
            })
        };
        let options = self.scores.get_value().into_iter().flat_map(by).chain([(None, t!("reasons-by-line"))]).collect();
        view! {
            <div class="pair">
                <Select label=t!("reasons-order") value=self.order options hint=t!("reasons-order-hint") />
                <TextBox label=t!("reasons-limit") value=self.at_most optional=true hint=t!("reasons-limit-hint") />
            </div>
        }
        .into_any()
    }
}
