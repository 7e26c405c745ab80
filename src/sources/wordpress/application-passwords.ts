import type { RestClient } from '../../site/rest.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';

const ROUTE = '/wp/v2/users/me/application-passwords';

/** The application password that `rest` signs in with. */
export async function describePassword(
  rest: RestClient,
  signal?: AbortSignal,
): Promise<{ uuid: string; appId: string }> {
  const { body } = await rest.request({ route: `${ROUTE}/introspect`, signal });
  const { uuid, app_id } = asObject(body);
  // Without an id, a delete would take all of the user's passwords.
  if (typeof uuid !== 'string' || !/^[\w-]{8,}$/.test(uuid))
    throw new AdapterError('password_unknown', 'The site did not say which application password this is.');
  return { uuid, appId: asStrings(app_id)[0] ?? '' };
}

export async function deletePassword(rest: RestClient, uuid: string, signal?: AbortSignal): Promise<void> {
  await rest.request({ route: `${ROUTE}/${uuid}`, method: 'DELETE', signal });
}
