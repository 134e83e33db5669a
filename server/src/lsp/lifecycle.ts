import {
  type Connection,
  createConnection,
  ErrorCodes,
  Message,
  type MessageReader,
  type ResponseMessage,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { messages } from '../messages';

/** A connection on standard input and output that serves only between `initialize` and `shutdown`. */
export function openConnection(): Connection {
  const writer = new StreamMessageWriter(process.stdout);
  let phase: 'new' | 'running' | 'shut down' = 'new';
  const refuse = (id: ResponseMessage['id']): Promise<void> => {
    const error =
      phase === 'new'
        ? { code: ErrorCodes.ServerNotInitialized, message: messages().output.notInitialized }
        : { code: ErrorCodes.InvalidRequest, message: messages().output.shutDown };
    const response: ResponseMessage = { jsonrpc: '2.0', id, error };
    return writer.write(response);
  };
  // Given the stream itself, the library ends the process when the editor goes away.
  const input = process.stdin as unknown as MessageReader;
  return createConnection(input, writer, {
    messageStrategy: {
      handleMessage(message, next) {
        if (Message.isRequest(message)) {
          if (phase === 'new' && message.method === 'initialize') phase = 'running';
          if (phase !== 'running') return refuse(message.id);
          if (message.method === 'shutdown') phase = 'shut down';
        } else if (Message.isNotification(message) && phase !== 'running' && message.method !== 'exit') return;
        return next(message);
      },
    },
  });
}
