//! Works an expression out as far as that can be done without a request.

use messages::msg;
use model::{Condition, FieldType, Op, Take};

use super::builder::{Builder, Built, NOTHING, Need};
use super::value::{Closure, Json, NULL, Object, Scope, Value};
use crate::error::at;
use crate::import::logic::{NEVER, and, missing, not};
use crate::import::syntax::{Expr, Function};
use crate::limits::MODEL_LEVELS;

impl Builder {
    pub fn evaluate(&mut self, expression: &Expr, scope: &Scope) -> Built<Value> {
        if self.depth >= MODEL_LEVELS {
            return Err(msg!("expression-too-deep", levels = MODEL_LEVELS));
        }
        self.depth += 1;
        let value = self.evaluate_once(expression, scope);
        self.depth -= 1;
        self.counted(value?)
    }

    fn evaluate_once(&mut self, expression: &Expr, scope: &Scope) -> Built<Value> {
        match expression {
            Expr::Constant(constant) => Ok(Value::Constant(constant.clone())),
            Expr::Name(name) => self.look_up(name, scope).and_then(|value| self.read_as(expression, value)),
            Expr::Member(outer, key) => {
                let outer = self.evaluate(outer, scope)?;
                self.member(&outer, key).and_then(|value| self.read_as(expression, value))
            }
            Expr::Index(outer, index) => self.index(outer, index, scope),
            Expr::Call(name, arguments) => self.call(name, arguments, scope),
            Expr::Invoke(name, arguments) => self.invoke(name, arguments, scope),
            Expr::Function(function) => {
                Ok(Value::Function(Closure { function: function.clone(), scope: scope.clone() }))
            }
            Expr::Negative(value) => self.evaluate(value, scope).and_then(|value| self.negative(value)),
            Expr::Chain(first, rest) => {
                let first = self.evaluate(first, scope)?;
                let rest = rest.iter().map(|(operator, value)| Ok((*operator, self.evaluate(value, scope)?)));
                let rest = rest.collect::<Built<_>>()?;
                self.chain(first, rest)
            }
            Expr::Fallback(first, second) => {
                let first = self.evaluate(first, scope)?;
                let guard = first.path().map_or(Condition::ALWAYS, missing);
                let second = self.guarded(guard, |builder| builder.evaluate(second, scope))?;
                self.fallback(first, second)
            }
            Expr::If(parts) => self.conditional(parts, scope),
            Expr::List(entries) => self.each(entries, scope).map(Value::list),
            Expr::Object(entries, result) => self.object(entries, result.as_deref(), scope),
            Expr::Table(table) => self.table(table, scope),
            Expr::At(place, inside) => self.evaluate(inside, scope).map_err(|cause| at(place.clone(), cause)),
            Expr::Range(_) => Err(msg!("model-range")),
            _ => self.test(expression, scope).map(Value::Test),
        }
    }

    /// A choice that has no card yet gets one when it is first read by a name.
    fn read_as(&mut self, name: &Expr, value: Value) -> Built<Value> {
        let path = name.path().filter(|_| matches!(value, Value::Cases(_)) && self.kind(&value).is_some());
        match path.as_deref().map(|path| path.trim_start_matches(['$', '#', '?', '.'])) {
            Some(path) if !path.is_empty() => self.named(value, path),
            _ => Ok(value),
        }
    }

    fn each(&mut self, expressions: &[Expr], scope: &Scope) -> Built<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, scope)).collect()
    }

    pub fn condition(&mut self, expression: &Expr, scope: &Scope) -> Built<Condition> {
        self.evaluate(expression, scope).and_then(|value| self.holds(&value))
    }

    fn test(&mut self, expression: &Expr, scope: &Scope) -> Built<Condition> {
        match expression {
            Expr::Compare(op, left, right) => {
                let [left, right] = [self.evaluate(left, scope)?, self.evaluate(right, scope)?];
                self.compare(*op, &left, &right)
            }
            Expr::In(value, among) => self.evaluate(value, scope).and_then(|value| self.is_in(&value, among, scope)),
            Expr::Passes(value, tests) => {
                self.evaluate(value, scope).and_then(|value| self.passes(value, tests, scope))
            }
            Expr::Not(inside) => self.condition(inside, scope).map(not),
            Expr::All(parts) => self.junction(parts, true, scope).map(and),
            Expr::Any(parts) => self.junction(parts, false, scope).map(|parts| self.any(parts)),
            other => self.condition(other, scope),
        }
    }

    pub fn passes(&mut self, value: Value, tests: &Expr, scope: &Scope) -> Built<Condition> {
        self.spend(scope.names.len())?;
        self.condition(tests, &scope.with(self.language.subject(), value))
    }

    fn is_in(&mut self, value: &Value, among: &Expr, scope: &Scope) -> Built<Condition> {
        if let Expr::Range(ends) = among {
            let [(above, low), (below, high)] = &**ends;
            let ends = [(*above, self.evaluate(low, scope)?), (*below, self.evaluate(high, scope)?)];
            return self.within(value, ends);
        }
        let among = self.evaluate(among, scope)?;
        let is_list = matches!(among, Value::List(_) | Value::Items(_)) || self.kind(&among) == Some(FieldType::List);
        if is_list || !self.is_feel() { self.contains(&among, value) } else { self.compare(Op::Is, value, &among) }
    }

    /// The parts of an `and` or an `or`. The engine gets to each only while those before it leave the answer open.
    fn junction(&mut self, parts: &[Expr], is_all: bool, scope: &Scope) -> Built<Vec<Condition>> {
        /// Only so many earlier parts are kept in mind, which at worst asks for a value that the engine would not.
        const GUARDS: usize = 4;
        let (guards, start) = (self.guards.len(), self.risks.len());
        let mut conditions = Vec::new();
        for part in parts {
            // A later part could settle the answer for an item where an earlier one has failed.
            if !self.loops.is_empty() {
                self.required.extend(self.risks.drain(start..));
            }
            let risks = self.risks.len();
            let condition = self.condition(part, scope)?;
            self.hidden_risks += self.risks.len() - risks;
            let is_exact = self.guards.len() - guards == conditions.len();
            if !is_exact && self.risks[risks..].iter().any(|risk| risk.path == NOTHING) {
                return Err(msg!("model-null"));
            }
            let asks_presence = condition.tests().iter().any(|test| test.op.is_presence());
            if (risks == self.risks.len() || asks_presence) && self.guards.len() < guards + GUARDS {
                self.guards.push(if is_all { condition.clone() } else { not(condition.clone()) });
            }
            conditions.push(condition);
        }
        self.guards.truncate(guards);
        Ok(conditions)
    }

    /// That a cell or a branch of a switch applies. One that the engine fails on does not.
    pub fn applies(&mut self, expression: &Expr, scope: &Scope) -> Built<Condition> {
        if let Expr::At(place, inside) = expression {
            return self.applies(inside, scope).map_err(|cause| at(place.clone(), cause));
        }
        if let Expr::All(parts) = expression {
            let guards = self.guards.len();
            for part in parts {
                let part = self.applies(part, scope)?;
                self.guards.push(part);
            }
            return Ok(and(self.guards.drain(guards..)));
        }
        let outer = std::mem::take(&mut self.guards);
        let start = self.risks.len();
        let condition = self.condition(expression, scope);
        self.guards = outer;
        let (condition, risks) = (condition?, self.risks.split_off(start));
        let tests = condition.tests();
        let is_alike =
            |test: &&model::Test| test.field == tests[0].field && !test.op.is_equality() && test.value().is_some();
        if tests.len() > 1 && !tests.iter().all(is_alike) {
            let guard = and(self.guards.iter().cloned());
            let (sure, risks): (Vec<_>, Vec<_>) = risks.into_iter().partition(|risk| risk.path == NOTHING);
            self.required.extend(risks.into_iter().map(|risk| Need { when: and([guard.clone(), risk.when]), ..risk }));
            return Ok(and([self.survives(&sure), condition]));
        }
        let is_negated = self.is_feel() && matches!(expression, Expr::Not(_));
        Ok(if is_negated { condition } else { and([self.survives(&risks), condition]) })
    }

    /// That none of `risks` fails for a value that the model expects to be missing.
    pub fn survives(&self, risks: &[Need]) -> Condition {
        let expected = risks.iter().filter(|risk| self.may_be_missing(&risk.path));
        and(expected.map(|risk| not(risk.is_unmet())))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], scope: &Scope) -> Built<Value> {
        let condition = self.condition(condition, scope)?;
        let mut branch = |guard: Condition, expression| match guard == NEVER {
            true => Ok(NULL),
            false => self.guarded(guard, |builder| builder.evaluate(expression, scope)),
        };
        let [then, otherwise] = [branch(condition.clone(), then)?, branch(not(condition.clone()), otherwise)?];
        Ok(Value::choice(condition, then, otherwise))
    }

    fn look_up(&mut self, name: &str, scope: &Scope) -> Built<Value> {
        match (scope.names.get(name), name.rsplit_once('.'), &scope.root) {
            (Some(value), ..) => Ok((**value).clone()),
            (_, Some((outer, key)), _) => self.look_up(outer, scope).and_then(|outer| self.member(&outer, key)),
            (.., Some(root)) if !name.starts_with(['$', '#', '?']) => self.member(root, name),
            _ => Err(msg!("model-unknown-name", name = name)),
        }
    }

    fn object(&mut self, entries: &[(String, Expr)], result: Option<&Expr>, scope: &Scope) -> Built<Value> {
        self.spend(scope.names.len() + entries.len().pow(2) / 16)?;
        let mut scope = scope.clone();
        let mut object = Object::default();
        for (key, entry) in entries {
            let value = if self.is_feel() { self.bound(key, entry, &scope)? } else { self.evaluate(entry, &scope)? };
            if self.is_feel() {
                scope.bind(key, value.clone());
            }
            object.set(key, value);
        }
        result.map_or(Ok(Value::Object(object)), |result| self.evaluate(result, &scope))
    }

    /// The value of `expression`, with a card that is called after `name`.
    pub fn bound(&mut self, name: &str, expression: &Expr, scope: &Scope) -> Built<Value> {
        let label = self.label_of(name);
        let outer = std::mem::replace(&mut self.label, label);
        let value = self.evaluate(expression, scope).and_then(|value| self.named(value, name));
        self.label = outer;
        value
    }

    fn index(&mut self, outer: &Expr, index: &Expr, scope: &Scope) -> Built<Value> {
        if let (Expr::Call(name, arguments), false) = (outer, self.is_feel())
            && let ("split", [text, separator]) = (name.as_str(), &self.each(arguments, scope)?[..])
        {
            let index = self.evaluate(index, scope)?;
            return self.piece(text, separator, &index);
        }
        let outer = self.evaluate(outer, scope)?;
        if self.is_feel() {
            return match index.constant().and_then(|index| index.as_i64()) {
                Some(0) => Ok(NULL),
                Some(index) => self.entry(&outer, if index > 0 { index - 1 } else { index }),
                None => self.transformed(&outer, &mut |builder, item| {
                    let scope = builder.item_scope(item, scope)?;
                    Ok((builder.applies(index, &scope)?, item.clone()))
                }),
            };
        }
        match self.evaluate(index, scope)? {
            Value::Constant(Json::String(key)) => self.member(&outer, &key),
            Value::Constant(index) => {
                self.entry(&outer, index.as_i64().filter(|index| *index >= 0).ok_or_else(|| msg!("model-position"))?)
            }
            key => self.looked_up(&outer, &key),
        }
    }

    /// Inside a filter of FEEL, the keys of the item are names too.
    fn item_scope(&mut self, item: &Value, scope: &Scope) -> Built<Scope> {
        self.spend(scope.names.len())?;
        let mut scope = scope.with("item", item.clone());
        if let Value::Object(Object { base, entries, .. }) = item {
            let inside = base.iter().flat_map(|base| self.inputs.inside(base).map(|path| &path[base.len() + 1..]));
            let keys =
                inside.filter_map(|path| path.split('.').next()).chain(entries.iter().map(|(key, _)| key.as_str()));
            for key in keys.map(String::from).collect::<Vec<_>>() {
                scope.bind(&key, self.member(item, &key)?);
            }
            scope.root = base.is_some().then(|| item.clone().into());
        }
        Ok(scope)
    }

    fn call(&mut self, name: &str, arguments: &[Expr], scope: &Scope) -> Built<Value> {
        match (scope.names.get(name).map(|value| &**value), arguments) {
            (Some(Value::Function(closure)), _) => {
                let arguments = arguments.iter().map(Some).collect();
                self.run(name, closure, arguments, scope)
            }
            (_, [list, Expr::Function(function)]) => {
                self.evaluate(list, scope).and_then(|list| self.for_each(name, &list, function, scope))
            }
            _ => self.each(arguments, scope).and_then(|arguments| self.built_in(name, &arguments)),
        }
    }

    fn invoke(&mut self, name: &str, given: &[(String, Expr)], scope: &Scope) -> Built<Value> {
        let Some(Value::Function(closure)) = scope.names.get(name).map(|value| &**value) else {
            return Err(msg!("model-function", name = name));
        };
        let parameters = &closure.function.parameters;
        if let Some((name, _)) = given.iter().find(|(name, _)| parameters.iter().all(|it| it.name != *name)) {
            return Err(msg!("model-unknown-name", name = name));
        }
        let argument = |name: &str| given.iter().find(|(given, _)| given == name).map(|(_, argument)| argument);
        self.run(name, closure, parameters.iter().map(|parameter| argument(&parameter.name)).collect(), scope)
    }

    fn run(&mut self, name: &str, closure: &Closure, arguments: Vec<Option<&Expr>>, scope: &Scope) -> Built<Value> {
        let Function { parameters, body } = &*closure.function;
        if parameters.len() != arguments.len() {
            return Err(msg!("model-arguments", name = name, number = parameters.len()));
        }
        self.spend(closure.scope.names.len())?;
        let mut inner = closure.scope.clone();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            let value = argument.map_or(Ok(NULL), |argument| self.bound(&parameter.name, argument, scope))?;
            self.restrict(&value, &parameter.allowed, &parameter.name, scope)?;
            inner.bind(&parameter.name, value);
        }
        self.evaluate(body, &inner)
    }

    /// A function that works `function` out for each entry of `list`.
    fn for_each(&mut self, name: &str, list: &Value, function: &Function, scope: &Scope) -> Built<Value> {
        let body = |builder: &mut Self, entry: &Value| {
            builder.spend(scope.names.len())?;
            let mut scope = scope.clone();
            function.parameters.iter().for_each(|parameter| scope.bind(&parameter.name, entry.clone()));
            builder.evaluate(&function.body, &scope)
        };
        let test = |builder: &mut Self, entry: &Value| body(builder, entry).and_then(|value| builder.holds(&value));
        let reads_keys = function.parameters.iter().any(|parameter| function.body.reads_key_of(&parameter.name));
        let filter =
            |builder: &mut Self| builder.transformed(list, &mut |it, entry| Ok((test(it, entry)?, entry.clone())));
        let map =
            |builder: &mut Self| builder.transformed(list, &mut |it, entry| Ok((Condition::ALWAYS, body(it, entry)?)));
        Ok(match name {
            "some" => Value::Test(self.some(list, reads_keys, &mut { test })?),
            "none" => Value::Test(not(self.some(list, reads_keys, &mut { test })?)),
            "all" => Value::Test(not(self.some(list, reads_keys, &mut |it, entry| test(it, entry).map(not))?)),
            "filter" => filter(self)?,
            "count" => filter(self).and_then(|passing| self.aggregate(Take::Count, &passing))?,
            "one" => {
                let count = filter(self).and_then(|passing| self.aggregate(Take::Count, &passing))?;
                Value::Test(self.among(&count, &[1.into()])?)
            }
            "map" => map(self)?,
            "flatMap" => map(self).and_then(|lists| self.flattened(&lists))?,
            _ => return Err(msg!("model-function", name = name)),
        })
    }

    /// Rejects where `value` is there and fails one of the tests in `allowed`.
    pub fn restrict(&mut self, value: &Value, allowed: &[Expr], name: &str, scope: &Scope) -> Built<()> {
        for tests in allowed {
            let start = self.risks.len();
            let passes = self.passes(value.clone(), tests, scope)?;
            self.risks.truncate(start);
            let is_there = if self.is_optional(value) { self.presence(value)? } else { Condition::ALWAYS };
            self.fault(and([is_there, not(passes)]), msg!("model-rule-not-allowed", label = self.label_of(name)));
            self.readable.extend(value.path().map(|path| self.need(path)));
        }
        Ok(())
    }
}
