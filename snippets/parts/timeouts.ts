// Well above the cache snippets' own limit, since this one also counts the time that the process is busy.
commandTimeout: 2000,
// Reopen a connection that leaves commands unanswered, and do not send those again: they may have run. Needs ioredis 5.4.
socketTimeout: 3000,
autoResendUnfulfilledCommands: false,
