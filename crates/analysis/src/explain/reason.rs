//! The sentence of a consequence: what the requests of one cause have in common.

use findings::Anchor;
use indexmap::IndexSet;
use messages::{Message, msg};
use model::redline::{Mark, ValueChange};
use model::{Condition, Op, Outcome, Truth, sentence};

use super::cause::{Cause, Subject};
use super::delta;
use super::versions::{EditedPolicies, Versions, both};
use crate::diff::FoundRoute;
use crate::policy_encoding::Resolution;
use crate::solver::{Cube, Formula, Set, Statement, Style, Truths};

/// With more edited lines than this, the sentence does not list their conditions.
const LINES: usize = 3;

impl Versions<'_> {
    pub fn rule_index(&self, subject: Subject, side: usize) -> Option<usize> {
        let Subject::Rule(place) = subject else { return None };
        Some(both(self.redline.rules[place].number)[side]? - 1)
    }

    /// The words for the requests that an edit of how one field is read sets apart: "Role is contractor".
    pub fn reread(&self, cause: &Cause, edits: &[Anchor]) -> Option<Message> {
        let [Anchor::Field(path)] = edits else { return None };
        let [old, new] = [self.encodings[0]?, self.encodings[1]?];
        let solver = new.solver;
        let logic = &solver.logic;
        let [was, is] = [old, new].map(|it| Some(it.views[it.policy.vocabulary.id(path)?]));
        let (was, is) = was.zip(is).filter(|(was, is)| was.var == is.var && !solver.is_calculated(is.var))?;
        let [known_before, known_now] = [was, is].map(|view| solver.known(view, false));
        let missing = solver.known(is, true).minus(solver.readable(is));
        let [gained, lost] = [known_now.minus(&known_before), known_before.minus(&known_now)];
        let all = gained.or(&lost).or(&missing);
        let requests = logic.all([0, 1].map(|side| self.formula(cause, side)));
        let covers = |set: &Set| solver.find([requests, !logic.is_in(is.var, set)]) == Ok(None);
        let set = [gained, lost, missing, all].into_iter().find(covers)?;
        let statements = solver.statements(&Cube::from_iter([(is.var, set)]), |var| logic.universe(var).clone())?;
        let statements = Vec::from_iter(statements.into_iter().map(Statement::shortened));
        (!statements.is_empty()).then(|| Statement::all(&statements, Style::Emphasized))
    }

    /// Holds where the subject is on `side` what `cause` says.
    fn formula(&self, cause: &Cause, side: usize) -> Formula {
        let (Some(encoding), Some(truth)) = (self.encodings[side], cause.truths[side]) else { return Formula::TRUE };
        let logic = &encoding.solver.logic;
        let (Truths { yes, no }, has_outputs) = match (cause.subject, self.rule_index(cause.subject, side)) {
            (_, Some(index)) => (encoding.rules[index], encoding.has_outputs(Resolution::Rule(index))),
            (Subject::Applies, _) => (encoding.applies, Formula::TRUE),
            _ => return Formula::TRUE,
        };
        match truth {
            Truth::True => yes,
            Truth::False => no,
            Truth::Unknown => logic.all([!no, !logic.all([yes, has_outputs])]),
        }
    }

    /// Where only a few lines of one table are edited, the condition that one of them applies.
    fn edited_lines(&self, edits: &[Anchor]) -> Option<Condition> {
        let [Anchor::Table(id)] = edits else { return None };
        let (value, change) = self.redline.values.iter().find_map(|value| match value {
            ValueChange::Table(change) if change.table.after.as_ref()?.id == *id => Some((value, change)),
            _ => None,
        })?;
        let is_only_lines = change.table.as_ref().map(|table| (table.mode, &table.otherwise)).mark() == Mark::Same
            && change.fields.iter().all(|field| field.mark() == Mark::Same)
            && !self.redline.lists.iter().any(|list| value.uses_list(&list.name));
        let mut conditions = Vec::new();
        for row in change.rows.iter().filter(|row| row.is_changed()).take(LINES + 1) {
            let sides = both(row.row.as_ref()).into_iter().flatten().map(|row| row.when.clone());
            conditions.extend(sides);
            conditions.dedup();
        }
        let is_short = is_only_lines && (1..=LINES).contains(&conditions.len());
        let any = if conditions.len() == 1 { conditions.remove(0) } else { Condition::Any(conditions) };
        Some(any).filter(|any| is_short && self.is_stable(any))
    }
}

impl EditedPolicies<'_> {
    /// What holds for all of `routes`, which have one cause and one pair of outcomes.
    pub fn when(&self, cause: &Cause, edits: &[Anchor], routes: &[&FoundRoute], is_folded: bool) -> Message {
        let versions = &self.versions[cause.key];
        if let Some(side) = cause.truths.iter().position(|truth| *truth == Some(Truth::Unknown)) {
            let outcome = routes.first().map(|found| found.outcomes()[1 - side]).filter(|_| !is_folded);
            return self.lacking(cause, side, outcome);
        }
        let side = usize::from(cause.truths[1] == Some(Truth::True));
        let requests = match [side, 1 - side].map(|side| versions.condition(cause.subject, side)) {
            [Some(has), Some(lacks)] if cause.truths[1 - side] == Some(Truth::False) => {
                delta::difference(versions, side, &has, &lacks)
            }
            [Some(has), _] if matches!(cause.subject, Subject::Policy | Subject::Priority) => {
                match delta::conjuncts(&has).is_empty() {
                    true => msg!("row-some-requests"),
                    false => msg!("row-some-requests-where", conditions = delta::whole(&has, versions.fields(side))),
                }
            }
            [Some(has), _] => delta::whole(&has, versions.fields(side)),
            [None, _] => msg!("when-no-rule"),
        };
        let fields = [versions.fields(1), versions.fields(0)].concat();
        match versions.edited_lines(edits) {
            Some(lines) if cause.subject == Subject::Otherwise => {
                msg!("when-and-no-rule", first = delta::whole(&lines, &fields))
            }
            Some(lines) => msg!("when-and", first = delta::whole(&lines, &fields), next = requests),
            None => requests,
        }
    }

    /// "Tier or Amount is missing or unreadable". Given the other side's `outcome`, it names only the fields whose lack
    /// can go with that.
    fn lacking(&self, cause: &Cause, side: usize, outcome: Option<Outcome>) -> Message {
        let versions = &self.versions[cause.key];
        let Some(encoding) = versions.encodings[side] else { return msg!("when-lacking-some") };
        let solver = encoding.solver;
        let logic = &solver.logic;
        let _scratch = logic.scratch();
        let (condition, has_outputs) = match (cause.subject, versions.rule_index(cause.subject, side)) {
            (_, Some(index)) => (&encoding.policy.rules[index].when, encoding.has_outputs(Resolution::Rule(index))),
            (Subject::Applies, _) => (&encoding.policy.applies, encoding.has_outputs(Resolution::Otherwise)),
            _ => return msg!("when-lacking-some"),
        };
        let requests = logic.all([0, 1].map(|side| versions.formula(cause, side)));
        let mut search = outcome.zip(logic.hull(requests)).map(|(outcome, hull)| {
            let gets = self.sides.policy_sets[1 - side].decides(&hull, |verdict| verdict.outcome == outcome);
            solver.search([requests, gets])
        });
        let read = IndexSet::<_>::from_iter(condition.fields().into_iter().map(|id| id.0));
        let lacking = read.into_iter().map(model::FieldId).filter(|&id| {
            let view = encoding.views[id];
            let lacks = !logic.is_in(view.var, &solver.known(view, false));
            lacks != Formula::FALSE && search.as_mut().is_none_or(|search| search.find(lacks) != Ok(None))
        });
        let lacking = Vec::from_iter(lacking.map(|id| &encoding.policy.vocabulary[id].source));
        if lacking.is_empty() || has_outputs != Formula::TRUE {
            return msg!("when-lacking-some");
        }
        let lacks = msg!("when-lacking", fields = Message::or(lacking.iter().copied().map(sentence::field_label)));
        // No part is false, so one that has all its values is true.
        let whole = versions.condition(cause.subject, side).unwrap_or(Condition::ALWAYS);
        let has_values = |part: &&Condition| {
            part.tests().iter().all(|test| test.op != Op::InIpRange)
                && part.paths().all(|path| lacking.iter().all(|field| field.path != path))
        };
        let rest = Vec::from_iter(delta::conjuncts(&whole).into_iter().filter(has_values).cloned());
        match rest.is_empty() {
            true => lacks,
            false => msg!("when-and", first = delta::whole(&Condition::All(rest), versions.fields(side)), next = lacks),
        }
    }
}
