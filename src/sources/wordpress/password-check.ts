import { escapeUTF8 } from 'entities/escape';
import type { Credentials } from './credentials.js';
import type { SiteHttp } from './http.js';

/**
 * Whether WordPress takes an application password, asked without the Authorization header: XML-RPC carries it in
 * the body. The REST API answers a wrong password and a stripped header alike. Undefined where XML-RPC is closed.
 */
export async function acceptsPasswordInBody(
  http: SiteHttp,
  home: URL,
  { username = '', password = '' }: Credentials,
): Promise<boolean | undefined> {
  const parameters = [username, password].map(
    (text) => `<param><value><string>${escapeUTF8(text)}</string></value></param>`,
  );
  const response = await http
    .send({
      url: new URL('xmlrpc.php', home).href,
      method: 'POST',
      headers: { 'content-type': 'text/xml' },
      body: `<?xml version="1.0"?><methodCall><methodName>wp.getUsersBlogs</methodName><params>${parameters.join('')}</params></methodCall>`,
    })
    .catch(() => undefined);
  if (!response?.text.includes('<methodResponse>')) return undefined;
  if (!response.text.includes('<fault>')) return true;
  return response.text.includes('<int>403</int>') ? false : undefined;
}
