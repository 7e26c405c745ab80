import { AdapterError } from '../util/errors.js';

/** For an ability that is on, and is asked for data whose own group is off. */
export function groupIsOff(type: string, group: string): AdapterError {
  return new AdapterError('ability_hidden', `${type} belongs to the group ${group}, which is off.`, {
    hint: 'Only the person who runs this server or the site can change that.',
  });
}
