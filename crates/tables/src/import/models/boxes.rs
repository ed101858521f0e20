//! The decisions and knowledge models of a DMN file, with their boxed expressions read.

use std::cell::Cell;
use std::rc::Rc;

use messages::{Message, msg};
use model::{FieldType, Take};
use roxmltree::Node;

use super::builder::Built;
use super::order;
use crate::error::at;
use crate::import::dmn::{self, child, children, name, text};
use crate::import::syntax::{
    DecisionTable, Expr, Function, HitPolicy, Language, Names, OutputColumn, Parameter, Parser, TableRow,
};
use crate::import::table::check_shape;
use crate::limits::Limit;

const AGGREGATIONS: [(&str, Take); 4] =
    [("SUM", Take::Sum), ("COUNT", Take::Count), ("MIN", Take::Min), ("MAX", Take::Max)];
const NOT_LOGIC: [&str; 11] = [
    "description",
    "extensionElements",
    "variable",
    "question",
    "allowedAnswers",
    "formalParameter",
    "parameter",
    "supportedObjective",
    "impactedPerformanceIndicator",
    "decisionMaker",
    "decisionOwner",
];
/// Boxes inside boxes, and components inside types.
const LEVELS: usize = 16;

#[derive(Default)]
pub struct Diagram {
    pub inputs: Vec<(String, Type)>,
    /// Request values that only the headings of tables name, each with its path, label and type.
    pub headings: Vec<(String, Option<String>, Option<FieldType>)>,
    /// Each after those that it needs.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub name: String,
    pub id: Option<String>,
    pub place: Message,
    pub logic: Expr,
    /// A knowledge model has none.
    pub result: Option<Type>,
}

#[derive(Default)]
pub struct Type {
    pub base: String,
    pub allowed: Vec<Expr>,
    pub components: Vec<(String, Type)>,
    /// The type of the entries, if it is a collection.
    pub entries: Option<Box<Type>>,
}

struct Reader<'a> {
    model: dmn::Model<'a>,
    names: Names,
    components: Cell<usize>,
    /// A type's allowed values are read again for each use of the type.
    allowed_bytes: Cell<usize>,
}

impl Diagram {
    /// With `only`, the other decisions are values of the request.
    pub fn read<'a>(model: dmn::Model<'a>, only: Option<Node<'a, 'a>>) -> Built<Self> {
        let named = model.0.descendants().filter_map(|node| node.attribute("name"));
        let reader = Reader {
            model,
            names: named.map(|name| name.trim().into()).collect(),
            components: Cell::new(0),
            allowed_bytes: Cell::new(0),
        };
        let is_wanted = |node: &Node| only.is_none_or(|only| only == *node);
        let (decisions, others): (Vec<_>, Vec<_>) = children(model.0, "decision").partition(is_wanted);
        let mut nodes: Vec<_> = children(model.0, "businessKnowledgeModel").chain(decisions.iter().copied()).collect();
        let inputs: Vec<_> = children(model.0, "inputData").chain(others).collect();
        Limit::ModelParts.check(nodes.len().max(inputs.len()))?;
        if decisions.is_empty() {
            return Err(msg!("dmn-no-decision"));
        }

        let needs = Vec::from_iter(nodes.iter().map(|node| {
            let required = node.children().flat_map(|it| it.children()).filter_map(|it| it.attribute("href"));
            let id = |href: &'a str| href.rsplit('#').next();
            required
                .filter_map(|href| nodes.iter().position(|node| node.attribute("id") == id(href)))
                .collect::<Vec<_>>()
        }));
        let mut order = order::sorted(&needs).map_err(|index| at(place(nodes[index]), msg!("model-circle")))?;
        let mut is_used: Vec<_> = nodes.iter().map(|node| decisions.contains(node)).collect();
        for &index in order.iter().rev() {
            let is_needed = is_used[index];
            needs[index].iter().for_each(|&need| is_used[need] |= is_needed);
        }
        order.retain(|&index| is_used[index]);
        nodes = order.into_iter().map(|index| nodes[index]).collect();

        let mut diagram = Self::default();
        for input in inputs {
            let kind = reader.kind(child(input, "variable"), 0).map_err(|cause| at(place(input), cause))?;
            diagram.inputs.push((name(input).into(), kind));
        }
        for &node in &nodes {
            diagram.parts.push(reader.part(node).map_err(|cause| at(place(node), cause))?);
        }
        for heading in nodes.iter().flat_map(Node::descendants).filter(|it| it.tag_name().name() == "input") {
            let Some(subject) = child(heading, "inputExpression") else { continue };
            let path = reader.expression(subject).ok().and_then(|subject| subject.path());
            let label = heading.attribute("label").filter(|label| !label.is_empty()).map(String::from);
            let kind = dmn::field_type(model.resolve(Some(subject))?.base);
            diagram.headings.extend(path.map(|path| (path, label, kind)));
        }
        Ok(diagram)
    }
}

fn place(node: Node) -> Message {
    match node.tag_name().name() {
        "decision" => msg!("place-decision", name = name(node)),
        "inputData" => msg!("place-value", name = name(node)),
        _ => msg!("place-knowledge", name = name(node)),
    }
}

/// The boxed expression directly inside `node`.
fn logic<'a>(node: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    let is_logic = |tag: &str| !NOT_LOGIC.contains(&tag) && !tag.ends_with("Requirement") && !tag.starts_with("using");
    node.children().find(|child| child.is_element() && is_logic(child.tag_name().name()))
}

impl<'a> Reader<'a> {
    fn part(&self, node: Node<'a, 'a>) -> Built<Part> {
        let is_decision = node.tag_name().name() == "decision";
        Ok(Part {
            name: name(node).into(),
            id: node.attribute("id").map(String::from),
            place: place(node),
            logic: self.inside(node, name(node), 0)?,
            result: is_decision.then(|| self.kind(child(node, "variable"), 0)).transpose()?,
        })
    }

    fn kind(&self, typed: Option<Node<'a, 'a>>, level: usize) -> Built<Type> {
        self.components.set(self.components.get() + 1);
        Limit::Rules.check(self.components.get())?;
        let resolved = self.model.resolve(typed)?;
        let mut kind = Type { base: resolved.base.into(), allowed: self.allowed(resolved.allowed)?, ..Type::default() };
        // A type may hold itself, and requests are not that deep.
        let components = resolved.structure.filter(|_| level < LEVELS / 4).map(|it| children(it, "itemComponent"));
        for component in components.into_iter().flatten() {
            kind.components.push((name(component).into(), self.kind(Some(component), level + 1)?));
        }
        Ok(if resolved.is_collection { Type { entries: Some(Box::new(kind)), ..Type::default() } } else { kind })
    }

    fn allowed(&self, lists: impl IntoIterator<Item = Node<'a, 'a>>) -> Built<Vec<Expr>> {
        let lists = lists.into_iter().map(text).filter(|text| !text.is_empty());
        let read = |text: String| {
            let parsed_bytes = text.len() + text.matches(',').count() * size_of::<Expr>();
            self.allowed_bytes.set(self.allowed_bytes.get() + parsed_bytes);
            Limit::AllowedValueBytes.check(self.allowed_bytes.get())?;
            Parser::new(&text, Language::Feel, &self.names).tests()
        };
        lists.map(read).collect()
    }

    fn parse(&self, node: Node<'a, 'a>, is_test: bool) -> Built<Expr> {
        dmn::check_language(node)?;
        let text = text(node);
        let parser = Parser::new(&text, Language::Feel, &self.names);
        if is_test { parser.tests() } else { parser.expression() }
    }

    fn expression(&self, node: Node<'a, 'a>) -> Built<Expr> {
        self.parse(node, false)
    }

    fn inside(&self, node: Node<'a, 'a>, title: &str, level: usize) -> Built<Expr> {
        self.boxed(logic(node).ok_or_else(|| msg!("dmn-no-logic"))?, title, level + 1)
    }

    /// `title` names the tables in it.
    fn boxed(&self, node: Node<'a, 'a>, title: &str, level: usize) -> Built<Expr> {
        if level > LEVELS {
            return Err(msg!("expression-too-deep", levels = LEVELS));
        }
        let part = |tag| self.inside(child(node, tag).ok_or_else(|| msg!("dmn-no-logic"))?, title, level);
        let each = |node: Node<'a, 'a>| {
            let boxes = node.children().filter(|it| it.is_element() && !NOT_LOGIC.contains(&it.tag_name().name()));
            boxes.map(|it| self.boxed(it, title, level + 1)).collect::<Built<Vec<_>>>()
        };
        let looped = |function: &str, body| {
            let name = node.attribute("iteratorVariable").unwrap_or_default().into();
            Ok::<_, Message>(Expr::Call(function.into(), vec![part("in")?, Function::of([name], part(body)?)]))
        };
        Ok(match node.tag_name().name() {
            "literalExpression" => self.expression(node)?,
            "decisionTable" => Expr::Table(Box::new(self.table(node, title)?)),
            "context" => self.context(node, title, level)?,
            "invocation" => {
                let function = child(node, "literalExpression").map(text).unwrap_or_default();
                let binding = |it| self.entry(it, child(it, "parameter").map(name).unwrap_or_default(), level);
                let bound = children(node, "binding").filter(|binding| logic(*binding).is_some());
                Expr::Invoke(function, bound.map(binding).collect::<Built<_>>()?)
            }
            "functionDefinition" | "encapsulatedLogic" => {
                if let Some(language) = node.attribute("kind").filter(|kind| !kind.starts_with('F')) {
                    return Err(msg!("dmn-language", language = language));
                }
                let parameter =
                    |it| Ok(Parameter { name: name(it).into(), allowed: self.kind(Some(it), LEVELS)?.allowed });
                let parameters = children(node, "formalParameter").map(parameter).collect::<Built<_>>()?;
                Expr::Function(Rc::new(Function { parameters, body: self.inside(node, title, level)? }))
            }
            "list" => Expr::List(each(node)?),
            "relation" => {
                let keys = || children(node, "column").map(|column| name(column).to_owned());
                let row = |row| Ok(Expr::Object(keys().zip(each(row)?).collect(), None));
                Expr::List(children(node, "row").map(row).collect::<Built<_>>()?)
            }
            "conditional" => Expr::If(Box::new([part("if")?, part("then")?, part("else")?])),
            "filter" => Expr::Index(Box::new(part("in")?), Box::new(part("match")?)),
            "for" => looped("map", "return")?,
            "some" => looped("some", "satisfies")?,
            "every" => looped("all", "satisfies")?,
            other => return Err(msg!("dmn-box", kind = other)),
        })
    }

    fn entry(&self, node: Node<'a, 'a>, name: &str, level: usize) -> Built<(String, Expr)> {
        let place = msg!("place-value", name = name);
        let value = self.inside(node, name, level).map_err(|cause| at(place.clone(), cause))?;
        Ok((name.into(), Expr::At(place, Box::new(value))))
    }

    fn context(&self, node: Node<'a, 'a>, title: &str, level: usize) -> Built<Expr> {
        Limit::ModelParts.check(children(node, "contextEntry").count())?;
        let (mut entries, mut result) = (Vec::new(), None);
        for entry in children(node, "contextEntry") {
            match child(entry, "variable") {
                Some(variable) => entries.push(self.entry(entry, name(variable), level)?),
                None => result = Some(Box::new(self.inside(entry, title, level)?)),
            }
        }
        Ok(Expr::Object(entries, result))
    }

    fn table(&self, node: Node<'a, 'a>, title: &str) -> Built<DecisionTable> {
        let [inputs, outputs, rules] = ["input", "output", "rule"].map(|tag| children(node, tag).collect::<Vec<_>>());
        check_shape(inputs.len() + outputs.len(), rules.len())?;
        let mut table = DecisionTable {
            name: title.into(),
            hit_policy: hit_policy(node, outputs.len())?,
            inputs: Vec::new(),
            outputs: Vec::new(),
            rows: Vec::new(),
        };
        let mut headings = Vec::new();
        for (input, number) in inputs.iter().zip(1_usize..) {
            let subject = child(*input, "inputExpression").unwrap_or(*input);
            let read = || {
                let lists = child(*input, "inputValues").into_iter().chain(self.model.resolve(Some(subject))?.allowed);
                Ok((Some(self.expression(subject)?), self.allowed(lists)?))
            };
            table.inputs.push(read().map_err(|cause| at(msg!("place-input", number = number), cause))?);
            headings.push(text(subject));
        }
        for &output in &outputs {
            if name(output).is_empty() && outputs.len() > 1 {
                return Err(msg!("dmn-unnamed-output"));
            }
            let resolved = self.model.resolve(Some(output))?;
            let default = child(output, "defaultOutputEntry").filter(|entry| !text(*entry).is_empty());
            table.outputs.push(OutputColumn {
                name: name(output).into(),
                allowed: self.allowed(child(output, "outputValues").into_iter().chain(resolved.allowed))?,
                default: default
                    .map(|it| self.expression(it).map_err(|cause| at(msg!("place-defaults"), cause)))
                    .transpose()?,
            });
            headings.push(if name(output).is_empty() { title } else { name(output) }.into());
        }
        for (rule, number) in rules.into_iter().zip(1_usize..) {
            let entries = dmn::entries(rule, number, inputs.len(), outputs.len())?;
            let cell = |(index, entry): (usize, Node<'a, 'a>)| {
                let place =
                    msg!("place-in-rule", row = msg!("place-rule", number = number), heading = &headings[index]);
                let is_empty = ["", "-"].contains(&text(entry).as_str());
                let read = (!is_empty).then(|| self.parse(entry, index < inputs.len())).transpose();
                Ok(read.map_err(|cause| at(place.clone(), cause))?.map(|read| (place, read)))
            };
            let mut tests = entries.into_iter().enumerate().map(cell).collect::<Built<Vec<_>>>()?;
            let results = tests.split_off(inputs.len());
            table.rows.push(TableRow {
                description: Some(dmn::remarks(rule)).filter(|it| !it.is_empty()),
                tests,
                results,
            });
        }
        Ok(table)
    }
}

fn hit_policy(table: Node, outputs: usize) -> Built<HitPolicy> {
    let hit_policy = dmn::hit_policy(table)?;
    let Some(aggregation) = table.attribute("aggregation").filter(|_| hit_policy == HitPolicy::Collect) else {
        return Ok(hit_policy);
    };
    let take = AGGREGATIONS.into_iter().find(|(name, _)| *name == aggregation && outputs == 1);
    take.map(|(_, take)| HitPolicy::Aggregate(take)).ok_or_else(|| msg!("dmn-aggregation", aggregation = aggregation))
}
