//! Where an import goes: into a new draft, or into the one that is being edited.

use leptos::prelude::*;
use model::{Document, Key, Policy};
use wire::{CatalogField, DraftSource, Role};

use super::importer::{Import, Importer};
use crate::components::{
    Bound, Empty, Failure, Form, FormDialog, Head, Loaded, Select, Task, TaskButton, TextBox, load, toast,
};
use crate::editor::Draft;
use crate::shell::{links, use_go, use_session};

#[component]
pub fn ImportPage() -> impl IntoView {
    let content = if use_session().has(Role::Author) {
        let loading = load(|| futures::future::try_join(api::list_fields(), api::list_live_documents()));
        view! { <Loaded from=loading children=|(catalog, live)| import(catalog, live) /> }.into_any()
    } else {
        view! { <Empty icon="upload" title="Not open to your account" text="An author imports rules." /> }.into_any()
    };
    view! {
        <Head
            title="Import rules"
            sub="The file becomes a draft. Nothing is decided by it until it is published.".into_any()
        />
        {content}
    }
}

fn import(catalog: Vec<CatalogField>, live: Vec<Document>) -> AnyView {
    let live = StoredValue::new(live.iter().filter_map(Document::as_policy).cloned().collect::<Vec<_>>());
    let target = RwSignal::new(None::<Key>);
    let live_with = move |key: &Key| live.read_value().iter().find(|policy| policy.key == *key).cloned();
    let onto = Signal::derive(move || live_with(&target.get()?));
    let import = Import::new(catalog.into_iter().map(|entry| entry.field).collect(), onto);
    let upload = import.upload;

    let (name, own_key) = (RwSignal::new(None::<String>), RwSignal::new(None::<String>));
    let exported = Memo::new(move |_| upload.preview(|preview| preview.exported_from.clone()));
    Effect::new(move || _ = exported.get().filter(|key| live_with(key).is_some()).map(|key| target.set(Some(key))));
    let shown_name = move || name.get().unwrap_or_else(|| upload.preview(|preview| preview.name.clone()));
    let key = move || {
        let derived = || exported.get().filter(|_| name.read().is_none()).or_else(|| Key::from_name(&shown_name()));
        own_key.get().or_else(|| derived().map(|key| key.to_string())).unwrap_or_default()
    };

    let (task, go) = (Task::default(), use_go());
    let source = move || -> Result<_, String> {
        let policy = import.policy()?;
        Ok(match target.get() {
            Some(_) => DraftSource::Next(Box::new(Document::Policy(policy))),
            None => {
                let named = Policy { key: key().trim().parse()?, name: Some(shown_name().trim().into()), ..policy };
                DraftSource::New(Box::new(Document::Policy(named)))
            }
        })
    };
    let create = move || match source() {
        Ok(source) => task.run(api::create_draft(source), move |id| go.run(links::draft(id))),
        Err(cause) => task.fail(cause),
    };
    let next = |policy: &Policy| (Some(policy.key.clone()), format!("Next version of {}", policy.name()));
    let targets = [vec![(None, "A new policy".into())], live.read_value().iter().map(next).collect()].concat();
    let is_new = Memo::new(move |_| target.read().is_none());
    let details = move || match is_new.get() {
        true => view! {
            <TextBox label="Name" value=Bound::new(shown_name, move |typed| name.set(Some(typed))) />
            <TextBox
                label="Key"
                value=Bound::new(key, move |typed| own_key.set(Some(typed)))
                hint="How programs and the log name it. It cannot be changed later."
            />
        }
        .into_any(),
        false => view! { <p class="muted">{KEEPS}</p> }.into_any(),
    };
    view! {
        <div class="work import" class:waits=move || upload.name.read().is_none()>
            <div class="sheet"><Importer import /></div>
            <aside class="panel" aria-label="The draft">
                <section>
                    <Form on_submit=create>
                        <Select label="Import as" value=target options=targets />
                        {details}
                        <Failure task />
                        <TaskButton task label="Create the draft" class="primary" />
                    </Form>
                </section>
            </aside>
        </div>
    }
    .into_any()
}

const KEEPS: &str = "The file's rules replace the policy's. Its guarantees and tests stay, and so does whatever \
                     else the file does not speak of.";

#[component]
pub fn ReplaceDialog(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let (draft, task) = (expect_context::<Draft>(), Task::default());
    let import = Import::new(untrack(|| draft.offered_fields()), Signal::stored(draft.now().as_policy().cloned()));
    let replace = move || match import.policy() {
        Ok(policy) => {
            draft.replace(Document::Policy(policy), None);
            toast("The rules were replaced. Undo brings the old ones back.");
            on_close.run(());
        }
        Err(cause) => task.fail(cause),
    };
    view! {
        <FormDialog title="Import into this draft" action="Replace the rules" task on_submit=replace on_close wide=true>
            <p class="muted">{KEEPS}</p>
            <Importer import />
        </FormDialog>
    }
}
