import type { View } from '../policy/view.js';
import { asToolError } from '../surfaces/answer.js';
import type { ServedConnection } from '../surfaces/connection.js';
import { argumentChoices, getPrompt, listPrompts } from '../surfaces/context/prompts.js';
import {
  listResources,
  RESOURCE_TEMPLATES,
  readResource,
  templateChoices,
} from '../surfaces/context/resources.js';
import { callContextOf } from './call-context.js';
import { type GetPromptResult, ProtocolError, ProtocolErrorCode, type Server } from './sdk.js';
import { ServedList } from './served-list.js';

const MAX_COMPLETIONS = 100;
const CALLERS_FAULT = /_not_found$|^(ability_hidden|invalid_arguments|confirmation_required)$/;

/** Resources, prompts and completion, which are the same on every surface. It gives the lists that it serves. */
export function handleContext(server: Server, connection: ServedConnection): ServedList<unknown>[] {
  const listed =
    <Item>(list: (view: View) => Item[]) =>
    () =>
      connection.viewForLists().then((view) => (view ? list(view) : []));
  const resources = new ServedList(listed(listResources), () => server.sendResourceListChanged());
  const prompts = new ServedList(
    listed((view) => listPrompts(connection.session, view)),
    () => server.sendPromptListChanged(),
  );

  server.setRequestHandler('resources/list', async ({ params }) => {
    const { items, nextCursor } = await resources.page(params?.cursor);
    return { resources: items, nextCursor };
  });

  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: RESOURCE_TEMPLATES }));

  server.setRequestHandler('resources/read', async ({ params: { uri } }, context) => ({
    contents: await readResource(connection.session, uri, callContextOf(server, context)).catch((error) =>
      raise(error, { uri }),
    ),
  }));

  server.setRequestHandler('prompts/list', async ({ params }) => {
    const { items, nextCursor } = await prompts.page(params?.cursor);
    return { prompts: items, nextCursor };
  });

  server.setRequestHandler('prompts/get', async ({ params }, context) => {
    return (await getPrompt(
      connection.session,
      params.name,
      params.arguments ?? {},
      callContextOf(server, context),
    ).catch(raise)) as GetPromptResult;
  });

  server.setRequestHandler('completion/complete', async ({ params: { ref, argument } }) => {
    const choices = await connection.session
      .view()
      .then((view) =>
        ref.type === 'ref/prompt'
          ? argumentChoices(view, ref.name, argument.name)
          : templateChoices(view, ref.uri),
      )
      .catch(raise);
    const typed = argument.value.toLowerCase();
    const place = (choice: string) => choice.toLowerCase().indexOf(typed);
    const matching = choices
      .filter((choice) => place(choice) >= 0)
      .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
    return {
      completion: {
        values: matching.slice(0, MAX_COMPLETIONS),
        total: matching.length,
        hasMore: matching.length > MAX_COMPLETIONS,
      },
    };
  });
  return [resources, prompts];
}

/** These methods have no `isError`, so a failure is one of the protocol. */
function raise(thrown: unknown, data: object = {}): never {
  const { code, message, hint } = asToolError(thrown);
  const kind = CALLERS_FAULT.test(code) ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  throw new ProtocolError(kind, hint ? `${message} ${hint}` : message, { code, ...data });
}
