//! Gathers what all sources say about each path, before any classes are made.
//!
//! A calculated field gets a path of its own, which it shares only with fields that have its name and its definition.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use model::{
    Comparison, CompiledField, CompiledPolicy, CompiledRow, CompiledTable, CompiledThen, Datum, Expr, Field, FieldId,
    FieldType, Formula as Term, Function, Origin, Predicate, Scalar, Settings, TableId, Values, Vocabulary,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::divisions::may_divide_by_zero;
use super::membership_vars::Membership;
use super::store::{Calculations, Role};
use super::terms::is_enumerated;
use crate::solver::aux_var::{Relation, clusters};
use crate::solver::domain::Usage;
use crate::solver::{FieldView, FieldViews, Source, Var};

/// How a calculated text or list follows a field that it may be a copy of.
#[derive(Default)]
pub struct Mirror<'a> {
    /// Tests that have the same result on a view of the copy and on one of the original.
    pub tests: Vec<([FieldView; 2], Cow<'a, Predicate>)>,
    pub relation: Option<Relation>,
}

/// What makes a calculated field.
struct Definition<'a> {
    vocabulary: &'a Vocabulary,
    id: FieldId,
    /// Those that give its value, and for a list those that give its order.
    terms: Vec<&'a Term>,
    /// Those of its table's rows.
    rows: Vec<&'a Expr>,
    reads: BTreeSet<FieldView>,
}

#[derive(Default)]
pub struct Declarations<'a> {
    /// A path of the request is its own key. Other keys hold two dots in a row, as no path does.
    pub usages: IndexMap<Cow<'a, str>, Usage<'a>>,
    pub relations: Vec<Relation>,
    pub(super) memberships: Vec<(Membership, &'a Predicate)>,
    /// By the paths of the copy and of the original.
    pub(super) mirrors: FxHashMap<[Var; 2], Mirror<'a>>,
    /// The policies, each with the index of its document if it calculates.
    pub(super) policies: Vec<(&'a CompiledPolicy, Option<usize>)>,
    /// The terms that may divide by zero and will be asked about, each with the index of its document.
    pub(super) divisions: Vec<(usize, &'a Term)>,
    definitions: IndexMap<Var, Definition<'a>>,
    /// The calculated fields that have each name.
    versions: FxHashMap<&'a str, Vec<Var>>,
    /// The tables whose conditions have been gathered, by their documents.
    tables: FxHashSet<(usize, TableId)>,
}

impl<'a> Declarations<'a> {
    pub fn new(sources: impl IntoIterator<Item = Source<'a>>, calculations: &mut Calculations) -> Self {
        let mut declarations = Self::default();
        sources.into_iter().for_each(|source| declarations.add(source, calculations));
        declarations.add_mirrors(calculations);
        declarations.measure_compared();
        declarations
    }

    fn add(&mut self, source: Source<'a>, calculations: &mut Calculations) {
        let Source { vocabulary, conditions, policy, measured, items, has_divisions } = source;
        let mut views = FieldViews::default();
        for (id, field) in vocabulary.fields() {
            let mut declare = |suffix: &str, role| self.declare(suffixed(field, suffix), field, role, calculations);
            match vocabulary.origin(id) {
                Origin::Request => views.push(declare("", Role::Request)),
                // A calculated field gets its view below.
                Origin::Formula(_) | Origin::Table(_) => views.push(views[FieldId::NOW]),
                Origin::Unfinished => views.push_hidden([declare("..unfinished", Role::Hidden); 2]),
                Origin::Item(items) => {
                    let prototypes = ["..first", "..second"].map(|suffix| declare(suffix, Role::Hidden));
                    for holder in views.all(*items) {
                        calculations.members.entry(holder.var).or_default().insert(prototypes.map(|view| view.var));
                    }
                    views.push_hidden(prototypes);
                }
            }
            for view in views.all(id).filter(|_| field.kind() == FieldType::Items) {
                calculations.members.entry(view.var).or_default();
            }
        }
        let calculating = policy.filter(|policy| policy.is_calculated());
        let document = calculating.map(|policy| {
            let address = std::ptr::from_ref(vocabulary).addr();
            let document = calculations.documents.get_index_of(&address).unwrap_or(calculations.documents.len());
            for &id in vocabulary.calculated() {
                let view =
                    self.declare_calculated(Definition::new(vocabulary, id, &views), document, &views, calculations);
                views.put(id, view);
            }
            let formulas = thens(policy).filter_map(|then| then.formulas.as_deref());
            formulas.flat_map(|formulas| formulas.all()).for_each(|term| self.add_term(term, &views));
            if has_divisions {
                let defining =
                    vocabulary.calculated().iter().flat_map(|&id| Definition::new(vocabulary, id, &views).terms);
                let outputs = thens(policy).flat_map(|then| &then.formulas).flat_map(|formulas| formulas.all());
                self.divisions.extend(
                    defining.chain(outputs).filter(|term| may_divide_by_zero(term)).map(|term| (document, term)),
                );
            }
            calculations.items = items.cloned().or(calculations.items.take());
            calculations.documents.insert(address, (policy.vocabulary.clone(), views.clone()));
            document
        });
        self.policies.extend(policy.map(|policy| (policy, document)));
        conditions.into_iter().for_each(|condition| self.add_tests(condition, &views));
        measured.into_iter().for_each(|id| self.measure(views[id]));
    }

    fn declare(
        &mut self,
        key: Cow<'a, str>,
        field: &CompiledField,
        role: Role,
        calculations: &mut Calculations,
    ) -> FieldView {
        let entry = self.usages.entry(key);
        let var = entry.index();
        calculations.roles.extend((var == calculations.roles.len()).then_some(role));
        FieldView { var, reader: entry.or_default().declare(field) }
    }

    fn declare_calculated(
        &mut self,
        definition: Definition<'a>,
        document: usize,
        views: &FieldViews,
        calculations: &mut Calculations,
    ) -> FieldView {
        let Definition { vocabulary, id, .. } = definition;
        let field = &vocabulary[id];
        let versions = self.versions.entry(field.path()).or_default();
        if let Some(&var) = versions.iter().find(|var| self.definitions[*var].is_same(&definition)) {
            return FieldView { var, reader: 0 };
        }
        versions.push(self.usages.len());
        let key = suffixed(field, &format!("..{}", versions.len()));
        let reads = BTreeSet::from_iter(definition.reads.iter().map(|view| view.var)).into_iter().collect();
        let view = self.declare(key, field, Role::Calculated { document, id, reads }, calculations);
        self.measure(view);
        if let Origin::Table(table) = vocabulary.origin(id)
            && self.tables.insert((document, *table))
        {
            definition.rows.iter().for_each(|row| self.add_tests(row, views));
        }
        definition.terms.iter().for_each(|term| self.add_term(term, views));
        self.definitions.insert(view.var, definition);
        view
    }

    fn add_term(&mut self, term: &'a Term, views: &FieldViews) {
        term.conditions().into_iter().for_each(|condition| self.add_tests(condition, views));
        let read = term.walk().into_iter().flat_map(|term| match term {
            Term::Field(id) | Term::Optional(id) => vec![*id],
            Term::Elapsed { from, to, .. } => vec![*from, *to],
            _ => Vec::new(),
        });
        read.flat_map(|id| views.all(id)).for_each(|view| self.measure(view));
    }

    fn measure(&mut self, view: FieldView) {
        let usage = &mut self.usages[view.var];
        usage.is_measured |= usage.fields[view.reader].kind().is_ordered();
    }

    fn add_tests(&mut self, condition: &'a Expr, views: &FieldViews) {
        for (field, predicate) in condition.tests() {
            for view in views.all(field) {
                self.usages[view.var].tests.push((view.reader, predicate));
                for other in views.all(predicate.other().unwrap_or(FieldId::NOW)) {
                    match predicate {
                        Predicate::CompareOther { ignore_case, .. } => {
                            self.relations.push(Relation::new(view, other, *ignore_case));
                        }
                        _ => {
                            self.memberships.extend(Membership::new(view, predicate, other).map(|it| (it.0, predicate)))
                        }
                    }
                }
            }
        }
    }

    /// Makes the classes of a field tell apart all that those of a calculated copy of it do.
    fn add_mirrors(&mut self, calculations: &Calculations) {
        // A field comes after those that it reads, so it has all its tests by the time it passes them on.
        for (&var, Definition { vocabulary, id, terms, .. }) in self.definitions.iter().rev() {
            let (field, Role::Calculated { document, .. }) = (&vocabulary[*id], &calculations.roles[var]) else {
                continue;
            };
            if !matches!(field.kind().family(), FieldType::Text | FieldType::List) {
                continue;
            }
            let is_related = self.relations.iter().any(|it| [it.left.var, it.right.var].contains(&var));
            let usage = &mut self.usages[var];
            let results: Vec<_> = terms.iter().flat_map(|term| results(term)).collect();
            if is_related || usage.tests.iter().any(|(_, test)| test.other().is_some()) {
                let texts = results
                    .iter()
                    .filter_map(|term| if let Term::Constant(datum) = term { Datum::as_text(datum) } else { None });
                let texts = texts.filter(|_| field.kind() == FieldType::Text);
                usage.constants.extend(texts.map(|text| (0, Scalar::Text(field.fold(text)))));
            }
            let choices = field.choices.iter().map(|choice| (0, Scalar::Text(choice.clone())));
            let constants: BTreeSet<_> = usage.constants.iter().cloned().chain(choices).collect();
            let tests = usage
                .tests
                .iter()
                .filter(|(_, test)| test.other().is_none() && !matches!(test, Predicate::InIpRange(_)));
            let tests: Vec<_> = tests.copied().collect();
            let cases: Vec<_> = usage.fields.iter().map(|field| field.source.ignore_case).collect();

            let copied = results.iter().filter_map(|term| if let Term::Field(id) = term { Some(*id) } else { None });
            let is_copied = |id: &FieldId| {
                vocabulary[*id].kind().family() == field.kind().family() && !is_enumerated(&vocabulary[*id])
            };
            for original in copied.filter(is_copied).collect::<BTreeSet<_>>() {
                let source = calculations.documents[*document].1[original];
                let original = &vocabulary[original];
                let usage = &mut self.usages[source.var];
                let mut views = |reader: usize| {
                    let alike =
                        CompiledField::new(&Field { ignore_case: cases[reader], ..original.source.clone() }).ok()?;
                    Some([FieldView { var, reader }, FieldView { var: source.var, reader: usage.declare(&alike) }])
                };
                let views: Vec<_> = (0..cases.len()).map(&mut views).collect();
                let mut mirror = Mirror::default();
                for (views, test) in tests.iter().filter_map(|&(reader, test)| Some((views[reader]?, test))) {
                    usage.tests.push((views[1].reader, test));
                    mirror.tests.push((views, Cow::Borrowed(test)));
                }
                for (views, constant) in constants.iter().filter_map(|(reader, it)| Some((views[*reader]?, it))) {
                    usage.constants.push((views[1].reader, constant.clone()));
                    mirror.tests.push((views, Cow::Owned(Predicate::Compare(Comparison::Equal, constant.clone()))));
                }
                let ignore_case = field.source.ignore_case || original.source.ignore_case;
                mirror.relation = is_related.then(|| Relation::new(FieldView { var, reader: 0 }, source, ignore_case));
                self.relations.extend(mirror.relation);
                self.mirrors.insert([var, source.var], mirror);
            }
        }
    }

    /// What is compared with a measured path is measured too, so that arithmetic alone settles their order.
    fn measure_compared(&mut self) {
        if !self.usages.values().any(|usage| usage.is_measured) {
            return;
        }
        for cluster in clusters(self.relations.iter().copied()) {
            let is_measured = cluster.iter().any(|&var| self.usages[var].is_measured);
            cluster.into_iter().for_each(|var| self.usages[var].is_measured = is_measured);
        }
    }

    /// Whether arithmetic settles how the two sides compare.
    pub fn is_measured(&self, relation: &Relation) -> bool {
        let usage = &self.usages[relation.left.var];
        usage.is_measured && usage.fields[relation.left.reader].kind().is_ordered()
    }
}

impl<'a> Definition<'a> {
    fn new(vocabulary: &'a Vocabulary, id: FieldId, views: &FieldViews) -> Self {
        let (terms, rows): (Vec<_>, Vec<_>) = match vocabulary.origin(id) {
            Origin::Formula(term) => (vec![term], Vec::new()),
            Origin::Table(table) => {
                let table = &vocabulary.tables()[table.0];
                let by = vocabulary[id].source.order.as_ref().and_then(|order| vocabulary.id(&order.by));
                let set = table.settings().filter(|(field, _)| *field == id || Some(*field) == by);
                (set.map(|(_, term)| term).collect(), table.rows.iter().map(|row| &row.when).collect())
            }
            _ => Default::default(),
        };
        let read = terms.iter().flat_map(|term| term.fields()).chain(rows.iter().flat_map(|row| row.fields()));
        Self { vocabulary, id, reads: read.map(|id| views[id]).collect(), terms, rows }
    }

    /// The two are written alike, and the fields and named lists that they read are the same.
    fn is_same(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| &it.vocabulary[it.id].source);
        let same_set = |one: &Settings, other: &Settings| {
            let by = ours.order.as_ref().map(|order| &order.by);
            by.into_iter().chain([&ours.path]).all(|path| one.get(path) == other.get(path))
        };
        let same_row = |(one, other): (&CompiledRow, &CompiledRow)| {
            let (one, other) = (&one.source, &other.source);
            same_set(&one.set, &other.set)
                && (one.when == other.when || one.when.normalized() == other.when.normalized())
        };
        let same_table = |(one, other): (&CompiledTable, &CompiledTable)| {
            (one.source.mode, one.rows.len()) == (other.source.mode, other.rows.len())
                && same_set(&one.source.otherwise, &other.source.otherwise)
                && one.rows.iter().zip(&other.rows).all(same_row)
        };
        std::ptr::eq(self.vocabulary, other.vocabulary)
            || self.reads == other.reads
                && ours.meaning() == theirs.meaning()
                && self.table().zip(other.table()).is_none_or(same_table)
                && self.lists() == other.lists()
    }

    fn table(&self) -> Option<&'a CompiledTable> {
        let Origin::Table(table) = self.vocabulary.origin(self.id) else { return None };
        Some(&self.vocabulary.tables()[table.0])
    }

    /// The named lists that its conditions read.
    fn lists(&self) -> FxHashSet<&'a Values> {
        let conditions = self.terms.iter().flat_map(|term| term.conditions()).chain(self.rows.iter().copied());
        let sets = conditions.flat_map(Expr::tests).filter_map(|(_, test)| match test {
            Predicate::OneOf(set) | Predicate::NoneOf(set) | Predicate::Search(_, set) | Predicate::Items(_, set) => {
                Some(set)
            }
            Predicate::InIpRange(ranges) => Some(&ranges.values),
            _ => None,
        });
        let mut seen = FxHashSet::default();
        sets.filter(|set| set.list.is_some() && seen.insert(Arc::as_ptr(set))).map(|set| &**set).collect()
    }
}

/// The `then` of each rule, and `otherwise`.
pub fn thens(policy: &CompiledPolicy) -> impl Iterator<Item = &CompiledThen> {
    policy.rules.iter().map(|rule| &rule.then).chain(&policy.otherwise)
}

fn suffixed<'a>(field: &'a CompiledField, suffix: &str) -> Cow<'a, str> {
    if suffix.is_empty() { field.path().into() } else { [field.path(), suffix].concat().into() }
}

/// The terms whose value may be that of `term`.
fn results(term: &Term) -> Vec<&Term> {
    match term {
        Term::If { .. } | Term::Call(Function::FirstPresent | Function::Text | Function::ExactText, _) => {
            term.parts().into_iter().flat_map(results).collect()
        }
        other => vec![other],
    }
}
