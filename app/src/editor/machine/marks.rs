//! Findings, the trial run and live counts, as they show on the diagram and in the table.

use analysis::{Code, Finding};
use jiff::Timestamp;
use leptos::prelude::*;
use model::Part;
use wire::Census;

use super::Drawing;
use crate::diagram::Marks;
use crate::editor::Checks;
use crate::editor::findings::severity_look;
use crate::editor::panel::PanelTab;

pub fn marks(drawing: Drawing, checks: Checks, census: Option<&Census>, tab: PanelTab) -> Marks {
    let (mut marks, shown) = (findings(checks), drawing.draft.shown.get());
    _ = census.map(|census| marks.census(census));
    if let Some(machine) = drawing.compiled.read().as_ref() {
        let broken = checks.findings(|found| found.code == Code::BrokenGuarantee);
        let chosen = broken.iter().find(|found| Some(&found.part) == shown.as_ref()).or(broken.first());
        if tab == PanelTab::Try {
            let (steps, instance) = drawing.trial.run(machine);
            marks.path(&machine.source, &steps, "taken");
            marks.current(&instance.state);
        } else if let Some(events) = chosen.and_then(Finding::events) {
            marks.path(&machine.source, &machine.replay(events, Timestamp::now()), "broken");
            marks.legend.push(("broken", "Path that breaks the guarantee"));
        }
    }
    if let Some(part @ (Part::State(_) | Part::Transition(_))) = shown {
        marks.add(part.clone(), "chosen");
        marks.sought = Some(part);
    }
    marks
}

/// Each part is flagged with its gravest finding.
pub fn findings(checks: Checks) -> Marks {
    let (mut marks, mut found) = (Marks::default(), checks.findings(|_| true));
    found.sort_by_key(|found| std::cmp::Reverse(found.severity));
    for finding in found {
        let words = match finding.code {
            Code::UnreachableState => "Cannot be reached".into(),
            Code::DeadEnd => "Dead end".into(),
            Code::ImpossibleTransition => "Never taken".into(),
            _ => model::sentence::capitalised(finding.severity.name()),
        };
        marks.at(finding.part).flag = Some((severity_look(finding.severity).0, words));
    }
    let problems = checks.problems.get().into_iter();
    for problem in problems.filter(|problem| !problem.unfinished && problem.part != Marks::start()) {
        marks.at(problem.part).flag = Some(("error", "Error".into()));
    }
    marks
}
