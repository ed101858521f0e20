//! Signing in through OpenID Connect.
//!
//! The provider sends the browser back to a page, and that page makes the call which signs in. The cookie is thus only
//! ever set and read by a request from our own origin, and can stay `SameSite=Strict`.

mod id_token;
mod provider;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use wire::{Account, ApiError, Arrival, Departure, Event, Result, Roles, Session};

pub use self::provider::{OidcOptions, Provider};
use super::accounts::{Credentials, NewAccount, by_name, store_roles};
use super::{Caller, Write, secrets};
use crate::{Service, ensure, fault};

/// The session's entry for somebody whose name a local account has.
const UNLINKED: &str = "unlinked";
const TIME_TO_LINK: SignedDuration = SignedDuration::from_mins(10);

/// Somebody for whom the provider has vouched.
#[derive(Serialize, Deserialize)]
struct Identity {
    issuer: String,
    subject: String,
    /// People can often choose it, so it never leads to an account.
    name: String,
    roles: Roles,
}

impl Service {
    /// Call it once, before serving.
    pub fn offer_sso(&self, provider: Option<Provider>) {
        if let Some(provider) = provider {
            self.door.provider.get_or_init(|| provider);
        }
    }

    pub async fn begin_sso(&self, caller: &Caller) -> Result<Departure> {
        caller.browser()?;
        let ticket = secrets::random()?;
        Ok(Departure { url: self.provider()?.entrance(&ticket).await.map_err(failed)?.into(), ticket })
    }

    pub async fn finish_sso(&self, caller: &Caller, ticket: String, query: String) -> Result<Arrival> {
        let browser = caller.browser()?;
        // The state of an empty ticket is no secret.
        let ticket = if ticket.is_empty() { secrets::random()? } else { ticket };
        let identity = self.provider()?.identify(&ticket, &query).await.map_err(failed)?;
        let mut write = self.write_as(&identity.name).await?;
        let known =
            sql!("SELECT * FROM accounts WHERE issuer = $1 AND subject = $2", identity.issuer, identity.subject);
        let known: Option<(Account, Credentials)> = known.pairs(&mut write).await?.pop();
        let (account, epoch) = match known {
            Some((account, Credentials { epoch, .. })) => {
                ensure(!account.disabled, || ApiError::forbidden("Your account is disabled."))?;
                (account, epoch)
            }
            None if identity.roles.is_empty() => return Err(no_role()),
            // A second account under a made-up name would let one person write with one and approve with the other.
            None if by_name(&mut write, &identity.name).await?.is_some() => {
                drop(write);
                browser.session.cycle_id().await.map_err(fault)?;
                browser.session.insert(UNLINKED, (&identity, Timestamp::now())).await.map_err(fault)?;
                return Ok(Arrival::NameTaken(identity.name));
            }
            None => {
                let new = NewAccount::without_password(&identity.name, identity.roles.clone())?;
                let account = new.insert(&mut write).await?;
                identity.link(&mut write, &account).await?
            }
        };
        self.admit(caller, write, account, epoch, identity.roles).await.map(Arrival::SignedIn)
    }

    pub async fn link_account(&self, caller: &Caller, password: String) -> Result<Session> {
        let browser = caller.browser()?;
        let unlinked: Option<(Identity, Timestamp)> = browser.session.get(UNLINKED).await.map_err(fault)?;
        let unlinked = unlinked.filter(|(_, since)| Timestamp::now() < *since + TIME_TO_LINK);
        let (identity, _) = unlinked.ok_or_else(|| ApiError::forbidden("That took too long. Sign in again."))?;
        let (account, _) = self.check_password(browser, &identity.name, password).await?;
        browser.session.remove_value(UNLINKED).await.map_err(fault)?;
        let mut write = self.write(&account).await?;
        write.record(Event::AccountLinked, &identity.issuer).await?;
        let (account, epoch) = identity.link(&mut write, &account).await?;
        self.admit(caller, write, account, epoch, identity.roles).await
    }

    /// The provider has the last word on roles. Where it gives none, the account's tokens lose theirs too.
    async fn admit(
        &self,
        caller: &Caller,
        mut write: Write,
        account: Account,
        epoch: i64,
        roles: Roles,
    ) -> Result<Session> {
        if account.roles != roles {
            write.actor.clone_from(&account.name);
            store_roles(&mut write, &account, &roles).await?;
        }
        write.commit().await?;
        ensure(!roles.is_empty(), no_role)?;
        self.enter(caller.browser()?, Account { roles, ..account }, epoch).await
    }

    fn provider(&self) -> Result<&Provider> {
        self.door.provider.get().ok_or_else(|| ApiError::not_found("single sign-on on this server"))
    }
}

impl Identity {
    /// The password goes, or it would let somebody in whom the provider has shut out. Answers with the new epoch.
    async fn link(&self, write: &mut Write, account: &Account) -> Result<(Account, i64)> {
        let link = sql!(
            "UPDATE accounts SET issuer = $2, subject = $3, password_hash = NULL, epoch = epoch + 1 WHERE id = $1
             RETURNING epoch",
            account.id,
            self.issuer,
            self.subject,
        );
        Ok((Account { issuer: Some(self.issuer.clone()), ..account.clone() }, link.one(write).await?))
    }
}

fn failed(cause: String) -> ApiError {
    tracing::warn!("single sign-on failed: {cause:?}");
    ApiError::forbidden(format!("Single sign-on failed: {cause}."))
}

fn no_role() -> ApiError {
    ApiError::forbidden("None of your groups has a role in Policy Canvas. Ask whoever manages your groups.")
}
