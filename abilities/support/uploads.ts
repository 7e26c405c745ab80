import { AdapterError } from '../../src/util/errors.js';

/** Formats by how they begin, each with the test of whether a file of it is complete. */
const FORMATS: readonly (readonly [start: RegExp, isWhole: (file: Buffer) => boolean])[] = [
  [/^\x89PNG/, (file) => file.includes('IEND')],

  [/^\xff\xd8\xff/, hasWholeJpegScan],
  [/^GIF8/, (file) => file.subarray(-32).includes('\x00;', 0, 'latin1')],
  [/^RIFF/, (file) => file.length >= 8 && file.length >= file.readUInt32LE(4) + 8],
  [/^%PDF/, (file) => file.subarray(-2048).includes('%%EOF')],
  [/^PK[^\w\s]{2}/, (file) => file.subarray(-66_000).includes('PK\x05\x06', 0, 'latin1')],
  [/^.{4}ftyp/s, hasWholeBoxes],
];

/** Node's decoder skips what is not base64, which would upload a damaged file. */
export function decodeBase64(data: string): Buffer {
  const text = data
    .replace(/^data:[^,]{0,200};base64,/i, '')
    .replace(/\s/g, '')
    .replace(/={1,2}$/, '');
  if (text === '' || /[^\w+/-]/.test(text) || text.length % 4 === 1) {
    throw new AdapterError('invalid_arguments', 'input.data is not base64.', {
      hint: "Send the file's bytes, or give its path or url in place of data.",
    });
  }
  return Buffer.from(text, 'base64');
}

/** WordPress looks only at how a file begins, and stores one that is cut short. */
export function requireWholeFile(file: Buffer): void {
  const start = file.toString('latin1', 0, 12);
  const [, isWhole] = FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (isWhole?.(file) ?? true) return;
  throw new AdapterError(
    'file_incomplete',
    `The file is cut short after ${file.length} bytes. Nothing was uploaded.`,
    {
      hint: 'Send all of it.',
    },
  );
}

/** A thumbnail in the header has an end mark of its own, so the header is skipped. */
function hasWholeJpegScan(file: Buffer): boolean {
  const [START_OF_SCAN, END_OF_IMAGE] = [0xda, Buffer.from([0xff, 0xd9])];
  let at = 2;
  while (at + 4 <= file.length && file[at + 1] !== START_OF_SCAN)
    at += file[at + 1] === 0xff ? 1 : 2 + file.readUInt16BE(at + 2);
  return file.includes(END_OF_IMAGE, at);
}

/** MP4, AVIF and their relatives are a row of boxes, each of which starts with its size. */
function hasWholeBoxes(file: Buffer): boolean {
  let at = 0;
  while (at + 16 <= file.length) {
    const size = file.readUInt32BE(at);
    if (size === 0) return true;
    at += Math.max(8, size === 1 ? Number(file.readBigUInt64BE(at + 8)) : size);
  }
  return at <= file.length;
}
