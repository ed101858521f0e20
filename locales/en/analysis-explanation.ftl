### A diff told edit by edit. $outcome is a participle, such as "approved".

## The edits

edit-policy = Policy “{ $name }”
edit-scope = Scope
edit-validity = Validity
edit-priority = Priority
edit-limits = Rate limits
edit-limits-of = Rate limits of “{ $policy }”
edit-field =
    { $calculated ->
        [yes] Calculated value “{ $name }”
       *[no] Field “{ $name }”
    }

badge-new = New
badge-retired = Retired
badge-added = Added
badge-removed = Removed
badge-edited = Edited
badge-moved = Moved from place { $from } to { $to }
badge-list-edited = List edited

detail-before = Before: { $text }
detail-now = Now: { $text }
detail-changed = { $label }: { $before } → { $after }
detail-none = none
detail-always = Always
detail-from = From { $from }
detail-until = Until { $until }
detail-from-until = From { $from } until { $until }
detail-abstains = Leave it to other policies
detail-only-text = Only its name, description or message is edited.
detail-list-added = Added to list “{ $name }”: { $entries }
detail-list-removed = Removed from list “{ $name }”: { $entries }
detail-line-added = { $name }, added: { $text }
detail-line-removed = { $name }, removed: { $text }
detail-line-moved = { $name }, moved: { $text }
detail-line-reweighted = { $name }: { $text } (before: { $before })
detail-mode =
    { $all ->
        [yes] Every line that applies counts
       *[no] Only the first line that applies counts
    }

summary-listed =
    { $count ->
        [one] { $entries } is now { $outcome }.
       *[other] { $entries } are now { $outcome }.
    }
summary-listed-unless =
    { $count ->
        [one] { $entries } is now { $outcome }, unless another rule decides first.
       *[other] { $entries } are now { $outcome }, unless another rule decides first.
    }
summary-unlisted =
    { $count ->
        [one] { $entries } is no longer { $outcome } by this rule.
       *[other] { $entries } are no longer { $outcome } by this rule.
    }
summary-listed-under = Its effect is listed with another edit: { $edit }.
summary-no-effect = Nothing changes for the requests that this rule decides.

## The requests of a consequence

when-any-request = Any request
when-no-rule = No rule applies
when-test = { $field } { $op } { $value }
when-or = { $first }; or { $next }
when-only-now = “{ $condition }” is now true, and was not before
when-only-before = “{ $condition }” was true before, and is not now
when-and = { $first }, and { $next }
when-and-no-rule = { $first }, and no rule applies
when-approved-by = Requests that “{ $policy }” approves
when-alone-in-list = { $test } (and nothing else of list { $name })
when-lacking = { $fields } is missing or unreadable
when-lacking-some = Some requests with a missing or unreadable value

claim-above = above { $value }
claim-below = below { $value }
claim-up-to = up to { $value }
claim-range = { $low }, { $high }
label-former = { $field } before the change
example-no-value = { $field } has no value

## Who decides them on the other side

decider-named = “{ $name }”
decider-otherwise = Otherwise
decider-scope = the scope
decider-scope-or-otherwise = the scope or Otherwise
decider-in-policy = { $names } in “{ $policy }”
deciders-or = { $first }, or { $next }
deciders-and-more = { $names }, or one of { $more } more

note-no-earlier-rule = If no earlier rule applies.
note-no-other-policy = If no other policy prevails.
note-no-earlier-rule-or-policy = If no earlier rule applies and no other policy prevails.
note-deciders =
    { $now ->
        [yes] These now go to { $names }.
       *[no] Before, these went to { $names }.
    }
note-lacking =
    { $now ->
        [yes] These are now rejected for a missing or unreadable value, by { $names }.
       *[no] Before, these were rejected for a missing or unreadable value, by { $names }.
    }
note-no-policy =
    { $now ->
        [yes] No policy decides these now.
       *[no] Before, no policy decided these.
    }
note-together = Other edits have a part in this: { $edits }.
note-stays = These still go to { $names }.
note-limit-changed = The limit for these is now { $to }. Before, it was { $from }.
note-limit-lifted = These no longer have the limit of { $from }.
note-limit-added = These now have a limit of { $to }.
note-calculated = Only where the calculated outputs come out differently.
note-own-lacking =
    { $now ->
        [yes] They are now rejected for that.
       *[no] They were rejected for that.
    }

## The exact conditions

conditions-one-of = One of these holds
conditions-scope = The policy applies
conditions-earlier = None of these earlier rules applies
conditions-before = Before, one of these decided
conditions-after = Now, one of these decides
line-labelled = { $label }: { $text }
line-lacking = A value is missing or unreadable for “{ $condition }”
line-no-policy = No policy, so the request is rejected
line-more = And { $more } more

## An edit that looks stricter

weakened-rule-title = This edit looks stricter, but is more lenient for some requests.
weakened-rule = Some requests were { $before } by { $names }, and are now { $now } by rule { $number }.
weakened-rule-advice =
    { $count ->
        [one] Moving the stricter rule above it avoids that.
       *[other] Moving the stricter rules above it avoids that.
    }
fix-move-stricter-above =
    { $count ->
        [one] Move the stricter rule above rule { $number }
       *[other] Move the { $count } stricter rules above rule { $number }
    }
