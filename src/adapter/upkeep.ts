import { asAdapterError } from '../catalog/errors.js';
import type { Connection } from '../surfaces/connection.js';
import type { LiveSettings } from './live-settings.js';
import { reviewCatalog } from './review.js';

const LOOK_EVERY_MS = 5000;
/** Long enough for a client to have listed its tools first. */
const INDEX_AFTER_MS = 100;

/** The background work of a running server, for one connection. It gives the function that ends it. */
export function keepUpToDate(connection: Connection, config: LiveSettings): () => void {
  const { session } = connection;
  const [site] = session.sites;
  const said = new Set<string>();
  const sayOnce = (message: string) => said.size < said.add(message).size && session.services.warn(message);

  const takeStock = () => {
    const { snapshot } = site.catalog;
    if (!snapshot) return;
    session.services.search.prepare(snapshot.abilities);
    for (const warning of reviewCatalog(session.viewOf(site, snapshot), config.current.settings))
      sayOnce(warning);
  };
  const soon = setTimeout(takeStock, INDEX_AFTER_MS).unref();
  const look = () =>
    site.catalog.fresh().catch((error) => {
      const { message, hint = '' } = asAdapterError(error);
      sayOnce(`${message} ${hint}`.trim());
    });
  // Search reads the site again when it is asked. A list of tools has no such moment.
  const timer = setInterval(
    () => connection.followsCatalog && look(),
    Math.min(LOOK_EVERY_MS, config.current.settings.refresh * 1000),
  ).unref();
  void look();

  config.watch();
  const stops = [
    site.catalog.onChange(() => soon.refresh()),
    config.onChange(() => {
      soon.refresh();
      connection.refresh();
    }),
  ];
  return () => {
    clearTimeout(soon);
    clearInterval(timer);
    for (const stop of stops) stop();
  };
}
