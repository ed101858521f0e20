//! Values that between them have every key that a readable value can have. The most natural come first.

use std::collections::BTreeSet;

use jiff::Timestamp;
use model::{CompiledField, FieldType, Position, Scalar, json, parse_date, parse_instant};
use serde_json::Value;

use super::mark::Mark;
use super::partition::ValuePartition;
use super::{hours, ordered, text};
use crate::solver::Unsettled;

const FILLERS: [&str; 3] = ["example", "other", "sample"];

impl ValuePartition {
    /// Where a class has that many values, `count` of them are given.
    pub fn candidates(&self, fields: &[CompiledField], count: usize, now: Timestamp) -> Result<Vec<Value>, Unsettled> {
        let mut candidates = Vec::new();
        for family in &self.families {
            match family {
                FieldType::Boolean => candidates.extend([false, true].map(Value::from)),
                FieldType::List => candidates.push(Value::Array(Vec::new())),
                FieldType::Items if self.families.contains(&FieldType::List) => {
                    candidates.extend([Value::from([FILLERS[0]]), Value::from([serde_json::Map::new()])]);
                }
                FieldType::Items => candidates.push(Value::Array(Vec::new())),
                FieldType::Choice | FieldType::Text => {
                    candidates.extend(self.texts(fields, count).into_iter().map(Value::from));
                }
                FieldType::Integer | FieldType::Number => {
                    let points = self.points(|scalar| match scalar {
                        Scalar::Number(number) => Some(*number),
                        _ => None,
                    });
                    let points: Vec<_> = points.into_iter().map(|number| number.get()).collect();
                    candidates.extend(ordered::numbers(&points, count).into_iter().map(json::number));
                }
                FieldType::Date => {
                    let points = self.points(|scalar| match scalar {
                        Scalar::Date(date) => Some(*date),
                        other => parse_date(other.as_text()?),
                    });
                    candidates.extend(ordered::dates(&points, count, now).iter().map(|date| date.to_string().into()));
                }
                FieldType::Datetime => candidates.extend(self.instants(count, now)?.into_iter().map(Value::from)),
            }
        }
        Ok(candidates)
    }

    /// Every value that the documents write out.
    fn written(&self) -> impl Iterator<Item = &Scalar> {
        self.constants.iter().chain(self.members.iter().flat_map(|members| members.keys()))
    }

    fn points<T: Ord>(&self, point: impl Fn(&Scalar) -> Option<T>) -> Vec<T> {
        self.written().filter_map(point).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn instants(&self, count: usize, now: Timestamp) -> Result<Vec<String>, Unsettled> {
        let points = self.points(|scalar| match scalar {
            Scalar::Instant(instant) => Some(instant.as_nanosecond()),
            other => parse_instant(&other.as_text()?.to_uppercase()).map(Timestamp::as_nanosecond),
        });
        let windows = self.marks.iter().filter_map(|mark| match mark {
            Mark::During(window) => Some(&**window),
            _ => None,
        });
        let windows: Vec<_> = windows.collect();
        let mut instants = ordered::instants(&points, count, now);
        if !windows.is_empty() {
            instants.extend(hours::moments(&windows, &points, now)?);
        }
        // A text test can single out one spelling of an instant.
        let ways = if self.families.contains(&FieldType::Text) { usize::MAX } else { 1 };
        let zone = windows.first().map(|window| &window.zone);
        Ok(instants.into_iter().flat_map(|instant| ordered::spellings(instant, zone).take(ways)).collect())
    }

    /// See [`text::separator`].
    pub fn separator(&self) -> char {
        let needles = self.marks.iter().filter_map(|mark| match mark {
            Mark::Search { needles, .. } => Some(&needles.items),
            _ => None,
        });
        text::separator(self.written().chain(needles.flatten()).filter_map(Scalar::as_text))
    }

    fn texts(&self, fields: &[CompiledField], count: usize) -> Vec<String> {
        let mut texts: Vec<_> = fields.iter().flat_map(|field| field.source.offered()).cloned().collect();
        let written = || self.written().filter_map(Scalar::as_text);
        texts.extend(written().map(String::from));
        if self.mixed_case {
            let is_exact = |text: &str| {
                let text = Scalar::Text(text.into());
                self.constants.binary_search(&text).is_ok() || self.members[0].contains_key(&text)
            };
            let folded = self.members[1].keys().filter_map(Scalar::as_text);
            texts.extend(folded.flat_map(|folded| text::spellings(folded).filter(|text| !is_exact(text)).take(count)));
        }
        if self.families.contains(&FieldType::Datetime) {
            texts.extend(written().map(str::to_uppercase));
        }
        texts.extend(FILLERS.map(String::from));
        let separator = self.separator().to_string();
        texts.extend((1..=count).map(|length| separator.repeat(length)));
        if !self.opaque_ends {
            let ends = self.ends(Position::End);
            for start in self.ends(Position::Start) {
                texts
                    .extend(ends.iter().flat_map(|end| [FILLERS[0], &separator].map(|gap| [start, gap, end].concat())));
            }
        }
        texts
    }
}
