const urls = list.split(',').map((entry) => {
  const text = entry.trim();
  const isNode = /^(rediss?:\/\/([^/?#]*@)?)?[^/?#@]+(\/\d*)?$/i.test(text);
  const url = text.includes('://') ? text : `redis://${text}`;
  // The error of `new URL` would show the password.
  if (!isNode || !URL.canParse(url)) throw new Error('A Redis address is not valid. Percent-encode its password.');
  return new URL(url);
});
const login = urls.find((url) => url.password) ?? urls.find((url) => url.username);
return {
  nodes: urls.map((url) => ({ host: url.hostname.replace(/[[\]]/g, ''), port: Number(url.port || defaultPort) })),
  // One rediss:// is enough, so that a mixed list sends nothing in clear.
  tls: urls.some((url) => url.protocol === 'rediss:'),
  username: decodeURIComponent(login?.username ?? '') || undefined,
  password: decodeURIComponent(login?.password ?? '') || undefined,
};
