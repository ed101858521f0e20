# 关于计算值的检查结果，以及为其建议的测试的名称。

unused-line-title = 此评分项永远不会生效。
unused-row-title = 此行永远不会生效。
unused-line-impossible = 没有任何请求满足“{ $condition }”。
unused-line-out-of-scope = 在此策略适用的请求中，没有任何一个满足“{ $condition }”。
unused-line-shadowed = 所有满足“{ $condition }”的请求都已被上方的行处理。
fix-delete-line = 删除此评分项
fix-delete-row = 删除此行

unused-value-title = 没有任何地方用到此计算值。
unused-value = 没有任何规则、保证、输出或其他计算值读取{ $value }，因此它不影响任何决策。

division-by-zero-title = 这里可能出现除以零。
division-by-zero = 当{ $example }时，无法算出{ $value }，请求会因此被拒绝。请在上方为这种情况添加一条规则，或用 IF 为公式指定这种情况下的值。
division-by-zero-output = 当{ $example }时，无法算出输出“{ $output }”，请求会因此被拒绝。请在上方为这种情况添加一条规则，或用 IF 为公式指定这种情况下的值。

test-name-row = { $table }：{ $row }
