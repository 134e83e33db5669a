import { CLIENTS, hasImport, sourceFor } from '../support/clients';

/** A fence's words after its language may name the client, as in "ts redis4". Otherwise the imports decide. */
export function examples(page: string, heading: string) {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`))!;
  // A JSON fence is the measured file that the section's examples are checked with.
  const measured = /^```json\n([^]*?)^```/m.exec(section)?.[1];
  const files = measured ? { 'redis-lint-measured.json': measured } : {};
  return Array.from(section.matchAll(/^```(ts|conf)(.*)\n([^]*?)^```/gm), ([, language, words, code]) => {
    const client = words.split(' ').find((word) => word in CLIENTS) ?? 'ioredis5';
    // An example that shows no client of its own gets one that is connected.
    const connects =
      client.startsWith('redis') && !hasImport(code) ? '\nexport const open = () => redis.connect();\n' : '';
    return language === 'conf'
      ? { file: 'redis.conf', text: code }
      : { file: 'sample.ts', text: sourceFor(client, code) + connects, files };
  });
}
