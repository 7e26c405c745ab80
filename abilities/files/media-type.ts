import { extname } from 'node:path';

/** Other extensions for the one that the detector gives. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  jpg: ['jpeg', 'jpe'],
  tif: ['tiff'],
  mp4: ['m4v', 'm4a'],
  mpg: ['mpeg'],
  ogg: ['oga'],
  opus: ['ogg'],
  apng: ['png'],
  heic: ['heif'],
};

/** The extension that fits the content, if it is an image, a sound, a video or a PDF. */
export async function mediaExtension(bytes: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (!type || !/^((image|audio|video)\/|application\/pdf$)/.test(type.mime)) return undefined;
  // A few letters at the start of a text file can pass for a signature.
  const isText = type.ext !== 'pdf' && !bytes.subarray(0, 512).some((byte) => byte < 9);
  return isText ? undefined : type.ext;
}

/** WordPress refuses a file whose extension does not fit its content. */
export function withExtension(name: string, extension: string): string {
  const present = extname(name).slice(1).toLowerCase();
  if (present === extension || ALIASES[extension]?.includes(present)) return name;
  const stem = /^[a-z][a-z\d]{1,4}$/.test(present) ? name.slice(0, -present.length - 1) : name;
  return `${stem || 'file'}.${extension === 'apng' ? 'png' : extension}`;
}
