//! Starting a value, and what a field does when it is dropped on one.

use leptos::prelude::*;
use messages::t;
use model::{Edit, Field, FieldType, NOW, NewValue, Part, Take, Term, TimeUnit, sentence};
use wasm_bindgen::JsCast;

use super::formula::insert_field;
use super::target::Target;
use crate::browser;
use crate::components::toast;
use crate::draft::Draft;

/// The values that the palette offers to start.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueBlock {
    Formula,
    Scorecard,
    LookupTable,
    TimeSince,
    Age,
    Items,
}

impl ValueBlock {
    /// The block for items is there once a field has items.
    pub fn offered(draft: Draft) -> Vec<Self> {
        let has_items = draft.offered_fields().iter().any(|field| field.kind == FieldType::Items);
        let always = [Self::Formula, Self::Scorecard, Self::LookupTable, Self::TimeSince, Self::Age];
        always.into_iter().chain(has_items.then_some(Self::Items)).collect()
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Formula => "fx",
            Self::Scorecard => "score",
            Self::LookupTable => "table",
            Self::TimeSince => "clock",
            Self::Age => "calendar",
            Self::Items => "list",
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Formula => t!("value-block-formula"),
            Self::Scorecard => t!("value-block-scorecard"),
            Self::LookupTable => t!("value-block-lookup"),
            Self::TimeSince => t!("value-block-since"),
            Self::Age => t!("value-block-age"),
            Self::Items => t!("value-block-items"),
        }
    }

    /// A block that needs a date starts with the draft's last one. Failing that, or if it needs items, it starts with
    /// the first such field on offer. Its card can change the field.
    pub fn add(self, draft: Draft) {
        let fields = untrack(|| draft.offered_fields());
        let first = |suits: fn(&Field) -> bool| fields.iter().find(|field| suits(field));
        let own = draft.fields.get_untracked();
        let date = own.iter().rfind(|field| is_moment(field) && !field.is_inline()).or_else(|| first(is_moment));
        let new = match self {
            Self::Formula => Some(NewValue::Formula(Term::Blank)),
            Self::Scorecard => Some(NewValue::Scorecard),
            Self::LookupTable => Some(NewValue::LookupTable),
            Self::TimeSince => date.map(|date| since(TimeUnit::Days, date)),
            Self::Age => date.map(|date| since(TimeUnit::Years, date)),
            Self::Items => first(|field| field.kind == FieldType::Items).map(count),
        };
        match new {
            Some(new) => add_value(draft, new, &self.label()),
            None => toast(t!("value-needs-date")),
        }
    }
}

pub fn is_moment(field: &Field) -> bool {
    matches!(field.kind, FieldType::Date | FieldType::Datetime)
}

fn since(unit: TimeUnit, date: &Field) -> NewValue {
    NewValue::Formula(Term::Elapsed { unit, from: date.path.clone(), to: None })
}

fn count(items: &Field) -> NewValue {
    NewValue::Formula(Term::Over { items: items.path.clone(), take: Take::Count, of: None, filter: None })
}

/// Leaves its name selected, so that typing replaces it.
fn add_value(draft: Draft, new: NewValue, name: &str) {
    let offered = untrack(|| draft.offered_fields());
    let Some((edit, card)) = draft.now().as_policy().map(|policy| policy.add_value(new, name, &offered)) else {
        return;
    };
    draft.apply(edit);
    draft.show(&card.part());
    let name = format!("{} input.name", Target::Card(card.part()).selector());
    request_animation_frame(move || {
        if let Some(input) = browser::find(&name).and_then(|it| it.dyn_into::<web_sys::HtmlInputElement>().ok()) {
            _ = input.focus();
            input.select();
        }
    });
}

/// Drops the field at `path` on a place that [takes a field](Target::takes_field).
pub fn drop_field(draft: Draft, target: &Target, path: &str) {
    let offered = untrack(|| draft.offered_fields());
    let Some(field) = Field::find(&offered, path) else { return };
    let is_items = field.kind == FieldType::Items;
    match target {
        Target::Formula(_) => {
            if Field::find(&draft.formula_fields.get_untracked(), path).is_none() {
                draft.apply(Edit::UseFields(vec![field.clone()]));
            }
            insert_field(draft, target, path);
        }
        // It is a field of each item.
        _ if field.path != path => toast(t!("value-item-field-alone")),
        Target::NewValue if is_items => add_value(draft, count(field), &ValueBlock::Items.label()),
        Target::NewValue if is_moment(field) && path != NOW => {
            add_value(draft, since(TimeUnit::Days, field), &ValueBlock::TimeSince.label());
        }
        Target::NewValue => add_value(draft, NewValue::Formula(Term::field(path)), &ValueBlock::Formula.label()),
        Target::Moment { path: value, is_start } if is_moment(field) => set_moment(draft, value, *is_start, field),
        Target::Moment { .. } => toast(t!("value-not-a-date", field = sentence::field_label(field))),
        Target::Bands(table) => add_bands(draft, table, field),
        _ if is_items => toast(t!("canvas-only-fields-are-columns")),
        Target::ColumnOf(table) => {
            draft.open_table.set(Some(table.clone()));
            draft.add_column(field);
        }
        _ => draft.add_column(field),
    }
}

pub fn set_moment(draft: Draft, path: &str, is_start: bool, moment: &Field) {
    let formula = Field::find(draft.now().fields(), path).and_then(|field| field.formula.clone());
    let Some(Term::Elapsed { unit, mut from, mut to }) = formula else { return };
    match is_start {
        true => from.clone_from(&moment.path),
        false => to = Some(moment.path.clone()).filter(|to| to != NOW),
    }
    let set = Edit::SetFormula { path: path.into(), term: Term::Elapsed { unit, from, to } };
    draft.apply(Edit::Many(vec![Edit::UseFields(vec![moment.clone()]), set]));
}

pub fn add_bands(draft: Draft, table: &str, field: &Field) {
    if !field.kind.is_ordered() {
        return toast(t!("bands-need-order", field = sentence::field_label(field)));
    }
    if let Some((edit, id)) = draft.now().as_policy().and_then(|policy| Some(policy.table(table)?.add_bands(field))) {
        draft.apply(edit);
        browser::focus_soon(format!("{} input", Target::Card(Part::Row { table: table.into(), id }).selector()));
    }
}
