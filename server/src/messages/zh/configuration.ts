import type { en } from '../en';

const TYPES: Record<string, string> = {
  int: '整数',
  number: '数字',
  string: '字符串',
  boolean: '布尔值',
  array: '数组',
  object: '对象',
};

export const configuration: typeof en.configuration = {
  whole: '配置',
  unusable: (problem) => `配置无法使用：${problem}。`,
  notJson: (cause) => `不是有效的 JSON：${cause}。`,
  unknown: ({ name, isRule }) => `未知的${isRule ? '规则' : '配置项'} ${name}。`,
  didYouMean: (nearest) => `是不是想写 "${nearest}"？`,
  missing: (name) => `缺少 ${name}。`,
  notAmong: (name, valid) => `${name} 必须是 ${valid.join('、')} 之一。`,
  wrongType: (name, type) => `${name} 必须是${TYPES[type] ?? type}。`,
  empty: (name) => `${name} 不能为空。`,
  tooSmall: (name, least, isAllowed) => `${name} 必须${isAllowed ? '不小于' : '大于'} ${least}。`,
  tooLarge: (name) => `${name} 过大。`,
  invalid: (name, problem) => `${name} 无效：${problem}。`,
};
