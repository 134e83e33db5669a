import { testRule } from '../../support/rule-harness';

const other = (code: string) => ({
  'other.ts': `import { Queue, Worker } from 'bullmq';\nconst refunds = new Queue('refunds');\n${code}`,
});
const besideOther = (code: string) => ({
  code: `import { Queue } from 'bullmq';\nexport const mail = «new Queue»('mail');`,
  files: other(code),
});
const factory = (call: string, made = 'new Queue') => `import { Queue } from 'bullmq';
const make = (name: string, more?: object) => ${made}(name, { defaultJobOptions: { attempts: 2, ...more } });
export const mail = ${call};`;
const nested = (injected: string, register = 'BullModule.registerQueue') => ({
  code: `import { BullModule } from '@nestjs/bullmq';\nexport const mail = ${register}({ ...{ name: 'mail' } });`,
  files: {
    'sender.ts': `import { InjectQueue } from '@nestjs/bullmq';
      import { Queue } from 'bullmq';
      export class Sender {
        constructor(@InjectQueue('${injected}') private queue: Queue) {}
        send() { return this.queue.add('a', {}, { removeOnComplete: true }); }
      }`,
  },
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
    "another queue's job that is removed": besideOther(`const job = await refunds.getJob('1');\nawait job.remove();`),
    'another queue that is injected': nested('refunds', 'BullModule.«registerQueue»'),
    'a factory whose callers add other options': factory(`make('mail', { delay: 5 })`, '«new Queue»'),
    "one of a factory's two queues": factory(`[make('mail'), make('sms', { removeOnComplete: true })]`, '«new Queue»'),
    'a queue in module.exports': {
      code: `const Queue = require('bull');\nconst mail = «new Queue»('mail');\nmodule.exports = { mail };`,
      file: 'queues.js',
    },
  },
  quiet: {
    'its own jobs that are removed': `import { Queue } from 'bullmq';\nexport const mail = new Queue('mail');\nfor (const job of await mail.getCompleted()) await job.remove();`,
    'the same queue, injected': nested('mail'),
    'a factory that is passed options which cannot be seen': factory(`make('mail', JSON.parse(process.env.JOBS!))`),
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
