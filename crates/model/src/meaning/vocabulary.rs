//! A document's fields, lists and tables, and compiling its conditions against them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Index;
use std::sync::{Arc, Mutex, PoisonError};

use messages::{Message, count, msg};
use serde::Deserialize;
use serde_json::Value;

use super::problem::quoted;
use super::{
    Comparison, CompiledField, CompiledTable, Condition, Expr, Field, FieldId, FieldType, IpRanges, Items, Lists, Op,
    Operand, Origin, Part, Position, Predicate, Problem, ReadFields, Scalar, Test, Values, WindowSpec, limits,
};

/// What a vocabulary knows once its formulas and tables are compiled.
#[derive(Clone, Debug, Default)]
pub(super) struct Calculations {
    pub tables: Vec<CompiledTable>,
    /// The calculated fields, each after all that it rests on.
    pub order: Vec<FieldId>,
    /// What each node reads directly. The nodes are the declared fields, and after them the tables.
    pub reads: Vec<Vec<usize>>,
}

type RangeSets = HashMap<Arc<Values>, Result<Arc<IpRanges>, String>>;
type ListUses = HashMap<(String, FieldId), Result<Arc<Values>, Message>>;

#[derive(Debug)]
pub struct Vocabulary {
    /// `now`, then the valid declared fields in their order. The fields of items follow their `items` field.
    fields: Vec<CompiledField>,
    origins: Vec<Origin>,
    /// `None` if every field is read straight from the request, and there is no table.
    calculations: Option<Arc<Calculations>>,
    ids: HashMap<String, FieldId>,
    lists: Lists,
    /// A named list is typed once for each field that uses it, however many tests do.
    list_uses: Mutex<ListUses>,
    /// The same for the ranges of addresses that a set spells.
    ranges: Mutex<RangeSets>,
    /// Equal sets on one field are stored once. A large table repeats a few, which then stay in the CPU's cache.
    sets: Mutex<HashSet<(FieldId, Arc<Values>)>>,
}

impl Vocabulary {
    /// Declares the valid fields. Those that are calculated are [`Origin::Unfinished`] so far.
    pub(super) fn declaring(fields: &[Field], lists: &Lists, problems: &mut Vec<Problem>) -> Self {
        let mut vocabulary = Self::empty(lists.clone());
        vocabulary.add(CompiledField::unchecked(Field::now()), Origin::Request);
        vocabulary.declare_all(fields, None, problems);
        if lists.values().map(|entries| entries.len()).sum::<usize>() > limits::LIST_ENTRIES {
            let cause = msg!("too-many-entries", limit = count(limits::LIST_ENTRIES));
            problems.push(Problem::past_limit(Part::Key("lists".into()), cause));
        }
        vocabulary
    }

    fn empty(lists: Lists) -> Self {
        Self {
            fields: Vec::new(),
            origins: Vec::new(),
            calculations: None,
            ids: HashMap::new(),
            lists,
            list_uses: Mutex::default(),
            ranges: Mutex::default(),
            sets: Mutex::default(),
        }
    }

    /// `fields` are the document's own, or those of `items` with their full paths.
    fn declare_all(&mut self, fields: &[Field], items: Option<FieldId>, problems: &mut Vec<Problem>) {
        let paths: BTreeSet<&str> = fields.iter().map(|field| field.path.as_str()).collect();
        for field in fields {
            let path = &field.path;
            let outer = || path.match_indices('.').map(|(end, _)| &path[..end]).find(|outer| paths.contains(outer));
            let checked = CompiledField::new(field).and_then(|checked| match outer() {
                Some(outer) => Err(msg!("field-inside-field", outer = quoted(outer))),
                None if self.ids.contains_key(path) => Err(msg!("field-repeated")),
                None if items.is_some() && field.is_calculated() => Err(msg!("field-calculated-in-item")),
                None => Ok(checked),
            });
            match checked {
                Ok(checked) => {
                    let read_from = items.map_or(Origin::Request, Origin::Item);
                    let id = self.add(checked, if field.is_calculated() { Origin::Unfinished } else { read_from });
                    if field.is_calculated() || field.kind == FieldType::Items {
                        self.calculations.get_or_insert_default();
                        self.declare_all(&field.item_fields(), Some(id), problems);
                    }
                }
                Err(cause) => problems.push(Problem::new(Part::Field(path.clone()), cause)),
            }
        }
    }

    fn add(&mut self, field: CompiledField, origin: Origin) -> FieldId {
        let id = FieldId(self.fields.len());
        self.ids.insert(field.path().into(), id);
        self.fields.push(field);
        self.origins.push(origin);
        id
    }

    pub(super) fn calculate_with(&mut self, origins: Vec<Origin>, calculations: Calculations) {
        self.origins = origins;
        self.calculations = Some(Arc::new(calculations));
    }

    /// Makes its path stand for `field` of the request from now on. What was compiled before keeps the field it had.
    pub fn declare(&mut self, field: CompiledField) -> FieldId {
        let known = self.request_fields().find(|(_, known)| **known == field).map(|(id, _)| id);
        let Some(id) = known else { return self.add(field, Origin::Request) };
        self.ids.insert(field.path().into(), id);
        id
    }

    /// Every field, `now` first. They include the calculated ones and those of items.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (FieldId, &CompiledField)> {
        self.fields.iter().enumerate().map(|(index, field)| (FieldId(index), field))
    }

    /// Those that are read straight from the request, `now` first.
    pub fn request_fields(&self) -> impl Iterator<Item = (FieldId, &CompiledField)> {
        self.fields().filter(|(id, _)| matches!(self.origin(*id), Origin::Request))
    }

    pub fn item_fields(&self, items: FieldId) -> impl Iterator<Item = FieldId> {
        let ids = self.fields().map(|(id, _)| id);
        ids.filter(move |&id| matches!(self.origin(id), Origin::Item(holder) if *holder == items))
    }

    pub fn id(&self, path: &str) -> Option<FieldId> {
        self.ids.get(path).copied()
    }

    pub fn origin(&self, id: FieldId) -> &Origin {
        &self.origins[id.0]
    }

    pub fn is_calculated(&self, id: FieldId) -> bool {
        !matches!(self.origin(id), Origin::Request | Origin::Item(_))
    }

    /// Whether it has a calculated field, items or a table.
    pub fn has_calculations(&self) -> bool {
        self.calculations.is_some()
    }

    /// The calculated fields, each after all that it rests on.
    pub fn calculated(&self) -> &[FieldId] {
        self.calculations.as_ref().map_or(&[], |calculations| &calculations.order)
    }

    pub fn tables(&self) -> &[CompiledTable] {
        self.calculations.as_ref().map_or(&[], |calculations| &calculations.tables)
    }

    /// `fields`, and all that they rest on.
    pub fn needed(&self, fields: impl IntoIterator<Item = FieldId>) -> BTreeSet<FieldId> {
        let mut needed = BTreeSet::from_iter(fields);
        let Some(Calculations { reads, tables, .. }) = self.calculations.as_deref() else { return needed };
        // The catalog declares more fields afterwards, which rest on nothing.
        let declared = reads.len() - tables.len();
        let mut pending = Vec::from_iter(needed.iter().map(|id| id.0).filter(|&node| node < declared));
        let mut is_visited = vec![false; reads.len()];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_visited[node], true) {
                needed.extend((node < declared).then_some(FieldId(node)));
                pending.extend(&reads[node]);
            }
        }
        needed
    }

    /// The values of the request that `fields` rest on.
    pub fn inputs(&self, fields: impl IntoIterator<Item = FieldId>) -> BTreeSet<FieldId> {
        self.needed(fields).into_iter().filter(|&id| !self.is_calculated(id)).collect()
    }

    pub(super) fn are_finished(&self, fields: Vec<FieldId>) -> bool {
        fields.into_iter().all(|id| !matches!(self.origin(id), Origin::Unfinished))
    }

    /// The sorted paths of the values that leave `expr` unknown, where none of them is calculated.
    pub(crate) fn unknown_paths(&self, expr: &Expr, readings: &impl ReadFields) -> Vec<String> {
        let paths: BTreeSet<_> = expr.unknown_fields(readings).into_iter().map(|id| self[id].path()).collect();
        paths.into_iter().map(String::from).collect()
    }

    /// Compiles the condition of `part`, or adds to `problems` everything that is wrong with it. One that reads an
    /// unfinished field has no problem of its own, and does not compile either.
    pub fn compile(&self, condition: &Condition, part: &Part, problems: &mut Vec<Problem>) -> Option<Expr> {
        let expr = self.compile_within(condition, &[], part, problems)?;
        (!self.has_calculations() || self.are_finished(expr.fields())).then_some(expr)
    }

    /// For a condition that may read the current item of each of `within`.
    pub(super) fn compile_within(
        &self,
        condition: &Condition,
        within: &[FieldId],
        part: &Part,
        problems: &mut Vec<Problem>,
    ) -> Option<Expr> {
        if condition.levels() > limits::CONDITION_LEVELS {
            let cause = msg!("condition-too-deep", limit = limits::CONDITION_LEVELS);
            problems.push(Problem::past_limit(part.clone(), cause));
            return None;
        }
        self.compile_at(condition, within, &mut Vec::new(), &mut |path, cause, unfinished| {
            problems.push(Problem { condition: Some(path.to_vec()), unfinished, ..Problem::new(part.clone(), cause) });
        })
    }

    fn compile_at(
        &self,
        condition: &Condition,
        within: &[FieldId],
        path: &mut Vec<usize>,
        report: &mut dyn FnMut(&[usize], Message, bool),
    ) -> Option<Expr> {
        let parts = condition.parts().iter().enumerate().map(|(index, part)| {
            path.push(index);
            let expr = self.compile_at(part, within, path, report);
            path.pop();
            expr
        });
        // Every part is visited, so that each reports its own problem.
        let mut parts = parts.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
        match condition {
            Condition::All(_) => Some(Expr::All(parts)),
            Condition::Any(_) => Some(Expr::Any(parts)),
            Condition::Not(_) => Some(Expr::Not(Box::new(parts.pop()?))),
            Condition::Test(test) => {
                let compiled = self.compile_test(test).and_then(|expr| {
                    let read = if self.has_calculations() { expr.fields() } else { Vec::new() };
                    read.into_iter().try_for_each(|id| self.check_reach(id, within)).map(|()| expr)
                });
                compiled.map_err(|cause| report(path, cause, condition.has_blank())).ok()
            }
            Condition::Blank => {
                report(path, msg!("condition-blank"), true);
                None
            }
        }
    }

    /// It fails for the field of an item that is not among `within`.
    pub(super) fn check_reach(&self, id: FieldId, within: &[FieldId]) -> Result<(), Message> {
        match *self.origin(id) {
            Origin::Item(items) if !within.contains(&items) => {
                Err(msg!("item-field-outside", field = self.named(id), items = self.named(items)))
            }
            _ => Ok(()),
        }
    }

    /// The test may be on the field of any item.
    pub fn compile_test(&self, test: &Test) -> Result<Expr, Message> {
        let id = self.declared(&test.field)?;
        let op = test.op;
        let kind = self[id].kind();
        if !op.applies_to(kind) {
            return Err(msg!("test-wrong-type", op = op.label(kind), field = self.named(id), kind = kind.in_problem()));
        }
        let predicate = match (&test.operand, op) {
            (None, Op::IsPresent) => Predicate::Present,
            (None, Op::IsMissing) => Predicate::Missing,
            (None, _) => return Err(msg!("test-no-value", field = self.named(id))),
            (Some(operand), _) => self.predicate(id, op, operand)?,
        };
        Ok(Expr::Test(id, predicate))
    }

    fn predicate(&self, id: FieldId, op: Op, operand: &Operand) -> Result<Predicate, Message> {
        let label = || op.label(self[id].kind());
        let value = || match operand {
            Operand::Value(value) => Ok(value),
            Operand::List(_) => Err(msg!("test-takes-no-list", op = label())),
            Operand::Other(_) => Err(msg!("test-takes-no-field", op = label())),
        };
        let many = || match operand {
            Operand::List(name) => self.named_list(id, name),
            _ => match value()? {
                Value::Array(entries) => self.values(id, None, entries),
                other => Err(msg!("test-needs-array", op = label(), field = self.named(id), value = other.to_string())),
            },
        };
        let compare = |comparison| match operand {
            Operand::Other(path) => self.compare_other(id, comparison, path),
            _ => Ok(Predicate::Compare(comparison, self.constant(id, value()?)?)),
        };
        let search = |position, needles: Arc<Values>| match needles.items.first().and_then(Scalar::as_text) {
            Some("") => Err(msg!("test-empty-search", op = label(), field = self.named(id))),
            _ => Ok(Predicate::Search(position, needles)),
        };
        let one = || self.values(id, None, std::slice::from_ref(value()?));
        let among = |negated, plain: fn(_) -> _| match operand {
            Operand::Other(path) => {
                self.other_list(id, path).map(|(other, ignore_case)| Predicate::InOther { negated, other, ignore_case })
            }
            _ => many().map(plain),
        };
        let items = |question| match operand {
            Operand::Other(path) => self.other_list(id, path).map(|(other, ignore_case)| Predicate::ItemsOther {
                question,
                other,
                ignore_case,
            }),
            _ => Ok(Predicate::Items(question, many()?)),
        };
        match op {
            Op::IsPresent | Op::IsMissing => Err(msg!("test-takes-no-value", op = label())),
            Op::Is => compare(Comparison::Equal),
            Op::IsNot => compare(Comparison::NotEqual),
            Op::LessThan => compare(Comparison::Less),
            Op::AtMost => compare(Comparison::AtMost),
            Op::MoreThan => compare(Comparison::More),
            Op::AtLeast => compare(Comparison::AtLeast),
            Op::OneOf => among(false, Predicate::OneOf),
            Op::NoneOf => among(true, Predicate::NoneOf),
            Op::Between => match value()?.as_array().map(Vec::as_slice) {
                Some([low, high]) => Ok(Predicate::Between(self.constant(id, low)?, self.constant(id, high)?)),
                _ => Err(msg!("test-needs-range", field = self.named(id))),
            },
            Op::Contains => search(Position::Anywhere, one()?),
            Op::ContainsAny => search(Position::Anywhere, many()?),
            Op::StartsWith => search(Position::Start, one()?),
            Op::EndsWith => search(Position::End, one()?),
            Op::InIpRange => self.ip_ranges(many()?).map(Predicate::InIpRange),
            Op::HasAny => items(Items::HasAny),
            Op::HasAll => items(Items::HasAll),
            Op::HasNone => items(Items::HasNone),
            Op::Only => items(Items::Only),
            Op::During => {
                let spec = WindowSpec::deserialize(value()?)
                    .map_err(|error| msg!("test-bad-window", cause = error.to_string()))?;
                Ok(Predicate::During(Arc::new(spec.compile()?)))
            }
        }
    }

    fn compare_other(&self, id: FieldId, comparison: Comparison, path: &str) -> Result<Predicate, Message> {
        let other = self.declared(path)?;
        if self[id].kind().family() != self[other].kind().family() {
            return Err(msg!("test-different-types", field = self.named(id), other = self.named(other)));
        }
        let ignore_case = self[id].source.ignore_case || self[other].source.ignore_case;
        Ok(Predicate::CompareOther { comparison, other, ignore_case })
    }

    /// The list field at `path` as the alternatives for `id`, and whether either ignores case.
    fn other_list(&self, id: FieldId, path: &str) -> Result<(FieldId, bool), Message> {
        let other = self.declared(path)?;
        if self[other].kind() != FieldType::List {
            return Err(msg!("test-other-not-list", other = self.named(other)));
        }
        if !matches!(self[id].kind().family(), FieldType::Text | FieldType::List) {
            return Err(msg!("test-different-types", field = self.named(id), other = self.named(other)));
        }
        Ok((other, self[id].source.ignore_case || self[other].source.ignore_case))
    }

    fn ip_ranges(&self, values: Arc<Values>) -> Result<Arc<IpRanges>, Message> {
        let mut ranges = self.ranges.lock().unwrap_or_else(PoisonError::into_inner);
        let found = ranges.entry(values.clone()).or_insert_with(|| IpRanges::new(values).map(Arc::new));
        found.clone().map_err(|text| msg!("test-bad-ip-range", text = quoted(&text)))
    }

    fn named_list(&self, id: FieldId, name: &str) -> Result<Arc<Values>, Message> {
        let entries = self.lists.get(name).ok_or_else(|| msg!("no-such-list", name = quoted(name)))?;
        let mut uses = self.list_uses.lock().unwrap_or_else(PoisonError::into_inner);
        let typed = || {
            self.values(id, Some(name), entries).map_err(|cause| msg!("in-list", name = quoted(name), cause = cause))
        };
        uses.entry((name.to_owned(), id)).or_insert_with(typed).clone()
    }

    fn values(&self, id: FieldId, list: Option<&str>, entries: &[Value]) -> Result<Arc<Values>, Message> {
        let items = entries.iter().map(|entry| self.constant(id, entry)).collect::<Result<_, _>>()?;
        let new = (id, Arc::new(Values { list: list.map(String::from), items }));
        let mut sets = self.sets.lock().unwrap_or_else(PoisonError::into_inner);
        sets.insert(new.clone());
        Ok(sets.get(&new).unwrap_or(&new).1.clone())
    }

    fn constant(&self, id: FieldId, value: &Value) -> Result<Scalar, Message> {
        self[id].constant(value).ok_or_else(|| {
            msg!("test-wrong-value", field = self.named(id), kind = self[id].kind().name(), value = value.to_string())
        })
    }

    pub(super) fn declared(&self, path: &str) -> Result<FieldId, Message> {
        self.id(path).ok_or_else(|| msg!("no-such-field", path = quoted(path)))
    }

    /// The label for the author at the canvas, and the path for whoever reads the file.
    pub(super) fn named(&self, id: FieldId) -> Message {
        let Field { label, path, .. } = &self[id].source;
        label.as_ref().map_or_else(|| quoted(path), |label| msg!("with-note", text = label, note = path))
    }
}

impl Clone for Vocabulary {
    fn clone(&self) -> Self {
        let Self { fields, origins, calculations, ids, lists, .. } = self;
        Self {
            fields: fields.clone(),
            origins: origins.clone(),
            calculations: calculations.clone(),
            ids: ids.clone(),
            ..Self::empty(lists.clone())
        }
    }
}

impl Index<FieldId> for Vocabulary {
    type Output = CompiledField;

    fn index(&self, id: FieldId) -> &CompiledField {
        &self.fields[id.0]
    }
}
