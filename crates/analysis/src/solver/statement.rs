//! Cubes and examples in words.

use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, msg};
use model::{Condition, Field, FieldType, Op, Operand, Request, request, sentence};
use serde_json::{Value, json};

use super::aux_var::AuxVar;
use super::claim::{Claim, Style};
use super::domain::ABSENT;
use super::sat::ON;
use super::terms::{Term, Ways};
use super::{Cube, Set, Solver, Var};
use crate::labels::field_label;

/// What is said of one field.
pub struct Statement {
    /// Statements are read in the order in which their fields are declared, with the time last.
    place: Var,
    path: String,
    label: Message,
    ways: Ways,
}

impl Statement {
    /// "Amount is more than 50,000 and at most 80,000".
    pub fn message(&self, style: Style) -> Message {
        let is_nested = self.ways.len() > 1 && self.ways.iter().any(|way| way.len() > 1);
        let mut after_complement = false;
        let ways = self.ways.iter().map(|way| {
            let claims: Vec<_> = way.iter().map(|term| term.claim.message(style, &mut after_complement)).collect();
            join(&claims, &|first, next| msg!("claims-and", first = first, next = next))
        });
        let ways: Vec<_> = ways.collect();
        let claims = join(&ways, &|first, next| msg!("claims-or", first = first, next = next, nested = is_nested));
        match is_nested {
            true => msg!("statement-nested", field = &self.label, claims = claims),
            false => msg!("statement", field = &self.label, claims = claims),
        }
    }

    /// With each range of numbers in fewer words. It then has no [`condition`](Self::condition).
    pub fn shortened(mut self) -> Self {
        for way in &mut self.ways {
            if let Some(claim) = Claim::range(&Vec::from_iter(way.iter().map(|term| &term.claim))) {
                let meaning = way.iter().map(|term| term.meaning.clone()).collect();
                *way = vec![Term { claim, condition: None, meaning, is_negative: false }];
            }
        }
        self
    }

    /// If its field is among `former`, calls it the one from before the change.
    pub fn mark_if_former(&mut self, former: &BTreeSet<Var>) {
        if former.contains(&self.place.wrapping_add(1)) {
            self.label = msg!("label-former", field = &self.label);
            // No path has an empty key.
            self.path.push_str("..former");
        }
    }

    /// "Role is manager and Amount is at most 200,000".
    pub fn all(statements: &[Self], style: Style) -> Message {
        Message::all_of(statements.iter().map(|statement| statement.message(style)))
    }

    /// The same as a condition, if it can be written as one.
    pub fn condition(&self) -> Option<Condition> {
        let all = |way: &Vec<Term>| way.iter().map(|term| term.condition.clone()).collect::<Option<Vec<_>>>();
        let lone = |mut parts: Vec<Condition>, group: fn(_) -> _| {
            if parts.len() == 1 { parts.remove(0) } else { group(parts) }
        };
        let ways = self.ways.iter().map(|way| Some(lone(all(way)?, Condition::All)));
        Some(lone(ways.collect::<Option<_>>()?, Condition::Any))
    }

    /// What all of them say, free of labels, wording and the order in which fields are declared.
    pub fn meaning(statements: &[Self]) -> BTreeSet<String> {
        let terms = |way: &Vec<Term>| BTreeSet::from_iter(way.iter().map(|term| term.meaning.to_string()));
        statements
            .iter()
            .map(|it| json!([it.path, BTreeSet::from_iter(it.ways.iter().map(terms))]).to_string())
            .collect()
    }

    pub fn terms(&self) -> usize {
        self.ways.iter().map(Vec::len).sum()
    }

    pub fn negations(&self) -> usize {
        self.ways.iter().flatten().filter(|term| term.is_negative).count()
    }
}

impl Solver {
    fn statement(&self, var: Var, ways: Ways) -> Statement {
        let field = &self.domain(var).readers[0].field.source;
        Statement { place: var.wrapping_sub(1), path: field.path.clone(), label: field_label(field), ways }
    }

    /// "Amount is readable".
    pub fn readable_statement(&self, var: Var) -> Statement {
        self.statement(var, vec![vec![Term::readable()]])
    }

    /// Statements that together say what `cube` says, of requests whose classes are among those that `care` gives.
    /// `None` if that takes too many words.
    pub fn statements(&self, cube: &Cube, care: impl Fn(Var) -> Set) -> Option<Vec<Statement>> {
        let mut statements = Vec::new();
        let mut lacking = BTreeMap::<Var, Vec<_>>::new();
        for (var, set) in cube.iter() {
            let (owner, ways) = match self.aux_var(var) {
                _ if self.is_about_outputs(var) => continue,
                None if care(var).within(set) => continue,
                None => (var, self.domain(var).ways(&set.and(&care(var)), &care(var))?),
                Some(AuxVar::Item(path, class)) if !set.contains(ON) => {
                    lacking.entry(path).or_default().push(class);
                    continue;
                }
                Some(AuxVar::Item(path, class)) => (path, vec![vec![self.items_term(path, &Set::one(class), true)?]]),
                Some(AuxVar::Search(path, mark)) => {
                    (path, vec![vec![self.domain(path).mark_term(mark).signed(set.contains(ON))]])
                }
                Some(AuxVar::Derived) => {
                    let (test, owner) = (self.derived_test(var)?, self.owners(var)[0]);
                    let term = Term::test(&self.domain(owner).readers[0].field.source, test.op, test.operand.clone());
                    (owner, vec![vec![term.signed(set.contains(ON))]])
                }
                Some(AuxVar::Relation(relation)) => {
                    let [left, right] = [relation.left, relation.right].map(|view| &self.reader(view).field.source);
                    let other = Some(Operand::Other(right.path.clone()));
                    let mut term = Term::test(left, self.comparison(var, set)?.into(), other);
                    term.claim.value = field_label(right);
                    (relation.left.var, vec![vec![term]])
                }
            };
            statements.push(self.statement(owner, Some(ways).filter(|ways| !ways.is_empty())?));
        }
        for (path, classes) in lacking {
            statements
                .push(self.statement(path, vec![vec![self.items_term(path, &classes.into_iter().collect(), false)?]]));
        }
        statements.sort_by_key(|statement| statement.place);
        // "Tags has a and does not have b".
        statements.dedup_by(|next, kept| match (&mut kept.ways[..], &mut next.ways[..]) {
            ([way], [more]) if kept.place == next.place => {
                way.append(more);
                true
            }
            _ => false,
        });
        Some(statements)
    }

    /// The list has an item of one of these classes, or it has none.
    fn items_term(&self, path: Var, classes: &Set, has: bool) -> Option<Term> {
        let items = &self.paths[path].items.as_ref()?.domain;
        let field = Field { kind: FieldType::List, ..items.field(classes).clone() };
        let only = || Some(items.listing(&field, Op::Only, &items.readable().minus(classes))?.signed(!has));
        items.listing(&field, if has { Op::HasAny } else { Op::HasNone }, classes).or_else(only)
    }

    /// "Role is manager and Amount is 100,000": what `example` holds at the paths that `vars` are about.
    pub fn example_sentence(&self, example: &Request, vars: impl IntoIterator<Item = Var>) -> Message {
        self.example_sentence_across(example, vars, &BTreeSet::new())
    }

    /// The same for two versions of a policy. `former` are the calculated fields of the old one that the new one works
    /// out in another way. A calculated field comes after the values that it is made of.
    pub fn example_sentence_across(
        &self,
        example: &Request,
        vars: impl IntoIterator<Item = Var>,
        former: &BTreeSet<Var>,
    ) -> Message {
        let owners = vars.into_iter().flat_map(|var| self.owners(var));
        let paths = owners.flat_map(|var| self.inputs(var).into_iter().chain([var]));
        let places: BTreeSet<_> =
            paths.map(|var| (self.is_calculated(var), !former.contains(&var), var.wrapping_sub(1))).collect();
        let said = places.into_iter().filter_map(|(is_calculated, is_current, place)| {
            let var = place.wrapping_add(1);
            let class = Some(self.class(var, example)).filter(|&class| self.logic.universe(var).contains(class))?;
            let field = self.domain(var).field(&Set::one(class));
            let label = if is_current { field_label(field) } else { msg!("label-former", field = field_label(field)) };
            Some(match self.value(var, example) {
                Some(Value::Array(items)) if items.is_empty() => msg!("example-empty", field = label),
                Some(value) if self.domain(var).readable().contains(class) => {
                    msg!("example-value", field = label, value = example_value(&value, field))
                }
                _ if is_calculated => msg!("example-no-value", field = label),
                _ if class == ABSENT => msg!("example-missing", field = label),
                _ => msg!("example-unreadable", field = label),
            })
        });
        let said: Vec<_> = said.collect();
        match &said[..] {
            [] => msg!("example-no-values"),
            [only] => only.clone(),
            [others @ .., last] => msg!("example-values", others = Message::list(others.to_vec()), last = last),
        }
    }
}

/// A value in words. Items come with what they hold: "2 items (Price is 10) and 1 item (Price is 5)".
fn example_value(value: &Value, field: &Field) -> Message {
    let plain = |value: &Value| sentence::sent_value(value, &field.path, std::slice::from_ref(field), []);
    let Some(items) = value.as_array().filter(|items| !items.is_empty() && !field.fields.is_empty()) else {
        return plain(value);
    };
    Message::and(items.chunk_by(|one, next| one == next).map(|alike| {
        let held = |inner: &Field| {
            let value = request::get(alike[0].as_object()?, &inner.path)?;
            Some(msg!("example-value", field = field_label(inner), value = example_value(value, inner)))
        };
        let values: Vec<_> = field.fields.iter().filter_map(held).collect();
        let how_many = plain(&Value::Array(alike.to_vec()));
        if values.is_empty() {
            return how_many;
        }
        msg!("example-items", items = how_many, values = Message::list(values))
    }))
}

/// Joins `items` in order. It halves them, so that a long series does not make a deeply nested message.
fn join(items: &[Message], pair: &impl Fn(Message, Message) -> Message) -> Message {
    match items {
        [] => Message::default(),
        [only] => only.clone(),
        _ => {
            let (first, next) = items.split_at(items.len() / 2);
            pair(join(first, pair), join(next, pair))
        }
    }
}
