//! Whole DMN models and GoRules graphs as policies.
//!
//! A model is run once without a request. Each expression gives a [`value::Value`]: a constant, a value of the request,
//! a term, or an object, a list or a choice of those. Values that the model names become formulas and tables, and its
//! result becomes the rules. Whatever cannot be carried over with its meaning ends the run with its place.

mod boxes;
mod builder;
mod checks;
mod conditions;
mod dates;
mod decisions;
mod evaluate;
mod functions;
mod graph;
mod hits;
mod inputs;
mod lists;
mod nodes;
mod numbers;
mod objects;
mod order;
mod outputs;
mod policy;
mod rules;
mod schema;
mod summary;
mod terms;
mod value;
mod walk;

use messages::Message;
use model::{Field, Policy};
use roxmltree::Node;

use self::builder::{Builder, Built};
use self::inputs::Inputs;
use self::value::Value;
use super::syntax::Language;
use super::{ImportOptions, Preview, dmn, jdm};

/// With `only`, that decision alone.
pub fn diagram<'a>(
    model: dmn::Model<'a>,
    only: Option<Node<'a, 'a>>,
    start: Policy,
    options: &ImportOptions,
) -> Result<Preview, Message> {
    let diagram = boxes::Diagram::read(model, only)?;
    convert(Language::Feel, Inputs::default(), start, options, |builder| builder.diagram(&diagram))
}

pub fn graph(graph: &jdm::Graph, start: Policy, options: &ImportOptions) -> Result<Preview, Message> {
    let flow = nodes::Flow::read(graph)?;
    convert(Language::Zen, Inputs::new(graph.samples()), start, options, |builder| builder.graph(&flow))
}

fn convert(
    language: Language,
    mut inputs: Inputs,
    start: Policy,
    options: &ImportOptions,
    run: impl Fn(&mut Builder) -> Built<Value>,
) -> Result<Preview, Message> {
    const RUNS: usize = 8;
    options.types.iter().for_each(|(path, kind)| inputs.declare(Field::new(path, *kind)));
    for known in
        options.onto.iter().flat_map(|old| &old.fields).chain(&options.catalog).filter(|it| !it.is_calculated())
    {
        known.label.iter().for_each(|label| inputs.name(&known.path, label));
    }
    // A late use of a value can show its type, or that it may be missing, which bears on the earlier ones.
    for _ in 0..RUNS {
        let mut builder = Builder::new(language, inputs.clone());
        let ruled = run(&mut builder).and_then(|result| builder.rules(result, options));
        if builder.inputs == inputs || builder.is_spent() {
            let mut ruled = ruled?;
            let policy = builder.policy(std::mem::take(&mut ruled.rules), start)?;
            return builder.preview(policy, ruled, options);
        }
        inputs = builder.inputs;
    }
    Err(messages::msg!("model-unsettled"))
}
