//! The edits of a policy, in words.

use findings::{Anchor, ExplainedEdit};
use messages::{Message, count, msg};
use model::redline::{self, ListChange, Mark, Pair, RuleChange, TableChange, ValueChange};
use model::{Condition, Field, FieldType, Policy, sentence};

use super::cause::Subject;
use super::delta;
use super::versions::{Versions, both};

/// How many lines a list has before it counts the rest.
const LINES: usize = 30;

/// The first of `lines`, and how many more there are.
pub fn limited(lines: impl ExactSizeIterator<Item = Message>) -> Vec<Message> {
    let more = lines.len().saturating_sub(LINES);
    lines.take(LINES).chain((more > 0).then(|| msg!("line-more", more = count(more)))).collect()
}

impl Versions<'_> {
    /// Every edit that could change a decision, in the order of the policy's page. A rule that only uses an edited
    /// list is given with `false`.
    pub fn edits(&self) -> Vec<(Anchor, bool)> {
        let policy = self.redline.policy.as_ref();
        if policy.map(|_| ()).mark() != Mark::Same {
            return vec![(Anchor::Policy, true)];
        }
        let has_list =
            |condition: Pair<&Condition>| condition.latest().is_some_and(|it| !self.edited_lists(it).is_empty());
        let scope = policy.map(|policy| &policy.scope);
        let settings = [
            (Anchor::Priority, policy.map(|policy| policy.priority).mark() != Mark::Same),
            (Anchor::Validity, self.has_other_validity()),
            (Anchor::Scope, scope.unless_equivalent().mark() != Mark::Same || has_list(scope)),
        ];
        let last = [
            (Anchor::Otherwise, policy.map(|policy| &policy.otherwise).mark() != Mark::Same),
            (Anchor::Limits, policy.map(Policy::limits_meaning).mark() != Mark::Same),
        ];
        let definitions = self.definitions.iter().map(|(anchor, _)| (anchor.clone(), true));
        let rules = self.redline.rules.iter().zip(0..).filter_map(|(change, place)| {
            let is_listed = change.is_changed() || has_list(change.rule.as_ref().map(|rule| &rule.when));
            is_listed.then(|| (self.anchor(Subject::Rule(place)), change.is_changed()))
        });
        let is_edited = |(_, is_edited): &(Anchor, bool)| *is_edited;
        settings
            .into_iter()
            .filter(is_edited)
            .chain(definitions)
            .chain(rules)
            .chain(last.into_iter().filter(is_edited))
            .collect()
    }

    pub fn rule_change(&self, anchor: &Anchor) -> Option<(usize, &RuleChange)> {
        let Anchor::Rule { before, after } = anchor else { return None };
        let (side, id) = after.clone().map(|id| (1, id)).or_else(|| Some((0, before.clone()?)))?;
        let place = self.place(side, &findings::Step::Rule(id))?;
        Some((place, &self.redline.rules[place]))
    }

    fn table_change(&self, id: &str) -> Option<(&ValueChange, &TableChange)> {
        self.redline.values.iter().find_map(|value| match value {
            ValueChange::Table(change) if change.table.as_ref().latest()?.id == id => Some((value, &**change)),
            _ => None,
        })
    }

    pub fn title(&self, anchor: &Anchor) -> Message {
        let policy = self.redline.policy.as_ref();
        let title = match anchor {
            Anchor::Policy => policy.latest().map(|policy| msg!("edit-policy", name = policy.name())),
            Anchor::Rule { .. } => self.rule_change(anchor).and_then(|(_, change)| {
                let (rule, number) = change.rule.as_ref().zip(change.number).latest()?;
                Some(sentence::rule_name(rule, number))
            }),
            Anchor::Otherwise => Some(msg!("decider-otherwise")),
            Anchor::Scope => Some(msg!("edit-scope")),
            Anchor::Validity => Some(msg!("edit-validity")),
            Anchor::Priority => Some(msg!("edit-priority")),
            Anchor::Limits => Some(msg!("edit-limits")),
            Anchor::Field(path) => policy.and_then(|policy| policy.field(path)).latest().map(|field| {
                msg!("edit-field", calculated = field.is_calculated(), name = sentence::field_label(field))
            }),
            Anchor::Table(id) => self.table_change(id).and_then(|(value, _)| {
                Some(msg!("edit-field", calculated = true, name = value.name(self.redline.vocabulary()).latest()?))
            }),
        };
        title.unwrap_or_default()
    }

    /// The edit, with no consequences yet.
    pub fn edit(&self, anchor: Anchor) -> ExplainedEdit {
        let policy = self.redline.policy.as_ref();
        let fields = self.redline.vocabulary();
        let edited = |lines| (vec![msg!("badge-edited")], lines);
        let (mut badges, mut details) = match &anchor {
            Anchor::Policy if policy.before.is_none() => (vec![msg!("badge-new")], self.whole_policy(1)),
            Anchor::Policy => (vec![msg!("badge-retired")], self.whole_policy(0)),
            Anchor::Rule { .. } => {
                self.rule_change(&anchor).map(|(_, change)| rule(change, fields)).unwrap_or_default()
            }
            Anchor::Otherwise => edited(before_and_now(policy.map(otherwise))),
            Anchor::Scope => {
                let scope = policy.map(|policy| &policy.scope).unless_equivalent();
                let said = scope.zip(fields).map(|(scope, fields)| delta::whole(scope, fields));
                (badge(scope.mark()), before_and_now(said))
            }
            Anchor::Validity => {
                edited(before_and_now(policy.map(|it| validity(it).unwrap_or_else(|| msg!("detail-always")))))
            }
            Anchor::Priority => edited(before_and_now(policy.map(|it| Message::verbatim(it.priority.to_string())))),
            Anchor::Limits => {
                let [before, after] =
                    both(redline::rate_limits(policy)).map(|it| it.or_else(|| Some(msg!("detail-none"))));
                edited(before_and_now(Pair { before, after }))
            }
            Anchor::Field(path) => {
                let field = policy.and_then(|policy| policy.field(path));
                let formula = redline::terms(field.and_then(|field| field.formula.as_ref()), fields);
                (badge(field.mark()), [before_and_now(formula), field_lines(field)].concat())
            }
            Anchor::Table(id) => self
                .table_change(id)
                .map(|(value, change)| (badge(value.mark()), table(change, fields)))
                .unwrap_or_default(),
        };
        let lists = self.lists_at(&anchor);
        badges.extend((!lists.is_empty()).then(|| msg!("badge-list-edited")));
        details.extend(lists.into_iter().flat_map(list_lines));
        let title = self.title(&anchor);
        ExplainedEdit {
            policy: self.key.clone(),
            anchor,
            title,
            badges,
            details,
            summary: None,
            consequences: Vec::new(),
        }
    }

    /// The edited lists that the part at `anchor` uses.
    pub fn lists_at(&self, anchor: &Anchor) -> Vec<&ListChange> {
        let uses = |name: &str| match anchor {
            Anchor::Rule { .. } => {
                self.rule_change(anchor).and_then(|(_, it)| it.rule.as_ref().latest()).is_some_and(|rule| {
                    rule.when.uses_list(name) || rule.then.terms().any(|term| redline::term_uses_list(term, name))
                })
            }
            Anchor::Scope => self.source(1).is_some_and(|policy| policy.scope.uses_list(name)),
            Anchor::Table(id) => self.table_change(id).is_some_and(|(value, _)| value.uses_list(name)),
            Anchor::Field(path) => {
                let formula = Field::find(self.fields(1), path).and_then(|field| field.formula.as_ref());
                formula.is_some_and(|term| redline::term_uses_list(term, name))
            }
            _ => false,
        };
        self.redline.lists.iter().filter(|list| list.is_edit() && uses(&list.name)).collect()
    }

    fn whole_policy(&self, side: usize) -> Vec<Message> {
        let Some(policy) = self.source(side) else { return Vec::new() };
        let fields = &policy.fields;
        let settings = [
            Some(labelled(msg!("edit-scope"), delta::whole(&policy.scope, fields))),
            Some(labelled(msg!("edit-priority"), Message::verbatim(policy.priority.to_string()))),
            validity(policy).map(|window| labelled(msg!("edit-validity"), window)),
        ];
        let values = fields.iter().filter_map(|field| {
            Some(labelled(sentence::field_label(field), sentence::definition(field, policy.definitions())?))
        });
        let rules = policy.rules.iter().enumerate();
        let rules =
            rules.map(|(index, rule)| labelled(sentence::rule_name(rule, index + 1), sentence::rule(rule, fields)));
        let last = [
            Some(labelled(msg!("decider-otherwise"), otherwise(policy))),
            policy.limits_in_words().map(|limits| labelled(msg!("edit-limits"), limits)),
        ];
        let values = limited(Vec::from_iter(values).into_iter());
        settings.into_iter().flatten().chain(values).chain(limited(rules)).chain(last.into_iter().flatten()).collect()
    }
}

fn labelled(label: Message, text: Message) -> Message {
    msg!("line-labelled", label = label, text = text)
}

fn badge(mark: Mark) -> Vec<Message> {
    match mark {
        Mark::Same => Vec::new(),
        Mark::Edited => vec![msg!("badge-edited")],
        Mark::Added => vec![msg!("badge-added")],
        Mark::Removed => vec![msg!("badge-removed")],
    }
}

/// A line for each side, or one line if only one side has it or both say the same.
fn before_and_now(said: Pair<Message>) -> Vec<Message> {
    match said {
        Pair { before: Some(before), after: Some(after) } if before != after => {
            vec![msg!("detail-before", text = before), msg!("detail-now", text = after)]
        }
        _ => Vec::from_iter(said.latest()),
    }
}

fn rule(change: &RuleChange, fields: Pair<&[Field]>) -> (Vec<Message>, Vec<Message>) {
    let mut badges = badge(change.mark);
    if let (true, [Some(from), Some(to)]) = (change.moved, both(change.number)) {
        badges.push(msg!("badge-moved", from = from, to = to));
    }
    let said = change.rule.as_ref().zip(fields).map(|(rule, fields)| sentence::rule(rule, fields));
    let is_only_text = change.mark == Mark::Edited && said.mark() == Mark::Same;
    (badges, before_and_now(said).into_iter().chain(is_only_text.then(|| msg!("detail-only-text"))).collect())
}

fn otherwise(policy: &Policy) -> Message {
    policy.otherwise.as_ref().map_or_else(|| msg!("detail-abstains"), |then| sentence::then_in(then, &policy.fields))
}

fn validity(policy: &Policy) -> Option<Message> {
    let instant = |written: &Option<String>| Some(sentence::value(&written.clone()?.into(), FieldType::Datetime));
    match [&policy.valid_from, &policy.valid_until].map(instant) {
        [Some(from), Some(until)] => Some(msg!("detail-from-until", from = from, until = until)),
        [Some(from), None] => Some(msg!("detail-from", from = from)),
        [None, until] => Some(msg!("detail-until", until = until?)),
    }
}

fn changed(label: Message, said: Pair<Message>) -> Message {
    let [before, after] = both(said).map(|side| side.unwrap_or_else(|| msg!("detail-none")));
    msg!("detail-changed", label = label, before = before, after = after)
}

/// How a field that both versions have is read in another way.
fn field_lines(field: Pair<&Field>) -> Vec<Message> {
    let read = field.map(|field| Field { formula: None, ..field.clone() });
    let settings = redline::field_settings(read.as_ref()).into_iter().filter(|_| field.mark() == Mark::Edited);
    settings.map(|(label, said)| changed(label, said)).collect()
}

fn table(change: &TableChange, fields: Pair<&[Field]>) -> Vec<Message> {
    let table = change.table.as_ref().zip(fields);
    let rows = change.rows.iter().filter(|row| row.is_changed()).filter_map(|row| {
        let sides = table.zip(row.row.as_ref());
        let (((latest, _), named), number) = sides.zip(row.number).latest()?;
        let name = sentence::row_name(latest, named, number);
        let said = sides.map(|((table, fields), row)| sentence::row(table, row, fields));
        Some(match (said.mark(), row.row.as_ref().map(|row| &row.when).mark()) {
            (Mark::Added, _) => msg!("detail-line-added", name = name, text = said.latest()?),
            (Mark::Removed, _) => msg!("detail-line-removed", name = name, text = said.latest()?),
            (Mark::Same, _) if row.moved => msg!("detail-line-moved", name = name, text = said.latest()?),
            (Mark::Same, _) => labelled(name, said.latest()?),
            (Mark::Edited, Mark::Same) => {
                let before = sides.before.map(|((table, fields), row)| sentence::settings(table, &row.set, fields));
                msg!("detail-line-reweighted", name = name, text = said.latest()?, before = before?)
            }
            (Mark::Edited, _) => changed(name, said),
        })
    });
    let mut lines = limited(Vec::from_iter(rows).into_iter());
    if change.table.before.is_some() && change.table.after.is_some() {
        let otherwise = table.map(|(table, fields)| sentence::settings(table, &table.otherwise, fields));
        lines.extend((otherwise.mark() != Mark::Same).then(|| changed(msg!("decider-otherwise"), otherwise)));
        let mode = table.map(|(table, _)| msg!("detail-mode", all = table.mode == model::TableMatch::All));
        lines.extend((mode.mark() != Mark::Same).then(|| before_and_now(mode)).into_iter().flatten());
        for field in &change.fields {
            let label = field.as_ref().latest().map(sentence::field_label).unwrap_or_default();
            lines.extend(field_lines(field.as_ref()).into_iter().map(|line| labelled(label.clone(), line)));
        }
    }
    lines
}

fn list_lines(list: &ListChange) -> impl Iterator<Item = Message> {
    let said = |entries: &[_]| (!entries.is_empty()).then(|| delta::entries(entries, FieldType::Text));
    let added = said(&list.added).map(|entries| msg!("detail-list-added", name = &list.name, entries = entries));
    let removed = said(&list.removed).map(|entries| msg!("detail-list-removed", name = &list.name, entries = entries));
    added.into_iter().chain(removed)
}
