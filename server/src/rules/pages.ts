import path from 'node:path';

/** A rule's page. The pages ship in the package, beside the folder of the bundle. */
export function rulePagePath(id: string): string {
  return path.join(__dirname, '..', 'docs', 'rules', `${id}.md`);
}
