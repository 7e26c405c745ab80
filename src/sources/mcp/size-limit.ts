import { answerMeter } from '../answer-size.js';

/** The same response, with a body that breaks off past the limit. The SDK would buffer one of any size. */
export function withinSizeLimit(response: Response, onExcess: () => void): Response {
  if (!response.body) return response;
  const fits = answerMeter();
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if (fits(chunk)) return controller.enqueue(chunk);
      onExcess();
      controller.error(new RangeError('The answer is too large.'));
    },
  });
  return new Response(response.body.pipeThrough(meter), response);
}
