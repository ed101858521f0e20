//! Whatever two authors do, each edit survives or they are shown it and choose.
//!
//! Every edit writes a number that occurs nowhere else, so it can be looked for afterwards without asking the merge.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use canvas_model::catalog::{Action, Property};
use canvas_model::machine::{self, MachineEdit, SavedRun, State, Timeout, Transition};
use canvas_model::merge::{Choices, Keep, Merged};
use canvas_model::{
    Catalog, Condition, Document, Edit, EditSession, Field, FieldType, Function, Guarantee, Lists, Machine, NewValue,
    Op, Operand, Outcome, Part, Policy, RateLimit, Rule, Settings, Side, Spot, Table, Term, Test, TestCase, fresh_name,
};
use fastrand::Rng;
use serde_json::{Value, json};

use super::merged;

const SEEDS: u64 = 400;
const FIRST_MARK: u32 = 100_000;

struct Author {
    rng: Rng,
    mark: u32,
    catalog: Vec<Field>,
    calculates: bool,
}

impl Author {
    fn number(&mut self) -> u32 {
        self.mark += 1;
        self.mark
    }

    fn text(&mut self) -> String {
        format!("m{}", self.number())
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        self.rng.choice(items).cloned()
    }

    fn work(&mut self, start: &Document, edits: usize) -> Document {
        let mut session = EditSession::new(Arc::new(start.clone()), None);
        for _ in 0..edits {
            let document = session.present().clone();
            let edit = match &*document {
                _ if self.rng.u8(..5) < 2 => self.edit_shared(&document),
                Document::Policy(policy) if self.calculates && self.rng.bool() => self.edit_values(policy),
                Document::Policy(policy) => self.edit_policy(policy),
                Document::Machine(machine) => self.edit_machine(machine).map(Edit::from),
                Document::Catalog(catalog) => self.edit_catalog(catalog),
            };
            if let Some(edit) = edit {
                session.record(session.edited(edit, self.catalog.iter()), None);
            }
        }
        (**session.present()).clone()
    }

    /// A new test, and the edit that brings its field.
    fn test(&mut self, document_lists: &Lists) -> (Condition, Edit) {
        let field = self.catalog[self.rng.usize(..self.catalog.len())].clone();
        let list = self.pick(&Vec::from_iter(document_lists.keys().cloned())).filter(|_| self.rng.u8(..3) == 0);
        let test = match (list, self.rng.bool()) {
            (Some(name), _) => Test { field: field.path.clone(), op: Op::NoneOf, operand: Some(Operand::List(name)) },
            (None, true) => Test::new(&field.path, Op::OneOf, json!([self.number(), self.number()])),
            (None, false) => Test::new(&field.path, Op::AtMost, self.number()),
        };
        (Condition::Test(test), Edit::UseFields(vec![field]))
    }

    fn edit_shared(&mut self, document: &Document) -> Option<Edit> {
        let lists = Vec::from_iter(document.lists().clone());
        Some(match self.rng.u8(..14) {
            0 => Edit::Describe { name: Some(self.text()), description: None },
            1 => Edit::PutField(Field { if_missing: Some(self.number().into()), ..self.pick(document.fields())? }),
            2 => Edit::RemoveField(self.pick(document.fields())?.path),
            3 => {
                let name = fresh_name("list", |name| document.lists().contains_key(name));
                Edit::PutList { name, entries: (0..3).map(|_| self.number().into()).collect() }
            }
            4 => {
                let (name, old) = self.pick(&lists)?;
                let kept = old.iter().skip(self.rng.usize(..2)).cloned();
                Edit::PutList { name, entries: kept.chain([self.number().into()]).collect() }
            }
            5 => Edit::RenameList { from: self.pick(&lists)?.0, to: self.pick(&["one", "two", "three"])?.into() },
            6 => Edit::RemoveList(self.pick(&lists)?.0),
            kind => {
                let part = self.pick(&parts(document))?;
                let (path, old) = self.pick(&document.condition(&part)?.line())?;
                let at = Spot { part, path };
                match (kind, old) {
                    (7, _) => Edit::RemoveCondition(at),
                    (8..=10, Condition::Test(old)) if old.value().is_some() => {
                        let value = match old.value()? {
                            Value::Array(many) => many.iter().skip(1).cloned().chain([self.number().into()]).collect(),
                            _ => Value::from(self.number()),
                        };
                        Edit::SetCondition { at, condition: Condition::test(&old.field, old.op, value) }
                    }
                    _ => {
                        let (test, field) = self.test(document.lists());
                        let condition = if kind == 11 { Condition::Any(vec![test]) } else { test };
                        Edit::Many(vec![field, Edit::AddCondition { at, side: Side::After, condition }])
                    }
                }
            }
        })
    }

    fn edit_policy(&mut self, policy: &Policy) -> Option<Edit> {
        let rule = self.pick(&policy.rules).map(|rule| (*rule).clone());
        let before = self.pick(&policy.rules).map(|rule| rule.id.clone()).filter(|_| self.rng.bool());
        Some(match self.rng.u8(..16) {
            0..=3 => {
                let (when, field) = self.test(&policy.lists);
                // The description is never edited, and so says which rule this is.
                let rules = vec![Rule { description: Some(self.text()), when, ..Rule::default() }];
                Edit::Many(vec![field, Edit::InsertRules { rules, before, fields: Vec::new(), lists: Lists::new() }])
            }
            4 => Edit::RemoveRules { ids: vec![rule?.id] },
            5 | 6 => Edit::MoveRules { ids: vec![rule?.id], before },
            7 => Edit::ReplaceRules(vec![Rule { name: Some(self.text()), ..rule? }]),
            8 => {
                let mut rule = rule?;
                match self.pick(&["", "queue", "when"])? {
                    "" => rule.then.message = Some(self.text()),
                    output => _ = rule.then.outputs.insert(output.into(), self.text().into()),
                }
                Edit::ReplaceRules(vec![rule])
            }
            9 => {
                let id = fresh_name("guarantee", |id| policy.guarantees.iter().any(|found| found.id == id));
                let (when, field) = self.test(&policy.lists);
                let (name, never) = (Some(self.text()), vec![Outcome::Approve]);
                Edit::Many(vec![field, Edit::PutGuarantee(Guarantee { id, name, description: None, when, never })])
            }
            10 => Edit::RemoveGuarantee(self.pick(&policy.guarantees)?.id),
            kind @ (11 | 12) => {
                let input = json!({"now": self.text()}).as_object()?.clone();
                let test = TestCase { name: "Test".into(), input, expect: Outcome::Reject };
                match self.pick(&policy.tests).filter(|_| kind == 12) {
                    Some(old) => {
                        let index = policy.tests.iter().position(|test| *test == old)?;
                        Edit::ReplaceTest { index, test: TestCase { name: old.name.clone(), ..test } }
                    }
                    None => Edit::AddTests(vec![test]),
                }
            }
            13 => Edit::RemoveTest(self.rng.usize(..3)),
            _ => {
                let mut limits = policy.limits.clone();
                let per = self.pick(&policy.fields).filter(|field| self.rng.bool() && !field.is_calculated());
                let per = per.map(|field| field.path);
                match (self.rng.u8(..4), limits.first_mut()) {
                    (0, Some(_)) => _ = limits.remove(0),
                    (1, Some(first)) => first.approvals = self.number(),
                    _ => limits.push(RateLimit { approvals: self.number(), seconds: 60, per }),
                }
                Edit::SetLimits(limits)
            }
        })
    }

    fn term(&mut self, policy: &Policy) -> Term {
        let numbers = Vec::from_iter(policy.fields.iter().filter(|field| field.kind == FieldType::Number));
        let read = self.pick(&numbers).filter(|_| self.rng.bool()).map(|field| Term::field(&field.path));
        Term::Call(Function::Add, read.into_iter().chain([Term::constant(self.number())]).collect())
    }

    fn edit_values(&mut self, policy: &Policy) -> Option<Edit> {
        let card = self.pick(&policy.values());
        let value = card.as_ref().and_then(|card| self.pick(&policy.card_fields(card))).cloned();
        let table = self.pick(&policy.tables);
        let row = table.as_ref().and_then(|table| self.pick(&table.rules)).map(|row| Rule::from(&*row));
        let result = table.as_ref().and_then(|table| policy.table_fields(&table.id).next()).map(|it| it.path.clone());
        let in_table = |edit| Some(Edit::InTable { table: table.as_ref()?.id.clone(), edit: Box::new(edit) });
        Some(match self.rng.u8(..14) {
            0 => policy.add_value(NewValue::Formula(self.term(policy)), "Value", &[]).0,
            1 => policy.add_value(self.pick(&[NewValue::Scorecard, NewValue::LookupTable])?, "Value", &[]).0,
            2 => Edit::SetFormula { path: value?.path, term: self.term(policy) },
            3 => Edit::RenameField { from: value?.path, to: self.pick(&["score", "rate", "fee"])?.into() },
            4 => Edit::RemoveTable(table?.id),
            5 | 6 if table.as_ref()?.rules.len() < 5 => {
                let (when, field) = self.test(&policy.lists);
                let then = Settings::from([(result?, self.term(policy))]).into();
                let (rules, before) = (vec![Rule { when, then, ..Rule::default() }], row.map(|row| row.id));
                Edit::Many(vec![
                    field,
                    in_table(Edit::InsertRules { rules, before, fields: Vec::new(), lists: Lists::new() })?,
                ])
            }
            7 | 8 => {
                let mut row = row?;
                row.then.formulas.insert(result?, self.term(policy));
                in_table(Edit::ReplaceRules(vec![row]))?
            }
            9 => in_table(Edit::RemoveRules { ids: vec![row?.id] })?,
            10 => in_table(Edit::MoveRules { ids: vec![row?.id], before: None })?,
            11 => in_table(Edit::SetOtherwise(Some(Settings::from([(result?, self.term(policy))]).into())))?,
            12 => {
                let mut rule = (*self.pick(&policy.rules)?).clone();
                rule.then.formulas.insert("fee".into(), self.term(policy));
                Edit::ReplaceRules(vec![rule])
            }
            _ => {
                let at = Spot { part: Part::Rule(self.pick(&policy.rules)?.id.clone()), path: Vec::new() };
                let condition = Condition::test(value?.path, Op::AtMost, self.number());
                Edit::SetCondition { at, condition }
            }
        })
    }

    fn edit_machine(&mut self, machine: &Machine) -> Option<MachineEdit> {
        let (state, other) = (self.pick(&machine.states), self.pick(&machine.states));
        let arrow = self.pick(&machine.transitions);
        Some(match self.rng.u8(..18) {
            0..=2 => {
                let name = self.pick(&["New state", "Waiting", "Done"])?;
                let (id, actions) = (machine.fresh_state_id(name), vec![self.text()]);
                MachineEdit::PutState(State { id, name: Some(name.into()), actions, ..State::default() })
            }
            3 => MachineEdit::RemoveStates(vec![state?.id]),
            4 => MachineEdit::RenameState { from: state?.id, to: machine.fresh_state_id("Renamed") },
            5 => {
                let mut state = state?;
                state.actions.push(self.text());
                MachineEdit::PutState(state)
            }
            6 => MachineEdit::PutState(State { timeout: Some(Timeout { seconds: 60, event: self.text() }), ..state? }),
            7 => MachineEdit::SetInitial(state?.id),
            8..=11 => {
                let id = machine.fresh_transition_id();
                MachineEdit::PutTransition(Transition::new(id, &state?.id, &self.text(), &other?.id))
            }
            12 => MachineEdit::PutTransition(Transition { to: state?.id, ..arrow? }),
            13 => MachineEdit::RemoveTransitions(vec![arrow?.id]),
            14 => MachineEdit::ReorderTransition { id: arrow?.id, before: None },
            15 => MachineEdit::MoveStates(vec![(state?.id, [self.rng.i32(0..900), self.rng.i32(0..900)])]),
            16 => MachineEdit::PutGuarantee(machine::Guarantee {
                id: machine.fresh_guarantee_id(),
                state: state?.id,
                only_after: Some(self.text()),
                ..machine::Guarantee::default()
            }),
            _ => {
                let steps = serde_json::from_value(json!([{"send": {"event": self.text()}, "expect": state?.id}]));
                MachineEdit::AddTest(SavedRun { name: "Test".into(), steps: steps.ok()? })
            }
        })
    }

    fn edit_catalog(&mut self, catalog: &Catalog) -> Option<Edit> {
        let id = self.pick(&["pay", "refund", "send", "read", "close"])?.to_owned();
        let Some(mut action) = catalog.action(&id).cloned() else {
            let action = Action { id, roles: Some(vec![self.text()]), ..Action::default() };
            return Some(Edit::PutAction { replacing: String::new(), action: Box::new(action) });
        };
        let name = self.pick(&["amount", "required", "when"])?.to_owned();
        match self.rng.u8(..8) {
            0 => return Some(Edit::RemoveAction(id)),
            1 => action.id = self.pick(&["pay", "wire"]).filter(|id| catalog.action(id).is_none())?.into(),
            2 => action.roles.get_or_insert_default().push(self.text()),
            3 => action.roles = None,
            4 => {
                action.parameters.properties.remove(&name);
                action.parameters.required.remove(&name);
            }
            _ => {
                let property = Property::new(Field::new(&name, FieldType::Number), Some(self.text()));
                action.parameters.required.extend(self.rng.bool().then(|| name.clone()));
                action.parameters.properties.insert(name, property);
            }
        }
        Some(Edit::PutAction { replacing: id, action: Box::new(action) })
    }
}

/// Those that have a condition.
fn parts(document: &Document) -> Vec<Part> {
    match document {
        Document::Policy(policy) => {
            let rules = policy.rules.iter().map(|rule| Part::Rule(rule.id.clone()));
            rules
                .chain(policy.guarantees.iter().map(|one| Part::Guarantee(one.id.clone())))
                .chain(policy.tables.iter().flat_map(|table| {
                    table.rules.iter().map(|row| Part::Row { table: table.id.clone(), id: row.id.clone() })
                }))
                .chain([Part::Scope])
                .collect()
        }
        Document::Machine(machine) => machine.transitions.iter().map(|one| Part::Transition(one.id.clone())).collect(),
        Document::Catalog(catalog) => catalog.actions.iter().map(|one| Part::Action(one.id.clone())).collect(),
    }
}

/// Sentences write them with a comma.
fn marks_in(text: &str) -> BTreeSet<u32> {
    let text = text.replace(',', "");
    text.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).filter(|mark| *mark > FIRST_MARK).collect()
}

fn marks(part: &impl serde::Serialize) -> BTreeSet<u32> {
    marks_in(&serde_json::to_string_pretty(part).expect("it is JSON"))
}

/// The marks that `side` has in another action than `base` has.
fn in_renamed_actions(base: &Document, side: &Document) -> BTreeSet<u32> {
    let Some((base, side)) = base.as_catalog().zip(side.as_catalog()) else { return BTreeSet::new() };
    let old = marks(base);
    side.actions.iter().flat_map(|action| &(&marks(action) & &old) - &marks(&base.action(&action.id))).collect()
}

/// Nothing names what is not there, and no two parts have one id.
fn assert_whole(document: &Document) {
    let parts = parts(document);
    assert_eq!(HashSet::<_>::from_iter(&parts).len(), parts.len(), "an id is repeated");
    for test in parts.iter().flat_map(|part| document.condition(part)).flat_map(Condition::tests) {
        assert!(Field::find(document.fields(), &test.field).is_some(), "{test:?} has lost its field");
        let has_list = !matches!(&test.operand, Some(Operand::List(name)) if !document.lists().contains_key(name));
        assert!(has_list, "{test:?} has lost its list");
    }
    let written = json!(document);
    for (key, id) in [("tests", "name"), ("states", "id"), ("guarantees", "id"), ("fields", "path"), ("tables", "id")] {
        let items = written[key].as_array().cloned().unwrap_or_default();
        assert_eq!(HashSet::<_>::from_iter(items.iter().map(|item| &item[id])).len(), items.len(), "{key} repeat");
    }
    match document {
        Document::Policy(policy) => {
            let set = policy
                .tables
                .iter()
                .flat_map(|table| table.settings().flat_map(move |set| set.keys().map(move |path| (table, path))));
            for (table, path) in set {
                assert_eq!(policy.field(path).and_then(|field| field.table.as_ref()), Some(&table.id), "{path} is set");
            }
            assert!(
                policy.terms().flat_map(Term::paths).all(|path| policy.field(path).is_some()),
                "a term has lost its field"
            );
            assert!(
                policy.fields.iter().flat_map(|field| &field.table).all(|id| policy.table(id).is_some()),
                "a table is gone"
            );
            assert!(policy.limits.iter().flat_map(|limit| &limit.per).all(|path| policy.field(path).is_some()));
            assert!(policy.rules.iter().all(|rule| rule.when != Condition::ALWAYS), "nobody wrote “always”");
        }
        Document::Machine(machine) => {
            let mut ends = machine.transitions.iter().flat_map(|arrow| [&arrow.from, &arrow.to]);
            assert!(ends.all(|id| machine.state(id).is_some()), "an arrow has lost its state");
        }
        Document::Catalog(catalog) => {
            let mut schemas = catalog.actions.iter().map(|action| &action.parameters);
            assert!(schemas.all(|schema| schema.required.iter().all(|name| schema.properties.contains_key(name))));
        }
    }
}

/// What each rule is, in their order, with the marks in it.
fn rules(document: &Document) -> Vec<(Option<String>, BTreeSet<u32>)> {
    let rules = document.as_policy().into_iter().flat_map(|policy| &policy.rules);
    rules.map(|rule| (rule.description.clone(), marks(rule))).collect()
}

/// Each mark is in the rule that its author put it in, and rules that a side has put in a new order are in that order.
fn assert_rules_hold([base, mine, theirs]: &[Document; 3], result: &Document, order_was_asked: bool) {
    let [base, mine, theirs, result] = [base, mine, theirs, result].map(rules);
    for (rule, found) in &result {
        let own =
            [&mine, &theirs].into_iter().flatten().filter(|(other, _)| other == rule).flat_map(|(_, marks)| marks);
        assert!(found.is_subset(&own.copied().collect()), "{rule:?} has another rule's edit");
    }
    let precedes = |side: &[(Option<String>, BTreeSet<u32>)], one, other| {
        let place = |rule: &Option<String>| side.iter().position(|(found, _)| found == rule);
        Some(place(one)? < place(other)?)
    };
    let pairs = || result.iter().flat_map(|(one, _)| result.iter().map(move |(other, _)| (one, other)));
    let reorders =
        |side| pairs().any(|(a, b)| precedes(side, a, b).zip(precedes(&base, a, b)).is_some_and(|(x, y)| x != y));
    for (side, other) in [(&mine[..], &theirs[..]), (&theirs[..], &mine[..])] {
        for (a, b) in pairs().filter(|_| !order_was_asked) {
            let (wanted, was) = (precedes(side, a, b), precedes(&base, a, b));
            let is_edit = wanted.is_some() && wanted != was && precedes(other, a, b).is_some();
            if is_edit || wanted.is_some() && was.is_none() && !reorders(other) && !reorders(side) {
                assert_eq!(precedes(&result, a, b), wanted, "the order of {a:?} and {b:?}");
            }
        }
    }
}

/// Answers with `choose` until nothing is asked, and checks the result. Gives the number of questions.
fn check(sides: &[Document; 3], mut choose: impl FnMut() -> Keep) -> usize {
    let (mut choices, mut answered) = (Choices::default(), Vec::new());
    let result = loop {
        let Merged { document, conflicts, .. } = merged(sides, &choices);
        if conflicts.is_empty() {
            break document;
        }
        for conflict in conflicts {
            assert!(
                !format!("{}{}{}", conflict.part, conflict.mine, conflict.theirs).contains(['{', '"']),
                "{conflict:?}"
            );
            let keep = choose();
            choices.set(conflict.id.clone(), keep);
            answered.push((conflict, keep));
        }
    };
    assert_whole(&result);
    assert_rules_hold(sides, &result, answered.iter().any(|(conflict, _)| conflict.part.text().contains("order")));

    let (old, kept) = (marks(&sides[0]), marks(&result));
    // A field, a list or a state that is in use comes back although it was removed.
    let in_use = marks(&(result.fields(), result.lists(), result.as_machine().map(|machine| &machine.states)));
    // So does a table, whole.
    let is_restored = |table: &&Table| sides[1..].iter().any(|side| side.tables().iter().all(|it| it.id != table.id));
    let in_use = &in_use | &marks(&Vec::from_iter(result.tables().iter().filter(is_restored)));
    // An action has no identity but its name, so one that was renamed and also edited may count as a new one.
    let in_use = &in_use | &(&in_renamed_actions(&sides[0], &sides[1]) | &in_renamed_actions(&sides[0], &sides[2]));
    for (side, keep) in [(&sides[1], Keep::Mine), (&sides[2], Keep::Theirs)] {
        let given_up = Vec::from_iter(answered.iter().filter(|(_, chosen)| *chosen != keep).map(|(found, _)| found));
        let shown = given_up
            .iter()
            .flat_map(|found| marks_in(&if keep == Keep::Mine { found.mine.text() } else { found.theirs.text() }));
        let (own, shown) = (marks(side), BTreeSet::from_iter(shown));
        let lost = &(&(&own - &old) - &kept) - &shown;
        assert!(lost.is_empty(), "{keep:?} lost {lost:?} unseen. Asked: {answered:#?}");
        let returned = &(&(&old - &own) & &kept) - &in_use;
        assert!(returned.is_empty() || !given_up.is_empty(), "{keep:?} had removed {returned:?}");
    }
    let untouched = &(&old & &marks(&sides[1])) & &marks(&sides[2]);
    assert!(untouched.is_subset(&kept) || !answered.is_empty(), "{:?} went, which both had", &untouched - &kept);
    answered.len()
}

fn two_authors(empty: &Document, calculates: bool) {
    let seeds = std::env::var("FUZZ_ROUNDS").map_or(SEEDS, |rounds| rounds.parse().expect("a number"));
    let mut unasked = 0;
    for seed in 0..seeds {
        let catalog = ["a", "b", "c"].map(|path| Field::new(path, FieldType::Number)).into();
        let (mut author, mut rng) =
            (Author { rng: Rng::with_seed(seed), mark: FIRST_MARK, catalog, calculates }, Rng::with_seed(seed));
        let base = author.work(empty, rng.usize(..30));
        let sides = [base.clone(), author.work(&base, rng.usize(1..8)), author.work(&base, rng.usize(1..8))];
        let checked = std::panic::catch_unwind(|| {
            let mut rng = Rng::with_seed(seed);
            let questions = check(&sides, || Keep::Mine);
            if questions > 0 {
                check(&sides, || Keep::Theirs);
                check(&sides, || if rng.bool() { Keep::Mine } else { Keep::Theirs });
            }
            questions
        });
        let questions = checked
            .unwrap_or_else(|_| panic!("seed {seed}:\n{}\n{}\n{}", json!(sides[0]), json!(sides[1]), json!(sides[2])));
        unasked += u64::from(questions == 0);
    }
    assert!((seeds / 2..seeds).contains(&unasked), "{unasked} of {seeds} merged without a question");
}

#[test]
fn two_authors_of_a_policy() {
    two_authors(&Document::Policy(Policy::new("p".parse().unwrap())), false);
}

#[test]
fn two_authors_of_a_policy_with_values() {
    two_authors(&Document::Policy(Policy::new("p".parse().unwrap())), true);
}

#[test]
fn two_authors_of_a_machine() {
    two_authors(&Document::Machine(Machine::new("m".parse().unwrap())), false);
}

#[test]
fn two_authors_of_the_catalog() {
    two_authors(&Document::Catalog(Catalog::default()), false);
}
