/* global wp, ajaxurl */
(() => {
  // A search that finds more leaves its groups closed: laying out a thousand rows would stall typing.
  const MAX_ROWS_OPENED = 100;

  const { __, _n, sprintf } = wp.i18n;
  const page = document.getElementById('wpac');
  const element = (id) => document.getElementById(`wpac-${id}`);
  const number = new Intl.NumberFormat(document.documentElement.lang || undefined).format;

  const groups = [...element('abilities').tBodies].map((body) => {
    const [head, ...rows] = body.rows;
    const slug = head.querySelector('input').value;
    const label = head.querySelector('button').textContent;
    const abilities = rows.map((row) => ({
      row,
      group: slug,
      name: row.querySelector('input').value,
      plugin: row.dataset.plugin,
      effect: row.dataset.effect,
      like: row.dataset.like,
      offered: row.dataset.offered === '1',
      inRest: row.dataset.inRest === '1',
      tokens: Number(row.querySelector('.wpac-tokens').textContent),
      text: `${label} ${row.textContent}`.toLowerCase(),
    }));
    return { body, head, abilities, button: head.querySelector('button'), open: false };
  });
  const abilities = groups.flatMap((group) => group.abilities);
  const byName = new Map(abilities.map((ability) => [ability.name, ability]));

  let toggles = JSON.parse(page.dataset.toggles);
  let access = {};
  let found = new Set(abilities);
  let queue = Promise.resolve();
  let pending = 0;

  function isOn(kind, name) {
    if (kind === 'read_only') return toggles.read_only;
    if (kind === 'routes') return toggles.routes.includes(name);
    if (kind !== 'ability') return !toggles[`${kind}s`].includes(name);
    return !toggles.abilities.includes(name) && (byName.get(name).offered || toggles.exposed.includes(name));
  }

  /** Why agents cannot use an ability, if they cannot. */
  function objection({ name, group, plugin, effect, inRest }, verdicts = access) {
    if (toggles.abilities.includes(name)) return __('Off', 'wp-abilities-companion');
    if (!isOn('group', group)) return __('Off with its group', 'wp-abilities-companion');
    if (!isOn('plugin', plugin)) return __('Off with its plugin', 'wp-abilities-companion');
    if (toggles.read_only && effect !== 'read') return __('Off while read-only', 'wp-abilities-companion');
    if (!isOn('ability', name)) {
      return inRest
        ? __('Hidden by its author, but still in the REST API', 'wp-abilities-companion')
        : __('Hidden by its author', 'wp-abilities-companion');
    }
    return verdicts[name] === 'denied' ? __('Not for this role', 'wp-abilities-companion') : '';
  }

  function write(row, selector, text) {
    const cell = row.querySelector(selector);
    if (cell.textContent !== text) cell.textContent = text;
  }

  /** For each built-in group that is off, offers to switch off what else does its job. */
  function showOverlaps() {
    const notices = toggles.groups.flatMap((slug) => {
      // Whatever role is being viewed, another may still run it.
      const others = abilities.filter((one) => one.like === slug && !objection(one, {}));
      const box = page.querySelector(`[data-kind="group"][value="${CSS.escape(slug)}"]`);
      if (others.length === 0 || !box) return [];
      const names = others.map(({ name }) => name);
      const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
      const text = sprintf(
        /* translators: 1: A group of abilities, such as Users. 2: A list of ability names. */
        __('%1$s is off, but these abilities seem to do the same job: %2$s', 'wp-abilities-companion'),
        box.parentNode.textContent.trim(),
        names.join(', '),
      );
      const button = make('button', {
        type: 'button',
        className: 'button',
        textContent: __('Switch these off too', 'wp-abilities-companion'),
        onclick: ({ detail }) =>
          detail < 2 &&
          enqueue(async () => {
            toggles = await post('turn', { kind: 'ability', name: names.join(), on: 0 });
          }),
      });
      const notice = make('div', { className: 'notice notice-warning inline' });
      notice.append(make('p', { textContent: text }));
      notice.appendChild(make('p')).append(button);
      return notice;
    });
    element('overlaps').replaceChildren(...notices);
  }

  function showState() {
    showOverlaps();
    for (const box of page.querySelectorAll('[data-kind]')) box.checked = isOn(box.dataset.kind, box.value);

    const available = new Set();
    for (const ability of abilities) {
      const reason = objection(ability);
      const usable =
        access[ability.name] === 'depends'
          ? __('Depends on the input', 'wp-abilities-companion')
          : __('Available', 'wp-abilities-companion');
      if (!reason) available.add(ability);
      ability.row.classList.toggle('is-off', Boolean(reason));
      write(ability.row, '.wpac-status', reason || usable);
    }

    const count = (some) =>
      sprintf(
        /* translators: 1: How many abilities agents can use. 2: How many there are. */
        __('%1$s of %2$s available', 'wp-abilities-companion'),
        number(some.filter((ability) => available.has(ability)).length),
        number(some.length),
      );
    const tokens = (some) =>
      number(some.reduce((sum, one) => sum + (available.has(one) ? one.tokens : 0), 0));
    for (const group of groups) {
      write(group.head, '.wpac-status', count(group.abilities));
      write(group.head, '.wpac-tokens', tokens(group.abilities));
    }
    for (const box of page.querySelectorAll('[data-kind="plugin"]')) {
      write(box.parentNode, 'span', count(abilities.filter(({ plugin }) => plugin === box.value)));
    }
    element('summary').textContent = sprintf(
      /* translators: 1: Such as "3 of 5 available". 2: A number of tokens. */
      __('Abilities of this site: %1$s, about %2$s tokens.', 'wp-abilities-companion'),
      count(abilities),
      tokens(abilities),
    );
  }

  function showRows() {
    for (const group of groups) {
      for (const ability of group.abilities) ability.row.hidden = !(group.open && found.has(ability));
      group.body.hidden = !group.abilities.some((ability) => found.has(ability));
      group.button.setAttribute('aria-expanded', group.open);
    }
    element('none').hidden = found.size > 0;
  }

  async function post(action, fields) {
    const body = new URLSearchParams({
      action: `wp_abilities_companion_${action}`,
      _ajax_nonce: page.dataset.nonce,
      ...fields,
    });
    const answer = await fetch(ajaxurl, { method: 'POST', body })
      .then((response) => response.json())
      .catch(() => null);
    if (answer?.success) return answer.data;
    throw new Error(
      answer?.data ?? __('The site did not answer. Reload the page and try again.', 'wp-abilities-companion'),
    );
  }

  /** Runs changes one at a time, so that none overwrites another, and then shows what the site has stored. */
  function enqueue(change) {
    if (pending++ === 0) element('error').hidden = true;
    page.setAttribute('aria-busy', true);
    queue = queue
      .then(change)
      .catch((error) => {
        element('error').firstChild.textContent = error.message;
        element('error').hidden = false;
      })
      .then(() => {
        if (--pending > 0) return;
        showState();
        page.removeAttribute('aria-busy');
        if (element('error').hidden) wp.a11y.speak(element('summary').textContent);
      });
  }

  page.addEventListener('change', ({ target: { dataset, value, checked } }) => {
    if (!dataset.kind) return;
    enqueue(async () => {
      toggles = await post('turn', { kind: dataset.kind, name: value, on: Number(checked) });
    });
  });

  element('role').addEventListener('change', ({ target: { value } }) =>
    enqueue(async () => {
      access = {};
      if (value) access = await post('view_as', { role: value });
    }),
  );

  element('search').addEventListener('input', ({ target }) => {
    const words = target.value.toLowerCase().match(/\S+/g) ?? [];
    found = new Set(abilities.filter(({ text }) => words.every((word) => text.includes(word))));
    for (const group of groups) group.open = words.length > 0 && found.size <= MAX_ROWS_OPENED;
    showRows();
    /* translators: %s: A number of abilities. */
    const message = _n('%s ability found.', '%s abilities found.', found.size, 'wp-abilities-companion');
    wp.a11y.speak(sprintf(message, number(found.size)));
  });

  for (const group of groups) {
    group.button.addEventListener('click', () => {
      group.open = !group.open;
      showRows();
    });
  }

  element('copy').addEventListener('click', () => {
    element('config').select();
    // The Clipboard API is missing on sites without HTTPS.
    if (document.execCommand('copy')) wp.a11y.speak(__('Copied.', 'wp-abilities-companion'));
  });

  window.addEventListener('beforeunload', (event) => pending > 0 && event.preventDefault());

  showState();
  showRows();
  element('columns').hidden = false;
})();
