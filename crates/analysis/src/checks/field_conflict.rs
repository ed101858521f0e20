//! Finds a path that two policies read as different types, or that runs through a path of another policy. Whole
//! numbers and numbers count as one type, and so do choices and text.
//!
//! No value can be readable for both, so one of the two policies rejects every request in which it needs that value.
//!
//! Example: one policy reads `amount` as a number, and another reads `amount` as text or reads `amount.cents`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use findings::{Code, Finding};
use messages::msg;
use model::{CompiledPolicy, Field, Part};

use crate::labels::type_name;

/// The paths that clash with any in `set`. Most sets have none, and then no two policies need be compared.
pub fn disputed(set: &[Arc<CompiledPolicy>]) -> HashSet<&str> {
    let mut families = HashMap::<_, BTreeSet<_>>::new();
    for (_, field) in set.iter().flat_map(|policy| policy.vocabulary.request_fields()) {
        families.entry(field.path()).or_default().insert(field.kind().family());
    }
    let mut disputed = HashSet::new();
    for (&path, own) in &families {
        disputed.extend((own.len() > 1).then_some(path));
        let outer = path.match_indices('.').map(|(end, _)| &path[..end]).filter(|outer| families.contains_key(outer));
        disputed.extend(outer.flat_map(|outer| [outer, path]));
    }
    disputed
}

pub fn check(policy: &CompiledPolicy, set: &[Arc<CompiledPolicy>], disputed: &HashSet<&str>) -> Vec<Finding> {
    let key = &policy.source.key;
    let conflict = |field: &Field| {
        let others = set.iter().filter(|other| other.source.key != *key);
        let clashes = others.filter_map(|other| {
            let (_, theirs) = other.vocabulary.request_fields().find(|(_, theirs)| clash(field, &theirs.source))?;
            Some((&other.source, &theirs.source))
        });
        let clashes: Vec<_> = clashes.collect();
        let (other, theirs) = clashes.first()?;
        let message = msg!(
            "field-conflict",
            path = &field.path,
            kind = type_name(field.kind),
            policy = other.name(),
            same_path = field.path == theirs.path,
            other_path = &theirs.path,
            other_kind = type_name(theirs.kind),
        );
        let related = clashes.iter().map(|(other, _)| other.key.to_string()).collect();
        let title = msg!("field-conflict-title");
        Some(Finding {
            related,
            ..Finding::new(Code::FieldConflict, key, Part::Field(field.path.clone()), title, message)
        })
    };
    let fields = policy.vocabulary.request_fields().filter(|(_, field)| disputed.contains(field.path()));
    fields.filter_map(|(_, field)| conflict(&field.source)).collect()
}

pub fn disagree(one: &CompiledPolicy, other: &CompiledPolicy) -> bool {
    let clashes = |ours: &Field| other.vocabulary.request_fields().any(|(_, theirs)| clash(ours, &theirs.source));
    one.vocabulary.request_fields().any(|(_, ours)| clashes(&ours.source))
}

fn clash(ours: &Field, theirs: &Field) -> bool {
    if ours.path == theirs.path {
        ours.kind.family() != theirs.kind.family()
    } else {
        ours.runs_through(&theirs.path) || theirs.runs_through(&ours.path)
    }
}
