import {
  commands,
  Disposable,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
} from 'vscode';
import { type LanguageClient, State } from 'vscode-languageclient/node';
import { byPrefix, type PrefixNode } from '../server/src/keyspace/prefix-tree';
import {
  type KeyList,
  KEYS,
  KEYS_CHANGED,
  type ListedKey,
  type ListedPlace,
  type ListedProblem,
  type ListedUse,
} from '../server/src/lsp/messages';
import { messages } from '../server/src/messages';
import { renameKey } from './rename-key';

const REFRESH_MS = 400;
/** With more keys than this, prefixes start closed. */
const MAX_KEYS_SHOWN_AT_ONCE = 60;
const TYPE_ICONS: Record<string, string> = {
  string: 'symbol-text',
  hash: 'symbol-object',
  list: 'list-unordered',
  set: 'symbol-array',
  zset: 'list-ordered',
  stream: 'pulse',
};
const ACCESS_ICONS = { read: 'eye', write: 'edit', expire: 'watch', delete: 'trash' };
const FILTERS = {
  all: (): boolean => true,
  neverExpiring: ({ expiry }: ListedKey): boolean => expiry === 'never',
  neverRead: ({ isRead }: ListedKey): boolean => !isRead,
};

type Filter = keyof typeof FILTERS;

class Row extends TreeItem {
  key?: ListedKey;
  children = (): Row[] => [];
}

/** The "Redis Keys" view: the workspace's keys by service and prefix, each with its uses. */
export class KeysView implements TreeDataProvider<Row> {
  private readonly changes = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = window.createTreeView('redisLint.keys', { treeDataProvider: this, showCollapseAll: true });
  private readonly listeners: Disposable;
  private list: KeyList = { keys: [], unknown: [], configProblems: [], usesRedis: false };
  private filter: Filter = 'all';
  private isBySize = false;
  private isAskedFor = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly client: LanguageClient) {
    this.listeners = Disposable.from(
      this.view,
      client.onNotification(KEYS_CHANGED, () => this.schedule()),
      client.onDidChangeState(() => this.schedule()),
      this.view.onDidChangeVisibility(() => this.schedule()),
      commands.registerCommand('redisLint.showKeys', () => this.reveal()),
      commands.registerCommand('redisLint.filterKeys', () => this.pickFilter()),
      commands.registerCommand('redisLint.sortKeys', () => this.toggleOrder()),
      commands.registerCommand('redisLint.renameKey', (row?: Row) => renameKey(client, row?.key)),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
  }

  getTreeItem(row: Row): TreeItem {
    return row;
  }

  getChildren(row?: Row): Row[] {
    if (row) return row.children();
    const { keys, unknown, configProblems } = this.list;
    const shown = keys.filter(FILTERS[this.filter]);
    const isOpen = shown.length <= MAX_KEYS_SHOWN_AT_ONCE;
    const hasServices = keys.some(({ service }) => service !== keys[0]?.service);
    const tree = (): Row[] => (hasServices ? serviceRows(shown, isOpen) : prefixRows(byPrefix(shown), '', isOpen));
    return [
      ...configProblems.map(problemRow),
      ...(this.isBySize ? rowsBySize(shown) : tree()),
      ...(unknown.length > 0 && this.filter === 'all' ? [unknownRow(unknown)] : []),
    ];
  }

  /** The editor's own command for a view does nothing until the view is offered. */
  private async reveal(): Promise<void> {
    this.isAskedFor = true;
    await this.offer();
    await commands.executeCommand('redisLint.keys.focus');
  }

  private offer(): Thenable<unknown> {
    return commands.executeCommand('setContext', 'redisLint.offersKeys', this.isAskedFor || this.list.usesRedis);
  }

  /** A hidden view needs only to know whether to offer itself. */
  private schedule(): void {
    if (!this.view.visible && this.list.usesRedis) return;
    this.timer ??= setTimeout(() => void this.load(), REFRESH_MS);
  }

  private async load(): Promise<void> {
    this.timer = undefined;
    if (this.client.state !== State.Running) return;
    // A server that stops meanwhile is asked again once it runs.
    this.list = await this.client.sendRequest<KeyList>(KEYS).catch(() => this.list);
    await this.offer();
    this.show();
  }

  private async pickFilter(): Promise<void> {
    const items = (Object.keys(FILTERS) as Filter[]).map((filter) => ({
      filter,
      label: messages().client.filters[filter],
      description: String(this.list.keys.filter(FILTERS[filter]).length),
    }));
    this.filter = (await window.showQuickPick(items))?.filter ?? this.filter;
    this.show();
  }

  private toggleOrder(): void {
    this.isBySize = !this.isBySize;
    this.show();
  }

  private show(): void {
    const words = messages().client;
    const isFiltered = this.filter !== 'all';
    const modes = [isFiltered && words.filters[this.filter], this.isBySize && messages().measured.bySize];
    this.view.description = modes.filter(Boolean).join(', ') || undefined;
    const lacksSizes = this.isBySize && !this.list.keys.some(({ measured }) => measured);
    const noSizes = lacksSizes ? messages().measured.notMeasured : undefined;
    const noMatch = isFiltered && !this.list.keys.some(FILTERS[this.filter]) ? words.noKeyMatches : undefined;
    this.view.message = this.list.configProblems.length > 0 ? words.keysMissing : (noMatch ?? noSizes);
    this.changes.fire();
  }
}

/** A flat list, the largest first. */
function rowsBySize(keys: ListedKey[]): Row[] {
  const amount = ({ measured }: ListedKey, of: 'bytes' | 'keys'): number => measured?.[of] ?? -1;
  return keys
    .toSorted((a, b) => amount(b, 'bytes') - amount(a, 'bytes') || amount(b, 'keys') - amount(a, 'keys'))
    .map((key, index) => keyRow(key.shape, key, index));
}

function serviceRows(keys: ListedKey[], isOpen: boolean): Row[] {
  return Array.from(new Set(keys.map(({ service }) => service)), (service) => {
    const row = new Row(service, isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed);
    row.id = `service ${service}`;
    row.iconPath = new ThemeIcon('package');
    row.children = () => prefixRows(byPrefix(keys.filter((key) => key.service === service)), `${service} `, isOpen);
    return row;
  });
}

function prefixRows(nodes: PrefixNode<ListedKey>[], prefix: string, isOpen: boolean): Row[] {
  return nodes.flatMap(({ label, entries, children }) => {
    const keys = entries.map((key, index) => keyRow(label, key, index));
    if (children.length === 0) return keys;
    const row = new Row(label, isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed);
    row.id = `prefix ${prefix}${label}`;
    row.children = () => prefixRows(children, prefix + label, isOpen);
    return [...keys, row];
  });
}

function keyRow(label: string, key: ListedKey, index: number): Row {
  const words = messages().keyspace;
  const row = new Row(label, TreeItemCollapsibleState.Collapsed);
  const { library, measured, maybeSharedWith: services } = key;
  const facts = [
    words.lifetime(key),
    !key.isRead && words.neverRead,
    library && words.writtenBy({ library }),
    services.length > 0 && words.mayBeShared({ services }),
  ].filter(Boolean);
  const color = key.expiry === 'never' || !key.isRead ? new ThemeColor('list.warningForeground') : undefined;
  const target = key.uses.find(({ access }) => access === 'write') ?? key.uses[0];
  row.id = `key ${index} ${key.service} ${key.shape}`;
  row.key = key;
  row.contextValue = key.text && 'key';
  row.description = [measured && messages().measured.total(measured), ...facts].filter(Boolean).join(', ');
  row.tooltip = [key.shape, key.type, ...facts, measured && messages().measured.asOf(measured)]
    .filter(Boolean)
    .join('\n');
  row.iconPath = new ThemeIcon(TYPE_ICONS[key.type ?? ''] ?? 'key', color);
  row.command = target && useRow(target).command;
  row.children = () => key.uses.map(useRow);
  return row;
}

function unknownRow(uses: ListedUse[]): Row {
  const row = new Row(messages().client.unknownKeys({ count: uses.length }), TreeItemCollapsibleState.Collapsed);
  row.id = 'unknown';
  row.iconPath = new ThemeIcon('question');
  row.children = () => uses.map(useRow);
  return row;
}

function problemRow(problem: ListedProblem): Row {
  const row = placeRow(problem.message, problem, new ThemeIcon('error', new ThemeColor('list.errorForeground')));
  row.tooltip = `${row.description}\n${problem.message}`;
  return row;
}

function useRow(use: ListedUse): Row {
  return placeRow(use.command, use, new ThemeIcon(ACCESS_ICONS[use.access]));
}

function placeRow(label: string, { uri, line, character }: ListedPlace, icon: ThemeIcon): Row {
  const row = new Row(label);
  const selection = new Range(line, character, line, character);
  row.description = `${workspace.asRelativePath(Uri.parse(uri))}:${line + 1}`;
  row.iconPath = icon;
  row.command = { title: label, command: 'vscode.open', arguments: [Uri.parse(uri), { selection }] };
  return row;
}
