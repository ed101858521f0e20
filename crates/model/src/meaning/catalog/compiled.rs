//! The catalog as a policy: one rejecting rule for each thing that can be wrong with an action.

use std::collections::HashSet;
use std::sync::Arc;

use messages::{count, msg};

use super::{Action, Catalog, Listed, Listing, Property, ROLE, Schema, text_field};
use crate::meaning::problem::{check_id, quoted};
use crate::meaning::request::ACTION_NAME;
use crate::meaning::text::clipped;
use crate::meaning::{
    CompiledField, CompiledPolicy, CompiledRule, CompiledThen, Condition, Expr, Field, Op, Origin, Outcome, Part,
    Policy, Problem, Reason, Rule, Test, Then, Vocabulary, limits,
};

/// A condition in both of its forms.
type When = (Condition, Expr);

/// What one of the catalog's rejections demands of a request.
pub(crate) enum Requirement<'a> {
    ListedAction,
    ListedParameters(&'a Schema),
    Parameter {
        name: &'a str,
        property: &'a Property,
        required: bool,
    },
    Role(&'a Action),
    /// With the fields that they read.
    Preconditions(&'a Condition, &'a [Field]),
}

/// Gives the message of the decision on a request that fails a requirement.
type Wording = fn(Requirement) -> String;

struct Builder<'a> {
    wording: Wording,
    vocabulary: Vocabulary,
    rules: Vec<CompiledRule>,
    problems: &'a mut Vec<Problem>,
}

impl Catalog {
    /// What a half-built catalog means so far, and all its problems. The parts that have one are left out.
    pub(crate) fn compile_with(&self, wording: Wording) -> (Option<CompiledPolicy>, Vec<Problem>) {
        let mut problems = Vec::new();
        if self.actions.len() > limits::ACTIONS {
            let cause = msg!("too-many-actions", limit = count(limits::ACTIONS));
            return (None, vec![Problem::new(Part::Key("actions".into()), cause)]);
        }
        let vocabulary = Vocabulary::new(&self.fields, &self.lists, &mut problems);
        let mut builder = Builder { wording, vocabulary, rules: Vec::new(), problems: &mut problems };
        // These read the catalog's own fields, so they come before a parameter takes any of those paths.
        let unmet: Vec<_> = self.actions.iter().map(|action| builder.unmet(action)).collect();
        builder.unlisted(self);
        let mut ids = HashSet::new();
        for (action, unmet) in self.actions.iter().zip(unmet) {
            check_id(&action.id, &mut ids, &Part::Action(action.id.clone()), builder.problems);
            builder.action(action, unmet);
        }

        let Builder { vocabulary, rules, .. } = builder;
        let mut paths = HashSet::new();
        let fields = vocabulary.fields().skip(1).filter(|(id, _)| !matches!(vocabulary.origin(*id), Origin::Item(_)));
        let fields = fields.filter(|(_, field)| paths.insert(field.path()));
        let source = Policy {
            name: Some(self.name().into()),
            description: self.description.clone(),
            priority: Policy::MANDATORY + 1,
            fields: fields.map(|(_, field)| field.source.clone()).collect(),
            lists: self.lists.clone(),
            rules: rules.iter().map(|rule| rule.source.clone()).collect(),
            otherwise: None,
            ..Policy::new(self.key.clone())
        };
        let listed = |Action { parameters, risk_level, .. }: &Action| Listed {
            risk_level: *risk_level,
            parameters: parameters.properties.keys().cloned().collect(),
            takes_others: parameters.takes_others,
            message: clipped(&wording(Requirement::ListedParameters(parameters)), limits::MESSAGE_CHARS),
        };
        let actions = self.actions.iter().map(|action| (action.id.clone(), listed(action))).collect();
        let compiled = CompiledPolicy {
            source,
            vocabulary: Arc::new(vocabulary),
            valid_from: None,
            valid_until: None,
            applies: Expr::All(vec![Expr::All(Vec::new())]),
            rules,
            otherwise: None,
            guarantees: Vec::new(),
            listing: Some(Arc::new(Listing { key: self.key.clone(), actions })),
        };
        (Some(compiled), problems)
    }
}

impl Builder<'_> {
    fn unmet(&mut self, Action { id, preconditions, .. }: &Action) -> Option<When> {
        let met = self.vocabulary.compile(preconditions, &Part::Action(id.clone()), self.problems)?;
        let unmet = || (Condition::Not(preconditions.clone().into()), Expr::Not(met.into()));
        (*preconditions != Condition::ALWAYS).then(unmet)
    }

    fn unlisted(&mut self, catalog: &Catalog) {
        let ids = catalog.actions.iter().map(|action| action.id.as_str());
        let when = self.compile_on(&text_field(ACTION_NAME, "Action"), not_among(ACTION_NAME, ids));
        self.refuse("listed actions".into(), Reason::UnknownAction, (self.wording)(Requirement::ListedAction), when);
    }

    fn action(&mut self, action: &Action, unmet: Option<When>) {
        let Action { id, parameters, roles, preconditions, .. } = action;
        let part = Part::Action(id.clone());
        let mut refusals = Vec::new();
        for name in parameters.required.iter().filter(|name| !parameters.properties.contains_key(*name)) {
            self.problems.push(Problem::new(part.clone(), msg!("parameter-not-listed", name = quoted(name))));
        }
        for (name, property) in &parameters.properties {
            if let Some(fault) = property.fault(name) {
                self.problems
                    .push(Problem::new(part.clone(), msg!("in-parameter", name = quoted(name), cause = fault)));
                continue;
            }
            let field = property.field(name);
            let required = parameters.required.contains(name);
            let [missing, present] = [Op::IsMissing, Op::IsPresent].map(|op| presence(&field.path, op));
            // Both are unknown for a value that is there and unreadable, and this rule also matches when unknown.
            let wrong = if required { missing } else { Condition::All(vec![missing, present]) };
            let message = (self.wording)(Requirement::Parameter { name, property, required });
            refusals.push((
                format!("parameter {name}"),
                Reason::InvalidParams,
                message,
                self.compile_on(&field, wrong),
            ));
        }
        if let Some(roles) = roles {
            let when = self.compile_on(&text_field(ROLE, "Role"), not_among(ROLE, roles.iter().map(String::as_str)));
            let message = (self.wording)(Requirement::Role(action));
            refusals.push(("roles".into(), Reason::RoleNotAllowed, message, when));
        }
        let fields: Vec<_> = preconditions.paths().filter_map(|path| self.vocabulary.id(path)).collect();
        let fields: Vec<_> = fields.into_iter().map(|field| self.vocabulary[field].source.clone()).collect();
        let message = (self.wording)(Requirement::Preconditions(preconditions, &fields));
        refusals.push(("preconditions".into(), Reason::PreconditionFailed, message, unmet));

        let named =
            self.compile_on(&text_field(ACTION_NAME, "Action"), Condition::test(ACTION_NAME, Op::Is, id.as_str()));
        for (what, reason, message, when) in refusals {
            let both = named.clone().zip(when);
            let both =
                both.map(|(name, fault)| (Condition::All(vec![name.0, fault.0]), Expr::All(vec![name.1, fault.1])));
            self.refuse(format!("{id}: {what}"), reason, message, both);
        }
    }

    /// Compiles a condition on `field`. Actions may each declare one path in their own way.
    fn compile_on(&mut self, field: &Field, condition: Condition) -> Option<When> {
        self.vocabulary.declare(CompiledField::unchecked(field));
        let compiled = self.vocabulary.compile(&condition, &Part::Field(field.path.clone()), self.problems)?;
        Some((condition, compiled))
    }

    fn refuse(&mut self, id: String, reason: Reason, message: String, when: Option<When>) {
        let Some((written, when)) = when else { return };
        let then = Then { message: Some(clipped(&message, limits::MESSAGE_CHARS)), ..Outcome::Reject.into() };
        self.rules.push(CompiledRule {
            number: self.rules.len() + 1,
            when,
            then: CompiledThen {
                outcome: Outcome::Reject,
                message: then.message.clone(),
                outputs: Default::default(),
                formulas: None,
            },
            reason: Some(reason),
            source: Arc::new(Rule { id, when: written, then, ..Rule::default() }),
        });
    }
}

fn presence(path: &str, op: Op) -> Condition {
    Condition::Test(Test { field: path.into(), op, operand: None })
}

fn not_among<'a>(path: &str, allowed: impl Iterator<Item = &'a str>) -> Condition {
    Condition::Any(vec![presence(path, Op::IsMissing), Condition::test(path, Op::NoneOf, Vec::from_iter(allowed))])
}
