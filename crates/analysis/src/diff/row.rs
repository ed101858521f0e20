//! One row: a cube less a few exceptions, with an example.
//!
//! Listing cubes alone would double the rows for each earlier rule with two conditions. As an exception, such a rule
//! costs a few words.

use findings::{Change, ChangeKind, LimitChange, Phrase};
use model::redline::{self, Pair};
use model::{Key, Outcome, Policy, Reason};
use serde_json::{Value, json};

use super::description::{Description, Exception};
use super::group::Group;
use super::sides::{Shift, Sides, Witness};
use crate::solver::{Cube, Formula, Logic, Search, Statement, Style, Unsettled};

/// With more exceptions than this, a row says "Some requests".
const EXCEPTIONS: usize = 4;

/// How much harder to read an exception is when it comes back to a field that the row speaks of elsewhere.
const REPEATED_FIELD_WEIGHT: usize = 3;

pub struct Row {
    pub shift: Shift,
    /// A bounding box of the requests that it was made for.
    pub bounds: Cube,
    /// `bounds` without the variables that the others imply.
    pub region: Cube,
    pub excluded: Vec<Cube>,
    /// How hard its sentence is to read, in terms.
    pub terms: usize,
    /// 0 if its example is complete for every policy, and more the further it is from that.
    pub incompleteness: usize,
    /// What it says, free of labels, wording and its example.
    pub meaning: Value,
    pub change: Change,
}

impl Row {
    /// The row for those of a group's requests that lie in `bounds`.
    pub fn new(sides: &Sides, group: &Group, bounds: &Cube) -> Result<Self, Unsettled> {
        let solver = sides.solver;
        let logic = &sides.solver.logic;
        let _scratch = logic.scratch();
        let usual = sides.usual(group.lacking_var);
        let mut usual_requests = solver.search([usual]);
        let region = essentials(&mut usual_requests, bounds)?;
        let care = cares(&mut usual_requests, &region, &region)?.join(&region);
        let care = |var| care.get(var).unwrap_or(logic.universe(var)).clone();
        let region = region.only(|var| solver.statements(&region.only(|other| other == var), care).is_some());

        let inside = logic.inside(&region);
        let shifts = sides.shifts(&group.shift, &region);
        let mut changed = solver.search([inside, shifts]);
        let mut description = Description::default();
        if let Some(statements) = solver.statements(&region, care) {
            let cubes = exceptions(solver.search([inside, usual, !shifts]), &mut changed)?;
            let said = cubes.iter().flatten().map(|cube| match group.lacking_var {
                None => Ok(Exception::new(
                    solver,
                    cube,
                    &cares(&mut usual_requests, &region, cube)?.and(&region).ok_or(Unsettled)?,
                    true,
                )),
                Some(_) => Ok(Exception::new(solver, cube, &region, false)),
            });
            let said: Option<Vec<_>> = said.collect::<Result<Vec<_>, _>>()?.into_iter().collect();
            description = Description { statements, exceptions: cubes.and(said) };
        }

        let complete = sides.complete;
        let given = logic.all(solver.declared().map(|var| solver.is_given(var)));
        changed.require(logic.inside(bounds));
        let (incompleteness, cube) =
            changed.first_of([logic.all([complete, given]), complete, usual, Formula::TRUE])?.ok_or(Unsettled)?;
        let witness =
            Some(sides.witness(&cube)?).filter(|witness| sides.confirms(witness, &group.shift)).ok_or(Unsettled)?;
        let new_limit = match group.shift.outcomes() {
            [from, Outcome::Approve] if from != Outcome::Approve => limit_on_all(sides, &region, &witness)?,
            _ => None,
        };
        let row = Self::worded(sides, group, region, description, witness, new_limit);
        Ok(Self { bounds: bounds.clone(), incompleteness, ..row })
    }

    /// The row for a whole group, when there is no budget to say more than where its requests lie.
    pub fn vague(sides: &Sides, group: &Group) -> Self {
        let solver = sides.solver;
        let statements = solver.statements(&group.whole, |var| solver.logic.universe(var).clone());
        let description = Description { statements: statements.unwrap_or_default(), exceptions: None };
        Self::worded(sides, group, group.whole.clone(), description, group.witness.clone(), None)
    }

    fn worded(
        sides: &Sides,
        group: &Group,
        region: Cube,
        mut description: Description,
        witness: Witness,
        new_limit: Option<&Key>,
    ) -> Self {
        description.mark_former(&sides.former);
        let shift = &group.shift;
        let (verdicts, limit) = match shift {
            Shift::Verdict(verdicts) => (Some(verdicts), new_limit.map(|key| limit_change(sides, key, [false, true]))),
            Shift::Calculated(_) => (None, None),
            Shift::Limit { key, applies } => (None, Some(limit_change(sides, key, *applies))),
        };
        let (limit, limit_meaning) = limit.unzip();
        let meaning = json!([description.meaning(), verdicts, limit_meaning]);
        let Witness { request: example, decisions: [from, to], .. } = witness;
        let when = description.message(Style::Plain);
        let phrase = Phrase::new(description.message(Style::Emphasized));
        let exact = description.exceptions.is_some();
        let exceptions = description.exceptions.unwrap_or_default();
        let length = |statements: &[Statement]| statements.iter().map(Statement::terms).sum::<usize>();
        let mentions = |var| {
            region.vars().chain(exceptions.iter().flat_map(|it| it.excluded.vars())).filter(|&it| it == var).count()
        };
        let weight = |exception: &Exception| {
            if exception.excluded.vars().any(|var| mentions(var) > 1) { REPEATED_FIELD_WEIGHT } else { 1 }
        };
        let terms = length(&description.statements)
            + exceptions.iter().map(|it| weight(it) * length(&it.statements)).sum::<usize>();
        let excluded: Vec<_> = exceptions.into_iter().map(|exception| exception.excluded).collect();
        let mentioned = region.vars().chain(excluded.iter().flat_map(Cube::vars)).chain(group.lacking_var);
        let example_sentence = sides.example_sentence(&example, mentioned);
        let kind = match [&from, &to].map(|decision| decision.fallback_reason == Some(Reason::UnreadableInput)) {
            _ if matches!(shift, Shift::Limit { .. }) => ChangeKind::RateLimit,
            [false, true] => ChangeKind::NeedsValue,
            _ if group.lacking_var.is_some() => ChangeKind::Incomplete,
            _ => ChangeKind::Decision,
        };
        let change = Change { kind, from, to, limit, when, exact, phrase, example, example_sentence };
        let incompleteness = if group.lacking_var.is_some() { usize::MAX } else { 0 };
        Self {
            shift: group.shift.clone(),
            bounds: region.clone(),
            region,
            excluded,
            terms,
            incompleteness,
            meaning,
            change,
        }
    }

    /// The requests that its sentence speaks of.
    pub fn covers(&self, logic: &Logic) -> Formula {
        logic.all([logic.inside(&self.region)].into_iter().chain(self.excluded.iter().map(|cube| !logic.inside(cube))))
    }
}

/// A policy whose rate limits count every request in `region` that is newly approved like the example.
fn limit_on_all<'a>(sides: &Sides<'a>, region: &Cube, witness: &Witness) -> Result<Option<&'a Key>, Unsettled> {
    let solver = sides.solver;
    let new = &sides.policy_sets[1];
    for key in new.replay_limits(&witness.request) {
        let changed = [solver.logic.inside(region), sides.shifts(&witness.shift, region)];
        if solver.find(changed.into_iter().chain([!new.is_limited_by(key, region)]))?.is_none() {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// The rate limits of the policy at `key` on the sides where they apply: in words, and what they mean.
fn limit_change(sides: &Sides, key: &Key, applies: [bool; 2]) -> (LimitChange, Value) {
    let Pair { before, after } = sides.limited(key);
    let policy = Pair { before: before.filter(|_| applies[0]), after: after.filter(|_| applies[1]) };
    let said = redline::rate_limits(policy);
    let limits = policy.map(Policy::limits_meaning);
    let name = policy.latest().map_or(key.as_str(), Policy::name).into();
    let change = LimitChange { policy: key.clone(), name, from: said.before, to: said.after };
    (change, json!([key, limits.before, limits.after]))
}

/// `bounds` without the variables that, for usual requests, the others determine.
fn essentials(usual_requests: &mut Search, bounds: &Cube) -> Result<Cube, Unsettled> {
    let logic = &usual_requests.solver.logic;
    let mut region = bounds.clone();
    for (var, set) in bounds.iter() {
        let others = region.without(var);
        if usual_requests.find(logic.all([logic.inside(&others), !logic.is_in(var, set)]))?.is_none() {
            region = others;
        }
    }
    Ok(region)
}

/// For each variable of `cube`, the classes that usual requests have if they are otherwise in `region`.
fn cares(usual_requests: &mut Search, region: &Cube, cube: &Cube) -> Result<Cube, Unsettled> {
    let logic = &usual_requests.solver.logic;
    cube.vars().map(|var| Ok((var, usual_requests.classes(var, logic.inside(&region.without(var)))?))).collect()
}

/// Large cubes that cover every `unchanged` request and no `changed` one. `None` if that takes too many.
fn exceptions(mut unchanged: Search, changed: &mut Search) -> Result<Option<Vec<Cube>>, Unsettled> {
    let mut cubes = Vec::new();
    while let Some(cube) = unchanged.find(Formula::TRUE)? {
        if cubes.len() == EXCEPTIONS {
            return Ok(None);
        }
        let cube = changed.widen(cube)?;
        unchanged.require(!changed.solver.logic.inside(&cube));
        cubes.push(cube);
    }
    Ok(Some(cubes))
}
