//! Boxes of requests: one set of classes for each variable.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Set;

/// A variable of a formula: a path of the request, or an auxiliary variable for one property of the value there.
pub type Var = usize;

/// What a request holds at each of some paths.
pub type Assignment = BTreeMap<Var, Option<Value>>;

/// The requests in which each of some variables lies in a set of its own. The other variables are free.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube(Vec<(Var, Set)>);

impl Cube {
    pub fn iter(&self) -> impl Iterator<Item = (Var, &Set)> {
        self.0.iter().map(|(var, set)| (*var, set))
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.iter().map(|(var, _)| *var)
    }

    fn place(&self, var: Var) -> Result<usize, usize> {
        self.0.binary_search_by_key(&var, |(var, _)| *var)
    }

    pub fn get(&self, var: Var) -> Option<&Set> {
        self.place(var).ok().map(|place| &self.0[place].1)
    }

    /// Sets what `var` may be, whatever it was.
    pub fn put(&mut self, var: Var, set: Set) {
        match self.place(var) {
            Ok(place) => self.0[place].1 = set,
            Err(place) => self.0.insert(place, (var, set)),
        }
    }

    /// With only the variables that `keep` accepts constrained.
    pub fn only(&self, keep: impl Fn(Var) -> bool) -> Self {
        Self(self.0.iter().filter(|(var, _)| keep(*var)).cloned().collect())
    }

    pub fn without(&self, var: Var) -> Self {
        self.only(|other| other != var)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.iter().all(|(var, set)| other.get(var).is_none_or(|theirs| set.meets(theirs)))
    }

    pub fn within(&self, other: &Self) -> bool {
        other.iter().all(|(var, theirs)| self.get(var).is_some_and(|ours| ours.within(theirs)))
    }

    /// The requests in both, unless there are none.
    pub fn and(mut self, other: &Self) -> Option<Self> {
        for (var, theirs) in other.iter() {
            let both = self.get(var).map_or_else(|| theirs.clone(), |ours| ours.and(theirs));
            self.put(var, Some(both).filter(|both| !both.is_empty())?);
        }
        Some(self)
    }

    /// The smallest cube around both.
    pub fn join(&self, other: &Self) -> Self {
        Self(self.iter().filter_map(|(var, set)| Some((var, set.or(other.get(var)?)))).collect())
    }
}

/// No variable may come twice.
impl FromIterator<(Var, Set)> for Cube {
    fn from_iter<I: IntoIterator<Item = (Var, Set)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_unstable_by_key(|(var, _)| *var);
        Self(entries)
    }
}
