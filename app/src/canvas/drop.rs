//! What a drop does to the draft.

use std::sync::Arc;

use leptos::prelude::untrack;
use messages::t;
use model::request::ACTION_NAME;
use model::{Condition, Edit, Field, FieldType, Lists, Part, Rule, Side, Spot, Term, Test};

use super::calculate::drop_field;
use super::drag::DragItem;
use super::target::Target;
use crate::browser;
use crate::components::toast;
use crate::draft::{Draft, Popup};

impl Target {
    /// Where a dropped condition goes, and the edit that must first create its rule or its line.
    fn resolve(self, draft: Draft, side: Side) -> Option<(Spot, Side, Option<Edit>)> {
        Some(match self {
            Self::Beside(spot) => (spot, side, None),
            Self::After(spot) => (spot, Side::After, None),
            Self::Card(Part::Table(table)) | Self::NewLine(table) => {
                let document = draft.now();
                let rows = document.as_policy()?.rows(Some(&table))?;
                let empty = rows.iter().last().filter(|(_, when)| **when == Condition::Blank).map(|(id, _)| id.clone());
                let id = empty.clone().or_else(|| rows.fresh_ids().next())?;
                let new_line = empty.is_none().then(|| rows.add(id.clone(), None));
                (Spot { part: rows.part(id), path: Vec::new() }, Side::After, new_line)
            }
            Self::Card(part) => {
                let (path, _) = draft.now().condition(&part)?.line().pop()?;
                (Spot { part, path }, Side::After, None)
            }
            Self::NewRule => {
                let id = draft.next_rule_id();
                let rules = vec![Rule { id: id.clone(), ..Rule::default() }];
                let new_rule = Edit::InsertRules { rules, before: None, fields: Vec::new(), lists: Lists::new() };
                (Spot { part: Part::Rule(id), path: Vec::new() }, Side::After, Some(new_rule))
            }
            _ => return None,
        })
    }
}

/// Adds a block's condition, and asks for its value if it needs one.
pub fn add_condition(draft: Draft, target: Target, side: Side, condition: Condition, fields: Vec<Field>) {
    if target.takes_field() {
        return match &condition {
            Condition::Test(test) => drop_field(draft, &target, &test.field),
            _ => toast(t!("canvas-only-fields-are-columns")),
        };
    }
    let Some((at, side, new_rule)) = target.resolve(draft, side) else { return };
    let needs_value = matches!(&condition, Condition::Test(test) if test.operand.is_none());
    let (condition, fields, block) = match about_items(draft, &at.part, &condition) {
        Some((test, field)) => (Condition::Test(test), [fields, vec![field.clone()]].concat(), Some(field)),
        None => (condition, fields, None),
    };
    let root = draft.now().condition(&at.part).cloned().unwrap_or_default();
    let part = at.part.clone();
    let in_group = root.line().iter().all(|(path, _)| *path != at.path);

    // A request has one action, so a second one dropped on the line means "this one too".
    if let Some(((path, old), (_, new))) = root.actions().zip(condition.actions()).filter(|_| !in_group) {
        let all = old.iter().chain(new.iter().filter(|action| !old.contains(action))).cloned().collect();
        let condition = Condition::Test(Test::among(ACTION_NAME, all));
        let at = Spot { part, path };
        focus_condition(at.clone());
        return draft.apply(Edit::SetCondition { at, condition });
    }

    let landed = Spot { part, path: root.landing(&at.path, side) };
    let edits = new_rule.into_iter().chain([Edit::UseFields(fields), Edit::AddCondition { at, side, condition }]);
    draft.apply(Edit::Many(edits.collect()));
    draft.show(&landed.part);
    let inside = block.map(|block| Spot { part: Part::Field(block.path), path: Vec::new() });
    match inside {
        Some(inside) if draft.now().condition(&inside.part) == Some(&Condition::Blank) => {
            draft.open(Popup::Blocks(inside))
        }
        inside if needs_value => draft.open(Popup::Condition(inside.unwrap_or(landed))),
        _ => focus_condition(landed),
    }
}

/// The items that the condition of `part` is asked of, one by one.
pub fn items_of(draft: Draft, part: &Part) -> Option<String> {
    let Part::Field(path) = part else { return None };
    match Field::find(draft.now().fields(), path)?.formula.as_ref()? {
        Term::Over { items, .. } => Some(items.clone()),
        _ => None,
    }
}

/// "Any item in…", for a block of items or of one of their fields that lands outside a condition on those items.
fn about_items(draft: Draft, part: &Part, condition: &Condition) -> Option<(Test, Field)> {
    let Condition::Test(test) = condition else { return None };
    let offered = untrack(|| draft.offered_fields());
    let holds =
        |items: &&Field| items.path == test.field || Field::new(&test.field, FieldType::Text).runs_through(&items.path);
    let items = offered.iter().filter(|field| field.kind == FieldType::Items).find(holds)?;
    let filter = if items.path == test.field { Condition::Blank } else { condition.clone() };
    (items_of(draft, part).as_ref() != Some(&items.path))
        .then(|| Field::any_item(&items.path, filter, draft.now().fields()))
}

/// The condition at `from`, as an item to drag elsewhere.
pub fn condition_item(draft: Draft, from: Spot, label: String) -> DragItem {
    let on_drop = move |target: &str, side| {
        let Some((to, side, new_rule)) = Target::read(target).and_then(|target| target.resolve(draft, side)) else {
            return;
        };
        let moved = draft.now().condition(&from.part).and_then(|root| root.at(&from.path)).cloned();
        let part = to.part.clone();
        let edits = new_rule.into_iter().chain([Edit::MoveCondition { from: from.clone(), to, side }]);
        draft.apply(Edit::Many(edits.collect()));
        // Taking it out shifts the paths around it, so the new place is found by searching.
        if let Some(path) = moved.and_then(|moved| path_to(draft.now().condition(&part)?, &moved)) {
            focus_condition(Spot { part, path });
        }
    };
    DragItem { kind: "condition", icon: "grip", label, on_drop: Arc::new(on_drop) }
}

fn path_to(root: &Condition, wanted: &Condition) -> Option<Vec<usize>> {
    if root == wanted {
        return Some(Vec::new());
    }
    root.parts().iter().enumerate().find_map(|(index, part)| Some([vec![index], path_to(part, wanted)?].concat()))
}

fn focus_condition(spot: Spot) {
    browser::focus_soon(Popup::Condition(spot).selector());
}
