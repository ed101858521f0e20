//! Counts, totals and extremes over items.
//!
//! A request can have any number of items, so a proof knows only general facts: a count lies between zero and the
//! length, a narrower condition counts fewer, a total lies between the count times the limits of one item. An example
//! is built from copies of two prototypes, whose fields are variables like any other. That the items are just those
//! copies is assumed only for simple examples.

use model::Comparison::{AtLeast, AtMost, Equal};
use model::{Datum, Expr, FieldId, FieldType, Formula as Term, Origin, Take, ValueType};

use super::encoder::Encoder;
use super::unknowns::{Meaning, Operation, Unknown, Value};
use crate::solver::arithmetic::{End, Interval, Linear};
use crate::solver::domain::{ABSENT, UNREADABLE};
use crate::solver::{FieldView, Formula, Set, Solver, Truths, Var};

/// The most items that an example has at one path.
pub const MAX_ITEMS: i64 = 2_000;

/// Each level of `over` doubles the work, so below this many only the first prototype is looked at.
const DEPTH: usize = 3;

/// How many of the earlier counts and totals over the same items a new one is compared with.
const COMPARED: usize = 12;

/// How many of the earlier terms about items a new one is compared with.
const EARLIER_TERMS: usize = 500;

/// What an `over` does with each prototype.
#[derive(Clone)]
struct Visit {
    items: Var,
    /// It counts.
    filter: [Formula; 2],
    /// It leaves the whole term without a value.
    faulty: [Formula; 2],
    of: [Linear; 2],
    /// The second prototype was looked at, and is not just the first again.
    is_full: bool,
}

impl Encoder<'_> {
    /// The value of a term about items. `given` is that for items which a request holds.
    pub fn about_items(&mut self, term: &Term, items: FieldId, given: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = given(self);
        let value = self.with_default(term, items, value);
        let vocabulary = self.vocabulary;
        let is_of_items =
            |id| vocabulary[id].kind() == FieldType::Items || matches!(vocabulary.origin(id), Origin::Item(_));
        let fixed = self
            .solver
            .calculations
            .items
            .as_ref()
            .filter(|_| self.depth == 0 && term.fields().into_iter().all(is_of_items));
        if let Some(datum) = fixed.map(|request| vocabulary.read(request, self.solver.clock).calculate(term)) {
            return datum.map_or(Value::none(value.kind), |datum| self.solver.constant(&datum));
        }
        if self.depth == 0 { self.tied_to_earlier(term, value) } else { value }
    }

    /// An unchanged term that reads another version of a calculated field has its earlier value wherever that field
    /// has. No fact about items would say so.
    fn tied_to_earlier(&mut self, term: &Term, value: Value) -> Value {
        let views: Vec<_> = term.fields().into_iter().map(|id| self.views[id]).collect();
        let solver = &mut *self.solver;
        let is_version = |(&ours, &theirs): (&FieldView, &FieldView)| {
            let fields = [ours, theirs].map(|view| &solver.reader(view).field.source);
            let [one, other] = fields.map(|field| (field.kind.family(), field.ignore_case));
            ours == theirs || solver.is_calculated(ours.var) && solver.is_calculated(theirs.var) && one == other
        };
        let mut earlier = self.memory.item_terms.iter().rev().take(EARLIER_TERMS);
        let earlier = earlier.find(|(other, theirs, _)| other == term && views.iter().zip(theirs).all(is_version));
        let Some((_, theirs, first)) = earlier.cloned() else {
            self.memory.item_terms.push((term.clone(), views, value.clone()));
            return value;
        };
        let agree = views.into_iter().zip(theirs).filter(|(ours, theirs)| ours != theirs).map(|(ours, theirs)| {
            let [one, other] = [ours, theirs].map(|view| solver.read(view, self.memory));
            let logic = &solver.logic;
            let both = |class| logic.all([ours, theirs].map(|view| logic.is_in(view.var, &Set::one(class))));
            let is_equal = logic.all([one.exists, other.exists, solver.equals(&one.form, &other.form)]);
            logic.any([is_equal, both(ABSENT), both(UNREADABLE)])
        });
        let agree: Vec<_> = agree.collect();
        let same = solver.logic.all_distinct(agree);
        solver.branch(Truths { yes: same, no: !same }, first, value)
    }

    /// `value` where the items are given, and elsewhere that for their `if_missing`.
    fn with_default(&mut self, term: &Term, items: FieldId, value: Value) -> Value {
        let Some(default) = &self.vocabulary[items].source.if_missing else { return value };
        let solver = &mut *self.solver;
        let default = match term {
            _ if default.as_array().is_none_or(|items| !items.is_empty()) => {
                let exists = solver.indicator(value.exists);
                let [form, exists] = [value.form.clone(), exists]
                    .map(|it| solver.opaque(Operation::Default(default.to_string(), it), Vec::new()));
                Value { kind: value.kind, form, exists: solver.compares_with(&exists, AtLeast, 0) }
            }
            Term::Over { take: Take::Min | Take::Max | Take::Average, .. } => Value::none(value.kind),
            Term::Over { take: take @ (Take::Any | Take::Every), .. } => {
                solver.constant(&Datum::Bool(*take == Take::Every))
            }
            _ if value.kind == ValueType::Number => Value::number(0.into(), Formula::TRUE),
            _ => Value { kind: value.kind, ..solver.constant(&Datum::List([].into())) },
        };
        let is_given = solver.is_given(self.views[items].var);
        solver.branch(Truths { yes: is_given, no: !is_given }, value, default)
    }

    /// How many items give `of` no value.
    pub fn count_faulty(&mut self, items: FieldId, of: impl Fn(&mut Self) -> Value) -> Linear {
        let (visit, _) = self.visit(items, None, of);
        self.solver.faults(&visit)
    }

    pub fn over(&mut self, items: FieldId, take: Take, of: Option<&Term>, filter: Option<&Expr>) -> Value {
        let folds =
            take == Take::Distinct && matches!(of, Some(Term::Field(id)) if self.vocabulary[*id].source.ignore_case);
        let (visit, mut exists) = self.visit(items, filter, |encoder| {
            let mut value = of.map_or(Value::number(0.into(), Formula::TRUE), |of| encoder.term(of));
            if folds {
                value.form = encoder.solver.opaque(Operation::Fold, vec![(value.kind, value.form)]);
            }
            value
        });
        let count = self.solver.count(&visit);
        let has_any = self.solver.compares_with(&count, AtLeast, 1);
        if matches!(take, Take::Min | Take::Max | Take::Average) {
            exists = self.solver.logic.all([exists, has_any]);
        }
        let (kind, form) = match take {
            Take::Count => (ValueType::Number, count),
            Take::Sum => (ValueType::Number, self.solver.item_total(&visit, &count)),
            Take::Min | Take::Max => (ValueType::Number, self.item_extreme(&visit, take, has_any)),
            Take::Average => (ValueType::Number, self.solver.item_average(&visit, &count)),
            Take::Distinct => {
                let distinct =
                    self.solver.unknown(visit.meaning(take), Unknown::whole(Interval::not_negative()), |solver, it| {
                        let is_some = solver.logic.implies(has_any, solver.compares_with(it, AtLeast, 1));
                        solver.logic.all([is_some, solver.compares(it, AtMost, &count)])
                    });
                (ValueType::Number, distinct)
            }
            Take::Any | Take::Every => {
                let length = self.solver.item_count(visit.items);
                let holds = if take == Take::Any { has_any } else { self.solver.equals(&count, &length) };
                let [yes, no] = [true, false].map(|truth| self.solver.code(Datum::Bool(truth)));
                (ValueType::Boolean, self.solver.either(holds, yes, no))
            }
            Take::List => (ValueType::List, self.solver.item_list(&visit)),
        };
        Value { kind, form, exists }
    }

    pub fn each(&mut self, items: FieldId, filter: Option<&Expr>, give: &Term, keep: bool) -> Value {
        let (visit, mut exists) = self.visit(items, filter, |encoder| encoder.data(give));
        let shapes = self.solver.item_list(&visit);
        let form = self.solver.opaque(Operation::Each { keep }, vec![(ValueType::Data, shapes)]);
        if keep && !matches!(give, Term::Object(_)) {
            // Only an object can be laid over an item.
            let index = form.terms()[0].0;
            if self.solver.calculations.unknowns[index].has_value == Formula::TRUE {
                let var = self.solver.hidden_variable(2);
                self.solver.calculations.unknowns[index].has_value = self.solver.is_on(var);
            }
            exists = self.solver.logic.all([exists, self.solver.calculations.unknowns[index].has_value]);
        }
        Value { kind: ValueType::Data, form, exists }
    }

    /// Also gives where the items are there, and none is faulty.
    fn visit(&mut self, items: FieldId, filter: Option<&Expr>, of: impl Fn(&mut Self) -> Value) -> (Visit, Formula) {
        let outside = self.views.clone();
        let is_full = self.depth < DEPTH;
        self.depth += 1;
        let mut look = |prototype| {
            self.views.bind(self.vocabulary.item_fields(items), prototype);
            let Truths { yes, no } =
                filter.map_or(Truths { yes: Formula::TRUE, no: Formula::FALSE }, |it| self.truths(it));
            let value = of(self);
            let logic = &self.solver.logic;
            (yes, !logic.union(vec![no, logic.all([yes, value.exists])]), value.form)
        };
        let first = look(0);
        let second = if is_full { look(1) } else { first.clone() };
        self.depth -= 1;
        *self.views = outside;
        let var = self.views[items].var;
        let visit = Visit {
            items: var,
            filter: [first.0, second.0],
            faulty: [first.1, second.1],
            of: [first.2, second.2],
            is_full,
        };
        let faults = self.solver.faults(&visit);
        (visit, self.solver.logic.all([self.is_known(items), self.solver.compares_with(&faults, Equal, 0)]))
    }

    fn item_extreme(&mut self, visit: &Visit, take: Take, has_any: Formula) -> Linear {
        let copies = self.solver.counted_copies(visit);
        let present = copies.iter().map(|copies| self.solver.compares_with(copies, AtLeast, 1)).zip(visit.of.clone());
        let simple = self.outermost_row(take, present.collect());
        let calculations = &self.solver.calculations;
        let unknown =
            Unknown::new(calculations.range(&visit.of[0]), calculations.step(&visit.of[0]).filter(|it| !it.is_zero()));
        self.solver.unknown(visit.meaning(take), unknown, |solver, form| {
            let simple = solver.for_prototypes(visit, solver.equals(form, &simple));
            let facts = solver.logic.all([simple, solver.order_facts(visit)]);
            solver.logic.implies(has_any, facts)
        })
    }
}

impl Visit {
    fn meaning(&self, take: Take) -> Meaning {
        let of = if take == Take::Count { Linear::default() } else { self.of[0].clone() };
        Meaning::Over { items: self.items, take, filter: self.filter[0], of }
    }
}

impl Solver {
    /// The number of items at a path.
    fn item_count(&mut self, items: Var) -> Linear {
        self.unknown(Meaning::Length(items), Unknown::whole(Interval::not_negative()), |solver, length| {
            let [first, second] = solver.copies(items);
            let is_short = solver.if_simple(solver.compares_with(length, AtMost, MAX_ITEMS));
            solver.logic.all([solver.equals(length, &first.plus(&second)), is_short])
        })
    }

    fn copies(&mut self, items: Var) -> [Linear; 2] {
        [0, 1].map(|prototype| {
            self.unknown(Meaning::Copies(items, prototype), Unknown::whole(Interval::not_negative()), |_, _| {
                Formula::TRUE
            })
        })
    }

    /// How many copies of each prototype count.
    fn counted_copies(&mut self, visit: &Visit) -> [Linear; 2] {
        let copies = self.copies(visit.items);
        [0, 1].map(|prototype| self.either(visit.filter[prototype], copies[prototype].clone(), 0.into()))
    }

    fn for_prototypes(&mut self, visit: &Visit, facts: Formula) -> Formula {
        if visit.is_full { self.if_simple(facts) } else { Formula::TRUE }
    }

    /// The number of faulty items.
    fn faults(&mut self, visit: &Visit) -> Linear {
        self.count(&Visit { filter: visit.faulty, faulty: [Formula::FALSE; 2], ..visit.clone() })
    }

    fn count(&mut self, visit: &Visit) -> Linear {
        if visit.filter[0] == Formula::FALSE {
            return 0.into();
        }
        let length = self.item_count(visit.items);
        if visit.filter[0] == Formula::TRUE {
            return length;
        }
        let faults = self.faults(visit);
        let earlier = self.earlier(visit, Take::Count, &Linear::default());
        self.unknown(visit.meaning(Take::Count), Unknown::whole(Interval::not_negative()), |solver, count| {
            let copies = Linear::sum(solver.counted_copies(visit));
            let mut facts = vec![solver.for_prototypes(visit, solver.equals(count, &copies))];
            facts.push(solver.compares(count, AtMost, &length));
            let ours = visit.filter[0];
            for (theirs, other) in earlier {
                let both = count.plus(&other);
                facts.push(solver.subset_facts([ours, theirs], [count, &other]));
                facts.extend(solver.refutes([ours, theirs]).then(|| solver.compares(&both, AtMost, &length)));
                let is_covered = solver.refutes([!ours, !theirs, !visit.faulty[0]]);
                facts.extend(is_covered.then(|| solver.compares(&both.plus(&faults), AtLeast, &length)));
            }
            solver.logic.all(facts)
        })
    }

    /// The latest unknowns that take the same of the same items under other conditions.
    fn earlier(&self, visit: &Visit, wanted: Take, value: &Linear) -> Vec<(Formula, Linear)> {
        let all = self.calculations.unknowns.keys().enumerate().rev();
        let alike = all.filter_map(|(index, meaning)| match meaning {
            Meaning::Over { items, take, filter, of } if (*items, *take, of) == (visit.items, wanted, value) => {
                Some((*filter, Linear::of(index)))
            }
            _ => None,
        });
        alike.take(COMPARED).collect()
    }

    /// Of two amounts that grow with every item that counts, the one whose condition is narrower is no larger.
    fn subset_facts(&self, filters: [Formula; 2], amounts: [&Linear; 2]) -> Formula {
        let narrower =
            [(0, 1), (1, 0)].into_iter().filter(|&(ours, theirs)| self.refutes([filters[ours], !filters[theirs]]));
        self.logic.all(narrower.map(|(ours, theirs)| self.compares(amounts[ours], AtMost, amounts[theirs])))
    }

    fn item_total(&mut self, visit: &Visit, count: &Linear) -> Linear {
        let each = self.calculations.range(&visit.of[0]);
        if let Some(constant) = visit.of[0].as_constant() {
            return count.times(constant);
        }
        let earlier = if each.is_not_negative() { self.earlier(visit, Take::Sum, &visit.of[0]) } else { Vec::new() };
        let unknown = Unknown::new(each.times(&Interval::not_negative()), self.calculations.step(&visit.of[0]));
        self.unknown(visit.meaning(Take::Sum), unknown, |solver, total| {
            let copies = solver.counted_copies(visit);
            let simple = Linear::sum([0, 1].map(|prototype| solver.product(&copies[prototype], &visit.of[prototype])));
            let mut facts = vec![solver.for_prototypes(visit, solver.equals(total, &simple))];
            facts.push(
                solver.logic.implies(solver.compares_with(count, Equal, 0), solver.compares_with(total, Equal, 0)),
            );
            for (end, comparison) in [(End::Lowest, AtLeast), (End::Highest, AtMost)] {
                facts.extend(each.end(end).map(|limit| solver.compares(total, comparison, &count.times(limit))));
            }
            facts.extend(
                earlier.iter().map(|(theirs, other)| solver.subset_facts([visit.filter[0], *theirs], [total, other])),
            );
            facts.push(solver.logic.implies(solver.compares_with(count, AtLeast, 1), solver.order_facts(visit)));
            solver.logic.all(facts)
        })
    }

    fn item_average(&mut self, visit: &Visit, count: &Linear) -> Linear {
        let total = self.item_total(visit, count);
        let unknown = Unknown::new(self.calculations.range(&visit.of[0]), None);
        self.unknown(visit.meaning(Take::Average), unknown, |solver, average| {
            let quotient = solver.quotient(&total, count);
            let facts = solver.logic.all([solver.equals(average, &quotient), solver.order_facts(visit)]);
            solver.logic.implies(solver.compares_with(count, AtLeast, 1), facts)
        })
    }

    /// Of some items, the lowest is at most the average, that at most the highest, and that at most a total which has
    /// no negative part. This speaks only of those that are unknowns by now.
    fn order_facts(&self, visit: &Visit) -> Formula {
        let adds_up = self.calculations.range(&visit.of[0]).is_not_negative();
        let takes = [Take::Min, Take::Average, Take::Max].into_iter().chain(adds_up.then_some(Take::Sum));
        let known = takes.filter_map(|take| self.calculations.unknowns.get_index_of(&visit.meaning(take)));
        let known: Vec<_> = known.map(Linear::of).collect();
        self.logic.all(known.windows(2).map(|pair| self.compares(&pair[0], AtMost, &pair[1])))
    }

    fn item_list(&mut self, visit: &Visit) -> Linear {
        self.unknown(visit.meaning(Take::List), Unknown::default(), |_, _| Formula::TRUE)
    }
}
