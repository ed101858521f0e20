//! Three-valued conditions as pairs of two-valued formulas.

use std::cmp::Ordering;

use model::{Comparison, Expr, Items, Predicate, Truth, Values};

use super::aux_var::Relation;
use super::domain::{ABSENT, Domain};
use super::{FieldView, FieldViews, Formula, Set, Solver};

/// Where a condition is true, and where it is false. Elsewhere it is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Truths {
    pub yes: Formula,
    pub no: Formula,
}

impl std::ops::Not for Truths {
    type Output = Self;

    fn not(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

impl Solver {
    /// `condition` must be one of the solver's sources, or a part of one.
    pub fn truths(&self, views: &FieldViews, condition: &Expr) -> Truths {
        let all = |parts: Vec<Truths>| Truths {
            yes: self.logic.all(parts.iter().map(|part| part.yes)),
            no: self.logic.any(parts.iter().map(|part| part.no)),
        };
        match condition {
            Expr::All(parts) => all(parts.iter().map(|part| self.truths(views, part)).collect()),
            Expr::Any(parts) => !all(parts.iter().map(|part| !self.truths(views, part)).collect()),
            Expr::Not(part) => !self.truths(views, part),
            Expr::Test(field, predicate) => {
                self.test(views[*field], predicate, views[predicate.other().unwrap_or(*field)])
            }
        }
    }

    /// `other` is the second field, if the test reads one.
    pub(super) fn test(&self, view: FieldView, predicate: &Predicate, other: FieldView) -> Truths {
        let logic = &self.logic;
        let path = &self.paths[view.var];
        let reader = self.reader(view);
        let when_missing = predicate.truth(&reader.field.when_missing, None);
        let absent = |truth| if when_missing == truth { Set::one(ABSENT) } else { Set::default() };
        let by_aux_vars = |Truths { yes, no }| {
            let side = |truth, holds| {
                logic.any([
                    logic.all([logic.is_in(view.var, &reader.readable), holds]),
                    logic.is_in(view.var, &absent(truth)),
                ])
            };
            Truths { yes: side(Truth::True, yes), no: side(Truth::False, no) }
        };
        let by_aux_var = |holds: Formula| by_aux_vars(Truths { yes: holds, no: !holds });
        let holds = match predicate {
            Predicate::Present => reader.readable.clone(),
            Predicate::Missing => Set::default(),
            Predicate::Compare(comparison, constant) => reader.compared(*comparison, constant),
            Predicate::Between(low, high) => {
                reader.compared(Comparison::AtMost, high).minus(&reader.compared(Comparison::Less, low))
            }
            Predicate::OneOf(values) => among(&path.domain, view, predicate, values),
            Predicate::NoneOf(values) => reader.readable.minus(&among(&path.domain, view, predicate, values)),
            Predicate::Search(..) | Predicate::During(_) => {
                let mark = path.domain.partition.mark(predicate).expect("the test is one of the solver's sources");
                match path.searches.get(&mark) {
                    Some(&search) => return by_aux_var(self.is_on(search)),
                    None => path.domain.marked[mark].and(&reader.readable),
                }
            }
            Predicate::Items(question, values) => return by_aux_var(self.items(view, *question, predicate, values)),
            Predicate::CompareOther { comparison, ignore_case, .. } => {
                return self.compare(view, *comparison, other, *ignore_case);
            }
            Predicate::InIpRange(_) => return by_aux_vars(self.membership(view, predicate, other)),
            Predicate::InOther { .. } | Predicate::ItemsOther { .. } => {
                return self.where_known([view, other], self.membership(view, predicate, other).yes);
            }
        };
        Truths {
            yes: logic.is_in(view.var, &holds.or(&absent(Truth::True))),
            no: logic.is_in(view.var, &reader.readable.minus(&holds).or(&absent(Truth::False))),
        }
    }

    fn items(&self, view: FieldView, question: Items, predicate: &Predicate, values: &Values) -> Formula {
        let items = self.paths[view.var].items.as_ref().expect("a list has items");
        let listed = || among(&items.domain, view, predicate, values);
        match question {
            Items::HasAny => self.has_item(items, &listed()),
            Items::HasNone => !self.has_item(items, &listed()),
            Items::Only => !self.has_item(items, &items.domain.readable().minus(&listed())),
            Items::HasAll => {
                let reader = &items.domain.readers[view.reader];
                self.logic.all(values.items.iter().map(|item| self.has_item(items, &reader.among([item]))))
            }
        }
    }

    pub(super) fn compare(
        &self,
        view: FieldView,
        comparison: Comparison,
        other: FieldView,
        ignore_case: bool,
    ) -> Truths {
        let logic = &self.logic;
        let relation = self.relations[&Relation::new(view, other, ignore_case)];
        let holds = match view == other {
            true => comparison.holds(Ordering::Equal).into(),
            false => logic.is_in(relation, &Self::orderings(comparison, other < view)),
        };
        self.where_known([view, other], holds)
    }

    /// A test on two fields, which is unknown unless both have values.
    fn where_known(&self, views: [FieldView; 2], holds: Formula) -> Truths {
        let logic = &self.logic;
        let [ours, theirs] = views.map(|view| logic.is_in(view.var, &self.known(view, false)));
        Truths { yes: logic.all([ours, theirs, holds]), no: logic.all([ours, theirs, !holds]) }
    }
}

fn among(domain: &Domain, view: FieldView, predicate: &Predicate, values: &Values) -> Set {
    let reader = &domain.readers[view.reader];
    match domain.partition.mark(predicate) {
        Some(mark) => domain.marked[mark].and(&reader.readable),
        None => reader.among(&values.items),
    }
}
