import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { findOnPath, required } from '../support/programs.mjs';

/** Certificates for `localhost` and for 127.0.0.1, with Redis's settings for each and a file by which to trust both. */
export function useCertificates() {
  const names = { name: 'DNS:localhost', address: 'IP:127.0.0.1' };
  let folder: string;
  const file = (kind: string, extension: string) => join(folder, `${kind}.${extension}`);

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'redis-lint-tls-'));
    for (const [kind, name] of Object.entries(names)) {
      const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${kind} -addext subjectAltName=${name}`;
      const args = [...request.split(' '), '-keyout', file(kind, 'key'), '-out', file(kind, 'crt')];
      execFileSync(required('openssl', findOnPath('openssl')), args, { stdio: 'pipe' });
    }
    writeFileSync(
      file('all', 'crt'),
      Object.keys(names)
        .map((kind) => readFileSync(file(kind, 'crt')))
        .join(''),
    );
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const tlsSettings = (kind: keyof typeof names, port: number) => [
    ['tls-port', `${port}`],
    ['tls-cert-file', file(kind, 'crt')],
    ['tls-key-file', file(kind, 'key')],
    ['tls-ca-cert-file', file(kind, 'crt')],
    ['tls-auth-clients', 'no'],
  ];
  return { tlsSettings, trustFile: () => file('all', 'crt') };
}
