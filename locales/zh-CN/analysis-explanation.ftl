### A diff told edit by edit. $outcome is a participle, such as "approved".

## The edits

edit-policy = 策略“{ $name }”
edit-scope = 适用范围
edit-validity = 有效期
edit-priority = 优先级
edit-limits = 频率限制
edit-limits-of = “{ $policy }”的频率限制
edit-field =
    { $calculated ->
        [yes] 计算值“{ $name }”
       *[no] 字段“{ $name }”
    }

badge-new = 新建
badge-retired = 已停用
badge-added = 新增
badge-removed = 已删除
badge-edited = 已修改
badge-moved = 从第 { $from } 位移到第 { $to } 位
badge-list-edited = 名单已修改

detail-before = 原先：{ $text }
detail-now = 现在：{ $text }
detail-changed = { $label }：{ $before } → { $after }
detail-none = 无
detail-always = 始终有效
detail-from = 自 { $from } 起
detail-until = 至 { $until } 止
detail-from-until = 自 { $from } 起，至 { $until } 止
detail-abstains = 交由其他策略决定
detail-only-text = 只修改了名称、说明或消息。
detail-list-added = 名单“{ $name }”新增：{ $entries }
detail-list-removed = 名单“{ $name }”移除：{ $entries }
detail-line-added = { $name }（新增）：{ $text }
detail-line-removed = { $name }（已删除）：{ $text }
detail-line-moved = { $name }（已移动）：{ $text }
detail-line-reweighted = { $name }：{ $text }（原先：{ $before }）
detail-mode =
    { $all ->
        [yes] 所有符合条件的行都计入
       *[no] 只取第一个符合条件的行
    }

summary-listed = { $entries } 现在会被{ $outcome }。
summary-listed-unless = 除非其他规则先作出决策，{ $entries } 现在会被{ $outcome }。
summary-unlisted = { $entries } 不再被这条规则{ $outcome }。
summary-listed-under = 它的影响列在另一处修改之下：{ $edit }。
summary-no-effect = 由这条规则决策的请求没有任何变化。

## The requests of a consequence

when-any-request = 任何请求
when-no-rule = 没有规则适用
when-test = { $field } { $op } { $value }
when-or = { $first }；或 { $next }
when-only-now = “{ $condition }”原先不成立、现在成立
when-only-before = “{ $condition }”原先成立、现在不成立
when-and = { $first }；同时，{ $next }
when-and-no-rule = { $first }，且没有规则适用
when-approved-by = “{ $policy }”通过的请求
when-alone-in-list = { $test }（且不含名单“{ $name }”中的其他项）
when-lacking = { $fields } 缺失或无法读取
when-lacking-some = 部分值缺失或无法读取的请求

claim-above = 大于 { $value }
claim-below = 小于 { $value }
claim-up-to = 不超过 { $value }
claim-range = { $low }、{ $high }
label-former = 修改前的{ $field }
example-no-value = { $field } 没有值

## Who decides them on the other side

decider-named = “{ $name }”
decider-otherwise = “其他情况”
decider-scope = 适用范围
decider-scope-or-otherwise = 适用范围或“其他情况”
decider-in-policy = 策略“{ $policy }”中的{ $names }
deciders-or = { $first }，或{ $next }
deciders-and-more = { $names }，或另外 { $more } 条规则之一

note-no-earlier-rule = 前提是前面的规则都不适用。
note-no-other-policy = 前提是没有其他策略优先。
note-no-earlier-rule-or-policy = 前提是前面的规则都不适用，且没有其他策略优先。
note-deciders =
    { $now ->
        [yes] 这些请求现在由{ $names }决策。
       *[no] 这些请求原先由{ $names }决策。
    }
note-lacking =
    { $now ->
        [yes] 这些请求现在因值缺失或无法读取而被{ $names }拒绝。
       *[no] 这些请求原先因值缺失或无法读取而被{ $names }拒绝。
    }
note-no-policy =
    { $now ->
        [yes] 现在没有策略对这些请求作出决策。
       *[no] 原先没有策略对这些请求作出决策。
    }
note-together = 相关的其他修改：{ $edits }。
note-stays = 这些请求仍由{ $names }决策。
note-limit-changed = 这些请求现在的限制是{ $to }，原先是{ $from }。
note-limit-lifted = 这些请求不再受此限制：{ $from }。
note-limit-added = 这些请求现在受此限制：{ $to }。
note-calculated = 仅限计算出的输出不同的请求。
note-own-lacking =
    { $now ->
        [yes] 现在会因此被拒绝。
       *[no] 原先因此被拒绝。
    }

## The exact conditions

conditions-one-of = 满足以下之一
conditions-scope = 该策略适用
conditions-earlier = 前面这些规则都不适用
conditions-before = 原先由以下之一决策
conditions-after = 现在由以下之一决策
line-labelled = { $label }：{ $text }
line-lacking = “{ $condition }”所需的值缺失或无法读取
line-no-policy = 没有策略适用，请求被拒绝
line-more = 另有 { $more } 项

## An edit that looks stricter

weakened-rule-title = 这处修改看似更严格，对部分请求却更宽松。
weakened-rule = 部分请求原先由{ $names }{ $before }，现在改由规则 { $number } { $now }。
weakened-rule-advice = 把更严格的规则移到它之前即可避免。
fix-move-stricter-above = 把 { $count } 条更严格的规则移到规则 { $number } 之前
