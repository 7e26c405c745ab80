import { describe, expect, it } from 'vitest';
import { declaredDocument } from '../../abilities/plugin-documents/document.js';
import { shippedPacks } from '../../src/packs/shipped.js';
import { FORM } from './samples.js';

const open = (slug: string, fields: object) =>
  declaredDocument({
    fields,
    details: { rules: shippedPacks().find((pack) => pack.slug === slug)?.documents?.[0] },
  } as never);

async function edit(slug: string, fields: object, operationsFor: (refs: unknown[]) => object[]) {
  const document = open(slug, fields);
  await document.edit(operationsFor(document.outline().map(({ ref }) => ref)) as never, {} as never);
  return document.serialize();
}

describe('a table', () => {
  const VISIBILITY = 'meta._tablepress_table_visibility';
  const table = (last = '£5') => ({
    content: JSON.stringify([
      ['Bread', 'Price'],
      ['Rye', '£4'],
      ['Spelt', last],
    ]),
    [VISIBILITY]: '{"rows":[1,0,1],"columns":[1,1]}',
  });

  it('names a cell by the heading of its column', () => {
    expect(open('tablepress', table()).outline({ search: ['rye'] })).toMatchObject([
      { attributes: { Bread: 'Rye', Price: '£4' } },
    ]);
  });

  it('keeps a hidden row hidden as rows are set, added and moved', async () => {
    const fields = await edit('tablepress', table(), ([head, rye, spelt]) => [
      { action: 'set', ref: rye, attributes: { price: '£4.50' } },
      { action: 'insert', after: head, markdown: '| **Oat** | £3 |' },
      { action: 'copy', ref: spelt, attributes: { A: 'Corn' } },
      { action: 'move', ref: rye, at: 'end' },
    ]);
    expect(JSON.parse(String(fields.content)).join(' ')).toBe(
      'Bread,Price <strong>Oat</strong>,£3 Spelt,£5 Corn,£5 Rye,£4.50',
    );
    expect(fields[VISIBILITY]).toBe('{"rows":[1,1,1,1,0],"columns":[1,1]}');
  });

  it('refuses a short row, an old ref, and moving rows that a formula names', async () => {
    await expect(edit('tablepress', table(), () => [{ action: 'insert', markdown: 'Oat' }])).rejects.toThrow(
      'has 2 cells',
    );
    const old = open('tablepress', table('£9')).outline()[2]?.ref;
    await expect(edit('tablepress', table(), () => [{ action: 'remove', ref: old }])).rejects.toThrow(
      'changed or gone',
    );
    await expect(
      edit('tablepress', table('=B2*2'), ([, rye]) => [{ action: 'remove', ref: rye }]),
    ).rejects.toThrow('formulas');
  });
});

describe('a form', () => {
  it('changes nothing but the recipient', async () => {
    const set = (recipient: string) =>
      edit('wpforms-lite', { content: FORM }, () => [
        { action: 'set', ref: 'notification.1', attributes: { recipient } },
      ]);
    expect(await set('a@example.com')).toEqual({ content: FORM.replace('{admin_email}', 'a@example.com') });
    await expect(set('the office')).rejects.toThrow('email address');
  });

  it('keeps the order of its fields, and gives a new one the next id', async () => {
    const { content } = await edit('wpforms-lite', { content: FORM }, () => [
      { action: 'copy', ref: 'field.2', attributes: { label: 'Phone', required: true } },
      { action: 'insert', after: 'field.1.choice.1', markdown: 'Spelt' },
    ]);
    expect(content).toMatch(
      /"2":.*"3":\{"id":"3","type":"text","label":"Phone","required":"1"\},"1":.*Rye.*"2":\{"label":"Spelt".*"field_id":4/,
    );
    const moved = await edit('wpforms-lite', { content: FORM }, () => [
      { action: 'move', ref: 'field.1', at: 'start' },
    ]);
    expect(moved.content).toMatch(/Bread.*Your name/);
  });

  it("edits a template in the plugin's own notation", async () => {
    const fields = { 'meta._form': '[text* your-name]\r\n\r\n[submit "Send"]' };
    expect(
      await edit('contact-form-7', fields, ([, submit]) => [
        { action: 'insert', before: submit, markdown: '[tel* your-phone]' },
      ]),
    ).toEqual({
      'meta._form': '[text* your-name]\n\n[tel* your-phone]\r\n\r\n[submit "Send"]',
    });
  });
});
