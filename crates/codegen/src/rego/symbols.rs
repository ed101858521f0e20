//! The fields, values, tables, lists and large groups that a policy's rules refer to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::sync::Arc;

use model::{
    CompiledField, CompiledPolicy, FieldId, FieldType, Number, Origin, Scalar, TableId, Values, Vocabulary, sentence,
};

use super::files::{File, LISTS};
use super::library::{Libraries, Library};
use super::syntax::{self, Names};

/// A longer set goes to `data.json`. As a literal, regorus would build it anew for each request.
const MAX_LITERAL_SET: usize = 100;

/// A set that is kept under `data.policy_canvas.lists`.
pub struct LongList {
    id: String,
    values: Arc<Values>,
}

/// Something that has a rule of its own, which is written once another refers to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Value(FieldId),
    /// With a field, the copy of the table that is just for that one.
    Table(TableId, Option<FieldId>),
    ItemReader(FieldId),
}

#[derive(Default)]
struct Definition {
    name: String,
    text: String,
    /// The definitions that it refers to.
    needs: BTreeSet<usize>,
}

pub struct Symbols<'a> {
    /// Prefixes the ids of its long lists, to keep them apart from those of the bundle's other documents.
    key: &'a str,
    pub vocabulary: &'a Vocabulary,
    names: Names,
    /// The declared fields in their order, so that no name depends on a rule. Named lists and groups follow.
    definitions: Vec<Definition>,
    /// Where a named list is defined, by its name and whether it is lower-cased.
    named_lists: HashMap<(String, bool), usize>,
    /// Where a set that was made from a list is defined, by the address of that list.
    shared_sets: HashMap<*const Values, usize>,
    subjects: HashMap<Subject, usize>,
    /// The subjects that are not written yet.
    waiting: Vec<(Subject, usize)>,
    /// What the rule that is being written has referred to. Outside any definition, that is the module's own logic.
    needs: BTreeSet<usize>,
    pub libraries: Libraries,
    pub long_lists: Vec<LongList>,
}

impl<'a> Symbols<'a> {
    pub fn new(policy: &'a CompiledPolicy) -> Self {
        Self::of(policy.source.key.as_str(), &policy.vocabulary)
    }

    pub fn of(key: &'a str, vocabulary: &'a Vocabulary) -> Self {
        let mut symbols = Self {
            key,
            vocabulary,
            names: Names::default(),
            definitions: Vec::new(),
            named_lists: HashMap::new(),
            shared_sets: HashMap::new(),
            subjects: HashMap::new(),
            waiting: Vec::new(),
            needs: BTreeSet::new(),
            libraries: Libraries::new(),
            long_lists: Vec::new(),
        };
        for (id, field) in vocabulary.fields().filter(|&(id, _)| id != FieldId::NOW) {
            let hints = [field.source.label(), field.path()];
            let definition = match vocabulary.origin(id) {
                Origin::Request => {
                    let reading = symbols.read(field);
                    let name = symbols.names.fresh("field", &hints);
                    Definition { text: format!("{name} := {reading}\n"), name, ..Definition::default() }
                }
                Origin::Item(_) => Definition::default(),
                _ => Definition { name: symbols.names.fresh("value", &hints), ..Definition::default() },
            };
            symbols.definitions.push(definition);
        }
        symbols
    }

    /// The reading of a field that is in no item.
    pub fn field(&mut self, id: FieldId) -> String {
        match id {
            FieldId::NOW => "lib.now".into(),
            _ if self.vocabulary.is_calculated(id) => self.refer(Subject::Value(id)),
            _ => self.refer_to(id.0 - 1),
        }
    }

    /// The items that hold the field `id`, and its path from one of them.
    pub fn holder(&self, id: FieldId) -> Option<(FieldId, &'a str)> {
        let vocabulary = self.vocabulary;
        let Origin::Item(items) = *vocabulary.origin(id) else { return None };
        Some((items, &vocabulary[id].path()[vocabulary[items].path().len() + 1..]))
    }

    /// A name in the package `calc`.
    pub fn calc(&mut self, name: &str) -> String {
        self.libraries.insert(Library::Calculations);
        format!("calc.{name}")
    }

    /// `reading`, which is that of the field `id`, in lower case.
    pub fn ignoring_case(&mut self, id: FieldId, reading: &str) -> String {
        if self.vocabulary[id].kind() != FieldType::List {
            return format!("lib.ignore_case({reading})");
        }
        self.libraries.insert(Library::OtherLists);
        format!("lib.ignore_case_of_each({reading})")
    }

    /// The name of the rule for `subject`. [`Self::write_waiting`] writes that rule.
    pub fn refer(&mut self, subject: Subject) -> String {
        if let Some(&index) = self.subjects.get(&subject) {
            return self.refer_to(index);
        }
        let vocabulary = self.vocabulary;
        let index = match subject {
            Subject::Value(id) => id.0 - 1,
            Subject::Table(table, _) => {
                let table = &vocabulary.tables()[table.0].source;
                self.add("table", &[table.name.as_deref().unwrap_or_default(), &table.id], |_, _| String::new())
            }
            Subject::ItemReader(id) => {
                self.add("read", &[vocabulary[id].source.label(), vocabulary[id].path()], |_, _| String::new())
            }
        };
        self.subjects.insert(subject, index);
        self.waiting.push((subject, index));
        self.refer_to(index)
    }

    /// Has `write` make the rule of each subject, under its name. It does not recurse, so a chain may have any length.
    pub fn write_waiting(&mut self, mut write: impl FnMut(Subject, &str, &mut Self) -> String) {
        while let Some((subject, index)) = self.waiting.pop() {
            let name = self.definitions[index].name.clone();
            self.definitions[index] = self.written(name, |name, symbols| write(subject, name, symbols));
        }
    }

    /// The set that `make` derives from `source`. All tests on one list share it.
    pub fn shared_set(&mut self, source: &Arc<Values>, make: impl FnOnce() -> Values) -> String {
        let key = Arc::as_ptr(source);
        if !self.shared_sets.contains_key(&key) {
            let hint = source.list.as_deref().unwrap_or("given");
            let set = self.set(hint, &Arc::new(make()));
            let index = self.add("ranges", &[hint], |name, _| format!("{name} := {set}\n"));
            self.shared_sets.insert(key, index);
        }
        self.refer_to(self.shared_sets[&key])
    }

    /// A set of constants that a test on the field `id` uses.
    pub fn values(&mut self, id: FieldId, values: &Arc<Values>) -> String {
        let field = &self.vocabulary[id].source;
        let Some(list) = &values.list else { return self.set(field.label(), values) };
        let key = (list.clone(), field.ignore_case);
        if !self.named_lists.contains_key(&key) {
            let name = self.names.fresh(if field.ignore_case { "lowered_list" } else { "list" }, &[list]);
            let noun = if values.items.len() == 1 { "entry" } else { "entries" };
            let about = syntax::comment(&format!("List {list}: {} {noun}", sentence::count(values.items.len())));
            let text = format!("{about}{name} := {}\n", self.set(list, values));
            self.named_lists.insert(key.clone(), self.definitions.len());
            self.definitions.push(Definition { name, text, ..Definition::default() });
        }
        self.refer_to(self.named_lists[&key])
    }

    /// Adds the rule that `write` makes for a new name, and refers to it.
    pub fn define(&mut self, prefix: &str, hint: &str, write: impl FnOnce(&str, &mut Self) -> String) -> String {
        let index = self.add(prefix, &[hint], write);
        self.refer_to(index)
    }

    /// The definitions of what was referred to, each after those that it refers to. regorus works them out in that
    /// order, so that a long chain of values does not nest.
    pub fn used(&self) -> Vec<String> {
        let mut texts = Vec::new();
        let mut seen = vec![false; self.definitions.len()];
        let mut path = vec![(None, self.needs.iter())];
        while let Some((current, needs)) = path.last_mut() {
            match needs.find(|&&index| !mem::replace(&mut seen[index], true)) {
                Some(&index) => path.push((Some(&self.definitions[index]), self.definitions[index].needs.iter())),
                None => {
                    texts.extend(current.map(|definition| definition.text.clone()));
                    path.pop();
                }
            }
        }
        texts
    }

    fn add(&mut self, prefix: &str, hints: &[&str], write: impl FnOnce(&str, &mut Self) -> String) -> usize {
        let name = self.names.fresh(prefix, hints);
        let definition = self.written(name, write);
        self.definitions.push(definition);
        self.definitions.len() - 1
    }

    fn written(&mut self, name: String, write: impl FnOnce(&str, &mut Self) -> String) -> Definition {
        let outer = mem::take(&mut self.needs);
        let text = write(&name, self);
        Definition { name, text, needs: mem::replace(&mut self.needs, outer) }
    }

    fn refer_to(&mut self, index: usize) -> String {
        self.needs.insert(index);
        self.definitions[index].name.clone()
    }

    /// The call that reads `field` from `input`.
    pub fn read(&mut self, field: &CompiledField) -> String {
        self.libraries.extend((field.kind() == FieldType::Items).then_some(Library::Items));
        let options = self.options(field, field.source.if_missing.as_ref().map(syntax::json));
        format!("lib.read_{}({}, {options})", field.kind().name(), syntax::string(field.path()))
    }

    pub fn options(&mut self, field: &CompiledField, if_missing: Option<String>) -> String {
        let source = &field.source;
        let choices = (field.kind() == FieldType::Choice).then(|| {
            let items = field.choices.iter().cloned().map(Scalar::Text).collect();
            self.set(source.label(), &Arc::new(Values { list: None, items }))
        });
        let bound = |bound: Option<f64>| Some(syntax::scalar(&Scalar::Number(Number::new(bound?)?)));
        let options = [
            ("min", bound(field.min)),
            ("max", bound(field.max)),
            ("ignore_case", source.ignore_case.then(|| "true".into())),
            ("if_missing", if_missing),
            ("values", choices),
        ];
        syntax::object(options.into_iter().filter_map(|(option, value)| Some((option, value?))))
    }

    fn set(&mut self, hint: &str, values: &Arc<Values>) -> String {
        if values.items.len() <= MAX_LITERAL_SET {
            return syntax::set(values.items.iter().map(syntax::scalar).collect());
        }
        let id = syntax::string(&format!("{}:{}", self.key, self.names.fresh("stored", &[hint])));
        self.long_lists.push(LongList { id: id.clone(), values: values.clone() });
        id
    }
}

/// The value of `data.policy_canvas.lists`, in the form that `_includes` in the library reads.
pub fn lists(lists: &[LongList]) -> File {
    let each = lists.iter().map(|LongList { id, values }| {
        let mut entries = Vec::new();
        let mut numbers = BTreeMap::<u64, Vec<_>>::new();
        for item in &values.items {
            match item {
                // The sign is left out because OPA rounds -0.25 down to 0.
                Scalar::Number(number) => {
                    numbers.entry(number.get().abs() as u64).or_default().push(syntax::scalar(item))
                }
                _ => entries.push(format!("{}: true", syntax::scalar(item))),
            }
        }
        entries.extend(numbers.iter().map(|(whole, near)| format!("\"{whole}\": [{}]", near.join(", "))));
        format!("\n{id}: {{\n{}\n}}", entries.join(",\n"))
    });
    File::new(LISTS, format!("{{{}\n}}\n", each.collect::<Vec<_>>().join(",")))
}
