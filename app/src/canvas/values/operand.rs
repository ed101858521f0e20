//! The right-hand side of a test: a value that suits its operator, a named list or another field.

use leptos::prelude::*;
use messages::t;
use model::{Field, FieldType, Op, Operand, OperandShape, sentence};
use serde_json::Value;

use super::many::{ManyInput, ValuesBox};
use super::scalar::ScalarInput;
use super::window::WindowInput;
use crate::components::{Tab, Tabs};
use crate::draft::{Draft, Popup};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Value,
    List,
    Other,
}

#[component]
pub fn OperandInput(
    field: Field,
    op: Op,
    initial: Option<Operand>,
    #[prop(into)] on_change: Callback<(Option<Operand>,)>,
) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let (source, value, list, other) = match initial {
        Some(Operand::List(name)) => (Source::List, None, Some(name), None),
        Some(Operand::Other(path)) => (Source::Other, None, None, Some(path)),
        Some(Operand::Value(value)) => (Source::Value, Some(value), None, None),
        None => (Source::Value, None, None, None),
    };
    let source = RwSignal::new(source);
    let value = StoredValue::new(value);
    let [list, other] = [list, other].map(StoredValue::new);
    let offered = untrack(|| draft.suggested_values(&field));
    let field = if field.values.is_some() { field } else { Field { suggestions: offered, ..field } };
    let others = comparable(&field, op, untrack(|| draft.offered_fields()));
    let others: Vec<_> = others.iter().map(|other| (other.path.clone(), sentence::field_label(other).text())).collect();

    let list_tab = op.takes_many().then(|| (Source::List, t!("value-named-list")));
    let other_tab = (!others.is_empty()).then(|| (Source::Other, t!("value-another-field")));
    let switch = (list_tab.is_some() || other_tab.is_some()).then(|| {
        let first = if op.takes_many() { t!("value-many") } else { t!("value-a-value") };
        let tabs = [Some((Source::Value, first)), list_tab, other_tab].into_iter().flatten();
        let tab = move |(value, label): (Source, String)| view! { <Tab current=source value>{label}</Tab> };
        view! { <Tabs label=t!("value-compare-with") switch=true>{tabs.map(tab).collect_view()}</Tabs> }
    });
    let operand = move || match source.get_untracked() {
        Source::Value => value.get_value().map(Operand::Value),
        Source::List => list.get_value().map(Operand::List),
        Source::Other => other.get_value().map(Operand::Other),
    };
    let report = move || on_change.run((operand(),));
    // Switching to another tab changes nothing until something is chosen there.
    Effect::watch(move || source.get(), move |_, _, _| _ = operand().is_some().then(report), false);
    let set_value = Callback::new(move |next| {
        value.set_value(next);
        report();
    });
    let named = move |name: StoredValue<Option<String>>, label: String, choices: Vec<(String, String)>| {
        let options = choices.into_iter().map(|(key, text)| {
            let selected = name.read_value().as_ref() == Some(&key);
            view! { <option value=key selected=selected>{text}</option> }
        });
        let choose = move |event| {
            name.set_value(Some(event_target_value(&event)).filter(|name| !name.is_empty()));
            report();
        };
        view! {
            <select class="input" aria-label=label data-focus on:change=choose>
                <option value="">{t!("value-choose")}</option>
                {options.collect_view()}
            </select>
        }
    };
    let body = move || match source.get() {
        Source::Value => value_input(field.clone(), op, value.get_value(), set_value),
        Source::Other => named(other, t!("value-other-field"), others.clone()).into_any(),
        Source::List => {
            let lists = draft.now().lists().keys().map(|name| (name.clone(), name.clone())).collect();
            let kind = field.kind;
            let create = move |_| {
                let used_at = match draft.popup.get_untracked() {
                    Some(Popup::Condition(spot)) => Some(spot),
                    _ => None,
                };
                draft.open(Popup::List { name: None, kind: Some(kind), used_at });
            };
            view! {
                <div class="row">
                    {named(list, t!("value-list"), lists)}
                    <button type="button" class="btn" on:click=create>{t!("data-new-list")}</button>
                </div>
            }
            .into_any()
        }
    };
    view! { {switch} {body} }
}

/// The fields that `field` can be tested against. The field of an item can also be tested against the item's others.
fn comparable(field: &Field, op: Op, offered: Vec<Field>) -> Vec<Field> {
    let wanted = match field.kind.family() {
        family if op.takes_other() => family,
        FieldType::Text | FieldType::List if op.takes_other_list() => FieldType::List,
        _ => return Vec::new(),
    };
    let all = Field::flattened(&offered);
    let closed = Vec::from_iter(all.iter().filter(|it| it.kind == FieldType::Items && !field.runs_through(&it.path)));
    let fits = |other: &&Field| {
        other.path != field.path
            && other.kind.family() == wanted
            && !closed.iter().any(|items| other.runs_through(&items.path))
    };
    all.iter().chain([Field::now()]).filter(fits).cloned().collect()
}

fn value_input(field: Field, op: Op, initial: Option<Value>, on_change: Callback<Option<Value>>) -> AnyView {
    let items = initial.as_ref().and_then(Value::as_array).cloned().unwrap_or_default();
    match op.operand_shape() {
        OperandShape::Window => view! { <WindowInput initial=initial on_change=on_change /> }.into_any(),
        OperandShape::Range => {
            let ends = StoredValue::new([items.first().cloned(), items.get(1).cloned()]);
            let end = |index: usize, label: String| {
                let set = Callback::new(move |value| {
                    ends.write_value()[index] = value;
                    on_change.run(ends.get_value().into_iter().collect());
                });
                let initial = items.get(index).cloned();
                view! {
                    <div class="labelled">
                        {label.clone()} <ScalarInput field=field.clone() label=label initial=initial on_change=set />
                    </div>
                }
            };
            view! { {end(0, t!("value-from"))} {end(1, t!("value-up-to"))} }.into_any()
        }
        OperandShape::Many if op == Op::InIpRange => {
            let on_change = move |ranges: Vec<Value>| on_change.run((!ranges.is_empty()).then(|| ranges.into()));
            view! {
                <ValuesBox field label=t!("value-many") hint="10.0.0.0/8".into() initial=items on_change />
                <small>{t!("value-ip-ranges-hint")}</small>
            }
            .into_any()
        }
        OperandShape::Many => {
            view! { <ManyInput field=field label=t!("value-many") initial=items on_change=on_change /> }.into_any()
        }
        OperandShape::One | OperandShape::None => {
            view! { <ScalarInput field=field label=t!("value-one") initial=initial on_change=on_change /> }.into_any()
        }
    }
}
