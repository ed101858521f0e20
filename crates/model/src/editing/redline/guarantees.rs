//! Guarantees in two versions, and what else in a policy changes what they promise.

use messages::{Message, msg};

use super::calculated::ValueChange;
use super::lists::ListChange;
use super::{Mark, Pair};
use crate::meaning::{Condition, Field, Guarantee, Op, Operand, Policy};
use crate::sentence;

#[derive(Clone, Debug, PartialEq)]
pub struct GuaranteeChange {
    pub guarantee: Pair<Guarantee>,
    /// The lists and fields whose edits may take requests out of it, such as "the list Blocked payees". Each changes
    /// what it promises, even where its own words stay.
    pub through: Vec<Message>,
}

/// What was edited besides the guarantees.
pub(super) struct Surroundings<'a> {
    pub before: Option<&'a Policy>,
    pub fields: &'a [Pair<Field>],
    pub lists: &'a [ListChange],
    pub values: &'a [ValueChange],
}

impl GuaranteeChange {
    pub(super) fn new(mut guarantee: Pair<Guarantee>, edited: &Surroundings) -> Self {
        if let Pair { before: Some(old), after: Some(new) } = &mut guarantee
            && old.when.normalized() == new.when.normalized()
        {
            old.when = new.when.clone();
        }
        let kept = guarantee.before.as_ref().filter(|_| guarantee.after.is_some());
        let through = kept.map(|old| edited.narrowing(&old.when)).unwrap_or_default();
        Self { guarantee, through }
    }

    /// Whether what was promised before may no longer be.
    pub fn may_weaken(&self) -> bool {
        matches!(self.guarantee.mark(), Mark::Edited | Mark::Removed) || !self.through.is_empty()
    }
}

impl Surroundings<'_> {
    /// The edits after which `when` may hold for fewer requests.
    fn narrowing(&self, when: &Condition) -> Vec<Message> {
        let Some(before) = self.before else { return Vec::new() };
        let needed = before.definitions().needed(when.paths());
        let values = Vec::from_iter(self.values.iter().filter(|value| value.paths().any(|path| needed.contains(path))));
        let lists = self.lists.iter().filter(|list| {
            list_may_narrow(when, list, false) || values.iter().any(|value| value.uses_list(&list.name))
        });
        let tables = values.iter().filter(|value| matches!(value, ValueChange::Table(_)) && value.mark() != Mark::Same);
        let redefined = self.fields.iter().filter(|field| field.as_ref().map(Field::meaning).mark() != Mark::Same);
        let mut fields = Vec::new();
        for field in redefined.chain(tables.flat_map(|table| table.fields())).flat_map(|field| &field.before) {
            if needed.contains(&field.path) && !fields.contains(&field) {
                fields.push(field);
            }
        }
        let lists = lists.map(|list| msg!("redline-list", name = &list.name));
        lists
            .chain(fields.into_iter().map(|field| msg!("redline-field", name = sentence::field_label(field))))
            .collect()
    }
}

/// Whether the edit of `list` can make `condition` false for a request, or true if it is `negated`. One more entry in a
/// list of blocked cards cannot, so the guarantee that they are rejected then only promises more.
fn list_may_narrow(condition: &Condition, list: &ListChange, negated: bool) -> bool {
    match condition {
        Condition::Test(test) if matches!(&test.operand, Some(Operand::List(name)) if *name == list.name) => {
            let grows_with_list = !matches!(test.op, Op::NoneOf | Op::HasNone | Op::HasAll);
            let narrowing = if grows_with_list != negated { &list.removed } else { &list.added };
            !narrowing.is_empty()
        }
        group => {
            let negated = negated != matches!(group, Condition::Not(_));
            group.parts().iter().any(|part| list_may_narrow(part, list, negated))
        }
    }
}
