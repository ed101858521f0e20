//! Lowers what the action catalog does at run time into ordinary rules, so that proofs are about what really runs.
//!
//! The catalog sets each action's risk level and refuses the parameters that it does not list. The solver knows of
//! neither.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use model::catalog::{Listing, PARAMS, RISK_LEVEL, Risk};
use model::request::{self, ACTION_NAME};
use model::{
    Clock, CompiledField, CompiledPolicy, CompiledRule, CompiledThen, Condition, Expr, Field, FieldId, FieldType, Op,
    Outcome, Predicate, Reason, Request, Row, Rule, Scalar, Table, TableMatch, Term, Test, Truth, Values, Vocabulary,
    fresh_name,
};

use crate::labels::UNLISTED_PARAMETER;
use crate::policy_encoding::{REJECTED, output_fields};

type Policies = Vec<Arc<CompiledPolicy>>;

/// Policies without a listing, in the same order, that give every request the outcome that `policies` give it. `None`
/// if a risk level is compared with another field.
pub fn lower(policies: &[Arc<CompiledPolicy>]) -> Option<Policies> {
    rewritten(policies, &[], &|_, _| true)
}

fn listing_of(policies: &[Arc<CompiledPolicy>]) -> Option<&Listing> {
    policies.iter().find_map(|policy| policy.listing.as_deref())
}

fn lists(policies: &[Arc<CompiledPolicy>], action: &str, parameter: &str) -> bool {
    let listed = listing_of(policies).and_then(|listing| listing.actions.get(action));
    listed.is_some_and(|listed| listed.parameters.contains(parameter))
}

/// Lowers `policies`. `is_named` says which unlisted parameters of an action its rule tests by name.
fn rewritten(
    policies: &[Arc<CompiledPolicy>],
    beside: &[Arc<CompiledPolicy>],
    is_named: &dyn Fn(&str, &str) -> bool,
) -> Option<Policies> {
    let Some(listing) = listing_of(policies) else { return Some(policies.to_vec()) };
    let each = policies.iter().map(|policy| {
        let reads_risk = policy.vocabulary.fields().any(|(_, field)| is_risk(field));
        if policy.listing.is_none() && !reads_risk {
            return Some(policy.clone());
        }
        let mut plain = with_risk_table(policy, listing)?;
        let mut rewriter = Rewriter::new(listing, &plain.vocabulary)?;
        let rules = plain.rules.iter_mut().map(|rule| &mut rule.when);
        let guarantees = plain.guarantees.iter_mut().map(|guarantee| &mut guarantee.when);
        rules.chain(guarantees).chain([&mut plain.applies]).try_for_each(|when| rewriter.set_risk(when))?;
        if plain.listing.take().is_some() {
            plain.rules.splice(..0, rewriter.other_parameters(policies.iter().chain(beside), is_named)?);
        }
        Some(Arc::new(CompiledPolicy { vocabulary: Arc::new(rewriter.vocabulary), ..plain }))
    });
    each.collect()
}

/// Both sides of a diff. A catalog that they share is left out, or every row would repeat what it asks of a request.
/// That hides no change, since it can only reject the same requests on both sides.
///
/// A parameter that neither side lists for an action is just "an unlisted parameter", which keeps the rows short.
pub fn lower_sides(old: &[Arc<CompiledPolicy>], new: &[Arc<CompiledPolicy>]) -> Option<[Policies; 2]> {
    let [before, after] = [old, new].map(|side| side.iter().find(|policy| policy.listing.is_some()));
    let shared = before.zip(after).filter(|(before, after)| {
        let fields = [before, after].map(|catalog| Vec::from_iter(catalog.vocabulary.fields()));
        (&before.source, &before.listing) == (&after.source, &after.listing) && fields[0] == fields[1]
    });
    let side = |own: &[Arc<CompiledPolicy>], other: &[Arc<CompiledPolicy>]| {
        let kept = |policy: &Arc<CompiledPolicy>| shared.is_none_or(|(both, _)| both.source.key != policy.source.key);
        let plain = rewritten(own, other, &|action, parameter| lists(other, action, parameter))?;
        Some(plain.into_iter().filter(kept).collect::<Policies>())
    };
    Some([side(old, new)?, side(new, old)?])
}

/// The solver fills in every field that it knows. This takes out of a diff's example the parameters of other actions,
/// for which a catalog would reject it. It should get the `wanted` outcomes.
pub fn strip_foreign_parameters(
    example: &mut Request,
    wanted: [Outcome; 2],
    sides: [&[Arc<CompiledPolicy>]; 2],
    now: Timestamp,
) {
    if sides.iter().all(|side| listing_of(side).is_none()) {
        return;
    }
    let is_real =
        |request: &Request| sides.map(|side| model::decide(side, request, Clock::RequestOr(now)).decision) == wanted;
    let action = request::get(example, ACTION_NAME).and_then(|name| name.as_str()).unwrap_or_default();
    let given = request::get(example, PARAMS).and_then(|params| params.as_object());
    let mut bare = example.clone();
    for name in given.into_iter().flat_map(|given| given.keys()) {
        if !sides.iter().any(|side| lists(side, action, name)) {
            request::set(&mut bare, &format!("{PARAMS}.{name}"), None);
        }
    }
    if !is_real(example) && is_real(&bare) {
        *example = bare;
    }
}

fn is_risk(field: &CompiledField) -> bool {
    !field.source.is_calculated() && (field.path() == RISK_LEVEL || field.source.runs_through(RISK_LEVEL))
}

/// `policy`, and if one of its calculations reads the risk level, with that looked up from the action's name.
fn with_risk_table(policy: &CompiledPolicy, listing: &Listing) -> Option<CompiledPolicy> {
    let vocabulary = &policy.vocabulary;
    let operands = vocabulary.inputs(vocabulary.calculated().iter().copied().chain(output_fields(policy)));
    if !operands.into_iter().any(|id| is_risk(&vocabulary[id])) {
        return Some(policy.clone());
    }
    let mut source = policy.source.clone();
    let id = fresh_name("risk", |id| source.table(id).is_some());
    source.fields.iter_mut().find(|field| field.path == RISK_LEVEL)?.table = Some(id.clone());
    match Field::find(&source.fields, ACTION_NAME) {
        Some(name) if name.ignore_case || name.is_calculated() => return None,
        Some(_) => {}
        None => source.fields.push(Field { label: Some("Action".into()), ..Field::new(ACTION_NAME, FieldType::Text) }),
    }
    let rows = Risk::ALL.into_iter().map(|level| {
        let actions = listing.actions.iter().filter(|(_, listed)| listed.risk_level == level);
        let when =
            Condition::Test(Test::new(ACTION_NAME, Op::OneOf, Vec::from_iter(actions.map(|(id, _)| id.as_str()))));
        let set = [(RISK_LEVEL.into(), Term::constant(level.name()))].into();
        Arc::new(Row { id: level.name().into(), name: None, when, set })
    });
    source.tables.push(Table {
        id,
        name: None,
        mode: TableMatch::First,
        rules: rows.collect(),
        otherwise: Default::default(),
    });
    Some(CompiledPolicy {
        source: policy.source.clone(),
        ..source.compile().ok().filter(|_| policy.listing.is_none())?
    })
}

struct Rewriter<'a> {
    listing: &'a Listing,
    vocabulary: Vocabulary,
    name: FieldId,
}

impl<'a> Rewriter<'a> {
    fn new(listing: &'a Listing, vocabulary: &Vocabulary) -> Option<Self> {
        let mut vocabulary = vocabulary.clone();
        let name = declare(&mut vocabulary, Field::new(ACTION_NAME, FieldType::Text), "Action")?;
        Some(Self { listing, vocabulary, name })
    }

    /// Turns each test on the risk level into one on the action's name.
    fn set_risk(&mut self, when: &mut Expr) -> Option<()> {
        let (field, predicate) = match when {
            Expr::All(parts) | Expr::Any(parts) => return parts.iter_mut().try_for_each(|part| self.set_risk(part)),
            Expr::Not(part) => return self.set_risk(part),
            Expr::Test(field, predicate) => (&self.vocabulary[*field], &*predicate),
        };
        if let Some(other) = predicate.other() {
            return (!is_risk(field) && !is_risk(&self.vocabulary[other])).then_some(());
        }
        if !is_risk(field) {
            return Some(());
        }
        let truth_at = |level: Risk| {
            let mut request = Request::new();
            request::set(&mut request, RISK_LEVEL, Some(level.name().into()));
            predicate.truth(&field.read(&request), None)
        };
        let [sure, unsure] = [Truth::True, Truth::Unknown].map(|truth| {
            let levels: Vec<_> = Risk::ALL.into_iter().filter(|&level| truth_at(level) == truth).collect();
            let actions = self.listing.actions.iter();
            one_of(self.name, actions.filter(|(_, listed)| levels.contains(&listed.risk_level)).map(|(id, _)| id))
        });
        // A choice without values can read nothing, so every test on it is unknown.
        let unreadable = declare(&mut self.vocabulary, Field::new(RISK_LEVEL, FieldType::Choice), "Risk level")?;
        *when = Expr::Any(vec![sure, Expr::All(vec![unsure, one_of(unreadable, [])])]);
        Some(())
    }

    /// For each action that takes only its own parameters, a rule against the others: by name some of those that
    /// `readers` read, and one more that stands for all the rest.
    fn other_parameters<'b>(
        &mut self,
        readers: impl Iterator<Item = &'b Arc<CompiledPolicy>>,
        is_named: &dyn Fn(&str, &str) -> bool,
    ) -> Option<Vec<CompiledRule>> {
        let fields = readers.flat_map(|policy| policy.vocabulary.request_fields()).map(|(_, field)| &field.source);
        let fields: BTreeMap<_, _> = fields.map(|field| (field.path.as_str(), field)).collect();
        let known = fields.into_values().filter(|field| field.runs_through(PARAMS));
        let known: Vec<_> = known.filter_map(|field| Some((field.path.split('.').nth(2)?, field))).collect();
        let rest = fresh_name("unlisted", |name| known.iter().any(|(known, _)| *known == name));
        let rest = Field::new(format!("{PARAMS}.{rest}"), FieldType::Text);

        let listing = self.listing;
        let mut rules = Vec::new();
        for (id, listed) in listing.actions.iter().filter(|(_, listed)| !listed.takes_others) {
            let mut given = vec![declare(&mut self.vocabulary, rest.clone(), UNLISTED_PARAMETER)?];
            for &(name, field) in &known {
                if !listed.parameters.contains(name) && is_named(id, name) {
                    let strict = Field { if_missing: None, ..field.clone() };
                    given.push(declare(&mut self.vocabulary, strict, field.label())?);
                }
            }
            let given = given.into_iter().map(|field| Expr::Test(field, Predicate::Present)).collect();
            rules.push(CompiledRule {
                source: Arc::new(Rule { id: format!("{id}: parameters"), ..Rule::default() }),
                number: 0,
                when: Expr::All(vec![one_of(self.name, [id]), Expr::Any(given)]),
                then: CompiledThen { message: Some(listed.message.clone()), ..REJECTED.clone() },
                reason: Some(Reason::InvalidParams),
            });
        }
        Some(rules)
    }
}

fn declare(vocabulary: &mut Vocabulary, field: Field, label: &str) -> Option<FieldId> {
    Some(vocabulary.declare(CompiledField::new(&Field { label: Some(label.into()), ..field }).ok()?))
}

fn one_of<'a>(field: FieldId, texts: impl IntoIterator<Item = &'a String>) -> Expr {
    let items = texts.into_iter().cloned().map(Scalar::Text).collect();
    Expr::Test(field, Predicate::OneOf(Arc::new(Values { list: None, items })))
}
