//! The two versions of each edited policy, laid over each other.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use findings::{Anchor, Step};
use model::redline::{ListChange, Mark, Pair, Redline, ValueChange};
use model::{Condition, Field, Key, NOW, Op, Operand, Policy};

use crate::diff::{Deciders, Sides};
use crate::policy_encoding::PolicyEncoding;

pub struct EditedPolicies<'a> {
    pub sides: &'a Sides<'a>,
    /// The old side, and then the new.
    pub deciders: [Deciders<'a>; 2],
    pub versions: BTreeMap<&'a Key, Versions<'a>>,
}

pub struct Versions<'a> {
    pub key: &'a Key,
    /// The old version, and then the new.
    pub encodings: [Option<&'a PolicyEncoding<'a>>; 2],
    pub redline: Redline,
    /// For each version, the place of each of its rules in the redline, by id.
    places: [HashMap<String, usize>; 2],
    /// The edits of how a value is read or calculated, each with the paths that it defines.
    pub definitions: Vec<(Anchor, Vec<String>)>,
}

/// The old side, and then the new.
pub fn both<T>(pair: Pair<T>) -> [Option<T>; 2] {
    [pair.before, pair.after]
}

impl<'a> EditedPolicies<'a> {
    pub fn new(sides: &'a Sides<'a>, edited: &HashSet<&'a Key>) -> Self {
        let deciders = sides.policy_sets.each_ref().map(Deciders::new);
        let versions =
            edited.iter().map(|&key| (key, Versions::new(key, deciders.each_ref().map(|it| it.policy(key)))));
        Self { sides, versions: versions.collect(), deciders }
    }
}

impl<'a> Versions<'a> {
    fn new(key: &'a Key, encodings: [Option<&'a PolicyEncoding<'a>>; 2]) -> Self {
        let [before, after] = encodings.map(|encoding| encoding.map(|encoding| encoding.policy.source.clone()));
        let redline = Redline::new(Pair { before, after });
        let places = [0, 1].map(|side| {
            let rules = redline.rules.iter().zip(0..);
            rules.filter_map(|(change, place)| Some((both(change.rule.as_ref())[side]?.id.clone(), place))).collect()
        });
        Self { key, encodings, places, definitions: edited_definitions(&redline), redline }
    }

    pub fn source(&self, side: usize) -> Option<&'a Policy> {
        Some(&self.encodings[side]?.policy.source)
    }

    pub fn fields(&self, side: usize) -> &'a [Field] {
        self.source(side).map_or(&[], |policy| &policy.fields)
    }

    /// The place in the redline of the rule at which `step` is.
    pub fn place(&self, side: usize, step: &Step) -> Option<usize> {
        let (Step::Rule(id) | Step::Unreadable(Some(id))) = step else { return None };
        self.places[side].get(id).copied()
    }

    /// The validity window and the scope, as one condition.
    pub fn applies(&self, side: usize) -> Option<Condition> {
        let policy = self.source(side)?;
        let ends = [(Op::AtLeast, &policy.valid_from), (Op::LessThan, &policy.valid_until)];
        let ends = ends.into_iter().filter_map(|(op, end)| Some(Condition::test(NOW, op, end.clone()?)));
        Some(Condition::All([policy.scope.clone()].into_iter().chain(ends).collect()))
    }

    /// The edited lists that `condition` names.
    pub fn edited_lists(&self, condition: &Condition) -> Vec<&ListChange> {
        self.redline.lists.iter().filter(|list| list.is_edit() && condition.uses_list(&list.name)).collect()
    }

    /// The edits of the fields at `paths`, and of all that those are calculated from.
    pub fn edited_beneath<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<&Anchor> {
        if self.definitions.is_empty() {
            return Vec::new();
        }
        let paths = Vec::from_iter(paths);
        let policies = [0, 1].into_iter().filter_map(|side| self.source(side));
        let needed: BTreeSet<_> = policies.flat_map(|policy| policy.definitions().needed(paths.clone())).collect();
        // The fields of items are edited together with the field that holds them.
        let is_needed = |path: &String| {
            needed.contains(path)
                || needed.iter().any(|it| it.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')))
        };
        self.definitions.iter().filter(|(_, paths)| paths.iter().any(is_needed)).map(|(anchor, _)| anchor).collect()
    }

    /// Whether `condition` means the same in both versions.
    pub fn is_stable(&self, condition: &Condition) -> bool {
        let is_stable = |name: &String| self.redline.lists.iter().all(|list| list.name != *name || !list.is_edit());
        condition.tests().iter().all(|test| !matches!(&test.operand, Some(Operand::List(name)) if !is_stable(name)))
            && self.edited_beneath(condition.paths()).is_empty()
    }
}

fn edited_definitions(redline: &Redline) -> Vec<(Anchor, Vec<String>)> {
    let values = redline.values.iter().filter_map(|value| {
        let has_edited_list = redline.lists.iter().any(|list| list.is_edit() && value.uses_list(&list.name));
        let (anchor, is_edited) = match value {
            ValueChange::Formula(field) => (Anchor::Field(value.paths().next()?.into()), is_redefined(field)),
            ValueChange::Table(change) => {
                (Anchor::Table(change.table.as_ref().latest()?.id.clone()), value.mark() != Mark::Same)
            }
        };
        (is_edited || has_edited_list).then(|| (anchor, value.paths().map(String::from).collect()))
    });
    let read = redline.fields.iter().filter(|field| is_redefined(field)).filter_map(|field| {
        let (old, new) = field.before.as_ref().zip(field.after.as_ref())?;
        (!old.is_calculated() && !new.is_calculated())
            .then(|| (Anchor::Field(new.path.clone()), vec![new.path.clone()]))
    });
    values.chain(read).collect()
}

fn is_redefined(field: &Pair<Field>) -> bool {
    field.as_ref().map(Field::meaning).mark() != Mark::Same
}
