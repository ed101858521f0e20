batch-same-field = “{ $first }”列和“{ $second }”列对应同一个字段
batch-unmatched = 没有任何一列对应到字段。请手动对应，或用字段的路径或名称作表头
batch-unknown-path = 没有路径为“{ $path }”的字段

batch-empty = 文件中没有请求
ask-repeated-headings = 第 { $row } 行是一条请求吗？它重复了表头。
ask-sum-row = 第 { $row } 行是一条请求吗？{ $place }中写着“{ $text }”。
answer-request = 是一条请求
batch-beyond-headings = { $place }超出了最后一个表头。含逗号的单元格请加引号
note-missing-fields = 每条请求都缺少：{ $fields }。
note-unit = “{ $field }”按“{ $unit }”读取，不做任何换算。
note-unreadable = “{ $field }”有 { $cells } 个单元格无法读取，例如 { $place }中的“{ $text }”。
ask-holds-for-others = 这个回答也适用于另外 { $cells } 个同类单元格。

result-named-rule = 规则 { $number }：{ $name }
result-rule = 规则 { $number }
result-no-policy = 没有适用的策略
result-unreadable = 缺失或无法读取：{ $fields }
result-row = 行号
result-request = 请求
result-draft-outcome = 草稿的结果
result-draft-policy = 草稿的策略
result-draft-rule = 草稿的规则
result-draft-message = 草稿的提示信息
result-draft-outputs = 草稿的输出
result-live-outcome = 生效版本的结果
result-live-policy = 生效版本的策略
result-live-rule = 生效版本的规则
result-live-message = 生效版本的提示信息
result-live-outputs = 生效版本的输出
result-is-changed = 是否变化
result-too-large = 工作簿容纳不下。请下载 CSV。{ $error }
result-sheet = 决策

result-changed = 是
result-unchanged = 否

place-and-cause = { $place }：{ $cause }
place-line = 第 { $number } 行
ask-cell = { $place }中的“{ $text }”是什么意思？
ask-cell-because = { $place }中的“{ $text }”是什么意思？{ $why }。
ask-zone = { $place }中的“{ $text }”属于哪个时区？
answer-leave-out-row = 略过此行

export-guarantees = { $guarantees } 条保证
export-tests = { $tests } 个测试

export-long-output = 电子表格无法保留输出 { $value } 的每一位数字。请把它改为文本

export-long-cell = { $name } 工作表的 { $address } 单元格：工作簿的一个单元格最多容纳 32,767 个字符。请改用 CSV
export-hint = { $kind }。留空表示任意值，也可以填写  { $example }

place-actions = 适用的操作
import-same-output = “{ $first }”列和“{ $second }”列是同一个输出
import-same-role = “{ $first }”列和“{ $second }”列都是“{ $role }”列
import-no-conditions = 没有条件列。条件列应位于结果列的左侧
import-too-large = 策略会超过 { $most } MiB 的上限

answer-exactly = 恰好 { $value }
why-no-comparison = 它没有比较符，而该列的其他单元格有

dmn-unknown-table = 没有名为“{ $wanted }”的决策表
dmn-entries = 规则 { $number } 的条目数与列数不一致
dmn-input-expression = 第 { $number } 个输入是“{ $path }”，它不是请求中某个值的名称
dmn-input-type = 输入“{ $path }”的类型是“{ $other }”，字段没有这种类型
dmn-unnamed-output = 它有一个输出没有名称
dmn-circular-type = 类型“{ $name }”的定义引用了自身
dmn-output-values = 输出“{ $name }”的取值不是常量
dmn-priority-order = 命中策略 PRIORITY 需要一个按顺序列出取值的输出
dmn-priority-rank = 命中策略 PRIORITY 没有给这个输出排序
note-sorted = 规则已按其输出的优先级排序。

expression-not-constant = “{ $text }”不是常量
expression-ends-early = 内容不完整
expression-unsupported = “{ $rest }”不是常量，也不是 { $language } 的简单条件
expression-too-deep = 嵌套超过了 { $levels } 层的上限
expression-operator-type = “{ $op }”不适用于这里，该列的类型是“{ $kind }”
expression-wrong-type = { $written } 不是“{ $kind }”类型

import-allowed-values = “{ $heading }”列的可选值：{ $cause }

answer-outcome-column = “{ $heading }”是结果列
answer-first-output = 没有结果列，从“{ $heading }”起都是输出
ask-outcome-column = 哪一列是结果？表头中没有说明。如果没有结果列，每条规则都转人工审核。
ask-outcome-among = 哪一列是结果？有多个表头都像是结果。
why-priority = 无论它写了什么，规则都自上而下依次匹配。
why-label = 它可能是在说明规则本身。
why-test-right = 它在结果列右侧，但 { $place }中的“{ $text }”是一个条件。
why-no-conditions = 它在结果列右侧，但表中没有条件列。
ask-column-role = “{ $heading }”列是什么？{ $why }
ask-bound = “{ $heading }”列是上限或下限吗？{ $place }中的“{ $text }”没有比较符。
answer-cells-say-test = 单元格本身已写明完整条件
ask-heading-operator = 表头“{ $heading }”是否说明了单元格的比较方式？
answer-test = { $subject } { $op } { $value }

note-repeated-ids = 有 { $repeated } 条规则的编号重复，已换成新编号。

jdm-not-json = 不是可用的 JSON：{ $error }
jdm-not-a-graph = 不是 GoRules 决策图：{ $error }
place-node = 节点“{ $name }”
jdm-expressions = “{ $column }”列中是表达式，而不是对某个具名值的条件
jdm-too-deep = “{ $column }”列的路径超过了 { $levels } 层的上限
jdm-pass-through = 原表会把请求原样传出，而策略只返回它的输出。

ask-long-digits = { $place }中的“{ $text }”每一位都对吗？电子表格会把第 15 位之后的数字变成 0。
answer-digits-right = 每一位都对
ask-code = { $place }中的“{ $text }”是数字，还是请求以文本发送的代码？
answer-code = 代码
answer-number = 数字

ask-merged = “{ $heading }”列的空单元格是否与上一格相同？“{ $above }”下方的 { $address } 是空的，合并单元格另存为 CSV 后就是这样。
answer-as-above = 与上一格相同
answer-any-value = 任意值

import-comment-first = 第一行是注释或 Markdown 代码围栏，JSON 和 XML 都不允许

note-otherwise-abstains = 没有命中任何规则的请求交给其他策略。
note-otherwise-undecided = 没有命中任何规则的请求还没有结果。
note-otherwise = 没有命中任何规则的请求会被{ $outcome }。
note-no-outcome = 表中没有结果列，因此除非把输出对应到某个结果，否则每条规则都转人工审核。
note-missing-values = 规则需要的值缺失或类型不符时，请求会被拒绝。
note-no-scope = 在设定适用范围之前，该策略适用于所有请求。它也会对其他策略的请求作决定，因此那些策略的测试可能失败。
note-other-terms = 表头“{ $heading }”的单位或数量级与字段“{ $field }”不同，不做任何换算。
note-answers-as-text = “{ $heading }”列按文本读取。如果请求发送的是 true 和 false，请修改它的类型。
note-priority = 无论“{ $heading }”列写了什么，规则都自上而下依次匹配。
note-label-as-condition = “{ $heading }”列按条件读取，但它也可能是在说明规则本身。
note-label-as-output = “{ $heading }”列按输出读取，但它也可能是在说明规则本身。
note-read-as = “{ $heading }”列按{ $role }读取。

import-no-policy = 预览中没有策略

answer-rule = 是一条规则
ask-no-outcome = { $place }：缺少结果。这一行是备注吗？它以 { $start }中的“{ $text }”开头。
ask-one-text = 第 { $row } 行是一条规则吗？它只在 { $place }中写了“{ $text }”。
ask-retired = 第 { $row } 行仍然有效吗？{ $place }中写着“{ $text }”。
ask-second-otherwise = 第 { $row } 行：一张表只能有一行“其他情况”，第 { $first } 行已经是了
ask-fallback = { $place }中的“{ $word }”是什么意思？它后面还有其他行。
answer-otherwise = 没有命中任何规则的请求

import-unknown-outcome = 表中没有“{ $word }”这个结果
import-unknown-output = 表中没有“{ $word }”这个输出
import-all-left-out = 所有规则都被隐藏、划掉或略过了
import-otherwise = 其他情况：{ $then }
import-otherwise-abstains = 其他情况：交给其他策略
why-code = 它可能是一个代码
why-old-export = 旧版导出的文件不会给这类值加引号
import-column-test = 该列的“{ $op }”不适用于它
answer-same-as = 与“{ $other }”相同
why-lookalike = 它与该列的另一个值很像，而规则会把它们当作不同的值
answer-no-output = 没有输出
why-numbers = 该列的其他单元格都是数字
import-mapped-twice = “{ $word }”对应 { $second }，但前面的输出对应 { $first }
ask-outcome = { $place }中的“{ $word }”是哪种结果？
answer-text-column = 这一列是文本

import-section-order = “{ $name }”部分之前必须有“Policy”部分
note-hidden-sheet = “{ $other }”是隐藏的。
note-one-sheet = 只读取工作表“{ $name }”。
import-wrong-separator = 所有表头都在 { $place }中，以“{ $sign }”分隔。请用逗号分隔单元格
import-no-rules = 第 { $row } 行的表头下面没有规则
why-hidden-column = 它是隐藏的。
why-struck-heading = 它的表头带有删除线。
import-drools = { $place }中有“{ $text }”，说明这是 Drools 决策表，其单元格离开代码就没有意义。请把取值复制到普通表头下，或导出为 DMN
ask-filtered-rows = 被筛选隐藏的行也是规则吗？隐藏的是{ $rows }。
answer-rules = 是规则
answer-leave-out-rows = 略过这些行
ask-unheaded-column = { $place }中有“{ $text }”，但 { $column } 列在第 { $row } 行没有表头

place-defaults = 默认输出
place-rule = 规则 { $number }
place-in-rule = { $row } 的“{ $heading }”列
import-hit-policy-unknown = 其命中策略“{ $found }”不是 { $known } 之一

role-input = 条件
role-outcome = 结果
role-output = 输出
role-message = 提示信息
role-name = 规则名称
role-description = 规则说明
role-id = 规则编号
role-conditions = 其他条件
role-ignore = 略过
answer-input = 条件
answer-output = 输出
answer-name = 规则名称
answer-description = 规则说明
answer-id = 规则编号
answer-ignore = 略过此列

limit-file = 文件超过了 { $mebibytes } MiB 的上限
limit-unpacked = 文件解压后超过了 { $mebibytes } MiB 的上限
limit-text = 文件中的文本超过了 { $mebibytes } MiB 的上限
limit-allowed-values = 文件中的可选值超过了 { $mebibytes } MiB 的上限
limit-packing = 文件的压缩比超过了 { $most } 倍的上限
limit-cells = 文件超过了 { $most } 个单元格的上限
limit-lines = 文件超过了 { $most } 行的上限
limit-columns = 文件超过了 { $most } 列的上限
limit-rules = 文件超过了 { $most } 条规则的上限
limit-states = 文件超过了 { $most } 个状态的上限
limit-transitions = 文件超过了 { $most } 个转移的上限
limit-namespaces = 文件超过了 { $most } 个命名空间前缀的上限
limit-namespace-declarations = 文件超过了 { $most } 次命名空间声明的上限

list-leading-zeros = “{ $id }”作为数字会丢失开头的 0。请把条目类型改为文本
list-all-columns = 所有列

scxml-changed = 该文件在导出后被改动过，因此只读取其中的状态和转移。
scxml-logs = 所有 <log> 都已丢弃。
scxml-no-id = 状态必须有 id
scxml-no-state = 文件中没有状态
scxml-cond = cond 是脚本，不支持脚本。请删除它，改为在转移上添加条件
scxml-eventless = 不支持没有事件的转移：每一步都需要一个事件
scxml-wildcard = 不支持通配事件“{ $descriptor }”
scxml-several-targets = 其 { $attribute } 指向多个状态，不支持并行状态
scxml-nested = 无法导入 <{ $name }>，因为不支持嵌套状态
scxml-parallel = 无法导入 <{ $name }>，因为不支持并行状态
scxml-script = 无法导入 <{ $name }>，因为不支持脚本及其数据
scxml-unsupported = 无法导入 <{ $name }>，因为不支持该元素
scxml-in-state = 第 { $line } 行，状态“{ $state }”中：{ $cause }

settings-version = “{ $text }”不是版本号
settings-no-fields = 文件中有“{ $policy }”部分，却没有“{ $fields }”部分
settings-unknown-heading = “{ $heading }”不是这里应有的表头
settings-in-section = “{ $section }”部分，{ $cause }

left-out-hidden = 在文件中已隐藏
left-out-struck = 在文件中带删除线
left-out-chosen = 已略过
left-out-heading = 重复的表头
answer-as-it-stands = 就按“{ $text }”读取
flaw-error = 其中是电子表格的错误值 { $text }
flaw-uncalculated = 其公式没有保存计算结果。请打开工作簿重新保存
flaw-zeroed = 其公式没有保存计算结果，只有这个 0。请打开工作簿重新保存
answer-empty-cell = 空单元格
flaw-struck = 它全部或部分带有删除线
flaw-long = 电子表格只保留数字的前 15 位，其余各位可能已经丢失
flaw-yearless = 它显示时不带年份，而电子表格会把 1-5 这样的区间变成这种日期
flaw-scaled = 其单元格格式把它显示成了另一个数
place-row = 第 { $number } 行
place-cell = { $address } 单元格
place-cell-under = { $address } 单元格（第 { $row } 行，“{ $heading }”）

encoding-unknown = “{ $label }”不是 gbk 这样的编码名称
file-not-a-table = 该文件既不是文本，也不是工作簿。请另存为“CSV UTF-8”或 .xlsx
ask-encoding = 第 { $line } 行不是 { $encoding } 文本。该文件用的是哪种编码？另存为“CSV UTF-8”则无需选择。
file-empty = 文件是空的

csv-open-quote = 有一个引号没有闭合

column-lettered = { $letters } 列
column-unknown = 没有表头为“{ $heading }”的列

note-lookalike = { $place }中的“{ $text }”与“{ $other }”很像，但会被当作另一个值。

encoding-gbk = 简体中文（GBK）
encoding-big5 = 繁体中文（Big5）
encoding-western = 西欧
encoding-central = 中欧
encoding-cyrillic = 西里尔文
encoding-japanese = 日文
encoding-korean = 韩文
cell-address-wrong = “{ $address }”不是 B7 这样的单元格地址

workbook-unreadable = 该文件不是可读取的 .xlsx、.xls 或 .ods 工作簿（{ $cause }）
workbook-part-too-large = 其中一部分比声明的要大

sheet-unknown = 没有名为“{ $name }”且有内容的工作表
ask-sheet-with-hidden = 要读取哪个工作表？“{ $hidden }”是隐藏的。
ask-hidden-sheet = 要读取隐藏的工作表吗？
file-no-table = 文件中没有表格
ask-sheet = 要读取哪个工作表？
sheet-all-left-out = 所有行都被隐藏或略过了
note-hidden-rows = 已略过隐藏的行：{ $rows }。
note-struck-rows = 已略过带删除线的行：{ $rows }。
sheet-row-no-headings = 第 { $number } 行没有表头
note-title-rows = 表头在第 { $number } 行，其上方的 { $rows } 行已略过。
place-many-rows = 第 { $rows } 行及另外 { $more } 行
place-rows = 第 { $rows }、{ $last } 行

workbook-password = 该工作簿设有密码。请另存一份不带密码的副本

workbook-sheet-lost = 找不到工作表“{ $name }”的内容

update-no-policy = 合并后没有得到策略
update-from-to = 从“{ $before }”改为“{ $after }”
update-no-longer = 不再是“{ $before }”
update-abstains = 交给其他策略
update-then-with-message = { $then }：{ $message }
update-scope = 适用范围
otherwise = 其他情况
update-rules = 规则
update-fields-changed = 修改的字段
update-fields-added = 新增的字段
update-fields-removed = 移除的字段
update-list-entries = 新增 { $added } 条，移除 { $removed } 条
update-list = 名单“{ $name }”

xml-unusable = 不是可用的 XML：{ $error }
