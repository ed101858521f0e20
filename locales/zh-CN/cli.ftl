### What commands print.

error = 错误：{ $cause }
warning = 警告：{ $text }
note = 提示：{ $text }
context = { $context }：{ $cause }
indented = { "  " }{ $line }
example = 示例：{ $json }

## Arguments

unknown-language = 支持的语言为 { $languages }
expected-one-of = 应为以下之一：{ $names }
expected-equals-sign = 缺少等号
expected-address = 应为地址加端口，例如 127.0.0.1:8080
expected-group-and-role = 应为用户组和角色，例如 risk-team=author
agent-cannot-sign-in = 智能体是程序，不能登录

## Files

standard-input = 标准输入
file-line = { $file } 第 { $line } 行
wrote = 已写入 { $path }。
cannot-write = 无法写入 { $path }
cannot-remove = 无法删除 { $path }
cannot-make = 无法创建 { $path }
not-a-folder = { $path }：这不是文件夹
no-documents = { $path }：此文件夹中没有文档（*.json）
key-repeated = { $file }：标识“{ $key }”与 { $other } 的重复
system-not-found = 文件或文件夹不存在（系统错误 { $code }）
system-permission-denied = 没有权限（系统错误 { $code }）
system-is-folder = 这是一个文件夹（系统错误 { $code }）
system-address-in-use = 地址已被占用（系统错误 { $code }）

## check

check-summary = 已检查 { $documents } 个文档：{ $errors } 个错误，{ $warnings } 个警告，{ $notes } 条提示。
check-accepted = 已接受：{ $reason }
check-accepted-total = 已接受的警告：{ $warnings } 个。
check-folded = 有 { $findings } 条检查结果无需处理，未显示。加上 --all 即可查看。
check-guarantees = { $total } 项保证中已证明 { $proved } 项。
check-tests = { $total } 个测试中通过 { $passed } 个。

## diff

diff-total = { $title }：{ $caption }。
diff-total-only = { $title }：{ $caption }（{ $proviso }）。
diff-edit = { $title }：{ $badges }
diff-consequence = { $change }：{ $when }
diff-other-outputs = 仍为{ $outcome }，但输出不同
diff-conditions = { $heading }：
diff-example = 示例：{ $example }
diff-warning = 警告：{ $warning }
diff-outcomes = { $from } → { $to }
diff-outputs = { $outcome }（{ $outputs }）
diff-limited = { $outcomes }，{ $limits }
diff-rate-limit = { $policy } 的频率限制：{ $from } → { $to }
diff-no-limit = 无
diff-when = 条件：{ $condition }
diff-machine-same = 状态机 { $key }：对所有事件的响应均与之前相同。
diff-machine-different = 状态机 { $key }：行为有变化。
diff-machine-not-proven = 状态机 { $key }：未发现差异，但无法排除存在差异的可能。
diff-equivalent = 等价：所有请求的决策均与之前相同。
diff-only-machines = 不等价：有状态机的行为发生了变化。
diff-complete = 共 { $changes } 处变化。其他请求的决策均与之前相同。
diff-incomplete = 共 { $changes } 处变化。其他请求的决策也可能有变化。
diff-not-proven = 未能证明：未发现变化，但无法排除存在变化的可能。

## eval

eval-policies-decide = 每一行都由策略决策。如需发送事件，请只指定一个状态机。
eval-no-rate-limits = 只有服务器才会为频率限制计数。这里每个请求都按第一次请求处理。
eval-one-machine = 事件只能发给一个状态机，但指定了 { $machines } 个
eval-events-from-table = { $file }：事件须为 JSON Lines 格式，不能从表格读取

## export

export-rate-limits = Rego 无法为 { $key } 的频率限制计数，因此该策略通过的请求在 Rego 中都会被拒绝。
export-actions = 导出内容列出了 { $key } 允许的操作及其约束，需要由你的程序据此校验请求。
export-left-out = 电子表格不包含以下内容：{ $parts }。
export-one-machine = 一张状态图只能包含一个状态机，但指定了 { $documents } 个文档
export-one-policy = 一份电子表格只能包含一个策略，但指定了 { $documents } 个文档
export-not-machine = 只有状态机才能导出为状态图
export-not-policy = { $file }：只有策略才能导出为表格

## import, and questions about a table

import-onto-not-policy = { $file }：这不是策略
import-machine-onto-policy = SCXML 导入的是状态机，不能作为策略的下一个版本
import-cell-hint = 可以用 --cell '单元格=文本' 改写单元格，或用 --skip-row 行号 略过该行
answer-with-flag = 如果选择“{ $answer }”，请加上 { $flag }
answer-with-zone = 如果选择“{ $answer }”，请加上 { $flag }；也可以指定其他时区，例如 Asia/Shanghai
answer-with-cell = 也可以用 --cell '{ $cell }=文本' 改写该单元格

## pull and push

cannot-reach = 无法连接 { $server }
foreign-answer = { $server } 返回了 { $status }，但这不是 Policy Canvas 的响应
pull-file-in-the-way = { $file }：此位置要用于存放 { $key }，请把该文件移走
pull-conflicts = 以下内容在本地和服务器上都被修改过：
    { $conflicts }
    未写入任何文件。请加上 --keep folder 或 --keep server 重新执行 pull。
pull-whole-document = 整个文档
pull-other-server = 此文件夹是从另一台服务器拉取的。如需继续，请删除此文件
pull-added = 已添加 { $file }
pull-updated = 已更新 { $file }
pull-merged = 已合并 { $file }
pull-kept = 已保留 { $file }
pull-removed = 已删除 { $file }
pull-summary = 已同步到第 { $revision } 次发布，共有 { $documents } 个生效中的文档。
push-no-file = { $key } 在此处没有对应文件，将继续生效。如需停用，请到它的页面操作。
push-stale = { $file }：拉取此文件夹之后，{ $key } 又有新的发布
push-pull-first = 未提交任何内容。请先执行 pull，你的修改会被保留。
push-nothing-edited = 没有任何修改。
push-sent = { $file } 已提交评审：{ $url }

## Accounts

person-needs-password = 人员账号需要密码：请加上 --password-stdin
cannot-read-password = 无法从标准输入读取密码
account-created = 已创建账号 { $name }。
password-set = 已设置 { $name } 的密码。
account-disabled = 账号 { $name } 已停用，为它生成的令牌将无法使用

## Backups, seals and keys

stopped = 命令尚未完成就被中止了
backup-needs-sqlite = `backup` 只适用于 SQLite；PostgreSQL 请使用 pg_dump
backup-with-key = 其中含有签名密钥，请妥善保密。
backup-without-key = 签名密钥不在数据文件夹中，因此备份里没有它。
restored = 已恢复存储。
restored-key = 签名密钥保存在 { $path }。
restored-without-key = 备份中没有签名密钥，请为服务器提供原来的密钥。
restored-without-seals = 它还没有签章，首次获得密钥时会补上。
verify-impossible = 未通过校验：{ $cause }。
verify-intact = 截至第 { $revision } 次发布和第 { $entry } 条审计记录，历史完好无损。
verify-checkpoint = 检查点：{ $checkpoint }
sealed = 已按现状为历史签章。
key-moved = 已把密钥移到 { $path }。今后请为每个节点提供该密钥。
key-in-store = 签名密钥保存在数据库中，因此能读取数据库或其副本的人都能为规则包签名，能写入数据库的人都能篡改历史而不被发现。可以用 `policy-canvas key move` 把密钥移到文件中
key-given-as-path = --signing-key-file 应填写路径；密钥内容请放在 POLICY_CANVAS_SIGNING_KEY 中
given-key = 给出的签名密钥

## serve and demo

cannot-listen = 无法监听 { $address }，请换一个 { $option } 地址
serve-cannot-load = 无法加载生效中的文档
serve-started = Policy Canvas 已启动：{ $url }
serve-metrics = 监控指标地址：{ $url }
serve-first-admin = 请用这个一次性链接创建第一个管理员：{ $url }
demo-loopback-only = 演示环境允许任何人登录，因此只监听本机回环地址，不能监听 { $address }
demo-cannot-load = 无法加载示例
demo-started = Policy Canvas 已启动：{ $url }
    打开后选择一个角色即可登录。演示停止后，数据会被丢弃。

    请求一次决策：
    { $curl }

## The demo's example data

seed-token = 演示
seed-email = 邮箱
seed-group-user = 用户
seed-group-applicant = 申请人
seed-group-booking = 机票订单
seed-group-order = 订单
seed-group-ticket = 工单
seed-group-transaction = 交易
seed-group-agent = 智能体
seed-first-version = 第一个版本
seed-first-limits = 首次设定转账限额
seed-working-hours = 员工只能在工作时间转账
seed-blocked-payees = 拒绝向黑名单收款人转账
seed-raise-limit = 把员工限额提高到 80,000
seed-rule-employees = 员工
seed-rule-second-look = 新用户和未成年人
seed-question = 为什么是 80,000 而不是 60,000？
seed-answer = 每月的供应商账单已经达到 78,000，现在每一笔都被拒绝。
