import type { en } from '../en';
import type { JsonFault } from '../en/configuration';

const TYPES: Record<string, string> = {
  int: '整数',
  number: '数字',
  string: '字符串',
  boolean: '布尔值',
  array: '数组',
  object: '对象',
};

const JSON_FAULTS: Record<JsonFault, string> = {
  InvalidSymbol: '有无法识别的符号',
  InvalidNumberFormat: '数字格式有误',
  PropertyNameExpected: '缺少属性名',
  ValueExpected: '缺少值',
  ColonExpected: '缺少冒号',
  CommaExpected: '缺少逗号',
  CloseBraceExpected: '缺少右花括号',
  CloseBracketExpected: '缺少右方括号',
  EndOfFileExpected: '末尾有多余的内容',
  InvalidCommentToken: '注释有误',
  UnexpectedEndOfComment: '注释没有结束',
  UnexpectedEndOfString: '字符串没有结束',
  UnexpectedEndOfNumber: '数字不完整',
  InvalidUnicode: 'Unicode 转义有误',
  InvalidEscapeCharacter: '转义字符有误',
  InvalidCharacter: '含有无效字符',
  '<unknown ParseErrorCode>': '原因不明',
};

export const configuration: typeof en.configuration = {
  whole: '配置',
  unusable: (problem) => `配置无法使用：${problem}。`,
  notJson: (fault) => `不是有效的 JSON：${JSON_FAULTS[fault]}。`,
  unknown: ({ name, isRule }) => `未知的${isRule ? '规则' : '配置项'} ${name}。`,
  didYouMean: (mistake, nearest) => `${mistake}是不是想写 "${nearest}"？`,
  missing: (name) => `缺少 ${name}。`,
  notAmong: (name, valid) => `${name} 必须是 ${valid.join('、')} 之一。`,
  wrongType: (name, type) => `${name} 必须是${TYPES[type] ?? type}。`,
  empty: (name) => `${name} 不能为空。`,
  tooSmall: (name, least, isAllowed) => `${name} 必须${isAllowed ? '不小于' : '大于'} ${least}。`,
  tooLarge: (name) => `${name} 过大。`,
  notAVersion: (name) => `${name} 无效：应为 "7.0" 这样的版本号。`,
  invalid: (name) => `${name} 无效。`,
};
