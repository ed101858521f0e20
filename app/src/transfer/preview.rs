//! The file's table as it was understood. Each column is corrected in its heading.

use leptos::prelude::*;
use model::{FieldType, sentence};
use tables::import::{PreviewCell, PreviewColumn, PreviewRow, Role};

use super::importer::Import;
use crate::components::{Bound, Icon, OutcomeBadge, Select};

#[component]
pub fn PreviewTable(import: Import) -> impl IntoView {
    let upload = import.upload;
    let columns = Memo::new(move |_| upload.preview(|preview| preview.columns.clone()));
    let headings = move || columns.get().into_iter().map(|column| column.heading).enumerate();
    let has_outcomes = Memo::new(move |_| columns.read().iter().any(|column| column.role == Role::Outcome));
    let rows = move || {
        let rows = upload.preview(|preview| preview.rows.clone());
        rows.into_iter().map(|found| row(found, &columns.read(), has_outcomes.get())).collect_view()
    };
    let more = move || {
        let (shown, all) = upload.preview(|preview| (preview.rows.len(), preview.rule_count));
        (shown < all)
            .then(|| view! { <small>{format!("The first rows of {} are shown.", sentence::count(all))}</small> })
    };
    view! {
        <div class="card file-table" tabindex="0" role="region" aria-label="Preview">
            <table>
                <thead>
                    <tr>
                        <th scope="col">"Row"</th>
                        <For
                            each=headings
                            key=Clone::clone
                            children=move |(at, name)| heading(import, columns, at, name)
                        />
                        <th scope="col" hidden=has_outcomes>"Outcome"</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {more}
    }
}

fn heading(import: Import, columns: Memo<Vec<PreviewColumn>>, at: usize, name: String) -> AnyView {
    let (options, heading) = (import.upload.options, StoredValue::new(name.clone()));
    let field = Memo::new(move |_| columns.read().get(at).and_then(|column| column.field.clone()));
    let role = Bound::new(
        move || columns.read().get(at).map_or(Role::Ignore, |column| column.role),
        move |role| {
            let columns = columns.read_untracked();
            let has_outcomes = columns.iter().any(|column| column.role == Role::Outcome);
            let worded = if has_outcomes { Role::Outcome } else { Role::Output };
            let mut options = options.write();
            // The words that were mapped may no longer be those that give the outcomes.
            if role == Role::Outcome || columns.get(at).is_some_and(|column| column.role == worded) {
                options.outcomes.clear();
            }
            options.roles.insert(heading.get_value(), role);
        },
    );
    let kind = Bound::new(
        move || field.get().map_or(FieldType::Text, |field| field.kind),
        move |kind| _ = options.write().types.insert(heading.get_value(), kind),
    );
    let path = Bound::new(
        move || field.get().map(|field| field.path).unwrap_or_default(),
        move |path| {
            let mut options = options.write();
            options.types.remove(&heading.get_value());
            options.paths.insert(heading.get_value(), path);
        },
    );
    let fields = move || {
        let (known, name) = (import.known.get(), heading.get_value());
        let own = known.iter().all(|field| field.path != name).then(|| (name.clone(), "A new field".to_owned()));
        let options =
            own.into_iter().chain(known.iter().map(|field| (field.path.clone(), field.label().into()))).collect();
        view! { <Select label=format!("Field of {name}") value=path options /> }
    };
    let roles = Role::ALL.map(|role| (role, role.label().to_owned())).into();
    let kinds = FieldType::ALL.map(|kind| (kind, kind.label().to_owned())).into();
    view! {
        <th scope="col">
            <b class="clip" title=name.clone()>{name.clone()}</b>
            <Select label=format!("Role of {name}") value=role options=roles />
            <div hidden=move || field.read().is_none()>
                {fields}
                <Select label=format!("Type of {name}") value=kind options=kinds />
            </div>
        </th>
    }
    .into_any()
}

fn row(row: PreviewRow, columns: &[PreviewColumn], has_outcomes: bool) -> AnyView {
    let badge = || row.outcome.map(|outcome| view! { <OutcomeBadge outcome /> });
    let cell = |(cell, column): (&PreviewCell, &PreviewColumn)| {
        let text = cell.text.clone();
        let content = match (&cell.meaning, column.role) {
            _ if cell.unread => {
                let text = Some(text).filter(|text| !text.is_empty()).unwrap_or("empty".into());
                view! {
                    <span class="row unread">
                        <Icon name="warn" />{text}<span class="unseen">", not read"</span>
                    </span>
                }
                .into_any()
            }
            (_, Role::Outcome) if row.outcome.is_some() => badge().into_any(),
            (Some(meaning), _) => view! { <span title=text>{meaning.clone()}</span> }.into_any(),
            (None, Role::Input) if text.is_empty() => view! { <span class="muted">"any"</span> }.into_any(),
            (None, _) => text.into_any(),
        };
        view! { <td class:left-out=column.role == Role::Ignore>{content}</td> }
    };
    let number = if row.number == 0 { "Otherwise".into() } else { sentence::count(row.number) };
    view! {
        <tr>
            <th scope="row">{number}</th>
            {row.cells.iter().zip(columns).map(cell).collect_view()}
            {(!has_outcomes).then(|| view! { <td>{badge()}</td> })}
        </tr>
    }
    .into_any()
}
