### The conditions in diff rows, gaps and suggestions: "Amount is more than 500 and at most 800".

## A field, and one or more claims about it. It is nested if it mixes "and" with "or".

statement = { $field } { $claims }
statement-nested = { $field } { $claims }
claims-and = { $first } and { $next }
claims-or =
    { $nested ->
        [yes] { $first }, or { $next }
       *[no] { $first } or { $next }
    }

## English puts "is" before a complement, once for several in a row. In Chinese each complement begins with its own verb.

claim-is = is { $complement }
claim-were = were { $complement }
claim-not = not { $complement }
claim-given = given
claim-missing = missing
claim-readable = readable
claim-unreadable = unreadable
claim-equal = { $value }
claim-not-equal = not { $value }
claim-one-of = one of { $value }
claim-none-of = none of { $value }
claim-in-list = in list { $value }
claim-between = between { $value }
claim-during = during { $value }
claim-in-ip-range = in IP range { $value }
claim-less-than =
    { $kind ->
        [date] before { $value }
        [datetime] before { $value }
       *[number] less than { $value }
    }
claim-at-most =
    { $kind ->
        [date] on or before { $value }
        [datetime] at or before { $value }
       *[number] at most { $value }
    }
claim-more-than =
    { $kind ->
        [date] after { $value }
        [datetime] after { $value }
       *[number] more than { $value }
    }
claim-at-least =
    { $kind ->
        [date] on or after { $value }
        [datetime] at or after { $value }
       *[number] at least { $value }
    }

## Claims with a verb of their own. $form is does or does-not, and after "would be approved if" it is did or did-not.

claim-contains =
    { $form ->
        [does-not] does not contain { $value }
        [did] contained { $value }
        [did-not] did not contain { $value }
       *[does] contains { $value }
    }
claim-contains-any =
    { $form ->
        [does-not] does not contain any of { $value }
        [did] contained any of { $value }
        [did-not] did not contain any of { $value }
       *[does] contains any of { $value }
    }
claim-starts-with =
    { $form ->
        [does-not] does not start with { $value }
        [did] started with { $value }
        [did-not] did not start with { $value }
       *[does] starts with { $value }
    }
claim-ends-with =
    { $form ->
        [does-not] does not end with { $value }
        [did] ended with { $value }
        [did-not] did not end with { $value }
       *[does] ends with { $value }
    }
claim-has =
    { $form ->
        [does-not] does not have { $value }
        [did] had { $value }
        [did-not] did not have { $value }
       *[does] has { $value }
    }
claim-has-any =
    { $form ->
        [does-not] does not have any of { $value }
        [did] had any of { $value }
        [did-not] did not have any of { $value }
       *[does] has any of { $value }
    }
claim-has-all =
    { $form ->
        [does-not] does not have all of { $value }
        [did] had all of { $value }
        [did-not] did not have all of { $value }
       *[does] has all of { $value }
    }
claim-has-none =
    { $form ->
        [does-not] does not have none of { $value }
        [did] had none of { $value }
        [did-not] did not have none of { $value }
       *[does] has none of { $value }
    }
claim-has-only =
    { $form ->
        [does-not] does not have only { $value }
        [did] had only { $value }
        [did-not] did not have only { $value }
       *[does] has only { $value }
    }

## Values

value-and-more = { $values } and { $more } more
value-any-case = { $value } in any letter case
value-of-type = a { $kind }
label-unlisted-parameter = An unlisted parameter
label-type =
    { $kind ->
        [boolean] yes or no
        [choice] choice
        [integer] whole number
        [number] number
        [date] date
        [datetime] date and time
        [list] list
       *[text] text
    }

## What an example holds

example-value = { $field } is { $value }
example-items = { $items } ({ $values })
example-empty = { $field } is empty
example-missing = { $field } is missing
example-unreadable = { $field } is unreadable
example-values = { $others } and { $last }
example-no-values = no value is given

## The requests of a diff row

row-every-request = Every request
row-some-requests = Some requests
row-some-requests-where = Some requests where { $conditions }
row-group = ({ $conditions })
row-unless = { $requests }, unless { $exception }
