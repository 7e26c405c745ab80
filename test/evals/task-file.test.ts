import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readTaskFile } from '../../src/authoring/eval/task-file.js';
import { scratchFile } from '../support/lifetime.js';

const TASKS = [
  { query: 'bread, or crêpes', relevant: ['a/b', 'a/c'], input: { id: 7 } },
  { query: 'fly me home', relevant: [] },
];
const TABBED = 'query\trelevant\tinput\r\nbread, or crêpes\ta/b a/c\t{"id": 7}\r\nfly me home\t\t\r\n';

const read = (content: string | Buffer) => readTaskFile(scratchFile(content, 'tasks'));

describe('a task file', () => {
  it.each([
    ['a JSON list', JSON.stringify(TASKS, null, 2)],
    ['JSON with a mark, a comment and a spare comma', `\ufeff// Ours\n{"tasks": ${JSON.stringify(TASKS)},}`],
    ['JSON Lines', `${TASKS.map((task) => JSON.stringify(task)).join('\r\n\r\n')}\r\n`],
    [
      'JSON with other names for its keys',
      '[{"prompt": " bread, or crêpes", "Expected": "a/b, a/c", "arguments": {"id": 7}}, {"task": "fly me home", "expect": null}]',
    ],
    ['CSV', 'query,relevant,input\n"bread, or crêpes","a/b,a/c","{""id"": 7}"\nfly me home\n'],
    [
      "a European spreadsheet's CSV, with a title and notes",
      '\ufeffOur tasks;;;\r\n;;;\r\nNotes;Task;Expected abilities;Input\r\nhard;bread, or crêpes;"a/b\na/c";"{""id"": 7}"\r\n;;;\r\n;fly me home;none;\r\n',
    ],
    ['tab-separated text', TABBED],
    ['tabs', TABBED],
  ])('may be %s', (_, content) => {
    expect(read(content).tasks).toEqual(TASKS);
  });

  it('names its catalogues from where it lies', () => {
    const path = scratchFile({ catalogs: ['site.json'], queries: TASKS });
    expect(readTaskFile(path).catalogs).toEqual([join(dirname(path), 'site.json')]);
  });

  it.each([
    ['', /neither JSON nor a table/],
    ['[]', /holds no tasks/],
    ['query,relevant\n', /holds no tasks/],
    ['["list posts"]', /task 1, is not a task/],
    ['[{"query": "a", "relevent": ["a/b"]}]', /task 1, needs "relevant"/],
    ['[{"query": "a", "task": "b", "relevant": []}]', /has both "query" and "task"/],
    ['[{"query": "a", "relevant": [], "input": "id=7"}]', /input that is not a JSON object/],
    ['{"version": 2, "tasks": []}', /version 1/],
    ['{"query": "a", "relevant": []}\n{"query": ', /line 2, is not valid JSON/],
    ['query,relevant\n\n,a/b', /line 3, has no query/],
    ['query,relevant\nbread, or cake,a/b', /line 2, has more cells/],
    ['query,relevant,relevant\na,a/b,a/c', /two columns for "relevant"/],
    ['query,relevant\n"bread,a/b', /not valid CSV/],
    [Buffer.from('query,relevant\ncrêpes,a/b', 'latin1'), /not UTF-8/],
  ])('is refused with the cause: %j', (content, cause) => {
    expect(() => read(content)).toThrow(cause);
  });

  it('is refused unread past 10 MB', () => {
    expect(() => read(Buffer.alloc(11 * 2 ** 20))).toThrow(/limit of 10 MB/);
  });
});
