//! Choosing what is asked about items: whether any or every one meets a condition, how many do, or their total.

use leptos::prelude::*;
use messages::t;
use model::{Field, ItemsQuestion, Take, Term, sentence};

use crate::draft::Draft;

/// A choice that reads as a word of a sentence. `options` has each one's key and its words.
pub fn choice(
    label: impl Fn() -> String + Send + 'static,
    options: impl Fn() -> Vec<(String, String)> + Send + Sync + 'static,
    current: impl Fn() -> String + Send + Sync + 'static,
    on_choose: impl Fn(String) + Send + 'static,
) -> AnyView {
    let current = Signal::derive(current);
    let option = move |(key, words): (String, String)| {
        view! { <option value=key.clone() prop:selected=move || current.get() == key>{words}</option> }
    };
    view! {
        <select class="choice" aria-label=label on:change=move |event| on_choose(event_target_value(&event))>
            <For each=options key=Clone::clone children=option />
        </select>
    }
    .into_any()
}

pub fn field_options(fields: impl IntoIterator<Item = Field>) -> Vec<(String, String)> {
    fields.into_iter().map(|field| (field.path.clone(), sentence::field_label(&field).text())).collect()
}

pub fn question_choice(
    questions: Vec<ItemsQuestion>,
    current: Signal<Option<ItemsQuestion>>,
    on_choose: impl Fn(ItemsQuestion) + Send + 'static,
) -> AnyView {
    let key = |question: ItemsQuestion| format!("{question:?}");
    let options = Vec::from_iter(questions.iter().map(|&question| (key(question), question.label().text())));
    choice(
        || t!("items-ask"),
        move || options.clone(),
        move || current.get().map(key).unwrap_or_default(),
        move |chosen| _ = questions.iter().find(|&&question| key(question) == chosen).map(|&it| on_choose(it)),
    )
}

/// The field of each item that the `over` in `term` sums up. One that sums up a formula offers that too.
pub fn summed_field_choice(draft: Draft, term: Signal<Term>, on_change: impl Fn(Term) + Send + 'static) -> AnyView {
    let parts = Memo::new(move |_| match term.get() {
        Term::Over { items, take, of, .. } => (items, take, of.map(|of| *of).unwrap_or_default()),
        _ => (String::new(), Take::Count, Term::Blank),
    });
    let current = move || match parts.get().2 {
        Term::Field(path) => path,
        _ => String::new(),
    };
    let options = move || {
        let (items, take, of) = parts.get();
        let fields = draft.fields.read();
        let mut options = field_options(Field::takeable(&fields, &items, take));
        if options.iter().all(|(path, _)| *path != current()) {
            options.insert(0, (current(), sentence::term(&of, &fields).text()));
        }
        options
    };
    let choose = move |path: String| {
        if let Term::Over { items, take, filter, .. } = term.get_untracked()
            && !path.is_empty()
        {
            on_change(Term::Over { items, take, of: Some(Box::new(Term::Field(path))), filter });
        }
    };
    choice(|| t!("items-of-field"), options, current, choose)
}
