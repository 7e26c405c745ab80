import type { ACTIONS, READS } from '../api/index.js';

type Endpoints = typeof READS & typeof ACTIONS;

export type ReadName = keyof typeof READS;
export type Input<Name extends keyof Endpoints> = Parameters<Endpoints[Name]>[1];
export type Output<Name extends keyof Endpoints> = Awaited<ReturnType<Endpoints[Name]>>;

export interface Failure {
  readonly code?: string;
  readonly message: string;
  readonly hint?: string | undefined;
}

const UNREACHABLE: Failure = {
  code: 'unreachable',
  message: 'The console is not running.',
  hint: 'Start it again, and open the new address.',
};

/** Rejects with a `Failure`. */
async function request<T>(path: string, init: RequestInit): Promise<T> {
  const token = encodeURIComponent(new URLSearchParams(location.search).get('token') ?? '');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const body = await fetch(`api/${path}`, { ...init, headers })
    .then((response) => response.json())
    .catch(() => ({ error: UNREACHABLE }));
  if (body.error) throw body.error;
  return body;
}

export function read<Name extends ReadName>(name: Name, input: Input<Name>, signal?: AbortSignal) {
  return request<Output<Name>>(`${name}?${queryOf(input)}`, { signal });
}

export function act<Name extends keyof typeof ACTIONS>(name: Name, input: Input<Name>) {
  return request<Output<Name>>(name, { method: 'POST', body: JSON.stringify(input) });
}

/** Leaves out what is empty. */
export function queryOf(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return String(new URLSearchParams(given));
}
