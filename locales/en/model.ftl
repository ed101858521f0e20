### Documents in words: names of things, conditions, rules, machines and the catalog.

## Shared forms

labelled = { $label }: { $text }
with-note = { $text } ({ $note })
in-brackets = ({ $text })
full-sentence = { $text }.
followed-by = { $first }. { $second }
and-more = and { $count } more

## Names

kind-policy = Policy
kind-machine = State machine
kind-catalog = Action catalog
outcome-approve = Approve
outcome-delegate = Delegate
outcome-prompt = Ask a person
outcome-reject = Reject
outcome-approved = approved
outcome-delegated = delegated
outcome-prompted = sent to a person
outcome-rejected = rejected
type-boolean = Yes or no
type-choice = Choice
type-text = Text
type-integer = Whole number
type-number = Number
type-date = Date
type-datetime = Date and time
type-list = List
risk-low = low
risk-medium = medium
risk-high = high
label-time = Time
label-action = Action
label-role = Role
label-risk-level = Risk level
property-label = Label
property-type = Type
property-values = Values
property-suggestions = Suggestions
property-letter-case = Letter case
property-case-ignored = ignored
property-lowest = Lowest
property-highest = Highest
property-when-missing = When missing
part-scope = Scope
part-initial = Initial state
part-rule = Rule { $number }
part-named-rule = Rule { $number } “{ $name }”
part-field = Field “{ $name }”
part-action = Action “{ $name }”
part-test = Test “{ $name }”
part-state = State “{ $name }”
part-guarantee = Guarantee { $number }
part-named-guarantee = Guarantee “{ $name }”

## Operators. Each stands between a field and a value. $kind is the field's type.

op-is =
    { $kind ->
        [number] is
       *[other] is
    }
op-is-not =
    { $kind ->
        [number] is not
       *[other] is not
    }
op-one-of = is one of
op-none-of = is none of
op-less-than =
    { $kind ->
        [date] is before
        [datetime] is before
       *[other] is less than
    }
op-at-most =
    { $kind ->
        [date] is on or before
        [datetime] is at or before
       *[other] is at most
    }
op-more-than =
    { $kind ->
        [date] is after
        [datetime] is after
       *[other] is more than
    }
op-at-least =
    { $kind ->
        [date] is on or after
        [datetime] is at or after
       *[other] is at least
    }
op-between = is between
op-contains = contains
op-contains-any = contains any of
op-starts-with = starts with
op-ends-with = ends with
op-has-any = has any of
op-has-all = has all of
op-has-none = has none of
op-only = has only
op-during = is during
op-is-present = is given
op-is-missing = is missing
op-in-list = is in list
op-not-in-list = is not in list
operand-list = list { $name }
operand-range = { $low } and { $high }

## Conditions

condition-test = { $field } { $op } { $value }
condition-presence = { $field } { $op }
condition-always = always
condition-never = never
condition-not = not ({ $condition })
condition-none-of = none of ({ $conditions })
# A test without its field. $op is the operator's name in documents, and $phrase its usual words.
predicate =
    { $op ->
        [is] { $value }
        [is_not] not { $value }
        [one_of] one of { $value }
        [none_of] none of { $value }
        [less_than] less than { $value }
        [at_most] at most { $value }
        [more_than] more than { $value }
        [at_least] at least { $value }
        [between] between { $value }
        [during] during { $value }
        [is_present] given
        [is_missing] missing
        [in_list] in list { $value }
        [not_in_list] not in list { $value }
       *[other] { $phrase } { $value }
    }
predicate-date =
    { $op ->
        [less_than] before { $value }
        [at_most] on or before { $value }
        [more_than] after { $value }
       *[at_least] on or after { $value }
    }
predicate-instant =
    { $op ->
        [less_than] before { $value }
        [at_most] at or before { $value }
        [more_than] after { $value }
       *[at_least] at or after { $value }
    }

## Values. $day and $month in a name are English abbreviations.

value-null = nothing
value-yes = yes
value-no = no
value-empty-list = (nothing)
weekday = { $day }
month = { $month }
date = { $day } { $month } { $year }
instant = { $weekday } { $date } { $time } { $zone }
window = { $days } { $from }–{ $to } { $zone }
days-range = { $first }–{ $last }
days-none = no day
days-all = every day
duration-days =
    { $count ->
        [one] { $count } day
       *[other] { $count } days
    }
duration-hours =
    { $count ->
        [one] { $count } hour
       *[other] { $count } hours
    }
duration-minutes =
    { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
duration-seconds =
    { $count ->
        [one] { $count } second
       *[other] { $count } seconds
    }

## Policies

rule-always = Always { $then }
rule-when = When { $condition }, then { $then }
rule-saying = { $rule }, saying “{ $message }”
guarantee-always = Always { $outcome }
guarantee-never = Never { $outcomes }
guarantee-nothing = Anything may be decided
guarantee-when = { $promise } when { $condition }
request-value = { $field } is { $value }
request-empty = no value is given
rate-limit =
    { $approvals ->
        [one] at most { $approvals } approval in { $period }
       *[other] at most { $approvals } approvals in { $period }
    }
rate-limit-per =
    { $approvals ->
        [one] at most { $approvals } approval in { $period } for each { $field }
       *[other] at most { $approvals } approvals in { $period } for each { $field }
    }
policy-applies-always = It applies to every request
policy-applies-when = It applies when { $condition }
policy-priority = Its priority is { $priority }
policy-valid-from = It is valid from { $time }
policy-valid-until = It is valid until { $time }
policy-limits = It gives { $limits }
policy-abstains = It leaves the request to the other policies
policy-test = { $name }: when { $request }, the request is { $outcome }

## Machines

any-state = any state
no-action = no action
state-allows = allows { $actions }
state-allows-nothing = allows no action
state-timeout = sends { $event } after { $duration }
state-is-final = is final
tie-any-parameters =
    { $once ->
        [yes] once, with any parameters
       *[no] any number of times, with any parameters
    }
tie-if =
    { $once ->
        [yes] once, if { $conditions }
       *[no] any number of times, if { $conditions }
    }
tie-parameter = { $parameter } is { $comparison } { $field }
tie-at-most = at most
tie-at-least = at least
tie-same = the same as
changed-after-approval =
    { $count ->
        [one] { $fields } was changed after a person had approved it
       *[other] { $fields } were changed after a person had approved them
    }
arrow = { $event } ({ $from } → { $to })
arrow-named = the arrow “{ $name }”
arrow-between = the arrow from { $from } to { $to }
arrow-on-event = the arrow from { $from } to { $to } on { $event }
event-by-person = { $event } by a person
transition = From { $from }, { $event } leads to { $to }
transition-when = From { $from }, { $event } leads to { $to } when { $condition }
machine-guarantee = { $state } { $promises }
promise-only-after = only after { $event }
promise-never-after = never after { $event }
promise-never-straight-from = never straight from { $state }
result-leads-to = leads to { $state }
result-duplicate = is refused as a duplicate
result-unreadable = is refused for a missing or unreadable value
result-not-allowed = is refused as not allowed
refused-people-only = Only a person can take it to { $state }.
refused-guard = It leads to { $state } only when { $condition }.
refused-duplicate = An event with this id was accepted before.
refused-data = Its data is not an object.
refused-unreadable = It needs a readable value for { $fields }.
refused-final = { $state } is final.
refused-timeout-event = In { $state }, { $event } is for the timeout to send.
refused-no-transition = No transition leaves { $state } on { $event }.
machine-starts-in = An instance starts in { $state }
test-step = { $event } → { $state }
test-next-step = then { $step }

## The action catalog

roles-anybody = anybody
roles-nobody = nobody
wanted-type =
    { $kind ->
        [items] a list of items
        [boolean] true or false
        [integer] a whole number
        [number] a number
        [date] a date
        [datetime] a date and time
        [list] a list of texts
       *[text] text
    }
wanted-choice = one of { $values }
wanted-between = { $what } from { $min } to { $max }
wanted-at-least = { $what } of at least { $min }
wanted-at-most = { $what } of at most { $max }
parameter-required = { $wanted }, required
parameter-optional = { $wanted }, optional
action-summary = { $action }: { $risk } risk, for { $roles }
action-takes = It takes { $parameters }
action-takes-nothing = It takes no parameters
action-other-parameters = any parameter that is not listed
action-needs = It needs: { $condition }
action-others-rejected = Any other action is rejected
refusal-unknown-action = The catalog has no action { $action }
refusal-no-action = The request names no action
refusal-precondition = The precondition “{ $condition }” is not met
refusal-unnamed-parameters = The parameters are not given by name
refusal-unlisted-parameters = The action { $action } has no parameter { $names }
refusal-more-names =
    { $count ->
        [one] { $count } other
       *[other] { $count } others
    }
refusal-wrong-parameter = { $given }, but it must be { $wanted }
refusal-missing-parameter = { $field } is missing. It is required, and must be { $wanted }
refusal-role = { $given }, but this action is for { $roles }
given-missing = { $field } is missing
given-object = a group of values
given-text = the text { $value }
given-number = the number { $value }
given-list = the list { $value }

## The headings of a document on paper

heading-scope = Scope
heading-rules = Rules
heading-otherwise = Otherwise
heading-guarantees = Guarantees
heading-tests = Tests
heading-fields = Fields
heading-lists = Lists
heading-actions = Actions
heading-start = Start
heading-states = States
heading-open-actions = Also allowed with no instance
heading-transitions = Transitions
