//! A condition drawn as blocks that can be opened, moved and added to.

use leptos::prelude::*;
use model::{Condition, Edit, Member, Operand, Part, Spot, Test, sentence};
use web_sys::KeyboardEvent;

use super::landing::moving;
use super::{Drag, Target};
use crate::browser;
use crate::components::{Icon, announce, truth_mark};
use crate::editor::{Draft, Popup};

/// What every block of one card needs to know.
#[derive(Clone, Copy)]
struct Card {
    draft: Draft,
    drag: Drag,
    part: StoredValue<Part>,
    /// "rule 2", for screen readers.
    name: Signal<String>,
    prompt: &'static str,
}

/// The condition of `part`, as "`lead` A and B". `prompt` stands in it while it is empty.
#[component]
pub fn ConditionLine(
    part: Part,
    #[prop(into)] name: Signal<String>,
    lead: &'static str,
    #[prop(default = "Drop a block here")] prompt: &'static str,
) -> impl IntoView {
    let card = Card { draft: expect_context(), drag: expect_context(), part: StoredValue::new(part), name, prompt };
    let condition = Memo::new(move |_| card.draft.document.read().condition(&card.part.read_value()).cloned());
    let line = move || {
        let condition = condition.get().unwrap_or_default();
        let members = condition.line();
        let words = std::iter::once(lead).chain(std::iter::repeat("and"));
        let blocks = members.iter().zip(words).map(|((path, member), word)| {
            let word = (!word.is_empty()).then(|| view! { <span class:lead=word == lead>{word}</span> });
            view! { <span class="row">{word}{card.block(member, path.clone())}</span> }
        });
        view! { {blocks.collect_view()} {card.end_slot(&members, "")} }
    };
    view! { <div class="when">{line}</div> }
}

impl Card {
    fn spot(self, path: Vec<usize>) -> Spot {
        Spot { part: self.part.get_value(), path }
    }

    fn block(self, condition: &Condition, path: Vec<usize>) -> AnyView {
        let spot = self.spot(path);
        match (condition, condition.group()) {
            (Condition::Blank, _) => self.slot(spot, true, ""),
            (Condition::Test(test), _) => self.test(test, spot),
            (_, Some((group, members))) => {
                let inside = |(way, member): &Member| ([spot.path.as_slice(), way].concat(), (*member).clone());
                let members: Vec<_> = members.iter().map(inside).collect();
                let members: Vec<Member> = members.iter().map(|(path, member)| (path.clone(), member)).collect();
                let end = members.last().map(|(path, _)| Target::After(self.spot(path.clone())).write());
                view! {
                    <span class="group" data-drop=end data-accepts="block condition">
                        {self.handle(spot.clone(), "group-name", group.label().into(), group.label().into_any())}
                        {members.iter().map(|(path, member)| self.block(member, path.clone())).collect_view()}
                        {self.end_slot(&members, group.label())}
                    </span>
                }
                .into_any()
            }
            (constant, None) => {
                let word = sentence::capitalised(&sentence::condition(constant, &[]));
                self.handle(spot, "cond", word.clone(), view! { <span>{word}</span> }.into_any())
            }
        }
    }

    fn test(self, test: &Test, spot: Spot) -> AnyView {
        let draft = self.draft;
        let words = sentence::test(test, &draft.fields.read());
        let compiled = draft.vocabulary.read().compile_test(test);
        let unfinished = test.operand.is_none() && !test.op.is_presence();
        let class = match &compiled {
            Err(_) if unfinished => "cond unfinished",
            Err(_) => "cond wrong",
            Ok(_) => "cond",
        };
        let said = sentence::condition(&Condition::Test(test.clone()), &draft.fields.read());
        let list = matches!(test.operand, Some(Operand::List(_))).then(|| view! { <Icon name="list" class="muted" /> });
        let value = if unfinished { "Choose a value".into() } else { words.value };
        let value =
            (!value.is_empty()).then(|| view! { <span class="value">{list}<span class="clip">{value}</span></span> });
        let mark = move || draft.truth(compiled.as_ref().ok()?).map(truth_mark);
        let face = view! { <span>{words.field}</span><span class="op">{words.op}</span>{value}{mark} };
        self.handle(spot, class, said, face.into_any())
    }

    /// The button by which a condition is opened, dragged and deleted.
    fn handle(self, spot: Spot, class: &'static str, said: String, face: AnyView) -> AnyView {
        let Self { draft, drag, name, .. } = self;
        let (popup, cargo) = (Popup::Condition(spot.clone()), moving(draft, spot.clone(), said.clone()));
        let (anchor, target, flagged) = (popup.anchor(), Target::Beside(spot.clone()).write(), spot.clone());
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
                data-say=move || format!("Before “{said}” in {}", name.get())
                aria-haspopup="dialog"
                on:pointerdown=move |event| drag.press(&event, cargo.clone())
                on:click=move |_| draft.toggle(popup.clone())
                on:keydown=delete
            >
                {face}
            </button>
        }
        .into_any()
    }

    fn end_slot(self, members: &[Member], group: &'static str) -> Option<AnyView> {
        let (path, _) = members.last().filter(|(_, last)| **last != Condition::Blank)?;
        Some(self.slot(self.spot(path.clone()), false, group))
    }

    /// Takes a dropped block, or offers the blocks when pressed.
    fn slot(self, after: Spot, blank: bool, group: &'static str) -> AnyView {
        let Self { draft, name, prompt, .. } = self;
        let popup = Popup::Blocks(after.clone());
        let prompt = if after.path.is_empty() { prompt } else { "Drop a block here" };
        let inside = if group.is_empty() { String::new() } else { format!("“{group}” in ") };
        let place = Signal::derive(move || format!("{inside}{}", name.get()));
        view! {
            <button
                type="button"
                class=if blank { "slot blank" } else { "slot" }
                data-anchor=popup.anchor()
                data-drop=Target::After(after).write()
                data-accepts="block condition"
                data-stops="block condition"
                data-say=move || format!("In {}", place.get())
                aria-label=move || format!("Add a condition to {}", place.get())
                aria-haspopup="dialog"
                on:click=move |_| draft.toggle(popup.clone())
            >
                <Icon name="plus" />
                <span>{if blank { prompt } else { "Drop here" }}</span>
            </button>
        }
        .into_any()
    }
}

/// Removes a condition, and leaves the focus on its card.
pub fn remove(draft: Draft, spot: Spot) {
    let card = Target::Card(spot.part.clone()).selector();
    draft.apply(Edit::RemoveCondition(spot));
    announce("Condition removed.");
    browser::focus_soon(format!("{card} .slot"));
}
