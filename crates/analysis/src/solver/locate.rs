//! From a real request to the cubes that it lies in.

use std::cell::{OnceCell, RefCell};

use model::{Comparison, Evaluation, FieldId, Fraction, Predicate, Reading, Request, Scalar, Truth, request};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::aux_var::{AuxVar, EVERYWHERE, Relation};
use super::calculation::{NO_ADDRESS, Query, Role, measure};
use super::domain::{ABSENT, UNREADABLE};
use super::sat::{OFF, ON};
use super::{Class, Cube, FieldView, Solver, Var};

/// The steps that it costs to work out one field, or to try one row of a table.
const EVALUATION_STEPS: usize = 20;

/// The classes of one request. Calculated fields are worked out by the reference evaluator, each once.
pub struct Placement<'a> {
    solver: &'a Solver,
    request: &'a Request,
    /// For each document that calculates.
    evaluations: Vec<OnceCell<Evaluation<'a>>>,
    classes: RefCell<FxHashMap<Var, Class>>,
}

impl Solver {
    pub(super) fn placement<'a>(&'a self, request: &'a Request) -> Placement<'a> {
        let evaluations = self.calculations.documents.iter().map(|_| OnceCell::new()).collect();
        Placement { solver: self, request, evaluations, classes: RefCell::default() }
    }

    pub fn holds(&self, cube: &Cube, request: &Request) -> bool {
        let placement = self.placement(request);
        cube.iter().all(|(var, classes)| classes.contains(placement.class(var)))
    }

    /// The class of what `request` holds at the path `var`, or of what is calculated there.
    pub fn class(&self, var: Var, request: &Request) -> Class {
        self.placement(request).path_class(var)
    }

    /// What `request` holds at the path `var`, or what is calculated there.
    pub fn value(&self, var: Var, request: &Request) -> Option<Value> {
        self.placement(request).value(var)
    }

    /// Whether every request has a class of `var`. The variables inside the definitions of calculated fields do not.
    pub(super) fn is_placeable(&self, var: Var) -> bool {
        let calculations = &self.calculations;
        let is_inner = matches!(self.aux_var(var), Some(AuxVar::Derived))
            && calculations.memberships.test(var).is_none()
            && calculations.outputs.tested_by(var).is_none()
            && matches!(calculations.query(var), None | Some(Query::Sign(_)));
        !is_inner && self.owners(var).iter().all(|&owner| !matches!(calculations.roles[owner], Role::Hidden))
    }
}

impl<'a> Placement<'a> {
    pub fn evaluation(&self, document: usize) -> &Evaluation<'a> {
        self.evaluations[document].get_or_init(|| {
            let vocabulary = &self.solver.calculations.documents[document].0;
            let rows: usize = vocabulary.tables().iter().map(|table| table.rows.len()).sum();
            self.solver.budget.spend(EVALUATION_STEPS * (vocabulary.calculated().len() + rows));
            vocabulary.read(self.request, self.solver.clock)
        })
    }

    fn calculation(&self, var: Var) -> Option<(&Evaluation<'a>, FieldId)> {
        let Role::Calculated { document, id, .. } = self.solver.calculations.roles[var] else { return None };
        Some((self.evaluation(document), id))
    }

    fn value(&self, var: Var) -> Option<Value> {
        match self.calculation(var) {
            Some((evaluation, id)) => evaluation.value(id).ok().map(|datum| datum.to_json()),
            None => request::get(self.request, self.solver.domain(var).readers[0].field.path()).cloned(),
        }
    }

    fn reading(&self, view: FieldView) -> Reading {
        match self.calculation(view.var) {
            Some((evaluation, id)) => evaluation[id].clone(),
            None if view.var == FieldId::NOW.0 => self.solver.clock.read(self.request),
            None => self.solver.reader(view).field.read(self.request),
        }
    }

    /// The number that a field reads, or the measure of its time.
    pub fn measure(&self, view: FieldView) -> Option<Fraction> {
        match self.reading(view) {
            Reading::One(scalar) => measure(&(&scalar).into()),
            Reading::Exact(number) => Some(*number),
            _ => None,
        }
    }

    fn path_class(&self, var: Var) -> Class {
        let solver = self.solver;
        let view = FieldView { var, reader: 0 };
        let value = self.value(var);
        if value.is_some() && !solver.is_calculated(var) {
            return solver.class_of(var, value.as_ref());
        }
        match self.reading(view) {
            Reading::Unreadable => UNREADABLE,
            Reading::Exact(number) => solver.calculations.class_of_exact(var, &number).unwrap_or(UNREADABLE),
            Reading::One(number @ Scalar::Number(_)) if value.is_some() => {
                solver.class_of(var, Some(&number.to_json()))
            }
            _ if value.is_none() => ABSENT,
            _ => solver.class_of(var, value.as_ref()),
        }
    }

    /// `var` must be [placeable](Solver::is_placeable).
    pub fn class(&self, var: Var) -> Class {
        let known = self.classes.borrow().get(&var).copied();
        known.unwrap_or_else(|| {
            let class = self.place(var);
            self.classes.borrow_mut().insert(var, class);
            class
        })
    }

    fn place(&self, var: Var) -> Class {
        let solver = self.solver;
        match solver.aux_var(var) {
            None if var == FieldId::NOW.0 => {
                let now = solver.clock.now(self.request).map(|now| Value::from(now.to_string()));
                solver.class_of(var, self.value(var).or(now).as_ref())
            }
            None => self.path_class(var),
            Some(AuxVar::Item(path, class)) => {
                let value = self.value(path);
                let mut given = value.as_ref().and_then(Value::as_array).into_iter().flatten();
                let items = solver.paths[path].items.as_ref();
                items.is_some_and(|items| given.any(|item| items.domain.classify(Some(item)) == class)).into()
            }
            Some(AuxVar::Search(path, mark)) => {
                let value = self.value(path);
                let text = value.as_ref().and_then(Value::as_str);
                text.is_some_and(|text| solver.domain(path).partition.found(text, &EVERYWHERE).contains(&mark)).into()
            }
            Some(AuxVar::Relation(Relation { left, right, ignore_case })) => {
                let [left, right] = [left, right].map(|view| self.reading(view));
                let holds = |comparison: &Comparison| {
                    let test = Predicate::CompareOther { comparison: *comparison, other: FieldId::NOW, ignore_case };
                    test.truth(&left, Some(&right)) == Truth::True
                };
                let found = [Comparison::Equal, Comparison::More].into_iter().find(holds).unwrap_or(Comparison::Less);
                let classes = Solver::orderings(found, false).and(solver.logic.universe(var));
                // Where there is no order, all that is not equal shares the first class.
                classes.iter().next().unwrap_or(0)
            }
            Some(AuxVar::Derived) => self.derived_class(var),
        }
    }

    fn derived_class(&self, var: Var) -> Class {
        let calculations = &self.solver.calculations;
        let outputs = &calculations.outputs;
        if let Some((membership, predicate)) = calculations.memberships.test(var) {
            return match predicate.truth(&self.reading(membership.view), Some(&self.reading(membership.other))) {
                Truth::True => ON,
                Truth::Unknown if matches!(predicate, Predicate::InIpRange(_)) => NO_ADDRESS,
                _ => OFF,
            };
        }
        match (calculations.query(var), outputs.tested_by(var)) {
            (Some(Query::Threshold(view, limit)), _) => {
                self.measure(view).map_or(0, |value| (value.cmp(&limit) as i8 + 1) as Class)
            }
            (Some(Query::Difference(one, other)), _) => (outputs.value(one, self) == outputs.value(other, self)).into(),
            (_, output) => output.is_some_and(|output| outputs.value(output, self).is_some()).into(),
        }
    }
}
