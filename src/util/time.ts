const HOUR_MS = 3_600_000;

/** A moment as a site's clock shows it, without an offset. `timezone` is a city or, as WordPress writes it, `UTC+5.5`. */
export function localTime(timezone: string | undefined, at = Date.now()): string | undefined {
  const hours = /^UTC([+-][\d.]+)$/.exec(timezone ?? '')?.[1];
  if (!timezone) return undefined;
  try {
    // Swedish dates are written as in ISO 8601.
    const shown = new Date(at + Number(hours ?? 0) * HOUR_MS).toLocaleString('sv', {
      timeZone: hours ? 'UTC' : timezone,
    });
    return shown.replace(' ', 'T');
  } catch {
    return undefined;
  }
}
