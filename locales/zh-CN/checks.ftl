### Findings about validity dates and rate limits, and overlaps with a more lenient rule.

reversed-validity-title = 此策略永远不会生效。
reversed-validity = 它的有效期从 { $from } 到 { $until }，还没开始就已结束。
fix-swap-dates = 对调起止时间

ineffective-rate-limit-title = 这项频率限制永远不会起作用。
ineffective-rate-limit-no-approval = “{ $limit }”只统计此策略通过的请求，而此策略不会通过任何请求。
ineffective-rate-limit-overridden = “{ $limit }”只统计此策略通过的请求，而这些请求最终都由其他策略决定。
ineffective-rate-limit-other = 达到“{ $limit }”之前，总会先达到“{ $other }”。
fix-remove-limit = 移除这项限制
not-proven-rate-limit = 分析无法确定它的频率限制是否会起作用。

overlap-lenient-title = 这条规则的部分请求被前面更宽松的规则先处理了。
advisory-in-value-title = 这个计算值取决于“{ $field }”。
