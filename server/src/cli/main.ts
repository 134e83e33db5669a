import { parseArgs } from 'node:util';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import { PRESETS } from '../settings/settings';
import { isChinese, messages, setLocale } from '../messages';
import type { CheckOptions } from './check';
import type { MeasureOptions } from './measure-inputs';
import { UsageError } from './usage-error';

// Each command loads its own code, so that the language server starts without the reporters, and `--help` without the parser.
const program = new Command('redis-lint')
  .description('Finds Redis anti-patterns in TypeScript, JavaScript and redis.conf.')
  .version(version)
  .exitOverride()
  .configureOutput({
    outputError: (message, write) =>
      write(
        messages().usage.fromCommander(
          withoutAddress(message)
            .replace(/^error:/, 'redis-lint:')
            .replace(/\n(?=\()/, ' '),
        ),
      ),
  });

program
  .command('check')
  .description('report findings')
  .argument('[paths...]', 'files, folders or patterns (default: the current folder)')
  .addOption(new Option('--preset <name>', 'the set of severities').choices(PRESETS))
  .option('--config <file>', 'use this file in place of the nearest redis-lint.json')
  .option('--rule <id>', 'report and fix only this rule; may be repeated', (id, ids: string[] = []) => [...ids, id])
  .option('--hints', 'show hints too')
  .addOption(
    new Option('--format <name>', 'the output format').choices(['text', 'json', 'sarif', 'github']).default('text'),
  )
  .option('--fix', 'apply the safe fixes')
  .option('--unsafe-fixes', 'apply the safe fixes, and on errors and warnings those that need your review')
  .addOption(new Option('--diff', 'print what fixing would change, and write nothing').conflicts('writeBaseline'))
  .option('--baseline <file>', 'report only the findings that this file does not list')
  .addOption(new Option('--write-baseline <file>', "record today's findings in this file").conflicts('baseline'))
  .addOption(
    new Option('--fail-on <level>', 'the lowest severity that fails').choices(['warning', 'error']).default('warning'),
  )
  .action(async (paths: string[], options: CheckOptions) => {
    process.exitCode = await (await import('./check')).check(paths, options);
  });

program
  .command('calls')
  .description('list every Redis call that is recognised')
  .argument('[paths...]', 'files, folders or patterns (default: the current folder)')
  .addOption(new Option('--format <name>', 'the output format').choices(['text', 'json']).default('text'))
  .option('--wrapped', 'also list what is sent through wrappers, cache libraries and scripts')
  .action(async (paths: string[], options: { format: 'text' | 'json'; wrapped?: boolean }) => {
    process.exitCode = await (await import('./calls')).listCalls(paths, options);
  });

program
  .command('keys')
  .description('list every key that the code uses, with its type, its expiry and its uses')
  .argument('[paths...]', 'files, folders or patterns (default: the current folder)')
  .addOption(new Option('--format <name>', 'the output format').choices(['text', 'json', 'markdown']).default('text'))
  .action(async (paths: string[], options: { format: 'text' | 'json' | 'markdown' }) => {
    process.exitCode = (await import('./keys')).listKeys(paths, options);
  });

program
  .command('measure')
  .description('scan a live Redis, read-only, and record what each shape of key holds')
  .addOption(new Option('--url <url>', 'redis[s]://[USER:PASSWORD@]HOST[:PORT][/DATABASE]').conflicts('urlEnv'))
  .option('--url-env <name>', 'the environment variable that holds the URL')
  .option('--shapes <file>', 'the output of `keys --format json`, for a host that has no source')
  .option('--prefix <text>', 'a key prefix that is set at run time')
  .option('--out <file>', "where to write (default: redis-lint-measured.json at the workspace's root)")
  .option('--rate <keys>', 'at most this many keys a second (default: rest three quarters of the time)', wholeNumber)
  .option('--ca <file>', "the authority that signed the server's certificate")
  .option('--word <word>', 'show this word in unexplained keys; may be repeated', (word, words: string[] = []) => [
    ...words,
    word,
  ])
  .option('--all-lengths', "without MEMORY USAGE, take every key's length, although that counts as a use of it")
  .option('--allow-billed', 'go on where each command is billed')
  .addOption(new Option('--format <name>', 'the output format').choices(['text', 'json']).default('text'))
  .action(async (options: MeasureOptions) => {
    process.exitCode = await (await import('./measure')).measure(options);
  });

program
  .command('explain')
  .description("print a rule's page, which is in English")
  .argument('<rule>', 'such as require-ttl')
  .action(async (rule: string) => (await import('./explain')).explain(rule));

// It may stand before the command or after it, and each one's help lists it.
for (const command of [program, ...program.commands]) {
  command.option('--locale <tag>', 'the language of reports and errors: en or zh-CN', knownLocale);
}

program
  .command('lsp')
  .description('run the language server on standard input and output')
  .option('--stdio', 'accepted for editors that pass it')
  .addOption(new Option('--clientProcessId <id>').hideHelp())
  .action(async () => {
    (await import('../lsp/server')).startServer();
  });

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  console.error(`redis-lint: ${messages().output.writeFailed({ reason: error.code ?? error.message })}`);
  process.exit(2);
});

// A mistake may stand before --locale, where Commander stops reading.
const { locale } = parseArgs({ options: { locale: { type: 'string' } }, strict: false }).values;
if (typeof locale === 'string') setLocale(locale);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof UsageError) console.error(error.message.replace(/^/gm, 'redis-lint: '));
  else if (!(error instanceof CommanderError)) console.error('redis-lint: internal failure:', error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
});

/** A mistyped flag is quoted with its value, which may hold a password. */
function withoutAddress(message: string): string {
  return message.replace(/(?:\w+:\/\/|(?<=unknown option '(?:--[\w-]+=|-\w(?!')))).*'/, "…'");
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function knownLocale(tag: string): string {
  if (!isChinese(tag) && !/^en\b/i.test(tag)) throw new InvalidArgumentError('Allowed choices are en, zh-CN.');
  return tag;
}
