//! One author's work on a draft: its edits, and what has to be remembered between them.

use std::sync::Arc;

use super::merge::{Choices, Keep, merge};
use super::{Edit, History};
use crate::meaning::{Document, Field, Policy};

pub struct EditSession {
    history: History<Arc<Document>>,
    /// The highest N that a rule's id `rule-N` has had. A new rule never takes the id of one that was removed, or a
    /// colleague's edit of the old one would be merged into it.
    last_rule: u64,
}

impl EditSession {
    /// `published` is the version that the draft started from.
    pub fn new(document: Arc<Document>, published: Option<&Document>) -> Self {
        let last_rule = last_rule(&document).max(published.map_or(0, last_rule));
        Self { history: History::new(document), last_rule }
    }

    pub fn present(&self) -> &Arc<Document> {
        self.history.present()
    }

    /// The id that the next new rule gets.
    pub fn next_rule_id(&self) -> String {
        format!("rule-{}", self.last_rule + 1)
    }

    /// The document after `edit`, for [`record`](Self::record). A field whose last use goes is dropped only if
    /// `catalog` has the same, from which the next block would bring it back as it was.
    pub fn edited<'a>(&self, mut edit: Edit, catalog: impl Iterator<Item = &'a Field>) -> Document {
        let before = self.present();
        self.number_rules(&mut edit, &mut self.last_rule.clone());
        let mut next = (**before).clone();
        next.apply(edit);
        if let Document::Policy(policy) = &mut next {
            policy.drop_unused_inline_fields();
        }
        for shared in catalog.filter(|field| !field.is_calculated()) {
            let is_copy = Field::find(next.fields(), &shared.path).is_some_and(|own| {
                own.suggestions.iter().all(|value| shared.suggestions.contains(value))
                    && Field { suggestions: shared.suggestions.clone(), ..own.clone() } == *shared
            });
            if is_copy && !next.reads(&shared.path) && before.reads(&shared.path) {
                next.apply(Edit::RemoveField(shared.path.clone()));
            }
        }
        next
    }

    /// Edits in a row with the same `burst` are undone together.
    pub fn record(&mut self, next: impl Into<Arc<Document>>, burst: Option<String>) {
        let next = next.into();
        self.last_rule = self.last_rule.max(last_rule(&next));
        self.history.record(next, burst);
    }

    /// Goes on from `next`, which was chosen after somebody else had made `theirs` of `base`. From here on, undo takes
    /// back this author's edits and none of theirs.
    pub fn combine(&mut self, next: Arc<Document>, base: Option<Arc<Document>>, theirs: Arc<Document>) {
        self.last_rule = self.last_rule.max(last_rule(&next)).max(last_rule(&theirs));
        self.history.rebase(next, move |step| {
            let merged = merge(base.as_deref(), step, &theirs, &Choices::all(Keep::Theirs));
            merged.map_or_else(|_| theirs.clone(), |merged| Arc::new(merged.document))
        });
    }

    pub fn history(&self) -> &History<Arc<Document>> {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History<Arc<Document>> {
        &mut self.history
    }

    fn number_rules(&self, edit: &mut Edit, last: &mut u64) {
        match (edit, self.present().as_policy()) {
            (Edit::Many(edits), _) => edits.iter_mut().for_each(|edit| self.number_rules(edit, last)),
            (Edit::InsertRules { rules, .. }, Some(policy)) => {
                for rule in rules {
                    if rule.id.is_empty() || rule.serial().is_some() || policy.rule_index(&rule.id).is_some() {
                        *last += 1;
                        rule.id = format!("rule-{last}");
                    }
                }
            }
            _ => {}
        }
    }
}

fn last_rule(document: &Document) -> u64 {
    document.as_policy().map_or(0, Policy::last_rule_number)
}
