//! Changes to a draft. A drag, a key press, a table cell and a one-click fix all become an [`Edit`].

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Side, Spot};
use crate::meaning::catalog::Action;
use crate::meaning::machine::{self, SavedRun, State, Tie, Transition};
use crate::meaning::{AcceptedWarning, WarningKey};
use crate::meaning::{Condition, Field, Guarantee, Lists, Outcome, RateLimit, Rule, Table, Term, TestCase, Then};

/// An edit that names something which is no longer there changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Several edits that are undone as one.
    Many(Vec<Edit>),
    Describe {
        name: Option<String>,
        description: Option<String>,
    },
    SetPriority(u8),
    SetValidity {
        from: Option<String>,
        until: Option<String>,
    },

    /// Adds the fields that the document does not have yet. Its own copies stay as they are.
    UseFields(Vec<Field>),
    /// Adds a field, or replaces the document's copy.
    PutField(Field),
    /// Does nothing while a condition or a formula reads the field. A table's cells for it go with it.
    RemoveField(String),
    /// Changes the path of a calculated field wherever it stands. Does nothing if `to` is taken.
    RenameField {
        from: String,
        to: String,
    },
    /// The field takes the type of the formula's value.
    SetFormula {
        path: String,
        term: Term,
    },
    /// Adds a table, or replaces the one with its id.
    PutTable(Table),
    /// With its fields. Does nothing while something else reads one.
    RemoveTable(String),
    /// Applies an edit of rules, or of `otherwise`, to the [rows](super::Rows) of a table.
    InTable {
        table: String,
        edit: Box<Edit>,
    },
    /// As [`UseFields`](Self::UseFields), with the tables that give the fields their values.
    UseDefinitions {
        fields: Vec<Field>,
        tables: Vec<Table>,
    },
    /// The same, but the document's own calculated fields at those paths are replaced.
    PutDefinitions {
        fields: Vec<Field>,
        tables: Vec<Table>,
    },
    PutList {
        name: String,
        entries: Vec<Value>,
    },
    RenameList {
        from: String,
        to: String,
    },
    /// Does nothing while a condition uses the list.
    RemoveList(String),

    /// Puts `condition` beside the one at `at`, or in its place if that is blank.
    AddCondition {
        at: Spot,
        side: Side,
        condition: Condition,
    },
    MoveCondition {
        from: Spot,
        to: Spot,
        side: Side,
    },
    SetCondition {
        at: Spot,
        condition: Condition,
    },
    RemoveCondition(Spot),

    /// Inserts before the rule `before`, or at the end, with the fields and lists that the rules use. An id or a
    /// list name that is taken is replaced by a fresh one.
    InsertRules {
        rules: Vec<Rule>,
        before: Option<String>,
        fields: Vec<Field>,
        lists: Lists,
    },
    MoveRules {
        ids: Vec<String>,
        before: Option<String>,
    },
    RemoveRules {
        ids: Vec<String>,
    },
    /// Replaces the rules that have these ids.
    ReplaceRules(Vec<Rule>),
    SetOutcome {
        ids: Vec<String>,
        outcome: Outcome,
    },
    SetOtherwise(Option<Then>),
    SetLimits(Vec<RateLimit>),

    /// Adds a guarantee, or replaces the one with its id.
    PutGuarantee(Guarantee),
    RemoveGuarantee(String),
    /// Adds tests, each under a fresh name if its own is taken.
    AddTests(Vec<TestCase>),
    ReplaceTest {
        index: usize,
        test: TestCase,
    },
    RemoveTest(usize),

    /// Adds an acceptance, or replaces the reason of the one for the same warning.
    AcceptWarning(AcceptedWarning),
    ReopenWarning(WarningKey),

    Machine(MachineEdit),

    /// Puts `action` in the place of the catalog's action with that id, or else at the end.
    PutAction {
        replacing: String,
        action: Box<Action>,
    },
    RemoveAction(String),
}

/// The edits that only a machine has. Guards, fields and lists take the same edits as in a policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MachineEdit {
    /// Adds a state, or replaces the one with its id. A machine that has no initial state starts in it.
    PutState(State),
    /// Changes a state's id wherever it stands. Does nothing if `to` cannot be used or is taken.
    RenameState {
        from: String,
        to: String,
    },
    MoveStates(Vec<(String, [i32; 2])>),
    /// Their transitions go with them. Guarantees and tests stay, so that none is lost unnoticed.
    RemoveStates(Vec<String>),
    SetInitial(String),
    /// Adds a tie to a state, or replaces the one for its action.
    PutTie {
        state: String,
        tie: Tie,
    },
    SetOpenActions(Vec<String>),

    /// Adds a transition at the end, or replaces the one with its id.
    PutTransition(Transition),
    /// Has it tried before the transition `before`, or last.
    ReorderTransition {
        id: String,
        before: Option<String>,
    },
    RemoveTransitions(Vec<String>),
    /// In every transition, timeout, guarantee and test.
    RenameEvent {
        from: String,
        to: String,
    },

    /// Adds a guarantee, or replaces the one with its id. [`Edit::RemoveGuarantee`] removes it.
    PutGuarantee(machine::Guarantee),
    /// Adds a test, under a fresh name if its own is taken. [`Edit::RemoveTest`] removes it.
    AddTest(SavedRun),
    ReplaceTest {
        index: usize,
        test: SavedRun,
    },
}

impl From<MachineEdit> for Edit {
    fn from(edit: MachineEdit) -> Self {
        Self::Machine(edit)
    }
}
