# The findings about calculated values, and the names of the tests that are suggested for them.

unused-line-title = This line can never apply.
unused-row-title = This row can never apply.
unused-line-impossible = No request meets “{ $condition }”.
unused-line-out-of-scope = No request that this policy applies to meets “{ $condition }”.
unused-line-shadowed = The rows above it take every request that meets “{ $condition }”.
fix-delete-line = Delete this line
fix-delete-row = Delete this row

unused-value-title = Nothing uses this value.
unused-value = No rule, guarantee, output or other value reads { $value }, so it has no effect on any decision.

division-by-zero-title = This can divide by zero.
division-by-zero = When { $example }, { $value } cannot be worked out, so the request is rejected. Add a rule above for that case, or give the formula a value for it with IF.
division-by-zero-output = When { $example }, the output “{ $output }” cannot be worked out, so the request is rejected. Add a rule above for that case, or give the formula a value for it with IF.

test-name-row = { $table }: { $row }
