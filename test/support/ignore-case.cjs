// Preloaded into a server, so that the last name of a path is found in any case, as on Windows and macOS.
const fs = require('node:fs');
const path = require('node:path');

function onDisk(file) {
  if (typeof file !== 'string' || fs.existsSync(file) || !fs.existsSync(path.dirname(file))) return file;
  const wanted = path.basename(file).toLowerCase();
  const name = fs.readdirSync(path.dirname(file)).find((each) => each.toLowerCase() === wanted);
  return name ? path.join(path.dirname(file), name) : file;
}

for (const name of ['statSync', 'readFileSync']) {
  const original = fs[name];
  fs[name] = (file, ...rest) => original(onDisk(file), ...rest);
}
