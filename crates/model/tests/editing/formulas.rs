//! Formulas as text.

use canvas_model::formula::{self, Parsed};
use canvas_model::{
    Condition, Field, FieldType, Function, Lists, Op, Operand, Rounding, Take, Term, Test, TimeUnit, Vocabulary,
};
use fastrand::Rng;
use serde_json::{Value, json};

fn fields() -> Vec<Field> {
    let fields = json!([
        {"path": "debt", "label": "Debt", "type": "number"},
        {"path": "income", "label": "Monthly income", "type": "number"},
        {"path": "dti", "label": "Debt-to-income", "type": "number"},
        {"path": "sum", "label": "Amount", "type": "number"},
        {"path": "amount", "label": "Refund", "type": "number"},
        {"path": "city", "label": "City", "type": "text"},
        {"path": "e", "label": "金额（元）", "type": "number"},
        {"path": "new", "label": "Is new", "type": "boolean"},
        {"path": "opened", "label": "Opened", "type": "date"},
        {"path": "home.city", "label": "City", "type": "text"},
        {"path": "work.city", "label": "City", "type": "text"},
        {"path": "odd", "label": "a[0]】\"", "type": "text"},
        {"path": "basket", "label": "Basket", "type": "items", "fields": [{"path": "price", "label": "Price", "type": "number"}]},
    ]);
    serde_json::from_value(fields).unwrap()
}

/// The text as it is written back.
#[track_caller]
fn tidied(text: &str) -> String {
    let Parsed { term, inline } = formula::read(text, &fields()).unwrap_or_else(|error| panic!("{text}: {error}"));
    formula::write(&term, &[fields(), inline].concat())
}

#[test]
fn reads_what_people_type_in_a_spreadsheet() {
    for (typed, meant) in [
        ("=debt/monthly income", "[Debt] ÷ [Monthly income]"),
        ("Debt-to-income-Debt", "[Debt-to-income] - [Debt]"),
        ("＝ＲＯＵＮＤ（金额（元）×４３％，２）", "ROUND([金额（元）] × 0.43, 2)"),
        ("【Debt】÷ 1,200.50", "[Debt] ÷ 1200.5"),
        ("1 + 2 * 3 ^ -2 - (4 - 5)", "1 + 2 × 3 ^ (-2) - (4 - 5)"),
        ("-Debt * Amount%", "-[Debt] × ([Amount] ÷ 100)"),
        ("if(Debt>5,100,200)", "IF([Debt] > 5, 100, 200)"),
        ("IF(5 <= Debt and not(Is new); .5; 0)", "IF(AND([Debt] >= 5, NOT([Is new])), 0.5, 0)"),
        ("IF(Debt * 2 > Amount + 1, “a”, 'b') & \"c\"", "IF([Debt] × 2 > [Amount] + 1, \"a\", \"b\") & \"c\""),
        ("amount + refund & [@city]", "[Amount] + [Refund] & [@city]"),
        ("Amount(Amount)", "AMOUNT([Amount])"),
        ("SUM(Basket, Price * 2, Price > 1)", "TOTAL([Basket], [Price] × 2, [Price] > 1)"),
        ("IF(ANY(Basket, Price > 1), 1, 0)", "IF(ANY([Basket], [Price] > 1), 1, 0)"),
        ("AGE(Opened) >= 18", "YEARS_SINCE([Opened]) >= 18"),
        ("FLOOR(Debt, 0.01) + CEILING(Debt, 5)", "FLOOR([Debt], 0.01) + CEILING([Debt] ÷ 5) × 5"),
        ("rounddown(Debt, 1)", "ROUNDDOWN([Debt], 1)"),
        ("DURING(NOW(), \"Mon-Fri 09:00-17:00 UTC\")", "DURING([Time], \"Mon–Fri 09:00–17:00 UTC\")"),
        ("home.city & [odd]", "[home.city] & [a[0]]】】\"]"),
    ] {
        assert_eq!(tidied(typed), meant);
        assert_eq!(tidied(meant), meant);
    }
}

#[test]
fn a_fault_has_its_place_and_its_cause() {
    let vocabulary = Vocabulary::new(&fields(), &Lists::new(), &mut Vec::new());
    for (text, place, cause) in [
        ("Debt / Incme", "Incme", "no field called"),
        ("Debt /", "", "is missing here"),
        ("Debt 2", "2", "A sign"),
        ("(Debt + 1", "", "closing )"),
        ("Debt + 1)", ")", "closes nothing"),
        ("City", "City", "Several fields"),
        ("MIN(Debt, 1,500)", "1,500", "1500 for one"),
        ("IF(Debt > 1,000, 1)", "1,000", "1000 for one"),
        ("-2^2", "-2", "minus or the power"),
        ("1 < Debt < 5", "<", "two values at a time"),
        ("1 + IF(Debt > 1, 2)", "IF(Debt > 1, 2)", "IF(condition,"),
        ("IF(Debt, 1, 2)", "Debt", "A condition is needed"),
        ("ROUND(Debt, 1.5)", "1.5", "whole number"),
        ("VLOOKUP(Debt)", "VLOOKUP", "no function"),
        ("COUNT(Basket, Price * 2 > 5)", "Price * 2", "not a calculation"),
        ("1 + (Debt * \"a\")", "(Debt * \"a\")", ""),
    ] {
        let error = formula::check(text, &fields(), &vocabulary).unwrap_or_else(|| panic!("{text} was accepted"));
        assert_eq!(&text[error.span.clone()], place, "{text}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn depth_is_bounded() {
    for (before, after) in [("(", ")"), ("-", ""), ("ABS(", ")"), ("{", "}"), ("1 - ", "")] {
        let text = format!("{}1{}", before.repeat(2_000), after.repeat(2_000));
        assert!(formula::read(&text, &fields()).unwrap_err().to_string().contains("inside each other"), "{before}");
    }
    let doubling = format!("{}1{}", "ROUNDUP(".repeat(40), ")".repeat(40));
    assert!(formula::read(&doubling, &fields()).is_err());
    let circle = Field { formula: Some(Term::Length("#a".into())), ..Field::new("#a", FieldType::Number) };
    assert!(formula::write(&Term::Length("#a".into()), &[circle]).contains("[#a]"));
}

#[test]
fn completion_offers_fields_and_functions() {
    let completed = |before: &str, after: &str| {
        let mut text = format!("{before}{after}");
        let first = formula::completions(&text, before.len(), &fields()).into_iter().next()?;
        text.replace_range(first.span, &first.text);
        Some(text)
    };
    assert_eq!(completed("1 + monthly in", "").unwrap(), "1 + [Monthly income]");
    assert_eq!(completed("2 * inco", " + 1").unwrap(), "2 * [Monthly income] + 1");
    assert_eq!(completed("[Mon", "day] + 1").unwrap(), "[Monthly income] + 1");
    assert_eq!(completed("金", "").unwrap(), "[金额（元）]");
    assert_eq!(completed("rou", "").unwrap(), "ROUND(");
    for finished in ["[Debt]", "1 + ", "12", "\"de"] {
        assert_eq!(completed(finished, ""), None, "{finished}");
    }
}

struct Terms {
    rng: Rng,
    paths: Vec<String>,
}

impl Terms {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    fn path(&mut self) -> String {
        self.paths[self.rng.usize(..self.paths.len())].clone()
    }

    fn scalar(&mut self) -> Value {
        let texts = json!(["", "a \"b\" \\ [c]\n", "“引号”", "TRUE"]);
        let all = json!([0, 1, -3, 100, 1500, 0.01, -2.5, 1e-7, true, false, texts[0], texts[1], texts[2], texts[3]]);
        self.pick(all.as_array().unwrap())
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.bool().then(|| make(self))
    }

    fn condition(&mut self, depth: u8) -> Condition {
        let members = |this: &mut Self| (0..this.rng.u8(..3)).map(|_| this.condition(depth - 1)).collect();
        match self.rng.u8(if depth == 0 { 3..8 } else { 0..8 }) {
            0 => Condition::All(members(self)),
            1 => Condition::Any(members(self)),
            2 => Condition::Not(Box::new(self.condition(depth - 1))),
            3 => self.pick(&[Condition::Blank, Condition::test("new", Op::Is, true)]),
            _ => {
                let op = self.pick(&Op::ALL);
                let hours = json!({"days": ["mon"], "from": "09:00", "to": "17:00", "zone": "UTC"});
                let operand = match (op, self.rng.u8(..5)) {
                    _ if op.is_presence() => None,
                    (_, 0) => None,
                    (_, 1) => Some(Operand::Other(self.path())),
                    (_, 2) => Some(Operand::List("a list".into())),
                    (Op::During, _) => Some(Operand::Value(
                        self.pick(&[hours, json!({"from": "01:00", "to": "02:00", "zone": "UTC"})]),
                    )),
                    (Op::Between, _) => Some(Operand::Value(json!([self.scalar(), self.scalar()]))),
                    _ if op.takes_many() => {
                        Some(Operand::Value((0..self.rng.u8(..4)).map(|_| self.scalar()).collect()))
                    }
                    _ => Some(Operand::Value(self.scalar())),
                };
                Condition::Test(Test { field: self.path(), op, operand })
            }
        }
    }

    fn term(&mut self, depth: u8) -> Term {
        let inner = |this: &mut Self| Box::new(this.term(depth - 1));
        let when = |this: &mut Self| Box::new(this.condition(2));
        match self.rng.u8(if depth == 0 { 0..6 } else { 0..20 }) {
            0 | 1 => Term::Constant(self.scalar()),
            2 => Term::Field(self.path()),
            3 => Term::Elapsed { unit: self.pick(&TimeUnit::ALL), from: self.path(), to: self.maybe(Self::path) },
            4 => {
                let path = self.path();
                self.pick(&[Term::Length(path.clone()), Term::Optional(path.clone()), Term::Copy(path), Term::Blank])
            }
            5 => Term::Constant(self.pick(&[Value::Null, json!([]), json!({}), json!({"a": [-1, {"b": "c"}]})])),
            6 => Term::Round { mode: self.pick(&Rounding::ALL), of: inner(self), decimals: self.rng.i8(-12..=12) },
            7 => Term::If { when: when(self), then: inner(self), otherwise: inner(self) },
            8 => Term::If {
                when: when(self),
                then: Box::new(Term::constant(true)),
                otherwise: Box::new(Term::constant(false)),
            },
            9 => {
                let take = self.pick(&Take::ALL);
                Term::Over {
                    items: "basket".into(),
                    take,
                    of: take.needs_value().then(|| inner(self)),
                    filter: self.maybe(when),
                }
            }
            10 => Term::Object((0..self.rng.u8(..3)).map(|key| (format!("key {key}"), *inner(self))).collect()),
            11 => Term::When { when: when(self), give: inner(self), otherwise: self.maybe(inner) },
            12 => Term::Each {
                items: "basket".into(),
                filter: self.maybe(when),
                give: inner(self),
                keep: self.rng.bool(),
            },
            13 => Term::Call(self.pick(&Function::ALL), (0..self.rng.u8(..4)).map(|_| *inner(self)).collect()),
            _ => {
                use Function::{Add, Divide, Join, Multiply, Power, Subtract};
                let function = self.pick(&[Add, Subtract, Subtract, Multiply, Divide, Power, Join]);
                Term::Call(function, (0..self.pick(&[2, 2, 3])).map(|_| *inner(self)).collect())
            }
        }
    }
}

#[test]
fn every_term_is_read_back_from_its_text() {
    let fields = fields();
    let paths = Field::flattened(&fields).into_iter().filter(|field| field.kind != FieldType::Items);
    let paths = Vec::from_iter(paths.map(|field| field.path).chain(["now".into()]));
    for seed in 0..std::env::var("SEEDS").map_or(500, |seeds| seeds.parse().unwrap()) {
        let mut terms = Terms { rng: Rng::with_seed(seed), paths: paths.clone() };
        let term = terms.term(4);
        let text = formula::write(&term, &fields);
        assert_eq!(formula::read(&text, &fields), Ok(Parsed { term, inline: Vec::new() }), "seed {seed}: {text}");

        // Half of it is drawn, completed and refused without a panic, and loses no character.
        let half = String::from_iter(text.chars().take(terms.rng.usize(..=text.chars().count())));
        assert_eq!(String::from_iter(formula::pieces(&half, &fields).into_iter().map(|piece| piece.text)), half);
        formula::completions(&text, half.len(), &fields);
        assert!(formula::read(&half, &fields).err().is_none_or(|error| half.get(error.span).is_some()));
    }
}
