//! The advisory pack that comes with the product. What each entry matches is in a JSON file, and its text is in the
//! message catalog.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use messages::{Language, Message, msg};
use model::{Key, Outcome, Part, Then};
use serde::Deserialize;

use crate::{Advisories, Advisory, Code, Finding, Matcher, Offer};

/// Goes up whenever the pack gains an entry or a word, so that stored packs can gain it too.
const EDITION: u32 = 1;

/// An entry without its text.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    id: String,
    /// The edition that brought it.
    #[serde(default)]
    since: u32,
    matches: Matcher,
    /// The words for its field that each later edition brought.
    #[serde(default)]
    more_fields: BTreeMap<u32, Vec<String>>,
    template: Option<Key>,
    /// The outcome that its fix gives.
    offer: Option<Outcome>,
}

struct Texts {
    title: Message,
    why: Message,
    step: Message,
    offer_label: Option<Message>,
    offer_message: Option<Message>,
}

/// Each text of each entry: the entry's id, the English that is stored, and the message that it came from.
static TRANSLATIONS: LazyLock<Vec<(String, String, Message)>> = LazyLock::new(|| {
    let mut translations = Vec::new();
    for Definition { id, .. } in definitions() {
        let Texts { title, why, step, offer_label, offer_message } = texts(&id);
        let messages = [title, why, step].into_iter().chain(offer_label).chain(offer_message);
        translations.extend(messages.map(|message| (id.clone(), message.render(Language::English), message)));
    }
    translations
});

impl Advisories {
    /// Its text is English whoever asks, because a pack is stored and edited. See [`Advisory::translated`].
    pub fn built_in() -> Self {
        Self { edition: EDITION, entries: definitions().into_iter().map(Definition::entry).collect() }
    }

    /// A stored pack, with the entries and words that the built-in one has gained since. What its reviewers edited,
    /// switched off or removed stays so.
    pub fn upgraded(mut self) -> Self {
        if self.edition >= EDITION {
            return self;
        }
        for definition in definitions() {
            let is_new = definition.since > self.edition;
            match self.entries.iter_mut().find(|entry| entry.id == definition.id) {
                Some(Advisory { matches: Matcher { fields, .. }, .. }) => {
                    let added = definition.more_fields.range(self.edition + 1..).flat_map(|(_, words)| words);
                    let added = Vec::from_iter(added.filter(|word| !fields.contains(word)).cloned());
                    fields.extend(added);
                }
                None if is_new => self.entries.push(definition.entry()),
                None => {}
            }
        }
        Self { edition: EDITION, ..self }
    }
}

impl Definition {
    fn entry(self) -> Advisory {
        let Self { id, mut matches, more_fields, template, offer, .. } = self;
        let english = |message: Message| message.render(Language::English);
        let Texts { title, why, step, offer_label, offer_message } = texts(&id);
        let then = Then { outcome: offer, message: offer_message.map(english), ..Then::default() };
        matches.fields.extend(more_fields.into_values().flatten());
        Advisory {
            id,
            enabled: true,
            title: english(title),
            matches,
            why: english(why),
            step: english(step),
            template,
            offer: offer_label.map(|label| Offer { label: english(label), then }),
        }
    }
}

impl Advisory {
    pub fn finding(&self, document: &Key, part: Part) -> Finding {
        let message = Message::sentences([self.translated(&self.why), self.translated(&self.step)]);
        let finding = Finding::new(Code::Advisory, document, part, self.translated(&self.title), message);
        Finding { advisory: Some(self.id.clone()), ..finding }
    }

    /// One of this entry's texts, for showing. Built-in text that nobody has edited is translated, and any other text
    /// is shown as it was typed.
    pub fn translated(&self, text: &str) -> Message {
        let built_in = TRANSLATIONS.iter().find(|(id, english, _)| *id == self.id && english == text);
        built_in.map_or_else(|| Message::verbatim(text), |(.., message)| message.clone())
    }
}

fn definitions() -> Vec<Definition> {
    serde_json::from_str(include_str!("built-in-advisories.json")).expect("the built-in advisories are well formed")
}

fn texts(id: &str) -> Texts {
    match id {
        "minors" => Texts {
            title: msg!("built-in-minors-title"),
            why: msg!("built-in-minors-why"),
            step: msg!("built-in-minors-step"),
            offer_label: Some(msg!("built-in-minors-offer")),
            offer_message: Some(msg!("built-in-minors-message")),
        },
        "protected-attribute" => Texts {
            title: msg!("built-in-protected-attribute-title"),
            why: msg!("built-in-protected-attribute-why"),
            step: msg!("built-in-protected-attribute-step"),
            offer_label: None,
            offer_message: None,
        },
        "unlimited-amount" => Texts {
            title: msg!("built-in-unlimited-amount-title"),
            why: msg!("built-in-unlimited-amount-why"),
            step: msg!("built-in-unlimited-amount-step"),
            offer_label: None,
            offer_message: None,
        },
        "destructive-action" => Texts {
            title: msg!("built-in-destructive-action-title"),
            why: msg!("built-in-destructive-action-why"),
            step: msg!("built-in-destructive-action-step"),
            offer_label: Some(msg!("built-in-destructive-action-offer")),
            offer_message: None,
        },
        "high-risk" => Texts {
            title: msg!("built-in-high-risk-title"),
            why: msg!("built-in-high-risk-why"),
            step: msg!("built-in-high-risk-step"),
            offer_label: Some(msg!("built-in-high-risk-offer")),
            offer_message: None,
        },
        "highest-risk-score" => Texts {
            title: msg!("built-in-highest-risk-score-title"),
            why: msg!("built-in-highest-risk-score-why"),
            step: msg!("built-in-highest-risk-score-step"),
            offer_label: Some(msg!("built-in-highest-risk-score-offer")),
            offer_message: None,
        },
        "otherwise-approve" => Texts {
            title: msg!("built-in-otherwise-approve-title"),
            why: msg!("built-in-otherwise-approve-why"),
            step: msg!("built-in-otherwise-approve-step"),
            offer_label: Some(msg!("built-in-otherwise-approve-offer")),
            offer_message: None,
        },
        "hour-without-zone" => Texts {
            title: msg!("built-in-hour-without-zone-title"),
            why: msg!("built-in-hour-without-zone-why"),
            step: msg!("built-in-hour-without-zone-step"),
            offer_label: None,
            offer_message: None,
        },
        "protected-age" => Texts {
            title: msg!("built-in-protected-age-title"),
            why: msg!("built-in-protected-age-why"),
            step: msg!("built-in-protected-age-step"),
            offer_label: None,
            offer_message: None,
        },
        _ => unreachable!("the built-in advisory {id} has no text"),
    }
}
