//! The one solver. It answers "is there a request such that…?" about the conditions of any documents.
//!
//! Each path that a field reads is a variable, whose classes are the values that no test tells apart ([`domain`]).
//! What would need too many classes gets small variables of its own ([`aspect`]). A condition becomes two formulas
//! about these, for where it is true and where it is false ([`truths`]), and [`search`] satisfies formulas.

mod aspect;
mod budget;
mod cube;
mod domain;
mod example;
mod index;
mod locate;
mod logic;
mod sat;
mod search;
mod set;
mod terms;
mod truths;
mod words;

use indexmap::IndexMap;
use jiff::Timestamp;
use model::{Clock, Expr, FieldId, NOW, Predicate, Vocabulary};
use rustc_hash::FxHashMap;

use self::aspect::{Aspect, Path, Relation};
pub use self::budget::{Budget, Unsettled};
pub use self::cube::{Cube, Var};
use self::domain::{ABSENT, Domain, JUNK, Usage, View};
pub use self::index::Index;
pub use self::logic::{Formula, Logic};
pub use self::search::Search;
pub use self::set::{Class, Set};
pub use self::truths::Truths;
pub use self::words::Statement;

/// A document's fields, and every condition on them that the solver will be asked about.
pub struct Source<'a> {
    pub vocabulary: &'a Vocabulary,
    pub conditions: Vec<&'a Expr>,
}

/// A path, as one of its declarations reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lens {
    pub var: Var,
    view: usize,
}

/// The lens of each field of one document.
pub struct Lenses(Vec<Lens>);

impl std::ops::Index<FieldId> for Lenses {
    type Output = Lens;

    fn index(&self, id: FieldId) -> &Lens {
        &self.0[id.0]
    }
}

impl Lenses {
    /// Of the declared fields, so without `now`.
    pub fn declared(&self) -> impl Iterator<Item = (FieldId, Lens)> {
        self.0.iter().enumerate().skip(1).map(|(id, lens)| (FieldId(id), *lens))
    }
}

pub struct Solver {
    pub logic: Logic,
    pub budget: Budget,
    /// For replaying examples, which name a time only where it matters.
    pub clock: Clock,
    /// The first variables.
    paths: IndexMap<String, Path>,
    /// The variables after those.
    aspects: Vec<Aspect>,
    relations: FxHashMap<Relation, Var>,
    /// What always holds between a variable and others. A search takes it in when it first meets the variable.
    axioms: FxHashMap<Var, Formula>,
}

impl Solver {
    /// Examples are placed near `now`.
    pub fn new<'a>(sources: impl IntoIterator<Item = Source<'a>>, now: Timestamp) -> Result<Self, Unsettled> {
        let (mut usages, mut relations) = (IndexMap::<&str, Usage>::new(), Vec::new());
        for Source { vocabulary, conditions } in sources {
            let lenses = vocabulary.fields().map(|(_, field)| {
                let entry = usages.entry(field.path());
                Lens { var: entry.index(), view: entry.or_default().declare(field) }
            });
            let lenses = Lenses(lenses.collect());
            for (field, predicate) in conditions.into_iter().flat_map(Expr::tests) {
                let lens = lenses[field];
                usages[lens.var].tests.push((lens.view, predicate));
                if let Predicate::CompareOther { other, ignore_case, .. } = predicate {
                    relations.push(Relation::new(lens, lenses[*other], *ignore_case));
                }
            }
        }
        let pools = aspect::pools(&usages, &relations, now)?;
        let (paths, aspects, axioms) = Default::default();
        let (logic, budget, clock) = (Logic::new(), Budget::new(), Clock::RequestOr(now));
        let mut solver = Self { logic, budget, clock, paths, aspects, relations: FxHashMap::default(), axioms };
        for ((name, usage), pool) in usages.into_iter().zip(pools) {
            let path = Path::new(usage, pool, now)?;
            // The clock always gives a time.
            let least = if name == NOW { JUNK + 1 } else { ABSENT };
            solver.logic.variable(Set::range(least..path.domain.cells.len() as Class));
            solver.paths.insert(name.into(), path);
        }
        solver.add_aspects(relations);
        Ok(solver)
    }

    /// Only for the vocabulary of one of its sources.
    pub fn lenses(&self, vocabulary: &Vocabulary) -> Lenses {
        let lenses = vocabulary.fields().filter_map(|(_, field)| {
            let (var, _, path) = self.paths.get_full(field.path())?;
            Some(Lens { var, view: path.domain.views.iter().position(|view| view.field.reads_like(field))? })
        });
        Lenses(lenses.collect())
    }

    fn domain(&self, var: Var) -> &Domain {
        &self.paths[var].domain
    }

    fn view(&self, lens: Lens) -> &View {
        &self.domain(lens.var).views[lens.view]
    }

    /// The variable of a path that some source declares.
    pub fn var(&self, path: &str) -> Option<Var> {
        self.paths.get_index_of(path)
    }

    /// The variables of all paths but `now`.
    pub fn declared(&self) -> impl Iterator<Item = Var> {
        1..self.paths.len()
    }

    /// The request has a value at this path.
    pub fn is_given(&self, var: Var) -> Formula {
        !self.logic.is_in(var, &Set::one(ABSENT))
    }

    /// These classes of a path, and that of the values which no field can read.
    pub fn or_unreadable(classes: &Set) -> Set {
        classes.or(&Set::one(JUNK))
    }

    /// The classes in which the value is there, and this lens can read it.
    pub fn readable(&self, lens: Lens) -> &Set {
        &self.view(lens).readable
    }

    /// The classes in which this lens reads a value, be it its default. With `or_missing`, also where it is missing.
    pub fn known(&self, lens: Lens, or_missing: bool) -> Set {
        let View { field, readable, .. } = self.view(lens);
        if or_missing || field.source.if_missing.is_some() { readable.or(&Set::one(ABSENT)) } else { readable.clone() }
    }
}
