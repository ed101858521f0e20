//! Hiding sensitive values in a request.
//!
//! Requests are often written by a model, which may misspell a name or repeat a value. So a mask covers more than the
//! paths that were marked.

use std::collections::{BTreeSet, HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use model::catalog::PARAMS;
use model::request::{ACTION, ACTION_NAME, CANDIDATES, MASKED, STEPS};
use model::{Document, Field, Op, Request};
use serde_json::Value;
use wire::Execution;

use super::spelling::{fold, resembles};
use crate::live::DocumentSet;

/// A shorter value turns up in other text by chance, and masking it there would tell what it is.
const MIN_ECHO_BYTES: usize = 6;
/// What lies under a longer path is masked unread, which bounds the work for each value.
const MAX_PATH_BYTES: usize = 2000;

/// What is hidden from one viewer.
#[derive(Clone, Default)]
pub struct Mask {
    /// The folded keys of each marked path.
    marked: Vec<Vec<String>>,
    /// Paths that are declared, and so are not taken for misspellings. Only published documents add to them.
    declared: HashSet<String>,
    /// All the parameters of each action in the catalog that has a sensitive one.
    parameters: HashMap<String, HashSet<String>>,
}

/// The path to the value that a walk over a request has reached.
#[derive(Default)]
struct PathCursor {
    path: String,
    /// Folded.
    keys: Vec<String>,
}

/// What a mask has taken out of one request.
#[derive(Default)]
pub struct MaskedValues(Vec<String>);

impl Mask {
    pub(crate) fn new(paths: &BTreeSet<String>, live: &DocumentSet) -> Self {
        let of_policies = live.policies().iter().flat_map(|policy| &policy.source.fields);
        let fields = Vec::from_iter(live.documents().flat_map(|document| document.fields()).chain(of_policies));
        let items = fields.iter().flat_map(|field| Field::flattened(&field.item_fields())).collect::<Vec<_>>();
        let known =
            fields.into_iter().chain(&items).map(|field| field.path.as_str()).chain(paths.iter().map(String::as_str));
        let declared = known.chain([ACTION_NAME, PARAMS]).flat_map(prefixes).map(String::from).collect();
        let folded = |path: &String| Vec::from_iter(path.split('.').map(fold));
        let marked = paths.iter().map(folded).collect();
        let mut mask = Self { marked, declared, parameters: HashMap::new() };
        // A parameter that is tied to an instance's data holds the same value, so either gives the other away.
        let states = live.documents().filter_map(Document::as_machine).flat_map(|machine| &machine.states);
        for tied in states.flat_map(|state| &state.ties).flat_map(|tie| &tie.params).filter(|tied| tied.op == Op::Is) {
            let both = [format!("{PARAMS}.{}", tied.param), tied.field.clone()];
            if both.iter().any(|path| mask.hides(path)) {
                mask.marked.extend(both.iter().map(folded));
            }
        }
        for action in live.catalog().into_iter().flat_map(|catalog| &catalog.actions) {
            let names = action.parameters.properties.keys();
            if names.clone().any(|name| mask.hides(&format!("{PARAMS}.{name}"))) {
                mask.parameters.insert(action.id.clone(), names.cloned().collect());
            }
        }
        mask
    }

    pub fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    /// Whether all that lies at `path` is hidden.
    pub(super) fn covers(&self, path: &str) -> bool {
        !self.is_empty() && self.enter(&mut PathCursor::default(), path)
    }

    /// A parent of a sensitive path is hidden too, since a whole `user` sent as one string of JSON may contain it.
    pub fn hides(&self, path: &str) -> bool {
        let mut place = PathCursor::default();
        !self.marked.is_empty() && (self.enter(&mut place, path) || self.leads_to_marked(&place))
    }

    fn leads_to_marked(&self, place: &PathCursor) -> bool {
        self.marked.iter().any(|marked| marked.starts_with(&place.keys))
    }

    /// Moves `place` on by `path`. Returns whether that comes to a marked path, or to what looks like another name or
    /// place for one.
    fn enter(&self, place: &mut PathCursor, path: &str) -> bool {
        path.split('.').any(|key| {
            if place.path.len() + key.len() > MAX_PATH_BYTES {
                return true;
            }
            place.path.extend([if place.keys.is_empty() { "" } else { "." }, key]);
            place.keys.push(fold(key));
            self.marked.iter().any(|marked| {
                let is_near = place.keys.len() == 1 || place.keys.first() == marked.first();
                let is_alike = || marked.last().is_some_and(|name| resembles(key, name));
                place.keys == *marked || is_near && is_alike() && !self.declared.contains(&place.path)
            })
        })
    }

    /// The first of `fields` that is hidden. Counts that depend on it would give its value away, one question at a
    /// time.
    pub fn first_hidden<'a>(&self, fields: &'a [Field]) -> Option<&'a Field> {
        fields.iter().find(|field| self.hides(&field.path))
    }

    pub fn apply(&self, request: &mut Request) {
        self.conceal(request);
    }

    /// For a value that should be an object. Anything else is masked whole, since it has no paths to go by.
    pub fn apply_to_value(&self, value: &mut Value) {
        match value {
            Value::Object(request) => self.apply(request),
            _ if self.marked.is_empty() => {}
            _ => MaskedValues::default().take(value),
        }
    }

    /// It also covers the same value in each candidate and step, in arrays on the way, and under a key with dots in it.
    pub fn conceal(&self, request: &mut Request) -> MaskedValues {
        let mut secrets = MaskedValues::default();
        if self.marked.is_empty() {
            return secrets;
        }
        for (key, value) in request.iter_mut() {
            match key.as_str() {
                ACTION | CANDIDATES => self.cover_action("name", value, &mut secrets),
                STEPS => self.cover_action("tool", value, &mut secrets),
                _ => self.cover(&mut PathCursor::default(), key, value, &mut secrets),
            }
        }
        secrets.cover_echoes(request);
        secrets
    }

    /// An action keeps its shape, so that it is still recognised as one. `naming` is the key that holds its name.
    fn cover_action(&self, naming: &str, value: &mut Value, secrets: &mut MaskedValues) {
        match value {
            Value::Array(actions) => actions.iter_mut().for_each(|action| self.cover_action(naming, action, secrets)),
            Value::Object(action) => {
                let listed = action.get(naming).and_then(Value::as_str).and_then(|name| self.parameters.get(name));
                if let Some((listed, given)) = listed.zip(action.get_mut("params").and_then(Value::as_object_mut)) {
                    let unlisted = given.iter_mut().filter(|(name, _)| !listed.contains(*name));
                    unlisted.for_each(|(_, value)| secrets.take(value));
                }
                for (key, value) in action {
                    let path = if key == naming { ACTION_NAME.into() } else { format!("{ACTION}.{key}") };
                    self.cover(&mut PathCursor::default(), &path, value, secrets);
                }
            }
            _ => self.cover(&mut PathCursor::default(), ACTION, value, secrets),
        }
    }

    /// `value` lies under `key` at `place`.
    fn cover(&self, place: &mut PathCursor, key: &str, value: &mut Value, secrets: &mut MaskedValues) {
        let bytes = place.path.len();
        let keys = place.keys.len();
        // An object is masked whole, since its keys may reveal as much as its values.
        if self.enter(place, key) {
            secrets.take(value)
        } else {
            self.cover_inside(place, value, secrets)
        }
        place.path.truncate(bytes);
        place.keys.truncate(keys);
    }

    fn cover_inside(&self, place: &mut PathCursor, value: &mut Value, secrets: &mut MaskedValues) {
        match value {
            Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
                items.iter_mut().for_each(|item| self.cover_inside(place, item, secrets));
            }
            Value::Object(inner) => inner.iter_mut().for_each(|(key, value)| self.cover(place, key, value, secrets)),
            _ if self.leads_to_marked(place) => secrets.take(value),
            _ => {}
        }
    }
}

impl MaskedValues {
    fn take(&mut self, value: &mut Value) {
        if !value.is_null() {
            for_each_scalar(value, &mut |scalar| self.0.push(text_of(scalar)));
            *value = MASKED.into();
        }
    }

    fn cover_echoes(&self, request: &mut Request) {
        let long = Vec::from_iter(self.0.iter().filter(|secret| secret.len() >= MIN_ECHO_BYTES));
        if long.is_empty() {
            return;
        }
        let finder = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostLongest)
            .ascii_case_insensitive(true)
            .build(&long);
        let masks = vec![MASKED; long.len()];
        let mut cover = |scalar: &mut Value| match (&finder, text_of(scalar)) {
            (Ok(finder), text) if !finder.is_match(&text) => {}
            (Ok(finder), text) if scalar.is_string() => *scalar = finder.replace_all(&text, &masks).into(),
            _ => *scalar = MASKED.into(),
        };
        request.values_mut().for_each(|value| for_each_scalar(value, &mut cover));
    }

    /// An error may quote the arguments in any form, escaped or cut short, so none of it is shown.
    pub fn cover_execution(&self, Execution { external_id, error, .. }: &mut Execution) {
        let quotes = |id: &String| {
            let id = fold(id);
            let mut secrets = self.0.iter().map(|secret| fold(secret));
            secrets.any(|secret| id == secret || secret.len() >= MIN_ECHO_BYTES && id.contains(&secret))
        };
        let hidden = [error.as_mut().filter(|_| !self.0.is_empty()), external_id.as_mut().filter(|id| quotes(id))];
        hidden.into_iter().flatten().for_each(|text| *text = MASKED.into());
    }
}

/// `a`, `a.b` and `a.b.c`.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').map(move |(end, _)| &path[..end]).chain([path])
}

fn for_each_scalar(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_scalar(item, visit)),
        Value::Object(inner) => inner.values_mut().for_each(|value| for_each_scalar(value, visit)),
        scalar => visit(scalar),
    }
}

fn text_of(scalar: &Value) -> String {
    scalar.as_str().map_or_else(|| scalar.to_string(), String::from)
}
