// An error can hold a password or a stored value, even in its message. So stop before any quoted text, JSON or URL.
const { message = String(error), code, cause, name = 'Error' } = Object(error);
const words = /^(?:[\w(][\w.,:()'-]*(?: |$))*/.exec(message)?.[0].trim();
return [code ?? cause?.code, words].filter(Boolean).join(': ') || name;
