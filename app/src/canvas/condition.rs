//! A condition drawn as blocks that can be opened, moved and added to.

use leptos::prelude::*;
use messages::t;
use model::{
    Condition, Edit, Field, FieldType, Group, ItemsQuestion, Member, Operand, Part, Spot, Term, Test, Truth, sentence,
};
use web_sys::KeyboardEvent;

use super::drag::Drag;
use super::drop::condition_item;
use super::target::Target;
use crate::browser;
use crate::components::{Icon, announce, truth_mark, type_icon};
use crate::draft::{Draft, Popup};

/// What every block of one card needs to know.
#[derive(Clone, Copy)]
struct Card {
    draft: Draft,
    drag: Drag,
    part: StoredValue<Part>,
    /// "rule 2", for screen readers.
    name: Signal<String>,
    prompt: StoredValue<Option<String>>,
    /// The blocks are inside an odd number of "none of" groups, so one that holds counts against the card.
    negated: bool,
}

/// The condition of `part`, as "`lead` A and B". `prompt` is shown while it is empty.
#[component]
pub fn ConditionLine(
    part: Part,
    #[prop(into)] name: Signal<String>,
    #[prop(optional, into)] lead: String,
    #[prop(optional, into)] prompt: Option<String>,
) -> AnyView {
    let card = Card {
        draft: expect_context(),
        drag: expect_context(),
        part: StoredValue::new(part),
        name,
        prompt: StoredValue::new(prompt),
        negated: false,
    };
    let condition = Memo::new(move |_| card.draft.document.read().condition(&card.part.read_value()).cloned());
    let line = move || {
        let condition = condition.get().unwrap_or_default();
        let members = condition.line();
        let picks_items = matches!(*card.part.read_value(), Part::Field(_));
        if picks_items && condition == Condition::ALWAYS {
            return card.slot(card.spot(Vec::new()), false, None);
        }
        let lead = if picks_items { card.items_lead() } else { lead.clone() };
        let blocks = members.iter().enumerate().map(|(index, (path, member))| {
            let is_first = index == 0;
            let word = if is_first { lead.clone() } else { t!("canvas-and") };
            let word = (!word.is_empty()).then(|| view! { <span class:lead={is_first && !picks_items}>{word}</span> });
            view! { <span class="row">{word}{card.block(member, path.clone())}</span> }
        });
        view! { {blocks.collect_view()} {card.end_slot(&members, None)} }.into_any()
    };
    view! { <div class="when">{line}</div> }.into_any()
}

impl Card {
    fn spot(self, path: Vec<usize>) -> Spot {
        Spot { part: self.part.get_value(), path }
    }

    /// The word between the items and the condition that picks among them.
    fn items_lead(self) -> String {
        let Part::Field(path) = self.part.get_value() else { return String::new() };
        match Field::find(&self.draft.fields.read(), &path).is_some_and(|field| field.kind == FieldType::Boolean) {
            true => t!("items-has"),
            false => t!("items-where"),
        }
    }

    fn block(self, condition: &Condition, path: Vec<usize>) -> AnyView {
        let spot = self.spot(path);
        match (condition, condition.group()) {
            (Condition::Blank, _) => self.slot(spot, true, None),
            (Condition::Test(test), _) => self.test(test, spot),
            (_, Some((group, members))) => self.group(group, members, spot),
            (constant, None) => {
                let word = sentence::condition(constant, &[]).capitalized().text();
                self.handle(spot, "cond", word.clone(), view! { <span>{word}</span> }.into_any())
            }
        }
    }

    fn group(self, group: Group, members: Vec<Member>, spot: Spot) -> AnyView {
        let members: Vec<Member> =
            members.into_iter().map(|(path, member)| ([spot.path.as_slice(), &path].concat(), member)).collect();
        let end = members.last().map(|(path, _)| Target::After(self.spot(path.clone())).write());
        let inner = Self { negated: self.negated != (group == Group::None), ..self };
        let label = group.label().text();
        view! {
            <span class="group" data-drop=end data-accepts="block condition">
                {self.handle(spot, "group-name", label.clone(), label.into_any())}
                {members.iter().map(|(path, member)| inner.block(member, path.clone())).collect_view()}
                {self.end_slot(&members, Some(group))}
            </span>
        }
        .into_any()
    }

    fn test(self, test: &Test, spot: Spot) -> AnyView {
        let Self { draft, negated, .. } = self;
        let fields = draft.fields.read();
        let words = sentence::test(test, &fields);
        let compiled = draft.vocabulary.read().compile_test(test);
        let unfinished = test.operand.is_none() && !test.op.is_presence();
        let class = match &compiled {
            Err(_) if unfinished => "cond unfinished",
            Err(_) => "cond wrong",
            Ok(_) => "cond",
        };
        let description = sentence::condition(&Condition::Test(test.clone()), &fields).text();
        let (value_class, icon) = match &test.operand {
            Some(Operand::List(_)) => ("value", Some("list")),
            Some(Operand::Other(path)) => {
                ("value other-field", Field::find(&fields, path).map(|other| type_icon(other.kind)))
            }
            Some(Operand::Value(_)) | None => ("value", None),
        };
        let icon = icon.map(|name| view! { <Icon name /> });
        let value = if unfinished { t!("canvas-choose-value") } else { words.value.text() };
        let value = (!value.is_empty())
            .then(|| view! { <span class=value_class>{icon}<span class="clip">{value}</span></span> });
        // A test on an item has an answer for each of them.
        let is_on_item = test.paths().any(|path| Field::find(&fields, path).is_some_and(|field| field.path != path));
        let mark = move || {
            let truth = draft.truth(compiled.as_ref().ok().filter(|_| !is_on_item)?)?;
            Some(if negated { negated_mark(truth) } else { truth_mark(truth) })
        };
        // Inside a condition on items, another block stays in one piece, since a file may have it lie inside itself.
        let block = Field::find(&fields, &test.field).filter(|_| !matches!(spot.part, Part::Field(_)));
        if let Some((question, Term::Over { items, of, .. })) =
            block.and_then(|field| Some((ItemsQuestion::of(test, field)?, field.formula.as_ref()?)))
        {
            let of = of.as_ref().map(|of| sentence::term(of, &fields)).unwrap_or_default();
            let phrase = question.phrase(sentence::label(items, &fields), of).text();
            let comparison = matches!(question, ItemsQuestion::Number(_))
                .then(|| view! { <span class="op">{words.op.text()}</span>{value} });
            let face = view! { <span><Icon name="list" class="muted" />{phrase.clone()}</span>{comparison}{mark} };
            let name = self.name;
            let name = Signal::derive(move || t!("items-in-card", items = &phrase, card = name.get()));
            let part = Part::Field(test.field.clone());
            let target = Target::Card(part.clone()).write();
            let inside = view! { <ConditionLine part name /> }.into_any();
            return view! {
                <span class="group on-items" data-drop=target data-accepts="block condition">
                    {self.handle(spot, class, description, face.into_any())}
                    {inside}
                </span>
            }
            .into_any();
        }
        let face = view! {
            <span>{words.field.text()}</span><span class="op">{words.op.text()}</span>{value}{mark}
        };
        self.handle(spot, class, description, face.into_any())
    }

    /// The button by which a condition is opened, dragged and deleted.
    fn handle(self, spot: Spot, class: &'static str, description: String, face: AnyView) -> AnyView {
        let Self { draft, drag, name, .. } = self;
        let popup = Popup::Condition(spot.clone());
        let anchor = popup.anchor();
        let item = condition_item(draft, spot.clone(), description.clone());
        let target = Target::Beside(spot.clone()).write();
        let flagged = spot.clone();
        let delete = move |event: KeyboardEvent| {
            if matches!(event.key().as_str(), "Delete" | "Backspace") {
                remove(draft, spot.clone());
            }
        };
        view! {
            <button
                type="button"
                class=move || format!("{class} {}", if draft.is_flagged(&flagged) { "flagged" } else { "" })
                data-anchor=anchor
                data-drop=target
                data-accepts="block condition"
                data-stops="condition"
                data-say=move || t!("canvas-drop-before", condition = &description, card = name.get())
                aria-haspopup="dialog"
                on:pointerdown=move |event| drag.press(&event, item.clone())
                on:click=move |_| draft.toggle(popup.clone())
                on:keydown=delete
            >
                {face}
            </button>
        }
        .into_any()
    }

    fn end_slot(self, members: &[Member], group: Option<Group>) -> Option<AnyView> {
        let (path, _) = members.last().filter(|(_, last)| **last != Condition::Blank)?;
        Some(self.slot(self.spot(path.clone()), false, group))
    }

    /// Takes a dropped block, or offers the blocks when pressed.
    fn slot(self, after: Spot, blank: bool, group: Option<Group>) -> AnyView {
        let Self { draft, name, .. } = self;
        let popup = Popup::Blocks(after.clone());
        let prompt = match self.prompt.get_value() {
            _ if !blank => t!("canvas-drop-here"),
            Some(prompt) if after.path.is_empty() => prompt,
            _ => t!("canvas-drop-block-here"),
        };
        let place = move || match group {
            Some(group) => t!("canvas-drop-in-group", group = group.label(), card = name.get()),
            None => t!("canvas-drop-in", card = name.get()),
        };
        let label = move || match group {
            Some(group) => t!("canvas-add-to-group", group = group.label(), card = name.get()),
            None => t!("canvas-add-to", card = name.get()),
        };
        view! {
            <button
                type="button"
                class=if blank { "slot blank" } else { "slot" }
                data-anchor=popup.anchor()
                data-drop=Target::After(after).write()
                data-accepts="block condition"
                data-stops="block condition"
                data-say=place
                aria-label=label
                aria-haspopup="dialog"
                on:click=move |_| draft.toggle(popup.clone())
            >
                <Icon name="plus" />
                <span>{prompt}</span>
            </button>
        }
        .into_any()
    }
}

/// The mark of a test inside "none of". It shows what the test does for the card, so a tick is always good for it.
pub fn negated_mark(truth: Truth) -> AnyView {
    let (class, icon, label) = match truth {
        Truth::True => ("mark error", "x", t!("canvas-excluded-holds")),
        Truth::False => ("mark ok", "check", t!("canvas-excluded-absent")),
        Truth::Unknown => return truth_mark(truth),
    };
    view! { <span class=class role="img" title=label.clone() aria-label=label><Icon name=icon /></span> }.into_any()
}

/// Removes a condition, and leaves the focus on its card.
pub fn remove(draft: Draft, spot: Spot) {
    let card = Target::Card(spot.part.clone()).selector();
    draft.apply(Edit::RemoveCondition(spot));
    announce(t!("canvas-condition-removed"));
    browser::focus_soon(format!("{card} .slot"));
}
