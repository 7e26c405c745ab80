import { answerWith, type Exchange } from '../support/proxy.js';

/** Happens to the first request that writes, in the write itself or in its undo. */
export interface Fault {
  name: string;
  during: 'write' | 'undo';
  apply(exchange: Exchange): unknown;
}

async function loseAnswer(exchange: Exchange) {
  await exchange.forward();
  exchange.response.destroy();
}

const replaceAnswer = (status: number) => async (exchange: Exchange) => {
  await exchange.forward();
  answerWith(status, '<h1>The proxy has a problem</h1>')(exchange);
};

/** faults.php reads the header. */
const dieHalfWay = (status: number) => (exchange: Exchange) => {
  exchange.request.headers['x-sweep-die'] = String(status);
  return exchange.pass();
};

export const FAULTS: Fault[] = [
  { name: 'the answer is lost', during: 'write', apply: loseAnswer },
  { name: 'a proxy answers 403 after the write', during: 'write', apply: replaceAnswer(403) },
  { name: 'a proxy answers 502 after the write', during: 'write', apply: replaceAnswer(502) },
  { name: 'a hook ends the batch with 403', during: 'write', apply: dieHalfWay(403) },
  { name: 'a hook ends the batch with 500', during: 'write', apply: dieHalfWay(500) },
  { name: 'the undo gets 503', during: 'undo', apply: answerWith(503, '<h1>Busy</h1>') },
  { name: "the undo's answer is lost", during: 'undo', apply: loseAnswer },
  { name: "a hook ends the undo's batch with 500", during: 'undo', apply: dieHalfWay(500) },
];
