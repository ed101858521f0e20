## The totals of a review, and the logged requests behind them

totals-requests = { $count ->
    [one] { $number } request
   *[other] { $number } requests
}
totals-worth = { $count ->
    [one] { $number } request, worth { $amount }
   *[other] { $number } requests, worth { $amount }
}
traffic-counted-from = { $count ->
    [one] Counts are from { $count } logged request
   *[other] Counts are from { $count } logged requests
}
traffic-nothing-logged = No logged requests to count
traffic-unit = { $count ->
    [one] request
   *[other] requests
}
traffic-prompts = People would be asked { $after } times a day, in place of { $before }.
traffic-unlisted = { $count ->
    [one] { $count } logged request changes in a way that is not listed
   *[other] { $count } logged requests change in a way that is not listed
}
traffic-shadow-about = Changes no answer
traffic-show-requests = Show these requests

## Each edit and its consequences

redline-list-edited = List edited
redline-calculated-output = { $name } (calculated)
consequence-details = Details
consequence-none-logged = None in the log
consequence-logged = { $count ->
    [one] { $count } request
   *[other] { $count } requests
}
consequence-outputs = Outputs before: { $before }. Now: { $after }.
consequence-no-outputs = none
edits-unchanged = Unchanged: { $parts }
edits-values = { $count ->
    [one] { $count } calculated value
   *[other] { $count } calculated values
}
edits-rules = { $count ->
    [one] { $count } rule
   *[other] { $count } rules
}
edits-guarantees = the guarantees
edits-show-whole = Show the whole policy
edits-show-edits = Show only the edits
edits-tests-changed = { $count ->
    [one] { $count } test changed
   *[other] { $count } tests changed
}

## Calculated values

value-heading = Values
value-about = Worked out for each request, before the rules.
value-inside-rule = A calculation in rule { $number }
value-inside-condition = A calculation in a condition
value-source = Source
value-from-formula = Worked out by a formula
value-from-table = Given by “{ $table }”
value-from-request = Read from the request
value-property = { $property } ({ $field })
value-first-row = The first row that applies gives the values.
value-every-line = Every line that applies counts.
value-rows-unchanged = { $count ->
    [one] Show { $count } unchanged row
   *[other] Show { $count } unchanged rows
}
value-lines-unchanged = { $count ->
    [one] Show { $count } unchanged line
   *[other] Show { $count } unchanged lines
}

## The move that a warning offers

move-heading = Suggested move
move-reopens = This makes the change a draft again, which you then send for review.
move-made = The rules were moved.
move-outdated = { $name } has just edited this change, so nothing was moved.

## A second round

since-heading = Since your last review
since-nothing = It is the same as you saw it.
since-edited = It was edited.
since-show-only = Show only that
since-show-all = Show the whole change
since-showing = This is only what was edited after you looked at it { $when }.
since-differs = What these edits decide differently
since-compared = Compared with what you saw
brief-rule = Rule { $number }
brief-went = “{ $name }” went from { $from } to { $to }.
brief-line-went = Line { $number } of “{ $name }” went from { $from } to { $to }.
brief-row-went = Row { $number } of “{ $name }” went from { $from } to { $to }.
brief-moved = “{ $name }” moved from place { $from } to { $to }.
brief-edited = “{ $name }” was edited.
brief-added = “{ $name }” was added.
brief-removed = “{ $name }” was removed.
brief-list-gained = The list “{ $name }” now also has { $entries }.

## Comments in the evidence

evidence-comment = { $time }, { $name }: { $text }
evidence-comment-on-rule = { $time }, { $name } on { $rule }: { $text }
evidence-comment-resolved = { $comment } (resolved)
evidence-rule-gone = a rule that is no longer there
