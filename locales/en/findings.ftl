severity-error = Error
severity-warning = Warning
severity-note = Note

# $start and $end are invisible marks around emphasized text.
phrase-strong = { $start }{ $text }{ $end }

permissions-opened = This machine no longer demands an instance for: { $actions }.
permissions-closed = Now rejected unless the request names an instance: { $actions }.

## Why an advisory cannot be saved

advisory-invalid = advisory { $number } ({ $id }): { $cause }
advisory-repeated-id = its id is repeated
advisory-no-id = it needs an id
advisory-no-title = it needs a title
advisory-no-why = it needs to say why it matters
advisory-no-step = it needs a suggested step
advisory-no-field-word = it needs a word by which to find its field
advisory-no-outcome = it needs an outcome to look for
advisory-no-value-word = it needs a word by which to find its values
advisory-empty-word = one of its words is empty
advisory-bad-limit = its limit is not a number
advisory-no-fix-label = its fix needs a label
advisory-no-fix-outcome = its fix needs an outcome

## The built-in advisories. Stored packs are matched by their English, so a change to it leaves them untranslated.

built-in-minors-title = This rule singles out minors.
built-in-minors-why = An age condition below 18 may fall under rules that protect children.
built-in-minors-step = Check whether a guardian should confirm.
built-in-minors-offer = Ask a guardian to confirm
built-in-minors-message = A parent or guardian needs to confirm this.

built-in-protected-attribute-title = This rule decides on a protected attribute.
built-in-protected-attribute-why = Treating people differently on this ground may count as discrimination.
built-in-protected-attribute-step = Check that there is an accepted reason for it, and write that reason in the rule's description.

built-in-unlimited-amount-title = This rule approves any amount.
built-in-unlimited-amount-why = With no upper limit, one slip of the keyboard or one misled agent can move any sum.
built-in-unlimited-amount-step = Check whether it needs a limit, above which a person is asked.

built-in-destructive-action-title = This rule approves a destructive action with no person asked.
built-in-destructive-action-why = Such an action is hard to take back.
built-in-destructive-action-step = Check whether a person should confirm it.
built-in-destructive-action-offer = Ask a person first

built-in-high-risk-title = This rule approves a high risk with no person asked.
built-in-high-risk-why = Requests that are rated as risky are the ones where a mistake costs most.
built-in-high-risk-step = Check whether a person should confirm them.
built-in-high-risk-offer = Ask a person when the risk is high

built-in-highest-risk-score-title = This rule approves the highest risk score with no person asked.
built-in-highest-risk-score-why = Requests that are rated as risky are the ones where a mistake costs most.
built-in-highest-risk-score-step = Check whether a person should confirm them.
built-in-highest-risk-score-offer = Ask a person at the highest risk

built-in-otherwise-approve-title = Whatever no rule takes is approved.
built-in-otherwise-approve-why = That includes the requests that nobody thought of.
built-in-otherwise-approve-step = Check whether the rules could list what is allowed instead.
built-in-otherwise-approve-offer = Reject it instead

built-in-hour-without-zone-title = This rule reads an hour of the day that has no time zone.
built-in-hour-without-zone-why = The caller chooses that number, and nothing says on whose clock it was read.
built-in-hour-without-zone-step = Check whether “Time is during” would serve: it names its zone and uses the server's clock.

built-in-protected-age-title = This rule treats adults differently by age.
built-in-protected-age-why = Age is a protected attribute in many places, so that may count as discrimination.
built-in-protected-age-step = Check that there is a lawful reason for it, and accept this warning with that reason.
