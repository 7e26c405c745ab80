import { describe } from 'vitest';
import { useSite } from '../support/lifetime.js';
import { elementorCases } from './elementor-cases.js';
import { here, useAgents } from './support.js';

const site = useSite({ fixture: false, mustUse: [here('site.php'), here('builder.php')] });
const agents = useAgents(site);

describe('an Elementor page', () => elementorCases(site, agents));
