//! The box in which a formula is typed.
//!
//! It is a plain text area, so selecting, undoing and input methods work as they do anywhere. Its letters are
//! invisible, and a copy of the text behind it draws each field as a chip and underlines a fault.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::html;
use leptos::prelude::*;
use messages::t;
use model::formula::{self, Completion, Piece};
use model::{Field, Term, sentence};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlTextAreaElement, KeyboardEvent};

use super::target::Target;
use crate::browser;
use crate::components::{Icon, type_icon};
use crate::draft::Draft;

const SUGGESTIONS: usize = 8;

/// `on_change` runs at each key, with the fields that the term needs. Text that is no formula yet gives a term that
/// keeps it.
#[component]
pub fn FormulaInput(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] term: Signal<Term>,
    on_change: Callback<(Term, Vec<Field>)>,
) -> impl IntoView {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    let draft = expect_context::<Draft>();
    let area = NodeRef::<html::Textarea>::new();
    let fields = draft.formula_fields;
    let text = RwSignal::new(formula::write(&term.read_untracked(), &fields.read_untracked()));
    let has_focus = RwSignal::new(false);
    let sent = StoredValue::new(term.get_untracked());
    let send = move |typed: &str| {
        let fields = fields.get_untracked();
        let (term, needed) = match formula::read(typed, &fields) {
            Ok(parsed) => (parsed.term.clone(), parsed.needed(&fields)),
            Err(_) => (Term::Unfinished(typed.into()), Vec::new()),
        };
        sent.set_value(term.clone());
        on_change.run((term, needed));
    };
    // What is being typed stays as it is, unless the formula was changed from elsewhere.
    Effect::new(move || {
        let term = term.get();
        let written = formula::write(&term, &fields.read());
        if !has_focus.get() || term != *sent.read_value() {
            sent.set_value(term);
            text.set(written);
        }
    });
    // Setting the same text again would move the caret.
    Effect::new(move || {
        let text = text.get();
        _ = area.get().filter(|area| area.value() != text).map(|area| area.set_value(&text));
    });
    // The field that it lacked may have been added since.
    let retry = move |fields: &Vec<Field>, _: Option<&_>, _| {
        if let Term::Unfinished(typed) = term.get_untracked()
            && formula::read(&typed, fields).is_ok()
        {
            send(&typed);
        }
    };
    Effect::watch(move || fields.get(), retry, false);

    let suggestions = RwSignal::new(Vec::<Completion>::new());
    let chosen = RwSignal::new(0_usize);
    let is_completing = Memo::new(move |_| !suggestions.read().is_empty());
    let typed = move |_| {
        let Some(area) = area.get_untracked() else { return };
        let typed = area.value();
        let mut found = formula::completions(&typed, selection(&area).end, &fields.read_untracked());
        found.truncate(SUGGESTIONS);
        suggestions.set(found);
        chosen.set(0);
        text.set(typed.clone());
        send(&typed);
    };
    let accept = move |index: usize| {
        let suggestion = suggestions.read_untracked().get(index).cloned();
        if let Some((area, Completion { span, text, .. })) = area.get_untracked().zip(suggestion) {
            select(&area, span);
            insert(&area, &text);
            suggestions.set(Vec::new());
        }
    };
    let keyed = move |event: KeyboardEvent| {
        let count = suggestions.read_untracked().len();
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" if count > 0 => chosen.update(|chosen| *chosen = (*chosen + 1) % count),
            "ArrowUp" if count > 0 => chosen.update(|chosen| *chosen = (*chosen + count - 1) % count),
            "Enter" | "Tab" if count > 0 && !event.shift_key() => accept(chosen.get_untracked()),
            "Escape" if count > 0 => suggestions.set(Vec::new()),
            "Enter" => {}
            key => {
                if count > 0 && matches!(key, "ArrowLeft" | "ArrowRight" | "Home" | "End") {
                    suggestions.set(Vec::new());
                }
                if let Some(area) = area.get_untracked().filter(|_| !event.shift_key()) {
                    select_chip(&area, key, &fields.read_untracked());
                }
                return;
            }
        }
        event.prevent_default();
    };

    let fault = Memo::new(move |_| {
        let text = text.read();
        let is_written = !text.trim().is_empty() && !is_completing.get();
        is_written.then(|| formula::check(&text, &fields.read(), &draft.vocabulary.read())).flatten()
    });
    // Something that is still to come is no mistake while the author is typing.
    let is_wrong = move || fault.read().as_ref().is_some_and(|fault| !fault.span.is_empty() || !has_focus.get());
    let copy = move || {
        let fault = fault.read().as_ref().map(|fault| fault.span.clone()).unwrap_or_default();
        drawn(formula::pieces(&text.read(), &fields.read()), &fields.read(), fault)
    };
    let option = move |(index, Completion { label, field, .. }): (usize, Completion)| {
        let fields = fields.read_untracked();
        let field = field.and_then(|path| Field::find(&fields, &path));
        let icon = field.map_or("fx", |field| untrack(|| field_icon(draft, field)));
        let press = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            accept(index);
        };
        view! {
            <li
                id=format!("formula-{number}-{index}")
                class="option"
                role="option"
                aria-selected=move || (chosen.get() == index).to_string()
                on:mousedown=press
            >
                <Icon name=icon />{label.text()}
            </li>
        }
    };
    let list = move || {
        is_completing.get().then(|| {
            view! {
                <ul id=format!("formula-{number}-list") class="suggestions" role="listbox" aria-label=t!("formula-suggestions")>
                    {move || suggestions.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            }
        })
    };
    let leave = move |_| {
        suggestions.try_set(Vec::new());
        has_focus.try_set(false);
    };
    view! {
        <div class="formula-input">
            <div
                class="formula-box"
                data-drop=Target::Formula(number).write()
                data-accepts="block"
                data-stops="block"
                data-say=move || t!("formula-drop", formula = label.get())
            >
                <div class="formula-text" aria-hidden="true">{copy}" "</div>
                <textarea
                    node_ref=area
                    rows="1"
                    spellcheck="false"
                    autocomplete="off"
                    autocapitalize="off"
                    placeholder=t!("formula-hint")
                    data-completing=is_completing
                    aria-label=label
                    aria-autocomplete="list"
                    aria-controls=move || is_completing.get().then(|| format!("formula-{number}-list"))
                    aria-activedescendant=move || is_completing.get().then(|| format!("formula-{number}-{}", chosen.get()))
                    aria-describedby=format!("formula-{number}-fault")
                    aria-invalid=move || is_wrong().to_string()
                    on:input=typed
                    on:keydown=keyed
                    on:pointerdown=move |_| suggestions.set(Vec::new())
                    on:focus=move |_| has_focus.set(true)
                    on:blur=leave
                ></textarea>
                {list}
            </div>
            <small id=format!("formula-{number}-fault") class="formula-fault" class:bad=is_wrong aria-live="polite">
                {move || fault.get().map(|fault| sentence::full(fault.cause).text())}
            </small>
        </div>
    }
}

/// Puts the field at `path` where the caret is in the formula that `target` finds.
pub fn insert_field(draft: Draft, target: &Target, path: &str) {
    let area = browser::find(&format!("{} textarea", target.selector())).and_then(|area| area.dyn_into().ok());
    if let Some(area) = area {
        insert(&area, &formula::write(&Term::field(path), &draft.formula_fields.read_untracked()));
    }
}

/// The icon of a field's type, or of the way in which it is calculated.
pub fn field_icon(draft: Draft, field: &Field) -> &'static str {
    let is_score = |id: &String| draft.scorecards.read().contains(id);
    match &field.table {
        Some(id) if is_score(id) => "score",
        Some(_) => "table",
        None if field.is_calculated() => "fx",
        None => type_icon(field.kind),
    }
}

/// A chip's brackets keep their width, and so become its padding.
fn drawn(pieces: Vec<Piece>, fields: &[Field], fault: Range<usize>) -> AnyView {
    let mut start = 0;
    let piece = |Piece { text, field }| {
        let [from, to] = [fault.start, fault.end].map(|at| at.clamp(start, start + text.len()) - start);
        start += text.len();
        let Some(path) = field else {
            let [before, wrong, after] =
                [0..from, from..to, to..text.len()].map(|span| text.get(span).map(String::from));
            return view! { {before}<span class="fault">{wrong}</span>{after} }.into_any();
        };
        let is_calculated = Field::find(fields, &path).is_some_and(Field::is_calculated);
        let name = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(String::from);
        let is_bare = name.is_none();
        let face = match name {
            Some(name) => view! { <i>"["</i>{name}<i>"]"</i> }.into_any(),
            None => text.into_any(),
        };
        view! { <span class="chip" class:bare=is_bare class:calculated=is_calculated class:fault={from < to}>{face}</span> }
            .into_any()
    };
    pieces.into_iter().map(piece).collect_view().into_any()
}

/// Selects the chip that `key` is about to enter or delete, so that the key acts on all of it.
fn select_chip(area: &HtmlTextAreaElement, key: &str, fields: &[Field]) {
    let is_backwards = match key {
        "Backspace" | "ArrowLeft" => true,
        "Delete" | "ArrowRight" => false,
        _ => return,
    };
    let caret = selection(area);
    let mut end = 0;
    for Piece { text, field } in formula::pieces(&area.value(), fields) {
        let span = end..end + text.len();
        end = span.end;
        let is_chip = field.is_some() && text.starts_with('[');
        if is_chip && caret.is_empty() && caret.start == if is_backwards { span.end } else { span.start } {
            return select(area, span);
        }
    }
}

/// In bytes. The browser counts in UTF-16.
fn selection(area: &HtmlTextAreaElement) -> Range<usize> {
    let units = Vec::from_iter(area.value().encode_utf16());
    let bytes = |at: Result<Option<u32>, _>| {
        let at = at.ok().flatten().map_or(units.len(), |at| units.len().min(at as usize));
        String::from_utf16_lossy(&units[..at]).len()
    };
    bytes(area.selection_start())..bytes(area.selection_end())
}

fn select(area: &HtmlTextAreaElement, span: Range<usize>) {
    let text = area.value();
    let units = |at: usize| text.get(..at).unwrap_or(&text).encode_utf16().count() as u32;
    _ = area.set_selection_range(units(span.start), units(span.end));
}

/// As if it were typed. No newer call leaves the box's own undo working.
fn insert(area: &HtmlTextAreaElement, text: &str) {
    _ = area.focus();
    _ = document().unchecked_into::<HtmlDocument>().exec_command_with_show_ui_and_value("insertText", false, text);
}
