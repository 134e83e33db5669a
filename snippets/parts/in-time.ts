function inTime<R>(command: Promise<R>): Promise<R> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('Redis did not answer in time')), TIMEOUT_MS);
    command.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
