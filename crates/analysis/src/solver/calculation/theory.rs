//! The arithmetic side of one search. It turns the classes that are left to each gauge into limits on sums, and tells
//! the search when those have no solution.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use model::Fraction;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::scale::{Gauge, Scale, Span};
use super::unknowns::Meaning;
use crate::solver::arithmetic::{Bound, Column, End, Failure, Linear, Point, Simplex};
use crate::solver::sat::{Advice, Literal, Sat, Slot};
use crate::solver::{Formula, Logic, Set, Solver, Unsettled, Var};

/// Two sums that have at least so many terms in common get a column for those.
const SHARED_TERMS: usize = 3;

/// The most columns of that kind.
const SHARED_COLUMNS: usize = 8;

/// A conflict that involves a gauge with more classes than this is widened to all the classes that it holds for.
const MANY_CLASSES: usize = 16;

pub struct Theory<'a> {
    pub(super) solver: &'a Solver,
    simplex: Simplex<'a>,
    /// The column of each unknown that the search has met.
    pub(super) unknowns: BTreeMap<usize, Column>,
    sums: IndexMap<Linear, Column, FxBuildHasher>,
    links: IndexMap<Var, Link, FxBuildHasher>,
    /// For each column with limits: those that it always has, and the indices of its links.
    limits: FxHashMap<Column, (Span, Vec<usize>)>,
    /// What the versions of a score have in common. That it is a multiple of its step often settles a question at once.
    shared: Vec<Column>,
    /// The unknowns whose facts the search does not have yet.
    fresh: Vec<usize>,
    /// The limits have not changed since they were found to have a solution.
    is_solved: bool,
    /// The last complete solution, with the limits that it was found for.
    pub(super) solution: Option<Simplex<'a>>,
}

/// A gauge whose form is `factor` times a column, plus `offset`.
struct Link {
    slot: Slot,
    column: Column,
    factor: Fraction,
    offset: Point,
    scale: Rc<Scale>,
    /// The classes that were left to it at the last look, and the span around them.
    seen: Set,
    span: Option<Span>,
    /// Its classes are known to leave no gap in that span.
    is_gapless: bool,
}

impl<'a> Theory<'a> {
    pub fn new(solver: &'a Solver) -> Self {
        let (unknowns, sums, links, limits, shared, fresh) = Default::default();
        let simplex = Simplex::new(&solver.budget);
        Self { solver, simplex, unknowns, sums, links, limits, shared, fresh, is_solved: true, solution: None }
    }

    /// From now on the classes of `var` limit its gauge's form, if it has a gauge.
    pub fn link(&mut self, var: Var, slot: Slot) {
        if self.links.contains_key(&var) {
            return;
        }
        let Some(Gauge { mut form, scale }) = self.solver.calculations.gauge(var) else { return };
        let offset = std::mem::take(&mut form.constant).into();
        let (factor, form) = form.normalized();
        let column = self.column(&form);
        let endless = || (End::BOTH.map(Point::infinite), Vec::new());
        self.limits.entry(column).or_insert_with(endless).1.push(self.links.len());
        let link = Link { slot, column, factor, offset, scale, seen: Set::default(), span: None, is_gapless: false };
        self.links.insert(var, link);
    }

    /// The facts of an unknown that was met since the last call, and the variable that must be linked for it.
    pub fn next_fresh(&mut self) -> Option<(Formula, Option<Var>)> {
        let calculations = &self.solver.calculations;
        let unknown = self.fresh.pop()?;
        for operand in calculations.meaning(unknown).operands() {
            operand.terms().iter().for_each(|(unknown, _)| _ = self.unknown(*unknown));
        }
        Some((calculations.unknowns[unknown].facts, calculations.unknowns[unknown].var))
    }

    fn unknown(&mut self, unknown: usize) -> Column {
        if let Some(&column) = self.unknowns.get(&unknown) {
            return column;
        }
        let known = &self.solver.calculations.unknowns[unknown];
        let start = match self.solver.calculations.meaning(unknown) {
            Meaning::Input(var) => self.solver.natural_measure(*var).unwrap_or_default(),
            Meaning::Copies(_, 0) | Meaning::Length(_) => Fraction::ONE,
            // Codes start apart from those of the constants and from each other, as most values are.
            Meaning::Code(_) | Meaning::Sequence(_) | Meaning::Call(..) => -Fraction::from(unknown + 1),
            _ => Fraction::ZERO,
        };
        let column = self.simplex.unknown(start, known.step.clone());
        let always = End::BOTH.map(|end| self.simplex.tightened(column, end, known.range.point(end)));
        self.limits.insert(column, (always, Vec::new()));
        self.update(column);
        self.unknowns.insert(unknown, column);
        self.fresh.push(unknown);
        column
    }

    fn column(&mut self, form: &Linear) -> Column {
        if let Some(unknown) = form.as_unknown() {
            return self.unknown(unknown);
        }
        if let Some(&column) = self.sums.get(form) {
            return column;
        }
        let columns: Linear =
            form.terms().iter().map(|(unknown, factor)| (self.unknown(*unknown), factor.clone())).collect();
        let column = self.simplex.sum(&columns);
        let is_long = form.terms().len() > SHARED_TERMS && self.shared.len() < SHARED_COLUMNS;
        let common = self.sums.keys().take_while(|_| is_long).map(|other| {
            let terms = form.terms().iter().filter(|(unknown, factor)| other.coefficient(*unknown) == Some(factor));
            terms.map(|(unknown, factor)| (self.unknowns[unknown], factor.clone())).collect::<Linear>()
        });
        if let Some(common) = common.max_by_key(|it| it.terms().len()).filter(|it| it.terms().len() >= SHARED_TERMS) {
            let shared = self.simplex.sum(&common);
            self.shared.extend(self.simplex.step(shared).map(|_| shared));
        }
        self.sums.insert(form.clone(), column);
        column
    }

    /// `form` in terms of columns, if the search has met all its unknowns.
    pub(super) fn in_columns(&self, form: &Linear) -> Option<Linear> {
        let terms = form.terms().iter().map(|(unknown, factor)| Some((*self.unknowns.get(unknown)?, factor.clone())));
        let mut columns = terms.collect::<Option<Linear>>()?;
        columns.constant = form.constant.clone();
        Some(columns)
    }

    /// Gives a column the tightest of its limits.
    fn update(&mut self, column: Column) {
        let (always, links) = &self.limits[&column];
        for end in End::BOTH {
            let mut tightest = Bound::from(always[end as usize].clone());
            for &index in links {
                let Link { factor, offset, span: Some(span), .. } = &self.links[index] else { continue };
                let side = end.times(factor) as usize;
                let at = self.simplex.tightened(column, end, span[side].minus(offset).over(factor));
                if end.is_past(&tightest.at, &at) {
                    tightest = Bound { at, reason: Some(2 * index + side) };
                }
            }
            self.simplex.set_bound(column, end, tightest);
        }
        self.is_solved = false;
    }

    /// With `is_final` every clause holds, and only then are gaps and whole numbers looked at.
    pub fn check(&mut self, sat: &Sat, is_final: bool) -> Result<Advice, Unsettled> {
        if self.links.is_empty() {
            return Ok(Advice::Agreed);
        }
        self.solver.budget.spend(self.links.len());
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            if link.seen != *sat.domain(link.slot) {
                link.seen = sat.domain(link.slot).clone();
                link.is_gapless = false;
                let span = link.scale.around(&link.seen);
                if span != link.span {
                    link.span = span;
                    let column = link.column;
                    self.update(column);
                }
            }
        }
        if !self.is_solved {
            let outcome = match self.simplex.align_only(&self.shared) {
                Err(Failure::Unsettled) => self.simplex.check(),
                settled => settled,
            };
            match outcome {
                Ok(()) => self.is_solved = true,
                Err(Failure::Conflict(reasons)) => return Ok(self.conflict(reasons)),
                Err(Failure::Unsettled) => return Err(Unsettled),
            }
        }
        if !is_final {
            return Ok(Advice::Agreed);
        }
        if let Some(split) = self.split() {
            return Ok(Advice::Split(split));
        }
        let mut solution = self.simplex.clone();
        // If it stays open whether there are whole numbers, the replay of an example will tell.
        if let Err(Failure::Conflict(reasons)) = solution.align_fully() {
            return Ok(self.conflict(reasons));
        }
        self.solution = Some(solution);
        Ok(Advice::Agreed)
    }

    /// Fewer classes for a gauge whose classes leave a gap: those around its value, or else those on one side of it.
    fn split(&mut self) -> Option<Literal> {
        for link in self.links.values_mut().filter(|link| !link.is_gapless) {
            self.solver.budget.spend(link.seen.len());
            let pieces = link.scale.pieces(&link.seen);
            link.is_gapless = pieces.first().is_none_or(|(classes, _)| *classes == link.seen);
            if link.is_gapless {
                continue;
            }
            let value = self.simplex.value(link.column).times(&link.factor).plus(&link.offset);
            let around = pieces.iter().find(|(_, [low, high])| *low <= value && value <= *high);
            let below = pieces.iter().filter(|(_, [_, high])| *high < value);
            let below: Set = below.flat_map(|(classes, _)| classes.iter()).collect();
            let set = match around {
                Some((classes, _)) => classes.clone(),
                None if below.is_empty() || below == link.seen => pieces[0].0.clone(),
                None => below,
            };
            return Some(Literal { slot: link.slot, set });
        }
        None
    }

    /// The clause that one of these limits must be looser.
    fn conflict(&self, reasons: Vec<usize>) -> Advice {
        let mut clause = BTreeMap::<Slot, Set>::new();
        let classes = |reason: &usize| self.links[reason / 2].scale.measured.len();
        let widest = reasons.iter().copied().max_by_key(classes).filter(|reason| classes(reason) > MANY_CLASSES);
        for &reason in &reasons {
            let Some((&var, Link { slot, scale, span: Some(span), .. })) = self.links.get_index(reason / 2) else {
                continue;
            };
            let (end, own) = (End::BOTH[reason % 2], &span[reason % 2]);
            let widened = widest.filter(|&it| it == reason).and_then(|_| self.widened(reason, &reasons));
            let limit = widened.as_ref().filter(|limit| end.is_past(*limit, own)).unwrap_or(own);
            let looser = self.solver.logic.universe(var).minus(&scale.within(end, limit));
            let set = clause.entry(*slot).or_default();
            *set = set.or(&looser);
        }
        Advice::Conflict(clause.into_iter().map(|(slot, set)| Literal { slot, set }).collect())
    }

    /// The loosest limit in the place of that of `reason` which still conflicts with the other `reasons`. Without it a
    /// search would try the rows of a long table one by one.
    fn widened(&self, reason: usize, reasons: &[usize]) -> Option<Point> {
        let Link { column, factor, offset, .. } = &self.links[reason / 2];
        let mut trial = self.simplex.clone();
        for (&limited, (always, _)) in &self.limits {
            for end in End::BOTH {
                if trial.bound(limited, end).reason.is_some_and(|it| it == reason || !reasons.contains(&it)) {
                    trial.set_bound(limited, end, always[end as usize].clone().into());
                }
            }
        }
        trial.check().ok()?;
        let inwards = End::BOTH[reason % 2].opposite();
        let reach = trial.optimize(*column, inwards.times(factor)).ok().filter(Point::is_finite)?;
        let reach = reach.times(factor).plus(offset);
        Some(if reach.exact().is_some() { Point::beside(reach.real, inwards) } else { reach.real.into() })
    }

    /// The signs of those sums that the last solution makes exactly zero.
    pub fn zeros(&self) -> impl Iterator<Item = Var> {
        let is_zero = |Link { column, factor, offset, .. }: &Link| {
            self.solution.as_ref().is_some_and(|it| it.value(*column).times(factor).plus(offset) == Point::default())
        };
        let signs = self.links.iter().filter(|(var, _)| **var >= Logic::FIRST_SIGN);
        signs.filter(move |(_, link)| is_zero(link)).map(|(&var, _)| var)
    }

    /// How far `form` can go towards `end` within the limits of the last solution.
    pub fn reach(&self, form: &Linear, end: End) -> Option<Point> {
        let form = self.in_columns(form)?;
        let mut trial = self.solution.clone()?;
        let column = trial.sum(&form);
        let reach = trial.optimize(column, end).ok()?;
        Some(trial.tightened(column, end, reach).plus(&form.constant.into()))
    }
}
