### Documents in words: names of things, conditions, rules, machines and the catalog.

## Shared forms

labelled = { $label }：{ $text }
with-note = { $text }（{ $note }）
in-brackets = （{ $text }）
full-sentence = { $text }。
followed-by = { $first }。{ $second }
and-more = 另有 { $count } 项

## Names

kind-policy = 策略
kind-machine = 状态机
kind-catalog = 操作目录
outcome-approve = 通过
outcome-delegate = 转交
outcome-prompt = 人工审核
outcome-reject = 拒绝
outcome-approved = 通过
outcome-delegated = 转交
outcome-prompted = 送人工审核
outcome-rejected = 拒绝
type-boolean = 是或否
type-choice = 选项
type-text = 文本
type-integer = 整数
type-number = 数字
type-date = 日期
type-datetime = 日期和时间
type-list = 列表
risk-low = 低
risk-medium = 中
risk-high = 高
label-time = 时间
label-action = 操作
label-role = 角色
label-risk-level = 风险等级
property-label = 名称
property-type = 类型
property-values = 可选值
property-suggestions = 建议值
property-letter-case = 大小写
property-case-ignored = 不区分
property-lowest = 最小值
property-highest = 最大值
property-when-missing = 缺失时取值
part-scope = 适用范围
part-initial = 初始状态
part-rule = 规则 { $number }
part-named-rule = 规则 { $number }“{ $name }”
part-field = 字段“{ $name }”
part-action = 操作“{ $name }”
part-test = 测试“{ $name }”
part-state = 状态“{ $name }”
part-guarantee = 保证 { $number }
part-named-guarantee = 保证“{ $name }”

## Operators. Each stands between a field and a value. $kind is the field's type.

op-is =
    { $kind ->
        [number] 等于
       *[other] 为
    }
op-is-not =
    { $kind ->
        [number] 不等于
       *[other] 不为
    }
op-one-of = 属于
op-none-of = 不属于
op-less-than =
    { $kind ->
        [date] 早于
        [datetime] 早于
       *[other] 小于
    }
op-at-most =
    { $kind ->
        [date] 不晚于
        [datetime] 不晚于
       *[other] 不超过
    }
op-more-than =
    { $kind ->
        [date] 晚于
        [datetime] 晚于
       *[other] 大于
    }
op-at-least =
    { $kind ->
        [date] 不早于
        [datetime] 不早于
       *[other] 不低于
    }
op-between = 介于
op-contains = 包含
op-contains-any = 包含任一
op-starts-with = 开头为
op-ends-with = 结尾为
op-has-any = 含有任一
op-has-all = 含有全部
op-has-none = 不含任何
op-only = 仅含有
op-during = 处于
op-is-present = 已提供
op-is-missing = 缺失
op-in-list = 属于名单
op-not-in-list = 不属于名单
operand-list = 名单“{ $name }”中的项
operand-range = { $low } 和 { $high } 之间

## Conditions

condition-test = { $field } { $op } { $value }
condition-presence = { $field } { $op }
condition-always = 始终成立
condition-never = 永不成立
condition-not = 不满足（{ $condition }）
condition-none-of = 均不满足（{ $conditions }）
# A test without its field. $op is the operator's name in documents, and $phrase its usual words.
predicate =
    { $op ->
        [is] { $value }
        [is_present] { $phrase }
        [is_missing] { $phrase }
       *[other] { $phrase } { $value }
    }
predicate-date =
    { $op ->
        [less_than] 早于 { $value }
        [at_most] 不晚于 { $value }
        [more_than] 晚于 { $value }
       *[at_least] 不早于 { $value }
    }
predicate-instant =
    { $op ->
        [less_than] 早于 { $value }
        [at_most] 不晚于 { $value }
        [more_than] 晚于 { $value }
       *[at_least] 不早于 { $value }
    }

## Values. $day and $month in a name are English abbreviations.

value-null = 空值
value-yes = 是
value-no = 否
value-empty-list = （空）
weekday =
    { $day ->
        [Mon] 周一
        [Tue] 周二
        [Wed] 周三
        [Thu] 周四
        [Fri] 周五
        [Sat] 周六
       *[Sun] 周日
    }
month =
    { $month ->
        [Jan] 1月
        [Feb] 2月
        [Mar] 3月
        [Apr] 4月
        [May] 5月
        [Jun] 6月
        [Jul] 7月
        [Aug] 8月
        [Sep] 9月
        [Oct] 10月
        [Nov] 11月
       *[Dec] 12月
    }
date = { $year }年{ $month }{ $day }日
instant = { $date } { $weekday } { $time } { $zone }
window = { $days } { $from }–{ $to }（{ $zone }）
days-range = { $first }至{ $last }
days-none = 未选日期
days-all = 每天
duration-days = { $count } 天
duration-hours = { $count } 小时
duration-minutes = { $count } 分钟
duration-seconds = { $count } 秒

## Policies

rule-always = 一律{ $then }
rule-when = 如果 { $condition }，则{ $then }
rule-saying = { $rule }，并提示“{ $message }”
guarantee-always = 一定会{ $outcome }
guarantee-never = 绝不会{ $outcomes }
guarantee-nothing = 任何结果都可以
guarantee-when = 如果 { $condition }，则{ $promise }
request-value = { $field } 为 { $value }
request-empty = 未提供任何值
rate-limit = { $period }内最多通过 { $approvals } 次
rate-limit-per = 每个“{ $field }”在 { $period }内最多通过 { $approvals } 次
policy-applies-always = 适用于所有请求
policy-applies-when = 适用条件：{ $condition }
policy-priority = 优先级为 { $priority }
policy-valid-from = 自 { $time } 起生效
policy-valid-until = 有效期至 { $time }
policy-limits = 频率限制：{ $limits }
policy-abstains = 不作决定，交由其他策略处理
policy-test = { $name }：如果 { $request }，请求会被{ $outcome }

## Machines

any-state = 任意状态
no-action = 无任何操作
state-allows = 允许 { $actions }
state-allows-nothing = 不允许任何操作
state-timeout = { $duration }后发送 { $event }
state-is-final = 是终止状态
tie-any-parameters =
    { $once ->
        [yes] 仅限一次，参数不限
       *[no] 次数不限，参数不限
    }
tie-if =
    { $once ->
        [yes] 仅限一次，要求 { $conditions }
       *[no] 次数不限，要求 { $conditions }
    }
tie-parameter = { $parameter } { $comparison }“{ $field }”
tie-at-most = 不超过
tie-at-least = 不低于
tie-same = 等于
changed-after-approval = { $fields } 在人工批准之后被修改过
arrow = { $event }（{ $from } → { $to }）
arrow-named = 转移“{ $name }”
arrow-between = 从“{ $from }”到“{ $to }”的转移
arrow-on-event = 从“{ $from }”经 { $event } 到“{ $to }”的转移
event-by-person = { $event }（由人工发送）
transition = 在“{ $from }”收到 { $event } 后，进入“{ $to }”
transition-when = 在“{ $from }”收到 { $event } 后，如果 { $condition }，则进入“{ $to }”
machine-guarantee = “{ $state }”{ $promises }
promise-only-after = 只能在 { $event } 之后进入
promise-never-after = 绝不会在 { $event } 之后进入
promise-never-straight-from = 绝不会从“{ $state }”直接进入
result-leads-to = 进入“{ $state }”
result-duplicate = 因重复而被拒收
result-unreadable = 因有值缺失或无法读取而被拒收
result-not-allowed = 因不被允许而被拒收
refused-people-only = 只有人工发送才能进入“{ $state }”。
refused-guard = 只有 { $condition }，才会进入“{ $state }”。
refused-duplicate = 此前已接受过编号相同的事件。
refused-data = 事件的数据不是一个对象。
refused-unreadable = 需要为 { $fields } 提供可读取的值。
refused-final = “{ $state }”是终止状态。
refused-timeout-event = 在“{ $state }”中，{ $event } 只能由超时发送。
refused-no-transition = “{ $state }”没有由 { $event } 触发的转移。
machine-starts-in = 实例从“{ $state }”开始
test-step = { $event } → { $state }
test-next-step = 然后 { $step }

## The action catalog

roles-anybody = 任何人
roles-nobody = 无人
wanted-type =
    { $kind ->
        [items] 明细
        [boolean] 是或否
        [integer] 整数
        [number] 数字
        [date] 日期
        [datetime] 日期和时间
        [list] 文本列表
       *[text] 文本
    }
wanted-choice = { $values } 之一
wanted-between = { $min } 到 { $max } 之间的{ $what }
wanted-at-least = 不低于 { $min } 的{ $what }
wanted-at-most = 不超过 { $max } 的{ $what }
parameter-required = { $wanted }，必填
parameter-optional = { $wanted }，选填
action-summary = { $action }：{ $risk }风险，可用角色：{ $roles }
action-takes = 接受的参数：{ $parameters }
action-takes-nothing = 不接受任何参数
action-other-parameters = 任何未列出的参数
action-needs = 前提条件：{ $condition }
action-others-rejected = 其他操作一律拒绝
refusal-unknown-action = 操作目录中没有操作{ $action }
refusal-no-action = 请求没有指明操作
refusal-precondition = 不满足前提条件“{ $condition }”
refusal-unnamed-parameters = 参数没有按名称给出
refusal-unlisted-parameters = 操作 { $action } 没有参数{ $names }
refusal-more-names = 另外 { $count } 个
refusal-wrong-parameter = { $given }，但要求是：{ $wanted }
refusal-missing-parameter = { $field } 缺失。此参数必填，要求是：{ $wanted }
refusal-role = { $given }，但此操作的可用角色是：{ $roles }
given-missing = { $field } 缺失
given-object = 一组值
given-text = 文本{ $value }
given-number = 数字 { $value }
given-list = 列表{ $value }

## The headings of a document on paper

heading-scope = 适用范围
heading-rules = 规则
heading-otherwise = 其他情况
heading-guarantees = 保证
heading-tests = 测试
heading-fields = 字段
heading-lists = 名单
heading-actions = 操作
heading-start = 起点
heading-states = 状态
heading-open-actions = 没有实例时也允许的操作
heading-transitions = 转移
