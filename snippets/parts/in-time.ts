/** Counts the wait in ten steps, so that a pause of this process costs one step, and the reply is still read. */
function inTime<R>(command: Promise<R>): Promise<R> {
  return new Promise((resolve, reject) => {
    let steps = 0;
    const timer = setInterval(() => {
      if (++steps < 10) return;
      clearInterval(timer);
      reject(new Error('Redis did not answer in time'));
    }, TIMEOUT_MS / 10);
    command.then(resolve, reject).finally(() => clearInterval(timer));
  });
}
