// Preloaded into each measured process, on both sides. It reports that process's own CPU time and memory.
const { writeSync } = require('node:fs');

function usage() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
}

if (process.send) {
  process.on('message', (message) => {
    if (message === 'heap') globalThis.gc();
    if (typeof message === 'string') process.send({ ...usage(), heapMb: process.memoryUsage().heapUsed / 2 ** 20 });
  });
} else {
  process.on('exit', () => writeSync(3, JSON.stringify(usage())));
}
