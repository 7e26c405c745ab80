export type LogLevel = 'info' | 'warn' | 'error';

/** Gets one event of the service. Fields never hold a credential, a query string or a body. */
export type Logger = (level: LogLevel, event: string, fields?: Readonly<Record<string, unknown>>) => void;

export const jsonLogger =
  (stream: { write(line: string): unknown } = process.stderr): Logger =>
  (level, event, fields) =>
    stream.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
