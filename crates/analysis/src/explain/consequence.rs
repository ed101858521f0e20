//! The routes that one edit changes in one way, with their words.

use std::collections::BTreeMap;

use findings::{Anchor, Conditions, Consequence, ConsequenceKind, Decider, Phrase, Step};
use indexmap::IndexMap;
use messages::{Message, msg};
use model::{CompiledRule, Condition, Key, Outcome, Policy, Truth, sentence};

use super::cause::{Cause, Subject};
use super::delta;
use super::edits::limited;
use super::names::{names, sort};
use super::versions::EditedPolicies;
use crate::diff::{FoundRoute, Shift};

/// A consequence, with the policy and the edits that are behind it.
pub type Attributed<'a> = (&'a Key, Vec<Anchor>, Consequence);

/// Routes that share all that a consequence says.
struct Group<'a> {
    /// Several rules can be the cause where one field is read in another way.
    cause: Cause<'a>,
    edits: Vec<Anchor>,
    /// The sentence, if it is about that field and not about the cause.
    reread: Option<Message>,
    routes: Vec<&'a FoundRoute>,
}

impl<'a> EditedPolicies<'a> {
    /// The consequences, and whether every route is in one.
    pub fn consequences(&self, routes: &'a [FoundRoute]) -> (Vec<Attributed<'a>>, bool) {
        let mut causes = BTreeMap::<_, Vec<_>>::new();
        routes.iter().for_each(|found| causes.entry(self.cause(&found.route)).or_default().push(found));
        let is_all = causes.remove(&None).is_none();
        let mut groups = IndexMap::new();
        for (cause, routes) in causes.into_iter().filter_map(|(cause, routes)| Some((cause?, routes))) {
            let versions = &self.versions[cause.key];
            let edits = versions.edits_behind(&cause);
            let reread = versions.reread(&cause, &edits);
            for found in routes {
                let sort_of = |it: &Decider| (it.policy.is_none(), matches!(it.step, Step::Unreadable(_)));
                let way = (found.outcomes(), found.deciders().map(sort_of));
                let key = (cause.key, edits.clone(), reread.clone().ok_or(cause), way);
                let empty = || Group { cause, edits: edits.clone(), reread: reread.clone(), routes: Vec::new() };
                groups.entry(key).or_insert_with(empty).routes.push(found);
            }
        }
        let said = groups.into_values().map(|group| (group.cause.key, group.edits.clone(), self.consequence(&group)));
        (said.collect(), is_all)
    }

    fn consequence(&self, group: &Group) -> Consequence {
        let Group { cause, edits, reread, routes } = group;
        let first = routes.iter().find(|found| found.is_complete).unwrap_or(&routes[0]);
        let [from, to] = first.outcomes();
        let is_lacking = first.deciders().iter().any(|decider| matches!(decider.step, Step::Unreadable(_)));
        let kind = match (is_lacking, from == to) {
            (true, _) => ConsequenceKind::Unreadable,
            (false, true) => ConsequenceKind::Outputs,
            (false, false) => ConsequenceKind::Outcome,
        };
        // To make values readable or unreadable is the very point of such an edit.
        let is_meant = is_lacking && from != to && reread.is_some();
        let folded = kind != ConsequenceKind::Outcome && to != Outcome::Approve && !is_meant;
        let when = reread.clone().unwrap_or_else(|| self.when(cause, edits, routes, folded));
        let earlier = self.earlier_rules(group);
        Consequence {
            kind,
            from,
            to,
            folded,
            when: Phrase::new(when),
            note: self.note(group, !earlier.is_empty()),
            conditions: self.conditions(group, &earlier),
            example: first.witness.request.clone(),
            example_sentence: self.example_sentence(cause, first),
            decisions: first.witness.decisions.clone(),
            routes: routes.iter().map(|found| found.route.clone()).collect(),
        }
    }

    /// The side on which the subject takes the requests. If it does on both, that is the new one.
    fn taking_side(cause: &Cause) -> usize {
        usize::from(cause.truths[1].is_some_and(|truth| truth != Truth::False))
    }

    /// The rules above the subject that may take some of the requests which its sentence describes.
    fn earlier_rules(&self, Group { cause, reread, .. }: &Group) -> Vec<&'a CompiledRule> {
        let versions = &self.versions[cause.key];
        let side = Self::taking_side(cause);
        let found = || {
            let index = versions.rule_index(cause.subject, side).filter(|_| reread.is_none())?;
            let encoding = versions.encodings[side]?;
            let truths = encoding.rules[index];
            let hull = encoding.hull(if cause.truths[side] == Some(Truth::True) { truths.yes } else { !truths.no })?;
            let earlier = encoding.near(&hull).into_iter().take_while(|&other| other < index);
            Some(earlier.map(|other| &encoding.policy.rules[other]).collect())
        };
        found().unwrap_or_default()
    }

    /// Whether another policy may overrule the subject somewhere in the edited one's scope.
    fn has_rival(&self, cause: &Cause) -> bool {
        let versions = &self.versions[cause.key];
        let side = Self::taking_side(cause);
        let Some(own) = versions.encodings[side] else { return false };
        let verdict = versions.rule_index(cause.subject, side).map(|index| own.policy.rules[index].then.outcome);
        let least = (own.policy.source.priority, verdict.unwrap_or(Outcome::Approve));
        let mut others = own.scope.iter().flat_map(|scope| self.sides.policy_sets[side].reaching(scope));
        others.any(|other| {
            other.policy.source.key != *cause.key && (other.policy.source.priority, Outcome::Reject) > least
        })
    }

    fn note(&self, Group { cause, edits, reread, routes }: &Group, has_earlier: bool) -> Message {
        let versions = &self.versions[cause.key];
        let is_whole = matches!(cause.subject, Subject::Policy | Subject::Priority);
        let proviso = match (has_earlier, reread.is_none() && !is_whole && self.has_rival(cause)) {
            (true, true) => Some(msg!("note-no-earlier-rule-or-policy")),
            (true, false) => Some(msg!("note-no-earlier-rule")),
            (false, true) => Some(msg!("note-no-other-policy")),
            (false, false) => None,
        };
        let is_on_card = edits[0] == versions.anchor(cause.subject);
        let stays = routes.iter().all(|found| found.route.from == found.route.to);
        let sides = [0, 1].into_iter().filter_map(|side| {
            let deciders = Vec::from_iter(routes.iter().map(|found| found.deciders()[side]));
            let is_subject = |decider: &&Decider| {
                decider.policy.as_ref() == Some(cause.key)
                    && match cause.subject {
                        Subject::Policy => routes[0].deciders()[1 - side].policy.is_none(),
                        Subject::Rule(place) => versions.place(side, &decider.step) == Some(place),
                        Subject::Otherwise => decider.step == Step::Otherwise,
                        Subject::Priority | Subject::Applies => false,
                    }
            };
            let now = side == 1;
            match deciders[0] {
                first if is_on_card && deciders.iter().all(is_subject) => {
                    let is_lacking = matches!(first.step, Step::Unreadable(_)) && !is_whole;
                    is_lacking.then(|| msg!("note-own-lacking", now = now))
                }
                _ if stays && now => Some(msg!("note-stays", names = names(&self.deciders[side], cause.key, deciders))),
                _ if stays => None,
                Decider { policy: None, .. } => Some(msg!("note-no-policy", now = now)),
                Decider { step: Step::Unreadable(_), .. } => {
                    Some(msg!("note-lacking", now = now, names = names(&self.deciders[side], cause.key, deciders)))
                }
                _ => Some(msg!("note-deciders", now = now, names = names(&self.deciders[side], cause.key, deciders))),
            }
        });
        let others = edits[1..].iter().map(|anchor| versions.title(anchor));
        let together = (edits.len() > 1).then(|| msg!("note-together", edits = Message::and(others)));
        let is_calculated = routes.iter().any(|found| matches!(found.witness.shift, Shift::Calculated(_)));
        let calculated = is_calculated.then(|| msg!("note-calculated"));
        Message::sentences(proviso.into_iter().chain(calculated).chain(sides).chain(together))
    }

    fn conditions(&self, Group { cause, routes, .. }: &Group, earlier: &[&CompiledRule]) -> Vec<Conditions> {
        let versions = &self.versions[cause.key];
        let side = Self::taking_side(cause);
        let fields = versions.fields(side);
        let applies =
            versions.applies(side).filter(|it| cause.subject != Subject::Applies && !delta::conjuncts(it).is_empty());
        let applies = applies.map(|condition: Condition| delta::whole(&condition, fields));
        let earlier = earlier.iter().map(|rule| {
            let name = sentence::rule_name(&rule.source, rule.number);
            msg!("line-labelled", label = name, text = sentence::condition(&rule.source.when, fields))
        });
        let deciders = [0, 1].map(|side| {
            let mut deciders = Vec::from_iter(routes.iter().map(|found| found.deciders()[side]));
            sort(&self.deciders[side], &mut deciders);
            limited(deciders.into_iter().map(|decider| self.decider_line(side, cause.key, decider)))
        });
        let [before, after] = deciders;
        let all = [
            (msg!("conditions-scope"), Vec::from_iter(applies)),
            (msg!("conditions-earlier"), limited(earlier)),
            (msg!("conditions-before"), before),
            (msg!("conditions-after"), after),
        ];
        all.into_iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(heading, lines)| Conditions { heading, lines })
            .collect()
    }

    /// "Rule 16 “VIP limit”: When Tier is vip, then Approve".
    fn decider_line(&self, side: usize, own: &Key, decider: &Decider) -> Message {
        let deciders = &self.deciders[side];
        let Some(encoding) = decider.policy.as_ref().and_then(|key| deciders.policy(key)) else {
            return msg!("line-no-policy");
        };
        let Policy { key, fields, otherwise, scope, .. } = &encoding.policy.source;
        let rule = deciders.rule(decider);
        let label = match rule {
            Some(rule) if key == own => sentence::rule_name(&rule.source, rule.number),
            _ => names(deciders, own, vec![decider]).capitalized(),
        };
        let text = match (&decider.step, rule) {
            (Step::Unreadable(_), _) => {
                let condition = rule.map_or(scope, |rule| &rule.source.when);
                msg!("line-lacking", condition = sentence::condition(condition, fields))
            }
            (_, Some(rule)) => sentence::rule(&rule.source, fields),
            (_, None) => otherwise.as_ref().map(|then| sentence::then_in(then, fields)).unwrap_or_default(),
        };
        msg!("line-labelled", label = label, text = text)
    }

    /// What the example holds for the subject and for its two deciders, and all else that it needs for its outcomes.
    fn example_sentence(&self, cause: &Cause, found: &FoundRoute) -> Message {
        let versions = &self.versions[cause.key];
        let mut vars = Vec::new();
        for (side, decision) in found.witness.decisions.iter().enumerate() {
            let deciding = decision.policy_id.as_ref().and_then(|key| self.deciders[side].policy(key));
            if let Some(encoding) = deciding {
                let rule = self.deciders[side].rule(found.deciders()[side]).map(|rule| &rule.when);
                vars.extend(rule.into_iter().chain([&encoding.policy.applies]).flat_map(|when| encoding.vars(when)));
            }
            if let Some((encoding, index)) = versions.encodings[side].zip(versions.rule_index(cause.subject, side)) {
                vars.extend(encoding.vars(&encoding.policy.rules[index].when));
            }
        }
        vars.extend(self.sides.given_vars(&found.witness.request));
        self.sides.example_sentence(&found.witness.request, vars)
    }
}
