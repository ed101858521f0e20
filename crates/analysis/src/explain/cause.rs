//! Which part of an edited policy makes a route's requests go another way.
//!
//! A request runs down the rules of both versions side by side. The first place at which the two part is its cause. That
//! follows from where the request stops in each version, so it takes no search.

use findings::{Anchor, Route, Step};
use model::redline::{Mark, Pair};
use model::{Condition, Key, Then, Truth};

use super::versions::{EditedPolicies, Versions, both};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// Only one side has the policy.
    Policy,
    Priority,
    /// The scope and the validity window.
    Applies,
    /// By its place in the redline.
    Rule(usize),
    Otherwise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cause<'a> {
    pub key: &'a Key,
    pub subject: Subject,
    /// What the subject is for the requests in the old and the new version. `None` where it is not there, or where the
    /// requests do not get as far.
    pub truths: [Option<Truth>; 2],
}

impl<'a> EditedPolicies<'a> {
    pub fn cause(&self, route: &Route) -> Option<Cause<'a>> {
        let Route { from, to, winner_before, loser_after } = route;
        let [loser, winner] = [from, to].map(|decider| self.versions.get(decider.policy.as_ref()?));
        if from.policy == to.policy {
            return Some(winner?.parting([&from.step, &to.step]));
        }
        // Either the new winner has risen above the old one, or the old one has sunk.
        let winner = winner.map(|versions| (versions, [winner_before.as_ref(), Some(&to.step)]));
        let loser = loser.map(|versions| (versions, [Some(&from.step), loser_after.as_ref()]));
        let ranks = |versions: &Versions, steps: [Option<&Step>; 2]| {
            [0, 1].map(|side| {
                let encoding = versions.encodings[side]?;
                let verdict = encoding.verdict(self.deciders[side].resolution(versions.key, steps[side]?))?;
                Some((encoding.policy.source.priority, verdict.outcome))
            })
        };
        let has_risen = |(versions, steps): &(&Versions, _)| matches!(ranks(versions, *steps), [old, new] if new > old);
        let (versions, steps) = winner.filter(has_risen).or(loser)?;
        let whole = |subject| Cause { key: versions.key, subject, truths: steps.map(|step| step.map(truth)) };
        Some(match (steps, ranks(versions, steps)) {
            (_, [Some((old, _)), Some((new, _))]) if old != new => whole(Subject::Priority),
            ([Some(old), Some(new)], _) => versions.parting([old, new]),
            _ => whole(Subject::Policy),
        })
    }
}

fn truth(step: &Step) -> Truth {
    match step {
        Step::OutOfScope => Truth::False,
        Step::Unreadable(_) => Truth::Unknown,
        Step::Rule(_) | Step::Otherwise => Truth::True,
    }
}

impl<'a> Versions<'a> {
    /// Where the versions part, for requests that stop at `steps`.
    fn parting(&self, steps: [&Step; 2]) -> Cause<'a> {
        let cause = |subject, truths| Cause { key: self.key, subject, truths };
        let [old_applies, new_applies] = self.encodings.map(|encoding| encoding.map(|encoding| encoding.applies));
        let is_at_scope = |step: &Step| matches!(step, Step::OutOfScope | Step::Unreadable(None));
        if old_applies != new_applies && steps.into_iter().any(is_at_scope) {
            return cause(
                Subject::Applies,
                steps.map(|step| Some(if is_at_scope(step) { truth(step) } else { Truth::True })),
            );
        }
        let [old, new] = [0, 1].map(|side| self.place(side, steps[side]).map_or(Subject::Otherwise, Subject::Rule));
        let [was, is] = steps.map(|step| Some(truth(step)));
        let numbers = |subject| match subject {
            Subject::Rule(place) => both(self.redline.rules[place].number),
            _ => [Some(usize::MAX); 2],
        };
        match (numbers(old), numbers(new)) {
            _ if old == new => cause(new, [was, is]),
            ([Some(stop), _], [Some(passed), _]) if passed < stop => cause(new, [Some(Truth::False), is]),
            ([_, Some(passed)], [_, Some(stop)]) if passed < stop => cause(old, [was, Some(Truth::False)]),
            (_, [None, _]) => cause(new, [None, is]),
            ([_, Some(_)], _) if matches!(new, Subject::Rule(place) if self.redline.rules[place].moved) => {
                cause(new, [None, is])
            }
            _ => cause(old, [was, None]),
        }
    }

    /// The subject's condition in one version.
    pub fn condition(&self, subject: Subject, side: usize) -> Option<Condition> {
        match subject {
            Subject::Rule(place) => Some(both(self.redline.rules[place].rule.as_ref())[side]?.when.clone()),
            Subject::Otherwise => None,
            Subject::Policy | Subject::Priority | Subject::Applies => self.applies(side),
        }
    }

    fn thens(&self, subject: Subject) -> Pair<&Then> {
        match subject {
            Subject::Rule(place) => self.redline.rules[place].rule.as_ref().map(|rule| &rule.then),
            Subject::Otherwise => self.redline.policy.as_ref().and_then(|policy| policy.otherwise.as_ref()),
            _ => Pair { before: None, after: None },
        }
    }

    pub fn anchor(&self, subject: Subject) -> Anchor {
        match subject {
            Subject::Policy => Anchor::Policy,
            Subject::Priority => Anchor::Priority,
            Subject::Applies => Anchor::Scope,
            Subject::Otherwise => Anchor::Otherwise,
            Subject::Rule(place) => {
                let Pair { before, after } = self.redline.rules[place].rule.as_ref().map(|rule| rule.id.clone());
                Anchor::Rule { before, after }
            }
        }
    }

    /// The edits that make the subject behave in another way. The requests are listed under the first.
    pub fn edits_behind(&self, Cause { subject, truths, .. }: &Cause) -> Vec<Anchor> {
        let own = self.anchor(*subject);
        if matches!(subject, Subject::Policy | Subject::Priority) || truths.contains(&None) {
            return vec![own];
        }
        let when = match subject {
            Subject::Rule(place) => self.redline.rules[*place].rule.as_ref().map(|rule| &rule.when),
            Subject::Applies => self.redline.policy.as_ref().map(|policy| &policy.scope),
            _ => Pair { before: None, after: None },
        };
        let thens = self.thens(*subject);
        let conditions = both(when).into_iter().flatten().filter(|_| truths[0] != truths[1]);
        let has_result = !truths.contains(&Some(Truth::False));
        let terms = Vec::from_iter(both(thens).into_iter().flatten().filter(|_| has_result).flat_map(Then::terms));
        let paths = conditions.clone().flat_map(Condition::paths).chain(terms.iter().flat_map(|term| term.paths()));
        let in_terms = terms.iter().flat_map(|term| term.walk()).flat_map(|term| term.conditions());

        let has_edited_list = conditions.chain(in_terms).any(|condition| !self.edited_lists(condition).is_empty());
        let is_reworded = truths[0] != truths[1] && when.unless_equivalent().mark() != Mark::Same;
        let results = thens.map(|then| (then.outcome, &then.outputs, &then.formulas));
        let is_own = has_edited_list || is_reworded || has_result && results.mark() != Mark::Same;
        let mut edits = Vec::from_iter(is_own.then(|| own.clone()));
        edits.extend(self.edited_beneath(paths).into_iter().cloned());
        if *subject == Subject::Applies && self.has_other_validity() {
            let [window, scope] = self.parting_halves(*truths);
            edits.retain(|_| scope);
            edits.extend(window.then_some(Anchor::Validity));
        }
        if edits.is_empty() { vec![own] } else { edits }
    }

    /// Whether the validity window, and whether the scope, differs for a request on which the two together are `truths`.
    fn parting_halves(&self, truths: [Option<Truth>; 2]) -> [bool; 2] {
        let [Some(old), Some(new)] = self.encodings else { return [true; 2] };
        let solver = new.solver;
        let logic = &solver.logic;
        let requests = [old, new].into_iter().zip(truths).map(|(encoding, truth)| match truth {
            Some(Truth::True) => encoding.applies.yes,
            Some(Truth::False) => encoding.applies.no,
            _ => !encoding.applies.no,
        });
        let requests = logic.all(requests);
        let [before, after] = [old, new].map(|encoding| {
            let parts = encoding.policy.applies.parts();
            let (window, scope) = parts.split_at(parts.len().saturating_sub(1));
            [window, scope].map(|parts| logic.any(parts.iter().map(|part| solver.truths(&encoding.views, part).no)))
        });
        [0, 1].map(|half| {
            let agree = logic.any([logic.all([before[half], after[half]]), logic.all([!before[half], !after[half]])]);
            solver.find([requests, !agree]) != Ok(None)
        })
    }

    pub fn has_other_validity(&self) -> bool {
        let [old, new] = self.encodings.map(|it| it.map(|it| (it.policy.valid_from, it.policy.valid_until)));
        old != new
    }
}
