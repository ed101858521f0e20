## The totals of a review. $outcome is an outcome's name in documents.

change-newly-approved = Newly approved
change-no-longer-approved = No longer approved
change-no-longer-rejected = No longer rejected
change-newly-rejected = Newly rejected
change-no-longer-prompted = No longer sent to a person
change-newly-prompted = Newly sent to a person
change-same-outcome = Same outcome
change-only-lacking = Only with a missing or unreadable value
change-other-outputs = They get other outputs
change-instead =
    { $outcome ->
        [PROMPT_USER] A person will be asked instead
        [DELEGATE_TO_SUB_AGENT] They will be delegated instead
       *[REJECT] They will be rejected instead
    }
change-before =
    { $outcome ->
        [PROMPT_USER] A person was asked before
        [DELEGATE_TO_SUB_AGENT] They were delegated before
       *[REJECT] They were rejected before
    }

folded-outputs = Some requests keep their outcome and get other outputs
folded-unreadable = Some requests with a missing or unreadable value change too
folded-others = Some other requests are decided differently

conclusion-proved = Proved: nothing changes but what is listed below.
conclusion-proved-same = Proved: every request is decided as before.
conclusion-not-proved = Not proved: other requests than those listed below may be decided differently too.
conclusion-none-found = Not proved: no change was found, but some request may be decided differently.

## The worst case

worst-case-same =
    { $kind ->
        [none] As before, no { $field } in this policy's scope can be approved with no person asked.
        [below] The largest { $field } that can be approved with no person asked is still below { $value }.
        [no-limit] As before, there is no limit to the { $field } that can be approved with no person asked.
        [not-proved] The largest { $field } that can be approved with no person asked could not be proved.
       *[value] The largest { $field } that can be approved with no person asked is still { $value }.
    }
worst-case-now =
    { $kind ->
        [none] Now no { $field } in this policy's scope can be approved with no person asked.
        [below] The largest { $field } that can be approved with no person asked is now below { $value }.
        [no-limit] There is now no limit to the { $field } that can be approved with no person asked.
        [not-proved] The largest { $field } that can now be approved with no person asked could not be proved.
       *[value] The largest { $field } that can be approved with no person asked is now { $value }.
    }
worst-case-before =
    { $kind ->
        [none] Before, none could be.
        [below] Before, it was below { $value }.
        [no-limit] Before, there was no limit.
        [not-proved] What it was before could not be proved.
       *[value] Before, it was { $value }.
    }
