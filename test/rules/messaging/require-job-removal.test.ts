import { testRule } from '../../support/rule-harness';

testRule('require-job-removal', {
  isAboutClients: true,
  hits: {
    'a plain queue': {
      code: `import { Queue } from 'bullmq';\nexport const mail = «new Queue»('mail', { connection: {} });`,
      fixed: 'removeOnComplete: 1000',
      manual: true,
    },
  },
  quiet: {
    'a default': `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail', { defaultJobOptions: { removeOnComplete: true } });`,
    'an option on a job in another file': {
      code: `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail');`,
      files: { 'send.ts': `import { mail } from './sample';\nawait mail.add('a', {}, { removeOnComplete: true });` },
    },
  },
});
