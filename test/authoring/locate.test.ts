import { expect, it } from 'vitest';
import { Locator } from '../../src/authoring/lint/locate.js';

const INLINE = `<?php
wp_register_ability( 'shop/list-orders', array(
  'description' => __( "It's a list :) of 'ids' => orders" ), // A stray ) and 'type' => in a comment.
  'input_schema' => array(
    'properties' => [
      'status' => [ 'type' => 'string' ],
      'ids' => [ // first ids
        'type' => 'list', // first type
      ],
    ],
  ),
  'output_schema' => [ 'properties' => [ 'ids' => [] ] ], // output ids
) );
$args = [ 'label' => 'x' ];
wp_register_ability( 'shop/get-order', [ // second name
  'input_schema' => [ 'anyOf' => [ [ 'properties' => [
    'ids' => [], // second ids
  ] ] ] ],
] );`;

const IN_METHODS = `<?php
class Refund {
  const NAME = 'shop/refund'; // name
  function get_output_schema(): array { return [ 'properties' => [ 'lines' => [] ] ]; }
  function get_input_schema(): array {
    return [ 'properties' => [
      'lines' => [ 'type' => 'array' ], // input lines
    ] ];
  }
}`;

it.each(
  [
    [INLINE, 'shop/list-orders', '/input_schema/properties/ids/type', 'first type'],
    [INLINE, 'shop/list-orders', '/input_schema/properties/ids/items', 'first ids'],
    [INLINE, 'shop/list-orders', '/output_schema/properties/ids', 'output ids'],
    [INLINE, 'shop/get-order', '/input_schema/anyOf/0/properties/ids', 'second ids'],
    [INLINE, 'shop/get-order', '/description', 'second name'],
    [IN_METHODS, 'shop/refund', '/input_schema/properties/lines', 'input lines'],
    [IN_METHODS, 'shop/refund', '/meta/annotations', 'name'],
  ].map(([text, ...rest]) => [...rest, text]),
)('finds in %s the line of %s', (name, pointer, marker, text) => {
  const { line } = new Locator([{ file: 'shop.php', text }]).locate(name, pointer);
  expect(text.split('\n')[line - 1]).toContain(`// ${marker}`);
});
