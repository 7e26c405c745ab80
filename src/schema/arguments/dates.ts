const DAY = /^(?!0000)(\d{4}-\d\d-\d\d)(?:[Tt ]\d|$)/;

/** Whether a text is written as a date that no calendar has. WordPress would take 30 February for 2 March. */
export function isImpossibleDate(text: string): boolean {
  const day = DAY.exec(text)?.[1];
  return day !== undefined && new Date(`${day}T00:00:00Z`).toJSON()?.startsWith(day) !== true;
}
