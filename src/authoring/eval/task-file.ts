import { dirname, resolve } from 'node:path';
import { parseJsonText, readText } from '../../config/json-file.js';
import { parseJson } from '../../schema/json.js';
import { UsageError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { type Task, taskOf } from './task.js';
import { tasksOfTable } from './task-table.js';

const MAX_MEGABYTES = 10;

export interface TaskFile {
  readonly tasks: readonly Task[];
  /** The snapshots that the tasks were written for, if the file names them. */
  readonly catalogs: readonly string[];
}

/** Reads JSON, JSON Lines or a table, telling them apart by their content. */
export function readTaskFile(path: string): TaskFile {
  // Tasks are often pasted from a chat, with its code fence.
  const text = readText(path, MAX_MEGABYTES).replace(/^```\w*$/gm, '');
  const file = /^\s*([[{]|\/[/*])/.test(text)
    ? (fromJsonLines(text, path) ?? fromJson(parseJsonText(text, path), path))
    : { tasks: tasksOfTable(text, path), catalogs: [] };
  if (file.tasks.length === 0) throw new UsageError(`${path} holds no tasks.`);
  return file;
}

/** Undefined unless the first of several lines is a whole object. */
function fromJsonLines(text: string, path: string): TaskFile | undefined {
  const lines = [...text.split(/\r\n|\r|\n/).entries()].filter(([, line]) => line.trim());
  if (lines.length < 2 || !/^\s*\{/.test(text) || !parseJson(lines[0]?.[1] ?? '')) return undefined;
  const tasks = lines.map(([at, line]) => {
    const place = `${path}, line ${at + 1},`;
    return taskOf(parseJsonText(line, place), place);
  });
  return { tasks, catalogs: [] };
}

function fromJson(value: unknown, path: string): TaskFile {
  const { version = 1, tasks, queries, catalogs } = asObject(value);
  if (String(version) !== '1')
    throw new UsageError(`${path} is not a task file of version 1.`, 'Update wp-abilities-adapter.');
  return {
    tasks: [tasks ?? queries ?? value].flat().map((row, at) => taskOf(row, `${path}, task ${at + 1},`)),
    catalogs: asStrings(catalogs).map((file) => resolve(dirname(path), file)),
  };
}
