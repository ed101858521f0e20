//! The blocks that the palette offers.

use std::sync::Arc;

use jiff::tz::TimeZone;
use leptos::prelude::*;
use messages::t;
use model::request::ACTION_NAME;
use model::{Condition, Day, Field, FieldType, Group, NOW, Op, Side, Test, WindowSpec, sentence};

use super::calculate::ValueBlock;
use super::drag::DragItem;
use super::drop::add_condition;
use super::formula::field_icon;
use super::target::Target;
use crate::draft::Draft;

#[derive(Clone)]
pub struct Block {
    pub item: DragItem,
    /// More words by which a search finds it.
    pub keywords: String,
    /// The CSS variable that colours its icon.
    pub tone: Option<&'static str>,
}

#[derive(Clone)]
pub struct PaletteSection {
    pub title: String,
    pub blocks: Vec<Block>,
    /// A pinned section stays in view below those that scroll.
    pub pinned: bool,
}

impl PaletteSection {
    /// Keeps only the blocks that `search` finds, and drops the sections that are then empty.
    pub fn search(mut sections: Vec<Self>, search: &str) -> Vec<Self> {
        let search = search.trim().to_lowercase();
        for Self { title, blocks, .. } in &mut sections {
            let text = |block: &Block| format!("{} {} {title}", block.item.label, block.keywords).to_lowercase();
            blocks.retain(|block| text(block).contains(&search));
        }
        sections.retain(|section| !section.blocks.is_empty());
        sections
    }
}

/// Office hours in the author's time zone.
pub fn working_hours() -> WindowSpec {
    let zone = TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
    WindowSpec { days: Day::ALL[..5].iter().copied().collect(), from: "09:00".into(), to: "17:00".into(), zone }
}

/// "Action is …" with its value still to be typed, and the field that it reads.
pub fn action_test(draft: Draft) -> Option<(Condition, Field)> {
    let field = Field::find(&draft.offered_fields(), ACTION_NAME)?.clone();
    Some((Condition::Test(Test::starting(&field)), field))
}

/// Every block that is a condition: actions, the catalog's fields and the draft's own, time, and groups.
pub fn condition_sections(draft: Draft) -> Vec<PaletteSection> {
    let mut sections = Vec::from_iter(action_section(draft));
    sections.extend(field_sections(draft));
    sections.extend([time_section(draft), group_section(draft)]);
    sections
}

fn action_section(draft: Draft) -> Option<PaletteSection> {
    let (unnamed, field) = action_test(draft)?;
    let named = |action: String| {
        let condition = Condition::test(ACTION_NAME, Op::Is, action.as_str());
        block(draft, "bolt", action, Some(&field), condition)
    };
    let mut blocks: Vec<_> = draft.suggested_values(&field).into_iter().map(named).collect();
    let label = if blocks.is_empty() { t!("palette-first-action") } else { t!("palette-another-action") };
    blocks.push(block(draft, "text", label, Some(&field), unnamed));
    Some(PaletteSection { title: t!("palette-actions"), blocks, pinned: false })
}

/// The blocks that start a calculated value.
pub fn value_section(draft: Draft) -> PaletteSection {
    let block = |kind: ValueBlock| {
        let on_drop = Arc::new(move |_: &str, _| kind.add(draft));
        Block {
            item: DragItem { kind: "value", icon: kind.icon(), label: kind.label(), on_drop },
            keywords: String::new(),
            tone: None,
        }
    };
    PaletteSection {
        title: t!("palette-calculate"),
        blocks: ValueBlock::offered(draft).into_iter().map(block).collect(),
        pinned: false,
    }
}

/// The fields of each of the `items`.
pub fn item_section(draft: Draft, items: &Field) -> PaletteSection {
    let blocks = Field::of_items(std::slice::from_ref(items), &items.path)
        .into_iter()
        .map(|field| field_block(draft, &field, items));
    PaletteSection {
        title: t!("palette-item-fields", items = sentence::field_label(items)),
        blocks: blocks.collect(),
        pinned: false,
    }
}

/// `declared` is the field itself, or the items that have it.
fn field_block(draft: Draft, field: &Field, declared: &Field) -> Block {
    let condition = Condition::Test(Test::starting(field));
    let block = block(draft, field_icon(draft, field), sentence::field_label(field).text(), Some(declared), condition);
    Block { tone: field.is_calculated().then_some("accent"), ..block }
}

fn field_sections(draft: Draft) -> Vec<PaletteSection> {
    let catalog = draft.catalog.read();
    let own = draft.fields.read();
    let is_policy = draft.now().as_policy().is_some();
    let mut fields = draft.offered_fields();
    fields.retain(|field| field.path != ACTION_NAME);
    fields.sort_by_key(Field::is_calculated);
    let mut sections = Vec::<PaletteSection>::new();
    for field in &fields {
        let entry = catalog.iter().find(|entry| entry.field.path == field.path);
        let title = match entry.and_then(|entry| entry.group.clone()) {
            _ if field.is_calculated() && own.contains(field) => t!("palette-calculated"),
            Some(group) => group,
            None if field.is_calculated() => t!("palette-shared-values"),
            None if is_policy => t!("palette-request"),
            None if entry.is_some() => t!("palette-fields"),
            None => t!("palette-draft-fields"),
        };
        let block = field_block(draft, field, field);
        match sections.iter_mut().find(|section| section.title == title) {
            Some(section) => section.blocks.push(block),
            None => sections.push(PaletteSection { title, blocks: vec![block], pinned: false }),
        }
    }
    sections
        .extend(fields.iter().filter(|field| field.kind == FieldType::Items).map(|items| item_section(draft, items)));
    sections
}

fn time_section(draft: Draft) -> PaletteSection {
    let hours = serde_json::to_value(working_hours()).unwrap_or_default();
    let blocks = vec![
        block(draft, "clock", t!("palette-working-hours"), None, Condition::test(NOW, Op::During, hours)),
        block(draft, "calendar", t!("palette-date-time"), None, Condition::Test(Test::starting(Field::now()))),
    ];
    PaletteSection { title: t!("palette-time"), blocks, pinned: false }
}

fn group_section(draft: Draft) -> PaletteSection {
    let empty_group = |group: Group| {
        block(draft, group_icon(group), group.label().capitalized().text(), None, group.of(vec![Condition::Blank]))
    };
    let mut blocks = Vec::from(Group::ALL.map(empty_group));
    blocks.push(block(draft, "always", t!("palette-always"), None, Condition::ALWAYS));
    PaletteSection { title: t!("palette-groups"), blocks, pinned: true }
}

/// A block that adds `condition`, together with the draft's copy of the `field` that it reads.
fn block(draft: Draft, icon: &'static str, label: String, field: Option<&Field>, condition: Condition) -> Block {
    let keywords = field.map(|field| field.path.clone()).unwrap_or_default();
    let fields = Vec::from_iter(field.cloned());
    let on_drop = move |target: &str, side: Side| {
        if let Some(target) = Target::read(target) {
            add_condition(draft, target, side, condition.clone(), fields.clone());
        }
    };
    Block { item: DragItem { kind: "block", icon, label, on_drop: Arc::new(on_drop) }, keywords, tone: None }
}

pub fn group_icon(group: Group) -> &'static str {
    match group {
        Group::All => "all",
        Group::Any => "any",
        Group::None => "none",
    }
}
