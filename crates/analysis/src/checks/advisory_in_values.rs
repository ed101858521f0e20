//! The advisories about depending on a field, applied to formulas and tables. A rule that reads a score does not show
//! that the score gives points for nationality.

use findings::{Advisories, Advisory, Finding, Pattern};
use messages::msg;
use model::{
    CompiledPolicy, Expr, FieldId, Formula, Number, Origin, Part, Predicate, Reading, Scalar, Vocabulary, sentence,
};

use crate::probe::is_about;

/// How many whole numbers above an entry's limit are tried.
const STEPS: u8 = 120;

/// At most one finding for each entry and formula or table, however many rows read the field.
pub fn check(policy: &CompiledPolicy, advisories: &Advisories) -> Vec<Finding> {
    let vocabulary = &*policy.vocabulary;
    let is_on_fields = |entry: &&Advisory| {
        entry.matches.outcomes.is_empty() && matches!(entry.matches.pattern, Pattern::Depends | Pattern::Above { .. })
    };
    let mut findings = Vec::new();
    for entry in advisories.enabled().filter(is_on_fields).filter(|_| vocabulary.has_calculations()) {
        let watched = vocabulary.fields().filter(|(_, field)| is_about(&entry.matches, field)).map(|(id, _)| id);
        let reader = Reader { entry, vocabulary, watched: watched.collect() };
        for (id, field) in vocabulary.fields().filter(|(id, _)| !reader.watched.contains(id)) {
            if let Origin::Formula(formula) = vocabulary.origin(id) {
                let part = Part::Field(field.path().into());
                findings.extend(reader.in_formula(formula).map(|read| reader.finding(policy, part, read)));
            }
        }
        for table in vocabulary.tables() {
            let set = table.rows.iter().flat_map(|row| &row.set).chain(&table.otherwise);
            let mut set = set.filter(|(id, _)| !reader.watched.contains(id));
            let in_rows = table.rows.iter().find_map(|row| reader.in_condition(&row.when));
            let read = in_rows.or_else(|| set.find_map(|(_, formula)| reader.in_formula(formula)));
            findings.extend(read.map(|read| reader.finding(policy, Part::Table(table.source.id.clone()), read)));
        }
    }
    findings
}

struct Reader<'a> {
    entry: &'a Advisory,
    vocabulary: &'a Vocabulary,
    /// The fields that the entry is about.
    watched: Vec<FieldId>,
}

impl Reader<'_> {
    fn in_formula(&self, formula: &Formula) -> Option<FieldId> {
        let mut read = formula.walk().into_iter().filter_map(|part| match part {
            Formula::Field(id) => Some(*id),
            _ => None,
        });
        let in_conditions = || formula.conditions().into_iter().find_map(|condition| self.in_condition(condition));
        read.find(|id| self.watched.contains(id)).or_else(in_conditions)
    }

    fn in_condition(&self, condition: &Expr) -> Option<FieldId> {
        condition.tests().into_iter().find_map(|(field, test)| match test.other() {
            Some(other) => [field, other].into_iter().find(|id| self.watched.contains(id)),
            None => (self.watched.contains(&field) && self.tells_apart(test)).then_some(field),
        })
    }

    fn tells_apart(&self, test: &Predicate) -> bool {
        let truth_at = |number| Number::new(number).map(|it| test.truth(&Reading::One(Scalar::Number(it)), None));
        match self.entry.matches.pattern {
            Pattern::Above { limit } => (1..=STEPS).any(|step| truth_at(limit + f64::from(step)) != truth_at(limit)),
            _ => !matches!(test, Predicate::Present | Predicate::Missing),
        }
    }

    fn finding(&self, policy: &CompiledPolicy, part: Part, read: FieldId) -> Finding {
        let finding = self.entry.finding(&policy.source.key, part);
        let title = msg!("advisory-in-value-title", field = sentence::field_label(&self.vocabulary[read].source));
        Finding { title, ..finding }
    }
}
