### Findings about validity dates and rate limits, and overlaps with a more lenient rule.

reversed-validity-title = This policy never applies.
reversed-validity = It is valid from { $from } until { $until }, so it ends before it starts.
fix-swap-dates = Swap the dates

ineffective-rate-limit-title = This rate limit can never apply.
ineffective-rate-limit-no-approval = “{ $limit }” counts only what this policy approves, and it approves nothing.
ineffective-rate-limit-overridden = “{ $limit }” counts only what this policy approves, and another policy prevails over each of its approvals.
ineffective-rate-limit-other = “{ $limit }” is never reached before “{ $other }”.
fix-remove-limit = Remove this limit
not-proven-rate-limit = The analysis could not settle whether its rate limits can ever apply.

overlap-lenient-title = A more lenient rule takes some of this rule's requests.
advisory-in-value-title = This value depends on { $field }.
