import type { en } from '../en';

const LOSSES = {
  count: '每次只扫描 10 条',
  filter: '扫描返回全部内容',
  condition: '写入总会发生',
  effect: '它不起作用',
  expiry: ' key 永不过期',
};

function written(option: string, isBare: boolean): string {
  if (!isBare) return `这种写法的 ${option}`;
  return option === 'MATCH' ? '直接传入的匹配模式' : '直接以数字传入的 TTL';
}

export const connections: typeof en.connections = {
  retriedWrite: ({ command }) =>
    `超时的 ${command} 通常已经执行，重试会重复写入，还会加重服务端的负担。请让它失败，或只重试读取和删除。`,
  manyRetries: ({ count, isDefault, option, limit }) =>
    `这个客户端${isDefault ? '默认' : ''}会${count === Infinity ? '无限重试命令' : `把命令重试 ${count} 次`}，Redis 宕机时请求会不断堆积。请把 ${option} 设为不超过 ${limit}。`,
  setRetries: ({ option, limit }) => `把 ${option} 设为 ${limit}`,
  leakedConnection: ({ kind }) =>
    kind === 'store'
      ? '每个请求都会创建一个会话存储，其连接从不关闭，直到 Redis 拒绝新连接。请只创建一次。'
      : '每次执行都会打开一个从不关闭的订阅连接，直到 Redis 拒绝新连接。请在结束时关闭，或共用一个。',
  leakedQueue: '每次执行都会创建一个队列，其连接从不关闭，直到 Redis 拒绝新连接。请只创建一次，或用完后关闭。',
  clientPerUse: ({ occasion }) =>
    `每次${{ request: '请求', iteration: '循环', call: '调用' }[occasion]}都新建客户端，每次都要重新建连，高负载下会耗尽服务端的连接数。请只创建一个并复用。`,
  clientPerContainer:
    '每个请求都会重新创建持有这个客户端的对象，也就多开一条连接，高负载下会耗尽服务端的连接数。请把客户端放在模块级。',
  madeForRequest: '每个请求都在这里创建',
  leftOpen:
    '这条路径没有关闭连接，连接会不断堆积，直到 Redis 拒绝新连接。请在每条路径上关闭客户端，例如放在 finally 块中。',
  leftOpenOnError: '这一步失败时连接不会关闭，连接会不断堆积，直到 Redis 拒绝新连接。请在 finally 块中关闭客户端。',
  neverClosed: '每次执行都会打开一条从不关闭的连接，直到 Redis 拒绝新连接。请在 finally 块中关闭客户端。',
  absentMethod: ({ client, name, own }) =>
    `${client} 没有 ${name} 方法，这处调用会抛出异常。${own ? `请改用 ${own}。` : '请删除它，或安装有此方法的客户端。'}`,
  absentExport: ({ client, name, own }) =>
    `${client} 没有导出 ${name}，这里会抛出异常。${own ? `请改用 ${own}。` : '请安装有此导出的版本，或不再使用它。'}`,
  absentPromise: ({ client, command }) =>
    `${client} 不返回 Promise，这里得到的是布尔值，而不是 ${command} 的回复。请传入回调，或用 promisify 包装该方法。`,
  absentCallback: ({ client, name }) =>
    `${client} 从不调用回调，经 promisify 包装的 ${name} 永远不会结束。请直接调用 ${name}，它本身就返回 Promise。`,
  absentProperty: ({ client, name, own }) =>
    `${client} 没有 ${name} 属性，无论是否已连接，这里都是 undefined。${own ? `请改用 ${own}。` : '请删除这个判断。'}`,
  absentEvent: ({ client, name }) =>
    `${client} 从不触发 '${name}' 事件，这个监听器不会执行。请把它传给订阅调用，其参数依次是消息和频道。`,
  absentListener: ({ client, name }) =>
    `${client} 只把消息交给传入 ${name} 的监听器，这些消息会丢失。请在频道之后传入监听器。`,
  absentPairs: ({ client }) =>
    `${client} 直接给出批量命令的各个回复，而不是 [error, reply] 对，这里取不到回复。请直接使用该元素。`,
  replyTakenHere: '在这里被当作回复使用',
  respellMethod: ({ own }) => `改为调用 ${own}`,
  ignoredCallback: ({ client }) => `${client} 从不调用回调，其中的代码不会执行。请 await 这处调用返回的 Promise。`,
  misspeltCacheTtl: ({ module, takes }) =>
    takes === 'object'
      ? `${module} 会丢弃纯数字形式的 TTL，缓存会使用默认值或永不过期。请传入 { ttl }，单位为秒。`
      : `${module} 不读取 { ttl }，缓存要么写不进去，要么永不过期。请传入数字，单位为毫秒。`,
  droppedRouteTtl: ({ module }) =>
    `Nest 会以数字形式传递这个 TTL，而 ${module} 会丢弃它，该路由只会用默认值。请换用与此版本 cache-manager 匹配的 store。`,
  unreadStore:
    '从 cache-manager 6 和 @nestjs/cache-manager 3 开始会忽略 "store"，这个缓存只在内存里。请传入数组形式的 "stores"。',
  unreadUri: 'Keyv 从 5 开始会忽略连接地址，这个缓存只在内存里。请传入 @keyv/redis 的 store。',
  rejectedOption: ({ client, option, isBare, command, example }) =>
    `${client} 不接受${written(option, isBare)}，${command} 会失败。请写成 ${example}。`,
  droppedOption: ({ client, option, isBare, loss, example }) =>
    `${client} 会丢弃${written(option, isBare)}，导致${LOSSES[loss]}。请写成 ${example}。`,
  droppedItems: ({ client, kind, command }) =>
    `${client} 只把第一个${{ field: '字段', key: ' key ', item: '元素' }[kind]}传给 ${command}，其余都被丢弃。请放进一个数组传入。`,
  looseScore: ({ client }) => `${client} 不接受分开传入的分数和成员，ZADD 会抛出异常。请写成 { score, value }。`,
  ignoredAddress: ({ client }) => `${client} 会忽略不在选项对象里的地址，转而连接 localhost。请写成 { url }。`,
  ignoredClientOptions: ({ client, options, losesAddress }) => {
    const remedies = options.map(({ name, own }) =>
      own ? `改用 ${own.join('.')}` : name === 'url' ? '把 URL 作为第一个参数传入' : `删除 ${name}`,
    );
    const effect = losesAddress ? '可能会连到 localhost' : '实际生效的是默认值';
    return `${client} 会忽略这里的 ${options.map(({ name }) => name).join('、')}，${effect}。请${remedies.join('，')}。`;
  },
  respellOptions: '改用正确的选项写法',
  passAddressAsOption: '把地址作为选项传入',
  passAsArray: '放进一个数组传入',
  sharedSubscriber: ({ command, other }) =>
    `执行 ${command} 后，连接不再接受普通命令，本文件在同一客户端上的 ${other} 会失败。请用 duplicate() 得到的连接订阅。`,
  sharedBlocker: ({ command, other }) =>
    `${command} 等待期间会占住连接，本文件在同一客户端上的 ${other} 也得跟着等。请在 duplicate() 得到的连接上阻塞。`,
  sharedWatch:
    'WATCH 属于连接，别的请求在这个共用客户端上执行 EXEC 或 UNWATCH 就会取消它，导致更新丢失。请用 Lua 脚本，或每个事务单独一条连接。',
  unheardErrorCrashes: "没有 'error' 监听器时，连接断开会导致进程崩溃。请添加一个。",
  unheardErrorIsPrinted: "没有 'error' 监听器时，连接断开只会被直接打印，不经过你的日志。请添加一个。",
  listenerThrows: '错误监听器抛出的异常没有人捕获，任何连接错误都会让进程退出。请记录错误，让客户端自行重连。',
  logInstead: '改为记录错误',
  addErrorListener: "添加 'error' 监听器",
  givesUp: ({ option }) =>
    `${option} 一旦放弃，即使 Redis 恢复，客户端也保持关闭，所有命令都会失败，直到重启。请始终返回重连间隔，改为限制命令的等待时间。`,
  noTimeout: ({ option, whileOffline }) =>
    whileOffline
      ? `没有命令超时，节点卡住时所有依赖 Redis 的请求都会挂起。请设置 ${option}，并用 ${whileOffline} 应对所有节点都连不上的情况。`
      : `没有命令超时，Redis 连不上时所有依赖它的请求都会挂起。请设置 ${option}。`,
  addTimeout: ({ milliseconds }) => `添加 ${milliseconds} 毫秒的超时`,
  unchecked: ({ method, count, isJavaScript }) =>
    `${method} 看起来是 Redis 命令，但无法证明调用对象是 Redis 客户端，${count === 1 ? '这处调用' : `它的 ${count} 处调用`}未被检查。请${isJavaScript ? '用 JSDoc ' : ''}标注客户端类型，或在 redis-lint.json 的 "clients" 中声明它的来源。`,
  neverConnected: '没有代码连接这个客户端，它的命令会以 "The client is closed" 失败。请先 await 它的 connect()。',
  addConnect: '连接客户端',
};
