//! The card of a formula. A time between two dates, and a count or a total of items, read as sentences.

use leptos::prelude::*;
use messages::t;
use model::{Edit, Field, FieldType, ItemsQuestion, NOW, Part, Take, Term, TimeUnit, ValueCard};

use super::card::Card;
use crate::canvas::{
    ConditionLine, FormulaInput, Target, choice, field_options, is_moment, question_choice, set_moment,
    summed_field_choice,
};
use crate::components::{MenuItem, keyed_view};
use crate::draft::Draft;
use crate::language::rich;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Text,
    Elapsed,
    Items,
}

impl Form {
    fn of(term: &Term, fields: &[Field]) -> Self {
        let is_plain = |path: &str| Field::find(fields, path).is_some_and(|it| is_moment(it) && !it.is_inline());
        match term {
            Term::Elapsed { .. } if term.paths().into_iter().all(is_plain) => Self::Elapsed,
            Term::Over { take, of, .. } if *take != Take::List => match of.as_deref() {
                None | Some(Term::Field(_) | Term::Blank) => Self::Items,
                Some(_) => Self::Text,
            },
            _ => Self::Text,
        }
    }
}

#[component]
pub fn FormulaCard(path: Memo<String>) -> impl IntoView {
    let card = Card::new(Signal::derive(move || ValueCard::Formula(path.get())));
    let draft = card.draft;
    let term = Memo::new(move |_| card.fields.read().first().and_then(|it| it.formula.clone()).unwrap_or_default());
    let sentence = Memo::new(move |_| Form::of(&term.read(), &draft.fields.read()));
    // The box must not turn into a sentence under the author's hands.
    let is_typed = RwSignal::new(false);
    let form = Memo::new(move |_| if is_typed.get() { Form::Text } else { sentence.get() });
    let on_change = Callback::new(move |(term, needed)| {
        let path = path.get_untracked();
        let burst = format!("formula {path}");
        is_typed.set(true);
        draft.apply_in(Edit::Many(vec![Edit::UseFields(needed), Edit::SetFormula { path, term }]), Some(burst));
    });
    let label = Signal::derive(move || t!("formula-of", value = card.name.get()));
    let body = move |form| match form {
        Form::Text => view! { <FormulaInput label term on_change /> }.into_any(),
        Form::Elapsed => elapsed(card, path, term),
        Form::Items => items(card, path, term),
    };
    let switch = move || {
        let label = if is_typed.get() { t!("formula-as-sentence") } else { t!("formula-as-text") };
        let toggle = move || is_typed.update(|is_typed| *is_typed = !*is_typed);
        (sentence.get() != Form::Text).then(|| view! { <MenuItem icon="edit" label on_choose=toggle /> }).into_any()
    };
    view! {
        <article class="card value-card" aria-label=card.name data-drop=move || card.target()>
            <header>
                {card.title(Signal::stored("fx"))}
                {keyed_view(move || Some(form.get()), body)}
                {card.output(Signal::derive(move || Some(path.get())))}
                {card.menu(switch)}
            </header>
            {card.remarks()}
        </article>
    }
}

fn set(draft: Draft, path: Memo<String>, term: Term) {
    let paths = term.paths();
    let mut needed = untrack(|| draft.offered_fields());
    needed.retain(|field| paths.contains(&field.path.as_str()));
    draft.apply(Edit::Many(vec![Edit::UseFields(needed), Edit::SetFormula { path: path.get_untracked(), term }]));
}

fn elapsed(card: Card, path: Memo<String>, term: Memo<Term>) -> AnyView {
    let Card { draft, name, .. } = card;
    let parts = Memo::new(move |_| match term.get() {
        Term::Elapsed { unit, from, to } => (unit, from, to),
        _ => (TimeUnit::Days, String::new(), None),
    });
    let unit = choice(
        || t!("elapsed-unit"),
        || Vec::from(TimeUnit::ALL.map(|unit| (unit.name().to_owned(), unit.label().capitalized().text()))),
        move || parts.read().0.name().to_owned(),
        move |chosen| {
            let (_, from, to) = parts.get_untracked();
            if let Some(unit) = TimeUnit::ALL.into_iter().find(|unit| unit.name() == chosen) {
                set(draft, path, Term::Elapsed { unit, from, to });
            }
        },
    );
    let moment = move |is_start: bool| {
        let label = move || if is_start { t!("elapsed-from") } else { t!("elapsed-to") };
        let options = move || {
            let mut options = field_options(draft.offered_fields().into_iter().filter(is_moment));
            options.push((NOW.into(), t!("elapsed-now")));
            options
        };
        let current = move || if is_start { parts.get().1 } else { parts.get().2.unwrap_or(NOW.into()) };
        let choose = move |chosen: String| {
            if let Some(moment) = Field::find(&untrack(|| draft.offered_fields()), &chosen) {
                set_moment(draft, &path.get_untracked(), is_start, moment);
            }
        };
        view! {
            <span
                class="drop-spot"
                data-drop=move || Target::Moment { path: path.get(), is_start }.write()
                data-accepts="block"
                data-stops="block"
                data-say=move || t!("elapsed-drop", end = label(), value = name.get())
            >
                {choice(label, options, current, choose)}
            </span>
        }
    };
    view! { <div class="when">{rich!("elapsed-sentence"; unit = unit, from = moment(true), to = moment(false))}</div> }
        .into_any()
}

fn items(card: Card, path: Memo<String>, term: Memo<Term>) -> AnyView {
    let Card { draft, name, .. } = card;
    let parts = Memo::new(move |_| match term.get() {
        Term::Over { items, take, .. } => (items, take),
        _ => (String::new(), Take::Count),
    });
    let questions = || {
        ItemsQuestion::NUMBERS.map(ItemsQuestion::Number).into_iter().chain([ItemsQuestion::Any, ItemsQuestion::Every])
    };
    let current = Signal::derive(move || questions().find(|question| question.take() == parts.read().1));
    let question = question_choice(questions().collect(), current, move |question| {
        set(draft, path, term.get_untracked().with_take(question.take(), &draft.fields.get_untracked()));
    });
    let source = choice(
        || t!("items-source"),
        move || field_options(draft.offered_fields().into_iter().filter(|field| field.kind == FieldType::Items)),
        move || parts.get().0,
        move |items| {
            let all = Term::Over { items, take: Take::Count, of: None, filter: None };
            set(draft, path, all.with_take(parts.get_untracked().1, &untrack(|| draft.offered_fields())));
        },
    );
    let has_value = Memo::new(move |_| parts.read().1.needs_value());
    let of = move || {
        has_value.get().then(|| {
            let field = summed_field_choice(draft, term.into(), move |term| set(draft, path, term));
            rich!("items-of"; field = field)
        })
    };
    let filter = move |path| view! { <ConditionLine part=Part::Field(path) name /> }.into_any();
    view! {
        <div class="when">
            {rich!("items-sentence"; question = question, of = of, items = source)}
            {keyed_view(move || Some(path.get()), filter)}
        </div>
    }
    .into_any()
}
