/** The command's reply, or undefined when Redis fails or stays silent. */
function attempt<R>(command: Promise<R>): Promise<R | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error('Redis did not answer in time')), TIMEOUT_MS);
  });
  return Promise.race([command, timeout])
    .catch((error) => void console.warn('The $product cache is unavailable:', describeError(error)))
    .finally(() => clearTimeout(timer));
}

// #include describe-error
