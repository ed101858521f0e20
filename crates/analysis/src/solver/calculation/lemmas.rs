//! True facts about products, quotients and functions that rule out a solution which the evaluator did not confirm.
//!
//! For a product `p = a × b` and any constants `x` and `y`, the sum `p - ya - xb + xy` equals `(a - x)(b - y)`, so it has
//! the sign of that. Taken at the limits that a solution puts on a quotient, with `y = 0`, this is multiplying both
//! sides of a comparison by the divisor, which is exact. At the limits of both factors it encloses a product.

use std::cmp::Ordering;

use model::Comparison::{AtLeast, AtMost, Equal, Less, More};
use model::{Datum, Fraction, Function, ValueType};

use super::measure::measure;
use super::theory::Theory;
use super::unknowns::{Meaning, Operation};
use crate::solver::arithmetic::{End, Linear, Point, decimal_units, ratio, round_near};
use crate::solver::{Formula, Solver};

/// The most entries of two lists that are compared one by one.
const COMPARED_ENTRIES: usize = 200;

/// How many more rounds of lemmas one question may ask for.
pub struct Patience {
    /// Of the kinds that come to an end.
    exact: usize,
    /// Of the kinds that can go on getting closer for ever.
    closer: usize,
}

impl Default for Patience {
    fn default() -> Self {
        Self { exact: 200, closer: 12 }
    }
}

impl Solver {
    /// The fact above, for the multiplication that `unknown` is part of.
    pub(super) fn tangent(&self, unknown: usize, x: &Fraction, y: &Fraction) -> Formula {
        let logic = &self.logic;
        let meaning = self.calculations.meaning(unknown);
        let Some(multiplication) = meaning.multiplication(unknown) else { return Formula::TRUE };
        let sides = tangent_sides(&multiplication, x, y);
        let [one, other, product] =
            sides.map(|side| [Less, Equal, More].map(|sign| self.compares_with(&side, sign, 0)));
        let signs = [(0, 0, 2), (0, 2, 0), (2, 0, 0), (2, 2, 2)];
        let signs = signs.map(|(ours, theirs, sign)| logic.any([!one[ours], !other[theirs], product[sign]]));
        let zeros = [one[1], other[1]].map(|is_zero| logic.implies(is_zero, product[1]));
        let has_none =
            matches!(meaning, Meaning::Quotient(..)).then(|| self.compares_with(&multiplication[1], Equal, 0));
        logic.any(has_none.into_iter().chain([logic.all(signs.into_iter().chain(zeros))]))
    }

    /// Two lists are the same if they have the same entries, and none of those stand in opposite orders.
    fn same_entries(&self, ours: &[(Formula, Linear)], theirs: &[(Formula, Linear)]) -> Formula {
        let logic = &self.logic;
        let mut partners = vec![None; ours.len()];
        let mut open: Vec<_> = (0..theirs.len()).collect();
        // The same entry is the best partner, then the same text, and then the same condition.
        for [same_guard, same_text] in [[true, true], [false, true], [true, false]] {
            for (partner, (guard, text)) in partners.iter_mut().zip(ours).filter(|(partner, _)| partner.is_none()) {
                let fits = |&other: &usize| {
                    (!same_guard || theirs[other].0 == *guard) && (!same_text || theirs[other].1 == *text)
                };
                *partner = open.iter().position(fits).map(|place| open.remove(place));
            }
        }
        let mut needs: Vec<_> = open.into_iter().map(|other| !theirs[other].0).collect();
        for (place, (&partner, (guard, text))) in partners.iter().zip(ours).enumerate() {
            let Some(partner) = partner else {
                needs.push(!*guard);
                continue;
            };
            needs.extend([
                logic.iff(*guard, theirs[partner].0),
                logic.implies(*guard, self.equals(text, &theirs[partner].1)),
            ]);
            let overtaken = (0..place).filter(|&earlier| partners[earlier] > Some(partner));
            needs.extend(overtaken.map(|earlier| !logic.all([ours[earlier].0, *guard])));
        }
        logic.all(needs)
    }
}

/// Both factors less their constants, and the sum that is the product of those two.
fn tangent_sides([one, other, product]: &[Linear; 3], x: &Fraction, y: &Fraction) -> [Linear; 3] {
    let rest = Linear::sum([product.clone(), one.times(&-y), other.times(&-x), (x * y).into()]);
    [one.minus(&x.clone().into()), other.minus(&y.clone().into()), rest]
}

impl Theory<'_> {
    /// Facts that the last solution may break. `is_new` says which the search does not have yet.
    pub fn lemmas(&self, patience: &mut Patience, mut is_new: impl FnMut(Formula) -> bool) -> Vec<Formula> {
        let mut round = |left: &mut usize, lemmas: &dyn Fn() -> Vec<Formula>| {
            let mut lemmas = if *left > 0 { lemmas() } else { Vec::new() };
            lemmas.retain(|&lemma| lemma != Formula::TRUE && is_new(lemma));
            *left -= usize::from(!lemmas.is_empty());
            lemmas
        };
        let exact = round(&mut patience.exact, &|| [self.congruences(), self.each(Self::multiplied_out)].concat());
        if exact.is_empty() { round(&mut patience.closer, &|| self.each(Self::closer)) } else { exact }
    }

    fn each(&self, lemmas: impl Fn(&Self, usize) -> Option<Vec<Formula>>) -> Vec<Formula> {
        self.unknowns.keys().filter_map(|&unknown| lemmas(self, unknown)).flatten().collect()
    }

    pub(super) fn value(&self, form: &Linear) -> Option<Point> {
        Some(self.solution.as_ref()?.evaluate(&self.in_columns(form)?))
    }

    /// The same operation gives the same result for the same operands.
    fn congruences(&self) -> Vec<Formula> {
        let solver = self.solver;
        let logic = &solver.logic;
        let known = self.unknowns.keys().map(|&unknown| (unknown, solver.calculations.meaning(unknown)));
        let known =
            known.filter(|(_, meaning)| !meaning.operands().is_empty() || matches!(meaning, Meaning::Sequence(_)));
        let values =
            |meaning: &Meaning| Vec::from_iter(meaning.operands().into_iter().map(|operand| self.value(operand)));
        let known: Vec<_> = known.map(|(unknown, meaning)| (unknown, meaning, values(meaning))).collect();
        solver.budget.spend(known.len() * known.len());
        let pairs =
            known.iter().enumerate().flat_map(|(place, one)| known[..place].iter().map(move |other| (one, other)));
        let lemmas = pairs.filter_map(|((one, ours, our_values), (other, theirs, their_values))| {
            let mut operands = theirs.operands();
            let is_swapped = matches!(ours, Meaning::Product(..)) && our_values.iter().eq(their_values.iter().rev());
            let same = match (ours, theirs) {
                (Meaning::Sequence(ours), Meaning::Sequence(theirs))
                    if ours.len().max(theirs.len()) <= COMPARED_ENTRIES =>
                {
                    (self.value(&Linear::of(*one)) != self.value(&Linear::of(*other)))
                        .then(|| solver.same_entries(ours, theirs))?
                }
                _ if ours.works_like(theirs) && (our_values == their_values || is_swapped) => {
                    if our_values != their_values {
                        operands.reverse();
                    }
                    logic.all(
                        ours.operands().into_iter().zip(operands).map(|(ours, theirs)| solver.equals(ours, theirs)),
                    )
                }
                _ => return None,
            };
            let [has_value, has_other] = [one, other].map(|&unknown| solver.calculations.unknowns[unknown].has_value);
            let results = solver.equals(&Linear::of(*one), &Linear::of(*other));
            Some(logic.implies(same, logic.all([results, logic.iff(has_value, has_other)])))
        });
        lemmas.collect()
    }

    /// The limits of a quotient as limits of its dividend, and a product that has a fixed factor as a multiple.
    fn multiplied_out(&self, unknown: usize) -> Option<Vec<Formula>> {
        let meaning = self.solver.calculations.meaning(unknown);
        let multiplication @ [one, other, _] = &meaning.multiplication(unknown)?;
        let zero = &Fraction::ZERO;
        if matches!(meaning, Meaning::Quotient(..)) {
            let limits = End::BOTH.into_iter().filter_map(|end| self.reach(one, end)).filter(Point::is_finite);
            return Some(limits.map(|limit| self.solver.tangent(unknown, &limit.real, zero)).collect());
        }
        let fixed = |factor| {
            let value = self.value(factor)?;
            let is_fixed = End::BOTH.into_iter().all(|end| self.reach(factor, end).as_ref() == Some(&value));
            is_fixed.then_some(value.real)
        };
        let [x, y] = [self.value(one)?.real, self.value(other)?.real];
        self.breaks(multiplication, &x, &y).then_some(())?;
        let lemma = fixed(one).map(|x| self.solver.tangent(unknown, &x, zero));
        Some(vec![lemma.or_else(|| fixed(other).map(|y| self.solver.tangent(unknown, zero, &y)))?])
    }

    /// Whether the last solution contradicts the tangent at `x` and `y`.
    fn breaks(&self, multiplication: &[Linear; 3], x: &Fraction, y: &Fraction) -> bool {
        let sign = |side: Linear| self.value(&side).map_or(Ordering::Equal, |value| value.cmp(&Point::default())) as i8;
        let [one, other, product] = tangent_sides(multiplication, x, y).map(sign);
        one * other != product
    }

    fn closer(&self, unknown: usize) -> Option<Vec<Formula>> {
        let solver = self.solver;
        let meaning = solver.calculations.meaning(unknown);
        if let Some(multiplication @ [one, other, _]) = &meaning.multiplication(unknown) {
            self.breaks(multiplication, &self.value(one)?.real, &self.value(other)?.real).then_some(())?;
            let [xs, ys] = [one, other].map(|factor| self.landmarks(factor));
            let points = xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y)));
            let broken = points.filter(|(x, y)| self.breaks(multiplication, x, y));
            return Some(broken.take(4).map(|(x, y)| solver.tangent(unknown, x, y)).collect());
        }
        let Meaning::Call(operation, arguments) = meaning else { return None };
        let values =
            arguments.iter().map(|(_, form)| Some(self.value(form)?.exact()?.clone())).collect::<Option<Vec<_>>>();
        let at_point = values.and_then(|values| {
            let is_there =
                arguments.iter().zip(&values).map(|((_, form), value)| solver.equals(form, &value.clone().into()));
            let result = solver.result_of(operation, arguments, &values)?;
            Some(solver.logic.implies(solver.logic.all(is_there), solver.equals(&Linear::of(unknown), &result.into())))
        });
        Some(at_point.into_iter().chain(self.rising(unknown, operation, arguments).unwrap_or_default()).collect())
    }

    /// A root, and a positive power, rise with a base that is not negative. From 1 on, a power rises with its exponent.
    fn rising(&self, unknown: usize, operation: &Operation, arguments: &[(ValueType, Linear)]) -> Option<Vec<Formula>> {
        let solver = self.solver;
        let logic = &solver.logic;
        let (base, exponent) = match (operation, arguments) {
            (Operation::Function(Function::Sqrt), [(_, base)]) => (base, None),
            (Operation::Function(Function::Power), [(_, base), (_, exponent)]) => (base, Some(exponent)),
            _ => return None,
        };
        let exponents = exponent.map_or(vec![Fraction::ONE], |exponent| self.landmarks(exponent));
        let bases = self.landmarks(base);
        let points = bases.iter().flat_map(|base| exponents.iter().map(|exponent| [base.clone(), exponent.floor()]));
        let lemmas = points.filter(|[x, n]| !x.is_negative() && *n > Fraction::ZERO).filter_map(|point| {
            let result = solver.result_of(operation, arguments, &point[..arguments.len()])?.into();
            let rises_with_exponent = point[0] >= Fraction::ONE;
            let [x, n] = point.map(Linear::from);
            let sides = [AtLeast, AtMost].map(|side| {
                let exponent = exponent.map(|it| {
                    let times = solver.compares(it, if rises_with_exponent { side } else { Equal }, &n);
                    logic.all([times, solver.compares_with(it, AtLeast, 0)])
                });
                let given = [solver.compares(base, side, &x), solver.compares_with(base, AtLeast, 0)];
                let given = logic
                    .all(given.into_iter().chain(exponent).chain([solver.calculations.unknowns[unknown].has_value]));
                logic.implies(given, solver.compares(&Linear::of(unknown), side, &result))
            });
            Some(logic.all(sides))
        });
        Some(lemmas.collect())
    }

    /// The ends of what `form` can be within the limits of the last solution, and a round value between them.
    pub(super) fn landmarks(&self, form: &Linear) -> Vec<Fraction> {
        let ends = End::BOTH.into_iter().filter_map(|end| self.reach(form, end)).filter(Point::is_finite);
        let mut marks: Vec<_> = ends.map(|end| end.real.significant()).collect();
        marks.dedup();
        if let [low, high] = &marks[..] {
            let least = low.clone().max(Fraction::ONE);
            let middle = match Function::Sqrt.apply(&[(&least * high).into()]) {
                Ok(Datum::Number(root)) if *high > &least * ratio(100, 1) => root,
                _ => (low + high) / ratio(2, 1),
            };
            let margin = (high - low) / ratio(4, 1);
            let is_central = |it: &Fraction| low < it && it < high && (it - &middle).abs() <= margin;
            marks.extend(round_near(middle.clone(), decimal_units(&middle)).find(is_central));
        } else {
            marks.extend(self.value(form).map(|value| value.real.significant()).filter(|value| !marks.contains(value)));
        }
        marks
    }
}

impl Solver {
    /// What a call gives where its arguments have these values, if that is a number, a time or a known constant.
    pub(super) fn result_of(
        &self,
        operation: &Operation,
        arguments: &[(ValueType, Linear)],
        values: &[Fraction],
    ) -> Option<Fraction> {
        let calculations = &self.calculations;
        let data = arguments.iter().zip(values).map(|((kind, _), value)| calculations.decode(*kind, value));
        let data = data.collect::<Option<Vec<_>>>()?;
        let code = |datum: &Datum| calculations.codes.get_index_of(datum).map(Fraction::from);
        match operation {
            Operation::Output => code(&values.first()?.significant().into()),
            Operation::Function(function) => {
                function.apply(&data).ok().and_then(|it| measure(&it).or_else(|| code(&it)))
            }
            _ => None,
        }
    }
}
