//! A field as someone fills it in on a form.

use messages::{Message, msg};
use serde_json::Value;

use super::typed;
use crate::meaning::{CompiledField, Field, FieldType, NumberFormat, Reading, json};
use crate::sentence;

/// The kinds of [`NumberFormat`], and none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShownAs {
    Number,
    Percent,
    Money,
    Unit,
}

/// The boxes of the form. Those that the type does not have keep their text, and do not count.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldEntry {
    pub label: String,
    pub path: String,
    pub kind: FieldType,
    /// A choice's values or the suggestions, one on each line.
    pub offered: String,
    pub ignore_case: bool,
    pub min: String,
    pub max: String,
    /// Change it with [`Self::show_as`].
    pub shown_as: ShownAs,
    /// The currency, or the unit.
    pub unit: String,
    /// The fields of each item.
    pub fields: Vec<FieldEntry>,
    /// A list has one item on each line.
    pub if_missing: Option<String>,
    /// Lines cannot show every text, so a box that was left alone gives back what it was filled from.
    start: Field,
}

impl Default for FieldEntry {
    fn default() -> Self {
        Self::from(&Field::new("", FieldType::Text))
    }
}

impl From<&Field> for FieldEntry {
    fn from(field: &Field) -> Self {
        let bound = |bound: &Option<serde_json::Number>| Some(box_text(&bound.clone()?.into(), field));
        let (shown_as, unit) = match &field.show {
            None => (ShownAs::Number, ""),
            Some(NumberFormat::Percent) => (ShownAs::Percent, ""),
            Some(NumberFormat::Money(currency)) => (ShownAs::Money, currency.as_str()),
            Some(NumberFormat::Unit(unit)) => (ShownAs::Unit, unit.as_str()),
        };
        Self {
            label: field.label.clone().unwrap_or_default(),
            path: field.path.clone(),
            kind: field.kind,
            offered: texts_in_box(field.offered()),
            ignore_case: field.ignore_case,
            min: bound(&field.min).unwrap_or_default(),
            max: bound(&field.max).unwrap_or_default(),
            shown_as,
            unit: unit.into(),
            fields: field.fields.iter().map(Self::from).collect(),
            if_missing: field.if_missing.as_ref().map(|value| match value {
                Value::Array(items) => typed::values_text(items),
                value => box_text(value, field),
            }),
            start: field.clone(),
        }
    }
}

impl FieldEntry {
    pub fn is_calculated(&self) -> bool {
        self.start.is_calculated()
    }

    /// Writes the numbers in its boxes anew, so that a highest value of 1 becomes 100% and not 1%.
    pub fn show_as(&mut self, shown_as: ShownAs) {
        let before = self.number_reader();
        self.shown_as = shown_as;
        let after = self.number_reader();
        for text in [&mut self.min, &mut self.max].into_iter().chain(&mut self.if_missing) {
            if let Ok(value) = typed::field_value(text, &before) {
                *text = box_text(&value, &after);
            }
        }
    }

    fn format(&self) -> Option<NumberFormat> {
        match self.shown_as {
            ShownAs::Number => None,
            ShownAs::Percent => Some(NumberFormat::Percent),
            ShownAs::Money => Some(NumberFormat::Money(self.unit.trim().into())),
            ShownAs::Unit => Some(NumberFormat::Unit(self.unit.trim().into())),
        }
    }

    /// A field that reads the numbers in the boxes.
    fn number_reader(&self) -> Field {
        Field { show: self.format(), ..Field::new("", FieldType::Number) }
    }

    fn item_fields(&self) -> Result<Vec<Field>, Message> {
        let mut fields = Vec::<Field>::new();
        for entry in &self.fields {
            let label = if entry.label.trim().is_empty() { &entry.path } else { &entry.label };
            let field = entry.read(true).map_err(|cause| msg!("form-in-item-field", label = label, cause = cause))?;
            let clashes = |other: &Field| {
                other.path == field.path || other.runs_through(&field.path) || field.runs_through(&other.path)
            };
            if fields.iter().any(clashes) {
                return Err(msg!("form-item-path-repeated", path = &field.path));
            }
            fields.push(field);
        }
        Ok(fields)
    }

    /// The field, or what to mend.
    pub fn field(&self) -> Result<Field, Message> {
        self.read(false)
    }

    fn read(&self, is_in_item: bool) -> Result<Field, Message> {
        let shown = Self::from(&self.start);
        let mut field = Field::new(if self.path == shown.path { &self.path } else { self.path.trim() }, self.kind);
        if field.path.is_empty() {
            return Err(msg!("form-no-path"));
        }
        let Field { formula, table, take, order, at_most, .. } = self.start.clone();
        field = Field { formula, table, take, order, at_most, ..field };
        field.label = Some(self.label.trim().to_owned()).filter(|label| !label.is_empty());

        let offered = |name| match self.offered == shown.offered {
            true => Ok(self.start.offered().to_vec()),
            false => texts(name, &self.offered),
        };
        match self.kind {
            FieldType::Choice => {
                let values = Some(offered(msg!("property-values"))?).filter(|values| !values.is_empty());
                field.values = Some(values.ok_or_else(|| msg!("form-no-values"))?);
                field.ignore_case = self.ignore_case;
            }
            FieldType::Text | FieldType::List => {
                field.suggestions = offered(msg!("property-suggestions"))?;
                field.ignore_case = self.ignore_case;
            }
            FieldType::Integer | FieldType::Number => {
                if self.shown_as == ShownAs::Unit && self.unit.trim().is_empty() {
                    return Err(msg!("form-no-unit"));
                }
                field.show = self.format();
                field.min = bound(msg!("form-lowest"), &self.min, &self.number_reader())?;
                field.max = bound(msg!("form-highest"), &self.max, &self.number_reader())?;
                if field.min.as_ref().zip(field.max.as_ref()).is_some_and(|(min, max)| min.as_f64() > max.as_f64()) {
                    return Err(msg!("form-crossed-bounds"));
                }
            }
            FieldType::Items => field.fields = self.item_fields()?,
            FieldType::Boolean | FieldType::Date | FieldType::Datetime => {}
        }

        // The names that are reserved at the top of a request are free inside an item.
        let path = if is_in_item { format!("item.{}", field.path) } else { field.path.clone() };
        let compiled = CompiledField::new(&Field { path, ..field.clone() }).map_err(sentence::full)?;
        if let Some(text) = &self.if_missing {
            let name = || msg!("form-when-missing");
            let value = match &self.start.if_missing {
                Some(value) if self.if_missing == shown.if_missing && self.kind == shown.kind => value.clone(),
                _ if self.kind == FieldType::Items => Value::Array(Vec::new()),
                _ if self.kind == FieldType::List => texts(name(), text)?.into(),
                _ => typed::field_value(text, &field).map_err(|cause| in_box(name(), cause))?,
            };
            if compiled.read_value(&value) == Reading::Unreadable {
                return Err(in_box(name(), msg!("form-value-not-allowed", text = text.trim())));
            }
            field.if_missing = Some(value);
        }
        Ok(field)
    }
}

/// The different texts in the box called `name`, which has them on lines or between commas.
pub fn texts(name: Message, text: &str) -> Result<Vec<String>, Message> {
    let values = typed::values(text, FieldType::Text).map_err(|error| in_box(name, error.message()))?;
    Ok(values.iter().map(typed::text).collect())
}

/// What to put in a box so that [`texts`] reads it back.
pub fn texts_in_box(texts: &[String]) -> String {
    typed::values_text(&Vec::from_iter(texts.iter().map(|text| Value::from(text.as_str()))))
}

/// A currency or a unit has a box of its own, and may be changed there, so the other boxes leave it out.
fn box_text(value: &Value, field: &Field) -> String {
    if field.show == Some(NumberFormat::Percent) { typed::field_text(value, field) } else { typed::text(value) }
}

fn bound(name: Message, text: &str, reader: &Field) -> Result<Option<serde_json::Number>, Message> {
    let given = Some(text).filter(|text| !text.trim().is_empty());
    let read = |text| match reader.show {
        Some(_) => typed::field_value(text, reader),
        None => typed::number(text).map(json::number),
    };
    Ok(given.map(read).transpose().map_err(|cause| in_box(name, cause))?.and_then(|value| value.as_number().cloned()))
}

fn in_box(name: Message, cause: Message) -> Message {
    sentence::full(sentence::labelled(name, cause))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn entry(kind: FieldType) -> FieldEntry {
        FieldEntry { path: " user.x ".into(), kind, ..FieldEntry::default() }
    }

    #[test]
    fn an_untouched_form_gives_its_field_back() {
        let fields = json!([
            {"path": "a b ", "type": "choice", "values": [" padded ", "", "two\nlines"], "if_missing": " padded "},
            {"path": "n", "label": "Amount", "type": "number", "min": -0.5, "max": 1200000, "if_missing": 1000},
            {"path": "tags", "type": "list", "suggestions": ["a, b"], "ignore_case": true, "if_missing": []},
            {"path": "new", "type": "boolean", "if_missing": false},
            {"path": "share", "type": "number", "show": "percent", "min": 0.007, "max": 12.5, "if_missing": 0.07},
            {"path": "twice", "type": "number", "show": {"money": "$"}, "min": 5, "formula": {"add": [1, 1]}},
            {"path": "lines", "type": "items", "fields": [
                {"path": "now", "type": "date"},
                {"path": "parts", "type": "items", "fields": [{"path": "n", "type": "text"}]},
            ]},
        ]);
        for field in serde_json::from_value::<Vec<Field>>(fields).unwrap() {
            assert_eq!(FieldEntry::from(&field).field(), Ok(field));
        }
    }

    #[test]
    fn only_the_boxes_of_the_chosen_type_count() {
        let filled = |kind| FieldEntry { offered: "a\r\n\n b \na".into(), min: "1,000".into(), ..entry(kind) };
        let written = |kind| serde_json::to_value(filled(kind).field().unwrap()).unwrap();
        assert_eq!(written(FieldType::Choice), json!({"path": "user.x", "type": "choice", "values": ["a", "b"]}));
        assert_eq!(written(FieldType::Integer), json!({"path": "user.x", "type": "integer", "min": 1000}));
        assert_eq!(written(FieldType::Date), json!({"path": "user.x", "type": "date"}));
    }

    #[test]
    fn showing_a_number_as_a_percentage_keeps_its_bounds() {
        let mut entry = FieldEntry { min: "0.05".into(), max: "1".into(), ..entry(FieldType::Number) };
        entry.show_as(ShownAs::Percent);
        assert_eq!([&entry.min, &entry.max], ["5%", "100%"]);
        let field = entry.field().unwrap();
        assert_eq!(json!([field.min, field.max]), json!([0.05, 1]));
    }

    #[test]
    fn commas_separate_a_choices_values() {
        let field = FieldEntry { offered: "gold, silver、bronze".into(), ..entry(FieldType::Choice) }.field();
        assert_eq!(field.unwrap().offered(), ["gold", "silver", "bronze"]);
    }

    #[test]
    fn each_mistake_names_its_box() {
        let number = || entry(FieldType::Number);
        let cases = [
            (FieldEntry::default(), "Give the path"),
            (FieldEntry { path: "now.hour".into(), ..number() }, "No field may lie under `now`"),
            (entry(FieldType::Choice), "A choice needs"),
            (FieldEntry { fields: vec![entry(FieldType::Choice)], ..entry(FieldType::Items) }, "In the item's field"),
            (FieldEntry { fields: vec![number(), number()], ..entry(FieldType::Items) }, "Two of the item's fields"),
            (FieldEntry { max: "1,5".into(), ..number() }, "Highest value: “1,5” is not a number"),
            (FieldEntry { min: "5".into(), max: "1".into(), ..number() }, "The lowest value is above"),
            (FieldEntry { min: "5".into(), if_missing: Some("1".into()), ..number() }, "Value when missing: “1”"),
        ];
        for (entry, start) in cases {
            let error = entry.field().unwrap_err().text();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
