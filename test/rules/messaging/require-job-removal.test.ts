import { testRule } from '../../support/rule-harness';

const other = (code: string) => ({
  'other.ts': `import { Queue, Worker } from 'bullmq';\nconst refunds = new Queue('refunds');\n${code}`,
});
const besideOther = (code: string) => ({
  code: `import { Queue } from 'bullmq';\nexport const mail = «new Queue»('mail');`,
  files: other(code),
});

testRule('require-job-removal', {
  isAboutClients: true,
  hits: {
    'a plain queue': {
      code: `import { Queue } from 'bullmq';\nexport const mail = «new Queue»('mail', { connection: {} });`,
      fixed: 'removeOnComplete: 1000',
      manual: true,
    },
    "an option on another queue's job": besideOther(`await refunds.add('a', {}, { removeOnComplete: true });`),
    "a constant for another queue's jobs": besideOther(
      `const brief = { removeOnComplete: true };\nawait refunds.add('a', {}, brief);`,
    ),
    "another queue's worker": besideOther(`new Worker('refunds', async () => {}, { removeOnComplete: { count: 0 } });`),
    'another queue that is cleaned': besideOther(`await refunds.clean(0, 100);`),
  },
  quiet: {
    'its own worker': {
      code: `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail');`,
      files: other(`new Worker('mail', async () => {}, { removeOnComplete: { count: 0 } });`),
    },
    'a cleaning of any queue': {
      code: `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail');`,
      files: other(`export const tidy = (queue: Queue) => queue.clean(0, 100);`),
    },
    'a default': `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail', { defaultJobOptions: { removeOnComplete: true } });`,
    'an option on a job in another file': {
      code: `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail');`,
      files: { 'send.ts': `import { mail } from './sample';\nawait mail.add('a', {}, { removeOnComplete: true });` },
    },
  },
});
