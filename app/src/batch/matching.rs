//! Where each field's value comes from: a column, or one value for every row.

use leptos::prelude::*;
use messages::{count, t};
use model::{Field, sentence};
use tables::batch::{BatchColumn, column_fields, holder};

use super::BatchState;
use crate::components::{Bound, Icon, Select, TextBox, type_icon};

#[component]
pub fn Matching(batch: BatchState) -> impl IntoView {
    let columns = Memo::new(move |_| batch.upload.preview(|preview| preview.columns.clone()));
    let is_timed = move || {
        batch
            .draft
            .policy(|policy| policy.reads(model::NOW) || policy.valid_from.is_some() || policy.valid_until.is_some())
    };
    let fields =
        move || column_fields(&batch.fields.read()).into_iter().chain(is_timed().then(|| Field::now().clone()));
    view! {
        <table class="matching">
            <caption><h2>{t!("batch-matching")}</h2></caption>
            <thead>
                <tr><th scope="col">{t!("batch-field")}</th><th scope="col">{t!("batch-column")}</th><th scope="col">{t!("batch-values")}</th></tr>
            </thead>
            <tbody>
                <For
                    each=fields
                    key=|field| (field.path.clone(), field.kind)
                    children=move |field| row(batch, columns, field)
                />
            </tbody>
        </table>
    }
}

fn row(batch: BatchState, columns: Memo<Vec<BatchColumn>>, field: Field) -> AnyView {
    let options = batch.upload.options;
    let path = StoredValue::new(field.path.clone());
    let label = match holder(&field, &batch.fields.read_untracked()) {
        Some(items) => {
            t!("item-field-label", field = sentence::field_label(&field), items = sentence::field_label(items))
        }
        None => sentence::field_label(&field).text(),
    };
    let gives = move |column: &&BatchColumn| column.fields.iter().any(|field| field.path == *path.read_value());
    let column = Memo::new(move |_| columns.read().iter().find(gives).cloned());
    let choose = move |heading: Option<String>| {
        options.write().match_field(&path.get_value(), heading.as_deref(), &columns.read_untracked());
    };
    let heading = Bound::new(move || column.get().map(|column| column.heading), choose);
    let offered = Memo::new(move |_| {
        let words = |column: &BatchColumn| format!("{}: {}…", column.title, column.samples.join(", "));
        let offered: Vec<_> =
            columns.read().iter().map(|column| (Some(column.heading.clone()), words(column))).collect();
        [vec![(None, t!("batch-no-column"))], offered].concat()
    });
    let constant = Bound::new(
        move || options.read().constants.get(&path.get_value()).cloned().unwrap_or_default(),
        move |text| _ = options.write().constants.insert(path.get_value(), text),
    );
    let readability = move || {
        column.get().map(|column| match column.unreadable.get(&path.get_value()).copied().unwrap_or(0) {
            0 => view! { <span class="row good"><Icon name="check" />{t!("batch-readable")}</span> }.into_any(),
            unreadable => view! { <span class="row warn"><Icon name="warn" />{t!("batch-unreadable", cells = count(unreadable))}</span> }
                .into_any(),
        })
    };
    let column_label = t!("batch-column-for", label = &label);
    let value_label = t!("batch-constant-for", label = &label);
    let placeholder = if field.path == model::NOW { t!("batch-constant-time") } else { t!("batch-constant") };
    view! {
        <tr>
            <th scope="row"><span class="row"><Icon name=type_icon(field.kind) class="muted" />{label}</span></th>
            <td>{move || view! { <Select label=column_label.clone() value=heading options=offered.get() /> }}</td>
            <td>
                {readability}
                <div hidden=move || column.read().is_some()>
                    <TextBox label=value_label value=constant placeholder optional=true />
                </div>
            </td>
        </tr>
    }
    .into_any()
}
