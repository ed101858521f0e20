//! A column's heading, and the form in which the column is corrected.

use leptos::prelude::*;
use messages::t;
use model::{Field, FieldType, Op, Outcome, sentence};
use tables::Correction;
use tables::import::{COLUMN_TESTS, PreviewColumn, Role};

use crate::components::{Bound, Icon, Popover, Select, TextBox};
use crate::transfer::import::Import;

#[component]
pub fn Heading(import: Import, columns: Memo<Vec<PreviewColumn>>, at: usize) -> impl IntoView {
    let column = Memo::new(move |_| columns.read().get(at).cloned());
    let open = RwSignal::new(false);
    let heading = Memo::new(move |_| column.get().map(|column| column.heading).unwrap_or_default());
    let title = Memo::new(move |_| column.get().map(|column| column.title.text()).unwrap_or_default());
    // Without an outcome column, the words of the first output give the outcomes.
    let has_words = Memo::new(move |_| {
        let first = |role| columns.read().iter().position(|column| column.role == role);
        first(Role::Outcome).or_else(|| first(Role::Output)) == Some(at)
    });
    let is_input = Memo::new(move |_| column.get().is_some_and(|column| column.field.is_some()));
    let form = move || {
        let role = Bound::new(
            move || column.get().map_or(Role::Ignore, |column| column.role),
            move |role| import.correct(Correction::Role(heading.get(), role)),
        );
        let roles = Role::ALL.map(|role| (role, role.label().text())).into();
        view! {
            <Popover
                anchor=format!("#file-column-{at}")
                label=t!("import-column", heading = title.get_untracked())
                class="form"
                on_close=move || open.set(false)
            >
                // Enter must not submit the dialog that the preview may stand in.
                <div class="stack" on:keydown=move |event| {
                    if event.key() == "Enter" && crate::browser::closest(&event, "input").is_some() {
                        event.prevent_default();
                        open.set(false);
                    }
                }>
                    <Select label=t!("import-column-role") value=role options=roles />
                    {move || is_input.get().then(|| condition_form(import, columns, column, heading))}
                    {move || has_words.get().then(|| outcome_words(import))}
                    <div class="buttons">
                        <button type="button" class="btn small" on:click=move |_| open.set(false)>{t!("button-done")}</button>
                    </div>
                </div>
            </Popover>
        }
    };
    view! {
        <div
            role="columnheader"
            class:open=move || column.get().is_some_and(|column| column.question.is_some())
            class:pinned=move || column.get().is_some_and(|column| column.role == Role::Outcome)
        >
            <button
                type="button"
                id=format!("file-column-{at}")
                aria-haspopup="dialog"
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.set(!open.get())
            >
                <span class="row"><b>{title}</b><Icon name="down" class="muted" /></span>
                <small>{move || column.get().map(|column| summary(&column))}</small>
            </button>
            {move || open.get().then(form)}
        </div>
    }
}

/// "Amount · Number · is at most".
fn summary(column: &PreviewColumn) -> String {
    let Some(field) = &column.field else { return column.role.label().text() };
    let name = if field.label() == column.heading { Role::Input.label() } else { sentence::field_label(field) };
    let parts = [name, field.kind.label()].into_iter().chain(column.test.map(|op| op.label(field.kind)));
    parts.map(String::from).collect::<Vec<_>>().join(" · ")
}

fn condition_form(
    import: Import,
    columns: Memo<Vec<PreviewColumn>>,
    column: Memo<Option<PreviewColumn>>,
    heading: Memo<String>,
) -> AnyView {
    let options = import.upload.options;
    let field = Memo::new(move |_| column.get().and_then(|column| column.field));
    let kind = Memo::new(move |_| field.get().map_or(FieldType::Text, |field| field.kind));
    let path = Memo::new(move |_| field.get().map(|field| field.path));
    // The columns that test this field, as a lower and an upper bound do.
    let joined = Memo::new(move |_| {
        let tests_it = |column: &PreviewColumn| column.field.as_ref().map(|field| &field.path) == path.read().as_ref();
        columns.get().into_iter().filter(tests_it).map(|column| column.heading).collect::<Vec<_>>()
    });
    let offered = Memo::new(move |_| {
        let others = columns.get().into_iter().filter(|column| column.heading != *heading.read());
        let mut offered = vec![(None, t!("import-new-field"))];
        for field in import.known.get().into_iter().chain(others.filter_map(|column| column.field)) {
            if offered.iter().all(|(path, _)| path.as_ref() != Some(&field.path)) {
                offered.push((Some(field.path.clone()), sentence::field_label(&field).text()));
            }
        }
        offered
    });
    let is_offered = move |path: &String| offered.read().iter().any(|(offered, _)| offered.as_ref() == Some(path));
    let chosen = Memo::new(move |_| path.get().filter(is_offered));
    let choose = move |path: Option<String>| {
        let mut options = options.write();
        let heading = heading.get();
        options.types.remove(&heading);
        options.labels.remove(&heading);
        // A heading that names a known field would take that field again.
        let own = || [heading.clone(), format!("{heading} 2")].into_iter().find(|path| !is_offered(path));
        let path = path.or_else(own).unwrap_or_default();
        options.paths.insert(heading, path);
    };
    // The boxes hold what is typed, so that a reading which arrives meanwhile does not overwrite it.
    let is_new = Memo::new(move |_| path.get().is_none_or(|path| Field::find(&import.known.read(), &path).is_none()));
    let names = move || {
        joined.track();
        let now = field.get_untracked().filter(|_| is_new.get())?;
        let label = RwSignal::new(now.label().to_owned());
        let path = RwSignal::new(now.path);
        let typed = move |shown: RwSignal<String>, is_path: bool| {
            let set = move |text: String| {
                let mut options = options.write();
                let said = if is_path { &mut options.paths } else { &mut options.labels };
                for heading in joined.get() {
                    match text.trim() {
                        "" if is_path && joined.read().len() > 1 => None,
                        "" => said.remove(&heading),
                        text => said.insert(heading, text.into()),
                    };
                }
                shown.set(text);
            };
            Bound::new(move || shown.get(), set)
        };
        Some(view! {
            <TextBox label=t!("import-field-name") value=typed(label, false) optional=true />
            <TextBox
                label=t!("import-field-path")
                value=typed(path, true)
                optional=true
                hint=t!("import-field-path-hint")
            />
        })
    };
    let types = FieldType::ALL.map(|kind| (kind, kind.label().text())).into();
    let typed = Bound::new(move || kind.get(), move |kind| import.correct(Correction::Type(heading.get(), kind)));
    let test = Bound::new(
        move || column.get().and_then(|column| column.test).unwrap_or(Op::Is),
        move |op| import.correct(Correction::Test(heading.get(), op)),
    );
    let tests = move || {
        let options = COLUMN_TESTS.iter().filter(|op| op.applies_to(kind.get()));
        let options = options.map(|&op| (op, op.label(kind.get()).text())).collect();
        view! { <Select label=t!("import-column-test") value=test options /> }
    };
    view! {
        {move || view! { <Select label=t!("import-field") value=Bound::new(move || chosen.get(), choose) options=offered.get() /> }}
        {names}
        <Select label=t!("import-field-type") value=typed options=types />
        {tests}
    }
    .into_any()
}

/// The outcome that each of the file's words stands for.
pub fn outcome_words(import: Import) -> AnyView {
    let words = Memo::new(move |_| import.preview(|preview| preview.outcomes.clone()));
    let word = move |word: String| {
        let read = word.clone();
        let written = word.clone();
        let value = Bound::new(
            move || words.read().iter().find(|(known, _)| *known == read).and_then(|(_, outcome)| *outcome),
            move |outcome: Option<Outcome>| {
                let outcomes = &mut import.upload.options.write().outcomes;
                outcomes.remove(&written);
                outcomes.extend(outcome.map(|outcome| (written.clone(), outcome)));
            },
        );
        let outcomes = Outcome::ALL.map(|outcome| (Some(outcome), outcome.label().text()));
        let options = [vec![(None, t!("import-not-chosen"))], outcomes.into()].concat();
        view! { <Select label=t!("import-word-means", word = word) value options /> }
    };
    let each = move || words.get().into_iter().map(|(word, _)| word);
    view! { <div class="pair"><For each key=String::clone children=word /></div> }.into_any()
}
