//! From a cube to a real request inside it.

use std::collections::{BTreeMap, BTreeSet};

use model::{FieldId, FieldType, Position, Predicate, Reading, Request, Scalar, Truth, request};
use serde_json::{Value, json};

use super::aspect::{Aspect, EVERYWHERE, Path, Relation, alone, clusters};
use super::domain::{JUNK, Mark};
use super::sat::{OFF, ON};
use super::{Class, Cube, Solver, Unsettled, Var};

/// The most fields that are put in order together.
const CLUSTER: usize = 64;

/// The steps that it costs to try one value.
const VALUE_STEPS: usize = 20;

/// No request was found in this cube.
pub struct Stuck {
    pub cube: Cube,
    /// It is proved that there is none.
    pub refuted: bool,
}

/// What a request holds at each of some paths.
type Held = BTreeMap<Var, Option<Value>>;

/// A comparison that the values at two paths must not fail.
struct Demand(Relation, Predicate);

impl Solver {
    /// A request in a cube that a search found. It has the values that the cube constrains, and those at `paths`.
    pub fn example(&self, cube: &Cube, paths: impl IntoIterator<Item = Var>) -> Result<Request, Unsettled> {
        let paths = cube.vars().flat_map(|var| self.owners(var)).chain(paths).collect();
        let held = self.choose(cube, paths).map_err(|_| Unsettled)?;
        let present = held.into_iter().filter_map(|(var, value)| Some((&self.domain(var).views[0].field, value?)));
        let mut present: Vec<_> = present.collect();
        present.sort_by_key(|(field, _)| field.path());
        let mut example = Request::new();
        for (field, value) in present {
            // Beneath a value that is not an object there is nothing to set.
            if field.read(&example) != Reading::Unreadable {
                request::set(&mut example, field.path(), Some(value));
            }
        }
        Ok(example)
    }

    /// Makes sure that there is a request in the cube. Classes and axioms see to that, except for comparisons between
    /// fields and for searches whose ends are opaque.
    pub(super) fn confirm(&self, cube: &Cube) -> Result<(), Stuck> {
        let is_unsure = |var: &Var| match self.aspect(*var) {
            Some(Aspect::Relation(_)) => true,
            Some(Aspect::Search(path, _)) => self.domain(path).sorter.opaque_ends,
            Some(Aspect::Item(..)) | None => false,
        };
        self.choose(cube, cube.vars().filter(is_unsure).flat_map(|var| self.owners(var)).collect()).map(drop)
    }

    /// The class of what `request` holds at the path `var`.
    pub fn class(&self, var: Var, request: &Request) -> Class {
        let field = &self.domain(var).views[0].field;
        match request::get(request, field.path()) {
            None if field.read(request) == Reading::Unreadable => JUNK,
            value => self.class_of(var, value),
        }
    }

    pub fn class_of(&self, var: Var, value: Option<&Value>) -> Class {
        self.domain(var).classify(value)
    }

    fn choose(&self, cube: &Cube, paths: BTreeSet<Var>) -> Result<Held, Stuck> {
        let stuck = |paths: &BTreeSet<Var>, refuted| Stuck {
            cube: cube.only(|var| paths.contains(&self.owners(var)[0])),
            refuted,
        };
        let demands = cube.iter().filter_map(|(var, classes)| match self.aspect(var)? {
            Aspect::Relation(relation @ Relation { ignore_case, .. }) => {
                let comparison = self.comparison(var, classes)?;
                Some(Demand(relation, Predicate::CompareOther { comparison, other: FieldId::NOW, ignore_case }))
            }
            _ => None,
        });
        let demands: Vec<_> = demands.collect();
        let mut held = Held::new();
        for cluster in clusters(demands.iter().map(|demand| demand.0)) {
            match self.arrange(&cluster, &demands, cube, &mut held) {
                Ok(true) => {}
                Ok(false) => return Err(stuck(&cluster, self.is_pool_complete(&cluster, &demands))),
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

    /// A lone comparison needs no more than a pool for one field has, even when the two differ about case.
    fn is_pool_complete(&self, cluster: &BTreeSet<Var>, demands: &[Demand]) -> bool {
        let count = demands.iter().filter(|demand| cluster.contains(&demand.0.left.var)).count();
        let pool = cluster.first().and_then(|&var| self.paths[var].pool.as_ref());
        pool.is_some_and(|pool| pool.complete_for >= if count == 1 { 1 } else { cluster.len().max(2) })
    }

    /// Finds values for fields that are compared with each other.
    fn arrange(
        &self,
        cluster: &BTreeSet<Var>,
        demands: &[Demand],
        cube: &Cube,
        held: &mut Held,
    ) -> Result<bool, Unsettled> {
        if cluster.len() > CLUSTER {
            return Err(Unsettled);
        }
        let options = cluster.iter().map(|&var| {
            let naturals = [var].into_iter().chain(cluster.iter().copied()).flat_map(|var| self.natural(var, cube));
            let pool = self.paths[var].pool.iter().flat_map(|pool| pool.values.iter().cloned());
            (var, self.options(var, cube, naturals.chain(pool)).collect())
        });
        self.backtrack(&options.collect::<Vec<_>>(), demands, held, self.budget.deadline())
    }

    fn backtrack(
        &self,
        options: &[(Var, Vec<Option<Value>>)],
        demands: &[Demand],
        held: &mut Held,
        deadline: u64,
    ) -> Result<bool, Unsettled> {
        let Some(((var, values), others)) = options.split_first() else { return Ok(true) };
        for value in values {
            self.budget.spend(VALUE_STEPS * demands.len());
            self.budget.check(deadline)?;
            held.insert(*var, value.clone());
            if demands.iter().all(|demand| self.allows(demand, held))
                && self.backtrack(others, demands, held, deadline)?
            {
                return Ok(true);
            }
        }
        held.remove(var);
        Ok(false)
    }

    /// A relation's variable means nothing while one side has no value to compare.
    fn allows(&self, Demand(relation, predicate): &Demand, held: &Held) -> bool {
        let [left, right] = [relation.left, relation.right].map(|lens| {
            let field = &self.view(lens).field;
            let value = held.get(&lens.var).map(Option::as_ref);
            value.map_or(Reading::Missing, |value| {
                value.map_or(field.when_missing.clone(), |value| field.read_value(value))
            })
        });
        predicate.truth(&left, Some(&right)) != Truth::False
    }

    /// Those of `values`, absence and junk that the cube allows at a path.
    fn options(
        &self,
        var: Var,
        cube: &Cube,
        values: impl Iterator<Item = Value>,
    ) -> impl Iterator<Item = Option<Value>> {
        let path = &self.paths[var];
        let junk = [json!("unknown"), json!(0), json!({})].into_iter().skip(if path.is_outer { 2 } else { 0 });
        let junk = junk.filter(|junk| path.domain.classify(Some(junk)) == JUNK).take(1);
        let readable = values.filter(|value| path.domain.classify(Some(value)) != JUNK);
        readable.map(Some).chain([None]).chain(junk.map(Some)).filter(move |value| {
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
            let found = domain.sorter.found(text, &EVERYWHERE);
            let agrees =
                |(mark, search)| cube.get(search).is_none_or(|state| state.contains(ON) == found.contains(mark));
            searches.iter().map(|(mark, search)| (mark, *search)).all(agrees)
        }
    }

    /// The most natural values of the classes that the cube allows at a path.
    fn natural(&self, var: Var, cube: &Cube) -> impl Iterator<Item = Value> {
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
        let items = cube.iter().filter_map(|(item, state)| match (self.aspect(item)?, &self.paths[var].items) {
            (Aspect::Item(path, class), Some(items)) if path == var && !state.contains(OFF) => {
                items.domain.cell(class).values.first().cloned()
            }
            _ => None,
        });
        items.collect()
    }

    /// Texts with the prefix and the suffix of `like`, and a needle for each search that the cube has on.
    fn texts(&self, var: Var, like: &str, cube: &Cube) -> Vec<Value> {
        let Path { domain, searches, separator, .. } = &self.paths[var];
        let sorter = &domain.sorter;
        let is = |state, mark| {
            searches.get(&mark).and_then(|&search| cube.get(search)).is_some_and(|set| set.contains(state))
        };
        let end = |position| if sorter.opaque_ends { String::new() } else { sorter.longest(position, like) };
        let (mut first, mut middle, mut last) = (end(Position::Start), Vec::new(), end(Position::End));
        for &mark in searches.keys().filter(|&&mark| is(ON, mark)) {
            let Mark::Search { position, needles, folds } = &sorter.marks[mark] else { continue };
            let harmless = |needle: &String| {
                !sorter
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
