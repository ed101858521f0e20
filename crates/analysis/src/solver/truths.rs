//! Three-valued conditions as pairs of two-valued formulas.

use std::cmp::Ordering;

use model::{Comparison, Expr, Items, Predicate, Truth, Values};

use super::aspect::Relation;
use super::domain::{ABSENT, Domain};
use super::{Formula, Lens, Lenses, Set, Solver};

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
    /// Only for a condition of one of its sources, or a part of one.
    pub fn truths(&self, lenses: &Lenses, condition: &Expr) -> Truths {
        let all = |parts: Vec<Truths>| Truths {
            yes: self.logic.all(parts.iter().map(|part| part.yes)),
            no: self.logic.any(parts.iter().map(|part| part.no)),
        };
        match condition {
            Expr::All(parts) => all(parts.iter().map(|part| self.truths(lenses, part)).collect()),
            Expr::Any(parts) => !all(parts.iter().map(|part| !self.truths(lenses, part)).collect()),
            Expr::Not(part) => !self.truths(lenses, part),
            Expr::Test(field, predicate) => self.test(lenses, lenses[*field], predicate),
        }
    }

    fn test(&self, lenses: &Lenses, lens: Lens, predicate: &Predicate) -> Truths {
        let (logic, path, view) = (&self.logic, &self.paths[lens.var], self.view(lens));
        let when_missing = predicate.truth(&view.field.when_missing, None);
        let absent = |truth| if when_missing == truth { Set::one(ABSENT) } else { Set::default() };
        let by_aspect = |holds: Formula| {
            let side = |truth, holds| {
                logic.any([
                    logic.all([logic.is_in(lens.var, &view.readable), holds]),
                    logic.is_in(lens.var, &absent(truth)),
                ])
            };
            Truths { yes: side(Truth::True, holds), no: side(Truth::False, !holds) }
        };
        let holds = match predicate {
            Predicate::Present => view.readable.clone(),
            Predicate::Missing => Set::default(),
            Predicate::Compare(comparison, constant) => view.compared(*comparison, constant),
            Predicate::Between(low, high) => {
                view.compared(Comparison::AtMost, high).minus(&view.compared(Comparison::Less, low))
            }
            Predicate::OneOf(values) => among(&path.domain, lens, predicate, values),
            Predicate::NoneOf(values) => view.readable.minus(&among(&path.domain, lens, predicate, values)),
            Predicate::Search(..) | Predicate::During(_) => {
                let mark = path.domain.sorter.mark(predicate).expect("the test is one of the solver's sources");
                match path.searches.get(&mark) {
                    Some(&search) => return by_aspect(self.is_on(search)),
                    None => path.domain.marked[mark].and(&view.readable),
                }
            }
            Predicate::Items(question, values) => return by_aspect(self.items(lens, *question, predicate, values)),
            Predicate::CompareOther { comparison, other, ignore_case } => {
                return self.compare(lens, *comparison, lenses[*other], *ignore_case);
            }
        };
        Truths {
            yes: logic.is_in(lens.var, &holds.or(&absent(Truth::True))),
            no: logic.is_in(lens.var, &view.readable.minus(&holds).or(&absent(Truth::False))),
        }
    }

    fn items(&self, lens: Lens, question: Items, predicate: &Predicate, values: &Values) -> Formula {
        let items = self.paths[lens.var].items.as_ref().expect("a list has items");
        let listed = || among(&items.domain, lens, predicate, values);
        match question {
            Items::HasAny => self.has_item(items, &listed()),
            Items::HasNone => !self.has_item(items, &listed()),
            Items::Only => !self.has_item(items, &items.domain.readable().minus(&listed())),
            Items::HasAll => {
                let view = &items.domain.views[lens.view];
                self.logic.all(values.items.iter().map(|item| self.has_item(items, &view.among([item]))))
            }
        }
    }

    fn compare(&self, lens: Lens, comparison: Comparison, other: Lens, ignore_case: bool) -> Truths {
        let logic = &self.logic;
        let relation = self.relations[&Relation::new(lens, other, ignore_case)];
        let holds = match lens == other {
            true => comparison.holds(Ordering::Equal).into(),
            false => logic.is_in(relation, &Self::orderings(comparison, other < lens)),
        };
        let [ours, theirs] = [lens, other].map(|lens| logic.is_in(lens.var, &self.known(lens, false)));
        Truths { yes: logic.all([ours, theirs, holds]), no: logic.all([ours, theirs, !holds]) }
    }
}

fn among(domain: &Domain, lens: Lens, predicate: &Predicate, values: &Values) -> Set {
    let view = &domain.views[lens.view];
    match domain.sorter.mark(predicate) {
        Some(mark) => domain.marked[mark].and(&view.readable),
        None => view.among(&values.items),
    }
}
