//! The explanation of a diff as text, in the form of the review page.

use findings::{Consequence, ConsequenceKind, ExplainedEdit, Explanation, Finding};
use messages::{Message, msg, t};

/// With `unfolded`, it also has the folded consequences, the exact conditions and the examples.
pub fn lines(explanation: &Explanation, warnings: &[Finding], unfolded: bool) -> Vec<String> {
    let totals = explanation.totals.iter().map(|&change| {
        let (title, caption) = (change.title(), change.caption());
        match explanation.proviso(change) {
            Some(proviso) => t!("diff-total-only", title = title, caption = caption, proviso = proviso),
            None => t!("diff-total", title = title, caption = caption),
        }
    });
    let worst_case = explanation.worst_case.iter().map(|worst_case| worst_case.sentence.text());
    let mut lines = Vec::from_iter(totals.chain([explanation.conclusion().text()]).chain(worst_case));

    let is_of_several = explanation.edits.iter().any(|edit| edit.policy != explanation.edits[0].policy);
    for edit in &explanation.edits {
        lines.push(String::new());
        let heading = match edit.badges.is_empty() {
            true => edit.title.clone(),
            false => msg!("diff-edit", title = &edit.title, badges = Message::list(edit.badges.clone())),
        };
        lines.push(if is_of_several { format!("{}: {heading}", edit.policy) } else { heading.text() });
        lines.extend(indented(edit_lines(edit, unfolded)));
    }
    for warning in warnings {
        lines.extend([String::new(), t!("diff-warning", warning = warning.sentences())]);
    }
    lines
}

fn edit_lines(edit: &ExplainedEdit, unfolded: bool) -> Vec<String> {
    let mut lines = Vec::from_iter(edit.details.iter().chain(&edit.summary).map(Message::text));
    let (shown, folded): (Vec<_>, Vec<_>) = edit.consequences.iter().partition(|it| unfolded || !it.folded);
    lines.extend(shown.into_iter().flat_map(|consequence| consequence_lines(consequence, unfolded)));
    let mut kinds = Vec::from_iter(folded.into_iter().map(|consequence| consequence.kind));
    kinds.dedup();
    lines.extend(kinds.into_iter().map(|kind| format!("▸ {}", kind.folded_line())));
    lines
}

fn consequence_lines(consequence: &Consequence, unfolded: bool) -> Vec<String> {
    let Consequence { from, to, when, note, conditions, example_sentence, .. } = consequence;
    let change = match consequence.kind {
        ConsequenceKind::Outputs => msg!("diff-other-outputs", outcome = to.label()),
        _ if from == to => to.label(),
        _ => msg!("diff-outcomes", from = from.label(), to = to.label()),
    };
    let mut below = Vec::from_iter(Some(note.text()).filter(|note| !note.is_empty()));
    if unfolded {
        for list in conditions {
            below.push(t!("diff-conditions", heading = &list.heading));
            below.extend(indented(list.lines.iter().map(Message::text)));
        }
        below.push(t!("diff-example", example = example_sentence));
    }
    let heading = format!("• {}", msg!("diff-consequence", change = change, when = when.to_string()));
    [heading].into_iter().chain(indented(below)).collect()
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}
