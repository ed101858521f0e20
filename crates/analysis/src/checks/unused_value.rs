//! Finds a calculated value that no rule, scope, guarantee, output, message or other calculated value reads. The reasons
//! of a scorecard are not reported apart from its score.
//!
//! It has no effect on any decision. Either a rule that should read it is missing, or it is a leftover.
//!
//! Example: "Debt to income" is worked out, and the rule that was meant to test it tests Debt.

use std::collections::HashSet;

use findings::{Code, Finding};
use messages::msg;
use model::{Condition, Field, FieldType, Part, Policy, TableMatch, Term, sentence};

/// It looks at the document, so that a rule which is not finished yet counts as reading its fields.
pub fn check(policy: &Policy) -> Vec<Finding> {
    // A formula that is being typed may read any value.
    let is_typing = || policy.terms().any(|term| matches!(term, Term::Blank | Term::Unfinished(_)));
    if !policy.fields.iter().any(Field::is_calculated) || is_typing() {
        return Vec::new();
    }
    let tested = policy.all_conditions().into_iter().flat_map(Condition::paths);
    let mut read: HashSet<_> = tested.chain(policy.terms().flat_map(Term::paths)).collect();
    let lists = policy.fields.iter().filter(|field| read.contains(field.path.as_str()));
    let ordering: Vec<_> = lists.filter_map(|list| Some(list.order.as_ref()?.by.as_str())).collect();
    read.extend(ordering);

    let is_reasons = |field: &Field| {
        let table = field.table.as_deref().and_then(|id| policy.table(id)).filter(|it| it.mode == TableMatch::All);
        let has_score = |id| policy.table_fields(id).any(|other| other.kind != FieldType::List);
        field.kind == FieldType::List && table.is_some_and(|table| has_score(&table.id))
    };
    let values = policy.fields.iter().filter(|field| field.is_calculated() && !field.is_inline());
    let unused = values.filter(|field| !read.contains(field.path.as_str()) && !is_reasons(field));
    let finding = |field: &Field| {
        let message = msg!("unused-value", value = sentence::field_label(field));
        Finding::new(
            Code::UnusedValue,
            &policy.key,
            Part::Field(field.path.clone()),
            msg!("unused-value-title"),
            message,
        )
    };
    unused.map(finding).collect()
}
