/** Rejects when the client's queue stands still. Time is counted in ten steps, so a pause of this process costs one. */
function inTime<R>(command: Promise<R>): Promise<R> {
  // Kept on the client, since all the snippets wait in its one queue.
  const queue = (Object(redis)[Symbol.for('snippets.queue')] ??= { sent: 0, answered: 0 });
  const place = ++queue.sent;
  return new Promise((resolve, reject) => {
    let seen = queue.answered;
    let steps = 0;
    const timer = setInterval(() => {
      // Only replies to earlier commands count. A later one's may come from another node.
      steps = queue.answered !== seen && queue.answered < place ? 0 : steps + 1;
      seen = queue.answered;
      if (steps < 10) return;
      clearInterval(timer);
      reject(new Error('Redis did not answer in time'));
    }, TIMEOUT_MS / 10);
    command
      .then((reply) => {
        queue.answered = place;
        resolve(reply);
      }, reject)
      .finally(() => clearInterval(timer));
  });
}
