//! Writing one entry of the advisory pack.

use findings::{Advisories, Advisory, Matcher, Offer, Pattern};
use leptos::prelude::*;
use messages::{Message, msg, t};
use model::{Document, FieldType, Outcome, Then, sentence, texts, typed};

use crate::components::*;

/// The kinds of [`Pattern`], in the order of the form's list.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Depends,
    Below,
    Above,
    Unlimited,
    Highest,
    Value,
    Otherwise,
}

fn kind_options() -> Vec<(Kind, String)> {
    vec![
        (Kind::Depends, t!("advisory-kind-depends")),
        (Kind::Below, t!("advisory-kind-below")),
        (Kind::Above, t!("advisory-kind-above")),
        (Kind::Unlimited, t!("advisory-kind-unlimited")),
        (Kind::Highest, t!("advisory-kind-highest")),
        (Kind::Value, t!("advisory-kind-value")),
        (Kind::Otherwise, t!("advisory-kind-otherwise")),
    ]
}

/// The entry, and the text of the controls that is only read into it on saving.
#[derive(Clone)]
struct FormState {
    entry: Advisory,
    kind: Kind,
    fields: String,
    unless: String,
    limit: String,
    words: String,
    fix: String,
    fix_outcome: Option<Outcome>,
    fix_message: String,
}

impl From<Advisory> for FormState {
    fn from(entry: Advisory) -> Self {
        let (mut limit, mut words) = Default::default();
        let kind = match &entry.matches.pattern {
            Pattern::Depends => Kind::Depends,
            Pattern::Unlimited => Kind::Unlimited,
            Pattern::Highest => Kind::Highest,
            Pattern::Otherwise => Kind::Otherwise,
            Pattern::Below { limit: given } => {
                limit = sentence::number(*given);
                Kind::Below
            }
            Pattern::Above { limit: given } => {
                limit = sentence::number(*given);
                Kind::Above
            }
            Pattern::Value { words: given } => {
                words = given.join(", ");
                Kind::Value
            }
        };
        let fields = entry.matches.fields.join(", ");
        let unless = entry.matches.unless.join(", ");
        let (fix, then) = entry.offer.clone().map(|offer| (offer.label, offer.then)).unwrap_or_default();
        let fix_outcome = then.outcome;
        let fix_message = then.message.unwrap_or_default();
        Self { entry, kind, fields, unless, limit, words, fix, fix_outcome, fix_message }
    }
}

impl FormState {
    fn advisory(self) -> Result<Advisory, Message> {
        let Self { mut entry, fix: label, fix_outcome: outcome, .. } = self;
        let limit = || typed::number(&self.limit).map_err(|cause| msg!("advisory-limit-invalid", cause = cause));
        entry.matches.pattern = match self.kind {
            Kind::Depends => Pattern::Depends,
            Kind::Below => Pattern::Below { limit: limit()? },
            Kind::Above => Pattern::Above { limit: limit()? },
            Kind::Unlimited => Pattern::Unlimited,
            Kind::Highest => Pattern::Highest,
            Kind::Value => Pattern::Value { words: texts(msg!("advisory-value-words"), &self.words)? },
            Kind::Otherwise => Pattern::Otherwise,
        };
        entry.matches.fields = texts(msg!("advisory-field-words"), &self.fields)?;
        entry.matches.unless = texts(msg!("advisory-unless-words"), &self.unless)?;
        let message = Some(self.fix_message).filter(|message| !message.trim().is_empty());
        let outputs = entry.offer.map(|offer| offer.then.outputs).unwrap_or_default();
        entry.offer = outcome.map(|_| Offer { label, then: Then { outcome, message, outputs, ..Then::default() } });
        Ok(entry)
    }
}

fn blank() -> Advisory {
    let matches = Matcher {
        fields: Default::default(),
        unless: Default::default(),
        types: Default::default(),
        outcomes: Default::default(),
        pattern: Pattern::Depends,
    };
    Advisory {
        id: String::new(),
        enabled: true,
        title: String::new(),
        matches,
        why: String::new(),
        step: String::new(),
        template: None,
        offer: None,
    }
}

#[component]
pub fn AdvisoryDialog(
    entry: Option<Advisory>,
    on_saved: Callback<Advisories>,
    on_close: Callback<()>,
) -> impl IntoView {
    let title = if entry.is_some() { t!("advisory-edit") } else { t!("advisory-add") };
    let task = Task::default();
    let templates = load(api::list_templates);
    let state = RwSignal::new(FormState::from(entry.clone().unwrap_or_else(blank)));
    let text = move |part: fn(&mut FormState) -> &mut String| Bound::part(state, part);
    let submit = move || match state.get().advisory() {
        Ok(edited) => task.run(api::save_advisory(entry.clone(), edited), move |saved| on_saved.run(saved)),
        Err(cause) => task.fail(cause),
    };

    let kind = Memo::new(move |_| state.read().kind);
    let about_fields = move || {
        let detail = match kind.get() {
            Kind::Otherwise => return None,
            Kind::Below | Kind::Above => {
                view! { <TextBox label=t!("advisory-limit") value=text(|at| &mut at.limit) /> }.into_any()
            }
            Kind::Value => {
                view! { <TextBox label=t!("advisory-value-words") value=text(|at| &mut at.words) /> }.into_any()
            }
            Kind::Depends | Kind::Unlimited | Kind::Highest => ().into_any(),
        };
        let hint = t!("advisory-field-words-hint");
        let types = FieldType::ALL.map(|kind| member(state, kind.label(), kind, |at| &mut at.entry.matches.types));
        Some(view! {
            <div class="pair">
                <TextBox label=t!("advisory-field-words") hint value=text(|at| &mut at.fields) />
                <TextBox label=t!("advisory-unless-words") value=text(|at| &mut at.unless) optional=true />
            </div>
            {detail}
            <fieldset class="checklist inline"><legend>{t!("advisory-types")}</legend>{types}</fieldset>
        })
    };
    let outcomes =
        Outcome::ALL.map(|outcome| member(state, outcome.label(), outcome, |at| &mut at.entry.matches.outcomes));

    let fixes = Outcome::ALL.map(|outcome| (Some(outcome), t!("advisory-fix-outcome", outcome = outcome.label())));
    let fixes = std::iter::once((None, t!("page-none"))).chain(fixes).collect();
    let offered = Memo::new(move |_| state.read().fix_outcome.is_some());
    let fix = move || {
        view! {
            <div class="pair">
                <TextBox
                    label=t!("advisory-fix-label")
                    value=text(|at| &mut at.fix)
                    placeholder=t!("advisory-fix-placeholder")
                />
                <TextBox label=t!("advisory-fix-message") value=text(|at| &mut at.fix_message) optional=true />
            </div>
        }
    };
    let template = move |templates: Vec<Document>| {
        let options = templates.iter().map(|template| (Some(template.key().clone()), template.title().text()));
        let options = std::iter::once((None, t!("page-none"))).chain(options).collect();
        view! {
            <Select
                label=t!("advisory-related-template")
                options
                value=Bound::part(state, |at| &mut at.entry.template)
            />
        }
    };

    view! {
        <FormDialog title action=t!("advisory-save") task on_submit=submit on_close wide=true>
            <TextBox
                label=t!("advisory-title")
                value=text(|at| &mut at.entry.title)
                placeholder=t!("advisory-title-placeholder")
                first=true
            />
            <div class="pair">
                <TextArea label=t!("advisory-why") rows=2 value=text(|at| &mut at.entry.why) />
                <TextArea label=t!("advisory-step") rows=2 value=text(|at| &mut at.entry.step) />
            </div>
            <Select label=t!("advisory-shown-on") options=kind_options() value=Bound::part(state, |at| &mut at.kind) />
            {about_fields}
            <fieldset class="checklist inline">
                <legend>{t!("advisory-outcomes")}</legend>
                {outcomes}
            </fieldset>
            <div class="pair">
                <Select label=t!("advisory-fix") options=fixes value=Bound::part(state, |at| &mut at.fix_outcome) />
                <div><Loaded from=templates children=template /></div>
            </div>
            {move || offered.get().then(fix)}
        </FormDialog>
    }
}

/// A tick for whether `item` is in one of the entry's lists.
fn member<T>(state: RwSignal<FormState>, label: Message, item: T, list: fn(&mut FormState) -> &mut Vec<T>) -> AnyView
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let set = move |on: bool| {
        state.update(|state| {
            list(state).retain(|other| *other != item);
            list(state).extend(on.then_some(item));
        });
    };
    view! { <Checkbox label value=Bound::new(move || list(&mut state.get()).contains(&item), set) /> }.into_any()
}
