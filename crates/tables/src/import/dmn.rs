//! A DMN file, of any version, and a decision table in it that is plain enough to be rules as it stands.

use messages::{Message, msg};
use model::{Field, FieldType, Test};
use roxmltree::Node;
use serde_json::Value;

use super::syntax::{HitPolicy, Language};
use super::table::{Column, Table, check_hit_policy, check_shape};
use super::{Role, expression};
use crate::FileOptions;
use crate::error::at;
use crate::limits::Limit;
use crate::sheet::Line;

const HIT_POLICIES: [(&str, HitPolicy); 7] = [
    ("UNIQUE", HitPolicy::Unique),
    ("FIRST", HitPolicy::First),
    ("ANY", HitPolicy::Any),
    ("PRIORITY", HitPolicy::Priority),
    ("COLLECT", HitPolicy::Collect),
    ("RULE ORDER", HitPolicy::RuleOrder),
    ("OUTPUT ORDER", HitPolicy::OutputOrder),
];

/// The `definitions` element.
#[derive(Clone, Copy)]
pub struct Model<'a>(pub Node<'a, 'a>);

/// What a `typeRef` comes to.
#[derive(Default)]
pub struct Type<'a> {
    /// The built-in type at the end of the references, if any.
    pub base: &'a str,
    pub is_collection: bool,
    pub allowed: Vec<Node<'a, 'a>>,
    /// The definition that has its components.
    pub structure: Option<Node<'a, 'a>>,
}

impl<'a> Model<'a> {
    /// The decisions that are tables.
    pub fn tables(self) -> Vec<Node<'a, 'a>> {
        children(self.0, "decision").filter(|decision| child(*decision, "decisionTable").is_some()).collect()
    }

    /// The table of `decision`, if it gives one result. Other decisions that it reads are values of the request.
    pub fn plain_table(self, decision: Node<'a, 'a>, options: &FileOptions) -> Option<Result<Table, Message>> {
        let source = child(decision, "decisionTable")?;
        let hit_policy = hit_policy(source).ok().filter(|hit_policy| hit_policy.gives_one())?;
        let table = self.table(decision, source, hit_policy, options);
        Some(table.map_err(|cause| at(msg!("place-decision", name = name(decision)), cause)))
    }

    fn table(
        self,
        decision: Node<'a, 'a>,
        source: Node<'a, 'a>,
        hit_policy: HitPolicy,
        options: &FileOptions,
    ) -> Result<Table, Message> {
        check_language(source)?;
        source.descendants().filter(|it| it.has_attribute("expressionLanguage")).try_for_each(check_language)?;
        let number_of = |tag| children(source, tag).count();
        check_shape(number_of("input") + number_of("output"), number_of("rule"))?;
        let mut table = Table::of_code(Language::Feel);
        table.name = Some(name(decision).to_owned()).filter(|name| !name.is_empty());
        table.hit_policy = Some(hit_policy);
        table.description = child(decision, "description").map(content).filter(|text| !text.is_empty());
        table.variables = children(self.0, "inputData").map(|input| name(input).to_owned()).collect();
        let inputs = number_of("input");
        let outputs = children(source, "output").collect::<Vec<_>>();
        let mut allowed_bytes = 0;
        for (index, heading) in children(source, "input").chain(outputs.iter().copied()).enumerate() {
            let column = match index < inputs {
                true => self.input(heading, index, &table.variables)?,
                false => self.output(heading, index, decision, outputs.len() == 1)?,
            };
            // Every column of a type gets a copy of that type's values.
            allowed_bytes += column.allowed.iter().map(String::len).sum::<usize>();
            Limit::AllowedValueBytes.check(allowed_bytes)?;
            table.add_column(column);
        }

        for (rule, number) in children(source, "rule").zip(1_usize..) {
            let cells = entries(rule, number, inputs, outputs.len())?.into_iter().map(text);
            table.rules.push(Line::new(number, cells.chain([remarks(rule)])));
        }
        let defaults = outputs.iter().map(|output| child(*output, "defaultOutputEntry").map(text).unwrap_or_default());
        let defaults = Line::new(0, vec![String::new(); inputs].into_iter().chain(defaults));
        table.otherwise = Some(defaults).filter(|line| !line.cells.is_empty());

        table.edit(options).map_err(|error| error.message())?;
        if hit_policy == HitPolicy::Priority {
            sort_by_priority(&mut table)?;
        }
        table.add_descriptions();
        // Camunda calls a date with a time a date.
        for column in table.columns.iter_mut().filter(|column| column.kind == Some(FieldType::Date)) {
            if table.rules.iter().any(|line| line.text(column.index).contains("date and time")) {
                column.kind = Some(FieldType::Datetime);
            }
        }
        Ok(table)
    }

    fn input(self, input: Node<'a, 'a>, index: usize, variables: &[String]) -> Result<Column, Message> {
        let expression = child(input, "inputExpression");
        let path = expression.map(text).unwrap_or_default();
        let mut keys = path.split('.');
        let root = keys.next().unwrap_or_default();
        let rest = if variables.iter().any(|known| known == root) { &path[root.len()..] } else { &path };
        if path.is_empty() || !super::table::is_path(rest) {
            return Err(msg!("dmn-input-expression", number = index + 1, path = &path));
        }

        let variable = children(self.0, "inputData").find(|data| name(*data) == root);
        let variable = self.resolve(variable.and_then(|data| child(data, "variable")))?;
        let declared = keys.try_fold(variable, |outer, key| self.resolve(component(&outer, key)))?;
        let own = self.resolve(expression)?;
        let is_open = |base: &str| ["", "Any"].contains(&base);
        let kind = match if is_open(own.base) { declared.base } else { own.base } {
            _ if own.is_collection || declared.is_collection => {
                return Err(msg!("dmn-input-type", path = &path, other = "collection"));
            }
            base if is_open(base) => None,
            other => Some(field_type(other).ok_or_else(|| msg!("dmn-input-type", path = &path, other = other))?),
        };
        let allowed = child(input, "inputValues").into_iter().chain(own.allowed).chain(declared.allowed).map(text);
        let label = input.attribute("label").filter(|label| !label.is_empty()).map(String::from);
        Ok(Column { kind, label, allowed: allowed.collect(), ..Column::new(index, path, Role::Input) })
    }

    fn output(
        self,
        output: Node<'a, 'a>,
        index: usize,
        decision: Node<'a, 'a>,
        alone: bool,
    ) -> Result<Column, Message> {
        let heading = match name(output) {
            "" if alone => name(decision),
            "" => return Err(msg!("dmn-unnamed-output")),
            name => name,
        };
        let whole = self.resolve(child(decision, "variable"))?;
        let part = if alone && whole.structure.is_none() { whole } else { self.resolve(component(&whole, heading))? };
        let listed = child(output, "outputValues").into_iter();
        let allowed = listed.chain(self.resolve(Some(output))?.allowed).chain(part.allowed).map(text);
        Ok(Column {
            allowed: allowed.filter(|text| !text.is_empty()).collect(),
            ..Column::new(index, heading, Role::Output)
        })
    }

    pub fn resolve(self, mut typed: Option<Node<'a, 'a>>) -> Result<Type<'a>, Message> {
        const DEEPEST: usize = 32;
        let mut found = Type::default();
        for _ in 0..DEEPEST {
            let Some(node) = typed else { return Ok(found) };
            if node.attribute("isCollection") == Some("true") && std::mem::replace(&mut found.is_collection, true) {
                return Ok(Type { base: "collection", structure: None, ..found });
            }
            found.allowed.extend(["allowedValues", "typeConstraint"].iter().filter_map(|tag| child(node, tag)));
            found.structure = child(node, "itemComponent").map(|_| node);
            let reference = node.attribute("typeRef").or_else(|| child(node, "typeRef")?.text()).unwrap_or_default();
            found.base = reference.rsplit(':').next().unwrap_or_default().trim();
            typed = children(self.0, "itemDefinition").find(|definition| name(*definition) == found.base);
        }
        Err(msg!("dmn-circular-type", name = found.base))
    }
}

/// The earlier a rule's outputs stand among the allowed values, from left to right, the earlier the rule.
fn sort_by_priority(table: &mut Table) -> Result<(), Message> {
    let mut orders: Vec<(&Column, Vec<Value>)> = Vec::new();
    for column in table.with_role(Role::Output) {
        let Some(allowed) = column.allowed.first() else { continue };
        let read = |kind| table.read(allowed, &Field::new("", kind), &table.notation).ok();
        let listed = [FieldType::Text, FieldType::Number, FieldType::Boolean].into_iter().find_map(read);
        let listed = listed.ok_or_else(|| msg!("dmn-output-values", name = &column.heading))?;
        orders.push((column, listed.tests().into_iter().flat_map(Test::constants).cloned().collect()));
    }
    if orders.is_empty() {
        return Err(msg!("dmn-priority-order"));
    }
    let rank = |line: &Line, (column, order): &(&Column, Vec<Value>)| {
        let value = expression::constant(Language::Feel, line.text(column.index)).ok();
        let rank = order.iter().position(|listed| Some(listed) == value.as_ref());
        rank.ok_or_else(|| at(table.place(line, column), msg!("dmn-priority-rank")))
    };
    let ranks = table.rules.iter().map(|line| orders.iter().map(|order| rank(line, order)).collect());
    let ranks: Vec<Vec<_>> = ranks.collect::<Result<_, _>>()?;
    let mut ranked: Vec<_> = ranks.into_iter().zip(std::mem::take(&mut table.rules)).collect();
    ranked.sort_by(|(first, _), (second, _)| first.cmp(second));
    table.rules = ranked.into_iter().map(|(_, line)| line).collect();
    table.notes.push(msg!("note-sorted"));
    Ok(())
}

pub fn field_type(base: &str) -> Option<FieldType> {
    Some(match base {
        "string" => FieldType::Text,
        "number" | "double" | "decimal" | "float" => FieldType::Number,
        "integer" | "int" | "long" => FieldType::Integer,
        "boolean" => FieldType::Boolean,
        "date" => FieldType::Date,
        "dateTime" | "date and time" => FieldType::Datetime,
        _ => return None,
    })
}

pub fn hit_policy(table: Node) -> Result<HitPolicy, Message> {
    let written = table.attribute("hitPolicy").unwrap_or("UNIQUE");
    check_hit_policy(written, &HIT_POLICIES.map(|(name, _)| name))?;
    Ok(HIT_POLICIES.into_iter().find(|(name, _)| *name == written).map_or(HitPolicy::Unique, |(_, found)| found))
}

/// Refuses an expression that is not in FEEL, as those of Camunda may not be.
pub fn check_language(node: Node) -> Result<(), Message> {
    match node.ancestors().find_map(|it| it.attribute("expressionLanguage")) {
        Some(language) if !language.to_lowercase().contains("feel") => Err(msg!("dmn-language", language = language)),
        _ => Ok(()),
    }
}

/// The cells of the rule with this `number`.
pub fn entries<'a>(
    rule: Node<'a, 'a>,
    number: usize,
    inputs: usize,
    outputs: usize,
) -> Result<Vec<Node<'a, 'a>>, Message> {
    let [tests, results] = ["inputEntry", "outputEntry"].map(|tag| children(rule, tag).collect::<Vec<_>>());
    let is_whole = (tests.len(), results.len()) == (inputs, outputs);
    if is_whole { Ok([tests, results].concat()) } else { Err(msg!("dmn-entries", number = number)) }
}

pub fn remarks<'a>(rule: Node<'a, 'a>) -> String {
    let remarks =
        child(rule, "description").map(content).into_iter().chain(children(rule, "annotationEntry").map(text));
    remarks.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn children<'a>(node: Node<'a, 'a>, tag: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

pub fn child<'a>(node: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    children(node, tag).next()
}

fn component<'a>(outer: &Type<'a>, key: &str) -> Option<Node<'a, 'a>> {
    children(outer.structure?, "itemComponent").find(|component| name(*component) == key)
}

pub fn name<'a>(node: Node<'a, 'a>) -> &'a str {
    node.attribute("name").unwrap_or_default().trim()
}

/// The text of an element, which a comment may have cut in two.
fn content(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|piece| piece.text()).collect::<String>().trim().into()
}

/// The expression in an element's `text`.
pub fn text<'a>(node: Node<'a, 'a>) -> String {
    content(child(node, "text").unwrap_or(node))
}
