/** The command's reply, or undefined when Redis fails or stays silent. */
function attempt<R>(command: Promise<R>): Promise<R | undefined> {
  const warn = (error: unknown) => void console.warn('The $product cache is unavailable:', describeError(error));
  return inTime(command).catch(warn);
}

// #include in-time

// #include describe-error
