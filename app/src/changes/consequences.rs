//! What an edit leads to, at the foot of its card.

use findings::{Conditions, Consequence, ConsequenceKind, ExplainedEdit, Phrase, Piece};
use leptos::prelude::*;
use messages::{Message, count, t};
use model::{redline, sentence};

use super::outline::Card;
use super::subject::Subject;
use crate::components::{Icon, OutcomeBadge, expandable_list};

pub fn consequences(subject: Subject, card: Card) -> AnyView {
    let outline = subject.outline();
    let told = Vec::from_iter(outline.edits_at(card).map(|(edit, first_row)| of_edit(subject, edit, first_row)));
    (!told.is_empty()).then(|| view! { <div class="consequences">{told}</div> }).into_any()
}

fn of_edit(subject: Subject, edit: &ExplainedEdit, first_row: usize) -> AnyView {
    let summary = edit.summary.as_ref().map(|summary| view! { <p class="gist">{summary.text()}</p> });
    let (mut folded, shown): (Vec<_>, Vec<_>) =
        edit.consequences.iter().zip(first_row..).partition(|(consequence, _)| consequence.folded);
    let shown = shown.into_iter().map(|(consequence, place)| row(subject, consequence, place)).collect_view();
    folded.sort_by_key(|(consequence, _)| consequence.kind);
    let folded = folded.chunk_by(|(one, _), (next, _)| one.kind == next.kind);
    let folded = folded.map(|run| folded_line(subject, run[0].0.kind, run.iter().map(|(_, place)| *place).collect()));
    (summary, shown, folded.collect_view()).into_any()
}

/// One line, which opens to the consequences at `places` among all.
fn folded_line(subject: Subject, kind: ConsequenceKind, places: Vec<usize>) -> AnyView {
    let open = RwSignal::new(false);
    let places = StoredValue::new(places);
    let logged = move || {
        let text = match subject.backtest?.count_of(&places.read_value())? {
            0 => t!("consequence-none-logged"),
            found => t!("consequence-logged", count = count(found)),
        };
        Some(view! { <small class="end">{text}</small> })
    };
    let rows = move || {
        let outline = subject.outline();
        let inside = outline.explanation.consequences().zip(0..).filter(|(_, at)| places.read_value().contains(at));
        open.get().then(|| inside.map(|(consequence, place)| row(subject, consequence, place)).collect_view())
    };
    view! {
        <button
            type="button"
            class="fold row"
            aria-expanded=move || open.get().to_string()
            on:click=move |_| open.update(|open| *open = !*open)
        >
            <Icon name="down" class="muted" /><span>{kind.folded_line().text()}</span>{logged}
        </button>
        {rows}
    }
    .into_any()
}

fn row(subject: Subject, consequence: &Consequence, place: usize) -> AnyView {
    let Consequence { kind, from, to, .. } = *consequence;
    let is_lenient = consequence.change().is_lenient();
    let open = RwSignal::new(false);
    let details = move || {
        let outline = open.get().then(|| subject.outline())?;
        outline.explanation.consequences().nth(place).map(details)
    };
    view! {
        <div class="consequence" class:lenient=is_lenient>
            <div class="row">
                {is_lenient.then(|| view! { <span class="unseen">{t!("impact-more-lenient")}</span> })}
                {(from != to).then(|| view! { <OutcomeBadge outcome=from was=true /><Icon name="right" class="muted" /> })}
                <OutcomeBadge outcome=to />
            </div>
            <div class="which">
                <p class="says">{emphasized(&consequence.when)}</p>
                <small>
                    {consequence.note.text()}" "
                    <button
                        type="button"
                        class="link"
                        aria-expanded=move || open.get().to_string()
                        on:click=move |_| open.update(|open| *open = !*open)
                    >
                        {t!("consequence-details")}
                    </button>
                </small>
            </div>
            {details}
            {subject.backtest.map(|backtest| backtest.counter(place, kind == ConsequenceKind::RateLimit))}
        </div>
    }
    .into_any()
}

/// The exact conditions, and an example.
fn details(Consequence { conditions, example_sentence, decisions: [from, to], .. }: &Consequence) -> AnyView {
    let group = |Conditions { heading, lines }: &Conditions| {
        let lines = lines.clone();
        let line_count = lines.len();
        let line = move |place: usize| view! { <p>{lines[place].clone().capitalized().text()}</p> }.into_any();
        view! { <div><dt>{heading.text()}</dt><dd>{expandable_list(line_count, 20, line)}</dd></div> }
    };
    let outputs = (from.outputs != to.outputs).then(|| {
        let [before, after] = redline::outputs([&from.outputs, &to.outputs])
            .map(|side| if side.is_empty() { t!("consequence-no-outputs") } else { Message::clauses(side).text() });
        view! { <p class="muted">{t!("consequence-outputs", before = before, after = after)}</p> }
    });
    view! {
        <dl class="exactly">
            {conditions.iter().map(group).collect_view()}
            <div>
                <dt>{t!("impact-example")}</dt>
                <dd><p>{example_sentence.clone().capitalized().text()}</p>{outputs}</dd>
            </div>
        </dl>
    }
    .into_any()
}

/// A phrase as a sentence of its own, with its values in bold.
pub fn emphasized(phrase: &Phrase) -> AnyView {
    let piece = |(place, Piece { text, strong }): (usize, Piece)| match strong {
        true => view! { <b>{text}</b> }.into_any(),
        false if place == 0 => sentence::capitalised(&text).into_any(),
        false => text.into_any(),
    };
    phrase.pieces().into_iter().enumerate().map(piece).collect_view().into_any()
}
