//! Reads FEEL and ZEN by recursive descent. The two differ in a few signs, and in what a cell means.

use messages::{Message, msg};
use model::{Op, limits};
use serde_json::Value;

use super::scanner::{Language, Names, Scanner};
use super::tree::{Arithmetic, Expr, Function};

type Parsed<T = Expr> = Result<T, Message>;

/// What GoRules calls the item inside `map`, `filter` and the like.
const ITEM: &str = "#";
/// The functions of GoRules whose second argument is worked out for each item.
const CLOSURES: [&str; 8] = ["all", "some", "none", "one", "filter", "map", "flatMap", "count"];

pub struct Parser<'a> {
    input: Scanner<'a>,
    names: &'a Names,
    depth: usize,
    /// GoRules reads `and` and `or` in another way inside a cell that tests a value.
    in_zen_cell: bool,
    /// How often `?` has been read.
    subjects: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, language: Language, names: &'a Names) -> Self {
        Self { input: Scanner { rest: text, language }, names, depth: 0, in_zen_cell: false, subjects: 0 }
    }

    pub fn expression(mut self) -> Parsed {
        let expression = self.whole()?;
        self.finish(expression)
    }

    /// A cell of an input column, as a condition on the language's subject.
    pub fn tests(mut self) -> Parsed {
        self.in_zen_cell = !self.is_feel();
        if matches!((self.input.ahead().trim_end(), self.is_feel()), ("", _) | ("-", true)) {
            return Ok(Expr::All(Vec::new()));
        }
        let tests = if self.is_feel() { self.feel_cell()? } else { self.left_to_right(&["or", ","], Self::zen_test)? };
        self.finish(tests)
    }

    fn finish(self, read: Expr) -> Parsed {
        if self.input.ahead().is_empty() { Ok(read) } else { Err(self.input.unexpected()) }
    }

    fn is_feel(&self) -> bool {
        self.input.language == Language::Feel
    }

    fn subject(&self) -> Box<Expr> {
        Box::new(Expr::Name(self.input.language.subject().into()))
    }

    /// Counts a level of the tree, until the enclosing [`Self::nested`] ends.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        let levels = limits::VALUE_LEVELS;
        if self.depth > levels { Err(msg!("expression-too-deep", levels = levels)) } else { Ok(()) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.descend()?;
        let inside = read(self);
        self.depth = depth;
        inside
    }

    fn joined<T>(&mut self, joint: &str, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut parts = vec![read(self)?];
        while self.input.eat(joint) {
            parts.push(read(self)?);
        }
        Ok(parts)
    }

    fn until<T>(&mut self, closing: &str, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let parts = if self.input.sees(closing) { Vec::new() } else { self.joined(",", read)? };
        self.input.expect(closing).map(|()| parts)
    }

    fn name(&mut self) -> Parsed<String> {
        self.input.name(self.names).map(String::from).ok_or_else(|| self.input.unexpected())
    }

    fn feel_cell(&mut self) -> Parsed {
        let start = self.input;
        if self.input.eat_all(&["not", "("]) {
            let inside = self.feel_tests()?;
            if self.input.eat(")") && self.input.ahead().is_empty() {
                return Ok(Expr::Not(Box::new(inside)));
            }
            self.input = start;
        }
        self.feel_tests()
    }

    /// A comma is always "or", even in `!= "a", "b"`.
    fn feel_tests(&mut self) -> Parsed {
        let tests = self.joined(",", |parser| parser.feel_test(Self::whole))?;
        Ok(self.alternatives(tests))
    }

    fn feel_test(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if let Some(op) = self.sign() {
            return Ok(Expr::Compare(op, self.subject(), Box::new(self.sum()?)));
        }
        let before = self.subjects;
        let test = read(self)?;
        Ok(if self.subjects > before { test } else { Expr::In(self.subject(), Box::new(test)) })
    }

    fn zen_test(&mut self) -> Parsed {
        let start = self.input.rest.len();
        let tested = self.nested(|parser| parser.compared(*parser.subject()))?;
        if self.input.rest.len() < start {
            return Ok(tested);
        }
        let test = self.nested(Self::comparison)?;
        Ok(match test {
            _ if is_condition(&test) => test,
            Expr::List(_) | Expr::Range(_) => Expr::In(self.subject(), Box::new(test)),
            Expr::Call(ref name, _) if ["flatten", "split", "keys", "values", "filter", "map"].contains(&&**name) => {
                Expr::In(self.subject(), Box::new(test))
            }
            _ => Expr::Compare(Op::Is, self.subject(), Box::new(test)),
        })
    }

    /// In a cell of GoRules, "a or b and c" is "(a or b) and c".
    fn left_to_right(&mut self, ors: &[&str], read: fn(&mut Self) -> Parsed) -> Parsed {
        let mut alternatives = vec![read(self)?];
        loop {
            if ors.iter().any(|or| self.input.eat(or)) {
                alternatives.push(read(self)?);
            } else if self.input.eat("and") {
                let mut parts = match self.alternatives(alternatives) {
                    Expr::All(parts) => parts,
                    other => self.descend().map(|()| vec![other])?,
                };
                parts.push(read(self)?);
                alternatives = vec![Expr::All(parts)];
            } else {
                return Ok(self.alternatives(alternatives));
            }
        }
    }

    /// One test for a run of plain values.
    fn alternatives(&self, tests: Vec<Expr>) -> Expr {
        let subject = self.subject();
        let plain = |test: &Expr| match test {
            Expr::Compare(Op::Is, left, right) | Expr::In(left, right) if *left == subject => {
                matches!(**right, Expr::Constant(Value::String(_) | Value::Number(_))).then(|| (**right).clone())
            }
            _ => None,
        };
        match tests.iter().map(plain).collect::<Option<Vec<_>>>() {
            Some(values) if values.len() > 1 => Expr::In(subject, Box::new(Expr::List(values))),
            _ => group(tests, Expr::Any),
        }
    }

    fn whole(&mut self) -> Parsed {
        self.nested(|parser| {
            // There the engine fails on `and` inside brackets, and the row never applies.
            let first = if parser.in_zen_cell { parser.comparison()? } else { parser.either()? };
            parser.conditional(first)
        })
    }

    fn conditional(&mut self, first: Expr) -> Parsed {
        if self.is_feel() || !self.input.eat("?") {
            return Ok(first);
        }
        let then = self.whole()?;
        self.input.expect(":")?;
        Ok(Expr::If(Box::new([first, then, self.whole()?])))
    }

    fn either(&mut self) -> Parsed {
        let both = |parser: &mut Self| Ok(group(parser.joined("and", Self::comparison)?, Expr::All));
        Ok(group(self.joined("or", both)?, Expr::Any))
    }

    fn sign(&mut self) -> Option<Op> {
        let equals = if self.is_feel() { "=" } else { "==" };
        let signs = [("<=", Op::AtMost), (">=", Op::AtLeast), ("<", Op::LessThan), (">", Op::MoreThan)];
        self.input.eat_one(&signs).or_else(|| self.input.eat_one(&[("!=", Op::IsNot), (equals, Op::Is)]))
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        self.compared(left)
    }

    fn compared(&mut self, left: Expr) -> Parsed {
        let left = Box::new(left);
        Ok(if let Some(op) = self.sign() {
            Expr::Compare(op, left, Box::new(self.sum()?))
        } else if self.is_feel() && self.input.eat("between") {
            let low = self.sum()?;
            self.input.expect("and")?;
            Expr::In(left, Box::new(Expr::Range(Box::new([(Op::AtLeast, low), (Op::AtMost, self.sum()?)]))))
        } else if self.is_feel() && self.input.eat("in") {
            Expr::Passes(left, Box::new(self.nested(Self::feel_in)?))
        } else if self.input.eat("in") {
            Expr::In(left, Box::new(self.sum()?))
        } else if !self.is_feel() && self.input.eat_all(&["not", "in"]) {
            Expr::Not(Box::new(Expr::In(left, Box::new(self.sum()?))))
        } else {
            *left
        })
    }

    fn feel_in(&mut self) -> Parsed {
        if !self.input.eat("(") {
            return self.feel_test(Self::sum);
        }
        match self.feel_tests()? {
            Expr::In(subject, low) if self.input.sees("..") => {
                Ok(Expr::In(subject, Box::new(self.range(Op::MoreThan, *low)?)))
            }
            tests => self.input.expect(")").map(|()| tests),
        }
    }

    fn chain(&mut self, signs: &[(&str, Arithmetic)], read: fn(&mut Self) -> Parsed) -> Parsed {
        let first = read(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.input.eat_one(signs) {
            rest.push((operator, read(self)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        if !self.is_feel() && (self.input.eat("not") || self.input.eat("!")) {
            return Ok(Expr::Not(Box::new(self.nested(Self::product)?)));
        }
        let signs = [("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)];
        self.chain(&signs[..if self.is_feel() { 2 } else { 3 }], Self::power)
    }

    fn power(&mut self) -> Parsed {
        if self.is_feel() {
            return self.chain(&[("**", Arithmetic::Power)], Self::signed);
        }
        let base = self.fallback()?;
        if !self.input.eat("^") {
            return Ok(base);
        }
        Ok(Expr::Chain(Box::new(base), vec![(Arithmetic::Power, self.nested(Self::power)?)]))
    }

    fn fallback(&mut self) -> Parsed {
        let first = self.signed()?;
        if !self.input.eat("??") {
            return Ok(first);
        }
        Ok(Expr::Fallback(Box::new(first), Box::new(self.nested(Self::fallback)?)))
    }

    fn signed(&mut self) -> Parsed {
        if let Some(number) = self.input.number() {
            Ok(Expr::Constant(number))
        } else if self.input.eat("-") {
            Ok(Expr::Negative(Box::new(self.nested(Self::signed)?)))
        } else {
            let depth = self.depth;
            // GoRules fails on a key straight after the braces of an object.
            let is_closed = !self.is_feel() && self.input.sees("{");
            let read = self.primary().and_then(|first| if is_closed { Ok(first) } else { self.suffixes(first) });
            self.depth = depth;
            read
        }
    }

    fn suffixes(&mut self, mut read: Expr) -> Parsed {
        loop {
            let mut after = self.input;
            // A range may also end with this bracket.
            let is_index = after.eat("[")
                && !after.ahead().is_empty()
                && ![",", ")", "and", "or", "then"].iter().any(|end| after.sees(end));
            if is_index {
                self.input = after;
                read = Expr::Index(Box::new(read), Box::new(self.whole()?));
                self.input.expect("]")?;
            } else if !self.input.sees("..") && self.input.eat(".") {
                let key = self.name()?;
                read = match self.input.eat("(") {
                    true => Expr::Call(format!(".{key}"), [vec![read], self.until(")", Self::whole)?].concat()),
                    false => key.split('.').fold(read, |outer, key| Expr::Member(Box::new(outer), key.into())),
                };
            } else {
                return Ok(read);
            }
            self.descend()?;
        }
    }

    fn primary(&mut self) -> Parsed {
        let words = [("null", None), ("true", Some(true)), ("false", Some(false))];
        if let Some(word) = self.input.eat_one(&words) {
            Ok(Expr::Constant(word.into()))
        } else if let Some(text) = self.input.string() {
            Ok(Expr::Constant(text.into()))
        } else if self.input.eat("(") {
            match self.whole()? {
                low if self.input.sees("..") => self.range(Op::MoreThan, low),
                inside => self.input.expect(")").map(|()| inside),
            }
        } else if self.input.eat("[") {
            self.list()
        } else if self.input.eat("]") {
            let low = self.whole()?;
            self.range(Op::MoreThan, low)
        } else if self.input.eat("{") {
            Ok(Expr::Object(self.until("}", Self::entry)?, None))
        } else if self.is_feel() {
            self.feel_primary()
        } else if self.input.eat("`") {
            self.template()
        } else {
            self.named()
        }
    }

    fn list(&mut self) -> Parsed {
        if self.input.eat("]") {
            return Ok(Expr::List(Vec::new()));
        }
        let mut entries = vec![self.whole()?];
        if self.input.sees("..") {
            return self.range(Op::AtLeast, entries.remove(0));
        }
        while self.input.eat(",") {
            entries.push(self.whole()?);
        }
        self.input.expect("]").map(|()| Expr::List(entries))
    }

    fn range(&mut self, above: Op, low: Expr) -> Parsed {
        self.input.expect("..")?;
        let high = self.nested(Self::sum)?;
        let below = self.input.eat_one(&[("]", Op::AtMost), (")", Op::LessThan), ("[", Op::LessThan)]);
        Ok(Expr::Range(Box::new([(above, low), (below.ok_or_else(|| self.input.unexpected())?, high)])))
    }

    fn entry(&mut self) -> Parsed<(String, Expr)> {
        let key = self.input.string().map_or_else(|| self.name(), Ok)?;
        self.input.expect(":")?;
        Ok((key, self.whole()?))
    }

    fn template(&mut self) -> Parsed {
        let mut pieces = Vec::new();
        loop {
            let rest = self.input.rest;
            let end = rest.match_indices(['`', '$']).find(|(at, sign)| *sign == "`" || rest[*at..].starts_with("${"));
            let (text, rest) = rest.split_at(end.ok_or_else(|| msg!("expression-ends-early"))?.0);
            pieces.push(Expr::Constant(text.into()));
            self.input.rest = rest;
            if self.input.eat("`") {
                let first = Box::new(pieces.remove(0));
                return Ok(Expr::Chain(first, pieces.into_iter().map(|piece| (Arithmetic::Add, piece)).collect()));
            }
            self.input.expect("${")?;
            pieces.push(Expr::Call("string".into(), vec![self.whole()?]));
            self.input.expect("}")?;
        }
    }

    fn feel_primary(&mut self) -> Parsed {
        let loops = [("some", ("some", "satisfies")), ("every", ("all", "satisfies")), ("for", ("map", "return"))];
        if self.input.eat("if") {
            let condition = self.whole()?;
            let then = self.input.expect("then").and_then(|()| self.whole())?;
            let otherwise = self.input.expect("else").and_then(|()| self.whole())?;
            Ok(Expr::If(Box::new([condition, then, otherwise])))
        } else if let Some((function, keyword)) = self.input.eat_one(&loops) {
            self.nested(|parser| parser.feel_loop(function, keyword))
        } else if self.input.eat_all(&["function", "("]) {
            let names = self.until(")", Self::name)?;
            Ok(Function::of(names, self.whole()?))
        } else if self.input.eat("@") {
            let text = self.input.string().ok_or_else(|| self.input.unexpected())?;
            let function = match text.trim_start_matches('-').starts_with('P') {
                true => "duration",
                false if text.contains('T') => "date and time",
                false => "date",
            };
            Ok(Expr::Call(function.into(), vec![Expr::Constant(text.into())]))
        } else {
            self.named()
        }
    }

    fn feel_loop(&mut self, function: &str, keyword: &str) -> Parsed {
        let name = self.name()?;
        let list = self.input.expect("in").and_then(|()| self.whole())?;
        let (outer, body) = match self.input.eat(",") {
            true if function == "map" => ("flatMap", self.nested(|parser| parser.feel_loop(function, keyword))?),
            true => (function, self.nested(|parser| parser.feel_loop(function, keyword))?),
            false => (function, self.input.expect(keyword).and_then(|()| self.whole())?),
        };
        Ok(Expr::Call(outer.into(), vec![list, Function::of([name], body)]))
    }

    fn named(&mut self) -> Parsed {
        let name = self.name()?;
        self.subjects += usize::from(name == "?");
        if !self.input.eat("(") {
            return Ok(Expr::Name(name));
        }
        let mut after = self.input;
        if self.is_feel() && after.name(self.names).is_some() && after.sees(":") {
            return Ok(Expr::Invoke(name, self.until(")", Self::entry)?));
        }
        if self.is_feel() || !CLOSURES.contains(&name.as_str()) {
            let mut arguments = self.until(")", Self::whole)?;
            let is_not = name == "not" && arguments.len() == 1;
            return Ok(if is_not { Expr::Not(Box::new(arguments.remove(0))) } else { Expr::Call(name, arguments) });
        }
        let list = self.whole()?;
        let alias = if self.input.eat("as") { Some(self.name()?) } else { None };
        self.input.expect(",")?;
        let body = match self.in_zen_cell {
            true => self.nested(|parser| parser.left_to_right(&["or"], Self::comparison))?,
            false => self.whole()?,
        };
        self.input.expect(")")?;
        Ok(Expr::Call(name, vec![list, Function::of([ITEM.into()].into_iter().chain(alias), body)]))
    }
}

fn group(parts: Vec<Expr>, join: fn(Vec<Expr>) -> Expr) -> Expr {
    <[_; 1]>::try_from(parts).map_or_else(join, |[alone]| alone)
}

/// Whether GoRules takes a cell as true or false by itself, and does not compare it with the column's value.
fn is_condition(cell: &Expr) -> bool {
    let functions = ["contains", "startsWith", "endsWith", "matches", "isNumeric", "all", "some", "none", "one"];
    match cell {
        Expr::Compare(..) | Expr::In(..) | Expr::Fallback(..) => true,
        Expr::Not(inside) => is_condition(inside),
        Expr::If(parts) => parts[1..].iter().all(is_condition),
        Expr::Call(name, _) => functions.contains(&name.as_str()) || name.starts_with(".is"),
        _ => false,
    }
}
