//! Arithmetic and the other functions of terms, as sums of unknowns and facts about those.

use model::Comparison::{AtLeast, AtMost, Less, More, NotEqual};
use model::{Datum, FieldType, Fraction, Function, Rounding, TimeUnit, ValueType, limits};

use super::choices::BLOCK;
use super::measure::{self, DAY, measure};
use super::unknowns::{Meaning, Operation, Unknown, Value};
use crate::solver::arithmetic::{End, Interval, Linear, power_of_ten, ratio};
use crate::solver::{Formula, Solver};

/// A factor that is one of at most so many constants is multiplied out, which keeps the product linear.
const FEW: usize = 16;

/// The average month of the calendar, in seconds.
const MONTH: i64 = 2_629_746;

/// A month or a year of the calendar never ends further than this from where average ones would.
const DRIFT: i64 = 8 * DAY;

/// The most entries that a list is known by.
const MAX_ENTRIES: usize = 20_000;

impl Solver {
    pub(super) fn constant(&mut self, datum: &Datum) -> Value {
        let form = match (datum, measure(datum)) {
            (_, Some(measure)) => measure.into(),
            (Datum::List(texts), _) => {
                let entries = texts.iter().map(|text| (Formula::TRUE, self.code(Datum::Text(text.clone())))).collect();
                self.sequence(entries)
            }
            (Datum::Data(data), _) => match Datum::from_json(data).filter(|typed| typed != datum) {
                Some(typed) => {
                    let typed = self.constant(&typed);
                    self.as_data(typed).form
                }
                None => self.code(datum.clone()),
            },
            _ => self.code(datum.clone()),
        };
        Value { kind: datum.value_type(), form, exists: Formula::TRUE }
    }

    pub(super) fn code(&mut self, datum: Datum) -> Linear {
        Fraction::from(self.calculations.codes.insert_full(datum).0).into()
    }

    pub(super) fn sequence(&mut self, mut entries: Vec<(Formula, Linear)>) -> Linear {
        entries.retain(|(guard, _)| *guard != Formula::FALSE);
        self.unknown(Meaning::Sequence(entries), Unknown::default(), |_, _| Formula::TRUE)
    }

    /// The list of those texts, and of the entries of those lists, whose conditions hold.
    pub(super) fn concatenation(&mut self, parts: &[(Formula, Value)]) -> Linear {
        let entries = parts.iter().try_fold(Vec::new(), |mut entries, (guard, part)| {
            match self.calculations.meaning_of(&part.form) {
                _ if part.kind == ValueType::Text => entries.push((*guard, part.form.clone())),
                Some(Meaning::Sequence(inner)) => {
                    entries.extend(inner.iter().map(|(own, text)| (self.logic.all([*guard, *own]), text.clone())));
                }
                _ => return None,
            }
            Some(entries).filter(|entries| entries.len() <= MAX_ENTRIES)
        });
        if let Some(entries) = entries {
            return self.sequence(entries);
        }
        let empty = self.sequence(Vec::new());
        let lists =
            parts.iter().map(|(guard, part)| (part.kind, self.either(*guard, part.form.clone(), empty.clone())));
        let lists = lists.collect();
        self.opaque(Operation::Function(Function::List), lists)
    }

    /// The same value by a code, which can be compared with that of a value of any type.
    pub(super) fn as_data(&mut self, value: Value) -> Value {
        let form = match (value.kind, value.form.as_constant()) {
            (ValueType::Number, Some(number)) => self.code(number.significant().into()),
            (ValueType::Number, None) => self.opaque(Operation::Output, vec![(value.kind, value.form)]),
            (ValueType::Date | ValueType::Datetime, _) => self.call(Function::Text, std::slice::from_ref(&value)).form,
            _ => value.form,
        };
        Value { kind: ValueType::Data, form, exists: value.exists }
    }

    /// An unknown of which nothing is known but what it is made of.
    pub(super) fn opaque(&mut self, operation: Operation, arguments: Vec<(ValueType, Linear)>) -> Linear {
        self.unknown(Meaning::Call(operation, arguments), Unknown::default(), |_, _| Formula::TRUE)
    }

    /// Any function but `first_present`.
    pub(super) fn call(&mut self, function: Function, arguments: &[Value]) -> Value {
        let value = self.arithmetic(function, arguments).filter(|value| is_short(&value.form));
        let value = value.or_else(|| self.worked_out(function, arguments));
        let value = value.unwrap_or_else(|| self.unknown_call(function, arguments));
        let exists = self.logic.all_distinct(arguments.iter().map(|it| it.exists).chain([value.exists]));
        Value { exists, ..value }
    }

    /// The functions that sums and their facts describe in full.
    fn arithmetic(&mut self, function: Function, arguments: &[Value]) -> Option<Value> {
        let forms: Vec<_> = arguments.iter().map(|argument| argument.form.clone()).collect();
        let is_time = arguments.first().is_some_and(|first| first.kind != ValueType::Text);
        let form = match (function, &forms[..]) {
            (Function::Add, _) => Linear::sum(forms),
            (Function::Subtract, [one, other]) => one.minus(other),
            (Function::Multiply, _) => {
                let mut factors = forms;
                factors.sort();
                factors.into_iter().try_fold(1.into(), |all, next| Some(self.product(&all, &next)).filter(is_short))?
            }
            (Function::Divide | Function::Modulo, [dividend, divisor]) => {
                let mut form = self.quotient(dividend, divisor);
                if function == Function::Modulo {
                    form = self.remainder(dividend, divisor, &form);
                }
                return Some(Value::number(form, self.compares_with(divisor, NotEqual, 0)));
            }
            (Function::Min | Function::Max, _) => {
                let end = if function == Function::Min { End::Lowest } else { End::Highest };
                forms.into_iter().reduce(|all, next| self.outermost(end, all, next))?
            }
            (Function::Abs, [only]) => self.absolute(only),
            (Function::Weekday, [time]) if is_time => self.cycle(&time.plus(&(3 * DAY).into()), DAY, 7).plus(&1.into()),
            (Function::Hour, [time]) if is_time => self.cycle(time, 3_600, 24),
            (Function::Minute, [time]) if is_time => self.cycle(time, 60, 60),
            (Function::Date, [time]) if is_time => self.floor(&time.over(&DAY.into())).times(&DAY.into()),
            (Function::Datetime, [time]) if arguments[0].kind == ValueType::Datetime => time.clone(),
            (Function::Text | Function::ExactText | Function::Join, [text]) if !is_time => text.clone(),
            (Function::List, _) => {
                self.concatenation(&Vec::from_iter(arguments.iter().map(|it| (Formula::TRUE, it.clone()))))
            }
            _ => return None,
        };
        Some(Value { kind: function.signature().result, form, exists: Formula::TRUE })
    }

    /// Works the function out for each combination of its arguments, if they can only be a few constants.
    fn worked_out(&mut self, function: Function, arguments: &[Value]) -> Option<Value> {
        let mut combinations = vec![(Formula::TRUE, Vec::new())];
        for argument in arguments {
            let cases = self.constant_cases(&argument.form, BLOCK / combinations.len())?;
            let decoded =
                cases.iter().map(|(guard, value)| Some((*guard, self.calculations.decode(argument.kind, value)?)));
            let decoded = decoded.collect::<Option<Vec<_>>>()?;
            let extended = combinations.iter().flat_map(|(all, data): &(Formula, Vec<Datum>)| {
                decoded
                    .iter()
                    .map(|(guard, datum)| (self.logic.all([*all, *guard]), [data, &[datum.clone()][..]].concat()))
            });
            combinations = extended.collect();
        }
        let results = combinations.into_iter().filter_map(|(guard, data)| Some((guard, function.apply(&data).ok()?)));
        let cases: Vec<_> = results.map(|(guard, datum)| (guard, self.constant(&datum).form)).collect();
        let exists = self.logic.union(cases.iter().map(|(guard, _)| *guard).collect());
        Some(Value { kind: function.signature().result, form: self.choice(cases), exists })
    }

    fn unknown_call(&mut self, function: Function, arguments: &[Value]) -> Value {
        let unknown = match function {
            Function::Sqrt => Unknown::new(Interval::not_negative(), None),
            Function::Year => Unknown::whole(Interval::between(1, 9999)),
            Function::Month => Unknown::whole(Interval::between(1, 12)),
            Function::Day => Unknown::whole(Interval::between(1, 31)),
            Function::Weekday => Unknown::whole(Interval::between(1, 7)),
            Function::Hour => Unknown::whole(Interval::between(0, 23)),
            Function::Minute => Unknown::whole(Interval::between(0, 59)),
            Function::Date | Function::Datetime | Function::Number => {
                let kind = function.signature().result.field_type().unwrap_or(FieldType::Number);
                let [low, high] = measure::limits(kind).map(Some);
                Unknown::new(Interval { low, high }, measure::grain(kind))
            }
            _ => Unknown::default(),
        };
        let typed = arguments.iter().map(|argument| (argument.kind, argument.form.clone())).collect();
        let form = self.unknown(Meaning::Call(Operation::Function(function), typed), unknown, |solver, form| {
            let (needed, enough) = solver.domain_of(function, arguments);
            let undecided = (needed != enough).then(|| solver.hidden_variable(2));
            let has_value = undecided
                .map_or(needed, |var| solver.logic.all([needed, solver.logic.any([enough, solver.is_on(var)])]));
            solver.calculations.unknowns[form.terms()[0].0].has_value = has_value;
            solver.facts_of(function, arguments, form)
        });
        let exists = self.calculations.unknowns[form.terms()[0].0].has_value;
        Value { kind: function.signature().result, form, exists }
    }

    /// What a function needs of its arguments to have a value, and what is sure to be enough.
    fn domain_of(&mut self, function: Function, arguments: &[Value]) -> (Formula, Formula) {
        let exactly = |formula| (formula, formula);
        match (function, arguments) {
            (Function::Join | Function::Text | Function::Amount | Function::Array, _) => exactly(Formula::TRUE),
            (Function::ExactText, [only]) if only.kind != ValueType::Number => exactly(Formula::TRUE),
            (Function::ExactText, [only]) => {
                let size = self.absolute(&only.form);
                let has_cents =
                    self.calculations.step(&only.form).is_some_and(|step| (step * ratio(100, 1)).is_integer());
                (
                    Formula::TRUE,
                    self.logic.all([has_cents.into(), self.compares(&size, Less, &power_of_ten(13).into())]),
                )
            }
            (Function::Year | Function::Month | Function::Day, [only]) if only.kind != ValueType::Text => {
                exactly(Formula::TRUE)
            }
            (Function::Sqrt, [only]) => exactly(self.compares_with(&only.form, AtLeast, 0)),
            (Function::Substring, [_, numbers @ ..]) => {
                let whole: Vec<_> =
                    numbers.iter().map(|number| self.is_multiple(&number.form, &Fraction::ONE)).collect();
                exactly(self.logic.all(whole))
            }
            (Function::Power, [base, exponent]) => {
                let is_whole = self.is_multiple(&exponent.form, &Fraction::ONE);
                let [size, times] = [base, exponent].map(|operand| self.absolute(&operand.form));
                let is_zero = self.equals(&base.form, &0.into());
                let is_defined = self.logic.any([!is_zero, self.compares_with(&exponent.form, AtLeast, 0)]);
                let needed =
                    self.logic.all([is_whole, is_defined, self.compares_with(&times, AtMost, limits::EXPONENT as i64)]);
                // So many times a base within these powers of ten stays within the limit on digits.
                let safe = [(3, power_of_ten(300)), (50, power_of_ten(18)), (limits::EXPONENT as i64, ratio(6, 1))];
                let safe = safe.map(|(most, largest)| {
                    // No request can name a number that is too small for the first of these.
                    let smallest = if most == 3 { Fraction::ZERO } else { &Fraction::ONE / &largest };
                    let within = [
                        self.compares(&size, AtLeast, &smallest.into()),
                        self.compares(&size, AtMost, &largest.into()),
                    ];
                    self.logic.all([self.compares_with(&times, AtMost, most), self.logic.all(within)])
                });
                (needed, self.logic.any(safe.into_iter().chain([is_zero])))
            }
            _ => (Formula::TRUE, Formula::FALSE),
        }
    }

    fn facts_of(&mut self, function: Function, arguments: &[Value], form: &Linear) -> Formula {
        match (function, arguments) {
            (Function::Power, [Value { form: base, .. }, Value { form: exponent, .. }]) => {
                let is_even = exponent.as_constant().is_some_and(|it| (it / ratio(2, 1)).is_integer());
                let is = |form, comparison, constant| self.compares_with(form, comparison, constant);
                let grows = self.logic.all([is(base, AtLeast, 1), is(exponent, AtLeast, 0)]);
                let shrinks = self.logic.all([is(base, AtLeast, 0), is(base, AtMost, 1), is(exponent, AtLeast, 0)]);
                let facts = [
                    (self.logic.any([is(base, AtLeast, 0), is_even.into()]), is(form, AtLeast, 0)),
                    (is(base, More, 0), is(form, More, 0)),
                    (grows, is(form, AtLeast, 1)),
                    (shrinks, is(form, AtMost, 1)),
                ];
                self.logic.all(facts.map(|(given, fact)| self.logic.implies(given, fact)))
            }
            (Function::Year, [time]) if time.kind != ValueType::Text => {
                self.periods(&time.form, &form.minus(&1970.into()), 12 * MONTH)
            }
            _ => Formula::TRUE,
        }
    }

    /// `count` is the number of periods of the calendar that are complete within `time`. They last `average` each.
    fn periods(&mut self, time: &Linear, count: &Linear, average: i64) -> Formula {
        let rest = time.minus(&count.times(&average.into()));
        let [always, surely] = [DRIFT, -DRIFT].map(|slack| {
            self.logic
                .all([self.compares_with(&rest, AtLeast, -slack), self.compares_with(&rest, AtMost, average + slack)])
        });
        let surely = self.if_simple(surely);
        self.logic.all([always, surely])
    }

    pub(super) fn elapsed(&mut self, unit: TimeUnit, from: &Value, to: &Value) -> Linear {
        let time = to.form.minus(&from.form);
        if let Some(seconds) = unit.seconds() {
            return time.over(&Fraction::from(seconds as i64));
        }
        let is_forward = self.compares_with(&time, AtLeast, 0);
        let meaning =
            Meaning::Call(Operation::Months, [from, to].map(|it| (ValueType::Datetime, it.form.clone())).into());
        // The months from the earlier time to the later.
        let months = self.unknown(meaning, Unknown::whole(Interval::between(0, 120_000)), |solver, months| {
            let length = solver.absolute(&time);
            let is_brief = solver.compares_with(&length, Less, 28 * DAY);
            let none = solver.logic.implies(is_brief, solver.equals(months, &0.into()));
            let periods = solver.periods(&length, months, MONTH);
            solver.logic.all([none, periods])
        });
        let count = if unit == TimeUnit::Years { self.floor(&months.over(&ratio(12, 1))) } else { months };
        self.either(is_forward, count.clone(), count.negated())
    }

    pub(super) fn rounded(&mut self, form: &Linear, mode: Rounding, decimals: i32) -> Linear {
        let scale = power_of_ten(decimals);
        let scaled = form.times(&scale);
        let whole = match mode {
            _ if self.calculations.step(&scaled).is_some_and(|step| step.is_integer()) => scaled,
            Rounding::Floor => self.floor(&scaled),
            Rounding::Ceil => self.floor(&scaled.negated()).negated(),
            Rounding::Round => {
                let size = self.absolute(&scaled).plus(&ratio(1, 2).into());
                let size = self.floor(&size);
                self.either(self.compares_with(&scaled, AtLeast, 0), size.clone(), size.negated())
            }
        };
        whole.over(&scale)
    }

    fn floor(&mut self, form: &Linear) -> Linear {
        if self.calculations.step(form).is_some_and(|step| step.is_integer()) {
            return form.clone();
        }
        if let Some(cases) = self.constant_cases(form, BLOCK) {
            return self.choice(cases.into_iter().map(|(guard, value)| (guard, value.floor().into())));
        }
        let Interval { low, high } = self.calculations.range(form);
        let range = Interval { low: low.map(|low| low.floor()), high: high.map(|high| high.floor()) };
        self.unknown(Meaning::Floor(form.clone()), Unknown::whole(range), |solver, floor| {
            solver
                .logic
                .all([solver.compares(form, AtLeast, floor), solver.compares(form, Less, &floor.plus(&1.into()))])
        })
    }

    pub(super) fn is_multiple(&mut self, form: &Linear, step: &Fraction) -> Formula {
        let steps = form.over(step);
        let floor = self.floor(&steps);
        self.equals(&steps, &floor)
    }

    fn absolute(&mut self, form: &Linear) -> Linear {
        let known = self.calculations.unknowns.len();
        let size = self.outermost(End::Highest, form.clone(), form.negated());
        if let Some(index) = size.as_unknown().filter(|&index| index >= known) {
            let range = &mut self.calculations.unknowns[index].range;
            range.low = range.low.take().max(Some(Fraction::ZERO));
        }
        size
    }

    /// Which of the `count` periods of a cycle `time` lies in, from 0.
    fn cycle(&mut self, time: &Linear, period: i64, count: i64) -> Linear {
        let [periods, cycles] = [period, period * count].map(|length| self.floor(&time.over(&length.into())));
        periods.minus(&cycles.times(&count.into()))
    }

    fn remainder(&mut self, dividend: &Linear, divisor: &Linear, quotient: &Linear) -> Linear {
        let times = self.floor(quotient);
        dividend.minus(&self.product(&times, divisor))
    }

    pub(super) fn product(&mut self, one: &Linear, other: &Linear) -> Linear {
        for most in [1, FEW] {
            for (factor, rest) in [(one, other), (other, one)] {
                if let Some(cases) = self.constant_cases(factor, most) {
                    // A product of constants stays a choice among constants.
                    let rests = self.constant_cases(rest, FEW).filter(|_| most > 1);
                    let rests = rests.map_or_else(|| vec![(Formula::TRUE, rest.clone())], into_cases);
                    let pairs = cases.iter().flat_map(|case| rests.iter().map(move |rest| (case, rest)));
                    let products = pairs
                        .map(|((ours, factor), (theirs, rest))| (self.logic.all([*ours, *theirs]), rest.times(factor)));
                    return self.choice(products.collect::<Vec<_>>());
                }
            }
        }
        let [(ours, one), (theirs, other)] = [one, other].map(Linear::normalized);
        let [one, other] = if one < other { [one, other] } else { [other, one] };
        let range = self.calculations.range(&one).times(&self.calculations.range(&other));
        let step = self.calculations.step(&one).zip(self.calculations.step(&other)).map(|(one, other)| one * other);
        self.multiplication(Meaning::Product(one, other), Unknown::new(range, step)).times(&(ours * theirs))
    }

    /// It has some value even where `divisor` is zero.
    pub(super) fn quotient(&mut self, dividend: &Linear, divisor: &Linear) -> Linear {
        if let Some(cases) = self.constant_cases(divisor, FEW) {
            let cases = cases.into_iter().filter(|(_, divisor)| !divisor.is_zero());
            return self.choice(cases.map(|(guard, divisor)| (guard, dividend.over(&divisor))));
        }
        let [(ours, dividend), (theirs, divisor)] = [dividend, divisor].map(Linear::normalized);
        if dividend == divisor {
            return (ours / theirs).into();
        }
        let range = self.calculations.range(&dividend).times(&self.calculations.range(&divisor).inverse());
        self.multiplication(Meaning::Quotient(dividend, divisor), Unknown::new(range, None)).times(&(ours / theirs))
    }

    fn multiplication(&mut self, meaning: Meaning, unknown: Unknown) -> Linear {
        self.unknown(meaning, unknown, |solver, form| {
            solver.tangent(form.terms()[0].0, &Fraction::ZERO, &Fraction::ZERO)
        })
    }
}

fn into_cases(constants: Vec<(Formula, Fraction)>) -> Vec<(Formula, Linear)> {
    constants.into_iter().map(|(guard, value)| (guard, value.into())).collect()
}

/// Whether all its fractions are within the limit on digits.
fn is_short(form: &Linear) -> bool {
    let mut fractions = form.terms().iter().map(|(_, coefficient)| coefficient).chain([&form.constant]);
    fractions.all(|fraction| Function::Add.apply(&[fraction.clone().into()]).is_ok())
}
