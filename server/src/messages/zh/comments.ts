import type { en } from '../en';
import { quoted } from '../wording';

export const comments: typeof en.comments = {
  unknownDirective: ({ name, nearest }) =>
    `${quoted(name)} 不是有效的指令，这条注释不会生效。是不是想写 "${nearest}"？`,
  unknownRule: ({ name, nearest }) => `没有名为 ${quoted(name)} 的规则，这条注释不会生效。是不是想写 "${nearest}"？`,
  nothingDisabled: '这里没有禁用任何规则，这条注释会造成误导。请删除它。',
  silencesNothing: ({ rule }) =>
    `这条注释没有屏蔽任何${rule ? ` ${rule} ` : ''}问题，还会掩盖以后真正的问题。请删除它。`,
  removeSuppression: '删除无用的屏蔽注释',
  changeTo: ({ name }) => `改为 ${name}`,
};
