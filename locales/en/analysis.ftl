### The findings about policies. $outcome is a participle, such as "approved". $example is what a request holds.

rule-by-number = rule { $number }
rule-with-name = rule { $number } ({ $name })
rules-by-number = rules { $numbers }
rules-and-more = rules { $numbers } and { $more } more

fix-delete-rule = Delete this rule
fix-move-above = Move above rule { $number }
fix-add-rule = Add a rule for this gap

impossible-rule-title = This rule can never be true.
impossible-rule = There is no request where { $condition }.
impossible-rule-in-scope = The policy applies to no request where { $condition }.
impossible-rule-scope = The policy applies to no request.
impossible-rule-empty-group = It has an empty group, which no request meets.

shadowed-rule-title = This rule can never decide.
shadowed-rule =
    { $count ->
        [one] { $rules } takes all its requests, for example when { $example }.
       *[other] { $rules } take all its requests, for example when { $example }.
    }
shadowed-rule-in-part = Earlier rules take all its requests. For example, { $rule } does when { $example }.

redundant-rule-title = This rule changes nothing.
redundant-rule = Without it, its requests would get the same result, for example from { $rule }.
redundant-rule-otherwise = Without it, its requests would get the same result, for example from Otherwise.

overlap-same-outcome-title = Some of this rule's requests get the same outcome with another message or other outputs.
overlap-title = Some of this rule's requests get another result.
overlap =
    { $count ->
        [one] { $rules } comes first. For example, when { $example }, the request is { $outcome } by rule { $number }.
       *[other] { $rules } come first. For example, when { $example }, the request is { $outcome } by rule { $number }.
    }

gap-title = Some requests match no rule.
gap = They are { $outcome } by Otherwise. That happens, for example, when { $example }.
gap-everywhere = They are { $outcome } by Otherwise. That is every request.

overridden-rule-title = Another policy always prevails over this rule.
overridden-rule = For example, when { $example }, the request is { $outcome } by “{ $policy }”.

field-conflict-title = Policies disagree about this field.
field-conflict =
    { $same_path ->
        [yes] This policy reads { $path } as { $kind }, but “{ $policy }” reads it as { $other_kind }.
       *[no] This policy reads { $path } as { $kind }, but “{ $policy }” reads { $other_path } as { $other_kind }.
    }

broken-guarantee-title = This guarantee is broken.
broken-guarantee-rule = When { $example }, the request is { $outcome } by rule { $number } of “{ $policy }”.
broken-guarantee-otherwise = When { $example }, the request is { $outcome } by Otherwise in “{ $policy }”.
broken-guarantee-catalog = When { $example }, the request is { $outcome } by the action catalog, which says “{ $says }”.
broken-guarantee-no-policy = When { $example }, the request is { $outcome } because no policy applies.
broken-guarantee-rate-limit = Once that policy's rate limit is reached, it is rejected.
broken-guarantee-unreadable = A value that the guarantee cannot read does not excuse it.

failing-test-title = This test fails.
failing-test = “{ $name }” should be { $expected }, but it is { $outcome }.

## What decided a test

decided-rule-of-policy = { $rule } of “{ $policy }”
decided-by-rule = { $rule } decided it.
decided-by-otherwise = No rule matched, so Otherwise decided it.
decided-by-other-otherwise = Otherwise in “{ $policy }” decided it.
decided-by-unreadable-rule = { $rule } rejected it because a value was missing or unreadable: { $fields }.
decided-by-unreadable-scope = “{ $policy }” rejected it because a value that its scope needs was missing or unreadable: { $fields }.
decided-by-catalog = The action catalog decided it.
decided-by-no-policy = No policy decided it, so it was rejected.
decided-before-policies = It was rejected before any rule was tried.

## Questions that the solver could not answer

not-proven-title = This could not be checked.
not-proven-rules = The analysis could not settle what its rules do.
not-proven-rule-decides = The analysis could not settle whether it can ever decide.
not-proven-rule-is-needed = The analysis could not settle whether it is needed.
not-proven-overlaps = The analysis could not settle which rules it overlaps.
not-proven-earlier-matches = The analysis could not settle which rules take its requests.
not-proven-overridden = The analysis could not settle whether other policies always override it.
not-proven-advisory = The analysis could not settle whether an advisory is about it.
not-proven-gap = The analysis could not settle whether its rules leave a gap.
not-proven-transitions = The analysis could not settle which transitions can be taken.
not-proven-transition = The analysis could not settle whether { $transition } can be taken.
not-proven-guarantee = The analysis could not settle whether “{ $name }” holds.
not-proven-others =
    { $questions ->
        [one] The analysis could not settle { $questions } question about other rules.
       *[other] The analysis could not settle { $questions } questions about other rules.
    }

## Hints for authors

override = When { $example }, the request is { $outcome } by “{ $winner }”, though it would be { $lost } by “{ $loser }”.
nearest-change = Would be { $outcome } if { $change }
test-name-rule = Rule { $number }
test-name-edge = { $rule }: { $change }
test-name-otherwise = No rule matches
