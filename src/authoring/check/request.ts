import { readFile, rm } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Ability } from '../../catalog/ability.js';
import type { SiteCopy } from '../../embedded/saved-state.js';
import { isEmptyContainer, parseJson } from '../../schema/json.js';
import { type Credentials, headersFor } from '../../sources/wordpress/credentials.js';
import { queryPairs } from '../../sources/wordpress/query.js';
import { coreRunRequest, withoutArguments } from '../../sources/wordpress/run-request.js';
import { messageOf } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import type { Fault, Outcome, Run } from './model.js';

const TIMEOUT_SECONDS = 60;

export interface Caller {
  readonly role: string;
  readonly credentials: Credentials;
}

type Stack = readonly (readonly [file: string, line: number])[];
type RecordedFault = { readonly message: string; readonly stack: Stack };

/** What class-run-recorder.php reports. */
interface Recording {
  readonly admitted: boolean;
  readonly crash: RecordedFault | null;
  readonly notices: readonly RecordedFault[];
  readonly printed: string;
  readonly capabilities: readonly string[];
  readonly hosts: readonly string[];
  readonly changes: readonly {
    table: string;
    names: string[];
    only_times: boolean;
    only_own: boolean;
    stack: Stack;
  }[];
}

const NOT_REACHED: Recording = {
  admitted: false,
  crash: null,
  notices: [],
  printed: '',
  capabilities: [],
  hosts: [],
  changes: [],
};

interface Answer {
  readonly status: number;
  readonly body: string;
}

/** Runs an ability as a client would, through core's REST route, on a copy of the site. */
export async function runOn(
  site: PluginSite,
  copy: SiteCopy,
  ability: Ability,
  caller: Caller,
  input: unknown,
): Promise<Run> {
  const headers = { ...copy.headers, ...headersFor(caller.credentials), 'x-checked-ability': ability.name };
  const answer = await send(site.wordpress.url, headers, ability, input).catch(asAnswer);
  const file = join(copy.folder, 'report.json');
  const recording: Recording = await readFile(file, 'utf8').then(JSON.parse, () => NOT_REACHED);
  await rm(file, { force: true });

  const locate = (stack: Stack) => stack.map((place) => site.files.locationOf(...place)).find(Boolean);
  const faultOf = ({ message, stack }: RecordedFault): Fault => ({ message, location: locate(stack) });
  const { code, message } = answer.status >= 400 ? asObject(parseJson(answer.body)) : {};
  const outcome = recording.crash ? 'crash' : outcomeOf(answer.status, String(code));
  const said = typeof message === 'string' ? message : answer.body;
  return {
    role: caller.role,
    input,
    outcome,
    admitted: recording.admitted || outcome === 'ok',
    answer: said,
    crash: outcome === 'crash' ? faultOf(recording.crash ?? { message: said, stack: [] }) : undefined,
    notices: recording.notices.map(({ message, stack }) => faultOf({ message, stack: withinRoute(stack) })),
    printed: recording.printed,
    changes: recording.changes.map(({ table, names, only_times: onlyTimes, only_own: onlyOwn, stack }) => ({
      table,
      names,
      onlyTimes,
      onlyOwn,
      location: locate(stack),
    })),
    missingCapabilities: recording.capabilities,
    hosts: recording.hosts,
  };
}

/** A route of WordPress checks its own input, so a notice inside one is not the fault of an ability that calls it. */
function withinRoute(stack: Stack): Stack {
  const end = stack.findIndex(([file]) => file.endsWith('/class-wp-rest-server.php'));
  return end === -1 ? stack : stack.slice(0, end);
}

async function send(
  url: string,
  headers: Record<string, string>,
  ability: Ability,
  input: unknown,
): Promise<Answer> {
  const { route, method, query, body } = coreRunRequest(
    ability,
    isEmptyContainer(input) ? withoutArguments(ability) : input,
  );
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
function asAnswer(error: Error & { code?: string }): Answer {
  const message =
    error.name === 'AbortError' ? `It gave no answer in ${TIMEOUT_SECONDS} s.` : messageOf(error);
  const code = error.code === 'input_not_sendable' ? 'ability_invalid_input' : 'no_answer';
  return { status: 500, body: JSON.stringify({ code, message }) };
}

function outcomeOf(status: number, code: string): Outcome {
  if (status < 400) return 'ok';
  if (/^(ability_(invalid_input|missing_input_schema)|rest_invalid_param)$/.test(code))
    return 'invalid-input';
  if (code === 'ability_invalid_output') return 'invalid-output';
  if (/^(ability_callback_exception|internal_server_error|rest_encode_error|no_answer)$/.test(code))
    return 'crash';
  return status === 401 || status === 403 || /forbidden|permission|unauthori[sz]ed/.test(code)
    ? 'refused'
    : 'error';
}
