//! Combines two people's edits of one document. Each edit survives, or is part of a [`Conflict`] for a person to
//! settle.
//!
//! Most of it works on the JSON, so a key that is added to a document merges without a change here.

mod conditions;
mod conflict;
mod items;
mod merger;
mod references;
mod shape;
mod sides;
mod values;
mod wording;

pub use self::conflict::{Choices, Conflict, ConflictId, Keep};
use self::merger::Merger;
use self::shape::Shape;
use self::sides::Sides;
use self::wording::Wording;
use crate::editing::accepted;
use crate::meaning::{Document, DocumentError};

#[derive(Clone, Debug, PartialEq)]
pub struct Merged {
    /// It has `mine` wherever a conflict is still open.
    pub document: Document,
    /// Those without a choice. A choice can raise a further one, so merge again until there is none.
    pub conflicts: Vec<Conflict>,
    /// The old and the new id of each rule of `mine` whose id the other side had given to another rule.
    pub renumbered: Vec<(String, String)>,
}

/// `base` is what both started from. Without one, nothing counts as removed.
pub fn merge(
    base: Option<&Document>,
    mine: &Document,
    theirs: &Document,
    choices: &Choices,
) -> Result<Merged, DocumentError> {
    let base = base.filter(|base| base.kind() == mine.kind());
    let mut merger = Merger {
        choices,
        wording: Wording::new([mine, theirs].into_iter().chain(base)),
        path: Vec::new(),
        open: Vec::new(),
        renumbered: Vec::new(),
    };
    let mut base = base.cloned();
    let mut mine = mine.clone();
    let mut theirs = theirs.clone();
    merger.agree_on_names(base.as_mut(), &mut mine, &mut theirs);

    let json = serde_json::to_value::<&Document>;
    let old = base.as_ref().map(json).transpose()?;
    let ours = json(&mine)?;
    let others = json(&theirs)?;
    let merged = merger.object(Sides { base: old.as_ref(), mine: Some(&ours), theirs: Some(&others) }, Shape::of);
    let mut document = Document::try_from(merged)?;
    if let Document::Machine(machine) = &mut document {
        references::settle_actions(machine, base.as_ref().and_then(Document::as_machine));
    }
    references::restore_used(&mut document, &mine, &theirs);

    let Merger { mut open, renumbered, .. } = merger;
    accepted::settle(&mut document, &mine, &theirs, &renumbered);
    open.retain(|found| !found.needs_no_choice(&document));
    Ok(Merged { document, conflicts: open.into_iter().map(|found| found.conflict).collect(), renumbered })
}
