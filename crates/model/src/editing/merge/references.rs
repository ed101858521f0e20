//! Parts that other parts name: lists, states, fields and tables. A merge never leaves a name that points at nothing.

use std::collections::HashSet;

use messages::{Message, msg};
use serde_json::Value;

use super::conflict::{ConflictId, Keep};
use super::merger::Merger;
use crate::editing::{Edit, MachineEdit, fresh_name, naming};
use crate::meaning::machine::{State, Transition};
use crate::meaning::{Document, Field, Machine, Table};

#[derive(Clone, Copy, Hash)]
enum Named {
    List,
    State,
    Table,
    /// A calculated field. The path of any other is not the author's to choose.
    Value,
}

impl Named {
    fn names(self, document: &Document) -> Vec<String> {
        match self {
            Self::List => document.lists().keys().cloned().collect(),
            Self::State => states(document).iter().map(|state| state.id.clone()).collect(),
            Self::Table => document.tables().iter().map(|table| table.id.clone()).collect(),
            Self::Value => document.fields().iter().filter(|it| it.is_calculated()).map(|it| it.path.clone()).collect(),
        }
    }

    fn rename(self, document: &mut Document, from: &str, to: &str) {
        match (self, document) {
            (Self::List, document) => document.apply(Edit::RenameList { from: from.into(), to: to.into() }),
            (Self::State, document) => {
                document.apply(MachineEdit::RenameState { from: from.into(), to: to.into() }.into())
            }
            (Self::Value, document) => document.apply(Edit::RenameField { from: from.into(), to: to.into() }),
            (Self::Table, Document::Policy(policy)) => policy.rename_table(from, to),
            (Self::Table, _) => {}
        }
    }

    /// Whether `new` in `side` is what `old` was in `base`.
    fn is_renamed(self, base: &Document, old: &str, side: &Document, new: &str) -> bool {
        match (self, base, side) {
            (Self::List, ..) => {
                let old = &base.lists()[old];
                let new = &side.lists()[new];
                let entries: HashSet<&Value> = old.iter().collect();
                old == new || 2 * new.iter().filter(|entry| entries.contains(entry)).count() > old.len().max(new.len())
            }
            (Self::State, Document::Machine(base), Document::Machine(side)) => {
                let mut arrows = base.transitions.iter().filter(|arrow| touches(arrow, old)).peekable();
                let follows = |arrow: &Transition| {
                    side.transition(&arrow.id).is_some_and(|now| now.event == arrow.event && touches(now, new))
                };
                let position = |machine: &Machine, id| machine.state(id)?.position;
                match arrows.peek() {
                    Some(_) => arrows.any(follows),
                    None => position(base, old).is_some() && position(base, old) == position(side, new),
                }
            }
            (Self::Value, ..) => {
                Field::find(base.fields(), old).zip(Field::find(side.fields(), new)).is_some_and(|(old, new)| {
                    let cells = |document: &Document, field: &Field| {
                        let table = document.definitions().table_of(field);
                        Vec::from_iter(
                            table.into_iter().flat_map(Table::settings).filter_map(|set| set.get(&field.path).cloned()),
                        )
                    };
                    let (before, after) = (cells(base, old), cells(side, new));
                    let has_same_cells =
                        before.is_empty() && after.is_empty() || before.iter().any(|cell| after.contains(cell));
                    !old.is_inline()
                        && !new.is_inline()
                        && (&old.formula, &old.table, old.kind) == (&new.formula, &new.table, new.kind)
                        && has_same_cells
                })
            }
            (Self::State | Self::Table, ..) => false,
        }
    }

    /// The old and the new name of each that `side` has renamed.
    fn renamed(self, base: &Document, side: &Document) -> Vec<(String, String)> {
        let lacking = |names: Vec<String>, other: &Document| {
            let others = HashSet::<_>::from_iter(self.names(other));
            Vec::from_iter(names.into_iter().filter(|name| !others.contains(name)))
        };
        let mut added = lacking(self.names(side), base);
        let pair = |old: String| {
            let place = added.iter().position(|new| self.is_renamed(base, &old, side, new))?;
            Some((old, added.remove(place)))
        };
        lacking(self.names(base), side).into_iter().filter_map(pair).collect()
    }

    /// Whether the two sides mean different things by `name`.
    fn differs(self, mine: &Document, theirs: &Document, name: &str) -> bool {
        match self {
            Self::List => mine.lists().get(name) != theirs.lists().get(name),
            Self::Table => {
                let [mine, theirs] = [mine, theirs].map(|side| side.tables().iter().find(|table| table.id == name));
                mine != theirs
            }
            Self::Value => {
                let [mine, theirs] = [mine, theirs].map(|side| Field::find(side.fields(), name));
                mine != theirs || mine.is_some_and(Field::is_block)
            }
            Self::State => {
                let found = |side| states(side).iter().find(|state| state.id == name);
                let both = found(mine).zip(found(theirs));
                both.is_some_and(|(mine, theirs)| {
                    mine.name != theirs.name || naming::is_new_state(mine.name()) && mine != theirs
                })
            }
        }
    }
}

impl Merger<'_> {
    /// Edits the three until each name means one thing in all of them, so that the rest can merge part by part.
    pub(super) fn agree_on_names(
        &mut self,
        mut base: Option<&mut Document>,
        mine: &mut Document,
        theirs: &mut Document,
    ) {
        for named in [Named::List, Named::State] {
            separate_additions(named, base.as_deref(), mine, theirs);
            if let Some(base) = base.as_deref_mut() {
                self.follow_renames(named, base, mine, theirs);
            }
        }
        if let Some(base) = base.as_deref_mut() {
            separate_replacements(base, mine, theirs);
            separate_replacements(base, theirs, mine);
            // A value that gets another name makes those that read it differ too.
            while separate_additions(Named::Table, Some(base), mine, theirs)
                | separate_additions(Named::Value, Some(base), mine, theirs)
            {}
            self.follow_renames(Named::Value, base, mine, theirs);
        }
        if let (Some(Document::Machine(base)), Document::Machine(mine), Document::Machine(theirs)) =
            (base, mine, theirs)
        {
            self.settle_removed_states(base, mine, theirs, Keep::Mine);
            self.settle_removed_states(base, theirs, mine, Keep::Theirs);
            // New boxes go below the last one, so two of them may have been put in one place.
            let taken: HashSet<_> = theirs.states.iter().filter_map(|state| state.position).collect();
            for state in
                mine.states.iter_mut().filter(|state| base.state(&state.id).or(theirs.state(&state.id)).is_none())
            {
                state.position = state.position.filter(|position| !taken.contains(position));
            }
        }
    }

    fn follow_renames(&mut self, named: Named, base: &mut Document, mine: &mut Document, theirs: &mut Document) {
        let ours = named.renamed(base, mine);
        let others = named.renamed(base, theirs);
        for old in named.names(base) {
            let now =
                |renamed: &[(String, String)]| renamed.iter().find(|(from, _)| *from == old).map(|(_, to)| to.clone());
            let my_name = now(&ours);
            let their_name = now(&others);
            let name = match (&my_name, &their_name, named) {
                (None, None, _) => continue,
                (Some(mine), Some(theirs), Named::List) if mine != theirs => {
                    let words =
                        [msg!("merge-list-name", name = &old), Message::verbatim(mine), Message::verbatim(theirs)];
                    self.ask(ConflictId::of(&(named, &old, mine, theirs)), false, |_, _| words).pick(mine, theirs)
                }
                // A state's id and a value's path only follow its name, and that is asked about later.
                (_, Some(name), _) | (Some(name), None, _) => name,
            };
            named.rename(base, &old, name);
            named.rename(mine, my_name.as_ref().unwrap_or(&old), name);
            named.rename(theirs, their_name.as_ref().unwrap_or(&old), name);
        }
    }

    /// Asks once about each state that `remover` took out and `other` has worked on, for it and its arrows together.
    fn settle_removed_states(&mut self, base: &Machine, remover: &mut Machine, other: &mut Machine, side: Keep) {
        let removed = Vec::from_iter(base.states.iter().filter(|state| remover.state(&state.id).is_none()));
        let mut kept = Vec::new();
        for old in removed {
            let Some(state) = other.state(&old.id).cloned() else { continue };
            let id = state.id.as_str();
            // An arrow that the remover has led elsewhere does not need the state.
            let was_led_away = |arrow: &Transition| {
                base.transition(&arrow.id).zip(remover.transition(&arrow.id)).is_some_and(|(old, now)| {
                    old.event == now.event && (arrow.from != id || old.from == id) && (arrow.to != id || old.to == id)
                })
            };
            let needs = |arrow: &&Transition| {
                touches(arrow, id) && base.transition(&arrow.id) != Some(*arrow) && !was_led_away(arrow)
            };
            let arrows = Vec::from_iter(other.transitions.iter().filter(needs).cloned());
            let became_initial = other.initial == id && base.initial != id;
            if arrows.is_empty() && !became_initial && (State { position: old.position, ..state.clone() }) == *old {
                continue;
            }
            let conflict = ConflictId::of(&serde_json::to_value((&state, &arrows, became_initial)).ok());
            let keep = self.ask(conflict, false, |wording, _| {
                let gone = msg!("merge-state-removed");
                let there = wording.state_in_use(&state, &arrows);
                let part = msg!("part-state", name = state.name());
                if side == Keep::Mine { [part, gone, there] } else { [part, there, gone] }
            });
            if keep != side {
                kept.push(old);
                continue;
            }
            other.apply(MachineEdit::PutState(old.clone()));
            for arrow in arrows {
                other.apply(match base.transition(&arrow.id) {
                    Some(old) => MachineEdit::PutTransition(old.clone()),
                    None => MachineEdit::RemoveTransitions(vec![arrow.id]),
                });
            }
            if became_initial {
                other.initial.clone_from(&base.initial);
            }
        }
        put_back(base, remover, &kept);
    }
}

/// Gives another name to each part that both sides added under one name, and that is not the same. True if it did.
fn separate_additions(named: Named, base: Option<&Document>, mine: &mut Document, theirs: &Document) -> bool {
    let before = named.names(mine);
    let old = HashSet::<_>::from_iter(base.into_iter().flat_map(|base| named.names(base)));
    let others = HashSet::<_>::from_iter(named.names(theirs));
    let renamed = |side| base.map(|base| named.renamed(base, side)).unwrap_or_default();
    let ours = renamed(&*mine);
    let their_renames = renamed(theirs);
    for name in named.names(mine).into_iter().filter(|name| others.contains(name) && !old.contains(name)) {
        let origin =
            |renames: &[(String, String)]| renames.iter().find(|(_, to)| *to == name).map(|(from, _)| from.clone());
        let is_same = match (origin(&ours), origin(&their_renames)) {
            (None, None) => !named.differs(mine, theirs, &name),
            (ours, theirs) => ours == theirs,
        };
        if !is_same {
            let own = named.names(mine);
            let spelt = |name: &str| if matches!(named, Named::List) { name.into() } else { name.replace(' ', "_") };
            let taken = |name: String| {
                old.contains(&name)
                    || others.contains(&name)
                    || own.contains(&name)
                    || matches!(named, Named::Value)
                        && [&*mine, theirs].iter().any(|side| Field::find(side.fields(), &name).is_some())
            };
            let fresh = spelt(&fresh_name(&name, |name| taken(spelt(name))));
            named.rename(mine, &name, &fresh);
        }
    }
    named.names(mine) != before
}

/// Removing a value frees its path for the next. Gives another to each value of `side` that has taken the path of one
/// on which `other` has worked, so that the two are not merged into one.
fn separate_replacements(base: &Document, side: &mut Document, other: &Document) {
    let definition = |document: &'_ Document, path: &str| {
        let field = Field::find(document.fields(), path)?;
        Some((field.clone(), document.definitions().table_of(field).cloned()))
    };
    for old in base.fields().iter().filter(|field| field.is_calculated()) {
        let [before, own, others] = [base, &*side, other].map(|document| definition(document, &old.path));
        let is_replaced = own.as_ref().is_some_and(|(new, _)| new.table != old.table);
        if is_replaced && others != before && others != own {
            let is_taken = |path: &str| [base, &*side, other].iter().any(|it| Field::find(it.fields(), path).is_some());
            let to = naming::fresh_identifier(&old.path, is_taken);
            side.apply(Edit::RenameField { from: old.path.clone(), to });
        }
    }
}

/// Takes back the removal of `states`, and of the arrows that went with them.
fn put_back(base: &Machine, machine: &mut Machine, states: &[&State]) {
    for state in states {
        machine.states.push((*state).clone());
        if machine.initial.is_empty() && base.initial == state.id {
            machine.initial.clone_from(&state.id);
        }
    }
    let mut place = 0;
    for arrow in &base.transitions {
        let exists = |id: &String| base.state(id).is_none() || machine.state(id).is_some();
        let returns = states.iter().any(|state| touches(arrow, &state.id)) && exists(&arrow.from) && exists(&arrow.to);
        match machine.transitions.iter().position(|found| found.id == arrow.id) {
            Some(found) => place = found + 1,
            None if returns => {
                machine.transitions.insert(place, arrow.clone());
                place += 1;
            }
            None => {}
        }
    }
}

/// Brings back the fields and tables of `side` that `merged` names and lacks. True if there were any.
fn restore_fields(merged: &mut Document, side: &Document) -> bool {
    let is_missed =
        |field: &&Field| Field::find(merged.fields(), &field.path).is_none() && merged.mentions(&field.path);
    let mut edits = Vec::from_iter(side.fields().iter().filter(is_missed).cloned().map(Edit::PutField));
    let is_missed = |table: &&Table| {
        merged.tables().iter().all(|kept| kept.id != table.id)
            && merged.fields().iter().any(|field| field.table.as_ref() == Some(&table.id))
    };
    edits.extend(side.tables().iter().filter(is_missed).cloned().map(Edit::PutTable));
    let restores = !edits.is_empty();
    merged.apply(Edit::Many(edits));
    restores
}

/// Brings back each field, table, list and state that one side removed while the other put it to use.
pub(super) fn restore_used(merged: &mut Document, mine: &Document, theirs: &Document) {
    // What comes back may read more that is gone.
    while restore_fields(merged, theirs) || restore_fields(merged, mine) {}
    if let Document::Policy(policy) = merged {
        policy.drop_unused_inline_fields();
    }
    for side in [theirs, mine] {
        for (name, entries) in side.lists() {
            if !merged.lists().contains_key(name) && merged.uses_list(name) {
                merged.apply(Edit::PutList { name: name.clone(), entries: entries.to_vec() });
            }
        }
        if let Document::Machine(machine) = merged {
            let ends = machine.transitions.iter().flat_map(|arrow| [&arrow.from, &arrow.to]);
            let mut missed: HashSet<_> = ends.chain([&machine.initial]).cloned().collect();
            machine.states.iter().for_each(|state| _ = missed.remove(&state.id));
            machine.states.extend(states(side).iter().filter(|state| missed.contains(&state.id)).cloned());
        }
    }
}

/// A tie, and being open, go with an action that a side has removed, as they do in the editor. But a tie of `base`
/// that is still here was chosen over that removal, and so brings its action back.
pub(super) fn settle_actions(merged: &mut Machine, base: Option<&Machine>) {
    for State { id, actions, ties, .. } in &mut merged.states {
        let old = base.and_then(|base| base.state(id)).map_or(&[][..], |state| &state.ties);
        for tie in ties.iter().filter(|tie| old.iter().any(|old| old.action == tie.action)) {
            if !actions.contains(&tie.action) {
                actions.push(tie.action.clone());
            }
        }
        ties.retain(|tie| actions.contains(&tie.action));
    }
    let Machine { states, open_actions, .. } = merged;
    open_actions.retain(|action| states.iter().any(|state| state.actions.contains(action)));
}

fn states(document: &Document) -> &[State] {
    document.as_machine().map_or(&[], |machine| &machine.states)
}

fn touches(arrow: &Transition, state: &str) -> bool {
    arrow.from == state || arrow.to == state
}
