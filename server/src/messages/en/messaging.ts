export const messaging = {
  // require-job-removal
  jobsKept:
    'This queue keeps every finished job with its data, so Redis fills up. Set removeOnComplete and removeOnFail in defaultJobOptions.',
  removeOldJobs: ({ completed, failed }: { completed: number; failed: number }): string =>
    `Keep only the last ${completed} completed and ${failed} failed jobs`,

  // require-pending-reclaim
  neverReclaimed:
    'This group reads only new entries, so one whose consumer fails before XACK stays pending and is never handled. Claim idle entries with XAUTOCLAIM.',

  // require-unsubscribe
  neverUnsubscribed: ({ command }: { command: string }): string =>
    `Each run adds a subscription with this ${command}, and nothing ends one, so they pile up in the process and in Redis. Unsubscribe when the work is done.`,
};
