// One site serves all of these, since starting one takes longer than most of them.
import { afterAll, describe, expect, it } from 'vitest';
import { recordingCases } from './recording.cases.js';
import { startRecordingSite } from './support.js';
import { undoCases } from './undo.cases.js';

const site = await startRecordingSite();
afterAll(() => site.stop());

describe('recording', () => recordingCases(site));
describe('undo by rows', () => undoCases(site));

it('has given PHP nothing to warn of', () => {
  expect(
    site
      .log()
      .split('\n')
      .filter((line) => /PHP (Warning|Notice|Deprecated)/.test(line)),
  ).toEqual([]);
});
