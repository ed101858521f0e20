//! From a cube to a real request inside it.

use std::collections::BTreeSet;

use model::{Comparison, FieldId, FieldType, Position, Predicate, Reading, Request, Scalar, Truth, request};
use serde_json::{Value, json};

use super::aux_var::{AuxVar, EVERYWHERE, Path, Relation, alone, clusters};
use super::cube::Assignment;
use super::domain::{Mark, UNREADABLE};
use super::sat::{OFF, ON};
use super::{Class, Cube, Solver, Unsettled, Var};

/// The most fields that are put in order together.
const CLUSTER: usize = 64;

/// The steps that it costs to try one value.
const VALUE_STEPS: usize = 20;

/// No request was found in this cube.
pub struct NoExample {
    pub cube: Cube,
    /// It is proved that there is none.
    pub refuted: bool,
}

/// A comparison that the values at two paths must not fail.
#[derive(Clone)]
struct Constraint(Relation, Predicate);

impl Solver {
    /// A request in a cube that a search found. It has the values that the cube constrains, and those at `paths`. For a
    /// calculated field it has the values that the field is made of.
    pub fn example(&self, cube: &Cube, paths: impl IntoIterator<Item = Var>) -> Result<Request, Unsettled> {
        let (mut held, open) = match cube.vars().any(|var| self.is_derived(var)) {
            true => (self.witness(cube)?, &Cube::default()),
            false => (Assignment::new(), cube),
        };
        let paths = self.inputs_of(cube.vars().chain(paths)).filter(|var| !held.contains_key(var)).collect();
        held.extend(self.choose(open, paths).map_err(|_| Unsettled)?);
        Ok(self.request(&held))
    }

    /// A request in a cube that involves calculations. Unless a search has just confirmed one, this takes another.
    fn witness(&self, cube: &Cube) -> Result<Assignment, Unsettled> {
        let known = |cube: &Cube| self.calculations.witnesses.borrow().get(cube).cloned();
        if let Some(witness) = known(cube) {
            return Ok(witness);
        }
        let _scratch = self.logic.scratch();
        let found = self.find([self.logic.inside(cube)])?.ok_or(Unsettled)?;
        known(&found)
            .map_or_else(|| self.choose(&found, self.inputs_of(found.vars()).collect()).map_err(|_| Unsettled), Ok)
    }

    pub(super) fn request(&self, held: &Assignment) -> Request {
        let present =
            held.iter().filter_map(|(&var, value)| Some((&self.domain(var).readers[0].field, value.clone()?)));
        let mut present: Vec<_> = present.collect();
        present.sort_by_key(|(field, _)| field.path());
        let mut example = Request::new();
        for (field, value) in present {
            // Beneath a value that is not an object there is nothing to set.
            if field.read(&example) != Reading::Unreadable {
                request::set(&mut example, field.path(), Some(value));
            }
        }
        example
    }

    /// Makes sure that there is a request in the cube. Classes and axioms guarantee that, except for comparisons
    /// between fields and for searches whose ends are opaque.
    pub(super) fn confirm(&self, cube: &Cube) -> Result<(), NoExample> {
        let is_unsure = |var: &Var| match self.aux_var(*var) {
            Some(AuxVar::Relation(_)) => true,
            Some(AuxVar::Search(path, _)) => self.domain(path).partition.opaque_ends,
            Some(AuxVar::Item(..) | AuxVar::Derived) | None => false,
        };
        self.choose(cube, cube.vars().filter(is_unsure).flat_map(|var| self.owners(var)).collect()).map(drop)
    }

    pub fn class_of(&self, var: Var, value: Option<&Value>) -> Class {
        self.domain(var).classify(value)
    }

    pub(super) fn choose(&self, cube: &Cube, paths: BTreeSet<Var>) -> Result<Assignment, NoExample> {
        let stuck = |paths: &BTreeSet<Var>, refuted| NoExample {
            cube: cube.only(|var| paths.contains(&self.owners(var)[0])),
            refuted,
        };
        let constraints = cube.iter().filter_map(|(var, classes)| match self.aux_var(var)? {
            AuxVar::Relation(relation @ Relation { ignore_case, .. }) => {
                let comparison = self.comparison(var, classes)?;
                Some(Constraint(relation, Predicate::CompareOther { comparison, other: FieldId::NOW, ignore_case }))
            }
            _ => None,
        });
        let constraints: Vec<_> = constraints.collect();
        let mut held = Assignment::new();
        for cluster in clusters(constraints.iter().map(|constraint| constraint.0)) {
            match self.arrange(&cluster, &constraints, cube, &mut held) {
                Ok(true) => {}
                Ok(false) => return Err(stuck(&cluster, self.is_refuted(&cluster, &constraints, cube))),
                Err(Unsettled) => return Err(stuck(&cluster, false)),
            }
        }
        for var in paths {
            if let std::collections::btree_map::Entry::Vacant(entry) = held.entry(var) {
                let value = self.options(var, cube, self.natural(var, cube)).next();
                entry.insert(value.ok_or_else(|| stuck(&BTreeSet::from([var]), false))?);
            }
        }
        Ok(held)
    }

    /// Whether it is a proof that no values of the pool suit `cube`.
    fn is_refuted(&self, cluster: &BTreeSet<Var>, constraints: &[Constraint], cube: &Cube) -> bool {
        if !self.is_pool_complete(cluster, constraints) {
            return false;
        }
        if cluster.iter().flat_map(|&var| &self.paths[var].pool).all(|pool| !pool.has_searches) {
            return true;
        }
        // The pool may lack texts with the right needles, or a second one of a class. So ask for neither.
        let is_open = |var: Var| {
            let domain = self.domain(var);
            let allowed = cube.get(var).unwrap_or(self.logic.universe(var));
            allowed.iter().any(|class| class > UNREADABLE && !domain.closed.contains(class))
        };
        let is_binding = |Constraint(Relation { left, right, .. }, test): &&Constraint| {
            let differ = matches!(test, Predicate::CompareOther { comparison: Comparison::NotEqual, .. });
            !(differ && is_open(left.var) && is_open(right.var))
        };
        let binding = Vec::from_iter(constraints.iter().filter(is_binding).cloned());
        let loose = cube.only(|var| !matches!(self.aux_var(var), Some(AuxVar::Search(..))));
        self.arrange(cluster, &binding, &loose, &mut Assignment::new()) == Ok(false)
    }

    /// A lone comparison needs no more than a pool for one field has, even when the two differ about case.
    fn is_pool_complete(&self, cluster: &BTreeSet<Var>, constraints: &[Constraint]) -> bool {
        let count = constraints.iter().filter(|constraint| cluster.contains(&constraint.0.left.var)).count();
        let pool = cluster.first().and_then(|&var| self.paths[var].pool.as_ref());
        pool.is_some_and(|pool| pool.complete_for >= if count == 1 { 1 } else { cluster.len().max(2) })
    }

    /// Finds values for fields that are compared with each other.
    fn arrange(
        &self,
        cluster: &BTreeSet<Var>,
        constraints: &[Constraint],
        cube: &Cube,
        held: &mut Assignment,
    ) -> Result<bool, Unsettled> {
        if cluster.len() > CLUSTER {
            return Err(Unsettled);
        }
        let options = cluster.iter().map(|&var| {
            let naturals = [var].into_iter().chain(cluster.iter().copied()).flat_map(|var| self.natural(var, cube));
            let pool = self.paths[var].pool.iter().flat_map(|pool| pool.values.iter().cloned());
            (var, self.options(var, cube, naturals.chain(pool)).collect())
        });
        self.backtrack(&options.collect::<Vec<_>>(), constraints, held, self.budget.deadline())
    }

    fn backtrack(
        &self,
        options: &[(Var, Vec<Option<Value>>)],
        constraints: &[Constraint],
        held: &mut Assignment,
        deadline: u64,
    ) -> Result<bool, Unsettled> {
        let Some(((var, values), others)) = options.split_first() else { return Ok(true) };
        for value in values {
            self.budget.spend(VALUE_STEPS * constraints.len());
            self.budget.check(deadline)?;
            held.insert(*var, value.clone());
            if constraints.iter().all(|constraint| self.allows(constraint, held))
                && self.backtrack(others, constraints, held, deadline)?
            {
                return Ok(true);
            }
        }
        held.remove(var);
        Ok(false)
    }

    /// A relation's variable means nothing while one side has no value to compare.
    fn allows(&self, Constraint(relation, predicate): &Constraint, held: &Assignment) -> bool {
        let [left, right] = [relation.left, relation.right].map(|view| {
            let field = &self.reader(view).field;
            let value = held.get(&view.var).map(Option::as_ref);
            value.map_or(Reading::Missing, |value| {
                value.map_or(field.when_missing.clone(), |value| field.read_value(value))
            })
        });
        predicate.truth(&left, Some(&right)) != Truth::False
    }

    /// Those of `values`, absence and an unreadable value that the cube allows at a path.
    fn options(
        &self,
        var: Var,
        cube: &Cube,
        values: impl Iterator<Item = Value>,
    ) -> impl Iterator<Item = Option<Value>> {
        let path = &self.paths[var];
        let unreadable = [json!("unknown"), json!(0), json!({})].into_iter().skip(if path.is_outer { 2 } else { 0 });
        let unreadable = unreadable.filter(|unreadable| path.domain.classify(Some(unreadable)) == UNREADABLE).take(1);
        let readable = values.filter(|value| path.domain.classify(Some(value)) != UNREADABLE);
        readable.map(Some).chain([None]).chain(unreadable.map(Some)).filter(move |value| {
            self.budget.spend(VALUE_STEPS);
            let allowed = cube.get(var).unwrap_or(self.logic.universe(var));
            allowed.contains(path.domain.classify(value.as_ref()))
                && value.as_ref().and_then(Value::as_str).is_none_or(|text| self.suits(var, text, cube))
        })
    }

    /// Whether `text` has the needles that the cube asks of a path, and none that it forbids.
    fn suits(&self, var: Var, text: &str, cube: &Cube) -> bool {
        let Path { domain, searches, .. } = &self.paths[var];
        searches.is_empty() || {
            let found = domain.partition.found(text, &EVERYWHERE);
            let agrees =
                |(mark, search)| cube.get(search).is_none_or(|state| state.contains(ON) == found.contains(mark));
            searches.iter().map(|(mark, search)| (mark, *search)).all(agrees)
        }
    }

    /// The most natural values of the classes that the cube allows at a path.
    pub(super) fn natural(&self, var: Var, cube: &Cube) -> impl Iterator<Item = Value> {
        let domain = self.domain(var);
        let classes = domain.shortlist(cube.get(var).unwrap_or(self.logic.universe(var)));
        let cells = classes.into_iter().map(|class| domain.cell(class));
        cells.filter_map(|cell| cell.values.first().zip(cell.key.as_ref())).flat_map(move |(value, key)| match value {
            Value::Array(_) => vec![self.list(var, cube)],
            Value::String(text) if key.family == FieldType::Text && !key.closed && !self.suits(var, text, cube) => {
                self.texts(var, text, cube)
            }
            _ => vec![value.clone()],
        })
    }

    fn list(&self, var: Var, cube: &Cube) -> Value {
        let items = cube.iter().filter_map(|(item, state)| match (self.aux_var(item)?, &self.paths[var].items) {
            (AuxVar::Item(path, class), Some(items)) if path == var && !state.contains(OFF) => {
                items.domain.cell(class).values.first().cloned()
            }
            _ => None,
        });
        items.collect()
    }

    /// Texts with the prefix and the suffix of `like`, and a needle for each search that the cube has on.
    fn texts(&self, var: Var, like: &str, cube: &Cube) -> Vec<Value> {
        let Path { domain, searches, separator, .. } = &self.paths[var];
        let partition = &domain.partition;
        let is = |state, mark| {
            searches.get(&mark).and_then(|&search| cube.get(search)).is_some_and(|set| set.contains(state))
        };
        let end = |position| if partition.opaque_ends { String::new() } else { partition.longest(position, like) };
        let mut first = end(Position::Start);
        let mut middle = Vec::new();
        let mut last = end(Position::End);
        for &mark in searches.keys().filter(|&&mark| is(ON, mark)) {
            let Mark::Search { position, needles, folds } = &partition.marks[mark] else { continue };
            let harmless = |needle: &String| {
                !partition
                    .found(&alone(needle, *position, *separator), &EVERYWHERE)
                    .into_iter()
                    .any(|found| is(OFF, found))
            };
            let spellings = |needle: &str| [Some(needle.to_owned()), folds.then(|| needle.to_uppercase())];
            let needle = needles.items.iter().filter_map(Scalar::as_text).flat_map(spellings).flatten().find(harmless);
            match (position, needle.unwrap_or_default()) {
                (Position::Start, needle) if needle.len() > first.len() => first = needle,
                (Position::End, needle) if needle.len() > last.len() => last = needle,
                (_, needle) => middle.push(needle),
            }
        }
        let text = [vec![first], middle, vec![last]].concat().join(&separator.to_string());
        vec![text.trim_matches(*separator).into(), text.into()]
    }
}
