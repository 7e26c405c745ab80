import { createStep, deleteStep, updateStep } from '../src/writes/plan.js';
import { defaultRoles, listUsers, USERS } from './records/users.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { PAGING, type Paging, pageOf } from './support/paging.js';
import { planOf } from './support/plans.js';
import { id, integer, list, object, string } from './support/schema.js';

const USER = {
  id: integer(),
  username: string(),
  name: string(),
  email: string(),
  roles: list(undefined, string()),
};

interface Profile {
  roles?: string[];
  name?: string;
  first_name?: string;
  last_name?: string;
  description?: string;
  url?: string;
}

const PROFILE = {
  roles: list(
    "The user's roles, such as editor. They replace the present ones.",
    string('The slug of a role.'),
  ),
  name: string('The name that the site shows.'),
  first_name: string('The first name.'),
  last_name: string('The last name.'),
  description: string('The biography.'),
  url: string("The address of the user's own website."),
};
const EMAIL = string('The email address.', { format: 'email' });

export const USER_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { search?: string; roles?: string[] }>({
    name: 'wp/list-users',
    label: 'List users',
    description: "Lists or searches the site's user accounts, with their roles and email addresses.",
    category: 'wp-users',
    effect: 'read',
    capability: 'list_users',
    input: {
      search: string('Part of a name, login or email address.'),
      roles: list('Only users with one of these roles.', string('The slug of a role.')),
      ...PAGING,
    },
    output: pageOf(USER),
    ai: {
      use_when: "You need a user's id, or want to know who has access.",
      avoid_when: 'You want the signed-in user: site_info has that.',
      examples: [{ roles: ['administrator'] }],
      keywords: ['accounts', 'people', 'members', 'authors', 'admins'],
    },
    run: (query, context) => listUsers(USER, { ...query }, context),
  }),

  defineAbility<Profile & { username: string; email: string }>({
    name: 'wp/create-user',
    label: 'Create a user',
    description:
      'Creates a user account. It gets a random password that nobody sees, so the person sets their own with "Lost your password?".',
    category: 'wp-users',
    effect: 'destructive',
    capability: 'create_users',
    input: { username: string('The login, which can never be changed.'), email: EMAIL, ...PROFILE },
    required: ['username', 'email'],
    output: object(USER),
    ai: {
      use_when: 'Someone new needs access to the site.',
      side_effects: 'Whoever reads that mailbox can sign in with the roles given.',
      examples: [{ username: 'newsdesk', email: 'newsdesk@example.com', roles: ['author'] }],
      errors: {
        existing_user_login: 'The login is taken.',
        existing_user_email: 'Another user has that address.',
      },
      keywords: ['account', 'add', 'invite', 'register'],
    },
    plan: async (input, context) => ({
      ...planOf(createStep(USERS, { ...input, roles: input.roles ?? (await defaultRoles(context)) }), USER),
      notes: [
        `They get no email. To sign in, they choose a password with "Lost your password?" at ${context.site.adminUrl}.`,
      ],
    }),
  }),

  defineAbility<Profile & { id: number; email?: string }>({
    name: 'wp/update-user',
    label: 'Update a user',
    description: "Changes a user's roles, email address or profile. Only the fields given change.",
    category: 'wp-users',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_users',
    input: { id: id('The id of the user.'), email: EMAIL, ...PROFILE },
    required: ['id'],
    output: object(USER),
    ai: {
      use_when: 'Someone should get more or fewer rights, or their details have changed.',
      side_effects: 'A role or an email address decides who controls the site.',
      examples: [{ id: 5, roles: ['editor'] }],
      keywords: ['account', 'role', 'promote', 'demote', 'permissions', 'profile'],
    },
    plan: async ({ id, ...fields }, { records: { read } }) =>
      planOf(updateStep(await read(USERS, id), fields), USER),
  }),

  defineAbility<{ id: number; reassign: number }>({
    name: 'wp/delete-user',
    label: 'Delete a user',
    description: 'Deletes a user account for good, and hands its posts to another user.',
    category: 'wp-users',
    effect: 'destructive',
    idempotent: true,
    capability: 'delete_users',
    input: { id: id('The id of the user.'), reassign: id('The id of the user who gets their posts.') },
    required: ['id', 'reassign'],
    output: object({ id: integer(), status: string() }),
    ai: {
      use_when: 'An account should no longer exist.',
      avoid_when: 'They should only lose their rights: change their roles with wp/update-user.',
      examples: [{ id: 5, reassign: 1 }],
      errors: { rest_cannot_delete: 'On a multisite network, users cannot be deleted this way.' },
      keywords: ['account', 'remove'],
    },
    async plan({ id, reassign }, { records: { read } }) {
      const [user, heir] = await Promise.all([read(USERS, id), read(USERS, reassign)]);
      return {
        steps: [deleteStep(user, { reassign })],
        summary: `Their posts go to ${heir.title}.`,
        result: () => ({ id, status: 'deleted' }),
      };
    },
  }),
];
