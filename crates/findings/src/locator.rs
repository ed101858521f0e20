//! Sorts real requests into the consequences of an explanation, without the solver.

use std::collections::HashMap;
use std::sync::Arc;

use model::{Clock, CompiledPolicy, Decision, Key, Request, catalog};

use crate::{Anchor, Decider, Explanation, Route, Step};

/// The index of an edit in [`Explanation::edits`], and that of one of its consequences.
pub type Place = (usize, usize);

pub struct Locator {
    routes: HashMap<[Decider; 2], Vec<(Route, Place)>>,
    limits: HashMap<Key, Place>,
}

impl Locator {
    pub fn new(explanation: &Explanation) -> Self {
        let mut routes = HashMap::<_, Vec<_>>::new();
        let mut limits = HashMap::new();
        for (index, edit) in explanation.edits.iter().enumerate() {
            if edit.anchor == Anchor::Limits && !edit.consequences.is_empty() {
                limits.insert(edit.policy.clone(), (index, 0));
            }
            for (inner, consequence) in edit.consequences.iter().enumerate() {
                for route in &consequence.routes {
                    let deciders = [route.from.clone(), route.to.clone()];
                    routes.entry(deciders).or_default().push((route.clone(), (index, inner)));
                }
            }
        }
        Self { routes, limits }
    }

    /// The consequence for `request`, which has one action, and on which the old and the new `sides` made `decisions`
    /// before any rate limit. The policies are consulted only where several edits lead to the same two decisions.
    pub fn locate(
        &self,
        decisions: [&Decision; 2],
        sides: [&[Arc<CompiledPolicy>]; 2],
        request: &Request,
        clock: Clock,
    ) -> Option<Place> {
        let routes = self.routes.get(&decisions.map(Decider::of))?;
        if let [(_, place)] = routes[..] {
            return Some(place);
        }
        let step = |side: usize| {
            let key = decisions[1 - side].policy_id.as_ref()?;
            let policy = sides[side].iter().find(|policy| policy.source.key == *key)?;
            Some(Step::of(policy, &*catalog::admit(sides[side], request).ok()?, clock))
        };
        let steps = [0, 1].map(step);
        let fits = |route: &Route| {
            let mut listed = [&route.winner_before, &route.loser_after].into_iter().zip(&steps);
            listed.all(|(listed, found)| listed.is_none() || listed == found)
        };
        routes.iter().find(|(route, _)| fits(route)).map(|(_, place)| *place)
    }

    /// The consequence for a request that both sides approve, and that a rate limit of `policy` stops on one of them.
    pub fn locate_limit(&self, policy: &Key) -> Option<Place> {
        self.limits.get(policy).copied()
    }
}
