import type { LiveSettings } from '../settings/live-settings.js';
import { reviewCatalog } from '../settings/review.js';
import type { Connection } from '../surfaces/connection.js';
import { asAdapterError } from '../util/errors.js';

const POLL_EVERY_MS = 5000;
/** Long enough for a client to have listed its tools first. */
const START_AFTER_MS = 250;

/** The background work of a running server, for one connection. Returns a function that unsubscribes. */
export function keepUpToDate(connection: Connection, config: LiveSettings): () => void {
  const { session } = connection;
  const [site] = session.sites;
  const said = new Set<string>();
  const sayOnce = (message: string) => said.size < said.add(message).size && session.services.warn(message);

  const review = () => {
    const { snapshot } = site.catalog;
    if (!snapshot) return;
    session.services.search.prepare(snapshot.abilities);
    for (const warning of reviewCatalog(session.viewOf(site, snapshot), config.current.settings))
      sayOnce(warning);
  };
  const soon = setTimeout(review, START_AFTER_MS).unref();
  const report = (error: unknown) => {
    const { message, hint = '' } = asAdapterError(error);
    sayOnce(`${message} ${hint}`.trim());
  };
  const firstRead = setTimeout(() => site.catalog.read('recent').catch(report), START_AFTER_MS).unref();

  config.watch();
  const stops = [
    site.catalog.onChange(() => soon.refresh()),
    config.onChange(() => soon.refresh()),
    followChanges(connection, config, report),
  ];
  return () => {
    clearTimeout(soon);
    clearTimeout(firstRead);
    for (const stop of stops) stop();
  };
}

/** Notices what changes a connection's lists, so that its client can be told. Returns a function that unsubscribes. */
export function followChanges(
  connection: Connection,
  config: LiveSettings,
  report: (error: unknown) => void = () => {},
): () => void {
  // Search reads the site again when it is asked. A list of tools has no such moment.
  const timer = setInterval(
    () => connection.followsCatalog && connection.session.sites[0].catalog.read('recent').catch(report),
    Math.min(POLL_EVERY_MS, config.current.settings.refresh * 1000),
  ).unref();
  const stopFollowingConfig = config.onChange(() => connection.refresh());
  return () => {
    clearInterval(timer);
    stopFollowingConfig();
  };
}
