import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { availableNamespaces } from '../../src/sources/routes/namespaces.js';
import type { JsonObject } from '../../src/util/json.js';
import { type Site, startSite } from '../wordpress/site.js';
import { seedBuiltIns } from './built-ins.js';
import { type Client, connectClient, type Offered } from './client.js';
import { type Database, openDatabase } from './database.js';
import { FAULTS } from './faults.js';
import { inputsFor, requiredOf } from './inputs.js';
import { type Random, randomFrom } from './random.js';
import { Records } from './records.js';
import { seedRecords } from './seed.js';
import { runTrial, type Trial, type Verdict } from './trial.js';

export interface SweepOptions {
  seed: string;
  companion: boolean;
  /** Which abilities to run, by name. */
  only: RegExp;
  /** Inputs for each ability. */
  inputs: number;
  /** Trials with a fault for each ability. */
  faults: number;
  routes?: string[];
  packs?: string[];
  /** Plugins and themes that the swept plugin needs. */
  with: string[];
  setup?: string;
}

/** An undo is part of every trial. The others change files, which a sweep does not restore, and may ask wordpress.org. */
const NOT_SWEPT = /^wp\/(undo-change|install-plugin|update-plugin|update-theme)$/;

export type Result = Trial & Verdict;

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const isBuiltIn = ({ name }: Offered) => name.startsWith('wp/');
const BULK_SIZE = 3;

/** Sweeps a plugin's abilities and routes on a site of their own, or without `plugin` the built-in abilities. */
export async function* sweep(plugin: string | undefined, options: SweepOptions): AsyncGenerator<Result> {
  const site = await startSite({
    fixture: false,
    companion: options.companion,
    plugins: [...options.with, ...(plugin ? [plugin] : [])],
    mustUse: [here('faults.php'), here('widget-area.php')],
    setupFile: options.setup ?? seedFile(plugin, 'php'),
  });
  const database = openDatabase(site);
  let client: Client | undefined;
  try {
    const { namespaces } = (await site.rest('admin', '/?_fields=namespaces')).body;
    client = await connectClient(
      site,
      plugin ? (options.routes ?? availableNamespaces(namespaces)) : [],
      options.packs,
    );
    const offered = (await client.abilities()).filter((each) => isBuiltIn(each) === !plugin);
    const known = plugin ? knownInputs(plugin) : await seedBuiltIns(site, client);
    const records = plugin ? await seedRecords(client, offered, options.seed) : new Records();
    const writes = offered.filter(
      ({ name, effect }) => effect !== 'read' && !NOT_SWEPT.test(name) && options.only.test(name),
    );
    const run = await trialRunner(site, database, client);
    for (const ability of writes) {
      const random = randomFrom(`${options.seed} ${ability.name}`);
      const given: JsonObject[] = known[ability.name] ?? [];
      const found = records.targetsOf(ability);
      const completed = given.map((input) => ({ ...found[0], input: { ...found[0].input, ...input } }));
      const targets = given.length > 0 ? completed : found;
      const source = { random, idFor: (parameter: string) => records.idFor(ability, parameter) };
      const effective: JsonObject[] = [];
      // The inputs that were written for an ability are also tried as they are.
      const plain = completed.map(({ input }) => ({ ...requiredOf(ability.schema, source), ...input }));
      for (const input of [...plain, ...inputsFor(ability.schema, targets, options.inputs, source)]) {
        const result = await run({ ability, args: { input } });
        if (result.changed) effective.push(input);
        yield result;
      }
      for (const trial of furtherTrials(ability, effective, options.faults, random)) yield await run(trial);
    }
  } finally {
    await client?.close();
    database.close();
    await site.stop();
  }
}

function seedFile(plugin: string | undefined, extension: string): string | undefined {
  const file = plugin && here(`seeds/${basename(resolve(plugin))}.${extension}`);
  return file && existsSync(file) ? file : undefined;
}

/** For some of a plugin's abilities, the values that their schemas cannot give, such as an amount to refund. */
function knownInputs(plugin: string): Record<string, JsonObject[]> {
  const file = seedFile(plugin, 'json');
  return file ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

/** Every trial starts from the site as it is now. */
async function trialRunner(site: Site, database: Database, client: Client) {
  // WordPress stores a default menu and theme settings when the site is first viewed.
  await (await fetch(site.url)).text();
  await database.save();
  const before = await database.read();
  return async (trial: Trial): Promise<Result> => {
    const verdict = await runTrial(database, client, before, trial);
    await database.restore();
    client.siteIsAsSaved();
    if (verdict.needsRestart) await client.restart();
    return { ...trial, ...verdict };
  };
}

/** Inputs that changed something are run again: several in one call, and with faults. */
function furtherTrials(ability: Offered, effective: JsonObject[], faults: number, random: Random): Trial[] {
  if (effective.length === 0) return [];
  const byTarget = new Map(random.shuffle(effective).map((input, at) => [input.id ?? `new ${at}`, input]));
  const inputs = [...byTarget.values()].slice(0, BULK_SIZE);
  const bulk = inputs.length > 1 ? { inputs } : undefined;
  const faulty = random
    .shuffle(FAULTS.filter(({ name }) => bulk || !name.includes('batch')))
    .slice(0, faults)
    .map((fault) => {
      const isBulk = fault.name.includes('batch') || random.below(2) === 0;
      return { ability, fault, args: (isBulk && bulk) || { input: random.pick(effective) } };
    });
  return [...(bulk ? [{ ability, args: bulk }] : []), ...faulty];
}
