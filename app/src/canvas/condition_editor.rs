//! What opens when a block or an empty slot is pressed.

use leptos::prelude::*;
use messages::t;
use model::request::ACTION_NAME;
use model::{Condition, Edit, Field, FieldType, Group, ItemsQuestion, Op, Operand, Side, Spot, Test, sentence};
use web_sys::SubmitEvent;

use super::blocks::{Block, PaletteSection, condition_sections, group_icon, item_section};
use super::condition::remove;
use super::drag::{Drag, DragItem};
use super::drop::{condition_item, items_of};
use super::items::{question_choice, summed_field_choice};
use super::target::Target;
use super::values::OperandInput;
use crate::components::{Form, Icon, MenuItem, Popover, keyed_view};
use crate::draft::{Draft, Popup};

/// Draws the open popup, if it is about a condition.
#[component]
pub fn ConditionEditor() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let draw = move |popup: Popup| {
        let (label, class, body): (_, _, Children) = match popup.clone() {
            Popup::Blocks(after) => (t!("canvas-add-condition"), "picker", Box::new(move || picker(draft, after))),
            Popup::Condition(spot) => match draft.now().condition(&spot.part)?.at(&spot.path)?.clone() {
                Condition::Test(test) if question(draft, &test).is_some() => {
                    (t!("canvas-edit-condition"), "form", Box::new(move || items_form(draft, spot)))
                }
                Condition::Test(test) => {
                    (t!("canvas-edit-condition"), "form", Box::new(move || test_form(draft, spot, test)))
                }
                other => (t!("canvas-edit-group"), "", Box::new(move || group_menu(draft, spot, &other))),
            },
            _ => return None,
        };
        let close = move || draft.close();
        let on_cancel = draft.canceller();
        Some(view! { <Popover anchor=popup.selector() label class on_close=close on_cancel children=body /> })
    };
    keyed_view(move || draft.popup.get(), move |popup| draw(popup).into_any())
}

fn picker(draft: Draft, after: Spot) -> AnyView {
    let search = RwSignal::new(String::new());
    let mut sections = untrack(|| condition_sections(draft));
    let items = items_of(draft, &after.part).and_then(|items| Field::find(draft.now().fields(), &items).cloned());
    if let Some(own) = items.map(|items| untrack(|| item_section(draft, &items))) {
        sections.retain(|section| section.title != own.title);
        sections.insert(0, own);
    }
    let sections = StoredValue::new(sections);
    let found = move || PaletteSection::search(sections.get_value(), &search.read());
    let blank = draft.now().condition(&after.part).and_then(|root| root.at(&after.path)) == Some(&Condition::Blank);
    let stray = (blank && !after.path.is_empty()).then(|| removal(draft, after.clone(), t!("canvas-remove-slot")));
    let target = StoredValue::new(Target::After(after).write());
    let choose = move |item: &DragItem| {
        draft.close();
        (item.on_drop)(&target.get_value(), Side::After);
    };
    let first = move |event: SubmitEvent| {
        event.prevent_default();
        _ = found().first().and_then(|section| section.blocks.first()).map(|block| choose(&block.item));
    };
    let section = move |PaletteSection { title, blocks, .. }| {
        let options = blocks.into_iter().map(|Block { item, .. }| {
            view! { <MenuItem icon=item.icon label=item.label.clone() on_choose=move || choose(&item) /> }
        });
        view! { <h3>{title}</h3>{options.collect_view()} }
    };
    view! {
        <form class="options" on:submit=first>
            <input
                class="input"
                type="search"
                placeholder=t!("palette-search")
                aria-label=t!("canvas-find-block")
                bind:value=search
            />
            {stray}
            {move || found().into_iter().map(section).collect_view()}
            {move || found().is_empty().then(|| view! { <h3>{t!("canvas-no-block")}</h3> })}
            <MenuItem icon="plus" label=t!("canvas-new-field") on_choose=move || draft.open(Popup::NewField) />
        </form>
    }
    .into_any()
}

fn removal(draft: Draft, spot: Spot, label: String) -> AnyView {
    let delete = move || {
        draft.close();
        remove(draft, spot.clone());
    };
    view! { <MenuItem icon="trash" label=label on_choose=delete /> }.into_any()
}

/// Moves the block without a pointer, or removes it.
fn common_actions(draft: Draft, spot: Spot) -> AnyView {
    let drag = expect_context::<Drag>();
    let from = spot.clone();
    let pick_up = move || {
        let document = draft.now();
        let moved = document.condition(&from.part).and_then(|root| root.at(&from.path));
        let label = moved.map(|moved| sentence::condition(moved, document.fields()).text()).unwrap_or_default();
        drag.pick_up(condition_item(draft, from.clone(), label));
        draft.close();
    };
    let removal = removal(draft, spot, t!("button-remove"));
    view! { <MenuItem icon="grip" label=t!("canvas-move") on_choose=pick_up />{removal} }.into_any()
}

fn group_menu(draft: Draft, spot: Spot, condition: &Condition) -> AnyView {
    let kinds = condition.group().map(|(current, members)| {
        let members: Vec<_> = members.into_iter().map(|(_, member)| member.clone()).collect();
        let kind = |group: Group| {
            let edit = Edit::SetCondition { at: spot.clone(), condition: group.of(members.clone()) };
            let choose = move || {
                draft.close();
                draft.apply(edit.clone());
            };
            let label = t!("canvas-change-group", group = group.label());
            view! { <MenuItem icon=group_icon(group) label=label on_choose=choose /> }
        };
        Group::ALL.into_iter().filter(|group| *group != current).map(kind).collect_view()
    });
    view! { <div class="options">{kinds}{common_actions(draft, spot)}</div> }.into_any()
}

fn question(draft: Draft, test: &Test) -> Option<ItemsQuestion> {
    ItemsQuestion::of(test, Field::find(draft.now().fields(), &test.field)?)
}

/// What a block asks about its items. One that gives a number goes on with the comparison of that number.
fn items_form(draft: Draft, spot: Spot) -> AnyView {
    let at = StoredValue::new(spot);
    let block = Memo::new(move |_| {
        let document = draft.document.get();
        let Spot { part, path } = at.get_value();
        let Condition::Test(test) = document.condition(&part)?.at(&path)? else { return None };
        Some((test.clone(), Field::find(document.fields(), &test.field)?.clone()))
    });
    let current = Signal::derive(move || block.get().and_then(|(test, field)| ItemsQuestion::of(&test, &field)));
    let ask = move |question: ItemsQuestion| {
        let Some((test, field)) = block.get_untracked() else { return };
        let (test, field) = question.instead_of(&test, &field, draft.now().fields());
        let set = Edit::SetCondition { at: at.get_value(), condition: Condition::Test(test) };
        draft.type_in(Edit::Many(vec![Edit::PutField(field), set]));
    };
    let term = Signal::derive(move || block.get().and_then(|(_, field)| field.formula).unwrap_or_default());
    let sum_up = move |term| {
        _ = block.get_untracked().map(|(test, _)| draft.type_in(Edit::SetFormula { path: test.field, term }));
    };
    let has_value = Memo::new(move |_| current.get().is_some_and(|question| question.take().needs_value()));
    let rest = move |is_number| match block.get().filter(|_| is_number) {
        Some((test, _)) => test_form(draft, at.get_value(), test),
        None => view! { <Form on_submit=move || draft.close()>{actions_row(draft, at.get_value())}</Form> }.into_any(),
    };
    view! {
        <div class="stack items-form">
            <div class="row wrap">
                {question_choice(ItemsQuestion::all().collect(), current, ask)}
                {move || has_value.get().then(|| summed_field_choice(draft, term, sum_up))}
            </div>
            {keyed_view(move || Some(matches!(current.get()?, ItemsQuestion::Number(_))), rest)}
        </div>
    }
    .into_any()
}

fn actions_row(draft: Draft, spot: Spot) -> AnyView {
    view! {
        <div class="row actions-row">
            {common_actions(draft, spot)}<button class="btn primary small end">{t!("button-done")}</button>
        </div>
    }
    .into_any()
}

fn test_form(draft: Draft, spot: Spot, initial: Test) -> AnyView {
    // A field of an item knows only its path from the item.
    let found =
        Field::find(draft.now().fields(), &initial.field).map(|it| Field { path: initial.field.clone(), ..it.clone() });
    let field = found.unwrap_or_else(|| Field::new(&initial.field, FieldType::Text));
    let op = RwSignal::new(initial.op);
    let test = RwSignal::new(initial);
    let at = StoredValue::new(spot.clone());
    let write = move |next: Test| {
        let other = next.paths().nth(1);
        let needed = untrack(|| draft.offered_fields()).into_iter().filter(|field| Some(field.path.as_str()) == other);
        let set = Edit::SetCondition { at: at.get_value(), condition: Condition::Test(next.clone()) };
        draft.type_in(Edit::Many(vec![Edit::UseFields(needed.collect()), set]));
        test.set(next);
    };
    // The arrow keys step through the comparisons. Keeping what was entered lets it survive one that cannot use it.
    let entered = StoredValue::new(test.get_untracked());
    let choose_op = move |event: web_sys::Event| {
        if let Some(&next) = event_target_value(&event).parse().ok().and_then(|index: usize| Op::ALL.get(index)) {
            write(entered.get_value().with_op(next));
            op.set(next);
        }
    };
    let kind = field.kind;
    let options = Op::ALL.into_iter().enumerate().filter(|(_, op)| op.applies_to(kind)).map(|(index, each)| {
        view! { <option value=index selected=each == op.get_untracked()>{each.label(kind).text()}</option> }
    });
    let label = (!field.is_block()).then(|| sentence::label(&field.path, draft.now().fields()).text());
    let about = (field.path == ACTION_NAME).then(|| view! { <small>{t!("canvas-action-explained")}</small> });
    let operand = move |op| {
        let set = move |operand: Option<Operand>| {
            entered.set_value(Test { operand, ..test.get_untracked() });
            write(entered.get_value());
        };
        view! { <OperandInput field=field.clone() op=op initial=test.get().operand on_change=set /> }.into_any()
    };
    let problem = move || {
        let cause =
            draft.vocabulary.read().compile_test(&test.read()).err().filter(|_| test.read().operand.is_some())?;
        Some(view! { <p class="item bad" role="alert"><Icon name="error" /><span>{cause.text()}</span></p> })
    };
    let done = move |event: SubmitEvent| {
        event.prevent_default();
        draft.close();
    };
    view! {
        <form class="stack" on:submit=done>
            <label class="labelled">
                <b>{label}</b>
                <select class="input" aria-label=t!("canvas-comparison") on:change=choose_op>
                    {options.collect_view()}
                </select>
            </label>
            {keyed_view(move || Some(op.get()).filter(|op| !op.is_presence()), operand)}
            {about}
            {problem}
            {actions_row(draft, spot)}
        </form>
    }
    .into_any()
}
