//! Puts the consequences under their edits, and both in the order in which they are read.

use std::collections::{HashMap, HashSet};

use findings::{
    Anchor, Change, ChangeKind, Conditions, Consequence, ConsequenceKind, Diff, ExplainedEdit, Explanation,
    LimitChange, Phrase, Step,
};
use indexmap::IndexMap;
use jiff::Timestamp;
use messages::{Message, count, msg};
use model::{Condition, FieldType, Key, Op};

use super::cause::Subject;
use super::delta;
use super::versions::{EditedPolicies, Versions};
use super::worst_case::worst_case;
use crate::diff::{RouteSet, Sides};
use crate::solver::Budget;

/// `edited` has the keys of the policies that differ.
pub fn explain<'a>(
    sides: &'a Sides<'a>,
    edited: &HashSet<&'a Key>,
    routes: &'a RouteSet,
    diff: &Diff,
    now: Timestamp,
) -> Explanation {
    let policies = EditedPolicies::new(sides, edited);
    sides.solver.budget.renew(Budget::STAGE);
    let (consequences, is_all) = policies.consequences(&routes.found);
    let mut edits = IndexMap::new();
    let mut listed_under = HashMap::new();
    let mut list_users = HashSet::new();
    for (&key, versions) in &policies.versions {
        for (anchor, is_edited) in versions.edits() {
            list_users.extend((!is_edited).then(|| (key.clone(), anchor.clone())));
            edits.insert((key.clone(), anchor.clone()), versions.edit(anchor));
        }
    }
    for (key, anchors, consequence) in consequences {
        let versions = &policies.versions[key];
        for (other_key, other) in policies.taking_part(key, &anchors, &consequence) {
            listed_under.entry((other_key, other)).or_insert_with(|| versions.title(&anchors[0]));
        }
        let edit = edits.entry((key.clone(), anchors[0].clone())).or_insert_with(|| versions.edit(anchors[0].clone()));
        edit.consequences.push(consequence);
    }
    for change in diff.changes.iter().filter(|change| change.kind == ChangeKind::RateLimit) {
        let Some(limit) = &change.limit else { continue };
        let edit = edits.entry((limit.policy.clone(), Anchor::Limits)).or_insert_with(|| other_limits(limit));
        let mut consequence = limit_consequence(change, limit);
        if edit.badges.is_empty() {
            edit.consequences.push(consequence);
            continue;
        }
        // The limits themselves are edited. Which requests the policy approves is not news, so that is folded away.
        if let Some(same) = edit.consequences.iter_mut().find(|it| it.note == consequence.note) {
            same.conditions.iter_mut().for_each(|conditions| conditions.lines.push(change.when.clone()));
        } else {
            consequence.when = Phrase::new(msg!("when-approved-by", policy = &limit.name));
            consequence
                .conditions
                .push(Conditions { heading: msg!("conditions-one-of"), lines: vec![change.when.clone()] });
            edit.consequences.push(consequence);
        }
    }

    let proved = diff.complete && routes.is_all && is_all;
    let mut shown_lists = HashSet::new();
    let mut edits = Vec::from_iter(edits.into_values());
    edits.iter_mut().for_each(|edit| edit.consequences.sort_by_key(order));
    edits.sort_by_key(|edit| (edit.consequences.is_empty(), edit.consequences.first().map(order)));
    edits.retain_mut(|edit| {
        let Some(versions) = policies.versions.get(&edit.policy) else { return true };
        let place = (edit.policy.clone(), edit.anchor.clone());
        edit.summary = match listed_under.get(&place) {
            _ if !edit.consequences.is_empty() => policies.entries_summary(versions, edit),
            Some(title) => Some(msg!("summary-listed-under", edit = title)),
            None if proved && matches!(edit.anchor, Anchor::Rule { .. }) => Some(msg!("summary-no-effect")),
            None => None,
        };
        // A rule for which an edited list changes nothing is shown only if no other shows that list.
        let lists = versions.lists_at(&edit.anchor).into_iter();
        let new_lists = lists.filter(|list| shown_lists.insert((versions.key, &list.name))).count();
        new_lists > 0 || !edit.consequences.is_empty() || !list_users.contains(&place)
    });

    let totals = edits.iter().flat_map(|edit| &edit.consequences).map(Consequence::change);
    let mut totals = Vec::from_iter(totals.filter(|change| change.from != change.to));
    totals.sort_by_key(|change| change.rank());
    totals.dedup();
    let worst_case = worst_case(sides, edited, now);
    Explanation { totals, edits, proved, worst_case }
}

fn order(consequence: &Consequence) -> impl Ord + use<> {
    (consequence.folded, consequence.kind, consequence.change().rank())
}

impl EditedPolicies<'_> {
    /// The other edits that have a part in a consequence: those behind its cause, and its deciders.
    fn taking_part(&self, key: &Key, anchors: &[Anchor], consequence: &Consequence) -> Vec<(Key, Anchor)> {
        let deciders = consequence.routes.iter().flat_map(|route| [(0, &route.from), (1, &route.to)]);
        let deciders = deciders.filter_map(|(side, decider)| {
            let versions = self.versions.get(decider.policy.as_ref()?)?;
            let otherwise = (decider.step == Step::Otherwise).then_some(Subject::Otherwise);
            let subject = versions.place(side, &decider.step).map(Subject::Rule).or(otherwise)?;
            let is_whole = versions.encodings.iter().any(Option::is_none);
            Some((versions.key.clone(), if is_whole { Anchor::Policy } else { versions.anchor(subject) }))
        });
        anchors[1..].iter().map(|anchor| (key.clone(), anchor.clone())).chain(deciders).collect()
    }

    /// "c1 is now rejected.", for a rule that only asks whether a value is in a list that is edited.
    fn entries_summary(&self, versions: &Versions, edit: &ExplainedEdit) -> Option<Message> {
        let (place, change) = versions.rule_change(&edit.anchor).filter(|(_, change)| !change.is_changed())?;
        let rule = change.rule.after.as_ref()?;
        let [condition @ Condition::Test(test)] = delta::conjuncts(&rule.when)[..] else { return None };
        let list = *versions.edited_lists(condition).first().filter(|_| test.op == Op::OneOf)?;
        let outcome = rule.then.outcome.filter(|_| versions.edited_beneath(test.paths()).is_empty())?;
        let kind = versions.source(1)?.field(&test.field).map_or(FieldType::Text, |field| field.kind);
        let [old, new] =
            [0, 1].map(|side| versions.encodings[side].zip(versions.rule_index(Subject::Rule(place), side)));
        let ((old, was), (new, is)) = old.zip(new)?;

        let solver = self.sides.solver;
        let listed = solver.logic.all([new.rules[is].yes, old.rules[was].no]);
        let is_certain = new.hull(listed).is_some_and(|hull| {
            let gets_other = self.sides.policy_sets[1].decides(&hull, |verdict| verdict.outcome != outcome);
            solver.find([listed, new.applies.yes, gets_other]) == Ok(None)
        });
        let added = (!list.added.is_empty()).then(|| {
            let entries = delta::entries(&list.added, kind);
            let (count, outcome) = (count(list.added.len()), outcome.participle());
            match is_certain {
                true => msg!("summary-listed", entries = entries, count = count, outcome = outcome),
                false => msg!("summary-listed-unless", entries = entries, count = count, outcome = outcome),
            }
        });
        let removed = (!list.removed.is_empty()).then(|| {
            let entries = delta::entries(&list.removed, kind);
            msg!(
                "summary-unlisted",
                entries = entries,
                count = count(list.removed.len()),
                outcome = outcome.participle()
            )
        });
        Some(Message::sentences(added.into_iter().chain(removed)))
    }
}

/// For rate limits that are not edited themselves, and that count other requests than they did.
fn other_limits(limit: &LimitChange) -> ExplainedEdit {
    ExplainedEdit {
        policy: limit.policy.clone(),
        anchor: Anchor::Limits,
        title: msg!("edit-limits-of", policy = &limit.name),
        badges: Vec::new(),
        details: Vec::new(),
        summary: None,
        consequences: Vec::new(),
    }
}

fn limit_consequence(change: &Change, limit: &LimitChange) -> Consequence {
    let note = match (&limit.from, &limit.to) {
        (Some(from), Some(to)) => msg!("note-limit-changed", from = from, to = to),
        (Some(from), None) => msg!("note-limit-lifted", from = from),
        (None, to) => msg!("note-limit-added", to = to.clone().unwrap_or_default()),
    };
    Consequence {
        kind: ConsequenceKind::RateLimit,
        from: change.from.decision,
        to: change.to.decision,
        folded: false,
        when: change.phrase.clone(),
        note,
        conditions: Vec::new(),
        example: change.example.clone(),
        example_sentence: change.example_sentence.clone(),
        decisions: [change.from.clone(), change.to.clone()],
        routes: Vec::new(),
    }
}
