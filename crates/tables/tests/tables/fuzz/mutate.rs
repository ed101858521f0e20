//! Small random changes that keep a file's structure, so that most of them get past the library's parser to ours.

use fastrand::Rng;
use serde_json::Value;

/// Pieces of the cell language and of the formats around it, and values at the edge of their types.
const WORDS: &str = "(|)|[|]|{|}|..|,|, |;|:|.|-|–|\"|'|“|”|\\|\\u00e9|\\ud83d|?|$|@| |\n|\t|\u{a0}|<|<=|>|>=|=|!=|≥|\
    not(|not | and | or |in |one of |between |list(|field(|date(|date and time(|contains |starts with |has any of |\
    has only |is missing|is given|during |always|never|null|true|no|0|007|1,000|1.500|-0|1e308|1e-320|1e999|50%|５|，|\
    9007199254740993|2024-02-29|0000-01-01|31/12/9999|3 Apr 2026|T23:59:60Z|T00:00:00+23:59|24:00|Mon|UTC|İ|金额|🙂|\
    now|plan_steps|*|a.b|string|number|boolean|date|dateTime|tScore|PRIORITY|UNIQUE|final|state|first";

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

pub fn text(rng: &mut Rng, text: &str) -> String {
    let mut pieces: Vec<_> = match rng.bool() {
        true => text.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect(),
        false => text.split_inclusive(|_| true).collect(),
    };
    let start = rng.usize(..=pieces.len());
    let run = start..pieces.len().min(start + rng.usize(..4));
    let word = *pick(rng, &WORDS.split('|').collect::<Vec<_>>());
    let (gone, new) = match rng.u8(..6) {
        0 => (run, Vec::new()),
        1 => (start..start, pieces[run].repeat(*pick(rng, &[1, 2, 40]))),
        2 => (0..pieces.len(), vec![word]),
        3 => (run, vec![word]),
        _ => (start..start, vec![word]),
    };
    pieces.splice(gone, new);
    pieces.concat()
}

/// Drops or copies an element, or changes a text or an attribute. `xml` is well formed.
pub fn xml(rng: &mut Rng, xml: &str) -> String {
    let tree = roxmltree::Document::parse(xml).unwrap();
    let nodes: Vec<_> = tree.descendants().skip(1).collect();
    let (node, other) = (pick(rng, &nodes), pick(rng, &nodes));
    let mut changed = |old| text(rng, old).replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let attribute = node.attributes().nth(other.range().start % 4);
    let (gone, new) = match (attribute, node.text().filter(|_| node.is_text())) {
        (Some(attribute), _) => (attribute.range_value(), changed(attribute.value())),
        (_, Some(old)) => (node.range(), changed(old)),
        _ => (node.range(), pick(rng, &["", &xml[other.range()], &xml[node.range()].repeat(2)]).to_string()),
    };
    [&xml[..gone.start], &new, &xml[gone.end..]].concat()
}

/// Drops or copies an entry, or changes a value. `json` is well formed.
pub fn json(rng: &mut Rng, json: &str) -> String {
    let mut whole = serde_json::from_str(json).unwrap();
    value(rng, &mut whole);
    whole.to_string()
}

fn value(rng: &mut Rng, found: &mut Value) {
    let deeper = rng.u8(..12) > 0;
    match found {
        Value::Array(items) if !items.is_empty() => match rng.usize(..items.len()) {
            place if deeper => value(rng, &mut items[place]),
            place if rng.bool() => items.push(items[place].clone()),
            place => _ = items.remove(place),
        },
        Value::Object(entries) if !entries.is_empty() => {
            // The larger a part is, the more often it is chosen.
            let weight = |(key, entry): (&String, &Value)| vec![key.clone(); 1 + entry.to_string().len() / 20];
            match pick(rng, &entries.iter().flat_map(weight).collect::<Vec<_>>()) {
                key if deeper => value(rng, &mut entries[key]),
                key => _ = entries.remove(key),
            }
        }
        Value::String(old) if deeper => *old = text(rng, old),
        _ => *found = pick(rng, &[Value::Null, true.into(), 0.into(), "a".into(), Value::Array(Vec::new())]).clone(),
    }
}
