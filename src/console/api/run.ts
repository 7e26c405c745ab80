import * as z from 'zod';
import { QuestionForPerson } from '../../calls/confirmation/confirmations.js';
import { parseJsonText } from '../../config/json-file.js';
import { continueResult, type Shaped, shapeResult } from '../../results/shape.js';
import { loadTokenCounter, toModelText } from '../../results/tokens.js';
import { quoteLargeIntegers } from '../../util/json.js';
import { CLIENT, endpoint, viewpoint } from './endpoint.js';

const SHAPING = { hint: 'For the rest, read on with the cursor.' };

async function measured({ body, images }: Shaped) {
  return { body, images, tokens: (await loadTokenCounter())(toModelText(body)) };
}

/** A call that needs confirmation comes back as a question, and is then repeated with the answer. */
export const run = endpoint(
  {
    ...viewpoint,
    name: z.string(),
    /** JSON as a person typed it. */
    input: z.string(),
    answer: z.object({ ticket: z.string(), accepted: z.boolean() }).optional(),
  },
  async (workbench, { profile, site, name, input: typed, answer }, signal) => {
    const session = workbench.session(profile);
    const input = typed.trim() ? parseJsonText(quoteLargeIntegers(typed), 'The input') : undefined;
    const request = { name, input, site: session.site(site).name };
    try {
      const result = await session.runCall(request, { client: CLIENT, signal, canAsk: true, answer });
      return { page: await measured(await shapeResult(session, result, SHAPING)) };
    } catch (error) {
      if (!(error instanceof QuestionForPerson)) throw error;
      return { question: { review: error.review, ticket: error.ticket } };
    }
  },
);

export const readOn = endpoint({ profile: viewpoint.profile, cursor: z.string() }, async (workbench, input) =>
  measured(await continueResult(workbench.session(input.profile), input.cursor, SHAPING)),
);
