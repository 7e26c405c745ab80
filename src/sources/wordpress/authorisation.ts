/** Fixed, so that WordPress can tell that two passwords are for the same application. */
export const APP_ID = '6c1f4b0e-7d52-4c3a-9b7e-2f8a5d90c614';

/** WordPress's authorise-application screen. Without `successUrl` it shows the password, to be pasted. */
export function authorisationUrl(endpoint: string, appName: string, successUrl?: string): string {
  const url = new URL(endpoint);
  url.searchParams.set('app_name', appName);
  url.searchParams.set('app_id', APP_ID);
  if (successUrl) url.searchParams.set('success_url', successUrl);
  return url.href;
}
