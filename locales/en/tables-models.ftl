## Places

place-decision = decision “{ $name }”
place-knowledge = knowledge model “{ $name }”
place-value = value “{ $name }”
place-input = input { $number }
place-input-field = its input field
place-branch = branch { $number }
place-schema = its schema at “{ $path }”

## Questions and notes

ask-table = This cannot be imported: { $cause }. Should one table be imported on its own?
ask-deciding-result = Several results have these values. Which of them gives the outcome?
note-one-table = Only the table “{ $name }” is read. What it took from the rest of the model must come with the request.
note-guessed-type = The model does not show the type of “{ $path }”, so it is read as “{ $kind }”. A request with another type there is rejected.
note-model-outcome = A model has no outcomes, so each rule asks a person until the values of a result are mapped to outcomes.
note-model-missing = A request is rejected where the model’s own engine gives an error, or where a value is missing that the model does not expect to be.
note-output-not-allowed = The output in { $place } is not among the values that its column allows, so that rule rejects.
note-overlaps =
    { $others ->
        [0] Rules { $first } and { $second } can apply together, which the hit policy forbids.
       *[other] Rules { $first } and { $second } can apply together, and so can others, which the hit policy forbids.
    } A rule was put first that rejects such requests.

## Names in the policy, and its preview

model-label-count = Rows of { $table } that apply
model-label-or-sent = { $label } (calculated or sent)
model-label-result = result
model-label-sent = { $label } (as sent)
model-label-readable = The model’s values can be read
model-rule-missing = A value that the model needs is missing
model-rule-faults = The model gives an error
model-rule-not-allowed = { $label } has a value that is not allowed
model-rule-overlap = Several rows of { $table } apply
model-rule-sent = The request has its own { $label }
model-kind-formula = Formula
model-kind-first = Table: the first row that applies
model-kind-all = Table: all rows that apply
model-gives = Gives { $values }.
model-otherwise = Otherwise: { $values }

## Why a model is refused

dmn-no-decision = the file has no DMN decision
dmn-no-logic = it has no expression
dmn-language = it is written in “{ $language }”, and only FEEL is read
dmn-box = a policy has nothing like its “{ $kind }”
dmn-aggregation = the aggregation “{ $aggregation }” must be SUM, COUNT, MIN or MAX, of one output
jdm-function = it runs JavaScript, which a policy cannot
jdm-decision = it calls a decision in another file
jdm-other-node = a policy has nothing like this { $kind }
jdm-schema = a policy cannot check this “{ $keyword }”
jdm-edge = an edge names the node “{ $id }”, which the graph does not have
jdm-inputs = a graph must have exactly one input node
jdm-empty = nothing is connected to the graph’s input
jdm-unreached = it leads into the graph, but requests do not reach it
jdm-not-before = it reads the node “{ $name }”, which does not lead to it
jdm-list-result = the result is a list, and outputs need names, so its last node needs an output path
expression-unreadable = “{ $rest }” cannot be read as an expression of { $language }
import-too-many-overlaps = more than { $most } pairs of its rules can apply together, which its hit policy forbids
limit-model-parts = it has more than the limit of { $most } nodes, edges, decisions, inputs or entries
model-arguments = the number of values that “{ $name }” takes is { $number }
model-circle = it rests on a circle of parts that need each other
model-date = “{ $text }” is not a date, a duration, or a time with its offset
model-decimals = it writes a calculated number into a text, where GoRules may add zeros that a policy would not. Rounding it to a whole number avoids that
model-exponent = a policy has powers only with whole exponents
model-function = a policy has no function “{ $name }” that takes these values
model-key = no field can have the key “{ $key }”
model-list-of-numbers = it needs a list of numbers, and a request’s lists hold texts or items
model-list-of-texts = a policy can ask a list of texts only for its length and for which texts it has
model-nested-lists = it flattens lists whose entries a policy cannot tell
model-not-constant = a policy needs a constant here
model-not-plain = only a single table of constants can have its cells and columns corrected, or fill a lookup table
model-null = it needs a value that no earlier node passes on
model-open-object = it needs all the keys of an object of the request, and a policy reads only those that it names
model-operator-type = “{ $op }” does not apply to the type “{ $kind }”
model-per-item = it tests a value that is calculated for each item, and a policy tests only an item’s own fields
model-position = it takes an entry of a list by its position, which a policy cannot do here
model-range = a range can only be tested against
model-result-type = a result cannot be a calculated time, a duration or a function
model-same-items = it goes through “{ $path }” inside a pass through the same list
model-set-inside = it sets a key inside “{ $key }”, which may not be an object
model-time-unit = a policy counts “{ $unit }” in another way than GoRules
model-too-large = written out, it passes the limit of { $most } parts
model-too-many-values = it needs more than the limit of { $most } calculated values
model-too-many-ways = its branches come together in more than the limit of { $most } ways
model-two-objects = it merges “{ $path }” with another object of the request
model-two-types = it reads “{ $path }” both as “{ $first }” and as “{ $second }”
model-unknown-name = nothing is named “{ $name }” here
model-unknown-result = the model has no result “{ $path }” with a few fixed values
model-unsettled = the types of the model’s values cannot be worked out
model-wrong-type = this needs a value of the type “{ $kind }”
