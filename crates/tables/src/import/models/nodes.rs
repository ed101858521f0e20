//! The nodes of a GoRules graph, with their expressions read.

use std::collections::BTreeSet;

use messages::{Message, msg};
use serde::Deserialize;

use super::builder::Built;
use super::inputs::words;
use super::order;
use super::value::Json;
use crate::error::at;
use crate::import::jdm::{self, Graph, Node, TableContent};
use crate::import::syntax::{DecisionTable, Expr, HitPolicy, Language, Names, OutputColumn, Parser, TableRow};
use crate::import::table::{check_hit_policy, check_shape, is_path};

#[derive(Default)]
pub struct Flow {
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
    /// The steps that requests reach, each after those that lead to it.
    pub order: Vec<usize>,
    /// What the headings of tables call paths.
    pub labels: Vec<(String, String)>,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The statement of a switch that it leaves from.
    pub handle: Option<String>,
}

pub struct Step {
    pub name: String,
    pub action: Action,
    /// The steps before it, if it reads their results by name.
    pub reads: Option<BTreeSet<usize>>,
    /// Its result is the graph's, so the rows of its table can be the policy's rules.
    pub gives_rules: bool,
}

pub enum Action {
    /// Each with its schema, or null.
    Input(Json),
    Output(Json),
    Switch {
        is_first: bool,
        statements: Vec<(String, Expr)>,
    },
    Compute(Transform),
}

pub struct Transform {
    /// A table, or an object whose keys are paths.
    pub logic: Expr,
    pub subject: Option<Expr>,
    pub output_path: Option<String>,
    pub is_loop: bool,
    pub passes_through: bool,
}

#[derive(Deserialize)]
struct Expressions {
    expressions: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    key: Option<String>,
    value: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Switch {
    hit_policy: Option<String>,
    statements: Vec<Statement>,
}

#[derive(Deserialize)]
struct Statement {
    id: String,
    condition: Option<String>,
}

impl Flow {
    pub fn read(graph: &Graph) -> Built<Self> {
        let index =
            |id: &str| graph.nodes.iter().position(|node| node.id == id).ok_or_else(|| msg!("jdm-edge", id = id));
        let edge = |edge: &jdm::Edge| {
            Ok(Edge { from: index(&edge.source_id)?, to: index(&edge.target_id)?, handle: edge.source_handle.clone() })
        };
        let mut flow = Self { edges: graph.edges.iter().map(edge).collect::<Built<_>>()?, ..Self::default() };
        let inputs: Vec<_> = (0..graph.nodes.len()).filter(|&at| graph.nodes[at].kind == jdm::INPUT).collect();
        let [input] = inputs[..] else { return Err(msg!("jdm-inputs")) };
        let needs = Vec::from_iter((0..graph.nodes.len()).map(|at| flow.incoming(at).map(|(_, it)| it.from).collect()));
        let sorted = order::sorted(&needs).map_err(|at| graph.nodes[at].fault(msg!("model-circle")))?;

        let mut before = vec![BTreeSet::new(); graph.nodes.len()];
        for at in sorted {
            before[at] =
                needs[at].iter().flat_map(|&need: &usize| before[need].iter().copied().chain([need])).collect();
            if at == input || before[at].contains(&input) {
                if let Some(&stray) = needs[at].iter().find(|need| !flow.order.contains(need)) {
                    return Err(graph.nodes[stray].fault(msg!("jdm-unreached")));
                }
                flow.order.push(at);
            }
        }
        if flow.order.len() == 1 {
            return Err(msg!("jdm-empty"));
        }
        for (at, node) in graph.nodes.iter().enumerate() {
            let step = match flow.order.contains(&at) {
                true => flow.step(graph, at, &before[at]).map_err(|cause| node.fault(cause))?,
                false => Step {
                    name: node.name.clone(),
                    action: Action::Output(Json::Null),
                    reads: None,
                    gives_rules: false,
                },
            };
            flow.steps.push(step);
        }
        Ok(flow)
    }

    pub fn incoming(&self, node: usize) -> impl DoubleEndedIterator<Item = (usize, &Edge)> {
        self.edges.iter().enumerate().filter(move |(_, edge)| edge.to == node)
    }

    pub fn outgoing(&self, node: usize) -> impl DoubleEndedIterator<Item = (usize, &Edge)> {
        self.edges.iter().enumerate().filter(move |(_, edge)| edge.from == node)
    }

    pub fn is_end(&self, node: usize) -> bool {
        self.outgoing(node).next().is_none()
    }

    fn step(&mut self, graph: &Graph, index: usize, before: &BTreeSet<usize>) -> Built<Step> {
        let node = &graph.nodes[index];
        let mut action = match node.kind.as_str() {
            jdm::INPUT => Action::Input(node.schema()),
            jdm::OUTPUT if self.is_end(index) => Action::Output(node.schema()),
            jdm::TABLE => transform(node, self.table(&node.name, node.content()?)?)?,
            "expressionNode" => transform(node, expressions(node.content()?)?)?,
            "switchNode" => switch(node.content()?)?,
            "functionNode" => return Err(msg!("jdm-function")),
            "decisionNode" => return Err(msg!("jdm-decision")),
            kind => return Err(msg!("jdm-other-node", kind = kind)),
        };
        let text = node.content.to_string();
        let is_read =
            |name: &str| [".", "['", "[\\\""].iter().any(|start| text.contains(&format!("$nodes{start}{name}")));
        let reads = text.contains("$nodes").then(|| before.clone());
        let is_before = |name: &str| before.iter().any(|&at| graph.nodes[at].name.starts_with(name));
        if let Some(other) = graph.nodes.iter().find(|it| reads.is_some() && is_read(&it.name) && !is_before(&it.name))
        {
            return Err(msg!("jdm-not-before", name = &other.name));
        }
        let is_result = |edge: &Edge| graph.nodes[edge.to].kind == jdm::OUTPUT && self.incoming(edge.to).count() == 1;
        let mut gives_rules = self.outgoing(index).all(|(_, edge)| is_result(edge));
        if let Action::Compute(transform) = &mut action {
            // All that would pass through a graph's only table is the request, which a result leaves out.
            let is_alone = self.order.iter().all(|&at| at == index || graph.nodes[at].is_plain_end());
            transform.passes_through &= !(is_alone && gives_rules && !transform.is_loop);
            gives_rules &= !transform.passes_through && transform.output_path.is_none();
        }
        Ok(Step { name: node.name.clone(), action, reads, gives_rules })
    }

    fn table(&mut self, name: &str, content: TableContent) -> Built<Expr> {
        check_hit_policy(&content.hit_policy, &["first", "collect"])?;
        check_shape(content.inputs.len() + content.outputs.len(), content.rules.len())?;
        let outputs: Vec<_> = content.outputs.iter().filter(|heading| !heading.field().is_empty()).collect();
        for heading in content.inputs.iter().chain(&content.outputs).filter(|heading| is_path(heading.field())) {
            let is_own = |name: &&str| !["", "Input", "Output", "New field", heading.field()].contains(name);
            let label = heading.name.as_deref().map(str::trim).filter(is_own);
            self.labels.extend(label.map(|label| (heading.field().into(), words(label))));
        }
        let subject = |(heading, number): (&jdm::Heading, usize)| {
            let subject = (!heading.field().is_empty()).then(|| expression(heading.field())).transpose();
            Ok((subject.map_err(|cause| at(msg!("place-input", number = number), cause))?, Vec::new()))
        };
        let mut rows = Vec::new();
        for (rule, number) in content.rules.iter().zip(1_usize..) {
            let text =
                |id: &str| rule.get(id).and_then(Option::as_deref).map(str::trim).filter(|text| !text.is_empty());
            let cell = |heading: &jdm::Heading, is_test: bool| {
                let Some(text) = text(&heading.id) else { return Ok(None) };
                let title = Some(heading.field()).filter(|field| !field.is_empty()).or(heading.name.as_deref());
                let row = msg!("place-rule", number = number);
                let place = msg!("place-in-rule", row = row, heading = title.unwrap_or(&heading.id));
                let read =
                    if is_test { Parser::new(text, Language::Zen, &Names::new()).tests() } else { expression(text) };
                read.map(|read| Some((place.clone(), read))).map_err(|cause| at(place, cause))
            };
            rows.push(TableRow {
                description: text("_description").map(String::from),
                tests: content.inputs.iter().map(|it| cell(it, !it.field().is_empty())).collect::<Built<_>>()?,
                results: outputs.iter().map(|it| cell(it, false)).collect::<Built<_>>()?,
            });
        }
        let column =
            |heading: &&jdm::Heading| OutputColumn { name: heading.field().into(), allowed: Vec::new(), default: None };
        Ok(Expr::Table(Box::new(DecisionTable {
            name: name.into(),
            hit_policy: if content.hit_policy == "first" { HitPolicy::First } else { HitPolicy::Collect },
            inputs: content.inputs.iter().zip(1..).map(subject).collect::<Built<_>>()?,
            outputs: outputs.iter().map(column).collect(),
            rows,
        })))
    }
}

fn expression(text: &str) -> Built<Expr> {
    Parser::new(text, Language::Zen, &Names::new()).expression()
}

fn placed(place: Message, text: &str) -> Built<Expr> {
    let read = expression(text).map_err(|cause| at(place.clone(), cause))?;
    Ok(Expr::At(place, Box::new(read)))
}

fn transform(node: &Node, logic: Expr) -> Built<Action> {
    let attributes: jdm::Attributes = node.content()?;
    let subject = attributes.input_field().map(|text| placed(msg!("place-input-field"), text)).transpose()?;
    let output_path = attributes.output_path().map(String::from);
    let (is_loop, passes_through) = (attributes.is_loop(), attributes.pass_through == Some(true));
    Ok(Action::Compute(Transform { logic, subject, output_path, is_loop, passes_through }))
}

fn expressions(content: Expressions) -> Built<Expr> {
    let entries = content.expressions.into_iter().filter_map(|entry| entry.key.zip(entry.value));
    let entries = entries.filter(|(key, value)| !key.is_empty() && !value.is_empty());
    let entries = entries.map(|(key, value)| Ok((key.clone(), placed(msg!("place-value", name = key), &value)?)));
    Ok(Expr::Object(entries.collect::<Built<_>>()?, None))
}

fn switch(content: Switch) -> Built<Action> {
    let hit_policy = content.hit_policy.as_deref().unwrap_or("first");
    check_hit_policy(hit_policy, &["first", "collect"])?;
    let statement = |(statement, number): (Statement, usize)| {
        let condition = match statement.condition.filter(|text| !text.is_empty()) {
            Some(text) => placed(msg!("place-branch", number = number), &text)?,
            None => Expr::All(Vec::new()),
        };
        Ok((statement.id, condition))
    };
    let statements = content.statements.into_iter().zip(1..).map(statement).collect::<Built<_>>()?;
    Ok(Action::Switch { is_first: hit_policy == "first", statements })
}
