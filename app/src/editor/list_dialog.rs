//! The editor of a named list.

use jobs::ReadList;
use leptos::prelude::*;
use model::{Condition, Edit, FieldType, Operand, Spot, Test, sentence, typed};
use wire::ApiError;

use super::{Checks, Draft};
use crate::browser;
use crate::components::{FormDialog, Icon, Select, Task, TextArea, TextBox};

/// Edits the list `name`, or makes a new one whose entries are of `kind`, for the test at `used_at`.
#[component]
pub fn ListDialog(name: Option<String>, kind: Option<FieldType>, used_at: Option<Spot>) -> impl IntoView {
    let (draft, checks, task) = (expect_context::<Draft>(), expect_context::<Checks>(), Task::default());
    let old = name.as_ref().and_then(|name| draft.now().lists().get(name).cloned()).unwrap_or_default();
    let old_text = old.iter().map(typed::text).collect::<Vec<_>>().join("\n");
    let kind = RwSignal::new(match kind.map(FieldType::family) {
        Some(kind @ (FieldType::Number | FieldType::Date)) => kind,
        _ if old.first().is_some_and(|entry| entry.is_number()) => FieldType::Number,
        _ => FieldType::Text,
    });
    let (title, text) = (RwSignal::new(name.clone().unwrap_or_default()), RwSignal::new(old_text.clone()));
    let (heading, old_kind) = (if name.is_some() { "Edit the list" } else { "New list" }, kind.get_untracked());

    let save = move || {
        let to = title.read_untracked().trim().to_owned();
        if to.is_empty() || Some(&to) != name.as_ref() && draft.now().lists().contains_key(&to) {
            return task.fail("Give the list a name that no other list here has.");
        }
        // Entries that a box cannot spell, such as one that ends in a space, survive a mere renaming.
        let untouched = *text.read_untracked() == old_text && kind.get_untracked() == old_kind;
        let entries =
            if untouched { Ok(old.to_vec()) } else { typed::lines(&text.read_untracked(), kind.get_untracked()) };
        let entries = match entries {
            Ok(entries) => entries,
            Err(cause) => return task.fail(cause),
        };
        let rename = name.clone().map(|from| Edit::RenameList { from, to: to.clone() });
        let used = used_at.clone().and_then(|at| {
            let Condition::Test(test) = draft.now().condition(&at.part)?.at(&at.path)?.clone() else { return None };
            let condition = Condition::Test(Test { operand: Some(Operand::List(to.clone())), ..test });
            Some(Edit::SetCondition { at, condition })
        });
        draft.apply(Edit::Many(rename.into_iter().chain([Edit::PutList { name: to, entries }]).chain(used).collect()));
        draft.close();
    };
    let upload = move |event: web_sys::Event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        let read = async move {
            let job = ReadList { name: file.name(), bytes: jobs::Bytes::new(&browser::read_file(&file).await?) };
            checks.worker.run(&job).await?
        };
        task.run(async move { read.await.map_err(ApiError::invalid) }, move |lines: Vec<String>| {
            text.update(|text| *text = format!("{}\n{}", text.trim_end(), lines.join("\n")).trim_start().into());
        });
    };
    let count = move || sentence::counted(text.read().lines().filter(|line| !line.trim().is_empty()).count(), "entry");
    let kinds = [FieldType::Text, FieldType::Number, FieldType::Date].map(|kind| (kind, kind.label().into())).to_vec();
    view! {
        <FormDialog title=heading action="Save list" task on_submit=save on_close=move || draft.close()>
            <div class="pair">
                <TextBox label="Name" value=title placeholder="Blocked payees" first=true />
                <Select label="Each entry is" value=kind options=kinds />
            </div>
            <TextArea
                label="Entries"
                value=text
                rows=10
                optional=true
                hint="One on each line. You can paste a column."
            />
            <div class="row">
                <label class="btn small upload">
                    <Icon name="upload" />"Add from a file"
                    <input type="file" class="unseen" accept=".csv,.txt,.xlsx" on:change=upload />
                </label>
                <small class="end" role="status">{count}</small>
            </div>
        </FormDialog>
    }
}
