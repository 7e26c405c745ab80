import { MAX_RESPONSE_MEGABYTES } from '../wordpress/http.js';

/** The same response, with a body that breaks off past the limit. The SDK would buffer one of any size. */
export function withinSizeLimit(response: Response, onExcess: () => void): Response {
  if (!response.body) return response;
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= MAX_RESPONSE_MEGABYTES * 1024 * 1024) return controller.enqueue(chunk);
      onExcess();
      controller.error(new RangeError('The answer is too large.'));
    },
  });
  return new Response(response.body.pipeThrough(meter), response);
}
