import type { Ability } from '../catalog/ability.js';
import type { Access } from '../catalog/listing.js';
import { asObject } from '../util/json.js';
import type { Caller } from './caller.js';

export interface AccessVerdict {
  readonly access: Access;
  readonly evidence: string;
}

/** Capabilities that WordPress works out from others or from an object. No user has them stored. */
const COMPUTED = new Set(
  `edit_post read_post delete_post publish_post edit_page read_page delete_page edit_comment edit_user
  delete_user remove_user promote_user add_users edit_term delete_term assign_term manage_post_tags
  edit_categories edit_post_tags delete_categories delete_post_tags assign_categories assign_post_tags
  activate_plugin deactivate_plugin deactivate_plugins resume_plugin resume_plugins resume_theme resume_themes
  upload_plugins upload_themes install_languages update_languages customize edit_css update_php update_https
  view_site_health_checks manage_privacy_options export_others_personal_data erase_others_personal_data
  setup_network delete_site exist`.split(/\s+/),
);

/** What can be known, without running it, of whether WordPress lets this user run the ability. */
export function accessOf(ability: Ability, caller: Caller): AccessVerdict {
  const { companion, user } = caller.snapshot.facts;
  const told =
    companion && Object.hasOwn(companion.access, ability.name) ? companion.access[ability.name] : undefined;
  if (told && told !== 'unknown') return { access: told, evidence: "the companion plugin's verdict" };

  const stored = ability.capabilities.filter((capability) => !COMPUTED.has(capability));
  const checked = user && caller.capabilityCheck && user.capabilities.length > 0 && stored.length > 0;
  const missing = checked ? stored.find((capability) => !user.capabilities.includes(capability)) : undefined;
  if (missing) return { access: 'denied', evidence: `the user lacks the capability ${missing}` };

  if (caller.refused.has(ability.name)) {
    const access = takesInput(ability) ? 'depends' : 'denied';
    return { access, evidence: 'WordPress refused it to this user a moment ago' };
  }
  if (checked && stored.length === ability.capabilities.length) {
    return { access: 'allowed', evidence: `the user has ${stored.join(', ')}` };
  }
  return stored.length < ability.capabilities.length
    ? { access: 'depends', evidence: 'WordPress works out its capability at the call' }
    : { access: 'unknown', evidence: 'no capability was checked' };
}

function takesInput({ inputSchema }: Ability): boolean {
  const schema = asObject(inputSchema);
  const closedAndEmpty =
    schema.additionalProperties === false && Object.keys(asObject(schema.properties)).length === 0;
  return Object.keys(schema).length > 0 && !(closedAndEmpty && !schema.oneOf && !schema.anyOf);
}
