### The findings about policies. $outcome is a participle, such as "approved". $example is what a request holds.

rule-by-number = 规则 { $number }
rule-with-name = 规则 { $number }（{ $name }）
rules-by-number = 规则 { $numbers }
rules-and-more = 规则 { $numbers } 及另外 { $more } 条

fix-delete-rule = 删除这条规则
fix-move-above = 移到规则 { $number } 之前
fix-add-rule = 为这处遗漏添加规则

impossible-rule-title = 这条规则的条件永远不会成立。
impossible-rule = 没有任何请求能满足：{ $condition }。
impossible-rule-in-scope = 在此策略的适用范围内，没有任何请求能满足：{ $condition }。
impossible-rule-scope = 此策略不适用于任何请求。
impossible-rule-empty-group = 它有一个空的条件组，没有请求能满足。

shadowed-rule-title = 这条规则永远不会作出决策。
shadowed-rule = 它的请求全都先命中了{ $rules }。例如：{ $example }。
shadowed-rule-in-part = 它的请求全部被前面的规则处理了。例如，当{ $example }时，请求由{ $rule }处理。

redundant-rule-title = 这条规则不会改变任何结果。
redundant-rule = 即使没有它，它的请求也会得到相同的结果，例如命中{ $rule }。
redundant-rule-otherwise = 即使没有它，它的请求也会得到相同的结果，例如按“其他情况”处理。

overlap-same-outcome-title = 这条规则的部分请求结果相同，但会得到其他规则的提示或输出。
overlap-title = 这条规则的部分请求会得到其他结果。
overlap = 排在它前面的有{ $rules }。例如，{ $example }，这样的请求会按规则 { $number } 被{ $outcome }。

gap-title = 有些请求不会命中任何规则。
gap = 它们会按“其他情况”被{ $outcome }。例如：{ $example }。
gap-everywhere = 它们会按“其他情况”被{ $outcome }。所有请求都是如此。

overridden-rule-title = 这条规则总是被另一个策略覆盖。
overridden-rule = 例如，{ $example }，这样的请求会按“{ $policy }”被{ $outcome }。

field-conflict-title = 各策略对这个字段的定义不一致。
field-conflict =
    { $same_path ->
        [yes] 此策略把 { $path } 当作“{ $kind }”读取，而“{ $policy }”把它当作“{ $other_kind }”读取。
       *[no] 此策略把 { $path } 当作“{ $kind }”读取，而“{ $policy }”把 { $other_path } 当作“{ $other_kind }”读取。
    }

broken-guarantee-title = 这项保证不成立。
broken-guarantee-rule = 这样的请求会按“{ $policy }”的规则 { $number } 被{ $outcome }：{ $example }。
broken-guarantee-otherwise = 这样的请求会按“{ $policy }”的“其他情况”被{ $outcome }：{ $example }。
broken-guarantee-catalog = 这样的请求会按操作目录被{ $outcome }：{ $example }。返回给调用方的消息是“{ $says }”。
broken-guarantee-no-policy = 这样的请求会因为没有适用的策略而被{ $outcome }：{ $example }。
broken-guarantee-rate-limit = 一旦达到该策略的频率限制，请求就会被拒绝。
broken-guarantee-unreadable = 即使保证所需的值缺失或无法读取，保证也必须成立。

failing-test-title = 这个测试未通过。
failing-test = “{ $name }”应当被{ $expected }，实际却被{ $outcome }。

## What decided a test

decided-rule-of-policy = “{ $policy }”的{ $rule }
decided-by-rule = 作出决策的是{ $rule }。
decided-by-otherwise = 没有命中任何规则，因此按“其他情况”处理。
decided-by-other-otherwise = 作出决策的是“{ $policy }”的“其他情况”。
decided-by-unreadable-rule = 拒绝它的是{ $rule }，因为以下值缺失或无法读取：{ $fields }。
decided-by-unreadable-scope = “{ $policy }”拒绝了它，因为判断适用范围所需的以下值缺失或无法读取：{ $fields }。
decided-by-catalog = 作出决策的是操作目录。
decided-by-no-policy = 没有任何策略作出决策，因此它被拒绝。
decided-before-policies = 它在匹配任何规则之前就被拒绝了。

## Questions that the solver could not answer

not-proven-title = 这一项未能完成检查。
not-proven-rules = 分析未能确定各条规则的效果。
not-proven-rule-decides = 分析未能确定它是否有可能作出决策。
not-proven-rule-is-needed = 分析未能确定它是否必要。
not-proven-overlaps = 分析未能确定它与哪些规则重叠。
not-proven-earlier-matches = 分析未能确定它的请求被哪些规则抢先命中。
not-proven-overridden = 分析未能确定它是否总被其他策略覆盖。
not-proven-advisory = 分析未能确定是否有风险提示适用于它。
not-proven-gap = 分析未能确定各条规则之间是否有遗漏。
not-proven-transitions = 分析未能确定哪些转移可以发生。
not-proven-transition = 分析未能确定转移 { $transition } 是否可以发生。
not-proven-guarantee = 分析未能确定“{ $name }”是否成立。
not-proven-others = 关于其他规则，还有 { $questions } 个问题分析未能确定。

## Hints for authors

override = 这样的请求会按“{ $winner }”被{ $outcome }，而按“{ $loser }”本应被{ $lost }：{ $example }。
nearest-change = 改为以下值，请求将{ $outcome }：{ $change }
test-name-rule = 规则 { $number }
test-name-edge = { $rule }：{ $change }
test-name-otherwise = 未命中任何规则
