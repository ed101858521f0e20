//! The variables of the tests against address ranges and against another field's list.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use model::{Items, Predicate, Test};

use crate::solver::{FieldView, Var};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Membership {
    pub view: FieldView,
    /// The list, or for an address the view itself.
    pub other: FieldView,
    pub(super) question: Question,
    pub(super) ignore_case: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Question {
    InRanges(Vec<(u128, u128)>),
    InList,
    HasAny,
    HasAll,
}

#[derive(Default)]
pub struct Memberships {
    pub(super) vars: IndexMap<Membership, Var>,
    /// What each variable asks, for the evaluator and for people.
    pub(super) tests: BTreeMap<Var, (Membership, Predicate, Test)>,
    /// For a path that holds an address, a variable for the stretch that it lies in, and where each stretch starts.
    /// Class 0 is that of a text which is no address.
    pub(super) stretches: BTreeMap<Var, (Var, Vec<u128>)>,
}

impl Membership {
    /// What a test asks, and whether it holds where the answer is yes.
    pub fn new(view: FieldView, predicate: &Predicate, other: FieldView) -> Option<(Self, bool)> {
        let (views, question, ignore_case, kept) = match *predicate {
            Predicate::InIpRange(ref ranges) => ([view; 2], Question::InRanges(ranges.spans.clone()), false, true),
            Predicate::InOther { negated, ignore_case, .. } => ([view, other], Question::InList, ignore_case, !negated),
            Predicate::ItemsOther { question, ignore_case, .. } => match question {
                Items::HasAll => ([view, other], Question::HasAll, ignore_case, true),
                Items::Only => ([other, view], Question::HasAll, ignore_case, true),
                _ => ([view.min(other), view.max(other)], Question::HasAny, ignore_case, question == Items::HasAny),
            },
            _ => return None,
        };
        Some((Self { view: views[0], other: views[1], question, ignore_case }, kept))
    }
}

impl Memberships {
    pub fn test(&self, var: Var) -> Option<(&Membership, &Predicate)> {
        self.tests.get(&var).map(|(membership, predicate, _)| (membership, predicate))
    }

    pub fn owners(&self, var: Var) -> Option<[Var; 2]> {
        self.test(var).map(|(membership, _)| [membership.view.var, membership.other.var])
    }
}
