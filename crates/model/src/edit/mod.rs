//! Changes to a draft. A drag, a key press, a table cell and a one-click fix all become an [`Edit`].

mod history;
mod rules;
mod table;
mod test;
mod tree;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::history::History;
pub use self::rules::fresh_name;
pub use self::table::Column;
pub use self::tree::{Group, Member, Side, Spot};
use crate::{Condition, Document, Field, Guarantee, Lists, NOW, Operand, Outcome, Part, Policy, Rule, TestCase, Then};

/// An edit that names something which is no longer there changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Several edits that are undone as one.
    Many(Vec<Edit>),
    Describe {
        name: Option<String>,
        description: Option<String>,
    },
    SetPriority(u8),
    SetValidity {
        from: Option<String>,
        until: Option<String>,
    },

    /// Adds the fields that the document does not have yet. Its own copies stay as they are.
    UseFields(Vec<Field>),
    /// Adds a field, or replaces the document's copy.
    PutField(Field),
    /// Does nothing while a condition reads the field.
    RemoveField(String),
    PutList {
        name: String,
        entries: Vec<Value>,
    },
    RenameList {
        from: String,
        to: String,
    },
    /// Does nothing while a condition uses the list.
    RemoveList(String),

    /// Puts `condition` beside the one at `at`, or in its place if that is blank.
    AddCondition {
        at: Spot,
        side: Side,
        condition: Condition,
    },
    MoveCondition {
        from: Spot,
        to: Spot,
        side: Side,
    },
    SetCondition {
        at: Spot,
        condition: Condition,
    },
    RemoveCondition(Spot),

    /// Inserts before the rule `before`, or at the end, with the fields and lists that the rules use. An id or a
    /// list name that is taken is replaced by a fresh one.
    InsertRules {
        rules: Vec<Rule>,
        before: Option<String>,
        fields: Vec<Field>,
        lists: Lists,
    },
    MoveRules {
        ids: Vec<String>,
        before: Option<String>,
    },
    RemoveRules {
        ids: Vec<String>,
    },
    /// Replaces the rules that have these ids.
    ReplaceRules(Vec<Rule>),
    SetOutcome {
        ids: Vec<String>,
        outcome: Outcome,
    },
    SetOtherwise(Option<Then>),

    /// Adds a guarantee, or replaces the one with its id.
    PutGuarantee(Guarantee),
    RemoveGuarantee(String),
    /// Adds tests, each under a fresh name if its own is taken.
    AddTests(Vec<TestCase>),
    ReplaceTest {
        index: usize,
        test: TestCase,
    },
    RemoveTest(usize),
}

impl Document {
    pub fn apply(&mut self, edit: Edit) {
        match self {
            Self::Policy(policy) => policy.apply(edit),
        }
    }
}

impl Policy {
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Many(edits) => edits.into_iter().for_each(|edit| self.apply(edit)),
            Edit::Describe { name, description } => (self.name, self.description) = (name, description),
            Edit::SetPriority(priority) => self.priority = priority.min(Self::MANDATORY),
            Edit::SetValidity { from, until } => (self.valid_from, self.valid_until) = (from, until),

            Edit::UseFields(fields) => self.use_fields(fields),
            Edit::PutField(field) => put(&mut self.fields, field, |field| &field.path),
            Edit::RemoveField(path) => self.release_field(&path),
            Edit::PutList { name, entries } => _ = self.lists.insert(name, Arc::new(entries)),
            Edit::RenameList { from, to } => self.rename_list(&from, &to),
            Edit::RemoveList(name) => {
                if !self.conditions().any(|condition| condition.uses_list(&name)) {
                    self.lists.remove(&name);
                }
            }

            Edit::AddCondition { at, side, condition } => {
                self.rewrite(&at.part, |root| root.spliced(None, Some((&at.path, side, &condition))));
            }
            Edit::MoveCondition { from, to, side } => self.move_condition(&from, &to, side),
            Edit::SetCondition { at, condition } => self.rewrite(&at.part, |root| root.replaced(&at.path, condition)),
            Edit::RemoveCondition(at) => self.rewrite(&at.part, |root| root.spliced(Some(&at.path), None)),

            Edit::InsertRules { rules, before, fields, lists } => {
                self.use_fields(fields);
                self.insert_rules(rules, before.as_deref(), lists);
            }
            Edit::MoveRules { ids, before } => self.move_rules(&ids, before.as_deref()),
            Edit::RemoveRules { ids } => self.remove_rules(&ids),
            Edit::ReplaceRules(rules) => self.replace_rules(rules),
            Edit::SetOutcome { ids, outcome } => self.set_outcome(&ids, outcome),
            Edit::SetOtherwise(then) => self.otherwise = then,

            Edit::PutGuarantee(guarantee) => put(&mut self.guarantees, guarantee, |guarantee| &guarantee.id),
            Edit::RemoveGuarantee(id) => {
                self.rewrite(&Part::Guarantee(id.clone()), |_| Condition::Blank);
                self.guarantees.retain(|guarantee| guarantee.id != id);
            }
            Edit::AddTests(tests) => self.add_tests(tests),
            Edit::ReplaceTest { index, test } => {
                if let Some(old) = self.tests.get_mut(index) {
                    *old = Arc::new(test);
                }
            }
            Edit::RemoveTest(index) => {
                if index < self.tests.len() {
                    self.tests.remove(index);
                }
            }
        }
    }

    /// The condition of the scope, a rule or a guarantee.
    pub fn condition(&self, part: &Part) -> Option<&Condition> {
        match part {
            Part::Scope => Some(&self.scope),
            Part::Rule(id) => Some(&self.rules[self.rule_index(id)?].when),
            Part::Guarantee(id) => self.guarantees.iter().find(|found| found.id == *id).map(|found| &found.when),
            _ => None,
        }
    }

    fn condition_mut(&mut self, part: &Part) -> Option<&mut Condition> {
        match part {
            Part::Scope => Some(&mut self.scope),
            Part::Rule(id) => self.rule_index(id).map(|index| &mut Arc::make_mut(&mut self.rules[index]).when),
            Part::Guarantee(id) => {
                self.guarantees.iter_mut().find(|found| found.id == *id).map(|found| &mut found.when)
            }
            _ => None,
        }
    }

    /// Changes one part's condition, and drops the fields that only its old form read.
    fn rewrite(&mut self, part: &Part, change: impl FnOnce(&Condition) -> Condition) {
        let Some(root) = self.condition_mut(part) else { return };
        let new = change(root);
        let old = std::mem::replace(root, new);
        old.paths().for_each(|path| self.release_field(path));
    }

    fn move_condition(&mut self, from: &Spot, to: &Spot, side: Side) {
        let find = |spot: &Spot| self.condition(&spot.part)?.at(&spot.path);
        let (Some(moved), Some(_)) = (find(from).cloned(), find(to)) else { return };
        let addition = Some((to.path.as_slice(), side, &moved));
        if from.part != to.part {
            self.rewrite(&to.part, |root| root.spliced(None, addition));
            self.rewrite(&from.part, |root| root.spliced(Some(&from.path), None));
        } else if !to.path.starts_with(&from.path) {
            self.rewrite(&to.part, |root| root.spliced(Some(&from.path), addition));
        }
    }

    fn use_fields(&mut self, fields: Vec<Field>) {
        for field in fields {
            if self.field(&field.path).is_none() {
                self.fields.push(field);
            }
        }
    }

    fn release_field(&mut self, path: &str) {
        if path != NOW && !self.conditions().any(|condition| condition.paths().any(|read| read == path)) {
            self.fields.retain(|field| field.path != path);
        }
    }

    fn rename_list(&mut self, from: &str, to: &str) {
        if self.lists.contains_key(to) {
            return;
        }
        let Some(entries) = self.lists.remove(from) else { return };
        self.lists.insert(to.into(), entries);
        let rules = self.rules.iter_mut().filter(|rule| rule.when.uses_list(from));
        let rules = rules.map(|rule| &mut Arc::make_mut(rule).when);
        let guarantees = self.guarantees.iter_mut().map(|guarantee| &mut guarantee.when);
        rules.chain(guarantees).chain([&mut self.scope]).for_each(|condition| condition.rename_list(from, to));
    }

    fn add_tests(&mut self, tests: Vec<TestCase>) {
        let mut names: std::collections::HashSet<_> = self.tests.iter().map(|test| test.name.clone()).collect();
        for test in tests {
            let name = fresh_name(&test.name, |name| names.contains(name));
            names.insert(name.clone());
            self.tests.push(Arc::new(TestCase { name, ..test }));
        }
    }
}

impl Condition {
    /// The path of each field that a test inside reads, once for each use.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.tests().into_iter().flat_map(crate::Test::paths)
    }

    pub fn uses_list(&self, name: &str) -> bool {
        self.tests().iter().any(|test| matches!(&test.operand, Some(Operand::List(used)) if used == name))
    }

    fn rename_list(&mut self, from: &str, to: &str) {
        match self {
            Self::Test(test) if test.operand == Some(Operand::List(from.into())) => {
                test.operand = Some(Operand::List(to.into()));
            }
            group => group.parts_mut().iter_mut().for_each(|part| part.rename_list(from, to)),
        }
    }
}

fn put<T>(items: &mut Vec<T>, item: T, name: impl Fn(&T) -> &String) {
    match items.iter_mut().find(|old| name(old) == name(&item)) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
