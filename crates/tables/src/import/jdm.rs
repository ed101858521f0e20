//! A GoRules file, and a table in it that is plain enough to be rules as it stands.

use std::collections::HashMap;

use messages::{Message, msg};
use model::{fresh_name, json, limits};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::deserialize;

use super::Role;
use super::syntax::Language;
use super::table::{Column, Table, check_shape, is_path};
use crate::FileOptions;
use crate::error::{at, from_library};
use crate::limits::Limit;
use crate::sheet::Line;

pub const INPUT: &str = "inputNode";
pub const OUTPUT: &str = "outputNode";
pub const TABLE: &str = "decisionTableNode";

#[derive(Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Each may have an `input`.
    #[serde(default)]
    tests: Value,
}

#[derive(Clone, Default, Deserialize)]
pub struct Node {
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub content: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edge {
    pub source_id: String,
    pub target_id: String,
    pub source_handle: Option<String>,
}

/// How a table or a list of expressions is fed, and where its result goes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attributes {
    input_field: Option<String>,
    output_path: Option<String>,
    execution_mode: Option<String>,
    pub pass_through: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TableContent {
    #[serde(default = "first")]
    pub hit_policy: String,
    pub inputs: Vec<Heading>,
    pub outputs: Vec<Heading>,
    pub rules: Vec<HashMap<String, Option<String>>>,
}

fn first() -> String {
    "first".into()
}

#[derive(Deserialize)]
pub struct Heading {
    pub id: String,
    pub name: Option<String>,
    field: Option<String>,
}

fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Heading {
    pub fn field(&self) -> &str {
        filled(&self.field).unwrap_or_default()
    }
}

impl Attributes {
    pub fn input_field(&self) -> Option<&str> {
        filled(&self.input_field)
    }

    pub fn output_path(&self) -> Option<&str> {
        filled(&self.output_path)
    }

    pub fn is_loop(&self) -> bool {
        filled(&self.execution_mode) == Some("loop")
    }
}

impl Node {
    pub fn fault(&self, cause: Message) -> Message {
        at(msg!("place-node", name = &self.name), cause)
    }

    pub fn content<T: DeserializeOwned>(&self) -> Result<T, Message> {
        deserialize(&self.content).map_err(from_library)
    }

    /// The engine passes over a schema that is not JSON.
    pub fn schema(&self) -> Value {
        let text = self.content["schema"].as_str().unwrap_or_default();
        json::parse(text.as_bytes(), limits::VALUE_LEVELS).unwrap_or_default()
    }

    /// Whether it is an input or an output that checks nothing.
    pub fn is_plain_end(&self) -> bool {
        [INPUT, OUTPUT].contains(&self.kind.as_str()) && self.schema().is_null()
    }

    /// Its table, if that gives one result for one request.
    pub fn plain_table(&self, options: &FileOptions) -> Option<Result<Table, Message>> {
        let (content, attributes): (TableContent, Attributes) = self.content().ok().zip(self.content().ok())?;
        let is_plain = content.hit_policy == "first" && !attributes.is_loop();
        is_plain.then(|| {
            let mut table = table(&content, &attributes).map_err(|cause| self.fault(cause))?;
            table.edit(options).map_err(|error| error.message())?;
            Ok(Table { name: Some(self.name.clone()).filter(|name| !name.is_empty()), ..table })
        })
    }
}

impl Graph {
    pub fn read(text: &str) -> Result<Self, Message> {
        let written = json::parse(text.as_bytes(), limits::VALUE_LEVELS)
            .map_err(|error| msg!("jdm-not-json", error = error.to_string()))?;
        let graph: Self = deserialize(&written).map_err(|error| msg!("jdm-not-a-graph", error = error.to_string()))?;
        Limit::ModelParts.check(graph.nodes.len().max(graph.edges.len())).map(|()| graph)
    }

    /// A graph in which requests go to `table` and nowhere else.
    pub fn of(table: &Node) -> Self {
        let input = Node { id: format!("before {}", table.id), kind: INPUT.into(), ..Node::default() };
        let edge = Edge { source_id: input.id.clone(), target_id: table.id.clone(), source_handle: None };
        Self { nodes: vec![input, table.clone()], edges: vec![edge], tests: Value::Null }
    }

    /// The requests of its tests.
    pub fn samples(&self) -> Vec<Value> {
        let inputs = self.tests.as_array().into_iter().flatten().map(|test| &test["input"]);
        inputs.filter(|input| input.is_object()).cloned().collect()
    }

    /// Its tables, each under a name that no other has.
    pub fn tables(&self) -> Vec<(String, &Node)> {
        let mut tables: Vec<(String, &Node)> = Vec::new();
        for node in self.nodes.iter().filter(|node| node.kind == TABLE) {
            tables.push((fresh_name(&node.name, |name| tables.iter().any(|(known, _)| known == name)), node));
        }
        tables
    }

    /// The table that is all there is between its input and its output.
    pub fn only_table(&self) -> Option<&Node> {
        let table = self.nodes.iter().find(|node| node.kind == TABLE)?;
        let is_input = |id: &str| self.nodes.iter().any(|node| node.id == id && node.kind == INPUT);
        let is_fed = self.edges.iter().any(|edge| edge.target_id == table.id && is_input(&edge.source_id));
        let is_bypassed = self.edges.iter().any(|edge| edge.source_id != table.id && edge.target_id != table.id);
        let is_alone = self.nodes.iter().all(|node| node.id == table.id || node.is_plain_end());
        (is_fed && is_alone && !is_bypassed).then_some(table)
    }
}

fn table(content: &TableContent, attributes: &Attributes) -> Result<Table, Message> {
    check_shape(content.inputs.len() + content.outputs.len(), content.rules.len())?;
    let mut table = Table::of_code(Language::Zen);
    let inputs = content.inputs.iter().map(|heading| (heading, Role::Input, attributes.input_field()));
    let outputs = content.outputs.iter().map(|heading| (heading, Role::Output, attributes.output_path()));
    let mut ids = Vec::new();
    for (heading @ Heading { id, name, .. }, role, under) in inputs.chain(outputs) {
        let field = heading.field();
        let path = under.into_iter().chain([field]).collect::<Vec<_>>().join(".");
        let column = name.as_deref().unwrap_or(id);
        if field.is_empty() || !is_path(&path) {
            return Err(msg!("jdm-expressions", column = column));
        }
        if path.split('.').count() > limits::REQUEST_LEVELS {
            return Err(msg!("jdm-too-deep", levels = limits::REQUEST_LEVELS, column = column));
        }
        let label = name.clone().filter(|name| !name.is_empty());
        table.add_column(Column { label, ..Column::new(ids.len(), path, role) });
        ids.push(id.as_str());
    }
    ids.push("_description");
    for (rule, number) in content.rules.iter().zip(1..) {
        table
            .rules
            .push(Line::new(number, ids.iter().map(|id| rule.get(*id).and_then(Option::as_deref).unwrap_or(""))));
    }
    table.add_descriptions();
    if attributes.pass_through == Some(true) {
        table.notes.push(msg!("jdm-pass-through"));
    }
    Ok(table)
}
