import type { Connection } from 'vscode-languageserver';
import type { ConfigSources } from '../config/discover';
import { readConfig } from '../config/read';
import type { Config } from '../config/schema';
import { messages } from '../messages';
import { field } from '../workspace/manifest';
import { uriOfPath } from './uris';

export interface FolderSettings {
  sources: ConfigSources;
  showsInlayHints: boolean;
  checksOnStart: boolean;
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
    // One at a time, so that a mistake in one leaves the others in force.
    const levels = Object.entries(field(settings, 'rules') ?? {}).map(([id, level]) => ({
      rules: { [id]: level as unknown },
    }));
    const defaults: Config = {};
    for (const entry of [{ preset: field(settings, 'preset') }, ...levels]) {
      const read = readConfig(JSON.stringify(entry));
      if ('config' in read)
        Object.assign(defaults, read.config, { rules: { ...defaults.rules, ...read.config.rules } });
      else
        this.connection.window.showWarningMessage(
          messages().editor.settingIgnored({ problem: read.problems[0]?.message ?? '' }),
        );
    }
    return {
      sources: { defaults },
      checksOnStart: field(settings, 'checkWorkspaceOnStartup') === true,
      showsInlayHints: field(settings, 'inlayHints') !== false,
    };
  }
}
