### 服务返回的拒绝原因、审计详情、洞察等文字。

input-empty = { $input }不能为空。
input-too-long = { $input }不能超过 { $limit } 个字符。
input-name-address = 地址
input-name-comment = 评论
input-name-error = 错误信息
input-name-external-id = 外部编号
input-name-field = 字段
input-name-group = 分组
input-name-label = 标签
input-name-name = 名称
input-name-path = 路径
input-name-reason = 原因
input-name-summary = 变更说明
input-changed-meanwhile = 在你打开此页面之后，其他人修改了“{ $name }”，因此本次未保存任何内容。请刷新页面查看。

task-restarted = 后台任务 { $name } 已重启 { $restarts } 次。
task-stopped = 后台任务 { $name } 已停止，即将重启。

outbound-not-web = 地址应以 https:// 或 http:// 开头
outbound-timeout = { $seconds } 秒内没有响应

store-folder = 无法使用数据目录 { $folder }：{ $cause }
store-not-postgresql = 数据库 URL 必须以 postgres:// 或 postgresql:// 开头
store-connect = 无法打开数据库：{ $cause }
store-foreign = 这不是 Policy Canvas 的数据存储：{ $cause }
store-migrate = 无法升级数据库的表结构：{ $cause }

fields-action = 操作
fields-changed-meanwhile = 有人刚刚修改了 { $path }。请刷新页面后重新编辑。
fields-other-origin = 目录中这个路径上已有“{ $name }”，而两者只有一个是计算值。请给其中一个换个名称。
fields-calculated-from = 目录中的{ $users }由“{ $name }”算出，因此不能删除它。
fields-from-catalog = 此字段来自操作目录，从操作目录中移除后才会从字段面板中消失。
fields-not-found = 字段目录中没有字段“{ $path }”。
fields-needs-action = 字段目录中必须始终有文本字段 { $path }，它用于表示操作的名称。
fields-from-actions = 来自操作目录
fields-scope = 适用范围

caller-needs-browser = 此操作只能在浏览器中进行，不能使用 API 令牌。
caller-needs-operator = 只有已登录的运营人员才能执行此操作。
caller-needs-role = 此操作需要{ $roles }角色。

seals-changed = { $row }在签章之后被修改过。
seals-end-unsigned = { $chain }的末尾没有签名，因此第 { $newest } 条之后的记录可能已被删除。
seals-chain-versions = 版本历史
seals-chain-audit = 审计记录
seals-version-with-key = 版本历史的第 { $number } 条记录（{ $key }）
seals-version = 版本历史的第 { $number } 条记录
seals-entry = 第 { $number } 条审计记录
seals-removed = { $row }已被删除。
seals-run-verify = 运行 `policy-canvas verify` 可列出数据存储中的全部问题。
seals-inserted = { $row }是被人插入的。
seals-history-rewound = 版本历史中有记录丢失或被修改，或者被恢复到了更早的状态。
seals-unsealed = { $name }是被人插入的，或者其签章已丢失。
seals-rows-differ = { $chain }中的记录与其末尾签名所对应的记录不一致。
seals-range-removed = { $row }及其后直到第 { $through } 条的记录均已被删除。
seals-not-a-checkpoint = 应为之前运行时输出的检查点
seals-checkpoint-broken = 检查点（版本历史第 { $revision } 条，审计记录第 { $entry } 条）之前的历史被截断或改写过。

audit-no-roles = { $account }：无角色
audit-roles = { $account }：{ $roles }
audit-only-account = { $account } 没有其他账号
audit-same-person = { $account } 与 { $other } 是同一个人
audit-token = { $account }：{ $label }
audit-restores = 恢复版本 { $number }
audit-version = 版本 { $number }：{ $summary }
audit-canary-share = { $percent }% 的请求，按 { $field } 分流
audit-advisory-added = 添加了“{ $title }”
audit-advisory-removed = 移除了“{ $title }”
audit-approvals = 所需批准数由 { $from } 改为 { $to }
audit-clock-jumped = 系统时钟一次性向前跳了 { $days } 天。这段时间不计入决策的保留期
audit-decisions-deleted = { $day }（UTC）之前的 { $decisions } 条决策。决策保留 { $kept } 天
audit-canary-stopped = 已停止
audit-canary-promoted = 已全量发布
audit-canary-superseded = 已发布了另一个版本
audit-canary-approval-lapsed = 其变更已不再处于已批准状态
audit-advisory-on = 启用了“{ $title }”
audit-advisory-off = 停用了“{ $title }”
audit-advisory-edited = 修改了“{ $title }”的{ $parts }
audit-retention-changed = 决策的保留期由 { $from } 天改为 { $to } 天
audit-retention-limited = 决策的保留期由永久改为 { $to } 天
audit-retention-lifted = 决策的保留期由 { $from } 天改为永久
audit-two-sentences = { $first }。{ $second }

advisory-part-title = 标题
advisory-part-matches = 显示条件
advisory-part-why = 风险说明
advisory-part-step = 建议措施
advisory-part-template = 模板
advisory-part-offer = 一键修复
advisory-part-switch = 启用开关
advisory-changed-meanwhile = 在你打开此页面之后，其他人修改了这条风险提示。请重新查看。
advisory-removed = 这条风险提示已不存在，其他人已将其移除。

write-access-changed = 你的权限刚刚发生了变化。

password-length = 密码的长度应为 { $min } 到 { $max } 个字符。

account-name-invisible = 名称中不能有不可见字符或连续两个空格。
account-name-taken = 名称“{ $name }”已被使用。
account-not-found = 账号 { $id } 不存在。
account-needs-role = 账号至少需要一个角色。
account-agent-only = 智能体不能兼任其他角色。
account-name-not-found = 没有名为“{ $name }”的账号。
account-kind-fixed = 人员账号和智能体账号不能相互转换。请另建一个账号。
account-owner-unknown = 请先确认账号 { $name } 属于谁。
account-agent-password = 智能体没有密码，请为它创建 API 令牌。
account-token-not-found = 没有正在使用的令牌 { $id }。
account-last-admin = 这是最后一个启用中的管理员。请先将另一个账号设为管理员。

sign-in-demo-only = 只有演示模式才能免密码登录。
sign-in-disabled = 该账号已停用。
sign-in-token-paused = 此令牌已暂停，因为 { $name } 已有 { $days } 天未通过单点登录进行登录。重新登录后即可恢复。
sign-in-agent = 智能体不能登录。
sign-in-link-used = 此链接已被使用，或服务器已生成了新的链接。
sign-in-wrong-current = 当前密码不正确。

sso-account-disabled = 账号 { $name } 已停用。
sso-token-issuer = 身份提供方的 ID 令牌来自另一个签发方
sso-token-audience = 身份提供方的 ID 令牌是签发给另一个客户端的
sso-token-expired = 身份提供方的 ID 令牌已过期
sso-token-early = 身份提供方的 ID 令牌尚未生效
sso-token-nonce = 身份提供方的 ID 令牌属于另一次登录
sso-token-subject = 身份提供方的 ID 令牌没有指明用户
sso-token-signature = 身份提供方的 ID 令牌无法读取，或者不是用其密钥以 RS256、PS256 或 ES256 签名的
sso-other-tab = 此次登录不是在当前标签页中发起的。请从 { $url } 重新开始
sso-other-person = 身份提供方返回的是另一个人的信息
sso-too-many-groups = 你所在的用户组过多，身份提供方无法全部列出。请联系其管理员，只发送与 Policy Canvas 相关的用户组
sso-no-groups = 身份提供方没有提供你的用户组。请向其管理员确认你是否属于某个用户组，以及是否发送了声明“{ $name }”
sso-metadata = 身份提供方的元数据有误：{ $cause }
sso-other-issuer = 身份提供方自称为 { $found }，而不是 { $issuer }
sso-needs-https = { $address }：位于其他机器上的身份提供方必须使用 HTTPS
sso-unreachable = 无法连接身份提供方：{ $cause }
sso-no-code = 身份提供方没有返回授权码
sso-invalid-scope = 身份提供方返回：{ $said }。请用 --oidc-scope 设置授权范围
sso-refused = 身份提供方返回：{ $said }
sso-bad-address = { $address }：{ $cause }
sso-status = 身份提供方在 { $path } 返回了 { $status }：{ $said }
sso-status-no-json = 身份提供方在 { $path } 返回了 { $status }，其中没有可用的 JSON
sso-account-meanwhile = 在此期间已为你创建了账号，请重新登录。
sso-not-offered = 此服务器未启用单点登录。
sso-too-slow = 操作超时，请重新登录。
sso-failed = 单点登录失败：{ $cause }。
sso-no-role = 你所在的用户组在 Policy Canvas 中都没有角色。请联系用户组的管理员。

notice-review = { $by } 将 { $key } 的变更 { $change } 提交了评审：{ $summary }
notice-approved = { $by } 批准了 { $key } 的变更 { $change }，现在可以发布：{ $summary }
notice-published = { $by } 将变更 { $change } 发布为 { $key } 的版本 { $version }：{ $summary }
notice-undone = { $by } 回滚了 { $key } 的最近一次发布：{ $summary }
notice-prompt = 来自 { $agent } 的请求正在待办中等待人工审核，截止时间为 { $until }。
notice-test = { $by } 发送了这条测试消息。

webhook-status = 对方返回了 { $status }
webhook-refused = 对方拒收，错误码 { $code }
webhook-refused-because = 对方拒收，错误码 { $code }：{ $reason }
webhook-bad-address = 地址必须以 https:// 或 http:// 开头。
webhook-no-topic = 请至少选择一个事件。
webhook-too-many = 最多只能添加 { $limit } 个 Webhook。
webhook-not-found = 该 Webhook 不存在。

version-not-found = { $key } 没有版本 { $number }。

change-not-found = 变更 { $id } 不存在。
change-first-look = 你没有看过此变更之前的内容。
change-is-draft = 此变更还是草稿，不在评审中。
change-stale = 此后已发布了更新的版本。需要编写者先将此变更同步到最新版本。
change-just-edited = { $name } 刚刚编辑了此变更，请重新查看。
change-in-review = 此变更已在评审中。
change-own = 你参与了此变更，因此必须由其他人批准。
change-alias = { $alias } 编写或批准了此变更，而该账号可能也是你的。如果不是，请让管理员在管理页面回答“这是谁？”。
change-published = 变更 { $id } 已发布。
change-discarded = 变更 { $id } 已被丢弃。
change-needs-approvals = 此变更还需要 { $missing } 个批准。
change-digest-moved = 此变更或其对决策的影响已与你看到的不同。请重新查看。
change-approved-by-you = 你已批准此变更。
change-no-comment = 进行中的变更里没有评论 { $id }。

title-part = { $document } · { $part }
title-otherwise = 其他情况

decision-not-found = 决策 { $id } 不存在。
decision-no-action = 决策 { $id } 中没有第 { $action } 个操作。

execution-token-invalid = 令牌是伪造的、已损坏或已过期
execution-token-expired = 令牌已过期
execution-instance-changed = 实例已发生变化，不再允许此令牌对应的操作。
execution-needs-instance = 此操作现在由状态机管控，而此令牌在签发时没有关联实例。请带上实例重新请求。
execution-redeemed = 此令牌已被兑换过。
execution-bad-status = 状态只能是 success 或 failed。
execution-reported = 已经上报过另一个结果。
execution-not-found = 此账号没有执行记录 { $id }。

instance-data-too-large = 加上此事件后，实例的数据将超过 1 MiB 的上限
instance-not-found = 实例 { $id } 不存在。
instance-no-machine = 没有生效中的状态机 { $machine }。
instance-changed = 此实例在你查看之后已发生变化，当前处于“{ $state }”状态。请重新查看。
instance-not-for-person = 在“{ $state }”状态下，{ $event } 不是可由人工发送的事件。

prompt-wait-too-long = wait 不能超过 { $limit } 秒
prompt-not-own = 此账号没有待审请求 { $id }。
prompt-not-found = 待审请求 { $id } 不存在。
prompt-expired = 此请求已过期，因此已被拒绝。
prompt-approved-already = { $operator } 已经通过了此请求。
prompt-declined-already = { $operator } 已经拒绝了此请求。

decide-prompt-seconds = prompt_seconds 的取值范围是 1 到 { $limit }
decide-no-catalog = 没有生效中的操作目录。
decide-demo-only = 只有演示模式才能生成模拟流量。
decide-needs-instance = 此操作需要“{ $machine }”的实例

chart-too-many-cuts = 最多只能有 { $limit } 个分界点。

search-too-long = 要搜索的值不能超过 { $limit } 个字符。
search-sensitive = “{ $field }”是敏感字段，只有评审人才能按它搜索。

backtest-too-many-values = 频率限制需要统计的取值超过了 { $most } 个。请选择更短的时间范围。
backtest-days = 回测的范围是 1 到 { $limit } 天。

trial-not-in-review = 变更只有在评审期间才会影子运行。
trial-machine = 状态机不对请求作出决策。
trial-sensitive = “{ $field }”是敏感字段，只有评审人才能用真实请求试运行此变更。

insight-requests = { $requests } 个请求
insight-requests-at-least = 至少 { $requests } 个请求
insight-idle-remove-careful = 草稿会删除这条规则。如果它用于防范罕见情况，请保留。
insight-idle-remove = 草稿会删除这条规则。
insight-idle = 在此版本的 { $decisions } 次决策中，这条规则一次也没有命中。
insight-no-policy-title = 无适用策略 · { $name }
insight-no-policy = 此操作有{ $requests }没有适用的策略，因此被拒绝。
insight-new-policy = 草稿是针对此操作的一个新策略，还没有任何规则。
insight-unmatched-share = { $whole } 个请求中有 { $part } 个（{ $percent }%）没有匹配任何规则。
insight-unmatched = 有{ $requests }没有匹配任何规则。
insight-add-last-rule = 草稿会在最后添加一条规则，请你缩小其范围并指定结果。
insight-add-last-rule-when = 草稿会在最后添加规则“{ $condition }”，请你缩小其范围并指定结果。
insight-accepted = { $whole } 个待审请求中有 { $part } 个（{ $percent }%）经人工审核通过。
insight-declined = { $whole } 个待审请求中有 { $part } 个（{ $percent }%）经人工审核拒绝。
insight-approve-name = 无需人工审核直接通过
insight-approve-all = 草稿会直接通过这些请求，不再人工审核。
insight-approve-some = 草稿会在满足“{ $condition }”时直接通过，其余请求仍需人工审核。
insight-reject-name = 无需人工审核直接拒绝
insight-reject-all = 草稿会直接拒绝这些请求，不再人工审核。
insight-reject-some = 草稿会在满足“{ $condition }”时直接拒绝，其余请求仍需人工审核。
insight-add-test = 需要调用方修正这个问题，或者修改该字段。草稿会把其中一个请求添加为测试。
insight-missing-from-scope = 它多数情况下是缺失的，而策略是否适用取决于它。
insight-missing = 它多数情况下是缺失的。
insight-add-first-rule = 草稿会在最前面添加一条处理该值缺失的规则，请你指定结果。
insight-unlisted = 传入的值是{ $values }，不在可选值之列。
insight-list-value = 草稿会将其加入可选值，以便规则对其作出决策。
insight-malformed-value = 传入的值是 { $value }，类型不对或超出了范围。
insight-malformed = 传入的值类型不对或超出了范围。
insight-unreadable = 因为这个值缺失或无法读取，有{ $requests }被拒绝。
insight-test-missing = { $field }缺失
insight-quoted = “{ $text }”
insight-test-unreadable = { $field }无法读取

fleet-no-limits = OPA 无法统计频率限制（{ $limits }），因此会拒绝此策略通过的所有请求。
fleet-no-prompts = OPA 无法发起人工审核。这类请求不会进入待办，也永远不会通过。
fleet-no-instances = OPA 无法得知实例的状态，因此总是拒绝 { $actions }。
fleet-bad-status = 请求体不是 OPA 的状态报告：{ $cause }
fleet-bad-logs = 请求体不是决策数组：{ $cause }

draft-key-too-long = key：不能超过 { $limit } 个字符
draft-key-taken = 标识 { $key } 已被使用。请换一个，或者直接编辑那份文档。
draft-proposal-outdated = 在提出此草稿之后策略已发生变化，因此没有创建草稿。
draft-restores-retirement = 版本 { $number } 是一次下线，没有可恢复的内容。
draft-retirement = 下线变更没有可编辑的文档。
draft-keep-key = 此草稿的标识必须保持为 { $key }。
draft-keep-kind = 草稿不能变成另一种类型的文档。
draft-not-stale = 此变更无需同步到最新版本。
draft-in-review = 此变更正在评审中。请先在评审页面撤回，然后再丢弃。
draft-published-meanwhile = 在此次编辑开始之后，{ $key } 已发布了新版本。

canary-ended-meanwhile = 在你打开此页面之后，灰度发布已经结束。请重新查看。
canary-resized-meanwhile = 在你打开此页面之后，灰度比例已变为 { $percent }%。请重新查看。
canary-started-meanwhile = 在你打开此页面之后，{ $name } 已开始对变更 { $change } 进行灰度发布。请重新查看。
canary-share = 灰度比例只能是 1% 到 99%。
canary-just-changed = 刚刚有灰度发布被启动或停止，请重试。
canary-running = 变更 { $change } 正在灰度发布。请先将其全量发布或停止。
canary-other-change = 此变更没有在灰度发布。
canary-not-found = 灰度发布 { $id } 不存在。
canary-ended = 该灰度发布已经结束。请重新查看此页面。
canary-would-differ = 否则它的行为将与获批时不同。
canary-guarantee = 生效中的版本保证“{ $name }”，但对于灰度部分的请求，这一点未能得到证明。
canary-machine = 状态机不对请求作出决策，其实例也会一直使用各自的版本。
canary-published-meanwhile = 此后又发布了其他内容，此变更的影响也随之改变。请重新查看。
canary-in-the-way = 请先全量发布或停止正在灰度的变更 { $change }。

publish-export-mismatch = 未发布任何内容。这是 Policy Canvas 自身的缺陷，而非策略有误，请向我们报告。
publish-not-newest = 版本 { $number } 不是 { $key } 的最新版本。
publish-never = 此文档从未发布过。
publish-undo-of-undo = 最新版本本身就是一次回滚。请将需要的版本恢复为草稿。
publish-approvals-lapsed = 此后又发布了其他内容，此变更的影响也随之改变。

document-not-live = 没有生效中的文档 { $key }。
document-no-revision = revision 参数 { $revision } 不存在。
document-not-found = 文档 { $key } 不存在。

rebase-retired-already = 该文档已经下线，可以丢弃此变更。
rebase-other-kind = 此标识现在属于另一种类型的文档，可以丢弃此变更。
rebase-mine-retired = 下线，连同在此期间发布的修改
rebase-mine-edited = 已编辑，发布后将重新生效
rebase-theirs-edited = 已编辑，并且仍在生效。这会丢弃此变更
rebase-theirs-retired = 已下线。这会丢弃此变更
rebase-whole-policy = 整个策略
rebase-whole-machine = 整个状态机
rebase-whole-catalog = 整个操作目录

settings-approvals-range = 变更所需的批准数应为 1 到 { $most } 个。
settings-retention-range = 决策可以保留 { $least } 到 { $most } 天，或永久保留。
settings-approvals = 所需批准数
settings-retention = 决策保留天数

key-file = 无法使用签名密钥文件 { $file }：{ $cause }
key-unusable = { $source } 不是 PEM 格式、无口令的 P-256 私钥；可以用 `policy-canvas key new` 生成一个
key-missing = 找不到为此数据存储签章的签名密钥。请通过 --signing-key-file 或 POLICY_CANVAS_SIGNING_KEY 提供。如果密钥已丢失，可以运行 `policy-canvas seal` 用另一个密钥重新签章
key-foreign = 此签名密钥不是为该数据存储签章的那一个。请为每个节点提供相同的密钥。如需更换密钥，请先用旧密钥运行 `policy-canvas verify`，再用新密钥运行 `policy-canvas seal`
key-unsealed = 数据存储中有历史记录，但没有签章：它可能来自更早的版本，也可能是签章被人删除了。如果你信任其当前内容，请运行一次 `policy-canvas seal`
key-not-in-store = 签名密钥没有保存在数据库中

backup-not-a-backup = 请提供 `policy-canvas backup` 生成的文件
backup-exists = { $file } 已存在，不会被覆盖
backup-occupied = 该数据库中已有数据存储，不会被覆盖
backup-file = 无法使用 { $file }：{ $cause }
backup-damaged = { $file } 不是完整的 Policy Canvas 备份：{ $cause }

health-stopping = 服务器正在停止。
health-cannot-read = 服务器无法从数据存储中读取已发布的文档。
health-cannot-log = 服务器无法写入决策日志。
