import fc from 'fast-check';
import { isOn } from './variants.js';

const COLUMNS = `n int NULL, t text NULL, b blob NULL, d decimal(8,2) NOT NULL DEFAULT 0`;
export const TABLES = {
  prop_auto: `(id int NOT NULL AUTO_INCREMENT, k varchar(20) NULL, ${COLUMNS}, PRIMARY KEY (id), UNIQUE KEY k (k))`,
  prop_pair: `(id int NOT NULL, k varchar(20) NOT NULL, ${COLUMNS}, PRIMARY KEY (id, k)) CHARSET utf8mb4`,
  prop_keyless: `(id int NULL, k varchar(20) NULL, ${COLUMNS})`,
  prop_myisam: `(id int NOT NULL AUTO_INCREMENT, k varchar(20) NULL, ${COLUMNS}, PRIMARY KEY (id))${isOn('mariadb') ? ' ENGINE=MyISAM' : ''}`,
};

const pick = fc.constantFrom;
const table = pick(
  'prop_auto',
  'prop_auto',
  'prop_auto',
  'prop_pair',
  '`prop_pair`',
  'prop_pair',
  'prop_myisam',
  'prop_myisam',
  'prop_keyless',
);
const id = fc.integer({ min: 1, max: 7 }).map(String);
const key = pick("'a'", "'A'", "'b'", "'it''s'", "'c d'", "'é'", "'e'");
const text = fc
  .array(
    pick(
      "\\'",
      "''",
      '"',
      '\\\\',
      '\\n',
      '\\0',
      '%',
      '\\%',
      'é🧶',
      ' WHERE ',
      '), (',
      ';',
      '-- ',
      '/*',
      '#',
      '`',
      'x',
    ),
    { maxLength: 4 },
  )
  .map((parts) => `'${parts.join('')}'`);
const values = {
  n: pick('NULL', '0', '-3', "'42'", '1.6', '2 + 3', "'007'"),
  t: fc.oneof(text, text, pick('NULL', '"dq\'"', '12', "CONCAT('a', ',', 'b')")),
  b: fc.oneof(
    fc.uint8Array({ maxLength: 5 }).map((bytes) => `x'${Buffer.from(bytes).toString('hex')}'`),
    pick('NULL', '0x00ff27', "'text'"),
  ),
  d: pick('1', "'2.5'", '3.25'),
};
const rest = fc.tuple(values.n, values.t, values.b, values.d).map((row) => row.join(', '));
const assignments = fc
  .uniqueArray(
    fc.oneof(
      ...Object.entries(values).map(([column, value]) => value.map((sql) => `${column} = ${sql}`)),
      pick('n = n + 1', 'd = d - 0.5', "t = CONCAT(t, '!')"),
      pick('id = 9', "k = 'moved'", 'id = id + 20', 'n = 1', 'n = 2'),
    ),
    { minLength: 1, maxLength: 3, selector: (assignment) => assignment[0] },
  )
  .map((list) => list.join(', '));
const where = fc.oneof(
  id.map((value) => `WHERE id = ${value}`),
  key.map((value) => `WHERE \`k\` = ${value} OR n IS NULL`),
  text.map((value) => `WHERE t <> ${value} /* LIMIT 1 */`),
  pick('', 'WHERE id IN (1, 2, 5)', 'WHERE n > 0 ORDER BY id DESC LIMIT 2', 'WHERE id = 999'),
);
const rows = (row: fc.Arbitrary<string[]>) =>
  fc
    .array(row, { minLength: 1, maxLength: 3 })
    .map((list) => list.map((each) => `(${each.join(', ')})`).join(', '));
const insert = fc.oneof(
  rows(fc.tuple(id, key, rest)).map((list) => `(id, k, n, t, b, d) VALUES ${list}`),
  rows(fc.tuple(fc.oneof(key, pick('NULL')), rest)).map((list) => `(k, n, t, b, d) VALUES ${list}`),
  fc.tuple(id, key, values.t).map(([a, b, c]) => `SET id = ${a}, k = ${b}, t = ${c}`),
);

const sql = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(' '));
const statement = fc.oneof(
  sql(pick('INSERT INTO', 'insert ignore into', 'REPLACE INTO', '/* why */ INSERT INTO'), table, insert),
  sql(
    'INSERT INTO',
    table,
    insert,
    'ON DUPLICATE KEY UPDATE',
    fc.oneof(pick('t = VALUES(t), k = VALUES(k)'), assignments),
  ),
  sql('UPDATE', table, 'SET', assignments, where),
  sql(pick('UPDATE', '\nupdate', '-- why\nUPDATE'), table, 'SET', assignments, where, pick('', ';')),
  sql('DELETE FROM', table, where),
  pick(
    'INSERT INTO prop_auto (n, t, b) SELECT n, t, b FROM prop_pair',
    // The SQLite driver cannot run this form.
    ...(isOn('mariadb') ? ['DELETE a FROM prop_auto a JOIN prop_pair p ON p.id = a.id WHERE p.n > 1'] : []),
    'DELETE a, p FROM prop_auto a, prop_pair p WHERE p.id = a.id AND a.id < 3',
    "UPDATE prop_pair p INNER JOIN prop_auto a ON a.id = p.id SET p.t = 'joined' WHERE a.n > 0",
    'SELECT * FROM prop_auto',
  ),
);
const some = fc.array(statement, { minLength: 1, maxLength: 2 });
const transaction = fc.oneof(
  fc.tuple(some, pick('COMMIT', 'ROLLBACK')).map(([inner, end]) => ['START TRANSACTION', ...inner, end]),
  fc
    .tuple(some, some)
    .map(([a, b]) => ['BEGIN', ...a, 'SAVEPOINT s', ...b, 'ROLLBACK TO SAVEPOINT s', 'COMMIT']),
);

/** The statements of one request. */
export const script = fc
  .array(fc.oneof(some, some, transaction), { minLength: 1, maxLength: 2 })
  .map((parts) => parts.flat());
