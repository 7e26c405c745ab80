import { FOR_ADMINS } from './admins.js';
import { FOR_AUTHORS } from './authors.js';
import { FOR_EVERYONE } from './everyone.js';
import { FOR_OPERATORS } from './operators.js';

const BY_AUDIENCE = {
  'For everyone': FOR_EVERYONE,
  'For authors': FOR_AUTHORS,
  'For site admins': FOR_ADMINS,
  'For operators of a service': FOR_OPERATORS,
};

export const COMMANDS = Object.entries(BY_AUDIENCE).flatMap(([audience, commands]) =>
  commands.map((command) => ({ ...command, audience })),
);

export const nameOf = ({ usage }: { usage: string }): string => usage.replace(/ .*/, '');
