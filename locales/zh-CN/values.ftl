### 画布上的计算值：公式、评分卡、查找表和明细。

## 积木面板

palette-request = 来自请求
palette-calculated = 本策略的计算值
palette-shared-values = 共享的计算值
palette-calculate = 新建计算值
palette-item-fields = { $items }的每个明细项
value-block-formula = 公式
value-block-scorecard = 评分卡
value-block-lookup = 查找表
value-block-since = 距今时长
value-block-age = 周岁
value-block-items = 计数或合计
value-needs-date = 这需要一个日期。请先添加日期字段。
value-not-a-date = { $field }不是日期。
value-item-field-alone = 这个字段在每个明细项中各有一个值。请改为拖入明细字段本身。

## 所有卡片

values-heading = 计算值
values-about = 每个请求先算出这些值，再检查规则。
values-tried = 当前试算请求的值
values-add = 添加计算值
values-drop = 作为新的计算值
value-name = 计算值的名称
value-options = { $value }的选项
value-settings = 格式和设置…
value-settings-of = { $value }的设置…
value-settings-title = { $value }的设置
value-still-used =
    { $more ->
        [0] { $readers }仍在使用这个值。
       *[other] { $readers }以及另外 { $more } 处仍在使用这个值。
    }
value-deleted = 已删除计算值。撤销即可恢复。
value-share = 共享到目录
value-share-again = 替换目录中的版本
value-take-shared = 改用目录中的版本
value-shared = 已连同它所依赖的内容一起共享，其他策略现在也可以使用。
value-take = 对适用的各行取
value-take-option =
    { $take ->
        [count] 行数
        [min] 最小值
        [max] 最大值
       *[sum] 合计
    }

## 公式

formula-of = { $value }的公式
formula-hint = 像在电子表格中一样输入，或拖入字段
formula-suggestions = 建议
formula-drop = 放入“{ $formula }”
formula-as-text = 以公式形式编辑
formula-as-sentence = 以句子形式显示
elapsed-sentence = 从{ $from }到{ $to }的{ $unit }
elapsed-unit = 单位
elapsed-from = 开始
elapsed-to = 结束
elapsed-now = 现在
elapsed-drop = 作为{ $value }的“{ $end }”

## 明细

items-ask = 对明细的判断方式
items-source = 明细
items-of-field = 明细项的字段
items-of = { $field }的
items-sentence = { $items }中{ $of }{ $question }
items-has = 满足
items-where = 只计
items-in-card = { $card }的“{ $items }”

## 评分卡

score-about = 每个适用的评分项都会计入分值并给出原因。
score-line = 评分项 { $number }
score-line-inline = { $score }的评分项 { $number }
score-line-removed = 已移除评分项。
score-reason = 原因
score-points = 分值
score-reason-of = { $line } 的原因
score-points-of = { $line } 的分值
score-otherwise = 没有评分项适用时
score-add-line = 添加评分项
score-drop-line = 放入{ $score }的新评分项
score-as-table = 以表格形式打开
score-range = 得分始终在 { $lowest } 到 { $highest } 之间
score-range-from = 得分始终不低于 { $lowest }
score-range-to = 得分始终不高于 { $highest }
score-reasons =
    { $order ->
        [highest] 原因：分值高的在前
        [lowest] 原因：分值低的在前
       *[lines] 原因：按评分项顺序
    }
score-reasons-limited =
    { $order ->
        [highest] 原因：最多 { $most } 条，分值高的在前
        [lowest] 原因：最多 { $most } 条，分值低的在前
       *[lines] 原因：最多 { $most } 条，按评分项顺序
    }
reasons-order = 顺序
reasons-order-hint = 用于拒绝通知时，请把最不利的原因排在最前。
reasons-by =
    { $lowest_first ->
        [true] { $score }低的在前
       *[false] { $score }高的在前
    }
reasons-by-line = 按评分项顺序
reasons-limit = 最多条数
reasons-limit-hint = 留空则给出全部原因。
reasons-bad-limit = “最多条数”须为不小于 1 的整数。
bands-add = 添加分段
bands-drop = 作为{ $score }的分段
bands-no-fields = 分段需要数字或日期字段。
bands-need-order = 分段需要数字或日期，而{ $field }不是。
bands-of = 按{ $field }分段
bands-limit = 分界值
bands-limit-of = { $line } 的下限
bands-lowest =
    { $includes_upper ->
        [true] 不超过 { $limit }
       *[false] 小于 { $limit }
    }
bands-lower =
    { $includes_upper ->
        [true] 大于
       *[false] 不小于
    }
bands-upper =
    { $includes_upper ->
        [true] 且不超过 { $limit }
       *[false] 且小于 { $limit }
    }
bands-split = 将此分段一分为二
bands-limit-above = 分界值归入较高的分段
bands-limit-below = 分界值归入较低的分段
bands-remove = 移除此分段
bands-remove-all = 删除这组分段

## 查找表

lookup-first = 由第一个适用的行给出值。
lookup-all = 所有适用的行都计入。
lookup-mode = 计入的行
lookup-empty = 把用于查找的字段拖到这里，或打开表格后粘贴、导入各行。
lookup-open = 打开表格
lookup-back = 返回卡片
lookup-drop = 作为{ $table }的一列
lookup-rows-of = { $table }的部分行
lookup-other-conditions = 其他条件
lookup-add-condition = 查找依据
lookup-results = 结果
lookup-result = 结果
lookup-add-result = 添加结果
lookup-otherwise = 没有行适用时
lookup-otherwise-of = 没有行适用时的{ $result }
lookup-no-value = 没有值
lookup-import = 导入文件
lookup-import-title = 用文件填充这张表
lookup-import-about = 文件中的各行将替换表中现有的行，文件的输出列成为表的结果。
lookup-import-apply = 替换各行
lookup-imported = 已替换各行。撤销即可恢复原来的行。
rows-heading = 行
rows-find = 查找行
rows-filter-all = 所有行
rows-selection = 已选的行
rows-listed = { $all } 行中的 { $listed } 行
rows-count = { $rows } 行
rows-added = 已添加 { $rows } 行。
rows-deleted = 已删除 { $rows } 行。撤销即可恢复。
row-name-inline = 第 { $number } 行
row-add = 添加一行
row-drop-before = 放在{ $row }之前
row-drop-last = 放在最后一行之后
row-no-condition = 这一行还没有条件。
row-always = 这一行始终适用。
row-open-blocks = 展开编辑条件
