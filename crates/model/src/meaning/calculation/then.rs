//! The calculated outputs of a `then`, and the values in its message.

use std::collections::BTreeMap;

use messages::{Message, msg};

use super::compile::problem;
use super::{Datum, Formula, Function, Term, ThenFormulas, ValueType};
use crate::meaning::problem::quoted;
use crate::meaning::{Fraction, NumberFormat, Part, Problem, Rounding, Then, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MessagePiece<'a> {
    Text(&'a str),
    /// The name between the braces, and its term.
    Value(&'a str, &'a Term),
}

/// Splits `message` at each `{name}` that `values` has. All other braces are text.
pub fn message_pieces<'a>(message: &'a str, values: &'a BTreeMap<String, Term>) -> Vec<MessagePiece<'a>> {
    let mut pieces = Vec::new();
    let mut done = 0;
    for (close, _) in message.match_indices('}') {
        let Some((text, name)) = message[done..close].rsplit_once('{') else { continue };
        if let Some(term) = values.get(name) {
            pieces.extend([MessagePiece::Text(text), MessagePiece::Value(name, term)]);
            done = close + 1;
        }
    }
    pieces.push(MessagePiece::Text(&message[done..]));
    pieces.retain(|piece| *piece != MessagePiece::Text(""));
    pieces
}

impl Vocabulary {
    /// Compiles the calculated parts of `then`, or adds to `problems` what is wrong with them.
    pub(crate) fn compile_then(&self, then: &Then, part: &Part, problems: &mut Vec<Problem>) -> Option<ThenFormulas> {
        let known = problems.len();
        let mut outputs = Vec::new();
        for (name, term) in &then.formulas {
            let compiled = match self.compile_term(term, None) {
                _ if then.outputs.contains_key(name) => Err(msg!("output-given-twice")),
                compiled => compiled,
            };
            match compiled.map_err(|cause| msg!("in-output", name = quoted(name), cause = cause)) {
                Ok((formula, _)) => outputs.push((name.clone(), formula)),
                Err(cause) => problems.push(problem(term, part, cause)),
            }
        }
        let mut values = BTreeMap::new();
        for (name, term) in &then.message_values {
            match self.in_message(term).map_err(|cause| msg!("in-message-value", name = quoted(name), cause = cause)) {
                Ok(formula) => _ = values.insert(name.as_str(), formula),
                Err(cause) => problems.push(problem(term, part, cause)),
            }
        }
        if problems.len() > known {
            return None;
        }
        let pieces = message_pieces(then.message.as_deref().unwrap_or_default(), &then.message_values);
        let holds_value = pieces.iter().any(|piece| matches!(piece, MessagePiece::Value(..)));
        let pieces = pieces.into_iter().map(|piece| match piece {
            MessagePiece::Text(written) => text(written),
            MessagePiece::Value(name, _) => values[name].clone(),
        });
        let formulas =
            ThenFormulas { outputs, message: holds_value.then(|| Formula::Call(Function::Join, pieces.collect())) };
        let is_finished = formulas.all().all(|formula| self.are_finished(formula.fields()));
        is_finished.then_some(formulas)
    }

    /// The text that stands for `term` in a message. A field's number is written as that field shows it.
    fn in_message(&self, term: &Term) -> Result<Formula, Message> {
        let (formula, kind) = self.compile_term(term, None)?;
        let show = if let Formula::Field(id) = formula { self[id].source.show.as_ref() } else { None };
        let call = |function, argument| Formula::Call(function, vec![argument]);
        let join = |first, second| Formula::Call(Function::Join, vec![first, second]);
        Ok(match (kind, show) {
            (ValueType::Data, _) => return Err(msg!("message-value-is-data")),
            (ValueType::Text, _) => formula,
            (_, None) => call(Function::Text, formula),
            (_, Some(NumberFormat::Percent)) => {
                let hundred = Formula::Constant(Fraction::from(100i64).into());
                let of = Formula::Call(Function::Multiply, vec![formula, hundred]).into();
                join(call(Function::Text, Formula::Round { mode: Rounding::Round, of, decimals: 2 }), text("%"))
            }
            (_, Some(NumberFormat::Money(currency))) => {
                join(text(&NumberFormat::currency_prefix(currency)), call(Function::Amount, formula))
            }
            (_, Some(NumberFormat::Unit(unit))) => join(call(Function::Text, formula), text(&format!(" {unit}"))),
        })
    }
}

fn text(text: &str) -> Formula {
    Formula::Constant(Datum::Text(text.into()))
}
