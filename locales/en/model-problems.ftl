### What makes a document, a request or an event unusable. A cause has no capital and no full stop.

## Places

problem-at = { $place }: { $cause }
quoted-name = "{ $name }"
place-condition = { $part }, condition { $number }
place-field = field { $id }
place-scope = scope
place-rule = rule { $id }
place-otherwise = otherwise
place-state = state { $id }
place-transition = transition { $id }
place-action = action { $id }
place-guarantee = guarantee { $id }
place-test = test { $id }
place-outputs-and-tests = outputs and tests
in-list = in the list { $name }, { $cause }
in-parameter = parameter { $name }: { $cause }
in-tie = in the tie of { $action }, { $cause }
type-in-problem = { $kind }

## Files and JSON

invalid-key = { $key } is not a key: use a-z, 0-9, _ and -, with / between the parts
document-too-large = the document is larger than the limit of 32 MiB
document-not-json = not usable JSON: { $cause }
document-not-object = expected a JSON object
document-wrong-format = this release reads format { $format }, but it is { $found }
document-no-format = this release reads format { $format }, but it is missing
document-wrong-kind = expected "policy", "machine" or "catalog", but it is { $found }
document-no-kind = expected "policy", "machine" or "catalog", but it is missing
document-catalog-key = the action catalog, and nothing else, has the key { $key }
request-too-large = the request is larger than the limit of 1 MiB
request-not-json = the request is not usable JSON: { $cause }
request-not-object = the request is not a JSON object
request-too-many-actions = `{ $key }` has more entries than the limit of { $limit }
event-too-large = the event is larger than the limit of 1 MiB
event-not-json = the event is not usable JSON: { $cause }
event-not-object = the event is not a JSON object
event-wrong-shape = this is not an event: { $cause }
event-bad-id = expected text or a whole number, not { $value }
json-too-deep = nested deeper than the limit of { $limit } levels
json-long-list = a list has more entries than the limit of { $limit }
json-many-objects = it has more objects than the limit of { $limit }
json-many-values = it has more values than the limit of { $limit }
json-repeated-key = the key { $key } is repeated
json-reserved-key = the key { $key } is reserved
json-number-range = number out of range
json-not-whole = { $value } is not a whole number from 0 to { $most }

## Limits

too-many-rules = more than the limit of { $limit } rules
too-many-states = more than the limit of { $limit } states
too-many-transitions = more than the limit of { $limit } transitions
too-many-actions = more than the limit of { $limit } actions
too-many-entries = more entries than the limit of { $limit }
too-many-objects = more objects than the limit of { $limit }
long-path = its path is longer than the limit of { $limit } characters
long-parameter = the name of a parameter is longer than the limit of { $limit } characters
long-name = its name is longer than the limit of { $limit } characters
long-id = its id is longer than the limit of { $limit } characters
long-message = its message is longer than the limit of { $limit } characters
large-outputs = its outputs are larger than the limit of { $limit } KiB
deep-outputs = its outputs nest deeper than the limit of { $limit } levels

## Fields

field-empty-name = a path is names joined by dots, and none of them may be empty
field-path-too-deep = its path has more names than the limit of { $limit }
field-reserved-path = no field may lie under `{ $name }`, which has a meaning of its own
field-wrong-option = a field of type { $kind } has no `{ $option }`
field-no-values = a choice needs its `values`
field-bad-default = its value when missing, { $value }, is not a value that this field can read
field-inside-field = its path runs through the field { $outer }
field-repeated = two fields have this path

## Conditions

no-such-field = there is no valid field { $path }
no-such-list = there is no list { $name }
condition-blank = a condition is still empty
condition-too-deep = conditions are nested deeper than the limit of { $limit } levels
condition-many-operands = a test has only one of `value`, `list` and `other`
condition-incomplete-test = a test needs both `field` and `op`
condition-many-kinds = a condition is only one of `all`, `any`, `not` and a test
test-wrong-type = “{ $op }” does not apply to { $field }, whose type is { $kind }
test-no-value = the test on { $field } needs a value
test-takes-no-value = “{ $op }” takes no value
test-takes-no-list = “{ $op }” cannot use a list
test-takes-no-field = “{ $op }” cannot compare with another field
test-needs-array = “{ $op }” on { $field } needs an array, not { $value }
test-needs-range = “is between” on { $field } needs a low and a high value
test-empty-search = “{ $op }” on { $field } searches for an empty string
test-different-types = { $field } and { $other } have different types
test-bad-window = the hours of “is during” cannot be read: { $cause }
test-wrong-value =
    { $kind ->
        [boolean] { $field } needs true or false, not { $value }
        [choice] { $field } needs one of its choices, not { $value }
        [integer] { $field } needs a number, not { $value }
        [number] { $field } needs a number, not { $value }
        [date] { $field } needs a date such as "2026-03-31", not { $value }
        [datetime] { $field } needs a date and time such as "2026-03-31T09:00:00Z", not { $value }
       *[text] { $field } needs text, not { $value }
    }
window-bad-time = { $text } is not a time of day such as "09:00"
window-bad-zone = { $text } is not a time zone such as "Europe/Paris"

## Policies

id-empty = its id is empty
id-repeated = its id is repeated
needs-outcome = it needs an outcome
bad-instant = { $text } is not a date and time such as "2026-03-31T09:00:00Z"
limit-no-approvals = a limit allows at least 1 approval
limit-bad-period = a limit's period is from 1 second to { $days } days
limit-no-field = there is no valid field { $path } to count by
limit-wrong-field = a limit cannot count by { $path }, nor by any list

## The action catalog

parameter-not-listed = { $name } is required, but is not a parameter
parameter-bad-name = a name is not empty and has no dot
parameter-bad-format = only a string has a `format`
parameter-bad-enum = only plain strings have an `enum`
parameter-bad-bounds = only numbers have a `minimum` and a `maximum`
parameter-crossed-bounds = its `minimum` is above its `maximum`
parameter-bad-items = only an array has `items`, of type string or object

## Machines

no-such-state = there is no state { $id }
no-such-event = no transition has the event { $event }
needs-initial-state = it needs an initial state
needs-state = it needs a state
needs-source-state = it needs a state to start from
needs-target-state = it needs a state to lead to
needs-previous-state = it needs a state to come from
needs-event = it needs an event
needs-timeout-event = it needs an event for its timeout
needs-promise = it needs a promise: “only after”, “never after” or “never straight from”
needs-tie-parameter = it needs a parameter in the tie of { $action }
needs-tie-field = it needs a field in the tie of { $action }
guarantee-person-without-event = “by a person” needs an event for “only after”
state-reserved-id = its id is reserved for "any state"
state-short-timeout = its timeout must be at least 1 second
tie-unlisted-action = it ties { $action }, which it does not allow
tie-repeated = it ties { $action } twice
tie-bad-parameter = the parameter { $parameter } must be names joined by dots, none of them empty
tie-wrong-op = a parameter is compared by “is”, “is at most” or “is at least”, not by “{ $op }”
