### Editing: what people type, forms, the table, comparing versions and merging.

group-all = 全部满足
group-any = 满足任一
group-none = 均不满足
new-state = 新状态
new-final-state = 新终止状态

## Typed values

typed-not-number = “{ $text }”不是数字。请写成 1,250.75 这样的形式
typed-long-number = “{ $text }”超过了 15 位数字。较长的编号请使用文本字段
typed-not-date = “{ $text }”不是日期。请写成 2026-03-31 这样的形式
typed-not-instant = “{ $text }”不是日期和时间。请写成 2026-03-31T09:00:00Z 这样的形式
typed-not-time = “{ $text }”不是时刻。请写成 09:30 这样的形式
typed-not-boolean = “{ $text }”既不是“是”也不是“否”
timeout-empty = 请填写超时的时长
timeout-too-long = 超时最长为 49,710 天
timeout-too-short = 超时至少为 1 秒
timeout-fraction = 超时必须是整数秒

## The form for a field, and sample requests

form-lowest = 最小值
form-highest = 最大值
form-when-missing = 缺失时取值
form-no-path = 请填写这个值在请求中的路径，例如 user.role。
form-no-values = 选项字段至少需要一个可选值。
form-crossed-bounds = 最小值大于最大值，这样任何请求都无法读取。
form-value-not-allowed = “{ $text }”不是此字段允许的值
sample-mixed-actions = 一个请求只能有一个操作、一组候选操作或一组步骤
sample-bad-name = 名称为空或含有点时，路径无法指向它
sample-null = 它没有值，因此无法判断类型
sample-bad-list = 列表中只能全是文本，或全是带有具名值的明细项
sample-long-number = 它超过了 15 位数字；较长的编号请以文本形式发送

## The table

column-name = 名称
column-outcome = 结果
column-message = 提示信息
block-cell = { $row }，{ $column }
block-row = 第 { $number } 行
block-not-outcome = “{ $text }”不是{ $outcomes }
block-too-wide = 这些单元格超出了最后一列。请从更靠左的位置开始，或添加一列

## Two versions compared

setting-name = 名称
setting-description = 说明
setting-priority = 优先级
setting-mandatory = { $priority }（强制策略）
setting-valid-from = 生效时间
setting-valid-until = 失效时间
setting-rate-limits = 频率限制
setting-accepted-warning = 接受警告的理由
setting-rule-ids = 规则标识
setting-new-ids = { $count } 条规则换了新标识
redline-list = 名单“{ $name }”
redline-field = 字段“{ $name }”
tally-edited = 修改 { $count } 条
tally-added = 新增 { $count } 条
tally-removed = 删除 { $count } 条
tally-moved = 移动 { $count } 条
tally-unchanged = 未变 { $count } 条

## Conflicts between two people's edits

merge-removed = 已删除
merge-state-removed = 已连同它的转移一起删除
merge-abstain = 交由其他策略处理
merge-rule-order = 规则的顺序
merge-arrow-order = 转移的顺序
merge-positions = 双方都移动过的状态框
merge-own-positions = 这一方摆放的位置
merge-list-name = 名单“{ $name }”：名称
merge-arrow = 转移 { $arrow }
merge-named = { $noun }“{ $name }”
merge-numbered = { $noun } { $number }
merge-test = 如果 { $request }，预期结果为{ $outcome }
merge-preconditions = 前提条件：{ $condition }
# $key is a key in a document, and $words the same with spaces for its underscores.
merge-noun =
    { $key ->
        [accepted_warnings] 已接受的警告
        [reason] 理由
        [when] 条件
        [scope] 适用条件
        [id] 供程序使用的名称
        [key] 标识
        [name] 名称
        [title] 名称
        [label] 名称
        [description] 说明
        [priority] 优先级
        [valid_from] 生效时间
        [valid_until] 失效时间
        [rules] 规则
        [tables] 表
        [table] 表
        [formula] 公式
        [set] 结果
        [formulas] 输出
        [message_values] 提示信息中的值
        [match] 计入的行
        [take] 汇总方式
        [show] 显示方式
        [order] 排序
        [at_most] 最多条数
        [then] 结果
        [outcome] 结果
        [message] 提示信息
        [otherwise] 其他情况
        [never] 绝不出现的结果
        [expect] 预期结果
        [input] 请求
        [initial] 初始状态
        [limits] 频率限制
        [approvals] 通过次数
        [per] 计数字段
        [parameters] 参数
        [properties] 参数
        [params] 参数
        [param] 参数
        [required] 必填
        [additionalProperties] 接受其他参数
        [op] 比较方式
        [field] 字段
        [path] 路径
        [type] 类型
        [format] 格式
        [items] 列表项
        [enum] 可选值
        [values] 可选值
        [suggestions] 建议值
        [ignore_case] 不区分大小写
        [min] 最小值
        [minimum] 最小值
        [max] 最大值
        [maximum] 最大值
        [if_missing] 缺失时取值
        [seconds] 时长
        [fields] 字段
        [guarantees] 保证
        [tests] 测试
        [steps] 步骤
        [states] 状态
        [state] 状态
        [final] 终止状态
        [timeout] 超时
        [transitions] 转移
        [event] 事件
        [from] 起始状态
        [to] 目标状态
        [human] 仅限人工
        [only_after] 只能在此事件之后
        [by_person] 由人工发送
        [never_after] 绝不在此事件之后
        [never_straight_from] 绝不从此状态直接进入
        [open_actions] 没有实例时也允许的操作
        [actions] 操作
        [action] 操作
        [once] 仅限一次
        [roles] 角色
        [preconditions] 前提条件
        [risk_level] 风险等级
        [lists] 名单
        [outputs] 输出
        [ties] 绑定
       *[other] { $words }
    }

## Percentages, and the fields of items

typed-percent-unclear = “{ $text }”可能是 { $large }%，也可能是 { $text }%。请带上百分号
form-no-unit = 请填写单位，例如“天”。
form-in-item-field = 明细项的字段“{ $label }”：{ $cause }
form-item-path-repeated = 明细项中有两个字段的路径都是“{ $path }”，或其中一个位于另一个之内。
