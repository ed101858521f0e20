//! The policy while a model is being turned into it. The other files of this folder add its methods, by subject.

use std::collections::{BTreeMap, BTreeSet};

use messages::{Message, count, msg};
use model::{Condition, Field, FieldType, Table, Term, fresh_name, limits, naming};

use super::inputs::{self, Inputs};
use super::value::{Json, NULL, Rows, Value, is_under};
use crate::import::logic::{NEVER, and, missing, not};
use crate::import::overlap;
use crate::import::syntax::Language;
use crate::limits::{MODEL_STEPS, MODEL_VALUE_PARTS, MODEL_VALUES};

pub type Built<T> = Result<T, Message>;

/// The path of a need that is never met, as when a node reads a value that an earlier one did not pass on.
pub const NOTHING: &str = "";

pub struct Builder {
    pub language: Language,
    pub inputs: Inputs,
    pub values: Vec<Field>,
    pub tables: Vec<Table>,
    pub facts: BTreeMap<String, Facts>,
    /// The field that each choice among rows has become.
    pub columns: Vec<(Rows, String)>,
    /// What to call a value that gets a field now, and the node or the decision that it is in.
    pub label: String,
    pub part: String,
    /// What holds whenever the engine works out the expression at hand.
    pub guards: Vec<Condition>,
    /// The arrays whose items it is inside.
    pub loops: Vec<String>,
    /// Values without which the expression at hand fails in its engine.
    pub risks: Vec<Need>,
    /// Values that must be there, and values that must be readable if they are.
    pub required: Vec<Need>,
    pub readable: Vec<Need>,
    /// Where the engine gives an error for values that can be read.
    pub faults: Vec<(Condition, Message)>,
    /// How many of the risks so far lay in an `and` or an `or`, where another part can hide them from a policy.
    pub hidden_risks: usize,
    pub depth: usize,
    labels: BTreeSet<String>,
    steps: usize,
}

/// What is known of a calculated field.
#[derive(Default)]
pub struct Facts {
    pub kind: Option<FieldType>,
    pub is_optional: bool,
    /// The terms that its value comes from.
    pub terms: Vec<Term>,
    /// All that it can be, if those are constants.
    pub constants: Option<Vec<Json>>,
}

#[derive(Clone, PartialEq)]
pub struct Need {
    pub when: Condition,
    pub path: String,
}

impl Need {
    /// When the value is missing.
    pub fn is_unmet(&self) -> Condition {
        and([self.when.clone(), if self.path == NOTHING { Condition::ALWAYS } else { missing(&self.path) }])
    }
}

impl Builder {
    pub fn new(language: Language, inputs: Inputs) -> Self {
        Self {
            language,
            inputs,
            values: Vec::new(),
            tables: Vec::new(),
            facts: BTreeMap::new(),
            columns: Vec::new(),
            label: String::new(),
            part: String::new(),
            guards: Vec::new(),
            loops: Vec::new(),
            risks: Vec::new(),
            required: Vec::new(),
            readable: Vec::new(),
            faults: Vec::new(),
            hidden_risks: 0,
            depth: 0,
            labels: BTreeSet::new(),
            steps: 0,
        }
    }

    pub fn is_feel(&self) -> bool {
        self.language == Language::Feel
    }

    pub fn spend(&mut self, steps: usize) -> Built<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.is_spent() { Err(msg!("model-too-large", most = count(MODEL_STEPS))) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.steps > MODEL_STEPS
    }

    /// Every value that is made passes here, so that none grows without bound.
    pub fn counted(&mut self, value: Value) -> Built<Value> {
        let (size, depth) = value.extent();
        if depth > limits::VALUE_LEVELS {
            return Err(msg!("expression-too-deep", levels = limits::VALUE_LEVELS));
        }
        if size > MODEL_VALUE_PARTS {
            self.steps = usize::MAX;
            return Err(msg!("model-too-large", most = count(MODEL_VALUE_PARTS)));
        }
        self.spend(size).map(|()| value)
    }

    pub fn request(&mut self, path: String) -> Value {
        self.inputs.see(&path);
        Value::Request(path)
    }

    pub fn guarded<T>(&mut self, guard: Condition, work: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        self.guards.push(guard);
        let done = work(self);
        self.guards.pop();
        done
    }

    pub fn need(&self, path: &str) -> Need {
        Need { when: and(self.guards.iter().cloned()), path: path.into() }
    }

    /// Notes that the engine fails here if the field at `path` is missing.
    pub fn risk(&mut self, path: &str) {
        if path != model::NOW && self.facts.get(path).is_none_or(|facts| facts.is_optional) {
            self.risks.push(self.need(path));
        }
    }

    /// Whether GoRules is sure to fail on `value` here, which is then noted.
    pub fn fails_on(&mut self, value: &Value) -> bool {
        let fails = *value == NULL && !self.is_feel() && self.loops.is_empty();
        self.risks.extend(fails.then_some(self.need(NOTHING)));
        fails
    }

    pub fn fault(&mut self, condition: Condition, name: Message) {
        let condition = and(self.guards.iter().cloned().chain([condition]));
        if self.is_possible(&condition) && self.faults.iter().all(|(known, _)| *known != condition) {
            self.faults.push((condition, name));
        }
    }

    pub fn may_be_missing(&self, path: &str) -> bool {
        path == NOTHING || self.facts.get(path).map_or_else(|| self.inputs.is_optional(path), |facts| facts.is_optional)
    }

    /// The field at `path`, with no more values than it can have.
    pub fn domain(&self, path: &str) -> Option<Field> {
        let Some(facts) = self.facts.get(path) else { return self.inputs.field(path) };
        let mut field = Field::new(path, facts.kind?);
        if let Some(constants) = &facts.constants {
            let numbers = || constants.iter().filter_map(Json::as_number);
            let by_size = |a: &&serde_json::Number, b: &&serde_json::Number| {
                a.as_f64().unwrap_or_default().total_cmp(&b.as_f64().unwrap_or_default())
            };
            (field.min, field.max) = (numbers().min_by(by_size).cloned(), numbers().max_by(by_size).cloned());
            field.values = constants.iter().map(|it| it.as_str().map(String::from)).collect();
        }
        Some(field)
    }

    pub fn is_possible(&self, condition: &Condition) -> bool {
        *condition != NEVER && overlap::is_possible(condition, &|path| self.domain(path))
    }

    pub fn has_gap(&self, rows: &Rows) -> bool {
        !rows.has_default() && self.is_possible(&and(rows.rows.iter().map(|row| not(row.when.clone()))))
    }

    pub fn is_of_item(&self, path: &str) -> bool {
        self.loops.iter().any(|items| is_under(path, items))
    }

    /// Whether it differs from item to item, so that no field can hold it.
    pub fn varies(&self, value: &Value) -> bool {
        !self.loops.is_empty() && value.reads(&|path| self.is_of_item(path))
    }

    pub fn label_of(&self, path: &str) -> String {
        self.inputs.given_label(path).map_or_else(|| inputs::label(path), String::from)
    }

    /// Adds a calculated field. Without a label it has no card, and is spelled out where it is used.
    pub fn add_value(&mut self, label: Option<&str>, mut field: Field, mut facts: Facts) -> Built<String> {
        if self.values.len() >= MODEL_VALUES {
            return Err(msg!("model-too-many-values", most = count(MODEL_VALUES)));
        }
        field.path = format!("#{}", self.values.len() + 1);
        if let Some(label) = label {
            let is_used = |label: &str| self.labels.contains(label);
            let is_named_by_part = is_used(label) && !self.part.is_empty() && self.part != label;
            let label = if is_named_by_part { format!("{label} ({})", self.part) } else { label.into() };
            let label = fresh_name(&label, is_used);
            let is_taken = |path: &str| {
                let path = path.replace(' ', "_");
                let reserved = [model::NOW, model::request::CANDIDATES, model::request::STEPS, model::request::ACTION];
                self.facts.contains_key(&path) || self.inputs.is_taken(&path) || reserved.contains(&path.as_str())
            };
            let wanted = naming::identifier(&label).unwrap_or_else(|| "value".into());
            field.path = fresh_name(&wanted, is_taken).replace(' ', "_");
            self.labels.insert(label.clone());
            field.label = Some(label);
        }
        facts.kind = Some(field.kind);
        facts.constants = constants(&facts.terms).filter(|_| field.kind != FieldType::List && field.take.is_none());
        if field.kind == FieldType::Text {
            let texts = facts.constants.iter().flatten().filter_map(Json::as_str);
            field.suggestions = texts.map(String::from).collect();
        }
        let path = field.path.clone();
        self.facts.insert(path.clone(), facts);
        self.values.push(field);
        Ok(path)
    }
}

/// The different constants that `terms` choose among, if they are few and there is nothing else.
fn constants(terms: &[Term]) -> Option<Vec<Json>> {
    const MOST: usize = 50;
    let mut found = Vec::new();
    for term in terms.iter().flat_map(Term::walk) {
        match term {
            Term::Constant(value) if found.contains(value) => {}
            Term::Constant(value) if found.len() < MOST => found.push(value.clone()),
            Term::If { .. } => {}
            _ => return None,
        }
    }
    Some(found)
}
