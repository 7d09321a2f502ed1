import { type Connection, createConnection, ErrorCodes, Message, ResponseError } from 'vscode-languageserver/node';

const REFUSE = 'tokenloop/refuse';

/** The protocol wants every request after `shutdown` refused, which the library leaves to us. */
export function connect(): Connection {
  let isShutDown = false;
  const connection = createConnection({
    messageStrategy: {
      handleMessage(message, next) {
        if (!Message.isRequest(message)) return next(message);
        const method = isShutDown ? REFUSE : message.method;
        isShutDown ||= method === 'shutdown';
        return next({ ...message, method } as Message);
      },
    },
  });
  connection.onRequest(REFUSE, () => new ResponseError(ErrorCodes.InvalidRequest, 'The server has been shut down.'));
  return connection;
}
