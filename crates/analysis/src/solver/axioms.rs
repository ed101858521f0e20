//! Adding the auxiliary variables to a solver, with the axioms that tie them to the variables of the paths.

use std::collections::BTreeSet;

use model::{Comparison, Scalar};

use super::aux_var::{AuxVar, EVERYWHERE, ItemDomain, Path, Relation, alone};
use super::calculation::Role;
use super::domain::{ABSENT, Mark, MarkId, UNREADABLE};
use super::sat::{OFF, ON};
use super::{Class, FieldView, Formula, Set, Solver, Var};

impl Solver {
    /// `None` for the variable of a path.
    pub(super) fn aux_var(&self, var: Var) -> Option<AuxVar> {
        var.checked_sub(self.paths.len()).map(|index| self.aux_vars.get(index).copied().unwrap_or(AuxVar::Derived))
    }

    /// The paths whose values determine `var`. A variable that has no words is given that of `now`.
    pub fn owners(&self, var: Var) -> [Var; 2] {
        match self.aux_var(var) {
            None => [var; 2],
            Some(AuxVar::Item(path, _) | AuxVar::Search(path, _)) => [path; 2],
            Some(AuxVar::Relation(relation)) => [relation.left.var, relation.right.var],
            Some(AuxVar::Derived) => self.calculations.memberships.owners(var).unwrap_or_default(),
        }
    }

    fn add_aux_var(&mut self, aux_var: AuxVar, classes: Class) -> Var {
        self.aux_vars.push(aux_var);
        self.logic.variable(Set::range(0..classes))
    }

    pub(super) fn is_on(&self, var: Var) -> Formula {
        self.logic.is_in(var, &Set::one(ON))
    }

    pub(super) fn add_aux_vars(&mut self, relations: &[Relation]) {
        for var in 0..self.paths.len() {
            self.add_items(var);
            self.add_searches(var);
            self.add_nesting(var);
        }
        for &relation in relations {
            if !self.relations.contains_key(&relation) {
                let var = self.add_aux_var(AuxVar::Relation(relation), if self.is_ordered(relation) { 3 } else { 2 });
                self.relations.insert(relation, var);
            }
        }
    }

    fn add_items(&mut self, var: Var) {
        let Some(mut items) = self.paths[var].items.take() else { return };
        let count = items.domain.cells.len();
        items.tree = vec![Formula::FALSE; 2 * count];
        for class in items.domain.readable().iter() {
            let item = self.add_aux_var(AuxVar::Item(var, class), 2);
            items.tree[count + class as usize] = self.is_on(item);
        }
        for node in (1..count).rev() {
            items.tree[node] = self.logic.any([items.tree[2 * node], items.tree[2 * node + 1]]);
        }
        self.paths[var].items = Some(items);
    }

    /// The list has an item of one of these classes.
    pub(super) fn has_item(&self, items: &ItemDomain, classes: &Set) -> Formula {
        let count = items.domain.cells.len();
        let mut nodes = Vec::new();
        for range in classes.ranges() {
            let mut first = count + range.start as usize;
            let mut end = count + range.end as usize;
            while first < end {
                nodes.extend((first % 2 == 1).then(|| items.tree[first]));
                nodes.extend((end % 2 == 1).then(|| items.tree[end - 1]));
                (first, end) = (first.div_ceil(2), end / 2);
            }
        }
        self.logic.any(nodes)
    }

    fn add_searches(&mut self, var: Var) {
        let partition = &self.domain(var).partition;
        let loose: Vec<_> = (0..partition.marks.len()).filter(|&mark| partition.is_loose(mark)).collect();
        if loose.is_empty() {
            return;
        }
        self.paths[var].separator = partition.separator();
        for &mark in &loose {
            let search = self.add_aux_var(AuxVar::Search(var, mark), 2);
            self.paths[var].searches.insert(mark, search);
        }
        for mark in loose {
            self.axioms.insert(self.paths[var].searches[&mark], self.search_axiom(var, mark));
        }
    }

    /// A search is on where the class says so and off where it says otherwise. When it is on, the text holds one of its
    /// needles, so the searches that this needle satisfies are on too.
    fn search_axiom(&self, var: Var, mark: MarkId) -> Formula {
        let Path { domain, searches, separator, .. } = &self.paths[var];
        let logic = &self.logic;
        let Mark::Search { position, needles, folds } = &domain.partition.marks[mark] else { return Formula::TRUE };
        // A needle that ignores case says nothing about the searches that heed it.
        let follows =
            |other: &MarkId| !folds || matches!(domain.partition.marks[*other], Mark::Search { folds: true, .. });
        let implied = needles.items.iter().filter_map(Scalar::as_text).map(|needle| {
            let found = domain.partition.found(&alone(needle, *position, *separator), &EVERYWHERE);
            found.iter().filter(|other| follows(other)).filter_map(|other| searches.get(other)).copied().collect()
        });
        let implied: BTreeSet<BTreeSet<Var>> = implied.collect();
        let ways = implied.into_iter().map(|others| logic.all(others.into_iter().map(|other| self.is_on(other))));
        let on = self.is_on(searches[&mark]);
        let marked = &domain.marked[mark];
        let possible = logic.all([!logic.is_in(var, &domain.closed.minus(marked)), logic.any(ways)]);
        logic.all([logic.any([on, !logic.is_in(var, marked)]), logic.any([!on, possible])])
    }

    /// Where an outer value is absent so is the inner, and where it is anything but an object the inner is unreadable.
    ///
    /// An outer path that no field declares needs no axiom: if it is not an object, all the fields beneath it are
    /// unreadable, as they are when each holds an unreadable value of its own.
    fn add_nesting(&mut self, inner: Var) {
        if !matches!(self.calculations.roles[inner], Role::Request) {
            return;
        }
        let name = self.domain(inner).readers[0].field.path();
        let outers: Vec<_> =
            name.match_indices('.').filter_map(|(end, _)| self.paths.get_index_of(&name[..end])).collect();
        for outer in outers {
            self.paths[outer].is_outer = true;
            let logic = &self.logic;
            let is = |var, class| logic.is_in(var, &Set::one(class));
            let absent = logic.any([!is(outer, ABSENT), is(inner, ABSENT)]);
            let blocked = logic.any([is(outer, ABSENT), is(outer, UNREADABLE), is(inner, UNREADABLE)]);
            for var in [outer, inner] {
                let axiom = self.axioms.entry(var).or_insert(Formula::TRUE);
                *axiom = logic.all([*axiom, absent, blocked]);
            }
        }
    }

    fn is_ordered(&self, relation: Relation) -> bool {
        self.reader(relation.left).field.kind().is_ordered()
    }

    /// The classes of a relation in which its left side, or with `swapped` its right, has this comparison with the
    /// other.
    pub(super) fn orderings(comparison: Comparison, swapped: bool) -> Set {
        let ordering = |class: Class| if swapped { ON.cmp(&class) } else { class.cmp(&ON) };
        (OFF..3).filter(|&class| comparison.holds(ordering(class))).collect()
    }

    /// The comparison of its left side with its right that holds in just these classes of a relation.
    pub(super) fn comparison(&self, var: Var, classes: &Set) -> Option<Comparison> {
        use Comparison::*;
        let fits =
            |comparison: &Comparison| Self::orderings(*comparison, false).and(self.logic.universe(var)) == *classes;
        [Equal, NotEqual, Less, AtMost, More, AtLeast].into_iter().find(fits)
    }

    /// The value that `view` reads is greater than every field that it is compared with.
    pub fn exceeds_others(&self, view: FieldView) -> Formula {
        let greater = self.aux_vars.iter().zip(self.paths.len()..).filter_map(|(aux_var, var)| match aux_var {
            AuxVar::Relation(Relation { left, right, .. }) if (*left == view) != (*right == view) => {
                Some(self.logic.is_in(var, &Self::orderings(Comparison::More, *right == view)))
            }
            _ => None,
        });
        self.logic.all(greater)
    }
}
