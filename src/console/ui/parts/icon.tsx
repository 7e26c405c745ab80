const PATHS = {
  abilities: 'M3 4h10M3 8h10M3 12h6',
  lint: 'M8 2.5 14 13H2zM8 6.8v2.6M8 11.2v.1',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3l3.2 3.2',
  cost: 'M2.5 2.5h11v11h-11zM8.5 2.5v11M8.5 9h5',
  access: 'M5 4.5h6a3.5 3.5 0 0 1 0 7H5a3.5 3.5 0 0 1 0-7M11.8 8a.8.8 0 1 1-1.6 0 .8.8 0 0 1 1.6 0',
  approvals: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M5.5 8.2l1.8 1.8 3.2-3.6',
  changes: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6',
  audit: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 4.8V8l2.2 1.5',
  health: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3',
  reload: 'M13.2 8a5.2 5.2 0 1 1-1.7-3.85L13 5.5M13.2 2.5v3.2H10',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  chevron: 'm6 4 4 4-4 4',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
