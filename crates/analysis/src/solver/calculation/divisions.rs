//! Where a term divides by zero.

use model::Comparison::{AtLeast, Equal, Less};
use model::{Expr, FieldId, Formula as Term, Function};

use super::encoder::Encoder;
use super::unknowns::Value;
use crate::solver::Formula;

/// Whether it has a divisor, or a base, that is not a constant other than zero.
pub fn may_divide_by_zero(term: &Term) -> bool {
    let is_safe =
        |term: &Term| matches!(term, Term::Constant(datum) if datum.as_number().is_some_and(|it| !it.is_zero()));
    term.walk().into_iter().any(|term| match term {
        Term::Call(Function::Divide | Function::Modulo, arguments) => !is_safe(&arguments[1]),
        Term::Call(Function::Power, arguments) => !is_safe(&arguments[0]),
        _ => false,
    })
}

impl Encoder<'_> {
    /// Where working `term` out comes to a division by zero.
    pub fn zero_division(&mut self, term: &Term) -> Formula {
        if !may_divide_by_zero(term) {
            return Formula::FALSE;
        }
        let own = match term {
            Term::If { when, then, otherwise } => {
                let when = self.truths(when);
                let [then, otherwise] = [then, otherwise].map(|branch| self.zero_division(branch));
                let logic = &self.solver.logic;
                return logic.any([logic.all([when.yes, then]), logic.all([when.no, otherwise])]);
            }
            Term::Over { items, filter, of: Some(of), .. } | Term::Each { items, filter, give: of, .. } => {
                return self.zero_division_in(*items, filter.as_ref(), of);
            }
            Term::Call(function @ (Function::Divide | Function::Modulo | Function::Power), arguments) => {
                let [first, second] = [0, 1].map(|place| self.term(&arguments[place]));
                let solver = &*self.solver;
                let is_zero = match function {
                    Function::Power => solver.logic.all([
                        solver.compares_with(&first.form, Equal, 0),
                        solver.compares_with(&second.form, Less, 0),
                    ]),
                    _ => solver.compares_with(&second.form, Equal, 0),
                };
                solver.logic.all([first.exists, second.exists, is_zero])
            }
            _ => Formula::FALSE,
        };
        let parts: Vec<_> = term.parts().into_iter().map(|part| self.zero_division(part)).collect();
        self.solver.logic.any(parts.into_iter().chain([own]))
    }

    fn zero_division_in(&mut self, items: FieldId, filter: Option<&Expr>, of: &Term) -> Formula {
        let count = self.count_faulty(items, |encoder| {
            let counts = filter.map_or(Formula::TRUE, |filter| encoder.truths(filter).yes);
            let divides = encoder.zero_division(of);
            Value::number(0.into(), !encoder.solver.logic.all([counts, divides]))
        });
        self.solver.logic.all([self.is_known(items), self.solver.compares_with(&count, AtLeast, 1)])
    }
}
