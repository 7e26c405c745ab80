import { readFile, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Ability } from '../../catalog/ability.js';
import { DERIVED } from '../../catalog/origin.js';
import type { SiteCopy } from '../../embedded/saved-state.js';
import { isEmptyContainer, parseJson } from '../../schema/json.js';
import type { RestRequest } from '../../site/rest.js';
import { requestFor } from '../../sources/routes/request.js';
import { routeOf } from '../../sources/routes/run.js';
import { type Credentials, headersFor } from '../../sources/wordpress/credentials.js';
import { queryPairs } from '../../sources/wordpress/query.js';
import { coreRunRequest, withoutArguments } from '../../sources/wordpress/run-request.js';
import { AdapterError, messageOf } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { editsIn, type RowChange } from './edits.js';
import type { Fault, Outcome, Run } from './model.js';

const TIMEOUT_SECONDS = 60;

export interface Caller {
  readonly role: string;
  readonly credentials: Credentials;
}

type Stack = readonly (readonly [file: string, line: number])[];
type RecordedFault = { readonly message: string; readonly stack: Stack };

/** What class-run-recorder.php reports. */
interface Report {
  readonly user: number;
  readonly admitted: boolean;
  readonly crash: RecordedFault | null;
  readonly notices: readonly RecordedFault[];
  readonly printed: string;
  readonly missing: readonly string[];
  readonly held: readonly string[];
  readonly hosts: readonly string[];
  readonly emails: number;
  readonly unescaped: RecordedFault | null;
  readonly no_status: RecordedFault | null;
  readonly unusual: string | null;
  readonly unguarded: boolean;
  readonly callback: Stack;
  readonly changes: readonly (RowChange & { readonly stack: Stack })[];
}

const NOT_REACHED: Report = {
  user: 0,
  admitted: false,
  crash: null,
  notices: [],
  printed: '',
  missing: [],
  held: [],
  hosts: [],
  emails: 0,
  unescaped: null,
  no_status: null,
  unusual: null,
  unguarded: false,
  callback: [],
  changes: [],
};

interface Answer {
  readonly status: number;
  readonly body: string;
}

/** One REST request to watch. */
export interface Call {
  readonly caller: Caller;
  readonly input?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** Throws if the input cannot be sent. */
  request(): RestRequest;
}

export const isRoute = ({ origin }: Ability): boolean => origin.name === DERIVED.name;

/** Calls an ability as a client would: through core's run route, or through the route that it is derived from. */
export function callOf(ability: Ability, caller: Caller, input: unknown): Call {
  if (isRoute(ability))
    return { caller, input, request: () => requestFor(routeOf(ability), asObject(input), []) };
  return {
    caller,
    input,
    headers: { 'x-checked-ability': ability.name },
    request: () => coreRunRequest(ability, isEmptyContainer(input) ? withoutArguments(ability) : input),
  };
}

/** Sends a call to a copy of the site, and tells what it did there. */
export async function runOn(site: PluginSite, copy: SiteCopy, call: Call): Promise<Run> {
  const { caller, input } = call;
  const headers = { ...copy.headers, ...headersFor(caller.credentials), ...call.headers, 'x-checked': '1' };
  const answer = await send(site.wordpress.url, headers, call).catch(asAnswer);
  const file = join(copy.folder, 'report.json');
  const report =
    (parseJson(await readFile(file, 'utf8').catch(() => '')) as Report | undefined) ?? NOT_REACHED;
  // PHP in WebAssembly cannot write a file again that another process has deleted, so it is emptied.
  await writeFile(file, '');

  const locate = (stack: Stack) => stack.map((place) => site.files.locationOf(...place)).find(Boolean);
  const faultOf = ({ message, stack }: RecordedFault): Fault => ({ message, location: locate(stack) });
  const { code, message } = answer.status >= 400 ? asObject(parseJson(answer.body)) : {};
  const outcome = report.crash ? 'crash' : outcomeOf(answer.status, String(code));
  const said = typeof message === 'string' ? message : answer.body;
  return {
    role: caller.role,
    userId: report.user,
    input,
    outcome,
    admitted: report.admitted || outcome === 'ok',
    answer: said,
    crash: outcome === 'crash' ? faultOf(report.crash ?? { message: said, stack: [] }) : undefined,
    notices: report.notices.map(({ message, stack }) => faultOf({ message, stack: withinRoute(stack) })),
    printed: report.printed,
    edits: report.changes.flatMap((change) => editsIn(change, locate(change.stack))),
    emails: report.emails,
    unescaped: report.unescaped ? faultOf(report.unescaped) : undefined,
    errorWithoutStatus: report.no_status ? faultOf(report.no_status) : undefined,
    callback: locate(report.callback),
    unusualStatement: report.unusual,
    unguarded: report.unguarded,
    heldCapabilities: report.held,
    missingCapabilities: report.missing,
    hosts: report.hosts,
  };
}

/** A route of WordPress checks its own input, so a notice inside one is not the fault of an ability that calls it. */
function withinRoute(stack: Stack): Stack {
  const end = stack.findIndex(([file]) => file.endsWith('/class-wp-rest-server.php'));
  return end === -1 ? stack : stack.slice(0, end);
}

async function send(url: string, headers: Record<string, string>, call: Call): Promise<Answer> {
  const { route, method, query, body } = call.request();
  const address = `${url}/?${queryPairs({ rest_route: route, ...query }).join('&')}`;
  const json = body === undefined ? '' : JSON.stringify(body);
  const content = json ? { 'content-type': 'application/json' } : {};
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  return new Promise((resolve, reject) => {
    // Its own agent, so that no proxy applies.
    request(address, { method, headers: { ...headers, ...content }, agent: false, signal }, (response) =>
      text(response).then((answer) => resolve({ status: response.statusCode ?? 0, body: answer }), reject),
    )
      .on('error', reject)
      .end(json);
  });
}

/** A call that could not be sent or got no answer, in the form of WordPress's own errors. */
function asAnswer(error: Error): Answer {
  const message =
    error.name === 'AbortError' ? `It gave no answer in ${TIMEOUT_SECONDS} s.` : messageOf(error);
  const code = error instanceof AdapterError ? 'ability_invalid_input' : 'no_answer';
  return { status: 500, body: JSON.stringify({ code, message }) };
}

function outcomeOf(status: number, code: string): Outcome {
  if (status < 400) return 'ok';
  if (
    /^(ability_(invalid_input|missing_input_schema)|rest_(invalid_param|missing_callback_param))$/.test(code)
  )
    return 'invalid-input';
  if (code === 'ability_invalid_output') return 'invalid-output';
  if (/^(ability_callback_exception|internal_server_error|rest_encode_error|no_answer)$/.test(code))
    return 'crash';
  return status === 401 || status === 403 || /forbidden|permission|unauthori[sz]ed/.test(code)
    ? 'refused'
    : 'error';
}
