//! Which of many policies a change to a few of them can touch, found without the solver.
//!
//! Most policies of a large set have a scope such as "Action is refund". One whose scope names other values than the
//! changed policy's abstains wherever that one decides, so it need not be encoded. The exception is a request without
//! a readable value there. Every such policy rejects it, so the one that ranks highest is kept to stand for the rest.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use model::catalog::RISK_LEVEL;
use model::{Comparison, CompiledField, CompiledPolicy, Expr, FieldId, Key, Predicate, Reading, Request, Scalar};

/// A test on a longer list is taken to allow any value.
const MAX_VALUES: usize = 1_000;

/// How many of a scope's fields are tried as the one that tells policies apart.
const MAX_CANDIDATES: usize = 8;

type Policies = Vec<Arc<CompiledPolicy>>;

/// The requests that have one of some values in one field, and those that have no readable value there.
#[derive(Clone)]
pub struct Slice {
    field: CompiledField,
    values: BTreeSet<Scalar>,
}

/// Both sides of a diff, without the policies that are on both and that have no part in a changed decision.
///
/// A request that the sides decide differently gets from each result what it gets from the whole side. Any other
/// request gets the same from both results.
pub fn narrow(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>]) -> [Policies; 2] {
    let before: HashMap<_, _> = old.iter().map(|policy| (&policy.source.key, policy)).collect();
    let is_kept =
        |policy: &&Arc<CompiledPolicy>| before.get(&policy.source.key).is_some_and(|old| is_same(old, policy));
    let unchanged: Policies = new.iter().filter(is_kept).cloned().collect();
    let mut dropped: HashSet<_> = unchanged.iter().map(|policy| &policy.source.key).collect();
    let changed = Vec::from_iter(new.iter().chain(old).filter(|policy| !dropped.contains(&policy.source.key)));
    let Some(slice) = Slice::around(&changed, &unchanged) else { return [old.to_vec(), new.to_vec()] };
    for policy in slice.deciders(&unchanged) {
        dropped.remove(&policy.source.key);
    }
    [old, new].map(|side| side.iter().filter(|policy| !dropped.contains(&policy.source.key)).cloned().collect())
}

pub fn is_same(one: &Arc<CompiledPolicy>, other: &Arc<CompiledPolicy>) -> bool {
    Arc::ptr_eq(one, other)
        || (&one.source, &one.listing) == (&other.source, &other.listing)
            && one.vocabulary.fields().eq(other.vocabulary.fields())
}

impl Slice {
    /// A slice outside which all of `changed` abstain, and which few of `others` reach into.
    pub fn around(changed: &[&Arc<CompiledPolicy>], others: &[Arc<CompiledPolicy>]) -> Option<Self> {
        let first = changed.first()?;
        let tested: BTreeSet<_> = first.applies.tests().into_iter().map(|(field, _)| field).collect();
        // The clock gives the time and the catalog the risk level, whatever a request says.
        let fields = tested.into_iter().filter(|&id| id != FieldId::NOW).map(|id| &first.vocabulary[id]);
        let fields = fields.filter(|field| field.path() != RISK_LEVEL && !field.source.runs_through(RISK_LEVEL));
        let slices = fields.filter_map(|field| {
            let mut slice = Self { field: field.clone(), values: BTreeSet::new() };
            changed.iter().try_for_each(|policy| slice.include(policy, &policy.applies))?;
            Some(slice)
        });
        let reaching = |slice: &Self| others.iter().filter(|other| slice.meets(other, &other.applies)).count();
        slices.take(MAX_CANDIDATES).reduce(|best, next| if reaching(&next) < reaching(&best) { next } else { best })
    }

    /// Grows to hold every request for which a condition of `policy` is not false. `None` if no slice does.
    pub fn include(&mut self, policy: &CompiledPolicy, condition: &Expr) -> Option<()> {
        let values = self.allowed(policy, condition)?;
        self.values.extend(values.into_iter().cloned());
        Some(())
    }

    /// Grows to hold one action.
    pub fn include_request(&mut self, request: &Request) {
        self.values.extend(self.value_of(request));
    }

    /// Whether a condition of `policy` may be true or unknown for one of the slice's values.
    pub fn meets(&self, policy: &CompiledPolicy, condition: &Expr) -> bool {
        self.allowed(policy, condition).is_none_or(|values| values.into_iter().any(|value| self.values.contains(value)))
    }

    /// Whether one action has one of the slice's values. `None` if it has no readable value there.
    pub fn has_value_of(&self, request: &Request) -> Option<bool> {
        self.value_of(request).map(|value| self.values.contains(&value))
    }

    fn value_of(&self, request: &Request) -> Option<Scalar> {
        if let Reading::One(value) = self.field.read(request) { Some(value) } else { None }
    }

    /// Those of `policies` that decide each request of the slice just as all of them do, in no particular order.
    pub fn deciders<'a>(&self, policies: &'a [Arc<CompiledPolicy>]) -> Vec<&'a Arc<CompiledPolicy>> {
        let (mut deciders, mut outside): (Vec<_>, Vec<_>) =
            policies.iter().partition(|policy| self.meets(policy, &policy.applies));
        while let Some(place) = (0..outside.len()).max_by_key(|&place| rank(outside[place])) {
            let highest = outside.swap_remove(place);
            let conditions = self.other_conditions(highest);
            outside.retain(|other| !share(&conditions, highest, other));
            deciders.push(highest);
        }
        deciders
    }

    /// Whether `policy` rejects, at no lower rank, each request that `other` rejects because the slice's field has no
    /// readable value.
    pub fn stands_in_for(&self, policy: &CompiledPolicy, other: &CompiledPolicy) -> bool {
        rank(policy) >= rank(other)
            && self.allowed(policy, &policy.applies).is_some()
            && share(&self.other_conditions(policy), policy, other)
    }

    /// The parts of a policy's scope that can be false while the slice's field has no readable value.
    fn other_conditions<'a>(&self, policy: &'a CompiledPolicy) -> Vec<&'a Expr> {
        let id = self.id_in(policy);
        conjuncts(&policy.applies).into_iter().filter(|part| !id.is_some_and(|id| needs_value(part, id))).collect()
    }

    fn id_in(&self, policy: &CompiledPolicy) -> Option<FieldId> {
        policy.vocabulary.id(self.field.path()).filter(|&id| is_alike(&policy.vocabulary[id], &self.field))
    }

    fn allowed<'a>(&self, policy: &CompiledPolicy, condition: &'a Expr) -> Option<Vec<&'a Scalar>> {
        allowed(condition, self.id_in(policy)?)
    }
}

/// Whether two policies have one priority, and apply to the same requests, as far as their wording shows.
pub fn apply_alike(one: &CompiledPolicy, other: &CompiledPolicy) -> bool {
    one.source.priority == other.source.priority
        && one.applies == other.applies
        && reads_alike(&one.applies, one, other)
}

/// Of two rejections, the one with the higher rank prevails.
fn rank(policy: &CompiledPolicy) -> (u8, Reverse<&Key>) {
    (policy.source.priority, Reverse(&policy.source.key))
}

fn is_alike(one: &CompiledField, other: &CompiledField) -> bool {
    one.path() == other.path() && one.reads_like(other) && !one.source.is_calculated() && !other.source.is_calculated()
}

/// Whether the scope of `other` demands each of these conditions of `policy` too.
fn share(conditions: &[&Expr], policy: &CompiledPolicy, other: &CompiledPolicy) -> bool {
    conditions.iter().all(|ours| conjuncts(&other.applies).contains(ours) && reads_alike(ours, policy, other))
}

/// Whether a condition that both policies have means the same in both.
fn reads_alike(condition: &Expr, one: &CompiledPolicy, other: &CompiledPolicy) -> bool {
    let mut read = condition.tests().into_iter().flat_map(|(field, test)| [field].into_iter().chain(test.other()));
    read.all(|id| is_alike(&one.vocabulary[id], &other.vocabulary[id]))
}

/// Values of `field` such that `condition` is false for any other, and is not true without a readable one.
fn allowed(condition: &Expr, field: FieldId) -> Option<Vec<&Scalar>> {
    match condition {
        Expr::All(parts) => parts.iter().filter_map(|part| allowed(part, field)).min_by_key(Vec::len),
        Expr::Any(parts) => Some(parts.iter().map(|part| allowed(part, field)).collect::<Option<Vec<_>>>()?.concat()),
        Expr::Test(id, Predicate::Compare(Comparison::Equal, value)) if *id == field => Some(vec![value]),
        Expr::Test(id, Predicate::OneOf(values)) if *id == field && values.items.len() <= MAX_VALUES => {
            Some(values.items.iter().collect())
        }
        _ => None,
    }
}

/// Whether `condition` is certainly not false while `field` has no readable value.
fn needs_value(condition: &Expr, field: FieldId) -> bool {
    match condition {
        Expr::Any(parts) => parts.iter().any(|part| needs_value(part, field)),
        Expr::Test(id, Predicate::Compare(..) | Predicate::OneOf(_)) => *id == field,
        _ => false,
    }
}

fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match condition {
        Expr::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}
