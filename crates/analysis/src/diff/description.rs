//! Which requests a row is about: statements that hold for them, less a few exceptions.

use std::collections::BTreeSet;

use messages::{Message, msg};
use serde_json::{Value, json};

use crate::solver::{Cube, Set, Solver, Statement, Style, Var};

/// A part of the region that is not changed in this way.
pub struct Exception {
    /// The requests that its words leave out.
    pub excluded: Cube,
    pub statements: Vec<Statement>,
    /// The statements are ways to escape the exception, not what it consists of.
    escapes: bool,
}

/// What a row says of its requests.
#[derive(Default)]
pub struct Description {
    pub statements: Vec<Statement>,
    /// `None` if there are too many.
    pub exceptions: Option<Vec<Exception>>,
}

impl Exception {
    /// Says "unless A and B", or if it `may_escape` and that has fewer negations, "not A or not B".
    pub fn new(solver: &Solver, cube: &Cube, care: &Cube, may_escape: bool) -> Option<Self> {
        let care = |var: Var| care.get(var).unwrap_or(solver.logic.universe(var)).clone();
        let telling = cube.iter().filter(|(var, set)| !care(*var).within(set));
        let excluded: Cube = telling.map(|(var, set)| (var, set.and(&care(var)))).collect();
        let escapes: Vec<(Var, Set)> = excluded.iter().map(|(var, set)| (var, care(var).minus(set))).collect();
        let said = escapes.iter().map(|escape| solver.statements(&Cube::from_iter([escape.clone()]), care));
        let escaping = said.collect::<Option<Vec<_>>>().filter(|_| may_escape).map(|statements| Self {
            excluded: escapes.iter().map(|(var, set)| (*var, solver.logic.universe(*var).minus(set))).collect(),
            statements: statements.into_iter().flatten().collect(),
            escapes: true,
        });
        // "Unless Age is given" would seem to leave out an unreadable Age too.
        let unless = solver.statements(&excluded, |var| Solver::or_unreadable(&care(var))).map(|statements| Self {
            excluded,
            statements,
            escapes: false,
        });
        let negations = |exception: &Self| exception.statements.iter().map(Statement::negations).sum::<usize>();
        escaping.into_iter().chain(unless).filter(|exception| !exception.statements.is_empty()).min_by_key(negations)
    }
}

impl Description {
    /// Says of each field among `former` that it is the one from before the change.
    pub fn mark_former(&mut self, former: &BTreeSet<Var>) {
        let excepted = self.exceptions.iter_mut().flatten().flat_map(|exception| &mut exception.statements);
        self.statements.iter_mut().chain(excepted).for_each(|statement| statement.mark_if_former(former));
    }

    /// What it says, free of labels and wording.
    pub fn meaning(&self) -> Value {
        let exception = |it: &Exception| (it.escapes, Statement::meaning(&it.statements));
        let exceptions = self.exceptions.as_ref().map(|all| BTreeSet::from_iter(all.iter().map(exception)));
        json!([Statement::meaning(&self.statements), exceptions])
    }

    /// "Role is manager and (Amount is at most 500 or New is no), unless Age is less than 18".
    pub fn message(&self, style: Style) -> Message {
        let (escaping, unless): (Vec<_>, Vec<_>) =
            self.exceptions.iter().flatten().partition(|exception| exception.escapes);
        let is_alone = self.statements.is_empty() && escaping.len() == 1;
        let escapes = escaping.iter().map(|exception| {
            let ways = Message::any_of(exception.statements.iter().map(|statement| statement.message(style)));
            if is_alone { ways } else { msg!("row-group", conditions = ways) }
        });
        let conditions: Vec<_> = self.statements.iter().map(|it| it.message(style)).chain(escapes).collect();
        let requests = match (conditions.is_empty(), self.exceptions.is_some()) {
            (true, true) => msg!("row-every-request"),
            (true, false) => msg!("row-some-requests"),
            (false, true) => Message::all_of(conditions),
            (false, false) => msg!("row-some-requests-where", conditions = Message::all_of(conditions)),
        };
        unless.iter().fold(requests, |requests, exception| {
            msg!("row-unless", requests = requests, exception = Statement::all(&exception.statements, style))
        })
    }
}
