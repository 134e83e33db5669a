import type { Connection } from 'vscode-languageserver';
import type { ConfigSources } from '../config/discover';
import { readConfig } from '../config/read';
import { field } from '../workspace/manifest';
import { uriOfPath } from './uris';

export interface FolderSettings {
  sources: ConfigSources;
  showsInlayHints: boolean;
}

/** The workspace folders, and the `redisLint` settings of each. */
export class EditorSettings {
  folders: string[] = [];
  private readonly byFolder = new Map<string | undefined, Promise<FolderSettings>>();
  private pushed: unknown;

  constructor(
    private readonly connection: Connection,
    private readonly canAsk: boolean,
  ) {}

  folderOf(file: string): string | undefined {
    return this.folders.filter((folder) => file.startsWith(`${folder}/`)).sort((a, b) => b.length - a.length)[0];
  }

  of(file: string): Promise<FolderSettings> {
    const folder = this.folderOf(file);
    let settings = this.byFolder.get(folder);
    if (!settings) this.byFolder.set(folder, (settings = this.fetch(folder)));
    return settings;
  }

  /** `pushed` is what the editor sent along, if anything. */
  reset(pushed: unknown): void {
    this.pushed = pushed ?? this.pushed;
    this.byFolder.clear();
  }

  private async fetch(folder: string | undefined): Promise<FolderSettings> {
    const request = { scopeUri: folder && uriOfPath(folder), section: 'redisLint' };
    const asked: unknown = this.canAsk
      ? await this.connection.workspace.getConfiguration(request).catch(() => undefined)
      : undefined;
    const settings = asked ?? this.pushed;
    const read = readConfig(JSON.stringify({ preset: field(settings, 'preset'), rules: field(settings, 'rules') }));
    if ('problems' in read) {
      this.connection.window.showWarningMessage(
        `Redis Lint ignores its preset and rules settings: ${read.problems[0]?.message}`,
      );
    }
    return {
      sources: { defaults: 'config' in read ? read.config : undefined },
      showsInlayHints: field(settings, 'inlayHints') !== false,
    };
  }
}
