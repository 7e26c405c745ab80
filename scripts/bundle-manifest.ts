import { readFileSync } from 'node:fs';
import { MAIN_SCRIPT } from '../src/cli/clients/launch.js';
import { FIRST_PROFILE } from '../src/cli/connect/questions.js';
import { allProfiles } from '../src/config/profiles.js';

const { name, version, license, engines } = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
);

/** Claude Desktop fills these in. It leaves one as it is unless the setting has a value or a default. */
const variable = (key: string) => `\${${key}}`;

export const MANIFEST = {
  manifest_version: '0.3',
  name,
  display_name: 'WordPress',
  version,
  description: 'Lets Claude work on your WordPress site. You approve the connection in your browser.',
  author: { name },
  license,
  server: {
    type: 'node',
    entry_point: MAIN_SCRIPT,
    mcp_config: {
      command: 'node',
      args: [
        `${variable('__dirname')}/${MAIN_SCRIPT}`,
        'serve',
        '--login',
        '--site',
        variable('user_config.site'),
      ],
      env: {
        WP_ABILITIES_PROFILE: variable('user_config.profile'),
        WP_ABILITIES_FILES: variable('user_config.files'),
        WP_API_USERNAME: variable('user_config.username'),
        WP_API_PASSWORD: variable('user_config.password'),
      },
    },
  },
  tools_generated: true,
  compatibility: { platforms: ['darwin', 'win32', 'linux'], runtimes: { node: engines.node } },
  user_config: {
    site: {
      type: 'string',
      title: 'Site address',
      description: 'Such as https://example.com',
      required: true,
    },
    profile: {
      type: 'string',
      title: 'What Claude may do',
      description: `One of: ${[...allProfiles({}).keys()].join(', ')}. ${FIRST_PROFILE} cannot touch users or plugins.`,
      default: FIRST_PROFILE,
    },
    files: {
      type: 'directory',
      title: 'Upload folder',
      description: 'Claude may upload pictures from this folder without asking each time.',
      default: '',
    },
    username: {
      type: 'string',
      title: 'User name',
      description:
        'Leave this empty, unless the site refuses the link in your browser, as WordPress 6.9 does.',
      default: '',
    },
    password: {
      type: 'string',
      title: 'Application password',
      description: 'Only with a user name. Make one in wp-admin, under Users → Profile.',
      sensitive: true,
      default: '',
    },
  },
};
