## Conditions on a card. $card names the card, such as "rule 2".

canvas-region = 画布
canvas-view = 视图
canvas-and = 且
canvas-choose-value = 请选择值
canvas-drop-here = 放在这里
canvas-drop-block-here = 把积木拖到这里
canvas-drop-before = 位置：{ $card } 的“{ $condition }”之前
canvas-drop-in = 位置：{ $card }
canvas-drop-in-group = 位置：{ $card } 的“{ $group }”之内
canvas-add-to = 为{ $card } 添加条件
canvas-add-to-group = 为{ $card } 的“{ $group }”添加条件
canvas-excluded-holds = 成立，但此处要求不成立
canvas-excluded-absent = 不成立，符合要求
canvas-condition-removed = 已移除条件。
canvas-only-fields-are-columns = 只有字段才能作为列。请在卡片视图中添加这个积木。
canvas-add-condition = 添加条件
canvas-edit-condition = 编辑条件
canvas-edit-group = 编辑条件组
canvas-remove-slot = 移除这个空位
canvas-find-block = 查找积木
canvas-no-block = 没有匹配的积木。
canvas-new-field = 新建字段…
canvas-move = 移动
canvas-comparison = 比较方式
canvas-change-group = 改为“{ $group }”
canvas-action-explained = 操作是程序或智能体请求执行的事，例如 issue_refund（退款）。每个请求都带有一个操作名称。

## The palette

palette-region = 积木
palette-search = 搜索积木
palette-no-match = 没有匹配的积木。可在下方添加所需的字段。
palette-hint = 把积木拖到卡片上，或选中后按回车键。
palette-show-more = 展开其余 { $more } 个
palette-show-fewer = 收起
palette-actions = 操作
palette-first-action = 指定操作
palette-another-action = 其他操作
palette-fields = 字段
palette-draft-fields = 仅限此草稿
palette-time = 时间
palette-working-hours = 工作时间
palette-date-time = 日期和时间
palette-groups = 条件组
palette-always = 始终
palette-outcomes = 结果
palette-no-fields = 还没有字段
palette-field-explained = 规则要判断哪些值（例如金额），就为它们各添加一个字段。
palette-add-field = 字段
palette-from-sample = 从示例提取
palette-field-added = 已添加到左侧积木栏，拖到卡片上即可使用。

## Dragging

drag-picked-up = 已拿起“{ $item }”。用方向键选择位置，按回车键放下，按 Esc 键取消。
drag-dropped = 已放下“{ $item }”。
drag-cancelled = “{ $item }”未移动。
drag-help = 点击高亮的位置，或用方向键和回车键选择。按 Esc 键取消。

## Values

value-one = 值
value-a-value = 固定值
value-many = 多个值
value-named-list = 名单
value-another-field = 另一个字段
value-compare-with = 比较对象
value-other-field = 要比较的字段
value-list = 名单
value-choose = 请选择…
value-yes = 是
value-no = 否
value-from = 从
value-up-to = 到（含）
value-until = 到
value-days = 星期
value-overnight = 这个时段跨过午夜，算作开始的那一天。
value-time-zone = 时区
value-choices = { $label }的可选项
value-lines = 每行一个
value-lines-or-commas = 每行一个，或用逗号分隔
value-other-lines = 其他值，每行一个
value-unclear = { $why }。你指的是哪一种？
value-now = 现在
value-not-given = 未提供
value-given-empty = 已提供，但为空
value-partial-date = 请把日期填完整，或全部清空。
value-time-out-of-range = 请选择 1700 年至 2200 年之间的时间。
value-in-zone = 时区：{ $zone }
value-now-in-zone = 留空表示现在。时区：{ $zone }

## A new policy

new-policy = 新建策略
new-sub = 经过评审并发布之后，它才会参与决策。
new-import = 导入表格
new-policy-region = 新策略
new-name = 名称
new-example-name = 首次充值送会员
new-key = 标识
new-key-hint = 程序和日志用它来指代此文档。它根据名称自动生成，之后不能修改。
new-which-actions = 它适用于哪些操作？
new-actions-hint = 其他操作的请求交给别的策略处理。也可以稍后在画布上选择。
new-every-request = 所有请求
new-every-request-hint = 凡是优先级更高的策略未作决定的请求，都由它决定。
new-applies-when = 适用范围：{ $condition }
new-open = 打开画布
new-start-from = 选择起点
new-empty-title = 空白画布
new-empty-text = 把几个积木拖到一起，搭出你的第一条规则。
new-template-counts = { $rules } 条规则 · { $guarantees } 项保证 · { $tests } 个测试

## The steps to a first rule

guide-heading = 创建第一条规则的步骤
guide-hide = 隐藏这些步骤
guide-done = 已完成
guide-action = 操作
guide-action-help = 先指定这个策略管哪个操作。操作是程序或智能体请求执行的事，例如 issue_refund（退款）。
guide-action-button = 填写操作名称
guide-field = 字段
guide-field-help = 规则根据请求中的值作判断。每个值是一个字段，有自己的类型，例如“金额”是数字。目前还没有字段。
guide-field-button = 创建字段
guide-condition = 条件
guide-condition-help = 说明规则何时适用：把左侧的字段拖到规则上，再填写要比较的值。
guide-condition-button = 选择字段
guide-outcome = 结果
guide-outcome-help = 说明条件成立时如何处理。没有命中任何规则的请求，按“其他情况”处理。
guide-outcome-button = 选择结果
guide-review = 评审
guide-review-help = 规则已就绪。可以在“试一试”中填一个请求来验证。经过评审并发布后，规则才会生效。
guide-review-blocked = 还有未填写或有误的内容。右侧的“检查”列出了提交评审前需要处理的事项。
guide-review-button = 发起评审

## A policy as a whole

policy-view-cards = 卡片
policy-view-table = 表格
policy-view-batch = 批量试算
policy-export = 导出为表格…
policy-import = 导入到此草稿…
policy-details = 名称、优先级和有效期
policy-description = 说明
policy-priority = 优先级
policy-priority-is = 优先级 { $priority }
policy-priority-mandatory = 优先级 { $priority }，强制策略
policy-priority-range = 请输入 0 到 100 之间的整数。
policy-priority-hint = 多个策略的结果不一致时，以优先级高的为准。100 表示强制策略。
policy-valid-from = 生效时间
policy-valid-until = 失效时间
policy-from-date = 自 { $date }起
policy-until-date = 至 { $date }止
policy-scope = 适用范围
policy-scope-inline = “适用范围”
policy-scope-prompt = 适用于哪些操作？拖一个到这里
policy-scope-about = 操作是请求要执行的事。其他操作的请求交给别的策略处理。
policy-scope-everything = 无论是什么操作，所有请求都由它决定，因此其他策略的测试可能会失败。
policy-otherwise = 其他情况
policy-otherwise-inline = “其他情况”
policy-rego-generating = 正在生成…
policy-rego-none = 还没有 Rego 代码。请先在卡片上填好“适用范围”和“其他情况”。
policy-rego-about = 这是 OPA 运行的代码，其决策与服务器一致，并随你的编辑实时更新。
policy-rego-partial = 未填完的卡片不包含在这段代码中。

## One rule. $rule names it, such as "rule 2".

rule-title = 规则 { $number }
rule-name-inline = 规则 { $number }
rule-when = 当
rule-then = 则
rule-placeholder = 为规则命名
rule-name-of = { $rule } 的名称
rule-move = 移动{ $rule }
rule-select = 选择{ $rule }
rule-options = { $rule } 的选项
rule-new = 新增
rule-edited = 已修改
rule-decides = 正在试的请求由它决定
rule-add = 添加规则
rule-add-above = 在上方添加规则
rule-move-up = 上移
rule-move-down = 下移
rule-duplicate = 创建副本
rule-copy = 复制
rule-drop-before = 位置：规则 { $number } 之前
rule-drop-last = 位置：最后一条规则之后

## The list of rules

rules-heading = 规则
rules-order = 自上而下检查，以第一条命中的为准。
rules-listed = 显示 { $listed } 条，共 { $all } 条规则
rules-count = { $rules } 条规则
rules-find = 查找规则
rules-filter = 显示
rules-filter-all = 全部规则
rules-filter-changed = 有改动
rules-filter-needing-work = 待完善
rules-none-found = 没有符合条件的规则。
rules-show-all = 显示全部规则
rules-selection = 已选规则
rules-selected = 已选 { $rules } 条
rules-select-all = 全选
rules-select-none = 取消选择
rules-to-top = 移到最前
rules-to-bottom = 移到最后
rules-to-place = 移到指定位置…
rules-moved = 已移到第 { $position } 位。
rules-added = 已添加 { $rules } 条规则。
rules-deleted = 已删除 { $rules } 条规则，可以撤销。
rules-copied = 已复制 { $rules } 条规则，可粘贴到此策略或其他策略中。
rules-paste = 粘贴 { $rules } 条规则
rules-no-room = 浏览器存不下这么多规则，请分批复制。

## Outcomes

then-outcome = 结果
then-abstain = 交给其他策略
then-of-card = { $card } 的结果：{ $outcome }
then-drop = 作为{ $card } 的结果
then-says = 提示“{ $message }”
then-message = 给调用方的提示
then-optional = 选填
then-delegate-to = 转交给
then-delegate-hint = 接手这个请求的智能体。调用方会随决策一起收到这个名称。
then-delegates-to = 转交给 { $target }
then-ask-delegate = 转交给谁？
then-output-name = 输出名称
then-output-value = 输出值
then-add-output = 添加输出，例如队列
then-remove-output = 移除此输出

## Rate limits

limit-heading = 频率限制
limit-about = 达到上限后，本应通过的请求会被拒绝。
limit-export-note = 只有本服务器能统计通过次数。如果把此策略导出为 Rego 在别处运行，在这里本应通过的请求都会被拒绝。
limit-add = 添加频率限制
limit-name = 频率限制 { $number }
limit-delete = 删除频率限制 { $number }
limit-title = 频率限制
limit-save = 保存限制
limit-most = 最多通过次数
limit-within = 时间范围
limit-unit = 单位
limit-seconds = 秒
limit-minutes = 分钟
limit-hours = 小时
limit-days = 天
limit-count = 计数方式
limit-per-policy = 整个策略合并计数
limit-per-field = 按“{ $field }”分别计数
limit-count-hint = 该值缺失或无法读取的请求合并计数。
limit-whole-numbers = 通过次数和时间范围都必须是整数。

## Guarantees

guarantee-heading = 保证
guarantee-about = 绝不能发生的事。系统会结合所有生效中的策略，对每一种可能的请求加以证明。
guarantee-none = 写下绝不能发生的事，让系统来证明。
guarantee-every-request = 针对每一种可能的请求进行检查。
guarantee-every-path = 针对每一条可能的路径进行检查。
guarantee-add = 添加保证
guarantee-add-short = 添加
guarantee-name-inline = 保证 { $number }
guarantee-name-of = 保证 { $number } 的名称
guarantee-delete = 删除保证 { $number }
guarantee-placeholder = 为保证命名
guarantee-never = 绝不
guarantee-never-label = 绝不能出现的结果
guarantee-proved = 已证明
guarantee-broken = 不成立
guarantee-not-proven = 未能证明
guarantee-not-checked = 未检查

## The panel, and its checks

panel-region = 试算与检查
panel-tabs = 面板
panel-try = 试一试
panel-data = 数据
checks-heading = 检查
checks-running = 检查中
checks-in-document = 位于“{ $name }”
checks-more = 另有 { $more } 项。
checks-clear-policy = 未发现问题。每条规则都能起作用，所有测试均已通过。
checks-clear-machine = 未发现问题。每个状态都能到达，没有走不出去的状态，所有测试均已通过。
checks-clear-catalog = 未发现问题。生效中策略的各项保证都成立，所有测试均已通过。
remark-fixed = 已完成：{ $fix }。可以撤销。
remark-safe = 已证明不会改变任何决策
remark-try-example = 试试这个例子

## Trying a request. $outcome is a participle, such as "approved".

try-request = 请求
try-result = 结果
try-clear = 清空
try-empty = 填写一个请求，看看会得到什么结果，以及原因。
try-unfinished = 填好“适用范围”和“其他情况”后才能得出结果。
try-working = 正在计算结果…
try-no-value = “{ $field }”没有值。{ $cause }
try-abstains = 此策略对它不作决定
try-no-rule = 没有命中任何规则
try-unreadable = 有值缺失或无法读取
try-rule-needs = 规则 { $number } 需要有效的“{ $fields }”。无法判断时一律拒绝。
try-scope-needs = “适用范围”需要有效的“{ $fields }”。无法判断时一律拒绝。
try-catalog-refuses = 操作目录在任何策略之前就拦下了它：请求将{ $outcome }。
try-other-decides = 它由生效中的策略“{ $name }”决定：请求将{ $outcome }。
try-other-cannot-read = 生效中的策略“{ $name }”无法读取其中的值：请求将{ $outcome }。
try-none-applies = 其他策略也都不适用：请求将{ $outcome }。
try-suggestion = 试试这个
try-expect = 测试的预期结果
try-save = 保存为测试
try-saved = 已保存为测试：这个请求必须{ $outcome }。
try-sensitive-left-out = 敏感值已略去，请自行填写。

## Tests. $expected and $got are participles.

tests-heading = 测试
tests-none = 还没有测试。可以试一个请求并保存，或让系统推荐。
tests-running = 运行中…
tests-all-pass = { $all } 个测试全部通过
tests-some-fail = { $all } 个测试中有 { $failing } 个失败
tests-suggest = 推荐测试
tests-none-to-add = 没有可添加的边界用例。
tests-added = 已添加 { $tests } 个测试。请确认每个测试的预期结果符合你的本意。
tests-coverage-label = 规则覆盖率
tests-coverage = { $all } 条规则中有 { $covered } 条被测试覆盖
tests-uncovered = 尚无测试：{ $rules }
tests-name-of = 测试 { $number } 的名称
tests-try = 试一试
tests-try-named = 试一试“{ $name }”
tests-delete-named = 删除“{ $name }”
tests-must-be = 预期{ $expected }
tests-passes = 符合预期：{ $got }
tests-fails = 失败：预期{ $expected }，实际{ $got }。
tests-expect = 预期
tests-expect-of = 测试 { $number } 的预期结果
tests-accept = 以实际结果为预期

## The draft's fields and lists

data-fields-about = 每添加一个积木，草稿就保存一份该字段的副本，因此修改目录不会改变任何决策。
data-lists = 名单
data-lists-about = 把许多值归在一个名称下，例如收款方黑名单。可配合“属于”使用。
data-new-list = 新建名单
data-entries = { $entries } 项
data-options = “{ $name }”的选项
data-edit = 编辑
data-find-uses = 查看所有引用
data-still-used = 还有条件在使用它，请先移除那个条件。
data-differs = 与目录中的不一致
data-update = 更新
data-update-named = 按目录更新“{ $name }”
data-edit-field = 编辑字段
data-save-field = 保存字段
data-own-copy = 这是草稿自己的副本，目录和其他策略不受影响。
