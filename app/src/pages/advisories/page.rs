//! The list of advisories.

use findings::{Advisories, Advisory, Matcher, Pattern};
use leptos::prelude::*;
use messages::{Message, msg, t};
use model::redline::Pair;
use model::{Document, sentence};
use wire::Role;

use super::form;
use crate::changes::properties;
use crate::components::*;
use crate::session::use_session;

#[derive(Clone)]
enum OpenDialog {
    Adding,
    Editing(Advisory),
    Removing(Advisory),
}

#[component]
pub fn AdvisoriesPage() -> impl IntoView {
    let pack = load(api::get_advisories);
    let opened = RwSignal::new(None);
    let reviewer = use_session().has(Role::Reviewer);
    let templates = load(api::list_templates);
    let on_close = Callback::new(move |()| {
        opened.set(None);
        // A save may have been refused because somebody else was quicker.
        pack.reload();
    });
    let on_saved = Callback::new(move |saved: Advisories| {
        opened.set(None);
        pack.value.set(Some(saved));
        toast(t!("advisory-saved"));
    });
    let dialog = move || {
        opened.get().map(|now| match now {
            OpenDialog::Adding => view! { <form::AdvisoryDialog entry=None on_saved on_close /> }.into_any(),
            OpenDialog::Editing(entry) => {
                view! { <form::AdvisoryDialog entry=Some(entry) on_saved on_close /> }.into_any()
            }
            OpenDialog::Removing(entry) => view! { <RemoveDialog entry on_saved on_close /> }.into_any(),
        })
    };
    let draw = move |Advisories { entries, .. }| {
        if entries.is_empty() {
            let text = t!("advisory-empty-text");
            return view! { <Empty icon="warn" title=t!("advisory-empty") text /> }.into_any();
        }
        let templates = templates.value.get().unwrap_or_default();
        entries.into_iter().map(|entry| card(entry, &templates, reviewer, opened, on_saved)).collect_view().into_any()
    };
    let sub = t!("advisory-sub");
    view! {
        <Head title=t!("nav-advisories") sub=sub.into_any()>
            <small hidden=reviewer>{t!("advisory-reviewers-only")}</small>
            <button class="btn primary" hidden=!reviewer on:click=move |_| opened.set(Some(OpenDialog::Adding))>
                <Icon name="plus" />{t!("advisory-add")}
            </button>
        </Head>
        <Sheet><Loaded from=templates children=move |_| view! { <Loaded from=pack children=draw /> } /></Sheet>
        {dialog}
    }
}

fn card(
    entry: Advisory,
    templates: &[Document],
    reviewer: bool,
    opened: RwSignal<Option<OpenDialog>>,
    on_saved: Callback<Advisories>,
) -> AnyView {
    let task = Task::default();
    let kept = StoredValue::new(entry.clone());
    let Advisory { enabled, matches, why, step, template, offer, .. } = &entry;
    let enabled = *enabled;
    let title = entry.translated(&entry.title).text();
    let switch = move |_| {
        let seen = kept.get_value();
        let switched = Advisory { enabled: !enabled, ..kept.get_value() };
        task.run(api::save_advisory(Some(seen), switched), move |saved| on_saved.run(saved));
    };
    let open = move |what: fn(Advisory) -> OpenDialog| move || opened.set(Some(what(kept.get_value())));
    let menu = reviewer.then(|| {
        view! {
            <Menu label=t!("page-actions-for", name = &title)>
                <MenuItem icon="edit" label=t!("page-edit") on_choose=open(OpenDialog::Editing) />
                <MenuItem icon="trash" label=t!("button-remove") on_choose=open(OpenDialog::Removing) />
            </Menu>
        }
    });
    let template = template.as_ref().map(|key| match templates.iter().find(|template| template.key() == key) {
        Some(template) => template.title(),
        None => Message::verbatim(key.as_str()),
    });
    let facts = [
        (msg!("advisory-shown-on"), Some(shown_on(matches))),
        (msg!("advisory-why"), Some(entry.translated(why))),
        (msg!("advisory-step"), Some(entry.translated(step))),
        (msg!("advisory-fix"), offer.as_ref().map(|offer| entry.translated(&offer.label))),
        (msg!("advisory-template"), template),
    ];
    let facts = facts.into_iter().filter_map(|(name, text)| Some((name, Pair::same(text?)))).collect();
    view! {
        <article class="card advice stack" class:off=!enabled>
            <header class="row">
                <Icon name="warn" class=if enabled { "warn" } else { "muted" } />
                <h2 class="grow">{title.clone()}</h2>
                <button
                    type="button"
                    class="toggle"
                    role="switch"
                    aria-label=title
                    aria-checked=enabled.to_string()
                    aria-busy=move || task.is_busy().to_string()
                    disabled=!reviewer
                    on:click=switch
                >
                    {if enabled { t!("advisory-on") } else { t!("advisory-off") }}
                </button>
                {menu}
            </header>
            <div class="facts">{properties(facts)}</div>
            <Failure task />
        </article>
    }
    .into_any()
}

fn shown_on(Matcher { fields, unless, types, outcomes, pattern }: &Matcher) -> Message {
    let any = |words: &[String]| Message::or(words.iter().map(|word| msg!("page-quoted", text = word)));
    let any_outcome = Message::or(outcomes.iter().map(|outcome| outcome.label()));
    let fields = any(fields);
    let rule = match pattern {
        Pattern::Otherwise => return msg!("advisory-on-otherwise", outcomes = any_outcome),
        Pattern::Depends => msg!("advisory-on-depends", fields = fields),
        Pattern::Above { limit } => msg!("advisory-on-above", limit = sentence::number(*limit), fields = fields),
        Pattern::Below { limit } => msg!("advisory-on-below", limit = sentence::number(*limit), fields = fields),
        Pattern::Unlimited => msg!("advisory-on-unlimited", fields = fields),
        Pattern::Highest => msg!("advisory-on-highest", fields = fields),
        Pattern::Value { words } => msg!("advisory-on-value", words = any(words), fields = fields),
    };
    let any_type = Message::or(types.iter().map(|kind| kind.label()));
    let limits = [
        (!outcomes.is_empty()).then(|| msg!("advisory-only-outcomes", outcomes = any_outcome)),
        (!types.is_empty()).then(|| msg!("advisory-only-types", types = any_type)),
        (!unless.is_empty()).then(|| msg!("advisory-except", words = any(unless))),
    ];
    Message::sentences([rule].into_iter().chain(limits.into_iter().flatten()))
}

#[component]
fn RemoveDialog(entry: Advisory, on_saved: Callback<Advisories>, on_close: Callback<()>) -> impl IntoView {
    let task = Task::default();
    let seen = entry.clone();
    let submit = move || task.run(api::remove_advisory(seen.clone()), move |saved| on_saved.run(saved));
    view! {
        <FormDialog title=t!("advisory-remove-title") action=t!("advisory-remove") task on_submit=submit on_close>
            <p>{t!("advisory-remove-text", title = entry.translated(&entry.title))}</p>
        </FormDialog>
    }
}
