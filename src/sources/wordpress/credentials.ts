export interface Credentials {
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly token?: string | undefined;
  /** Names in lower case. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
}

/** Shorter secrets are ordinary words too, and masking those would corrupt content. */
const MIN_MASKED_LENGTH = 12;
const SECRET_HEADER = /auth|key|token|secret|cookie|pass|session|nonce|signature/;

/** A token wins over a password, and either over a custom `Authorization` header. */
export function headersFor({ username, password, token, headers }: Credentials): Record<string, string> {
  const basic = password && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const authorization = token ? `Bearer ${token}` : basic;
  return authorization ? { ...headers, authorization } : { ...headers };
}

export function looksLikeApplicationPassword(password: string): boolean {
  return /^[a-z0-9]{24}$/i.test(password.replace(/\s/g, ''));
}

/** Makes a function that masks the credentials in a site's answer, since plugins and error pages echo headers. */
export function credentialMask(credentials: Credentials): (text: string) => string {
  const { password = '' } = credentials;
  const inHeaders = Object.entries(headersFor(credentials))
    .filter(([name]) => SECRET_HEADER.test(name))
    .map(([, value]) => value.replace(/^(Basic|Bearer) /i, ''));
  const secrets = [password, password.replace(/\s/g, ''), ...inHeaders]
    .filter((secret) => secret.length >= MIN_MASKED_LENGTH)
    // PHP escapes slashes in JSON.
    .flatMap((secret) => [secret, secret.replaceAll('/', '\\/')]);
  const distinct = [...new Set(secrets)];
  return (text) => distinct.reduce((masked, secret) => masked.replaceAll(secret, '[redacted]'), text);
}
